#include "tests/support/allocations.h"

#include <stdint.h>

static _Atomic size_t allocations;
static _Thread_local size_t on_this_thread;
static _Thread_local size_t last_granted = SIZE_MAX;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        allocations++;                                                                             \
        return ++on_this_thread > last_granted ? NULL : __real_##name arguments;                   \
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

void test_refuse_allocations_after(size_t count)
{
    last_granted = on_this_thread + count;
}

bool test_allow_allocations(void)
{
    const bool refused = on_this_thread > last_granted;
    last_granted = SIZE_MAX;
    return refused;
}
