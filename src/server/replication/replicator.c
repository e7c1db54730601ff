#include "server/replication/replicator.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "kernel/event_list.h"
#include "kernel/sort.h"
#include "kernel/vec.h"

/* A body that is disturbed again this soon, or touched, goes as poses until it is left alone for
 * as long. */
#define UNDISTURBED_SECONDS 0.5

/* One for which that begins again within the first of these is restless. A run that is soon ended
 * costs more than keyframes, so compact views then wait for the second. */
#define RELAPSE_SECONDS 6.0
#define RESTLESS_SECONDS 2.2

sw_status sw_replicator_create(sw_sim *sim, sw_replicator **replicator, sw_error *error)
{
    *replicator = calloc(1, sizeof **replicator);
    if (!*replicator) {
        return sw_fail_memory(error);
    }
    (*replicator)->sim = sim;
    (*replicator)->tick = sw_sim_tick(sim);
    (*replicator)->tick_rate = sw_world_tick_rate(sw_sim_world(sim));
    return SW_OK;
}

void sw_replicator_destroy(sw_replicator *replicator)
{
    if (replicator) {
        free(replicator->records.at);
        free(replicator->summaries.at);
        free(replicator->places.at);
        free(replicator->poses.at);
        free(replicator->supports.at);
        free(replicator->reckonings.at);
        free(replicator->leaders.at);
        free(replicator->joints.at);
        free(replicator);
    }
}

const sw_slot_record *sw_replicator_body(const sw_replicator *replicator, sw_body_id id)
{
    const uint32_t slot = SW_SLOT_OF(id);
    const bool exists =
        id != 0 && slot < replicator->table.slot_count && replicator->records.at[slot].id == id;
    return exists ? &replicator->records.at[slot] : NULL;
}

static void note_layout_change(sw_replicator *replicator, uint32_t slot)
{
    replicator->layout_changes[replicator->layout_change_count++ % SW_LAYOUT_LOG_SIZE] = slot;
}

/* Says whether its sections or their sizes have changed. */
static bool measure_extension(sw_slot_record *record, const sw_slot *slot)
{
    uint8_t sections = (uint8_t)sw_model_sections(slot->model);
    if (!slot->extension && (sections | record->sections) == 0) {
        return false;
    }
    bool changed = false;
    for (sw_section each = 0; each < SW_SECTION_COUNT; each++) {
        const size_t size = slot->extension ? sw_extension_section_size(slot->extension, each) : 0;
        changed |= record->section_bytes[each] != size;
        record->section_bytes[each] = (uint16_t)size;
        sections |= (uint8_t)((size > 0) << each);
    }
    changed |= record->sections != sections;
    record->sections = sections;
    return changed;
}

static void postpone_runs(const sw_replicator *replicator, sw_slot_record *record)
{
    if (replicator->tick >= record->predictable_tick) {
        record->restless =
            record->predictable_tick > 0 &&
            replicator->tick < record->predictable_tick + sw_ticks_in(replicator, RELAPSE_SECONDS);
    }
    record->predictable_tick = replicator->tick + sw_ticks_in(replicator, UNDISTURBED_SECONDS);
    record->calm_tick = record->restless
                            ? replicator->tick + sw_ticks_in(replicator, RESTLESS_SECONDS)
                            : record->predictable_tick;
}

/* Says whether that could begin or end a run. While there can be none, a disturbance is no news. */
static bool follow_disturbances(const sw_replicator *replicator, const sw_slot *slot, bool touching,
                                sw_slot_record *record)
{
    const bool disturbed = slot->disturbed_tick != record->disturbed_tick;
    const bool again = disturbed && slot->id == record->id &&
                       slot->disturbed_tick - record->disturbed_tick <=
                           sw_ticks_in(replicator, UNDISTURBED_SECONDS);
    if (slot->id != record->id) {
        record->predictable_tick = record->calm_tick = 0;
    }
    if (touching || again) {
        postpone_runs(replicator, record);
    }
    record->disturbed_tick = slot->disturbed_tick;
    const uint8_t before = record->calmness;
    record->calmness = (uint8_t)((replicator->tick >= record->predictable_tick) +
                                 (replicator->tick >= record->calm_tick));
    return record->calmness != before || (disturbed && record->calmness > 0);
}

