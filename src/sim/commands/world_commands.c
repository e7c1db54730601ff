/* Commands on content and the water. */
#include <inttypes.h>

#include "kernel/error.h"
#include "kernel/tables/commands.h"
#include "sim/commands/handlers.h"
#include "sim/share/share.h"

static sw_status define(sw_world *world, const uint8_t *bytes, size_t size, sw_error *error)
{
    if (size == 0 || (bytes[0] != SW_ITEM_MODEL && bytes[0] != SW_ITEM_SEA &&
                      bytes[0] != SW_ITEM_WATER && bytes[0] != SW_BUNDLE_KIND)) {
        return sw_fail(error, SW_INVALID, "a command can define only a model, a sea or a water");
    }
    return sw_world_add(world, bytes, size, error);
}

sw_status sw_world_carry_out(sw_world *world, const sw_command *command, sw_error *error)
{
    SW_ASSERT(sw_command_adds_to_world(command));
    const sw_schema schema = sw_command_schema(sw_command_type_of(command->kind));
    SW_TRY(sw_schema_check(&schema, command, error));
    return command->kind == SW_COMMAND_DEFINE
               ? define(world, command->as.content.bytes, command->as.content.size, error)
               : sw_world_add_change(world, &command->as.change, error);
}

sw_status sw_do_define(sw_sim *sim, const uint8_t *bytes, size_t size, sw_content_id *id,
                       sw_error *error)
{
    SW_TRY(define(sim->world, bytes, size, error));
    *id = sw_world_item(sim->world, sw_world_item_count(sim->world) - 1)->id;
    return sw_world_commit(sim->world, error);
}

sw_status sw_do_change_water(sw_sim *sim, sw_change *change, sw_error *error)
{
    const uint64_t earliest = sim->tick + 1 + sw_sim_notice(sim);
    if (change->tick == 0) {
        change->tick = earliest;
    }
    if (change->tick < earliest) {
        return sw_fail(error, SW_TOO_LATE,
                       "the water at tick %" PRIu64 " is settled; a change can start at %" PRIu64
                       " or later, so that clients hear of it in time",
                       change->tick, earliest);
    }
    SW_TRY(sw_world_add_change(sim->world, change, error));
    return sw_world_commit(sim->world, error);
}

sw_status sw_do_skip_ids(sw_sim *sim, uint32_t count, sw_error *error)
{
    sw_bodies *bodies = &sim->bodies;
    const uint64_t generation = sw_bodies_highest_generation(bodies);
    const sw_joint_id joint =
        sw_joints_highest_id(&sim->joints) + (uint64_t)count * SW_JOINTS_FOR_A_SPAWN;
    if (generation + count > SW_MAX_GENERATION / 2 || joint > SW_MAX_ID / 2) {
        return sw_fail(error, SW_LIMIT, "the session has too few IDs left to skip %u", count);
    }
    bodies->skipped_generation = generation + count;
    sim->joints.skipped_id = joint;
    return SW_OK;
}
