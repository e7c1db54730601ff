#include "server/host/health.h"

#include "kernel/error.h"

void sw_health_publish(sw_health *health, const sw_metrics *metrics, uint64_t now_ns)
{
    health->tick_end_ns = now_ns;
    /* A scrape that holds the lock sees the tick before; the tick does not wait for it. */
    if (pthread_mutex_trylock(&health->lock) == 0) {
        health->metrics = *metrics;
        pthread_mutex_unlock(&health->lock);
    }
}

static void answer_health(void *user, sw_http_request *request)
{
    const sw_health *health = user;
    const bool stalled = sw_is_stalled(health->tick_end_ns);
    sw_http_reply_text(request, stalled ? 503 : 200, stalled ? "the tick has stalled" : "ok");
}

static void answer_readiness(void *user, sw_http_request *request)
{
    const sw_health *health = user;
    if (health->cut_off) {
        sw_http_reply_text(request, 503, "cut off from the cluster");
    } else if (health->serving) {
        answer_health(user, request);
    } else {
        sw_http_reply_text(request, 503, "not serving");
    }
}

static void answer_metrics(void *user, sw_http_request *request)
{
    sw_health *health = user;
    pthread_mutex_lock(&health->lock);
    sw_metrics metrics = health->metrics;
    pthread_mutex_unlock(&health->lock);
    metrics.log_lines_dropped = health->log_lines_dropped ? health->log_lines_dropped() : 0;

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

sw_status sw_health_add_routes(sw_health *health, sw_http *http, sw_error *error)
{
    SW_TRY(sw_http_add(http, (sw_http_route){"/healthz", answer_health, health, false}, error));
    SW_TRY(sw_http_add(http, (sw_http_route){"/readyz", answer_readiness, health, false}, error));
    return sw_http_add(http, (sw_http_route){"/metrics", answer_metrics, health, false}, error);
}
