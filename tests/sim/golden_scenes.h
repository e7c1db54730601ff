/* Small worlds that between them use every part of the contact path. */
#ifndef SW_TESTS_SIM_GOLDEN_SCENES_H
#define SW_TESTS_SIM_GOLDEN_SCENES_H

#include "tests/sim/scene.h"

typedef struct golden_scene {
    const char *name;
    int ticks;
    const char *yaml; /* NULL for busy_world */
} golden_scene;

enum { GOLDEN_SCENE_COUNT = 12 };
extern const golden_scene golden_scenes[GOLDEN_SCENE_COUNT];

sw_world *golden_world(const golden_scene *scene);

/* Gives the commands of this tick, and steps. */
void golden_step(sw_sim *sim);

#endif
