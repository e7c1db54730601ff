/* A body's channels, and where its engines and sails stand: one section of its extension. */
#ifndef SW_KERNEL_BODY_GEAR_STATE_H
#define SW_KERNEL_BODY_GEAR_STATE_H

#include <seaway/body.h>

#include "kernel/bytes.h"

/* Full throttle, or a sail that is fully set. Positions are whole shares of this, so that slow gear
 * keeps its pace at any tick rate. */
#define SW_GEAR_FULL (1 << 30)

/* Whatever is unused stays zero. */
typedef struct sw_gear {
    uint16_t channels[SW_MAX_CHANNELS]; /* an axis is in two's complement */
    int32_t engines[SW_MAX_PARTS];      /* the throttle that each propeller has spooled to */
    int32_t sails[SW_MAX_PARTS];        /* how much is set of each that has a hoist */
} sw_gear;

#define SW_GEAR_MAX_BYTES (8 + 2 * SW_MAX_CHANNELS + 8 * SW_MAX_PARTS)

/* Rounds engines and sails away from zero, to 1/256. Only one that is at its end rounds to it. */
sw_gear sw_gear_rounded(const sw_gear *gear);

/* Writes nothing if all is zero. Returns the bytes written. */
size_t sw_gear_pack(const sw_gear *gear, uint8_t out[SW_GEAR_MAX_BYTES]);

/* Fails the reader on numbers that are out of range. */
void sw_gear_unpack(sw_reader *reader, sw_gear *gear);

#endif
