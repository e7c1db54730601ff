/* Names that differ only in Unicode normalisation are one name. A name is stored and hashed as it
 * was given, and the kernel compares bytes, so a user's name is matched here, and the kernel is
 * handed the stored spelling. Nothing here allocates. */
#ifndef SW_CONTENT_NAMES_H
#define SW_CONTENT_NAMES_H

#include <seaway/base.h>

typedef enum sw_normal_form { SW_NFC, SW_NFD } sw_normal_form;

#define SW_NORMAL_NAME_SIZE 1024

/* Writes to `room`, and returns it. Text that is not UTF-8, or has over 255 characters, is returned
 * as it is. */
const char *sw_name_normalise(const char *name, sw_normal_form form,
                              char room[SW_NORMAL_NAME_SIZE]);

/* The same for searching: without case, accents or differences of width. Not in browsers. */
const char *sw_name_fold(const char *name, char room[SW_NORMAL_NAME_SIZE]);

/* As strcmp, but 0 for spellings of one name. Stored lists are ordered by strcmp instead. */
int sw_name_compare(const char *a, const char *b);

/* A hash that all spellings share, for maps in memory. */
uint64_t sw_name_key(const char *name);

/* The index of the struct with that `name`, or -1. The same spelling comes before another. */
#define SW_NAME_FIND(items, count, wanted)                                                         \
    ((count) > 0 ? sw_name_find((items)->name, (count), sizeof *(items), (wanted)) : -1)

int32_t sw_name_find(const char *first, uint32_t count, size_t stride, const char *name);

#endif
