#define HASH_NONFATAL_OOM 1
#include "server/replication/value_view.h"

#include <stdlib.h>
#include <utlist.h>

#include "content/names.h"
#include "net/value_codec.h"
#include "server/replication/view.h"

enum {
    MESSAGE_BYTES = 12 << 10, /* past this, a message takes no more */
    TURN_BYTES = 2 << 10,     /* and a holder gives way to the next */
    WINDOW_BYTES = 48 << 10,  /* unacknowledged, past which nothing is sent */
    FRESH_WINDOW_BYTES = 32 << 10,
    HEADER_BYTES = 16,
    /* A tick's work for one client, counted in values looked at. */
    MOST_WORK = 16384,
    HOLDER_WORK = 8,
    BURST_SECONDS = 2
};

/* The queues take turns, so that neither a large first set nor values that never rest delay one
 * that changes now and then. */
typedef enum queue_kind { SELDOM, RESTLESS, FRESH, QUEUE_COUNT, NO_QUEUE = QUEUE_COUNT } queue_kind;

typedef struct sent_value {
    char name[SW_NAME_SIZE];
    uint64_t serial;
} sent_value;

/* A holder that has values and is within the client's reach, or was at its last turn. */
typedef struct followed {
    sw_holder_key key;
    sent_value *sent; /* by name */
    uint32_t count, capacity;
    uint32_t resume; /* the replacement at which its last turn was cut short */
    uint64_t changed_tick;
    bool restricted; /* it has a value for a team or an owner */
    queue_kind queue;
    struct followed *prev, *next;
    UT_hash_handle hh;
} followed;

struct sw_value_view {
    sw_value_view_def def;
    followed *holders;
    followed *queues[QUEUE_COUNT];
    SW_LIST_OF(sw_body_id) in_view, was_in_view; /* by slot */
    uint64_t interest_tick, members_serial, audiences_serial;
    size_t unscanned; /* of the holders that the simulation had when the client came */
    bool started, complete, failed;
    bool view_changed; /* in this tick, for a body that has values */
    bool reached_only; /* at the last tick */
    double credit;     /* bytes, for values that replace what the client has */
    uint64_t tick;
    size_t work;
    sw_writer message;
};

sw_value_view *sw_value_view_create(const sw_value_view_def *def)
{
    sw_value_view *view = calloc(1, sizeof *view);
    if (view) {
        view->def = *def;
        view->interest_tick = UINT64_MAX;
    }
    return view;
}

void sw_value_view_destroy(sw_value_view *view)
{
    if (!view) {
        return;
    }
    followed *each = view->holders;
    HASH_CLEAR(hh, view->holders);
    for (followed *next; each; each = next) {
        next = each->hh.next;
        free(each->sent);
        free(each);
    }
    free(view->in_view.at);
    free(view->was_in_view.at);
    free(view->message.bytes);
    free(view);
}

static int compare_slots(const void *a, const void *b)
{
    return (int)SW_SLOT_OF(*(const sw_body_id *)a) - (int)SW_SLOT_OF(*(const sw_body_id *)b);
}

static bool reaches(const sw_value_view *view, sw_holder_key key)
{
    if (view->def.only) {
        return key == *view->def.only && (sw_holder_key_kind(key) != SW_HOLDER_BODY ||
                                          sw_sight_has(view->def.sight, sw_holder_key_id(key)));
    }
    if (sw_holder_key_kind(key) != SW_HOLDER_BODY || view->def.every_body) {
        return true;
    }
    const sw_body_id id = sw_holder_key_id(key);
    const sw_body_id *found =
        view->in_view.count == 0
            ? NULL
            : bsearch(&id, view->in_view.at, view->in_view.count, sizeof id, compare_slots);
    return found && *found == id;
}

static void enqueue(sw_value_view *view, followed *holder, queue_kind queue)
{
    if (holder->queue == NO_QUEUE) {
        holder->queue = queue;
        DL_APPEND(view->queues[queue], holder);
    }
}

