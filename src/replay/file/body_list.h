/* Every body's state at one tick, and the first difference between two such lists. */
#ifndef SW_REPLAY_FILE_BODY_LIST_H
#define SW_REPLAY_FILE_BODY_LIST_H

#include "kernel/body/state.h"
#include "replay/file/cursor.h"

typedef struct sw_listed_body {
    sw_body_id id;
    sw_body_state state;
    uint64_t extension; /* a hash of it; 0 if it is empty */
    char name[SW_NAME_SIZE];
} sw_listed_body;

/* In order of ID. Starts zeroed; free `at` when done. */
typedef SW_LIST_OF(sw_listed_body) sw_body_list;

typedef struct sw_body_difference {
    sw_body_id id; /* 0 if no body differs */
    char name[SW_NAME_SIZE];
    sw_state_difference first; /* the field is "exists" for a body that one side lacks */
    size_t body_count;         /* how many differ */
} sw_body_difference;

sw_status sw_body_list_take(sw_body_list *list, sw_body_table table, sw_error *error);

/* From the saved state that the cursor is at. */
sw_status sw_body_list_decode(sw_body_list *list, const sw_cursor *cursor, sw_error *error);

/* A tick's full detail, which leaves the names out. */
void sw_body_list_write(sw_writer *writer, sw_body_table table);
sw_status sw_body_list_read(sw_body_list *list, sw_reader detail, sw_error *error);

sw_body_difference sw_body_list_compare(const sw_body_list *a, const sw_body_list *b);

#endif
