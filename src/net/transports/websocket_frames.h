/* RFC 6455's frames on one socket, for a server that takes only small binary messages. It uses
 * wslay's frame layer, as its event layer allocates for each message and names no fault. */
#ifndef SW_NET_TRANSPORTS_WEBSOCKET_FRAMES_H
#define SW_NET_TRANSPORTS_WEBSOCKET_FRAMES_H

#include <seaway/transport.h>
#include <wslay/wslay.h>

#include "net/transport.h"

#define SW_CONTROL_FRAME_BYTES 125 /* the most in a ping, a pong or a close */
#define SW_FRAMES_OUT_BYTES 16384

/* It must not move while it is open. */
typedef struct sw_frames {
    int fd;
    wslay_frame_context_ptr codec;
    sw_traffic *traffic;
    bool broken; /* the socket has ended or failed */

    size_t bytes_left, frames_left; /* of this turn at reading */
    size_t frame_at;                /* bytes of the current frame that have come */
    bool in_message;                /* it awaits a fragment */
    size_t message_size;
    uint8_t message[SW_MAX_PACKET], control[SW_CONTROL_FRAME_BYTES];

    size_t out_size;
    uint8_t out[SW_FRAMES_OUT_BYTES];
} sw_frames;

/* A whole message, or a fault, after which nothing more may be read. */
typedef struct sw_incoming {
    uint8_t opcode;
    const uint8_t *bytes; /* until the next is read */
    size_t size;
    const char *fault; /* NULL if there is none */
    uint16_t code;     /* to close with, for the fault */
} sw_incoming;

/* `frames` starts zeroed. It takes the socket, unless memory ran out. */
bool sw_frames_open(sw_frames *frames, int fd, sw_traffic *traffic);
void sw_frames_close(sw_frames *frames);

/* A turn takes at most `bytes` from the socket, and fewer than 512 packets. */
void sw_frames_begin_turn(sw_frames *frames, size_t bytes);

/* False once the turn is over. What is left then keeps the socket readable. */
bool sw_frames_read(sw_frames *frames, sw_incoming *frame);

/* Throws away some of what has come. */
void sw_frames_discard(sw_frames *frames);

/* Queues a message. False if there is no room, of which some is kept for `sw_frames_put_close`. */
bool sw_frames_put(sw_frames *frames, uint8_t opcode, const void *bytes, size_t size);

/* Queues the last frames: `packet`, of up to 8 bytes, unless `size` is 0, and then a close whose
 * reason is the status's name and `why`. A `code` of 0 stands for the status's own. */
void sw_frames_put_close(sw_frames *frames, const uint8_t *packet, size_t size, uint16_t code,
                         sw_status status, const char *why);

/* Gives the kernel as much as it takes at once. */
void sw_frames_flush(sw_frames *frames);

/* Bytes that have yet to leave this machine, whether they are queued here or in the kernel. */
size_t sw_frames_unsent(const sw_frames *frames);

#endif
