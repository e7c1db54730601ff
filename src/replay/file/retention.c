#include "replay/file/retention.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "kernel/error.h"
#include "kernel/list.h"
#include "kernel/sort.h"
#include "replay/file/input.h"
#include "sim/support/clock.h"

enum { LONGEST_PAUSE_SECONDS = 60 };

typedef struct part {
    uint64_t order; /* its place in the session */
    uint32_t number;
    uint64_t size, age_seconds;
} part;

typedef SW_LIST_OF(part) part_list;

/* The number that gives exactly this name, if any does. */
static bool parse_number(const sw_record_files *files, const char *name, uint32_t *number)
{
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        *number = (uint32_t)strtoul(dot + 1, NULL, 10);
        if (strcmp(name, sw_record_files_part_name(files, *number).text) == 0) {
            return true;
        }
    }
    return false;
}

bool sw_find_numbered_part(const char *path, sw_file_name *name)
{
    sw_record_files files;
    struct dirent **entries = NULL;
    const int count = sw_record_files_open(&files, path, NULL) == SW_OK
                          ? scandirat(files.folder, ".", &entries, NULL, NULL)
                          : 0;
    uint32_t highest = 0;
    for (int i = 0; i < count; i++) {
        uint32_t number;
        if (parse_number(&files, entries[i]->d_name, &number) && number > highest) {
            highest = number;
            *name = sw_record_files_part_name(&files, number);
        }
        free(entries[i]);
    }
    free(entries);
    sw_close(&files.folder);
    return highest > 0;
}

static bool read_head(int fd, uint64_t size, sw_recording_head *head)
{
    sw_chunk_input input = {.fd = fd, .size = size, .path = ""};
    uint32_t version;
    sw_chunk chunk;
    sw_reader payload = {0};
    const bool loaded = sw_input_preamble(&input, &version, NULL) == SW_OK &&
                        sw_input_load(&input, SW_PREAMBLE_BYTES, &chunk, NULL) == SW_OK &&
                        chunk.kind == SW_CHUNK_HEAD &&
                        sw_input_unpack(&input, SW_PREAMBLE_BYTES, &chunk, &payload, NULL) == SW_OK;
    if (loaded) {
        sw_head_read(&payload, head);
    }
    sw_input_free(&input);
    return loaded && !payload.failed;
}

bool sw_peek_head(const char *path, sw_recording_head *head)
{
    struct stat file;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const bool found = fd >= 0 && fstat(fd, &file) == 0 && S_ISREG(file.st_mode) &&
                       read_head(fd, (uint64_t)file.st_size, head);
    sw_close(&fd);
    return found;
}

/* A file that names no session cannot be told from another session's. */
static bool comes_before(const sw_recording_head *head, const sw_recording_head *live)
{
    return head->session != 0 && head->session == live->session && head->part <= live->part;
}

/* False for a file that only has a part's name, and for one that a recorder holds. */
static bool examine(const sw_record_files *files, const char *name, const sw_recording_head *live,
                    part *found)
{
    struct stat file;
    sw_recording_head head;
    if (!parse_number(files, name, &found->number)) {
        return false;
    }
    int fd = openat(files->folder, name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    const bool is_part = fd >= 0 && fstat(fd, &file) == 0 && S_ISREG(file.st_mode) &&
                         read_head(fd, (uint64_t)file.st_size, &head) &&
                         comes_before(&head, live) && !sw_is_locked(fd);
    sw_close(&fd);
    if (is_part) {
        const time_t now = time(NULL);
        found->order = (uint64_t)head.part << 32 | found->number;
        found->size = (uint64_t)file.st_size;
        found->age_seconds = now > file.st_mtime ? (uint64_t)(now - file.st_mtime) : 0;
    }
    return is_part;
}

static sw_status list_parts(const sw_record_files *files, const sw_recording_head *live,
                            part_list *parts, sw_error *error)
{
    struct dirent **entries;
    const int count = scandirat(files->folder, ".", &entries, NULL, NULL);
    if (count < 0) {
        return sw_fail_errno(error, files->path, "list its parts");
    }
    bool whole = true;
    for (int i = 0; i < count; i++) {
        part found;
        if (examine(files, entries[i]->d_name, live, &found)) {
            whole &= SW_LIST_PUSH(*parts, found);
        }
        free(entries[i]);
    }
    free(entries);
    if (parts->count > 0) {
        qsort(parts->at, parts->count, sizeof *parts->at, sw_compare_keys);
    }
    return whole ? SW_OK : sw_fail_memory(error);
}

static bool is_past_a_limit(const sw_retention *retention, const part *oldest, uint64_t total)
{
    return (retention->bytes > 0 && total > retention->bytes) ||
           (retention->seconds > 0 && oldest->age_seconds > retention->seconds);
}

/* Stops at the first part that may stay, so that those left have no gap. */
static sw_status delete_oldest(sw_retention *retention, const sw_record_files *files,
                               const part_list *parts, size_t spared, sw_error *error)
{
    uint64_t total = 0;
    SW_LIST_EACH (const part, each, *parts) {
        total += each->size;
        if (each->number >= retention->next_number) {
            retention->next_number = each->number + 1;
        }
    }
    for (size_t i = 0; i + spared < parts->count; i++) {
        if (!is_past_a_limit(retention, &parts->at[i], total)) {
            break;
        }
        const sw_file_name name = sw_record_files_part_name(files, parts->at[i].number);
        if (unlinkat(files->folder, name.text, 0) != 0 && errno != ENOENT) {
            return sw_fail_errno(error, name.text, "delete this old part");
        }
        total -= parts->at[i].size;
        retention->deleted++;
    }
    return SW_OK;
}

sw_status sw_retention_apply(sw_retention *retention, const sw_record_files *files,
                             const sw_recording_head *live, bool live_is_there, uint64_t now_ns,
                             sw_error *error)
{
    if ((retention->bytes == 0 && retention->seconds == 0) || now_ns < retention->due_ns) {
        return SW_OK;
    }
    const bool is_brief = retention->seconds > 0 && retention->seconds < LONGEST_PAUSE_SECONDS;
    retention->due_ns = now_ns + (is_brief ? 1 : LONGEST_PAUSE_SECONDS) * SW_SECOND_NS;
    part_list parts = {0};
    sw_status status = list_parts(files, live, &parts, error);
    if (status == SW_OK) {
        status = delete_oldest(retention, files, &parts, live_is_there ? 0 : 1, error);
    }
    free(parts.at);
    return status;
}
