/* Copies of what waiting commands point at. Their memory is used again, so that a steady stream of
 * parcels or of text allocates nothing. */
#ifndef SW_SIM_COMMANDS_COPIES_H
#define SW_SIM_COMMANDS_COPIES_H

#include <stddef.h>

#define SW_COPY_SIZES 16 /* each twice the last */

/* Starts zeroed. */
typedef struct sw_copies {
    struct sw_spare_copy *spare[SW_COPY_SIZES];
    size_t spare_bytes;
} sw_copies;

/* The size must not be 0. NULL if memory ran out. */
void *sw_copies_make(sw_copies *copies, const void *bytes, size_t size);

/* Takes the size that it was made with, or NULL. */
void sw_copies_drop(sw_copies *copies, const void *copy, size_t size);

void sw_copies_free(sw_copies *copies);

#endif
