#include "tests/import/shape/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "content/shape/primitive.h"
#include "kernel/dmath.h"

static sw_world *latest;

static sw_status parse(sw_world **world, sw_error *error, const char *format, va_list arguments)
    SW_PRINTF(3, 0);

static sw_status parse(sw_world **world, sw_error *error, const char *format, va_list arguments)
{
    char keys[4096], text[4200];
    vsnprintf(keys, sizeof keys, format, arguments);
    snprintf(text, sizeof text, "seaway: 1\nmodels:\n  m: {%s}\n", keys);
    return sw_world_parse(text, strlen(text), test_scratch_path("world.yaml"), world, error);
}

sw_status shape_try(sw_world **world, sw_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const sw_status status = parse(world, error, format, arguments);
    va_end(arguments);
    return status;
}

const sw_geometry *shape_compile(const char *format, ...)
{
    sw_world_destroy(latest);
    sw_error error;
    va_list arguments;
    va_start(arguments, format);
    const sw_status status = parse(&latest, &error, format, arguments);
    va_end(arguments);
    REQUIRE(status == SW_OK, "%s", error.message);
    return &shape_model()->def->geometry;
}

const sw_model *shape_model(void)
{
    return sw_world_model(latest, sw_world_find_model(latest, "m"));
}

bool shape_warned(const char *text)
{
    const char *warning;
    for (size_t i = 0; (warning = sw_world_warning(latest, i)); i++) {
        if (strstr(warning, text)) {
            return true;
        }
    }
    return false;
}

const char *shape_write_obj(const char *name, const sw_mesh *mesh)
{
    const char *path = test_scratch_path(name);
    FILE *file = fopen(path, "w");
    REQUIRE(file, "cannot write %s", path);
    for (const sw_v3 *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        fprintf(file, "v %.9g %.9g %.9g\n", v->x, v->y, v->z);
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t];
        fprintf(file, "f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
    fclose(file);
    return path;
}

const sw_geometry *shape_compile_mesh(sw_mesh *mesh)
{
    shape_write_obj("m.obj", mesh);
    sw_mesh_free(mesh);
    return shape_compile("shapes: [{mesh: m.obj}]");
}

void shape_add_box(sw_mesh *mesh, sw_v3 min, sw_v3 max)
{
    sw_mesh box = sw_collider_mesh(&(sw_collider){.rotation = {0, 0, 0, 1}, .size = {1, 1, 1}});
    ASSERT_OK(sw_mesh_status(&box, &error));
    for (sw_v3 *v = box.vertices; v < box.vertices + box.vertex_count; v++) {
        *v = (sw_v3){(v->x < 0 ? min : max).x, (v->y < 0 ? min : max).y, (v->z < 0 ? min : max).z};
    }
    sw_mesh_append(mesh, &box);
    sw_mesh_free(&box);
}

void shape_add_quad(sw_mesh *mesh, sw_v3 corner, sw_v3 u, sw_v3 v)
{
    const uint32_t first = sw_mesh_add_vertex(mesh, corner);
    sw_mesh_add_vertex(mesh, sw_v3_add(corner, u));
    sw_mesh_add_vertex(mesh, sw_v3_add(sw_v3_add(corner, u), v));
    sw_mesh_add_vertex(mesh, sw_v3_add(corner, v));
    sw_mesh_add_triangle(mesh, first, first + 1, first + 2);
    sw_mesh_add_triangle(mesh, first, first + 2, first + 3);
}

void shape_drop_above(sw_mesh *mesh, double y)
{
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        if (sw_mesh_corner(mesh, t, 0).y + sw_mesh_corner(mesh, t, 1).y +
                sw_mesh_corner(mesh, t, 2).y >
            3 * y) {
            sw_mesh_drop_triangle(mesh, t);
        }
    }
    sw_mesh_compact(mesh);
}

void shape_add_torus(sw_mesh *mesh, uint32_t around, uint32_t across)
{
    const uint32_t base = mesh->vertex_count;
    for (uint32_t u = 0; u < around; u++) {
        for (uint32_t v = 0; v < across; v++) {
            const double a = SW_TAU * u / around, b = SW_TAU * v / across;
            sw_mesh_add_vertex(mesh, (sw_v3){(3 + cos(b)) * cos(a), sin(b), (3 + cos(b)) * sin(a)});
            const uint32_t here = base + u * across, next = base + (u + 1) % around * across;
            const uint32_t w = (v + 1) % across;
            sw_mesh_add_triangle(mesh, here + v, here + w, next + w);
            sw_mesh_add_triangle(mesh, here + v, next + w, next + v);
        }
    }
}

sw_mesh shape_hull(const sw_geometry *geometry)
{
    sw_mesh mesh = {0};
    sw_mesh_append_stored(&mesh, &geometry->hull);
    return mesh;
}
