/* A closed, square slab of triangles, for decks and bowls. */
#ifndef SW_TESTS_SIM_SLAB_H
#define SW_TESTS_SIM_SLAB_H

#define SLAB_THICKNESS 0.05

typedef struct slab {
    double half;                       /* it reaches this far from the origin along x and z */
    int cells;                         /* along each side, of two triangles each */
    double (*top)(double x, double z); /* the height of its vertices; NULL for 0 */
} slab;

/* Writes it as an OBJ file of that name in the scratch folder. */
void write_slab(const char *name, const slab *shape);

/* The height of its upper triangles. */
double slab_height(const slab *shape, double x, double z);

#endif
