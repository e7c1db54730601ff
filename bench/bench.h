/* Benchmarks register themselves and report rows. `seaway-bench [--json FILE] [NAME...]` runs those
 * whose names start with a NAME, or all. */
#ifndef SW_BENCH_BENCH_H
#define SW_BENCH_BENCH_H

#include <seaway/world.h>

void bench_register(const char *name, void (*run)(void));

#define BENCH(name)                                                                                \
    static void name##_run(void);                                                                  \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        bench_register(#name, name##_run);                                                         \
    }                                                                                              \
    static void name##_run(void)

/* With a peer, the target applies to the ratio peer_value / value; without one, to the value. */
typedef struct bench_row {
    const char *work;
    double value;
    const char *unit;
    const char *peer;
    double peer_value;
    double at_least, at_most; /* 0 for no target */
} bench_row;

void bench_report(bench_row row);

double bench_wall_seconds(void);

/* Processor time used by this thread, which other programs on the machine disturb less. */
double bench_cpu_seconds(void);

/* The least processor time, in seconds, that one of `repeats` calls took. */
double bench_best(int repeats, void (*work)(void *user), void *user);

/* Ends the run with the error's message unless `status` is SW_OK. */
void bench_require(sw_status status, const sw_error *error);

/* Compiles a world from formatted YAML, with "seaway: 1" put first. */
sw_world *bench_world(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Loads a world file of the source tree, such as "examples/demo.yaml". */
sw_world *bench_example(const char *name);

#endif
