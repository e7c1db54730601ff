#include "tests/sim/golden_scenes.h"

#include "tests/sim/slab.h"

#define QUAY "quay: {shapes: [{box: [40, 1, 40], at: [0, -0.5, 0]}]}"
#define DRY_CRATE "crate: {shapes: [{box: 1}], mass: 100}"
#define ODDMENTS                                                                                   \
    "  ball: {shapes: [{sphere: 0.3}], mass: 8, restitution: 0.95}\n"                              \
    "  drum: {shapes: [{cylinder: {radius: 0.4, height: 0.9}}], mass: 60}\n"                       \
    "  rod: {shapes: [{capsule: {radius: 0.02, height: 2}}], mass: 2, restitution: 0.6}\n"         \
    "  plate: {shapes: [{box: [0.8, 0.02, 0.5]}], mass: 9, restitution: 0.9}\n"                    \
    "  wedge: {shapes: [{convex: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0.6, 0.6, 0.6]]}]," \
    " mass: 40}\n"
#define SPUN                                                                                       \
    ", rotation: [0.3, 0.1, 0.5, 1], spin: [4, 1, -6], grid: {count: [1, 2, 3], step: 2.1}}\n"
#define SHOWER                                                                                     \
    "- {model: ball, at: [-3, 2.5, -2], velocity: [1, -3, 2]" SPUN                                 \
    "- {model: drum, at: [-1.5, 2.5, -2], velocity: [1, -1, 2]" SPUN                               \
    "- {model: rod, at: [0, 2.5, -2], velocity: [1, -60, 2]" SPUN                                  \
    "- {model: plate, at: [1.5, 2.5, -2], velocity: [1, -40, 2]" SPUN                              \
    "- {model: wedge, at: [2.6, 2.5, -2], velocity: [1, -2, 2]" SPUN

