#include "sim/contacts/ropes.h"

#define MAX_ITERATIONS 128
#define SETTLED_SPEED 1.0e-5 /* m/s of change in an iteration */

/* A rope that is too long is taken in by this share each tick, and no faster than this. */
#define MENDED_EACH_TICK 0.3
#define FASTEST_MEND 4.0

static double inverse_mass(const sw_solver_solid *solid)
{
    return solid->kind == SW_SOLID_DYNAMIC ? 1.0 / solid->body.mass : 0.0;
}

static sw_v3 spin_from(const sw_solver_solid *solid, sw_v3 twist)
{
    if (solid->kind != SW_SOLID_DYNAMIC) {
        return (sw_v3){0};
    }
    const sw_v3 local = sw_quat_unrotate(solid->frame.rotation, twist);
    const float *moments = solid->body.moments;
    return sw_quat_rotate(solid->frame.rotation, (sw_v3){local.x / moments[0], local.y / moments[1],
                                                         local.z / moments[2]});
}

static void prepare(sw_rope *rope, const sw_solver_solid *solids, double step)
{
    const sw_v3 span = sw_v3_sub(rope->ends[1], rope->ends[0]);
    rope->direction = sw_v3_unit(span);
    double give = 0.0;
    for (int side = 0; side < 2; side++) {
        const sw_solver_solid *solid = &solids[rope->solids[side]];
        rope->arms[side] =
            sw_v3_cross(sw_v3_sub(rope->ends[side], solid->frame.origin), rope->direction);
        rope->turns[side] = spin_from(solid, rope->arms[side]);
        give += inverse_mass(solid) + sw_v3_dot(rope->arms[side], rope->turns[side]);
    }
    rope->mass = 1.0 / give;
    const double slack = rope->length - sw_v3_length(span);
    rope->slack_speed =
        slack >= 0.0 ? slack / step : sw_max(MENDED_EACH_TICK * slack / step, -FASTEST_MEND);
}

static double speed_along(const sw_rope *rope, const sw_solver_solid *solids, int side)
{
    const sw_solver_body *body = &solids[rope->solids[side]].body;
    return sw_v3_dot(sw_v3_loadf(body->velocity), rope->direction) +
           sw_v3_dot(sw_v3_loadf(body->spin), rope->arms[side]);
}

static void apply(const sw_rope *rope, sw_solver_solid *solids, double pull)
{
    for (int side = 0; pull != 0.0 && side < 2; side++) {
        sw_solver_solid *solid = &solids[rope->solids[side]];
        sw_solver_body *body = &solid->body;
        const double impulse = side == 0 ? pull : -pull;
        sw_v3_storef(sw_v3_along(sw_v3_loadf(body->velocity), rope->direction,
                                 impulse * inverse_mass(solid)),
                     body->velocity);
        sw_v3_storef(sw_v3_along(sw_v3_loadf(body->spin), rope->turns[side], impulse), body->spin);
        solid->pushed |= solid->kind == SW_SOLID_DYNAMIC;
    }
}

/* One projected Gauss-Seidel update. Gives the change that it made to the rope's rate of growth. */
static double tighten(sw_rope *rope, sw_solver_solid *solids)
{
    const double excess =
        speed_along(rope, solids, 1) - speed_along(rope, solids, 0) - rope->slack_speed;
    const double pull = sw_max(excess * rope->mass, -rope->impulse);
    rope->impulse += pull;
    apply(rope, solids, pull);
    return fabs(pull) / rope->mass;
}

void sw_ropes_pull(sw_gathering *gathering, double step)
{
    sw_solver_solid *solids = gathering->problem.solids.at;
    for (size_t i = 0; i < gathering->ropes.count; i++) {
        prepare(&gathering->ropes.at[i], solids, step);
        apply(&gathering->ropes.at[i], solids, gathering->ropes.at[i].impulse);
    }
    double change = INFINITY;
    for (int iteration = 0; iteration < MAX_ITERATIONS && change > SETTLED_SPEED; iteration++) {
        change = 0.0;
        for (size_t i = 0; i < gathering->ropes.count; i++) {
            change = sw_max(change, tighten(&gathering->ropes.at[i], solids));
        }
    }
}
