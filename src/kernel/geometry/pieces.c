#include "kernel/geometry/pieces.h"

#include <stdlib.h>

#define POINT_RADIUS 0.001F /* metres */

sw_collider sw_model_piece_collider(const sw_model *model, uint32_t piece)
{
    const sw_geometry *geometry = &model->def->geometry;
    sw_collider point = {
        .kind = SW_COLLIDER_SPHERE, .rotation = {0.0F, 0.0F, 0.0F, 1.0F}, .size = {POINT_RADIUS}};
    sw_v3_storef(sw_v3_load(model->center_of_mass), point.at);
    return geometry->collider_count > 0 ? geometry->colliders[piece] : point;
}

static bool add_piece(sw_model_pieces *pieces, sw_collider collider)
{
    const uint32_t bit = 1U << pieces->count;
    sw_convex *piece = &pieces->at[pieces->count++];
    const bool built = sw_convex_build(&collider, piece);
    if (collider.sensor) {
        pieces->sensors |= bit;
    } else {
        pieces->sensed |= bit;
        if (piece->kind != SW_CONVEX_POLYHEDRON) {
            pieces->roundness = sw_max(pieces->roundness, piece->radius);
        }
        pieces->thickness = sw_min(pieces->thickness, piece->thickness);
    }
    return built;
}

sw_model_pieces *sw_model_pieces_create(const sw_model *model)
{
    const uint32_t colliders = model->def->geometry.collider_count;
    const uint32_t count = colliders > 0 ? colliders : 1;
    sw_model_pieces *pieces = calloc(1, sizeof *pieces + count * sizeof(sw_convex));
    if (!pieces) {
        return NULL;
    }
    pieces->thickness = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        if (!add_piece(pieces, sw_model_piece_collider(model, i))) {
            sw_model_pieces_destroy(pieces);
            return NULL;
        }
    }
    pieces->blocking = colliders > 0 ? pieces->sensed : 0;
    return pieces;
}

void sw_model_pieces_destroy(sw_model_pieces *pieces)
{
    for (uint32_t i = 0; pieces && i < pieces->count; i++) {
        sw_convex_free(&pieces->at[i]);
    }
    free(pieces);
}
