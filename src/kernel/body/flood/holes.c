#include "kernel/body/flood/holes.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"
#include "kernel/geometry/trace.h"

#define OUTSIDE_NAME "outside"
#define THICKEST_WALL 0.5 /* metres between two interiors that a hole joins by itself */
#define SKIN_DEPTH 0.1    /* metres from the surface at which a hit still counts as on it */
#define TOUCHING 1.0e-3   /* metres */

/* How far a point is from a box: negative within it. */
static double distance_to(const float min[3], const float max[3], sw_v3 at)
{
    const sw_v3 beyond =
        sw_v3_max(sw_v3_sub(sw_v3_loadf(min), at), sw_v3_sub(at, sw_v3_loadf(max)));
    const double furthest = sw_max(sw_max(beyond.x, beyond.y), beyond.z);
    return furthest > 0.0 ? sw_v3_length(sw_v3_max(beyond, (sw_v3){0})) : furthest;
}

static double shortest_side(const sw_interior *box)
{
    const sw_v3 size = sw_interior_size(box);
    return sw_min(sw_min(size.x, size.y), size.z);
}

/* Whether the model's surface passes close by the point. */
static bool is_on_skin(const sw_model *model, sw_v3 at)
{
    int solid = 0;
    for (int side = 0; side < 6; side++) {
        double step[3] = {0};
        step[side / 2] = side % 2 == 0 ? SKIN_DEPTH : -SKIN_DEPTH;
        solid += sw_model_holds(model, sw_v3_add(at, sw_v3_load(step)));
    }
    return solid > 0 && solid < 6;
}

/* A box only roughly fits a curved hull, so a hole may lie some way from its walls. Where the box
 * stands out of the hull, as at a bow, one `on_skin` may lie anywhere in it. */
static sw_status check_wall(const sw_traits *traits, int32_t index, sw_v3 at, bool on_skin,
                            float area, sw_error *error)
{
    const sw_interior *box = &traits->interiors[index];
    const double distance = distance_to(box->min, box->max, at);
    const double reach = sw_max(THICKEST_WALL, (distance > 0.0 ? 0.5 : 0.25) * shortest_side(box));
    if (fabs(distance) > reach + TOUCHING && !(on_skin && distance < 0.0)) {
        return sw_fail(error, SW_INVALID,
                       "at: it is %.3g m %s interiors[%d]; put it within %.3g m of a wall",
                       fabs(distance), distance > 0.0 ? "outside" : "inside", index, reach);
    }
    const double largest_wall = sw_interior_capacity(box) / shortest_side(box);
    if (area > (float)largest_wall) {
        return sw_fail(error, SW_INVALID,
                       "area: %g m2 is more than the largest wall of interiors[%d], which has %g",
                       area, index, largest_wall);
    }
    return SW_OK;
}

/* Whether two boxes lie face to face, with the point in the wall between them. */
static bool in_wall_between(const sw_interior *a, const sw_interior *b, sw_v3 at)
{
    double point[3];
    sw_v3_store(at, point);
    int parted_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double start = sw_max(a->min[axis], b->min[axis]);
        const double end = sw_min(a->max[axis], b->max[axis]);
        if (start - end > THICKEST_WALL || point[axis] < sw_min(start, end) - TOUCHING ||
            point[axis] > sw_max(start, end) + TOUCHING) {
            return false;
        }
        parted_axes += start - end > -TOUCHING;
    }
    return parted_axes == 1;
}

static sw_status find_interior(const sw_traits *traits, const char *key, const char *name,
                               int32_t *index, sw_error *error)
{
    for (*index = 0; *index < (int32_t)traits->interior_count; ++*index) {
        if (strcmp(traits->interiors[*index].name, name) == 0) {
            return SW_OK;
        }
    }
    return sw_fail(error, SW_NOT_FOUND, "%s: the model has no interior named \"%s\"", key, name);
}

static sw_status find_other_side(const sw_traits *traits, const char *to, sw_hole *hole,
                                 sw_error *error)
{
    const sw_v3 at = sw_v3_loadf(hole->at);
    hole->to = SW_OUTSIDE;
    if (to[0] == '\0') {
        for (int32_t i = (int32_t)traits->interior_count; i-- > 0;) {
            if (i != hole->interior &&
                in_wall_between(&traits->interiors[hole->interior], &traits->interiors[i], at)) {
                hole->to = i;
            }
        }
    } else if (strcmp(to, OUTSIDE_NAME) != 0) {
        SW_TRY(find_interior(traits, "to", to, &hole->to, error));
        if (hole->to == hole->interior) {
            return sw_fail(error, SW_INVALID, "to: a hole cannot lead to its own interior");
        }
        return check_wall(traits, hole->to, at, false, hole->area, error);
    }
    return SW_OK;
}

