#include "draw/interiors.h"

#include <stdlib.h>

#include "content/world.h"

#define SEEN_WITHIN 200.0 /* times a body's radius */
#define MOST_SPACES 256
#define INSET 0.002   /* metres, so that a ray along a face of the hull meets it */
#define NO_HULL 0.25F /* the sides cross by this, where a ray misses the hull */

void sw_interiors_free(sw_interiors *interiors)
{
    free(interiors->spaces.at);
    free(interiors->tables.at);
    *interiors = (sw_interiors){0};
}

/* The least and the greatest z at which the line along z through (x, y) meets a mesh. */
static void cross_hull(const sw_trimesh *hull, double x, double y, double span[2])
{
    span[0] = INFINITY;
    span[1] = -INFINITY;
    for (uint32_t i = 0; i < hull->triangle_count; i++) {
        double z = 0.0, area = 0.0, least = INFINITY, most = -INFINITY;
        for (int k = 0; k < 3; k++) {
            const float *a = hull->vertices[hull->triangles[i][(k + 1) % 3]];
            const float *b = hull->vertices[hull->triangles[i][(k + 2) % 3]];
            const double weight = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
            z += weight * hull->vertices[hull->triangles[i][k]][2];
            area += weight;
            least = sw_min(least, weight);
            most = sw_max(most, weight);
        }
        if (area != 0.0 && (least >= 0.0 || most <= 0.0)) {
            span[0] = sw_min(span[0], z / area);
            span[1] = sw_max(span[1], z / area);
        }
    }
}

static double spread_over(double middle, double half, int i, int count)
{
    return middle + (half - INSET) * (2.0 * i / (count - 1) - 1.0);
}

static void take_offsets(const sw_model *model, sw_offsets *table)
{
    const sw_trimesh *hull = &model->def->geometry.hull;
    const sw_interior *box = &model->def->traits.interiors[table->interior];
    sw_v3 min = sw_v3_loadf(box->min), max = sw_v3_loadf(box->max);
    sw_v3 low = hull->vertex_count > 0 ? sw_v3_loadf(hull->vertices[0]) : min;
    sw_v3 high = hull->vertex_count > 0 ? low : max;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        low = sw_v3_min(low, sw_v3_loadf(hull->vertices[i]));
        high = sw_v3_max(high, sw_v3_loadf(hull->vertices[i]));
    }
    min = sw_v3_max(min, low);
    max = sw_v3_min(max, high);
    table->middle = sw_v3_lerp(min, max, 0.5);
    table->half = sw_v3_max(sw_v3_sub(max, table->middle), (sw_v3){INSET, INSET, INSET});
    const sw_v3 middle = table->middle, half = table->half;
    for (int j = 0; j < SW_WATERLINES; j++) {
        for (int i = 0; i < SW_STATIONS; i++) {
            double span[2] = {min.z, max.z};
            if (hull->triangle_count > 0) {
                cross_hull(hull, spread_over(middle.x, half.x, i, SW_STATIONS),
                           spread_over(middle.y, half.y, j, SW_WATERLINES), span);
            }
            const bool met = span[0] <= span[1];
            table->sides[j][i][0] = met ? (float)((span[0] - middle.z) / half.z) : NO_HULL;
            table->sides[j][i][1] = met ? (float)((span[1] - middle.z) / half.z) : -NO_HULL;
        }
    }
}

/* SW_NONE if memory ran out. */
static uint32_t table_of(sw_interiors *interiors, const sw_model *model, uint32_t interior)
{
    for (size_t i = 0; i < interiors->tables.count; i++) {
        const sw_offsets *table = &interiors->tables.at[i];
        if (table->model == model->id && table->interior == interior) {
            return (uint32_t)i;
        }
    }
    if (!SW_LIST_PUSH(interiors->tables, (sw_offsets){.model = model->id, .interior = interior})) {
        return SW_NONE;
    }
    take_offsets(model, &interiors->tables.at[interiors->tables.count - 1]);
    return (uint32_t)interiors->tables.count - 1;
}

static bool add_spaces(sw_interiors *interiors, const sw_replica *replica, const sw_model *model,
                       sw_drawn_body *drawn, sw_v3 eye)
{
    sw_body_detail detail;
    const bool detailed =
        sw_replica_body_detail(replica, &drawn->body, &detail, sizeof detail, NULL) == SW_OK;
    drawn->body.detail = NULL;
    const sw_frame pose = {sw_v3_load(drawn->position), sw_quat_loadf(drawn->rotation)};
    for (uint32_t i = 0; i < model->def->traits.interior_count; i++) {
        sw_dry_space space = {.frame = pose, .offsets = table_of(interiors, model, i)};
        if (space.offsets == SW_NONE) {
            return false;
        }
        const sw_offsets *table = &interiors->tables.at[space.offsets];
        space.frame.origin = sw_frame_to_world(pose, table->middle);
        space.radius = sw_v3_length(table->half);
        space.distance = sw_v3_distance(space.frame.origin, eye) - space.radius;
        /* The level is that in the body's state, from which the drawn pose differs a little. */
        const sw_v3 stated = sw_frame_to_world(sw_frame_of(&drawn->body.state), table->middle);
        space.flooded = detailed && i < detail.interior_count
                            ? detail.interiors[i].level + space.frame.origin.y - stated.y
                            : NAN;
        if (!SW_LIST_PUSH(interiors->spaces, space)) {
            return false;
        }
    }
    return true;
}

static int by_distance(const void *a, const void *b)
{
    const double first = ((const sw_dry_space *)a)->distance;
    const double second = ((const sw_dry_space *)b)->distance;
    return (first > second) - (first < second);
}

bool sw_interiors_gather(sw_interiors *interiors, const sw_world *world, const sw_replica *replica,
                         sw_v3 eye)
{
    interiors->spaces.count = 0;
    sw_drawn_body drawn;
    for (size_t cursor = 0; replica && sw_replica_next_body(replica, &cursor, &drawn);) {
        const sw_model *model = sw_world_model(world, drawn.body.state.model);
        if (model && model->has_interior &&
            sw_v3_distance(sw_v3_load(drawn.position), eye) < SEEN_WITHIN * model->outer.radius &&
            !add_spaces(interiors, replica, model, &drawn, eye)) {
            return false;
        }
    }
    if (interiors->spaces.count > 0) {
        qsort(interiors->spaces.at, interiors->spaces.count, sizeof(sw_dry_space), by_distance);
    }
    if (interiors->spaces.count > MOST_SPACES) {
        interiors->spaces.count = MOST_SPACES;
    }
    return true;
}
