/* What can be asked of a simulation. */
#include <string.h>

#include "content/names.h"
#include "kernel/body/flood/detail.h"
#include "kernel/error.h"
#include "sim/state.h"

const sw_event *sw_sim_events(const sw_sim *sim, size_t *count)
{
    *count = sim->events.list.count;
    return sim->events.list.at;
}

uint64_t sw_sim_tick(const sw_sim *sim)
{
    return sim->tick;
}

const sw_world *sw_sim_world(const sw_sim *sim)
{
    return sim->world;
}

sw_status sw_sim_body(const sw_sim *sim, sw_body_id id, sw_body *body, sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, id, &slot, error));
    *body = sw_bodies_describe(&sim->bodies, slot);
    return SW_OK;
}

bool sw_sim_next_body(const sw_sim *sim, size_t *cursor, sw_body *body)
{
    while (*cursor < sim->bodies.slot_count) {
        const uint32_t slot = (uint32_t)(*cursor)++;
        if (sim->bodies.slots[slot].id != 0) {
            *body = sw_bodies_describe(&sim->bodies, slot);
            return true;
        }
    }
    return false;
}

sw_status sw_sim_body_detail(const sw_sim *sim, sw_body *body, sw_body_detail *detail,
                             uint32_t size, sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, body->id, &slot, error));
    const sw_slot *found = &sim->bodies.slots[slot];
    return sw_body_add_detail(body, found->model, found->extension, detail, size, error);
}

sw_body_id sw_sim_find_body(const sw_sim *sim, const char *name)
{
    const sw_bodies *bodies = &sim->bodies;
    const uint64_t hash = sw_name_hash(name);
    for (uint32_t slot = 0; hash != 0 && slot < bodies->slot_count; slot++) {
        if (bodies->meta[slot].name_hash == hash && strcmp(bodies->slots[slot].name, name) == 0) {
            return bodies->slots[slot].id;
        }
    }
    for (uint32_t slot = 0; hash != 0 && slot < bodies->slot_count; slot++) {
        if (bodies->slots[slot].id != 0 && sw_name_compare(bodies->slots[slot].name, name) == 0) {
            return bodies->slots[slot].id;
        }
    }
    return 0;
}

bool sw_sim_joint_of(const sw_sim *sim, sw_joint_id id, sw_joint *joint)
{
    const sw_joint_state *found = sw_joints_find(&sim->joints, id);
    if (found) {
        *joint = sw_joint_describe(&sim->bodies, found);
    }
    return found != NULL;
}

bool sw_sim_next_joint(const sw_sim *sim, size_t *cursor, sw_joint *joint)
{
    if (*cursor >= sim->joints.count) {
        return false;
    }
    *joint = sw_joint_describe(&sim->bodies, &sim->joints.at[(*cursor)++]);
    return true;
}

uint64_t sw_sim_joints_changed_tick(const sw_sim *sim)
{
    return sim->joints.changed_tick;
}

const sw_joint_state *sw_sim_joint_state(const sw_sim *sim, sw_joint_id id)
{
    return sw_joints_find(&sim->joints, id);
}

sw_body_table sw_sim_table(const sw_sim *sim)
{
    return sw_bodies_table(&sim->bodies);
}

sw_sim_stats sw_sim_statistics(const sw_sim *sim)
{
    sw_sim_stats stats = {.bodies = sim->bodies.count,
                          .joints = (uint32_t)sim->joints.count,
                          .islands = sim->islands.solved.island_count,
                          .commands_refused = sim->commands.refused,
                          .bodies_lost = sim->bodies.lost_count,
                          .events_dropped = sim->events.dropped,
                          .handovers = sim->islands.handovers,
                          .contacts_cut = sim->broad_phase.pairs_cut};
    memcpy(stats.phase_ns, sim->progress.phase_ns, sizeof stats.phase_ns);
    sw_contacts_count(sim->contacts, &stats);
    return stats;
}

sw_status sw_sim_authority(const sw_sim *sim, sw_body_id id, sw_authority *authority,
                           sw_error *error)
{
    uint32_t slot;
    SW_TRY(sw_bodies_need(&sim->bodies, id, &slot, error));
    *authority = sw_islands_authority(&sim->islands, sim->settings, &sim->bodies, slot);
    return SW_OK;
}

const sw_contact *sw_sim_contacts(const sw_sim *sim, size_t *count)
{
    return sw_contacts_points(sim->contacts, count);
}
