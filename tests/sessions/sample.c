/* A sample of the generated sessions, and proof that each check can fail. */
#include "tests/sessions/tally.h"
#include "tests/support/test.h"

enum { SAMPLE = 24, PATIENCE_SECONDS = 100 };

static session playing;

TEST(generated_sessions_pass_every_check)
{
    static tally all;
    for (uint64_t seed = 0; seed < SAMPLE; seed++) {
        session_generate(&playing, seed);
        const outcome found = session_try(&playing, test_scratch_path(""), PATIENCE_SECONDS);
        REQUIRE(found.verdict == PASSED, "%s: %s; scripts/generate-sessions 1 %d shrinks it",
                verdict_names[found.verdict], found.message, (int)seed);
        tally_add(&all, seed, &found);
    }
    int used = 0;
    for (int i = 0; i < FEATURE_COUNT; i++) {
        used += all.together[i][i] > 0;
    }
    ck_assert_int_ge(used, FEATURE_COUNT * 3 / 4);
    ck_assert_uint_gt(all.effort.budgeted, all.effort.body_ticks / 10);
    ck_assert(all.effort.pair_ticks > 10000 && all.effort.exact_claims > 1000 &&
              all.effort.bodies_agreed > 30 && all.effort.answers > 0 &&
              all.effort.ticks_verified > 3000);
}

static const char harbour[] = "#session {seconds: 1}\n"
                              "seaway: 1\n"
                              "tick_rate: 20\n"
                              "water:\n"
                              "- {name: sea, kind: ocean, level: -30}\n"
                              "models:\n"
                              "  crate: {shapes: [{box: 1}], friction: 0.4}\n"
                              "  quay: {shapes: [{box: [20, 0.2, 20]}]}\n"
                              "bodies:\n"
                              "- {name: b0, model: quay, motion: static}\n"
                              "- {name: b1, model: crate, at: [0, 0.7, 0]}\n"
                              "- {name: b2, model: crate, at: [5, 3, 0], spin: [1, 0, 0]}\n"
                              "- {name: b3, model: crate, at: [50, 0, 0]}\n"
                              "#at 0.1 impulse {body: b2, push: {linear: [100, 0, 0]}}\n";

static const struct {
    verdict caught_as;
    const char *actions;
    size_t most_parts; /* once it is shrunk, with its headings */
} faults[] = {
    {CRASHED, "#at 0.5 fault {kind: crash}", 3},
    {NOT_FINITE, "#at 0.5 fault {body: b1, kick: [nan, 0, 0]}", 7},
    {GAINED_ENERGY, "#at 0.3 fault {body: b2, kick: [2, 0, 0]}", 7},
    {PASSED_THROUGH, "#at 0.5 fault {body: b1, move: [0, -1.5, 0]}", 9},
    {GREW, "#at 0.5 fault {kind: leak, bytes: 1}", 3},
    {DIVERGED, "#at 0.3 fault {body: b2, move: [1e-9, 0, 0]}", 7},
    {DISAGREED, "#at 0.1 connect {client: 0}\n#at 0.9 fault {body: b3, move: [1e-3, 0, 0]}", 8},
};

TEST_LOOP(a_seeded_fault_is_caught_and_shrunk, SW_COUNT(faults))
{
    session_add(&playing, harbour);
    session_add(&playing, faults[_i].actions);
    outcome found = session_try(&playing, test_scratch_path(""), PATIENCE_SECONDS);
    REQUIRE(found.verdict == faults[_i].caught_as, "%s: %s", verdict_names[found.verdict],
            found.message);
    session_shrink(&playing, &found, test_scratch_path(""));
    ck_assert_uint_le(playing.count, faults[_i].most_parts);
    ck_assert_ptr_nonnull(strstr(playing.parts[playing.count - 1], " fault "));
    ck_assert_int_eq(session_try(&playing, test_scratch_path(""), PATIENCE_SECONDS).verdict,
                     faults[_i].caught_as);
}

TEST(a_hang_is_caught_and_the_same_session_without_it_passes)
{
    session_add(&playing, harbour);
    ck_assert_int_eq(session_try(&playing, test_scratch_path(""), PATIENCE_SECONDS).verdict,
                     PASSED);
    session_add(&playing, "#at 0.5 fault {kind: hang}");
    ck_assert_int_eq(session_try(&playing, test_scratch_path(""), 1).verdict, HUNG);
}
