/* What replication costs on the wire. */
#include "bench/bench.h"
#include "tests/replication/scenes.h"

#define SECONDS 30.0

/* More than a full datagram in every tick can spend. */
#define AMPLE_BUDGET 10000000U

static void report_scene(bool busy, const char *cost, double most_kbit, const char *error)
{
    const scene_def def = {.busy = busy, .seconds = SECONDS, .seed = 1};
    scene_def plain_def = def;
    plain_def.plain = true;
    const scene_figures exact = scene_measure(def);
    const scene_figures starved = scene_measure(plain_def);
    plain_def.budget = AMPLE_BUDGET;
    const scene_figures ample = scene_measure(plain_def);
    bench_report((bench_row){
        .work = cost, .value = exact.kbit_per_second, .unit = "kbit/s", .at_most = most_kbit});
    bench_report((bench_row){.work = "  beside --plain with an ample budget",
                             .value = exact.kbit_per_second,
                             .unit = "kbit/s",
                             .peer = "--plain",
                             .peer_value = ample.kbit_per_second});
    bench_report((bench_row){
        .work = error, .value = 100.0 * exact.error_p99, .unit = "cm", .at_most = 10.0});
    bench_report((bench_row){
        .work = "  --plain with an ample budget", .value = 100.0 * ample.error_p99, .unit = "cm"});
    bench_report((bench_row){.work = "  --plain with the default budget",
                             .value = 100.0 * starved.error_p99,
                             .unit = "cm"});
    if (busy) {
        bench_report((bench_row){.work = "  bodies touching, on average",
                                 .value = exact.touching,
                                 .unit = "bodies",
                                 .at_least = 50.0});
        bench_report((bench_row){.work = "  drawn behind the newest state, at most",
                                 .value = 1e3 * exact.most_behind,
                                 .unit = "ms",
                                 .at_most = 200.0});
    }
    bench_report((bench_row){.work = "  time to join", .value = exact.join_seconds, .unit = "s"});
}

BENCH(bandwidth)
{
    report_scene(false, "1,000 drifting bodies in view", 16.0,
                 "  error of the drawn positions, p99");
    report_scene(true, "100 of them jostling, and 8 boats", 160.0, "  error of those 108, p99");
}
