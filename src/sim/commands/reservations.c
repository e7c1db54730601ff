/* IDs that are promised before their commands run. A recording holds each in its command, so a
 * replay needs no reservations. */
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/tables/commands.h"
#include "sim/commands/handlers.h"

/* A resume has queued a skip past the IDs that a crash lost. It must still come first. */
static void open_reservations(sw_sim *sim, sw_reservations *reserved)
{
    reserved->generation = sw_bodies_generation_floor(&sim->bodies);
    reserved->joint = sw_joints_highest_id(&sim->joints);
    SW_LIST_EACH (sw_waiting, entry, sim->commands.waiting) {
        const sw_command *command = &entry->command;
        if (command->kind == SW_COMMAND_SKIP_IDS && command->source == 0 &&
            command->tick == sim->tick + 1) {
            const uint64_t highest = sw_bodies_highest_generation(&sim->bodies);
            reserved->generation =
                (highest > reserved->generation ? highest : reserved->generation) +
                command->as.skip;
            reserved->joint += (uint64_t)command->as.skip * SW_JOINTS_FOR_A_SPAWN;
            entry->first = true;
        }
    }
}

/* A slot that is on its way to or from another territory is not. */
static bool is_reservable(const sw_bodies *bodies, uint32_t slot)
{
    const sw_holdings *holdings = bodies->holdings;
    return !sw_bodies_is_occupied(bodies, slot) && sw_bodies_holds(bodies, slot) &&
           (!holdings || holdings->promised[slot] == holdings->territory);
}

static sw_status reserve_body(const sw_bodies *bodies, sw_reservations *reserved, sw_body_id *id,
                              sw_error *error)
{
    uint32_t slot = reserved->next_slot > 0 ? reserved->next_slot : sw_bodies_vacancy(bodies);
    while (slot < SW_MAX_BODIES && !is_reservable(bodies, slot)) {
        slot++;
    }
    if (slot >= SW_MAX_BODIES) {
        return sw_fail_no_vacancy(bodies, error);
    }
    const uint64_t last = slot < bodies->slot_count ? bodies->meta[slot].generation : 0;
    *id = ((last > reserved->generation ? last : reserved->generation) + 1) << SW_SLOT_BITS | slot;
    reserved->next_slot = slot + 1;
    return SW_OK;
}

sw_status sw_sim_command_first(sw_sim *sim, sw_command *command, uint64_t *ticket, sw_error *error)
{
    sw_command_queue *queue = &sim->commands;
    sw_reservations reserved = queue->reserved;
    if (command->kind == SW_COMMAND_SPAWN || command->kind == SW_COMMAND_JOIN) {
        if (reserved.unused++ == 0) {
            open_reservations(sim, &reserved);
        }
        if (command->kind == SW_COMMAND_JOIN) {
            command->as.joint.id = reserved.joint = sw_joint_id_after(&sim->bodies, reserved.joint);
        } else {
            SW_TRY(reserve_body(&sim->bodies, &reserved, &command->as.spawn.id, error));
        }
    }
    command->source = command->tick = 0;
    SW_TRY(sw_sim_command(sim, command, ticket, error));
    queue->waiting.at[queue->waiting.count - 1].first = true;
    queue->reserved = reserved;
    return SW_OK;
}

/* A promised generation is at most one above all others. */
sw_command sw_reservations_skip(const sw_sim *sim)
{
    sw_command skip = sw_command_default(SW_COMMAND_SKIP_IDS);
    skip.tick = sim->tick + 1;
    const uint32_t stride = sim->bodies.holdings ? SW_MAX_TERRITORY + 1 : 1; /* of joint IDs */
    skip.as.skip = 1 + sim->commands.reserved.unused * stride / SW_JOINTS_FOR_A_SPAWN;
    return skip;
}

bool sw_sim_id_is_free(const sw_sim *sim, const sw_command *command)
{
    const uint64_t id = sw_command_reserved_id(command);
    if (command->kind == SW_COMMAND_JOIN) {
        /* In a cluster a join may have waited for a mirror, or have come from another node. */
        return id <= SW_MAX_ID / 2 &&
               (sim->bodies.holdings ? !sw_joints_find(&sim->joints, id)
                                     : id > sw_joints_highest_id(&sim->joints));
    }
    const sw_bodies *bodies = &sim->bodies;
    const uint64_t generation = id >> SW_SLOT_BITS;
    const uint32_t slot = SW_SLOT_OF(id);
    return slot < SW_MAX_BODIES && sw_bodies_holds(bodies, slot) &&
           generation > bodies->skipped_generation && generation < SW_MAX_GENERATION &&
           (slot >= bodies->slot_count ||
            (bodies->slots[slot].id == 0 && generation > bodies->meta[slot].generation));
}
