/* A library to preload, which imitates a disk's faults. Each is on while a file of its name is in
 * the folder $SEAWAY_FAULTS:
 *   full      a write to a recording stores half of its bytes, and then fails
 *   no-files  a file cannot be created
 *   no-sync   a sync fails for want of room, as on NFS
 *   nfs       an exclusive lock needs a descriptor that is open for writing
 *   no-locks  every lock fails
 *   synced    gets the path of each file or folder that is synced */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_switch(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("SEAWAY_FAULTS"), name);
    return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

static bool is_on(const char *name)
{
    const int fd = open_switch(name);
    return fd >= 0 && close(fd) == 0;
}

static int fail(int cause)
{
    errno = cause;
    return -1;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    static _Thread_local bool was_short;
    const bool full = is_on("full");
    if (full && (was_short || n < 2)) {
        was_short = false;
        return fail(ENOSPC);
    }
    was_short = full;
    return syscall(SYS_pwrite64, fd, buf, full ? n / 2 : n, offset);
}

int openat(int fd, const char *file, int oflag, ...)
{
    va_list rest;
    va_start(rest, oflag);
    const mode_t mode = oflag & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return oflag & O_CREAT && is_on("no-files") ? fail(ENOSPC)
                                                : (int)syscall(SYS_openat, fd, file, oflag, mode);
}

static int sync_by(long call, int fd)
{
    const int log = open_switch("synced");
    if (log >= 0) {
        char link[32], path[PATH_MAX];
        snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
        const ssize_t size = readlink(link, path, sizeof path);
        dprintf(log, "%.*s\n", size > 0 ? (int)size : 0, path);
        close(log);
    }
    return is_on("no-sync") ? fail(ENOSPC) : (int)syscall(call, fd);
}

int fsync(int fd)
{
    return sync_by(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
    return sync_by(SYS_fdatasync, fildes);
}

int flock(int fd, int operation)
{
    if (is_on("no-locks")) {
        return fail(ENOLCK);
    }
    if (operation & LOCK_EX && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY && is_on("nfs")) {
        return fail(EBADF);
    }
    return (int)syscall(SYS_flock, fd, operation);
}
