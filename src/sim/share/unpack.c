/* Carrying out a parcel. A body that is already as the parcel has it is not disturbed, so a mirror
 * that becomes the real body goes on with the very bits that its giver would have had. */
#include <stdlib.h>

#include "kernel/error.h"
#include "sim/commands/handlers.h"
#include "sim/share/parcel.h"

typedef struct unpacking {
    sw_sim *sim;
    sw_parcel_head head;
    sw_reader entries;
    sw_parcel_entry entry;
} unpacking;

/* Only a handover changes what a simulation holds. */
static bool takes_effect(const unpacking *job)
{
    return (job->entry.flags & SW_PARCEL_HANDED) ||
           !sw_bodies_holds(&job->sim->bodies, SW_SLOT_OF(job->entry.id));
}

static bool next_entry(unpacking *job, sw_reader *reader)
{
    while (sw_parcel_next(job->sim->world, reader, &job->entry)) {
        if (job->sim->posed || takes_effect(job)) {
            return true;
        }
    }
    return false;
}

/* The next whose body is there; SW_NONE after the last. */
static uint32_t next_body(unpacking *job, sw_reader *reader)
{
    while (next_entry(job, reader)) {
        const uint32_t slot = sw_bodies_find(&job->sim->bodies, job->entry.id);
        if (job->entry.body.model && slot != SW_NONE) {
            return slot;
        }
    }
    return SW_NONE;
}

static bool is_bound_to_own(const sw_sim *sim, uint32_t slot)
{
    const sw_bodies *bodies = &sim->bodies;
    const sw_body_id id = bodies->slots[slot].id;
    for (size_t i = 0; bodies->meta[slot].joint_count > 0 && i < sim->joints.count; i++) {
        const sw_joint_state *joint = &sim->joints.at[i];
        const sw_body_id other = joint->bodies[joint->bodies[0] == id];
        if (!joint->removed && (joint->bodies[0] == id || joint->bodies[1] == id) && other != 0 &&
            sw_bodies_holds(bodies, SW_SLOT_OF(other))) {
            return true;
        }
    }
    for (uint32_t rider = 0; bodies->meta[slot].rider_count > 0 && rider < bodies->slot_count;
         rider++) {
        if (bodies->slots[rider].id != 0 && bodies->states[rider].carrier == id &&
            sw_bodies_holds(bodies, rider)) {
            return true;
        }
    }
    return false;
}

static void remove_gone(const unpacking *job)
{
    sw_sim *sim = job->sim;
    const uint32_t slot = sw_bodies_find(&sim->bodies, job->entry.id);
    if (slot != SW_NONE &&
        (!(job->entry.flags & SW_PARCEL_OUT_OF_SIGHT) ||
         (sim->bodies.holdings->holders[slot] == job->head.from && !is_bound_to_own(sim, slot)))) {
        sw_sim_remove_body(sim, slot);
    }
}

static bool is_already_so(const sw_bodies *bodies, uint32_t slot, const sw_body_record *record)
{
    uint8_t packed[2][SW_BODY_MAX_BYTES];
    const size_t size =
        sw_body_pack(&bodies->states[slot], bodies->slots[slot].extension, packed[0]);
    return sw_body_pack(&record->state, record->extended ? &record->extension : NULL, packed[1]) ==
               size &&
           memcmp(packed[0], packed[1], size) == 0;
}

/* A new carrier is taken later, once all are there. */
static void set_state(sw_bodies *bodies, uint32_t slot, sw_body_state state)
{
    if (bodies->states[slot].carrier != state.carrier) {
        sw_riders_leave(bodies, slot);
        sw_rider_leave(&state);
    }
    if (bodies->states[slot].motion != state.motion) {
        bodies->lists_stale = bodies->spans_stale = true;
    }
    bodies->states[slot] = state;
    sw_bodies_disturb(bodies, slot);
}

static bool place_body(const unpacking *job)
{
    sw_bodies *bodies = &job->sim->bodies;
    const sw_parcel_entry *entry = &job->entry;
    const uint32_t slot = SW_SLOT_OF(entry->id);
    const bool is_new = sw_bodies_find(bodies, entry->id) == SW_NONE;
    if (is_new && sw_bodies_is_occupied(bodies, slot)) {
        sw_sim_remove_body(job->sim, slot);
    }
    if (is_new) {
        const sw_body_state unplaced = sw_state_default(entry->body.model->id);
        if (!sw_bodies_add_as(bodies, entry->id, entry->body.model, &unplaced, entry->body.name)) {
            return false;
        }
    }
    if (is_new || !is_already_so(bodies, slot, &entry->body)) {
        set_state(bodies, slot, entry->body.state);
    }
    if (is_new || (entry->flags & SW_PARCEL_JUMPED)) {
        sw_bodies_note_jump(bodies, slot);
    }
    return sw_body_record_apply(&entry->body, bodies, slot);
}

/* Another's word that this territory holds a slot counts for nothing until the handover. */
static void note_holder(const unpacking *job)
{
    sw_bodies *bodies = &job->sim->bodies;
    sw_holdings *holdings = bodies->holdings;
    const sw_parcel_entry *entry = &job->entry;
    const uint32_t slot = SW_SLOT_OF(entry->id);
    if ((entry->flags & SW_PARCEL_HANDED) && !entry->body.model &&
        entry->id >> SW_SLOT_BITS > holdings->generation_floor) {
        holdings->generation_floor = entry->id >> SW_SLOT_BITS;
    }
    if ((entry->flags & SW_PARCEL_HANDED) ||
        (entry->body.model && entry->holder != holdings->territory)) {
        sw_holdings_set(bodies, (sw_slot_run){slot, slot + 1}, entry->holder);
    }
}

