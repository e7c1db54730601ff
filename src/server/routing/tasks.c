#include "server/routing/state.h"
#include "sim/share/anywhere.h"

#define HANDOVER_NS                                                                                \
    (SW_SECOND_NS / 4) /* for which a body that is on its way here is waited for                   \
                        */
#define MIRROR_NS SW_SECOND_NS
#define NEWS_NS (SW_SECOND_NS / 10) /* by which the commons may reach one node after another */

void sw_tasks_free(sw_tasks *tasks)
{
    SW_EACH (sw_task, task, tasks->at, tasks->capacity) {
        free(task->payload.bytes);
    }
    free(tasks->at);
    free(tasks->sent_back[0].cells);
    free(tasks->sent_back[1].cells);
    free(tasks->stalled.cells);
    free(tasks->ready.at);
}

static bool send_result(sw_routing *routing, sw_pipe *pipe, uint64_t serial,
                        const sw_result *result)
{
    sw_writer *frame = sw_begin_frame(routing, SW_FRAME_RESULT);
    sw_write_varint(frame, serial);
    sw_write_varint(frame, result->tick);
    sw_write_varint(frame, result->id);
    sw_write_error(frame, &result->error);
    return sw_pipe_send(pipe, frame);
}

void sw_tasks_hear_call(sw_routing *routing, sw_pipe *from, sw_reader *frame)
{
    sw_tasks *tasks = &routing->tasks;
    sw_call_head head;
    sw_call_head_read(frame, &head);
    const sw_span payload = sw_read_span(frame);
    if (frame->failed) {
        return;
    }
    if (tasks->count == SW_MAX_CALLS || !SW_LIST_ROOM(*tasks, 1)) {
        sw_result refusal = {0};
        sw_error_set(&refusal.error, SW_LIMIT, "node \"%s\" has too much from other nodes waiting",
                     sw_node_self(routing->node)->name);
        send_result(routing, from, head.serial, &refusal);
        return;
    }
    sw_task *task = &tasks->at[tasks->count++];
    *task = (sw_task){head,
                      sw_writer_emptied(task->payload),
                      from,
                      sw_key_mix(sw_key_mix(from->node, from->term), head.run),
                      sw_routing_now(routing),
                      .stage = SW_TASK_WAITING};
    if (payload.size > 0) {
        sw_write_bytes(&task->payload, payload.bytes, payload.size);
    }
    tasks->due = true;
}

void sw_tasks_hear_cancel(sw_routing *routing, const sw_pipe *from, sw_reader *frame)
{
    const uint64_t serial = sw_read_varint(frame);
    SW_LIST_EACH (sw_task, task, routing->tasks) {
        if (task->pipe == from && task->head.serial == serial && task->stage == SW_TASK_WAITING) {
            sw_error_set(&task->result.error, SW_FORBIDDEN, "it was cancelled");
            task->stage = SW_TASK_DONE;
        }
    }
}

void sw_tasks_lose(sw_tasks *tasks, const sw_pipe *pipe)
{
    SW_LIST_EACH (sw_task, task, *tasks) {
        task->pipe = task->pipe != pipe ? task->pipe : NULL;
    }
}

static void send_back(sw_routing *routing, sw_task *task, sw_territory guess)
{
    sw_writer *frame = sw_begin_frame(routing, SW_FRAME_REDIRECT);
    sw_write_varint(frame, task->head.serial);
    sw_write_varint(frame, guess);
    if (task->pipe) {
        sw_pipe_send(task->pipe, frame);
    }
    (void)sw_keymap_put(&routing->tasks.sent_back[0], task->run, 0);
    task->stage = SW_TASK_OVER;
}

static bool was_sent_back(const sw_tasks *tasks, uint64_t run)
{
    return sw_keymap_get(&tasks->sent_back[0], run) != SW_NONE ||
           sw_keymap_get(&tasks->sent_back[1], run) != SW_NONE;
}

/* If no mirror comes, the simulation will say that there is no such body. */
static bool awaits_mirror(sw_routing *routing, const sw_task *task)
{
    const sw_body_id other = task->head.other;
    if (other == 0 || sw_sim_holds(routing->sim, other)) {
        return false;
    }
    sw_node_want_body(routing->node, other);
    return !sw_sim_has_body(routing->sim, other) &&
           sw_routing_now(routing) - task->came_ns < MIRROR_NS;
}

/* One that has left again already never shows. */
static bool awaits_newcomer(sw_routing *routing, const sw_task *task)
{
    size_t count;
    return task->head.newcomer != 0 && !sw_players_find(routing, task->head.newcomer, &count) &&
           sw_routing_now(routing) - task->came_ns < NEWS_NS;
}

