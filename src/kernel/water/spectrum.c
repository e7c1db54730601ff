/* From a sea as a world file states it to explicit waves. */
#include "kernel/dmath.h"
#include "kernel/random.h"
#include "kernel/water/common.h"
#include "kernel/water/sea.h"

/* The band that is sampled, in units of the peak's frequency, and the steps of its integration. */
#define BAND_LOW 0.6
#define BAND_HIGH 3.5
#define BAND_STEPS 1024
#define BAND_STEP ((BAND_HIGH - BAND_LOW) / BAND_STEPS)

typedef struct spectrum {
    double peak_omega, gamma;
    double depth, gravity;
} spectrum;

/* The probable wave height in the open sea for each force of the WMO's Beaufort scale. */
static double beaufort_height(double force)
{
    static const double heights[] = {0, 0.1, 0.2, 0.6, 1, 2, 3, 4, 5.5, 7, 9, 11.5, 14};
    const int below = (int)sw_clamp(force, 0.0, 11.0);
    return sw_lerp(heights[below], heights[below + 1], force - below);
}

/* Pierson and Moskowitz (1964): a fully developed sea has Tp = 5 sqrt(Hs) on Earth. */
static double developed_period(double height, double gravity)
{
    return sw_max(5.0 * sqrt(height * 9.81 / gravity), 0.3);
}

/* Solves the dispersion relation by bisection. */
static double wave_length(double omega, double depth, double gravity)
{
    double low = omega * omega / gravity;
    if (isnan(depth)) {
        return SW_TAU / low;
    }
    double high = low / sw_tanh(low * depth);
    for (int i = 0; i < 64; i++) {
        const double middle = 0.5 * (low + high);
        *(sw_wave_omega(middle, depth, gravity) < omega ? &low : &high) = middle;
    }
    return SW_TAU / high;
}

/* The factor that makes a spectrum TMA (Bouws et al., 1985), in Thompson and Vincent's form. */
static double depth_factor(const spectrum *s, double omega)
{
    const double w = isnan(s->depth) ? 2.0 : sw_min(omega * sqrt(s->depth / s->gravity), 2.0);
    return w <= 1.0 ? 0.5 * w * w : 1.0 - 0.5 * (2.0 - w) * (2.0 - w);
}

/* JONSWAP (Hasselmann et al., 1973), unscaled, at f times the peak's frequency. With a gamma of 1
 * it is Pierson-Moskowitz. */
static double density(const spectrum *s, double f)
{
    const double f4 = f * f * f * f;
    const double widths = (f - 1.0) / (f <= 1.0 ? 0.07 : 0.09);
    return sw_exp(-1.25 / f4) / (f4 * f) * sw_pow(s->gamma, sw_exp(-0.5 * widths * widths)) *
           depth_factor(s, f * s->peak_omega);
}

/* Running integrals over the band. */
typedef struct integrals {
    double root[BAND_STEPS + 1]; /* of the density's square root */
    double energy[BAND_STEPS + 1];
} integrals;

static void integrate(const spectrum *s, integrals *sums)
{
    sums->root[0] = sums->energy[0] = 0.0;
    for (int i = 0; i < BAND_STEPS; i++) {
        const double here = density(s, BAND_LOW + (i + 0.5) * BAND_STEP);
        sums->root[i + 1] = sums->root[i] + sqrt(here);
        sums->energy[i + 1] = sums->energy[i] + here;
    }
}

typedef struct quantile {
    double frequency, energy_share;
} quantile;

/* Bins hold equal shares of the density's square root. Equal shares of energy would leave no
 * short waves, and equal widths would leave few at the peak. */
static quantile quantile_at(const integrals *sums, double share)
{
    const double wanted = share * sums->root[BAND_STEPS];
    int i = 0;
    while (i < BAND_STEPS - 1 && sums->root[i + 1] < wanted) {
        i++;
    }
    const double t = (wanted - sums->root[i]) / (sums->root[i + 1] - sums->root[i]);
    return (quantile){BAND_LOW + (i + t) * BAND_STEP,
                      sw_lerp(sums->energy[i], sums->energy[i + 1], t) / sums->energy[BAND_STEPS]};
}

/* The mean of a times b, weighted by each wave's share of the energy. */
static double mean_product(const double *shares, const double *a, const double *b, uint32_t count)
{
    double sum = 0.0;
    for (uint32_t i = 0; i < count; i++) {
        sum += shares[i] * a[i] * b[i];
    }
    return sum;
}

/* Takes out of `values` the part that varies as `pattern` does. */
static void remove_pattern(const double *shares, const double *pattern, uint32_t count,
                           double *values)
{
    const double square = mean_product(shares, pattern, pattern, count);
    const double amount =
        square > 1.0e-12 ? mean_product(shares, pattern, values, count) / square : 0.0;
    for (uint32_t i = 0; i < count; i++) {
        values[i] -= amount * pattern[i];
    }
}

