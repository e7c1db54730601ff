/* Sensors follow each body from where it began the tick, by way of its hardest blow, to where it
 * ends it, so one that passes right through still enters and leaves. */
#include "kernel/geometry/sweep.h"
#include "sim/contacts/graph.h"

#define SHORTEST_LEG 1.0e-9 /* seconds */

/* A body's way through the tick, in two straight legs. The first may be the whole of it. */
typedef struct path {
    sw_frame start, bend, end;
    double bend_time;
} path;

typedef struct sensing {
    sw_shape_pair shapes; /* the visitor is first, as it is usually the smaller */
    path paths[2];
    double tick;
} sensing;

static path path_of(const sw_contacts *contacts, uint32_t slot, double tick)
{
    const sw_model *model = contacts->sim.bodies->slots[slot].model;
    const sw_frame start = sw_centre_frame(model, &contacts->sim.bodies->states[slot]);
    const sw_frame end = sw_centre_frame(model, &contacts->sim.bodies->next[slot]);
    const sw_contact_body *body = sw_graph_body(contacts, sw_graph_find(contacts, slot));
    return body && !contacts->sim.bodies->meta[slot].walking && body->bend_time > 0.0 &&
                   body->bend_time < tick - SHORTEST_LEG
               ? (path){start, body->bend, end, body->bend_time}
               : (path){start, end, end, tick};
}

static sensing sensing_of(const sw_contacts *contacts, uint32_t sensor, uint32_t visitor)
{
    sensing s = {
        .shapes = {.closest = contacts->closest, .margin = SW_PARTING_GAP, .sensing = true},
        .tick = 1.0 / contacts->tick_rate};
    for (int side = 0; side < 2; side++) {
        const uint32_t slot = side == 0 ? visitor : sensor;
        const sw_model *model = s.shapes.models[side] = contacts->sim.bodies->slots[slot].model;
        const sw_model_pieces *pieces = sw_detector_pieces(contacts->detector, model);
        s.shapes.pieces[side] = pieces;
        s.shapes.masks[side] = side == 0 ? pieces->sensed : pieces->sensors;
        s.paths[side] = path_of(contacts, slot, s.tick);
    }
    return s;
}

/* The pair's motion from that time until either path next bends, or the tick ends. */
static sw_pair_motion leg_from(const sensing *s, double time)
{
    sw_pair_motion leg = {.duration = s->tick - time};
    for (int side = 0; side < 2; side++) {
        const path *way = &s->paths[side];
        if (time < way->bend_time - SHORTEST_LEG || way->bend_time == s->tick) {
            leg.twists[side] = sw_twist_between(way->start, way->bend, way->bend_time);
            leg.frames[side] = sw_frame_moved(way->start, leg.twists[side], time);
            leg.duration = sw_min(leg.duration, way->bend_time - time);
        } else {
            leg.twists[side] = sw_twist_between(way->bend, way->end, s->tick - way->bend_time);
            leg.frames[side] = sw_frame_moved(way->bend, leg.twists[side], time - way->bend_time);
        }
    }
    return leg;
}

/* Keeps the deepest point, and gives the speed at which it is closing. The point is taken back to
 * where it came in, but by no more than `elapsed` seconds. */
static double locate(sw_pair_record *record, const sensing *s, const sw_pair_motion *motion,
                     sw_proximity *found, double elapsed)
{
    const sw_manifold_set *set = &found->manifolds;
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < set->count; i++) {
        deepest = set->groups[i].gap < set->groups[deepest].gap ? i : deepest;
    }
    const sw_manifold_group *manifold = sw_manifold_set_reduce(&found->manifolds, deepest);
    const sw_v3 point = sw_transform_to_world(&found->space, manifold->points[0].at);
    const sw_v3 normal = sw_transform_rotate(&found->space, manifold->normal);
    const double speed = sw_max(sw_closing_speed(motion, normal, point), 0.0);
    const double back =
        speed > 0.0 ? sw_clamp(-manifold->points[0].gap / speed, 0.0, elapsed) : 0.0;
    const sw_frame visitor = sw_frame_moved(motion->frames[0], motion->twists[0], -back);
    const sw_frame sensor = sw_frame_moved(motion->frames[1], motion->twists[1], -back);
    const sw_v3 entry = sw_frame_to_world(visitor, sw_frame_to_local(motion->frames[0], point));
    sw_pair_locate(record, (const sw_model *[]){s->shapes.models[1], s->shapes.models[0]},
                   (const sw_frame[]){sensor, visitor}, (const sw_v3[]){entry, entry},
                   sw_v3_negate(normal));
    return speed;
}

