/* Voxel remeshing, for shells too many or too tangled to unite exactly. */
#ifndef SW_IMPORT_SHAPE_RESAMPLE_H
#define SW_IMPORT_SHAPE_RESAMPLE_H

#include "content/shape/mesh.h"

/* Detail finer than this share of the extent along each axis is lost. */
#define SW_RESAMPLED_CELLS 64

/* Replaces closed shells by a surface around the cells of a grid that they fill, with the volume
 * of their union. */
sw_status sw_mesh_resample(sw_mesh *mesh, sw_error *error);

#endif
