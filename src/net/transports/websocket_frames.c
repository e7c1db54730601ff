#include "net/transports/websocket_frames.h"

#include <errno.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "kernel/assert.h"

/* A turn stops asking the socket after this many frames. wslay may still hold 4 KiB. */
#define FRAMES_PER_TURN 32

#define LONGEST_HEADER 4 /* of a frame that is sent */
#define LAST_PACKET_BYTES 8
#define CLOSING_BYTES (2 * LONGEST_HEADER + LAST_PACKET_BYTES + SW_CONTROL_FRAME_BYTES)
#define RECEIVE_BUFFER_BYTES (256 << 10)
#define FIRST_OWN_CODE 4000

/* Gives -1 if nothing has come. */
static ssize_t receive(sw_frames *frames, uint8_t *bytes, size_t size)
{
    const ssize_t got = recv(frames->fd, bytes, size, MSG_DONTWAIT);
    if (got <= 0) {
        frames->broken |= got == 0 || (errno != EAGAIN && errno != EINTR);
        return -1;
    }
    frames->traffic->bytes_received += (size_t)got;
    return got;
}

static ssize_t on_recv(uint8_t *bytes, size_t size, int flags, void *user)
{
    (void)flags;
    sw_frames *frames = user;
    if (frames->bytes_left == 0 || frames->frames_left == 0) {
        return -1;
    }
    size = size < frames->bytes_left ? size : frames->bytes_left;
    const ssize_t got = receive(frames, bytes, size);
    frames->bytes_left = got == (ssize_t)size ? frames->bytes_left - size : 0;
    return got;
}

static ssize_t on_send(const uint8_t *bytes, size_t size, int flags, void *user)
{
    (void)flags;
    sw_frames *frames = user;
    SW_ASSERT(frames->out_size + size <= sizeof frames->out);
    memcpy(frames->out + frames->out_size, bytes, size);
    frames->out_size += size;
    return (ssize_t)size;
}

bool sw_frames_open(sw_frames *frames, int fd, sw_traffic *traffic)
{
    static const struct wslay_frame_callbacks callbacks = {on_send, on_recv, NULL};
    frames->fd = fd;
    frames->traffic = traffic;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BUFFER_BYTES}, sizeof(int));
    return wslay_frame_context_init(&frames->codec, &callbacks, frames) == 0;
}

void sw_frames_close(sw_frames *frames)
{
    sw_frames_discard(frames); /* to close with bytes unread would reset the connection */
    close(frames->fd);
    wslay_frame_context_free(frames->codec);
}

void sw_frames_discard(sw_frames *frames)
{
    uint8_t bytes[16384];
    receive(frames, bytes, sizeof bytes);
}

void sw_frames_begin_turn(sw_frames *frames, size_t bytes)
{
    frames->bytes_left = bytes;
    frames->frames_left = FRAMES_PER_TURN;
}

static sw_incoming breach(const char *fault)
{
    return (sw_incoming){.fault = fault, .code = WSLAY_CODE_PROTOCOL_ERROR};
}

static sw_incoming check_header(const sw_frames *frames, const struct wslay_frame_iocb *part)
{
    if (!part->mask) {
        return breach("a frame is not masked");
    }
    if (part->rsv != 0) {
        return breach("a frame has a reserved bit set");
    }
    switch (part->opcode) {
    case WSLAY_PING:
    case WSLAY_PONG:
        return (sw_incoming){0};
    case WSLAY_CONNECTION_CLOSE:
        return part->payload_length == 1 ? breach("a close frame has half a code")
                                         : (sw_incoming){0};
    case WSLAY_TEXT_FRAME:
        return (sw_incoming){.fault = "a message is text, and must be binary",
                             .code = WSLAY_CODE_UNSUPPORTED_DATA};
    case WSLAY_BINARY_FRAME:
        if (frames->in_message) {
            return breach("a message begins among the fragments of another");
        }
        break;
    case WSLAY_CONTINUATION_FRAME:
        if (!frames->in_message) {
            return breach("a fragment continues no message");
        }
        break;
    default:
        return breach("a frame has an unknown opcode");
    }
    if (part->payload_length > sizeof frames->message - frames->message_size) {
        return (sw_incoming){.fault = "a message is over the limit of 1,200 bytes",
                             .code = WSLAY_CODE_MESSAGE_TOO_BIG};
    }
    return (sw_incoming){0};
}

