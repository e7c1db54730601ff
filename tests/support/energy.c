#include "tests/support/energy.h"

#include "content/shape/measure.h"
#include "kernel/bounds.h"

double kinetic_energy(const sw_model *model, const sw_body_state *state)
{
    const sw_quat axes =
        sw_quat_mul(sw_quat_loadf(state->rotation), sw_quat_loadf(model->principal_axes));
    const sw_v3 w = sw_quat_unrotate(axes, sw_v3_loadf(state->spin));
    const sw_v3 v = sw_v3_loadf(state->velocity);
    const float *m = model->moments;
    return (sw_v3_dot(v, v) + m[0] * w.x * w.x + m[1] * w.y * w.y + m[2] * w.z * w.z) / 2.0;
}

/* The integral of depth over the part of a ball that is under water. */
static double ball_moment(double radius, double centre_depth)
{
    const double h = sw_clamp(centre_depth + radius, 0, 2 * radius);
    const double volume = SW_PI * h * h * (radius - h / 3);
    return SW_PI * h * h * h * (radius / 3 - h / 12) + volume * (centre_depth + radius - h);
}

static double hull_moment(const sw_trimesh *hull, sw_v3 up, double origin_depth)
{
    static sw_v3 vertices[3 * SW_MAX_HULL_TRIANGLES];
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        vertices[i] = sw_v3_loadf(hull->vertices[i]);
    }
    const sw_mesh mesh = {.vertices = vertices,
                          .triangles = hull->triangles,
                          .vertex_count = hull->vertex_count,
                          .triangle_count = hull->triangle_count};
    const sw_immersion under = sw_mesh_immerse(&mesh, (sw_plane){up, origin_depth});
    return origin_depth * under.volume - sw_v3_dot(up, under.moment);
}

double displaced_moment(const sw_model *model, const sw_body_state *state, double level)
{
    const sw_geometry *geometry = &model->def->geometry;
    const sw_v3 up = sw_body_up(state);
    const double origin_depth = level - state->position[1];
    const double centre_depth = level - sw_body_centre(model, state).y;
    if (model->float_mode == SW_FLOAT_NONE || centre_depth < -2.0 * model->radius) {
        return 0.0;
    }
    if (model->float_mode == SW_FLOAT_COLUMN) {
        const double height = model->max[1] - model->min[1];
        const double depth = fmax(centre_depth + model->center_of_mass[1] - model->min[1], 0);
        const double wet = fmin(depth, height);
        return model->volume * wet / height * (depth - wet / 2);
    }
    if (model->float_mode == SW_FLOAT_PONTOONS) {
        double moment = 0;
        for (uint32_t i = 0; i < model->pontoon_count; i++) {
            const sw_pontoon *pontoon = &model->pontoons[i];
            moment += pontoon->coefficient *
                      ball_moment(pontoon->radius,
                                  origin_depth - sw_v3_dot(up, sw_v3_loadf(pontoon->at)));
        }
        return moment;
    }
    return geometry->hull_kind == SW_HULL_SPHERE
               ? ball_moment(geometry->primitive.size[0],
                             origin_depth - sw_v3_dot(up, sw_v3_loadf(geometry->primitive.at)))
               : hull_moment(&geometry->hull, up, origin_depth);
}
