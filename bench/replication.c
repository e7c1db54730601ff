/* What replication costs on the wire. */
#include "bench/bench.h"
#include "tests/replication/scenes.h"

#define SECONDS 30.0

/* More than a full datagram in every tick can spend. */
#define AMPLE_BUDGET 10000000U

static void report_plain(scene_def def, double compact_kbit)
{
    def.plain = true;
    const scene_figures starved = scene_measure(def);
    def.budget = AMPLE_BUDGET;
    const scene_figures ample = scene_measure(def);
    bench_report((bench_row){.work = "  beside --plain with an ample budget",
                             .value = compact_kbit,
                             .unit = "kbit/s",
                             .peer = "--plain",
                             .peer_value = ample.kbit_per_second});
    bench_report((bench_row){.work = "  error of --plain with an ample budget, p99",
                             .value = 100.0 * ample.error_p99,
                             .unit = "cm"});
    bench_report((bench_row){.work = "  error of --plain with the default budget, p99",
                             .value = 100.0 * starved.error_p99,
                             .unit = "cm"});
}

static void report_scene(scene_kind kind, const char *cost, double most_kbit, const char *error)
{
    const scene_def def = {.kind = kind, .seconds = SECONDS, .seed = 1};
    const scene_figures figures = scene_measure(def);
    bench_report((bench_row){
        .work = cost, .value = figures.kbit_per_second, .unit = "kbit/s", .at_most = most_kbit});
    bench_report((bench_row){
        .work = error, .value = 100.0 * figures.error_p99, .unit = "cm", .at_most = 2.0});
    if (kind != SCENE_DRIFTING) {
        bench_report((bench_row){.work = "  of the worst corner of each, p99",
                                 .value = 100.0 * figures.corner_error_p99,
                                 .unit = "cm"});
        bench_report((bench_row){.work = "  bodies touching, on average",
                                 .value = figures.touching,
                                 .unit = "bodies",
                                 .at_least = 50.0});
        bench_report((bench_row){.work = "  contact events heard",
                                 .value = (double)figures.touches_heard / SECONDS,
                                 .unit = "a second"});
        bench_report((bench_row){.work = "  drawn behind the newest state, at most",
                                 .value = 1e3 * figures.most_behind,
                                 .unit = "ms",
                                 .at_most = 200.0});
    }
    bench_report((bench_row){.work = "  time to join", .value = figures.join_seconds, .unit = "s"});
    report_plain(def, figures.kbit_per_second);
}

BENCH(bandwidth)
{
    report_scene(SCENE_DRIFTING, "1,000 drifting bodies in view", 8.0,
                 "  error of the drawn positions, p99");
    report_scene(SCENE_BUSY, "100 of them jostling, and 8 boats", 70.0,
                 "  error of those 108, p99");
    report_scene(SCENE_PEN, "80 crates rubbing in a pen", 45.0,
                 "  error of the drawn positions, p99");
}
