#include "server/agones/sidecar.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/list.h"

/* Kubernetes keeps no object of over 1.5 MB. */
enum { TIMEOUT_MS = 2000, MOST_BYTES = 4 << 20 };

typedef SW_LIST_OF(char) text;

struct sw_sidecar {
    uint16_t port;
    void (*on_update)(void *user, const json_t *gameserver);
    void *user;
    struct curl_slist *headers;
    CURL *call;
    text reply;
    bool has_answered;
    CURLM *waiter;
    CURL *watch;
    text line; /* what has come of the next update */
    bool watch_open, watch_heard;
};

static bool append(text *to, const char *bytes, size_t size)
{
    if (to->count + size > MOST_BYTES || !SW_LIST_ROOM(*to, size + 1)) {
        return false;
    }
    memcpy(to->at + to->count, bytes, size);
    to->count += size;
    return true;
}

static json_t *parse(const text *from)
{
    return from->count > 0 ? json_loadb(from->at, from->count, JSON_ALLOW_NUL, NULL) : NULL;
}

static size_t take_reply(char *bytes, size_t one, size_t size, void *user)
{
    (void)one;
    return append(user, bytes, size) ? size : 0;
}

/* Each line is {"result": GAMESERVER}, or {"error": ...} before the stream ends. */
static size_t take_updates(char *bytes, size_t one, size_t size, void *user)
{
    (void)one;
    sw_sidecar *sidecar = user;
    const char *at = bytes, *end = bytes + size;
    for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1) {
        if (!append(&sidecar->line, at, (size_t)(stop - at))) {
            return 0;
        }
        json_t *line = parse(&sidecar->line);
        const json_t *result = json_object_get(line, "result");
        if (json_is_object(result)) {
            sidecar->watch_heard = true;
            sidecar->on_update(sidecar->user, result);
        }
        json_decref(line);
        sidecar->line.count = 0;
    }
    return append(&sidecar->line, at, (size_t)(end - at)) ? size : 0;
}

static void prepare(const sw_sidecar *sidecar, CURL *request, const char *path)
{
    char url[128];
    snprintf(url, sizeof url, "http://127.0.0.1:%u%s", sidecar->port, path);
    curl_easy_reset(request);
    curl_easy_setopt(request, CURLOPT_URL, url);
    curl_easy_setopt(request, CURLOPT_PROXY, ""); /* whatever the pod's http_proxy says */
    curl_easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(request, CURLOPT_HTTPHEADER, sidecar->headers);
    curl_easy_setopt(request, CURLOPT_CONNECTTIMEOUT_MS, (long)TIMEOUT_MS);
}

static sw_status fail_refused(const sw_sidecar *sidecar, const char *path, long code,
                              sw_error *error)
{
    json_t *reply = parse(&sidecar->reply);
    const char *why = json_string_value(json_object_get(reply, "message"));
    const sw_status status = code == 404 || code == 405 || code == 501 ? SW_UNSUPPORTED : SW_IO;
    sw_error_set(error, status, "the Agones sidecar answered %s with status %ld%s%.300s", path,
                 code, why ? ": " : "", why ? why : "");
    json_decref(reply);
    return status;
}

sw_status sw_sidecar_send(sw_sidecar *sidecar, const char *method, const char *path,
                          const char *body, sw_error *error)
{
    CURL *call = sidecar->call;
    prepare(sidecar, call, path);
    sidecar->reply.count = 0;
    curl_easy_setopt(call, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(call, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    curl_easy_setopt(call, CURLOPT_WRITEFUNCTION, take_reply);
    curl_easy_setopt(call, CURLOPT_WRITEDATA, &sidecar->reply);
    /* On a connection that it has used before, libcurl repeats a request that gets no answer. */
    curl_easy_setopt(call, CURLOPT_FORBID_REUSE, 1L);
    if (body) {
        curl_easy_setopt(call, CURLOPT_POSTFIELDS, body);
    }
    const CURLcode result = curl_easy_perform(call);
    if (result != CURLE_OK) {
        return sw_fail(error, SW_UNREACHABLE, "the Agones sidecar on port %u did not answer %s: %s",
                       sidecar->port, path, curl_easy_strerror(result));
    }
    sidecar->has_answered = true;
    long code = 0;
    curl_easy_getinfo(call, CURLINFO_RESPONSE_CODE, &code);
    return code / 100 == 2 ? SW_OK : fail_refused(sidecar, path, code, error);
}

sw_status sw_sidecar_get(sw_sidecar *sidecar, const char *path, json_t **reply, sw_error *error)
{
    SW_TRY(sw_sidecar_send(sidecar, "GET", path, NULL, error));
    *reply = parse(&sidecar->reply);
    return *reply ? SW_OK
                  : sw_fail(error, SW_IO, "the Agones sidecar's answer to %s is not JSON", path);
}

bool sw_sidecar_has_answered(const sw_sidecar *sidecar)
{
    return sidecar->has_answered;
}

void sw_sidecar_watch(sw_sidecar *sidecar)
{
    if (sidecar->watch_open) {
        return;
    }
    prepare(sidecar, sidecar->watch, "/watch/gameserver");
    curl_easy_setopt(sidecar->watch, CURLOPT_WRITEFUNCTION, take_updates);
    curl_easy_setopt(sidecar->watch, CURLOPT_WRITEDATA, sidecar);
    sidecar->line.count = 0;
    sidecar->watch_open = curl_multi_add_handle(sidecar->waiter, sidecar->watch) == CURLM_OK;
}

bool sw_sidecar_is_watching(const sw_sidecar *sidecar)
{
    return sidecar->watch_heard;
}

static void close_watch(sw_sidecar *sidecar)
{
    if (sidecar->watch_open) {
        curl_multi_remove_handle(sidecar->waiter, sidecar->watch);
    }
    sidecar->watch_open = sidecar->watch_heard = false;
}

void sw_sidecar_wait(sw_sidecar *sidecar, int milliseconds)
{
    int running = 0;
    curl_multi_poll(sidecar->waiter, NULL, 0, milliseconds, NULL);
    curl_multi_perform(sidecar->waiter, &running);
    if (running == 0) {
        close_watch(sidecar);
    }
}

void sw_sidecar_wake(sw_sidecar *sidecar)
{
    curl_multi_wakeup(sidecar->waiter);
}

sw_status sw_sidecar_create(uint16_t port, void (*on_update)(void *user, const json_t *gameserver),
                            void *user, sw_sidecar **sidecar, sw_error *error)
{
    sw_sidecar *made = malloc(sizeof *made);
    if (!made || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(made);
        return sw_fail_memory(error);
    }
    *made = (sw_sidecar){.port = port,
                         .on_update = on_update,
                         .user = user,
                         .headers = curl_slist_append(NULL, "Content-Type: application/json"),
                         .call = curl_easy_init(),
                         .waiter = curl_multi_init(),
                         .watch = curl_easy_init()};
    if (!made->headers || !made->call || !made->waiter || !made->watch) {
        sw_sidecar_destroy(made);
        return sw_fail_memory(error);
    }
    *sidecar = made;
    return SW_OK;
}

void sw_sidecar_destroy(sw_sidecar *sidecar)
{
    if (!sidecar) {
        return;
    }
    close_watch(sidecar);
    curl_easy_cleanup(sidecar->watch);
    curl_easy_cleanup(sidecar->call);
    curl_multi_cleanup(sidecar->waiter);
    curl_slist_free_all(sidecar->headers);
    curl_global_cleanup();
    free(sidecar->reply.at);
    free(sidecar->line.at);
    free(sidecar);
}
