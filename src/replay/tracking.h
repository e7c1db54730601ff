/* Between a simulation and the track: writing the one's ticks, and posing it from the other. */
#ifndef SW_REPLAY_TRACKING_H
#define SW_REPLAY_TRACKING_H

#include "replay/file/cursor.h"
#include "replay/file/track_reader.h"
#include "replay/file/track_writer.h"
#include "sim/access.h"

/* The functions of an sw_section_source, whose `user` is an sw_track_writer. */
void sw_track_record_tick(void *track, const sw_sim *sim, sw_writer *writer);
void sw_track_record_checkpoint(void *track, const sw_sim *sim, sw_writer *writer);

/* Poses the bodies and events of the tick that is open in `sim`, from that tick's section. */
sw_status sw_track_pose(sw_track_reader *track, sw_reader section, sw_sim *sim, sw_error *error);

/* Whether every part of a recording opens with a track. */
sw_status sw_recording_has_track(const sw_recording *recording, bool *tracked, sw_error *error);

#endif
