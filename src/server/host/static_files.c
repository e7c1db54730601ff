#include "server/host/static_files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/error.h"

#define PREFIX "/play"
#define INDEX "index.html"

/* What follows `root` in `path`, or NULL if that lies elsewhere. Both are from realpath. */
static const char *name_within(const char *root, const char *path)
{
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    const bool within =
        strncmp(path, root, length) == 0 && (path[length] == '/' || path[length] == '\0');
    return within ? path + length : NULL;
}

/* `name` starts with a slash. Gives -1 for what is hidden, or lies outside the folder once links
 * are followed. */
static int open_within(const char *folder, const char *name)
{
    char root[PATH_MAX], asked[PATH_MAX], found[PATH_MAX];
    if (strstr(name, "/.") || !realpath(folder, root) ||
        snprintf(asked, sizeof asked, "%s%s%s", root, name,
                 name[strlen(name) - 1] == '/' ? INDEX : "") >= (int)sizeof asked ||
        !realpath(asked, found)) {
        return -1;
    }
    if (!name_within(root, found)) {
        return -1;
    }
    return open(found, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

bool sw_static_files_expose(const char *folder, const char *path)
{
    char root[PATH_MAX], found[PATH_MAX];
    const char *name =
        realpath(folder, root) && realpath(path, found) ? name_within(root, found) : NULL;
    return name && !strstr(name, "/.");
}

/* Relative links in a folder's page need the slash. So that a proxy may mount the server anywhere,
 * the new address is relative too. */
static void add_slash(sw_http_request *request)
{
    char location[3 * NAME_MAX + 2];
    size_t size = 0;
    const char *last = strrchr(sw_http_path(request), '/') + 1;
    for (size_t i = 0; last[i] && i < NAME_MAX; i++) {
        const uint8_t byte = (uint8_t)last[i];
        const bool plain = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
        size += (size_t)snprintf(location + size, 4, plain ? "%c" : "%%%02X", byte);
    }
    memcpy(location + size, "/", 2);
    sw_http_reply_text(request, 307, "this is a folder");
    sw_http_reply_header(request, "Location", location);
}

static void serve(void *user, sw_http_request *request)
{
    const char *name = sw_http_path(request) + strlen(PREFIX);
    if (!name[0]) {
        add_slash(request);
        return;
    }
    const bool wants_index = name[strlen(name) - 1] == '/';
    struct stat file = {0};
    const int fd = open_within(user, name);
    if (fd >= 0 && fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) {
        char version[64];
        snprintf(version, sizeof version, "\"%jx-%jx-%jx\"", (uintmax_t)file.st_ctim.tv_sec,
                 (uintmax_t)file.st_ctim.tv_nsec, (uintmax_t)file.st_size);
        sw_http_reply_file(request, sw_http_type_of(wants_index ? INDEX : name), fd,
                           (uint64_t)file.st_size, version);
        return;
    }
    if (fd >= 0) {
        close(fd);
    }
    if (S_ISDIR(file.st_mode) && !wants_index) {
        add_slash(request);
    } else {
        sw_http_reply_text(request, 404, "no such file");
    }
}

sw_status sw_static_files_add(sw_http *http, const char *folder, char **kept, sw_error *error)
{
    char here[PATH_MAX] = "";
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || close(fd) != 0 || (folder[0] != '/' && !getcwd(here, sizeof here))) {
        return sw_fail(error, SW_IO, "%s: %s", folder, strerror(errno));
    }
    if (asprintf(kept, "%s/%s", here, folder) < 0) {
        *kept = NULL;
        return sw_fail_memory(error);
    }
    SW_TRY(sw_http_add(http, (sw_http_route){PREFIX, serve, *kept, false}, error));
    return sw_http_add(http, (sw_http_route){PREFIX "/*", serve, *kept, false}, error);
}
