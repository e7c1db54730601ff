/* Small meshes, and compiled models, for the tests of shapes. */
#ifndef SW_TESTS_IMPORT_SHAPE_SUPPORT_H
#define SW_TESTS_IMPORT_SHAPE_SUPPORT_H

#include "content/shape/measure.h"
#include "content/world.h"
#include "tests/support/test.h"

/* Compiles a world with one model, "m", whose keys are formatted. */
sw_status shape_try(sw_world **world, sw_error *error, const char *format, ...) SW_PRINTF(3, 4);

/* The same, but it must load. The world lasts until the next call. */
const sw_geometry *shape_compile(const char *format, ...) SW_PRINTF(1, 2);

/* That world's model. */
const sw_model *shape_model(void);

/* Whether that world has a warning that holds `text`; "" matches any. */
bool shape_warned(const char *text);

/* Compiles a mesh from an OBJ file, and frees it. */
const sw_geometry *shape_compile_mesh(sw_mesh *mesh);
const char *shape_write_obj(const char *name, const sw_mesh *mesh);

void shape_add_box(sw_mesh *mesh, sw_v3 min, sw_v3 max);

void shape_add_quad(sw_mesh *mesh, sw_v3 corner, sw_v3 u, sw_v3 v);

/* Drops the triangles whose centres lie above y. */
void shape_drop_above(sw_mesh *mesh, double y);

/* A ring about y, with radii 3 and 1. */
void shape_add_torus(sw_mesh *mesh, uint32_t around, uint32_t across);

/* The caller frees it. */
sw_mesh shape_hull(const sw_geometry *geometry);

#endif
