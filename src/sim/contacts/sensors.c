/* Sensors follow each body from where it began the tick to where it ends it, so one that passes
 * right through still enters and leaves. */
#include "sim/collision/sweep.h"
#include "sim/contacts/graph.h"

typedef struct sensing {
    sw_shape_pair shapes; /* the visitor is first, as it is usually the smaller */
    sw_pair_motion motion;
    sw_frame ends[2];
} sensing;

static sensing sensing_of(const sw_sim *sim, uint32_t sensor, uint32_t visitor)
{
    const double tick = 1.0 / sim->settings->tick_rate;
    sensing s = {
        .shapes = {.detector = sim->contacts->detector, .margin = SW_PARTING_GAP, .sensing = true},
        .motion.duration = tick};
    for (int side = 0; side < 2; side++) {
        const uint32_t slot = side == 0 ? visitor : sensor;
        const sw_model *model = s.shapes.models[side] = sim->bodies.slots[slot].model;
        const sw_model_pieces *pieces = sw_detector_pieces(s.shapes.detector, model);
        s.shapes.pieces[side] = pieces;
        s.shapes.masks[side] = side == 0 ? pieces->sensed : pieces->sensors;
        s.motion.frames[side] = sw_centre_frame(model, &sim->bodies.states[slot]);
        s.ends[side] = sw_centre_frame(model, &sim->bodies.next[slot]);
        s.motion.twists[side] = sw_twist_between(s.motion.frames[side], s.ends[side], tick);
    }
    return s;
}

/* Keeps the deepest point, and gives the speed at which it is closing. The point is taken back to
 * where it came in, but by no more than `elapsed` seconds. */
static double locate(sw_pair_record *record, const sensing *s, const sw_pair_motion *motion,
                     const sw_proximity *found, double elapsed)
{
    const sw_manifold_set *set = &found->manifolds;
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < set->count; i++) {
        deepest = set->groups[i].gap < set->groups[deepest].gap ? i : deepest;
    }
    sw_manifold manifold;
    sw_manifold_set_get(set, deepest, &manifold);
    const sw_v3 point = sw_transform_to_world(&found->space, manifold.points[0].at);
    const sw_v3 normal = sw_transform_rotate(&found->space, manifold.normal);
    const double speed = sw_max(sw_closing_speed(motion, normal, point), 0.0);
    const double back = speed > 0.0 ? sw_clamp(-manifold.points[0].gap / speed, 0.0, elapsed) : 0.0;
    const sw_frame visitor = sw_frame_moved(motion->frames[0], motion->twists[0], -back);
    const sw_frame sensor = sw_frame_moved(motion->frames[1], motion->twists[1], -back);
    sw_pair_locate(record, (const sw_model *[]){s->shapes.models[1], s->shapes.models[0]},
                   (const sw_frame[]){sensor, visitor},
                   sw_frame_to_world(visitor, sw_frame_to_local(motion->frames[0], point)),
                   sw_v3_negate(normal));
    return speed;
}

static bool sense(sw_sim *sim, uint32_t sensor, uint32_t visitor)
{
    sw_contacts *contacts = sim->contacts;
    const sw_body_id ids[2] = {sim->bodies.slots[sensor].id, sim->bodies.slots[visitor].id};
    const sensing s = sensing_of(sim, sensor, visitor);
    const uint32_t previous = sw_pair_set_find(&contacts->last, ids, SW_PAIR_SENSOR);
    const sw_pair_motion at_end = {.frames = {s.ends[0], s.ends[1]},
                                   .twists = {s.motion.twists[0], s.motion.twists[1]}};
    sw_pair_record record = {
        .ids = {ids[0], ids[1]}, .kind = SW_PAIR_SENSOR, .flags = SW_PAIR_REPORTED};
    sw_proximity found, last;
    sw_narrow_phase(&s.shapes, &at_end, NULL, 0, &last);
    const bool stays = last.manifolds.count > 0;
    if (previous == SW_NONE) {
        sw_pair_motion then;
        const bool crossed = sw_sweep_overlaps(&s.shapes, &s.motion, &found, &then);
        if (!crossed && !(stays && last.separation < 0.0)) {
            return true;
        }
        const sw_pair_motion *met = crossed ? &then : &at_end;
        const double speed =
            locate(&record, &s, met, crossed ? &found : &last, s.motion.duration - met->duration);
        sw_pair_report(sim, &record, SW_EVENT_SENSOR_ENTER, 0.0, speed);
        if (!stays) {
            sw_pair_report(sim, &record, SW_EVENT_SENSOR_EXIT, 0.0, 0.0);
        }
    }
    sw_contact_pair *pair =
        stays ? sw_pair_set_add(&contacts->now, ids, SW_PAIR_SENSOR, 0, 0) : NULL;
    if (pair) {
        sw_pair_continue(pair, &contacts->last);
        locate(&record, &s, &at_end, &last, 0.0);
        pair->record = record;
    }
    return pair || !stays;
}

static bool add_if_sensed(sw_sim *sim, uint32_t one, uint32_t other, double stray)
{
    const uint32_t slots[2] = {one, other};
    for (int side = 0; side < 2; side++) {
        if (sw_broad_phase_may_sense(sim, slots[side], slots[!side], stray) &&
            !sw_sorter_add(&sim->contacts->sensed, (uint64_t)slots[side] << 32 | slots[!side],
                           slots[!side])) {
            return false;
        }
    }
    return true;
}

/* How far a body has gone beyond its half of the broad phase's margin. */
static double stray_of(const sw_contacts *contacts, uint32_t slot)
{
    const uint32_t index = sw_graph_find(contacts, slot);
    return index != SW_NONE
               ? sw_max(contacts->bodies.at[index].stray - 0.5 * SW_CONTACT_MARGIN, 0.0)
               : 0.0;
}

/* Neighbours, and whatever lies around the bodies that the solver sent far from their paths. */
static bool list_candidates(sw_sim *sim)
{
    sw_contacts *contacts = sim->contacts;
    const sw_broad_phase *broad = &sim->broad_phase;
    bool has_room = true;
    for (size_t i = 0; has_room && i < broad->special.count; i++) {
        const sw_pair pair = broad->special.at[i];
        has_room = add_if_sensed(sim, pair.a, pair.b, 0.0);
    }
    for (size_t i = 0; has_room && broad->has_sensors && i < contacts->bodies.count; i++) {
        const uint32_t slot = SW_SLOT_OF(contacts->bodies.at[i].id);
        const double stray = stray_of(contacts, slot);
        if (stray > 0.0) {
            has_room = sw_broad_phase_search(sim, slot, 2.0 * stray);
            for (size_t k = 0; has_room && k < broad->found.count; k++) {
                const uint32_t other = broad->found.at[k].index;
                has_room = add_if_sensed(sim, slot, other, stray + stray_of(contacts, other));
            }
        }
    }
    sw_sorter_sort(&contacts->sensed);
    return has_room;
}

bool sw_contacts_sense(sw_sim *sim)
{
    sw_sorter *sensed = &sim->contacts->sensed;
    sensed->count = 0;
    bool has_room = list_candidates(sim);
    for (size_t i = 0; has_room && i < sensed->count; i++) {
        if (i == 0 || sensed->at[i].key != sensed->at[i - 1].key) {
            has_room = sense(sim, (uint32_t)(sensed->at[i].key >> 32), sensed->at[i].index);
        }
    }
    sw_touches_report_ended(sim);
    return has_room;
}
