#include "sim/commands/queue.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "kernel/tables/commands.h"
#include "sim/commands/handlers.h"

static sw_status check_envelope(const sw_sim *sim, const sw_command *command, sw_error *error)
{
    const sw_command_type *type;
    SW_TRY(sw_command_type_need(command->kind, &type, error));
    if (command->tick <= sim->tick) {
        return sw_fail(error, SW_TOO_LATE, "tick %" PRIu64 " has passed; the next is %" PRIu64,
                       command->tick, sim->tick + 1);
    }
    if (command->tick > SW_MAX_TICK) {
        return sw_fail(error, SW_LIMIT, "a tick must be at most 2^52");
    }
    if (sim->commands.waiting.count >= SW_MAX_WAITING_COMMANDS) {
        return sw_fail(error, SW_LIMIT, "at most %d commands may wait for their ticks",
                       SW_MAX_WAITING_COMMANDS);
    }
    return SW_OK;
}

static sw_status copy_content(sw_command_queue *queue, sw_command *command, sw_error *error)
{
    const size_t size = command->as.content.size;
    if (!command->as.content.bytes || size == 0) {
        return sw_fail(error, SW_INVALID, "there is no content to define");
    }
    if (size > SW_MAX_WAITING_CONTENT - queue->waiting_content) {
        return sw_fail(error, SW_LIMIT, "at most %u MB of content may wait to be defined",
                       SW_MAX_WAITING_CONTENT >> 20);
    }
    const uint8_t *copy = sw_copies_make(&queue->copies, command->as.content.bytes, size);
    if (!copy) {
        return sw_fail_memory(error);
    }
    command->as.content.bytes = copy;
    queue->waiting_content += size;
    return SW_OK;
}

/* Text that is too long is cut just past the limit, and is refused when its tick comes. */
static sw_status copy_text(sw_command_queue *queue, sw_value *value, sw_error *error)
{
    const size_t given = sw_value_text_size(value);
    const size_t size = given > SW_MAX_VALUE_TEXT ? SW_MAX_VALUE_TEXT + 1 : given;
    if (size > SW_MAX_WAITING_CONTENT - queue->waiting_content) {
        return sw_fail(error, SW_LIMIT, "at most %u MB of text and content may wait for its tick",
                       SW_MAX_WAITING_CONTENT >> 20);
    }
    const char *copy = size > 0 ? sw_copies_make(&queue->copies, value->text, size) : NULL;
    if (size > 0 && !copy) {
        return sw_fail_memory(error);
    }
    value->text = copy;
    value->text_size = (uint32_t)size;
    queue->waiting_content += size;
    return SW_OK;
}

static void free_content(sw_command_queue *queue, const sw_command *command)
{
    if (sw_command_has_content(command)) {
        queue->waiting_content -= command->as.content.size;
        sw_copies_drop(&queue->copies, command->as.content.bytes, command->as.content.size);
    } else if (command->kind == SW_COMMAND_SET_VALUE) {
        queue->waiting_content -= command->as.set_value.text_size;
        sw_copies_drop(&queue->copies, command->as.set_value.text, command->as.set_value.text_size);
    }
}

static sw_status admit(sw_sim *sim, const sw_command *command, sw_error *error)
{
    sw_command_queue *queue = &sim->commands;
    if (!SW_LIST_ROOM(queue->waiting, 1)) {
        return sw_fail_memory(error);
    }
    sw_waiting *entry = &queue->waiting.at[queue->waiting.count];
    if (command->size != sizeof *command) {
        entry->command = sw_command_default(command->kind);
    }
    SW_TRY(sw_sized_take(&entry->command, sizeof entry->command, command, error));
    entry->command.size = sizeof entry->command;
    if (entry->command.tick == 0) {
        entry->command.tick = sim->tick + 1;
    }
    SW_TRY(check_envelope(sim, &entry->command, error));
    if (sw_command_has_content(command)) {
        SW_TRY(copy_content(queue, &entry->command, error));
    } else if (command->kind == SW_COMMAND_SET_VALUE) {
        SW_TRY(copy_text(queue, &entry->command.as.set_value, error));
    }
    entry->first = command->kind == SW_COMMAND_PARCEL;
    entry->ticket = ++queue->last_ticket;
    queue->waiting.count++;
    return SW_OK;
}

sw_status sw_sim_command(sw_sim *sim, const sw_command *command, uint64_t *ticket, sw_error *error)
{
    const sw_status status = admit(sim, command, error);
    sim->commands.refused += status != SW_OK;
    if (ticket) {
        *ticket = status == SW_OK ? sim->commands.last_ticket : 0;
    }
    return status;
}

