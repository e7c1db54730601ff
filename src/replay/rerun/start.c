/* The simulation that a rerun starts with. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "replay/playback.h"
#include "replay/rerun/state.h"
#include "replay/rerun/transplant.h"

static bool keep_ids(sw_rerun_state *job, const sw_sim *sim)
{
    bool fits = true;
    sw_body body;
    for (size_t cursor = 0; fits && sw_sim_next_body(sim, &cursor, &body);) {
        fits = sw_id_map_set(&job->bodies, body.id, body.id);
    }
    sw_joint joint;
    for (size_t cursor = 0; fits && sw_sim_next_joint(sim, &cursor, &joint);) {
        fits = sw_id_map_set(&job->joints, joint.id, joint.id);
    }
    return fits;
}

/* Names the bodies of the edited world that the recording lacks, and those that it has moved. */
static sw_status note_scene(const sw_rerun_state *job, const sw_sim *then, sw_error *error)
{
    const sw_body_table table = sw_sim_table(job->sim);
    bool *matched = calloc(table.slot_count + 1, sizeof *matched);
    if (!matched) {
        return sw_fail_memory(error);
    }
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(then, &cursor, &body);) {
        const sw_body_id id = sw_id_map_get(&job->bodies, body.id);
        if (id == 0) {
            sw_rerun_note(job, "changed", "body %" PRIu64 " \"%s\" is not in the file", body.id,
                          body.name);
            continue;
        }
        matched[SW_SLOT_OF(id)] = true;
        sw_body_state now = table.states[SW_SLOT_OF(id)];
        now.model = body.state.model; /* these three are numbered afresh */
        now.carrier = body.state.carrier;
        now.water = body.state.water;
        sw_state_difference difference;
        if (sw_state_differ(&body.state, &now, &difference)) {
            sw_rerun_note(job, "changed", "body %" PRIu64 " \"%s\" starts with %s %s, not %s",
                          body.id, body.name, difference.field, difference.values[1],
                          difference.values[0]);
        }
    }
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        if (table.slots[slot].id != 0 && !matched[slot]) {
            sw_rerun_note(job, "changed",
                          "body \"%s\" of model \"%s\" is new, so only the rerun has it",
                          table.slots[slot].name, table.slots[slot].model->def->name);
        }
    }
    free(matched);
    return SW_OK;
}

static sw_status start_from_scene(sw_rerun_state *job, const sw_sim *then, sw_error *error)
{
    sw_world *world = job->def.world;
    job->def.world = NULL; /* the simulation takes it */
    SW_TRY(sw_sim_create(world, job->def.sim, &job->sim, error));
    return sw_id_maps_match(then, job->sim, &job->bodies, &job->joints)
               ? note_scene(job, then, error)
               : sw_fail_memory(error);
}

static sw_status start_midway(sw_rerun_state *job, const sw_sim *then,
                              const sw_differences *differences, sw_error *error)
{
    sw_rerun_note(job, "note",
                  "the rerun starts at tick %" PRIu64
                  ", so its bodies and joints are the recording's and not the world file's",
                  sw_sim_tick(then));
    if (differences->count == 0) {
        return SW_OK;
    }
    sw_notes notes = {.place = "the edited world"};
    const sw_status status = sw_sim_transplant(then, job->def.world, differences, job->def.sim,
                                               &notes, &job->sim, error);
    for (size_t i = 0; i < notes.warnings.count; i++) {
        sw_rerun_note(job, "warning", "%s", notes.warnings.at[i]);
    }
    sw_notes_free(&notes);
    return status;
}

/* Leaves no simulation if the recording's own will do. */
static sw_status start_in_edited_world(sw_rerun_state *job, const sw_sim *then,
                                       sw_differences *differences, sw_error *error)
{
    const uint32_t rate = sw_world_tick_rate(sw_sim_world(then));
    if (sw_world_tick_rate(job->def.world) != rate) {
        return sw_fail(error, SW_INVALID,
                       "%s: has %" PRIu32 " ticks a second and the world file %" PRIu32
                       ", so its commands would come at other times; keep the tick_rate",
                       sw_recording_describe(job->recording)->path, rate,
                       sw_world_tick_rate(job->def.world));
    }
    SW_TRY(sw_world_compare(sw_sim_world(then), job->def.world, true, differences, error));
    SW_LIST_EACH (const sw_difference, difference, *differences) {
        sw_rerun_note(job, "changed", "%s", difference->text);
        if (difference->item && difference->name[0]) {
            sw_rerun_edit edit = {.kind = difference->kind, .id = difference->item->id};
            snprintf(edit.name, sizeof edit.name, "%s", difference->name);
            job->out_of_memory |= !SW_LIST_PUSH(job->edits, edit);
        }
    }
    return sw_sim_tick(then) == 0 ? start_from_scene(job, then, error)
                                  : start_midway(job, then, differences, error);
}

sw_status sw_rerun_start(sw_rerun_state *job, sw_error *error)
{
    sw_sim *then = NULL;
    SW_TRY(sw_sim_restore_at(&job->cursor, job->def.sim, &then, error));
    const bool from_scene = job->def.world && sw_sim_tick(then) == 0;
    sw_differences differences = {0};
    const sw_status status =
        job->def.world ? start_in_edited_world(job, then, &differences, error) : SW_OK;
    free(differences.at);
    job->out_of_memory |= !from_scene && !keep_ids(job, then);
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(then, &cursor, &body);) {
        sw_rerun_follow(job, body.id, sw_id_map_get(&job->bodies, body.id), body.name);
    }
    if (job->sim) {
        sw_sim_destroy(then);
    } else {
        job->sim = then;
    }
    return status;
}
