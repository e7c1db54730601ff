#include "tests/kernel/water/support.h"

#include <stdio.h>
#include <stdlib.h>

int test_size(int quick, int full)
{
    return getenv("SEAWAY_FULL_SIZE") ? full : quick;
}

sw_world *ocean_world(const char *sea)
{
    return test_world("seas: {sea: %s}\nwater: [" OCEAN "]", sea);
}

const char *test_terrain(double (*ground)(double x, double z))
{
    static uint8_t bytes[129][129][2];
    for (int row = 0; row < 129; row++) {
        for (int column = 0; column < 129; column++) {
            const double y =
                fmin(fmax(ground(4.0 * column - 256.0, 4.0 * row - 256.0), -40.0), 40.0);
            const long sample = lround((y + 40.0) / 80.0 * 65535.0);
            bytes[row][column][0] = (uint8_t)sample;
            bytes[row][column][1] = (uint8_t)(sample >> 8);
        }
    }
    test_scratch_file("bed.r16", bytes, sizeof bytes);
    return "terrain: {heightmap: bed.r16, min: [-256, -40, -256], max: [256, 40, 256]}\n";
}

sw_status parse_world(const char *text, sw_error *error)
{
    sw_world *world = NULL;
    const sw_status status = sw_world_parse(text, strlen(text), "w.yaml", &world, error);
    sw_world_destroy(world);
    return status;
}

sw_change change_of(sw_change_kind kind, uint64_t tick, const char *water)
{
    sw_change change = sw_command_default(SW_COMMAND_CHANGE_WATER).as.change;
    change.kind = kind;
    change.tick = tick;
    snprintf(change.water, sizeof change.water, "%s", water);
    return change;
}

sw_status apply_change(sw_world *world, const sw_change *change, sw_error *error)
{
    SW_TRY(sw_world_add_change(world, change, error));
    return sw_world_commit(world, error);
}

void use_isa(sw_world *world, sw_isa isa)
{
    sw_water_use_isa((sw_water *)sw_world_water(world), isa);
}

double height_at(const sw_world *world, uint64_t tick, double x, double z)
{
    double height;
    sw_water_heights(sw_world_water(world), at_tick(tick), 0, (double[]){x, z}, 1, &height);
    return height;
}

sw_sample column_at(const sw_world *world, uint64_t tick, double x, double z)
{
    sw_sample sample;
    sw_water_columns(sw_world_water(world), at_tick(tick), 0, (double[]){x, z}, 1, &sample);
    return sample;
}

sw_sample point_at(const sw_world *world, uint64_t tick, double x, double y, double z)
{
    sw_sample sample;
    sw_water_points(sw_world_water(world), at_tick(tick), 0, (double[]){x, y, z}, 1, &sample);
    return sample;
}

const char *water_of(const sw_world *world, sw_sample sample)
{
    return sample.water ? sw_water_name(sw_world_water(world), sample.water) : "none";
}

const sw_sea_def *find_sea(const sw_world *world, const char *name)
{
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        if (item->kind == SW_ITEM_SEA &&
            strcmp(((const sw_sea_def *)item->value)->name, name) == 0) {
            return item->value;
        }
    }
    abort();
}

void reference_start(reference *sea, double x, double z)
{
    sea->origin[0] = x;
    sea->origin[1] = z;
    sea->count = 0;
}

void reference_add(reference *sea, const sw_sea_def *def, double weight, sw_time time)
{
    const long double tau = 2.0L * M_PIl;
    const long double seconds = (time.tick + time.fraction / 65536.0L) / 60.0L;
    for (const sw_wave_def *wave = def->waves; wave < def->waves + def->wave_count; wave++) {
        const long double k = tau / wave->length;
        const long double dx = cosl(wave->direction * tau / 360.0L);
        const long double dz = sinl(wave->direction * tau / 360.0L);
        const long double omega =
            sqrtl(9.81L * k * (isnan(def->depth) ? 1.0L : tanhl(k * def->depth)));
        const long double phase = k * (dx * sea->origin[0] + dz * sea->origin[1]) -
                                  omega * seconds + wave->phase * tau / 360.0L;
        sea->waves[sea->count++] =
            (__typeof__(sea->waves[0])){{(double)dx, (double)dz},
                                        (double)k,
                                        (double)omega,
                                        (double)fmodl(phase, tau),
                                        weight * wave->amplitude,
                                        weight * wave->amplitude * wave->choppiness,
                                        def->depth};
    }
}

static double angle_of(const reference *sea, size_t i, const double rest[2])
{
    return sea->waves[i].phase +
           sea->waves[i].k * (sea->waves[i].d[0] * (rest[0] - sea->origin[0]) +
                              sea->waves[i].d[1] * (rest[1] - sea->origin[1]));
}

void reference_displace(const reference *sea, const double rest[2], double out[3])
{
    double sum[3] = {0.0, 0.0, 0.0};
    for (size_t i = 0; i < sea->count; i++) {
        const double angle = angle_of(sea, i, rest);
        const double shift = sea->waves[i].shift * sin(angle);
        sum[1] += sea->waves[i].amplitude * cos(angle);
        sum[0] -= shift * sea->waves[i].d[0];
        sum[2] -= shift * sea->waves[i].d[1];
    }
    out[0] = rest[0] + sum[0];
    out[1] = sum[1];
    out[2] = rest[1] + sum[2];
}

/* Fixed-point steps are slow, but sure under the steepness bound. */
double reference_height(const reference *sea, double x, double z, double rest[2])
{
    double at[3];
    do {
        reference_displace(sea, rest, at);
        rest[0] += x - at[0];
        rest[1] += z - at[2];
    } while (fabs(x - at[0]) + fabs(z - at[2]) > 1.0e-5);
    return at[1];
}

void reference_velocity(const reference *sea, const double rest[2], double below, double out[3])
{
    out[0] = out[1] = out[2] = 0.0;
    for (size_t i = 0; i < sea->count; i++) {
        const double k = sea->waves[i].k;
        const double h = sea->waves[i].depth;
        const double sideways = isnan(h) ? exp(-k * below) : cosh(k * (h - below)) / cosh(k * h);
        const double upward = isnan(h) ? exp(-k * below) : sinh(k * (h - below)) / sinh(k * h);
        const double angle = angle_of(sea, i, rest);
        const double speed = sea->waves[i].shift * sea->waves[i].omega * sideways * cos(angle);
        out[0] += speed * sea->waves[i].d[0];
        out[1] += sea->waves[i].amplitude * sea->waves[i].omega * upward * sin(angle);
        out[2] += speed * sea->waves[i].d[1];
    }
}
