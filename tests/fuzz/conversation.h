/* A real server and a real client talk on the virtual network, and the input speaks for one of
 * them.
 *
 * Its first byte chooses sealing, and then come records: an action, a length, and that many bytes.
 * An action's low two bits are a channel, or 3 for a bare datagram, and the next four are how many
 * ticks pass first, so that every stage of joining can be reached. The next has the client ask
 * for triangles, and the last has it take the server for a node of a cluster. While it then moves,
 * the input speaks for the other node. */
#ifndef SW_TESTS_FUZZ_CONVERSATION_H
#define SW_TESTS_FUZZ_CONVERSATION_H

#include "client/client.h"
#include "server/core/session.h"
#include "tests/support/rig.h"

static inline test_rig *start_conversation(bool sealed)
{
    static const char text[] =
        "seaway: 1\n"
        "seas: {storm: {waves: [{length: 20, amplitude: 1}]}}\n"
        "water: [{name: ocean, kind: ocean, level: 0, sea: storm}]\n"
        "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5},\n"
        "  rock: {shapes: [{convex: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}]}}\n"
        "bodies: [{name: first, model: crate, at: [0, 0, 0]}]\n";
    sw_world *world;
    if (sw_world_parse(text, sizeof text - 1, "fuzz.yaml", &world, NULL) != SW_OK) {
        abort();
    }
    test_rig *rig = rig_create(world, (rig_def){.sealed = sealed, .max_clients = 2});
    sw_client *client = rig_add(rig, NULL);
    sw_client_subscribe(client, 0, &(sw_feed_cursor){0}, NULL);
    static const double numbers[12] = {0, 5, 0, 0, -5, 0, 12.5, 5, -3, 12.5, -5, -3};
    for (int kind = SW_QUERY_HEIGHTS; kind < SW_QUERY_KIND_END; kind++) {
        sw_query query = sw_query_default((sw_query_kind)kind);
        query.numbers = numbers;
        query.count = 2;
        query.radius = kind >= SW_QUERY_SWEEPS ? 2.0F : 0.0F;
        query.details = kind >= SW_QUERY_SWEEPS;
        sw_client_query(client, &query, NULL, NULL);
    }
    return rig;
}

/* Leaves a request for triangles on its way, so that the input can answer it first. */
static inline void await_triangles(sw_client *client)
{
    const sw_world *world = sw_client_world(client);
    const sw_model *rock = world ? sw_world_model(world, sw_world_find_model(world, "rock")) : NULL;
    if (rock) {
        sw_meshes_need(&client->meshes, rock, 0.0);
        sw_client_update(client, network_now_ns(), NULL);
    }
}

static inline void interject(test_rig *rig, bool to_server, unsigned channel, sw_span bytes)
{
    sw_client *client = rig->clients[0];
    const sw_sessions *sessions = sw_server_sessions(rig->server);
    const int sockets[] = {sw_server_socket(rig->server), sw_client_socket(client)};
    if (channel == SW_CHANNEL_COUNT) {
        network_inject(sockets[to_server], sockets[!to_server], bytes.bytes, bytes.size);
    } else if (to_server && client->link) {
        sw_link_send(client->link, (sw_net_channel)channel, bytes);
    } else if (!to_server && sessions->list.count > 0) {
        sw_link_send(sessions->list.at[0]->link, (sw_net_channel)channel, bytes);
    }
}

static inline void converse(const uint8_t *data, size_t size, bool to_server)
{
    sw_reader input = {.bytes = data, .size = size};
    test_rig *rig = start_conversation(sw_read_uint(&input, 1) & 1);
    for (int records = 0; records < 32; records++) {
        const unsigned action = (unsigned)sw_read_uint(&input, 1);
        const size_t length = sw_read_uint(&input, 1);
        const uint8_t *bytes = sw_read_bytes(&input, length);
        if (input.failed) {
            break;
        }
        rig_run(rig, (action >> 2 & 15) / 60.0);
        if (action >> 6 & 1) {
            await_triangles(rig->clients[0]);
        }
        sw_client *client = rig->clients[0];
        client->move.cluster |= action >> 7;
        sw_error why;
        if (to_server || !client->move.link || action >> 7 == 0) {
            interject(rig, to_server, action & 3, (sw_span){bytes, length});
        } else if (sw_move_receive(client, (sw_net_channel)(action % 4 % SW_CHANNEL_COUNT),
                                   (sw_span){bytes, length}, &why) != SW_OK) {
            sw_move_end(client, &why);
        }
    }
    rig_run(rig, 0.1);
    for (sw_reply reply; sw_client_next_reply(rig->clients[0], &reply);) {
    }
    for (sw_event event; sw_client_next_feed_event(rig->clients[0], &event) ||
                         sw_client_next_message(rig->clients[0], &event);) {
    }
    rig_destroy(rig);
}

#endif
