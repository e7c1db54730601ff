/* A ship to walk about, for tests and benchmarks: a mesh of 40 by 10 m that floats at y = 0.
 *
 * Its deck, at y = 2, is made of tiles. Stairs go down along +x from x = -4 to a dry hold, whose
 * floor is at y = -1. The bulwark has a gate to starboard at x = -6, with a ladder under it. */
#ifndef SW_TESTS_SUPPORT_FERRY_H
#define SW_TESTS_SUPPORT_FERRY_H

/* Its model, in which %s is the mesh's path. */
#define FERRY                                                                                      \
    "ferry: {shapes: [{mesh: \"%s\"}], hull: {box: [40, 4, 10]}, mass: 8e5,"                       \
    " center_of_mass: [0, -0.5, 0], interiors: [{min: [-19.8, -1, -4.8], max: [19.8, 2, 4.8]}],"   \
    " propellers: [{at: [-19, -2.5, 0], thrust: 1e5, radius: 1, steer: 30}],"                      \
    " ladders: [{bottom: [-6, -1.5, 5], top: [-6, 2, 5], side: [0, 0, 1]}]}"

#define SAILOR "sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}"

/* Writes the mesh as an OBJ file, and gives back its path. Aborts if it cannot. */
const char *write_ferry(const char *path);

#endif
