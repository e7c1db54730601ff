/* A parcel: some bodies of one tick, as they pass between simulations. It mirrors them, or hands
 * them over, and is the same for the giver, the taker and any onlooker.
 *
 *   the version of this layout, the tick, the giver, its generation floor
 *   a territory that is given empty slots, or 0; and then the size and bytes of their runs
 *   each entry: ID, holder, flags, sw_body_record; the size and bytes of its values, if flagged;
 *               the size and bytes of the joints whose first body it is
 *   0, and then the state of the contacts of the bodies that are handed over, if any are */
#ifndef SW_SIM_SHARE_PARCEL_H
#define SW_SIM_SHARE_PARCEL_H

#include "sim/share/share.h"
#include "sim/store/body_record.h"

typedef struct sw_parcel_head {
    uint64_t tick;
    sw_territory from;
    uint64_t generation_floor;
    sw_territory gift_to;
    sw_reader gift; /* for each run, the slots since the last and its length */
} sw_parcel_head;

/* An entry with an empty record says that the body is no more, unless it is out of sight. */
enum {
    SW_PARCEL_HANDED = 1,   /* the slot is the holder's from now on */
    SW_PARCEL_JUMPED = 2,   /* in that tick */
    SW_PARCEL_TOUCHING = 4, /* a free step would not follow it */
    SW_PARCEL_VALUES = 8,
    SW_PARCEL_OUT_OF_SIGHT = 16,
    SW_PARCEL_ALL_FLAGS = 31
};

typedef struct sw_parcel_entry {
    sw_body_id id; /* 0 after the last */
    sw_territory holder;
    uint32_t flags;
    sw_reader values, joints;
    sw_body_record body;
} sw_parcel_entry;

void sw_parcel_write_head(const sw_parcel_head *head, sw_writer *writer);
void sw_parcel_write_entry(const sw_parcel_entry *entry, sw_writer *writer);
void sw_parcel_write_gone(sw_body_id id, sw_territory holder, uint32_t flags, sw_writer *writer);
void sw_parcel_write_end(sw_writer *writer);

/* The bytes are untrusted. SW_NOT_FOUND is for content that the world does not have yet. */
sw_status sw_parcel_read_head(sw_reader *reader, sw_parcel_head *head, sw_error *error);

/* 0 if its head cannot be read. */
uint64_t sw_parcel_tick(sw_reader parcel);

/* Reads all of one, to see whether it can be. */
sw_status sw_parcel_check(const sw_world *world, sw_reader reader, sw_error *error);

/* For a parcel that has passed that check: false after the last. */
bool sw_parcel_next(const sw_world *world, sw_reader *reader, sw_parcel_entry *entry);
bool sw_parcel_next_joint(sw_reader *joints, sw_joint_state *joint);

/* Each takes the run before, which starts zeroed. Reading gives false after the last. */
void sw_gift_add(sw_writer *gift, sw_slot_run *last, sw_slot_run run);
bool sw_gift_next(sw_reader *gift, sw_slot_run *run);

/* Makes entries of a simulation's bodies. Starts zeroed. */
typedef struct sw_parcel_maker {
    sw_sorter joints; /* by the slot of the first body */
    const sw_sim *indexed;
    uint64_t indexed_tick;
    sw_writer values, joint_bytes;
    bool failed; /* memory ran out */
} sw_parcel_maker;

void sw_parcel_maker_free(sw_parcel_maker *maker);

/* Describes a body, and writes its entry. */
void sw_parcel_maker_write(sw_parcel_maker *maker, const sw_sim *sim, uint32_t slot,
                           sw_territory holder, uint32_t flags, sw_writer *writer);

#endif
