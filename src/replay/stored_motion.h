/* The bodies as a recording holds them, for when simulating it again would give others. */
#ifndef SW_REPLAY_STORED_MOTION_H
#define SW_REPLAY_STORED_MOTION_H

#include "replay/motion.h"
#include "replay/reconstruction.h"
#include "replay/tracking.h"

typedef struct sw_stored_motion {
    sw_cursor cursor;    /* at the entry after those of the simulation's tick */
    sw_sim *sim;         /* posed; NULL before the first seek and after a failure */
    uint64_t first_tick; /* from which it has come tick by tick */
    sw_pose_source source;
    bool events_reconstructed;
    bool has_flotation;
    bool tracked; /* the last saved state had a track */
    sw_track_reader track;
    sw_reconstruction reconstruction;
} sw_stored_motion;

void sw_stored_motion_init(sw_stored_motion *motion, const sw_recording *recording,
                           const sw_sim_def *def);
void sw_stored_motion_free(sw_stored_motion *motion);

/* As sw_motion_reader_seek. */
sw_status sw_stored_motion_seek(sw_stored_motion *motion, uint64_t tick, uint64_t history,
                                sw_error *error);

#endif
