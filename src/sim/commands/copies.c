#include "sim/commands/copies.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST ((size_t)64)
#define MOST_SPARE_BYTES ((size_t)4 << 20)

typedef struct sw_spare_copy {
    struct sw_spare_copy *next;
} sw_spare_copy;

/* SW_COPY_SIZES for one that is too large to keep. */
static size_t rank_of(size_t size)
{
    size_t found = 0;
    while (found < SW_COPY_SIZES && SMALLEST << found < size) {
        found++;
    }
    return found;
}

void *sw_copies_make(sw_copies *copies, const void *bytes, size_t size)
{
    const size_t rank = rank_of(size);
    sw_spare_copy *copy = rank < SW_COPY_SIZES ? copies->spare[rank] : NULL;
    if (copy) {
        copies->spare[rank] = copy->next;
        copies->spare_bytes -= SMALLEST << rank;
    } else {
        copy = malloc(rank < SW_COPY_SIZES ? SMALLEST << rank : size);
    }
    return copy ? memcpy(copy, bytes, size) : NULL;
}

void sw_copies_drop(sw_copies *copies, const void *copy, size_t size)
{
    const size_t rank = rank_of(size);
    sw_spare_copy *spare = (sw_spare_copy *)copy;
    if (!spare || rank == SW_COPY_SIZES ||
        copies->spare_bytes + (SMALLEST << rank) > MOST_SPARE_BYTES) {
        free(spare);
        return;
    }
    spare->next = copies->spare[rank];
    copies->spare[rank] = spare;
    copies->spare_bytes += SMALLEST << rank;
}

void sw_copies_free(sw_copies *copies)
{
    for (size_t rank = 0; rank < SW_COPY_SIZES; rank++) {
        for (sw_spare_copy *spare = copies->spare[rank], *next; spare; spare = next) {
            next = spare->next;
            free(spare);
        }
    }
}
