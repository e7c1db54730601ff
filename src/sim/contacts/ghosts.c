/* Where islands that are pinned apart meet or are joined, each is solved against a ghost of the
 * other's body. A ghost knows nothing of what else pushes or holds that body, so it may give way
 * where the body cannot. In a tick in which one strays from its body, the islands are solved again
 * as one. A node of a cluster can do so too, since it steps its mirrors. */
#include "sim/contacts/graph.h"

/* Metres by which a ghost may stray in a tick, or a pair sink into each other over many. */
#define MOST_ERROR 0.005

static uint64_t key_of(sw_member_kind kind, uint32_t copy)
{
    return (uint64_t)kind << 32 | copy;
}

bool sw_graph_add_crossing(sw_contacts *contacts, sw_member_kind kind, const uint32_t bodies[2])
{
    const size_t end = kind == SW_PAIRS ? contacts->now.pairs.count : contacts->joints.count;
    const uint32_t first = (uint32_t)end - 2, index = (uint32_t)contacts->crossings.count;
    const double leeway = kind == SW_PAIRS ? contacts->now.pairs.at[first].leeway : INFINITY;
    const sw_crossing crossing = {.kind = kind,
                                  .first_copy = first,
                                  .bodies = {bodies[0], bodies[1]},
                                  .most_error = sw_min(leeway, MOST_ERROR)};
    return SW_LIST_PUSH(contacts->crossings, crossing) &&
           sw_keymap_put(&contacts->crossing_of, key_of(kind, first), index) &&
           sw_keymap_put(&contacts->crossing_of, key_of(kind, first + 1), index);
}

/* NULL unless that pair or joint has a ghost, whose side it then gives. */
static sw_crossing *find_crossing(const sw_contacts *contacts, sw_member_kind kind, uint32_t copy,
                                  int *side)
{
    const uint32_t index = sw_keymap_get(&contacts->crossing_of, key_of(kind, copy));
    if (index == SW_NONE || contacts->crossings.at[index].stage != SW_APART) {
        return NULL;
    }
    *side = kind == SW_PAIRS ? sw_pair_is_ghost(&contacts->now.pairs.at[copy], 1)
                             : contacts->joints.at[copy].ghosts[1];
    return &contacts->crossings.at[index];
}

static double depth_of(const sw_pair_set *set, const sw_contact_pair *pair)
{
    double depth = 0.0;
    for (uint32_t i = 0; i < pair->record.patch_count; i++) {
        depth = sw_max(depth, -sw_pair_patches(set, pair)[i].gaps[0]);
    }
    return depth;
}

static void start_ghost(sw_contacts *contacts, sw_member_kind kind, uint32_t copy)
{
    int side;
    sw_crossing *crossing = find_crossing(contacts, kind, copy, &side);
    if (crossing) {
        const sw_contact_body *body = &contacts->bodies.at[crossing->bodies[side]];
        const sw_twist velocity = sw_twist_of(body->from);
        crossing->ghosts[side] = (sw_ghost){
            sw_frame_moved(body->frame, velocity, 1.0 / contacts->tick_rate), velocity,
            kind == SW_PAIRS ? depth_of(&contacts->now, &contacts->now.pairs.at[copy]) : 0.0};
    }
}

static void finish_ghost(sw_contacts *contacts, sw_member_kind kind, uint32_t copy,
                         const sw_workspace *work)
{
    int side;
    sw_crossing *crossing = find_crossing(contacts, kind, copy, &side);
    if (crossing) {
        const sw_solver_body *solved =
            &work->bodies.at[sw_keymap_get(&work->external, crossing->bodies[side])];
        crossing->ghosts[side].end = solved->frame;
        crossing->ghosts[side].velocity = solved->velocity;
    }
}

