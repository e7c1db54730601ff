#include "replay/exported_motion.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/error.h"

#define SAME_PLACE 0.001 /* metres between a line and the saved state that it was printed from */
#define NO_TICK UINT64_MAX

void sw_exported_motion_free(sw_exported_motion *motion)
{
    sw_motion_reader_destroy(motion->reader);
    free(motion->bodies.at);
    free(motion->slots.at);
    free(motion->states.at);
}

static const sw_recording_info *info_of(const sw_exported_motion *motion)
{
    return sw_recording_describe(motion->recording);
}

/* Puts the line's place in front of the error. */
static sw_status at_line(const sw_exported_motion *motion, const sw_exported_pose *pose,
                         sw_status status, sw_error *error)
{
    return sw_locate(status, error, "%s:%" PRIu64, motion->lines.name, pose->line);
}

static sw_status keep_line(sw_exported_motion *motion, const sw_exported_pose *pose,
                           sw_error *error)
{
    const sw_recording_info *info = info_of(motion);
    const uint32_t slot = SW_SLOT_OF(pose->id);
    if (pose->tick < info->first_tick || pose->tick > info->last_tick) {
        return sw_fail(error, SW_INVALID,
                       "tick %" PRIu64 " is not in %s, which holds ticks %" PRIu64 " to %" PRIu64,
                       pose->tick, info->path, info->first_tick, info->last_tick);
    }
    if (pose->tick < motion->next_tick) {
        return sw_fail(error, SW_INVALID,
                       "tick %" PRIu64 " follows tick %" PRIu64 "; keep the lines in order",
                       pose->tick, motion->next_tick);
    }
    if (slot >= motion->bodies.count && !SW_LIST_RESIZE(motion->bodies, slot + 1)) {
        return sw_fail_memory(error);
    }
    if (motion->bodies.at[slot].after.id != 0) {
        return sw_fail(error, SW_INVALID, "body %" PRIu64 " has a second line at tick %" PRIu64,
                       pose->id, pose->tick);
    }
    motion->bodies.at[slot].after = *pose;
    return SW_OK;
}

/* Reads the lines of the next tick that has any. */
static sw_status read_ahead(sw_exported_motion *motion, sw_error *error)
{
    sw_exported_pose *pose = &motion->unread;
    motion->next_tick = pose->line != 0 ? pose->tick : NO_TICK;
    while (pose->line != 0 && pose->tick <= motion->next_tick) {
        SW_TRY(at_line(motion, pose, keep_line(motion, pose, error), error));
        SW_TRY(motion->lines.next(motion->lines.user, pose, error));
    }
    return SW_OK;
}

/* Copies the reader's bodies, to be changed. */
static sw_status take_frame(sw_exported_motion *motion, const sw_sim *sim, sw_error *error)
{
    const sw_body_table table = sw_sim_table(sim);
    if (!SW_LIST_RESIZE(motion->slots, table.slot_count) ||
        !SW_LIST_RESIZE(motion->states, table.slot_count) ||
        (table.slot_count > motion->bodies.count &&
         !SW_LIST_RESIZE(motion->bodies, table.slot_count))) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        motion->slots.at[slot] = table.slots[slot];
        motion->states.at[slot] = table.states[slot];
        if (table.slots[slot].id != 0) {
            motion->bodies.at[slot].seen = table.slots[slot].id;
            /* A posed simulation does not tell whose settings have changed. */
            motion->slots.at[slot].disturbed_tick = sw_sim_tick(sim);
        }
    }
    sw_track_frame *frame = &motion->frame;
    *frame =
        (sw_track_frame){sw_sim_tick(sim), sw_world_tick_rate(sw_sim_world(sim)), .table = table};
    frame->table.slots = motion->slots.at;
    frame->table.change_marks = NULL;
    frame->table.states = motion->states.at;
    frame->events = sw_sim_events(sim, &frame->event_count);
    return SW_OK;
}

static sw_body_id id_in(const sw_exported_motion *motion, uint32_t slot)
{
    return slot < motion->slots.count ? motion->slots.at[slot].id : 0;
}

