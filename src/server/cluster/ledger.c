#include <stdio.h>
#include <stdlib.h>

#include "net/command_codec.h"
#include "server/cluster/state.h"

/* A successor must step through at most this much, before the time that its lease took. */
#define CHECKPOINT_SECONDS 2.0

/* Ticks in which nothing was commanded are stored this often. */
#define QUIET_NS (SW_SECOND_NS / 20)

enum { WHOLE = 1, RELEASED = 2 };

void sw_ledger_name(sw_territory territory, char name[SW_LEDGER_NAME_SIZE])
{
    snprintf(name, SW_LEDGER_NAME_SIZE, "territory-%u", territory % (SW_MAX_TERRITORY + 1));
}

void sw_ledger_write_head(const sw_ledger_head *head, sw_writer *writer)
{
    sw_write_uint(writer, SW_CLUSTER_FORMAT, 1);
    sw_write_uint(writer, (head->whole ? WHOLE : 0U) | (head->released ? RELEASED : 0U), 1);
    sw_write_varint(writer, head->term);
    sw_write_varint(writer, head->lease_ns);
    sw_write_varint(writer, head->closings);
    sw_write_text(writer, head->holder);
}

void sw_ledger_read_head(sw_reader *reader, sw_ledger_head *head)
{
    reader->failed |= sw_read_uint(reader, 1) != SW_CLUSTER_FORMAT;
    const uint64_t flags = sw_read_uint(reader, 1);
    head->whole = flags & WHOLE;
    head->released = flags & RELEASED;
    head->term = sw_read_varint(reader);
    head->lease_ns = sw_read_varint(reader);
    head->closings = sw_read_varint(reader);
    sw_read_text(reader, head->holder, sizeof head->holder);
}

static size_t begin_record(sw_ledger *ledger, sw_ledger_record kind)
{
    const size_t start = ledger->records.size;
    sw_write_uint(&ledger->records, kind, 1);
    return start;
}

static void end_record(sw_ledger *ledger, size_t start)
{
    if (ledger->coming.size > 0 && !ledger->records.failed) {
        sw_write_bytes(&ledger->coming, ledger->records.bytes + start,
                       ledger->records.size - start);
    }
}

static void note_command(void *user, const sw_command *command)
{
    sw_ledger *ledger = user;
    ledger->encoded.size = 0;
    ledger->records.failed |= sw_command_encode(command, &ledger->encoded, NULL) != SW_OK;
    const size_t start = begin_record(ledger, SW_LEDGER_COMMAND);
    sw_write_span(&ledger->records, sw_span_of(&ledger->encoded));
    end_record(ledger, start);
    ledger->urgent |= command->kind != SW_COMMAND_PARCEL;
}

void sw_ledger_note_receipt(sw_ledger *ledger, sw_territory from, uint64_t count)
{
    const size_t start = begin_record(ledger, SW_LEDGER_RECEIPT);
    sw_write_uint(&ledger->records, from, 1);
    sw_write_varint(&ledger->records, count);
    end_record(ledger, start);
}

void sw_ledger_note_letter(sw_ledger *ledger, sw_territory to, sw_span letter)
{
    const size_t start = begin_record(ledger, SW_LEDGER_LETTER);
    sw_write_uint(&ledger->records, to, 1);
    sw_write_span(&ledger->records, letter);
    end_record(ledger, start);
    ledger->urgent = true;
}

static void write_state(sw_node *node, sw_writer *writer)
{
    sw_ledger *ledger = &node->ledger;
    ledger->encoded.size = 0;
    sw_sim_save(node->sim, &ledger->encoded);
    sw_write_span(writer, sw_span_of(&ledger->encoded));
    ledger->records.failed |= ledger->encoded.failed || writer->failed;
}

static void write_checkpoint(sw_node *node)
{
    sw_ledger *ledger = &node->ledger;
    sw_write_uint(&ledger->coming, SW_LEDGER_CHECKPOINT, 1);
    sw_write_varint(&ledger->coming, node->def.revision);
    sw_write_varint(&ledger->coming, node->charter.given);
    sw_post_write(&node->post, &ledger->coming);
    write_state(node, &ledger->coming);
    ledger->checkpoint_tick = sw_sim_tick(node->sim);
}

