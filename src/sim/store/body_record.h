/* All that lasts of one body but its ID, as saved states and parcels hold it: flags, its state and
 * extension, region and flotation, and then its name and cohesion group if it has them. */
#ifndef SW_SIM_STORE_BODY_RECORD_H
#define SW_SIM_STORE_BODY_RECORD_H

#include "content/world.h"
#include "sim/store/bodies.h"

typedef struct sw_body_record {
    const sw_model *model; /* NULL for an empty slot, of which nothing else is set */
    sw_body_state state;
    sw_flotation flotation;
    sw_region_id region;
    uint64_t cohesion;
    bool pinned, capsized, sunk;
    bool extended; /* `extension` is set */
    char name[SW_NAME_SIZE];
    sw_extension extension;
} sw_body_record;

void sw_body_record_of(const sw_bodies *bodies, uint32_t slot, sw_body_record *record);

void sw_body_record_write(const sw_body_record *record, sw_writer *writer);

/* The bytes are untrusted. */
sw_status sw_body_record_read(const sw_world *world, sw_reader *reader, sw_body_record *record,
                              sw_error *error);

/* Gives the body in a slot all but the record's name and state. False if memory ran out. */
bool sw_body_record_apply(const sw_body_record *record, sw_bodies *bodies, uint32_t slot);

/* The error for a reader that has failed. */
sw_status sw_fail_damaged(const sw_reader *reader, sw_error *error);

#endif
