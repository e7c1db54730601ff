/* Commands wait here for their tick, and each gets a result. */
#ifndef SW_SIM_COMMANDS_QUEUE_H
#define SW_SIM_COMMANDS_QUEUE_H

#include <seaway/sim.h>

#include "kernel/keymap.h"
#include "sim/access.h"
#include "sim/commands/aboard.h"
#include "sim/commands/copies.h"

#define SW_MAX_WAITING_COMMANDS 200000
#define SW_MAX_WAITING_CONTENT (256U << 20) /* bytes */

typedef struct sw_waiting {
    sw_command command; /* owns the content that it defines, or its value's text */
    uint64_t ticket;
    bool first; /* it runs before those that are not */
} sw_waiting;

/* The IDs that are promised for the coming tick. */
typedef struct sw_reservations {
    uint32_t unused;     /* how many no command has taken yet */
    uint32_t next_slot;  /* no lower one is both empty and unpromised */
    uint64_t generation; /* that new bodies' must be above */
    sw_joint_id joint;   /* the highest */
} sw_reservations;

typedef struct sw_command_queue {
    SW_LIST_OF(sw_waiting) waiting; /* by ticket */
    size_t waiting_content;
    sw_copies copies;
    uint64_t last_ticket;
    uint64_t refused; /* commands that changed nothing, in all */
    sw_reservations reserved;
    sw_command_translator *translate;
    void *translator_user;
    sw_sorter due;
    SW_LIST_OF(sw_result) results;
    SW_LIST_OF(sw_result) added; /* see sw_sim_add_result */
    sw_keymap listed;            /* scratch for a parcel */
    SW_LIST_OF(uint32_t) groups; /* scratch for a teleport: sets of joined slots */
    sw_aboard cargo;
} sw_command_queue;

/* Runs the commands of the coming tick. False, with none run, if memory ran out. */
bool sw_command_queue_run(sw_sim *sim);

/* The command that passes over every ID that is still promised. */
sw_command sw_reservations_skip(const sw_sim *sim);

void sw_command_queue_free(sw_command_queue *queue);

#endif
