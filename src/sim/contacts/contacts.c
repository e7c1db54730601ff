/* The contact phase of a tick: gather the graph, solve its islands, and solve again those from
 * which a body was knocked into something new, or whose ghosts strayed. */
#include <stdlib.h>

#include "sim/contacts/graph.h"

enum { MOST_ROUNDS = 8 };
enum { JOINT_COST = 4 }; /* against a body or a pair */

sw_contacts *sw_contacts_create(sw_contact_context context, uint32_t threads)
{
    sw_contacts *contacts = calloc(1, sizeof *contacts + threads * sizeof(sw_workspace));
    if (!contacts) {
        return NULL;
    }
    contacts->sim = context;
    contacts->tick_rate = sw_world_tick_rate(context.world);
    contacts->workspace_count = threads;
    contacts->detector = context.lender ? context.lender->detector : sw_detector_create(threads);
    contacts->closest = sw_detector_closest_points(contacts->detector);
    if (!contacts->detector) {
        sw_contacts_destroy(contacts);
        return NULL;
    }
    return contacts;
}

void sw_contacts_destroy(sw_contacts *contacts)
{
    if (!contacts) {
        return;
    }
    for (uint32_t i = 0; i < contacts->workspace_count; i++) {
        sw_workspace_free(&contacts->workspaces[i]);
    }
    for (sw_member_kind kind = SW_BODIES; kind < SW_MEMBER_KINDS; kind++) {
        free(contacts->members[kind].at);
        free(contacts->island_of[kind].at);
    }
    if (!contacts->sim.lender) {
        sw_detector_destroy(contacts->detector);
    }
    sw_pair_set_free(&contacts->now);
    sw_pair_set_free(&contacts->last);
    free(contacts->bodies.at);
    free(contacts->last_bodies.at);
    free(contacts->indices.at);
    free(contacts->joints.at);
    free(contacts->joined.cells);
    free(contacts->crossings.at);
    free(contacts->crossing_of.cells);
    free(contacts->islands.at);
    free(contacts->parents.at);
    free(contacts->unsolved_pairs.at);
    free(contacts->woken.at);
    free(contacts->sensed.at);
    free(contacts->points.at);
    free(contacts);
}

bool sw_contacts_prepare(sw_contacts *contacts)
{
    return SW_LIST_RESIZE(contacts->indices, contacts->sim.bodies->slot_count) &&
           sw_detector_learn(contacts->detector, contacts->sim.world);
}

sw_inertia *sw_contacts_inertia(sw_contacts *contacts, uint32_t slot)
{
    const uint32_t index = sw_graph_find(contacts, slot);
    return index != SW_NONE && contacts->bodies.at[index].awake
               ? &contacts->bodies.at[index].inertia
               : NULL;
}

/* Gives bodies their inertias and loads. The step has done so for those that were awake in the last
 * tick; the others take it again, for that alone. */
static void find_inertias(void *user, size_t first, size_t end)
{
    sw_contacts *contacts = user;
    sw_step_job jobs[SW_CHUNK];
    sw_inertia *inertias[SW_CHUNK];
    sw_body_state unused_state;
    sw_step_report unused_report;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        sw_contact_body *body = &contacts->bodies.at[contacts->woken.at[i]];
        if (!body->has_inertia) {
            jobs[count] = sw_bodies_job(contacts->sim.bodies, SW_SLOT_OF(body->id));
            jobs[count].to = &unused_state;
            jobs[count].report = &unused_report;
            inertias[count++] = &body->inertia;
        }
    }
    if (count > 0) {
        sw_step_with_inertia(&contacts->step, jobs, count, inertias);
    }
    for (size_t i = first; i < end; i++) {
        sw_contact_body_find_load(&contacts->bodies.at[contacts->woken.at[i]]);
    }
}

static sw_graph graph_of(sw_contacts *contacts)
{
    return (sw_graph){contacts->step,
                      contacts->tick_rate,
                      contacts->sim.broad_phase->terrain,
                      contacts->closest,
                      contacts->bodies.at,
                      &contacts->now,
                      &contacts->last,
                      contacts->joints.at,
                      {contacts->members[SW_BODIES].at, contacts->members[SW_PAIRS].at,
                       contacts->members[SW_JOINTS].at}};
}

static void collide_pairs(void *user, size_t first, size_t end)
{
    sw_contacts *contacts = user;
    const sw_graph graph = graph_of(contacts);
    for (size_t i = first; i < end; i++) {
        sw_graph_start_pair(&graph, &contacts->now.pairs.at[contacts->unsolved_pairs.at[i]]);
    }
}

