/* Two nodes that hold the level between them, on the broker in memory and the virtual network.
 *
 * It takes dozens of ticks to start them, so one cluster serves many inputs, and a finding may need
 * the earlier ones. Those are kept in the file that FUZZ_HISTORY names, which is itself an input
 * that repeats them all. */
#ifndef SW_TESTS_FUZZ_CLUSTER_H
#define SW_TESTS_FUZZ_CLUSTER_H

#include <stdio.h>
#include <xxhash.h>

#include "server/cluster/state.h"
#include "server/routing/state.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/level.h"
#include "tests/support/memory_broker.h"
#include "tests/support/rig.h"

enum { WEST, EAST, NODES };

/* In inputs. One that has been upset is kept for a while, to see what comes of that. */
enum { SHORTEST_LIFE = 48, LONGEST_LIFE = 512 };

typedef struct member {
    sw_node *node;
    sw_sim *sim;
    sw_server *server;
} member;

typedef struct cluster {
    bool has_servers;
    memory_hub *hub;
    member members[NODES];
    sw_client *client; /* of the western server */
    unsigned age;
    FILE *history;
} cluster;

static const char *const addresses[NODES] = {"127.0.0.1:7447", "127.0.0.1:7448"};

static inline sw_node *create_node(memory_hub *hub, const char *holds, sw_world *world,
                                   uint32_t revision)
{
    const sw_node_def def = {.name = "n",
                             .holds = holds,
                             .lease = 2.0,
                             .border = 1.0,
                             .world = world,
                             .world_path = "level",
                             .revision = revision};
    sw_node *node = NULL;
    need(sw_node_create(memory_hub_connect(hub), &def, &node, NULL));
    return node;
}

static inline void end_member(member *each)
{
    sw_core_destroy(each->server);
    sw_node_destroy(each->node);
    sw_sim_destroy(each->sim);
    *each = (member){0};
}

/* Bad input may stop a node that has no server, with an error. `address` is NULL for such a one. */
static inline void run_member(member *each, const char *address)
{
    if (sw_node_service(each->node, network_now_ns(), NULL) != SW_OK) {
        need(address ? SW_MALFORMED : SW_OK);
        return;
    }
    if (sw_node_has_next_sim(each->node)) {
        sw_core_destroy(each->server);
        sw_sim_destroy(each->sim);
        need(sw_node_take_sim(each->node, &each->sim, NULL));
        const sw_core_def def = {.listen = address, .node = each->node};
        need(address ? sw_core_create(each->sim, &def, &each->server, NULL) : SW_OK);
    }
    if (sw_node_deadline(each->node) > network_now_ns()) {
        return;
    }
    if (address) {
        need(sw_core_tick(each->server, rig_now(), NULL));
    } else {
        sw_node_before_step(each->node);
        need(sw_sim_step(each->sim, NULL));
        sw_node_after_step(each->node);
    }
}

static inline void pass_ticks(cluster *all, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        if (all->client) {
            sw_client_update(all->client, network_now_ns(), NULL);
        }
        network_advance(SW_SECOND_NS / 60 + 1);
        for (int i = 0; i < NODES; i++) {
            memory_hub_advance(all->hub, network_now_ns());
            run_member(&all->members[i], all->has_servers ? addresses[i] : NULL);
        }
    }
}

static inline bool is_well(const cluster *all)
{
    sw_connection connection = {.state = SW_CLIENT_JOINED};
    if (all->client) {
        sw_client_connection(all->client, &connection);
    }
    bool well = connection.state == SW_CLIENT_JOINED;
    SW_EACH (const member, each, &all->members[0], NODES) {
        const sw_node *node = each->node;
        well = well && sw_node_deadline(node) < network_now_ns() + SW_SECOND_NS / 10 &&
               sw_node_statistics(node).ticks_behind < 6 &&
               sw_sim_share_counts(each->sim).vacancies > 0 &&
               sw_sim_share_counts(each->sim).mirrors > 0 &&
               !node->post.with[NODES + 1 - node->home].complained;
    }
    return well;
}

static inline void end_cluster(cluster *all)
{
    sw_client_destroy(all->client);
    all->client = NULL;
    for (int i = 0; i < NODES; i++) {
        end_member(&all->members[i]);
    }
    memory_hub_destroy(all->hub);
    all->hub = NULL;
}

static inline void start_cluster(cluster *all)
{
    network_start(1, (network_conditions){0});
    all->hub = memory_hub_create(1);
    all->age = 0;
    all->members[WEST].node = create_node(all->hub, "rest", load(), 0);
    all->members[EAST].node = create_node(all->hub, "r", load(), 0);
    for (int tick = 0; !is_well(all) || (all->has_servers && !all->client); tick++) {
        need(tick < 300 ? SW_OK : SW_TIMED_OUT);
        if (all->members[WEST].server && !all->client) {
            sw_client_def client = sw_client_def_default();
            client.server = addresses[WEST];
            client.follow = SW_FOLLOW_NOTHING;
            need(sw_client_create(&client, &all->client, NULL));
        }
        pass_ticks(all, 1);
    }
}

static const char history_mark[] = "a history of inputs";

static inline void note_input(cluster *all, sw_span input)
{
    const char *path = getenv("FUZZ_HISTORY");
    if (path && all->age == 0) {
        all->history = all->history ? freopen(path, "wb", all->history) : fopen(path, "wb");
        need(all->history ? SW_OK : SW_IO);
        fwrite(history_mark, sizeof history_mark, 1, all->history);
    }
    if (all->history) {
        sw_writer entry = {0};
        sw_write_span(&entry, input);
        fwrite(entry.bytes, entry.size, 1, all->history);
        fflush(all->history);
        free(entry.bytes);
    }
}

typedef void input_taker(cluster *all, sw_reader *input);

static inline void serve_one(cluster *all, sw_span input, input_taker *take)
{
    if (all->hub && (all->age >= LONGEST_LIFE || (all->age >= SHORTEST_LIFE && !is_well(all)))) {
        end_cluster(all);
    }
    if (!all->hub) {
        start_cluster(all);
    }
    note_input(all, input);
    all->age++;
    sw_reader reader = sw_reader_of(input);
    take(all, &reader);
}

/* Hashes are compared, so that the fuzzer does not learn the mark. */
static inline void serve_input(cluster *all, sw_span input, input_taker *take)
{
    if (input.size < sizeof history_mark || XXH3_64bits(input.bytes, sizeof history_mark) !=
                                                XXH3_64bits(history_mark, sizeof history_mark)) {
        serve_one(all, input, take);
        return;
    }
    sw_reader inputs = sw_reader_of(input);
    for (inputs.at = sizeof history_mark; inputs.at < inputs.size && !inputs.failed;) {
        serve_one(all, sw_read_span(&inputs), take);
    }
}

#endif