/* False if those behind it in its run must wait too. */
static bool review(sw_routing *routing, uint32_t index)
{
    sw_tasks *tasks = &routing->tasks;
    sw_task *task = &tasks->at[index];
    const sw_call_head *head = &task->head;
    const sw_territory holder = sw_target_holder(routing, head);
    const uint64_t waited_ns = sw_routing_now(routing) - task->came_ns;
    if (!sw_node_may_act(routing->node) || was_sent_back(tasks, task->run) ||
        waited_ns > sw_routing_patience(routing)) {
        send_back(routing, task, holder);
        return true;
    }
    if (head->target != SW_TARGET_NODE &&
        (holder == 0 || holder != sw_sim_territory(routing->sim))) {
        /* Two nodes each say that the other holds a body while it is between them. */
        if (holder != 0 && holder == head->via && waited_ns < HANDOVER_NS) {
            return false;
        }
        send_back(routing, task, holder);
        return true;
    }
    if (head->kind == SW_CALL_RELOAD) { /* its commands must be in time for the next sweep */
        task->result.tick = sw_sim_tick(routing->sim);
        task->result.error.status = sw_carry_out_reload(routing, &task->result.error);
        task->stage = SW_TASK_DONE;
        return true;
    }
    /* The rules do not hear of a closing tick. */
    const bool is_ready = !(routing->server->closing && head->kind == SW_CALL_EVENT) &&
                          !awaits_mirror(routing, task) && !awaits_newcomer(routing, task) &&
                          head->items <= sw_world_item_count(sw_sim_world(routing->sim));
    return head->tick > sw_sim_tick(routing->sim) + 1 ||
           (is_ready && sw_sorter_add(&tasks->ready, head->tick, index));
}

static void forget_old_runs(sw_routing *routing)
{
    sw_tasks *tasks = &routing->tasks;
    if (sw_routing_now(routing) - tasks->turned_ns > sw_routing_patience(routing)) {
        sw_keymap older = tasks->sent_back[1];
        sw_keymap_clear(&older);
        tasks->sent_back[1] = tasks->sent_back[0];
        tasks->sent_back[0] = older;
        tasks->turned_ns = sw_routing_now(routing);
    }
}

void sw_tasks_review(sw_routing *routing)
{
    sw_tasks *tasks = &routing->tasks;
    tasks->due = false;
    tasks->ready.count = 0;
    if (tasks->count == 0) {
        return;
    }
    forget_old_runs(routing);
    sw_keymap_clear(&tasks->stalled);
    for (uint32_t i = 0; i < tasks->count; i++) {
        const uint64_t run = tasks->at[i].run;
        if (tasks->at[i].stage == SW_TASK_WAITING &&
            sw_keymap_get(&tasks->stalled, run) == SW_NONE && !review(routing, i) &&
            !sw_keymap_put(&tasks->stalled, run, 0)) {
            return;
        }
    }
}

static sw_status carry_out(sw_routing *routing, sw_task *task, sw_error *error)
{
    if (task->payload.failed) {
        return sw_fail_memory(error);
    }
    return task->head.kind == SW_CALL_COMMAND ? sw_carry_out_command(routing, task, error)
                                              : sw_carry_out_event(routing, task, error);
}

/* Those that are late keep the order of the ticks that they were meant for. */
void sw_tasks_give(sw_routing *routing)
{
    sw_tasks *tasks = &routing->tasks;
    sw_tasks_review(routing);
    sw_sorter_sort(&tasks->ready);
    size_t given = 0;
    for (size_t i = 0; i < tasks->ready.count; i++) {
        const uint32_t index = tasks->ready.at[i].index;
        sw_task *task = &tasks->at[index];
        sw_result *result = &task->result;
        result->tick = sw_sim_tick(routing->sim) + 1;
        result->error.status = carry_out(routing, task, &result->error);
        task->stage = result->ticket != 0 ? SW_TASK_GIVEN : SW_TASK_DONE;
        if (task->stage == SW_TASK_GIVEN) {
            tasks->ready.at[given++] = (sw_keyed){result->ticket, index};
        }
    }
    tasks->ready.count = given;
}

void sw_tasks_collect(sw_routing *routing)
{
    const sw_sorter *given = &routing->tasks.ready;
    size_t count;
    const sw_result *results = sw_sim_results(routing->sim, &count);
    for (size_t i = 0; i < count && given->count > 0; i++) {
        const sw_keyed *found =
            bsearch(&results[i].ticket, given->at, given->count, sizeof *found, sw_compare_keys);
        if (found) {
            routing->tasks.at[found->index].result = results[i];
            routing->tasks.at[found->index].stage = SW_TASK_DONE;
        }
    }
}

void sw_tasks_answer(sw_routing *routing)
{
    sw_tasks *tasks = &routing->tasks;
    const uint64_t stored = sw_node_durable_tick(routing->node, routing->sim);
    size_t kept = 0;
    SW_LIST_EACH (sw_task, task, *tasks) {
        const sw_result *result = &task->result;
        const bool is_safe =
            !task->head.durable || result->error.status != SW_OK || result->tick <= stored;
        if (task->stage == SW_TASK_DONE &&
            (!task->pipe ||
             (is_safe && send_result(routing, task->pipe, task->head.serial, result)))) {
            task->stage = SW_TASK_OVER;
        }
        if (task->stage != SW_TASK_OVER) {
            SW_LIST_KEEP(*tasks, kept, task);
        }
    }
    tasks->count = kept;
}
