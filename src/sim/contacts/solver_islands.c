/* Sorting a constraint graph into islands. Obstacles and ghosts join none, and members keep the
 * graph's order. */
#include "sim/contacts/graph.h"
#include "sim/support/sets.h"

/* The bodies that a pair or a joint moves; SW_NONE in place of one that it does not. */
typedef struct movers {
    uint32_t at[2];
} movers;

static uint32_t mover_or_none(const sw_contacts *contacts, uint32_t body, bool ghost)
{
    return body != SW_NONE && !ghost && contacts->parents.at[body] != SW_NONE ? body : SW_NONE;
}

static inline movers movers_of(const sw_contacts *contacts, sw_member_kind kind, uint32_t index)
{
    if (kind == SW_BODIES) {
        return (movers){{mover_or_none(contacts, index, false), SW_NONE}};
    }
    if (kind == SW_PAIRS) {
        const sw_contact_pair *pair = &contacts->now.pairs.at[index];
        return (movers){{mover_or_none(contacts, pair->bodies[0], sw_pair_is_ghost(pair, 0)),
                         mover_or_none(contacts, pair->bodies[1], sw_pair_is_ghost(pair, 1))}};
    }
    const sw_graph_joint *joint = &contacts->joints.at[index];
    return (movers){{mover_or_none(contacts, joint->bodies[0], joint->ghosts[0]),
                     mover_or_none(contacts, joint->bodies[1], joint->ghosts[1])}};
}

static uint32_t count_of(const sw_contacts *contacts, sw_member_kind kind)
{
    return (uint32_t)(kind == SW_BODIES  ? contacts->bodies.count
                      : kind == SW_PAIRS ? contacts->now.pairs.count
                                         : contacts->joints.count);
}

/* A set's root is its first body. Each member notes a body of its island, for the time being. */
static void unite_movers(sw_contacts *contacts)
{
    uint32_t *parents = contacts->parents.at;
    for (uint32_t i = 0; i < contacts->bodies.count; i++) {
        parents[i] = contacts->bodies.at[i].dynamic ? i : SW_NONE;
    }
    for (sw_member_kind kind = SW_BODIES; kind < SW_MEMBER_KINDS; kind++) {
        for (uint32_t i = 0; i < count_of(contacts, kind); i++) {
            const movers moved = movers_of(contacts, kind, i);
            contacts->island_of[kind].at[i] = moved.at[moved.at[0] == SW_NONE];
            if (moved.at[0] != SW_NONE && moved.at[1] != SW_NONE) {
                const uint32_t a = sw_sets_root(parents, moved.at[0]);
                const uint32_t b = sw_sets_root(parents, moved.at[1]);
                parents[a < b ? b : a] = a < b ? a : b;
            }
        }
    }
}

/* Each body's parent, which comes before it, gives way to its island. */
static void number_islands(sw_contacts *contacts)
{
    uint32_t *parents = contacts->parents.at;
    contacts->islands.count = 0;
    for (uint32_t i = 0; i < contacts->bodies.count; i++) {
        if (parents[i] == i) {
            parents[i] = (uint32_t)contacts->islands.count++;
            contacts->islands.at[parents[i]] = (sw_solver_island){0};
        } else if (parents[i] != SW_NONE) {
            parents[i] = parents[parents[i]];
        }
    }
}

/* A counting sort. */
static void list_members(sw_contacts *contacts, sw_member_kind kind)
{
    sw_solver_island *islands = contacts->islands.at;
    uint32_t *island_of = contacts->island_of[kind].at;
    const uint32_t count = count_of(contacts, kind);
    for (uint32_t i = 0; i < count; i++) {
        if (island_of[i] != SW_NONE) {
            island_of[i] = contacts->parents.at[island_of[i]];
            islands[island_of[i]].count[kind]++;
        }
    }
    for (uint32_t i = 0, first = 0; i < contacts->islands.count; i++) {
        islands[i].first[kind] = first;
        first += islands[i].count[kind];
        islands[i].count[kind] = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        sw_solver_island *island = island_of[i] != SW_NONE ? &islands[island_of[i]] : NULL;
        if (island) {
            contacts->members[kind].at[island->first[kind] + island->count[kind]++] = i;
        }
    }
}

static void choose_work(const sw_contacts *contacts, sw_solver_island *island, bool first_round,
                        size_t first_new_pair)
{
    SW_ASSERT(island->count[SW_BODIES] > 0);
    const uint32_t pairs = island->count[SW_PAIRS];
    const bool solved = contacts->bodies.at[sw_island_member(contacts, island, SW_BODIES, 0)].awake;
    const bool grown =
        pairs > 0 && sw_island_member(contacts, island, SW_PAIRS, pairs - 1) >= first_new_pair;
    island->asleep = first_round ? sw_island_may_sleep(contacts, island) : !solved && !grown;
    island->unsolved = !island->asleep && (first_round || grown);
}

bool sw_graph_form_islands(sw_contacts *contacts, bool first_round, size_t first_new_pair)
{
    bool has_room = SW_LIST_RESIZE(contacts->parents, contacts->bodies.count) &&
                    SW_LIST_RESIZE(contacts->islands, contacts->bodies.count);
    for (sw_member_kind kind = SW_BODIES; has_room && kind < SW_MEMBER_KINDS; kind++) {
        has_room = SW_LIST_RESIZE(contacts->members[kind], count_of(contacts, kind)) &&
                   SW_LIST_RESIZE(contacts->island_of[kind], count_of(contacts, kind));
    }
    if (!has_room) {
        return false;
    }
    unite_movers(contacts);
    number_islands(contacts);
    for (sw_member_kind kind = SW_BODIES; kind < SW_MEMBER_KINDS; kind++) {
        list_members(contacts, kind);
    }
    for (size_t i = 0; i < contacts->islands.count; i++) {
        choose_work(contacts, &contacts->islands.at[i], first_round, first_new_pair);
    }
    return true;
}
