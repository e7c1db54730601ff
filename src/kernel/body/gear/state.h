/* A body's channels, and where its moving parts stand: one section of its extension. */
#ifndef SW_KERNEL_BODY_GEAR_STATE_H
#define SW_KERNEL_BODY_GEAR_STATE_H

#include <seaway/body.h>

#include "kernel/bytes.h"

/* Full throttle, a sail that is fully set, or a part that is hard over. Positions are whole shares
 * of this, so that slow gear keeps its pace at any tick rate. */
#define SW_GEAR_FULL (1 << 30)

/* Whatever is unused stays zero. */
typedef struct sw_gear {
    uint16_t channels[SW_MAX_CHANNELS]; /* an axis is in two's complement */
    int32_t engines[SW_MAX_PARTS];      /* the throttle that each propeller has spooled to */
    int32_t sails[SW_MAX_PARTS];        /* how much is set of each that has a hoist */
    /* How far each part with a `steer_time` has swung. Full is its `steer`, or half a turn. */
    int32_t propeller_angles[SW_MAX_PARTS], foil_angles[SW_MAX_PARTS];
} sw_gear;

#define SW_GEAR_MAX_BYTES (12 + 2 * SW_MAX_CHANNELS + 16 * SW_MAX_PARTS)

/* Rounds positions away from zero, to 1/256. Only one that is at its end rounds to it. */
sw_gear sw_gear_rounded(const sw_gear *gear);

/* Writes nothing if all is zero. Returns the bytes written. */
size_t sw_gear_pack(const sw_gear *gear, uint8_t out[SW_GEAR_MAX_BYTES]);

/* Fails the reader on numbers that are out of range. */
void sw_gear_unpack(sw_reader *reader, sw_gear *gear);

#endif
