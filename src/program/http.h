/* A small read-only HTTP server (GET and HEAD). All socket work is on a thread of its own, so no
 * client, however slow, holds up the thread that owns the server. */
#ifndef SW_PROGRAM_HTTP_H
#define SW_PROGRAM_HTTP_H

#include "kernel/bytes.h"
#include "net/address.h"

typedef struct sw_http sw_http;
typedef struct sw_http_request sw_http_request;

typedef struct sw_http_route {
    const char *path; /* matched whole, or as a prefix if it ends in '*'; borrowed */
    /* Must reply before it returns. */
    void (*handle)(void *user, sw_http_request *request);
    void *user;
    /* The handler runs inside sw_http_serve, between ticks, and so may read the simulation.
     * Otherwise it runs on the server's thread, and answers even while the owner is stalled. */
    bool on_owner;
} sw_http_route;

/* Binds "HOST:PORT"; port 0 picks a free one. Nothing is answered until sw_http_start. */
sw_status sw_http_create(const char *address, sw_http **http, sw_error *error);

/* Before sw_http_start. The first route that matches a path answers it. */
sw_status sw_http_add(sw_http *http, sw_http_route route, sw_error *error);

/* Fails if others could reach the address while `guarded` is false: no key, and no --insecure. */
sw_status sw_http_check_exposure(const sw_http *http, bool guarded, sw_error *error);

sw_status sw_http_start(sw_http *http, sw_error *error);

/* No handler runs once this has returned. Accepts NULL. */
void sw_http_destroy(sw_http *http);

/* The bound "HOST:PORT". */
const char *sw_http_address(const sw_http *http);
bool sw_http_is_loopback(const sw_http *http);

/* Readable while a request waits for the owner. */
int sw_http_waiting_fd(const sw_http *http);

/* Runs the handler of the oldest request that waits for the owner; false if there is none. */
bool sw_http_serve(sw_http *http);

/* For handlers. An argument of the query string or a header is NULL if absent. */
const char *sw_http_path(const sw_http_request *request);
const char *sw_http_argument(const sw_http_request *request, const char *name);
const char *sw_http_header(const sw_http_request *request, const char *name);
sw_address sw_http_sender(const sw_http_request *request);

/* A web page can point a name of its own at 127.0.0.1, and so reach a port that trusts loopback.
 * It cannot make the browser ask by number, or for localhost. */
bool sw_http_asks_for_localhost(const sw_http_request *request);

bool sw_http_asks_for_upgrade(const sw_http_request *request, const char *protocol);

/* The media type for a file's name. */
const char *sw_http_type_of(const char *name);

/* Copies the body. The reply says "Cache-Control: no-store" and forbids sniffing its type. */
void sw_http_reply(sw_http_request *request, unsigned status, const char *type, const void *body,
                   size_t size);

/* Takes the writer's memory and zeroes the writer. One that failed gives status 500. */
void sw_http_reply_take(sw_http_request *request, unsigned status, const char *type,
                        sw_writer *body);

/* A line of plain text. */
void sw_http_reply_text(sw_http_request *request, unsigned status, const char *line);

/* Takes the file. A browser may keep it, and is spared the body while `etag` stays the same. */
void sw_http_reply_file(sw_http_request *request, const char *type, int fd, uint64_t size,
                        const char *etag);

/* Gets the route's `user`, on the server's thread, and a socket to keep, or -1 if the process may
 * open no more. `sent_early`: bytes followed the request, and are lost. */
typedef void sw_http_taker(void *user, int fd, const sw_address *from, bool sent_early);

/* Switches protocols. Once the reply is sent, the connection is no longer this server's. */
void sw_http_reply_upgrade(sw_http_request *request, const char *protocol, sw_http_taker *take);

/* After a reply: adds a header to it. */
void sw_http_reply_header(sw_http_request *request, const char *name, const char *value);

#endif
