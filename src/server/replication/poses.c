/* A body's pose or keyframe, against the baseline that its client is known to hold. */
#include "server/replication/view.h"

/* A client that lacks a model or some weather cannot repeat the kernel's steps, and says so. It is
 * then not asked to for this long. */
#define DISTRUST_SECONDS 2.0

static sw_baseline code_plainly(const sw_view *view, const sw_entry *entry, sw_body_record *record)
{
    const sw_replicator *replicator = view->replicator;
    const sw_packed_pose pose = sw_pose_pack(&replicator->table.states[record->slot],
                                             replicator->records.at[record->slot].radius);
    record->relative = sw_baseline_serves(&entry->baseline, &pose, replicator->tick);
    record->pose = record->relative ? sw_pose_subtract(&pose, &entry->baseline, replicator->tick,
                                                       replicator->tick_rate)
                                    : pose;
    return (sw_baseline){.pose = pose, .tick = replicator->tick, .valid = true};
}

/* The client takes its steps with the description that it has, so that must be the server's. */
static bool can_repeat_steps(const sw_view *view, const sw_entry *entry,
                             const sw_body_record *record)
{
    const sw_replicator *replicator = view->replicator;
    const uint64_t from = replicator->reckonings.at[record->slot].guess_tick;
    return from != 0 && from == entry->baseline.tick && !record->describes &&
           (view->mismatch_tick == 0 ||
            replicator->tick - view->mismatch_tick > sw_ticks_in(replicator, DISTRUST_SECONDS));
}

/* A body with no shared keyframe gets one of this tick, in the world. */
static sw_baseline code_compactly(const sw_view *view, const sw_entry *entry,
                                  sw_body_record *record)
{
    const sw_replicator *replicator = view->replicator;
    const sw_slot_record *body = &replicator->records.at[record->slot];
    const sw_reckoning *shared =
        entry->need == SW_NEED_KEYFRAME ? &replicator->reckonings.at[record->slot] : NULL;
    const sw_keyframe keyframe =
        shared ? shared->keyframe
               : (sw_keyframe){.pose = sw_keyframe_pack(&replicator->table.states[record->slot],
                                                        body->radius)};
    /* One that stands still holds now too, and may be very old. */
    const bool moves = keyframe.steps || !sw_pose_is_still(&keyframe.pose);
    record->tick = shared && moves ? body->keyframe_tick : replicator->tick;
    record->steps = keyframe.steps;
    record->deck_slot = keyframe.deck != 0 ? SW_SLOT_OF(keyframe.deck) : SW_NONE;
    record->relative = entry->baseline.deck == keyframe.deck &&
                       sw_baseline_serves(&entry->baseline, &keyframe.pose, record->tick);
    record->stepped_guess =
        record->relative && shared && moves && can_repeat_steps(view, entry, record);
    record->parity = record->stepped_guess && sw_keyframe_parity(&keyframe.pose);
    record->pose = keyframe.pose;
    if (record->relative) {
        const sw_guess guess = record->stepped_guess ? shared->guess
                                                     : sw_guess_from(&entry->baseline, record->tick,
                                                                     replicator->tick_rate);
        record->pose = sw_keyframe_subtract(&keyframe.pose, &guess);
    }
    return (sw_baseline){keyframe.pose, record->tick, true, keyframe.deck};
}

sw_baseline sw_entry_code_pose(const sw_view *view, const sw_entry *entry, sw_body_record *record)
{
    record->keep = entry->keep == SW_UNSENT;
    record->bank = entry->bank;
    return record->compact ? code_compactly(view, entry, record)
                           : code_plainly(view, entry, record);
}

void sw_entry_note_pose(sw_view *view, sw_entry *entry, const sw_body_record *record,
                        const sw_baseline *sent)
{
    if (record->keep) {
        entry->candidate = *sent;
        sw_delivery_send(&entry->keep, &view->acks);
    }
    if (entry->need == SW_NEED_KEYFRAME) {
        const uint64_t tick = view->replicator->records.at[record->slot].keyframe_tick;
        entry->keyframe = tick == entry->keyframe_tick ? entry->keyframe : SW_UNSENT;
        entry->keyframe_tick = tick;
        sw_delivery_send(&entry->keyframe, &view->acks);
        entry->moved = true;
        return;
    }
    const bool strayed =
        !record->keep && (entry->moved || !sw_pose_equal(&sent->pose, &entry->candidate.pose));
    entry->moved = strayed || !sw_pose_is_still(&sent->pose);
}
