/* Makes the track's section of each tick and checkpoint. */
#ifndef SW_REPLAY_FILE_TRACK_WRITER_H
#define SW_REPLAY_FILE_TRACK_WRITER_H

#include "replay/file/track.h"
#include "replay/file/track_bits.h"
#include "sim/store/body_table.h"

/* What a reader knows of one slot, beside its curve. */
typedef struct sw_written_body {
    sw_body_id id;
    const sw_model *model;
    uint32_t settings_hash;
    bool stirred; /* its settings may have changed */
    uint8_t motion;
} sw_written_body;

/* Starts zeroed, but for `flags` and `plain`. */
typedef struct sw_track_writer {
    uint8_t flags;
    bool plain; /* it uses the baseline instruction set, which gives the same bytes */
    bool started;
    uint64_t tick;                      /* the last that was written */
    SW_LIST_OF(sw_written_body) bodies; /* by slot */
    SW_LIST_OF(sw_track_curve) curves;  /* by slot, and a group more; zeroes for an empty one */
    /* By slot: for how many more samples its curve is checked at every tick. */
    SW_LIST_OF(uint8_t) watched;
    sw_track_bits keys, samples;
    uint32_t after_key; /* the slot after that of the tick's last key */
} sw_track_writer;

typedef struct sw_track_frame {
    uint64_t tick;
    uint32_t tick_rate;
    sw_body_table table;
    const sw_event *events;
    size_t event_count;
} sw_track_frame;

/* Writes nothing while all is at rest. After a tick that it did not see, it describes every body
 * afresh. These two fail `out` if memory runs out. */
void sw_track_write_tick(sw_track_writer *track, const sw_track_frame *frame, sw_writer *out);

/* The frame must have the very bodies of the checkpoint's saved state. */
void sw_track_write_checkpoint(sw_track_writer *track, const sw_track_frame *frame, sw_writer *out);

/* Takes over a reader's curves at the frame's tick, by slot, for a checkpoint from which the same
 * track goes on. */
sw_status sw_track_writer_adopt(sw_track_writer *track, const sw_track_curve *curves, size_t count,
                                const sw_track_frame *frame, sw_error *error);

void sw_track_writer_free(sw_track_writer *track);

#endif
