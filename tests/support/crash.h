/* What a crash would leave of a recording. */
#ifndef SW_TESTS_SUPPORT_CRASH_H
#define SW_TESTS_SUPPORT_CRASH_H

#include <seaway/record.h>

/* Waits until every step of `sim` is on the disk, and copies the file to a new scratch file. */
const char *crash_copy(sw_recorder *recorder, const sw_sim *sim, const char *path);

#endif