const golden_scene golden_scenes[GOLDEN_SCENE_COUNT] = {
    {"stacks", 100,
     "models: {" QUAY ", " DRY_CRATE ", lead: {shapes: [{box: [3, 1, 3]}], mass: 50000}}\n"
     "bodies:\n- {model: quay, motion: static}\n"
     "- {name: pushed, model: crate, at: [-15, 0.5, 0]}\n"
     "- {model: crate, at: [-12, 0.5, 0], grid: {count: [1, 14, 1], step: 1.001}}\n"
     "- {model: crate, at: [-6, 0.5, 0], grid: {count: [4, 10, 1], step: 1}}\n"
     "- {model: crate, at: [5, 0.5, 0], grid: {count: [3, 4, 3], step: [1.1, 1, 1.1]}}\n"
     "- {model: lead, at: [6.1, 4.55, 1.1], rotation: [0.01, 0.1, 0, 1]}\n"
     "- {model: crate, at: [12, 0.3, 0], grid: {count: [3, 1, 1], step: 0.4}}\n"},
    {"convex", 45,
     "tick_rate: 20\nmodels:\n  " QUAY "\n" ODDMENTS
     "bodies:\n- {model: quay, motion: static, grid: {count: [2, 1, 1], step: 40}}\n"
     "- {model: drum, at: [17, 0.4, 9], rotation: [1, 0, 0, 1], velocity: [4, 0, 0]}\n"
     "- {model: plate, at: [19, 0.01, 12], velocity: [6, 0, 0]}\n"
     "- {model: drum, at: [-9, 0.45, 9], grid: {count: [3, 2, 1], step: [0.8, 0.9, 1]}}\n"
     "- {model: rod, at: [-9, 0.02, 14], rotation: [1, 0, 0, 1],"
     " grid: {count: [4, 2, 1], step: 0.04}}\n" SHOWER},
    {"mesh", 100,
     "models:\n  dish: {shapes: [{mesh: dish.obj}], mass: 9000}\n" ODDMENTS
     "bodies:\n- {model: dish, motion: kinematic, spin: [0, 0.2, 0]}\n"
     "- {model: dish, at: [20, 0, 0], gravity_scale: 0}\n"
     "- {model: wedge, at: [20, 1, 0], grid: {count: [2, 1, 1], step: 5.6}}\n" SHOWER},
    {"terrain", 100,
     "terrain: {heightmap: hills.r16, min: [-16, -1, -16], max: [16, 1, 16]}\nmodels:\n" ODDMENTS
     "bodies:\n- {model: ball, at: [9, -0.6, 9], grid: {count: [2, 3, 1], step: -0.7}}\n" SHOWER},
    {"bed", 60,
     "water: [{name: ocean, kind: ocean, level: 0.4, bed: 0}]\nmodels:\n" ODDMENTS
     "bodies:\n" SHOWER},
    {"pivots", 90,
     "models: {" QUAY ", link: {shapes: [{box: [0.8, 0.1, 0.1]}], mass: 2},"
     " end: {shapes: [{box: 0.6}], mass: 400}}\n"
     "bodies:\n- {model: quay, motion: static}\n"
     "- {name: a, model: link, at: [0.5, 2.5, 0], grid: {count: [3, 1, 4], step: [1, 1, 2]}}\n"
     "- {name: pushed, model: end, at: [3.4, 2.5, 0]}\n"
     "joints:\n"
     "- {kind: ball, between: [a-1], at: [0, 2.5, 0]}\n"
     "- {kind: ball, between: [a-1, a-2], at: [1, 2.5, 0]}\n"
     "- {kind: ball, between: [a-2, a-3], at: [2, 2.5, 0]}\n"
     "- {kind: ball, between: [a-3, pushed], at: [3, 2.5, 0]}\n"
     "- {kind: hinge, between: [a-4], local_at: [-0.5, 0, 0], axis: [0, 0, 1], limits: [-30, 20]}\n"
     "- {kind: hinge, between: [a-5, a-4], local_at: [-0.5, 0, 0], axis: [0, 1, 0],"
     " motor: {speed: 90, torque: 5}}\n"
     "- {kind: fixed, between: [a-7, a-8]}\n"
     "- {kind: fixed, between: [a-8, a-9], breaking_force: 150}\n"
     "- {kind: ball, between: [a-10, a-11], local_at: [0.5, 0, 0], local_to: [-0.5, 0.4, 0]}\n"
     "- {kind: ball, between: [a-10, a-11], local_at: [0.5, 0, 0.1], local_to: [-0.5, 0.4, "
     "0.1]}\n"},
    {"ropes", 60,
     "tick_rate: 20\n" SWELL "models: {" CRATE ", " BARGE "}\n"
     "bodies:\n- {name: pushed, model: barge, at: [0, 0.4, 0], velocity: [3, 0, 0]}\n"
     "- {name: tow, model: barge, at: [-12, 0.4, 0]}\n"
     "- {model: crate, at: [-12, 1.45, 0]}\n"
     "- {name: c, model: crate, at: [0, 6, 9], grid: {count: [3, 1, 1], step: 4}}\n"
     "joints:\n"
     "- {kind: rope, between: [pushed, tow], local_at: [-4, 0, 0], local_to: [4, 0, 0],"
     " length: 4.2, stiffness: 40000}\n"
     "- {kind: rope, between: [c-1], local_at: [0.5, 0.5, 0], to: [1, 9, 9], length: 3}\n"
     "- {kind: rope, between: [c-1], local_at: [-0.5, 0.5, 0], to: [-1, 9, 9], length: 3}\n"
     "- {kind: rope, between: [c-2], to: [4, 9, 10], length: 3.3, breaking_force: 90000}\n"
     "- {kind: rope, between: [c-3], to: [8, 9, 9], length: 4, breaking_force: 9000}\n"},
    {"heap", 40,
     "models: {" QUAY ", " DRY_CRATE ","
     " gate: {shapes: [{box: [9, 1, 9], sensor: true}, {sphere: 0.1}]}}\n"
     "bodies:\n- {model: quay, motion: static}\n- {model: gate, motion: static, at: [2, 2, 2]}\n"
     "- {model: crate, at: [0, 0.5, 0], grid: {count: [6, 4, 6], step: 1}}\n"
     "- {model: crate, at: [-3, 2, 2], velocity: [50, 0, 3]}\n"
     "- {model: crate, at: [15, 0.5, 15], grid: {count: [110, 1, 1], step: 0.001}}\n"},
    {"busy", 100, NULL},
    {"flood", 120,
     "tick_rate: 20\n" SWELL "models:\n  " CRATE "\n"
     "  boat:\n"
     "    shapes: [{box: [10, 0.2, 4], at: [0, -1.1, 0]}]\n"
     "    hull: {box: [10, 2, 4]}\n"
     "    mass: 30000\n"
     "    interiors:\n"
     "    - {min: [-5, -1, -2], max: [0, 1, 2], open: true, pumps: [{rate: 0.3, max_head: 3}],"
     " holes: [{at: [-2, -0.8, 2], area: 2}, {at: [0, -1, 1], area: 1}]}\n"
     "    - {min: [0, -1, -2], max: [3, -0.6, 2], fill: 0.5, ballast: {rate: 1}}\n"
     "bodies:\n- {name: pushed, model: boat, at: [0, 0.2, 0], spin: [0.3, 0.5, 0],"
     " controls: {aux_1: 1, aux_2: 0.5}}\n"
     "- {model: crate, at: [-2, -0.25, 0]}\n"},
    {"gear", 120,
     "tick_rate: 20\n" SWELL "wind: {speed: 9, direction: 100}\nmodels:\n  " CRATE "\n"
     "  yawl:\n"
     "    shapes: [{box: [8, 1.6, 3]}]\n"
     "    mass: 9000\n"
     "    center_of_mass: [0, -0.7, 0]\n"
     "    channels: [{name: engine}, {name: pod, kind: angle}, {name: main, start: 1}]\n"
     "    propellers: [{at: [-3.5, -1.2, 0], power: 20000, spool: 3, control: engine,"
     " steer_control: pod, steer_time: 4}]\n"
     "    foils: [{at: [-4, -1.2, 0], area: 0.5, control: pod, steer_time: 6}]\n"
     "    sails: [{at: [0, 4, 0], area: 20, hoist: {control: main, time: 4}}]\n"
     "bodies:\n- {name: yawl, model: yawl, at: [0, 0.4, 0], channels: {engine: -0.3}}\n"
     "- {model: crate, at: [1, 1.75, 0]}\n"},
    {"people", 200,
     "tick_rate: 30\n" SWELL
     "terrain: {heightmap: hills.r16, min: [30, -9, -20], max: [70, -6, 20]}\n"
     "models:\n"
     "  sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}\n"
     "  diver: {shapes: [{box: [0.5, 1.8, 0.4]}], density: 3, swimmer: {min_depth: 100}}\n"
     "  box: {shapes: [{box: 0.7}], mass: 20}\n"
     "  dish: {shapes: [{mesh: dish.obj}]}\n"
     "  barge:\n"
     "    shapes: [{box: [10, 3, 6]}, {cylinder: {radius: 0.4, height: 4}, at: [3, 2, 1]}]\n"
     "    density: 0.3\n"
     "    center_of_mass: [0, -1, 0]\n"
     "    ladders: [{bottom: [0, -2, 3], top: [0, 1.5, 3], side: [0, 0, 1], width: 4}]\n"
     "bodies:\n- {model: barge, at: [0, 0.6, 0]}\n"
     "- {model: box, at: [-2, 2.46, 0]}\n"
     "- {model: sailor, at: [-3.5, 3.1, 0], controls: {move_x: 1, move_z: 0.1}}\n"
     "- {model: dish, at: [0, 20, 40], motion: static}\n"
     "- {name: pushed, model: sailor, at: [-3, 22, 40], controls: {move_x: 1}}\n"
     "- {model: sailor, at: [3, 22, 40], controls: {move_x: -1}}\n"
     "- {model: sailor, at: [0, -0.6, 4], controls: {move_z: -1, move_y: 1}}\n"
     "- {model: diver, at: [40, -5, 0], grid: {count: [8, 1, 9], step: 0.9},"
     " controls: {move_x: 1, move_z: 0.3, throttle: 0.4}}\n"},
};

