#include "draw/solids.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/geometry/collision_mesh.h"

#define SEGMENTS 20
#define CAP_RINGS 6
#define TURN 6.283185307179586
#define DECK 0.85 /* the least upward part of a deck's normal */

/* Content has no colours, so a model's name picks one that suits its shape. */
static const uint32_t timber[] = {0xAD814F, 0x9B6F45, 0xB89565};
static const uint32_t bright[] = {0xED6530, 0xF39027, 0xE73F38};
static const uint32_t drums[] = {0x387CC4, 0xCB4B38, 0x3F9B89};
static const uint32_t paints[] = {0xC43F38, 0x305995, 0x308B86, 0xE1AD38};
#define WHITE 0xEAE7DF
#define PICK(palette, seed) ((palette)[(seed) % SW_COUNT(palette)])

typedef struct part {
    sw_solids *to;
    sw_frame frame;
    uint32_t sides, deck; /* colours */
} part;

/* A point of a profile that is turned about y, with its normal. */
typedef struct ring {
    double radius, y, outward, upward;
} ring;

void sw_solids_free(sw_solids *solids)
{
    free(solids->positions.at);
    free(solids->normals.at);
    free(solids->colors.at);
}

static void add_corner(const part *of, sw_v3 position, sw_v3 normal)
{
    sw_solids *to = of->to;
    to->failed = to->failed || !SW_LIST_ROOM(to->positions, 1) || !SW_LIST_ROOM(to->normals, 1) ||
                 !SW_LIST_ROOM(to->colors, 1);
    if (to->failed) {
        return;
    }
    normal = sw_quat_rotate(of->frame.rotation, normal);
    sw_v3_storef(sw_frame_to_world(of->frame, position), to->positions.at[to->positions.count++]);
    sw_v3_storef(normal, to->normals.at[to->normals.count++]);
    const uint32_t rgba = (normal.y > DECK ? of->deck : of->sides) << 8 | 0xFF;
    float *color = to->colors.at[to->colors.count++];
    for (int i = 0; i < 4; i++) {
        color[i] = (float)(rgba >> (24 - 8 * i) & 0xFF) / 255.0F;
    }
}

/* The corners come anticlockwise. */
static void add_face(const part *of, sw_v3 a, sw_v3 b, sw_v3 c)
{
    const sw_v3 cross = sw_triangle_cross((sw_v3[3]){a, b, c});
    if (sw_v3_length(cross) > 0.0) {
        const sw_v3 normal = sw_v3_unit(cross);
        add_corner(of, a, normal);
        add_corner(of, c, normal);
        add_corner(of, b, normal);
    }
}

static void add_indexed(const part *of, float (*vertices)[3], const uint32_t corners[3])
{
    add_face(of, sw_v3_loadf(vertices[corners[0]]), sw_v3_loadf(vertices[corners[1]]),
             sw_v3_loadf(vertices[corners[2]]));
}

static void add_mesh(const part *of, const sw_trimesh *mesh)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        add_indexed(of, mesh->vertices, mesh->triangles[i]);
    }
}

static void add_box(const part *of, const float half[3])
{
    static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    float corners[8][3];
    for (int i = 0; i < 8; i++) {
        for (int axis = 0; axis < 3; axis++) {
            corners[i][axis] = i >> axis & 1 ? half[axis] : -half[axis];
        }
    }
    for (int i = 0; i < 6; i++) {
        add_indexed(of, corners, faces[i]);
        add_indexed(of, corners, (uint32_t[3]){faces[i][0], faces[i][2], faces[i][3]});
    }
}

/* The rings run upwards. */
static void add_lathed(const part *of, const ring *rings, int count)
{
    static const int quad[6][2] = {{0, 0}, {1, 1}, {1, 0}, {0, 0}, {0, 1}, {1, 1}};
    for (int i = 0; i < (count - 1) * SEGMENTS; i++) {
        for (int k = 0; k < 6; k++) {
            const ring *at = &rings[i / SEGMENTS + quad[k][0]];
            const double angle = TURN * ((i + quad[k][1]) % SEGMENTS) / SEGMENTS;
            add_corner(of, (sw_v3){at->radius * cos(angle), at->y, at->radius * sin(angle)},
                       (sw_v3){at->outward * cos(angle), at->upward, at->outward * sin(angle)});
        }
    }
}

static void add_capsule(const part *of, double radius, double half)
{
    ring rings[2 * CAP_RINGS];
    for (int i = 0; i < 2 * CAP_RINGS; i++) {
        const bool upper = i >= CAP_RINGS;
        const double angle = TURN / 4.0 * ((double)(i - upper) / (CAP_RINGS - 1) - 1.0);
        rings[i] = (ring){radius * cos(angle), radius * sin(angle) + (upper ? half : -half),
                          cos(angle), sin(angle)};
    }
    add_lathed(of, rings, 2 * CAP_RINGS);
}

