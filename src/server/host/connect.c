#include "server/host/connect.h"

#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <stdio.h>

#include "kernel/error.h"
#include "kernel/text.h"
#include "server/core/server.h"
#include "server/host/advertise.h"

#define WEBSOCKET_VERSION "13"
#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"

enum {
    KEY_BYTES = 16,
    KEY_LENGTH = BASE64_ENCODE_RAW_LENGTH(KEY_BYTES),
    ACCEPT_LENGTH = BASE64_ENCODE_RAW_LENGTH(SHA1_DIGEST_SIZE)
};

static bool is_key(const char *key)
{
    uint8_t bytes[BASE64_DECODE_LENGTH(KEY_LENGTH)];
    size_t size = sizeof bytes;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    return key && strlen(key) == KEY_LENGTH &&
           base64_decode_update(&decoder, &size, bytes, KEY_LENGTH, key) && size == KEY_BYTES;
}

static void answer_key(const char *key, char accept[ACCEPT_LENGTH + 1])
{
    struct sha1_ctx hash;
    uint8_t digest[SHA1_DIGEST_SIZE];
    sha1_init(&hash);
    sha1_update(&hash, KEY_LENGTH, (const uint8_t *)key);
    sha1_update(&hash, strlen(KEY_SUFFIX), (const uint8_t *)KEY_SUFFIX);
    sha1_digest(&hash, sizeof digest, digest);
    base64_encode_raw(accept, sizeof digest, digest);
    accept[ACCEPT_LENGTH] = '\0';
}

static sw_status check_form(const sw_http_request *request, sw_error *error)
{
    if (!sw_http_asks_for_upgrade(request, "websocket")) {
        return sw_fail(error, SW_INVALID,
                       "/connect takes only WebSockets; a proxy must pass on "
                       "the headers Upgrade and Connection, in HTTP/1.1");
    }
    const char *version = sw_http_header(request, "Sec-WebSocket-Version");
    if (!version || strcmp(version, WEBSOCKET_VERSION) != 0) {
        return sw_fail(error, SW_VERSION, "Sec-WebSocket-Version: must be " WEBSOCKET_VERSION);
    }
    if (!is_key(sw_http_header(request, "Sec-WebSocket-Key"))) {
        return sw_fail(error, SW_MALFORMED, "Sec-WebSocket-Key: must be 16 bytes in base64");
    }
    return SW_OK;
}

/* A proxy on this machine would bring the whole world to a port that is on loopback. */
static sw_status check_proxy(const sw_connect_route *route, const sw_http_request *request,
                             sw_error *error)
{
    static const char *const headers[] = {"Forwarded", "X-Forwarded-For", "X-Real-IP", "Via"};
    for (size_t i = 0; !route->has_key && !route->insecure && i < SW_COUNT(headers); i++) {
        if (sw_http_header(request, headers[i])) {
            return sw_fail(error, SW_FORBIDDEN,
                           "a WebSocket came through a proxy, so anyone could connect; give "
                           "--key-file, or --insecure to allow that");
        }
    }
    return SW_OK;
}

/* With the lock. The oldest gives way. */
static void note_node(sw_connect_route *route, const char *url)
{
    char host[SW_NODE_ADDRESS_SIZE];
    const char *start = strchr(url, '/') + 2;
    snprintf(host, sizeof host, "%.*s", (int)strcspn(start, "/?"), start);
    for (size_t i = 0; i < route->node_count && i < SW_MAX_NODES; i++) {
        if (strcmp(route->nodes[i], host) == 0) {
            return;
        }
    }
    memcpy(route->nodes[route->node_count++ % SW_MAX_NODES], host, sizeof host);
}

void sw_connect_route_allow_nodes(sw_connect_route *route, const sw_node *node)
{
    pthread_mutex_lock(&route->lock);
    const sw_peer_node *peer;
    for (size_t cursor = 0; (peer = sw_node_next_peer(node, &cursor));) {
        if (sw_is_websocket_url(peer->card.websocket)) {
            note_node(route, peer->card.websocket);
        }
    }
    pthread_mutex_unlock(&route->lock);
}

