/* Which web pages may join. A browser lets any page open a WebSocket to any address, and names the
 * page's origin in the request. */
#ifndef SW_SERVER_HOST_ORIGINS_H
#define SW_SERVER_HOST_ORIGINS_H

#include <seaway/base.h>

#include "kernel/list.h"

/* Those that the operator allows. Starts zeroed. */
typedef struct sw_origins {
    SW_LIST_OF(char *) list;
} sw_origins;

/* `origin` is "SCHEME://HOST[:PORT]", "null" or "*". */
sw_status sw_origins_add(sw_origins *origins, const char *origin, sw_error *error);
void sw_origins_free(sw_origins *origins);

bool sw_origins_allow(const sw_origins *origins, const char *origin);

/* Whether a page of that origin was served under that Host header. */
bool sw_origin_is_of_host(const char *origin, const char *host);

#endif