/* Gives the holder a turn, if it has values or the client has any of it. */
static void stir(sw_value_view *view, sw_holder_key key)
{
    followed *holder;
    HASH_FIND(hh, view->holders, &key, sizeof key, holder);
    if (holder) {
        const bool restless = view->tick - holder->changed_tick < view->def.tick_rate / 2;
        enqueue(view, holder, restless ? RESTLESS : SELDOM);
        holder->changed_tick = view->tick;
        return;
    }
    if (!sw_values_holder(view->def.audiences->values, key)) {
        return;
    }
    holder = calloc(1, sizeof *holder);
    if (holder) {
        *holder = (followed){.key = key, .queue = NO_QUEUE};
        HASH_ADD(hh, view->holders, key, sizeof key, holder);
    }
    if (!holder || !holder->hh.tbl) {
        free(holder);
        view->failed = true;
        return;
    }
    enqueue(view, holder, FRESH);
}

static void stir_body(sw_value_view *view, sw_body_id id)
{
    const sw_holder_key key = sw_holder_key_of(SW_HOLDER_BODY, id);
    view->view_changed |= sw_values_holder(view->def.audiences->values, key) != NULL;
    stir(view, key);
}

/* Stirs each body that has come into view or left it. */
static void follow_bodies(sw_value_view *view)
{
    const sw_view *bodies = view->def.bodies;
    if (!bodies->has_interest || bodies->interest_tick == view->interest_tick) {
        return;
    }
    view->interest_tick = bodies->interest_tick;
    if (bodies->members_serial == view->members_serial) {
        return;
    }
    view->members_serial = bodies->members_serial;
    const __typeof__(view->in_view) before = view->in_view;
    view->in_view = view->was_in_view;
    view->was_in_view = before;
    view->in_view.count = 0;
    size_t old = 0;
    SW_LIST_EACH (const sw_entry, entry, bodies->entries) {
        if (entry->leaving) {
            continue;
        }
        view->failed |= !SW_LIST_PUSH(view->in_view, entry->id);
        for (; old < before.count && before.at[old] != entry->id &&
               SW_SLOT_OF(before.at[old]) <= SW_SLOT_OF(entry->id);
             old++) {
            stir_body(view, before.at[old]);
        }
        if (old < before.count && before.at[old] == entry->id) {
            old++;
        } else {
            stir_body(view, entry->id);
        }
    }
    for (; old < before.count; old++) {
        stir_body(view, before.at[old]);
    }
}

/* It goes from the end, since a removal moves only the last holder. Those in view are found by
 * follow_bodies, and those made later by their changes. */
static void scan(sw_value_view *view)
{
    const sw_values *values = view->def.audiences->values;
    if (view->unscanned > values->holders.count) {
        view->unscanned = values->holders.count;
    }
    for (; view->unscanned > 0 && view->work < MOST_WORK / 2; view->work++) {
        const sw_holder_key key = values->holders.at[--view->unscanned]->key;
        if (sw_holder_key_kind(key) != SW_HOLDER_BODY || view->def.every_body) {
            stir(view, key);
            view->work += HOLDER_WORK;
        }
    }
}

static void find_changes(sw_value_view *view)
{
    const sw_audiences *audiences = view->def.audiences;
    if (view->def.only && reaches(view, *view->def.only) != view->reached_only) {
        view->reached_only = !view->reached_only;
        stir(view, *view->def.only);
    } else if (!view->def.only && !view->started) {
        view->unscanned = audiences->values->holders.count;
        stir(view, sw_holder_key_of(SW_HOLDER_WORLD, 0));
        stir(view, sw_holder_key_of(SW_HOLDER_PLAYER, view->def.player));
    }
    view->started = true;
    view->view_changed = false;
    if (view->def.bodies && !view->def.every_body) {
        follow_bodies(view);
    }
    SW_LIST_EACH (const sw_holder_key, key, audiences->values->changed) {
        if (reaches(view, *key)) {
            stir(view, *key);
        }
    }
    if (view->audiences_serial != audiences->serial && view->def.role != SW_ROLE_ADMIN) {
        view->audiences_serial = audiences->serial;
        for (followed *holder = view->holders; holder; holder = holder->hh.next) {
            if (holder->restricted) {
                enqueue(view, holder, SELDOM);
            }
        }
    }
    scan(view);
}

