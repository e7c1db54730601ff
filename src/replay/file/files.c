#include "replay/file/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/error.h"

enum { ROOM_FOR_SUFFIX = 12 };

sw_status sw_fail_errno(sw_error *error, const char *path, const char *verb)
{
    char text[128];
    return sw_fail(error, SW_IO, "%s: cannot %s: %s", path, verb,
                   strerror_r(errno, text, sizeof text));
}

bool sw_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

sw_status sw_record_files_open(sw_record_files *files, const char *path, sw_error *error)
{
    files->folder = -1;
    if (strlen(path) >= sizeof files->path) {
        return sw_fail(error, SW_LIMIT, "the recording's path is over %d bytes", PATH_MAX - 1);
    }
    snprintf(files->path, sizeof files->path, "%s", path);

    /* A link keeps pointing at the newest file only if the renaming happens at its target. */
    char target[PATH_MAX];
    if (!realpath(path, target)) {
        snprintf(target, sizeof target, "%s", path);
    }
    char *slash = strrchr(target, '/');
    const char *name = slash ? slash + 1 : target;
    if (!*name || strlen(name) > NAME_MAX - ROOM_FOR_SUFFIX) {
        return sw_fail(error, SW_INVALID, "\"%s\": a recording needs a file name of 1 to %d bytes",
                       path, NAME_MAX - ROOM_FOR_SUFFIX);
    }
    snprintf(files->name, sizeof files->name, "%.*s", NAME_MAX - ROOM_FOR_SUFFIX, name);
    snprintf(files->draft, sizeof files->draft, ".%.*s.draft", NAME_MAX - ROOM_FOR_SUFFIX, name);
    if (slash) {
        slash[1] = '\0';
    }
    files->folder = open(slash ? target : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return files->folder < 0 ? sw_fail_errno(error, path, "open its folder") : SW_OK;
}

void sw_close(int *fd)
{
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

/* A file system with no locks is given the benefit of the doubt. */
static bool lock(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static bool is_in_use(const sw_record_files *files, const char *name)
{
    const int fd = openat(files->folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    const bool in_use = !lock(fd);
    close(fd);
    return in_use;
}

static sw_status fail_in_use(const sw_record_files *files, sw_error *error)
{
    return sw_fail(error, SW_IO, "%s: another recorder is writing to it", files->path);
}

static sw_status fail_exists(const sw_record_files *files, sw_error *error)
{
    return sw_fail(error, SW_EXISTS,
                   "%s: already exists; choose another name, resume it, or ask to overwrite it",
                   files->path);
}

sw_status sw_record_files_check_free(const sw_record_files *files, bool overwrite, sw_error *error)
{
    struct stat old;
    if (fstatat(files->folder, files->name, &old, AT_SYMLINK_NOFOLLOW) != 0) {
        return SW_OK;
    }
    if (!S_ISREG(old.st_mode)) {
        return sw_fail(error, SW_INVALID, "%s: exists and is not a regular file", files->path);
    }
    if (!overwrite) {
        return fail_exists(files, error);
    }
    return is_in_use(files, files->name) ? fail_in_use(files, error) : SW_OK;
}

sw_status sw_record_files_claim(const sw_record_files *files, int *fd, sw_error *error)
{
    const int opened = openat(files->folder, files->name, O_RDWR | O_CLOEXEC);
    if (opened < 0) {
        return sw_fail_errno(error, files->path, "open it to go on recording");
    }
    if (!lock(opened)) {
        close(opened);
        return fail_in_use(files, error);
    }
    *fd = opened;
    return SW_OK;
}

void sw_record_files_discard_draft(const sw_record_files *files)
{
    unlinkat(files->folder, files->draft, 0);
}

sw_status sw_record_files_draft(const sw_record_files *files, int *fd, sw_error *error)
{
    if (is_in_use(files, files->draft)) {
        return fail_in_use(files, error);
    }
    sw_record_files_discard_draft(files); /* one that a crash left */
    const int made =
        openat(files->folder, files->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (made < 0) {
        return sw_fail_errno(error, files->path, "create it");
    }
    lock(made);
    *fd = made;
    return SW_OK;
}

/* As rename, but fails with EEXIST. Network file systems have only the second way. */
static int move_to_free_name(int folder, const char *from, const char *to)
{
    const int moved = renameat2(folder, from, folder, to, RENAME_NOREPLACE);
    if (moved == 0 || (errno != EINVAL && errno != ENOSYS)) {
        return moved;
    }
    return linkat(folder, from, folder, to, 0) == 0 ? unlinkat(folder, from, 0) : -1;
}

/* A link leaves no moment at which the name is missing. Not every file system has links. */
static bool archive(const sw_record_files *files, uint32_t part)
{
    const char *dot = strrchr(files->name + 1, '.');
    const char *extension = dot ? dot : "";
    const int stem = (int)(strlen(files->name) - strlen(extension));
    for (;; part++) {
        char numbered[2 * NAME_MAX];
        snprintf(numbered, sizeof numbered, "%.*s.%06u%s", stem, files->name, part, extension);
        if (linkat(files->folder, files->name, files->folder, numbered, 0) == 0 ||
            move_to_free_name(files->folder, files->name, numbered) == 0) {
            return true;
        }
        if (errno != EEXIST) {
            return errno == ENOENT; /* someone has moved it away, so there is nothing to keep */
        }
    }
}

sw_status sw_record_files_publish(const sw_record_files *files, sw_old_file old_file,
                                  uint32_t old_part, sw_error *error)
{
    if (old_file == SW_ARCHIVE_OLD && !archive(files, old_part)) {
        return sw_fail_errno(error, files->path, "archive it");
    }
    const int moved = old_file == SW_REFUSE_OLD
                          ? move_to_free_name(files->folder, files->draft, files->name)
                          : renameat(files->folder, files->draft, files->folder, files->name);
    if (moved != 0) {
        return errno == EEXIST ? fail_exists(files, error)
                               : sw_fail_errno(error, files->path, "name the new file");
    }
    if (fsync(files->folder) != 0 && errno != EINVAL) {
        return sw_fail_errno(error, files->path, "sync its folder");
    }
    return SW_OK;
}
