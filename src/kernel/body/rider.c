#include "kernel/body/rider.h"

#include <string.h>

#include "kernel/assert.h"
#include "kernel/body/flood/detail.h"
#include "kernel/body/flood/shelter.h"
#include "kernel/body/state.h"
#include "kernel/body/swimmer.h"
#include "kernel/bounds.h"

void sw_rider_board(sw_body_state *rider, sw_body_id carrier_id, const sw_body_state *carrier)
{
    const sw_quat deck = sw_quat_unit(sw_quat_loadf(carrier->rotation));
    const sw_v3 offset = sw_v3_sub(sw_v3_load(rider->position), sw_v3_load(carrier->position));
    rider->carrier = carrier_id;
    sw_v3_storef(sw_quat_unrotate(deck, offset), rider->deck_position);
    sw_quat_storef(sw_quat_unit(sw_quat_mul(sw_quat_inverse(deck), sw_quat_loadf(rider->rotation))),
                   rider->deck_rotation);
}

void sw_rider_leave(sw_body_state *rider)
{
    const sw_body_state plain = sw_state_default(rider->model);
    rider->carrier = 0;
    memcpy(rider->deck_position, plain.deck_position, sizeof plain.deck_position);
    memcpy(rider->deck_rotation, plain.deck_rotation, sizeof plain.deck_rotation);
}

/* A weight with no inertia would throw a lighter deck about without bound. So the deck also feels
 * as much of the rider's inertia as exceeds its own, in pushing and turning together. */
static void add_excess_inertia(const sw_step_job *carrier, double mass, sw_v3 arm, sw_load *load)
{
    const float *moments = carrier->model->moments;
    const double least = sw_min(sw_min(moments[0], moments[1]), moments[2]);
    const double own =
        sw_body_mass(carrier->model, carrier->from) / (1.0 + sw_v3_dot(arm, arm) / least);
    if (mass > own) {
        load->lashed_mass += (float)(mass - own);
        sw_v3_storef(sw_v3_along(sw_v3_loadf(load->lashed_moment), arm, mass - own),
                     load->lashed_moment);
    }
}

static void add_weight(const sw_step *step, const sw_step_job *rider, const sw_step_job *carrier,
                       sw_load *load)
{
    if (rider->from->motion != SW_MOTION_DYNAMIC) {
        return;
    }
    const double gravity = step->settings->gravity;
    const double mass = sw_body_mass(rider->model, rider->from);
    const double water = sw_floodwater_mass(rider->model, rider->extension);
    const double weight = mass * gravity * rider->from->gravity_scale + water * gravity;
    const sw_v3 arm = sw_v3_sub(sw_body_centre(rider->model, rider->from),
                                sw_body_centre(carrier->model, carrier->from));
    load->force[1] -= (float)weight;
    load->torque[0] += (float)(weight * arm.z);
    load->torque[2] -= (float)(weight * arm.x);
    add_excess_inertia(carrier, mass + water, arm, load);
}

void sw_rides_weigh(const sw_step *step, const sw_ride *rides, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        SW_ASSERT(i == 0 || rides[i - 1].id < rides[i].id);
        SW_ASSERT(rides[i].rider.from->carrier != 0 && rides[i].carrier.from->carrier == 0);
        add_weight(step, &rides[i].rider, &rides[i].carrier, rides[i].deck_load);
    }
}

/* Walks by the controls, no further than the carrier reaches. Returns the velocity over the deck.
 */
static sw_v3 walk(const sw_step *step, const sw_step_job *rider, const sw_model *deck)
{
    const double rate = step->settings->tick_rate;
    const sw_v3 from = sw_v3_loadf(rider->from->deck_position);
    const sw_v3 wish = sw_controls_wish(&rider->from->controls);
    sw_v3 to = sw_v3_along(from, wish, rider->model->def->traits.walk_speed / rate);
    to.x = sw_clamp(to.x, sw_min(from.x, deck->min[0]), sw_max(from.x, deck->max[0]));
    to.z = sw_clamp(to.z, sw_min(from.z, deck->min[2]), sw_max(from.z, deck->max[2]));
    sw_v3_storef(to, rider->to->deck_position);
    return sw_v3_scale(sw_v3_sub(to, from), rate);
}

