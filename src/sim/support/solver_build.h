/* Names the Bullet build, on which the bits of contacts depend. A recording stores it. */
#ifndef SW_SIM_SUPPORT_SOLVER_BUILD_H
#define SW_SIM_SUPPORT_SOLVER_BUILD_H

#ifdef __x86_64__
#define SW_ARCHITECTURE "x86-64"
#elif defined(__aarch64__)
#define SW_ARCHITECTURE "aarch64"
#else
#define SW_ARCHITECTURE "other"
#endif

#define SW_SOLVER_BUILD "Bullet " SW_BULLET_VERSION " float32 " SW_ARCHITECTURE

#endif
