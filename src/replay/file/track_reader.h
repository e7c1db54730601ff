/* Reads the track's sections, from a checkpoint on. They are untrusted. */
#ifndef SW_REPLAY_FILE_TRACK_READER_H
#define SW_REPLAY_FILE_TRACK_READER_H

#include "kernel/body/extension.h"
#include "kernel/list.h"
#include "replay/file/track.h"
#include "sim/store/body_table.h"

/* Starts zeroed. */
typedef struct sw_track_reader {
    uint8_t flags;
    uint32_t period;
    SW_LIST_OF(sw_track_curve) curves; /* by slot; an empty slot's has a scale of 0 */
} sw_track_reader;

typedef struct sw_track_entry {
    sw_track_entry_kind kind;
    uint32_t slot;
    sw_body_id id; /* with the name, only of a body that is placed */
    char name[SW_NAME_SIZE];
    sw_body_state state; /* at rest at the origin */
    bool extended;
    sw_extension extension;
    sw_event event;
    sw_event_detail detail;
} sw_track_entry;

/* `saved` has the bodies of the checkpoint's saved state. */
sw_status sw_track_read_checkpoint(sw_track_reader *track, sw_reader section, uint64_t tick,
                                   uint32_t tick_rate, sw_body_table saved, sw_error *error);

/* For the next tick: call the first until it gives SW_TRACK_END, and then the second. */
sw_status sw_track_read_entry(sw_track_reader *track, sw_reader *section, uint64_t tick,
                              sw_track_entry *entry, sw_error *error);
sw_status sw_track_read_poses(sw_track_reader *track, sw_reader section, uint64_t tick,
                              sw_error *error);

void sw_track_reader_free(sw_track_reader *track);

#endif
