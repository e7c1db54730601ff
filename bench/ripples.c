#include <seaway/ripples.h>

#include "bench/bench.h"

#define STEPS 200

static void step_with_splashes(void *user)
{
    for (int i = 0; i < STEPS; i++) {
        const sw_event splash = {.kind = SW_EVENT_SPLASH,
                                 .position = {i % 40 - 20, 0, i % 23 - 11},
                                 .speed = 3,
                                 .radius = 0.5f};
        sw_ripples_feed(user, &splash, 1);
        sw_ripples_step(user);
    }
}

BENCH(ripples)
{
    sw_error error;
    sw_ripples *ripples = NULL;
    bench_require(sw_ripples_create(NULL, &ripples, &error), &error);
    bench_report((bench_row){.work = "ripples: one 257 x 257 step, with a splash",
                             .value = 1e3 * bench_best(5, step_with_splashes, ripples) / STEPS,
                             .unit = "ms",
                             .at_most = 0.1});
    sw_ripples_destroy(ripples);
}
