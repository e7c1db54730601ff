#include "tests/sim/scene.h"

#include <stdio.h>
#include <stdlib.h>

sw_sim *sim_on_threads(sw_world *world, uint32_t threads)
{
    sw_sim_def def = sw_sim_def_default();
    def.threads = threads;
    sw_sim *sim = NULL;
    ASSERT_OK(sw_sim_create(world, &def, &sim, &error));
    return sim;
}

static double shoal(double u, double v)
{
    return u > 0.8 && v > 0.8 ? 1.0 : 0.0;
}

sw_world *busy_world(void)
{
    write_heightmap("shoal.r16", 33, shoal);
    return test_world(
        SWELL "region_size: 16\n"
              "regions: [{name: west, min: [-40, -50, 30], max: [-30, 50, 50]},\n"
              "          {name: east, min: [-30, -50, 30], max: [-20, 50, 50]}]\n"
              "terrain: {heightmap: shoal.r16, min: [-64, -20, -64], max: [64, -0.2, 64]}\n"
              "models:\n  " CRATE "\n  " BARGE "\n"
              "  boat: {shapes: [{box: [4, 0.8, 1.6]}, {capsule: {radius: 0.4, height: 1.4},"
              " at: [-1, 0.6, 0]}], mass: 900}\n"
              "  wedge: {shapes: [{convex: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]},"
              " {convex: [[0, 0, 0], [-1, 0, 0], [0, 1, 0], [0, 0, 1]]}], density: 0.4}\n"
              "bodies:\n"
              "  - {name: deck, model: barge, at: [14, 0.4, 0], velocity: [3, 0, 0]}\n"
              "  - {name: sailor, model: crate, at: [11, 1.4, 0], carrier: deck}\n"
              "  - {model: crate, at: [14, 1.5, -0.6], velocity: [3, 0, 0],"
              " grid: {count: [2, 2, 2], step: [1.05, 1.05, 1.05]}}\n"
              "  - {model: crate, at: [-60, 0, -60], grid: {count: [12, 1, 12], step: [1.02, 1, "
              "1.02]}}\n"
              "  - {model: wedge, at: [50, 0.5, 50], grid: {count: [2, 3, 1], step: [2, 1.1, 1]}}\n"
              "  - {model: boat, at: [31, 0, -40], velocity: [8, 0, 0],"
              " grid: {count: [1, 1, 6], step: 4}}\n"
              "  - {name: a, model: boat, at: [-4, 0, 20], velocity: [6, 0, 0]}\n"
              "  - {name: b, model: boat, at: [0.2, 0, 20], velocity: [6, 0, 0]}\n"
              "  - {name: c, model: boat, at: [4.4, 0, 20], velocity: [6, 0, 0]}\n"
              "  - {name: d, model: boat, at: [4.4, 0, 22], velocity: [6, 0, 0]}\n"
              "  - {name: buoy, model: crate, at: [0, 0, -20], velocity: [4, 0, 0]}\n"
              "  - {name: left, model: crate, at: [-30.6, 0, 40], region: west}\n"
              "  - {name: right, model: crate, at: [-29.4, 0, 40], region: east}\n"
              "joints:\n"
              "  - {kind: ball, between: [a, b], at: [-1.9, 0, 20]}\n"
              "  - {kind: hinge, between: [b, c], at: [2.3, 0, 20], axis: [0, 0, 1]}\n"
              "  - {kind: fixed, between: [c, d], at: [4.4, 0, 21], breaking_force: 3000}\n"
              "  - {kind: rope, between: [buoy], at: [0, 0, -20], to: [0, -3, -20], length: 3.5}\n"
              "  - {kind: ball, between: [left, right], at: [-30, 0, 40]}\n");
}

void run_ticks(sw_sim *sim, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        ASSERT_OK(sw_sim_step(sim, &error));
    }
}

sw_body_id id_of(const sw_sim *sim, const char *name)
{
    const sw_body_id id = sw_sim_find_body(sim, name);
    REQUIRE(id != 0, "no body is named %s", name);
    return id;
}

sw_body_state state_of(const sw_sim *sim, const char *name)
{
    return sw_sim_table(sim).states[SW_SLOT_OF(id_of(sim, name))];
}

sw_v3 position_of(const sw_sim *sim, const char *name)
{
    const sw_body_state state = state_of(sim, name);
    return sw_v3_load(state.position);
}

sw_slot slot_of(const sw_sim *sim, const char *name)
{
    return sw_sim_table(sim).slots[SW_SLOT_OF(id_of(sim, name))];
}

sw_authority authority_of(const sw_sim *sim, const char *name)
{
    sw_authority authority;
    ASSERT_OK(sw_sim_authority(sim, id_of(sim, name), &authority, &error));
    return authority;
}

sw_joint joint_at(const sw_sim *sim, size_t index)
{
    sw_joint joint;
    REQUIRE(sw_sim_next_joint(sim, &index, &joint), "there is no joint %zu", index);
    return joint;
}

int count_events(const sw_sim *sim, sw_event_kind kind)
{
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    int found = 0;
    for (size_t i = 0; i < count; i++) {
        found += events[i].kind == kind;
    }
    return found;
}

sw_command command_for(const sw_sim *sim, sw_command_kind kind, const char *name)
{
    sw_command command = sw_command_default(kind);
    command.body = id_of(sim, name);
    return command;
}

void set_name(char field[SW_NAME_SIZE], const char *name)
{
    snprintf(field, SW_NAME_SIZE, "%s", name);
}

sw_command spawn_command(const char *model, const char *name, sw_v3 at)
{
    sw_command command = sw_command_default(SW_COMMAND_SPAWN);
    set_name(command.as.spawn.model, model);
    set_name(command.as.spawn.name, name);
    sw_v3_store(at, command.as.spawn.position);
    return command;
}

void give(sw_sim *sim, const sw_command *command)
{
    ASSERT_OK(sw_sim_command(sim, command, NULL, &error));
}

static const sw_result *only_result(const sw_sim *sim)
{
    size_t count;
    const sw_result *results = sw_sim_results(sim, &count);
    REQUIRE(count == 1, "there are %zu results", count);
    return results;
}

sw_status try_command(sw_sim *sim, const sw_command *command, sw_error *failure)
{
    const sw_status at_the_door = sw_sim_command(sim, command, NULL, failure);
    run_ticks(sim, 1);
    if (at_the_door != SW_OK) {
        return at_the_door;
    }
    *failure = only_result(sim)->error;
    return failure->status;
}

uint64_t carry_out(sw_sim *sim, const sw_command *command)
{
    ASSERT_OK(try_command(sim, command, &error));
    return only_result(sim)->id;
}

bool full_size(void)
{
    return getenv("SEAWAY_FULL_SIZE") != NULL;
}

void note_figure(const char *what, double value)
{
    if (full_size()) {
        printf("%s: %.6g\n", what, value);
        fflush(stdout);
    }
}

void write_heightmap(const char *name, int side, double (*share)(double u, double v))
{
    sw_writer file = {0};
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const double height = share(column / (side - 1.0), row / (side - 1.0));
            sw_write_uint(&file, (uint64_t)lround(height * 65535.0), 2);
        }
    }
    test_scratch_file(name, file.bytes, file.size);
    free(file.bytes);
}
