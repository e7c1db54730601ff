#include <cglm/vec3.h>
#include <seaway/ripples.h>
#include <stdlib.h>

#include "kernel/aligned.h"
#include "kernel/bounds.h"
#include "kernel/dmath.h"
#include "kernel/error.h"
#include "kernel/simd.h"
#include "kernel/sized.h"
#include "kernel/vec.h"
#include "kernel/visual/ripple_step.h"

#define MIN_SIDE 33
#define MAX_SIDE 2049
#define MAX_COURANT 0.7 /* the scheme is stable up to 1 / sqrt(2) */

/* The absorbing rim's share of the side, and the e-foldings that a ring loses in crossing it. */
#define RIM_SHARE 0.125
#define RIM_LOSS 2.0

/* A disturbance's depth for each m/s of its speed, and its bounds. */
#define SPLASH_DEPTH 0.04
#define WAKE_DEPTH 0.008
#define MAX_DEPTH 0.5
#define MIN_RADIUS_SAMPLES 3.0 /* anything narrower would spread as a square */
#define MAX_RADIUS_SAMPLES 24.0

struct sw_ripples {
    sw_ripples_def def;
    sw_ripple_grid grid;
    sw_isa isa;
    int64_t first[2]; /* the window's first sample, counted from the world's origin */
    uint32_t events;  /* since the last step */
    uint64_t overflowed;
};

void sw_ripples_def_init(sw_ripples_def *def, uint32_t size)
{
    const sw_ripples_def defaults = {.size = size,
                                     .side = 257,
                                     .step_rate = 60,
                                     .max_events = 64,
                                     .spacing = 0.25f,
                                     .speed = 2.0f,
                                     .half_life = 3.0f};
    sw_sized_give(def, size, &defaults, sizeof defaults);
}

static double courant_number(const sw_ripples_def *def)
{
    return (double)def->speed / def->step_rate / def->spacing;
}

static sw_status check_def(const sw_ripples_def *def, sw_error *error)
{
    if (def->side < MIN_SIDE || def->side > MAX_SIDE) {
        return sw_fail(error, SW_LIMIT, "side: must be from %d to %d", MIN_SIDE, MAX_SIDE);
    }
    if (!(def->spacing >= 0.001f && def->spacing <= 100.0f)) {
        return sw_fail(error, SW_INVALID, "spacing: must be from 0.001 to 100");
    }
    if (def->step_rate == 0 || !(def->speed > 0.0f) || !(def->half_life > 0.0f)) {
        return sw_fail(error, SW_INVALID, "step_rate, speed and half_life must be above 0");
    }
    if (courant_number(def) > MAX_COURANT) {
        return sw_fail(error, SW_INVALID,
                       "speed: above %g m/s ripples are unstable; raise spacing or step_rate",
                       MAX_COURANT * def->spacing * def->step_rate);
    }
    return SW_OK;
}

/* Each axis takes half of the even fading, and adds a loss that grows quadratically in its rim. */
static void fill_keeps(const sw_ripples_def *def, float *keep)
{
    const double fading = 0.5 * sw_log(2.0) / def->half_life / def->step_rate;
    const double rim = RIM_SHARE * def->side;
    const double border_loss = 3.0 * RIM_LOSS * courant_number(def) / rim;
    for (uint32_t i = 1; i + 1 < def->side; i++) {
        const double into_rim = sw_max(1.0 - sw_min(i, def->side - 1 - i) / rim, 0.0);
        keep[i] = (float)sw_exp(-fading - border_loss * into_rim * into_rim);
    }
}

static float *zeroed_vectors(size_t floats)
{
    float *memory = sw_aligned_alloc(sizeof(sw_f8), floats * sizeof(float));
    return memory ? memset(memory, 0, floats * sizeof(float)) : NULL;
}