void sw_island_step_with_ghosts(sw_contacts *contacts, const sw_graph *graph,
                                const sw_solver_island *island, sw_workspace *work)
{
    for (sw_member_kind kind = SW_PAIRS; kind < SW_MEMBER_KINDS; kind++) {
        for (uint32_t i = 0; i < island->count[kind]; i++) {
            start_ghost(contacts, kind, sw_island_member(contacts, island, kind, i));
        }
    }
    work->bodies.count = 0;
    sw_island_step(graph, island, work);
    const bool solved = work->bodies.count > 0 && !work->failed;
    for (sw_member_kind kind = SW_PAIRS; solved && kind < SW_MEMBER_KINDS; kind++) {
        for (uint32_t i = 0; i < island->count[kind]; i++) {
            finish_ghost(contacts, kind, sw_island_member(contacts, island, kind, i), work);
        }
    }
}

static bool has_strayed(const sw_contacts *contacts, const sw_crossing *crossing, int side)
{
    const sw_contact_body *body = &contacts->bodies.at[crossing->bodies[side]];
    const sw_ghost *ghost = &crossing->ghosts[side];
    const bool moved = sw_contact_body_was_moved(body);
    const sw_frame end = moved ? body->end : sw_centre_frame(body->model, body->to);
    const sw_twist velocity = moved ? body->end_velocity : sw_twist_of(body->to);
    const double radius = body->model->radius, most = crossing->most_error;
    return ghost->depth > most ||
           sw_twist_top_speed(sw_twist_between(ghost->end, end, 1.0), radius) > most ||
           sw_twist_top_speed(sw_twist_along(velocity, ghost->velocity, -1.0), radius) >
               most * contacts->tick_rate;
}

static sw_solver_island *island_at(const sw_contacts *contacts, const sw_crossing *crossing,
                                   int side)
{
    return &contacts->islands.at[contacts->island_of[SW_BODIES].at[crossing->bodies[side]]];
}

/* One copy comes to move both bodies, and the other neither. */
static void merge(sw_contacts *contacts, sw_crossing *crossing)
{
    crossing->stage = SW_MERGING;
    island_at(contacts, crossing, 0)->unsolved = island_at(contacts, crossing, 1)->unsolved = true;
    if (crossing->kind == SW_PAIRS) {
        sw_contact_pair *copies = &contacts->now.pairs.at[crossing->first_copy];
        copies[0].merged = copies[1].merged = true;
        copies[0].record.patch_count = 0;
        copies[0].impulse = 0.0;
    } else {
        sw_graph_joint *copies = &contacts->joints.at[crossing->first_copy];
        copies[0].ghosts[1] = false;
        copies[1].ghosts[1] = true;
    }
}

bool sw_graph_merge_strays(sw_contacts *contacts)
{
    for (size_t i = 0; contacts->crossings.count > 0 && i < contacts->islands.count; i++) {
        contacts->islands.at[i].unsolved = false;
    }
    /* What is solved again leaves its other ghosts behind, so those merge too. */
    bool any = false;
    for (bool more = true; more;) {
        more = false;
        SW_LIST_EACH (sw_crossing, crossing, contacts->crossings) {
            for (int side = 0; side < 2 && crossing->stage == SW_APART; side++) {
                if (island_at(contacts, crossing, side)->unsolved ||
                    has_strayed(contacts, crossing, side)) {
                    merge(contacts, crossing);
                    any = more = true;
                }
            }
        }
    }
    return any;
}

void sw_graph_reopen_merged(sw_contacts *contacts)
{
    SW_LIST_EACH (sw_crossing, crossing, contacts->crossings) {
        if (crossing->stage != SW_MERGING) {
            continue;
        }
        crossing->stage = SW_MERGED;
        sw_solver_island *island = island_at(contacts, crossing, 0);
        island->unsolved = true;
        for (uint32_t i = 0; i < island->count[SW_BODIES]; i++) {
            sw_contact_body *body =
                &contacts->bodies.at[sw_island_member(contacts, island, SW_BODIES, i)];
            body->solved = body->pushed = false;
        }
    }
}
