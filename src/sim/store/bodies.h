/* The table of bodies: parallel arrays by slot. */
#ifndef SW_SIM_STORE_BODIES_H
#define SW_SIM_STORE_BODIES_H

#include "kernel/assert.h"
#include "kernel/sort.h"
#include "sim/store/body_table.h"
#include "sim/store/holdings.h"
#include "sim/store/regions.h"

/* Leaves a slot room for as many bodies again before its IDs reach 2^53. */
#define SW_MAX_GENERATION (1ULL << (52 - SW_SLOT_BITS))

/* What is kept of a slot beside its body's state. Clients are sent none of it. */
typedef struct sw_body_meta {
    uint64_t generation; /* of the last body in the slot */
    uint64_t name_hash;
    uint64_t cohesion; /* the hash of its group's name, or 0 */
    sw_region_id region;
    uint32_t joint_count;
    uint32_t rider_count;
    bool pinned;
    bool capsized, sunk; /* an event has said so; saved, but no step depends on them */
    /* The rest is neither hashed nor saved. */
    bool loaded;       /* its entry in `loads` counts for this step */
    bool walking;      /* sw_person_step moves it in this step */
    bool warned_split; /* SW_EVENT_JOINT_SPLIT has named it */
} sw_body_meta;

typedef struct sw_bodies {
    sw_slot *slots;
    sw_body_meta *meta;
    sw_body_state *states;
    sw_body_state *next; /* what the step in progress makes of them */
    sw_step_report *reports;
    sw_load *loads;
    uint8_t *change_marks; /* see sw_body_table */
    size_t capacity;
    uint32_t slot_count, count;
    uint64_t taken[(1U << SW_SLOT_BITS) / 64]; /* a bit for each slot */
    sw_holdings *holdings;                     /* NULL unless the world is shared */
    /* New bodies get generations above it. It is saved, and enters the hash by their IDs. */
    uint64_t skipped_generation;
    uint64_t next_tick;  /* that of `next`: the first to show a change that is made now */
    uint64_t lost_count; /* bodies that have left the world or gone non-finite, in all */
    bool emptied;        /* a slot has been, since the broad phase last looked */
    bool spans_stale;    /* one came, went, jumped or changed its model: see sw_pose_span */

    /* Lists of slots, which sw_bodies_list brings up to date once `lists_stale` is set. */
    bool lists_stale;
    sw_sorter uncarried; /* by model, as the kernel likes them */
    sw_sorter riders;    /* by ID */
    sw_sorter people;    /* those whose models walk, by slot */
    sw_sorter cohering;  /* by cohesion group */
    sw_sorter vessels;   /* those that have interiors or an extension, by slot */
} sw_bodies;

void sw_bodies_free(sw_bodies *bodies);

/* Makes room for so many slots. False if memory ran out. */
bool sw_bodies_reserve(sw_bodies *bodies, size_t slots);

/* Lengthens the table to at least `slot_count` with empty slots. False if memory ran out. */
bool sw_bodies_extend(sw_bodies *bodies, uint32_t slot_count);

static inline bool sw_bodies_is_occupied(const sw_bodies *bodies, uint32_t slot)
{
    return slot < bodies->slot_count && bodies->slots[slot].id != 0;
}

/* Whether a slot is this simulation's own. */
static inline bool sw_bodies_holds(const sw_bodies *bodies, uint32_t slot)
{
    return !bodies->holdings || bodies->holdings->holders[slot] == bodies->holdings->territory;
}

/* The lowest empty slot that is held here, perhaps past the table's end; or SW_MAX_BODIES. */
uint32_t sw_bodies_vacancy(const sw_bodies *bodies);

/* The highest generation that has been given or skipped. */
uint64_t sw_bodies_highest_generation(const sw_bodies *bodies);

/* That which a new body's generation must be above, in any slot. */
uint64_t sw_bodies_generation_floor(const sw_bodies *bodies);

