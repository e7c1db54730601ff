/* Seeded runs of kills, drains, pauses, partitions and broker restarts, while bodies cross borders,
 * collide and are spawned. SEAWAY_RUNS sets how many. */
#include <stdlib.h>

#include "kernel/random.h"
#include "tests/cluster/single.h"

#define WORLD                                                                                      \
    "tick_rate: 30\n"                                                                              \
    "regions: [{name: east, min: [0, -500, -5000], max: [5000, 500, 5000]},"                       \
    " {name: north, min: [-5000, -500, 300], max: [0, 500, 5000]}]\n" SWELL "models:\n  " CRATE    \
    "\n  " BARGE "\n"                                                                              \
    "  skiff: {shapes: [{box: [4, 1, 1.8]}], mass: 900, center_of_mass: [0, -0.4, 0],"             \
    " propellers: [{at: [-1.8, -0.6, 0], power: 30000}, {at: [0, -0.6, 0.9], power: 6000}]}\n"     \
    "bodies:\n"                                                                                    \
    "- {model: skiff, at: [-8, 0.3, 0], controls: {throttle: 1}, grid: {count: [1, 1, 4], step: "  \
    "97}}\n"                                                                                       \
    "- {model: skiff, at: [-90, 0.3, 310], controls: {throttle: 1}}\n"                             \
    "- {name: tug, model: skiff, at: [-25, 0.3, -90], controls: {throttle: 1}}\n"                  \
    "- {name: tow, model: barge, at: [-40, 0.4, -90]}\n"                                           \
    "- {model: crate, at: [-40, 1.45, -90]}\n"                                                     \
    "joints: [{kind: rope, between: [tug, tow], local_at: [-2, 0, 0], local_to: [4, 0, 0], "       \
    "length: 9.5,"                                                                                 \
    " stiffness: 20000}]\n"

enum { SCENE_BODIES = 8, MOST_SPAWNS = 400, TERRITORIES = 3, NODES = 4, FAULTS = 6 };

static const char *const territories[TERRITORIES] = {"rest", "east", "north"};

typedef struct spawned {
    sw_body_id id;
    fleet_node *on; /* until it is known to be durable, or its node has gone */
    uint64_t ticket, tick;
    bool durable;
} spawned;

typedef struct storm {
    test_fleet *fleet;
    sw_random random;
    spawned spawns[MOST_SPAWNS];
    size_t spawn_count;
    bool spawning;
} storm;

static uint32_t pick(storm *run, uint32_t count)
{
    return (uint32_t)(sw_random_next(&run->random) % count);
}

static void note_spawns(fleet_node *node)
{
    storm *run = node->fleet->user;
    size_t count;
    const sw_result *results = sw_sim_results(node->sim, &count);
    SW_EACH (spawned, each, run->spawns, run->spawn_count) {
        for (size_t i = 0; each->on == node && i < count; i++) {
            if (results[i].ticket == each->ticket && results[i].error.status == SW_OK) {
                each->id = results[i].id;
                each->tick = results[i].tick;
            }
        }
        if (each->on == node && each->id != 0 &&
            sw_node_durable_tick(node->node, node->sim) >= each->tick) {
            each->durable = true;
            each->on = NULL;
        }
    }
}

/* Most are made in another node's territory, and so are handed over at once. */
static void on_step(fleet_node *node)
{
    storm *run = node->fleet->user;
    note_spawns(node);
    if (run->spawning && run->spawn_count < MOST_SPAWNS && sw_sim_territory(node->sim) != 0 &&
        pick(run, 12) == 0) {
        spawned *each = &run->spawns[run->spawn_count++];
        const sw_v3 at = {pick(run, 2) ? 200.0 + 3.0 * (double)run->spawn_count
                                       : -200.0 - 3.0 * (double)run->spawn_count,
                          0.0, pick(run, 2) ? 600.0 : -600.0};
        const sw_command spawn = spawn_command("crate", "", at);
        *each = (spawned){.on = node};
        ASSERT_OK(sw_sim_command(node->sim, &spawn, &each->ticket, &error));
    }
}

static void on_closing(fleet_node *node)
{
    storm *run = node->fleet->user;
    SW_EACH (spawned, each, run->spawns, run->spawn_count) {
        each->on = each->on != node ? each->on : NULL;
    }
}

static sw_body_id scene_id(uint32_t slot)
{
    return 1ULL << SW_SLOT_BITS | slot;
}

