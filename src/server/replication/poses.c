/* A body's pose or keyframe, against the baseline that its client is known to hold. */
#include "server/replication/view.h"

/* A client that lacks a model or some weather cannot repeat the kernel's steps, and says so. It is
 * then not asked to for this long. */
#define DISTRUST_SECONDS 2.0

/* About what a plain view is sent within the default budget. */
enum { POSES_A_TICK = 18 };

static void pack_poses(void *user, size_t chunk)
{
    sw_replicator *replicator = user;
    const sw_body_table *table = &replicator->table;
    for (uint32_t slot = (uint32_t)chunk * SW_SLOTS_IN_A_CHUNK;
         slot < sw_chunk_end(replicator, chunk); slot++) {
        const sw_slot *body = &table->slots[slot];
        if (body->id != 0) {
            replicator->poses.at[slot] =
                (sw_shared_pose){sw_pose_pack(&table->states[slot], body->model->radius),
                                 sw_slot_description_hash(body, &table->states[slot], NULL)};
        }
    }
}

void sw_replicator_share_poses(sw_replicator *replicator)
{
    const uint32_t views = replicator->view_count - replicator->compact_view_count;
    const uint32_t slots = replicator->table.slot_count;
    replicator->poses.count = 0;
    if (views * POSES_A_TICK >= slots && SW_LIST_RESIZE(replicator->poses, slots)) {
        sw_sim_parallel(replicator->sim, sw_chunk_count(replicator), pack_poses, replicator);
    }
}

static sw_baseline code_plainly(const sw_view *view, const sw_entry *entry, sw_body_record *record)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    const sw_replicator *replicator = view->replicator;
    const sw_packed_pose pose = sw_replicator_pose(replicator, record->slot);
    record->relative = sw_baseline_serves(&detail->baseline, &pose, replicator->tick);
    record->pose = record->relative ? sw_pose_subtract(&pose, &detail->baseline, replicator->tick,
                                                       replicator->tick_rate)
                                    : pose;
    return (sw_baseline){.pose = pose, .tick = replicator->tick, .valid = true};
}

/* The client takes its steps with the description that it has, so that must be the server's. */
static bool can_repeat_steps(const sw_view *view, const sw_entry *entry,
                             const sw_body_record *record)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    const sw_replicator *replicator = view->replicator;
    const uint64_t from = replicator->reckonings.at[record->slot].guess_tick;
    return from != 0 && from == detail->baseline.tick && !record->describes &&
           (view->mismatch_tick == 0 ||
            replicator->tick - view->mismatch_tick > sw_ticks_in(replicator, DISTRUST_SECONDS));
}

/* NULL unless the replicator has coded the keyframe just as this record would. */
static const sw_coded_bits *find_residual(const sw_reckoning *shared, const sw_baseline *baseline,
                                          bool stepped_guess)
{
    SW_EACH (const sw_shared_residual, each, shared->residuals, SW_COUNT(shared->residuals)) {
        if (each->baseline_tick == baseline->tick && each->stepped_guess == stepped_guess &&
            each->bits.count > 0) {
            return &each->bits;
        }
    }
    return NULL;
}

/* A body with no shared keyframe gets one of this tick, in the world. */
static sw_baseline code_compactly(const sw_view *view, const sw_entry *entry,
                                  sw_body_record *record)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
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
    record->relative = detail->baseline.deck == keyframe.deck &&
                       sw_baseline_serves(&detail->baseline, &keyframe.pose, record->tick);
    record->stepped_guess =
        record->relative && shared && moves && can_repeat_steps(view, entry, record);
    record->parity = record->stepped_guess && shared->parity;
    record->pose = keyframe.pose;
    record->residual = record->relative && shared && record->tick == body->keyframe_tick
                           ? find_residual(shared, &detail->baseline, record->stepped_guess)
                           : NULL;
    if (record->relative && !record->residual) {
        const sw_guess guess =
            record->stepped_guess
                ? shared->guess
                : sw_guess_from(&detail->baseline, record->tick, replicator->tick_rate);
        record->pose = sw_keyframe_subtract(&keyframe.pose, &guess);
    }
    return (sw_baseline){keyframe.pose, record->tick, true, keyframe.deck};
}

sw_baseline sw_entry_code_pose(const sw_view *view, const sw_entry *entry, sw_body_record *record)
{
    const sw_entry_detail *detail = sw_detail_of(view, entry);
    record->keep = detail->keep == SW_UNSENT;
    record->bank = detail->bank;
    return record->compact ? code_compactly(view, entry, record)
                           : code_plainly(view, entry, record);
}

void sw_entry_note_pose(sw_view *view, sw_entry *entry, const sw_body_record *record,
                        const sw_baseline *sent)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    if (record->keep) {
        detail->candidate = *sent;
        sw_delivery_send(&detail->keep, &view->acks);
    }
    if (entry->need == SW_NEED_KEYFRAME) {
        const uint64_t tick = view->replicator->records.at[record->slot].keyframe_tick;
        detail->keyframe = tick == detail->keyframe_tick ? detail->keyframe : SW_UNSENT;
        detail->keyframe_tick = tick;
        sw_delivery_send(&detail->keyframe, &view->acks);
        detail->moved = true;
        return;
    }
    const bool strayed =
        !record->keep && (detail->moved || !sw_pose_equal(&sent->pose, &detail->candidate.pose));
    detail->moved = strayed || !sw_pose_is_still(&sent->pose);
}
