#include "replay/rerun/transplant.h"

#include <stdlib.h>
#include <string.h>

#include "content/names.h"
#include "kernel/water/define.h"
#include "sim/access.h"
#include "sim/contacts/contacts.h"
#include "sim/store/saved_state.h"

typedef struct transplant {
    const sw_world *session, *file;
    const sw_differences *differences;
    sw_notes *notes;
    sw_world *world;
    sw_writer before, after; /* the saved state */
    sw_saved_state state;
} transplant;

static sw_status add(transplant *job, const sw_item *item, sw_error *error)
{
    return sw_world_add(job->world, item->bundle, item->bundle_size, error);
}

/* `name` may be NULL for any. */
static bool differs(const sw_differences *differences, sw_item_kind kind, const char *name)
{
    SW_LIST_EACH (const sw_difference, each, *differences) {
        if (each->kind == kind &&
            (!name || (each->item && sw_name_compare(each->name, name) == 0))) {
            return true;
        }
    }
    return false;
}

/* The version that the session began with, of a sea or water that commands have since made what
 * the file has. The way from one to the other is then kept, as a blend may be under way. */
static const sw_item *first_version(const transplant *job, const sw_item *item)
{
    if (!item->name[0] || differs(job->differences, item->kind, item->name)) {
        return NULL;
    }
    const size_t opening = sw_world_opening_count(job->session);
    for (size_t i = 0; i < opening; i++) {
        const sw_item *old = sw_world_item(job->session, i), *found;
        if (old->kind == item->kind && sw_name_compare(old->name, item->name) == 0) {
            const char *sea =
                old->kind == SW_ITEM_WATER ? ((const sw_basin_def *)old->value)->sea : "";
            return !sea[0] || sw_world_need(job->file, SW_ITEM_SEA, sea, &found, NULL) == SW_OK
                       ? old
                       : NULL;
        }
    }
    return NULL;
}

static bool only_models_differ(const sw_differences *differences)
{
    SW_LIST_EACH (const sw_difference, each, *differences) {
        if (each->kind != SW_ITEM_MODEL) {
            return false;
        }
    }
    return true;
}

/* Every model is kept, as a body may have it. Where a sea or a water differs, the file's wins. */
static sw_status add_session_item(transplant *job, const sw_item *item, bool from_command,
                                  sw_error *error)
{
    if (item->kind == SW_ITEM_MODEL) {
        return add(job, item, error);
    }
    const sw_item *namesake;
    if (!from_command ||
        (item->name[0] &&
         sw_world_need(job->file, item->kind, item->name, &namesake, NULL) == SW_OK &&
         !first_version(job, namesake))) {
        return SW_OK;
    }
    sw_error cause;
    const sw_status status = add(job, item, &cause);
    if (status != SW_OK && status != SW_NO_MEMORY) {
        sw_notes_warn(job->notes, "what an earlier command added to the water is left out: %s",
                      cause.message);
    }
    return status == SW_NO_MEMORY ? sw_fail_memory(error) : SW_OK;
}

static sw_status make_world(transplant *job, sw_error *error)
{
    job->world = sw_world_create();
    if (!job->world) {
        return sw_fail_memory(error);
    }
    const bool same_water = only_models_differ(job->differences);
    for (size_t i = 0; !same_water && i < sw_world_item_count(job->file); i++) {
        const sw_item *item = sw_world_item(job->file, i);
        if (item->kind != SW_ITEM_MODEL) {
            const sw_item *first = first_version(job, item);
            SW_TRY(add(job, first ? first : item, error));
        }
    }
    const size_t opening = sw_world_opening_count(job->session);
    for (size_t i = 0; i < sw_world_item_count(job->session); i++) {
        const sw_item *item = sw_world_item(job->session, i);
        SW_TRY(same_water ? add(job, item, error)
                          : add_session_item(job, item, i >= opening, error));
    }
    SW_LIST_EACH (const sw_difference, difference, *job->differences) {
        if (difference->kind == SW_ITEM_MODEL && difference->item) {
            SW_TRY(add(job, difference->item, error));
        }
    }
    return sw_world_commit(job->world, error);
}

