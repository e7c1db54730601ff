/* Requests to JetStream, their retries, and the stream behind a log. */
#include <sodium.h>
#include <stdarg.h>

#include "server/cluster/nats_worker.h"

#define ANSWER_NS (2000 * SW_MS)
#define PAUSE_NS (100 * SW_MS)

void sw_nats_task_start(sw_nats_task *task, sw_nats_step *begin)
{
    *task = (sw_nats_task){.log = task->log, .begin = begin};
    sw_nats_task_service(task);
}

void sw_nats_task_stop(sw_nats_task *task)
{
    *task = (sw_nats_task){.log = task->log};
}

/* JetStream is silent while it starts or elects a leader, which is worth telling only if it lasts.
 */
static void note_silence(sw_nats_task *task)
{
    sw_nats_log *log = task->log;
    const uint64_t now_ns = log->worker->now_ns;
    task->failing_ns = task->failing_ns ? task->failing_ns : now_ns;
    if (now_ns - task->failing_ns >= ANSWER_NS) {
        sw_nats_trouble(log->worker, &log->told, "JetStream does not answer for the log \"%s\"",
                        log->name);
    }
}

void sw_nats_task_service(sw_nats_task *task)
{
    const sw_nats_worker *worker = task->log->worker;
    if (!task->begin || !worker->connection || worker->now_ns < task->due_ns) {
        return;
    }
    if (task->request) {
        task->request = 0;
        task->log->inspected = false;
        note_silence(task);
    }
    task->begin(task);
}

static void pause_task(sw_nats_task *task)
{
    task->log->inspected = false;
    task->due_ns = task->log->worker->now_ns + PAUSE_NS;
}

uint64_t sw_nats_task_expect(sw_nats_task *task, sw_nats_answer *answer)
{
    sw_nats_worker *worker = task->log->worker;
    task->answer = answer;
    task->due_ns = worker->now_ns + ANSWER_NS;
    return task->request = ++worker->serials;
}

void sw_nats_task_hear(sw_nats_task *task, natsMsg *reply)
{
    task->request = 0;
    const size_t size = (size_t)natsMsg_GetDataLength(reply);
    json_t *parsed = size > 0 ? json_loadb(natsMsg_GetData(reply), size, 0, NULL) : NULL;
    if (!parsed || sw_nats_error_code(parsed) == JSClusterNotAvailErr) {
        note_silence(task);
        pause_task(task);
    } else {
        task->answer(task, parsed);
    }
    json_decref(parsed);
}

void sw_nats_task_ask(sw_nats_task *task, const char *call, const char *stream,
                      sw_nats_answer *answer, const char *format, ...)
{
    char subject[SW_SUBJECT_SIZE], text[1024];
    snprintf(subject, sizeof subject, "$JS.API.%s.%s", call, stream);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sw_nats_send(task->log->worker, subject, answer ? sw_nats_task_expect(task, answer) : 0, NULL,
                 NULL, (sw_span){(const uint8_t *)text, strlen(text)});
}

