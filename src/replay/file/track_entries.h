/* The parts of a track that are whole bytes: a body's settings, and events. */
#ifndef SW_REPLAY_FILE_TRACK_ENTRIES_H
#define SW_REPLAY_FILE_TRACK_ENTRIES_H

#include "kernel/body/extension.h"

/* A packed body without its pose, velocities and place on a deck. What drifts in the extension,
 * which may be NULL, is rounded. Returns the bytes written. */
size_t sw_track_pack_settings(const sw_body_state *state, const sw_extension *extension,
                              uint8_t out[SW_BODY_MAX_BYTES]);

/* Reads a varint size and those bytes. Returns whether there was an extension. */
bool sw_track_read_settings(sw_reader *reader, sw_body_state *state, sw_extension *extension);

/* All but its tick. */
void sw_track_write_event(sw_writer *writer, const sw_event *event);

/* The kind may be one that this release does not know. */
void sw_track_read_event(sw_reader *reader, sw_event *event, sw_event_detail *detail);

#endif
