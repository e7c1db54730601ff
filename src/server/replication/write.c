/* When a view's snapshot is due, and what goes into it. */
#include "kernel/prefetch.h"
#include "kernel/vec.h"
#include "net/snapshot/touch.h"
#include "server/replication/view.h"

#define SNAPSHOT_SECONDS 0.05
#define HEARTBEAT_SECONDS 0.1
/* Headers cost more than a few keyframes. So a compact view's news mostly waits for a heartbeat's
 * time, and without any it waits nearly as long as a client draws behind. */
#define QUIET_SECONDS 0.135

/* A client that has been silent this long gets only heartbeats. One with a compact view speaks half
 * as often, and has twice as long. */
#define SILENCE_NS 1000000000ULL

/* The budget may be saved up for this long. A client that is joining starts with more. */
#define SAVING_SECONDS 0.25
#define JOINING_SECONDS 8.0

enum {
    TRANSPORT_BYTES = 60, /* allowed for the transport's headers and the seal */
    LEAST_ROOM = 300      /* a heading and the largest record */
};

/* A client chooses how much it sees, so a larger view gets its snapshots less often. */
enum { ENTRIES_A_TICK = 2048 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void earn_credit(sw_view *view)
{
    const sw_replicator *replicator = view->replicator;
    const double per_second = view->options.budget / 8.0;
    const double seconds = (double)(replicator->tick - view->credited_tick) / replicator->tick_rate;
    const double most = sw_max(per_second * (view->ready ? SAVING_SECONDS : JOINING_SECONDS),
                               TRANSPORT_BYTES + SW_MAX_DATAGRAM);
    view->credit = view->has_interest ? sw_min(view->credit + per_second * seconds, most) : most;
    view->credited_tick = replicator->tick;
}

/* A backlog goes in the fullest datagrams that spend the budget, as they waste least, unless a
 * steered body is waiting. */
static uint64_t ticks_between_snapshots(const sw_view *view, size_t capacity)
{
    if (!view->backlogged || view->steering) {
        return sw_whole_ticks(view->replicator, SNAPSHOT_SECONDS);
    }
    const double filling = 8.0 * (double)(TRANSPORT_BYTES + capacity) / view->options.budget;
    return (uint64_t)sw_max(sw_min(filling, HEARTBEAT_SECONDS) * view->replicator->tick_rate, 1.0);
}

static bool has_been_quiet(const sw_view *view)
{
    const double waited = (double)(view->replicator->tick - view->sent_tick);
    return view->options.compact && waited + 1.0 > QUIET_SECONDS * view->replicator->tick_rate;
}

static bool is_due(const sw_view *view, size_t capacity)
{
    if (view->credit < TRANSPORT_BYTES + LEAST_ROOM ||
        view->replicator->tick - view->planned_tick <= view->entries.count / ENTRIES_A_TICK) {
        return false;
    }
    return (view->replicator->tick + view->phase) % ticks_between_snapshots(view, capacity) == 0 ||
           (view->backlogged && view->credit >= 2.0 * (double)(TRANSPORT_BYTES + capacity)) ||
           (!view->backlogged && has_been_quiet(view));
}

/* Events may take a quarter of the room, and joints what is left of a half. Within that half,
 * changed joints and touches may each have an eighth, unless groups need it. `touch_bits` comes as
 * what the touches want, and is cut to what is kept for them. Each list ends in the bits that were
 * kept for closing. Returns whether every retraction went in. */
static bool put_lists(sw_view *view, const sw_plan *plan, sw_bit_writer *writer, size_t room,
                      size_t *touch_bits)
{
    const size_t start = writer->at;
    const size_t end = writer->limit;
    const size_t half = start + room / 2;
    const size_t eighth = least(room / 8, (room - least(room, 8 * plan->group_bytes)) / 2);

    writer->limit = start + room / 4;
    sw_view_put_events(view, writer);
    writer->limit = end;
    sw_put_list_end(writer);

    writer->limit = half;
    sw_view_put_joints(view, writer);
    writer->limit = least(half, writer->at + eighth);
    sw_view_put_joint_updates(view, writer);
    *touch_bits = least(least(*touch_bits, eighth), half - least(half, writer->at));
    writer->limit = end;
    sw_put_list_end(writer);

    writer->limit = start + room - *touch_bits;
    const uint32_t retractions = sw_view_put_bodies(view, plan, writer);
    writer->limit = end;
    sw_put_bodies_end(writer, view->options.compact);

    const bool groups_whole =
        view->replicator->rider_count == 0 || !sw_view_undo_split_groups(view);
    return retractions == plan->retractions && groups_whole;
}

/* Beyond their share, touches take only credit that a whole further datagram would not need. */
static void put_touches(sw_view *view, sw_bit_writer *writer, size_t share)
{
    const double spare = 8.0 * (view->credit - 2 * TRANSPORT_BYTES - SW_MAX_DATAGRAM);
    const size_t end = writer->limit;
    writer->limit = least(end, (size_t)sw_max((double)(writer->at + share), spare));
    sw_view_put_touches(view, writer);
    writer->limit = end;
}

/* Returns 0 if it would say nothing and is no heartbeat. */
static size_t compose(sw_view *view, const sw_plan *plan, bool heartbeat, uint64_t held_ns,
                      uint8_t *datagram, size_t capacity)
{
    const sw_snapshot_heading heading = {
        .sequence = (uint16_t)(view->acks.sent + 1),
        .tick = view->replicator->tick,
        .input = view->input,
        .held_ms = (uint32_t)sw_min((double)held_ns * 1e-6, SW_MAX_HELD_MS),
        .compact = view->options.compact,
    };
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, (size_t)sw_min((double)capacity, view->credit - TRANSPORT_BYTES));
    sw_put_heading(&writer, &heading);
    const size_t bare = writer.at + SW_SNAPSHOT_CLOSING_BITS(heading.compact);
    const bool silent = held_ns > (heading.compact ? 2 : 1) * SILENCE_NS;
    const size_t waiting = sw_view_queue_touches(view);
    size_t touch_bits = waiting > 0 ? (waiting + 1) * SW_TOUCH_BITS : 0;
    const bool complete =
        put_lists(view, plan, &writer, silent ? 0 : writer.limit - bare, &touch_bits);
    sw_put_ending(&writer, (sw_snapshot_ending){complete, view->ready});
    if (!silent) {
        put_touches(view, &writer, touch_bits);
    }
    view->backlogged = view->backlogged && !silent;
    return heartbeat || writer.at > bare ? sw_bit_writer_finish(&writer, datagram) : 0;
}

