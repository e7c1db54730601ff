#include "sim/contacts/ground.h"

#include "sim/contacts/footholds.h"
#include "sim/islands/box.h"
#include "sim/trace.h"

/* A pad is sunk no deeper than this into a buried body, which it then lifts out bit by bit. */
#define DEEPEST_PAD (0.5 * SW_PAD_RADIUS)
#define CLOSEST_PADS 0.005 /* metres apart */
#define DEPTH_WEIGHT 8.0   /* metres of spread that a metre of depth is worth */
enum { MAX_STRIDES = 256, BISECTIONS = 10 };

typedef struct traveller {
    const sw_terrain *terrain;
    const sw_geometry *geometry;
    sw_frame frame;
    sw_v3 travel;
} traveller;

static void find_at(const traveller *t, uint32_t collider, double share, double reach,
                    sw_footholds *found)
{
    const sw_frame frame = {sw_v3_along(t->frame.origin, t->travel, share), t->frame.rotation};
    found->count = 0;
    if (!t->geometry->colliders[collider].sensor) {
        sw_find_footholds(t->terrain, &t->geometry->colliders[collider], frame, reach, found);
    }
}

/* How deep the body is in the ground once it has made a share of its travel. */
static double depth_at(const traveller *t, double share)
{
    double depth = 0.0;
    for (uint32_t collider = 0; collider < t->geometry->collider_count; collider++) {
        sw_footholds found;
        find_at(t, collider, share, 0.0, &found);
        for (uint32_t i = 0; i < found.count; i++) {
            depth = sw_max(depth, -found.at[i].gap);
        }
    }
    return depth;
}

/* Strides along the travel. If that sinks the body by more than the allowance, it strikes where it
 * began to sink. */
static sw_strike find_strike(const traveller *t, double allowance)
{
    const double length = sw_v3_length(t->travel);
    if (length <= allowance) {
        return (sw_strike){0};
    }
    const int strides = (int)sw_min(ceil(length / allowance), MAX_STRIDES);
    const double start = depth_at(t, 0.0);
    const double bite = sw_max(start, SW_BITE);
    double clear = 0.0;
    double depth = start;
    for (int stride = 1; stride <= strides && depth <= start + allowance; stride++) {
        depth = depth_at(t, (double)stride / strides);
        clear = depth <= bite ? (double)stride / strides : clear;
    }
    if (depth <= start + allowance) {
        return (sw_strike){0};
    }
    double sunk = clear + 1.0 / strides;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = 0.5 * (clear + sunk);
        *(depth_at(t, middle) <= bite ? &clear : &sunk) = middle;
    }
    return (sw_strike){.halted = true, .when = sunk, .lead = sw_v3_scale(t->travel, sunk)};
}

/* Takes the deepest foothold, and then those that are both deep and far from the ones taken. */
static void add_pads(const sw_footholds *found, uint32_t collider, sw_footing *footing)
{
    double apart[SW_MAX_FOOTHOLDS];
    for (uint32_t i = 0; i < found->count; i++) {
        apart[i] = SW_MAX_DISTANCE;
    }
    for (int taken = 0; taken < SW_PADS_PER_COLLIDER; taken++) {
        const sw_foothold *best = NULL;
        double best_score = -INFINITY;
        for (uint32_t i = 0; i < found->count; i++) {
            const double score = apart[i] - DEPTH_WEIGHT * found->at[i].gap;
            if (apart[i] > CLOSEST_PADS && score > best_score) {
                best = &found->at[i];
                best_score = score;
            }
        }
        if (!best) {
            return;
        }
        const double sunk = SW_PAD_RADIUS + sw_max(-best->gap - DEEPEST_PAD, 0.0);
        footing->pads[footing->count++] = (sw_pad){sw_v3_along(best->point, best->normal, -sunk),
                                                   sw_key_mix(best->feature, collider)};
        for (uint32_t i = 0; i < found->count; i++) {
            apart[i] = sw_min(apart[i], sw_v3_distance(found->at[i].point, best->point));
        }
    }
}

void sw_find_footing(const sw_sim *sim, uint32_t slot, sw_footing *footing)
{
    const sw_model *model = sim->bodies.slots[slot].model;
    const sw_box box = sw_box_of(sim, slot);
    const traveller t = {sw_world_terrain(sim->world), &model->def->geometry,
                         sw_frame_of(&sim->bodies.states[slot]),
                         sw_v3_scale(box.travel, 1.0 / SW_LOOKAHEAD_TICKS)};
    footing->count = 0;
    footing->strike = (sw_strike){0};
    const double top = box.center.y + sw_box_extent(&box, (sw_v3){0.0, 1.0, 0.0});
    if (top + SW_PAD_RADIUS < sw_terrain_height(t.terrain, box.center.x, box.center.z, NULL)) {
        return;
    }
    /* A body at rest is always about to fall this far, and that is no strike, however thin it is.
     */
    const double rate = sim->settings->tick_rate;
    const double fall =
        sim->settings->gravity * sim->bodies.states[slot].gravity_scale / (rate * rate);
    const double allowance = sw_max(sw_sweep_allowance(sw_model_thickness(model)), 1.5 * fall);
    if (sim->bodies.ledgers[slot].joint_count == 0) {
        footing->strike = find_strike(&t, allowance);
    }
    const double reach =
        SW_CONTACT_MARGIN + sw_min(sw_v3_length(box.travel) + box.swing, 2.0 * allowance);
    for (uint32_t collider = 0; collider < t.geometry->collider_count; collider++) {
        sw_footholds found;
        find_at(&t, collider, footing->strike.when, reach, &found);
        add_pads(&found, collider, footing);
    }
}
