/* A recording's files by name. A file is made under a hidden name and takes the recording's only
 * once it can be resumed from, so a crash at any moment leaves a usable file or none. Whoever
 * writes a file holds a lock on it. */
#ifndef SW_REPLAY_FILE_FILES_H
#define SW_REPLAY_FILE_FILES_H

#include <limits.h>
#include <seaway/base.h>
#include <sys/types.h>

/* How often a step is tried whose folder or file may be taken away meanwhile. */
enum { SW_TRIES_AFTER_LOSS = 8 };

typedef struct sw_record_files {
    int folder;                 /* held open, so that the program may change directory */
    char folder_path[PATH_MAX]; /* absolute, or empty if the folder has no such path */
    mode_t folder_mode;
    char path[PATH_MAX]; /* as it was given */
    char name[NAME_MAX + 1], draft[NAME_MAX + 1];
    /* If the path is a symbolic link: its absolute path and its text. */
    char link[PATH_MAX], link_text[PATH_MAX];
} sw_record_files;

/* What becomes of a file that has the recording's name already. */
typedef enum sw_old_file {
    SW_REFUSE_OLD,
    SW_REPLACE_OLD,
    SW_ARCHIVE_OLD,  /* it is the recording's own, and becomes a numbered part */
    SW_SET_ASIDE_OLD /* it is not, and is kept as "run.swr.found-1" */
} sw_old_file;

typedef struct sw_file_name {
    char text[2 * NAME_MAX];
} sw_file_name;

/* Close `folder` even if it fails. */
sw_status sw_record_files_open(sw_record_files *files, const char *path, sw_error *error);

/* Fails unless the recording's path still leads to this open file. */
sw_status sw_record_files_check_named(const sw_record_files *files, int fd, sw_error *error);

/* "run.000007.swr" for "run.swr". */
sw_file_name sw_record_files_part_name(const sw_record_files *files, uint32_t number);

/* Fails unless a new recording may take the name. */
sw_status sw_record_files_check_free(const sw_record_files *files, bool overwrite, sw_error *error);

/* Opens the file that has the name, for writing, and locks it. */
sw_status sw_record_files_claim(const sw_record_files *files, int *fd, sw_error *error);

/* Creates the hidden file where the path now leads, and the folder too if that has gone. */
sw_status sw_record_files_draft(sw_record_files *files, int *fd, sw_error *error);
void sw_record_files_discard_draft(const sw_record_files *files);

/* Whether this open draft was deleted, moved or replaced, or the path no longer leads to its
 * folder. */
bool sw_record_files_lost_draft(const sw_record_files *files, int fd);

/* Gives the draft the name. An old file that is kept gets `number`, or the next one free; `kept`
 * is then its name, and is otherwise empty. */
sw_status sw_record_files_publish(const sw_record_files *files, sw_old_file old_file,
                                  uint32_t number, sw_file_name *kept, sw_error *error);

/* As `mkdir -p`, with each new name synced. A failure sets errno. */
bool sw_make_folders(const char *folder, mode_t mode);

/* Takes the writer's lock without waiting. The descriptor must be open for writing. */
bool sw_lock_file(int fd);

/* Whether a writer is known to hold the file. */
bool sw_is_locked(int fd);

/* Closes a descriptor unless it is -1, which it then becomes. */
void sw_close(int *fd);

/* Whether two paths name one file. */
bool sw_same_file(const char *a, const char *b);

/* SW_IO, as "path: cannot <verb>: <errno's text>". Leaves errno as it is. */
sw_status sw_fail_errno(sw_error *error, const char *path, const char *verb);

#endif
