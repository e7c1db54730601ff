/* The whole tick for free floating crates, beside Jolt on the same crates, sea and ticks. */
#include "bench/bench.h"
#include "bench/jolt/run.h"

BENCH(crates_free)
{
    enum { HULL, PONTOONS, COLUMN, SCALAR, BATCHED, RUNNERS };
    static const char *const float_modes[] = {
        [HULL] = "", [PONTOONS] = ", pontoon_preset: raft", [COLUMN] = ", float: column"};
    const fleet crates = {.shape.size = {1, 1, 1}, .columns = 100, .rows = 100, .gap = 5.0F};
    runner runners[RUNNERS];
    for (int i = HULL; i <= COLUMN; i++) {
        runners[i] = seaway_runner(fleet_sim(&crates, float_modes[i]));
    }
    const sw_world *world = sw_sim_world(runners[HULL].user);
    runners[SCALAR] = jolt_runner(jolt_start(&crates, world, false));
    runners[BATCHED] = jolt_runner(jolt_start(&crates, world, true));
    race(runners, RUNNERS,
         (race_def){.bodies = fleet_count(&crates), .settling_ticks = 60, .ticks_a_turn = 10});
    jolt_finish(runners[SCALAR].user);
    jolt_finish(runners[BATCHED].user);
    for (int i = HULL; i <= COLUMN; i++) {
        fleet_require_afloat("Seaway", fleet_freeboard(runners[i].user));
        sw_sim_destroy(runners[i].user);
    }
    const runner *scalar = &runners[SCALAR];
    race_report("tick of 10,000 free crates", &runners[HULL], JOLT_SCALAR, scalar, 5.0);
    race_report("tick of 10,000 free crates", &runners[HULL], "Jolt, our batch query",
                &runners[BATCHED], 1.0);
    race_report("the same on four pontoons each", &runners[PONTOONS], JOLT_SCALAR, scalar, 4.0);
    race_report("the same as columns", &runners[COLUMN], JOLT_SCALAR, scalar, 4.0);
}
