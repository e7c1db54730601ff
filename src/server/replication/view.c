#include "server/replication/view.h"

#include <stdlib.h>

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/vec.h"
#include "sim/share/anywhere.h"

#define MIN_BUDGET 16000U
#define MAX_BUDGET 10000000U

/* Controls that are stamped further ahead than this take effect this far ahead. */
#define MAX_LEAD_SECONDS 2.0

/* A client's frame and its error in the clock, beyond the round trip and the draw delay. */
#define CLAIM_SLACK_SECONDS 0.05

/* On a link that has lost an input so lately, a claim may have been sent twice. The second time
 * follows a round trip and this margin after the first. */
#define LOSSY_SECONDS 30.0
#define RESEND_MARGIN_SECONDS 0.15

sw_status sw_view_create(sw_replicator *replicator, const sw_view_options *options, sw_view **view,
                         sw_error *error)
{
    *view = calloc(1, sizeof **view);
    if (!*view) {
        return sw_fail_memory(error);
    }
    sw_view_options chosen = *options;
    chosen.radius =
        chosen.radius > 0.0 ? sw_min(chosen.radius, 3.0 * SW_MAX_DISTANCE) : SW_DEFAULT_VIEW_RADIUS;
    chosen.budget = chosen.budget > 0 ? (uint32_t)sw_clamp(chosen.budget, MIN_BUDGET, MAX_BUDGET)
                                      : SW_DEFAULT_VIEW_BUDGET;
    chosen.compact = chosen.compact && !chosen.plain;
    (*view)->options = chosen;
    (*view)->radius = chosen.radius;
    (*view)->default_radius = !(options->radius > 0.0);
    (*view)->replicator = replicator;
    (*view)->last_touch = replicator->touch_count;
    (*view)->phase = replicator->views_created++;
    replicator->view_count++;
    replicator->compact_view_count += chosen.compact;
    return SW_OK;
}

void sw_view_destroy(sw_view *view)
{
    if (view) {
        SW_ASSERT(view->replicator->view_count > 0);
        view->replicator->view_count--;
        view->replicator->compact_view_count -= view->options.compact;
        free(view->selected.at);
        free(view->distances.at);
        free(view->entries.at);
        free(view->details.at);
        free(view->spare_details.at);
        free(view->joints.at);
        free(view->spare_joints.at);
        free(view);
    }
}

size_t sw_view_entries_before(const sw_view *view, uint32_t slot)
{
    size_t low = 0;
    for (size_t count = view->entries.count; count > 0;) {
        const size_t half = count / 2;
        const bool before = SW_SLOT_OF(view->entries.at[low + half].id) < slot;
        low += before ? count - half : 0;
        count = half;
    }
    return low;
}

sw_entry *sw_view_entry(sw_view *view, uint32_t slot)
{
    const size_t at = sw_view_entries_before(view, slot);
    return at < view->entries.count && SW_SLOT_OF(view->entries.at[at].id) == slot
               ? &view->entries.at[at]
               : NULL;
}

void sw_entry_end_run(sw_view *view, sw_entry *entry)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    entry->routine = SW_ROUTINE_NONE;
    if (entry->running) {
        entry->running = false;
        detail->moved = true;
        /* The client's own steps may have changed what it was last told. */
        detail->description = SW_UNSENT;
        detail->retraction = SW_UNSENT;
        detail->run = SW_UNSENT;
    }
}

void sw_entry_leave(sw_view *view, sw_entry *entry)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    sw_entry_end_run(view, entry);
    entry->leaving = view->entry_lost = true;
    view->members_serial++;
    detail->retraction = SW_UNSENT;
}

/* A heading, and the largest record without an extension. */
enum { BESIDE_EXTENSION_BYTES = 240 };

static size_t bytes_in(const sw_slot_record *body, uint32_t sections)
{
    size_t bytes = 0;
    for (sw_section each = 0; each < SW_SECTION_COUNT; each++) {
        bytes += sections >> each & 1 ? body->section_bytes[each] : 0U;
    }
    return bytes;
}

uint32_t sw_entry_sections(const sw_view *view, const sw_entry *entry)
{
    const sw_slot_record *body = &view->replicator->records.at[SW_SLOT_OF(entry->id)];
    uint32_t sections = body->sections & ((uint32_t)view->options.floodwater << SW_SECTION_FLOOD |
                                          (uint32_t)view->options.gear << SW_SECTION_GEAR |
                                          (uint32_t)view->options.people << SW_SECTION_PERSON);
    /* Floodwater gives way before the gear that a client steers by. */
    while (sections != 0 && BESIDE_EXTENSION_BYTES + bytes_in(body, sections) > view->capacity) {
        sections &= sections - 1;
    }
    return sections;
}

