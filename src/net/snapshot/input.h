/* The client's datagram, as proto/snapshots.md specifies it. */
#ifndef SW_NET_SNAPSHOT_INPUT_H
#define SW_NET_SNAPSHOT_INPUT_H

#include "net/snapshot/limits.h"

/* How many snapshots before the newest an input speaks for. */
#define SW_ACK_WINDOW 32

/* The client could not follow what it was told about this slot at this tick. */
typedef struct sw_mismatch {
    uint32_t slot;
    uint64_t tick;
} sw_mismatch;

typedef struct sw_input {
    uint16_t sequence;

    bool acknowledges; /* false until the first snapshot; the next three are then unset */
    uint16_t newest;   /* the newest snapshot taken */
    uint32_t earlier;  /* bit i: snapshot newest - 1 - i was taken */
    sw_time seen;      /* the render time */

    bool looks;
    int32_t viewpoint[2]; /* x and z, in metres */

    uint32_t mismatch_count;
    sw_mismatch mismatches[SW_MAX_MISMATCH_REPORTS];

    uint32_t change_count;
    uint16_t first_change; /* changes are numbered from 0, so that repeats can be told */
    sw_control_change changes[SW_MAX_CONTROL_CHANGES]; /* in order of tick */
} sw_input;

bool sw_input_has_channels(const sw_input *input);

/* Returns the size. Where channels make it too large, its oldest changes are left out. */
size_t sw_input_encode(const sw_input *input, uint8_t datagram[SW_MIN_DATAGRAM]);

sw_status sw_input_decode(const uint8_t *datagram, size_t size, sw_input *input, sw_error *error);

#endif
