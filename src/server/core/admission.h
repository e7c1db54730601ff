/* The handshake. Without a key: Hello, Welcome. With one: Hello with a ticket, Challenge, and then
 * Hello and Welcome under seal, by which each side shows that it has the token's secret. */
#ifndef SW_SERVER_CORE_ADMISSION_H
#define SW_SERVER_CORE_ADMISSION_H

#include "server/core/grants.h"
#include "server/core/uploads.h"

typedef struct sw_admission {
    const sw_sim *sim;
    sw_grants *grants;
    sw_uploads *uploads;
    bool has_key;
    uint8_t key[SW_KEY_SIZE];
    uint32_t max_clients;
    uint64_t epoch;
    sw_identities identities;
    uint64_t joins;
} sw_admission;

/* Takes a Hello. After a failure the session must be kicked. */
sw_status sw_admission_hello(sw_admission *admission, sw_session *session, sw_span body,
                             sw_error *error);

#endif
