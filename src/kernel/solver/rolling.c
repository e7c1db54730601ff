/* Rolling resistance and the friction of a swivel are too slight to need rows. */
#include "kernel/solver/rows.h"

static sw_twist response_to(const sw_solver_body *body, sw_v3 torque)
{
    double parts[SW_FREEDOMS] = {0};
    for (int i = 0; i < SW_FREEDOMS; i++) {
        const double whitened = body->whitening[3][i] * torque.x +
                                body->whitening[4][i] * torque.y + body->whitening[5][i] * torque.z;
        for (int k = 0; k < SW_FREEDOMS; k++) {
            parts[k] += body->whitening[k][i] * whitened;
        }
    }
    return (sw_twist){sw_v3_load(parts), sw_v3_load(parts + 3)};
}

void sw_resist_turning(sw_solver *solver, const uint32_t bodies[2], double most)
{
    sw_solver_body *first = &solver->bodies[bodies[0]], *second = &solver->bodies[bodies[1]];
    const sw_v3 turning = sw_v3_sub(first->unconstrained.angular, second->unconstrained.angular);
    if (most == 0.0 || sw_v3_dot(turning, turning) == 0.0) {
        return;
    }
    const sw_v3 axis = sw_v3_unit(turning);
    const sw_twist responses[2] = {response_to(first, axis), response_to(second, axis)};
    const double weight = sw_v3_dot(axis, sw_v3_add(responses[0].angular, responses[1].angular));
    const double impulse = weight > 0.0 ? sw_min(most, sw_v3_length(turning) / weight) : 0.0;
    first->unconstrained = sw_twist_along(first->unconstrained, responses[0], -impulse);
    second->unconstrained = sw_twist_along(second->unconstrained, responses[1], impulse);
    sw_solver_body_round(first);
    sw_solver_body_round(second);
}
