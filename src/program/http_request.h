/* A request, for the files that implement http.h. */
#ifndef SW_PROGRAM_HTTP_REQUEST_H
#define SW_PROGRAM_HTTP_REQUEST_H

#include <microhttpd.h>

#include "program/http.h"

struct sw_http_request {
    struct MHD_Connection *connection;
    const char *path;
    const sw_http_route *route;
    struct MHD_Response *response;
    unsigned status;
    bool dispatched;
    bool can_upgrade; /* by its method and version */
    sw_http_taker *take;
    sw_http_request *prev, *next;
};

#endif
