/* Resuming a session that is given as several files. */
#ifndef SW_REPLAY_RESUME_H
#define SW_REPLAY_RESUME_H

#include <seaway/record.h>

/* As sw_sim_resume, with `count` more files of the session, in any order. It goes on from the part
 * that holds the tick, with the rights of the last part's end. */
sw_status sw_sim_resume_parts(const char *path, const char *const *others, size_t count,
                              const sw_resume_def *def, sw_sim **sim, sw_recorder **recorder,
                              sw_error *error);

/* As sw_recorder_start, but a recording that has the name becomes a numbered part before this one,
 * for retention to count, although this one does not go on from it. */
sw_status sw_recorder_start_next(sw_sim *sim, const char *path, const sw_record_def *def,
                                 sw_recorder **recorder, sw_error *error);

#endif
