#include "content/names.h"

#include <string.h>
#include <utf8proc.h>
#include <xxhash.h>

const char *sw_name_normalise(const char *name, sw_normal_form form, char room[SW_NORMAL_NAME_SIZE])
{
    enum { MAX_CODES = SW_NORMAL_NAME_SIZE / sizeof(utf8proc_int32_t) - 1 };
    utf8proc_int32_t codes[MAX_CODES + 1];
    const utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE |
                                      (form == SW_NFC ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE);
    const utf8proc_ssize_t count =
        utf8proc_decompose((const utf8proc_uint8_t *)name, 0, codes, MAX_CODES, options);
    const utf8proc_ssize_t size =
        count >= 0 && count <= MAX_CODES ? utf8proc_reencode(codes, count, options) : -1;
    return size < 0 ? name : memcpy(room, codes, (size_t)size + 1);
}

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
