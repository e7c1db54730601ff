#include "cli/watch_feed.h"

#include <stdio.h>
#include <uthash.h>

#include "cli/output.h"
#include "client/replica/driver.h"
#include "kernel/tables/events.h"

enum { MOST_NAMES = 1 << 18 };

typedef struct cli_known_name {
    sw_body_id id;
    char name[SW_NAME_SIZE];
    UT_hash_handle hh;
} cli_known_name;

void cli_parse_event_kinds(struct argp_state *state, const char *flag, const char *text,
                           void *kinds)
{
    const char *names[SW_EVENT_KIND_END + 1] = {0};
    for (sw_event_kind kind = 0; kind < SW_EVENT_KIND_END; kind++) {
        names[kind] = sw_event_type_of(kind)->name;
    }
    do {
        char word[SW_NAME_SIZE];
        const size_t length = strcspn(text, ",");
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        *(uint64_t *)kinds |= SW_EVENT_BIT(sw_flag_choice(state, flag, word, names));
        text += length;
    } while (*text++ == ',');
}

static const cli_known_name *find_name(const cli_feed *feed, sw_body_id id)
{
    cli_known_name *known;
    HASH_FIND(hh, feed->names, &id, sizeof id, known);
    return known;
}

static const char *name_of(const void *feed, sw_body_id id)
{
    const cli_known_name *known = find_name(feed, id);
    return known ? known->name : "";
}

/* The server is asked about a body that is not in view. One that is gone by then has no name. */
static void learn_name(cli_feed *feed, sw_body_id id)
{
    cli_known_name *known = id == 0 || find_name(feed, id) ? NULL : calloc(1, sizeof *known);
    if (!known) {
        return;
    }
    const sw_replica *replica = sw_client_replica(feed->client);
    const char *name = sw_replica_body_name(replica, id);
    sw_query query = sw_query_default(SW_QUERY_BODY);
    query.body = known->id = id;
    sw_reply reply;
    sw_connection connection;
    sw_client_connection(feed->client, &connection);
    if (!name[0] && !sw_replica_body(replica, id, &(sw_drawn_body){0}) &&
        connection.state == SW_CLIENT_JOINED) {
        const bool found = cli_remote_ask(feed->client, &query, &reply, NULL) == SW_OK;
        name = found ? ((const sw_inspection *)reply.answers)->name : "";
    }
    snprintf(known->name, sizeof known->name, "%s", name);
    HASH_ADD(hh, feed->names, id, sizeof id, known);
}

bool cli_feed_print(cli_feed *feed, uint64_t last_tick)
{
    sw_feed_cursor cursor;
    for (sw_event event; sw_client_next_feed_event(feed->client, &event);) {
        if (event.tick > last_tick) {
            break;
        }
        if (event.kind == SW_EVENT_VOID || HASH_COUNT(feed->names) > MOST_NAMES) {
            cli_feed_free(feed);
        }
        learn_name(feed, event.body);
        learn_name(feed, event.other);
        const cli_event_lines lines = {feed->json, sw_client_world(feed->client), feed,
                                       .name_of = name_of};
        cli_print_events(&lines, &event, 1);
    }
    fflush(stdout);
    sw_client_feed_cursor(feed->client, &cursor);
    return cursor.epoch != 0 && cursor.tick > last_tick;
}

void cli_feed_free(cli_feed *feed)
{
    cli_known_name *known = feed->names;
    HASH_CLEAR(hh, feed->names);
    for (cli_known_name *next; known; known = next) {
        next = known->hh.next;
        free(known);
    }
}