/* Holders come last, so that every pass finds the same entries to take effect. */
static void set_holders(unpacking *job)
{
    sw_bodies *bodies = &job->sim->bodies;
    for (sw_reader reader = job->entries; next_entry(job, &reader);) {
        note_holder(job);
    }
    sw_reader gift = job->head.gift;
    for (sw_slot_run run = {0}; sw_gift_next(&gift, &run);) {
        for (uint32_t slot = run.first; slot < run.end && slot < bodies->slot_count; slot++) {
            if (sw_bodies_is_occupied(bodies, slot)) {
                sw_sim_remove_body(job->sim, slot); /* a mirror that outlived its body */
            }
        }
        sw_holdings_set(bodies, run, job->head.gift_to);
    }
    sw_holdings *holdings = bodies->holdings;
    if (job->head.from != holdings->territory &&
        job->head.generation_floor > holdings->generation_floor) {
        holdings->generation_floor = job->head.generation_floor;
    }
}

/* `listed` has the IDs of the joints that the parcel has, and its bodies' slots above all IDs. */
static uint64_t slot_key(uint32_t slot)
{
    return SW_MAX_ID + 1 + slot;
}

static void remove_unlisted_joints(sw_sim *sim, const sw_keymap *listed)
{
    SW_LIST_EACH (sw_joint_state, joint, sim->joints) {
        if (!joint->removed &&
            sw_keymap_get(listed, slot_key(SW_SLOT_OF(joint->bodies[0]))) != SW_NONE &&
            sw_keymap_get(listed, joint->id) == SW_NONE) {
            sw_joints_remove(&sim->joints, &sim->bodies, joint);
        }
    }
}

/* A joint whose other body is not here is left out, and so is a value that there is no room for. */
static bool set_joints_and_values(unpacking *job, sw_keymap *listed)
{
    sw_sim *sim = job->sim;
    sw_reader reader = job->entries;
    for (uint32_t slot; (slot = next_body(job, &reader)) != SW_NONE;) {
        if (sim->bodies.meta[slot].joint_count > 0 && !sw_keymap_put(listed, slot_key(slot), 0)) {
            return false;
        }
        sw_joint_state joint;
        while (sw_parcel_next_joint(&job->entry.joints, &joint)) {
            const sw_status status = sw_joints_put(&sim->joints, &sim->bodies, &joint, NULL);
            if (status == SW_NO_MEMORY ||
                (status == SW_OK && !sw_keymap_put(listed, joint.id, 0))) {
                return false;
            }
        }
        if ((job->entry.flags & SW_PARCEL_VALUES) &&
            sw_holder_replace(&sim->values, sw_holder_key_of(SW_HOLDER_BODY, job->entry.id),
                              job->entry.values, NULL) == SW_NO_MEMORY) {
            return false;
        }
    }
    if (listed->count > 0) {
        remove_unlisted_joints(sim, listed);
    }
    return true;
}

static bool set_bonds(unpacking *job)
{
    sw_keymap *listed = &job->sim->commands.listed;
    sw_keymap_clear(listed);
    return set_joints_and_values(job, listed);
}

static void board_riders(unpacking *job)
{
    sw_bodies *bodies = &job->sim->bodies;
    sw_reader reader = job->entries;
    for (uint32_t slot; (slot = next_body(job, &reader)) != SW_NONE;) {
        const sw_body_state *state = &job->entry.body.state;
        if (state->carrier != bodies->states[slot].carrier &&
            sw_riders_board(bodies, slot, state->carrier, NULL) == SW_OK) {
            bodies->states[slot] = *state;
        }
    }
}

static bool unpack(unpacking *job)
{
    sw_reader reader = job->entries;
    while (next_entry(job, &reader)) {
        if (!job->entry.body.model) {
            remove_gone(job);
        } else if (!place_body(job)) {
            return false;
        }
    }
    if (!set_bonds(job)) {
        return false;
    }
    board_riders(job);
    set_holders(job);
    return reader.at == reader.size || sw_contacts_merge(job->sim->contacts, &reader);
}

static sw_status open_parcel(unpacking *job, sw_sim *sim, const uint8_t *bytes, size_t size,
                             sw_error *error)
{
    job->sim = sim;
    job->entries = (sw_reader){.bytes = bytes, .size = size};
    SW_TRY(sw_parcel_check(sim->world, job->entries, error));
    return sw_parcel_read_head(&job->entries, &job->head, error);
}

sw_status sw_do_parcel(sw_sim *sim, const uint8_t *bytes, size_t size, sw_error *error)
{
    if (!sim->bodies.holdings) {
        return sw_fail(error, SW_INVALID, "only the nodes of a cluster take parcels");
    }
    unpacking job;
    SW_TRY(sw_locate(open_parcel(&job, sim, bytes, size, error), error, "a parcel"));
    return unpack(&job) ? SW_OK : sw_fail_memory(error);
}

void sw_pose_parcel(sw_sim *sim, const uint8_t *bytes, size_t size)
{
    unpacking job;
    if (open_parcel(&job, sim, bytes, size, NULL) == SW_OK) {
        set_bonds(&job);
        sim->bodies.lists_stale = true;
    }
}