static sw_status place_in(const sw_model *model, int32_t interior, sw_v3 at, bool on_skin,
                          float area, const char *to, sw_hole *hole, sw_error *error)
{
    const double clear = distance_to(model->outer.min, model->outer.max, at);
    if (clear > 0.05 + 0.01 * model->outer.radius) {
        return sw_fail(error, SW_INVALID, "at: it is %.3g m clear of the body; put it on the hull",
                       clear);
    }
    SW_TRY(check_wall(&model->def->traits, interior, at, on_skin, area, error));
    *hole = (sw_hole){.area = area, .interior = interior};
    sw_v3_storef(at, hole->at);
    return find_other_side(&model->def->traits, to, hole, error);
}

static int32_t nearest_interior(const sw_traits *traits, sw_v3 at)
{
    int32_t nearest = 0;
    double least = INFINITY;
    for (int32_t i = 0; i < (int32_t)traits->interior_count; i++) {
        const double distance = distance_to(traits->interiors[i].min, traits->interiors[i].max, at);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

sw_status sw_hole_place(const sw_model *model, sw_v3 at, float area, const char *interior,
                        const char *to, sw_hole *hole, sw_error *error)
{
    const sw_traits *traits = &model->def->traits;
    if (traits->interior_count == 0) {
        return sw_fail(error, SW_INVALID, "the model \"%s\" has no interior for a hole to flood",
                       model->def->name);
    }
    int32_t index = nearest_interior(traits, at);
    if (interior[0] != '\0') {
        SW_TRY(find_interior(traits, "interior", interior, &index, error));
    }
    return place_in(model, index, at, is_on_skin(model, at), area, to, hole, error);
}

static sw_status check_name(const sw_traits *traits, uint32_t index, sw_error *error)
{
    const char *name = traits->interiors[index].name;
    if (strcmp(name, OUTSIDE_NAME) == 0) {
        return sw_fail(error, SW_INVALID,
                       "interiors[%u].name: \"%s\" stands for the water around the hull; choose "
                       "another",
                       index, name);
    }
    for (uint32_t i = 0; name[0] != '\0' && i < index; i++) {
        if (strcmp(traits->interiors[i].name, name) == 0) {
            return sw_fail(error, SW_INVALID, "interiors[%u].name: interiors[%u] is also \"%s\"",
                           index, i, name);
        }
    }
    return SW_OK;
}

static bool draws_from(const sw_pump *pump, const sw_interior *box)
{
    return isnan(pump->at[0]) || distance_to(box->min, box->max, sw_v3_loadf(pump->at)) <= TOUCHING;
}

static sw_status check_pumps(const sw_interior *box, uint32_t index, sw_error *error)
{
    static const char problem[] = "it is outside the interior; put it between min and max";
    for (uint32_t i = 0; i < box->pump_count; i++) {
        if (!draws_from(&box->pumps[i], box)) {
            return sw_fail(error, SW_INVALID, "interiors[%u].pumps[%u].at: %s", index, i, problem);
        }
    }
    if (box->ballast && !draws_from(box->ballast, box)) {
        return sw_fail(error, SW_INVALID, "interiors[%u].ballast.at: %s", index, problem);
    }
    return SW_OK;
}

static sw_status add_stated_holes(sw_model *model, uint32_t index, sw_error *error)
{
    const sw_interior *box = &model->def->traits.interiors[index];
    if (box->hole_count > 0 && !model->holes &&
        !(model->holes = malloc(SW_MAX_STATED_HOLES * sizeof *model->holes))) {
        return sw_fail_memory(error);
    }
    for (uint32_t i = 0; i < box->hole_count; i++) {
        if (model->hole_count == SW_MAX_STATED_HOLES) {
            return sw_fail(error, SW_LIMIT, "interiors[%u].holes[%u]: a model has at most %d holes",
                           index, i, SW_MAX_STATED_HOLES);
        }
        const sw_stated_hole *hole = &box->holes[i];
        sw_error problem;
        if (place_in(model, (int32_t)index, sw_v3_loadf(hole->at), false, hole->area, hole->to,
                     &model->holes[model->hole_count++], &problem) != SW_OK) {
            return sw_fail(error, SW_INVALID, "interiors[%u].holes[%u].%s", index, i,
                           problem.message);
        }
    }
    return SW_OK;
}

sw_status sw_model_place_holes(sw_model *model, sw_error *error)
{
    const sw_traits *traits = &model->def->traits;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        const sw_interior *box = &traits->interiors[i];
        SW_TRY(check_name(traits, i, error));
        SW_TRY(check_pumps(box, i, error));
        SW_TRY(add_stated_holes(model, i, error));
        model->takes_water |= box->hole_count > 0 || box->open || box->ballast || box->fill > 0.0F;
    }
    return SW_OK;
}

static bool joins_the_same(const sw_hole *a, const sw_hole *b)
{
    return (a->interior == b->interior && a->to == b->to) ||
           (a->interior == b->to && a->to == b->interior);
}

static double distance_from(const sw_hole *hole, sw_v3 at)
{
    return sw_v3_distance(sw_v3_loadf(hole->at), at);
}

static void remove_made_hole(sw_flood *flood, uint32_t index)
{
    memmove(&flood->holes[index], &flood->holes[index + 1],
            (--flood->hole_count - index) * sizeof *flood->holes);
    flood->holes[flood->hole_count] = (sw_hole){0};
}

/* The nearest of the first `count` that joins the same spaces, or NULL. */
static sw_hole *nearest_alike(sw_flood *flood, uint32_t count, const sw_hole *hole)
{
    const sw_v3 at = sw_v3_loadf(hole->at);
    sw_hole *nearest = NULL;
    for (sw_hole *other = flood->holes; other < flood->holes + count; other++) {
        if (joins_the_same(other, hole) &&
            (!nearest || distance_from(other, at) < distance_from(nearest, at))) {
            nearest = other;
        }
    }
    return nearest;
}

static void merge(sw_hole *into, const sw_hole *hole)
{
    const double area = (double)into->area + hole->area;
    sw_v3_storef(sw_v3_lerp(sw_v3_loadf(into->at), sw_v3_loadf(hole->at), hole->area / area),
                 into->at);
    into->area = (float)sw_min(area, SW_MAX_HOLE_AREA);
}

/* Merges the closest two that join the same spaces. False if no two do. */
static bool make_room(sw_flood *flood)
{
    sw_hole *into = NULL;
    uint32_t merged = 0;
    double least = INFINITY;
    for (uint32_t i = 1; i < flood->hole_count; i++) {
        sw_hole *other = nearest_alike(flood, i, &flood->holes[i]);
        const double distance =
            other ? distance_from(other, sw_v3_loadf(flood->holes[i].at)) : INFINITY;
        if (distance < least) {
            least = distance;
            into = other;
            merged = i;
        }
    }
    if (into) {
        merge(into, &flood->holes[merged]);
        remove_made_hole(flood, merged);
    }
    return into != NULL;
}

sw_status sw_flood_add_hole(sw_flood *flood, const sw_hole *hole, sw_error *error)
{
    const bool is_full = flood->hole_count == SW_MAX_MADE_HOLES;
    sw_hole *nearest = is_full ? nearest_alike(flood, flood->hole_count, hole) : NULL;
    if (nearest) {
        merge(nearest, hole);
        return SW_OK;
    }
    if (is_full && !make_room(flood)) {
        return sw_fail(error, SW_LIMIT,
                       "a body keeps %d holes that commands made, and this one and its own all "
                       "join different spaces; patch one first",
                       SW_MAX_MADE_HOLES);
    }
    flood->holes[flood->hole_count++] = *hole;
    return SW_OK;
}

sw_status sw_flood_patch(sw_flood *flood, const sw_model *model, sw_v3 at, double radius,
                         sw_error *error)
{
    const uint32_t stated = model->hole_count;
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < stated + flood->hole_count; i++) {
        const double distance =
            distance_from(i < stated ? &model->holes[i] : &flood->holes[i - stated], at);
        if (distance < least && !(i < stated && flood->patched >> i & 1)) {
            least = distance;
            nearest = i;
        }
    }
    if (isinf(least)) {
        return sw_fail(error, SW_NOT_FOUND, "the body has no hole to patch");
    }
    if (least > radius) {
        return sw_fail(error, SW_NOT_FOUND,
                       "no hole is within %g m of that point; the nearest is %.3g m away", radius,
                       least);
    }
    if (nearest < stated) {
        flood->patched |= 1U << nearest;
    } else {
        remove_made_hole(flood, nearest - stated);
    }
    return SW_OK;
}