/* One holder's turn. */
typedef struct turn {
    sw_value_view *view;
    followed *holder;
    const sw_stored_value *values; /* none if it is out of reach */
    uint32_t count;
    sw_audience audience;
    size_t end; /* the size of the message at which the turn is over */
} turn;

static void put(sw_value_view *view, const sw_value *value)
{
    view->failed |= sw_value_encode(value, &view->message, NULL) != SW_OK;
}

static void put_removal(const turn *now, const char *name)
{
    sw_value removal = {.holder = sw_holder_key_kind(now->holder->key),
                        .id = sw_holder_key_id(now->holder->key)};
    memcpy(removal.name, name, strlen(name));
    put(now->view, &removal);
}

/* Withdraws what the client may no longer have. False if the turn ended first. */
static bool put_removals(const turn *now)
{
    followed *holder = now->holder;
    bool any_visible = false;
    for (uint32_t i = 0; i < now->count && !any_visible; i++) {
        any_visible = now->values[i].audience <= now->audience;
    }
    if (!any_visible && holder->count > 0) {
        put_removal(now, "");
        holder->count = 0;
    }
    bool whole = true;
    uint32_t kept = 0;
    for (uint32_t i = 0, at = 0; i < holder->count; i++) {
        int order = -1;
        while (at < now->count &&
               (order = sw_name_compare(now->values[at].name, holder->sent[i].name)) < 0) {
            at++;
        }
        const bool stays = order == 0 && now->values[at].audience <= now->audience;
        at += order == 0;
        whole &= stays || now->view->message.size < now->end;
        if (stays || !whole) {
            holder->sent[kept++] = holder->sent[i];
        } else {
            put_removal(now, holder->sent[i].name);
        }
    }
    holder->count = kept;
    return whole;
}

static bool insert_sent(followed *holder, uint32_t place, const char name[SW_NAME_SIZE])
{
    if (holder->count == holder->capacity) {
        const uint32_t capacity = holder->capacity > 0 ? 2 * holder->capacity : 1;
        sent_value *grown = realloc(holder->sent, capacity * sizeof *grown);
        if (!grown) {
            return false;
        }
        holder->sent = grown;
        holder->capacity = capacity;
    }
    sent_value *sent = &holder->sent[place];
    memmove(sent + 1, sent, (holder->count++ - place) * sizeof *sent);
    memcpy(sent->name, name, sizeof sent->name);
    return true;
}

/* From the value `first` on, sends those that the client lacks, or else `replacements` for those
 * that it has. By now it has nothing that it may not. False if the turn ended first. */
static bool put_values(const turn *now, uint32_t first, bool replacements)
{
    sw_value_view *view = now->view;
    followed *holder = now->holder;
    for (uint32_t i = 0, at = 0; i < now->count; i++) {
        const sw_stored_value *stored = &now->values[i];
        const bool had =
            at < holder->count && sw_name_compare(holder->sent[at].name, stored->name) == 0;
        if (i < first || had != replacements || stored->audience > now->audience ||
            (had && holder->sent[at].serial == stored->serial)) {
            at += had;
            continue;
        }
        if (view->message.size >= now->end || (had && view->credit <= 0.0)) {
            holder->resume = had ? i : holder->resume;
            return false;
        }
        if (!had && !insert_sent(holder, at, stored->name)) {
            view->failed = true;
            return false;
        }
        holder->sent[at++].serial = stored->serial;
        const size_t before = view->message.size;
        const sw_value value = sw_value_describe(holder->key, stored);
        put(view, &value);
        view->credit -= had ? (double)(view->message.size - before) : 0.0;
    }
    return true;
}

