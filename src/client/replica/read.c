/* Taking in a snapshot. */
#include "client/replica/replica.h"
#include "kernel/error.h"
#include "net/snapshot/touch.h"

/* A keyframe says that the one before held until shortly before it. */
#define HELD_SECONDS 0.1

static bool restore_keyframe(const sw_replica *replica, const sw_known_body *body,
                             const sw_baseline *baseline, sw_body_record *record)
{
    if (!baseline->valid || record->tick - baseline->tick > SW_MAX_BASELINE_AGE) {
        return false;
    }
    sw_guess guess;
    if (!record->stepped_guess) {
        guess = sw_guess_from(baseline, record->tick, replica->tick_rate);
    } else if (!sw_reckon_guess(replica, body, baseline, record->tick, &guess)) {
        return false;
    }
    return sw_keyframe_restore(&record->pose, &guess) &&
           (!record->stepped_guess || sw_keyframe_parity(&record->pose) == record->parity);
}

/* False if the pose is in the frame of a body that this client does not hold. */
static bool find_deck(const sw_replica *replica, const sw_known_body *body,
                      const sw_body_record *record, sw_known_body **deck)
{
    const sw_body_id inherited = record->relative ? body->baselines[record->bank].deck : 0;
    if (inherited == 0 && record->deck_slot == SW_NONE) {
        return true;
    }
    *deck = inherited != 0 ? sw_body_known(replica, inherited)
                           : sw_body_in_slot(replica, record->deck_slot);
    return *deck && *deck != body && (*deck)->path.count > 0;
}

/* Completes the record's state, in the frame of `deck`. False if it refers to something that this
 * client does not hold. */
static bool restore_pose(const sw_replica *replica, sw_known_body *body, sw_body_record *record,
                         sw_known_body **deck)
{
    const sw_baseline *baseline = record->relative ? &body->baselines[record->bank] : NULL;
    if (!find_deck(replica, body, record, deck) ||
        !(record->compact && baseline
              ? restore_keyframe(replica, body, baseline, record)
              : sw_pose_restore(&record->pose, baseline, record->tick, replica->tick_rate))) {
        /* The server will take this for kept, and may code against it. */
        body->baselines[0].valid = body->baselines[1].valid = false;
        return false;
    }
    if (record->keep) {
        body->baselines[record->bank ^ 1] =
            (sw_baseline){record->pose, record->tick, true, *deck ? (*deck)->id : 0};
    }
    if (!record->describes) {
        record->state = body->state;
    } else if (record->same_model) {
        record->state.model = body->state.model;
    }
    (record->compact ? sw_keyframe_unpack : sw_pose_unpack)(&record->pose, &record->state);
    return true;
}

/* Ends a long coast with a point, so that the curve to the keyframe at `tick` begins there. */
static void end_coast(const sw_replica *replica, sw_known_body *body, uint64_t tick)
{
    const bool coasts = !body->running && body->reckoned_until <= body->tick;
    const double held = coasts ? (double)tick - HELD_SECONDS * replica->tick_rate : 0.0;
    const uint64_t until = (uint64_t)ceil(sw_max(held, replica->render));
    if (coasts && body->model && until < tick && until > sw_path_last_tick(&body->path) + 1) {
        sw_body_state state;
        sw_path_sample(&body->path, body->model, (double)until, replica->tick_rate, &state);
        sw_path_add(&body->path, until, &state, false, replica->render);
    }
}

/* To a new node, a body that it has only just been shown has been teleported too. */
static bool has_teleported(const sw_replica *replica, const sw_known_body *body,
                           const sw_body_record *record, const sw_known_body *deck)
{
    if (!record->describes || !record->teleported || record->teleported_tick <= body->told_tick) {
        return false;
    }
    const double seconds = fabs((double)record->tick - (double)body->tick) / replica->tick_rate;
    const sw_v3 way =
        sw_v3_sub(sw_v3_load(record->state.position), sw_v3_load(body->state.position));
    return !body->inherited ||
           (!deck &&
            sw_v3_length(way) >
                SW_MAX_SMOOTHED_METRES + seconds * sw_v3_length(sw_v3_loadf(body->state.velocity)));
}

