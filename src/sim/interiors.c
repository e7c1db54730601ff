#include "sim/interiors.h"

#include "sim/contacts/contacts.h"

static bool shelters(const sw_bodies *bodies, uint32_t host, uint32_t guest)
{
    const sw_model *models[2] = {bodies->slots[host].model, bodies->slots[guest].model};
    const sw_body_state *state = &bodies->states[guest];
    if (!models[0]->has_interior || models[1]->radius >= models[0]->outer.radius ||
        state->motion > SW_MOTION_KINEMATIC || state->carrier != 0) {
        return false;
    }
    double centre[3];
    sw_v3_store(
        sw_frame_to_local(sw_frame_of(&bodies->states[host]), sw_body_centre(models[1], state)),
        centre);
    return sw_model_keeps_dry(models[0], centre);
}

/* Clients know nothing of the shelter, so they cannot predict the body. */
static void step_dry(sw_sim *sim, uint32_t slot)
{
    const sw_step step = sw_sim_next_step(sim);
    sim->bodies.slots[slot].sheltered = true;
    sw_bodies_load(&sim->bodies, slot)->sheltered = true;
    const sw_step_job job = sw_bodies_job(&sim->bodies, slot);
    sw_step_and_weigh(&step, &job, 1, &(sw_inertia *){sw_contacts_inertia(sim->contacts, slot)});
    sw_broad_phase_measure(sim, slot);
    sw_sim_disturb(sim, slot);
}

bool sw_interiors_shelter(sw_sim *sim)
{
    const sw_broad_phase *broad = &sim->broad_phase;
    bool any = false;
    for (size_t i = 0; i < 2 * broad->special.count; i++) {
        const sw_pair pair = broad->special.at[i / 2];
        const uint32_t host = i % 2 ? pair.a : pair.b, guest = i % 2 ? pair.b : pair.a;
        if (!sim->bodies.slots[guest].sheltered && shelters(&sim->bodies, host, guest)) {
            step_dry(sim, guest);
            any = true;
        }
    }
    return !any || sw_broad_phase_find_neighbours(sim);
}
