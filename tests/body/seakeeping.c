/* DTMB 5415 in head waves and in roll, as a model and at full size. */
#include <stdio.h>

#include "tests/body/lofting.h"

#define MODEL_LENGTH 3.048
#define SLOPE 0.025

/* The amplitude of heave over that of the wave, which is met at that frequency of the model's. */
static double heave_response(double length, double froude, double hertz)
{
    const double speed = froude * sqrt(GRAVITY * length);
    const double met = SW_TAU * hertz * sqrt(MODEL_LENGTH / length);
    const double frequency =
        speed > 0.0 ? (sqrt(1.0 + 4.0 * met * speed / GRAVITY) - 1.0) * GRAVITY / (2.0 * speed)
                    : met;
    const double amplitude = SLOPE * GRAVITY / (frequency * frequency);
    char water[256];
    snprintf(water, sizeof water, SEA("waves: [{period: %.9g, amplitude: %.9g, direction: 180}]"),
             SW_TAU / frequency, amplitude);
    tank t = tank_with_destroyer(water, length, "");
    if (!t.model) {
        return NAN;
    }
    const int period = tank_ticks(&t, SW_TAU / met);
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 12 * period; i++) {
        t.state.velocity[0] = (float)speed;
        t.state.velocity[2] = t.state.spin[1] = 0.0f;
        tank_step(&t);
        const double y = sw_body_centre(t.model, &t.state).y;
        low = i < 10 * period ? low : fmin(low, y);
        high = i < 10 * period ? high : fmax(high, y);
    }
    tank_close(&t);
    return 0.5 * (high - low) / amplitude;
}

static void check_heave(double length, double froude, const double (*cases)[2], int count,
                        double most)
{
    char curve[32];
    snprintf(curve, sizeof curve, "heave-%g-%g", length, froude);
    double sum = 0.0;
    for (int i = 0; i < count; i++) {
        const double response = heave_response(length, froude, cases[i][0]);
        if (isnan(response)) {
            return;
        }
        tank_point(curve, cases[i][0], response, cases[i][1]);
        sum += (response - cases[i][1]) * (response - cases[i][1]);
    }
    tank_figure("%g m at Fn %g: rms %.3f", length, froude, sqrt(sum / count));
    ASSERT_NEAR(sqrt(sum / count), 0.0, most);
}

/* Irvine, Longo and Stern (2008). */
TEST_LOOP(stopped_destroyer_heaves_as_in_the_tank, 2)
{
    static const double cases[][2] = {{0.40, 0.885}, {0.585, 0.60}, {0.655, 0.49},
                                      {0.72, 0.29},  {0.855, 0.20}, {0.945, 0.165}};
    check_heave(_i ? 142.0 : MODEL_LENGTH, 0.0, cases, 6, 0.12);
}

TEST_LOOP(destroyer_under_way_heaves_as_in_the_tank, 2)
{
    static const double cases[][2] = {{0.61, 0.995}, {0.81, 0.95}, {0.92, 0.965}, {1.02, 0.975},
                                      {1.12, 0.93},  {1.22, 0.72}, {1.37, 0.355}, {1.56, 0.14}};
    check_heave(_i ? 142.0 : MODEL_LENGTH, 0.28, cases, 8, 0.18);
}

static double roll_of(const tank *t)
{
    return asin(tank_axis(t, (sw_v3){0, 1, 0}).z);
}

TEST_LOOP(destroyer_rolls_slowly_and_long, 2)
{
    tank t = tank_with_destroyer(CALM, 142.0, _i ? ", bilge_keels: {length: 47, height: 0.6}" : "");
    if (!t.model) {
        return;
    }
    const double centre = sw_body_centre(t.model, &t.state).y;
    tank_turn(&t, (sw_v3){1, 0, 0}, 10.0);
    t.state.position[1] += centre - sw_body_centre(t.model, &t.state).y;
    double peaks[4] = {roll_of(&t)}, times[4] = {0.0};
    for (int swing = 1; swing < 4;) {
        const double before = t.state.spin[0];
        tank_step(&t);
        if (before > 0.0 && t.state.spin[0] <= 0.0f && roll_of(&t) > 0.0) {
            peaks[swing] = roll_of(&t);
            times[swing++] = (double)t.step.tick / 60.0;
        }
        REQUIRE(t.step.tick < 6000, "it does not roll");
    }
    const double ratio = log(peaks[0] / peaks[3]) / (3.0 * SW_TAU);
    tank_figure("period %.2f s, damping ratio %.4f", times[3] / 3.0, ratio);
    ASSERT_NEAR(times[3] / 3.0, 10.9, 1.09);
    REQUIRE(ratio >= (_i ? 0.02 : 0.004) && ratio <= (_i ? 0.08 : 0.03), "the ratio is %g", ratio);
    tank_close(&t);
}