static void update_record(sw_replicator *replicator, uint32_t index)
{
    const sw_slot *slot = &replicator->table.slots[index];
    const sw_body_state *state = &replicator->table.states[index];
    sw_slot_record *record = &replicator->records.at[index];
    sw_slot_summary *summary = &replicator->summaries.at[index];
    sw_slot_place *place = &replicator->places.at[index];
    if (slot->id != record->id) {
        sw_replicator_note_change(replicator, index);
    }
    summary->grouped = false;
    if (slot->id == 0) {
        record->id = place->id = 0;
        return;
    }
    const float x = (float)state->position[0], z = (float)state->position[2];
    if (slot->id != record->id || state->carrier != record->carrier ||
        slot->teleported_tick == replicator->tick) {
        note_layout_change(replicator, index);
    } else if (state->carrier == 0) {
        const float step = fabsf(x - place->x) + fabsf(z - place->z);
        replicator->longest_step =
            step > replicator->longest_step ? step : replicator->longest_step;
    }
    summary->touching = slot->touching && state->carrier == 0;
    const bool stirred = follow_disturbances(replicator, slot, summary->touching, record);
    if (measure_extension(record, slot) || stirred) {
        sw_replicator_note_change(replicator, index);
    }
    summary->extended = record->sections != 0;
    record->id = slot->id;
    record->carrier = state->carrier;
    record->leader = index;
    record->next_in_group = SW_NONE;
    record->group_size = 1;
    record->radius = slot->model->radius;
    *place = (sw_slot_place){slot->id, x, z, record->radius};
    replicator->rider_count += state->carrier != 0;
}

static void note_grouped(sw_replicator *replicator, uint32_t slot)
{
    replicator->summaries.at[slot].grouped = true;
    sw_replicator_note_change(replicator, slot);
}

static void gather_groups(sw_replicator *replicator)
{
    for (uint32_t slot = 0; slot < replicator->table.slot_count; slot++) {
        sw_slot_record *rider = &replicator->records.at[slot];
        if (rider->id == 0 || !sw_replicator_body(replicator, rider->carrier)) {
            continue;
        }
        sw_slot_record *leader = &replicator->records.at[SW_SLOT_OF(rider->carrier)];
        rider->leader = SW_SLOT_OF(rider->carrier);
        rider->next_in_group = leader->next_in_group;
        leader->next_in_group = slot;
        leader->group_size++;
        if (rider->predictable_tick > leader->predictable_tick) {
            leader->predictable_tick = rider->predictable_tick;
        }
        if (rider->calm_tick > leader->calm_tick) {
            leader->calm_tick = rider->calm_tick;
        }
        note_grouped(replicator, slot);
        note_grouped(replicator, rider->leader);
        replicator->places.at[slot] = replicator->places.at[rider->leader];
        replicator->places.at[slot].id = rider->id;
    }
}

static bool leads(const sw_replicator *replicator, uint32_t slot)
{
    return replicator->places.at[slot].id != 0 &&
           (!replicator->summaries.at[slot].grouped || replicator->records.at[slot].leader == slot);
}

/* A counting sort. */
static void sort_leaders(sw_replicator *replicator)
{
    const sw_slot_place *places = replicator->places.at;
    uint32_t *starts = replicator->strip_starts;
    memset(starts, 0, sizeof replicator->strip_starts);
    float largest = 0.0F;
    for (uint32_t slot = 0; slot < replicator->table.slot_count; slot++) {
        if (leads(replicator, slot)) {
            starts[sw_strip_of(places[slot].x) % SW_STRIP_COUNT]++;
            largest = places[slot].radius > largest ? places[slot].radius : largest;
        }
    }
    replicator->largest_radius = largest;
    for (uint32_t strip = 1; strip <= SW_STRIP_COUNT; strip++) {
        starts[strip] += starts[strip - 1];
    }
    for (uint32_t slot = 0; slot < replicator->table.slot_count; slot++) {
        const sw_slot_place *place = &places[slot];
        if (leads(replicator, slot)) {
            replicator->leaders.at[--starts[sw_strip_of(place->x) % SW_STRIP_COUNT]] =
                (sw_leader){place->x, place->z, place->radius, slot};
        }
    }
}

