/* Real nodes and a real broker, which bench/cluster.py runs. It prints a row of JSON a line. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "kernel/error.h"

static void relay(const char *part)
{
    char command[256], line[512];
    snprintf(command, sizeof command,
             "cd \"${SEAWAY_SOURCE:-.}\" && PYTHONPATH=tests/programs python3 bench/cluster.py %s",
             part);
    FILE *rows = popen(command, "r"); // NOLINT(cert-env33-c): the words are all our own
    while (rows && fgets(line, sizeof line, rows)) {
        json_t *parsed = json_loads(line, 0, NULL);
        bench_row row = {0};
        if (json_unpack(parsed, "{ss sF ss s?F s?F}", "work", &row.work, "value", &row.value,
                        "unit", &row.unit, "at_least", &row.at_least, "at_most",
                        &row.at_most) == 0) {
            bench_report(row);
        }
        json_decref(parsed);
    }
    sw_error error;
    bench_require(rows && pclose(rows) == 0 ? SW_OK
                                            : sw_fail(&error, SW_IO, "bench/cluster.py failed"),
                  &error);
}

BENCH(cluster_bodies)
{
    relay("bodies");
}

BENCH(cluster_traffic)
{
    relay("traffic");
}
