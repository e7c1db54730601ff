/* Havelock's integral over the directions of a hull's waves, with Michell's (1898) sources left
 * where they lie on the hull, as Hogner (1932) does. That suits beamy hulls and catamarans too. */
#include "kernel/body/sections.h"
#include "kernel/dmath.h"
#include "kernel/simd.h"

enum { DIRECTIONS = 40 };

static void add_row(const float sources[SW_STATIONS], float weight, float totals[SW_STATIONS])
{
    int i = 0;
    for (; i + SW_LANES <= SW_STATIONS; i += SW_LANES) {
        sw_f8_store(sw_f8_load(&totals[i]) + weight * sw_f8_load(&sources[i]), &totals[i]);
    }
    for (; i < SW_STATIONS; i++) {
        totals[i] += weight * sources[i];
    }
}

/* The sources of each station, as one wave train feels them. */
static void weigh_sources(const sw_sections *s, double wavenumber, double across,
                          float totals[SW_STATIONS])
{
    const double layer = wavenumber * (s->whole.max.y - s->whole.min.y) / SW_SOURCE_DEPTHS;
    const double decay = sw_exp(-layer);
    const double turns = across * s->half_beam / (SW_SOURCE_BREADTHS * SW_TAU);
    const double half_sine = sw_sin_turns(0.5 * turns), half_cosine = sw_cos_turns(0.5 * turns);
    const double twice_cosine = 2.0 * (1.0 - 2.0 * half_sine * half_sine);
    /* The mean of the cosine over each strip, by Chebyshev's recurrence. */
    double before = half_cosine * half_sine / (0.5 * turns * SW_TAU), sideways = before;
    for (int out = 0; out < SW_SOURCE_BREADTHS; out++) {
        double weight = sideways * (1.0 - decay) / layer;
        for (int down = 0; down < SW_SOURCE_DEPTHS && fabs(weight) > 1.0e-3; down++) {
            add_row(s->sources[down][out], (float)weight, totals);
            weight *= decay;
        }
        const double next = twice_cosine * sideways - before;
        before = sideways;
        sideways = next;
    }
}

static double square_amplitude(const sw_sections *s, const float totals[SW_STATIONS], double along)
{
    const double turns = along * s->spacing / SW_TAU;
    const double cosine = sw_cos_turns(turns), sine = sw_sin_turns(turns);
    double real = 0.0, imaginary = 0.0;
    for (int i = 0; i < SW_STATIONS; i++) {
        const double turned = real * cosine - imaginary * sine;
        imaginary = real * sine + imaginary * cosine;
        real = turned + totals[i];
    }
    return real * real + imaginary * imaginary;
}

/* The sum is over the tangent of the angle between a wave's course and the hull's. */
double sw_wave_drag(const sw_sections *sections, double froude)
{
    const double base = 1.0 / (froude * froude * (sections->whole.max.x - sections->whole.min.x));
    const double step = (1.0 + 10.0 * froude) / DIRECTIONS;
    double sum = 0.0;
    for (int i = 0; i < DIRECTIONS; i++) {
        const double tangent = (i + 0.5) * step;
        const double secant = sqrt(1.0 + tangent * tangent);
        float totals[SW_STATIONS] = {0};
        weigh_sources(sections, base * secant * secant, base * secant * tangent, totals);
        sum += square_amplitude(sections, totals, base * secant) * secant * step;
    }
    return 2.0 / SW_PI * base * base * sum;
}