static double dish(double x, double z)
{
    return 0.04 * x * x + 0.3 * fabs(z) - 0.5 * fmin(fabs(z), 1.0);
}

static double hills(double u, double v)
{
    return 4.0 * fabs(fmod(5.0 * u, 1.0) - 0.5) * fabs(fmod(3.0 * v + u, 1.0) - 0.5);
}

sw_world *golden_world(const golden_scene *scene)
{
    if (!scene->yaml) {
        return busy_world();
    }
    write_slab("dish.obj", &(slab){.half = 6.0, .cells = 12, .top = dish});
    write_heightmap("hills.r16", 33, hills);
    return test_world("%s", scene->yaml);
}

void golden_step(sw_sim *sim)
{
    const uint64_t tick = sw_sim_tick(sim);
    if (tick % 50 == 45 && sw_sim_find_body(sim, "pushed")) {
        sw_command push = command_for(sim, SW_COMMAND_IMPULSE, "pushed");
        push.as.push.linear[2] = 300.0f;
        give(sim, &push);
    }
    if (tick == 10 && sw_sim_find_body(sim, "yawl")) {
        sw_command order = command_for(sim, SW_COMMAND_CHANNELS, "yawl");
        order.as.channels = (sw_channel_values){3, {30001, 2345, 9000}};
        give(sim, &order);
    }
    for (size_t i = 0; tick == 20 && i < sw_sim_statistics(sim).joints; i++) {
        const sw_joint joint = joint_at(sim, i);
        sw_command winch = sw_command_default(SW_COMMAND_WINCH);
        winch.as.winch = (sw_winch){
            .joint = joint.id, .length = 2.0f, .speed = 1.0f, .force = 2000.0f * (float)(i % 3)};
        if (joint.kind == SW_JOINT_ROPE) {
            give(sim, &winch);
        }
    }
    run_ticks(sim, 1);
}
