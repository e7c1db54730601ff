/* Giving a session's commands again, in this build and perhaps in an edited world, and measuring
 * how far each body strays from its recorded motion. */
#ifndef SW_REPLAY_RERUN_RERUN_H
#define SW_REPLAY_RERUN_RERUN_H

#include <seaway/sim.h>

#include "kernel/list.h"
#include "replay/file/recording.h"

typedef struct sw_rerun_def {
    uint64_t from, to; /* ticks that the recording holds */
    const sw_sim_def *sim;
    sw_world *world;         /* an edited one, which is taken even on failure; or NULL */
    const char *record_path; /* where to record the rerun, or NULL */
    /* Hears of content that changed, bodies that only the edited world has, and refusals. */
    void (*note)(void *user, const char *label, const char *text);
    void (*progress)(void *user, uint64_t done, uint64_t total); /* optional */
    void *user;
} sw_rerun_def;

typedef enum sw_presence { SW_IN_BOTH, SW_ONLY_RECORDED, SW_ONLY_RERUN } sw_presence;

/* What became of one of the recording's bodies. */
typedef struct sw_stray {
    sw_body_id id;
    sw_body_id rerun_id; /* 0 if the rerun never had it */
    char name[SW_NAME_SIZE];
    bool measured;   /* both sides had it at a tick that was judged */
    double distance; /* the furthest between its two origins, in metres */
    uint64_t tick;   /* when that first was */
    sw_presence presence;
    uint64_t presence_tick; /* the first at which one side lacked it */
} sw_stray;

/* Free `strays.at`, even after a failure. */
typedef struct sw_rerun_report {
    SW_LIST_OF(sw_stray) strays; /* in order of appearance */
    uint64_t first_tick, last_tick;
    uint64_t judged_ticks; /* those whose poses the recording holds, or repeats exactly */
    uint64_t commands, refused;
} sw_rerun_report;

/* Starts at the last checkpoint at or before `from`. Straying does not fail it. Damage on the way
 * is SW_MALFORMED, and having no pose to judge against is SW_REVISION. */
sw_status sw_rerun(const sw_recording *recording, const sw_rerun_def *def, sw_rerun_report *report,
                   sw_error *error);

#endif
