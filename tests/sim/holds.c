/* A model's interiors are dry for the loose bodies in them. */
#include "tests/sim/measure.h"
#include "tests/sim/slab.h"

static double submerged_share(const sw_sim *sim, const char *name)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(sim, id_of(sim, name), &body, &error));
    return body.flotation.submerged;
}

TEST_LOOP(cargo_lies_on_the_floor_of_a_hold_and_weighs_on_the_ship, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models:\n"
                         "  boat:\n"
                         "    shapes:\n"
                         "    - {box: [10, 0.2, 4], at: [0, -0.9, 0]}\n"
                         "    - {box: [10, 2, 0.2], at: [0, 0, 1.9]}\n"
                         "    - {box: [10, 2, 0.2], at: [0, 0, -1.9]}\n"
                         "    - {box: [0.2, 2, 4], at: [4.9, 0, 0]}\n"
                         "    - {box: [0.2, 2, 4], at: [-4.9, 0, 0]}\n"
                         "    hull: {box: [10, 2, 4]}\n"
                         "    mass: 40000\n"
                         "    center_of_mass: [0, -0.4, 0]\n"
                         "    interiors: [{min: [-4.8, -0.8, -1.8], max: [4.8, 1, 1.8]}]\n"
                         "  crate: {shapes: [{box: [1, 0.6, 1]}], mass: 200}\n"
                         "  ore: {shapes: [{box: [4, 0.7, 3]}], mass: 10000}\n"
                         "bodies:\n"
                         "- {name: boat, model: boat}\n"
                         "- {name: crate, model: crate, at: [0, -0.5, 0]}\n"
                         "- {name: ore_boat, model: boat, at: [0, 0, 30]}\n"
                         "- {name: ore, model: ore, at: [0, -0.45, 30]}",
                         tick_rates[_i]);
    run_seconds(sim, 35.0);
    const double sinkage_per_kilogram = 1.0 / (1000.0 * 10.0 * 4.0);
    ASSERT_NEAR(position_on(sim, "crate", "boat").y, -0.5, 0.002);
    ASSERT_NEAR(position_on(sim, "ore", "ore_boat").y, -0.45, 0.002);
    ASSERT_NEAR(position_of(sim, "boat").y, -200.0 * sinkage_per_kilogram, 0.001);
    ASSERT_NEAR(position_of(sim, "ore_boat").y, -10000.0 * sinkage_per_kilogram, 0.001);
    ASSERT_NEAR(submerged_share(sim, "crate"), 0.0, 0.0);
    ASSERT_NEAR(submerged_share(sim, "ore"), 0.0, 0.0);
    sw_sim_destroy(sim);
}

TEST_LOOP(person_stands_dry_in_a_cabin_under_water, TICK_RATE_COUNT)
{
    sw_sim *sim = sim_of(
        "tick_rate: %d\n" CALM "models:\n"
        "  sub:\n"
        "    shapes:\n"
        "    - {box: [12, 0.3, 4], at: [0, -1.85, 0]}\n"
        "    - {box: [12, 0.3, 4], at: [0, 1.85, 0]}\n"
        "    - {box: [12, 4, 0.3], at: [0, 0, 1.85]}\n"
        "    - {box: [12, 4, 0.3], at: [0, 0, -1.85]}\n"
        "    - {box: [0.3, 4, 4], at: [5.85, 0, 0]}\n"
        "    - {box: [0.3, 4, 4], at: [-5.85, 0, 0]}\n"
        "    density: 1\n"
        "    center_of_mass: [0, -0.5, 0]\n"
        "    interiors: [{min: [-5.7, -1.7, -1.7], max: [5.7, 1.7, 1.7]}]\n"
        "  person: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}\n"
        "bodies: [{name: sub, model: sub, at: [0, -20, 0]},"
        " {name: person, model: person, at: [0, -20.8, 0]}]",
        tick_rates[_i]);
    run_seconds(sim, 5.0);
    ASSERT_NEAR(position_on(sim, "person", "sub").y, -0.8, 0.003);
    ASSERT_NEAR(submerged_share(sim, "person"), 0.0, 0.0);
    ck_assert_int_eq(state_of(sim, "person").mode, SW_MODE_LAND);
    /* The boat alone is neutral, so the person's weight sinks it, by less than it would sink
     * 192 t that carried no water along. */
    const double sunk = -20.0 - position_of(sim, "sub").y;
    const double without_added_mass = 0.5 * (80.0 * GRAVITY / 192000.0) * 5.0 * 5.0;
    ASSERT_NEAR(sunk / without_added_mass, 0.6, 0.4);
    sw_sim_destroy(sim);
}

/* Level in the middle, with sides 2 m high. */
static double hold(double x, double z)
{
    return fmax(fabs(x), fabs(z)) > 9.5 ? 2.0 : 0.0;
}

TEST_LOOP(cargo_nearly_as_long_as_a_mesh_hold_lies_on_its_floor, 2)
{
    write_slab("hold.obj", &(slab){.half = 10.0, .cells = 20, .top = hold});
    sw_sim *sim = sim_of("models: {ship: {shapes: [{mesh: hold.obj}], mass: 1e9},"
                         " timber: {shapes: [{box: [17.5, 0.4, 0.4]}], mass: 2000}}\n"
                         "bodies: [{name: ship, model: ship, gravity_scale: 0},"
                         " {name: timber, model: timber, at: [0, %g, 0]}]",
                         _i ? 3.0 : 0.2);
    run_seconds(sim, 2.0);
    ASSERT_NEAR(position_on(sim, "timber", "ship").y, 0.2, 0.002);
    sw_sim_destroy(sim);
}
