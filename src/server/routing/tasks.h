/* Tasks: the calls that this server has been sent, until it has answered them. */
#ifndef SW_SERVER_ROUTING_TASKS_H
#define SW_SERVER_ROUTING_TASKS_H

#include "server/routing/calls.h"

typedef enum sw_task_stage {
    SW_TASK_WAITING,
    SW_TASK_GIVEN, /* to the simulation, for the coming step */
    SW_TASK_DONE,  /* its result has yet to be sent */
    SW_TASK_OVER
} sw_task_stage;

typedef struct sw_task {
    sw_call_head head;
    sw_writer payload;
    sw_pipe *pipe; /* NULL once it is lost */
    uint64_t run;  /* among all nodes' */
    uint64_t came_ns;
    sw_task_stage stage;
    sw_result result;
} sw_task;

/* Starts zeroed. */
typedef struct sw_tasks {
    SW_LIST_OF(sw_task);    /* as they came */
    sw_keymap sent_back[2]; /* runs, the newer first */
    uint64_t turned_ns;     /* when the older were last forgotten */
    bool due;               /* some have come since the last review */
    sw_keymap stalled;      /* scratch: runs */
    sw_sorter ready;        /* by tick; once they are given, by ticket */
} sw_tasks;

void sw_tasks_free(sw_tasks *tasks);

void sw_tasks_hear_call(sw_routing *routing, sw_pipe *from, sw_reader *frame);
void sw_tasks_hear_cancel(sw_routing *routing, const sw_pipe *from, sw_reader *frame);
void sw_tasks_lose(sw_tasks *tasks, const sw_pipe *pipe);

/* Sends back those that are not for this node, and lists those that are ready. */
void sw_tasks_review(sw_routing *routing);

/* Around a step: gives those that are ready, and takes their results. */
void sw_tasks_give(sw_routing *routing);
void sw_tasks_collect(sw_routing *routing);

/* Sends the results that need wait no longer. */
void sw_tasks_answer(sw_routing *routing);

#endif
