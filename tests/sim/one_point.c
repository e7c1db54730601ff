/* Bodies that start at one point all overlap, so their pairs grow by the square of their number. */
#include <sys/resource.h>

#include "tests/sim/measure.h"

static double peak_megabytes(void)
{
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return (double)usage.ru_maxrss * 1024.0 / 1.0e6;
}

TEST(thousands_of_crates_at_one_point_run_in_bounded_memory)
{
    const int count = full_size() ? 3000 : 1000;
    const double before = peak_megabytes();
    sw_sim *sim = sim_of(CALM "models: {crate: {shapes: [{box: 1}]}}\n"
                              "bodies: [{model: crate, grid: {count: [%d, 1, 1], step: 0}}]",
                         count);
    for (int tick = 0; tick < (full_size() ? 60 : 3); tick++) {
        run_ticks(sim, 1);
        ASSERT_NEAR(peak_megabytes() - before, 0.0, 500.0);
        ASSERT_NEAR(top_speed(sim), 0.0, 10.0);
    }
    note_figure("megabytes for 3,000 crates at one point", peak_megabytes() - before);
    ck_assert_int_eq(sw_sim_statistics(sim).bodies, count);
    sw_sim_destroy(sim);
}