static void switch_to_checkpoint(sw_ledger *ledger)
{
    const sw_writer replaced = ledger->records;
    ledger->records = ledger->coming;
    ledger->records.failed |= replaced.failed;
    ledger->coming = (sw_writer){.bytes = replaced.bytes, .capacity = replaced.capacity};
    ledger->whole = ledger->urgent = true;
}

void sw_ledger_follow(sw_node *node, bool checkpoint)
{
    sw_ledger *ledger = &node->ledger;
    ledger->records_tick = sw_sim_tick(node->sim);
    sw_sim_set_tap(node->sim, &(sw_sim_listener){.user = ledger, .command = note_command});
    if (checkpoint) {
        write_checkpoint(node);
        switch_to_checkpoint(ledger);
    }
}

/* A node that is catching up does so first. */
void sw_ledger_note_step(sw_node *node)
{
    sw_ledger *ledger = &node->ledger;
    const uint64_t tick = ledger->records_tick = sw_sim_tick(node->sim);
    const size_t start = begin_record(ledger, SW_LEDGER_TICK);
    sw_write_uint(&ledger->records, sw_sim_hash(node->sim), 8);
    sw_write_varint(&ledger->records, node->charter.given);
    end_record(ledger, start);
    const uint64_t period = sw_node_ticks_in(node, CHECKPOINT_SECONDS);
    const bool is_behind = sw_clock_tick(&node->clock, node->now_ns) > tick + period / 2;
    if (ledger->coming.size > 0) {
        switch_to_checkpoint(ledger);
    } else if (tick >= ledger->checkpoint_tick + (is_behind ? 4 : 1) * period) {
        write_checkpoint(node);
    }
}

bool sw_ledger_hear(sw_node *node, const sw_heard *heard)
{
    sw_ledger *ledger = &node->ledger;
    ledger->appending = false;
    if (heard->kind != SW_HEARD_APPENDED) {
        return false;
    }
    ledger->last = heard->number;
    ledger->lease_ends_ns = ledger->sent_ns + sw_node_lease_ns(node);
    ledger->stored_tick = ledger->sent_tick;
    ledger->stored_closings = ledger->sent_closings;
    for (sw_territory other = 1; other <= SW_MAX_TERRITORY; other++) {
        node->post.with[other].acknowledged = node->post.with[other].acknowledging;
    }
    return true;
}

sw_status sw_ledger_service(sw_node *node, sw_error *error)
{
    sw_ledger *ledger = &node->ledger;
    const bool releasing = node->state == SW_NODE_LEAVING;
    if (ledger->appending || ledger->releasing ||
        !(ledger->urgent || releasing || node->now_ns - ledger->sent_ns >= QUIET_NS)) {
        return SW_OK;
    }
    if (releasing && node->sim && sw_sim_is_whole(node->sim)) {
        begin_record(ledger, SW_LEDGER_STOP);
        write_state(node, &ledger->records);
    }
    sw_ledger_head head = {ledger->whole,          releasing, ledger->term, sw_node_lease_ns(node),
                           node->charter.closings, ""};
    memcpy(head.holder, sw_node_self(node)->name, SW_NAME_SIZE);
    sw_writer *entry = &node->scratch;
    entry->size = 0;
    sw_ledger_write_head(&head, entry);
    if (ledger->records.size > 0) {
        sw_write_bytes(entry, ledger->records.bytes, ledger->records.size);
    }
    entry->failed |= ledger->records.failed;
    SW_TRY(sw_node_append(node, ledger->name, ledger->last,
                          ledger->whole ? SW_ENTRY_WHOLE : SW_ENTRY_LASTING, entry, error));
    ledger->appending = true;
    ledger->releasing = releasing;
    ledger->sent_ns = node->now_ns;
    ledger->sent_tick = ledger->records_tick;
    ledger->sent_closings = head.closings;
    ledger->records.size = 0;
    ledger->whole = ledger->urgent = false;
    for (sw_territory other = 1; other <= SW_MAX_TERRITORY; other++) {
        node->post.with[other].acknowledging = node->post.with[other].received;
    }
    return SW_OK;
}

void sw_ledger_free(sw_ledger *ledger)
{
    free(ledger->records.bytes);
    free(ledger->coming.bytes);
    free(ledger->encoded.bytes);
    *ledger = (sw_ledger){0};
}