size_t sw_entry_extension_bytes(const sw_view *view, const sw_entry *entry)
{
    const uint32_t slot = SW_SLOT_OF(entry->id);
    return view->replicator->summaries.at[slot].extended
               ? bytes_in(&view->replicator->records.at[slot], sw_entry_sections(view, entry))
               : 0;
}

const sw_extension *sw_entry_extension(const sw_view *view, const sw_entry *entry,
                                       sw_extension *copy)
{
    const uint32_t sections = sw_entry_sections(view, entry);
    if (sections == 0) {
        return NULL;
    }
    *copy =
        sw_extension_only(view->replicator->table.slots[SW_SLOT_OF(entry->id)].extension, sections);
    return copy;
}

const sw_body_state *sw_entry_described_state(const sw_view *view, const sw_entry *entry)
{
    const uint32_t slot = SW_SLOT_OF(entry->id);
    return entry->need == SW_NEED_KEYFRAME ? &view->replicator->reckonings.at[slot].start
                                           : &view->replicator->table.states[slot];
}

uint64_t sw_entry_description_hash(const sw_view *view, const sw_entry *entry)
{
    const sw_replicator *replicator = view->replicator;
    const uint32_t slot = SW_SLOT_OF(entry->id);
    if (replicator->poses.count > 0 && entry->need != SW_NEED_KEYFRAME &&
        !replicator->summaries.at[slot].extended) {
        return replicator->poses.at[slot].description + entry->steered;
    }
    sw_extension copy;
    return sw_slot_description_hash(&replicator->table.slots[slot],
                                    sw_entry_described_state(view, entry),
                                    sw_entry_extension(view, entry, &copy)) +
           entry->steered;
}

void sw_entry_restart(sw_view *view, sw_entry *entry, uint64_t tick)
{
    sw_entry_detail *detail = sw_detail_of(view, entry);
    sw_entry_end_run(view, entry);
    view->entry_lost = true;
    view->members_serial++;
    entry->leaving = entry->introduced = false;
    detail->introduction = detail->description = detail->retraction = detail->keep = SW_UNSENT;
    detail->baseline.valid = false;
    detail->keyframe_tick = detail->model = 0;
    detail->restarted_tick = tick;
}

/* Bodies that no longer exist give up their places, so a long session never fills the list. */
static void drop_missing(const sw_view *view, sw_id_list *list)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (sw_sim_may_have_body(view->replicator->sim, list->ids[i])) {
            list->ids[kept++] = list->ids[i];
        }
    }
    list->count = kept;
}

static sw_status set_listed(sw_view *view, sw_id_list *list, sw_body_id body, bool listed,
                            sw_error *error)
{
    const uint32_t at = sw_id_list_find(list, body);
    if (listed == (at < list->count)) {
        return SW_OK;
    }
    view->interest_stale = true;
    if (!listed) {
        memmove(&list->ids[at], &list->ids[at + 1], (--list->count - at) * sizeof body);
        return SW_OK;
    }
    drop_missing(view, list);
    if (list->count == SW_MAX_GRANTS) {
        return sw_fail(error, SW_LIMIT, "a client can be shown, or steer, at most %d bodies",
                       SW_MAX_GRANTS);
    }
    list->ids[list->count++] = body;
    return SW_OK;
}

sw_status sw_view_show(sw_view *view, sw_body_id body, bool shown, sw_error *error)
{
    return set_listed(view, &view->shown, body, shown, error);
}

sw_status sw_view_steer(sw_view *view, sw_body_id body, bool steered, sw_error *error)
{
    if (steered == (sw_id_list_find(&view->steered, body) < view->steered.count)) {
        return SW_OK;
    }
    /* A run has no further records, so only a new one can tell the client of the change. */
    sw_entry *entry = sw_view_entry(view, SW_SLOT_OF(body));
    if (entry && entry->id == body && !entry->leaving && entry->steered != steered &&
        !view->options.plain) {
        sw_entry_restart(view, entry, sw_sim_tick(view->replicator->sim) + 1);
    }
    return set_listed(view, &view->steered, body, steered, error);
}

static void take_viewpoint(sw_view *view, const sw_input *input)
{
    const double moved =
        hypot(input->viewpoint[0] - view->viewpoint[0], input->viewpoint[1] - view->viewpoint[1]);
    view->interest_stale = view->interest_stale || moved > 0.1 * view->options.radius;
    view->viewpoint_travel += moved;
    view->viewpoint[0] = input->viewpoint[0];
    view->viewpoint[1] = input->viewpoint[1];
}

