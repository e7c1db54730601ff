/* Apart from names.c, since a browser has Unicode's tables already. */
#include <string.h>
#include <utf8proc.h>

#include "content/names.h"

static const char *map(const char *name, utf8proc_option_t how, char room[SW_NORMAL_NAME_SIZE])
{
    enum { MAX_CODES = SW_NORMAL_NAME_SIZE / sizeof(utf8proc_int32_t) - 1 };
    utf8proc_int32_t codes[MAX_CODES + 1];
    const utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | how;
    const utf8proc_ssize_t count =
        utf8proc_decompose((const utf8proc_uint8_t *)name, 0, codes, MAX_CODES, options);
    const utf8proc_ssize_t size =
        count >= 0 && count <= MAX_CODES ? utf8proc_reencode(codes, count, options) : -1;
    return size < 0 ? name : memcpy(room, codes, (size_t)size + 1);
}

const char *sw_name_normalise(const char *name, sw_normal_form form, char room[SW_NORMAL_NAME_SIZE])
{
    return map(name, form == SW_NFC ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE, room);
}

const char *sw_name_fold(const char *name, char room[SW_NORMAL_NAME_SIZE])
{
    for (size_t i = 0; i < SW_NAME_SIZE && (unsigned char)name[i] < 0x80; i++) {
        room[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
        if (!name[i]) {
            return room;
        }
    }
    return map(name, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK,
               room);
}
