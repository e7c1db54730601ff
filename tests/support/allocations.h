/* Counts the allocations of a program linked with $(counting_flags). Those
 * inside shared libraries, such as Bullet and ENet, go straight to the C library. */
#ifndef SW_TESTS_SUPPORT_ALLOCATIONS_H
#define SW_TESTS_SUPPORT_ALLOCATIONS_H

#include <stddef.h>

size_t test_allocations(void);
size_t test_allocations_on_this_thread(void);

#endif
