#include <inttypes.h>
#include <stdlib.h>

#include "kernel/tables/commands.h"
#include "net/command_codec.h"
#include "server/cluster/state.h"

/* The horizon is kept a lease ahead, and is put this much further each time. */
#define HORIZON_STRIDE 0.5 /* seconds */

/* Once no node has been able to step for a lease and this long, the time is given up. */
#define LONGEST_STANDSTILL 2.0 /* seconds */

enum { MOST_PROPOSALS = 4096 };

static sw_status read_founding(sw_node *node, uint64_t format, sw_reader *entry, sw_error *error)
{
    SW_TRY(sw_edition_read(node, format, entry, error));
    SW_TRY(sw_founding_read(&node->founding, node->charter.edition.node, sw_rest_of(entry), error));
    SW_TRY(sw_node_load_world(node, error));
    return sw_node_adopt_settings(node, node->world, error);
}

/* `session` and `ticket` say whose proposal it was. The command borrows the entry's bytes. */
static sw_status read_addition(sw_span entry, uint64_t *session, uint64_t *ticket,
                               sw_command *command, sw_error *error)
{
    sw_reader reader = sw_reader_of(entry);
    sw_read_uint(&reader, 2);
    *session = sw_read_uint(&reader, 8);
    *ticket = sw_read_varint(&reader);
    const sw_span encoded = sw_rest_of(&reader);
    SW_TRY(sw_command_decode(encoded.bytes, encoded.size, command, error));
    command->tick = command->source = 0; /* so that they keep the log's order */
    return sw_command_adds_to_world(command)
               ? SW_OK
               : sw_fail(error, SW_MALFORMED, "it has a command that adds nothing to the world");
}

static sw_status keep_addition(sw_charter *charter, sw_span entry, sw_error *error)
{
    uint64_t session, ticket;
    sw_command command;
    SW_TRY(read_addition(entry, &session, &ticket, &command, error));
    sw_writer copy = {0};
    sw_write_bytes(&copy, entry.bytes, entry.size);
    if (copy.failed || !SW_LIST_PUSH(charter->additions, copy)) {
        free(copy.bytes);
        return sw_fail_memory(error);
    }
    return SW_OK;
}

static void read_horizon(sw_node *node, sw_reader *entry)
{
    const uint64_t set_tick = sw_read_varint(entry), horizon = sw_read_varint(entry);
    const uint64_t slipped_ns = sw_read_varint(entry);
    entry->failed |= set_tick > horizon || horizon >= SW_MAX_TICK;
    if (!entry->failed) {
        node->charter.horizon = horizon;
        node->charter.horizon_set_tick = set_tick;
        sw_clock_hear(&node->clock, 0, slipped_ns, node->now_ns);
    }
}

static sw_status read_rest(sw_node *node, uint64_t format, sw_charter_entry kind, sw_reader *entry,
                           sw_error *error)
{
    switch (kind) {
    case SW_CHARTER_FOUNDING:
        return read_founding(node, format, entry, error);
    case SW_CHARTER_UPGRADE:
        return sw_edition_read(node, format, entry, error);
    case SW_CHARTER_TERRITORY:
        return sw_locate(sw_territories_read_new(node, entry, error), error, "the cluster's log");
    case SW_CHARTER_ADDITION:
        return sw_locate(keep_addition(&node->charter, (sw_span){entry->bytes, entry->size}, error),
                         error, "the cluster's log");
    case SW_CHARTER_HORIZON:
        read_horizon(node, entry);
        break;
    case SW_CHARTER_CLOSING:
        sw_territories_read_closing(node, entry);
        break;
    case SW_CHARTER_CLOSED:
        sw_territories_read_closed(node, entry);
        break;
    }
    return SW_OK;
}