uint64_t sw_nats_number(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int sw_nats_error_code(const json_t *reply)
{
    const json_t *error = json_object_get(reply, "error");
    const int code = (int)sw_nats_number(error, "err_code");
    return error && code == 0 ? -1 : code;
}

bool sw_nats_task_failed(sw_nats_task *task, const json_t *reply)
{
    const int code = sw_nats_error_code(reply);
    if (code == 0) {
        return false;
    }
    sw_nats_log *log = task->log;
    const char *words = text_of(json_object_get(reply, "error"), "description");
    if (code == JSInsufficientResourcesErr || code == JSStorageResourcesExceededErr ||
        code == JSAccountResourcesExceededErr || strstr(words, "no space") ||
        strstr(words, "maximum bytes")) {
        sw_nats_trouble(log->worker, &log->told,
                        "the broker's store is full, so the log \"%s\" waits for room (%s)",
                        log->name, words);
    } else {
        sw_nats_trouble(log->worker, &log->told,
                        "JetStream refuses a request for the log \"%s\" (%s)", log->name, words);
    }
    pause_task(task);
    return true;
}

size_t sw_nats_stored_bytes(const json_t *reply, uint8_t *bytes, size_t most)
{
    const char *data = text_of(json_object_get(reply, "message"), "data");
    size_t size = 0;
    const int failed = sodium_base642bin(bytes, most, data, strnlen(data, most / 3 * 4), NULL,
                                         &size, NULL, sodium_base64_VARIANT_ORIGINAL);
    return failed ? 0 : size;
}

bool sw_nats_stored_part(const json_t *reply, sw_part *part)
{
    uint8_t header[48];
    return sw_part_read((sw_span){header, sw_nats_stored_bytes(reply, header, sizeof header)},
                        part);
}

bool sw_nats_subject_is(const sw_nats_log *log, const char *subject, const char *kind)
{
    const size_t before = strlen(log->worker->settings.cluster) + strlen(log->name) + 6;
    return subject && strlen(subject) > before &&
           strncmp(subject + before, kind, strlen(kind)) == 0;
}

/* To go on would start a territory afresh beside the bodies that other nodes still have. */
static void wait_for_lost_log(sw_nats_task *task)
{
    sw_nats_log *log = task->log;
    sw_nats_trouble(
        log->worker, &log->told,
        "the broker has lost entries of the log \"%s\", so the cluster waits. It goes on if the "
        "store is put back as it was. Otherwise stop every node, and then start them on a backup "
        "of the store, or on an empty store to begin from the world file",
        log->name);
    pause_task(task);
}

static void hear_stream(sw_nats_task *task, json_t *reply);

static void ask_about_stream(sw_nats_task *task)
{
    sw_nats_task_ask(task, "STREAM.INFO", task->log->stream, hear_stream, "{}");
}

/* The duplicate window outlasts any connection that the broker has yet to find dead. */
static void create_stream(sw_nats_task *task)
{
    const sw_nats_log *log = task->log;
    const sw_nats_worker *worker = log->worker;
    sw_nats_task_ask(task, "STREAM.CREATE", log->stream, hear_stream,
                     "{\"name\":\"%s\",\"description\":\"Seaway log " SW_WRITER "\","
                     "\"subjects\":[\"%s.log.%s.>\"],\"storage\":\"file\",\"num_replicas\":%u,"
                     "\"duplicate_window\":%llu}",
                     log->stream, worker->writer, worker->settings.cluster, log->name,
                     worker->settings.replicas, SW_PARTS_LAST_NS);
}

static void hear_stream(sw_nats_task *task, json_t *reply)
{
    sw_nats_log *log = task->log;
    const int code = sw_nats_error_code(reply);
    if (code == JSStreamNotFoundErr) {
        (log->highest > 0 ? wait_for_lost_log : create_stream)(task);
        return;
    }
    if (code == JSStreamNameExistErr) {
        ask_about_stream(task);
        return;
    }
    if (sw_nats_task_failed(task, reply)) {
        return;
    }
    const json_t *state = json_object_get(reply, "state");
    char identity[sizeof log->identity];
    snprintf(identity, sizeof identity, "%s",
             text_of(json_object_get(reply, "config"), "description"));
    task->first = sw_nats_number(state, "first_seq");
    const uint64_t seen = task->last;
    task->last = sw_nats_number(state, "last_seq");
    if (task->last < seen || (log->highest > 0 && strcmp(identity, log->identity) != 0)) {
        wait_for_lost_log(task);
        return;
    }
    memcpy(log->identity, identity, sizeof identity);
    log->highest = task->last > log->highest ? task->last : log->highest;
    log->inspected = true;
    task->inspected(task);
}

void sw_nats_task_inspect(sw_nats_task *task, sw_nats_step *inspected)
{
    task->inspected = inspected;
    /* Later entries may be heard of before the answer comes. */
    task->last = task->log->highest;
    ask_about_stream(task);
}
