/* A snapshot's records of bodies: the most urgent of those that the plan has found a need for. */
#include "kernel/prefetch.h"
#include "server/replication/view.h"

enum { LEAST_POSE_BITS = 16 };

/* The entries to write are listed so many at a time, and the memory of each is asked for so many
 * before its turn. */
enum { BLOCK_ENTRIES = 512, PREFETCHED_ENTRIES = 4 };

/* Guesses of size may be low, so part of the room is not planned for. */
#define PLANNED_SHARE 0.95

static void describe(sw_view *view, sw_entry *entry, sw_body_record *record)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    const sw_replicator *replicator = view->replicator;
    const sw_slot *slot = &replicator->table.slots[record->slot];
    const uint64_t hash = sw_entry_description_hash(view, entry);
    if (hash != detail->description_hash) {
        detail->description_hash = hash;
        detail->description = SW_UNSENT;
    }
    record->introduces = !entry->introduced;
    if (record->introduces) {
        record->id = entry->id;
        const size_t length = strnlen(slot->name, SW_NAME_SIZE - 1);
        memcpy(record->name, slot->name, length);
        record->name[length] = '\0';
    }
    record->describes = record->kind == SW_RECORD_EXACT || record->introduces ||
                        detail->description != SW_DELIVERED;
    if (record->describes) {
        record->steered = entry->steered;
        record->teleported = replicator->tick - slot->teleported_tick <= SW_MAX_TELEPORT_AGE;
        record->teleported_tick = slot->teleported_tick;
        record->state = *sw_entry_described_state(view, entry);
        detail->remodelled =
            detail->model != 0 && (detail->remodelled || detail->model != record->state.model);
        detail->model = record->state.model;
        record->same_model = record->compact && !record->introduces && !detail->remodelled;
        record->extended = sw_entry_extension(view, entry, &record->extension) != NULL;
        if (record->extended && record->kind == SW_RECORD_POSE) {
            record->extension.person = sw_person_rounded(&record->extension.person);
        }
    }
}

static bool put_record(const sw_view *view, sw_bit_writer *writer, uint32_t next_slot,
                       const sw_body_record *record)
{
    const size_t start = writer->at;
    sw_put_body(writer, view->replicator->tick, next_slot, record);
    return sw_bit_writer_fitted(writer, start);
}

static bool put_pose(sw_view *view, sw_entry *entry, sw_bit_writer *writer, uint32_t next_slot,
                     sw_body_record *record)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    const sw_baseline sent = sw_entry_code_pose(view, entry, record);
    const size_t start = writer->at;
    if (!put_record(view, writer, next_slot, record)) {
        return false;
    }
    sw_entry_note_pose(view, entry, record, &sent);
    /* The plan adds the whole extension to its guess itself. A rounded one packs smaller, and the
     * record may even be smaller than the whole. */
    const size_t extension_bits = record->describes ? 8 * sw_entry_extension_bytes(view, entry) : 0;
    const size_t bits = writer->at - start;
    detail->pose_bits = (uint16_t)(bits > extension_bits + LEAST_POSE_BITS ? bits - extension_bits
                                                                           : LEAST_POSE_BITS);
    view->stats.poses++;
    return true;
}

static bool put_exact(sw_view *view, sw_entry *entry, sw_bit_writer *writer, uint32_t next_slot,
                      sw_body_record *record)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    record->starts_run = entry->need == SW_NEED_RUN;
    record->run_tick = entry->running ? detail->run_tick : view->replicator->tick;
    if (!put_record(view, writer, next_slot, record)) {
        return false;
    }
    if (record->starts_run) {
        entry->running = true;
        detail->run_tick = record->run_tick;
        sw_delivery_send(&detail->run, &view->acks);
    }
    detail->moved = true;
    detail->keyframe_tick = 0;
    view->stats.exact_states++;
    return true;
}

static bool put_entry(sw_view *view, sw_entry *entry, sw_bit_writer *writer, uint32_t next_slot)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    sw_body_record record;
    record.slot = SW_SLOT_OF(entry->id);
    record.compact = view->options.compact;
    record.residual = NULL;
    bool fitted;
    switch (entry->need) {
    case SW_NEED_CHECK:
        record.kind = SW_RECORD_CHECK;
        record.checksum = sw_state_checksum(&view->replicator->table.states[record.slot],
                                            sw_entry_extension(view, entry, &record.extension));
        return put_record(view, writer, next_slot, &record);
    case SW_NEED_GONE:
        record.kind = SW_RECORD_GONE;
        fitted = put_record(view, writer, next_slot, &record);
        break;
    case SW_NEED_POSE:
    case SW_NEED_KEYFRAME:
        sw_entry_update_deliveries(view, entry); /* a routine leaves that until now */
        record.kind = SW_RECORD_POSE;
        describe(view, entry, &record);
        fitted = put_pose(view, entry, writer, next_slot, &record);
        break;
    default:
        record.kind = SW_RECORD_EXACT;
        describe(view, entry, &record);
        fitted = put_exact(view, entry, writer, next_slot, &record);
    }
    if (fitted) {
        sw_delivery_send(&detail->introduction, &view->acks);
        sw_delivery_send(&detail->description, &view->acks);
        sw_delivery_send(&detail->retraction, &view->acks);
        detail->in_flight = true;
        entry->sent_tick = (uint32_t)view->replicator->tick;
        sw_entry_plan_after_sending(view, entry);
    }
    return fitted;
}

