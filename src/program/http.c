/* The HTTP server's thread, its connections and its routes. */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <utlist.h>

#include "kernel/error.h"
#include "kernel/list.h"
#include "program/http_request.h"

/* Past USUAL_CONNECTIONS each new connection closes the one that has been quiet longest, so there
 * is always room for a health probe. One that waits for the owner cannot be closed. */
enum { MAX_CONNECTIONS = 256, USUAL_CONNECTIONS = 192, MAX_WAITING = 64, IDLE_SECONDS = 15 };

/* An open connection, which only the server's thread sees. */
typedef struct peer {
    int fd;
    bool waits;   /* for the owner, or to be handed over */
    bool evicted; /* and so out of the list */
    struct peer *prev, *next;
} peer;

struct sw_http {
    int listener, waiting_fd;
    sw_address_text address;
    bool loopback;
    SW_LIST_OF(sw_http_route) routes;
    struct MHD_Daemon *daemon;
    peer *peers; /* by their last request, oldest first */
    size_t peer_count;
    pthread_mutex_t lock; /* guards the rest */
    sw_http_request *waiting;
    size_t waiting_count;
    bool closing;
};

static const sw_http_route *find_route(const sw_http *http, const char *path)
{
    for (size_t i = 0; i < http->routes.count; i++) {
        const char *pattern = http->routes.at[i].path;
        const size_t fixed = strcspn(pattern, "*");
        if (strncmp(path, pattern, fixed) == 0 && (pattern[fixed] == '*' || !path[fixed])) {
            return &http->routes.at[i];
        }
    }
    return NULL;
}

static void unlist(sw_http *http, peer *gone)
{
    DL_DELETE(http->peers, gone);
    http->peer_count--;
}

/* libmicrohttpd closes the connection when it next looks at the socket. */
static void evict_quietest(sw_http *http)
{
    peer *quietest;
    DL_SEARCH_SCALAR(http->peers, quietest, waits, false);
    if (quietest) {
        shutdown(quietest->fd, SHUT_RDWR);
        quietest->evicted = true;
        unlist(http, quietest);
    }
}

static void on_connection(void *user, struct MHD_Connection *connection, void **slot,
                          enum MHD_ConnectionNotificationCode code)
{
    sw_http *http = user;
    peer *self = *slot;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        if (self && !self->evicted) {
            unlist(http, self);
        }
        free(self);
        *slot = NULL;
        return;
    }
    const int fd =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *slot = self = calloc(1, sizeof *self);
    if (!self) {
        shutdown(fd, SHUT_RDWR);
        return;
    }
    if (http->peer_count >= USUAL_CONNECTIONS) {
        evict_quietest(http);
    }
    self->fd = fd;
    DL_APPEND(http->peers, self);
    http->peer_count++;
}

static void note_request(sw_http *http, struct MHD_Connection *connection, bool waits)
{
    peer *self =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (self && !self->evicted) {
        self->waits = waits;
        DL_DELETE(http->peers, self);
        DL_APPEND(http->peers, self);
    }
}

static bool hand_to_owner(sw_http *http, sw_http_request *request)
{
    pthread_mutex_lock(&http->lock);
    const bool open = !http->closing && http->waiting_count < MAX_WAITING;
    if (open) {
        MHD_suspend_connection(request->connection);
        DL_APPEND(http->waiting, request);
        http->waiting_count++;
        eventfd_write(http->waiting_fd, 1);
    }
    pthread_mutex_unlock(&http->lock);
    return open;
}

static sw_http_request *take_waiting(sw_http *http)
{
    pthread_mutex_lock(&http->lock);
    sw_http_request *request = http->waiting;
    if (request) {
        eventfd_t one;
        eventfd_read(http->waiting_fd, &one);
        DL_DELETE(http->waiting, request);
        http->waiting_count--;
    }
    pthread_mutex_unlock(&http->lock);
    return request;
}

bool sw_http_serve(sw_http *http)
{
    sw_http_request *request = take_waiting(http);
    if (request) {
        request->route->handle(request->route->user, request);
        MHD_resume_connection(request->connection);
    }
    return request != NULL;
}

/* False if the reply will come from the owner. */
static bool dispatch(sw_http *http, sw_http_request *request, const char *method)
{
    request->dispatched = true;
    request->route = find_route(http, request->path);
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        sw_http_reply_text(request, MHD_HTTP_METHOD_NOT_ALLOWED, "this server is read-only");
        sw_http_reply_header(request, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    } else if (!request->route) {
        sw_http_reply_text(request, MHD_HTTP_NOT_FOUND, "no such page");
    } else if (!request->route->on_owner) {
        request->route->handle(request->route->user, request);
    } else if (hand_to_owner(http, request)) {
        return false;
    } else {
        sw_http_reply_text(request, MHD_HTTP_SERVICE_UNAVAILABLE, "busy, or shutting down");
    }
    return true;
}

