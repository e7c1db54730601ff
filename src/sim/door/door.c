#include "sim/door/door.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "sim/door/commands.h"

static sw_status check_envelope(const sw_sim *sim, const sw_command *command, sw_error *error)
{
    if (command->kind < SW_COMMAND_SPAWN || command->kind > SW_COMMAND_CHANNELS) {
        return sw_fail(error, SW_INVALID, "%u is not a kind of command", (unsigned)command->kind);
    }
    if (command->tick <= sim->tick) {
        return sw_fail(error, SW_TOO_LATE, "tick %" PRIu64 " has passed; the next is %" PRIu64,
                       command->tick, sim->tick + 1);
    }
    if (command->tick > SW_MAX_TICK) {
        return sw_fail(error, SW_LIMIT, "a tick must be at most 2^52");
    }
    if (sim->door.waiting.count >= SW_MAX_WAITING_COMMANDS) {
        return sw_fail(error, SW_LIMIT, "at most %d commands may wait for their ticks",
                       SW_MAX_WAITING_COMMANDS);
    }
    return SW_OK;
}

static sw_status copy_content(sw_door *door, sw_command *command, sw_error *error)
{
    const size_t size = command->as.content.size;
    if (!command->as.content.bytes || size == 0) {
        return sw_fail(error, SW_INVALID, "there is no content to define");
    }
    if (size > SW_MAX_WAITING_CONTENT - door->waiting_content) {
        return sw_fail(error, SW_LIMIT, "at most %u MB of content may wait to be defined",
                       SW_MAX_WAITING_CONTENT >> 20);
    }
    uint8_t *copy = malloc(size);
    if (!copy) {
        return sw_fail_memory(error);
    }
    command->as.content.bytes = memcpy(copy, command->as.content.bytes, size);
    door->waiting_content += size;
    return SW_OK;
}

static void free_content(sw_door *door, const sw_command *command)
{
    if (command->kind == SW_COMMAND_DEFINE) {
        door->waiting_content -= command->as.content.size;
        free((uint8_t *)command->as.content.bytes);
    }
}

static sw_status admit(sw_sim *sim, const sw_command *command, sw_error *error)
{
    sw_door *door = &sim->door;
    if (!SW_LIST_ROOM(door->waiting, 1)) {
        return sw_fail_memory(error);
    }
    sw_waiting *entry = &door->waiting.at[door->waiting.count];
    if (command->size != sizeof *command) {
        entry->command = sw_command_default(command->kind);
    }
    SW_TRY(sw_sized_take(&entry->command, sizeof entry->command, command, error));
    entry->command.size = sizeof entry->command;
    if (entry->command.tick == 0) {
        entry->command.tick = sim->tick + 1;
    }
    SW_TRY(check_envelope(sim, &entry->command, error));
    if (command->kind == SW_COMMAND_DEFINE) {
        SW_TRY(copy_content(door, &entry->command, error));
    }
    entry->ticket = ++door->last_ticket;
    door->waiting.count++;
    return SW_OK;
}

sw_status sw_sim_command(sw_sim *sim, const sw_command *command, uint64_t *ticket, sw_error *error)
{
    const sw_status status = admit(sim, command, error);
    sim->stats.commands_refused += status != SW_OK;
    if (ticket) {
        *ticket = status == SW_OK ? sim->door.last_ticket : 0;
    }
    return status;
}

static sw_status carry_out(sw_sim *sim, sw_command *command, sw_result *result)
{
    sw_error *error = &result->error;
    switch (command->kind) {
    case SW_COMMAND_SPAWN:
        return sw_do_spawn(sim, &command->as.spawn, &result->id, error);
    case SW_COMMAND_JOIN:
        return sw_do_join(sim, &command->as.joint, &result->id, error);
    case SW_COMMAND_UNJOIN:
        return sw_do_unjoin(sim, command->as.joint_id, error);
    case SW_COMMAND_WINCH:
        return sw_do_winch(sim, &command->as.winch, error);
    case SW_COMMAND_MOTOR:
        return sw_do_motor(sim, &command->as.motor, error);
    case SW_COMMAND_DEFINE:
        return sw_do_define(sim, command->as.content.bytes, command->as.content.size, &result->id,
                            error);
    case SW_COMMAND_CHANGE_WATER:
        SW_TRY(sw_do_change_water(sim, &command->as.change, error));
        result->tick = command->as.change.tick;
        return SW_OK;
    default:
        return sw_do_to_body(sim, command, error);
    }
}

static void run(sw_sim *sim, sw_waiting *entry, sw_result *result)
{
    result->ticket = entry->ticket;
    result->tick = entry->command.tick;
    result->id = 0;
    result->error.message[0] = '\0';
    result->error.status = carry_out(sim, &entry->command, result);
    if (result->error.status != SW_OK) {
        sim->stats.commands_refused++;
    } else if (sim->journal.command) {
        sim->journal.command(sim->journal.user, &entry->command);
    }
    free_content(&sim->door, &entry->command);
}

static void drop_commands_until(sw_door *door, uint64_t tick)
{
    size_t kept = 0;
    for (size_t i = 0; i < door->waiting.count; i++) {
        if (door->waiting.at[i].command.tick > tick) {
            door->waiting.at[kept++] = door->waiting.at[i];
        }
    }
    door->waiting.count = kept;
}

bool sw_door_run(sw_sim *sim)
{
    sw_door *door = &sim->door;
    door->due.count = 0;
    door->results.count = 0;
    for (uint32_t i = 0; i < door->waiting.count; i++) {
        const sw_command *command = &door->waiting.at[i].command;
        if (command->tick == sim->tick + 1 && !sw_sorter_add(&door->due, command->source, i)) {
            return false;
        }
    }
    if (!SW_LIST_RESIZE(door->results, door->due.count)) {
        return false;
    }
    sw_sorter_sort(&door->due);
    for (size_t i = 0; i < door->due.count; i++) {
        run(sim, &door->waiting.at[door->due.at[i].index], &door->results.at[i]);
    }
    if (door->due.count > 0) {
        drop_commands_until(door, sim->tick + 1);
    }
    return true;
}

void sw_door_free(sw_door *door)
{
    for (size_t i = 0; i < door->waiting.count; i++) {
        free_content(door, &door->waiting.at[i].command);
    }
    free(door->waiting.at);
    free(door->due.at);
    free(door->results.at);
    free(door->groups.at);
}

const sw_result *sw_sim_results(const sw_sim *sim, size_t *count)
{
    *count = sim->door.results.count;
    return sim->door.results.at;
}