static void move_body(sw_replica *replica, sw_known_body *body, const sw_body_record *record,
                      sw_known_body *deck)
{
    const uint64_t tick = record->tick;
    const bool first = body->path.count == 0;
    const bool jumped = first || has_teleported(replica, body, record, deck);
    const bool is_steered = body->follows || sw_steering_find(replica, body->id);
    /* Between two points that stay, nothing that is being drawn changes. */
    if (!first &&
        ((double)sw_path_last_tick(&body->path) < replica->render || tick <= body->tick)) {
        sw_correction_begin(replica, body);
    }
    sw_body_set_deck(replica, body, deck);
    if (record->compact && !first) {
        end_coast(replica, body, tick);
    }
    if (jumped) {
        body->jumped_at =
            sw_max(is_steered ? 0.0 : (double)tick, nextafter(replica->render, INFINITY));
    }
    sw_steering_invalidate(replica, body);
    if (first || body->state.model != record->state.model) {
        sw_body_find_model(replica, body, record->state.model);
    }
    if (record->describes) {
        sw_body_set_extension(replica, body, record->extended ? &record->extension : NULL);
    }
    sw_body_state state = record->state;
    sw_body_to_world(replica, body, (double)tick, &state);
    body->state = state;
    body->reckoned_until = record->steps && !deck
                               ? tick + (uint64_t)(SW_MAX_KEYFRAME_SECONDS * replica->tick_rate)
                               : 0;
    body->tick = tick;
    body->stepped = false;
    body->run_tick = record->starts_run ? record->run_tick : 0;
    sw_body_set_running(replica, body, record->starts_run);
    sw_path_add(&body->path, tick, &record->state, jumped, replica->render);
}

static void take_state(sw_replica *replica, sw_known_body *body, uint64_t tick,
                       sw_body_record *record)
{
    if (record->introduces && (!body || body->id != record->id)) {
        body = sw_body_add(replica, record->id, tick);
    }
    sw_known_body *deck = NULL;
    if (!body || (body->path.count == 0 && (!record->describes || record->same_model)) ||
        (record->kind == SW_RECORD_POSE && !restore_pose(replica, body, record, &deck))) {
        sw_report_mismatch(replica, record->slot, tick);
        return;
    }
    if (record->introduces) {
        memcpy(body->name, record->name, strlen(record->name) + 1);
    }
    if (record->describes) {
        body->steerable = record->steered;
    }
    const bool repeated = record->starts_run && body->running && body->run_tick == record->run_tick;
    if (!repeated) {
        move_body(replica, body, record, deck);
    }
    body->told_tick = tick;
    body->gone_tick = SW_NEVER;
    body->inherited = false;
}

static void take_check(sw_replica *replica, sw_known_body *body, uint64_t tick,
                       const sw_body_record *record)
{
    if (!body || !body->running) {
        sw_report_mismatch(replica, record->slot, tick);
    } else if (!body->checking && tick > body->tick) {
        body->checking = true;
        body->check_tick = tick;
        body->checksum = record->checksum;
    }
}

/* A new node tells again of the last moments. What steps also make is told apart by its body. */
static void take_event(sw_replica *replica, const sw_event *event)
{
    if (event->kind <= SW_EVENT_WAKE || event->tick > replica->session.inherited_tick ||
        replica->session.inherited_tick == 0) {
        sw_take_event(replica, event);
    }
}

/* Returns whether there was anything that the server waits to hear of. */
static bool take_lists(sw_replica *replica, sw_bit_reader *reader,
                       const sw_snapshot_heading *heading)
{
    const uint64_t tick = heading->tick;
    bool news = false;
    sw_event_detail detail;
    for (sw_event event; sw_get_event(reader, tick, &event, &detail); news = true) {
        if (sw_event_type_of(event.kind) && !sw_event_is_touch(event.kind) &&
            !sw_event_is_for_game(event.kind)) {
            take_event(replica, &event);
        } else {
            replica->totals.events_dropped++; /* a later server's */
        }
    }
    for (sw_joint_record joint; sw_get_joint(reader, &joint); news = true) {
        sw_take_joint(replica, tick, &joint);
    }
    sw_body_record record;
    for (uint32_t next = 0;
         (heading->compact ? sw_get_compact_body : sw_get_body)(reader, tick, next, &record);
         next = record.slot + 1) {
        sw_known_body *body = sw_body_in_slot(replica, record.slot);
        if (record.kind == SW_RECORD_CHECK) {
            take_check(replica, body, tick, &record);
            continue;
        }
        if (record.kind == SW_RECORD_GONE) {
            sw_body_note_gone(replica, body, tick);
        } else {
            take_state(replica, body, tick, &record);
        }
        news = true;
    }
    return news;
}

/* Returns whether there were any. */
static bool take_touches(sw_replica *replica, sw_bit_reader *reader,
                         const sw_snapshot_heading *heading)
{
    sw_touch_context context = {.tick = heading->tick, .compact = heading->compact};
    sw_event_detail detail;
    bool news = false;
    for (sw_event event; sw_get_touch(reader, &context, &event, &detail); news = true) {
        take_event(replica, &event);
    }
    return news;
}

void sw_replica_skim(sw_replica *replica)
{
    replica->skims = true;
}