static void take_mismatches(sw_view *view, const sw_input *input, uint64_t tick)
{
    for (uint32_t i = 0; i < input->mismatch_count; i++) {
        sw_entry *entry = sw_view_entry(view, input->mismatches[i].slot);
        if (entry && !entry->leaving &&
            input->mismatches[i].tick >= sw_detail_of(view, entry)->restarted_tick) {
            sw_entry_restart(view, entry, tick + 1);
            view->mismatch_tick = tick;
            view->stats.mismatches++;
            view->replicator->mismatches++;
        }
    }
}

static void take_controls(sw_view *view, const sw_input *input, uint64_t tick,
                          sw_view_controls *controls)
{
    const uint64_t latest = tick + sw_ticks_in(view->replicator, MAX_LEAD_SECONDS);
    for (uint32_t i = 0; i < input->change_count; i++) {
        const uint16_t number = (uint16_t)(input->first_change + i);
        if (sw_sequence_after(number, view->next_change) < 0) {
            continue;
        }
        view->next_change = (uint16_t)(number + 1);
        sw_control_change change = input->changes[i];
        if (change.tick <= tick) {
            change.tick = tick + 1;
            view->stats.late_controls++;
            view->replicator->late_controls++;
        } else if (change.tick > latest) {
            change.tick = latest;
        }
        controls->changes[controls->count++] = change;
    }
}

void sw_view_expect_delay(sw_view *view)
{
    view->lossy_until_tick =
        sw_sim_tick(view->replicator->sim) + sw_ticks_in(view->replicator, LOSSY_SECONDS);
}

sw_status sw_view_read(sw_view *view, uint64_t now_ns, const uint8_t *datagram, size_t size,
                       sw_view_controls *controls, sw_error *error)
{
    controls->count = 0;
    sw_input input;
    SW_TRY(sw_input_decode(datagram, size, &input, error));
    if (!view->options.gear && sw_input_has_channels(&input)) {
        return sw_fail(error, SW_MALFORMED, "an input has channels, but the hello lacked GEAR");
    }
    if (view->heard && sw_sequence_after(input.sequence, view->input) <= 0) {
        return SW_OK;
    }
    if (input.acknowledges && !sw_acks_read(&view->acks, &input)) {
        return sw_fail(error, SW_MALFORMED, "an input acknowledges snapshot %u, which was not sent",
                       input.newest);
    }
    const uint64_t tick = sw_sim_tick(view->replicator->sim);
    if (view->heard && sw_sequence_after(input.sequence, view->input) > 1) {
        sw_view_expect_delay(view);
    }
    view->heard = true;
    view->input = input.sequence;
    view->input_ns = now_ns;
    if (input.acknowledges) {
        view->has_seen = true;
        view->seen_lag = (double)tick - (double)input.seen.tick - input.seen.fraction / 65536.0;
    }
    view->interest_stale |= view->has_viewpoint != input.looks;
    view->has_viewpoint = input.looks;
    if (input.looks) {
        take_viewpoint(view, &input);
    }
    take_mismatches(view, &input, tick);
    take_controls(view, &input, tick, controls);
    return SW_OK;
}

double sw_view_longest_lag(const sw_view *view, uint64_t round_trip_ns)
{
    const double round_trip = (double)round_trip_ns * 1e-9;
    const bool lossy = sw_sim_tick(view->replicator->sim) < view->lossy_until_tick;
    return round_trip + SW_MAX_DRAW_DELAY + CLAIM_SLACK_SECONDS +
           (lossy ? round_trip + RESEND_MARGIN_SECONDS : 0.0);
}

bool sw_view_seen(const sw_view *view, uint64_t round_trip_ns, sw_time *time)
{
    if (!view->has_seen) {
        return false;
    }
    const uint64_t tick = sw_sim_tick(view->replicator->sim);
    const uint64_t reach = sw_ticks_in(view->replicator, sw_view_longest_lag(view, round_trip_ns));
    const double lag = sw_clamp(view->seen_lag, 0.0, (double)(reach < tick ? reach : tick));
    *time = (sw_time){tick - (uint64_t)ceil(lag), (uint16_t)((ceil(lag) - lag) * 65536.0)};
    return true;
}

sw_view_stats sw_view_statistics(const sw_view *view)
{
    return view->stats;
}

sw_view_stats sw_replicator_totals(const sw_replicator *replicator)
{
    return (sw_view_stats){.mismatches = replicator->mismatches,
                           .late_controls = replicator->late_controls,
                           .events_dropped = replicator->events_dropped};
}
