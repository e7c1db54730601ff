#include <inttypes.h>

#include "net/command_codec.h"
#include "server/cluster/state.h"

static sw_status take_world(sw_node *node, size_t additions, sw_world **world, sw_error *error)
{
    SW_TRY(sw_node_load_world(node, error));
    SW_TRY(sw_charter_extend_world(&node->charter, node->world, additions, error));
    *world = node->world;
    node->world = NULL;
    return SW_OK;
}

/* Its first step makes the additions that there have been. */
static sw_status start_first(sw_node *node, sw_revival *revival, sw_error *error)
{
    const sw_span state = node->founding.state;
    sw_world *world = NULL;
    SW_TRY(take_world(node, 0, &world, error));
    SW_TRY(sw_locate(
        sw_sim_restore(world, &node->sim_def, state.bytes, state.size, &revival->sim, error), error,
        "the cluster's log"));
    return sw_sim_is_shared(revival->sim)
               ? sw_fail(error, SW_MALFORMED, "the cluster's log does not start with a whole world")
               : sw_sim_share(revival->sim, SW_FIRST_TERRITORY, error);
}

/* Any territory but the first starts with nothing, in the present. */
static sw_status start_empty(sw_node *node, sw_territory territory, sw_revival *revival,
                             sw_error *error)
{
    const sw_charter *charter = &node->charter;
    const uint64_t now = sw_clock_tick(&node->clock, node->now_ns);
    sw_sim_def def = node->sim_def;
    def.start_tick = charter->horizon == 0    ? node->founding.tick
                     : !node->clock.running   ? charter->horizon_set_tick
                     : now < charter->horizon ? now
                                              : charter->horizon;
    revival->additions = charter->additions.count;
    sw_world *world = NULL;
    SW_TRY(take_world(node, revival->additions, &world, error));
    SW_TRY(sw_sim_create(world, &def, &revival->sim, error));
    return sw_sim_share(revival->sim, territory, error);
}

/* One that follows the checkpoint. Each kind has some of these. */
typedef struct record {
    uint64_t kind, hash;
    uint64_t count; /* of letters received, or of additions */
    sw_territory other;
    sw_span bytes;
} record;

/* False after the last, and at one that is damaged. */
static bool read_record(sw_reader *records, record *next)
{
    if (records->at == records->size) {
        return false;
    }
    const uint64_t kind = sw_read_uint(records, 1);
    *next = (record){.kind = kind};
    if (kind == SW_LEDGER_RECEIPT || kind == SW_LEDGER_LETTER) {
        next->other = (sw_territory)sw_read_uint(records, 1);
    } else if (kind == SW_LEDGER_TICK) {
        next->hash = sw_read_uint(records, 8);
    }
    if (kind == SW_LEDGER_RECEIPT || kind == SW_LEDGER_TICK) {
        next->count = sw_read_varint(records);
    } else {
        next->bytes = sw_read_span(records);
    }
    records->failed |=
        kind < SW_LEDGER_COMMAND || kind > SW_LEDGER_STOP || next->other > SW_MAX_TERRITORY;
    return !records->failed;
}

typedef struct replay {
    sw_node *node;
    sw_revival *revival;
    sw_reader records;
    uint64_t revision;     /* of the checkpoint */
    size_t restored_at;    /* in `records`: the simulation starts with all before this behind it */
    size_t last_step_ends; /* likewise */
    uint64_t first_wrong_tick;
} replay;

static sw_status set_additions(replay *job, uint64_t count, sw_error *error)
{
    job->revival->additions = count;
    return count > job->node->charter.additions.count
               ? sw_fail(error, SW_NOT_READY, "the world has additions that are not here yet")
               : SW_OK;
}

static void find_last_stop(replay *job, sw_span *state, uint64_t *additions)
{
    sw_reader records = job->records;
    uint64_t by_then = *additions;
    for (record each; read_record(&records, &each);) {
        by_then = each.kind == SW_LEDGER_TICK ? each.count : by_then;
        if (each.kind == SW_LEDGER_STOP) {
            *state = each.bytes;
            *additions = by_then;
            job->restored_at = records.at;
        }
    }
}

