#include "kernel/body/panels.h"

#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/dmath.h"
#include "kernel/error.h"

#define BALL_PANELS 20

/* Shapes that the hull leaves out are seen along each axis in this many strips, of so many cells.
 */
#define STRIPS 8
#define CELLS 64

/* A reduced hull may fall this share of the model's height short of its shapes. */
#define SHORTFALL 0.02

typedef struct builder {
    const sw_model *model;
    sw_panels *panels;
} builder;

static void add_resistance(sw_panels *panels, sw_v3 normal, sw_v3 lever, double area)
{
    const double axis[SW_FREEDOMS] = {normal.x, normal.y, normal.z, lever.x, lever.y, lever.z};
    for (int row = 0; row < SW_FREEDOMS; row++) {
        for (int column = 0; column < SW_FREEDOMS; column++) {
            panels->resistance[row][column] += (float)(area * axis[row] * axis[column]);
        }
    }
}

/* `points` are in the model's frame, and its area counts `weight` times. The wind pushes it at
 * `pivot` unless that is NULL, and never turns a column. */
static void add_panel(const builder *b, const sw_v3 points[3], double weight, const sw_v3 *pivot)
{
    sw_panel_block *block = &b->panels->blocks[b->panels->count / SW_LANES];
    const uint32_t lane = b->panels->count++ % SW_LANES;
    sw_v3 corners[3], levers[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = sw_model_to_principal(b->model, points[i]);
        sw_lane_store(block->corners[i], lane, corners[i]);
    }
    const sw_v3 across = sw_triangle_cross(corners);
    const sw_v3 normal = sw_v3_unit(across);
    const double area = 0.5 * weight * sw_v3_length(across);
    for (int i = 0; i < 3; i++) {
        const sw_v3 at = pivot ? sw_model_to_principal(b->model, *pivot) : corners[i];
        levers[i] = b->model->float_mode == SW_FLOAT_COLUMN ? (sw_v3){0} : sw_v3_cross(at, normal);
    }
    const sw_v3 lever = sw_v3_lerp(sw_v3_lerp(levers[0], levers[1], 0.5), levers[2], 1.0 / 3.0);
    sw_lane_store(block->normal, lane, normal);
    block->area[lane] = (float)area;
    sw_lane_store(block->lever, lane, lever);
    for (int i = 0; i < 3; i++) {
        if (i < 2) {
            sw_lane_store(block->corner_levers[i], lane, sw_v3_sub(levers[i], lever));
        }
        /* The middles of its sides integrate a quadratic exactly. */
        add_resistance(b->panels, normal, sw_v3_lerp(levers[i], levers[(i + 1) % 3], 0.5),
                       area / 3.0);
    }
}

/* An icosahedron with the sphere's area, which resists alike in every direction. */
static void add_ball(const builder *b, sw_v3 centre, double radius)
{
    static const uint8_t faces[BALL_PANELS][3] = {
        {0, 11, 5},  {0, 5, 1},  {0, 1, 7},  {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4},
        {11, 10, 2}, {10, 7, 6}, {7, 1, 8},  {3, 9, 4},  {3, 4, 2},   {3, 2, 6}, {3, 6, 8},
        {3, 8, 9},   {4, 9, 5},  {2, 4, 11}, {6, 2, 10}, {8, 6, 7},   {9, 8, 1}};
    const double golden = 0.5 * (1.0 + sqrt(5.0));
    const double scale = radius * sqrt(SW_PI / (5.0 * sqrt(3.0)));
    sw_v3 vertices[12];
    for (int i = 0; i < 12; i++) {
        double at[3] = {0};
        at[i / 4] = i & 1 ? scale : -scale;
        at[(i / 4 + 1) % 3] = golden * (i & 2 ? -scale : scale);
        vertices[i] = sw_v3_add(centre, sw_v3_load(at));
    }
    for (int i = 0; i < BALL_PANELS; i++) {
        const sw_v3 points[3] = {vertices[faces[i][0]], vertices[faces[i][1]],
                                 vertices[faces[i][2]]};
        add_panel(b, points, 1.0, &centre);
    }
}

static void add_mesh(const builder *b, const sw_trimesh *mesh)
{
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        sw_v3 points[3];
        for (int i = 0; i < 3; i++) {
            points[i] = sw_v3_loadf(mesh->vertices[mesh->triangles[t][i]]);
        }
        add_panel(b, points, 1.0, NULL);
    }
}

/* The boxes of the solid shapes, from some height up. */
typedef struct upperworks {
    sw_bounds boxes[SW_MAX_COLLIDERS];
    uint32_t count;
    float min[3], max[3];
} upperworks;

