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

/* A write to a file that was cut short then shows in its size, where it would leave a hole. */
#define RECORDING_ACCESS (O_RDWR | O_APPEND | O_CLOEXEC)

sw_status sw_fail_errno(sw_error *error, const char *path, const char *verb)
{
    const int cause = errno;
    char text[128];
    sw_error_set(error, SW_IO, "%s: cannot %s: %s", path, verb,
                 strerror_r(cause, text, sizeof text));
    errno = cause;
    return SW_IO;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool sw_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && is_same(&first, &second);
}

static bool is_missing(void)
{
    return errno == ENOENT || errno == ENOTDIR || errno == ESTALE;
}

/* Links stay unresolved. `absolute` is left empty if there is no such path, or it is too long. */
static void make_absolute(const char *path, char absolute[PATH_MAX])
{
    char here[PATH_MAX] = "";
    if ((*path != '/' && !getcwd(here, sizeof here)) ||
        snprintf(absolute, PATH_MAX, "%s%s%s", here, *here ? "/" : "", path) >= PATH_MAX) {
        *absolute = '\0';
    }
}

/* Takes the names from `path`, and cuts that down to its folder. */
static sw_status split_path(sw_record_files *files, char path[PATH_MAX], sw_error *error)
{
    char *slash = strrchr(path, '/');
    char *name = slash ? slash + 1 : path;
    if (!*name || strlen(name) > NAME_MAX - ROOM_FOR_SUFFIX) {
        return sw_fail(error, SW_INVALID, "\"%s\": a recording needs a file name of 1 to %d bytes",
                       files->path, NAME_MAX - ROOM_FOR_SUFFIX);
    }
    snprintf(files->name, sizeof files->name, "%.*s", NAME_MAX - ROOM_FOR_SUFFIX, name);
    snprintf(files->draft, sizeof files->draft, ".%.*s.draft", NAME_MAX - ROOM_FOR_SUFFIX, name);
    *name = '\0';
    make_absolute(path, files->folder_path);
    return SW_OK;
}

