#include "sim/interiors.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/body/flood/shelter.h"
#include "sim/contacts/contacts.h"

/* The host's interior that holds the guest, or SW_OUTSIDE. */
static int32_t interior_holding(const sw_bodies *bodies, uint32_t host, uint32_t guest)
{
    const sw_model *models[2] = {bodies->slots[host].model, bodies->slots[guest].model};
    const sw_body_state *state = &bodies->states[guest];
    if (!models[0]->has_interior || models[1]->radius >= models[0]->outer.radius ||
        state->motion > SW_MOTION_KINEMATIC || state->carrier != 0) {
        return SW_OUTSIDE;
    }
    double centre[3];
    sw_v3_store(
        sw_frame_to_local(sw_frame_of(&bodies->states[host]), sw_body_centre(models[1], state)),
        centre);
    return sw_model_interior_at(models[0], centre);
}

/* Clients know nothing of the shelter, so they cannot predict the body. */
static void step_sheltered(sw_sim *sim, sw_guest guest)
{
    sw_bodies *bodies = &sim->bodies;
    const sw_step step = sw_sim_next_step(sim);
    const sw_step_job host = sw_bodies_job(bodies, guest.host);
    const uint32_t slot = guest.slot;
    sw_load *load = sw_bodies_load(bodies, slot);
    bodies->slots[slot].sheltered = load->sheltered = true;
    load->floodwater = sw_floodwater_at(
        &host, guest.interior, sw_body_centre(bodies->slots[slot].model, &bodies->states[slot]));
    const sw_step_job job = sw_bodies_job(bodies, slot);
    sw_step_and_weigh(&step, &job, 1, &(sw_inertia *){sw_contacts_inertia(sim->contacts, slot)});
    sw_broad_phase_measure(sim, slot);
    sw_sim_disturb(sim, slot);
}

/* Smaller first, so that the outcome does not depend on the order in which pairs were found. */
static bool is_inner(const sw_bodies *bodies, uint32_t host, uint32_t other)
{
    const float radius = bodies->slots[host].model->outer.radius;
    const float other_radius = bodies->slots[other].model->outer.radius;
    return radius < other_radius || (radius == other_radius && host < other);
}

/* A body in a boat in a ship's dock is the boat's guest. */
static bool note_guest(sw_sim *sim, sw_guest guest)
{
    if (!sim->bodies.slots[guest.slot].sheltered) {
        sim->bodies.slots[guest.slot].sheltered = true;
        return SW_LIST_PUSH(sim->guests, guest);
    }
    for (size_t i = sim->guests.count; i-- > 0;) {
        sw_guest *known = &sim->guests.at[i];
        if (known->slot == guest.slot) {
            *known = is_inner(&sim->bodies, guest.host, known->host) ? guest : *known;
            break;
        }
    }
    return true;
}

/* Larger guests go first, since they may be hosts too. */
static int compare_guests(const void *a, const void *b)
{
    const sw_guest *first = a, *second = b;
    return first->radius != second->radius
               ? (first->radius < second->radius ? 1 : -1)
               : (first->slot > second->slot) - (first->slot < second->slot);
}

bool sw_interiors_shelter(sw_sim *sim)
{
    const sw_broad_phase *broad = &sim->broad_phase;
    sim->guests.count = 0;
    for (size_t i = 0; i < 2 * broad->special.count; i++) {
        const sw_pair pair = broad->special.at[i / 2];
        const uint32_t host = i % 2 ? pair.a : pair.b, slot = i % 2 ? pair.b : pair.a;
        const int32_t interior = interior_holding(&sim->bodies, host, slot);
        if (interior != SW_OUTSIDE &&
            !note_guest(sim, (sw_guest){slot, host, (uint32_t)interior,
                                        sim->bodies.slots[slot].model->outer.radius})) {
            return false;
        }
    }
    if (sim->guests.count == 0) {
        return true;
    }
    qsort(sim->guests.at, sim->guests.count, sizeof *sim->guests.at, compare_guests);
    for (size_t i = 0; i < sim->guests.count; i++) {
        step_sheltered(sim, sim->guests.at[i]);
    }
    return sw_broad_phase_find_neighbours(sim);
}

/* The volume of floodwater whose weight bears the guest up. A model that states its `density`
 * takes the water to be lighter or heavier than it is. */
static double displaced_volume(const sw_bodies *bodies, uint32_t slot)
{
    const sw_model *model = bodies->slots[slot].model;
    const double density = bodies->loads[slot].floodwater.density;
    const double volume = bodies->reports[slot].flotation.submerged * model->volume;
    return density > 0.0 && model->water_density > 0.0 ? volume * model->water_density / density
                                                       : volume;
}

void sw_interiors_note_displacement(sw_sim *sim)
{
    const sw_bodies *bodies = &sim->bodies;
    for (size_t i = 0; i < bodies->vessels.count; i++) {
        sw_extension *next = sw_bodies_job(bodies, bodies->vessels.at[i].index).next_extension;
        if (next) {
            memset(next->flood.displaced, 0, sizeof next->flood.displaced);
        }
    }
    for (size_t i = 0; i < sim->guests.count; i++) {
        const sw_guest *guest = &sim->guests.at[i];
        const sw_step_job host = sw_bodies_job(bodies, guest->host);
        if (host.extension && host.next_extension->flood.water[guest->interior] != 0) {
            const sw_interior *box = &host.model->def->traits.interiors[guest->interior];
            const uint32_t share =
                sw_share_of(displaced_volume(bodies, guest->slot) / sw_interior_capacity(box));
            uint32_t *sum = &host.next_extension->flood.displaced[guest->interior];
            *sum = share < SW_FULL - *sum ? *sum + share : SW_FULL;
        }
    }
    for (size_t i = 0; i < bodies->vessels.count; i++) {
        const uint32_t slot = bodies->vessels.at[i].index;
        const sw_step_job job = sw_bodies_job(bodies, slot);
        if (job.extension &&
            memcmp(job.extension->flood.displaced, job.next_extension->flood.displaced,
                   sizeof job.extension->flood.displaced) != 0) {
            sw_sim_disturb(sim, slot);
        }
    }
}