/* A rider is in an interior of its carrier's, or else wherever its carrier is. */
static sw_load find_shelter(const sw_step_job *rider, const sw_step_job *carrier)
{
    const sw_body_state *from = rider->from;
    double centre[3];
    sw_v3_store(sw_v3_add(sw_v3_loadf(from->deck_position),
                          sw_quat_rotate(sw_quat_loadf(from->deck_rotation),
                                         sw_v3_load(rider->model->center_of_mass))),
                centre);
    const int32_t interior = sw_model_interior_at(carrier->model, centre);
    if (interior != SW_OUTSIDE) {
        return (sw_load){.sheltered = true,
                         .floodwater = sw_floodwater_at(carrier, (uint32_t)interior,
                                                        sw_body_centre(rider->model, from))};
    }
    return carrier->load && carrier->load->sheltered
               ? (sw_load){.sheltered = true, .floodwater = carrier->load->floodwater}
               : (sw_load){0};
}

/* The water does not move a rider, but it does wet it, and flood it. */
static void feel_water(const sw_step *step, const sw_step_job *rider, const sw_step_job *carrier)
{
    sw_load held = find_shelter(rider, carrier);
    held.tethered = true;
    sw_body_state unused;
    sw_step_job loose = *rider;
    loose.load = &held;
    loose.to = &unused;
    *rider->report = (sw_step_report){.flotation.waterline = NAN};
    if (sw_step_job_is_sheltered(&loose) && !rider->extension) {
        rider->report->events = rider->from->wet ? 1U << SW_EVENT_EXIT : 0;
    } else {
        sw_step_bodies(step, &loose, 1);
        rider->report->events &= 1U << SW_EVENT_ENTER | 1U << SW_EVENT_EXIT;
    }
    rider->to->wet = rider->report->flotation.submerged > 0.0F;
    rider->to->mode =
        rider->to->wet && rider->model->def->traits.swimmer ? SW_MODE_WADING : SW_MODE_LAND;
}

static void carry(const sw_step *step, const sw_step_job *rider, const sw_step_job *carrier)
{
    sw_body_state *to = rider->to;
    const sw_body_state *deck = carrier->to;
    *to = *rider->from;
    feel_water(step, rider, carrier);

    const sw_quat rotation = sw_quat_loadf(deck->rotation);
    const sw_v3 walking = sw_quat_rotate(rotation, walk(step, rider, carrier->model));
    const sw_v3 offset = sw_quat_rotate(rotation, sw_v3_loadf(to->deck_position));
    sw_v3_store(sw_v3_add(sw_v3_load(deck->position), offset), to->position);
    sw_quat_storef(sw_quat_unit(sw_quat_mul(rotation, sw_quat_loadf(to->deck_rotation))),
                   to->rotation);

    const bool moving = deck->motion <= SW_MOTION_KINEMATIC;
    const sw_v3 spin = moving ? sw_v3_loadf(deck->spin) : (sw_v3){0};
    const sw_v3 velocity = moving ? sw_v3_loadf(deck->velocity) : (sw_v3){0};
    const sw_v3 arm =
        sw_v3_sub(sw_body_centre(rider->model, to), sw_body_centre(carrier->model, deck));
    const sw_v3 limit = {SW_MAX_SPEED, SW_MAX_SPEED, SW_MAX_SPEED};
    const sw_v3 carried = sw_v3_add(sw_v3_add(velocity, sw_v3_cross(spin, arm)), walking);
    sw_v3_storef(sw_v3_max(sw_v3_min(carried, limit), sw_v3_scale(limit, -1.0)), to->velocity);
    sw_v3_storef(spin, to->spin);
    if (sw_state_check(to, NULL) != SW_OK) {
        *to = *rider->from;
        rider->report->events = 1U << SW_EVENT_LOST;
    }
}

/* The rider of a lost carrier waits where it is to be let go, so that the carrier is lost alone. */
static void wait_in_place(const sw_step_job *rider)
{
    *rider->to = *rider->from;
    if (rider->extension && rider->next_extension) {
        *rider->next_extension = *rider->extension;
    }
    rider->report->events = 0;
}

void sw_rides_step(const sw_step *step, const sw_ride *rides, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (sw_step_is_lost(rides[i].carrier.report)) {
            wait_in_place(&rides[i].rider);
        } else {
            carry(step, &rides[i].rider, &rides[i].carrier);
        }
    }
}
