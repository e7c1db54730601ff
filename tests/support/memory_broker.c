#include "tests/support/memory_broker.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#include "kernel/random.h"

enum { NAME_SIZE = 128 };

typedef enum request { REQUEST_PUBLISH, REQUEST_FOLLOW, REQUEST_APPEND } request;

/* A request on its way up, something heard on its way down, or an entry in a log. */
typedef struct item {
    struct item *prev, *next;
    uint64_t due_ns;
    request request;
    sw_heard_kind kind;
    sw_entry_life life;
    uint64_t number; /* of an append, its `after` */
    char name[NAME_SIZE];
    size_t size;
    uint8_t bytes[];
} item;

typedef struct connection {
    sw_broker broker;
    struct connection *prev, *next;
    memory_hub *hub;
    uint64_t latency_ns, jitter_ns, cut_ns;
    bool cut, noticed, closed;
    item *up, *down, *arrived, *current;
    item *topics;
    item *follows; /* `number` is the last entry sent down */
} connection;

typedef struct kept_log {
    struct kept_log *next;
    char name[NAME_SIZE];
    item *entries;
} kept_log;

struct memory_hub {
    sw_random random;
    uint64_t now_ns;
    bool stopped;
    connection *connections;
    kept_log *logs;
};

static void require(bool condition, const char *what, const char *name)
{
    if (!condition) {
        fprintf(stderr, "memory broker: %s: %s\n", name, what);
        abort();
    }
}

static size_t items_made;

size_t memory_hub_allocations(void)
{
    return items_made;
}

static item *make_item(const char *name, uint64_t number, sw_span bytes)
{
    items_made++;
    item *made = calloc(1, sizeof *made + bytes.size);
    require(made, "out of memory", name);
    snprintf(made->name, sizeof made->name, "%s", name);
    made->number = number;
    made->size = bytes.size;
    if (bytes.size > 0) {
        memcpy(made->bytes, bytes.bytes, bytes.size);
    }
    return made;
}

static sw_span bytes_of(const item *of)
{
    return (sw_span){of->bytes, of->size};
}

static item *find_item(item *list, const char *name)
{
    while (list && strcmp(list->name, name) != 0) {
        list = list->next;
    }
    return list;
}

static item *take_first(item **list)
{
    item *first = *list;
    if (first) {
        DL_DELETE(*list, first);
    }
    return first;
}

static void drop_items(item **list, bool (*unwanted)(const item *each, const char *name),
                       const char *name)
{
    item *rest = *list;
    *list = NULL;
    for (item *each; (each = take_first(&rest));) {
        if (!unwanted || unwanted(each, name)) {
            free(each);
        } else {
            DL_APPEND(*list, each);
        }
    }
}

static bool is_named(const item *each, const char *name)
{
    return strcmp(each->name, name) == 0;
}

static bool is_publish(const item *each, const char *name)
{
    (void)name;
    return each->request == REQUEST_PUBLISH;
}

static bool is_follow_of(const item *each, const char *log)
{
    return each->request == REQUEST_FOLLOW && is_named(each, log);
}

static bool is_message(const item *each, const char *name)
{
    (void)name;
    return each->kind == SW_HEARD_MESSAGE;
}

static bool is_heard_of(const item *each, const char *log)
{
    return (each->kind == SW_HEARD_ENTRY || each->kind == SW_HEARD_END) && is_named(each, log);
}

static bool is_fleeting(const item *each, const char *name)
{
    (void)name;
    return each->life == SW_ENTRY_FLEETING;
}

static bool toss(memory_hub *hub)
{
    return sw_random_below(&hub->random, 2) == 0;
}

static bool is_linked(const connection *link)
{
    return !link->cut && !link->hub->stopped;
}

static void send_along(connection *link, item **way, item *sent)
{
    memory_hub *hub = link->hub;
    sent->due_ns = hub->now_ns + link->latency_ns +
                   (uint64_t)sw_random_between(&hub->random, 0, (double)link->jitter_ns);
    DL_APPEND(*way, sent);
}

static void send_down(connection *link, sw_heard_kind kind, const char *name, uint64_t number,
                      sw_span bytes)
{
    item *heard = make_item(name, number, bytes);
    heard->kind = kind;
    send_along(link, &link->down, heard);
}

static void tell(connection *link, sw_heard_kind kind, const char *sentence)
{
    item *heard = make_item(sentence, 0, (sw_span){0});
    heard->kind = kind;
    DL_APPEND(link->arrived, heard);
    link->noticed = kind == SW_HEARD_DISCONNECTED;
}

static kept_log *find_log(const memory_hub *hub, const char *name)
{
    kept_log *log = hub->logs;
    while (log && strcmp(log->name, name) != 0) {
        log = log->next;
    }
    return log;
}

