#include "content/names.h"

#include <string.h>
#include <xxhash.h>

/* NFD leaves ASCII where it is, so names that first differ there need no normalising. */
int sw_name_compare(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same]) {
        same++;
    }
    const unsigned char left = (unsigned char)a[same], right = (unsigned char)b[same];
    if (left < 0x80 && right < 0x80) {
        return left - right;
    }
    char rooms[2][SW_NORMAL_NAME_SIZE];
    return strcmp(sw_name_normalise(a, SW_NFD, rooms[0]), sw_name_normalise(b, SW_NFD, rooms[1]));
}

uint64_t sw_name_key(const char *name)
{
    char room[SW_NORMAL_NAME_SIZE];
    const char *past_ascii = name;
    while (*past_ascii && (unsigned char)*past_ascii < 0x80) {
        past_ascii++;
    }
    const char *normal = *past_ascii ? sw_name_normalise(name, SW_NFC, room) : name;
    return XXH3_64bits(normal, strlen(normal));
}

int32_t sw_name_find(const char *first, uint32_t count, size_t stride, const char *name)
{
    int32_t found = -1;
    for (uint32_t i = 0; i < count; i++, first += stride) {
        if (strcmp(first, name) == 0) {
            return (int32_t)i;
        }
        found = found < 0 && sw_name_compare(first, name) == 0 ? (int32_t)i : found;
    }
    return found;
}
