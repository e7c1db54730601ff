/* Checks of our own invariants. Outside input gets an sw_error instead. */
#ifndef SW_KERNEL_ASSERT_H
#define SW_KERNEL_ASSERT_H

/* The sanitizer, fuzz and cross-check builds define SW_ASSERTIONS. Other builds compile the
 * condition and never evaluate it. */
#ifdef SW_ASSERTIONS
#include <assert.h>
#define SW_ASSERT(condition) assert(condition)
#else
#define SW_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