static void take_turn(sw_value_view *view, queue_kind queue)
{
    const sw_value_view_def *def = &view->def;
    followed *holder = view->queues[queue];
    DL_DELETE(view->queues[queue], holder);
    holder->queue = NO_QUEUE;
    const sw_value_holder *source =
        reaches(view, holder->key) ? sw_values_holder(def->audiences->values, holder->key) : NULL;
    turn now = {view,
                holder,
                source ? source->values : NULL,
                source ? source->count : 0,
                SW_AUDIENCE_ALL,
                view->message.size + TURN_BYTES};
    holder->restricted = false;
    for (uint32_t i = 0; i < now.count; i++) {
        const uint8_t audience = now.values[i].audience;
        holder->restricted |= audience == SW_AUDIENCE_TEAM || audience == SW_AUDIENCE_OWNER;
    }
    if (source && (holder->restricted || def->role == SW_ROLE_ADMIN)) {
        now.audience = sw_audience_of(def->audiences, source, def->player, def->role);
    }
    view->work += HOLDER_WORK + now.count;
    const uint32_t first = holder->resume;
    if (!put_removals(&now) || !put_values(&now, 0, false)) {
        enqueue(view, holder, queue);
        return;
    }
    if (!put_values(&now, first, true) || (first > 0 && !put_values(&now, 0, true))) {
        enqueue(view, holder, RESTLESS);
        return;
    }
    holder->resume = 0;
    if (!source) {
        HASH_DELETE(hh, view->holders, holder);
        free(holder->sent);
        free(holder);
    }
}

static void take_turns(sw_value_view *view, size_t queued)
{
    for (bool any = true; any;) {
        any = false;
        for (unsigned i = 0; i < QUEUE_COUNT; i++) {
            const queue_kind queue = (queue_kind)((view->tick + i) % QUEUE_COUNT);
            const size_t size = view->message.size;
            const bool open = queue == FRESH ? queued + size < FRESH_WINDOW_BYTES
                                             : queued + size < WINDOW_BYTES && view->credit > 0.0;
            if (open && view->queues[queue] && size < MESSAGE_BYTES && view->work < MOST_WORK &&
                !view->failed) {
                take_turn(view, queue);
                any = true;
            }
        }
    }
}

static void earn_credit(sw_value_view *view)
{
    const sw_value_view_def *def = &view->def;
    const double rate = (def->bodies ? def->bodies->options.budget : SW_DEFAULT_VIEW_BUDGET) / 8.0;
    const double most = rate * BURST_SECONDS;
    const double credit = view->started ? view->credit + rate / def->tick_rate : most;
    view->credit = def->every_body ? WINDOW_BYTES : credit < most ? credit : most;
}

bool sw_value_view_look(sw_value_view *view, uint64_t tick)
{
    view->tick = tick;
    view->work = view->message.size = 0;
    earn_credit(view);
    find_changes(view);
    return view->queues[SELDOM] || view->queues[RESTLESS] || view->queues[FRESH] ||
           !view->complete || view->failed;
}

void sw_value_view_write(sw_value_view *view, size_t queued)
{
    take_turns(view, queued);
    const bool completes = !view->complete && view->unscanned == 0 && !view->queues[FRESH] &&
                           (!view->def.bodies || view->def.bodies->has_interest);
    view->complete |= completes;
    if (view->message.size > 0 || completes) {
        const sw_pb_Values head = {.tick = view->tick, .complete = completes};
        view->failed |=
            sw_message_encode(&view->message, sw_pb_Values_fields, &head, NULL) != SW_OK;
        view->credit -= HEADER_BYTES;
    }
}

bool sw_value_view_message(const sw_value_view *view, sw_span *message)
{
    *message = (sw_span){view->message.bytes, view->message.size};
    return !view->failed;
}

bool sw_value_view_is_urgent(const sw_value_view *view)
{
    return view->view_changed && view->complete;
}
