#include "sim/commands/handlers.h"

#include "kernel/tables/commands.h"

/* The switch has no default, so a kind without a case fails the build. */
static sw_status dispatch(sw_sim *sim, uint32_t slot, sw_command *command, sw_result *result)
{
    sw_error *error = &result->error;
    switch (command->kind) {
    case SW_COMMAND_SPAWN:
        return sw_do_spawn(sim, &command->as.spawn, &result->id, error);
    case SW_COMMAND_REMOVE:
        sw_sim_remove_body(sim, slot);
        return SW_OK;
    case SW_COMMAND_FORCE:
    case SW_COMMAND_IMPULSE:
        return sw_do_push(sim, slot, command, error);
    case SW_COMMAND_PLACE:
        return sw_do_place(sim, slot, &command->as.place, error);
    case SW_COMMAND_MOTION:
    case SW_COMMAND_GRAVITY_SCALE:
    case SW_COMMAND_MASS:
    case SW_COMMAND_CONTROLS:
        return sw_do_set_fields(sim, slot, command, error);
    case SW_COMMAND_MODEL:
        return sw_do_model(sim, slot, command->as.name, error);
    case SW_COMMAND_BIND_WATER:
        return sw_do_bind_water(sim, slot, command->as.name, error);
    case SW_COMMAND_PIN:
        return sw_do_pin(sim, slot, command->as.name, error);
    case SW_COMMAND_COHESION:
        sim->bodies.meta[slot].cohesion = sw_bodies_cohesion_group(&sim->bodies, command->as.name);
        sim->bodies.lists_stale = true;
        return SW_OK;
    case SW_COMMAND_BOARD:
        if (command->as.carrier != 0) {
            return sw_riders_board(&sim->bodies, slot, command->as.carrier, error);
        }
        sw_riders_leave(&sim->bodies, slot);
        return SW_OK;
    case SW_COMMAND_JOIN:
        return sw_do_join(sim, &command->as.joint, &result->id, error);
    case SW_COMMAND_UNJOIN:
        return sw_do_unjoin(sim, command->as.joint_id, error);
    case SW_COMMAND_DEFINE:
        return sw_do_define(sim, command->as.content.bytes, command->as.content.size, &result->id,
                            error);
    case SW_COMMAND_CHANGE_WATER:
        SW_TRY(sw_do_change_water(sim, &command->as.change, error));
        result->tick = command->as.change.tick;
        return SW_OK;
    case SW_COMMAND_WINCH:
        return sw_do_winch(sim, &command->as.winch, error);
    case SW_COMMAND_MOTOR:
        return sw_do_motor(sim, &command->as.motor, error);
    case SW_COMMAND_HOLE:
        return sw_do_hole(sim, slot, &command->as.hole, error);
    case SW_COMMAND_PATCH:
        return sw_do_patch(sim, slot, &command->as.patch, error);
    case SW_COMMAND_CHANNELS:
        return sw_do_channels(sim, slot, command, error);
    case SW_COMMAND_SKIP_IDS:
        return sw_do_skip_ids(sim, command->as.skip, error);
    case SW_COMMAND_UPDATE_BODIES:
        return sw_do_update_bodies(sim, command->as.name, error);
    case SW_COMMAND_SET_VALUE: /* an increment is recorded as its sum */
        SW_TRY(sw_values_resolve(&sim->values, &command->as.set_value, error));
        return sw_do_set_value(sim, &command->as.set_value, error);
    case SW_COMMAND_PARCEL:
        sim->commands.cargo.indexed = false;
        return sw_do_parcel(sim, command->as.content.bytes, command->as.content.size, error);
    case SW_COMMAND_KIND_END:
        break;
    }
    return SW_INVALID;
}

sw_status sw_do_command(sw_sim *sim, sw_command *command, sw_result *result)
{
    const sw_command_type *type = sw_command_type_of(command->kind);
    const sw_schema schema = sw_command_schema(type);
    uint32_t slot = SW_NONE;
    if (sw_command_is_on_body(type)) {
        SW_TRY(sw_bodies_need(&sim->bodies, command->body, &slot, &result->error));
    }
    SW_TRY(sw_schema_check(&schema, command, &result->error));
    if (sw_command_reserved_id(command) != 0 && !sw_sim_id_is_free(sim, command)) {
        return sw_fail(&result->error, SW_EXISTS, "id: it has been given or skipped; leave it 0");
    }
    return dispatch(sim, slot, command, result);
}
