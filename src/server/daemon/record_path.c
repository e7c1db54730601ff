#include "server/daemon/record_path.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/error.h"
#include "replay/file/files.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t fixed_length(const char *pattern)
{
    const char *at = pattern;
    while (*at && !starts_with(at, SW_MATCH_PLACEHOLDER) &&
           !starts_with(at, SW_SERVER_PLACEHOLDER)) {
        at++;
    }
    return (size_t)(at - pattern);
}

/* The folder of the first `length` bytes of a path. */
static void copy_folder(const char *path, size_t length, char folder[PATH_MAX])
{
    const char *slash = memrchr(path, '/', length);
    snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash - path) + 1 : 1, slash ? path : ".");
}

sw_status sw_record_path_check(const char *pattern, sw_error *error)
{
    char folder[PATH_MAX];
    copy_folder(pattern, fixed_length(pattern), folder);
    return access(folder, W_OK | X_OK) == 0 ? SW_OK
                                            : sw_fail_errno(error, folder, "record in this folder");
}

/* As in a URL, so that no name leads to another folder, hides its file or shares it. */
static size_t encode(const char *name, char *out)
{
    size_t length = 0;
    for (const char *at = name; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        if ((isascii(byte) && isalnum(byte)) || byte == '_' ||
            (at > name && (byte == '-' || byte == '.'))) {
            out[length++] = *at;
        } else {
            length += (size_t)snprintf(out + length, sizeof "%FF", "%%%02X", byte);
        }
    }
    return length;
}

sw_status sw_record_path_make(const char *pattern, const char *match, const char *server,
                              char path[PATH_MAX], sw_error *error)
{
    size_t length = 0;
    for (const char *at = pattern; *at;) {
        if (length + 3 * SW_NAME_SIZE >= PATH_MAX) {
            return sw_fail(error, SW_LIMIT, "--record: the path is too long");
        }
        if (starts_with(at, SW_MATCH_PLACEHOLDER)) {
            length += encode(match, path + length);
            at += strlen(SW_MATCH_PLACEHOLDER);
        } else if (starts_with(at, SW_SERVER_PLACEHOLDER)) {
            length += encode(server, path + length);
            at += strlen(SW_SERVER_PLACEHOLDER);
        } else {
            path[length++] = *at++;
        }
    }
    path[length] = '\0';

    char fixed[PATH_MAX], folder[PATH_MAX];
    copy_folder(pattern, fixed_length(pattern), fixed);
    copy_folder(path, length, folder);
    if (!pattern[fixed_length(pattern)] || strcmp(fixed, folder) == 0) {
        return SW_OK;
    }
    SW_TRY(sw_record_path_check(pattern, error));
    return sw_make_folders(folder, ACCESSPERMS) ? SW_OK
                                                : sw_fail_errno(error, path, "make its folder");
}