static void send_new_entries(connection *link, item *follow)
{
    const kept_log *log = find_log(link->hub, follow->name);
    if (!log || !is_linked(link)) {
        return;
    }
    const item *first = NULL;
    for (const item *each = log->entries->prev; each->number > follow->number; each = each->prev) {
        first = each;
        if (each == log->entries) {
            break;
        }
    }
    for (const item *each = first; each; each = each->next) {
        send_down(link, SW_HEARD_ENTRY, log->name, each->number, bytes_of(each));
        follow->number = each->number;
    }
}

static uint64_t end_of(const kept_log *log)
{
    return log ? log->entries->prev->number : 0;
}

static void store(connection *from, item *entry)
{
    memory_hub *hub = from->hub;
    kept_log *log = find_log(hub, entry->name);
    if (entry->number != SW_AFTER_ANY && entry->number != end_of(log)) {
        send_down(from, SW_HEARD_OVERTAKEN, entry->name, 0, (sw_span){0});
        free(entry);
        return;
    }
    entry->number = end_of(log) + 1 + sw_random_below(&hub->random, 3);
    if (!log) {
        log = calloc(1, sizeof *log);
        require(log, "out of memory", entry->name);
        memcpy(log->name, entry->name, sizeof log->name);
        LL_PREPEND(hub->logs, log);
    }
    if (entry->life != SW_ENTRY_LASTING) {
        drop_items(&log->entries, entry->life == SW_ENTRY_FLEETING ? is_fleeting : NULL, NULL);
    }
    DL_APPEND(log->entries, entry);
    const bool outcome_first = toss(hub);
    if (outcome_first) {
        send_down(from, SW_HEARD_APPENDED, log->name, entry->number, (sw_span){0});
    }
    for (connection *link = hub->connections; link; link = link->next) {
        item *follow = find_item(link->follows, log->name);
        if (follow) {
            send_new_entries(link, follow);
        }
    }
    if (!outcome_first) {
        send_down(from, SW_HEARD_APPENDED, log->name, entry->number, (sw_span){0});
    }
}

static void serve(connection *from, item *asked)
{
    switch (asked->request) {
    case REQUEST_PUBLISH:
        for (connection *link = from->hub->connections; link; link = link->next) {
            if (link != from && is_linked(link) && find_item(link->topics, asked->name)) {
                send_down(link, SW_HEARD_MESSAGE, asked->name, 0, bytes_of(asked));
            }
        }
        free(asked);
        break;
    case REQUEST_FOLLOW:
        DL_APPEND(from->follows, asked);
        send_new_entries(from, asked);
        send_down(from, SW_HEARD_END, asked->name, asked->number, (sw_span){0});
        break;
    case REQUEST_APPEND:
        store(from, asked);
        break;
    }
}

static item *ask(sw_broker *broker, request kind, const char *name, uint64_t number, sw_span bytes)
{
    connection *link = (connection *)broker;
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    require(length > 0 && length < NAME_SIZE && !name[length], "that is not a name", name);
    item *asked = make_item(name, number, bytes);
    asked->request = kind;
    send_along(link, &link->up, asked);
    return asked;
}

static void listen_to(sw_broker *broker, const char *topic)
{
    connection *link = (connection *)broker;
    item *made = make_item(topic, 0, (sw_span){0});
    DL_APPEND(link->topics, made);
}

static void publish(sw_broker *broker, const char *topic, sw_span bytes)
{
    if (is_linked((connection *)broker)) {
        ask(broker, REQUEST_PUBLISH, topic, 0, bytes);
    }
}

static void unfollow(sw_broker *broker, const char *log)
{
    connection *link = (connection *)broker;
    drop_items(&link->follows, is_named, log);
    drop_items(&link->up, is_follow_of, log);
    drop_items(&link->down, is_heard_of, log);
    drop_items(&link->arrived, is_heard_of, log);
}

static void follow(sw_broker *broker, const char *log)
{
    unfollow(broker, log);
    ask(broker, REQUEST_FOLLOW, log, 0, (sw_span){0});
}

static void append(sw_broker *broker, const char *log, uint64_t after, sw_entry_life life,
                   sw_span bytes)
{
    for (const item *each = ((connection *)broker)->up; each; each = each->next) {
        require(each->request != REQUEST_APPEND || !is_named(each, log),
                "an append did not wait for the last", log);
    }
    ask(broker, REQUEST_APPEND, log, after, bytes)->life = life;
}

static bool next(sw_broker *broker, sw_heard *heard)
{
    connection *link = (connection *)broker;
    free(link->current);
    const item *first = link->current = take_first(&link->arrived);
    if (first) {
        *heard = (sw_heard){first->kind, first->name, first->number, bytes_of(first)};
    }
    return first;
}

static void close_connection(sw_broker *broker)
{
    connection *link = (connection *)broker;
    if (!is_linked(link)) {
        drop_items(&link->up, NULL, NULL);
    }
    drop_items(&link->follows, NULL, NULL);
    drop_items(&link->topics, NULL, NULL);
    link->closed = true;
}