/* Deals out the quantiles of a normal distribution (as Tukey's lambda of 0.14), then gives them
 * exactly the stated mean and deviation. The eye follows the short, steep waves, so these are kept
 * from leaning one way while the long ones lean the other. */
static void spread_directions(const sw_sea_source *source, const double *shares, sw_random *random,
                              sw_wave_def *waves)
{
    const uint32_t count = source->count;
    double offsets[SW_MAX_WAVES] = {0};
    double ones[SW_MAX_WAVES] = {0};
    double briskness[SW_MAX_WAVES] = {0}; /* wavenumber times frequency */
    for (uint32_t i = 0; i < count; i++) {
        const double p = (i + 0.5) / count;
        const double k = waves[0].length / waves[i].length;
        const uint32_t other = sw_random_below(random, i + 1);
        offsets[i] = offsets[other];
        offsets[other] = sw_pow(p, 0.14) - sw_pow(1.0 - p, 0.14);
        ones[i] = 1.0;
        briskness[i] = k * sqrt(k);
    }
    remove_pattern(shares, ones, count, offsets);
    if (count > 3) {
        remove_pattern(shares, ones, count, briskness);
        remove_pattern(shares, briskness, count, offsets);
    }
    const double variance = mean_product(shares, offsets, offsets, count);
    const double scale = variance > 1.0e-12 ? source->spread / sqrt(variance) : 0.0;
    for (uint32_t i = 0; i < count; i++) {
        waves[i].direction = source->direction + offsets[i] * scale;
    }
}

static void sample_spectrum(const sw_sea_source *source, double height, double gravity,
                            sw_sea_def *sea)
{
    const double period =
        isnan(source->period) ? developed_period(height, gravity) : source->period;
    const spectrum s = {SW_TAU / period,
                        source->spectrum == SW_SPECTRUM_JONSWAP ? source->gamma : 1.0,
                        source->depth, gravity};
    integrals sums;
    integrate(&s, &sums);
    sw_random random = {source->seed};
    double shares[SW_MAX_WAVES] = {0};
    sea->wave_count = source->count;
    for (uint32_t i = 0; i < source->count; i++) {
        const double bins = source->count;
        shares[i] = quantile_at(&sums, (i + 1) / bins).energy_share -
                    quantile_at(&sums, i / bins).energy_share;
        /* Frequencies off a regular pattern keep the sea from repeating. */
        const double within = sw_random_between(&random, 0.25, 0.75);
        const double f =
            source->count > 1 ? quantile_at(&sums, (i + within) / bins).frequency : 1.0;
        const double length = wave_length(f * s.peak_omega, source->depth, gravity);
        sea->waves[i] =
            (sw_wave_def){.length = sw_clamp(length, SW_MIN_WAVE_LENGTH, SW_MAX_WAVE_LENGTH),
                          .amplitude = height / 4.0 * sqrt(2.0 * shares[i]),
                          .phase = sw_random_between(&random, 0.0, 360.0),
                          .choppiness = source->choppiness};
    }
    spread_directions(source, shares, &random, sea->waves);

    const double steepness = sw_sea_steepness(sea);
    for (uint32_t i = 0; steepness > SW_MAX_STEEPNESS && i < source->count; i++) {
        sea->waves[i].choppiness *= SW_MAX_STEEPNESS / steepness;
    }
}

static void complete_waves(const sw_sea_source *source, double gravity, sw_sea_def *sea)
{
    sea->wave_count = source->wave_count;
    for (uint32_t i = 0; i < source->wave_count; i++) {
        sw_wave_def wave = source->waves[i].wave;
        if (isnan(wave.length)) {
            wave.length = wave_length(SW_TAU / source->waves[i].period, source->depth, gravity);
        }
        wave.direction = isnan(wave.direction) ? source->direction : wave.direction;
        wave.choppiness = isnan(wave.choppiness) ? source->choppiness : wave.choppiness;
        sea->waves[i] = wave;
    }
}

sw_status sw_sea_compile(const sw_sea_source *source, double gravity, sw_sea_def *sea,
                         sw_error *error)
{
    if (source->wave_count > SW_MAX_WAVES || source->count > SW_MAX_WAVES) {
        return sw_fail(error, SW_LIMIT, "a sea has at most %d waves", SW_MAX_WAVES);
    }
    sea->depth = source->depth;
    sea->wave_count = 0;
    if (isnan(source->beaufort) && source->spectrum == SW_SPECTRUM_NONE) {
        complete_waves(source, gravity, sea);
    } else {
        const double height =
            isnan(source->beaufort) ? source->height : beaufort_height(source->beaufort);
        if (height > 0.0) {
            sample_spectrum(source, height, gravity, sea);
        }
    }
    return sw_sea_check(sea, error);
}
