#include "tests/body/tank.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel/bounds.h"

tank tank_in(sw_world *world, const char *model)
{
    tank t = {.world = world, .step = {sw_world_water(world), sw_world_settings(world), 0}};
    ASSERT_OK(sw_world_need_model(world, model, &t.model, &error));
    t.state = sw_state_default(t.model->id);
    t.extension = sw_extension_default(t.model);
    return t;
}

tank tank_open(const char *water, const char *format, ...)
{
    char keys[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(keys, sizeof keys, format, arguments);
    va_end(arguments);
    return tank_in(test_world("%smodels: {it: {%s}}\n", water, keys), "it");
}

void tank_close(tank *t)
{
    sw_world_destroy(t->world);
}

void tank_step(tank *t)
{
    const sw_body_state from = t->state;
    const sw_extension extension = t->extension;
    const sw_step_job job = {.model = t->model,
                             .from = &from,
                             .load = &t->load,
                             .to = &t->state,
                             .report = &t->report,
                             .extension = &extension,
                             .next_extension = &t->extension};
    sw_step_bodies(&t->step, &job, 1);
    REQUIRE(!(t->report.events & 1U << SW_EVENT_LOST), "lost at tick %d", (int)t->step.tick);
    t->step.tick++;
}

int tank_ticks(const tank *t, double seconds)
{
    return (int)lround(seconds * t->step.settings->tick_rate);
}

void tank_run(tank *t, double seconds)
{
    for (int i = tank_ticks(t, seconds); i > 0; i--) {
        tank_step(t);
    }
}

void tank_turn(tank *t, sw_v3 axis, double degrees)
{
    const sw_v3 u = sw_v3_scale(sw_v3_unit(axis), sw_sin_turns(degrees / 720.0));
    const sw_quat turn = {u.x, u.y, u.z, sw_cos_turns(degrees / 720.0)};
    sw_quat_storef(sw_quat_mul(turn, sw_quat_loadf(t->state.rotation)), t->state.rotation);
}

sw_v3 tank_axis(const tank *t, sw_v3 axis)
{
    return sw_quat_rotate(sw_quat_loadf(t->state.rotation), axis);
}

double tank_tilt(const tank *t)
{
    const sw_v3 up = tank_axis(t, (sw_v3){0, 1, 0});
    return atan2(hypot(up.x, up.z), up.y) * 180.0 / SW_PI;
}

double tank_speed(const tank *t)
{
    return sw_v3_length(sw_v3_loadf(t->state.velocity));
}

double tank_spin(const tank *t)
{
    return sw_v3_length(sw_v3_loadf(t->state.spin));
}

sw_sample tank_water(const tank *t)
{
    sw_sample sample;
    sw_water_points(t->step.water, (sw_time){t->step.tick, 0}, 0, t->state.position, 1, &sample);
    return sample;
}

sw_load tank_force(const tank *t, sw_force_kind kind)
{
    sw_load forces[SW_FORCE_KIND_COUNT];
    sw_step_explain(
        &t->step, &(sw_step_job){.model = t->model, .from = &t->state, .extension = &t->extension},
        forces);
    return forces[kind];
}

sw_immersion tank_displaced(const tank *t)
{
    static sw_v3 vertices[3 * SW_MAX_HULL_TRIANGLES];
    const sw_trimesh *hull = &t->model->def->geometry.hull;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        vertices[i] = sw_v3_loadf(hull->vertices[i]);
    }
    const sw_mesh mesh = {.vertices = vertices,
                          .triangles = hull->triangles,
                          .vertex_count = hull->vertex_count,
                          .triangle_count = hull->triangle_count};
    const sw_v3 up = sw_quat_unrotate(sw_quat_loadf(t->state.rotation), (sw_v3){0, 1, 0});
    return sw_mesh_immerse(&mesh, (sw_plane){up, -t->state.position[1]});
}

void tank_figure(const char *format, ...)
{
    if (getenv("SEAWAY_FIGURES")) {
        va_list arguments;
        va_start(arguments, format);
        vprintf(format, arguments);
        va_end(arguments);
        putchar('\n');
        fflush(stdout);
    }
}

void tank_point(const char *curve, double x, double found, double reference)
{
    tank_figure("%s: at %g, %.4g for %.4g", curve, x, found, reference);
}
