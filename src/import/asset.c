#include "import/asset.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "content/file.h"
#include "kernel/error.h"

/* Windows and macOS ignore the case of a name, so a world that is made there may not load here. */
static bool find_in_any_case(const char *path, char found[PATH_MAX])
{
    char pattern[PATH_MAX];
    size_t length = 0;
    for (; *path && length + 5 < sizeof pattern; path++) {
        const int lower = *path | ' ';
        if (lower >= 'a' && lower <= 'z') {
            length += (size_t)snprintf(pattern + length, 5, "[%c%c]", lower, lower ^ ' ');
        } else {
            length += (size_t)snprintf(pattern + length, 3, "%s%c",
                                       strchr("*?[\\", *path) ? "\\" : "", *path);
        }
    }
    pattern[length] = 0;
    glob_t matches = {0};
    const bool any = !*path && glob(pattern, 0, NULL, &matches) == 0;
    if (any) {
        snprintf(found, PATH_MAX, "%s", matches.gl_pathv[0]);
    }
    globfree(&matches);
    return any;
}

/* SW_OK if it has nothing to add to the system's own words. */
static sw_status explain_absence(const char *path, sw_error *error)
{
    char found[PATH_MAX];
    if (strstr(path, "://")) {
        return sw_fail(
            error, SW_IO,
            "%s: cannot open it: the server knows no res:// and fetches no URL; give the "
            "file's path from the world file's folder",
            path);
    }
    if (find_in_any_case(path, found) && strcmp(found, path) != 0) {
        return sw_fail(error, SW_IO, "%s: cannot open it: case matters here; did you mean \"%s\"?",
                       path, found);
    }
    return SW_OK;
}

static bool is_web_page(const char *text)
{
    text += strspn(text, " \t\r\n");
    return strncasecmp(text, "<!doctype html", 14) == 0 || strncasecmp(text, "<html", 5) == 0;
}

sw_status sw_asset_read(const char *path, size_t limit, uint8_t **bytes, size_t *size,
                        sw_error *error)
{
    if (access(path, F_OK) != 0) {
        SW_TRY(explain_absence(path, error));
    }
    SW_TRY(sw_file_read(path, limit, bytes, size, error));
    if (is_web_page((const char *)*bytes)) {
        free(*bytes);
        return sw_fail(error, SW_MALFORMED,
                       "%s: this is a web page, as a link to a file often gives; download the file "
                       "itself",
                       path);
    }
    return SW_OK;
}