/* Waters and regions are numbered by their order, which an edit may change. */
static void renumber(transplant *job, uint32_t slot)
{
    sw_bodies *bodies = &job->state.bodies;
    sw_water_id *waters[] = {&bodies->states[slot].water, &bodies->reports[slot].flotation.water};
    for (size_t i = 0; i < SW_COUNT(waters); i++) {
        const char *name = sw_water_name(sw_world_water(job->session), *waters[i]);
        *waters[i] = name ? sw_water_find(sw_world_water(job->world), name) : 0;
    }
    sw_body_meta *meta = &bodies->meta[slot];
    const sw_settings *settings = sw_world_settings(job->world);
    const sw_region_def region = sw_region_describe(sw_world_settings(job->session), meta->region);
    if (sw_region_find(settings, region.name, &meta->region, NULL) != SW_OK) {
        meta->region = sw_region_at(settings, bodies->states[slot].position);
        meta->pinned = false;
    }
}

static sw_status move_state(transplant *job, const sw_sim *session, sw_error *error)
{
    sw_saved_state *state = &job->state;
    sw_sim_save(session, &job->before);
    if (job->before.failed) {
        return sw_fail_memory(error);
    }
    const sw_reader before = {.bytes = job->before.bytes, .size = job->before.size};
    SW_TRY(sw_saved_state_read(job->session, before, state, error));
    for (uint32_t slot = 0; slot < state->bodies.slot_count; slot++) {
        if (state->bodies.slots[slot].id != 0) {
            renumber(job, slot);
        }
    }
    sw_saved_state_write(job->world, state->tick, &state->bodies, &state->joints, &state->values,
                         &job->after);
    if (differs(job->differences, SW_ITEM_TERRAIN, NULL) ||
        differs(job->differences, SW_ITEM_SETTINGS, NULL)) {
        sw_contacts_write_none(&job->after); /* no body stays asleep on ground that is gone */
    } else {
        sw_write_bytes(&job->after, before.bytes + state->contacts.at,
                       before.size - state->contacts.at);
    }
    return job->after.failed ? sw_fail_memory(error) : SW_OK;
}

static sw_status update_bodies(sw_sim *sim, const sw_differences *differences, sw_error *error)
{
    const sw_body_table table = sw_sim_table(sim);
    SW_EACH (const sw_slot, slot, table.slots, table.slot_count) {
        const char *name = slot->id != 0 ? slot->model->def->name : NULL;
        if (name && differs(differences, SW_ITEM_MODEL, name)) {
            sw_command command = sw_command_default(SW_COMMAND_MODEL);
            command.body = slot->id;
            memcpy(command.as.name, name, sizeof command.as.name);
            SW_TRY(sw_sim_command(sim, &command, NULL, error));
        }
    }
    return SW_OK;
}

static sw_status run(transplant *job, const sw_sim *session, const sw_sim_def *def, sw_sim **sim,
                     sw_error *error)
{
    SW_TRY(make_world(job, error));
    SW_TRY(move_state(job, session, error));
    sw_world *world = job->world;
    job->world = NULL; /* the simulation takes it */
    SW_TRY(sw_sim_restore(world, def, job->after.bytes, job->after.size, sim, error));
    return update_bodies(*sim, job->differences, error);
}

sw_status sw_sim_transplant(const sw_sim *session, const sw_world *file,
                            const sw_differences *differences, const sw_sim_def *def,
                            sw_notes *notes, sw_sim **sim, sw_error *error)
{
    transplant job = {sw_sim_world(session), file, differences, notes, NULL, {0}, {0}, {0}};
    *sim = NULL;
    const sw_status status = run(&job, session, def, sim, error);
    if (status != SW_OK) {
        sw_sim_destroy(*sim);
        *sim = NULL;
    }
    sw_saved_state_free(&job.state);
    sw_world_destroy(job.world);
    free(job.before.bytes);
    free(job.after.bytes);
    return status;
}
