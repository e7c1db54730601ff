/* How the content of a world file differs from that of a session. */
#ifndef SW_CONTENT_CHANGES_H
#define SW_CONTENT_CHANGES_H

#include "content/world.h"
#include "kernel/list.h"

typedef enum sw_difference_kind {
    SW_DIFFERENCE_NEW,    /* only the file has it */
    SW_DIFFERENCE_EDITED, /* both have it, otherwise */
    SW_DIFFERENCE_ABSENT  /* the session began with it, and the file lacks it */
} sw_difference_kind;

/* The whole timeline counts as one thing. */
typedef struct sw_difference {
    sw_difference_kind how;
    sw_item_kind kind;
    const char *name;    /* of a model, sea or water; otherwise "" */
    const sw_item *item; /* the file's, or NULL */
    char text[256];      /* such as: model "skiff" differs in mass, propellers */
} sw_difference;

/* Starts zeroed; free `at` when done. Its pointers last as long as the two worlds. */
typedef SW_LIST_OF(sw_difference) sw_differences;

/* Compares the file with the session's latest content, and lists settings, terrain, seas, waters,
 * the timeline and models, in that order. Bodies and joints are no content. With `triangles`
 * false, the session is a client's, which lacks the triangles that models collide as. */
sw_status sw_world_compare(const sw_world *session, const sw_world *file, bool triangles,
                           sw_differences *differences, sw_error *error);

/* How many of a session's first items came from its world file, as far as their order shows. */
size_t sw_world_opening_count(const sw_world *session);

#endif
