#include "bench/race.h"

#include "bench/bench.h"
#include "bench/ticks.h"

static void step_seaway(void *sim)
{
    bench_run_ticks(sim, 1);
}

runner seaway_runner(sw_sim *sim)
{
    return (runner){.step = step_seaway, .user = sim};
}

static double time_ticks(const runner *each, int ticks)
{
    const double start = bench_cpu_seconds();
    for (int tick = 0; tick < ticks; tick++) {
        each->step(each->user);
    }
    return bench_cpu_seconds() - start;
}

void race(runner *runners, size_t count, race_def def)
{
    for (size_t i = 0; i < count; i++) {
        time_ticks(&runners[i], def.settling_ticks);
    }
    for (int turn = 0; turn < RACE_TURNS; turn++) {
        for (size_t i = 0; i < count; i++) {
            runners[i].turns[turn] = time_ticks(&runners[i], def.ticks_a_turn);
        }
    }
    for (size_t i = 0; i < count; i++) {
        runners[i].microseconds = 1e6 * bench_median(runners[i].turns, RACE_TURNS) /
                                  def.ticks_a_turn / (double)def.bodies;
    }
}

void race_report(const char *work, const runner *ours, const char *peer, const runner *theirs,
                 double at_least)
{
    bench_report((bench_row){.work = work,
                             .value = ours->microseconds,
                             .unit = "us a body",
                             .peer = peer,
                             .peer_value = theirs->microseconds,
                             .at_least = at_least});
}