static void step_islands(void *user, size_t workspace)
{
    sw_contacts *contacts = user;
    const sw_graph graph = graph_of(contacts);
    SW_LIST_EACH (const sw_solver_island, island, contacts->islands) {
        if (!island->unsolved || island->workspace != workspace) {
            continue;
        }
        if (contacts->crossings.count > 0) {
            sw_island_step_with_ghosts(contacts, &graph, island, &contacts->workspaces[workspace]);
        } else {
            sw_island_step(&graph, island, &contacts->workspaces[workspace]);
        }
    }
}

/* Gives an island to the workspace with least to do. That does not depend on timing, so neither
 * does the memory that each needs. */
static void assign_island(sw_contacts *contacts, sw_solver_island *island)
{
    sw_workspace *workspaces = contacts->workspaces;
    island->workspace = 0;
    for (uint32_t i = 1; i < contacts->workspace_count; i++) {
        island->workspace =
            workspaces[i].load < workspaces[island->workspace].load ? i : island->workspace;
    }
    workspaces[island->workspace].load +=
        island->count[SW_BODIES] + island->count[SW_PAIRS] + JOINT_COST * island->count[SW_JOINTS];
}

static void list_island(sw_contacts *contacts, const sw_solver_island *island)
{
    for (uint32_t i = 0; i < island->count[SW_BODIES]; i++) {
        const uint32_t body = sw_island_member(contacts, island, SW_BODIES, i);
        if (!contacts->bodies.at[body].awake) {
            contacts->bodies.at[body].awake = true;
            contacts->woken.at[contacts->woken.count++] = body;
        }
    }
    for (uint32_t i = 0; i < island->count[SW_PAIRS]; i++) {
        contacts->unsolved_pairs.at[contacts->unsolved_pairs.count++] =
            sw_island_member(contacts, island, SW_PAIRS, i);
    }
}

static bool solve_islands(sw_contacts *contacts)
{
    contacts->woken.count = contacts->unsolved_pairs.count = 0;
    if (!SW_LIST_ROOM(contacts->woken, contacts->bodies.count) ||
        !SW_LIST_ROOM(contacts->unsolved_pairs, contacts->now.pairs.count)) {
        return false;
    }
    uint32_t busy = 0;
    for (uint32_t i = 0; i < contacts->workspace_count; i++) {
        contacts->workspaces[i].load = 0;
    }
    for (uint32_t i = 0; i < contacts->islands.count; i++) {
        if (contacts->islands.at[i].unsolved) {
            list_island(contacts, &contacts->islands.at[i]);
            assign_island(contacts, &contacts->islands.at[i]);
            busy += busy < contacts->workspace_count;
        }
    }
    sw_workers_run_chunks(contacts->sim.workers, contacts->woken.count, find_inertias, contacts);
    sw_workers_run_chunks(contacts->sim.workers, contacts->unsolved_pairs.count, collide_pairs,
                          contacts);
    sw_workers_run(contacts->sim.workers, busy, step_islands, contacts);
    for (uint32_t i = 0; i < contacts->workspace_count; i++) {
        if (contacts->workspaces[i].failed) {
            return false;
        }
    }
    return true;
}

static void keep_sleeping_pairs(sw_contacts *contacts)
{
    SW_LIST_EACH (const sw_solver_island, island, contacts->islands) {
        for (uint32_t k = 0; island->asleep && k < island->count[SW_PAIRS]; k++) {
            sw_pair_rewind(&contacts->now,
                           &contacts->now.pairs.at[sw_island_member(contacts, island, SW_PAIRS, k)],
                           &contacts->last);
        }
    }
}

bool sw_contacts_solve(sw_contacts *contacts, const sw_step *step)
{
    contacts->step = *step;
    if (!sw_graph_gather(contacts)) {
        return false;
    }
    size_t solved_pairs = 0;
    bool merged = false;
    for (int round = 1; round == 1 || merged || solved_pairs < contacts->now.pairs.count; round++) {
        if (!sw_graph_form_islands(contacts, round == 1, solved_pairs)) {
            return false;
        }
        sw_graph_reopen_merged(contacts);
        if (!solve_islands(contacts)) {
            return false;
        }
        merged = sw_graph_merge_strays(contacts);
        solved_pairs = contacts->now.pairs.count;
        if (round < MOST_ROUNDS && !sw_graph_add_deflected_pairs(contacts)) {
            return false;
        }
    }
    contacts->bodies_in_solver = 0;
    for (size_t i = 0; i < contacts->bodies.count; i++) {
        contacts->bodies_in_solver += contacts->bodies.at[i].solved;
    }
    keep_sleeping_pairs(contacts);
    sw_graph_apply(contacts);
    sw_touches_report(contacts);
    return true;
}

void sw_contacts_count(const sw_contacts *contacts, sw_sim_stats *stats)
{
    stats->bodies_in_solver = contacts->bodies_in_solver;
    stats->contacts_cut += contacts->manifolds_cut;
}
