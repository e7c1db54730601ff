/* Prints hashes of a world's compiled content, its water and its free bodies, and of a second
 * world's people, to compare between builds. It fails if two instruction sets disagree. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "kernel/body/state.h"
#include "kernel/body/step.h"
#include "kernel/error.h"
#include "kernel/random.h"
#include "kernel/water/define.h"
#include "tests/cross/cross.h"

enum { POINTS = 509, RAYS = 40, STEPS = 300 };
enum { CONTENT, HEIGHTS, SAMPLES, DISPLACEMENTS, IMMERSIONS, HITS, BODIES, PEOPLE, HASH_COUNT };

static const char *const names[HASH_COUNT] = {"content",    "heights", "samples", "displacements",
                                              "immersions", "hits",    "bodies",  "people"};

/* The sign of a NaN is not promised. A float widens exactly. */
static void add(uint64_t *hash, double value)
{
    uint64_t bits = 0;
    if (!isnan(value)) {
        memcpy(&bits, &value, sizeof bits);
    }
    sw_random mixer = {*hash ^ bits};
    *hash = sw_random_next(&mixer);
}

static void add_samples(uint64_t *hash, const sw_sample *samples)
{
    for (const sw_sample *sample = samples; sample < samples + POINTS; sample++) {
        add(hash, sample->height);
        add(hash, sample->bed);
        add(hash, sample->water * 16.0 + sample->flags);
        for (int axis = 0; axis < 3; axis++) {
            add(hash, sample->normal[axis]);
            add(hash, sample->velocity[axis]);
        }
    }
}

static void hash_water(const sw_water *water, sw_time time, uint64_t hashes[HASH_COUNT])
{
    static double xz[2 * POINTS], xyz[3 * POINTS], numbers[3 * POINTS];
    static sw_sample samples[POINTS];
    static float shares[POINTS];
    sw_random random = {time.tick};
    for (size_t i = 0; i < POINTS; i++) {
        const double reach = i < POINTS - 100 ? 200 : 999000;
        xyz[3 * i] = xz[2 * i] = sw_random_between(&random, -reach, reach);
        xyz[3 * i + 1] = sw_random_between(&random, -4, 4);
        xyz[3 * i + 2] = xz[2 * i + 1] = sw_random_between(&random, -reach, reach) / 4;
    }
    sw_water_heights(water, time, 0, xz, POINTS, numbers);
    sw_water_immersions(water, time, 0, xyz, POINTS, 0.3f, 1.8f, shares);
    for (size_t i = 0; i < POINTS; i++) {
        add(&hashes[HEIGHTS], numbers[i]);
        add(&hashes[IMMERSIONS], shares[i]);
    }
    sw_water_columns(water, time, 0, xz, POINTS, samples);
    add_samples(&hashes[SAMPLES], samples);
    sw_water_points(water, time, 0, xyz, POINTS, samples);
    add_samples(&hashes[SAMPLES], samples);
    sw_water_displace(water, time, 0, xz, POINTS, numbers);
    for (size_t i = 0; i < SW_COUNT(numbers); i++) {
        add(&hashes[DISPLACEMENTS], numbers[i]);
    }
    sw_hit hits[RAYS];
    sw_water_raycast(water, time, 0, xyz, RAYS, hits);
    for (size_t i = 0; i < RAYS; i++) {
        add(&hashes[HITS], hits[i].kind);
        add(&hashes[HITS], hits[i].distance);
    }
}

static uint64_t hash_bodies(const cross_scene *scene)
{
    static sw_body_state states[2][CROSS_MOST_BODIES];
    static sw_step_report reports[CROSS_MOST_BODIES];
    const sw_world *world = scene->world;
    const size_t count = scene->count;
    memcpy(states[0], scene->bodies, sizeof states[0]);
    uint64_t hash = 0;
    for (uint64_t tick = 0; tick < STEPS; tick++) {
        const sw_body_state *from = states[tick % 2];
        sw_body_state *to = states[1 - tick % 2];
        sw_step_job jobs[CROSS_MOST_BODIES];
        for (size_t i = 0; i < count; i++) {
            jobs[i] = (sw_step_job){.model = sw_world_model(world, from[i].model),
                                    .from = &from[i],
                                    .to = &to[i],
                                    .report = &reports[i]};
        }
        sw_step_bodies(&(sw_step){sw_world_water(world), sw_world_settings(world), tick}, jobs,
                       count);
        for (size_t i = 0; i < count; i++) {
            uint8_t packed[SW_STATE_MAX_BYTES];
            hash = XXH3_64bits_withSeed(packed, sw_state_pack(&to[i], packed), hash);
        }
    }
    return hash;
}

static sw_status hash_all(const cross_scene *scene, const cross_scene *people, sw_isa isa,
                          uint64_t hashes[HASH_COUNT], sw_error *error)
{
    static const sw_time times[] = {{0, 0}, {40, 1}, {130, 40000}, {900, 65535}, {1ULL << 33, 7}};
    const sw_world *world = scene->world;
    sw_water_use_isa((sw_water *)sw_world_water(world), isa);
    sw_water_use_isa((sw_water *)sw_world_water(people->world), isa);
    hashes[CONTENT] = sw_world_hash(world, sw_world_item_count(world));
    for (size_t i = 0; i < SW_COUNT(times); i++) {
        hash_water(sw_world_water(world), times[i], hashes);
    }
    hashes[BODIES] = hash_bodies(scene);
    return cross_hash_people(people, &hashes[PEOPLE], error);
}

int main(int argc, char **argv)
{
    static cross_scene scene, people;
    uint64_t hashes[SW_ISA_AVX512 + 1][HASH_COUNT] = {0};
    const uint64_t *baseline = hashes[SW_ISA_BASELINE];
    sw_error error = {.message = "usage: hashes WORLD PEOPLE"};
    bool ok = argc == 3 && cross_open(argv[1], &scene, &error) == SW_OK &&
              cross_open(argv[2], &people, &error) == SW_OK;
    for (sw_isa isa = SW_ISA_BASELINE; ok && isa <= sw_isa_best(); isa++) {
        ok = hash_all(&scene, &people, isa, hashes[isa], &error) == SW_OK;
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    sw_world_destroy(scene.world);
    sw_world_destroy(people.world);

    fprintf(stderr, "up to %s", sw_isa_name(sw_isa_best()));
    printf("revision %" PRIu32 "\n", sw_simulation_revision());
    for (size_t i = 0; i < HASH_COUNT; i++) {
        printf("%s %016" PRIx64, names[i], baseline[i]);
        for (sw_isa isa = SW_ISA_AVX2; isa <= sw_isa_best(); isa++) {
            if (hashes[isa][i] != baseline[i]) {
                printf(", but not with %s", sw_isa_name(isa));
                ok = false;
            }
        }
        putchar('\n');
    }
    return !ok;
}