/* As take_lists, but it takes nothing. Unless the `whole` is wanted, it stops at the first news. */
static bool skim_lists(sw_bit_reader *reader, const sw_snapshot_heading *heading, bool whole)
{
    bool news = false;
    sw_event event;
    sw_event_detail detail;
    while ((whole || !news) && sw_get_event(reader, heading->tick, &event, &detail)) {
        news = true;
    }
    for (sw_joint_record joint; (whole || !news) && sw_get_joint(reader, &joint);) {
        news = true;
    }
    sw_body_record record;
    while ((whole || !news) && (heading->compact ? sw_get_compact_body : sw_get_body)(
                                   reader, heading->tick, 0, &record)) {
        news = news || record.kind != SW_RECORD_CHECK;
    }
    return news;
}

/* Touches fill whatever follows the ending. */
static bool skim(const sw_replica *replica, sw_bit_reader *reader,
                 const sw_snapshot_heading *heading, sw_snapshot_ending *ending)
{
    const bool whole = !replica->session.told_ready;
    bool news = skim_lists(reader, heading, whole);
    if (whole || !news) {
        *ending = sw_get_ending(reader);
        news = news || 8 * reader->size - reader->at >= 8;
    }
    reader->at = 8 * reader->size;
    return news;
}

/* All that follows the heading. Returns whether the server waits to hear of any of it. */
static bool take_contents(sw_replica *replica, sw_bit_reader *reader,
                          const sw_snapshot_heading *heading, sw_snapshot_ending *ending)
{
    const bool news = take_lists(replica, reader, heading);
    *ending = sw_get_ending(reader);
    return take_touches(replica, reader, heading) || news;
}

static void count_taken(sw_replica *replica, uint16_t sequence)
{
    sw_replica_session *session = &replica->session;
    if (session->heard) {
        const int ahead = sw_sequence_after(sequence, session->snapshot);
        const uint64_t taken = (uint64_t)session->earlier << 1 | 1;
        session->earlier = ahead > SW_ACK_WINDOW ? 0 : (uint32_t)(taken << (ahead - 1));
        replica->totals.snapshots_lost += (uint64_t)ahead - 1;
    }
    session->heard = true;
    session->snapshot = sequence;
    replica->totals.snapshots++;
}

/* The echo of an input acknowledges it, and measures the round trip. */
static void take_echo(sw_replica *replica, uint64_t now_ns, const sw_snapshot_heading *heading)
{
    sw_replica_session *session = &replica->session;
    const int behind = sw_sequence_after((uint16_t)session->inputs_sent, heading->input);
    if (behind < 0 || (uint64_t)behind >= session->inputs_sent) {
        return;
    }
    const uint64_t input = session->inputs_sent - (uint64_t)behind;
    session->input_acknowledged = input;
    if (behind < SW_INPUTS_KEPT) {
        const double waited = (double)now_ns - (double)session->input_ns[input % SW_INPUTS_KEPT];
        sw_clock_take(&replica->clock, replica->tick_rate, (double)now_ns * 1e-9, heading->tick,
                      sw_max(waited * 1e-9 - heading->held_ms * 1e-3, 0.0));
    }
}

sw_status sw_replica_read(sw_replica *replica, uint64_t now_ns, const uint8_t *datagram,
                          size_t size, sw_error *error)
{
    sw_replica_session *session = &replica->session;
    sw_bit_reader reader = {.bytes = datagram, .size = size};
    const sw_snapshot_heading heading = sw_get_heading(&reader);
    const bool overtaken =
        !reader.failed && sw_session_has_begun(session) &&
        ((session->heard && sw_sequence_after(heading.sequence, session->snapshot) <= 0) ||
         heading.tick <= session->newest_tick);
    if (!replica->world || overtaken) {
        return SW_OK;
    }
    sw_snapshot_ending ending = {0};
    const bool news = replica->skims ? skim(replica, &reader, &heading, &ending)
                                     : take_contents(replica, &reader, &heading, &ending);
    if (!sw_bit_reader_done(&reader)) {
        replica->totals.snapshots_malformed++;
        return sw_fail(error, SW_MALFORMED, "a snapshot of %zu bytes is malformed at bit %zu", size,
                       reader.at);
    }
    if (session->out_of_memory) {
        return sw_fail_memory(error);
    }
    count_taken(replica, heading.sequence);
    take_echo(replica, now_ns, &heading);
    session->owes_ack = session->owes_ack || news;
    session->compact = heading.compact;
    session->newest_tick = heading.tick;
    if (ending.complete) {
        session->confirmed_tick = heading.tick;
    }
    if (ending.ready && session->inherits) {
        sw_drop_inherited(replica, heading.tick);
    }
    if (ending.ready && !session->told_ready) {
        session->told_ready = true;
        session->ready_tick = heading.tick;
    }
    return SW_OK;
}
