/* Elementary functions with the same bits on every platform. They use only operations that
 * IEEE 754 defines exactly, and are good to a few parts in 10^15. From libm, hashed state may use
 * only the exact functions: sqrt, fabs, floor, ceil, copysign, ldexp and frexp. */
#ifndef SW_KERNEL_DMATH_H
#define SW_KERNEL_DMATH_H

#define SW_PI 3.14159265358979323846
#define SW_TAU (2.0 * SW_PI)

/* Angles are in turns, which reduce exactly. */
double sw_sin_turns(double turns);
double sw_cos_turns(double turns);

/* The angle from +x towards +y, from -0.5 to 0.5 turns. */
double sw_atan2_turns(double y, double x);

double sw_exp(double x);
double sw_log(double x);
double sw_tanh(double x);

/* For x >= 0. */
double sw_pow(double x, double y);

#endif
