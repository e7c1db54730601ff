/* A fleet in Jolt, on the water of a Seaway world. */
#ifndef SW_BENCH_JOLT_RUN_H
#define SW_BENCH_JOLT_RUN_H

#include "bench/fleet.h"
#include "bench/race.h"

#define JOLT_SCALAR "Jolt, one scalar wave sample"

typedef struct jolt_run jolt_run;

/* With `batched` the water comes from Seaway's batch query, and otherwise from a scalar sum. */
jolt_run *jolt_start(const fleet *bodies, const sw_world *world, bool batched);

runner jolt_runner(jolt_run *run);

/* Takes a step, and gives the share of the bodies that touched in it. */
double jolt_touching(jolt_run *run);

/* Checks that the bodies are still afloat, and frees the run. */
void jolt_finish(jolt_run *run);

#endif
