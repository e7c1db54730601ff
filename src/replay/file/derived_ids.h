/* The IDs that spawns and joins made, in a file that does not hold them.
 *
 * A spawn takes the lowest empty slot under its next generation, and a join the next joint ID, so
 * both follow from a saved state and the commands after it. Only a body that left the world by
 * itself upsets that, and the next saved state shows whether one did. */
#ifndef SW_REPLAY_FILE_DERIVED_IDS_H
#define SW_REPLAY_FILE_DERIVED_IDS_H

#include "replay/file/cursor.h"

typedef struct sw_derived_id {
    uint64_t tick;
    size_t index; /* of the command in its tick */
    uint64_t id;  /* 0 if no checkpoint leads to the tick */
    bool confirmed;
    bool named; /* a later command acted on that body */
} sw_derived_id;

/* Those between two saved states, in order. Starts zeroed; free `at` when done. */
typedef struct sw_derived_ids {
    SW_LIST_OF(sw_derived_id);
    const sw_recording *file;
} sw_derived_ids;

/* The command must be a spawn or a join. Going through a file in order is cheap. */
sw_status sw_derived_ids_get(sw_derived_ids *ids, const sw_recording *file, uint64_t tick,
                             size_t index, sw_derived_id *found, sw_error *error);

#endif