/* Called once for the headers, then for each piece of a body, then until there is a reply.
 * Replying at the first call would cost the connection its keep-alive. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **slot)
{
    (void)upload;
    sw_http_request *request = *slot;
    if (!request) {
        *slot = calloc(1, sizeof *request);
        return *slot ? MHD_YES : MHD_NO;
    }
    if (*upload_size > 0) {
        *upload_size = 0;
        return MHD_YES;
    }
    request->connection = connection;
    request->path = path;
    request->can_upgrade =
        strcmp(method, MHD_HTTP_METHOD_GET) == 0 && strcmp(version, MHD_HTTP_VERSION_1_1) == 0;
    const bool waits = !request->dispatched && !dispatch(user, request, method);
    note_request(user, connection, waits || request->take);
    if (waits) {
        return MHD_YES;
    }
    return request->response ? MHD_queue_response(connection, request->status, request->response)
                             : MHD_NO;
}

static void on_completed(void *user, struct MHD_Connection *connection, void **slot,
                         enum MHD_RequestTerminationCode code)
{
    (void)user;
    (void)connection;
    (void)code;
    sw_http_request *request = *slot;
    if (request && request->response) {
        MHD_destroy_response(request->response);
    }
    free(request);
    *slot = NULL;
}

static sw_status open_sockets(sw_http *http, const char *address, sw_error *error)
{
    sw_address at;
    SW_TRY(sw_address_resolve(address, &at, error));
    struct sockaddr_in bound = {
        .sin_family = AF_INET, .sin_port = htons(at.port), .sin_addr.s_addr = htonl(at.ip)};
    const int yes = 1;
    socklen_t size = sizeof bound;
    http->waiting_fd = eventfd(0, EFD_SEMAPHORE | EFD_NONBLOCK | EFD_CLOEXEC);
    http->listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (http->waiting_fd < 0 || http->listener < 0 ||
        setsockopt(http->listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(http->listener, (struct sockaddr *)&bound, size) != 0 ||
        listen(http->listener, SOMAXCONN) != 0 ||
        getsockname(http->listener, (struct sockaddr *)&bound, &size) != 0) {
        return sw_fail_to_listen(&at, error);
    }
    at.port = ntohs(bound.sin_port);
    http->address = sw_address_format(&at);
    http->loopback = sw_address_is_loopback(&at);
    return SW_OK;
}

sw_status sw_http_create(const char *address, sw_http **http, sw_error *error)
{
    sw_http *made = malloc(sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    *made = (sw_http){.listener = -1, .waiting_fd = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    const sw_status status = open_sockets(made, address, error);
    if (status != SW_OK) {
        sw_http_destroy(made);
        return status;
    }
    *http = made;
    return SW_OK;
}

sw_status sw_http_add(sw_http *http, sw_http_route route, sw_error *error)
{
    return SW_LIST_PUSH(http->routes, route) ? SW_OK : sw_fail_memory(error);
}

sw_status sw_http_start(sw_http *http, sw_error *error)
{
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, http->listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    http->daemon = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME |
                                        MHD_ALLOW_UPGRADE,
                                    0, NULL, NULL, on_request, http, MHD_OPTION_NOTIFY_COMPLETED,
                                    on_completed, NULL, MHD_OPTION_NOTIFY_CONNECTION, on_connection,
                                    http, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!http->daemon) {
        return sw_fail(error, SW_IO, "cannot start the HTTP server on %s", http->address.text);
    }
    http->listener = -1; /* the daemon closes it */
    return SW_OK;
}

void sw_http_destroy(sw_http *http)
{
    if (!http) {
        return;
    }
    pthread_mutex_lock(&http->lock);
    http->closing = true;
    pthread_mutex_unlock(&http->lock);
    /* libmicrohttpd aborts if it is stopped with a connection suspended. */
    for (sw_http_request *request; (request = take_waiting(http));) {
        sw_http_reply_text(request, MHD_HTTP_SERVICE_UNAVAILABLE, "shutting down");
        MHD_resume_connection(request->connection);
    }
    if (http->daemon) {
        MHD_stop_daemon(http->daemon);
    }
    if (http->listener >= 0) {
        close(http->listener);
    }
    if (http->waiting_fd >= 0) {
        close(http->waiting_fd);
    }
    free(http->routes.at);
    free(http);
}

const char *sw_http_address(const sw_http *http)
{
    return http->address.text;
}

bool sw_http_is_loopback(const sw_http *http)
{
    return http->loopback;
}

int sw_http_waiting_fd(const sw_http *http)
{
    return http->waiting_fd;
}

sw_status sw_http_check_exposure(const sw_http *http, bool guarded, sw_error *error)
{
    if (!http->loopback && !guarded) {
        return sw_fail(error, SW_INVALID,
                       "--http: %s is not loopback, and the inspector would show the world to "
                       "anyone; give --key-file, or --insecure",
                       http->address.text);
    }
    return SW_OK;
}
