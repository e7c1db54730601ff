/* Lays the poses that an earlier release exported over today's reconstruction of its recording,
 * which gives the bodies' models and settings. */
#ifndef SW_REPLAY_EXPORTED_MOTION_H
#define SW_REPLAY_EXPORTED_MOTION_H

#include "kernel/list.h"
#include "replay/file/track_writer.h"
#include "replay/motion.h"

/* One line of an export. */
typedef struct sw_exported_pose {
    uint64_t line; /* its number, from 1; 0 after the last */
    uint64_t tick;
    sw_body_id id;
    char name[SW_NAME_SIZE];
    sw_body_state state; /* the pose and velocities, which pass sw_state_check */
} sw_exported_pose;

typedef struct sw_pose_lines {
    const char *name; /* of the file, for errors */
    sw_status (*next)(void *user, sw_exported_pose *pose, sw_error *error);
    void *user;
} sw_pose_lines;

/* What is known of one slot. */
typedef struct sw_exported_body {
    sw_exported_pose before, after; /* its lines on either side of the present; ID 0 for none */
    sw_body_id seen;                /* the last body that the recording had in it */
    sw_body_id absent;              /* one that has had no line since `absent_tick` */
    uint64_t absent_tick;
} sw_exported_body;

/* Set `recording` and `lines`, and zero the rest. */
typedef struct sw_exported_motion {
    const sw_recording *recording;
    sw_pose_lines lines;
    sw_motion_reader *reader;
    sw_exported_pose unread; /* the first line after those of `next_tick` */
    uint64_t next_tick;      /* the next that has lines, or UINT64_MAX */
    uint64_t covered_tick;   /* the last whose bodies are all known */
    SW_LIST_OF(sw_exported_body) bodies;
    SW_LIST_OF(sw_slot) slots;
    SW_LIST_OF(sw_body_state) states;
    sw_track_frame frame; /* of the last tick reached */
} sw_exported_motion;

/* Call for each of the recording's ticks in turn. Fails with SW_INVALID on a line that does not
 * belong to the recording, and where lines are missing for more than a tenth of a second. */
sw_status sw_exported_motion_reach(sw_exported_motion *motion, uint64_t tick, sw_error *error);

void sw_exported_motion_free(sw_exported_motion *motion);

#endif
