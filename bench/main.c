#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/bench.h"

enum { MAX_BENCHMARKS = 64 };

static struct {
    const char *name;
    void (*run)(void);
} benchmarks[MAX_BENCHMARKS];
static size_t benchmark_count;
static const char *running;
static FILE *json_file;

void bench_register(const char *name, void (*run)(void))
{
    if (benchmark_count == MAX_BENCHMARKS) {
        abort();
    }
    benchmarks[benchmark_count].name = name;
    benchmarks[benchmark_count++].run = run;
}

static json_t *real_if(bool present, double value)
{
    return present && isfinite(value) ? json_real(value) : NULL;
}

void bench_report(bench_row row)
{
    const double judged = row.peer ? row.peer_value / row.value : row.value;
    const bool has_target = row.at_least > 0 || row.at_most > 0;
    const bool met = judged >= row.at_least && (row.at_most == 0 || judged <= row.at_most);

    printf("%-56s %10.4g %-10s", row.work, row.value, row.unit);
    if (row.peer) {
        printf(" %7.2fx %s (%.4g)", judged, row.peer, row.peer_value);
    }
    if (has_target) {
        printf("  target %s %g: %s",
               row.at_least > 0 ? ">=" : "<=", row.at_least > 0 ? row.at_least : row.at_most,
               met ? "met" : "SHORT");
    }
    putchar('\n');
    fflush(stdout);

    if (json_file) {
        json_t *line = json_pack(
            "{ss ss so* ss ss* so* so* so* so* so*}", "benchmark", running, "work", row.work,
            "value", real_if(true, row.value), "unit", row.unit, "peer", row.peer, "peer_value",
            real_if(row.peer, row.peer_value), "ratio", real_if(row.peer, judged), "at_least",
            real_if(row.at_least > 0, row.at_least), "at_most",
            real_if(row.at_most > 0, row.at_most), "met", has_target ? json_boolean(met) : NULL);
        json_dumpf(line, json_file, 0);
        fputc('\n', json_file);
        fflush(json_file);
        json_decref(line);
    }
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_wall_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double bench_cpu_seconds(void)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double bench_best(int repeats, void (*work)(void *user), void *user)
{
    double best = INFINITY;
    for (int i = 0; i < repeats; i++) {
        const double start = bench_cpu_seconds();
        work(user);
        best = fmin(best, bench_cpu_seconds() - start);
    }
    return best;
}

void bench_require(sw_status status, const sw_error *error)
{
    if (status != SW_OK) {
        fprintf(stderr, "%s: %s\n", running, error ? error->message : sw_status_name(status));
        exit(EXIT_FAILURE);
    }
}

sw_world *bench_world(const char *format, ...)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs("seaway: 1\n", stream);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);

    sw_world *world = NULL;
    sw_error error;
    bench_require(sw_world_parse(text, size, "bench.yaml", &world, &error), &error);
    free(text);
    return world;
}

sw_world *bench_example(const char *name)
{
    const char *root = getenv("SEAWAY_SOURCE");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", root ? root : ".", name);
    sw_world *world = NULL;
    sw_error error;
    bench_require(sw_world_load(path, &world, &error), &error);
    return world;
}

static bool is_chosen(const char *name, char **prefixes, int count)
{
    for (int i = 0; i < count; i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return count == 0;
}

/* In a process of its own, so that no benchmark inherits another's heap. */
static bool run_apart(void (*run)(void))
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        run();
        exit(EXIT_SUCCESS);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
    int first = 1;
    if (argc > 2 && strcmp(argv[1], "--json") == 0) {
        first = 3;
        json_file = fopen(argv[2], "w");
        if (!json_file) {
            perror(argv[2]);
            return EXIT_FAILURE;
        }
    }
    for (size_t i = 0; i < benchmark_count; i++) {
        if (is_chosen(benchmarks[i].name, argv + first, argc - first)) {
            running = benchmarks[i].name;
            printf("\n%s\n", running);
            if (!run_apart(benchmarks[i].run)) {
                fprintf(stderr, "%s did not finish\n", running);
                return EXIT_FAILURE;
            }
        }
    }
    if (!running) {
        fputs("usage: seaway-bench [--json FILE] [NAME...], where a NAME starts one of:\n", stderr);
        for (size_t i = 0; i < benchmark_count; i++) {
            fprintf(stderr, "  %s\n", benchmarks[i].name);
        }
        return 2;
    }
    return json_file && fclose(json_file) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
