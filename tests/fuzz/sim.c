/* Saved states and commands. The first byte chooses which. */
#include <stdlib.h>
#include <string.h>

#include "kernel/tables/commands.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/level.h"

enum { MAX_COMMANDS = 24 };

/* The input is laid over a good save, so that it gets past the world's hash. */
static void restore(const uint8_t *data, size_t size)
{
    sw_sim *sim = start();
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    sw_sim_destroy(sim);
    for (size_t i = 0; i < size && i < saved.size; i++) {
        saved.bytes[i] ^= data[i];
    }
    if (size > saved.size) {
        sw_write_bytes(&saved, data + saved.size, size - saved.size);
    }
    if (sw_sim_restore(load(), NULL, saved.bytes, saved.size, &sim, NULL) == SW_OK) {
        step_and_check(sim);
    }
    free(saved.bytes);
}

static sw_body_id read_id(sw_reader *reader)
{
    const uint64_t slot = sw_read_uint(reader, 1) % 8;
    return slot < 7 ? 1U << SW_SLOT_BITS | slot : 0;
}

/* A kind, a body, and runs of bytes to lay over the command's defaults. */
static sw_command read_command(sw_reader *reader)
{
    sw_command command =
        sw_command_default((sw_command_kind)(sw_read_uint(reader, 1) % (SW_COMMAND_KIND_END + 1)));
    command.body = read_id(reader);
    if (sw_command_has_content(&command)) {
        command.as.content.size = sw_read_uint(reader, 1);
        command.as.content.bytes = sw_read_bytes(reader, command.as.content.size);
        return command;
    }
    if (command.kind == SW_COMMAND_SPAWN) {
        command.as.spawn.model[0] = 'm';
    } else if (command.kind == SW_COMMAND_JOIN) {
        command.as.joint.bodies[0] = command.body;
        command.as.joint.bodies[1] = read_id(reader);
    } else if (command.kind == SW_COMMAND_WINCH) {
        command.as.winch.joint = sw_read_uint(reader, 1) % 4;
    } else if (command.kind == SW_COMMAND_MOTOR) {
        command.as.motor.joint = sw_read_uint(reader, 1) % 4;
    } else if (command.kind == SW_COMMAND_BOARD) {
        command.as.carrier = read_id(reader);
    } else if (command.kind == SW_COMMAND_HOLE) {
        command.as.hole.area = 0.1f;
    } else if (command.kind == SW_COMMAND_CHANNELS) {
        command.as.channels.count = 3;
    } else if (command.kind == SW_COMMAND_SET_VALUE) {
        command.as.set_value = (sw_value){SW_HOLDER_BODY, SW_VALUE_TEXT, command.body, .name = "v"};
    }
    for (uint64_t runs = sw_read_uint(reader, 1) % 8; runs > 0; runs--) {
        const size_t at = 4 * sw_read_uint(reader, 1) % sizeof command.as;
        const uint8_t *bytes = sw_read_bytes(reader, 4);
        if (bytes) {
            memcpy((uint8_t *)&command.as + at, bytes, 4);
        }
    }
    if (command.kind == SW_COMMAND_FORCE || command.kind == SW_COMMAND_IMPULSE) {
        command.as.push.at_point = sw_read_uint(reader, 1) % 2; /* a bool holds only 0 or 1 */
    } else if (command.kind == SW_COMMAND_PLACE) {
        command.as.place.teleport = sw_read_uint(reader, 1) % 2;
    } else if (command.kind == SW_COMMAND_HOLE) {
        command.as.hole.local = sw_read_uint(reader, 1) % 2;
    } else if (command.kind == SW_COMMAND_PATCH) {
        command.as.patch.local = sw_read_uint(reader, 1) % 2;
    } else if (command.kind == SW_COMMAND_SET_VALUE) {
        sw_value *value = &command.as.set_value;
        value->boolean = sw_read_uint(reader, 1) % 2;
        value->text_size = (uint32_t)sw_read_uint(reader, 1);
        const uint8_t *text = sw_read_bytes(reader, value->text_size);
        value->text = value->text_size > 0 ? (const char *)text : NULL;
    }
    return command;
}

static void command(const uint8_t *data, size_t size)
{
    sw_sim *sim = start();
    sw_reader reader = {.bytes = data, .size = size};
    for (int i = 0; i < MAX_COMMANDS && !reader.failed; i++) {
        const sw_command next = read_command(&reader);
        sw_sim_command(sim, &next, NULL, NULL);
        if (sw_read_uint(&reader, 1) % 2 && sw_sim_step(sim, NULL) != SW_OK) {
            abort();
        }
    }
    step_and_check(sim);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0) {
        (data[0] % 2 == 0 ? command : restore)(data + 1, size - 1);
    }
    return 0;
}
