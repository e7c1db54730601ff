#include <stdlib.h>

#include "kernel/body/state.h"
#include "kernel/random.h"
#include "tests/sim/scene.h"

static double hills(double u, double v)
{
    return 0.5 + 0.5 * sin(20.0 * u) * cos(14.0 * v);
}

/* Mostly ordinary, and now and then anywhere from tiny to huge. */
static double any_number(sw_random *random, double usual)
{
    const double scale =
        sw_random_below(random, 12) ? 1.0 : pow(10.0, sw_random_between(random, -6.0, 5.0));
    return scale * sw_random_between(random, -usual, usual);
}

static sw_v3 any_vector(sw_random *random, double usual)
{
    const double x = any_number(random, usual);
    const double y = any_number(random, usual);
    return (sw_v3){x, y, any_number(random, usual)};
}

static sw_body_id any_body(const sw_sim *sim, sw_random *random)
{
    const sw_body_table table = sw_sim_table(sim);
    return table.slots[sw_random_below(random, table.slot_count)].id;
}

static sw_command any_command(const sw_sim *sim, sw_random *random)
{
    static const char *const models[] = {"crate", "barge", "speck", "wedge", "float"};
    static const char *const regions[] = {"", "", "grid:0,0", "grid:1,1"};
    const char *model = models[sw_random_below(random, 5)];
    sw_command command =
        sw_command_default((sw_command_kind)(1 + sw_random_below(random, SW_COMMAND_JOIN)));
    command.body = any_body(sim, random);
    switch (command.kind) {
    case SW_COMMAND_REMOVE:
    case SW_COMMAND_BIND_WATER:
        break;
    case SW_COMMAND_FORCE:
    case SW_COMMAND_IMPULSE:
        sw_v3_storef(any_vector(random, 3000.0), command.as.push.linear);
        sw_v3_storef(any_vector(random, 300.0), command.as.push.angular);
        break;
    case SW_COMMAND_PLACE:
        command.as.place.set = 1 + sw_random_below(random, 15);
        sw_v3_store(any_vector(random, 6.0), command.as.place.position);
        sw_v3_storef(any_vector(random, 1.0), command.as.place.rotation);
        sw_v3_storef(any_vector(random, 20.0), command.as.place.velocity);
        break;
    case SW_COMMAND_MOTION:
        command.as.motion = (sw_motion)(sw_random_below(random, 7) % 4);
        break;
    case SW_COMMAND_MASS:
        command.as.value = (float)fabs(any_number(random, 500.0));
        break;
    case SW_COMMAND_MODEL:
    case SW_COMMAND_COHESION:
        set_name(command.as.name, model);
        break;
    case SW_COMMAND_PIN:
        set_name(command.as.name, regions[sw_random_below(random, 4)]);
        break;
    case SW_COMMAND_BOARD:
        command.as.carrier = sw_random_below(random, 2) ? any_body(sim, random) : 0;
        break;
    case SW_COMMAND_JOIN:
        command.as.joint.kind = (sw_joint_kind)sw_random_below(random, 4);
        command.as.joint.bodies[0] = command.body;
        command.as.joint.bodies[1] = sw_random_below(random, 4) ? any_body(sim, random) : 0;
        sw_v3_store(any_vector(random, 6.0), command.as.joint.at);
        command.as.joint.breaking_force = (float)sw_random_below(random, 2) * 1.0e4f;
        break;
    default:
        command = spawn_command(model, "", any_vector(random, 6.0));
    }
    return command;
}

static sw_world *playground(void)
{
    write_heightmap("hills.r16", 33, hills);
    return test_world("tick_rate: 20\n" SWELL
                      "terrain: {heightmap: hills.r16, min: [-30, -5, -30], max: [30, 1, 30]}\n"
                      "models: {" CRATE ", " BARGE
                      ", speck: {shapes: [{sphere: 0.02}], density: 0.01},"
                      " wedge: {shapes: [{convex: [[0, 0, 0], [2, 0, 0], [0, 1, 0], [0, 0, 1]]},"
                      " {cylinder: {radius: 0.3, height: 2}}], density: 3},"
                      " float: {mass: 20, pontoons: [{at: [0, 0, 0], radius: 0.3}]}}\n"
                      "bodies: [{model: crate, at: [0, 2, 0]}]");
}

TEST_LOOP(random_commands_leave_sound_states_that_restore_and_go_on_alike, 3)
{
    for (uint64_t seed = (uint64_t)_i; seed < (full_size() ? 150U : 3U); seed += 3) {
        sw_random random = {seed};
        sw_sim *sim = sim_on_threads(playground(), 1);
        sw_sim *restored = NULL;
        for (int tick = 0; tick < 240; tick++) {
            const sw_command command = any_command(sim, &random);
            give(sim, &command);
            run_ticks(sim, 1);
            sw_body body;
            for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
                ASSERT_OK(sw_state_check(&body.state, &error));
            }
            if (restored) {
                give(restored, &command);
                run_ticks(restored, 1);
                REQUIRE(sw_sim_hash(restored) == sw_sim_hash(sim), "seed %d differs at %d",
                        (int)seed, tick);
            } else if (sw_sim_tick(sim) == 200) {
                sw_writer saved = {0};
                sw_sim_save(sim, &saved);
                ASSERT_OK(
                    sw_sim_restore(playground(), NULL, saved.bytes, saved.size, &restored, &error));
                free(saved.bytes);
            }
        }
        sw_sim_destroy(sim);
        sw_sim_destroy(restored);
    }
}