static void store_event(sw_logged_event *logged, const sw_event *event, uint64_t previous)
{
    logged->event = *event;
    logged->previous = previous;
    if (event->detail) {
        logged->detail = *event->detail;
        logged->event.detail = &logged->detail;
    }
}

static void log_events(sw_replicator *replicator)
{
    size_t count;
    const sw_event *events = sw_sim_events(replicator->sim, &count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t slot = SW_SLOT_OF(events[i].body);
        if (sw_event_is_touch(events[i].kind)) {
            store_event(&replicator->touches[++replicator->touch_count % SW_TOUCH_LOG_SIZE],
                        &events[i], 0);
        } else if (!sw_event_is_for_game(events[i].kind) && events[i].body != 0 &&
                   slot < replicator->table.slot_count) {
            sw_slot_record *record = &replicator->records.at[slot];
            const bool urgent = sw_event_type_of(events[i].kind)->route == SW_ROUTE_URGENT;
            uint64_t *last = urgent ? &record->last_urgent_event : &record->last_event;
            store_event(&replicator->events[++replicator->event_count % SW_EVENT_LOG_SIZE],
                        &events[i], *last);
            *last = replicator->event_count;
            sw_replicator_note_change(replicator, slot);
        }
    }
}

const sw_logged_event *sw_replicator_event(const sw_replicator *replicator, uint64_t number)
{
    const bool kept = number > 0 && replicator->event_count - number < SW_EVENT_LOG_SIZE;
    return kept ? &replicator->events[number % SW_EVENT_LOG_SIZE] : NULL;
}

const sw_event *sw_replicator_touch(const sw_replicator *replicator, uint64_t number)
{
    const bool kept = number > 0 && replicator->touch_count - number < SW_TOUCH_LOG_SIZE;
    return kept ? &replicator->touches[number % SW_TOUCH_LOG_SIZE].event : NULL;
}

const sw_joint_record *sw_replicator_joint(const sw_replicator *replicator, sw_joint_id id)
{
    const size_t count = SW_LIST_COUNT_UP_TO(replicator->joints, id);
    return count > 0 && replicator->joints.at[count - 1].id == id
               ? &replicator->joints.at[count - 1]
               : NULL;
}

static void describe_gear(const sw_joint_state *joint, sw_joint_record *record)
{
    static const sw_joint_gear none;
    record->gear =
        (sw_joint_gear){.breaking_force = joint->breaking_force,
                        .stiffness = joint->stiffness,
                        .motor_torque = joint->motor_torque,
                        .winch_length = joint->winch_speed > 0.0F ? joint->winch_length : 0.0F,
                        .winch_speed = joint->winch_speed,
                        .winch_force = joint->winch_force,
                        .motor_speed = joint->motor_speed,
                        .limits = {joint->limits[0], joint->limits[1]}};
    if (joint->kind == SW_JOINT_FIXED || joint->kind == SW_JOINT_HINGE) {
        memcpy(record->gear.rotations, joint->rotations, sizeof joint->rotations);
    }
    record->geared = memcmp(&record->gear, &none, sizeof none) != 0;
}

