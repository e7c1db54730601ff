#include "kernel/dmath.h"

#include <math.h>

/* ln 2 in two parts; the first has enough trailing zeros that its multiples are exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

/* The sine of `turns` plus `quarters` quarter turns, by Taylor series about the nearest quarter. */
static double shifted_sine(double turns, unsigned quarters)
{
    if (!isfinite(turns)) {
        return NAN;
    }
    const double reduced = turns - floor(turns + 0.5);
    const double nearest = floor(reduced * 4.0 + 0.5);
    const double x = (reduced - nearest * 0.25) * SW_TAU;
    const unsigned quadrant = (unsigned)(nearest + 4.0) + quarters;
    const int odd = quadrant % 2 == 0;
    double sum = 1.0;
    for (int n = 16 + odd; n > 1; n -= 2) {
        sum = 1.0 - sum * (x * x / (n * (n - 1)));
    }
    sum = odd ? sum * x : sum;
    return quadrant & 2 ? 0.0 - sum : sum;
}

double sw_sin_turns(double turns)
{
    return shifted_sine(turns, 0);
}

double sw_cos_turns(double turns)
{
    return shifted_sine(turns, 1);
}

/* x + s x^3/3 + s^2 x^5/5 + ...: atanh for s = 1 and atan for s = -1. For |x| < 0.2. */
static double odd_series(double x, double s)
{
    double sum = 0.0;
    for (int n = 23; n > 0; n -= 2) {
        sum = 1.0 / n + sum * (s * x * x);
    }
    return sum * x;
}

double sw_atan2_turns(double y, double x)
{
    const double across = fabs(x);
    const double up = fabs(y);
    if (across == 0.0 && up == 0.0) {
        return 0.0;
    }
    double tangent = up < across ? up / across : across / up;
    for (int halving = 0; halving < 2; halving++) {
        tangent /= 1.0 + sqrt(1.0 + tangent * tangent);
    }
    double turns = odd_series(tangent, -1.0) * (4.0 / SW_TAU);
    turns = up < across ? turns : 0.25 - turns;
    return copysign(x < 0.0 ? 0.5 - turns : turns, y);
}

/* e^x - 1 for |x| < 0.35. */
static double small_expm1(double x)
{
    double sum = 0.0;
    for (int n = 14; n > 0; n--) {
        sum = (1.0 + sum) * (x / n);
    }
    return sum;
}

double sw_exp(double x)
{
    if (isnan(x)) {
        return x;
    }
    if (fabs(x) > 750.0) {
        return x < 0.0 ? 0.0 : (double)INFINITY;
    }
    const double doublings = floor(x / (LN2_HIGH + LN2_LOW) + 0.5);
    const double rest = (x - doublings * LN2_HIGH) - doublings * LN2_LOW;
    return ldexp(1.0 + small_expm1(rest), (int)doublings);
}

double sw_log(double x)
{
    if (x == 0.0) {
        return -(double)INFINITY;
    }
    if (x < 0.0 || !isfinite(x)) {
        return x < 0.0 ? (double)NAN : x;
    }
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa * mantissa < 0.5) {
        mantissa *= 2.0;
        exponent--;
    }
    const double rest = 2.0 * odd_series((mantissa - 1.0) / (mantissa + 1.0), 1.0);
    return exponent * LN2_HIGH + (exponent * LN2_LOW + rest);
}

double sw_tanh(double x)
{
    const double power = -2.0 * fabs(x);
    const double less_one = power > -0.35 ? small_expm1(power) : sw_exp(power) - 1.0;
    return copysign(less_one / (2.0 + less_one), x);
}

double sw_pow(double x, double y)
{
    return y == 0.0 ? 1.0 : sw_exp(y * sw_log(x));
}
