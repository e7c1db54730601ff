#include "tests/support/allocations.h"

static _Atomic size_t allocations;
static _Thread_local size_t on_this_thread;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        allocations++;                                                                             \
        on_this_thread++;                                                                          \
        return __real_##name arguments;                                                            \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(strdup, (const char *text), (text))
// NOLINTEND(bugprone-reserved-identifier)

size_t test_allocations(void)
{
    return allocations;
}

size_t test_allocations_on_this_thread(void)
{
    return on_this_thread;
}
