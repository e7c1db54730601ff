/* Riders weigh on their carrier and move with it, so a group runs from one tick or not at all. */
#include "kernel/body/state.h"
#include "server/replication/view.h"

/* Around a packed state, around a name, and for the heading and the checks. */
enum { RECORD_BYTES = 8, NAMING_BYTES = 4, OTHER_BYTES = 64 };

/* A group that did not fit its snapshot goes as poses for this long before it is tried again. */
#define RETRY_SECONDS 0.5

static bool leads_group(const sw_view *view, const sw_entry *entry)
{
    const sw_slot_record *body = &view->replicator->records.at[SW_SLOT_OF(entry->id)];
    return view->replicator->summaries.at[SW_SLOT_OF(entry->id)].grouped && !entry->leaving &&
           body->id == entry->id && body->group_size > 1;
}

static size_t record_bytes(const sw_view *view, const sw_entry *entry)
{
    const sw_body_table *table = &view->replicator->table;
    const uint32_t slot = SW_SLOT_OF(entry->id);
    uint8_t packed[SW_STATE_MAX_BYTES];
    return RECORD_BYTES + sw_state_pack(&table->states[slot], packed) +
           sw_entry_extension_bytes(view, entry) +
           (entry->introduced ? 0 : NAMING_BYTES + strlen(table->slots[slot].name));
}

/* A group whose run must be sent gets room for all of it in this snapshot, or goes as poses. */
static void plan_group(sw_view *view, const sw_entry *leader, size_t capacity, sw_plan *plan)
{
    const sw_slot_record *records = view->replicator->records.at;
    const uint32_t first = SW_SLOT_OF(leader->id);
    bool may_run = records[first].group_size <= SW_MAX_RIDER_GROUP;
    bool together = true;
    bool sent = true;
    size_t bytes = plan->group_bytes > 0 ? plan->group_bytes : OTHER_BYTES;
    for (uint32_t slot = first; slot != SW_NONE; slot = records[slot].next_in_group) {
        sw_entry *member = sw_view_entry(view, slot);
        if (member) {
            sw_entry_catch_up(view, member);
        }
        may_run = may_run && member && sw_entry_may_run(view, member);
        together = together && may_run && member->running &&
                   sw_detail_of(view, member)->run_tick == sw_detail_of(view, leader)->run_tick;
        sent = sent && together && sw_run_is_sent(sw_detail_of(view, member));
    }
    for (uint32_t slot = first; may_run && !sent && slot != SW_NONE;
         slot = records[slot].next_in_group) {
        bytes += record_bytes(view, sw_view_entry(view, slot));
    }
    may_run = may_run && bytes <= capacity;
    plan->group_bytes = may_run && !sent ? bytes : plan->group_bytes;
    for (uint32_t slot = first; !sent && slot != SW_NONE; slot = records[slot].next_in_group) {
        sw_entry *member = sw_view_entry(view, slot);
        if (!member) {
            continue;
        }
        if (!together || !may_run) {
            sw_entry_end_run(view, member);
        }
        member->group_refuses = !may_run;
        member->group_repeats = may_run;
    }
}

void sw_view_plan_groups(sw_view *view, size_t capacity, sw_plan *plan)
{
    for (size_t i = 0; i < view->entries.count; i++) {
        if (leads_group(view, &view->entries.at[i])) {
            plan_group(view, &view->entries.at[i], capacity, plan);
        }
    }
}

static bool undo_if_split(sw_view *view, uint32_t first)
{
    const sw_replicator *replicator = view->replicator;
    const sw_slot_record *records = replicator->records.at;
    bool sent = false;
    bool left_out = false;
    for (uint32_t slot = first; slot != SW_NONE; slot = records[slot].next_in_group) {
        const sw_entry *member = sw_view_entry(view, slot);
        sent = sent || (member && member->running && sw_ticks_since_sent(view, member) == 0);
        left_out = left_out || (member && sw_ticks_since_sent(view, member) != 0);
    }
    for (uint32_t slot = first; sent && left_out && slot != SW_NONE;
         slot = records[slot].next_in_group) {
        sw_entry *member = sw_view_entry(view, slot);
        if (member) {
            sw_entry_end_run(view, member);
            sw_detail_of(view, member)->retry_tick =
                replicator->tick + sw_ticks_in(replicator, RETRY_SECONDS);
        }
    }
    return sent && left_out;
}

bool sw_view_undo_split_groups(sw_view *view)
{
    bool split = false;
    for (size_t i = 0; i < view->entries.count; i++) {
        if (leads_group(view, &view->entries.at[i])) {
            split |= undo_if_split(view, SW_SLOT_OF(view->entries.at[i].id));
        }
    }
    return split;
}