/* Puts a body in an empty slot, under the next generation. False if memory ran out. */
bool sw_bodies_add(sw_bodies *bodies, uint32_t slot, const sw_model *model,
                   const sw_body_state *state, const char *name);

/* The same for a body that has its ID already. */
bool sw_bodies_add_as(sw_bodies *bodies, sw_body_id id, const sw_model *model,
                      const sw_body_state *state, const char *name);

/* Gives a body an empty extension, unless it has one. False if memory ran out. */
bool sw_bodies_give_extension(sw_bodies *bodies, uint32_t slot);

/* The states and extensions that the step has made become the present ones. */
void sw_bodies_advance(sw_bodies *bodies);

/* Whether the step in progress has changed a body's extension. */
bool sw_bodies_extension_changes(const sw_bodies *bodies, uint32_t slot);

void sw_bodies_remove(sw_bodies *bodies, uint32_t slot);

/* The slot of a living body, or SW_NONE. */
uint32_t sw_bodies_find(const sw_bodies *bodies, sw_body_id id);

/* The same, with an error. */
sw_status sw_bodies_need(const sw_bodies *bodies, sw_body_id id, uint32_t *slot, sw_error *error);
sw_status sw_fail_no_body(sw_error *error, sw_body_id id);
sw_status sw_fail_no_vacancy(const sw_bodies *bodies, sw_error *error);

/* False if memory ran out. */
bool sw_bodies_list(sw_bodies *bodies);

/* The body's load for this step, to add to. */
sw_load *sw_bodies_load(sw_bodies *bodies, uint32_t slot);

/* A name as a number, which is 0 only for "". */
uint64_t sw_name_hash(const char *name);

/* The hash of a cohesion group's name, in the Unicode spelling that the group already has. */
uint64_t sw_bodies_cohesion_group(const sw_bodies *bodies, const char *name);

/* Notes that clients cannot compute the body's state at the next tick. */
static inline void sw_bodies_disturb(sw_bodies *bodies, uint32_t slot)
{
    SW_ASSERT(slot < bodies->slot_count);
    bodies->slots[slot].disturbed_tick = bodies->next_tick;
    bodies->change_marks[slot] = (uint8_t)bodies->next_tick;
}

static inline bool sw_bodies_is_disturbed(const sw_bodies *bodies, uint32_t slot)
{
    return bodies->slots[slot].disturbed_tick == bodies->next_tick;
}

/* Notes that the body appears or jumps at the next tick, so that nobody blends its poses. */
static inline void sw_bodies_note_jump(sw_bodies *bodies, uint32_t slot)
{
    sw_bodies_disturb(bodies, slot);
    bodies->slots[slot].teleported_tick = bodies->next_tick;
    bodies->spans_stale = true;
}

/* The kernel's job for the step in progress. */
static inline sw_step_job sw_bodies_job(const sw_bodies *bodies, uint32_t slot)
{
    SW_ASSERT(slot < bodies->slot_count && bodies->slots[slot].id != 0);
    sw_extension *extension = bodies->slots[slot].extension;
    return (sw_step_job){.model = bodies->slots[slot].model,
                         .from = &bodies->states[slot],
                         .load = bodies->meta[slot].loaded ? &bodies->loads[slot] : NULL,
                         .to = &bodies->next[slot],
                         .report = &bodies->reports[slot],
                         .extension = extension,
                         .next_extension = extension ? extension + 1 : NULL};
}

static inline sw_body_table sw_bodies_table(const sw_bodies *bodies)
{
    return (sw_body_table){bodies->slots,      bodies->states, bodies->reports,     bodies->loads,
                           bodies->slot_count, bodies->count,  bodies->change_marks};
}

static inline sw_body sw_bodies_describe(const sw_bodies *bodies, uint32_t slot)
{
    const sw_body_table table = sw_bodies_table(bodies);
    return sw_body_table_describe(&table, slot);
}

#endif
