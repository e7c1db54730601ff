/* Two bodies collide if each one's mask has a layer of the other. */
#include "tests/sim/event_log.h"

static const struct {
    const char *shelf, *crate;
    bool collide;
} filters[] = {
    {"layers: 0", "mask: all", true},
    {"layers: 3", "layers: 31", true},
    {"layers: 31, mask: 5", "layers: 5, mask: 31", true},
    {"layers: [1, 2], mask: [7, 8]", "layers: [6, 7], mask: [2, 3]", true},
    {"layers: 1, mask: 2", "layers: 2, mask: 3", false},
    {"layers: 1, mask: 3", "layers: 2, mask: 1", false},
    {"layers: 1, mask: {except: [1]}", "layers: 1, mask: {except: [1]}", false},
    {"layers: [0, 1]", "mask: {except: [1]}", true},
    {"layers: 0", "mask: []", false},
};

TEST_LOOP(crate_lands_on_a_shelf_only_if_both_masks_allow, 2 * (sizeof filters / sizeof *filters))
{
    const int row = _i / 2;
    sw_sim *sim = sim_of("models: {shelf: {shapes: [{box: [4, 0.2, 4]}], mass: 1e9, %s},"
                         " crate: {shapes: [{box: 1}], mass: 1000, %s}}\n"
                         "bodies: [{model: shelf, motion: %s, at: [0, -0.1, 0], gravity_scale: 0},"
                         " {name: crate, model: crate, at: [0, 1, 0]}]",
                         filters[row].shelf, filters[row].crate, _i % 2 ? "dynamic" : "static");
    event_log log = {0};
    log_seconds(&log, sim, 1.0);
    ASSERT_NEAR(velocity_of(sim, "crate").y, filters[row].collide ? 0.0 : -GRAVITY, 0.001);
    ck_assert_int_eq(log.count, filters[row].collide);
    sw_sim_destroy(sim);
}

static double level(double u, double v)
{
    (void)u;
    (void)v;
    return 1.0;
}

TEST_LOOP(terrain_and_a_bed_hold_a_body_whatever_its_mask, 2)
{
    write_heightmap("level.r16", 2, level);
    sw_sim *sim =
        sim_of("%s\nmodels: {stone: {shapes: [{box: 1}], density: 3, layers: 9, mask: []}}\n"
               "bodies: [{name: stone, model: stone}]",
               _i ? "terrain: {heightmap: level.r16, min: [-9, -5, -9], max: [9, -1, 9]}"
                  : "water: [{name: ocean, kind: ocean, bed: -1}]");
    run_seconds(sim, 3.0);
    ASSERT_NEAR(position_of(sim, "stone").y, -0.5, 0.003);
    sw_sim_destroy(sim);
}

TEST(sleeping_body_falls_through_when_it_takes_a_model_of_another_layer)
{
    sw_sim *sim = sim_of("models: {shelf: {shapes: [{box: [4, 0.2, 4]}], mask: 0}, " CRATE ","
                         " wraith: {shapes: [{box: 1}], layers: 1}}\n"
                         "bodies: [{model: shelf, motion: static, at: [0, -0.1, 0]},"
                         " {name: crate, model: crate, at: [0, 0.5, 0]}]");
    run_seconds(sim, 2.0);
    sw_command change = command_for(sim, SW_COMMAND_MODEL, "crate");
    set_name(change.as.name, "wraith");
    give(sim, &change);
    event_log log = {0};
    log_seconds(&log, sim, 1.0);
    ASSERT_NEAR(velocity_of(sim, "crate").y, -GRAVITY, 0.001);
    ck_assert_int_eq(count_logged(&log, SW_EVENT_CONTACT_END, change.body), 1);
    sw_sim_destroy(sim);
}

TEST_LOOP(body_that_is_knocked_at_a_wall_of_another_layer_passes_through, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\nmodels:\n"
                         "  net: {shapes: [{box: [0.1, 4, 4]}], mask: 5}\n"
                         "  ball: {shapes: [{sphere: 0.1}], mass: 1, restitution: 1}\n"
                         "bodies:\n- {model: net, motion: static, at: [0.6, 0, 0]}\n"
                         "- {name: struck, model: ball, gravity_scale: 0}\n"
                         "- {model: ball, at: [-0.3, 0, 0], velocity: [50, 0, 0],"
                         " gravity_scale: 0}",
                         tick_rates[_i]);
    run_seconds(sim, 0.2);
    ASSERT_NEAR(velocity_of(sim, "struck").x, 50.0, 0.5);
    sw_sim_destroy(sim);
}
