/* A read-only view of every body at one tick, whether simulated or read from a saved state. */
#ifndef SW_SIM_STORE_BODY_TABLE_H
#define SW_SIM_STORE_BODY_TABLE_H

#include "kernel/body/step.h"
#include "kernel/bounds.h"
#include "kernel/bytes.h"

typedef struct sw_slot {
    sw_body_id id; /* 0 while the slot is empty */
    const sw_model *model;
    const char *name;
    /* NULL for a body that has never needed one. The one that a step is making follows it. */
    sw_extension *extension;
    /* The last tick whose state a client could not have computed from the one before: the body
     * was spawned, commanded, touched or joined, or the same befell its carrier or a rider. */
    uint64_t disturbed_tick;
    uint64_t teleported_tick; /* or spawned */
    bool touching;            /* a contact or joint pushed it in the last step, or it sleeps */
    bool sheltered;           /* it spent the last step in another body's interior */
} sw_slot;

/* Parallel arrays by slot. */
typedef struct sw_body_table {
    const sw_slot *slots;
    const sw_body_state *states;
    const sw_step_report *reports;
    const sw_load *loads; /* of the last step; set only for some, such as sheltered bodies */
    uint32_t slot_count;
    uint32_t body_count;
    /* The low byte of the tick at which each slot was last disturbed or emptied, which is quicker
     * to look through than the slots. NULL if any may have been. */
    const uint8_t *change_marks;
} sw_body_table;

static inline sw_body sw_body_table_describe(const sw_body_table *table, uint32_t slot)
{
    return (sw_body){.id = table->slots[slot].id,
                     .name = table->slots[slot].name,
                     .state = table->states[slot],
                     .flotation = table->reports[slot].flotation};
}

#endif
