/* The last few seconds' splashes and wakes, which the page draws as foam. */
#include "inspector/packet.h"

#define SLOWEST 1.2f /* m/s: anything slower leaves no foam */

void sw_trails_add(sw_trails *trails, const sw_sim *sim)
{
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    for (size_t i = 0; i < count && i < SW_HISTORY_EVENTS; i++) {
        const sw_event *event = &events[i];
        if ((event->kind == SW_EVENT_SPLASH || event->kind == SW_EVENT_WAKE) &&
            event->speed > SLOWEST) {
            trails->points[trails->count++ % SW_TRAIL_POINTS] =
                (sw_trail_point){event->tick,
                                 event->body,
                                 {event->position[0], event->position[2]},
                                 event->radius,
                                 event->speed};
        }
    }
}

void sw_trails_write(const sw_trails *trails, const sw_sight *sight, uint64_t tick,
                     uint32_t tick_rate, sw_writer *packet)
{
    const size_t list = sw_packet_begin_list(packet);
    size_t count = 0;
    for (size_t i = 0; i < trails->count && i < SW_TRAIL_POINTS; i++) {
        const sw_trail_point *point = &trails->points[i];
        if (point->tick <= tick && tick - point->tick < SW_TRAIL_SECONDS * tick_rate &&
            sw_sight_covers_event(sight, point->body,
                                  (double[]){point->at[0], 0.0, point->at[1]})) {
            const float age = (float)(tick - point->tick) / (float)tick_rate;
            sw_write_f64s(packet, point->at, 2);
            sw_write_f32s(packet, (float[]){point->radius, point->speed, age}, 3);
            count++;
        }
    }
    sw_packet_end_list(packet, list, count);
}