/* An entry of a later format comes only after the edition that brought it. */
static sw_status read_entry(sw_node *node, sw_span bytes, sw_error *error)
{
    sw_reader entry = sw_reader_of(bytes);
    const uint64_t format = sw_read_uint(&entry, 1), kind = sw_read_uint(&entry, 1);
    entry.failed |= format == 0 || kind == 0 || kind > SW_CHARTER_CLOSED ||
                    (kind == SW_CHARTER_FOUNDING) == (node->founding.id != 0) ||
                    (kind > SW_CHARTER_UPGRADE && format > SW_CLUSTER_FORMAT);
    SW_TRY(entry.failed ? SW_OK : read_rest(node, format, (sw_charter_entry)kind, &entry, error));
    return entry.failed ? sw_fail(error, SW_MALFORMED,
                                  "the cluster's log has an entry that seawayd did not write")
                        : SW_OK;
}

static sw_proposal *find_proposal(const sw_charter *charter, uint64_t ticket)
{
    SW_LIST_EACH (sw_proposal, proposal, charter->proposals) {
        if (proposal->ticket == ticket) {
            return proposal;
        }
    }
    return NULL;
}

sw_status sw_charter_hear(sw_node *node, const sw_heard *heard, sw_error *error)
{
    sw_charter *charter = &node->charter;
    if (heard->kind == SW_HEARD_ENTRY) {
        charter->last = heard->number;
        return read_entry(node, heard->bytes, error);
    }
    if (heard->kind == SW_HEARD_END) {
        charter->current = true;
        charter->was_empty = charter->last == 0;
        node->listening_ns = node->now_ns;
        return SW_OK;
    }
    const bool stored = heard->kind == SW_HEARD_APPENDED;
    sw_proposal *proposal = find_proposal(charter, charter->proposing);
    if (proposal) {
        proposal->stored = stored;
    }
    charter->appending = false;
    charter->proposing = 0;
    charter->awaited = stored ? heard->number : charter->appended_after + 1;
    return SW_OK;
}

sw_writer *sw_charter_begin_entry(sw_node *node, sw_charter_entry kind)
{
    node->scratch.size = 0;
    sw_write_uint(&node->scratch, SW_CLUSTER_FORMAT, 1);
    sw_write_uint(&node->scratch, kind, 1);
    return &node->scratch;
}

static sw_status append(sw_node *node, uint64_t after, sw_entry_life life, sw_error *error)
{
    node->charter.appending = true;
    node->charter.appended_after = node->charter.last;
    return sw_node_append(node, SW_CHARTER_LOG, after, life, &node->scratch, error);
}

sw_status sw_charter_append(sw_node *node, sw_error *error)
{
    return append(node, node->charter.last, SW_ENTRY_LASTING, error);
}

/* A node that is refused must leave nothing behind, so its options are checked first. */
static sw_status found(sw_node *node, sw_error *error)
{
    if (node->def.removes) {
        return sw_fail(error, SW_NOT_FOUND, "the broker has no cluster of this --cluster-name");
    }
    SW_TRY(node->founding.file ? sw_node_adopt_settings(node, node->founding.file, error) : SW_OK);
    sw_writer *entry = sw_charter_begin_entry(node, SW_CHARTER_FOUNDING);
    sw_edition_write(node, entry);
    SW_TRY(sw_founding_write(&node->founding, &node->sim_def, entry, error));
    const sw_status status = sw_charter_append(node, error);
    free(entry->bytes); /* no other entry is likely to be so large */
    *entry = (sw_writer){0};
    return status;
}

static sw_status upgrade(sw_node *node, sw_error *error)
{
    bool may;
    SW_TRY(sw_edition_may_upgrade(node, &may, error));
    if (!may) {
        return SW_OK;
    }
    sw_log_to(&node->def.log, SW_LOG_INFO, "cluster_upgraded",
              "the cluster was last run by seawayd %s, and now needs this release or a later one",
              node->charter.edition.release);
    sw_edition_write(node, sw_charter_begin_entry(node, SW_CHARTER_UPGRADE));
    return sw_charter_append(node, error);
}

static bool is_horizon_near(const sw_node *node)
{
    return node->state == SW_NODE_HOLDING && node->sim &&
           sw_clock_tick(&node->clock, node->now_ns) + sw_node_ticks_in(node, node->def.lease) >
               node->charter.horizon;
}

