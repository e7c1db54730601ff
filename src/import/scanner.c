#include "import/scanner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/encoding.h"

/* Other encodings are read in place: only names and comments, which are passed over, can hold more
 * than ASCII. */
sw_scanner sw_scanner_open(const uint8_t *bytes, size_t size)
{
    sw_scanner scanner = {.at = (const char *)bytes, .line = 1};
    const bool utf16 = size >= 2 && (bytes[0] >= 0xFE || (bytes[0] == 0) != (bytes[1] == 0));
    size_t length;
    if (utf16 && sw_text_decode(bytes, size, &scanner.decoded, &length, NULL, NULL) == SW_OK) {
        scanner.at = scanner.decoded;
        size = length;
    }
    scanner.end = scanner.at + size;
    return scanner;
}

void sw_scanner_close(sw_scanner *scanner)
{
    free(scanner->decoded);
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static void pass_line_ending(sw_scanner *scanner)
{
    const bool pair = scanner->end - scanner->at >= 2 && memcmp(scanner->at, "\r\n", 2) == 0;
    scanner->at += pair ? 2 : 1;
    scanner->line++;
}

/* The length of the blank at the cursor, or 0. No-break spaces come with pasted text, and byte
 * order marks with every file of several that were joined. */
static size_t blank_size(const sw_scanner *scanner)
{
    const unsigned char c = (unsigned char)*scanner->at;
    if (c < 0x80) {
        return c <= ' ' && !ends_line((char)c);
    }
    const size_t left = (size_t)(scanner->end - scanner->at);
    if (left >= 2 && memcmp(scanner->at, "\xC2\xA0", 2) == 0) {
        return 2;
    }
    return left >= 3 && memcmp(scanner->at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* The length of a backslash and the spaces from it to the end of the line, or 0. */
static size_t continuation_size(const sw_scanner *scanner)
{
    if (*scanner->at != '\\') {
        return 0;
    }
    const char *next = scanner->at + 1;
    while (next < scanner->end && (*next == ' ' || *next == '\t')) {
        next++;
    }
    return next < scanner->end && ends_line(*next) ? (size_t)(next - scanner->at) : 0;
}

/* Microsoft's C library prints what is not finite as 1.#INF or -1.#IND, which is one word. */
static bool starts_comment(const char *at, const char *word)
{
    return *at == '#' && (at == word || (at[-1] != '.' && at[-1] != ','));
}

sw_word sw_scan_word(sw_scanner *scanner)
{
    while (scanner->at < scanner->end) {
        const size_t blank = blank_size(scanner);
        const size_t continuation = continuation_size(scanner);
        if (blank + continuation == 0) {
            break;
        }
        scanner->at += blank + continuation;
        if (continuation) {
            pass_line_ending(scanner);
        }
    }
    const char *start = scanner->at;
    while (scanner->at < scanner->end && !ends_line(*scanner->at) &&
           !starts_comment(scanner->at, start) && !blank_size(scanner) &&
           !continuation_size(scanner)) {
        scanner->at++;
    }
    return (sw_word){start, (size_t)(scanner->at - start)};
}

bool sw_scan_line(sw_scanner *scanner)
{
    while (scanner->at < scanner->end && !ends_line(*scanner->at)) {
        scanner->at++;
    }
    if (scanner->at == scanner->end) {
        return false;
    }
    pass_line_ending(scanner);
    return true;
}

sw_word sw_scan_next_word(sw_scanner *scanner)
{
    sw_word word = sw_scan_word(scanner);
    while (word.size == 0 && sw_scan_line(scanner)) {
        word = sw_scan_word(scanner);
    }
    return word;
}

sw_status sw_scan_refuse(const sw_scanner *scanner, sw_word word, const char *wanted,
                         sw_error *error)
{
    if (scanner->at == scanner->end) {
        return sw_fail(error, SW_MALFORMED, "line %zu: the file is truncated: expected %s",
                       scanner->line, wanted);
    }
    if (word.size == 0) {
        return sw_fail(error, SW_MALFORMED, "line %zu: expected %s before the end of the line",
                       scanner->line, wanted);
    }
    return sw_fail(error, SW_MALFORMED, "line %zu: expected %s, not \"%.*s\"", scanner->line,
                   wanted, word.size < 40 ? (int)word.size : 40, word.text);
}

bool sw_word_is(sw_word word, const char *lower)
{
    size_t i = 0;
    for (; i < word.size && lower[i]; i++) {
        const char c = word.text[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != lower[i]) {
            return false;
        }
    }
    return i == word.size && !lower[i];
}

/* Drops a leading sign and says whether it was a minus. */
static bool take_sign(sw_word *word)
{
    const bool minus = word->size > 0 && word->text[0] == '-';
    if (minus || (word->size > 0 && word->text[0] == '+')) {
        word->text++;
        word->size--;
    }
    return minus;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool sw_word_integer(sw_word word, int64_t *value)
{
    const bool minus = take_sign(&word);
    if (word.size == 0 || word.size > 18) {
        return false;
    }
    int64_t sum = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (!is_digit(word.text[i])) {
            return false;
        }
        sum = sum * 10 + (word.text[i] - '0');
    }
    *value = minus ? -sum : sum;
    return true;
}

static double times_power_of_ten(double value, int64_t exponent)
{
    double power = 1.0;
    for (int64_t i = 0; i < llabs(exponent) && i < 400; i++) {
        power *= 10.0;
    }
    return exponent < 0 ? value / power : value * power;
}

bool sw_word_number(sw_word word, double *value)
{
    const bool minus = take_sign(&word);
    uint64_t digits = 0;
    int64_t exponent = 0;
    bool fraction = false, any = false;
    size_t i = 0;
    for (; i < word.size; i++) {
        const char c = word.text[i];
        if (is_digit(c)) {
            const bool fits = digits < UINT64_MAX / 16;
            digits = fits ? digits * 10 + (uint64_t)(c - '0') : digits;
            exponent += !fits - fraction;
            any = true;
        } else if (!fraction && (c == '.' || (c == ',' && i + 1 < word.size))) {
            fraction = true;
        } else {
            break;
        }
    }
    int64_t stated = 0;
    if (i < word.size &&
        ((word.text[i] != 'e' && word.text[i] != 'E') ||
         !sw_word_integer((sw_word){word.text + i + 1, word.size - i - 1}, &stated))) {
        return false;
    }
    const double magnitude = digits ? times_power_of_ten((double)digits, exponent + stated) : 0.0;
    *value = minus ? 0.0 - magnitude : magnitude;
    return any && isfinite(magnitude);
}