/* True if this part of a frame completes a message. */
static bool assemble(sw_frames *frames, const struct wslay_frame_iocb *part, sw_incoming *frame)
{
    const bool control = wslay_is_ctrl_frame(part->opcode);
    uint8_t *start = control ? frames->control : frames->message + frames->message_size;
    memcpy(start + frames->frame_at, part->data, part->data_length);
    frames->frame_at += part->data_length;
    const size_t size = frames->frame_at;
    if (size < part->payload_length) {
        return false;
    }
    frames->frame_at = 0;
    frames->frames_left -= frames->frames_left > 0;
    if (control) {
        *frame = (sw_incoming){.opcode = part->opcode, .bytes = start, .size = size};
        return true;
    }
    *frame = (sw_incoming){.opcode = WSLAY_BINARY_FRAME,
                           .bytes = frames->message,
                           .size = frames->message_size + size};
    frames->in_message = !part->fin;
    frames->message_size = part->fin ? 0 : frame->size;
    return part->fin;
}

bool sw_frames_read(sw_frames *frames, sw_incoming *frame)
{
    for (;;) {
        struct wslay_frame_iocb part = {0};
        const ssize_t result = wslay_frame_recv(frames->codec, &part);
        if (result == WSLAY_ERR_WANT_READ) {
            return false;
        }
        *frame = result < 0 ? breach("a control frame is in fragments or over 125 bytes, or a "
                                     "length is not in its shortest form")
                            : check_header(frames, &part);
        if (frame->fault || assemble(frames, &part, frame)) {
            return true;
        }
    }
}

static void encode(sw_frames *frames, uint8_t opcode, const void *bytes, size_t size)
{
    struct wslay_frame_iocb whole = {
        .fin = 1, .opcode = opcode, .payload_length = size, .data = bytes, .data_length = size};
    wslay_frame_send(frames->codec, &whole);
}

bool sw_frames_put(sw_frames *frames, uint8_t opcode, const void *bytes, size_t size)
{
    const size_t most = sizeof frames->out - CLOSING_BYTES - LONGEST_HEADER - size;
    if (frames->out_size > most) {
        return false;
    }
    encode(frames, opcode, bytes, size);
    return true;
}

static uint16_t code_of(sw_status status)
{
    return status == SW_OK          ? WSLAY_CODE_NORMAL_CLOSURE
           : status == SW_SHUTDOWN  ? WSLAY_CODE_GOING_AWAY
           : status == SW_MALFORMED ? WSLAY_CODE_PROTOCOL_ERROR
                                    : (uint16_t)(FIRST_OWN_CODE + status);
}

void sw_frames_put_close(sw_frames *frames, const uint8_t *packet, size_t size, uint16_t code,
                         sw_status status, const char *why)
{
    SW_ASSERT(size <= LAST_PACKET_BYTES);
    if (size > 0) {
        encode(frames, WSLAY_BINARY_FRAME, packet, size);
    }
    code = code != 0 ? code : code_of(status);
    uint8_t body[SW_CONTROL_FRAME_BYTES + 1] = {(uint8_t)(code >> 8), (uint8_t)code};
    char *reason = (char *)body + 2;
    snprintf(reason, sizeof body - 2, "%s: %s", sw_status_name(status), why);
    encode(frames, WSLAY_CONNECTION_CLOSE, body, 2 + strlen(reason));
}

void sw_frames_flush(sw_frames *frames)
{
    if (frames->out_size == 0 || frames->broken) {
        return;
    }
    const ssize_t sent =
        send(frames->fd, frames->out, frames->out_size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0) {
        /* A socket that has failed is readable, and may still hold the client's last words. */
        frames->out_size = errno == EAGAIN || errno == EINTR ? frames->out_size : 0;
        return;
    }
    frames->traffic->bytes_sent += (size_t)sent;
    frames->out_size -= (size_t)sent;
    memmove(frames->out, frames->out + sent, frames->out_size);
}

size_t sw_frames_unsent(const sw_frames *frames)
{
    int in_kernel = 0;
    ioctl(frames->fd, SIOCOUTQNSD, &in_kernel);
    return frames->out_size + (size_t)in_kernel;
}
