/* What the Windows test programs share. A failed check ends the program, and says where. */
#ifndef SW_TESTS_WINDOWS_CHECK_H
#define SW_TESTS_WINDOWS_CHECK_H

#include <seaway/client.h>
#include <stdio.h>
#include <stdlib.h>

static sw_error error;

static inline void check_at(bool holds, int line, const char *text)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s; the last error was \"%s\"\n", line, text, error.message);
        exit(1);
    }
}

#define CHECK(condition) check_at((condition), __LINE__, #condition)
#define REQUIRE(call) check_at((call) == SW_OK, __LINE__, #call)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
