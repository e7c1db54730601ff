/* The simulation's events, in the log. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "program/log_sink.h"

/* A log line costs a system call, and one command can break a thousand joints. */
enum { MOST_LINES_A_TICK = 32 };

static bool is_notable(const sw_event *event)
{
    return event->kind == SW_EVENT_LOST || event->kind == SW_EVENT_JOINT_BROKEN ||
           event->kind == SW_EVENT_JOINT_SPLIT || event->kind == SW_EVENT_CANNOT_FLOAT;
}

/* Loading a world file warns of its models; one that is defined or resumed has had no warning. */
static void log_cannot_float(const sw_log_sink *sink, const sw_world *world, const sw_body *body)
{
    const char *model = sw_world_model_name(world, body->state.model), *warning;
    char said[2 * SW_NAME_SIZE];
    snprintf(said, sizeof said, "models.%s: nothing to float by", model ? model : "");
    for (size_t i = 0; (warning = sw_world_warning(world, i)); i++) {
        if (strstr(warning, said)) {
            return;
        }
    }
    sw_log_to(sink, SW_LOG_WARNING, "cannot_float",
              "%s, so it will sink; give it a solid shape in `shapes`, a `hull`, or `pontoons`",
              said);
}

static void log_event(const sw_log_sink *sink, const sw_sim *sim, const sw_event *event)
{
    sw_body body = {.name = ""};
    const bool exists = sw_sim_body(sim, event->body, &body, NULL) == SW_OK;
    if (event->kind == SW_EVENT_LOST) {
        sw_log_to(sink, SW_LOG_WARNING, "body_lost",
                  "body %" PRIu64 " went non-finite or left the world near (%.6g, %.6g, %.6g), and "
                  "was removed",
                  event->body, event->position[0], event->position[1], event->position[2]);
    } else if (event->kind == SW_EVENT_JOINT_BROKEN) {
        sw_log_to(sink, SW_LOG_INFO, "joint_broken",
                  "joint %" PRIu64 " of body %" PRIu64 " \"%s\" broke", event->joint, event->body,
                  body.name);
    } else if (event->kind == SW_EVENT_JOINT_SPLIT) {
        sw_log_to(sink, SW_LOG_WARNING, "joint_split",
                  "joint %" PRIu64 " of body %" PRIu64
                  " \"%s\" crosses islands, so each side pulls on "
                  "a ghost one tick behind; pin both bodies to one region, or unpin one",
                  event->joint, event->body, body.name);
    } else if (exists) {
        log_cannot_float(sink, sw_sim_world(sim), &body);
    }
}

void sw_log_events(const sw_log_sink *sink, const sw_sim *sim)
{
    size_t count, notable = 0;
    const sw_event *events = sw_sim_events(sim, &count);
    for (size_t i = 0; i < count; i++) {
        if (is_notable(&events[i]) && notable++ < MOST_LINES_A_TICK) {
            log_event(sink, sim, &events[i]);
        }
    }
    if (notable > MOST_LINES_A_TICK) {
        sw_log_to(sink, SW_LOG_WARNING, "events_unlogged",
                  "%zu more events of this tick are not logged", notable - MOST_LINES_A_TICK);
    }
}
