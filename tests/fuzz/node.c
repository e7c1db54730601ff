/* What a holder and a standby hear from their broker: messages, and entries in their logs. */
#include "server/cluster/state.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/level.h"
#include "tests/support/memory_broker.h"

enum { NODES = 2, MOST_INPUTS = 12, STRANGER = 7 };

typedef struct member {
    sw_node *node;
    sw_sim *sim;
} member;

static sw_status load_world(void *user, sw_world **world, sw_error *error)
{
    (void)user;
    (void)error;
    *world = load();
    return SW_OK;
}

/* Bad input may stop a node, with an error. */
static void run(member *each, uint64_t now_ns)
{
    if (sw_node_service(each->node, now_ns, NULL) != SW_OK) {
        return;
    }
    if (sw_node_has_next_sim(each->node)) {
        sw_sim_destroy(each->sim);
        sw_node_take_sim(each->node, &each->sim, NULL);
    }
    if (sw_node_deadline(each->node) <= now_ns) {
        sw_node_before_step(each->node);
        if (sw_sim_step(each->sim, NULL) != SW_OK) {
            abort();
        }
        sw_node_after_step(each->node);
    }
}

static void pass_time(memory_hub *hub, member members[NODES], uint64_t *now_ns, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        *now_ns += SW_SECOND_NS / 16;
        memory_hub_advance(hub, *now_ns);
        for (int i = 0; i < NODES; i++) {
            run(&members[i], *now_ns);
        }
    }
}

static void send_input(sw_broker *stranger, sw_reader *reader, sw_writer *message)
{
    static const char *const logs[] = {SW_CHARTER_LOG, "territory-1", "territory-2"};
    const uint64_t choice = sw_read_uint(reader, 1) % (SW_NODE_ERRAND + SW_COUNT(logs));
    const sw_span bytes = sw_read_span(reader);
    if (choice >= SW_NODE_ERRAND) {
        stranger->append(stranger, logs[choice - SW_NODE_ERRAND], SW_AFTER_ANY, SW_ENTRY_LASTING,
                         bytes);
        return;
    }
    message->size = 0;
    sw_write_uint(message, SW_NODE_BEAT + choice, 1);
    sw_write_uint(message, STRANGER, 8);
    if (bytes.size > 0) {
        sw_write_bytes(message, bytes.bytes, bytes.size);
    }
    stranger->publish(stranger, "all", sw_span_of(message));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    memory_hub *hub = memory_hub_create(1);
    member members[NODES] = {0};
    uint64_t now_ns = SW_SECOND_NS;
    for (int i = 0; i < NODES; i++) {
        const sw_node_def def = {.name = "n",
                                 .holds = i == 0 ? "r" : NULL,
                                 .lease = 0.5,
                                 .border = 9.0,
                                 .load_world = load_world};
        if (sw_node_create(memory_hub_connect(hub), &def, &members[i].node, NULL) != SW_OK) {
            abort();
        }
    }
    pass_time(hub, members, &now_ns, 16);
    sw_broker *stranger = memory_hub_connect(hub);
    sw_reader reader = {.bytes = data, .size = size};
    sw_writer message = {0};
    for (int i = 0; i < MOST_INPUTS && reader.at < size && !reader.failed; i++) {
        send_input(stranger, &reader, &message);
        pass_time(hub, members, &now_ns, 4);
    }
    pass_time(hub, members, &now_ns, 10);
    for (int i = 0; i < NODES; i++) {
        sw_node_destroy(members[i].node);
        sw_sim_destroy(members[i].sim);
    }
    free(message.bytes);
    memory_hub_destroy(hub);
    return 0;
}
