#include "kernel/body/inertia.h"

#include "kernel/vec.h"

/* Products of inertia below this share of the trace are rounding in the mesh. Ignoring them keeps
 * the axes of a symmetric shape along its sides. */
#define NEGLIGIBLE_PRODUCT 1e-5
#define JACOBI_SWEEPS 12

typedef struct solid {
    sw_v3 centroid;
    double tensor[3][3]; /* per kilogram, about the centroid */
} solid;

static solid solid_of_geometry(const sw_geometry *geometry)
{
    const double *i = geometry->inertia;
    return (solid){sw_v3_load(geometry->centroid),
                   {{i[0], i[3], i[4]}, {i[3], i[1], i[5]}, {i[4], i[5], i[2]}}};
}

static double cubed(double x)
{
    return x * x * x;
}

static solid solid_of_pontoons(const sw_pontoon *pontoons, uint32_t count)
{
    solid result = {0};
    double total = 0.0;
    for (uint32_t i = 0; i < count; i++) {
        total += cubed(pontoons[i].radius);
    }
    for (uint32_t i = 0; i < count; i++) {
        result.centroid = sw_v3_along(result.centroid, sw_v3_loadf(pontoons[i].at),
                                      cubed(pontoons[i].radius) / total);
    }
    for (uint32_t i = 0; i < count; i++) {
        const double radius = pontoons[i].radius;
        const sw_v3 arm = sw_v3_sub(sw_v3_loadf(pontoons[i].at), result.centroid);
        const double r[3] = {arm.x, arm.y, arm.z};
        const double diagonal = sw_v3_dot(arm, arm) + 0.4 * radius * radius;
        for (int a = 0; a < 3; a++) {
            for (int b = 0; b < 3; b++) {
                result.tensor[a][b] +=
                    cubed(radius) / total * ((a == b ? diagonal : 0.0) - r[a] * r[b]);
            }
        }
    }
    return result;
}

/* One Jacobi rotation, about `axis`, which zeroes the product of the other two axes. */
static sw_quat annul_product(double tensor[3][3], int axis)
{
    const int p = (axis + 1) % 3;
    const int q = (axis + 2) % 3;
    const double product = tensor[p][q];
    const double cotangent = (tensor[p][p] - tensor[q][q]) / (2.0 * product);
    const double t = copysign(1.0, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    const double c = 1.0 / sqrt(t * t + 1.0);
    const double s = t * c;
    const double with_p = tensor[axis][p];
    const double with_q = tensor[axis][q];
    tensor[p][p] += t * product;
    tensor[q][q] -= t * product;
    tensor[p][q] = tensor[q][p] = 0.0;
    tensor[axis][p] = tensor[p][axis] = c * with_p + s * with_q;
    tensor[axis][q] = tensor[q][axis] = c * with_q - s * with_p;

    double half[3] = {0};
    half[axis] = s / (1.0 + c);
    return sw_quat_unit((sw_quat){half[0], half[1], half[2], 1.0});
}

static sw_quat diagonalise(double tensor[3][3])
{
    const double negligible = NEGLIGIBLE_PRODUCT * fabs(tensor[0][0] + tensor[1][1] + tensor[2][2]);
    sw_quat axes = {0, 0, 0, 1};
    for (int i = 0; i < 3 * JACOBI_SWEEPS; i++) {
        if (fabs(tensor[(i + 1) % 3][(i + 2) % 3]) > negligible) {
            axes = sw_quat_mul(axes, annul_product(tensor, i % 3));
        }
    }
    return sw_quat_unit(axes);
}

void sw_model_find_inertia(sw_model *model)
{
    const sw_traits *traits = &model->def->traits;
    solid body = {.tensor = {{0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}}}; /* a ball 1 m across */
    if (model->def->geometry.volume > 0.0) {
        body = solid_of_geometry(&model->def->geometry);
    } else if (model->pontoon_count > 0) {
        body = solid_of_pontoons(model->pontoons, model->pontoon_count);
    }
    const bool centred = isnan(traits->center_of_mass[0]);
    sw_v3_store(centred ? body.centroid : sw_v3_load(traits->center_of_mass),
                model->center_of_mass);

    const bool uniform = isnan(traits->gyration[0]);
    sw_quat_storef(uniform ? diagonalise(body.tensor) : (sw_quat){0, 0, 0, 1},
                   model->principal_axes);
    for (int i = 0; i < 3; i++) {
        const double radius = traits->gyration[i];
        model->moments[i] = (float)sw_clamp(uniform ? body.tensor[i][i] : radius * radius, 1e-9,
                                            SW_MAX_MODEL_SIZE * SW_MAX_MODEL_SIZE);
    }
}
