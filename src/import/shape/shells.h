/* From closed shells of any size to one solid that is small enough to work on. */
#ifndef SW_IMPORT_SHAPE_SHELLS_H
#define SW_IMPORT_SHAPE_SHELLS_H

#include "content/notes.h"
#include "content/shape/mesh.h"

typedef struct sw_shells {
    sw_mesh original; /* in full detail */
    sw_mesh coarse;   /* the same, with few enough triangles to unite */
    sw_mesh united;
    bool reduced; /* `coarse` differs in shape from `original` */
} sw_shells;

/* Reduces `coarse`, which starts as any mesh of the shells, and fills `united`. Shells that defy
 * that are resampled, `original` too, with a warning that calls them `name`. */
sw_status sw_shells_unite(sw_shells *shells, const char *name, sw_notes *notes, sw_error *error);

void sw_shells_free(sw_shells *shells);

#endif
