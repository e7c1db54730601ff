/* The bits of contacts and joints. They may change only with the simulation revision, after which
 * `scripts/cross-check golden` writes golden.txt again. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel/keymap.h"
#include "kernel/water/define.h"
#include "sim/support/solver_build.h"
#include "tests/sim/golden_scenes.h"

/* Of every tick's state and events. */
static uint64_t hash_of_run(const golden_scene *scene, uint32_t threads, sw_isa isa)
{
    sw_world *world = golden_world(scene);
    sw_water_use_isa((sw_water *)sw_world_water(world), isa);
    sw_sim *sim = sim_on_threads(world, threads);
    uint64_t hash = 0;
    int touches = 0;
    for (int tick = 0; tick < scene->ticks; tick++) {
        golden_step(sim);
        size_t events;
        sw_sim_events(sim, &events);
        hash = sw_key_mix(sw_key_mix(hash, sw_sim_hash(sim)), events);
        touches += count_events(sim, SW_EVENT_CONTACT);
    }
    REQUIRE(touches > 0, "nothing touches in %s", scene->name);
    sw_sim_destroy(sim);
    return hash;
}

static bool is_listed(const char *line)
{
    FILE *file = fopen(test_source_path("tests/sim/golden.txt"), "r");
    REQUIRE(file, "cannot read golden.txt");
    char listed[128];
    bool found = false;
    while (!found && fgets(listed, sizeof listed, file)) {
        found = strcmp(listed, line) == 0;
    }
    fclose(file);
    return found;
}

/* On several threads, as scripts/thread-check runs it too. */
TEST_LOOP(hashes_are_the_golden_ones, GOLDEN_SCENE_COUNT)
{
    const golden_scene *scene = &golden_scenes[_i];
    char build[128], line[128];
    snprintf(build, sizeof build, "%s\n", SW_SOLVER_BUILD);
    snprintf(line, sizeof line, "%s %016" PRIx64 "\n", scene->name,
             hash_of_run(scene, 3, sw_isa_best()));
    if (getenv("SEAWAY_PRINT_GOLDEN")) {
        fprintf(stderr, "%s%s", _i == 0 ? build : "", line);
    } else if (is_listed(build)) {
        REQUIRE(is_listed(line), "a step's bits have changed: golden.txt lacks %s", line);
    } else {
        printf("skipped: the golden hashes are not those of %s", build);
        fflush(stdout);
    }
}

TEST_LOOP(hashes_agree_on_any_threads_and_instruction_set, GOLDEN_SCENE_COUNT)
{
    const golden_scene *scene = &golden_scenes[_i];
    const uint64_t hash = hash_of_run(scene, 1, SW_ISA_BASELINE);
    ck_assert_uint_eq(
        hash_of_run(scene, 2, sw_isa_best() > SW_ISA_AVX2 ? SW_ISA_AVX2 : sw_isa_best()), hash);
    ck_assert_uint_eq(hash_of_run(scene, 8, sw_isa_best()), hash);
}

/* One run is saved and replaced by its restored self before each tick: every tick at full size. */
TEST_LOOP(run_restored_again_and_again_keeps_every_hash, GOLDEN_SCENE_COUNT)
{
    const golden_scene *scene = &golden_scenes[_i];
    sw_sim *sim = sim_on_threads(golden_world(scene), 1);
    sw_sim *restored = sim_on_threads(golden_world(scene), 1);
    sw_writer saved = {0};
    for (int tick = 0; tick < scene->ticks; tick++) {
        if (full_size() || tick % 23 == _i) {
            saved.size = 0;
            sw_sim_save(restored, &saved);
            sw_sim_destroy(restored);
            ASSERT_OK(sw_sim_restore(golden_world(scene), NULL, saved.bytes, saved.size, &restored,
                                     &error));
        }
        golden_step(sim);
        golden_step(restored);
        REQUIRE(sw_sim_hash(sim) == sw_sim_hash(restored), "%s differs after tick %d", scene->name,
                tick);
    }
    free(saved.bytes);
    sw_sim_destroy(sim);
    sw_sim_destroy(restored);
}
