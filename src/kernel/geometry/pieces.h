/* A model's colliders as convex pieces, ready for the narrow phase. */
#ifndef SW_KERNEL_GEOMETRY_PIECES_H
#define SW_KERNEL_GEOMETRY_PIECES_H

#include "kernel/body/model.h"
#include "kernel/geometry/convex.h"

/* Masks have a bit for each piece. */
typedef struct sw_model_pieces {
    uint32_t blocking, sensors;
    uint32_t sensed;      /* what sensors feel: the blocking ones, or a point if it has no shapes */
    double thickness;     /* the least of those, in metres */
    double roundness;     /* the greatest radius of a curved piece, or 0 */
    uint32_t first_shape; /* the owner's number for its first piece: see sw_closest_points */
    uint32_t count;
    sw_convex at[];
} sw_model_pieces;

/* NULL if memory ran out. */
sw_model_pieces *sw_model_pieces_create(const sw_model *model);
void sw_model_pieces_destroy(sw_model_pieces *pieces);

/* What a piece is made from: a collider, or for a model with none a point at its centre of mass. */
sw_collider sw_model_piece_collider(const sw_model *model, uint32_t piece);

#endif
