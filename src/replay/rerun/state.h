/* A rerun in progress, which its stages share. */
#ifndef SW_REPLAY_RERUN_STATE_H
#define SW_REPLAY_RERUN_STATE_H

#include <seaway/record.h>

#include "content/world.h"
#include "replay/file/command_log.h"
#include "replay/motion.h"
#include "replay/rerun/id_map.h"
#include "replay/rerun/rerun.h"

/* A model, sea or water that the edited world changes. */
typedef struct sw_rerun_edit {
    sw_item_kind kind;
    sw_content_id id;
    char name[SW_NAME_SIZE];
} sw_rerun_edit;

typedef struct sw_rerun_state {
    const sw_recording *recording;
    sw_rerun_def def;
    sw_rerun_report *report;
    sw_cursor cursor;
    sw_sim *sim;
    sw_recorder *recorder;
    sw_id_map bodies, joints;
    SW_LIST_OF(sw_rerun_edit) edits; /* until a command defines them */
    bool out_of_memory;

    /* The tick's commands. */
    sw_command_log log;
    SW_LIST_OF(size_t) given; /* the index in the log of each that was queued, by ticket */
    uint64_t first_ticket;
    size_t results_taken;

    sw_motion_reader *motion;
    SW_LIST_OF(size_t) living; /* the strays that either side may still have */
} sw_rerun_state;

void sw_rerun_note(const sw_rerun_state *job, const char *label, const char *format, ...)
    SW_PRINTF(3, 4);

/* start.c: makes the simulation from the checkpoint that the cursor is at, and maps its IDs. */
sw_status sw_rerun_start(sw_rerun_state *job, sw_error *error);

/* commands.c: gives the commands of the cursor's tick, and steps. */
sw_status sw_rerun_step(sw_rerun_state *job, sw_error *error);

/* strays.c: gives one of the recording's bodies its line of the report. */
void sw_rerun_follow(sw_rerun_state *job, sw_body_id id, sw_body_id rerun_id, const char *name);

/* strays.c: compares the simulation with the recording, unless that would have to be guessed. */
sw_status sw_rerun_measure(sw_rerun_state *job, bool *judged, sw_error *error);

#endif
