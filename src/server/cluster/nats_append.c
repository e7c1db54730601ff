/* Appending. Only an entry's last part makes it count, and JetStream stores that only if the stream
 * ends where we expect. So a copy that arrives late is harmless. An entry that goes after any has
 * an ID instead, by which JetStream knows a copy. */
#include <stdlib.h>

#include "kernel/assert.h"
#include "server/cluster/nats_worker.h"

static void send_part(sw_nats_task *task);
static void look_at_log(sw_nats_task *task);

static void finish(sw_nats_task *task, sw_heard_kind outcome, uint64_t number)
{
    sw_nats_log *log = task->log;
    free(log->append.large);
    log->append.large = NULL;
    sw_nats_task_stop(task);
    sw_mailbox_post(log->worker->heard,
                    (sw_letter){.kind = (int)outcome, .name = log->name, .number = number});
}

static void succeed(sw_nats_task *task, uint64_t number)
{
    sw_nats_log *log = task->log;
    sw_nats_append *append = &log->append;
    finish(task, SW_HEARD_APPENDED, number);
    append->last_entry = number;
    log->highest = number > log->highest ? number : log->highest;
    if (append->life == SW_ENTRY_WHOLE) {
        sw_nats_purge_start(log, number, append->first ? append->first : number);
    } else if (append->life == SW_ENTRY_FLEETING) {
        /* Not by a rollup, after which nats-server 2.9 goes on counting the bytes as in use. */
        if (append->last_fleeting) {
            sw_nats_task_ask(task, "STREAM.MSG.DELETE", log->stream, NULL,
                             "{\"seq\":%" PRIu64 ",\"no_erase\":true}", append->last_fleeting);
        }
        append->last_fleeting = number;
    }
}

static void hear_part_stored(sw_nats_task *task, json_t *reply)
{
    sw_nats_append *append = &task->log->append;
    if (sw_nats_error_code(reply) == JSStreamWrongLastSequenceErr) {
        sw_nats_task_inspect(task, look_at_log);
        return;
    }
    if (sw_nats_task_failed(task, reply)) {
        return;
    }
    const uint64_t sequence = sw_nats_number(reply, "seq");
    if (append->stored + append->sent == append->bytes.size) {
        succeed(task, sequence);
        return;
    }
    append->first = append->stored == 0 ? sequence : append->first;
    append->stored += append->sent;
    append->part_ns = task->log->worker->now_ns;
    append->end += sequence == append->end + 1;
    task->failing_ns = 0;
    send_part(task);
}

static void send_part(sw_nats_task *task)
{
    sw_nats_log *log = task->log;
    sw_nats_worker *worker = log->worker;
    sw_nats_append *append = &log->append;
    if (worker->now_ns - append->part_ns > SW_PARTS_LAST_NS / 2) {
        append->stored = 0;
    }
    const size_t left = append->bytes.size - append->stored;
    append->sent = left < worker->part_bytes ? left : worker->part_bytes;
    const sw_part part = {worker->writer, append->serial, append->stored, left - append->sent};
    const sw_span plain = {left > 0 ? append->bytes.bytes + append->stored : NULL, append->sent};
    sw_part_write(&worker->part, &part, plain, worker->compressor);

    const bool anywhere = append->after == SW_AFTER_ANY;
    const char *kind = anywhere ? "loose" : "part", *header = NULL;
    char subject[SW_SUBJECT_SIZE], value[48];
    if (part.rest == 0) {
        kind = "entry";
        append->in_doubt = true;
        header = anywhere ? "Nats-Msg-Id" : "Nats-Expected-Last-Sequence";
        if (anywhere) {
            snprintf(value, sizeof value, SW_WRITER "-%" PRIu64, worker->writer, append->serial);
        } else {
            snprintf(value, sizeof value, "%" PRIu64, append->end);
        }
    }
    snprintf(subject, sizeof subject, "%s.log.%s.%s." SW_WRITER, worker->settings.cluster,
             log->name, kind, worker->writer);
    sw_nats_send(worker, subject, sw_nats_task_expect(task, hear_part_stored), header, value,
                 (sw_span){worker->part.bytes, worker->part.size});
}

static void conclude_not_stored(sw_nats_task *task)
{
    if (task->log->append.after == SW_AFTER_ANY) {
        send_part(task);
    } else {
        finish(task, SW_HEARD_OVERTAKEN, 0);
    }
}

