/* A tick's commands, with the IDs that they made. */
#ifndef SW_REPLAY_FILE_COMMAND_LOG_H
#define SW_REPLAY_FILE_COMMAND_LOG_H

#include "replay/file/derived_ids.h"

/* The section SW_RECORDED_IDS, from the results of a step. */
void sw_made_ids_write(const sw_result *results, size_t count, sw_writer *writer);

typedef struct sw_logged_command {
    sw_command command;
    uint64_t id;  /* the body, joint or content that it made, or 0 */
    bool guessed; /* the file does not hold that ID, and nothing in it confirms it */
} sw_logged_command;

/* Starts zeroed. */
typedef struct sw_command_log {
    SW_LIST_OF(sw_logged_command);
    sw_derived_ids derived;
} sw_command_log;

/* Lists the commands of the cursor's entry. They last as long as that does. */
sw_status sw_command_log_read(sw_command_log *log, const sw_cursor *cursor, sw_error *error);

/* Appends the section SW_RECORDED_IDS, unless it would be empty or hold a guess. */
void sw_command_log_write_ids(const sw_command_log *log, sw_writer *writer);

void sw_command_log_free(sw_command_log *log);

/* Where a command names a body or a joint: the offset of a uint64_t that is not 0. */
typedef struct sw_id_place {
    size_t offset;
    bool is_joint;
} sw_id_place;

typedef struct sw_id_places {
    sw_id_place at[8];
    size_t count;
} sw_id_places;

sw_id_places sw_command_id_places(const sw_command *command);

static inline uint64_t sw_command_id_at(const sw_command *command, sw_id_place place)
{
    return sw_load_uint((const uint8_t *)command + place.offset, 8);
}

#endif
