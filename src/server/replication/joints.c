/* Joints: sent once, and again if that snapshot is lost or the joint changes. */
#include <xxhash.h>

#include "server/replication/view.h"

static sw_joint_entry unsent(sw_joint_id id, bool leaving)
{
    return (sw_joint_entry){.id = id, .leaving = leaving, .update = SW_DELIVERED};
}

static sw_joint_entry turned(sw_joint_entry entry, bool leaving)
{
    return entry.leaving == leaving ? entry : unsent(entry.id, leaving);
}

static bool joint_in_view(const sw_view *view, const sw_joint_record *joint)
{
    return sw_view_is_selected(view, SW_SLOT_OF(joint->bodies[0])) &&
           (joint->bodies[1] == 0 || sw_view_is_selected(view, SW_SLOT_OF(joint->bodies[1])));
}

/* Merges the joints between selected bodies with the entries. */
void sw_view_update_joint_interest(sw_view *view)
{
    const sw_replicator *replicator = view->replicator;
    size_t most = view->joints.count;
    for (size_t i = 0; i < replicator->joints.count; i++) {
        most += joint_in_view(view, &replicator->joints.at[i]);
    }
    if (most == 0 || !SW_LIST_RESIZE(view->spare_joints, most)) {
        return;
    }
    sw_joint_entry *merged = view->spare_joints.at;
    const sw_joint_entry *old = view->joints.at;
    size_t count = 0;
    size_t at = 0;
    for (size_t i = 0; i < replicator->joints.count; i++) {
        const sw_joint_id id = replicator->joints.at[i].id;
        if (!joint_in_view(view, &replicator->joints.at[i])) {
            continue;
        }
        while (at < view->joints.count && old[at].id < id) {
            merged[count++] = turned(old[at++], true);
        }
        const bool known = at < view->joints.count && old[at].id == id;
        merged[count++] = known ? turned(old[at++], false) : unsent(id, false);
    }
    while (at < view->joints.count) {
        merged[count++] = turned(old[at++], true);
    }
    SW_ASSERT(count <= most);
    const sw_joint_entries spare = view->joints;
    view->joints = view->spare_joints;
    view->joints.count = count;
    view->spare_joints = spare;
}

bool sw_view_joints_delivered(const sw_view *view)
{
    for (size_t i = 0; i < view->joints.count; i++) {
        if (view->joints.at[i].delivery != SW_DELIVERED) {
            return false;
        }
    }
    return true;
}

/* A winch changes a rope's length, a teleport moves an anchor on the world, and commands set gear.
 */
static uint64_t hash_of_changes(const sw_view *view, const sw_joint_record *joint)
{
    const uint64_t gear = joint->geared && view->options.joint_detail
                              ? XXH3_64bits(&joint->gear, sizeof joint->gear)
                              : 0;
    const size_t anchor_size = joint->bodies[1] == 0 ? sizeof joint->anchors[1] : 0;
    return XXH3_64bits_withSeed(joint->anchors[1], anchor_size,
                                gear +
                                    (uint64_t)((double)joint->length * SW_STEPS_PER_METRE + 0.5));
}

/* A client of 1.0 ignores a record for a joint that it knows, so it is first told to forget it. */
static bool put_joint(sw_view *view, sw_joint_entry *entry, sw_bit_writer *writer)
{
    const sw_joint_record *joint =
        entry->leaving ? NULL : sw_replicator_joint(view->replicator, entry->id);
    const uint64_t hash = joint ? hash_of_changes(view, joint) : 0;
    const bool replaces =
        entry->update != SW_DELIVERED || (entry->sent_hash != 0 && entry->sent_hash != hash);
    const size_t start = writer->at;
    if (!joint || (replaces && !view->options.joint_updates)) {
        sw_put_joint(writer, &(sw_joint_record){.id = entry->id, .gone = true});
    }
    if (joint) {
        sw_joint_record told = *joint;
        told.geared = told.geared && view->options.joint_detail;
        sw_put_joint(writer, &told);
    }
    if (!sw_bit_writer_fitted(writer, start)) {
        return false;
    }
    sw_delivery_send(&entry->delivery, &view->acks);
    if (replaces) {
        entry->update = SW_UNSENT;
        sw_delivery_send(&entry->update, &view->acks);
    }
    entry->sent_hash = hash;
    return true;
}

void sw_view_put_joints(sw_view *view, sw_bit_writer *writer)
{
    size_t kept = 0;
    bool room = true;
    for (size_t i = 0; i < view->joints.count; i++) {
        sw_joint_entry entry = view->joints.at[i];
        sw_delivery_update(&entry.delivery, &view->acks);
        sw_delivery_update(&entry.update, &view->acks);
        if (room && entry.delivery == SW_UNSENT) {
            room = put_joint(view, &entry, writer);
        }
        if (!entry.leaving || entry.delivery != SW_DELIVERED) {
            view->joints.at[kept++] = entry;
        }
    }
    view->joints.count = kept;
}

static void find_changes(sw_view *view)
{
    SW_LIST_EACH (sw_joint_entry, entry, view->joints) {
        const sw_joint_record *joint = sw_replicator_joint(view->replicator, entry->id);
        if (joint && entry->sent_hash != 0 && entry->sent_hash != hash_of_changes(view, joint)) {
            entry->update = SW_UNSENT;
        }
    }
    view->joints_compared_tick = view->replicator->joints_due_tick;
}

void sw_view_put_joint_updates(sw_view *view, sw_bit_writer *writer)
{
    if (view->joints_compared_tick != view->replicator->joints_due_tick) {
        find_changes(view);
    }
    for (size_t i = 0; i < view->joints.count; i++) {
        const size_t index = (view->next_joint_update + i) % view->joints.count;
        sw_joint_entry *entry = &view->joints.at[index];
        if (entry->update == SW_UNSENT && !put_joint(view, entry, writer)) {
            view->next_joint_update = index;
            return;
        }
    }
}
