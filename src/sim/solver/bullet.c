#include "sim/solver/bullet.h"

#include <SharedMemory/PhysicsClientC_API.h>
#include <SharedMemory/PhysicsDirectC_API.h>
#include <string.h>

/* Bullet is given masses this much smaller. That puts a point joint's impulse far below its fixed
 * cap of 500. It also makes inertias too small for Bullet's own gyroscopic term, which it then
 * leaves out; the kernel has applied one already. */
#define MASS_SCALE 0x1p-40

/* Metres of overlap. Boxes make contact only once they overlap, so a little is left alone. Overlap
 * deeper than SPLIT_DEPTH is mended by moving bodies apart without giving them speed. */
#define SLOP 0.0005
#define SPLIT_DEPTH 0.01
#define MENDED_EACH_TICK 0.2
#define WARM_START 0.9
#define SETTLED_SPEED 1.0e-4 /* m/s of change in an iteration, at which the solver stops */
#define SLOWEST_BOUNCE 0.5   /* m/s */

enum { BASE_LINK = -1, STATIC_GROUP = 2 };

void *sw_bullet_submit(sw_bullet *bullet, void *command, int expected)
{
    /* A direct connection answers at once. The call that waits also reads the clock twice. */
    b3SubmitClientCommand(bullet->client, command);
    b3SharedMemoryStatusHandle status = b3ProcessServerStatus(bullet->client);
    if (!status || b3GetStatusType(status) != expected) {
        bullet->failed = true;
        return NULL;
    }
    return status;
}

static void submit(sw_bullet *bullet, b3SharedMemoryCommandHandle command)
{
    sw_bullet_submit(bullet, command, CMD_CLIENT_COMMAND_COMPLETED);
}

/* Bullet's built-in renderer makes a mesh for each new body, which for a ball takes 280 us. Loading
 * a plug-in that is built in only looks up its ID. */
static void unload_renderer(sw_bullet *bullet)
{
    b3SharedMemoryCommandHandle command = b3CreateCustomCommand(bullet->client);
    b3CustomCommandLoadPlugin(command, "tinyRendererPlugin");
    void *status = sw_bullet_submit(bullet, command, CMD_CUSTOM_COMMAND_COMPLETED);
    if (status) {
        const int plugin = b3GetStatusPluginUniqueId(status);
        command = b3CreateCustomCommand(bullet->client);
        b3CustomCommandUnloadPlugin(command, plugin);
        sw_bullet_submit(bullet, command, CMD_CUSTOM_COMMAND_COMPLETED);
    }
}

void sw_bullet_reset(sw_bullet *bullet, double step)
{
    if (!bullet->client) {
        bullet->client = b3ConnectPhysicsDirect();
        unload_renderer(bullet);
    }
    bullet->step = step;
    bullet->failed = false;
    b3SharedMemoryCommandHandle command = b3InitResetSimulationCommand(bullet->client);
    b3InitResetSimulationSetFlags(command, RESET_USE_DISCRETE_DYNAMICS_WORLD);
    sw_bullet_submit(bullet, command, CMD_RESET_SIMULATION_COMPLETED);

    command = b3InitPhysicsParamCommand(bullet->client);
    b3PhysicsParamSetTimeStep(command, step);
    b3PhysicsParamSetContactSlop(command, SLOP);
    b3PhysicsParamSetUseSplitImpulse(command, 1);
    b3PhysicsParamSetSplitImpulsePenetrationThreshold(command, -SPLIT_DEPTH);
    b3PhysicsParamSetDefaultContactERP(command, MENDED_EACH_TICK);
    b3PhysicsParamSetDefaultNonContactERP(command, MENDED_EACH_TICK);
    b3PhysicsParamSetWarmStartingFactor(command, WARM_START);
    b3PhysicsParamSetSolverResidualThreshold(command, SETTLED_SPEED * SETTLED_SPEED);
    b3PhysicsParamSetRestitutionVelocityThreshold(command, SLOWEST_BOUNCE);
    submit(bullet, command);
}

void sw_bullet_close(sw_bullet *bullet)
{
    if (bullet->client) {
        b3DisconnectSharedMemory(bullet->client);
        bullet->client = NULL;
    }
}