static sw_joint_record describe_joint(const sw_replicator *replicator, const sw_joint *joint)
{
    sw_joint_record record = {.id = joint->id, .kind = joint->kind, .length = joint->length};
    for (int end = 0; end < 2; end++) {
        sw_v3 anchor = sw_v3_load(joint->ends[end]);
        record.bodies[end] = joint->bodies[end];
        if (joint->bodies[end] != 0) {
            const sw_body_state *state = &replicator->table.states[SW_SLOT_OF(joint->bodies[end])];
            anchor = sw_frame_to_local(sw_frame_of(state), anchor);
        }
        sw_v3_store(anchor, record.anchors[end]);
    }
    return record;
}

static sw_joint_id last_joint(const sw_replicator *replicator)
{
    return replicator->joints.count > 0 ? replicator->joints.at[replicator->joints.count - 1].id
                                        : 0;
}

static sw_status update_joints(sw_replicator *replicator, sw_error *error)
{
    if (sw_sim_joints_changed_tick(replicator->sim) < replicator->joints_due_tick) {
        return SW_OK;
    }
    const size_t count_before = replicator->joints.count;
    const sw_joint_id last_before = last_joint(replicator);
    sw_joint joint;
    replicator->joints.count = 0;
    for (size_t cursor = 0; sw_sim_next_joint(replicator->sim, &cursor, &joint);) {
        if (!SW_LIST_PUSH(replicator->joints, describe_joint(replicator, &joint))) {
            replicator->joints.count = 0;
            return sw_fail_memory(error);
        }
        describe_gear(sw_sim_joint_state(replicator->sim, joint.id),
                      &replicator->joints.at[replicator->joints.count - 1]);
    }
    replicator->joints_due_tick = replicator->tick + 1;
    /* IDs only rise, so these two show whether any joint came or went. */
    if (replicator->joints.count != count_before || last_joint(replicator) != last_before) {
        note_layout_change(replicator, SW_NONE);
    }
    return SW_OK;
}

/* A second call in one tick changes nothing. */
static bool read_bodies(sw_replicator *replicator)
{
    const sw_body_table table = sw_sim_table(replicator->sim);
    replicator->tick = sw_sim_tick(replicator->sim);
    replicator->table = (sw_body_table){0};
    const uint32_t reckoned = replicator->compact_view_count > 0 ? table.slot_count : 0;
    const uint32_t supported = replicator->decks_wanted ? table.slot_count : reckoned;
    if (!SW_LIST_RESIZE(replicator->records, table.slot_count) ||
        !SW_LIST_RESIZE(replicator->summaries, table.slot_count) ||
        !SW_LIST_RESIZE(replicator->places, table.slot_count) ||
        !SW_LIST_RESERVE(replicator->supports, supported) ||
        !SW_LIST_RESERVE(replicator->reckonings, reckoned) ||
        !SW_LIST_RESIZE(replicator->leaders, table.slot_count)) {
        return false;
    }
    replicator->table = table;
    replicator->rider_count = 0;
    replicator->longest_step = 0.0F;
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        update_record(replicator, slot);
    }
    replicator->travel += replicator->longest_step;
    if (replicator->rider_count > 0) {
        gather_groups(replicator);
    }
    if (supported > 0) {
        sw_replicator_find_decks(replicator);
    }
    return true;
}

void sw_replicator_want_decks(sw_replicator *replicator, bool wanted)
{
    const bool begins = wanted && !replicator->decks_wanted;
    replicator->decks_wanted = wanted;
    if (begins) {
        read_bodies(replicator); /* the next update reports a lack of memory */
    }
}

sw_status sw_replicator_update(sw_replicator *replicator, sw_error *error)
{
    if (replicator->view_count == 0 && !replicator->decks_wanted) {
        replicator->tick = sw_sim_tick(replicator->sim);
        replicator->table = (sw_body_table){0};
        return SW_OK;
    }
    if (!read_bodies(replicator)) {
        return sw_fail_memory(error);
    }
    if (replicator->compact_view_count > 0 && replicator->table.slot_count > 0) {
        sw_replicator_reckon(replicator);
    }
    sw_replicator_share_poses(replicator);
    sort_leaders(replicator);
    log_events(replicator);
    return update_joints(replicator, error);
}
