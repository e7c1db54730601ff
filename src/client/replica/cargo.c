#include "client/replica/cargo.h"

typedef double matrix[SW_FREEDOMS][SW_FREEDOMS];

void sw_cargo_add(sw_cargo *cargo, const sw_model *deck, const sw_model *model,
                  const sw_body_state *state, sw_frame place)
{
    const double mass = sw_body_mass(model, state), weight = mass * state->gravity_scale;
    const sw_v3 arm =
        sw_model_to_principal(deck, sw_frame_to_world(place, sw_v3_load(model->center_of_mass)));
    const double at[3] = {arm.x, arm.y, arm.z};
    const double own = (model->moments[0] + model->moments[1] + model->moments[2]) / 3.0;
    cargo->mass += mass;
    cargo->weight += weight;
    cargo->mass_moment = sw_v3_along(cargo->mass_moment, arm, mass);
    cargo->weight_moment = sw_v3_along(cargo->weight_moment, arm, weight);
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            cargo->inertia[i][k] +=
                mass * ((i == k ? own + sw_v3_dot(arm, arm) : 0.0) - at[i] * at[k]);
        }
    }
}

static sw_quat principal_axes(const sw_step_job *job)
{
    return sw_quat_mul(sw_quat_loadf(job->from->rotation),
                       sw_quat_loadf(job->model->principal_axes));
}

void sw_cargo_weigh(const sw_cargo *cargo, const sw_step *step, const sw_step_job *job,
                    sw_load *load)
{
    const sw_quat axes = principal_axes(job);
    const sw_v3 down = {0.0, -step->settings->gravity, 0.0};
    const sw_v3 spin = sw_v3_loadf(job->from->spin);
    const sw_v3 outward =
        sw_v3_cross(sw_v3_cross(spin, sw_quat_rotate(axes, cargo->mass_moment)), spin);
    const sw_v3 torque = sw_v3_cross(sw_quat_rotate(axes, cargo->weight_moment), down);
    sw_v3_storef(sw_v3_add(sw_v3_loadf(load->force), sw_v3_along(outward, down, cargo->weight)),
                 load->force);
    sw_v3_storef(sw_v3_add(sw_v3_loadf(load->torque), torque), load->torque);
}

static void invert_lower(matrix lower, matrix inverse)
{
    for (int column = 0; column < SW_FREEDOMS; column++) {
        for (int row = 0; row < SW_FREEDOMS; row++) {
            double sum = row == column;
            for (int k = column; k < row; k++) {
                sum -= lower[row][k] * inverse[k][column];
            }
            inverse[row][column] = sum / lower[row][row];
        }
    }
}

/* Cholesky's, in place. It reads and writes only the lower half. */
static void factor(matrix m)
{
    for (int row = 0; row < SW_FREEDOMS; row++) {
        for (int column = 0; column <= row; column++) {
            double sum = m[row][column];
            for (int k = 0; k < column; k++) {
                sum -= m[row][k] * m[column][k];
            }
            m[row][column] = row == column ? sqrt(sum) : sum / m[column][column];
        }
    }
}

static void find_whole_inertia(const sw_inertia *inertia, matrix whole)
{
    matrix inverse_root, root;
    for (int i = 0; i < SW_FREEDOMS * SW_FREEDOMS; i++) {
        inverse_root[i / SW_FREEDOMS][i % SW_FREEDOMS] =
            inertia->inverse_root[i % SW_FREEDOMS][i / SW_FREEDOMS];
    }
    invert_lower(inverse_root, root);
    for (int row = 0; row < SW_FREEDOMS; row++) {
        for (int column = 0; column < SW_FREEDOMS; column++) {
            whole[row][column] = 0.0;
            for (int k = 0; k < SW_FREEDOMS; k++) {
                whole[row][column] += root[row][k] * root[column][k];
            }
        }
    }
}

/* To the lower half. */
static void add_inertia(const sw_cargo *cargo, matrix whole)
{
    const sw_v3 m = cargo->mass_moment;
    const double coupling[3][3] = {{0.0, -m.z, m.y}, {m.z, 0.0, -m.x}, {-m.y, m.x, 0.0}};
    for (int i = 0; i < 3; i++) {
        whole[i][i] += cargo->mass;
        for (int k = 0; k < 3; k++) {
            whole[3 + i][k] += coupling[i][k];
            whole[3 + i][3 + k] += cargo->inertia[i][k];
        }
    }
}

static void multiply(matrix m, bool transposed, double vector[SW_FREEDOMS])
{
    double product[SW_FREEDOMS] = {0};
    for (int row = 0; row < SW_FREEDOMS; row++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            product[row] += (transposed ? m[k][row] : m[row][k]) * vector[k];
        }
    }
    for (int row = 0; row < SW_FREEDOMS; row++) {
        vector[row] = product[row];
    }
}

void sw_cargo_carry(const sw_cargo *cargo, const sw_step *step, const sw_step_job *job,
                    sw_inertia *inertia)
{
    const sw_quat axes = principal_axes(job);
    const sw_twist before = {sw_v3_loadf(job->from->velocity), sw_v3_loadf(inertia->coasting_spin)};
    const sw_twist alone = sw_twist_along(sw_twist_of(job->to), before, -1.0);
    double change[SW_FREEDOMS];
    sw_v3_store(sw_quat_unrotate(axes, alone.linear), change);
    sw_v3_store(sw_quat_unrotate(axes, alone.angular), change + 3);

    matrix whole, inverse_root;
    find_whole_inertia(inertia, whole);
    multiply(whole, false, change); /* the step's impulse */
    add_inertia(cargo, whole);
    factor(whole);
    invert_lower(whole, inverse_root);
    multiply(inverse_root, false, change);
    multiply(inverse_root, true, change);

    const sw_twist laden = {sw_quat_rotate(axes, sw_v3_load(change)),
                            sw_quat_rotate(axes, sw_v3_load(change + 3))};
    if (!isfinite(sw_twist_top_speed(laden, 1.0))) {
        return;
    }
    for (int i = 0; i < SW_FREEDOMS * SW_FREEDOMS; i++) {
        inertia->inverse_root[i % SW_FREEDOMS][i / SW_FREEDOMS] =
            (float)inverse_root[i / SW_FREEDOMS][i % SW_FREEDOMS];
    }
    const sw_twist after = sw_twist_along(before, laden, 1.0);
    sw_step_replace_motion(job,
                           sw_frame_moved(sw_centre_frame(job->model, job->from), after,
                                          1.0 / step->settings->tick_rate),
                           after);
}