/* fleet_holder fails if a body has two. */
static void run_checked(storm *run, double seconds)
{
    for (int tick = 0; tick < seconds * run->fleet->tick_rate; tick++) {
        fleet_tick(run->fleet);
        for (uint32_t slot = 0; slot < SCENE_BODIES; slot++) {
            fleet_holder(run->fleet, scene_id(slot));
        }
        SW_EACH (const spawned, each, run->spawns, run->spawn_count) {
            fleet_holder(run->fleet, each->id);
        }
    }
}

static void strike(storm *run)
{
    test_fleet *fleet = run->fleet;
    fleet_node *victim = &fleet->nodes[pick(run, NODES)];
    const double seconds = 0.05 + 0.025 * pick(run, 100);
    const uint32_t kind = pick(run, 6);
    if (kind <= 1) {
        (kind == 0 ? fleet_kill : fleet_drain)(victim);
        run_checked(run, pick(run, 2) ? seconds : 0.0);
        fleet_add(fleet, "new", pick(run, 2) ? territories[pick(run, TERRITORIES)] : NULL, NULL);
    } else if (kind == 2) {
        victim->paused = true;
        run_checked(run, seconds);
        victim->paused = false;
    } else if (kind == 3) {
        memory_hub_stop(fleet->hub);
        run_checked(run, seconds);
        memory_hub_restart(fleet->hub);
    } else {
        memory_hub_cut(victim->broker, true);
        run_checked(run, seconds);
        memory_hub_cut(victim->broker, false);
    }
    memory_hub_set_latency(victim->broker, pick(run, 20) * 1000000ULL, pick(run, 30) * 1000000ULL);
    run_checked(run, 0.02 * pick(run, 80));
}

static void check_census(storm *run)
{
    uint32_t bodies = 0, slots = 0, holders = 0, found = SCENE_BODIES, durable = 0;
    SW_EACH (fleet_node, node, run->fleet->nodes, NODES) {
        const sw_share_counts counts = sw_sim_share_counts(node->sim);
        ck_assert_uint_le(sw_node_statistics(node->node).ticks_behind, 1);
        bodies += counts.bodies;
        slots += counts.bodies + counts.vacancies;
        holders += sw_sim_territory(node->sim) != 0;
    }
    SW_EACH (const spawned, each, run->spawns, run->spawn_count) {
        const bool lives = each->id != 0 && fleet_holder(run->fleet, each->id);
        REQUIRE(lives || !each->durable, "a durable spawn is lost");
        SW_EACH (const spawned, earlier, run->spawns, each - run->spawns) {
            REQUIRE(each->id == 0 || earlier->id != each->id, "an ID was given twice");
        }
        found += lives;
        durable += each->durable;
    }
    for (uint32_t slot = 0; slot < SCENE_BODIES; slot++) {
        REQUIRE(fleet_holder(run->fleet, scene_id(slot)), "the body in slot %u is lost", slot);
    }
    ck_assert_uint_gt(durable, 10);
    ck_assert_uint_eq(holders, TERRITORIES);
    ck_assert_uint_eq(bodies, found);
    ck_assert_uint_eq(slots, SW_MAX_BODIES);
}

/* A count is taken between handovers. */
static bool is_at_rest(const storm *run)
{
    uint32_t slots = 0;
    SW_EACH (const fleet_node, node, run->fleet->nodes, NODES) {
        const sw_share_counts counts = sw_sim_share_counts(node->sim);
        slots += counts.bodies + counts.vacancies;
    }
    for (uint32_t slot = 0; slot < SCENE_BODIES; slot++) {
        slots -= !fleet_holder(run->fleet, scene_id(slot));
    }
    return slots == SW_MAX_BODIES;
}

static int run_count(void)
{
    const char *runs = getenv("SEAWAY_RUNS");
    return runs ? (int)strtol(runs, NULL, 10) : 6;
}

TEST_LOOP(no_body_is_lost_or_doubled_and_no_durable_spawn_is_lost, run_count())
{
    static storm run;
    run = (storm){
        fleet_create((fleet_def){.seed = (uint64_t)_i, .world = WORLD, .broker_latency_ms = 0.2}),
        {(uint64_t)_i},
        .spawning = true};
    run.fleet->user = &run;
    run.fleet->stepped = on_step;
    run.fleet->closing = on_closing;
    for (int i = 0; i < NODES; i++) {
        fleet_start(run.fleet, "first",
                    i < TERRITORIES ? territories[(i + _i) % TERRITORIES] : NULL);
    }
    run_checked(&run, 2.0);
    for (int fault = 0; fault < FAULTS; fault++) {
        strike(&run);
    }
    run.spawning = false;
    run_checked(&run, 4.0);
    for (int tick = 0; tick < 15 && !is_at_rest(&run); tick++) {
        fleet_tick(run.fleet);
    }
    check_census(&run);
    fleet_destroy(run.fleet);
}
