#include <stdlib.h>

#include "server/cluster/state.h"

#define RESEND_NS (SW_SECOND_NS / 4)

/* A body stays where it is unless both nodes, and the ledger, are about this near the present. */
#define IN_STEP 0.5 /* seconds */

/* A territory is given vacant slots once it has less than half as many as the giver. */
#define GIFT_PERIOD 1.0 /* seconds, in which the taker's count is heard again */
enum { LEAST_GIFT = 64 };

void sw_post_free(sw_post *post)
{
    for (size_t i = 0; i < SW_COUNT(post->with); i++) {
        free(post->with[i].outbox.bytes);
        free(post->with[i].inbox.bytes);
    }
    *post = (sw_post){0};
}

void sw_post_write(const sw_post *post, sw_writer *writer)
{
    for (sw_territory other = 1; other <= SW_MAX_TERRITORY; other++) {
        const sw_correspondence *with = &post->with[other];
        sw_write_varint(writer, with->confirmed);
        sw_write_span(writer, sw_span_of(&with->outbox));
        sw_write_varint(writer, with->received);
    }
}

void sw_post_read(sw_post *post, sw_reader *reader)
{
    for (sw_territory other = 1; other <= SW_MAX_TERRITORY; other++) {
        sw_correspondence *with = &post->with[other];
        with->confirmed = sw_read_varint(reader);
        sw_reader letters = sw_reader_of(sw_read_span(reader));
        while (letters.at < letters.size && !letters.failed) {
            sw_write_span(&with->outbox, sw_read_span(&letters));
        }
        with->received = sw_read_varint(reader);
        reader->failed |= letters.failed || with->outbox.failed;
    }
}

/* It was stored before it was sent, so it counts even from a holder that has been replaced. */
void sw_post_hear_letter(sw_node *node, sw_reader *message)
{
    const uint64_t giver = sw_read_uint(message, 1), taker = sw_read_uint(message, 1);
    const uint64_t number = sw_read_varint(message);
    if (message->failed || giver == 0 || giver > SW_MAX_TERRITORY || taker == 0 ||
        taker != sw_node_self(node)->territory) {
        return;
    }
    sw_correspondence *with = &node->post.with[giver];
    if (number == with->received + with->waiting + 1) {
        sw_write_span(&with->inbox, sw_rest_of(message));
        with->waiting++;
    }
}

void sw_post_hear_confirmation(sw_node *node, sw_territory from, uint64_t count)
{
    sw_correspondence *with = &node->post.with[from];
    sw_reader letters = sw_reader_of(sw_span_of(&with->outbox));
    for (; with->confirmed < count && letters.at < letters.size; with->confirmed++) {
        sw_read_span(&letters);
        with->posted_ns = node->now_ns;
    }
    sw_drop_front(&with->outbox, letters.at);
    with->posted_bytes -= with->posted_bytes < letters.at ? with->posted_bytes : letters.at;
}

static void send_letters(sw_node *node, sw_territory to, const sw_peer_node *holder)
{
    sw_correspondence *with = &node->post.with[to];
    if (with->posted_bytes == 0 || node->now_ns - with->posted_ns > RESEND_NS) {
        with->posted = with->confirmed;
        with->posted_bytes = 0;
        with->posted_ns = node->now_ns;
    }
    sw_reader letters = sw_reader_of(sw_span_of(&with->outbox));
    for (letters.at = with->posted_bytes; letters.at < letters.size;) {
        const sw_span letter = sw_read_span(&letters);
        if (sw_parcel_tick(sw_reader_of(letter)) > node->ledger.stored_tick) {
            return;
        }
        sw_writer *message = sw_node_begin_message(node, SW_NODE_LETTER);
        sw_write_uint(message, node->ledger.territory, 1);
        sw_write_uint(message, to, 1);
        sw_write_varint(message, ++with->posted);
        sw_write_bytes(message, letter.bytes, letter.size);
        sw_node_publish(node, holder->id);
        with->posted_bytes = letters.at;
    }
}

void sw_post_service(sw_node *node)
{
    for (sw_territory to = 1; to <= node->charter.atlas.count; to++) {
        sw_writer *outbox = &node->post.with[to].outbox;
        if (sw_node_is_closed(node, to)) { /* it took them all; only a successor has any */
            outbox->size = 0;
        }
        const sw_peer_node *holder = outbox->size > 0 ? sw_node_holder(node, to) : NULL;
        if (holder) {
            send_letters(node, to, holder);
        }
    }
}