static bool fits(const sw_hole *hole, const sw_model *model)
{
    const int32_t count = (int32_t)model->def->traits.interior_count;
    return hole->interior < count && hole->to < count;
}

uint32_t sw_flood_list_holes(const sw_flood *flood, const sw_model *model,
                             sw_hole holes[SW_MAX_HOLES])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->hole_count; i++) {
        if (!(flood->patched >> i & 1)) {
            holes[count++] = model->holes[i];
        }
    }
    for (uint32_t i = 0; i < flood->hole_count; i++) {
        if (fits(&flood->holes[i], model)) {
            holes[count++] = flood->holes[i];
        }
    }
    return count;
}

bool sw_flood_fit(sw_flood *flood, const sw_model *model)
{
    const uint32_t stated = (uint32_t)((1ULL << model->hole_count) - 1);
    bool fitted = (flood->patched & ~stated) == 0;
    flood->patched &= stated;
    for (uint32_t i = model->def->traits.interior_count; i < SW_MAX_INTERIORS; i++) {
        fitted = fitted && flood->water[i] == 0 && flood->displaced[i] == 0;
        flood->water[i] = flood->displaced[i] = 0;
    }
    for (uint32_t i = flood->hole_count; i-- > 0;) {
        if (!fits(&flood->holes[i], model)) {
            remove_made_hole(flood, i);
            fitted = false;
        }
    }
    flood->density = sw_flood_has_water(flood) ? flood->density : 0.0F;
    return fitted;
}
