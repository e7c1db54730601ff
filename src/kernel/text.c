#include "kernel/text.h"

#include <string.h>

#include "kernel/error.h"

/* Bytes in the printable UTF-8 character at `text`, or 0 if there is none. */
static size_t printable_length(const char *text)
{
    static const uint32_t least[] = {0, 0x20, 0xA0, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const unsigned lead = bytes[0];
    if (lead == 0x7F || (lead & 0xC0) == 0x80 || lead > 0xF4) {
        return 0;
    }
    const size_t length = 1U + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code = length == 1 ? lead : lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < least[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

void sw_text_mend(char *text)
{
    while (*text) {
        const size_t length = printable_length(text);
        if (length == 0) {
            *text++ = '?';
        }
        text += length;
    }
}

sw_status sw_name_check(const char *name, sw_error *error)
{
    if (strnlen(name, SW_NAME_SIZE) == SW_NAME_SIZE) {
        return sw_fail(error, SW_LIMIT,
                       "the name \"%.24s...\" is longer than the limit of %d bytes", name,
                       SW_NAME_SIZE - 1);
    }
    for (const char *at = name; *at;) {
        const size_t length = printable_length(at);
        if (length == 0) {
            return sw_fail(error, SW_INVALID,
                           "the name \"%s\" has a control character or is not UTF-8", name);
        }
        at += length;
    }
    return SW_OK;
}

sw_status sw_text_check(const char *text, size_t size, sw_error *error)
{
    for (size_t at = 0, length; at < size; at += length) {
        char next[5] = "";
        const bool near_end = size - at < 4;
        const char *character = near_end ? memcpy(next, text + at, size - at) : text + at;
        const bool spacing = *character == '\t' || *character == '\n' || *character == '\r';
        length = spacing ? 1 : printable_length(character);
        if (length == 0) {
            return sw_fail(error, SW_INVALID,
                           "its text has a control character or is not UTF-8, at byte %zu", at);
        }
    }
    return SW_OK;
}

sw_status sw_name_copy(char out[SW_NAME_SIZE], const char *name, sw_error *error)
{
    SW_TRY(sw_name_check(name, error));
    const size_t length = strlen(name);
    memmove(out, name, length + 1);
    memset(out + length, 0, SW_NAME_SIZE - length);
    return SW_OK;
}

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t least_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein distance, ignoring case and anything past a name's length. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, SW_NAME_SIZE);
    const size_t columns = strnlen(b, SW_NAME_SIZE);
    size_t row[SW_NAME_SIZE + 1];
    for (size_t j = 0; j <= SW_NAME_SIZE; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < rows; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < columns; j++) {
            const size_t replaced = diagonal + (folded(a[i]) != folded(b[j]));
            diagonal = row[j + 1];
            row[j + 1] = least_of(replaced, least_of(row[j], row[j + 1]) + 1);
        }
    }
    return row[columns];
}

void sw_suggestion_offer(sw_suggestion *suggestion, const char *candidate)
{
    const size_t distance = edit_distance(suggestion->word, candidate);
    const size_t allowed = suggestion->best ? suggestion->distance : 2 + strlen(candidate) / 4;
    if (distance < allowed) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void sw_suggestion_tell(const sw_suggestion *suggestion, sw_error *error)
{
    if (suggestion->best && error) {
        sw_error_set(error, error->status, "%s; did you mean \"%s\"?", error->message,
                     suggestion->best);
    }
}
