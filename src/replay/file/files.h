/* A recording's files by name. A file is made under a hidden name and takes the recording's only
 * once it can be resumed from, so a crash at any moment leaves a usable file or none. Whoever
 * writes a file holds a lock on it. */
#ifndef SW_REPLAY_FILE_FILES_H
#define SW_REPLAY_FILE_FILES_H

#include <limits.h>
#include <seaway/base.h>

typedef struct sw_record_files {
    int folder; /* held open, so that the program may change directory */
    char path[PATH_MAX];
    char name[NAME_MAX + 1], draft[NAME_MAX + 1];
} sw_record_files;

/* What becomes of a file that has the recording's name already. */
typedef enum sw_old_file { SW_REFUSE_OLD, SW_REPLACE_OLD, SW_ARCHIVE_OLD } sw_old_file;

sw_status sw_record_files_open(sw_record_files *files, const char *path, sw_error *error);

/* Fails unless a new recording may take the name. */
sw_status sw_record_files_check_free(const sw_record_files *files, bool overwrite, sw_error *error);

/* Opens the file that has the name, for writing, and locks it. */
sw_status sw_record_files_claim(const sw_record_files *files, int *fd, sw_error *error);

sw_status sw_record_files_draft(const sw_record_files *files, int *fd, sw_error *error);
void sw_record_files_discard_draft(const sw_record_files *files);

/* Gives the draft the name. An old file is archived as number `old_part`, or the next one free. */
sw_status sw_record_files_publish(const sw_record_files *files, sw_old_file old_file,
                                  uint32_t old_part, sw_error *error);

/* Closes a descriptor unless it is -1, which it then becomes. */
void sw_close(int *fd);

/* Whether two paths name one file. */
bool sw_same_file(const char *a, const char *b);

/* SW_IO, as "path: cannot <verb>: <errno's text>". */
sw_status sw_fail_errno(sw_error *error, const char *path, const char *verb);

#endif
