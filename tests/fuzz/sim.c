/* Saved states, and commands. The first byte chooses which. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "sim/access.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_COMMANDS = 24 };

static const char level[] =
    "seaway: 1\nrewind: 0.1\n"
    "seas: {s: {waves: [{length: 20, amplitude: 0.5}]}}\n"
    "water: [{name: w, kind: ocean, sea: s}]\n"
    "regions: [{name: r, min: [-9, -9, -9], max: [0, 9, 9]}]\n"
    "models: {m: {shapes: [{box: [1, 1, 1]}], density: 0.5,"
    " channels: [{name: x}, {name: y, kind: angle}, {name: z, kind: button}],"
    " propellers: [{at: [0, 0, 0], power: 90, spool: 1, control: x, steer_control: y,"
    " steer_time: 1}],"
    " sails: [{at: [0, 1, 0], area: 1, hoist: {control: z}}],"
    " interiors: [{min: [-0.5, -0.5, -0.5], max: [0, 0.5, 0.5], open: true, pumps: [{rate: 1}]},"
    " {min: [0, -0.5, -0.5], max: [0.5, 0.5, 0.5], ballast: {rate: 1}}]},"
    " p: {shapes: [{box: [0.4, 1, 0.4]}], mass: 9, swimmer: {}},"
    " n: {shapes: [{sphere: 0.3}, {capsule: {radius: 0.2, height: 2}}], mass: 40, hull: {box: "
    "0.5}}}\n"
    "bodies: [{name: a, model: m, at: [0, 0, 0], cohesion: c}, {model: n, at: [0, 2, 0], carrier: "
    "a},"
    " {name: b, model: n, at: [-6, 0, 0], region: r}, {model: m, at: [6, 0, 0]},"
    " {model: p, at: [6, 1, 0]}]\n"
    "joints: [{kind: rope, between: [a, b], at: [0, 0, 0], to: [-6, 0, 0]}]\n";

/* Connecting to Bullet would take most of the time, so connections are kept and handed out again.
 * The simulation resets one before it uses it. */
static void *spare_connections[16];
static size_t spare_count;

void *b3ConnectPhysicsDirect(void);
void b3DisconnectSharedMemory(void *connection);

void *b3ConnectPhysicsDirect(void)
{
    void *(*connect)(void) = (void *(*)(void))dlsym(RTLD_NEXT, "b3ConnectPhysicsDirect");
    return spare_count > 0 ? spare_connections[--spare_count] : connect();
}

void b3DisconnectSharedMemory(void *connection)
{
    spare_connections[spare_count++] = connection;
}

static sw_world *load(void)
{
    sw_world *world = NULL;
    if (sw_world_parse(level, sizeof level - 1, "level", &world, NULL) != SW_OK) {
        abort();
    }
    return world;
}

static sw_sim *start(void)
{
    sw_sim *sim = NULL;
    if (sw_sim_create(load(), NULL, &sim, NULL) != SW_OK) {
        abort();
    }
    return sim;
}

/* No input may stop the tick, or leave a state that cannot be saved and restored. */
static void step_and_check(sw_sim *sim)
{
    for (int i = 0; i < 2 && sw_sim_tick(sim) + 1 < 1ULL << 52; i++) {
        if (sw_sim_step(sim, NULL) != SW_OK) {
            abort();
        }
    }
    sw_world *world = sw_world_create();
    for (size_t i = 0; i < sw_world_item_count(sw_sim_world(sim)); i++) {
        const sw_item *item = sw_world_item(sw_sim_world(sim), i);
        if (!world || sw_world_add(world, item->bytes, item->size, NULL) != SW_OK) {
            abort();
        }
    }
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    sw_sim *copy = NULL;
    if (sw_sim_restore(world, NULL, saved.bytes, saved.size, &copy, NULL) != SW_OK ||
        sw_sim_hash(copy) != sw_sim_hash(sim)) {
        abort();
    }
    free(saved.bytes);
    sw_sim_destroy(copy);
    sw_sim_destroy(sim);
}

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
    if (command.kind == SW_COMMAND_DEFINE) {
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
        (data[0] % 2 ? restore : command)(data + 1, size - 1);
    }
    return 0;
}
