#include "import/encoding.h"

#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/error.h"

static bool convert(const char *encoding, const uint8_t *bytes, size_t size, char *out,
                    size_t *length)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *from = (char *)bytes; /* iconv does not write through it */
    char *to = out;
    size_t room = size * 3;
    const bool whole = iconv(converter, &from, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    *to = '\0';
    *length = (size_t)(to - out);
    return whole;
}

static const char *wide_encoding(const uint8_t *bytes, size_t size)
{
    if (size < 2) {
        return NULL;
    }
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] != 0 && bytes[1] == 0)) {
        return "UTF-16LE";
    }
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (bytes[0] == 0 && bytes[1] != 0)) {
        return "UTF-16BE";
    }
    return NULL;
}

sw_status sw_text_decode(const uint8_t *bytes, size_t size, char **text, size_t *length,
                         bool *guessed, sw_error *error)
{
    char *out = calloc(size + 1, 3); /* no byte becomes more than three */
    if (!out) {
        return sw_fail_memory(error);
    }
    const char *wide = wide_encoding(bytes, size);
    const bool known = convert(wide ? wide : "UTF-8", bytes, size, out, length);
    if (!known && (wide || !convert("WINDOWS-1252", bytes, size, out, length))) {
        free(out);
        return sw_fail(error, SW_MALFORMED, "this is not text; save it as UTF-8");
    }
    if (strncmp(out, "\xEF\xBB\xBF", 3) == 0) {
        *length -= 3;
        memmove(out, out + 3, *length + 1);
    }
    if (guessed) {
        *guessed = !known;
    }
    *text = out;
    return SW_OK;
}

double sw_text_number(const char *text, const char **end)
{
    /* glibc hands back its one built-in C locale, so this neither allocates nor fails. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *stop;
    const double value = strtod_l(text, &stop, plain);
    freelocale(plain);
    *end = stop;
    return value;
}

/* The code unit of a JSON escape, or 0. */
static unsigned long escaped_unit(const char *text)
{
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != 'u' || strnlen(text + 2, 4) < 4) {
        return 0;
    }
    memcpy(digits, text + 2, 4);
    return strtoul(digits, NULL, 16);
}

size_t sw_text_join_surrogates(char *text, size_t length)
{
    enum { UNIT = sizeof "\\uD83C" - 1, JOINED = sizeof "\\U0001F30A" - 1 };
    if (text[strspn(text, " \t\r\n")] != '{') {
        return length;
    }
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        const unsigned long high = escaped_unit(text + at) - 0xD800;
        const unsigned long low = high < 0x400 ? escaped_unit(text + at + UNIT) - 0xDC00 : 0x400;
        if (low < 0x400) {
            snprintf(text + used, JOINED + 1, "\\U%08lX", 0x10000 + (high << 10) + low);
            used += JOINED;
            at += 2 * (size_t)UNIT;
            continue;
        }
        if (text[at] == '\\' && text[at + 1] == '\\') {
            text[used++] = text[at++];
        }
        text[used++] = text[at++];
    }
    text[used] = '\0';
    return used;
}
