/* One pass over a file, which finds out what it holds and what is wrong with it. */
#ifndef SW_REPLAY_FILE_SCAN_H
#define SW_REPLAY_FILE_SCAN_H

#include "content/notes.h"
#include "replay/file/input.h"
#include "replay/file/item_log.h"
#include "replay/file/parts.h"

struct sw_recording {
    sw_recording_info info;
    char *path;
    int fd;
    sw_item_log items;
    SW_LIST_OF(sw_checkpoint) checkpoints; /* `info` shows these two */
    SW_LIST_OF(sw_damage) damage;
    sw_notes notes;
    sw_recording_list parts; /* if it has any, they hold the descriptors, items and notes */
};

/* Fills in the rest of a recording whose path, descriptor and size are set. */
sw_status sw_recording_scan(sw_recording *recording, sw_error *error);

static inline sw_chunk_input sw_recording_input(const sw_recording *recording)
{
    return (sw_chunk_input){
        .fd = recording->fd, .size = recording->info.size, .path = recording->path};
}

#endif
