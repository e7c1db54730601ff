#include "inspector/page.h"

#include <string.h>

#include "kernel/error.h"

#define PREFIX "/inspector/page/"

static void serve_file(void *user, sw_http_request *request)
{
    (void)user;
    const char *path = sw_http_path(request);
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + strlen(PREFIX);
    for (const sw_page_file *file = sw_page_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            sw_http_reply(request, 200, sw_http_type_of(name), file->bytes, file->size);
            /* The browser then refuses any inline script, and any request to another host. */
            sw_http_reply_header(request, "Content-Security-Policy",
                                 "default-src 'self'; base-uri 'none'; form-action 'none'");
            return;
        }
    }
    sw_http_reply_text(request, 404, "the inspector has no such file");
}

sw_status sw_page_add_routes(sw_http *http, sw_error *error)
{
    SW_TRY(sw_http_add(http, (sw_http_route){.path = "/", .handle = serve_file}, error));
    return sw_http_add(http, (sw_http_route){.path = PREFIX "*", .handle = serve_file}, error);
}
