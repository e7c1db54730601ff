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

/* The first territory starts where the scene does, and any other in the present. */
static sw_status start_afresh(sw_node *node, sw_territory territory, sw_revival *revival,
                              sw_error *error)
{
    const sw_charter *charter = &node->charter;
    const uint64_t now = sw_clock_tick(&node->clock, node->now_ns);
    sw_sim_def def = node->sim_def;
    if (territory != SW_FIRST_TERRITORY && charter->horizon > 0) {
        def.start_tick = !node->clock.running     ? charter->horizon_set_tick
                         : now < charter->horizon ? now
                                                  : charter->horizon;
    }
    revival->additions = charter->additions.count;
    sw_world *world = NULL;
    SW_TRY(take_world(node, revival->additions, &world, error));
    SW_TRY(sw_sim_create(world, &def, &revival->sim, error));
    return sw_sim_share(revival->sim, territory, error);
}

typedef struct replay {
    sw_node *node;
    sw_revival *revival;
    sw_reader records;
    size_t last_step_ends; /* in `records` */
    uint64_t first_wrong_tick;
} replay;

static sw_status read_additions(replay *job, sw_error *error)
{
    job->revival->additions = sw_read_varint(&job->records);
    return job->revival->additions > job->node->charter.additions.count
               ? sw_fail(error, SW_NOT_READY, "the world has additions that are not here yet")
               : SW_OK;
}

static sw_status restore(replay *job, sw_error *error)
{
    sw_revival *revival = job->revival;
    job->records.failed |= sw_read_uint(&job->records, 1) != SW_LEDGER_CHECKPOINT;
    SW_TRY(read_additions(job, error));
    sw_post_read(&revival->post, &job->records);
    const sw_span saved = sw_read_span(&job->records);
    if (job->records.failed) {
        return sw_fail_damaged(&job->records, error);
    }
    job->last_step_ends = job->records.at;
    sw_world *world = NULL;
    SW_TRY(take_world(job->node, revival->additions, &world, error));
    return sw_sim_restore(world, &job->node->sim_def, saved.bytes, saved.size, &revival->sim,
                          error);
}

static sw_status replay_command(replay *job, sw_error *error)
{
    const sw_span encoded = sw_read_span(&job->records);
    sw_command command;
    SW_TRY(sw_command_decode(encoded.bytes, encoded.size, &command, error));
    return sw_sim_command(job->revival->sim, &command, NULL, error);
}

static sw_status replay_tick(replay *job, sw_error *error)
{
    sw_sim *sim = job->revival->sim;
    SW_TRY(sw_sim_step(sim, error));
    if (sw_read_uint(&job->records, 8) != sw_sim_hash(sim) && job->first_wrong_tick == 0) {
        job->first_wrong_tick = sw_sim_tick(sim);
    }
    SW_TRY(read_additions(job, error));
    job->last_step_ends = job->records.at;
    return SW_OK;
}

static sw_correspondence *read_correspondent(replay *job)
{
    const uint64_t other = sw_read_uint(&job->records, 1);
    job->records.failed |= other > SW_MAX_TERRITORY;
    return &job->revival->post.with[job->records.failed ? 0 : other];
}

static sw_status replay_record(replay *job, sw_error *error)
{
    const uint64_t kind = sw_read_uint(&job->records, 1);
    if (kind == SW_LEDGER_COMMAND) {
        SW_TRY(replay_command(job, error));
    } else if (kind == SW_LEDGER_TICK) {
        SW_TRY(replay_tick(job, error));
    } else if (kind == SW_LEDGER_RECEIPT) {
        sw_correspondence *with = read_correspondent(job);
        with->received = sw_read_varint(&job->records);
    } else if (kind == SW_LEDGER_LETTER) {
        sw_correspondence *with = read_correspondent(job);
        sw_write_span(&with->outbox, sw_read_span(&job->records));
        job->records.failed |= with->outbox.failed;
    } else {
        job->records.failed = true;
    }
    return job->records.failed ? sw_fail_damaged(&job->records, error) : SW_OK;
}

/* Only letters follow the last tick, and their bodies were to leave in the next. */
static sw_status give_away_last(replay *job, sw_error *error)
{
    sw_reader *records = &job->records;
    for (records->at = job->last_step_ends; records->at < records->size;) {
        records->failed |= sw_read_uint(records, 1) != SW_LEDGER_LETTER;
        read_correspondent(job);
        SW_TRY(sw_intake_handover(&job->node->intake, job->revival->sim,
                                  sw_reader_of(sw_read_span(records)), error));
    }
    return SW_OK;
}

static sw_status replay_all(replay *job, sw_territory territory, sw_error *error)
{
    SW_TRY(restore(job, error));
    if (sw_sim_territory(job->revival->sim) != territory) {
        return sw_fail(error, SW_MALFORMED, "its checkpoint is another territory's");
    }
    while (job->records.at < job->records.size) {
        SW_TRY(replay_record(job, error));
    }
    return give_away_last(job, error);
}

sw_status sw_revive(sw_node *node, sw_territory territory, sw_span records, sw_revival *revival,
                    sw_error *error)
{
    if (records.size == 0) {
        return start_afresh(node, territory, revival, error);
    }
    const char *name = sw_node_territory_name(node, territory);
    replay job = {.node = node, .revival = revival, .records = sw_reader_of(records)};
    SW_TRY(
        sw_locate(replay_all(&job, territory, error), error, "the log of territory \"%s\"", name));
    if (job.first_wrong_tick != 0) {
        sw_log_to(&node->def.log, SW_LOG_WARNING, "takeover_inexact",
                  "territory \"%s\" differs from its last holder's since tick %" PRIu64
                  "; bodies in contact keep their bits only with the same build of Bullet",
                  name, job.first_wrong_tick);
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
