/* What a server in a cluster hears from another: each record of the input is a frame, or after an
 * odd byte a whole packet. A client's queries and a command are out meanwhile, for it to answer. */
#include "server/routing/state.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/level.h"
#include "tests/support/memory_broker.h"
#include "tests/support/rig.h"

enum { NODES = 2, MOST_INPUTS = 16 };

typedef struct member {
    sw_node *node;
    sw_sim *sim;
    sw_server *server;
} member;

typedef struct cluster {
    memory_hub *hub;
    member members[NODES];
    sw_client *client;
} cluster;

static const char *const addresses[NODES] = {"127.0.0.1:7447", "127.0.0.1:7448"};

static void need(sw_status status)
{
    if (status != SW_OK) {
        abort();
    }
}

static sw_status load_world(void *user, sw_world **world, sw_error *error)
{
    (void)user;
    (void)error;
    *world = load();
    return SW_OK;
}

static void run(member *each, const char *address)
{
    need(sw_node_service(each->node, network_now_ns(), NULL));
    if (sw_node_has_next_sim(each->node)) {
        sw_core_destroy(each->server);
        sw_sim_destroy(each->sim);
        need(sw_node_take_sim(each->node, &each->sim, NULL));
        const sw_core_def def = {.listen = address, .node = each->node};
        need(sw_core_create(each->sim, &def, &each->server, NULL));
    }
    if (sw_node_deadline(each->node) <= network_now_ns()) {
        need(sw_core_tick(each->server, rig_now(), NULL));
    }
}

/* Only the first `awake` nodes take part. */
static void pass_time(cluster *all, int awake, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        network_advance(SW_SECOND_NS / 60);
        memory_hub_advance(all->hub, network_now_ns());
        sw_client_update(all->client, network_now_ns(), NULL);
        for (int i = 0; i < awake; i++) {
            run(&all->members[i], addresses[i]);
        }
    }
}

static void ask_everything(const cluster *all)
{
    const sw_body_id foreign = sw_sim_find_body(all->members[0].sim, "b");
    const double numbers[] = {(double)foreign, 0, 0, -6, 0, 0};
    for (int kind = SW_QUERY_RAYS; kind < SW_QUERY_KIND_END; kind++) {
        sw_query query = sw_query_default((sw_query_kind)kind);
        query.numbers = numbers + (kind == SW_QUERY_POINT_TESTS ? 3 : 0);
        query.count = 1;
        query.body = foreign;
        query.radius = 20.0F;
        query.details = true;
        sw_client_query(all->client, &query, NULL, NULL);
    }
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = foreign;
    sw_client_command(all->client, &command, 0, NULL, NULL);
}

static void hear(const cluster *all, sw_reader *input)
{
    const bool is_packet = sw_read_uint(input, 1) & 1;
    const sw_span bytes = sw_read_span(input);
    sw_pipes *pipes = &all->members[0].server->routing->pipes;
    const sw_peer_node *peer = sw_node_peer(pipes->node, sw_node_self(all->members[1].node)->id);
    sw_reader frame = sw_reader_of(bytes);
    if (peer && is_packet) {
        sw_pipes_hear(pipes, peer, bytes);
    } else if (peer) {
        pipes->take(pipes->user, sw_pipe_to(pipes, peer), &frame);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    network_start(1, (network_conditions){0});
    cluster all = {.hub = memory_hub_create(1)};
    sw_client_def client = sw_client_def_default();
    client.server = addresses[0];
    client.follow = SW_FOLLOW_NOTHING;
    need(sw_client_create(&client, &all.client, NULL));
    for (int i = 0; i < NODES; i++) {
        const sw_node_def def = {.name = "n",
                                 .holds = i == 0 ? "rest" : "r",
                                 .lease = 2.0,
                                 .border = 1.0,
                                 .load_world = load_world};
        need(sw_node_create(memory_hub_connect(all.hub), &def, &all.members[i].node, NULL));
    }
    pass_time(&all, NODES, 70);
    ask_everything(&all);
    sw_reader input = {.bytes = data, .size = size};
    for (int i = 0; i < MOST_INPUTS && input.at < size && !input.failed; i++) {
        pass_time(&all, 1, 2);
        hear(&all, &input);
    }
    pass_time(&all, NODES, 6);
    sw_client_destroy(all.client);
    for (int i = 0; i < NODES; i++) {
        sw_core_destroy(all.members[i].server);
        sw_sim_destroy(all.members[i].sim);
        sw_node_destroy(all.members[i].node);
    }
    memory_hub_destroy(all.hub);
    return 0;
}