/* If this is stored, nobody has moved the horizon, so nobody has stepped past it. */
static sw_status move_horizon(sw_node *node, sw_error *error)
{
    const sw_shared_clock *clock = &node->clock;
    const uint64_t horizon = node->charter.horizon;
    uint64_t tick = sw_clock_tick(clock, node->now_ns), slipped_ns = clock->slipped_ns;
    if (tick > horizon + sw_node_ticks_in(node, node->def.lease + LONGEST_STANDSTILL)) {
        slipped_ns += sw_clock_ns_of(clock, tick - horizon);
        tick = horizon;
    }
    sw_writer *entry = sw_charter_begin_entry(node, SW_CHARTER_HORIZON);
    sw_write_varint(entry, tick);
    sw_write_varint(entry, tick + sw_node_ticks_in(node, node->def.lease + HORIZON_STRIDE));
    sw_write_varint(entry, slipped_ns);
    return append(node, node->charter.last, SW_ENTRY_FLEETING, error);
}

static void drop_proposal(sw_charter *charter, sw_proposal *proposal)
{
    if (proposal->command.kind == SW_COMMAND_DEFINE) {
        free((uint8_t *)proposal->command.as.content.bytes);
    }
    const size_t after = (size_t)(charter->proposals.at + --charter->proposals.count - proposal);
    memmove(proposal, proposal + 1, after * sizeof *proposal);
}

/* Content has no tick, so it need not race the horizon. */
static sw_status propose(sw_node *node, sw_proposal *proposal, sw_error *error)
{
    sw_charter *charter = &node->charter;
    sw_command command = proposal->command;
    const bool is_change = command.kind == SW_COMMAND_CHANGE_WATER;
    const uint64_t earliest = charter->horizon + 1 + sw_node_ticks_in(node, node->settings.notice);
    sw_result refusal = {.ticket = proposal->ticket};
    if (is_change && command.as.change.tick == 0) {
        command.as.change.tick = earliest;
    }
    sw_writer *entry = sw_charter_begin_entry(node, SW_CHARTER_ADDITION);
    sw_write_uint(entry, charter->session, 8);
    sw_write_varint(entry, proposal->ticket);
    if (is_change && command.as.change.tick < earliest) {
        sw_error_set(&refusal.error, SW_TOO_LATE,
                     "the water at tick %" PRIu64 " is settled; a change can start at %" PRIu64
                     " or later, so that every node hears of it in time",
                     command.as.change.tick, earliest);
    } else if (sw_command_encode(&command, entry, &refusal.error) == SW_OK) {
        charter->proposing = proposal->ticket;
        return append(node, is_change ? charter->last : SW_AFTER_ANY, SW_ENTRY_LASTING, error);
    }
    drop_proposal(charter, proposal);
    return sw_sim_add_result(node->sim, &refusal) ? SW_OK : sw_fail_memory(error);
}

sw_status sw_charter_service(sw_node *node, sw_error *error)
{
    const sw_charter *charter = &node->charter;
    if (!charter->current || charter->appending || charter->last < charter->awaited) {
        return SW_OK;
    }
    if (node->founding.id == 0) {
        return found(node, error);
    }
    if (sw_edition_is_outdated(node)) {
        return upgrade(node, error);
    }
    if (node->holds && node->home == 0) { /* a node that is refused must leave no territory */
        return sw_node_has_listened(node) ? sw_territories_find_home(node, error) : SW_OK;
    }
    if (is_horizon_near(node)) {
        return move_horizon(node, error);
    }
    SW_TRY(sw_territories_service(node, error));
    SW_LIST_EACH (sw_proposal, proposal, charter->proposals) {
        if (!proposal->stored && node->sim && !charter->appending) {
            return propose(node, proposal, error);
        }
    }
    return SW_OK;
}

/* One that a simulation refuses is refused here too. */
sw_status sw_charter_extend_world(const sw_charter *charter, sw_world *world, size_t count,
                                  sw_error *error)
{
    SW_ASSERT(count <= charter->additions.count);
    for (size_t i = 0; i < count; i++) {
        uint64_t session, ticket;
        sw_command command;
        SW_TRY(read_addition(sw_span_of(&charter->additions.at[i]), &session, &ticket, &command,
                             error));
        if (sw_world_carry_out(world, &command, NULL) == SW_NO_MEMORY) {
            return sw_fail_memory(error);
        }
    }
    return SW_OK;
}

