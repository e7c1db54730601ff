/* Whether one file goes on from another. */
#ifndef SW_REPLAY_FILE_SEAM_H
#define SW_REPLAY_FILE_SEAM_H

#include "replay/file/recording.h"

typedef enum sw_seam {
    SW_SEAM_EXACT,   /* steps in the earlier file lead to the later's first checkpoint */
    SW_SEAM_RESTART, /* the session went on from there, but not with the same bits */
    SW_SEAM_GAP,     /* one session, as far as can be told, with ticks missing in between */
    SW_SEAM_FOREIGN
} sw_seam;

/* Judges by session IDs where both have one, and by part numbers, content, ticks and hashes.
 * For a gap or a foreign file, `why` gets an error that names both. */
sw_seam sw_seam_between(const sw_recording *earlier, const sw_recording *later, sw_error *why);

#endif