int sw_bullet_add_bodies(sw_bullet *bullet, int shape, bool movable, double *positions, int count)
{
    static const double origin[3] = {0.0, 0.0, 0.0};
    static const double upright[4] = {0.0, 0.0, 0.0, 1.0};
    b3SharedMemoryCommandHandle command = b3CreateMultiBodyCommandInit(bullet->client);
    b3CreateMultiBodyBase(command, movable ? MASS_SCALE : 0.0, shape, -1, origin, upright, origin,
                          upright);
    b3CreateMultiBodyUseMaximalCoordinates(command); /* plain rigid bodies */
    b3CreateMultiBodySetBatchPositions(bullet->client, command, positions, count);
    void *status = sw_bullet_submit(bullet, command, CMD_CREATE_MULTI_BODY_COMPLETED);
    return status ? b3GetStatusBodyIndex(status) - (count - 1) : -1;
}

void sw_bullet_set_surface(sw_bullet *bullet, int body, double friction, double restitution)
{
    /* Bullet multiplies the two sides' values, so this makes a contact's their geometric mean. */
    b3SharedMemoryCommandHandle command = b3InitChangeDynamicsInfo(bullet->client);
    b3ChangeDynamicsInfoSetLateralFriction(command, body, BASE_LINK, sqrt(friction));
    b3ChangeDynamicsInfoSetRestitution(command, body, BASE_LINK, sqrt(restitution));
    b3ChangeDynamicsInfoSetLinearDamping(command, body, 0.0);
    b3ChangeDynamicsInfoSetAngularDamping(command, body, 0.0);
    submit(bullet, command);
}

void sw_bullet_make_obstacle(sw_bullet *bullet, int body)
{
    b3SharedMemoryCommandHandle command = b3CollisionFilterCommandInit(bullet->client);
    b3SetCollisionFilterGroupMask(command, body, BASE_LINK, STATIC_GROUP, ~STATIC_GROUP);
    submit(bullet, command);
}

void sw_bullet_set_collides(sw_bullet *bullet, int a, int b, bool collides)
{
    b3SharedMemoryCommandHandle command = b3CollisionFilterCommandInit(bullet->client);
    b3SetCollisionFilterPair(command, a, b, BASE_LINK, BASE_LINK, collides);
    submit(bullet, command);
}

void sw_bullet_set_inertia(sw_bullet *bullet, int body, double mass, const float moments[3])
{
    double scaled[3];
    sw_v3_store(sw_v3_scale(sw_v3_loadf(moments), MASS_SCALE), scaled);
    b3SharedMemoryCommandHandle command = b3InitChangeDynamicsInfo(bullet->client);
    b3ChangeDynamicsInfoSetMass(command, body, BASE_LINK, mass * MASS_SCALE);
    b3ChangeDynamicsInfoSetLocalInertiaDiagonal(command, body, BASE_LINK, scaled);
    b3ChangeDynamicsInfoSetActivationState(command, body, eActivationStateDisableSleeping);
    submit(bullet, command);
}

void sw_bullet_freeze(sw_bullet *bullet, int body)
{
    b3SharedMemoryCommandHandle command = b3InitChangeDynamicsInfo(bullet->client);
    b3ChangeDynamicsInfoSetMass(command, body, BASE_LINK, 0.0);
    b3ChangeDynamicsInfoSetActivationState(command, body, eActivationStateSleep);
    submit(bullet, command);
}

void sw_bullet_place(sw_bullet *bullet, int body, sw_frame frame, const float velocity[3],
                     const float spin[3])
{
    double linear[3] = {velocity[0], velocity[1], velocity[2]};
    double angular[3] = {spin[0], spin[1], spin[2]};
    b3SharedMemoryCommandHandle command = b3CreatePoseCommandInit(bullet->client, body);
    b3CreatePoseCommandSetBasePosition(command, frame.origin.x, frame.origin.y, frame.origin.z);
    b3CreatePoseCommandSetBaseOrientation(command, frame.rotation.x, frame.rotation.y,
                                          frame.rotation.z, frame.rotation.w);
    b3CreatePoseCommandSetBaseLinearVelocity(command, linear);
    b3CreatePoseCommandSetBaseAngularVelocity(command, angular);
    submit(bullet, command);
}

