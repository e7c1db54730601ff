/* Vectors in tests: comparing them, and drawing them from a seed. */
#ifndef SW_TESTS_SUPPORT_VECTORS_H
#define SW_TESTS_SUPPORT_VECTORS_H

#include "kernel/random.h"
#include "kernel/vec.h"
#include "tests/support/test.h"

/* `tolerance` comes first, so that the expected vector can be written as a compound literal. */
#define ASSERT_WITHIN(tolerance, actual, ...)                                                      \
    do {                                                                                           \
        const sw_v3 got_ = (actual);                                                               \
        const sw_v3 wanted_ = (__VA_ARGS__);                                                       \
        REQUIRE(sw_v3_distance(got_, wanted_) <= (tolerance),                                      \
                "%s is (%.9g, %.9g, %.9g), not (%.9g, %.9g, %.9g) +- %g", #actual, got_.x, got_.y, \
                got_.z, wanted_.x, wanted_.y, wanted_.z, (double)(tolerance));                     \
    } while (0)

/* In the cube that reaches so far from the origin. */
static inline sw_v3 any_point(sw_random *random, double reach)
{
    const double x = sw_random_between(random, -reach, reach);
    const double y = sw_random_between(random, -reach, reach);
    return (sw_v3){x, y, sw_random_between(random, -reach, reach)};
}

static inline sw_v3 any_direction(sw_random *random)
{
    return sw_v3_unit(any_point(random, 1.0));
}

static inline sw_quat any_rotation(sw_random *random)
{
    const sw_v3 v = any_point(random, 1.0);
    return sw_quat_unit((sw_quat){v.x, v.y, v.z, sw_random_between(random, -1.0, 1.0)});
}

#endif
