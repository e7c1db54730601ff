/* Hulls of known form, written as OBJ files in the scratch folder. */
#ifndef SW_TESTS_BODY_LOFTING_H
#define SW_TESTS_BODY_LOFTING_H

#include "tests/body/tank.h"

/* The origin is amidships, on the designed waterline. */
typedef struct form {
    double length, beam, draft, freeboard;
    /* A point of a half section, as shares of the half beam and the draft. `along` runs from -1 at
     * the stern to 1 at the bow, and `round` from 0 at the keel to 1 at the waterline. */
    void (*offsets)(double along, double round, double *out, double *down);
} form;

extern const form wigley, yacht, merchant;

/* Gives the file's path. */
const char *loft(const form *hull);

/* A model with that hull, and the mass that floats it on its designed waterline in fresh water. */
tank tank_with(const char *water, const form *hull, double gravity_height, const char *keys);

/* DTMB 5415 of that waterline length, loaded as designed and lying on its marks. `model` is NULL if
 * the public file is absent. */
tank tank_with_destroyer(const char *water, double length, const char *keys);

/* Under the still waterline y = 0, as the body lies. */
double tank_wetted_area(const tank *t);

#endif
