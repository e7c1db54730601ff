/* The broker on NATS, with its logs in JetStream. Only the daemon links it. */
#ifndef SW_SERVER_CLUSTER_NATS_H
#define SW_SERVER_CLUSTER_NATS_H

#include "server/cluster/broker.h"

#define SW_DEFAULT_CLUSTER_NAME "seaway"

/* All but `urls` may be left zero. Nothing of it is kept. */
typedef struct sw_nats_def {
    const char *urls;    /* nats://HOST:PORT or tls://HOST:PORT, between commas */
    const char *cluster; /* a name as in broker.h; clusters with different names share nothing */
    /* Paths. `credentials` is a .creds file, or has one line: USER:PASSWORD, or a token. */
    const char *credentials;
    const char *ca; /* with any of these three, TLS is required */
    const char *certificate, *key;
    uint32_t replicas; /* of each log, up to 5; by default 1 */
} sw_nats_def;

/* Waits, for a few seconds at most, until it is connected. It fails with SW_IO if the broker is
 * absent, which is worth another try, and with SW_INVALID if the settings are at fault or refused.
 * No message has a password in it. Its threads take no signals. */
sw_status sw_nats_open(const sw_nats_def *def, sw_broker **broker, sw_error *error);

#endif
