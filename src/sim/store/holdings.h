/* Which territory holds each slot of a shared simulation: see sim/share/share.h. */
#ifndef SW_SIM_STORE_HOLDINGS_H
#define SW_SIM_STORE_HOLDINGS_H

#include "kernel/bounds.h"
#include "kernel/bytes.h"

/* From 1. A simulation of territory 0 holds nothing. */
typedef uint32_t sw_territory;

#define SW_FIRST_TERRITORY 1 /* starts with the scene, and every slot */
#define SW_MAX_TERRITORY 63

typedef struct sw_holdings {
    sw_territory territory;
    /* Slots that came from elsewhere have had no higher generation, and new bodies get one. */
    uint64_t generation_floor;
    uint8_t holders[SW_MAX_BODIES];

    /* The rest is neither saved nor hashed. */
    uint64_t digest;                          /* of `holders` */
    uint64_t foreign[SW_MAX_BODIES / 64 + 1]; /* a bit for each slot of another territory */
    uint32_t slots, bodies;                   /* that this territory holds */
    uint8_t promised[SW_MAX_BODIES]; /* the holders, once the parcels that wait have been opened */
    uint32_t heard[SW_MAX_BODIES];   /* the low bits of the tick when a mirror was last confirmed */
    uint64_t
        handed[SW_MAX_BODIES]; /* the giver's last tick, if it has come here or gone from here */
} sw_holdings;

struct sw_bodies;

/* Gives every slot to the first territory. False if memory ran out. */
bool sw_holdings_start(struct sw_bodies *bodies, sw_territory territory);

/* Slots that follow each other, up to but not including `end`. */
typedef struct sw_slot_run {
    uint32_t first, end;
} sw_slot_run;

/* Where the slots end that have the holder of the first, in `holders` or `promised`. */
uint32_t sw_holder_changes_at(const uint8_t *holders, sw_slot_run within);

void sw_holdings_set(struct sw_bodies *bodies, sw_slot_run slots, sw_territory holder);

uint64_t sw_holdings_digest(const sw_holdings *holdings);

/* The holders are stored in runs, and the first territory has all slots past the last. So the form
 * does not depend on SW_MAX_BODIES. Reading takes untrusted bytes, and gives false if memory ran
 * out. */
void sw_holdings_write(const sw_holdings *holdings, sw_writer *writer);
bool sw_holdings_read(struct sw_bodies *bodies, sw_reader *reader);

#endif
