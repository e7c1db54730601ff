/* A small world with something of everything, for the targets that make simulations. */
#ifndef SW_TESTS_FUZZ_LEVEL_H
#define SW_TESTS_FUZZ_LEVEL_H

#include <seaway/world.h>
#include <stdlib.h>

#include "content/world.h"
#include "sim/access.h"

static const char level[] =
    "seaway: 1\nrewind: 0.1\n"
    "seas: {s: {waves: [{length: 20, amplitude: 0.5}]}}\n"
    "water: [{name: w, kind: ocean, sea: s}]\n"
    "regions: [{name: r, min: [-9, -9, -9], max: [0, 9, 9]}]\n"
    "models: {m: {shapes: [{box: [1, 1, 1]}], density: 0.5,"
    " channels: [{name: x}, {name: y, kind: angle}, {name: z, kind: button}],"
    " propellers: [{at: [0, 0, 0], power: 90, spool: 1, control: x, steer_control: y,"
    " steer_time: 1}],"
    " sails: [{at: [0, 1, 0], area: 1, hoist: {control: z}}],"
    " interiors: [{min: [-0.5, -0.5, -0.5], max: [0, 0.5, 0.5], open: true, pumps: [{rate: 1}]},"
    " {min: [0, -0.5, -0.5], max: [0.5, 0.5, 0.5], ballast: {rate: 1}}]},"
    " p: {shapes: [{box: [0.4, 1, 0.4]}], mass: 9, swimmer: {}},"
    " n: {shapes: [{sphere: 0.3}, {capsule: {radius: 0.2, height: 2}}], mass: 40, hull: {box: "
    "0.5}}}\n"
    "bodies: [{name: a, model: m, at: [0, 0, 0], cohesion: c}, {model: n, at: [0, 2, 0], carrier: "
    "a},"
    " {name: b, model: n, at: [-6, 0, 0], region: r}, {model: m, at: [6, 0, 0]},"
    " {model: p, at: [6, 1, 0]}, {name: stray, model: m, at: [5, 0, 5], values: {v: 1}}]\n"
    "joints: [{kind: rope, between: [a, b], at: [0, 0, 0], to: [-6, 0, 0]}]\n";

static inline void need(sw_status status)
{
    if (status != SW_OK) {
        abort();
    }
}

static inline sw_world *load(void)
{
    sw_world *world = NULL;
    if (sw_world_parse(level, sizeof level - 1, "level", &world, NULL) != SW_OK) {
        abort();
    }
    return world;
}

static inline sw_sim *start(void)
{
    sw_sim *sim = NULL;
    if (sw_sim_create(load(), NULL, &sim, NULL) != SW_OK) {
        abort();
    }
    return sim;
}

/* No input may stop the tick, or leave a state that cannot be saved and restored. */
static inline void step_and_check(sw_sim *sim)
{
    for (int i = 0; i < 2 && sw_sim_tick(sim) + 1 < 1ULL << 52; i++) {
        if (sw_sim_step(sim, NULL) != SW_OK) {
            abort();
        }
    }
    sw_world *world = sw_world_create();
    for (size_t i = 0; i < sw_world_item_count(sw_sim_world(sim)); i++) {
        const sw_item *item = sw_world_item(sw_sim_world(sim), i);
        if (!world || sw_world_add(world, item->bytes, item->size, NULL) != SW_OK) {
            abort();
        }
    }
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    sw_sim *copy = NULL;
    if (sw_sim_restore(world, NULL, saved.bytes, saved.size, &copy, NULL) != SW_OK ||
        sw_sim_hash(copy) != sw_sim_hash(sim)) {
        abort();
    }
    free(saved.bytes);
    sw_sim_destroy(copy);
    sw_sim_destroy(sim);
}

#endif
