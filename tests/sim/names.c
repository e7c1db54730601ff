/* Names that differ only in Unicode normalisation find the same thing in a simulation. */
#include "tests/sim/scene.h"

static const char *const spellings[] = {"b\u00E5t", "ba\u030At"};

TEST_LOOP(either_spelling_finds_a_body_a_region_a_channel_an_interior_and_a_group, 2)
{
    const char *own = spellings[_i], *other = spellings[1 - _i];
    sw_sim *sim =
        sim_of(CALM "regions: [{name: %s, min: [50, -9, -9], max: [60, 9, 9]}]\n"
                    "models: {" CRATE ", boat: {shapes: [{box: 2}], channels: [{name: %s}],"
                    " interiors: [{name: %s, min: [-1, -1, -1], max: [1, 1, 1]}]}}\n"
                    "bodies: [{name: %s, model: boat, cohesion: %s, channels: {%s: 1}},"
                    " {name: b, model: crate, at: [20, 0, 0], cohesion: %s},"
                    " {name: c, model: crate, at: [30, 0, 0], region: %s},"
                    " {name: d, model: crate, at: [0, 2, 0], carrier: %s}]\n",
               own, own, own, own, own, other, other, other, other);
    run_ticks(sim, 1);
    ck_assert_uint_ne(sw_sim_find_body(sim, own), 0);
    ck_assert_uint_eq(sw_sim_find_body(sim, other), sw_sim_find_body(sim, own));
    ck_assert_uint_eq(state_of(sim, "d").carrier, id_of(sim, own));
    ck_assert_uint_ne(authority_of(sim, own).island, 0);
    ck_assert_uint_eq(authority_of(sim, "b").island, authority_of(sim, own).island);
    const sw_authority pinned = authority_of(sim, "c");
    ck_assert_str_eq(pinned.region, own);

    sw_command hole = command_for(sim, SW_COMMAND_HOLE, other);
    hole.as.hole = (sw_hole_def){.at = {0, -1, 0}, .area = 0.01F, .local = true};
    set_name(hole.as.hole.interior, other);
    carry_out(sim, &hole);
    sw_sim_destroy(sim);
}
