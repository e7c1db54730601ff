/* The usual way to find a Gerstner sea's height: fixed-point steps, with the C library's sine. */
#ifndef SW_BENCH_WATER_PEERS_H
#define SW_BENCH_WATER_PEERS_H

#include "kernel/water/define.h"

/* A sea at one time, in floats, so good only near the origin. */
typedef struct peer_sea {
    uint32_t count;
    float kx[SW_MAX_WAVES], kz[SW_MAX_WAVES], phase[SW_MAX_WAVES];
    float shift_x[SW_MAX_WAVES], shift_z[SW_MAX_WAVES], amplitude[SW_MAX_WAVES];
} peer_sea;

/* `count` is a multiple of 16. */
typedef void peer_heights(const peer_sea *sea, int steps, const double *xz, size_t count,
                          double *heights);

peer_sea peer_sea_at(const sw_sea_def *def, double seconds);

/* In double precision, until it converges. */
double peer_exact_height(const sw_sea_def *def, double seconds, double x, double z);

peer_heights peer_scalar_heights;

/* With glibc's libmvec and FMA, at the width of an instruction set that the processor has; NULL for
 * the baseline. */
peer_heights *peer_vector_heights(sw_isa isa);

#endif
