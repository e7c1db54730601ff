/* The program is linked so that Seaway's own allocations come here. Those within shared libraries,
 * such as Bullet and ENet, show only in the C library's total. */
#include <malloc.h>
#include <pthread.h>

#include "tests/sessions/checks/checks.h"

/* A session has under 128 bodies and 4 clients. */
#define MOST_OWN_BYTES ((size_t)24 << 20)
#define MOST_OTHER_BYTES ((size_t)2 << 20)

enum { BUCKET_BITS = 12, BLOCKS = 1 << 18 };

typedef struct block {
    void *memory;
    size_t size;
    struct block *next;
} block;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static block blocks[BLOCKS], *buckets[1 << BUCKET_BITS], *unused;
static size_t blocks_made, blocks_held, bytes_held, total_at_start;
static bool watching;

static block **bucket_of(const void *memory)
{
    return &buckets[(uintptr_t)memory * 0x9E3779B97F4A7C15U >> (64 - BUCKET_BITS)];
}

static void *add(void *memory, size_t size)
{
    if (!watching || !memory) {
        return memory;
    }
    pthread_mutex_lock(&lock);
    if (!unused && blocks_made == BLOCKS) {
        fail(GREW, "there are over %d allocations", BLOCKS);
    }
    block *made = unused ? unused : &blocks[blocks_made++];
    unused = made->next;
    *made = (block){memory, size, *bucket_of(memory)};
    *bucket_of(memory) = made;
    blocks_held++;
    bytes_held += size;
    pthread_mutex_unlock(&lock);
    return memory;
}

static void drop(const void *memory)
{
    pthread_mutex_lock(&lock);
    block **link = bucket_of(memory);
    while (*link && (*link)->memory != memory) {
        link = &(*link)->next;
    }
    block *found = *link;
    if (found) {
        *link = found->next;
        found->next = unused;
        unused = found;
        blocks_held--;
        bytes_held -= found->size;
    }
    pthread_mutex_unlock(&lock);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
#define WRAP(name, parameters, arguments, bytes)                                                   \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return add(__real_##name arguments, bytes);                                                \
    }

WRAP(malloc, (size_t size), (size), size)
WRAP(calloc, (size_t count, size_t size), (count, size), count *size)
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
WRAP(realloc, (void *memory, size_t size), ((drop(memory), memory), size), size)
WRAP(strdup, (const char *text), (text), strlen(text) + 1)

void __real_free(void *memory);
void __wrap_free(void *memory);
void __wrap_free(void *memory)
{
    drop(memory);
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)

/* 0 under a sanitizer. */
static size_t total_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void watch_heap(void)
{
    total_at_start = total_bytes();
    watching = true;
}

void check_heap(void)
{
    pthread_mutex_lock(&lock);
    result->most_bytes = bytes_held > result->most_bytes ? bytes_held : result->most_bytes;
    pthread_mutex_unlock(&lock);
    if (result->most_bytes > MOST_OWN_BYTES) {
        fail(GREW, "it holds %zu bytes", result->most_bytes);
    }
}

void check_heap_is_empty(void)
{
    if (blocks_held > 0) {
        fail(GREW, "%zu bytes were never freed, in %zu allocations", bytes_held, blocks_held);
    }
    if (total_bytes() > total_at_start + MOST_OTHER_BYTES) {
        fail(GREW, "libraries have kept %zu bytes", total_bytes() - total_at_start);
    }
}
