#include "sim/interiors.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/body/flood/shelter.h"

/* The host's interior that holds the occupant, or SW_OUTSIDE. */
static int32_t interior_holding(const sw_bodies *bodies, uint32_t host, uint32_t occupant)
{
    const sw_model *models[2] = {bodies->slots[host].model, bodies->slots[occupant].model};
    const sw_body_state *state = &bodies->states[occupant];
    if (!models[0]->has_interior || models[1]->radius >= models[0]->outer.radius ||
        state->motion > SW_MOTION_KINEMATIC || state->carrier != 0) {
        return SW_OUTSIDE;
    }
    if (bodies->meta[occupant].walking) {
        return sw_person_interior(models[1], state, models[0], &bodies->states[host]);
    }
    double centre[3];
    sw_v3_store(
        sw_frame_to_local(sw_frame_of(&bodies->states[host]), sw_body_centre(models[1], state)),
        centre);
    return sw_model_interior_at(models[0], centre);
}

/* Clients know nothing of the shelter, so they cannot predict the body. */
static void step_sheltered(const sw_step *step, sw_bodies *bodies, sw_occupant occupant,
                           sw_inertia *inertia)
{
    const sw_step_job host = sw_bodies_job(bodies, occupant.host);
    const uint32_t slot = occupant.slot;
    sw_load *load = sw_bodies_load(bodies, slot);
    bodies->slots[slot].sheltered = load->sheltered = true;
    load->floodwater = sw_floodwater_at(
        &host, occupant.interior, sw_body_centre(bodies->slots[slot].model, &bodies->states[slot]));
    const sw_step_job job = sw_bodies_job(bodies, slot);
    sw_step_with_inertia(step, &job, 1, &inertia);
    sw_bodies_disturb(bodies, slot);
}

/* Smaller first, so that the outcome does not depend on the order in which pairs were found. */
static bool is_inner(const sw_bodies *bodies, uint32_t host, uint32_t other)
{
    const float radius = bodies->slots[host].model->outer.radius;
    const float other_radius = bodies->slots[other].model->outer.radius;
    return radius < other_radius || (radius == other_radius && host < other);
}

/* A body in a boat in a ship's dock is the boat's occupant. */
static bool note_occupant(sw_occupants *occupants, sw_bodies *bodies, sw_occupant occupant)
{
    if (!bodies->slots[occupant.slot].sheltered) {
        bodies->slots[occupant.slot].sheltered = true;
        return SW_LIST_PUSH(*occupants, occupant);
    }
    for (size_t i = occupants->count; i-- > 0;) {
        sw_occupant *known = &occupants->at[i];
        if (known->slot == occupant.slot) {
            *known = is_inner(bodies, occupant.host, known->host) ? occupant : *known;
            break;
        }
    }
    return true;
}

/* Larger occupants go first, since they may be hosts too. */
static int compare_occupants(const void *a, const void *b)
{
    const sw_occupant *first = a, *second = b;
    return first->radius != second->radius
               ? (first->radius < second->radius ? 1 : -1)
               : (first->slot > second->slot) - (first->slot < second->slot);
}

bool sw_interiors_shelter(sw_occupants *occupants, const sw_step *step, sw_bodies *bodies,
                          sw_broad_phase *broad, sw_contacts *contacts)
{
    occupants->count = 0;
    for (size_t i = 0; i < 2 * broad->triggers.count; i++) {
        const sw_pair pair = broad->triggers.at[i / 2];
        const uint32_t host = i % 2 ? pair.a : pair.b, slot = i % 2 ? pair.b : pair.a;
        const int32_t interior = interior_holding(bodies, host, slot);
        if (interior != SW_OUTSIDE &&
            !note_occupant(occupants, bodies,
                           (sw_occupant){slot, host, (uint32_t)interior,
                                         bodies->slots[slot].model->outer.radius})) {
            return false;
        }
    }
    if (occupants->count == 0) {
        return true;
    }
    qsort(occupants->at, occupants->count, sizeof *occupants->at, compare_occupants);
    for (size_t i = 0; i < occupants->count; i++) {
        const uint32_t slot = occupants->at[i].slot;
        step_sheltered(step, bodies, occupants->at[i], sw_contacts_inertia(contacts, slot));
        sw_broad_phase_measure(broad, slot);
    }
    return sw_broad_phase_find_neighbours(broad);
}

/* The volume of floodwater whose weight bears the occupant up. A model that states its `density`
 * takes the water to be lighter or heavier than it is. */
static double displaced_volume(const sw_bodies *bodies, uint32_t slot)
{
    const sw_model *model = bodies->slots[slot].model;
    const double density = bodies->loads[slot].floodwater.density;
    const double volume = bodies->reports[slot].flotation.submerged * model->volume;
    return density > 0.0 && model->water_density > 0.0 ? volume * model->water_density / density
                                                       : volume;
}

void sw_interiors_note_displacement(const sw_occupants *occupants, sw_bodies *bodies)
{
    for (size_t i = 0; i < bodies->vessels.count; i++) {
        sw_extension *next = sw_bodies_job(bodies, bodies->vessels.at[i].index).next_extension;
        if (next) {
            memset(next->flood.displaced, 0, sizeof next->flood.displaced);
        }
    }
    SW_LIST_EACH (const sw_occupant, occupant, *occupants) {
        const sw_step_job host = sw_bodies_job(bodies, occupant->host);
        if (host.extension && host.next_extension->flood.water[occupant->interior] != 0) {
            const sw_interior *box = &host.model->def->traits.interiors[occupant->interior];
            const uint32_t share =
                sw_share_of(displaced_volume(bodies, occupant->slot) / sw_interior_capacity(box));
            uint32_t *sum = &host.next_extension->flood.displaced[occupant->interior];
            *sum = share < SW_FULL - *sum ? *sum + share : SW_FULL;
        }
    }
    for (size_t i = 0; i < bodies->vessels.count; i++) {
        const uint32_t slot = bodies->vessels.at[i].index;
        const sw_step_job job = sw_bodies_job(bodies, slot);
        if (job.extension &&
            memcmp(job.extension->flood.displaced, job.next_extension->flood.displaced,
                   sizeof job.extension->flood.displaced) != 0) {
            sw_bodies_disturb(bodies, slot);
        }
    }
}