/* Reports where the visitor first came in, if it did. */
static bool report_entry(sw_contacts *contacts, const sensing *s, sw_pair_record *record)
{
    for (double time = 0.0; time < s->tick - SHORTEST_LEG;) {
        const sw_pair_motion leg = leg_from(s, time);
        sw_proximity found;
        sw_pair_motion then;
        if (!sw_sweep_overlaps(&s->shapes, &leg, &found, &then)) {
            then = leg;
            then.duration = 0.0;
            for (int side = 0; side < 2; side++) {
                then.frames[side] =
                    sw_frame_moved(leg.frames[side], leg.twists[side], leg.duration);
            }
            sw_narrow_phase(&s->shapes, &then, NULL, 0, &found);
        }
        if (found.manifolds.count > 0 && found.separation < 0.0) {
            const double speed = locate(record, s, &then, &found, leg.duration - then.duration);
            sw_pair_report(contacts, record, SW_EVENT_SENSOR_ENTER, 0.0, speed);
            return true;
        }
        time += leg.duration;
    }
    return false;
}

static bool sense(sw_contacts *contacts, uint32_t sensor, uint32_t visitor)
{
    const sw_body_id ids[2] = {contacts->sim.bodies->slots[sensor].id,
                               contacts->sim.bodies->slots[visitor].id};
    const sensing s = sensing_of(contacts, sensor, visitor);
    const bool was_inside = sw_pair_set_find(&contacts->last, ids, SW_PAIR_SENSOR) != SW_NONE;
    sw_pair_record record = {
        .ids = {ids[0], ids[1]}, .kind = SW_PAIR_SENSOR, .flags = SW_PAIR_REPORTED};
    if (!was_inside && !report_entry(contacts, &s, &record)) {
        return true;
    }
    const sw_pair_motion at_end = {.frames = {s.paths[0].end, s.paths[1].end}};
    sw_proximity found;
    sw_narrow_phase(&s.shapes, &at_end, NULL, 0, &found);
    if (found.manifolds.count == 0) {
        if (!was_inside) {
            sw_pair_report(contacts, &record, SW_EVENT_SENSOR_EXIT, 0.0, 0.0);
        }
        return true;
    }
    sw_contact_pair *pair = sw_pair_set_add(&contacts->now, ids, SW_PAIR_SENSOR, 0, 0);
    if (pair) {
        sw_pair_continue(pair, &contacts->last);
        locate(&record, &s, &at_end, &found, 0.0);
        pair->record = record;
    }
    return pair != NULL;
}

static bool add_if_sensed(sw_contacts *contacts, uint32_t one, uint32_t other, double deviation)
{
    const uint32_t slots[2] = {one, other};
    for (int side = 0; side < 2; side++) {
        if (sw_broad_phase_may_sense(contacts->sim.broad_phase, slots[side], slots[!side],
                                     deviation) &&
            !sw_sorter_add(&contacts->sensed, (uint64_t)slots[side] << 32 | slots[!side],
                           slots[!side])) {
            return false;
        }
    }
    return true;
}

/* How far a body has gone beyond its half of the broad phase's margin. */
static double deviation_of(const sw_contacts *contacts, uint32_t slot)
{
    const sw_contact_body *body = sw_graph_body(contacts, sw_graph_find(contacts, slot));
    return body ? sw_max(body->deviation - 0.5 * SW_CONTACT_MARGIN, 0.0) : 0.0;
}

/* Neighbours, and whatever lies around the bodies that the solver sent far from their paths. */
static bool list_candidates(sw_contacts *contacts)
{
    const sw_broad_phase *broad = contacts->sim.broad_phase;
    bool has_room = true;
    for (size_t i = 0; has_room && i < broad->triggers.count; i++) {
        const sw_pair pair = broad->triggers.at[i];
        has_room = add_if_sensed(contacts, pair.a, pair.b, 0.0);
    }
    for (size_t i = 0; has_room && broad->has_sensors && i < contacts->bodies.count; i++) {
        const uint32_t slot = SW_SLOT_OF(contacts->bodies.at[i].id);
        const double deviation = deviation_of(contacts, slot);
        if (deviation > 0.0) {
            has_room = sw_broad_phase_search(contacts->sim.broad_phase, slot, 2.0 * deviation);
            for (size_t k = 0; has_room && k < broad->found.count; k++) {
                const uint32_t other = broad->found.at[k].index;
                has_room =
                    add_if_sensed(contacts, slot, other, deviation + deviation_of(contacts, other));
            }
        }
    }
    sw_sorter_sort(&contacts->sensed);
    return has_room;
}

bool sw_contacts_sense(sw_contacts *contacts)
{
    sw_sorter *sensed = &contacts->sensed;
    sensed->count = 0;
    bool has_room = list_candidates(contacts);
    for (size_t i = 0; has_room && i < sensed->count; i++) {
        if (i == 0 || sensed->at[i].key != sensed->at[i - 1].key) {
            has_room = sense(contacts, (uint32_t)(sensed->at[i].key >> 32), sensed->at[i].index);
        }
    }
    sw_touches_report_ended(contacts);
    return has_room;
}