static void free_connection(memory_hub *hub, connection *link)
{
    item **lists[] = {&link->up, &link->down, &link->arrived, &link->topics, &link->follows};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        drop_items(lists[i], NULL, NULL);
    }
    free(link->current);
    DL_DELETE(hub->connections, link);
    free(link);
}

memory_hub *memory_hub_create(uint64_t seed)
{
    memory_hub *hub = calloc(1, sizeof *hub);
    require(hub, "out of memory", "hub");
    hub->random.state = seed;
    return hub;
}

void memory_hub_destroy(memory_hub *hub)
{
    while (hub->connections) {
        free_connection(hub, hub->connections);
    }
    for (kept_log *log = hub->logs, *after; log; log = after) {
        after = log->next;
        drop_items(&log->entries, NULL, NULL);
        free(log);
    }
    free(hub);
}

/* Serves the request that reaches the hub first, if it does so by `until_ns`. */
static bool serve_next(memory_hub *hub, uint64_t until_ns)
{
    connection *first = NULL;
    for (connection *link = hub->connections; link; link = link->next) {
        if (is_linked(link) && link->up && link->up->due_ns <= until_ns &&
            (!first || link->up->due_ns < first->up->due_ns)) {
            first = link;
        }
    }
    if (first) {
        hub->now_ns = first->up->due_ns > hub->now_ns ? first->up->due_ns : hub->now_ns;
        serve(first, take_first(&first->up));
    }
    return first;
}

void memory_hub_advance(memory_hub *hub, uint64_t now_ns)
{
    require(now_ns >= hub->now_ns, "the clock went back", "hub");
    while (serve_next(hub, now_ns)) {
    }
    hub->now_ns = now_ns;
    for (connection *link = hub->connections, *after; link; link = after) {
        after = link->next;
        while (is_linked(link) && link->down && link->down->due_ns <= now_ns) {
            item *heard = take_first(&link->down);
            DL_APPEND(link->arrived, heard);
        }
        if (link->cut && !link->noticed && now_ns - link->cut_ns >= MEMORY_NOTICE_NS) {
            tell(link, SW_HEARD_DISCONNECTED, "the broker has stopped answering");
        }
        if (link->closed && !link->up) {
            free_connection(hub, link);
        }
    }
}

sw_broker *memory_hub_connect(memory_hub *hub)
{
    connection *link = calloc(1, sizeof *link);
    require(link, "out of memory", "connection");
    link->broker =
        (sw_broker){listen_to, publish, follow, unfollow, append, next, close_connection, -1};
    link->hub = hub;
    DL_APPEND(hub->connections, link);
    return &link->broker;
}

void memory_hub_set_latency(sw_broker *broker, uint64_t latency_ns, uint64_t jitter_ns)
{
    connection *link = (connection *)broker;
    link->latency_ns = latency_ns;
    link->jitter_ns = jitter_ns;
}

/* Call it once `link` is no longer linked. */
static void break_link(connection *link)
{
    drop_items(&link->up, is_publish, NULL);
    drop_items(&link->down, is_message, NULL);
    while (link->up && link->up->request == REQUEST_APPEND && toss(link->hub)) {
        store(link, take_first(&link->up));
    }
}

static void mend_link(connection *link)
{
    if (!is_linked(link)) {
        return;
    }
    if (link->noticed) {
        tell(link, SW_HEARD_CONNECTED, "connected to the broker again");
    }
    for (item *follow = link->follows; follow; follow = follow->next) {
        send_new_entries(link, follow);
    }
}

void memory_hub_cut(sw_broker *broker, bool cut)
{
    connection *link = (connection *)broker;
    const bool was_linked = is_linked(link);
    if (cut && !link->cut) {
        link->cut_ns = link->hub->now_ns;
    }
    link->cut = cut;
    if (was_linked && cut) {
        break_link(link);
    }
    mend_link(link);
}

void memory_hub_stop(memory_hub *hub)
{
    const bool was_running = !hub->stopped;
    hub->stopped = true;
    for (connection *link = hub->connections; link; link = link->next) {
        if (was_running && !link->cut) {
            break_link(link);
        }
        if (!link->noticed) {
            tell(link, SW_HEARD_DISCONNECTED, "the broker has closed the connection");
        }
    }
}

void memory_hub_restart(memory_hub *hub)
{
    hub->stopped = false;
    for (connection *link = hub->connections; link; link = link->next) {
        mend_link(link);
    }
}

size_t memory_hub_kept(const memory_hub *hub, const char *log)
{
    const kept_log *found = find_log(hub, log);
    size_t count = 0;
    for (const item *each = found ? found->entries : NULL; each; each = each->next) {
        count++;
    }
    return count;
}