sw_status sw_ripples_create(const sw_ripples_def *def, sw_ripples **ripples, sw_error *error)
{
    sw_ripples_def full = sw_ripples_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    def = &full;
    SW_TRY(check_def(def, error));
    sw_ripples *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    const uint32_t stride = (def->side + SW_LANES - 1) / SW_LANES * SW_LANES;
    made->def = *def;
    made->isa = sw_isa_best();
    made->first[0] = made->first[1] = -(int64_t)(def->side / 2);
    made->grid = (sw_ripple_grid){
        .present = zeroed_vectors((size_t)stride * def->side),
        .previous = zeroed_vectors((size_t)stride * def->side),
        .keep = zeroed_vectors(stride),
        .side = def->side,
        .stride = stride,
        .courant_squared = (float)(courant_number(def) * courant_number(def)),
    };
    if (!made->grid.present || !made->grid.previous || !made->grid.keep) {
        sw_ripples_destroy(made);
        return sw_fail_memory(error);
    }
    fill_keeps(def, made->grid.keep);
    *ripples = made;
    return SW_OK;
}

void sw_ripples_destroy(sw_ripples *ripples)
{
    if (ripples) {
        sw_aligned_free(ripples->grid.present);
        sw_aligned_free(ripples->grid.previous);
        sw_aligned_free(ripples->grid.keep);
        free(ripples);
    }
}

/* Sample (c, r) takes what (c + dx, r + dz) held. The border stays flat. */
static void shift(const sw_ripple_grid *grid, float *heights, int64_t dx, int64_t dz)
{
    const int64_t inner = (int64_t)grid->side - 2;
    const int64_t kept = inner - llabs(dx);
    const int64_t start = dx < 0 ? 1 - dx : 1;
    for (int64_t i = 0; i < inner; i++) {
        const int64_t row = dz < 0 ? inner - i : 1 + i;
        float *to = heights + row * grid->stride;
        if (kept <= 0 || row + dz < 1 || row + dz > inner) {
            memset(to, 0, grid->side * sizeof *to);
            continue;
        }
        memmove(to + start, to + dz * grid->stride + start + dx, (size_t)kept * sizeof *to);
        memset(to + (dx < 0 ? 1 : 1 + kept), 0, (size_t)(inner - kept) * sizeof *to);
    }
}

void sw_ripples_scroll(sw_ripples *ripples, double x, double z)
{
    if (!(fabs(x) <= SW_MAX_DISTANCE && fabs(z) <= SW_MAX_DISTANCE)) {
        return;
    }
    const int64_t half = ripples->def.side / 2;
    const int64_t dx = (int64_t)floor(x / ripples->def.spacing + 0.5) - half - ripples->first[0];
    const int64_t dz = (int64_t)floor(z / ripples->def.spacing + 0.5) - half - ripples->first[1];
    if (dx != 0 || dz != 0) {
        shift(&ripples->grid, ripples->grid.present, dx, dz);
        shift(&ripples->grid, ripples->grid.previous, dx, dz);
        ripples->first[0] += dx;
        ripples->first[1] += dz;
    }
}

/* A world column in samples from the window's first; false if it is outside. */
static bool locate(const sw_ripples *ripples, double x, double z, double at[2])
{
    at[0] = x / ripples->def.spacing - (double)ripples->first[0];
    at[1] = z / ripples->def.spacing - (double)ripples->first[1];
    const double last = ripples->def.side - 1;
    return at[0] >= 0.0 && at[0] < last && at[1] >= 0.0 && at[1] < last;
}

static bool ripples_on(const sw_ripples *ripples, sw_water_id water)
{
    return ripples->def.water == 0 || ripples->def.water == water;
}

