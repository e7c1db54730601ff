/* A small world with something of everything, for the targets that make simulations. */
#ifndef SW_TESTS_FUZZ_LEVEL_H
#define SW_TESTS_FUZZ_LEVEL_H

#include <seaway/world.h>
#include <stdlib.h>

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
    " {model: p, at: [6, 1, 0]}]\n"
    "joints: [{kind: rope, between: [a, b], at: [0, 0, 0], to: [-6, 0, 0]}]\n";

static sw_world *load(void)
{
    sw_world *world = NULL;
    if (sw_world_parse(level, sizeof level - 1, "level", &world, NULL) != SW_OK) {
        abort();
    }
    return world;
}

#endif
