#include "server/daemon/vitals.h"

#include "kernel/error.h"

void sw_vitals_init(sw_vitals *vitals)
{
    *vitals = (sw_vitals){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void sw_vitals_publish(sw_vitals *vitals, const sw_metrics *metrics, uint64_t now_ns)
{
    vitals->beat_ns = now_ns;
    /* A scrape that holds the lock sees the tick before; the tick does not wait for it. */
    if (pthread_mutex_trylock(&vitals->lock) == 0) {
        vitals->metrics = *metrics;
        pthread_mutex_unlock(&vitals->lock);
    }
}

bool sw_vitals_is_stalled(const sw_vitals *vitals)
{
    return sw_now_ns() > vitals->beat_ns + SW_STALL_NS;
}

static void answer_health(void *user, sw_http_request *request)
{
    const bool stalled = sw_vitals_is_stalled(user);
    sw_http_reply_text(request, stalled ? 503 : 200, stalled ? "the tick has stalled" : "ok");
}

static void answer_readiness(void *user, sw_http_request *request)
{
    const sw_vitals *vitals = user;
    if (vitals->serving) {
        answer_health(user, request);
    } else {
        sw_http_reply_text(request, 503, "not serving");
    }
}

static void answer_metrics(void *user, sw_http_request *request)
{
    sw_vitals *vitals = user;
    pthread_mutex_lock(&vitals->lock);
    const sw_metrics metrics = vitals->metrics;
    pthread_mutex_unlock(&vitals->lock);

    char *text = NULL;
    sw_writer body = {.failed = true};
    FILE *stream = open_memstream(&text, &body.size);
    if (stream) {
        sw_metrics_print(&metrics, stream);
        body.failed = fclose(stream) != 0;
        body.bytes = (uint8_t *)text;
    }
    sw_http_reply_take(request, 200, "text/plain; version=0.0.4; charset=utf-8", &body);
}

sw_status sw_vitals_add_routes(sw_vitals *vitals, sw_http *http, sw_error *error)
{
    SW_TRY(sw_http_add(http, (sw_http_route){"/healthz", answer_health, vitals, false}, error));
    SW_TRY(sw_http_add(http, (sw_http_route){"/readyz", answer_readiness, vitals, false}, error));
    return sw_http_add(http, (sw_http_route){"/metrics", answer_metrics, vitals, false}, error);
}
