/* The parts of the program that prints tests/cross/golden.txt. */
#ifndef SW_TESTS_CROSS_CROSS_H
#define SW_TESTS_CROSS_CROSS_H

#include "content/world.h"

#define CROSS_MOST_BODIES 64

/* A world, and its bodies at tick 0. */
typedef struct cross_scene {
    sw_world *world;
    uint32_t count;
    sw_body_state bodies[CROSS_MOST_BODIES];
} cross_scene;

/* A build links one of two: from_yaml.c reads a world file. For builds without a parser,
 * from_items.c reads what write_items.c made of one: a 32-bit count, and that many states as they
 * lie in memory; then each item, after its size in 32 bits. */
sw_status cross_open(const char *path, cross_scene *scene, sw_error *error);

/* Walks the people of people.yaml about at random. It fails if they leave a way of moving out. */
sw_status cross_hash_people(const cross_scene *scene, uint64_t *hash, sw_error *error);

#endif
