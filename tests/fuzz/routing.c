/* What the servers of a cluster say to each other. The first byte chooses what a client asks for,
 * and the rest edits the frames that this causes: for each, a count and so many edits.
 *
 * After a first byte of 128 or more, each record is a frame of its own instead, or after an odd
 * byte a whole packet. */
#include "tests/fuzz/cluster.h"
#include "tests/fuzz/fuzz.h"

enum { OWN_FRAMES = 128, MOST_FRAMES = 16 };

static void (*real_take)(void *user, sw_pipe *from, sw_reader *frame);
static sw_reader *edits; /* or NULL */

static void take_edited(void *user, sw_pipe *from, sw_reader *frame)
{
    sw_reader none = {0}, *input = edits ? edits : &none;
    const sw_span copy = edited_copy(sw_rest_of(frame), input, sw_read_uint(input, 1) % 8);
    sw_reader edited = sw_reader_of(copy);
    real_take(user, from, &edited);
    free((void *)copy.bytes);
}

static void ask(const cluster *all, uint64_t choice)
{
    const sw_body_id foreign = 1U << SW_SLOT_BITS | 2; /* the level's "b" */
    const sw_query_kind kind = SW_QUERY_RAYS + choice % (SW_QUERY_KIND_END - SW_QUERY_RAYS + 2);
    if (kind >= SW_QUERY_KIND_END) {
        sw_command command = sw_command_default(kind == SW_QUERY_KIND_END ? SW_COMMAND_IMPULSE
                                                                          : SW_COMMAND_CONTROLS);
        command.body = foreign;
        sw_client_command(all->client, &command, 0, NULL, NULL);
        return;
    }
    const double numbers[] = {(double)foreign, 0, 0, -6, 0, 0};
    sw_query query = sw_query_default(kind);
    query.numbers = numbers + (kind == SW_QUERY_POINT_TESTS ? 3 : 0);
    query.count = 1;
    query.body = foreign;
    query.radius = 20.0F;
    query.details = true;
    sw_client_query(all->client, &query, NULL, NULL);
}

static void hear(const cluster *all, sw_reader *input)
{
    const bool is_packet = sw_read_uint(input, 1) & 1;
    const sw_span bytes = sw_read_span(input);
    sw_pipes *pipes = &all->members[WEST].server->routing->pipes;
    const sw_peer_node *peer = sw_node_peer(pipes->node, sw_node_self(all->members[EAST].node)->id);
    sw_reader frame = sw_reader_of(bytes);
    if (peer && is_packet) {
        sw_pipes_hear(pipes, peer, bytes);
    } else if (peer) {
        pipes->take(pipes->user, sw_pipe_to(pipes, peer), &frame);
    }
}

static void take(cluster *all, sw_reader *input)
{
    for (int i = 0; i < NODES; i++) {
        sw_pipes *pipes = &all->members[i].server->routing->pipes;
        real_take = real_take ? real_take : pipes->take;
        pipes->take = take_edited;
    }
    const uint64_t choice = sw_read_uint(input, 1);
    if (choice < OWN_FRAMES) {
        ask(all, choice);
        edits = input;
    }
    for (int i = 0; !edits && i < MOST_FRAMES && input->at < input->size && !input->failed; i++) {
        hear(all, input);
    }
    pass_ticks(all, 1);
    memory_hub_advance(all->hub, network_now_ns());
    need(sw_node_service(all->members[WEST].node, network_now_ns(), NULL));
    edits = NULL;
    for (sw_reply reply; sw_client_next_reply(all->client, &reply);) {
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static cluster all = {.has_servers = true};
    serve_input(&all, (sw_span){data, size}, take);
    return 0;
}
