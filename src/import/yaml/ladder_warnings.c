/* Warnings for ladders that nobody could climb. */
#include "import/yaml/loader.h"
#include "kernel/body/proportions.h"
#include "kernel/person/surfaces.h"

#define MOST_CLEARANCE 1.0 /* metres between a ladder and the box around its model's shapes */
#define LEAST_STEEPNESS 0.3

enum { PLACES = 9 }; /* that are tried, from end to end */

static sw_v3 place_on(const sw_ladder *ladder, int place)
{
    return sw_v3_lerp(sw_v3_loadf(ladder->bottom), sw_v3_loadf(ladder->top),
                      place / (PLACES - 1.0));
}

static bool is_solid_at(const sw_model *model, sw_v3 point, double radius)
{
    const sw_upright ball = {point, radius, 0.0};
    const sw_transform unmoved = sw_transform_of((sw_frame){.rotation = {0.0, 0.0, 0.0, 1.0}});
    sw_surfaces set;
    sw_surfaces_begin(&set, ball, 0.0, 0.0, 0.0);
    sw_surfaces_add_model(&set, model, &unmoved, 0);
    bool solid = set.buried > 0.0;
    for (uint32_t i = 0; !solid && i < set.count; i++) {
        sw_gap gap;
        solid = sw_surface_gap(&set.at[i], ball, 0.0, &gap);
    }
    return solid;
}

/* Whether the model fills most of the way up, so many metres out on the ladder's side. */
static bool is_walled(const sw_model *model, const sw_ladder *ladder, double metres)
{
    const sw_v3 up = sw_v3_unit(sw_v3_sub(sw_v3_loadf(ladder->top), sw_v3_loadf(ladder->bottom)));
    const sw_v3 side = sw_v3_loadf(ladder->side);
    const sw_v3 out = sw_v3_unit(sw_v3_along(side, up, -sw_v3_dot(side, up)));
    int solid = 0;
    for (int i = 0; i < PLACES; i++) {
        solid += is_solid_at(model, sw_v3_along(place_on(ladder, i), out, metres), 0.2);
    }
    return solid > PLACES / 2;
}

static void warn_of_ladder(sw_loader *loader, const sw_where *where, const sw_model *model,
                           const sw_ladder *ladder)
{
    double clearance = INFINITY;
    for (int i = 0; i < PLACES; i++) {
        float at[3];
        sw_v3_storef(place_on(ladder, i), at);
        clearance = sw_min(clearance, sw_model_clearance(model, at));
    }
    const sw_v3 along = sw_v3_sub(sw_v3_loadf(ladder->top), sw_v3_loadf(ladder->bottom));
    const sw_where side = sw_where_key(where, "side");
    const bool walled = is_walled(model, ladder, 0.3);
    if (!model->solid) {
        sw_notes_warn(sw_loader_notes_at(loader, where),
                      "nobody can climb it, as the model has no solid shape");
    } else if (clearance > MOST_CLEARANCE) {
        sw_notes_warn(sw_loader_notes_at(loader, where),
                      "is %.3g m from the model's shapes; its ends are in metres, in the model's "
                      "frame",
                      clearance);
    } else if (fabs(sw_v3_unit(along).y) <= LEAST_STEEPNESS) {
        sw_notes_warn(
            sw_loader_notes_at(loader, where),
            "lies nearly level, so nobody can climb it unless its body is turned; y is up");
    } else if (walled && !is_walled(model, ladder, -0.3)) {
        sw_notes_warn(sw_loader_notes_at(loader, &side),
                      "points into the model, so nobody can climb it; point it at the climber, as "
                      "[%.3g, %.3g, %.3g]",
                      0.0 - ladder->side[0], 0.0 - ladder->side[1], 0.0 - ladder->side[2]);
    } else if (walled && is_walled(model, ladder, 0.6)) {
        sw_notes_warn(sw_loader_notes_at(loader, where),
                      "the model's shapes leave no room for a climber; put it on a wall's face, "
                      "with \"side\" pointing away from that");
    }
}

void sw_warn_of_ladders(sw_loader *loader, const sw_where *where, const sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    const sw_where list = sw_where_key(where, "ladders");
    for (uint32_t i = 0; i < traits->ladder_count; i++) {
        const sw_where item = sw_where_item(&list, i);
        warn_of_ladder(loader, &item, model, &traits->ladders[i]);
    }
}