/* A body that only the reconstruction has lost is not held against the line. */
static sw_status check_line(const sw_exported_motion *motion, uint32_t slot, bool exact,
                            sw_error *error)
{
    const sw_exported_body *body = &motion->bodies.at[slot];
    const sw_exported_pose *line = &body->after;
    const char *path = info_of(motion)->path;
    if (id_in(motion, slot) != line->id && !exact && body->seen == line->id) {
        return SW_OK;
    }
    if (id_in(motion, slot) != line->id || strcmp(motion->slots.at[slot].name, line->name) != 0) {
        return sw_fail(error, SW_INVALID,
                       "%s has no body %" PRIu64 " named \"%s\" at tick %" PRIu64
                       ", so this is the export of another recording",
                       path, line->id, line->name, line->tick);
    }
    const double distance = sw_v3_distance(sw_v3_load(line->state.position),
                                           sw_v3_load(motion->states.at[slot].position));
    if (exact && distance > SAME_PLACE) {
        return sw_fail(error, SW_INVALID,
                       "body %" PRIu64 " is %.3g m from where %s has it at tick %" PRIu64
                       ", so this is the export of another recording",
                       line->id, distance, path, line->tick);
    }
    return SW_OK;
}

static void copy_motion(sw_body_state *to, const sw_body_state *from)
{
    memcpy(to->position, from->position, sizeof to->position);
    memcpy(to->rotation, from->rotation, sizeof to->rotation);
    memcpy(to->velocity, from->velocity, sizeof to->velocity);
    memcpy(to->spin, from->spin, sizeof to->spin);
}

/* At a tick that has lines, or whose bodies the recording holds exactly, or both. A body with no
 * line has left the world, which it cannot come back to. */
static sw_status settle_slot(sw_exported_motion *motion, uint32_t slot, bool exact, sw_error *error)
{
    sw_exported_body *body = &motion->bodies.at[slot];
    const uint64_t tick = motion->frame.tick;
    const sw_body_id id = id_in(motion, slot);
    const bool has_lines = motion->next_tick == tick, has_line = has_lines && body->after.id != 0;
    if (has_line) {
        SW_TRY(at_line(motion, &body->after, check_line(motion, slot, exact, error), error));
        body->after.id = 0;
    }
    body->before.id = 0;
    if (id != 0 && has_lines && !has_line && body->absent != id) {
        body->absent = id;
        body->absent_tick = tick;
    }
    if (id == 0 || (body->absent == id && !has_line && !exact)) {
        return SW_OK;
    }
    if (body->absent == id) {
        return sw_fail(error, SW_INVALID,
                       "%s: body %" PRIu64 " has no line at tick %" PRIu64
                       "; give the export whole",
                       motion->lines.name, id, body->absent_tick);
    }
    if (!exact) {
        copy_motion(&motion->states.at[slot], &body->after.state);
    }
    body->before = (sw_exported_pose){.tick = tick, .id = id, .state = motion->states.at[slot]};
    return SW_OK;
}

/* Where a body's centre of mass and rotation would be at `tick`, if it kept a line's velocities. */
static sw_frame coast(const sw_exported_pose *line, const sw_model *model,
                      const sw_track_frame *now)
{
    const double seconds = ((double)now->tick - (double)line->tick) / now->tick_rate;
    const sw_v3 spin = sw_v3_loadf(line->state.spin);
    const double half = 0.5 * seconds * sw_v3_length(spin);
    const sw_v3 axis = sw_v3_scale(sw_v3_unit(spin), sin(half));
    return (sw_frame){sw_v3_along(sw_body_centre(model, &line->state),
                                  sw_v3_loadf(line->state.velocity), seconds),
                      sw_quat_mul((sw_quat){axis.x, axis.y, axis.z, cos(half)},
                                  sw_quat_loadf(line->state.rotation))};
}

/* Between two lines, a body coasts from each, and passes from the one path to the other by the
 * share of the time. Half of what each line's velocity adds then gives a parabola exactly. */
