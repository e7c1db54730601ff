/* A frame of a headless Godot that follows the daemon. bench/godot_frames runs the two. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"

BENCH(godot)
{
    // NOLINTNEXTLINE(cert-env33-c): the words are all our own
    FILE *script = popen("\"${SEAWAY_SOURCE:-.}/bench/godot_frames\"", "r");
    char line[128] = "";
    const bool answered = script && fgets(line, sizeof line, script);
    if (!script || pclose(script) != 0 || !answered) {
        bench_require(SW_IO, &(sw_error){SW_IO, "bench/godot_frames failed"});
    }
    char *rest;
    const double full = strtod(line, &rest), empty = strtod(rest, NULL);
    bench_report((bench_row){.work = "what 1,000 predicted bodies add to a Godot frame",
                             .value = 1e3 * (full - empty),
                             .unit = "ms",
                             .at_most = 2.0});
    bench_report((bench_row){
        .work = "  a frame with no client, and its timing", .value = 1e3 * empty, .unit = "ms"});
}
