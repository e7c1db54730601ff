#include "import/shape/source.h"

#include "kernel/bounds.h"

#define A_SIZE .min = SW_MIN_SHAPE_SIZE, .max = SW_MAX_SHAPE_REACH

static const sw_field round_fields[] = {
    {SW_MEMBER(sw_round_source, radius, F32), .required = true, A_SIZE},
    {SW_MEMBER(sw_round_source, height, F32), .required = true, A_SIZE},
};

static sw_status check_capsule(void *value, uint64_t given, sw_error *error)
{
    const sw_round_source *capsule = value;
    (void)given;
    if (capsule->height < 2.0f * capsule->radius) {
        return sw_fail(error, SW_INVALID,
                       "height: includes both caps, so it must be at least twice the radius");
    }
    return SW_OK;
}

static const sw_schema capsule_schema = {SW_SCHEMA(sw_round_source, round_fields),
                                         .check = check_capsule};
static const sw_schema cylinder_schema = {SW_SCHEMA(sw_round_source, round_fields)};

static const sw_field point_fields[] = {{SW_BARE(double[3], F64), SW_WITHIN(SW_MAX_SHAPE_REACH)}};
static const sw_schema point_schema = {SW_SCHEMA(double[3], point_fields)};

static const sw_field node_fields[] = {{SW_BARE(const char *, TEXT), .max = 1000}};
static const sw_schema node_schema = {SW_SCHEMA(const char *, node_fields)};

#define NODE_NAMES(member, key)                                                                    \
    SW_LIST(sw_shape_source, file.nodes.member.at, file.nodes.member.count, key, &node_schema),    \
        .max = SW_MAX_NODE_NAMES, .broadcast = true

static const char *const up_axes[] = {"y", "z", "x", "-y", "-z", "-x", NULL};

static const sw_field shape_fields[] = {
    {SW_MEMBER(sw_shape_source, box, F32), .broadcast = true, A_SIZE},
    {SW_MEMBER(sw_shape_source, sphere, F32), A_SIZE},
    {SW_MEMBER(sw_shape_source, capsule, OPTION), .schema = &capsule_schema},
    {SW_MEMBER(sw_shape_source, cylinder, OPTION), .schema = &cylinder_schema},
    {SW_LIST(sw_shape_source, points, point_count, "convex", &point_schema), .max = 65536},
    {SW_MEMBER(sw_shape_source, mesh, PATH)},
    {SW_MEMBER(sw_shape_source, convex_around, PATH)},
    {SW_MEMBER(sw_shape_source, box_around, PATH)},
    {NODE_NAMES(picked, "nodes")},
    {NODE_NAMES(left_out, "without")},
    {SW_MEMBER(sw_shape_source, up, ENUM), .choices = up_axes},
    {SW_MEMBER(sw_shape_source, scale, F64), .broadcast = true, SW_WITHIN(1.0e6),
     .fallback = {1, 1, 1}},
    {SW_MEMBER(sw_shape_source, at, F32), SW_WITHIN(SW_MAX_SHAPE_REACH)},
    {SW_MEMBER(sw_shape_source, rotation, F32), SW_ROTATION},
    {SW_MEMBER(sw_shape_source, sensor, BOOL)},
    {SW_MEMBER(sw_shape_source, buoyant, BOOL), .fallback = {1}},
};

static sw_status check_shape(void *value, uint64_t given, sw_error *error);

static const sw_schema shape_schema = {SW_SCHEMA(sw_shape_source, shape_fields),
                                       .check = check_shape};

static sw_status choose_kind(sw_shape_source *shape, uint64_t given, sw_error *error)
{
    const char *stated = NULL;
    for (int kind = 0; kind < SW_SHAPE_KIND_COUNT; kind++) {
        const char *key = shape_fields[kind].key;
        if (!sw_schema_given(&shape_schema, given, key)) {
            continue;
        }
        if (stated) {
            return sw_fail(error, SW_INVALID,
                           "%s: this shape is already a %s; list each shape on its own", key,
                           stated);
        }
        stated = key;
        shape->kind = (sw_shape_kind)kind;
    }
    if (!stated) {
        return sw_fail(error, SW_INVALID,
                       "a shape needs one of box, sphere, capsule, cylinder, convex, mesh, "
                       "convex_around and box_around");
    }
    return SW_OK;
}

static sw_status check_shape(void *value, uint64_t given, sw_error *error)
{
    sw_shape_source *shape = value;
    SW_TRY(choose_kind(shape, given, error));
    const sw_node_choice *nodes = &shape->file.nodes;
    if (sw_node_choice_is_stated(nodes) && !sw_shape_path(shape)) {
        return sw_fail(error, SW_INVALID, "%s: chooses parts of a mesh file, and a %s has none",
                       nodes->picked.count > 0 ? "nodes" : "without",
                       shape_fields[shape->kind].key);
    }
    if (sw_schema_given(&shape_schema, given, "nodes") && nodes->picked.count == 0) {
        return sw_fail(error, SW_INVALID, "nodes: picks nothing; leave it out for the whole file");
    }
    shape->file.ignore_up = sw_schema_given(&shape_schema, given, "up");
    const char *misplaced = shape->file.ignore_up ? "up" : NULL;
    for (int axis = 0; axis < 3; axis++) {
        if (shape->scale[axis] == 0.0) {
            return sw_fail(error, SW_INVALID, "scale: must not be 0; a negative one mirrors");
        }
        /* A primitive is its own mirror image. */
        misplaced = fabs(shape->scale[axis]) != 1.0 ? "scale" : misplaced;
    }
    if (misplaced && shape->kind < SW_SHAPE_CONVEX) {
        return sw_fail(error, SW_INVALID,
                       "%s: applies to meshes and points; a %s has its sizes and `rotation`",
                       misplaced, shape_fields[shape->kind].key);
    }
    return SW_OK;
}

const char *sw_shape_path(const sw_shape_source *shape)
{
    if (shape->mesh) {
        return shape->mesh;
    }
    return shape->convex_around ? shape->convex_around : shape->box_around;
}

static const sw_field geometry_fields[] = {
    {SW_LIST(sw_geometry_source, shapes, shape_count, "shapes", &shape_schema),
     .max = SW_MAX_COLLIDERS},
    {SW_MEMBER(sw_geometry_source, hull, OPTION), .schema = &shape_schema},
};

const sw_schema sw_geometry_source_schema = {SW_SCHEMA(sw_geometry_source, geometry_fields)};