void sw_charter_restart(sw_charter *charter, size_t given)
{
    while (charter->proposals.count > 0) {
        drop_proposal(charter, &charter->proposals.at[charter->proposals.count - 1]);
    }
    charter->proposing = 0;
    charter->session = sw_random_id();
    charter->given = given;
}

static bool take_proposal(void *user, const sw_command *command, uint64_t ticket)
{
    sw_node *node = user;
    sw_charter *charter = &node->charter;
    if (!sw_command_adds_to_world(command) || command->tick != sw_sim_tick(node->sim) + 1) {
        return false;
    }
    sw_proposal proposal = {.command = *command, .ticket = ticket};
    const bool has_content = command->kind == SW_COMMAND_DEFINE;
    uint8_t *content = has_content ? malloc(command->as.content.size) : NULL;
    if (content) {
        proposal.command.as.content.bytes =
            memcpy(content, command->as.content.bytes, command->as.content.size);
    }
    if (charter->proposals.count == MOST_PROPOSALS || (has_content && !content) ||
        !SW_LIST_PUSH(charter->proposals, proposal)) {
        free(content);
        sw_result refusal = {.ticket = ticket};
        sw_error_set(&refusal.error, SW_LIMIT,
                     "at most %d additions to the world may wait for the cluster", MOST_PROPOSALS);
        sw_sim_add_result(node->sim, &refusal);
    }
    return true;
}

bool sw_node_awaits_content(const sw_node *node, const sw_command *command, uint64_t ticket)
{
    SW_LIST_EACH (const sw_proposal, proposal, node->charter.proposals) {
        if (proposal->command.kind == SW_COMMAND_DEFINE && proposal->ticket < ticket &&
            proposal->command.source == command->source) {
            return !sw_command_type_of(command->kind)->steers;
        }
    }
    return false;
}

static bool follows_definition(void *node, const sw_command *command, uint64_t ticket)
{
    return sw_node_awaits_content(node, command, ticket);
}

sw_status sw_charter_before_step(sw_node *node, sw_error *error)
{
    sw_charter *charter = &node->charter;
    sw_sim_cancel(node->sim, take_proposal, node);
    if (charter->proposals.count > 0) {
        sw_sim_postpone(node->sim, follows_definition, node);
    }
    for (; charter->given < charter->additions.count; charter->given++) {
        uint64_t session, ticket, given_ticket;
        sw_command command;
        SW_TRY(read_addition(sw_span_of(&charter->additions.at[charter->given]), &session, &ticket,
                             &command, error));
        SW_TRY(sw_sim_command(node->sim, &command, &given_ticket, error));
        sw_proposal *own = session == charter->session ? find_proposal(charter, ticket) : NULL;
        if (own) {
            own->given_ticket = given_ticket;
        }
    }
    return SW_OK;
}

void sw_charter_after_step(sw_node *node)
{
    sw_charter *charter = &node->charter;
    size_t count;
    const sw_result *results = sw_sim_results(node->sim, &count);
    for (size_t i = 0; i < count; i++) {
        SW_LIST_EACH (sw_proposal, proposal, charter->proposals) {
            if (proposal->given_ticket == results[i].ticket) {
                sw_result result = results[i];
                result.ticket = proposal->ticket;
                sw_sim_add_result(node->sim, &result);
                drop_proposal(charter, proposal);
                break;
            }
        }
    }
}

void sw_charter_free(sw_charter *charter)
{
    sw_charter_restart(charter, 0);
    free(charter->proposals.at);
    SW_LIST_EACH (sw_writer, addition, charter->additions) {
        free(addition->bytes);
    }
    free(charter->additions.at);
    for (size_t i = 0; i < SW_COUNT(charter->names); i++) {
        free(charter->names[i]);
    }
    free(charter->atlas.regions.at);
}
