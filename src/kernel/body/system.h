/* The equation of one step, per kilogram and in the principal frame:
 *
 *     (own inertia + matrix) * change = impulse
 *
 * `change` is that of velocity, then spin. The matrix holds added mass and the implicit part of
 * every resistance. It is a sum of squares, so the equation always has a stable answer. */
#ifndef SW_KERNEL_BODY_SYSTEM_H
#define SW_KERNEL_BODY_SYSTEM_H

#include "kernel/body/inertia.h"
#include "kernel/body/lanes.h"

#define SW_MATRIX_SIZE 21
#define SW_ENTRY(row, column) ((row) * ((row) + 1) / 2 + (column)) /* row >= column */

typedef struct sw_system {
    sw_f8 matrix[SW_MATRIX_SIZE];
    sw_f8 impulse[SW_FREEDOMS];
} sw_system;

/* Vector by vector, which is several times faster than the string store of an initialiser. */
SW_INLINE void sw_system_clear(sw_system *system)
{
    SW_UNROLLED
    for (int i = 0; i < SW_MATRIX_SIZE; i++) {
        system->matrix[i] = system->impulse[i % SW_FREEDOMS] = (sw_f8){0};
    }
}

/* Adds an impulse along `direction` at a point with that lever, and an inertia that resists any
 * change in that point's speed along it. */
SW_INLINE void sw_system_add_along(sw_system *system, sw_vec8 direction, sw_vec8 lever,
                                   sw_f8 impulse, sw_f8 inertia)
{
    const sw_f8 axis[SW_FREEDOMS] = {direction.x, direction.y, direction.z,
                                     lever.x,     lever.y,     lever.z};
    SW_UNROLLED
    for (int row = 0; row < SW_FREEDOMS; row++) {
        const sw_f8 weighted = inertia * axis[row];
        system->impulse[row] += impulse * axis[row];
        SW_UNROLLED
        for (int column = 0; column <= row; column++) {
            system->matrix[SW_ENTRY(row, column)] += weighted * axis[column];
        }
    }
}

/* `first` is 0 for a push and 3 for a twist. */
SW_INLINE void sw_system_add_impulse(sw_system *system, int first, sw_vec8 impulse)
{
    system->impulse[first] += impulse.x;
    system->impulse[first + 1] += impulse.y;
    system->impulse[first + 2] += impulse.z;
}

/* Resists `motion`, a velocity or a spin as `first` says, at the end of the step. */
SW_INLINE void sw_system_resist(sw_system *system, int first, sw_vec8 motion, sw_vec8 inertia)
{
    sw_system_add_impulse(system, first, sw_vec8_sub((sw_vec8){0}, sw_vec8_mul(motion, inertia)));
    system->matrix[SW_ENTRY(first, first)] += inertia.x;
    system->matrix[SW_ENTRY(first + 1, first + 1)] += inertia.y;
    system->matrix[SW_ENTRY(first + 2, first + 2)] += inertia.z;
}

/* Adds an impulse at a point, and a mass there that is the same in every direction. */
SW_INLINE void sw_system_add_at(sw_system *system, sw_vec8 point, sw_vec8 impulse, sw_f8 mass)
{
    sw_f8 *m = system->matrix;
    const sw_vec8 moment = sw_vec8_scale(point, mass);
    const sw_vec8 squares = sw_vec8_mul(moment, point);
    sw_system_add_impulse(system, 0, impulse);
    sw_system_add_impulse(system, 3, sw_vec8_cross(point, impulse));
    m[SW_ENTRY(0, 0)] += mass;
    m[SW_ENTRY(1, 1)] += mass;
    m[SW_ENTRY(2, 2)] += mass;
    m[SW_ENTRY(3, 1)] -= moment.z;
    m[SW_ENTRY(3, 2)] += moment.y;
    m[SW_ENTRY(4, 0)] += moment.z;
    m[SW_ENTRY(4, 2)] -= moment.x;
    m[SW_ENTRY(5, 0)] -= moment.y;
    m[SW_ENTRY(5, 1)] += moment.x;
    m[SW_ENTRY(3, 3)] += squares.y + squares.z;
    m[SW_ENTRY(4, 4)] += squares.x + squares.z;
    m[SW_ENTRY(5, 5)] += squares.x + squares.y;
    m[SW_ENTRY(4, 3)] -= moment.x * point.y;
    m[SW_ENTRY(5, 3)] -= moment.x * point.z;
    m[SW_ENTRY(5, 4)] -= moment.y * point.z;
}

SW_INLINE void sw_system_multiply(const sw_system *system, const sw_f8 change[SW_FREEDOMS],
                                  sw_f8 product[SW_FREEDOMS])
{
    for (int row = 0; row < SW_FREEDOMS; row++) {
        product[row] = (sw_f8){0};
        for (int column = 0; column < SW_FREEDOMS; column++) {
            const int entry = row >= column ? SW_ENTRY(row, column) : SW_ENTRY(column, row);
            product[row] += system->matrix[entry] * change[column];
        }
    }
}

/* The whole inertia as L D L^T. */
typedef struct sw_factors {
    sw_f8 lower[SW_MATRIX_SIZE]; /* but for its diagonal of ones */
    sw_f8 inverse_pivots[SW_FREEDOMS];
} sw_factors;

/* No pivot is truly less than the body's own inertia, so holding it there undoes only rounding. */
SW_INLINE void sw_system_solve(const sw_system *system, const sw_f8 own[SW_FREEDOMS],
                               sw_factors *factors, sw_f8 change[SW_FREEDOMS])
{
    sw_f8 *lower = factors->lower;
    sw_f8 *inverse_pivots = factors->inverse_pivots;
    SW_UNROLLED
    for (int row = 0; row < SW_FREEDOMS; row++) {
        sw_f8 scaled[SW_FREEDOMS];
        sw_f8 pivot = own[row] + system->matrix[SW_ENTRY(row, row)];
        change[row] = system->impulse[row];
        SW_UNROLLED
        for (int column = 0; column < row; column++) {
            scaled[column] = system->matrix[SW_ENTRY(row, column)];
            SW_UNROLLED
            for (int k = 0; k < column; k++) {
                scaled[column] -= scaled[k] * lower[SW_ENTRY(column, k)];
            }
            lower[SW_ENTRY(row, column)] = scaled[column] * inverse_pivots[column];
            pivot -= scaled[column] * lower[SW_ENTRY(row, column)];
            change[row] -= lower[SW_ENTRY(row, column)] * change[column];
        }
        inverse_pivots[row] = 1.0F / sw_f8_max(pivot, own[row]);
    }
    SW_UNROLLED
    for (int row = SW_FREEDOMS - 1; row >= 0; row--) {
        change[row] *= inverse_pivots[row];
        SW_UNROLLED
        for (int k = row + 1; k < SW_FREEDOMS; k++) {
            change[row] -= lower[SW_ENTRY(k, row)] * change[k];
        }
    }
}

#endif