static sw_status restore(replay *job, sw_error *error)
{
    sw_revival *revival = job->revival;
    job->records.failed |= sw_read_uint(&job->records, 1) != SW_LEDGER_CHECKPOINT;
    job->revision = sw_read_varint(&job->records);
    uint64_t additions = sw_read_varint(&job->records);
    sw_post_read(&revival->post, &job->records);
    sw_span state = sw_read_span(&job->records);
    if (job->records.failed) {
        return sw_fail_damaged(&job->records, error);
    }
    job->restored_at = job->last_step_ends = job->records.at;
    if (job->revision != job->node->def.revision) {
        find_last_stop(job, &state, &additions);
    }
    SW_TRY(set_additions(job, additions, error));
    sw_world *world = NULL;
    SW_TRY(take_world(job->node, revival->additions, &world, error));
    return sw_sim_restore(world, &job->node->sim_def, state.bytes, state.size, &revival->sim,
                          error);
}

static sw_status replay_command(replay *job, sw_span encoded, sw_error *error)
{
    sw_command command;
    SW_TRY(sw_command_decode(encoded.bytes, encoded.size, &command, error));
    return sw_sim_command(job->revival->sim, &command, NULL, error);
}

static sw_status replay_tick(replay *job, const record *tick, sw_error *error)
{
    sw_sim *sim = job->revival->sim;
    SW_TRY(sw_sim_step(sim, error));
    if (tick->hash != sw_sim_hash(sim) && job->first_wrong_tick == 0) {
        job->first_wrong_tick = sw_sim_tick(sim);
    }
    return set_additions(job, tick->count, error);
}

static sw_status replay_record(replay *job, const record *each, sw_error *error)
{
    sw_correspondence *with = &job->revival->post.with[each->other];
    const bool is_behind = job->records.at <= job->restored_at;
    switch (each->kind) {
    case SW_LEDGER_COMMAND:
        return is_behind ? SW_OK : replay_command(job, each->bytes, error);
    case SW_LEDGER_TICK:
        job->last_step_ends = job->records.at;
        return is_behind ? SW_OK : replay_tick(job, each, error);
    case SW_LEDGER_RECEIPT:
        with->received = each->count;
        return SW_OK;
    case SW_LEDGER_LETTER:
        sw_write_span(&with->outbox, each->bytes);
        return with->outbox.failed ? sw_fail_memory(error) : SW_OK;
    default:
        return SW_OK;
    }
}

/* The bodies of the letters that follow the last tick were to leave in the next. */
static sw_status give_away_last(replay *job, sw_error *error)
{
    job->records.at = job->last_step_ends;
    for (record each; read_record(&job->records, &each);) {
        SW_TRY(each.kind == SW_LEDGER_LETTER
                   ? sw_intake_handover(&job->node->intake, job->revival->sim,
                                        sw_reader_of(each.bytes), error)
                   : SW_OK);
    }
    return SW_OK;
}

static sw_status replay_all(replay *job, sw_territory territory, sw_error *error)
{
    SW_TRY(restore(job, error));
    if (sw_sim_territory(job->revival->sim) != territory) {
        return sw_fail(error, SW_MALFORMED, "its checkpoint is another territory's");
    }
    for (record each; read_record(&job->records, &each);) {
        SW_TRY(replay_record(job, &each, error));
    }
    return job->records.failed ? sw_fail_damaged(&job->records, error) : give_away_last(job, error);
}

sw_status sw_revive(sw_node *node, sw_territory territory, sw_span records, sw_revival *revival,
                    sw_error *error)
{
    if (records.size == 0) {
        return territory == SW_FIRST_TERRITORY ? start_first(node, revival, error)
                                               : start_empty(node, territory, revival, error);
    }
    const char *name = sw_node_territory_name(node, territory);
    replay job = {.node = node, .revival = revival, .records = sw_reader_of(records)};
    SW_TRY(
        sw_locate(replay_all(&job, territory, error), error, "the log of territory \"%s\"", name));
    if (job.first_wrong_tick != 0) {
        sw_log_to(&node->def.log, SW_LOG_WARNING, "takeover_inexact",
                  "territory \"%s\" differs from its last holder's since tick %" PRIu64 "; %s",
                  name, job.first_wrong_tick,
                  job.revision != node->def.revision
                      ? "that ran another simulation revision, and was not drained"
                      : "bodies in contact keep their bits only with the same build of Bullet");
    }
    for (sw_territory other = 1; other <= SW_MAX_TERRITORY; other++) {
        sw_correspondence *with = &revival->post.with[other];
        with->acknowledged = with->acknowledging = with->received;
    }
    revival->restored = true;
    return SW_OK;
}

void sw_revival_free(sw_revival *revival)
{
    sw_sim_destroy(revival->sim);
    sw_post_free(&revival->post);
    *revival = (sw_revival){0};
}
