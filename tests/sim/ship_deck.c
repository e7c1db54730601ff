/* A ship's mesh as an artist leaves it: parts that overlap or are open below, and gaps between them
 * that its convex pieces fill. Unlike coaster.c, this needs no public data. */
#include <stdio.h>

#include "tests/sim/measure.h"
#include "tests/support/vectors.h"

enum { NO_BOTTOM = 1 << 2 };

/* Bit 2 axis + side of `missing` leaves a face out. */
static void write_box(FILE *file, sw_v3 min, sw_v3 max, unsigned missing)
{
    for (int i = 0; i < 8; i++) {
        fprintf(file, "v %g %g %g\n", (i & 1 ? max : min).x, (i & 2 ? max : min).y,
                (i & 4 ? max : min).z);
    }
    for (int face = 0; face < 6; face++) {
        const int side = face % 2, first = (side << face / 2) - 8;
        const int u = 1 << (face / 2 + 2 - side) % 3, v = 1 << (face / 2 + 1 + side) % 3;
        if (!(missing >> face & 1)) {
            fprintf(file, "f %d %d %d %d\n", first, first + u, first + u + v, first + v);
        }
    }
}

/* The deck is at y = 2. It has bulwarks, a deckhouse, and more hatches than a model has pieces. */
static void write_ship(void)
{
    FILE *file = fopen(test_scratch_path("ship.obj"), "w");
    REQUIRE(file, "cannot write the mesh");
    write_box(file, (sw_v3){-40, -3, -6}, (sw_v3){40, 2, 6}, 0);
    write_box(file, (sw_v3){-40, 1.9, -6}, (sw_v3){40, 3.2, -5.8}, NO_BOTTOM);
    write_box(file, (sw_v3){-40, 1.9, 5.8}, (sw_v3){40, 3.2, 6}, NO_BOTTOM);
    write_box(file, (sw_v3){-37, 1.9, -4}, (sw_v3){-31, 9, 4}, NO_BOTTOM);
    for (int i = 0; i < 20; i++) {
        write_box(file, (sw_v3){3 * i - 28, 1.9, -4}, (sw_v3){3 * i - 26, 2.6 + 0.3 * (i % 3), 4},
                  0);
    }
    ck_assert_int_eq(fclose(file), 0);
}

/* On the after deck, under a bulwark, between two hatches, and on one. */
static const sw_v3 places[] = {{-38, 2.15, 0}, {0, 2.15, 5.5}, {1.5, 2.15, 1}, {3, 3.05, -2}};
enum { PLACE_COUNT = sizeof places / sizeof *places };

TEST_LOOP(crates_stay_on_the_deck_and_hatches_of_a_ship_that_is_static_or_afloat,
          2 * TICK_RATE_COUNT)
{
    write_ship();
    sw_sim *sim = sim_of("tick_rate: %d\n" CALM "models:\n"
                         "  ship: {shapes: [{mesh: ship.obj}], hull: {box: [80, 6, 12]},"
                         " mass: 2.88e6, center_of_mass: [0, -1, 0]}\n"
                         "  crate: {shapes: [{box: 0.3}], mass: 5}\n"
                         "bodies: [{name: ship, model: ship, motion: %s}]",
                         tick_rates[_i / 2], _i % 2 ? "dynamic" : "static");
    static const char *const names[PLACE_COUNT] = {"aft", "side", "between", "hatch"};
    for (int i = 0; i < PLACE_COUNT; i++) {
        const sw_command spawn =
            spawn_command("crate", names[i], sw_v3_add(places[i], (sw_v3){0.0, 0.02, 0.0}));
        give(sim, &spawn);
    }
    run_seconds(sim, 3.0);
    for (int i = 0; i < PLACE_COUNT; i++) {
        ASSERT_WITHIN(0.003, position_on(sim, names[i], "ship"), places[i]);
    }
    sw_sim_destroy(sim);
}

/* Two closed lids share a wall at z = 0, whose top edge is flush with theirs. */
static void write_lids(void)
{
    FILE *file = fopen(test_scratch_path("lids.obj"), "w");
    REQUIRE(file, "cannot write the mesh");
    write_box(file, (sw_v3){-4.5, -0.25, -1.15}, (sw_v3){4.5, 0, 0}, 0);
    write_box(file, (sw_v3){-4.5, -0.25, 0}, (sw_v3){4.5, 0, 1.15}, 0);
    ck_assert_int_eq(fclose(file), 0);
}

TEST_LOOP(crate_that_lands_across_the_join_of_two_lids_stays_there, TICK_RATE_COUNT)
{
    write_lids();
    for (int centimetres = -14; centimetres <= 14; centimetres += 2) {
        const sw_v3 place = {-2.0, 0.15, 0.01 * centimetres};
        sw_sim *sim = sim_of("tick_rate: %d\nmodels: {lids: {shapes: [{mesh: lids.obj}]},"
                             " crate: {shapes: [{box: 0.3}], mass: 5}}\n"
                             "bodies: [{model: lids, motion: static},"
                             " {name: crate, model: crate, at: [%g, 0.17, %g]}]",
                             tick_rates[_i], place.x, place.z);
        run_seconds(sim, 1.0);
        ASSERT_WITHIN(0.002, position_of(sim, "crate"), place);
        sw_sim_destroy(sim);
    }
}

TEST_LOOP(crate_slides_over_the_join_of_two_lids_without_catching, TICK_RATE_COUNT)
{
    write_lids();
    sw_sim *sim =
        sim_of("tick_rate: %d\nmodels: {lids: {shapes: [{mesh: lids.obj}]},"
               " crate: {shapes: [{box: 0.3}], mass: 5, friction: 0}}\n"
               "bodies: [{model: lids, motion: static},"
               " {name: crate, model: crate, at: [-2, 0.1497, -0.8], velocity: [0, 0, 1]}]",
               tick_rates[_i]);
    run_seconds(sim, 1.5);
    ASSERT_WITHIN(0.01, velocity_of(sim, "crate"), (sw_v3){0.0, 0.0, 1.0});
    sw_sim_destroy(sim);
}
