/* Deleting a recording's oldest numbered parts. */
#ifndef SW_REPLAY_FILE_RETENTION_H
#define SW_REPLAY_FILE_RETENTION_H

#include "replay/file/files.h"
#include "replay/file/recording.h"

typedef struct sw_retention {
    uint64_t bytes;   /* of all parts together; 0 for no limit */
    uint64_t seconds; /* since a part was last written; likewise */

    uint64_t deleted;     /* parts, so far */
    uint32_t next_number; /* above that of every part, so that names stay in order */
    uint64_t due_ns;      /* when the folder needs another look */
} sw_retention;

/* Deletes the parts before `live` that are past a limit, oldest first. Unless the live file is
 * there to resume from, the newest part stays. */
sw_status sw_retention_apply(sw_retention *retention, const sw_record_files *files,
                             const sw_recording_head *live, bool live_is_there, uint64_t now_ns,
                             sw_error *error);

/* Reads only the head of a recording. False if it has none. */
bool sw_peek_head(const char *path, sw_recording_head *head);

/* Finds the file with the highest number among those named as parts of `path`, if any is. */
bool sw_find_numbered_part(const char *path, sw_file_name *name);

#endif
