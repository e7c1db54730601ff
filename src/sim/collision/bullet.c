#include "sim/collision/bullet.h"

#include <SharedMemory/PhysicsClientC_API.h>
#include <SharedMemory/PhysicsDirectC_API.h>
#include <stdlib.h>
#include <sys/mman.h>

#define CONNECTION_BYTES ((size_t)64 << 20)
#define MODEL_BYTES ((size_t)4 << 20)
#define TABLE_BYTES 512    /* for each shape, when the tables that list them double */
#define ANY_DISTANCE 1.0e6 /* metres */

/* Bullet's capsules and cylinders lie along z, and ours along y. */
static const sw_quat z_to_y = {-0.70710678118654752, 0.0, 0.0, 0.70710678118654752};

static b3PhysicsClientHandle client_of(sw_bullet *bullet)
{
    return (b3PhysicsClientHandle)bullet;
}

/* Gives the command's status, or NULL unless that is of the expected type. A direct connection
 * answers at once; the call that waits would also read the clock twice. */
static b3SharedMemoryStatusHandle submit(sw_bullet *bullet, b3SharedMemoryCommandHandle command,
                                         int expected)
{
    b3SubmitClientCommand(client_of(bullet), command);
    b3SharedMemoryStatusHandle status = b3ProcessServerStatus(client_of(bullet));
    return status && b3GetStatusType(status) == expected ? status : NULL;
}

/* Bullet does not survive a failed allocation, so room is looked for before each that is large. */
static bool has_room(size_t size)
{
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, size) == 0;
}

sw_bullet *sw_bullet_open(void)
{
    return has_room(CONNECTION_BYTES) ? (sw_bullet *)b3ConnectPhysicsDirect() : NULL;
}

bool sw_bullet_has_room_for_model(size_t shapes)
{
    return has_room(MODEL_BYTES + shapes * TABLE_BYTES);
}

void sw_bullet_close(sw_bullet *bullet)
{
    if (bullet) {
        b3DisconnectSharedMemory(client_of(bullet));
    }
}

static bool add_hull(sw_bullet *bullet, b3SharedMemoryCommandHandle command, const sw_convex *piece)
{
    double(*corners)[3] = calloc(piece->vertex_count, sizeof *corners);
    if (!corners) {
        return false;
    }
    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        sw_v3_store(sw_v3_sub(piece->vertices[i].inner, piece->centre), corners[i]);
    }
    b3CreateCollisionShapeAddConvexMesh(client_of(bullet), command, (const double[]){1.0, 1.0, 1.0},
                                        corners[0], (int)piece->vertex_count);
    free(corners);
    return true;
}

int sw_bullet_add_shape(sw_bullet *bullet, const sw_collider *collider, const sw_convex *piece,
                        sw_quat *rotation)
{
    b3SharedMemoryCommandHandle command = b3CreateCollisionShapeCommandInit(client_of(bullet));
    const double inset = piece->inset;
    double half[3];
    sw_v3_store(sw_v3_sub(sw_v3_loadf(collider->size), (sw_v3){inset, inset, inset}), half);
    *rotation = sw_quat_unit(sw_quat_loadf(collider->rotation));
    switch (collider->kind) {
    case SW_COLLIDER_BOX:
        b3CreateCollisionShapeAddBox(command, half);
        break;
    /* Bullet measures a round shape from its core, whatever its radius. */
    case SW_COLLIDER_SPHERE:
        b3CreateCollisionShapeAddSphere(command, piece->radius);
        break;
    case SW_COLLIDER_CAPSULE:
        *rotation = sw_quat_mul(*rotation, z_to_y);
        b3CreateCollisionShapeAddCapsule(command, piece->radius, 2.0 * piece->half_length);
        break;
    case SW_COLLIDER_CYLINDER:
        *rotation = sw_quat_mul(*rotation, z_to_y);
        b3CreateCollisionShapeAddCylinder(command, half[0], 2.0 * half[1]);
        break;
    case SW_COLLIDER_CONVEX:
        *rotation = (sw_quat){0.0, 0.0, 0.0, 1.0};
        if (!add_hull(bullet, command, piece)) {
            return -1;
        }
        break;
    }
    b3SharedMemoryStatusHandle status =
        submit(bullet, command, CMD_CREATE_COLLISION_SHAPE_COMPLETED);
    return status ? b3GetStatusCollisionShapeUniqueId(status) : -1;
}

/* Bullet works in single precision, so the second shape is put at its origin. Two convex shapes
 * give one point, far below the number at which Bullet reads past its array. */
bool sw_bullet_nearest(sw_bullet *bullet, const int shapes[2], const sw_frame frames[2],
                       sw_v3 *axis, sw_v3 *witness)
{
    const sw_quat a = frames[0].rotation, b = frames[1].rotation;
    double offset[3];
    sw_v3_store(sw_v3_sub(frames[0].origin, frames[1].origin), offset);
    b3SharedMemoryCommandHandle command = b3InitClosestDistanceQuery(client_of(bullet));
    b3SetClosestDistanceFilterCollisionShapeA(command, shapes[0]);
    b3SetClosestDistanceFilterCollisionShapeB(command, shapes[1]);
    b3SetClosestDistanceFilterCollisionShapePositionA(command, offset);
    b3SetClosestDistanceFilterCollisionShapePositionB(command, (const double[]){0.0, 0.0, 0.0});
    b3SetClosestDistanceFilterCollisionShapeOrientationA(command,
                                                         (const double[]){a.x, a.y, a.z, a.w});
    b3SetClosestDistanceFilterCollisionShapeOrientationB(command,
                                                         (const double[]){b.x, b.y, b.z, b.w});
    b3SetClosestDistanceThreshold(command, ANY_DISTANCE);
    struct b3ContactInformation found = {0};
    if (submit(bullet, command, CMD_CONTACT_POINT_INFORMATION_COMPLETED)) {
        b3GetContactPointInformation(client_of(bullet), &found);
    }
    if (found.m_numContactPoints == 0) {
        return false;
    }
    const struct b3ContactPointData *point = found.m_contactPointData;
    const sw_v3 middle =
        sw_v3_lerp(sw_v3_load(point->m_positionOnAInWS), sw_v3_load(point->m_positionOnBInWS), 0.5);
    *axis = sw_v3_unit(sw_v3_load(point->m_contactNormalOnBInWS));
    *witness = sw_v3_add(frames[1].origin, middle);
    return sw_v3_dot(*axis, *axis) > 0.5 && isfinite(sw_v3_dot(middle, middle));
}