/* Presses a hollow, at rest, with a rim that holds just the water it displaces. */
static void press(sw_ripple_grid *grid, const double at[2], double radius, double depth)
{
    const double inner = grid->side - 2;
    const size_t first_column = (size_t)sw_max(ceil(at[0] - radius), 1.0);
    const size_t last_column = (size_t)sw_min(at[0] + radius, inner);
    const size_t last_row = (size_t)sw_min(at[1] + radius, inner);
    for (size_t row = (size_t)sw_max(ceil(at[1] - radius), 1.0); row <= last_row; row++) {
        for (size_t column = first_column; column <= last_column; column++) {
            const double x = ((double)column - at[0]) / radius;
            const double z = ((double)row - at[1]) / radius;
            const double q = sw_min(x * x + z * z, 1.0);
            const float change = (float)(depth * (1.0 - q) * (1.0 - q) * (4.0 * q - 1.0));
            grid->present[row * grid->stride + column] += change;
            grid->previous[row * grid->stride + column] += change;
        }
    }
}

void sw_ripples_feed(sw_ripples *ripples, const sw_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const sw_event *event = &events[i];
        const bool splash = event->kind == SW_EVENT_SPLASH;
        double at[2];
        if (!(splash || event->kind == SW_EVENT_WAKE) || !ripples_on(ripples, event->water) ||
            !locate(ripples, event->position[0], event->position[2], at)) {
            continue;
        }
        if (ripples->events >= ripples->def.max_events) {
            ripples->overflowed++;
            continue;
        }
        ripples->events++;
        /* The hollow is the inner half of the pressed disc. Clamping also turns NaN into a bound.
         */
        const double radius = 2.0 * event->radius / ripples->def.spacing;
        const double depth = event->speed * (splash ? SPLASH_DEPTH : WAKE_DEPTH);
        press(&ripples->grid, at, sw_clamp(radius, MIN_RADIUS_SAMPLES, MAX_RADIUS_SAMPLES),
              sw_clamp(depth, 0.0, MAX_DEPTH));
    }
}

void sw_ripples_step(sw_ripples *ripples)
{
    sw_ripple_grid *grid = &ripples->grid;
    SW_SIMD_FOR(ripples->isa, sw_ripple_step)(grid);
    float *next = grid->previous;
    grid->previous = grid->present;
    grid->present = next;
    ripples->events = 0;
}

static void add_to_sample(const sw_ripples *ripples, const double at[2], sw_sample *sample)
{
    const double u = at[0] - floor(at[0]);
    const double v = at[1] - floor(at[1]);
    const float *row = ripples->grid.present + (size_t)at[1] * ripples->grid.stride + (size_t)at[0];
    const float *next_row = row + ripples->grid.stride;
    const double rise = row[1] - row[0];
    const double next_rise = next_row[1] - next_row[0];
    const double height = row[0] + rise * u;
    const double across = next_row[0] + next_rise * u - height;
    sample->height += height + across * v;

    /* Slopes add, and a normal is (-slope x, 1, -slope z) times its own y. */
    vec3 tilt = {(float)(rise + (next_rise - rise) * v), 0.0f, (float)across};
    glm_vec3_muladds(tilt, -sample->normal[1] / ripples->def.spacing, sample->normal);
    glm_vec3_normalize(sample->normal);
}

void sw_ripples_add_to_present(const sw_ripples *ripples, const double *xz, size_t count,
                               sw_sample *samples)
{
    for (size_t i = 0; i < count; i++) {
        double at[2];
        if (samples[i].water != 0 && ripples_on(ripples, samples[i].water) &&
            locate(ripples, xz[2 * i], xz[2 * i + 1], at)) {
            add_to_sample(ripples, at, &samples[i]);
        }
    }
}

void sw_ripples_read(const sw_ripples *ripples, sw_ripples_field *field)
{
    const double spacing = ripples->def.spacing;
    *field = (sw_ripples_field){
        .heights = ripples->grid.present,
        .side = ripples->grid.side,
        .stride = ripples->grid.stride,
        .min = {(double)ripples->first[0] * spacing, (double)ripples->first[1] * spacing},
        .spacing = ripples->def.spacing,
        .overflowed = ripples->overflowed,
    };
}