static void interpolate(sw_exported_motion *motion, uint32_t slot)
{
    const sw_exported_body *body = &motion->bodies.at[slot];
    const sw_slot *held = &motion->slots.at[slot];
    const sw_track_frame *now = &motion->frame;
    const bool from = body->before.id == held->id && held->teleported_tick <= body->before.tick;
    const bool to = body->after.id == held->id &&
                    body->after.tick - now->tick < sw_track_period(now->tick_rate);
    if (!from && !to) {
        return;
    }
    const sw_exported_pose *a = from ? &body->before : &body->after;
    const sw_exported_pose *b = to ? &body->after : a;
    const sw_frame first = coast(a, held->model, now), second = coast(b, held->model, now);
    sw_frame centre = first;
    sw_body_state state = a->state;
    /* Paths that end far apart have a teleport between them, which is yet to come. */
    if (a != b && sw_v3_distance(first.origin, second.origin) < 1.0) {
        const double share = (double)(now->tick - a->tick) / (double)(b->tick - a->tick);
        const sw_v3 chord = sw_v3_lerp(sw_body_centre(held->model, &a->state),
                                       sw_body_centre(held->model, &b->state), share);
        centre.origin = sw_v3_lerp(chord, sw_v3_lerp(first.origin, second.origin, share), 0.5);
        centre.rotation = sw_quat_blend(first.rotation, second.rotation, share);
        sw_v3_storef(sw_v3_lerp(sw_v3_loadf(state.velocity), sw_v3_loadf(b->state.velocity), share),
                     state.velocity);
        sw_v3_storef(sw_v3_lerp(sw_v3_loadf(state.spin), sw_v3_loadf(b->state.spin), share),
                     state.spin);
    }
    const sw_v3 lever = sw_quat_rotate(centre.rotation, sw_v3_load(held->model->center_of_mass));
    sw_v3_store(sw_v3_sub(centre.origin, lever), state.position);
    sw_quat_storef(centre.rotation, state.rotation);
    copy_motion(&motion->states.at[slot], &state);
}

static sw_status fill_between(sw_exported_motion *motion, sw_error *error)
{
    const sw_track_frame *now = &motion->frame;
    if (now->tick - motion->covered_tick >= sw_track_period(now->tick_rate)) {
        return sw_fail(error, SW_INVALID,
                       "%s: has no lines for ticks %" PRIu64 " to %" PRIu64
                       "; export the whole of %s with --every 1 --json",
                       motion->lines.name, motion->covered_tick + 1,
                       motion->next_tick != NO_TICK ? motion->next_tick - 1
                                                    : info_of(motion)->last_tick,
                       info_of(motion)->path);
    }
    for (uint32_t slot = 0; slot < motion->slots.count; slot++) {
        if (motion->slots.at[slot].id != 0) {
            interpolate(motion, slot);
        }
    }
    return SW_OK;
}

static sw_status start(sw_exported_motion *motion, sw_error *error)
{
    SW_TRY(sw_motion_reader_create(motion->recording, NULL, &motion->reader, error));
    sw_motion_reader_prefer_stored(motion->reader);
    SW_TRY(motion->lines.next(motion->lines.user, &motion->unread, error));
    return read_ahead(motion, error);
}

sw_status sw_exported_motion_reach(sw_exported_motion *motion, uint64_t tick, sw_error *error)
{
    SW_TRY(motion->reader ? SW_OK : start(motion, error));
    SW_TRY(sw_motion_reader_seek(motion->reader, tick, 1, error));
    SW_TRY(take_frame(motion, sw_motion_reader_sim(motion->reader), error));
    const bool exact = sw_motion_reader_source(motion->reader) == SW_POSES_STORED;
    if (exact || motion->next_tick == tick || motion->frame.table.body_count == 0) {
        for (uint32_t slot = 0; slot < motion->bodies.count; slot++) {
            SW_TRY(settle_slot(motion, slot, exact, error));
        }
        motion->covered_tick = tick;
    } else {
        SW_TRY(fill_between(motion, error));
    }
    for (uint32_t slot = 0; slot < motion->slots.count; slot++) {
        if (motion->slots.at[slot].id == motion->bodies.at[slot].absent) {
            motion->slots.at[slot].id = 0;
        }
    }
    return motion->next_tick == tick ? read_ahead(motion, error) : SW_OK;
}
