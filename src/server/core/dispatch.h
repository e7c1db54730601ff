/* Takes what arrives on clients' links to the part of the server that it is for. */
#ifndef SW_SERVER_CORE_DISPATCH_H
#define SW_SERVER_CORE_DISPATCH_H

#include "server/core/session.h"

sw_link_hooks sw_dispatch_hooks(sw_server *server);

/* For a request that has waited out a hitch. `user` is the server. */
void sw_dispatch_early_request(void *user, sw_session *session, const sw_message *request);

#endif
