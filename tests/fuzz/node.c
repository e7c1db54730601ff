/* What nodes say to each other. The first byte chooses a kind of message, and who is made to send
 * it. The rest edits the first such message on its way. */
#include "tests/fuzz/cluster.h"
#include "tests/fuzz/fuzz.h"

static bool (*real_next)(sw_broker *broker, sw_heard *heard);
static sw_node_message wanted;
static sw_reader *edits; /* NULL once they are made */

static bool next_edited(sw_broker *broker, sw_heard *heard)
{
    static sw_span copy;
    free((void *)copy.bytes);
    copy = (sw_span){0};
    if (!real_next(broker, heard)) {
        return false;
    }
    if (edits && heard->kind == SW_HEARD_MESSAGE && heard->bytes.bytes[0] == wanted) {
        heard->bytes = copy = edited_copy(heard->bytes, edits, 16);
        edits = NULL;
    }
    return true;
}

static void provoke(const member *sender)
{
    sw_node *node = sender->node;
    node->roster.beat_due |= wanted == SW_NODE_BEAT;
    if (wanted == SW_NODE_WANTS) {
        sw_node_want_body(node, SW_EVERY_HOLDER);
        sw_node_want_circle(node, (const double[]){9.0, 0.0, 0.0}, 5.0);
        node->border.wants_due = true;
        node->border.wants_sent_ns = 0;
    } else if (wanted == SW_NODE_MIRRORS) {
        sw_mirroring_restart(&node->border.mirroring);
    } else if (wanted == SW_NODE_LETTER) {
        /* It is put in the other's territory, from where it was last time. */
        sw_command place = sw_command_default(SW_COMMAND_PLACE);
        place.body = sw_sim_find_body(sender->sim, "stray");
        place.as.place.teleport = true;
        place.as.place.set = SW_PLACE_POSITION;
        place.as.place.position[0] =
            node->home == sw_node_territory_at(node, (double[3]){-5.0}) ? 5.0 : -5.0;
        place.as.place.position[2] = 5.0;
        sw_sim_command(sender->sim, &place, NULL, NULL);
    }
}

static void take(cluster *all, sw_reader *input)
{
    const uint64_t choice = sw_read_uint(input, 1);
    wanted = SW_NODE_BEAT + choice / NODES % SW_NODE_LETTER;
    const member *sender = &all->members[choice % NODES];
    if (wanted == SW_NODE_LETTER) {
        const sw_sim *west = all->members[WEST].sim;
        sender = &all->members[sw_sim_holds(west, sw_sim_find_body(west, "stray")) ? WEST : EAST];
    }
    for (int i = 0; i < NODES; i++) {
        sw_broker *broker = all->members[i].node->broker;
        real_next = real_next ? real_next : broker->next;
        broker->next = next_edited;
    }
    provoke(sender);
    edits = input;
    for (int tick = 0; edits && tick < 3; tick++) {
        pass_ticks(all, 1);
    }
    edits = NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static cluster all;
    serve_input(&all, (sw_span){data, size}, take);
    return 0;
}
