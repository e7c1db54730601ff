#include "sim/contacts/strain.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ITERATIONS 100
#define TOLERANCE 1.0e-12 /* of the squared residual, as a share of the first */

/* Ties each solid faintly to the world, which takes up the rounding in a free body's sum. */
#define LEAK 1.0e-7

static bool list_unknowns(sw_strain *strain, const sw_problem *problem)
{
    if (!SW_LIST_RESIZE(strain->nodes, problem->solids.count)) {
        return false;
    }
    memset(strain->nodes.at, 0, strain->nodes.count * sizeof(sw_strain_node));
    strain->unknowns.count = 0;
    for (size_t i = 0; i < 2 * problem->links.count; i++) {
        const uint32_t index = problem->links.at[i / 2].solids[i % 2];
        const sw_solver_solid *solid = &problem->solids.at[index];
        sw_strain_node *node = &strain->nodes.at[index];
        if (solid->kind == SW_SOLID_DYNAMIC && !node->unknown) {
            node->unknown = true;
            node->residual = node->search = solid->joint_impulse;
            if (!SW_LIST_PUSH(strain->unknowns, index)) {
                return false;
            }
        }
    }
    return true;
}

/* Applies the links' graph Laplacian to the search direction, and gives their dot product. */
static double respond(sw_strain *strain, const sw_problem *problem)
{
    sw_strain_node *nodes = strain->nodes.at;
    double product = 0.0;
    for (size_t i = 0; i < strain->unknowns.count; i++) {
        sw_strain_node *node = &nodes[strain->unknowns.at[i]];
        node->response = sw_v3_scale(node->search, LEAK);
        product += sw_v3_dot(node->response, node->search);
    }
    for (size_t i = 0; i < problem->links.count; i++) {
        sw_strain_node *a = &nodes[problem->links.at[i].solids[0]];
        sw_strain_node *b = &nodes[problem->links.at[i].solids[1]];
        const sw_v3 flow = sw_v3_sub(a->search, b->search);
        a->response = sw_v3_add(a->response, flow);
        b->response = sw_v3_sub(b->response, flow);
        product += sw_v3_dot(flow, flow);
    }
    return product;
}

/* Moves along the search direction, and gives the squared residual that is left. */
static double descend(sw_strain *strain, double distance)
{
    double error = 0.0;
    for (size_t i = 0; i < strain->unknowns.count; i++) {
        sw_strain_node *node = &strain->nodes.at[strain->unknowns.at[i]];
        node->potential = sw_v3_along(node->potential, node->search, distance);
        node->residual = sw_v3_along(node->residual, node->response, -distance);
        error += sw_v3_dot(node->residual, node->residual);
    }
    return error;
}

/* Conjugate gradients (Hestenes and Stiefel, 1952). */
bool sw_strain_solve(sw_strain *strain, const sw_problem *problem)
{
    if (!list_unknowns(strain, problem)) {
        return false;
    }
    double error = descend(strain, 0.0);
    const double goal = TOLERANCE * error;
    for (int iteration = 0; iteration < MAX_ITERATIONS && error > goal; iteration++) {
        const double left = descend(strain, error / respond(strain, problem));
        for (size_t i = 0; i < strain->unknowns.count; i++) {
            sw_strain_node *node = &strain->nodes.at[strain->unknowns.at[i]];
            node->search = sw_v3_along(node->residual, node->search, left / error);
        }
        error = left;
    }
    return true;
}

double sw_strain_impulse(const sw_strain *strain, const sw_solver_link *link)
{
    return sw_v3_distance(strain->nodes.at[link->solids[0]].potential,
                          strain->nodes.at[link->solids[1]].potential);
}

void sw_strain_free(sw_strain *strain)
{
    free(strain->nodes.at);
    free(strain->unknowns.at);
}
