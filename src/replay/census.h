/* Every body's state at one tick, and the first difference between two such lists. */
#ifndef SW_REPLAY_CENSUS_H
#define SW_REPLAY_CENSUS_H

#include <seaway/sim.h>

#include "kernel/body/state.h"

typedef struct sw_census_entry {
    sw_body_id id;
    sw_body_state state;
    uint64_t extension; /* a hash of it; 0 if it is empty */
    char name[SW_NAME_SIZE];
} sw_census_entry;

/* Starts zeroed; free `bodies` when done. They are in order of ID. */
typedef struct sw_census {
    sw_census_entry *bodies;
    size_t count, capacity;
} sw_census;

typedef struct sw_body_difference {
    sw_body_id id; /* 0 if no body differs */
    char name[SW_NAME_SIZE];
    sw_state_difference first; /* the field is "exists" for a body that one side lacks */
    size_t body_count;         /* how many differ */
} sw_body_difference;

sw_status sw_census_take(sw_census *census, const sw_sim *sim, sw_error *error);

/* A tick's full detail, which leaves the names out. */
void sw_census_write(sw_writer *writer, const sw_sim *sim);
sw_status sw_census_read(sw_census *census, sw_reader detail, sw_error *error);

sw_body_difference sw_census_compare(const sw_census *a, const sw_census *b);

#endif
