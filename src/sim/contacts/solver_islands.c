/* Sorting a constraint graph into islands. Obstacles and ghosts join none, and members keep the
 * graph's order. */
#include "sim/contacts/graph.h"
#include "sim/support/sets.h"

/* The bodies that a pair or a joint moves; SW_NONE in place of one that it does not. */
typedef struct movers {
    uint32_t at[2];
} movers;

static movers movers_of(const sw_contacts *contacts, sw_part part, uint32_t index)
{
    movers found = {{index, SW_NONE}};
    for (int side = 0; part != SW_BODIES && side < 2; side++) {
        const sw_contact_pair *pair = part == SW_PAIRS ? &contacts->now.pairs.at[index] : NULL;
        const sw_graph_joint *joint = part == SW_JOINTS ? &contacts->joints.at[index] : NULL;
        const bool ghost = pair ? sw_pair_is_ghost(pair, side) : joint->ghosts[side];
        found.at[side] = ghost ? SW_NONE : pair ? pair->bodies[side] : joint->bodies[side];
    }
    for (int side = 0; side < 2; side++) {
        if (found.at[side] != SW_NONE && !contacts->bodies.at[found.at[side]].dynamic) {
            found.at[side] = SW_NONE;
        }
    }
    return found;
}

static uint32_t island_of(const sw_contacts *contacts, sw_part part, uint32_t index)
{
    const movers moved = movers_of(contacts, part, index);
    const uint32_t body = moved.at[moved.at[0] == SW_NONE];
    return body != SW_NONE ? contacts->bodies.at[body].island : SW_NONE;
}

static uint32_t count_of(const sw_contacts *contacts, sw_part part)
{
    return (uint32_t)(part == SW_BODIES  ? contacts->bodies.count
                      : part == SW_PAIRS ? contacts->now.pairs.count
                                         : contacts->joints.count);
}

/* A set's root is its first body. */
static void number_islands(sw_contacts *contacts)
{
    uint32_t *parents = contacts->parents.at;
    for (uint32_t i = 0; i < contacts->bodies.count; i++) {
        parents[i] = i;
    }
    for (sw_part part = SW_PAIRS; part < SW_PART_COUNT; part++) {
        for (uint32_t i = 0; i < count_of(contacts, part); i++) {
            const movers moved = movers_of(contacts, part, i);
            if (moved.at[0] != SW_NONE && moved.at[1] != SW_NONE) {
                const uint32_t a = sw_sets_root(parents, moved.at[0]),
                               b = sw_sets_root(parents, moved.at[1]);
                parents[a < b ? b : a] = a < b ? a : b;
            }
        }
    }
    contacts->islands.count = 0;
    for (uint32_t i = 0; i < contacts->bodies.count; i++) {
        sw_contact_body *body = &contacts->bodies.at[i];
        const uint32_t root = sw_sets_root(parents, i);
        if (root != i) {
            body->island = contacts->bodies.at[root].island;
        } else if (body->dynamic) {
            body->island = (uint32_t)contacts->islands.count++;
            contacts->islands.at[body->island] = (sw_solver_island){0};
        }
    }
}

/* A counting sort. */
static void list_members(sw_contacts *contacts, sw_part part)
{
    sw_solver_island *islands = contacts->islands.at;
    for (uint32_t i = 0; i < count_of(contacts, part); i++) {
        const uint32_t island = island_of(contacts, part, i);
        if (island != SW_NONE) {
            islands[island].count[part]++;
        }
    }
    for (uint32_t i = 0, first = 0; i < contacts->islands.count; i++) {
        islands[i].first[part] = first;
        first += islands[i].count[part];
        islands[i].count[part] = 0;
    }
    for (uint32_t i = 0; i < count_of(contacts, part); i++) {
        const uint32_t island = island_of(contacts, part, i);
        if (island != SW_NONE) {
            contacts->members[part]
                .at[islands[island].first[part] + islands[island].count[part]++] = i;
        }
    }
}

static void choose_work(const sw_sim *sim, sw_solver_island *island, bool first_round,
                        size_t first_new_pair)
{
    const sw_contacts *contacts = sim->contacts;
    const uint32_t pairs = island->count[SW_PAIRS];
    const bool solved = contacts->bodies.at[sw_island_member(contacts, island, SW_BODIES, 0)].awake;
    const bool grown =
        pairs > 0 && sw_island_member(contacts, island, SW_PAIRS, pairs - 1) >= first_new_pair;
    island->asleep = first_round ? sw_island_may_sleep(sim, island) : !solved && !grown;
    island->unsolved = !island->asleep && (first_round || grown);
}

bool sw_graph_form_islands(sw_sim *sim, bool first_round, size_t first_new_pair)
{
    sw_contacts *contacts = sim->contacts;
    bool has_room = SW_LIST_RESIZE(contacts->parents, contacts->bodies.count) &&
                    SW_LIST_RESIZE(contacts->islands, contacts->bodies.count);
    for (sw_part part = SW_BODIES; has_room && part < SW_PART_COUNT; part++) {
        has_room = SW_LIST_RESIZE(contacts->members[part], count_of(contacts, part));
    }
    if (!has_room) {
        return false;
    }
    number_islands(contacts);
    for (sw_part part = SW_BODIES; part < SW_PART_COUNT; part++) {
        list_members(contacts, part);
    }
    for (size_t i = 0; i < contacts->islands.count; i++) {
        choose_work(sim, &contacts->islands.at[i], first_round, first_new_pair);
    }
    return true;
}