static void hear_receipt(sw_nats_task *task, json_t *reply)
{
    const int code = sw_nats_error_code(reply);
    if (code == JSNoMessageFoundErr || code == JSStreamNotFoundErr) {
        conclude_not_stored(task);
    } else if (!sw_nats_task_failed(task, reply)) {
        uint8_t number[9] = {0};
        sw_nats_stored_bytes(reply, number, sizeof number);
        succeed(task, sw_load_uint(number, 8));
    }
}

/* Whoever drops a writer's last entry stores a receipt first, so one of the two is found. */
static void hear_own_entry(sw_nats_task *task, json_t *reply)
{
    const sw_nats_worker *worker = task->log->worker;
    const uint64_t serial = task->log->append.serial;
    if (sw_nats_error_code(reply) != JSNoMessageFoundErr && sw_nats_task_failed(task, reply)) {
        return;
    }
    sw_part part;
    if (sw_nats_stored_part(reply, &part) && part.serial == serial) {
        succeed(task, sw_nats_number(json_object_get(reply, "message"), "seq"));
        return;
    }
    char stream[SW_SUBJECT_SIZE];
    snprintf(stream, sizeof stream, SW_RECEIPTS_STREAM, worker->settings.cluster);
    sw_nats_task_ask(task, "STREAM.MSG.GET", stream, hear_receipt,
                     "{\"last_by_subj\":\"%s.receipt." SW_WRITER "-%" PRIu64 "\"}",
                     worker->settings.cluster, worker->writer, serial);
}

static void look_for_own_entry(sw_nats_task *task)
{
    const sw_nats_log *log = task->log;
    if (!log->append.in_doubt) {
        conclude_not_stored(task);
        return;
    }
    sw_nats_task_ask(task, "STREAM.MSG.GET", log->stream, hear_own_entry,
                     "{\"last_by_subj\":\"%s.log.%s.entry." SW_WRITER "\"}",
                     log->worker->settings.cluster, log->name, log->worker->writer);
}

static void hear_probe(sw_nats_task *task, json_t *reply);

/* Goes back from the stream's end, past the parts of appends that were cut short. */
static void probe(sw_nats_task *task)
{
    sw_nats_append *append = &task->log->append;
    if (append->probe > append->end && append->probe >= task->first) {
        sw_nats_task_ask(task, "STREAM.MSG.GET", task->log->stream, hear_probe,
                         "{\"seq\":%" PRIu64 "}", append->probe);
    } else {
        append->end = task->last;
        send_part(task);
    }
}

static void hear_probe(sw_nats_task *task, json_t *reply)
{
    const json_t *subject = json_object_get(json_object_get(reply, "message"), "subject");
    if (sw_nats_subject_is(task->log, json_string_value(subject), "entry")) {
        look_for_own_entry(task);
    } else if (sw_nats_error_code(reply) == JSNoMessageFoundErr ||
               !sw_nats_task_failed(task, reply)) {
        /* If it was an entry and has been dropped, the stream has grown, and the append fails. */
        task->log->append.probe--;
        probe(task);
    }
}

static void look_at_log(sw_nats_task *task)
{
    sw_nats_append *append = &task->log->append;
    if (append->after == SW_AFTER_ANY || append->after > task->last) {
        look_for_own_entry(task);
    } else {
        append->probe = task->last;
        probe(task);
    }
}

static void begin(sw_nats_task *task)
{
    const sw_nats_log *log = task->log;
    const sw_nats_append *append = &log->append;
    /* A large entry is not worth sending unless it is likely to be stored. */
    const bool hopeful = append->after == SW_AFTER_ANY || append->after == append->last_entry ||
                         append->bytes.size <= log->worker->part_bytes;
    if (log->inspected && hopeful && !append->in_doubt) {
        send_part(task);
    } else {
        sw_nats_task_inspect(task, look_at_log);
    }
}

void sw_nats_append_start(sw_nats_log *log, sw_letter *letter)
{
    sw_nats_append *append = &log->append;
    SW_ASSERT(!append->task.begin);
    append->bytes = letter->bytes;
    if (letter->release) {
        append->large = letter->object;
        letter->release = NULL;
    } else if (letter->bytes.size > 0) {
        append->small.size = 0;
        uint8_t *copy = sw_nats_need(sw_write_space(&append->small, letter->bytes.size));
        append->bytes.bytes = memcpy(copy, letter->bytes.bytes, letter->bytes.size);
    }
    append->after = append->end = letter->number;
    append->life = (sw_entry_life)letter->detail;
    append->serial = ++log->worker->serials;
    append->stored = append->first = 0;
    append->in_doubt = false;
    sw_nats_task_start(&append->task, begin);
}
