/* Counts the allocations of a program linked with $(counting_flags). Those
 * inside shared libraries, such as Bullet and ENet, go straight to the C library. */
#ifndef SW_TESTS_SUPPORT_ALLOCATIONS_H
#define SW_TESTS_SUPPORT_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

size_t test_allocations(void);
size_t test_allocations_on_this_thread(void);

/* This thread's next `count` allocations succeed, and all after them fail. */
void test_refuse_allocations_after(size_t count);

/* Ends that, and tells whether any failed. */
bool test_allow_allocations(void);

#endif