static void add_cylinder(const part *of, double radius, double half)
{
    const ring rings[] = {{0, -half, 0, -1},    {radius, -half, 0, -1}, {radius, -half, 1, 0},
                          {radius, half, 1, 0}, {radius, half, 0, 1},   {0, half, 0, 1}};
    add_lathed(of, rings, SW_COUNT(rings));
}

static part plain_part(sw_solids *to, sw_v3 at, uint32_t color)
{
    return (part){to, {at, sw_quat_loadf((float[4]){0, 0, 0, 1})}, color, color};
}

/* The first part has the model's colour, and the rest are white or timber. */
static void add_shape(sw_solids *to, const sw_collider *shape, uint32_t seed, bool first, bool only)
{
    part of = {to, {sw_v3_loadf(shape->at), sw_quat_loadf(shape->rotation)}, WHITE, WHITE};
    const double radius = shape->size[0], half = shape->size[1];
    const uint32_t wood = PICK(timber, seed);
    switch (shape->kind) {
    case SW_COLLIDER_SPHERE:
    case SW_COLLIDER_CAPSULE:
        of.sides = of.deck = first ? PICK(bright, seed) : wood;
        add_capsule(&of, radius, shape->kind == SW_COLLIDER_CAPSULE ? half : 0.0);
        break;
    case SW_COLLIDER_CYLINDER:
        of.sides = of.deck = first && half <= 3.0 * radius ? PICK(drums, seed) : wood;
        add_cylinder(&of, radius, half);
        break;
    default:
        if (first) {
            of.sides = only && shape->kind == SW_COLLIDER_BOX ? wood : PICK(paints, seed);
            of.deck = wood;
        }
        if (shape->kind == SW_COLLIDER_BOX) {
            add_box(&of, shape->size);
        } else {
            add_mesh(&of, &shape->mesh);
        }
    }
}

sw_v3 sw_sail_tack(const sw_sail *sail)
{
    const double foot = sqrtf(sail->area);
    return sw_v3_add(sw_v3_loadf(sail->at), (sw_v3){foot / 3.0, -2.0 * foot / 3.0, 0.0});
}

void sw_solids_add_sail(sw_solids *solids, const sw_sail *sail)
{
    const double foot = sqrtf(sail->area);
    const part cloth = plain_part(solids, (sw_v3){0}, WHITE);
    add_face(&cloth, (sw_v3){0}, (sw_v3){.y = 2.0 * foot}, (sw_v3){.x = -foot});
}

static void add_mast(sw_solids *to, const sw_sail *sail)
{
    const double luff = 2.0 * sqrtf(sail->area);
    const sw_v3 tack = sw_sail_tack(sail);
    const double top = tack.y + 1.03 * luff;
    const part mast = plain_part(to, (sw_v3){tack.x, top / 2.0, tack.z}, timber[1]);
    add_cylinder(&mast, 0.008 * luff, fabs(top) / 2.0);
}

void sw_solids_add_model(sw_solids *solids, const sw_model *model)
{
    const sw_geometry *geometry = &model->def->geometry;
    const sw_collision_mesh *mesh = model->mesh;
    uint32_t seed = 0;
    for (const char *letter = model->def->name; *letter; letter++) {
        seed = (31 * seed + (uint8_t)*letter) % 9973;
    }
    part whole = plain_part(solids, (sw_v3){0}, PICK(paints, seed));
    whole.deck = PICK(timber, seed);
    for (uint32_t i = 0; mesh && i < mesh->triangle_count; i++) {
        add_indexed(&whole, mesh->vertices, mesh->triangles[i].corners);
    }
    SW_EACH (const sw_collider, shape, geometry->colliders, geometry->collider_count) {
        if (!shape->sensor && !(mesh && shape->kind == SW_COLLIDER_CONVEX)) {
            add_shape(solids, shape, seed, solids->positions.count == 0,
                      geometry->collider_count == 1);
        }
    }
    if (geometry->collider_count == 0 && !mesh) {
        add_mesh(&whole, &geometry->hull);
    }
    const bool shapeless = geometry->collider_count == 0 && solids->positions.count == 0;
    SW_EACH (const sw_pontoon, pontoon, model->pontoons, shapeless ? model->pontoon_count : 0) {
        const part ball = plain_part(solids, sw_v3_loadf(pontoon->at), PICK(bright, seed));
        add_capsule(&ball, pontoon->radius, 0.0);
    }
    SW_EACH (const sw_sail, sail, model->def->traits.sails, model->def->traits.sail_count) {
        add_mast(solids, sail);
    }
}