static void find_upperworks(const sw_model *model, float floor, upperworks *works)
{
    const sw_geometry *geometry = &model->def->geometry;
    works->count = 0;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        sw_bounds box = sw_collider_bounds(&geometry->colliders[i]);
        if (geometry->colliders[i].sensor ||
            box.max[1] <= floor + SHORTFALL * (model->max[1] - model->min[1])) {
            continue;
        }
        box.min[1] = fmaxf(box.min[1], floor);
        for (int axis = 0; axis < 3; axis++) {
            works->min[axis] =
                works->count ? fminf(works->min[axis], box.min[axis]) : box.min[axis];
            works->max[axis] =
                works->count ? fmaxf(works->max[axis], box.max[axis]) : box.max[axis];
        }
        works->boxes[works->count++] = box;
    }
}

static double overlap(const sw_bounds *box, int axis, double from, double size)
{
    return sw_max(sw_min(box->max[axis], from + size) - sw_max(box->min[axis], from), 0.0);
}

/* One two-sided rectangle, with the area and centre of a strip of the boxes' outline along `axis`.
 */
static void add_strip(const builder *b, const upperworks *works, int axis, int strip)
{
    const int up = axis == 1 ? 0 : 1, along = 3 - axis - up;
    const double height = (works->max[up] - works->min[up]) / (double)STRIPS;
    const double width = (works->max[along] - works->min[along]) / (double)CELLS;
    const double bottom = works->min[up] + strip * height;
    double area = 0.0, moment = 0.0;
    for (int cell = 0; cell < CELLS; cell++) {
        const double left = works->min[along] + cell * width;
        double covered = 0.0;
        for (const sw_bounds *box = works->boxes; box < works->boxes + works->count; box++) {
            covered = sw_max(covered,
                             overlap(box, up, bottom, height) * overlap(box, along, left, width));
        }
        area += covered;
        moment += covered * (left + 0.5 * width);
    }
    if (area == 0.0) {
        return;
    }
    sw_v3 corners[4];
    for (int i = 0; i < 4; i++) {
        double at[3];
        at[axis] = 0.5 * (works->min[axis] + works->max[axis]);
        at[up] = bottom + (i & 2 ? height : 0.0);
        at[along] = moment / area + (i & 1 ? 0.5 : -0.5) * area / height;
        corners[i] = sw_v3_load(at);
    }
    add_panel(b, corners, 2.0, NULL);
    add_panel(b, corners + 1, 2.0, NULL);
}

/* A stated hull may leave out masts and deckhouses, and a mesh with no volume has no hull at all.
 */
static void add_upperworks(const builder *b)
{
    const sw_geometry *geometry = &b->model->def->geometry;
    float top = -INFINITY;
    for (uint32_t i = 0; i < geometry->hull.vertex_count; i++) {
        top = fmaxf(top, geometry->hull.vertices[i][1]);
    }
    if (geometry->hull_kind == SW_HULL_SPHERE) {
        top = geometry->primitive.at[1] + geometry->primitive.size[0];
    }
    upperworks works = {0};
    find_upperworks(b->model, top, &works);
    for (int i = 0; works.count > 0 && i < 3 * STRIPS; i++) {
        /* From above, the hull's deck stands for them. */
        if (i / STRIPS != 1 || geometry->hull_kind == SW_HULL_NONE) {
            add_strip(b, &works, i / STRIPS, i % STRIPS);
        }
    }
}

sw_status sw_panels_create(const sw_model *model, sw_panels *panels, sw_error *error)
{
    const sw_geometry *geometry = &model->def->geometry;
    /* Pontoons are the model's shape only if it has no other. */
    const uint32_t pontoons =
        geometry->hull_kind == SW_HULL_NONE && !model->solid ? model->pontoon_count : 0;
    const size_t most =
        geometry->hull.triangle_count + (size_t)(pontoons + 1) * BALL_PANELS + (size_t)6 * STRIPS;
    *panels = (sw_panels){.blocks = calloc(most / SW_LANES + 1, sizeof *panels->blocks)};
    if (!panels->blocks) {
        return sw_fail_memory(error);
    }
    const builder b = {model, panels};
    if (geometry->hull_kind == SW_HULL_SPHERE) {
        add_ball(&b, sw_v3_loadf(geometry->primitive.at), geometry->primitive.size[0]);
    } else {
        add_mesh(&b, &geometry->hull);
    }
    for (uint32_t i = 0; i < pontoons; i++) {
        add_ball(&b, sw_v3_loadf(model->pontoons[i].at), model->pontoons[i].radius);
    }
    add_upperworks(&b);
    return SW_OK;
}
