/* What a handler may read of a request, and reply to it. */
#include "program/http_request.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

const char *sw_http_path(const sw_http_request *request)
{
    return request->path;
}

const char *sw_http_argument(const sw_http_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

const char *sw_http_header(const sw_http_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

sw_address sw_http_sender(const sw_http_request *request)
{
    struct sockaddr_in from;
    memcpy(&from,
           MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
               ->client_addr,
           sizeof from);
    return (sw_address){.ip = ntohl(from.sin_addr.s_addr), .port = ntohs(from.sin_port)};
}

bool sw_http_asks_for_localhost(const sw_http_request *request)
{
    const char *host = sw_http_header(request, "Host");
    if (!host) {
        return true;
    }
    const size_t length = strcspn(host, ":");
    return host[0] == '[' || strspn(host, "0123456789.") == length ||
           (length == strlen("localhost") && strncasecmp(host, "localhost", length) == 0);
}

bool sw_http_asks_for_upgrade(const sw_http_request *request, const char *protocol)
{
    const char *upgrade = sw_http_header(request, MHD_HTTP_HEADER_UPGRADE);
    const char *connection = sw_http_header(request, MHD_HTTP_HEADER_CONNECTION);
    return request->can_upgrade && upgrade && strcasecmp(upgrade, protocol) == 0 && connection &&
           strcasestr(connection, "upgrade");
}

void sw_http_reply_header(sw_http_request *request, const char *name, const char *value)
{
    if (request->response) {
        MHD_add_response_header(request->response, name, value);
    }
}

static void set_reply(sw_http_request *request, unsigned status, struct MHD_Response *response)
{
    if (request->response) {
        MHD_destroy_response(request->response);
    }
    request->status = status;
    request->response = response;
}

static void describe_body(sw_http_request *request, const char *type, const char *caching)
{
    sw_http_reply_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    sw_http_reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, caching);
    sw_http_reply_header(request, "X-Content-Type-Options", "nosniff");
}

void sw_http_reply_take(sw_http_request *request, unsigned status, const char *type,
                        sw_writer *body)
{
    set_reply(request, body->failed ? MHD_HTTP_INTERNAL_SERVER_ERROR : status,
              MHD_create_response_from_buffer_with_free_callback(body->failed ? 0 : body->size,
                                                                 body->bytes, free));
    if (!request->response) {
        free(body->bytes);
    }
    *body = (sw_writer){0};
    describe_body(request, type, "no-store");
}

void sw_http_reply_file(sw_http_request *request, const char *type, int fd, uint64_t size,
                        const char *etag)
{
    const char *held = sw_http_header(request, MHD_HTTP_HEADER_IF_NONE_MATCH);
    set_reply(request, held && strstr(held, etag) ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK,
              MHD_create_response_from_fd64(size, fd));
    if (!request->response) {
        close(fd);
    }
    describe_body(request, type, "no-cache");
    sw_http_reply_header(request, MHD_HTTP_HEADER_ETAG, etag);
}

/* The taker gets a duplicate, so that the connection counts no longer against this server's limit,
 * and needs nothing of it to end. libmicrohttpd closes its own without shutting it down. */
static void on_upgraded(void *user, struct MHD_Connection *connection, void *slot,
                        const char *extra, size_t extra_size, MHD_socket fd,
                        struct MHD_UpgradeResponseHandle *handle)
{
    (void)connection;
    (void)slot;
    (void)extra;
    const sw_http_request *request = user;
    const sw_address from = sw_http_sender(request);
    request->take(request->route->user, fcntl(fd, F_DUPFD_CLOEXEC, 0), &from, extra_size > 0);
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

void sw_http_reply_upgrade(sw_http_request *request, const char *protocol, sw_http_taker *take)
{
    request->take = take;
    set_reply(request, MHD_HTTP_SWITCHING_PROTOCOLS,
              MHD_create_response_for_upgrade(on_upgraded, request));
    sw_http_reply_header(request, MHD_HTTP_HEADER_UPGRADE, protocol);
}

void sw_http_reply(sw_http_request *request, unsigned status, const char *type, const void *body,
                   size_t size)
{
    sw_writer copy = {0};
    sw_write_bytes(&copy, body, size);
    sw_http_reply_take(request, status, type, &copy);
}

void sw_http_reply_text(sw_http_request *request, unsigned status, const char *line)
{
    sw_writer body = {0};
    sw_write_bytes(&body, line, strlen(line));
    sw_write_bytes(&body, "\n", 1);
    sw_http_reply_take(request, status, "text/plain; charset=utf-8", &body);
}
