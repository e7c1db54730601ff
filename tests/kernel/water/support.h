/* Shorthands for the water's tests, and an evaluator in double precision that shares no code with
 * the one under test. */
#ifndef SW_TESTS_KERNEL_WATER_SUPPORT_H
#define SW_TESTS_KERNEL_WATER_SUPPORT_H

#include "content/world.h"
#include "kernel/error.h"
#include "kernel/random.h"
#include "kernel/water/define.h"
#include "kernel/water/probe.h"
#include "tests/support/test.h"

#define W1 "{waves: [{length: 20, amplitude: 1, direction: 0, phase: 0, choppiness: 0}]}"
#define G2 "{waves: [{length: 20, amplitude: 2, direction: 0, phase: 0, choppiness: 1}]}"
#define SWELL "{spectrum: jonswap, height: 2, period: 8, direction: 30, seed: 7}"
#define STEEP "{spectrum: jonswap, height: 3, period: 6, choppiness: 10, spread: 15, seed: 3}"
#define OCEAN "{name: ocean, kind: ocean, sea: sea}"

static inline sw_time at_tick(uint64_t tick)
{
    return (sw_time){tick, 0};
}

/* `quick`, or `full` where SEAWAY_FULL_SIZE is set. */
int test_size(int quick, int full);

/* A world whose one water, "ocean", has that sea, named "sea". */
sw_world *ocean_world(const char *sea);

/* Writes "bed.r16" with `ground`, held to -40 .. 40, and gives the world's `terrain` line. It spans
 * -256 .. 256 m in cells of 4 m. */
const char *test_terrain(double (*ground)(double x, double z));

sw_status parse_world(const char *text, sw_error *error);

/* A live change with the defaults of a command. */
sw_change change_of(sw_change_kind kind, uint64_t tick, const char *water);
sw_status apply_change(sw_world *world, const sw_change *change, sw_error *error);

void use_isa(sw_world *world, sw_isa isa);

double height_at(const sw_world *world, uint64_t tick, double x, double z);
sw_sample column_at(const sw_world *world, uint64_t tick, double x, double z);
sw_sample point_at(const sw_world *world, uint64_t tick, double x, double y, double z);

/* The name of a sample's water, or "none". */
const char *water_of(const sw_world *world, sw_sample sample);

const sw_sea_def *find_sea(const sw_world *world, const char *name);

/* Waves at one time, with phases reduced about an origin. Gravity is 9.81 and the rate 60 Hz. */
typedef struct reference {
    double origin[2];
    size_t count;
    struct {
        double d[2], k, omega, phase, amplitude, shift, depth;
    } waves[SW_MAX_BLENDED_SEAS * SW_MAX_WAVES];
} reference;

void reference_start(reference *sea, double x, double z);
void reference_add(reference *sea, const sw_sea_def *def, double weight, sw_time time);

/* Where the point that rests at a column is carried. */
void reference_displace(const reference *sea, const double rest[2], double out[3]);

/* `rest` holds a first guess, and then the rest position of the point over the column. */
double reference_height(const reference *sea, double x, double z, double rest[2]);

/* The velocity of the particle that far below the one that rests at a column. */
void reference_velocity(const reference *sea, const double rest[2], double below, double out[3]);

#endif
