#include "kernel/sized.h"

#include <string.h>

#include "kernel/error.h"

void sw_sized_give(void *to, uint32_t size, const void *full, size_t full_size)
{
    if (size >= sizeof size) {
        memset(to, 0, size);
        memcpy(to, full, size < full_size ? size : full_size);
        memcpy(to, &size, sizeof size);
    }
}

sw_status sw_sized_take(void *full, size_t full_size, const void *from, sw_error *error)
{
    if (!from) {
        return SW_OK;
    }
    uint32_t size;
    memcpy(&size, from, sizeof size);
    if (size < sizeof size) {
        return sw_fail(error, SW_INVALID,
                       "the struct has no size; start from its _default function");
    }
    if (size > full_size) {
        return sw_fail(
            error, SW_VERSION,
            "the struct has %u bytes, and this release knows %zu; start from its _default "
            "function, with this release's headers",
            size, full_size);
    }
    memcpy((char *)full + sizeof size, (const char *)from + sizeof size, size - sizeof size);
    return SW_OK;
}
