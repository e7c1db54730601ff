#include "tests/cluster/single.h"

#include <stdlib.h>

void single_process_compare(single_process *single, const sw_sim *sim)
{
    const uint64_t tick = sw_sim_tick(sim);
    sw_body body;
    for (size_t cursor = 0; tick <= single->last_tick && sw_sim_next_body(sim, &cursor, &body);) {
        const uint32_t slot = SW_SLOT_OF(body.id);
        if (slot < single->slots && body.id >> SW_SLOT_BITS == 1 && sw_sim_held(sim, body.id)) {
            const sw_body_state *wanted = &single->states[tick * single->slots + slot];
            single->compared++;
            single->unequal += memcmp(wanted, &body.state, sizeof *wanted) != 0;
            single->furthest =
                fmax(single->furthest,
                     sw_v3_distance(sw_v3_load(wanted->position), sw_v3_load(body.state.position)));
        }
    }
}

static void compare(fleet_node *node)
{
    single_process_compare(node->fleet->user, node->sim);
}

single_process *single_process_follow(test_fleet *fleet, double seconds)
{
    sw_sim *sim = sim_of("%s", fleet->def.world);
    single_process *single = calloc(1, sizeof *single);
    REQUIRE(single, "out of memory");
    single->last_tick = (uint64_t)(seconds * fleet->tick_rate);
    single->slots = sw_sim_table(sim).slot_count;
    single->states = calloc((single->last_tick + 1) * single->slots, sizeof *single->states);
    REQUIRE(single->states, "out of memory");
    for (uint64_t tick = 1; tick <= single->last_tick; tick++) {
        run_ticks(sim, 1);
        memcpy(&single->states[tick * single->slots], sw_sim_table(sim).states,
               single->slots * sizeof *single->states);
    }
    sw_sim_destroy(sim);
    fleet->stepped = compare;
    fleet->user = single;
    return single;
}

void single_process_free(single_process *single)
{
    free(single->states);
    free(single);
}

sw_body_id scene_body(const test_fleet *fleet, const char *name)
{
    sw_sim *sim = sim_of("%s", fleet->def.world);
    const sw_body_id id = id_of(sim, name);
    sw_sim_destroy(sim);
    return id;
}