/* The list of bodies, as it is written. All that is more urgent than `level` goes in, and as much
 * at that level as leaves room for it. */
typedef struct body_list {
    sw_bit_writer *writer;
    int level;
    size_t promised; /* bits, to those above the level that are still to come */
    uint32_t next_slot, retractions;
} body_list;

static bool has_room_for(const body_list *list, const sw_entry *entry)
{
    return entry->urgency > list->level ||
           list->writer->at + entry->bits + list->promised <= list->writer->limit;
}

/* Unless it is inlined, the compiler finds that it has no effect and drops it. */
static inline __attribute__((always_inline)) void prefetch_entry(const sw_view *view,
                                                                 const sw_entry *entry)
{
    const sw_replicator *replicator = view->replicator;
    const uint32_t slot = SW_SLOT_OF(entry->id);
    if (entry->routine == SW_ROUTINE_POSES) { /* the plan has read any other that is needed */
        const size_t first = offsetof(sw_entry_detail, moved);
        sw_prefetch(sw_detail_of(view, entry), first,
                    sizeof(sw_entry_detail) - first + SW_CACHE_LINE - 1);
    }
    if (entry->need == SW_NEED_POSE && replicator->poses.count > 0) {
        sw_prefetch(&replicator->poses.at[slot], 0, 2 * SW_CACHE_LINE);
    } else if (entry->need == SW_NEED_KEYFRAME) {
        SW_PREFETCH_ITEM(&replicator->reckonings.at[slot], 0);
    } else {
        SW_PREFETCH_ITEM(&replicator->table.states[slot], 0);
        SW_PREFETCH_ITEM(&replicator->records.at[slot], 0);
    }
}

/* Clears the need of each entry that it writes. */
static void put_chosen(sw_view *view, body_list *list, sw_entry *const *chosen, size_t count)
{
    for (size_t i = 0, fetched = 0; i < count; i++) {
        for (; fetched < count && fetched <= i + PREFETCHED_ENTRIES; fetched++) {
            if (has_room_for(list, chosen[fetched])) {
                prefetch_entry(view, chosen[fetched]);
            }
        }
        sw_entry *entry = chosen[i];
        const bool has_room = has_room_for(list, entry);
        const bool checks = entry->need == SW_NEED_CHECK;
        list->promised -= entry->urgency > list->level ? entry->bits : 0;
        if (has_room && put_entry(view, entry, list->writer, list->next_slot)) {
            list->next_slot = SW_SLOT_OF(entry->id) + 1;
            list->retractions += !checks && sw_detail_of(view, entry)->retraction != SW_DELIVERED;
            entry->need = SW_NEED_NOTHING;
        } else {
            view->backlogged = true;
            entry->need = checks ? SW_NEED_NOTHING : entry->need; /* it waits for its next turn */
        }
    }
}

uint32_t sw_view_put_bodies(sw_view *view, const sw_plan *plan, sw_bit_writer *writer)
{
    const double room = PLANNED_SHARE * ((double)writer->limit - (double)writer->at);
    body_list list = {.writer = writer, .level = SW_URGENCY_LEVELS - 1};
    while (list.level > 0 && (double)(list.promised + plan->bits[list.level]) <= room) {
        list.promised += plan->bits[list.level--];
    }
    for (int level = 0; level < list.level; level++) {
        view->backlogged |= plan->bits[level] > 0;
    }
    for (size_t first = 0; first < view->entries.count; first += BLOCK_ENTRIES) {
        sw_entry *entries = &view->entries.at[first];
        const size_t left = view->entries.count - first;
        const size_t length = left < BLOCK_ENTRIES ? left : BLOCK_ENTRIES;
        sw_entry *chosen[BLOCK_ENTRIES];
        size_t count = 0;
        for (size_t i = 0; i < length; i++) {
            chosen[count] = &entries[i];
            count += (entries[i].need != SW_NEED_NOTHING) & (entries[i].urgency >= list.level);
        }
        put_chosen(view, &list, chosen, count);
    }
    return list.retractions;
}
