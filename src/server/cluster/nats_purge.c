/* Dropping what a whole entry supersedes. Other writers may still need two things there: their last
 * entry, to learn an outcome, which a receipt replaces; and the parts of an entry that is to go
 * after any, for whose sake the purge is left to the next whole entry. */
#include <time.h>

#include "server/cluster/nats_worker.h"

static void visit_subject(sw_nats_task *task);

static void finish(sw_nats_task *task)
{
    sw_nats_purge *purge = &task->log->purge;
    json_decref(purge->subjects);
    purge->subjects = NULL;
    sw_nats_task_stop(task);
}

static void hear_purged(sw_nats_task *task, json_t *reply)
{
    if (!sw_nats_task_failed(task, reply)) {
        finish(task);
    }
}

static void visit_next_subject(sw_nats_task *task)
{
    sw_nats_purge *purge = &task->log->purge;
    purge->subject = json_object_iter_next(purge->subjects, purge->subject);
    visit_subject(task);
}

static uint64_t sequence_of(const json_t *reply)
{
    return sw_nats_number(json_object_get(reply, "message"), "seq");
}

static bool lookup_failed(sw_nats_task *task, const json_t *reply)
{
    return sw_nats_error_code(reply) != JSNoMessageFoundErr && sw_nats_task_failed(task, reply);
}

static void hear_receipt_stored(sw_nats_task *task, json_t *reply)
{
    if (!sw_nats_task_failed(task, reply)) {
        visit_next_subject(task);
    }
}

static void hear_last_entry(sw_nats_task *task, json_t *reply)
{
    sw_nats_worker *worker = task->log->worker;
    sw_part part;
    if (lookup_failed(task, reply)) {
        return;
    }
    if (!sw_nats_stored_part(reply, &part) || sequence_of(reply) >= task->log->purge.first) {
        visit_next_subject(task);
        return;
    }
    char subject[SW_SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "%s.receipt." SW_WRITER "-%" PRIu64, worker->settings.cluster,
             part.writer, part.serial);
    uint8_t number[8];
    sw_store_uint(number, sequence_of(reply), sizeof number);
    sw_nats_send(worker, subject, sw_nats_task_expect(task, hear_receipt_stored), NULL, NULL,
                 (sw_span){number, sizeof number});
}

static void hear_entry_of_parts(sw_nats_task *task, json_t *reply)
{
    const sw_nats_purge *purge = &task->log->purge;
    if (!lookup_failed(task, reply)) {
        const uint64_t entry = sequence_of(reply);
        (purge->part < entry && entry < purge->whole ? visit_next_subject : finish)(task);
    }
}

static bool is_given_up(const json_t *reply)
{
    const char *text =
        json_string_value(json_object_get(json_object_get(reply, "message"), "time"));
    struct tm stored = {0};
    return !text || !strptime(text, "%Y-%m-%dT%H:%M:%S", &stored) ||
           difftime(time(NULL), timegm(&stored)) > SW_PARTS_LAST_NS * 1e-9;
}

static void hear_last_loose_part(sw_nats_task *task, json_t *reply)
{
    sw_nats_log *log = task->log;
    sw_part part;
    if (lookup_failed(task, reply)) {
        return;
    }
    if (!sw_nats_stored_part(reply, &part) || is_given_up(reply)) {
        visit_next_subject(task);
        return;
    }
    log->purge.part = sequence_of(reply);
    sw_nats_task_ask(task, "STREAM.MSG.GET", log->stream, hear_entry_of_parts,
                     "{\"last_by_subj\":\"%s.log.%s.entry." SW_WRITER "\"}",
                     log->worker->settings.cluster, log->name, part.writer);
}

/* Whether it is another writer's, and safe to put in JSON. */
static bool is_of_another(const sw_nats_log *log, const char *subject)
{
    char own[24];
    snprintf(own, sizeof own, "." SW_WRITER, log->worker->writer);
    return !strstr(subject, own) && !strpbrk(subject, "\"\\") && strlen(subject) < SW_SUBJECT_SIZE;
}

static void visit_subject(sw_nats_task *task)
{
    sw_nats_log *log = task->log;
    sw_nats_purge *purge = &log->purge;
    for (; purge->subject;
         purge->subject = json_object_iter_next(purge->subjects, purge->subject)) {
        const char *subject = json_object_iter_key(purge->subject);
        const bool entry = sw_nats_subject_is(log, subject, "entry");
        if ((entry || sw_nats_subject_is(log, subject, "loose")) && is_of_another(log, subject)) {
            sw_nats_task_ask(task, "STREAM.MSG.GET", log->stream,
                             entry ? hear_last_entry : hear_last_loose_part,
                             "{\"last_by_subj\":\"%s\"}", subject);
            return;
        }
    }
    sw_nats_task_ask(task, "STREAM.PURGE", log->stream, hear_purged, "{\"seq\":%" PRIu64 "}",
                     purge->first);
}

static void hear_subjects(sw_nats_task *task, json_t *reply)
{
    sw_nats_purge *purge = &task->log->purge;
    if (!sw_nats_task_failed(task, reply)) {
        json_decref(purge->subjects);
        purge->subjects = json_incref(json_object_get(json_object_get(reply, "state"), "subjects"));
        purge->subject = json_object_iter(purge->subjects);
        visit_subject(task);
    }
}

static void list_subjects(sw_nats_task *task)
{
    sw_nats_task_ask(task, "STREAM.INFO", task->log->stream, hear_subjects,
                     "{\"subjects_filter\":\">\"}");
}

static void hear_receipts_made(sw_nats_task *task, json_t *reply)
{
    if (sw_nats_error_code(reply) == JSStreamNameExistErr || !sw_nats_task_failed(task, reply)) {
        sw_nats_task_inspect(task, list_subjects);
    }
}

/* A second try first makes sure of both streams. */
static void begin(sw_nats_task *task)
{
    const sw_nats_settings *settings = &task->log->worker->settings;
    if (!task->answer && task->log->inspected) {
        list_subjects(task);
        return;
    }
    char stream[SW_SUBJECT_SIZE];
    snprintf(stream, sizeof stream, SW_RECEIPTS_STREAM, settings->cluster);
    sw_nats_task_ask(task, "STREAM.CREATE", stream, hear_receipts_made, SW_RECEIPTS_CONFIG,
                     settings->cluster, settings->cluster, settings->replicas);
}

void sw_nats_purge_start(sw_nats_log *log, uint64_t whole, uint64_t first)
{
    /* To JetStream, a purge up to the first sequence means one of everything. */
    if (first > 1) {
        log->purge.whole = whole;
        log->purge.first = first;
        sw_nats_task_start(&log->purge.task, begin);
    }
}