int sw_bullet_add_pivot(sw_bullet *bullet, const int bodies[2], const sw_v3 points[2])
{
    struct b3JointInfo joint;
    memset(&joint, 0, sizeof joint);
    joint.m_jointType = ePoint2PointType;
    sw_v3_store(points[0], joint.m_parentFrame);
    sw_v3_store(points[1], joint.m_childFrame);
    joint.m_parentFrame[6] = 1.0;
    joint.m_childFrame[6] = 1.0;
    b3SharedMemoryCommandHandle command = b3InitCreateUserConstraintCommand(
        bullet->client, bodies[0], BASE_LINK, bodies[1], BASE_LINK, &joint);
    void *status = sw_bullet_submit(bullet, command, CMD_USER_CONSTRAINT_COMPLETED);
    return status ? b3GetStatusUserConstraintUniqueId(status) : -1;
}

void sw_bullet_remove_pivot(sw_bullet *bullet, int pivot)
{
    sw_bullet_submit(bullet, b3InitRemoveUserConstraintCommand(bullet->client, pivot),
                     CMD_REMOVE_USER_CONSTRAINT_COMPLETED);
}

void sw_bullet_step(sw_bullet *bullet, int iterations)
{
    b3SharedMemoryCommandHandle command = b3InitPhysicsParamCommand(bullet->client);
    b3PhysicsParamSetNumSolverIterations(command, iterations);
    submit(bullet, command);
    sw_bullet_submit(bullet, b3InitStepSimulationCommand(bullet->client),
                     CMD_STEP_FORWARD_SIMULATION_COMPLETED);
}

sw_bullet_motion sw_bullet_read(sw_bullet *bullet, int body)
{
    void *status = sw_bullet_submit(bullet, b3RequestActualStateCommandInit(bullet->client, body),
                                    CMD_ACTUAL_STATE_UPDATE_COMPLETED);
    const double *pose = NULL;
    const double *rates = NULL;
    if (!status || !b3GetStatusActualState(status, NULL, NULL, NULL, NULL, &pose, &rates, NULL)) {
        bullet->failed = true;
        return (sw_bullet_motion){0};
    }
    return (sw_bullet_motion){sw_v3_load(pose), sw_v3_load(rates), sw_v3_load(rates + 3)};
}

static int fetch(sw_bullet *bullet, b3SharedMemoryCommandHandle command)
{
    struct b3ContactInformation points = {0};
    if (sw_bullet_submit(bullet, command, CMD_CONTACT_POINT_INFORMATION_COMPLETED)) {
        b3GetContactPointInformation(bullet->client, &points);
    }
    return points.m_numContactPoints;
}

int sw_bullet_fetch_contacts(sw_bullet *bullet, int body)
{
    b3SharedMemoryCommandHandle command = b3InitRequestContactPointInformation(bullet->client);
    b3SetContactFilterBodyA(command, body);
    return fetch(bullet, command);
}

int sw_bullet_fetch_nearest(sw_bullet *bullet, int a, int b, double within)
{
    b3SharedMemoryCommandHandle command = b3InitClosestDistanceQuery(bullet->client);
    b3SetClosestDistanceFilterBodyA(command, a);
    b3SetClosestDistanceFilterBodyB(command, b);
    b3SetClosestDistanceThreshold(command, within);
    return fetch(bullet, command);
}

sw_bullet_point sw_bullet_fetched(const sw_bullet *bullet, int index)
{
    struct b3ContactInformation points;
    b3GetContactPointInformation(bullet->client, &points);
    const struct b3ContactPointData *point = &points.m_contactPointData[index];
    const sw_v3 friction = sw_v3_along(
        sw_v3_scale(sw_v3_load(point->m_linearFrictionDirection1), point->m_linearFrictionForce1),
        sw_v3_load(point->m_linearFrictionDirection2), point->m_linearFrictionForce2);
    return (sw_bullet_point){.bodies = {point->m_bodyUniqueIdA, point->m_bodyUniqueIdB},
                             .position = sw_v3_load(point->m_positionOnBInWS),
                             .normal = sw_v3_load(point->m_contactNormalOnBInWS),
                             .distance = point->m_contactDistance,
                             .force = point->m_normalForce / MASS_SCALE,
                             .friction = sw_v3_scale(friction, 1.0 / MASS_SCALE)};
}