/* A letter that cannot be taken waits, so that its bodies stay in the giver's ledger. */
static sw_status take_letters(sw_node *node, sw_territory from, sw_error *error)
{
    sw_correspondence *with = &node->post.with[from];
    if (with->inbox.failed) {
        return sw_fail_memory(error);
    }
    sw_reader letters = sw_reader_of(sw_span_of(&with->inbox));
    size_t taken = 0;
    for (; with->waiting > 0; with->waiting--, taken = letters.at) {
        const sw_span letter = sw_read_span(&letters);
        if (sw_parcel_tick(sw_reader_of(letter)) > sw_sim_tick(node->sim)) {
            break;
        }
        sw_error why;
        const sw_status status =
            sw_intake_handover(&node->intake, node->sim, sw_reader_of(letter), &why);
        if (status != SW_OK && status != SW_NOT_FOUND && !with->complained) {
            with->complained = true;
            sw_log_to(&node->def.log, SW_LOG_ERROR, "handover_failed",
                      "bodies from territory \"%s\" must wait: %s",
                      sw_node_territory_name(node, from), why.message);
        }
        if (status != SW_OK) {
            break;
        }
        sw_ledger_note_receipt(&node->ledger, from, ++with->received);
    }
    sw_drop_front(&with->inbox, taken);
    return SW_OK;
}

sw_status sw_post_before_step(sw_node *node, sw_error *error)
{
    for (sw_territory from = 1; from <= node->charter.atlas.count; from++) {
        SW_TRY(take_letters(node, from, error));
    }
    return SW_OK;
}

static uint64_t open_territories(const sw_node *node)
{
    const uint64_t tick = sw_sim_tick(node->sim), margin = sw_node_ticks_in(node, IN_STEP);
    if (!node->stats.connected || node->ledger.stored_tick + margin < tick ||
        tick + margin < sw_clock_tick(&node->clock, node->now_ns)) {
        return 0;
    }
    uint64_t open = 0;
    for (sw_territory other = 1; other <= node->charter.atlas.count; other++) {
        const sw_peer_node *holder = sw_node_holder(node, other);
        if (holder && other != node->ledger.territory && !holder->leaving &&
            holder->tick + margin >= tick) {
            open |= 1ULL << other;
        }
    }
    return open & sw_node_territories(node) & ~(1ULL << node->charter.closing);
}

static uint32_t gift_for(sw_node *node, sw_territory to)
{
    sw_correspondence *with = &node->post.with[to];
    const uint64_t tick = sw_sim_tick(node->sim);
    const sw_share_counts counts = sw_sim_share_counts(node->sim);
    const uint32_t own = counts.vacancies, theirs = sw_node_holder(node, to)->vacancies;
    if (node->ledger.territory == node->charter.closing) { /* its rules may spawn until the last */
        const sw_territory heir = sw_atlas_holder(&node->charter.atlas, SW_REST_OF_WORLD);
        return to == heir && counts.bodies == 0 ? own : 0;
    }
    const uint32_t sharers = (uint32_t)__builtin_popcountll(sw_node_territories(node));
    const uint32_t gift = theirs < own / 2 ? (own - theirs) / sharers : 0;
    if (gift < LEAST_GIFT ||
        (with->gift_tick != 0 && tick < with->gift_tick + sw_node_ticks_in(node, GIFT_PERIOD))) {
        return 0;
    }
    with->gift_tick = tick;
    return gift;
}

sw_status sw_post_after_step(sw_node *node, sw_error *error)
{
    const uint64_t open = open_territories(node);
    if (!sw_departures_find(&node->departures, node->sim, &node->charter.atlas, open)) {
        return sw_fail_memory(error);
    }
    for (sw_territory to = 1; to <= node->charter.atlas.count; to++) {
        const uint32_t gift = open >> to & 1 ? gift_for(node, to) : 0;
        if (gift == 0 && !(node->departures.destinations >> to & 1)) {
            continue;
        }
        sw_writer *letter = &node->scratch, *outbox = &node->post.with[to].outbox;
        letter->size = 0;
        node->stats.bodies_given +=
            sw_departures_write(&node->departures, node->sim, to, gift, letter);
        sw_write_span(outbox, sw_span_of(letter));
        if (letter->failed || outbox->failed) {
            return sw_fail_memory(error);
        }
        sw_ledger_note_letter(&node->ledger, to, sw_span_of(letter));
        SW_TRY(
            sw_intake_handover(&node->intake, node->sim, sw_reader_of(sw_span_of(letter)), error));
    }
    return SW_OK;
}

const sw_event *sw_node_unseen_events(const sw_node *node, size_t *count)
{
    const sw_intake *intake = &node->intake;
    *count = intake->unseen_tick + 1 == sw_sim_tick(node->sim) ? intake->unseen.count : 0;
    return intake->unseen.at;
}
