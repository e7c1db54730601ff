#include "server/host/origins.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static bool has_scheme(const char *origin, const char *scheme)
{
    return strncasecmp(origin, scheme, strlen(scheme)) == 0;
}

/* Without a last slash, or the scheme's own port, which a browser leaves out. */
static size_t length_of(const char *origin)
{
    size_t length = strlen(origin);
    length -= length > 0 && origin[length - 1] == '/';
    const char *port = has_scheme(origin, "https://")  ? ":443"
                       : has_scheme(origin, "http://") ? ":80"
                                                       : "";
    const size_t size = strlen(port);
    return length > size && memcmp(origin + length - size, port, size) == 0 ? length - size
                                                                            : length;
}

static bool is_origin(const char *text)
{
    const size_t scheme = strspn(text, ALPHANUMERIC "+-.");
    if (scheme == 0 || strncmp(text + scheme, "://", 3) != 0) {
        return false;
    }
    const char *host = text + scheme + 3;
    const size_t size = strspn(host, ALPHANUMERIC "-._:[]");
    return size > 0 && (strcmp(host + size, "") == 0 || strcmp(host + size, "/") == 0);
}

sw_status sw_origins_add(sw_origins *origins, const char *origin, sw_error *error)
{
    if (!is_origin(origin) && strcmp(origin, "*") != 0 && strcmp(origin, "null") != 0) {
        return sw_fail(error, SW_INVALID,
                       "\"%s\" is not an origin: give SCHEME://HOST[:PORT] with no path, such as "
                       "https://example.com, or null, or * for all",
                       origin);
    }
    char *copy = strndup(origin, length_of(origin));
    if (!copy || !SW_LIST_PUSH(origins->list, copy)) {
        free(copy);
        return sw_fail_memory(error);
    }
    return SW_OK;
}

void sw_origins_free(sw_origins *origins)
{
    for (size_t i = 0; i < origins->list.count; i++) {
        free(origins->list.at[i]);
    }
    free(origins->list.at);
}

bool sw_origins_allow(const sw_origins *origins, const char *origin)
{
    for (size_t i = 0; i < origins->list.count; i++) {
        const char *allowed = origins->list.at[i];
        if (strcmp(allowed, "*") == 0 || strcasecmp(allowed, origin) == 0) {
            return true;
        }
    }
    return false;
}

bool sw_origin_is_of_host(const char *origin, const char *host)
{
    return (has_scheme(origin, "http://") || has_scheme(origin, "https://")) &&
           strcasecmp(strchr(origin, '/') + 2, host) == 0;
}