void sw_sim_cancel(sw_sim *sim, sw_command_test *test, void *user)
{
    sw_command_queue *queue = &sim->commands;
    size_t kept = 0;
    SW_LIST_EACH (const sw_waiting, entry, queue->waiting) {
        if (test(user, &entry->command, entry->ticket)) {
            free_content(queue, &entry->command);
        } else {
            queue->waiting.at[kept++] = *entry;
        }
    }
    queue->waiting.count = kept;
}

void sw_sim_set_translator(sw_sim *sim, sw_command_translator *translate, void *user)
{
    sim->commands.translate = translate;
    sim->commands.translator_user = user;
}

static sw_status carry_out(sw_sim *sim, sw_waiting *entry, sw_result *result)
{
    const sw_command_queue *queue = &sim->commands;
    if (queue->translate) {
        SW_TRY(queue->translate(queue->translator_user, &entry->command, entry->ticket,
                                (size_t)(result - queue->results.at), &result->error));
    }
    return sw_do_command(sim, &entry->command, result);
}

static void tell(const sw_sim_listener *listener, const sw_command *command)
{
    if (listener->command) {
        listener->command(listener->user, command);
    }
}

static void run(sw_sim *sim, sw_waiting *entry, sw_result *result)
{
    result->ticket = entry->ticket;
    result->tick = entry->command.tick;
    result->id = 0;
    result->error.message[0] = '\0';
    result->error.status = carry_out(sim, entry, result);
    if (result->error.status == SW_OK && entry->first) {
        sim->commands.reserved.unused -= sw_command_reserved_id(&entry->command) != 0;
    }
    if (result->error.status != SW_OK) {
        sim->commands.refused++;
    } else {
        tell(&sim->listener, &entry->command);
        tell(&sim->tap, &entry->command);
    }
    free_content(&sim->commands, &entry->command);
}

/* Skips the promised IDs that no command took, by a command that is recorded like any other. */
static void close_reservations(sw_sim *sim)
{
    sw_command_queue *queue = &sim->commands;
    if (queue->reserved.unused > 0) {
        sw_waiting skip = {.command = sw_reservations_skip(sim)};
        run(sim, &skip, &queue->results.at[queue->results.count++]);
    }
    queue->reserved = (sw_reservations){0};
}

static void drop_commands_until(sw_command_queue *queue, uint64_t tick)
{
    size_t kept = 0;
    for (size_t i = 0; i < queue->waiting.count; i++) {
        if (queue->waiting.at[i].command.tick > tick) {
            queue->waiting.at[kept++] = queue->waiting.at[i];
        }
    }
    queue->waiting.count = kept;
}

/* Parcels come first, then the rules' commands, and then the rest by source. */
static uint64_t order_of(const sw_waiting *entry)
{
    const uint64_t source = entry->command.source;
    if (entry->first) {
        return entry->command.kind != SW_COMMAND_PARCEL;
    }
    return source < UINT64_MAX - 2 ? source + 2 : UINT64_MAX;
}

bool sw_command_queue_run(sw_sim *sim)
{
    sw_command_queue *queue = &sim->commands;
    queue->due.count = 0;
    queue->results.count = 0;
    for (uint32_t i = 0; i < queue->waiting.count; i++) {
        const sw_waiting *entry = &queue->waiting.at[i];
        if (entry->command.tick == sim->tick + 1 &&
            !sw_sorter_add(&queue->due, order_of(entry), i)) {
            return false;
        }
    }
    if (!SW_LIST_RESERVE(queue->results,
                         queue->due.count + (queue->reserved.unused > 0) + queue->added.count)) {
        return false;
    }
    sw_sorter_sort(&queue->due);
    for (size_t i = 0; i < queue->due.count; i++) {
        sw_waiting *entry = &queue->waiting.at[queue->due.at[i].index];
        if (!entry->first) {
            close_reservations(sim);
        }
        run(sim, entry, &queue->results.at[queue->results.count++]);
    }
    close_reservations(sim);
    SW_LIST_EACH (const sw_result, result, queue->added) {
        queue->results.at[queue->results.count++] = *result;
    }
    queue->added.count = 0;
    if (queue->due.count > 0) {
        drop_commands_until(queue, sim->tick + 1);
    }
    return true;
}

void sw_command_queue_free(sw_command_queue *queue)
{
    for (size_t i = 0; i < queue->waiting.count; i++) {
        free_content(queue, &queue->waiting.at[i].command);
    }
    sw_copies_free(&queue->copies);
    free(queue->waiting.at);
    free(queue->due.at);
    free(queue->results.at);
    free(queue->added.at);
    free(queue->listed.cells);
    free(queue->groups.at);
    sw_aboard_free(&queue->cargo);
}

const sw_result *sw_sim_results(const sw_sim *sim, size_t *count)
{
    *count = sim->commands.results.count;
    return sim->commands.results.at;
}
