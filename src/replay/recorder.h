/* The steps of sw_recorder_start, for a resume to take in its own order. */
#ifndef SW_REPLAY_RECORDER_H
#define SW_REPLAY_RECORDER_H

#include <seaway/record.h>

#include "replay/feed_history.h"
#include "replay/file/files.h"
#include "replay/file/format.h"

/* Touches no file yet. sw_recorder_stop frees it at any stage, and removes a hidden file. */
sw_status sw_recorder_create(const char *path, const sw_record_def *def, sw_recorder **recorder,
                             sw_error *error);

/* Writes one section of each tick and of each checkpoint, on the simulation's thread. A tick's is
 * written when its step is whole, and a checkpoint's after that. Either function may be NULL, and
 * one that writes nothing leaves the section out. */
typedef struct sw_section_source {
    void *user;
    void (*write_tick)(void *user, const sw_sim *sim, sw_writer *writer);
    void (*write_checkpoint)(void *user, const sw_sim *sim, sw_writer *writer);
} sw_section_source;

void sw_recorder_set_source(sw_recorder *recorder, sw_record_section kind,
                            sw_section_source source);

/* Before it follows a simulation: its files are further parts of that session, and not of a new
 * one. 0, from a file that names none, changes nothing. */
void sw_recorder_set_session(sw_recorder *recorder, uint64_t session);

/* For rights/carry.c. A stop before their `skip_tick` always writes a checkpoint, to say so. */
struct sw_rights *sw_recorder_own_rights(sw_recorder *recorder);

/* Gives a recorder that has not begun the feed's history, to go on from `tick`. */
sw_status sw_recorder_inherit_feed(sw_recorder *recorder, const sw_recording *recording,
                                   uint64_t tick, sw_error *error);

/* Moves that history into an empty one, which must outlast the recorder, and records it there. */
void sw_recorder_share_feed(sw_recorder *recorder, sw_feed_history *history);

/* Fails unless the recorder may start a new recording under its name. */
sw_status sw_recorder_check_free(const sw_recorder *recorder, sw_error *error);

/* Locks the recording that has its name, to extend it or to succeed it. */
sw_status sw_recorder_claim(sw_recorder *recorder, sw_error *error);

/* Follows `sim` into a hidden file, the `part`th of its session. */
sw_status sw_recorder_begin(sw_recorder *recorder, sw_sim *sim, uint32_t part, sw_error *error);

/* Makes the hidden file durable, names it, and starts the thread. A claimed file is archived. */
sw_status sw_recorder_publish(sw_recorder *recorder, sw_error *error);

/* Instead of those two: follows `sim`, at the claimed file's last tick, into that file. */
sw_status sw_recorder_extend(sw_recorder *recorder, sw_sim *sim, const sw_recording_info *info,
                             sw_error *error);

/* Whether there was no memory to record the last step. Stopping now still finishes the file; after
 * another step it has a gap, and is broken off. */
bool sw_recorder_is_out_of_memory(const sw_recorder *recorder);

/* The tick at which sw_recorder_stop would end the file. */
uint64_t sw_recorder_last_tick(const sw_recorder *recorder);

/* The first half of sw_recorder_stop, after which the recorder can still be inspected. */
sw_status sw_recorder_finish(sw_recorder *recorder, sw_error *error);

/* As sw_recorder_check, but `latest` gets the latest failure even if recording has gone on.
 * `replacing` says that it fails only because the file has gone, and that a new one is on its way,
 * so that the steps so far are worth waiting for. */
sw_status sw_recorder_inspect(sw_recorder *recorder, sw_recorder_health *health, bool *replacing,
                              sw_error *latest);

#endif
