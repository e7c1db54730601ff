/* Following a log, through a consumer that pushes its stream in order. At any doubt a new consumer
 * starts after the last message that was heard. */
#include <stdlib.h>

#include "server/cluster/nats_worker.h"

#define HEARTBEAT_NS (500 * SW_MS)
#define SILENCE_NS (4 * HEARTBEAT_NS)

enum { IDLE_BEATS_AT_END = 4 };

static void tell_end(sw_nats_log *log)
{
    sw_nats_follow *follow = &log->follow;
    /* A message that a full store took back leaves a sequence that never comes. */
    if (!follow->told_end &&
        (follow->cursor >= follow->goal || follow->idle_beats >= IDLE_BEATS_AT_END)) {
        follow->told_end = true;
        sw_mailbox_post(
            log->worker->heard,
            (sw_letter){.kind = SW_HEARD_END, .name = log->name, .detail = follow->tag});
    }
}

void sw_nats_follow_drop_consumer(sw_nats_follow *follow)
{
    natsSubscription_Destroy(follow->subscription);
    follow->subscription = NULL;
    follow->inbox = 0;
}

static void note_life(sw_nats_task *task)
{
    task->failing_ns = 0;
    task->due_ns = task->log->worker->now_ns + SILENCE_NS;
}

static void hear_consumer(sw_nats_task *task, json_t *reply)
{
    if (sw_nats_task_failed(task, reply)) {
        sw_nats_follow_drop_consumer(&task->log->follow);
    } else {
        note_life(task);
    }
}

static void create_consumer(sw_nats_task *task)
{
    sw_nats_log *log = task->log;
    sw_nats_worker *worker = log->worker;
    sw_nats_follow *follow = &log->follow;
    if (!follow->has_goal) {
        follow->has_goal = true;
        follow->goal = task->last;
    }
    follow->inbox = ++worker->serials;
    follow->delivered = follow->idle_beats = 0;
    tell_end(log);

    char subject[SW_SUBJECT_SIZE], target[SW_SUBJECT_SIZE];
    snprintf(follow->consumer, sizeof follow->consumer, SW_WRITER "-%" PRIu64, worker->writer,
             follow->inbox);
    snprintf(subject, sizeof subject, "%s%" PRIu64 ".log", worker->inbox, follow->inbox);
    snprintf(target, sizeof target, "%s.%s", log->stream, follow->consumer);
    follow->subscription = sw_nats_subscribe(worker, subject);
    sw_nats_task_ask(
        task, "CONSUMER.CREATE", target, hear_consumer,
        "{\"stream_name\":\"%s\",\"config\":{\"name\":\"%s\",\"deliver_subject\":\"%s\","
        "\"deliver_policy\":\"by_start_sequence\",\"opt_start_seq\":%" PRIu64 ","
        "\"ack_policy\":\"none\",\"max_deliver\":1,\"flow_control\":true,"
        "\"idle_heartbeat\":%llu,\"mem_storage\":true,\"num_replicas\":1}}",
        log->stream, follow->consumer, subject, follow->cursor + 1, HEARTBEAT_NS);
}

static void begin(sw_nats_task *task)
{
    sw_nats_follow_drop_consumer(&task->log->follow);
    sw_nats_task_inspect(task, create_consumer);
}

void sw_nats_follow_stop(sw_nats_log *log)
{
    sw_nats_follow_drop_consumer(&log->follow);
    sw_assembler_clear(&log->follow.assembler);
    log->follow = (sw_nats_follow){.task.log = log};
}

void sw_nats_follow_start(sw_nats_log *log, uint64_t tag)
{
    sw_nats_follow_stop(log);
    log->follow.tag = tag;
    sw_nats_task_start(&log->follow.task, begin);
}

/* Its reply subject ends: CONSUMER.DELIVERIES.STREAM_SEQUENCE.CONSUMER_SEQUENCE and more. */
static bool read_sequences(const sw_nats_follow *follow, const char *reply, uint64_t numbers[3])
{
    const char *at = follow->inbox ? strstr(reply, follow->consumer) : NULL;
    if (!at) {
        return false;
    }
    at += strlen(follow->consumer);
    for (size_t i = 0; i < 3; i++) {
        if (*at != '.') {
            return false;
        }
        char *end;
        numbers[i] = strtoull(at + 1, &end, 10);
        at = end;
    }
    return true;
}

bool sw_nats_follow_hear(sw_nats_log *log, natsMsg *message)
{
    sw_nats_follow *follow = &log->follow;
    uint64_t numbers[3];
    if (!read_sequences(follow, natsMsg_GetReply(message), numbers)) {
        return false;
    }
    if (numbers[2] != ++follow->delivered) {
        sw_nats_task_start(&follow->task, begin);
        return true;
    }
    note_life(&follow->task);
    follow->idle_beats = 0;
    if (numbers[1] > follow->cursor) {
        follow->cursor = numbers[1];
        log->highest = follow->cursor > log->highest ? follow->cursor : log->highest;
        sw_nats_assemble(log->worker, &follow->assembler, message,
                         (sw_letter){.kind = SW_HEARD_ENTRY,
                                     .name = log->name,
                                     .number = follow->cursor,
                                     .detail = follow->tag});
        tell_end(log);
    }
    return true;
}

/* A heartbeat, or a question whether we keep up. */
void sw_nats_follow_hear_status(sw_nats_log *log, natsMsg *message)
{
    sw_nats_follow *follow = &log->follow;
    const char *last = NULL, *answer_to = natsMsg_GetReply(message);
    natsMsgHeader_Get(message, "Nats-Last-Consumer", &last);
    if (!answer_to) {
        natsMsgHeader_Get(message, "Nats-Consumer-Stalled", &answer_to);
    }
    if (last && strtoull(last, NULL, 10) != follow->delivered) {
        sw_nats_task_start(&follow->task, begin);
    } else if (answer_to) {
        sw_nats_send(log->worker, answer_to, 0, NULL, NULL, (sw_span){0});
        note_life(&follow->task);
    } else if (last) {
        follow->idle_beats++;
        note_life(&follow->task);
        tell_end(log);
    }
}