static bool read_link(const char *path, char text[PATH_MAX])
{
    const ssize_t size = readlink(path, text, PATH_MAX - 1);
    text[size > 0 ? size : 0] = '\0';
    return size > 0;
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
    if (read_link(path, files->link_text) && realpath(path, target)) {
        make_absolute(path, files->link);
    } else {
        snprintf(target, sizeof target, "%s", path);
    }
    SW_TRY(split_path(files, target, error));
    struct stat folder;
    files->folder = open(*target ? target : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (files->folder < 0 || fstat(files->folder, &folder) != 0) {
        return sw_fail_errno(error, path, "open its folder");
    }
    files->folder_mode = folder.st_mode & ALLPERMS;
    return SW_OK;
}

static bool link_has_changed(const sw_record_files *files)
{
    char text[PATH_MAX];
    if (!*files->link) {
        return false;
    }
    return read_link(files->link, text) ? strcmp(text, files->link_text) != 0
                                        : is_missing() || errno == EINVAL;
}

/* A path that this process may not search says nothing about the folder. */
static bool folder_has_changed(const sw_record_files *files)
{
    struct stat named, held;
    if (!*files->folder_path) {
        return false;
    }
    if (stat(files->folder_path, &named) != 0) {
        return is_missing();
    }
    return fstat(files->folder, &held) != 0 || !is_same(&named, &held);
}

static bool lacks_name(const sw_record_files *files, int fd, const char *name)
{
    struct stat named, held;
    if (fstatat(files->folder, name, &named, AT_SYMLINK_NOFOLLOW) != 0) {
        return is_missing();
    }
    return fstat(fd, &held) == 0 && !is_same(&named, &held);
}

/* A publish that failed late has given it the recording's name. */
bool sw_record_files_lost_draft(const sw_record_files *files, int fd)
{
    return link_has_changed(files) || folder_has_changed(files) ||
           (lacks_name(files, fd, files->draft) && lacks_name(files, fd, files->name));
}

sw_status sw_record_files_check_named(const sw_record_files *files, int fd, sw_error *error)
{
    struct stat named, held;
    if (link_has_changed(files) || folder_has_changed(files)) {
        return sw_fail(error, SW_IO, "%s: %s was deleted, moved or replaced", files->path,
                       link_has_changed(files) ? "the link" : "its folder");
    }
    if (fstatat(files->folder, files->name, &named, AT_SYMLINK_NOFOLLOW) != 0) {
        return is_missing() ? sw_fail(error, SW_IO, "%s: was deleted or moved", files->path)
                            : sw_fail_errno(error, files->path, "find it");
    }
    if (fstat(fd, &held) != 0 || !is_same(&named, &held)) {
        return sw_fail(error, SW_IO, "%s: was replaced by another file", files->path);
    }
    return SW_OK;
}

bool sw_make_folders(const char *folder, mode_t mode)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    int at = open(*path == '/' ? "/" : ".", O_PATH | O_CLOEXEC);
    char *rest;
    for (const char *name = strtok_r(path, "/", &rest); name && at >= 0;
         name = strtok_r(NULL, "/", &rest)) {
        const bool made = mkdirat(at, name, mode) == 0;
        int parent = made ? openat(at, ".", O_RDONLY | O_CLOEXEC) : -1;
        const bool there =
            made ? parent < 0 || fsync(parent) == 0 || errno == EINVAL : errno == EEXIST;
        const int next = there ? openat(at, name, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
        sw_close(&parent);
        sw_close(&at);
        at = next;
    }
    const bool whole = at >= 0;
    sw_close(&at);
    return whole;
}

/* A restart looks for the recording by its path, so a new file must be where that leads. */
static sw_status follow_path(sw_record_files *files, sw_error *error)
{
    if (link_has_changed(files)) {
        SW_TRY(split_path(files, files->link, error));
        *files->link = '\0';
    }
    if (!folder_has_changed(files)) {
        return SW_OK;
    }
    const int folder = sw_make_folders(files->folder_path, files->folder_mode)
                           ? open(files->folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                           : -1;
    if (folder < 0) {
        return sw_fail_errno(error, files->path, "make its folder again");
    }
    sw_close(&files->folder);
    files->folder = folder;
    return SW_OK;
}

void sw_close(int *fd)
{
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

bool sw_lock_file(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) == 0;
}

bool sw_is_locked(int fd)
{
    return flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/* For the errno of a lock that was not taken. */
static sw_status fail_to_lock(const sw_record_files *files, const char *name, sw_error *error)
{
    if (errno == EWOULDBLOCK) {
        return sw_fail(error, SW_IO, "%s: another recorder is writing to it", files->path);
    }
    char text[128];
    return sw_fail(error, SW_IO,
                   "%s: cannot lock %s, so another recorder may be writing to it: %s; move it "
                   "away, or record under another name",
                   files->path, name, strerror_r(errno, text, sizeof text));
}

/* Also fails where that cannot be known. A shared lock conflicts with a writer's too, and on NFS
 * needs only the right to read. */
static sw_status check_unused(const sw_record_files *files, const char *name, sw_error *error)
{
    int fd = openat(files->folder, name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    const bool unused = fd < 0 ? is_missing() || errno == ELOOP : flock(fd, LOCK_SH | LOCK_NB) == 0;
    const sw_status status = unused ? SW_OK : fail_to_lock(files, name, error);
    sw_close(&fd);
    return status;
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
    return check_unused(files, files->name, error);
}

sw_status sw_record_files_claim(const sw_record_files *files, int *fd, sw_error *error)
{
    const int opened = openat(files->folder, files->name, RECORDING_ACCESS);
    if (opened < 0) {
        return sw_fail_errno(error, files->path, "open it to go on recording");
    }
    if (!sw_lock_file(opened)) {
        const sw_status status = fail_to_lock(files, files->name, error);
        close(opened);
        return status;
    }
    *fd = opened;
    return SW_OK;
}

void sw_record_files_discard_draft(const sw_record_files *files)
{
    unlinkat(files->folder, files->draft, 0);
}

/* A new file that cannot be locked harms no other, so it is written all the same. */
static sw_status make_draft(sw_record_files *files, int *fd, sw_error *error)
{
    SW_TRY(follow_path(files, error));
    SW_TRY(check_unused(files, files->draft, error));
    sw_record_files_discard_draft(files); /* one that a crash left */
    const int made = openat(files->folder, files->draft, RECORDING_ACCESS | O_CREAT | O_EXCL, 0666);
    if (made < 0) {
        return sw_fail_errno(error, files->path, "create it");
    }
    sw_lock_file(made);
    *fd = made;
    return SW_OK;
}

/* The folder may go again between its making and the draft's. */
sw_status sw_record_files_draft(sw_record_files *files, int *fd, sw_error *error)
{
    sw_status status = make_draft(files, fd, error);
    for (int tries = 1; status == SW_IO && errno == ENOENT && tries < SW_TRIES_AFTER_LOSS;
         tries++) {
        status = make_draft(files, fd, error);
    }
    return status;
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

sw_file_name sw_record_files_part_name(const sw_record_files *files, uint32_t number)
{
    const char *dot = strrchr(files->name + 1, '.');
    const char *extension = dot ? dot : "";
    const int stem = (int)(strlen(files->name) - strlen(extension));
    sw_file_name name;
    snprintf(name.text, sizeof name.text, "%.*s.%06u%s", stem, files->name, number, extension);
    return name;
}

static sw_file_name found_name(const sw_record_files *files, uint32_t number)
{
    sw_file_name name;
    snprintf(name.text, sizeof name.text, "%s.found-%u", files->name, number);
    return name;
}

static bool has_both_names(const sw_record_files *files, const char *other)
{
    struct stat first, second;
    return fstatat(files->folder, files->name, &first, AT_SYMLINK_NOFOLLOW) == 0 &&
           fstatat(files->folder, other, &second, AT_SYMLINK_NOFOLLOW) == 0 &&
           is_same(&first, &second);
}

/* A link leaves no moment at which the name is missing. Not every file system has links. A crash
 * may have left the link already. */
static bool keep_old(const sw_record_files *files, sw_old_file old_file, uint32_t number,
                     sw_file_name *kept)
{
    for (;; number++) {
        const sw_file_name name = old_file == SW_ARCHIVE_OLD
                                      ? sw_record_files_part_name(files, number)
                                      : found_name(files, number);
        if (has_both_names(files, name.text) ||
            linkat(files->folder, files->name, files->folder, name.text, 0) == 0 ||
            move_to_free_name(files->folder, files->name, name.text) == 0) {
            *kept = name;
            return true;
        }
        if (errno != EEXIST) {
            return errno == ENOENT; /* someone has moved it away, so there is nothing to keep */
        }
    }
}

/* An absent file leaves the name free, and an empty one has nothing to keep. */
static sw_old_file treatment_of_stranger(const sw_record_files *files)
{
    struct stat old;
    if (fstatat(files->folder, files->name, &old, AT_SYMLINK_NOFOLLOW) != 0) {
        return SW_REFUSE_OLD;
    }
    return S_ISREG(old.st_mode) && old.st_size == 0 ? SW_REPLACE_OLD : SW_SET_ASIDE_OLD;
}

sw_status sw_record_files_publish(const sw_record_files *files, sw_old_file old_file,
                                  uint32_t number, sw_file_name *kept, sw_error *error)
{
    *kept->text = '\0';
    if (old_file == SW_REPLACE_OLD || old_file == SW_SET_ASIDE_OLD) {
        SW_TRY(check_unused(files, files->name, error));
    }
    if (old_file == SW_SET_ASIDE_OLD) {
        old_file = treatment_of_stranger(files);
    }
    const bool keeps = old_file == SW_ARCHIVE_OLD || old_file == SW_SET_ASIDE_OLD;
    if (keeps && !keep_old(files, old_file, number, kept)) {
        return sw_fail_errno(error, files->path, "archive it");
    }
    const int moved = old_file == SW_REFUSE_OLD
                          ? move_to_free_name(files->folder, files->draft, files->name)
                          : renameat(files->folder, files->draft, files->folder, files->name);
    if (moved != 0) {
        const int cause = errno;
        if (*kept->text && has_both_names(files, kept->text)) {
            unlinkat(files->folder, kept->text, 0);
            *kept->text = '\0';
        }
        errno = cause;
        return errno == EEXIST ? fail_exists(files, error)
                               : sw_fail_errno(error, files->path, "name the new file");
    }
    if (fsync(files->folder) != 0 && errno != EINVAL) {
        return sw_fail_errno(error, files->path, "sync its folder");
    }
    return SW_OK;
}
