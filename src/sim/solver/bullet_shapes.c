/* Solids as Bullet's shapes. */
#include <SharedMemory/PhysicsClientC_API.h>
#include <stdlib.h>

#include "sim/solver/bullet.h"

/* Bullet's capsules and cylinders lie along z, and ours along y. */
static const sw_quat z_to_y = {-0.70710678118654752, 0.0, 0.0, 0.70710678118654752};

/* One command has one buffer of vertices, and every convex piece reads it from the start, so a
 * piece also takes in the vertices of those before it. Each piece is therefore stored about its own
 * middle, 2^14 times larger than the one before, and is given the scale that undoes that. The
 * earlier pieces shrink to a speck inside it. Sixteen such steps fit the range of a float. */
enum { PIECE_STEP_BITS = 14, FIRST_PIECE_BITS = -105 };

typedef struct builder {
    sw_bullet *bullet;
    b3SharedMemoryCommandHandle command;
    SW_LIST_OF(double) vertices;
    int pieces;
} builder;

static sw_v3 middle_of(const sw_trimesh *mesh)
{
    sw_v3 sum = {0};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        sum = sw_v3_add(sum, sw_v3_loadf(mesh->vertices[i]));
    }
    return sw_v3_scale(sum, 1.0 / mesh->vertex_count);
}

static int add_piece(builder *b, const sw_trimesh *mesh, sw_frame *frame)
{
    if (!SW_LIST_ROOM(b->vertices, 3 * (size_t)mesh->vertex_count) || !b->vertices.at) {
        b->bullet->failed = true;
        return -1;
    }
    const sw_v3 middle = middle_of(mesh);
    const double scale = ldexp(1.0, FIRST_PIECE_BITS + PIECE_STEP_BITS * b->pieces++);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        sw_v3_store(sw_v3_scale(sw_v3_sub(sw_v3_loadf(mesh->vertices[i]), middle), scale),
                    &b->vertices.at[b->vertices.count]);
        b->vertices.count += 3;
    }
    frame->origin = sw_frame_to_world(*frame, middle);
    const double undo[3] = {1.0 / scale, 1.0 / scale, 1.0 / scale};
    return b3CreateCollisionShapeAddConvexMesh(b->bullet->client, b->command, undo, b->vertices.at,
                                               (int)(b->vertices.count / 3));
}

/* Gives the child's index, and adjusts the frame in which it must lie. */
static int add_child(builder *b, const sw_collider *collider, sw_frame *frame)
{
    double size[3];
    sw_v3_store(sw_v3_loadf(collider->size), size);
    switch (collider->kind) {
    case SW_COLLIDER_BOX:
        return b3CreateCollisionShapeAddBox(b->command, size);
    case SW_COLLIDER_SPHERE:
        return b3CreateCollisionShapeAddSphere(b->command, size[0]);
    case SW_COLLIDER_CAPSULE:
        frame->rotation = sw_quat_mul(frame->rotation, z_to_y);
        return b3CreateCollisionShapeAddCapsule(b->command, size[0], 2.0 * size[1]);
    case SW_COLLIDER_CYLINDER:
        frame->rotation = sw_quat_mul(frame->rotation, z_to_y);
        return b3CreateCollisionShapeAddCylinder(b->command, size[0], 2.0 * size[1]);
    default:
        return add_piece(b, &collider->mesh, frame);
    }
}

static void place_child(b3SharedMemoryCommandHandle command, int child, sw_frame frame)
{
    const double position[3] = {frame.origin.x, frame.origin.y, frame.origin.z};
    const double rotation[4] = {frame.rotation.x, frame.rotation.y, frame.rotation.z,
                                frame.rotation.w};
    b3CreateCollisionShapeSetChildTransform(command, child, position, rotation);
}

static void add_colliders(builder *b, const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    const sw_frame principal = {sw_v3_load(model->center_of_mass),
                                sw_quat_loadf(model->principal_axes)};
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        const sw_collider *collider = &geometry->colliders[i];
        sw_frame frame = {sw_v3_loadf(collider->at), sw_quat_loadf(collider->rotation)};
        const int child = collider->sensor ? -1 : add_child(b, collider, &frame);
        if (child >= 0) {
            place_child(b->command, child, sw_frame_within(principal, frame));
        }
    }
}

int sw_bullet_add_shape(sw_bullet *bullet, const sw_solver_solid *solid)
{
    if (solid->kind != SW_SOLID_PAD && !(solid->model && sw_model_is_solid(solid->model))) {
        return -1;
    }
    builder b = {.bullet = bullet, .command = b3CreateCollisionShapeCommandInit(bullet->client)};
    if (solid->kind == SW_SOLID_PAD) {
        b3CreateCollisionShapeAddSphere(b.command, SW_PAD_RADIUS);
    } else {
        add_colliders(&b, solid->model);
    }
    free(b.vertices.at);
    void *status = sw_bullet_submit(bullet, b.command, CMD_CREATE_COLLISION_SHAPE_COMPLETED);
    return status ? b3GetStatusCollisionShapeUniqueId(status) : -1;
}