static bool is_unhurried(const sw_view *view)
{
    return view->options.compact && !view->backlogged && !view->crowded && !has_been_quiet(view);
}

static bool sent_lately(const sw_view *view)
{
    return view->replicator->tick - view->sent_tick <
           sw_whole_ticks(view->replicator, HEARTBEAT_SECONDS);
}

/* Whether a plan could find something pressing. */
static bool may_be_pressed(const sw_view *view)
{
    return view->steering || sw_acks_doubts(&view->acks) != view->planned_losses ||
           !view->has_interest || view->interest_stale;
}

/* It decides how much of each extension the client can be sent. */
static void set_capacity(sw_view *view, size_t capacity)
{
    for (size_t i = 0; capacity != view->capacity && i < view->entries.count; i++) {
        view->entries.at[i].routine = SW_ROUTINE_NONE;
    }
    view->capacity = capacity;
}

void sw_view_prefetch(const sw_view *view)
{
    sw_prefetch(view, 0, offsetof(sw_view, details) + SW_CACHE_LINE);
}

static size_t write_if_due(sw_view *view, uint64_t now_ns, uint8_t *datagram, size_t capacity)
{
    if (!view->heard) {
        return 0;
    }
    SW_ASSERT(capacity >= SW_MIN_DATAGRAM);
    capacity = capacity < SW_MAX_DATAGRAM ? capacity : SW_MAX_DATAGRAM;
    set_capacity(view, capacity);
    earn_credit(view);
    const sw_sight *sight = view->options.sight;
    if (view->has_interest && sight && sight->serial != view->sight_serial) {
        sw_view_update_interest(view); /* at once, since values follow it at every tick */
    }
    if (!is_due(view, capacity)) {
        return 0;
    }
    sw_view_follow_layout(view);
    if (is_unhurried(view) && sent_lately(view) && !may_be_pressed(view)) {
        return 0;
    }
    if (sw_view_interest_is_due(view)) {
        sw_view_update_interest(view);
    }
    const uint64_t tick = view->replicator->tick;
    const bool heartbeat =
        tick - view->heartbeat_tick >= sw_whole_ticks(view->replicator, HEARTBEAT_SECONDS) ||
        has_been_quiet(view);
    sw_plan plan;
    sw_view_plan(view, capacity, &plan);
    /* A group shares its datagram with steered bodies and joints, so it waits for a whole one. */
    if ((plan.group_bytes > 0 && view->credit < (double)(TRANSPORT_BYTES + capacity)) ||
        (is_unhurried(view) && !plan.pressing && (!plan.news || sent_lately(view)))) {
        return 0;
    }
    if (heartbeat) {
        sw_view_plan_checks(view, &plan);
    }
    view->backlogged = false;
    const uint64_t held_ns = now_ns > view->input_ns ? now_ns - view->input_ns : 0;
    const size_t size = compose(view, &plan, heartbeat, held_ns, datagram, capacity);
    if (size > 0) {
        sw_acks_count_sent(&view->acks);
        view->credit -= (double)(size + TRANSPORT_BYTES);
        view->heartbeat_tick = heartbeat ? tick : view->heartbeat_tick;
        view->sent_tick = tick;
        view->crowded = size > capacity - capacity / 8;
        view->stats.datagrams++;
    }
    return size;
}

size_t sw_view_write(sw_view *view, uint64_t now_ns, uint8_t *datagram, size_t capacity)
{
    const size_t size = write_if_due(view, now_ns, datagram, capacity);
    if (view->events_dropped > 0) {
        view->stats.events_dropped += view->events_dropped;
        view->replicator->events_dropped += view->events_dropped;
        view->events_dropped = 0;
    }
    return size;
}
