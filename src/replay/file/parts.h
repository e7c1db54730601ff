/* Putting the files of one session together, as one recording. */
#ifndef SW_REPLAY_FILE_PARTS_H
#define SW_REPLAY_FILE_PARTS_H

#include "kernel/list.h"
#include "replay/file/recording.h"

/* Open files, which it owns. Starts zeroed. */
typedef SW_LIST_OF(sw_recording *) sw_recording_list;

/* Opens one more file. Content that the one before it has too is kept only once. */
sw_status sw_recording_list_open(sw_recording_list *files, const char *path, sw_error *error);
void sw_recording_list_free(sw_recording_list *files);

/* Makes one recording of all the files, in whatever order they are, and empties the list. Where
 * two overlap, the later part wins. A gap, or a part of another session, is SW_INVALID. */
sw_status sw_recording_join(sw_recording_list *files, sw_recording **recording, sw_error *error);

/* Opens a file and `count` more of its session, and joins them. */
sw_status sw_recording_open_parts(const char *path, const char *const *others, size_t count,
                                  sw_recording **recording, sw_error *error);

/* As sw_recording_join, for the first file and the others of its session. The rest stay in the
 * list. */
sw_status sw_recording_join_next(sw_recording_list *files, sw_recording **recording,
                                 sw_error *error);

#endif