static bool is_of_a_node(sw_connect_route *route, const char *origin)
{
    bool found = false;
    pthread_mutex_lock(&route->lock);
    for (size_t i = 0; i < route->node_count && i < SW_MAX_NODES; i++) {
        found |= sw_origin_is_of_host(origin, route->nodes[i]);
    }
    pthread_mutex_unlock(&route->lock);
    return found;
}

/* A site can point its own name at this server, and then Origin and Host agree. Where a key keeps
 * it out anyway, a page may come from any name that the server has. */
static sw_status check_origin(sw_connect_route *route, const sw_http_request *request,
                              sw_error *error)
{
    const char *origin = sw_http_header(request, "Origin");
    const char *host = sw_http_header(request, "Host");
    if (!origin || sw_origins_allow(&route->origins, origin) || is_of_a_node(route, origin)) {
        return SW_OK;
    }
    if (!host || !sw_origin_is_of_host(origin, host)) {
        return sw_fail(error, SW_FORBIDDEN,
                       "a page of another origin may not join; allow it with --allow-origin %.128s",
                       origin);
    }
    if (!route->has_key && !sw_http_asks_for_localhost(request)) {
        return sw_fail(error, SW_FORBIDDEN,
                       "without a key, a page must be at localhost or a numeric address; allow "
                       "this one with --allow-origin %.128s",
                       origin);
    }
    return SW_OK;
}

static void take_socket(void *user, int fd, const sw_address *from, bool sent_early)
{
    static const sw_error early = {SW_MALFORMED, "a frame was sent before the server's reply"};
    static const sw_error spent = {SW_SERVER_FULL, "the server has no file descriptor to spare"};
    const sw_connect_route *route = user;
    sw_server_take_websocket(route->server, fd, from, fd < 0 ? &spent : sent_early ? &early : NULL);
}

static void refuse(const sw_connect_route *route, sw_http_request *request, sw_error *error)
{
    sw_text_mend(error->message);
    const sw_address from = sw_http_sender(request);
    sw_server_take_websocket(route->server, -1, &from, error);
    const unsigned status = error->status == SW_FORBIDDEN   ? 403
                            : error->status == SW_MALFORMED ? 400
                                                            : 426;
    sw_error_locate(error, "%s", sw_status_name(error->status));
    sw_http_reply_text(request, status, error->message);
    if (status == 426) {
        sw_http_reply_header(request, "Upgrade", "websocket");
        sw_http_reply_header(request, "Sec-WebSocket-Version", WEBSOCKET_VERSION);
    }
}

static void handle(void *user, sw_http_request *request)
{
    sw_connect_route *route = user;
    sw_error error;
    if (check_form(request, &error) != SW_OK || check_proxy(route, request, &error) != SW_OK ||
        check_origin(route, request, &error) != SW_OK) {
        refuse(route, request, &error);
        return;
    }
    char accept[ACCEPT_LENGTH + 1];
    answer_key(sw_http_header(request, "Sec-WebSocket-Key"), accept);
    sw_http_reply_upgrade(request, "websocket", take_socket);
    sw_http_reply_header(request, "Sec-WebSocket-Accept", accept);
}

sw_status sw_connect_route_init(sw_connect_route *route, const sw_server_def *def, sw_error *error)
{
    route->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    route->has_key = def->key != NULL;
    route->insecure = def->insecure;
    for (size_t i = 0; i < def->origin_count; i++) {
        SW_TRY(sw_locate(sw_origins_add(&route->origins, def->origins[i], error), error,
                         "--allow-origin"));
    }
    return SW_OK;
}

sw_status sw_connect_route_add(sw_connect_route *route, sw_http *http, sw_error *error)
{
    return sw_http_add(http, (sw_http_route){"/connect", handle, route, false}, error);
}

void sw_connect_route_free(sw_connect_route *route)
{
    sw_origins_free(&route->origins);
}
