/* Types and errors that every Seaway library shares.
 *
 * Units are metres, kilograms, seconds and radians unless a member says otherwise. Space is
 * right-handed with y up, and a bow points along +x. Quaternions are [x, y, z, w].
 *
 * A function that can fail returns an sw_status, and takes an sw_error last. Any of them may fail
 * with SW_INVALID for a bad argument, or with SW_NO_MEMORY; its comment names its other failures.
 * No pointer may be NULL, and none is kept after the call, unless a comment says so. What a
 * function returns by pointer belongs to the library.
 *
 * A struct that starts with `size` may grow in later releases: get one from its `_default`
 * function, which fills in `size`. One that is larger than the library knows fails with SW_VERSION.
 * Other structs keep their size, so that arrays of them keep their stride. They grow into
 * `reserved`, whose last bytes become a `detail` pointer to a struct that starts with `size`. Read
 * a member of a detail only if that size covers it. Leave `reserved` and `padding` zero, and do not
 * read them. Enums grow at their end, so skip a kind of event that you do not know. */
#ifndef SEAWAY_BASE_H
#define SEAWAY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SW_EXTERN extern "C"
#else
#define SW_EXTERN extern
#endif

#ifdef _WIN32
#define SW_API SW_EXTERN
#else
#define SW_API SW_EXTERN __attribute__((visibility("default")))
#endif

/* Bytes in a name, with its terminator. Names are UTF-8, with no control character. */
#define SW_NAME_SIZE 64

/* Every status: constant, number, name, description. The numbers also travel on the wire. */
#define SW_STATUS_MAP(X)                                                                           \
    X(SW_OK, 0, "ok", "no error")                                                                  \
    X(SW_INVALID, 1, "invalid", "a value is not allowed")                                          \
    X(SW_LIMIT, 2, "limit", "a limit was exceeded")                                                \
    X(SW_NOT_FOUND, 3, "not_found", "nothing has that name or ID")                                 \
    X(SW_EXISTS, 4, "exists", "that already exists")                                               \
    X(SW_NO_MEMORY, 5, "no_memory", "out of memory")                                               \
    X(SW_IO, 6, "io", "a file or socket operation failed")                                         \
    X(SW_MALFORMED, 7, "malformed", "the data is damaged or in the wrong format")                  \
    X(SW_VERSION, 8, "version", "the format or protocol version is not supported")                 \
    X(SW_REVISION, 9, "revision", "made by another simulation revision")                           \
    X(SW_DIVERGED, 10, "diverged", "the simulation differs from the recording")                    \
    X(SW_TOO_LATE, 11, "too_late", "that tick is already settled")                                 \
    X(SW_OUT_OF_WINDOW, 12, "out_of_window", "that tick is outside the rewind window")             \
    X(SW_NOT_READY, 13, "not_ready", "not available yet")                                          \
    X(SW_UNREACHABLE, 14, "unreachable", "the server could not be reached")                        \
    X(SW_TIMED_OUT, 15, "timed_out", "the other side stopped answering")                           \
    X(SW_SHUTDOWN, 16, "shutdown", "the server is shutting down")                                  \
    X(SW_SERVER_FULL, 17, "server_full", "the server has no room for another client")              \
    X(SW_FORBIDDEN, 18, "forbidden", "this client's role does not allow that")                     \
    X(SW_TOKEN_REQUIRED, 19, "token_required", "the server needs a join token")                    \
    X(SW_TOKEN_EXPIRED, 20, "token_expired", "the join token has expired")                         \
    X(SW_TOKEN_FORGED, 21, "token_forged", "the join token was not made with this server's key")   \
    X(SW_TOKEN_REUSED, 22, "token_reused", "the join token is already in use")                     \
    X(SW_RATE_LIMITED, 23, "rate_limited", "too many messages")                                    \
    X(SW_QUERY_LIMITED, 24, "query_limited", "too much query work")                                \
    X(SW_BACKLOG, 25, "backlog", "too many bytes are waiting to be read")                          \
    X(SW_HANDSHAKE_ABANDONED, 26, "handshake_abandoned", "the handshake was not finished in time") \
    X(SW_SOLVER, 27, "solver", "the contact solver failed")                                        \
    X(SW_KICKED, 28, "kicked", "an admin has removed this player")                                 \
    X(SW_REPLACED, 29, "replaced", "this player has connected again from elsewhere")               \
    X(SW_WRONG_MATCH, 30, "wrong_match", "the join token is not for this server's match")          \
    X(SW_UNSUPPORTED, 31, "unsupported", "that is not available on this platform")                 \
    X(SW_MATCH_ENDED, 32, "match_ended", "the match has ended")

#define SW_STATUS_CONSTANT(constant, number, name, description) constant = (number),
/* What became of a call. SW_OK is 0, and SW_STATUS_MAP describes the rest. */
typedef enum sw_status { SW_STATUS_MAP(SW_STATUS_CONSTANT) } sw_status;
#undef SW_STATUS_CONSTANT

/* Why a call failed: the place, the cause and, where it is known, the mend. Every function that
 * takes one accepts NULL, and writes to it only when it fails. */
typedef struct sw_error {
    sw_status status;
    char message[1020];
} sw_error;

/* A moment on the water clock: whole ticks, plus 0 to 65535 parts of one. */
typedef struct sw_time {
    uint64_t tick;
    uint16_t fraction;
} sw_time;

/* A body or a joint: below 2^53, never 0 and never reused, so a stale ID is an error. */
typedef uint64_t sw_body_id;
typedef uint64_t sw_joint_id;

/* The hash of a piece of compiled content, such as a model. */
typedef uint64_t sw_content_id;

/* One ocean, lake, pool or river of a world; 0 is none. */
typedef uint32_t sw_water_id;

/* The status as a short identifier, such as "not_found". The text is static. */
SW_API const char *sw_status_name(sw_status status);

/* The status as a phrase for people. The text is static. */
SW_API const char *sw_status_description(sw_status status);

/* The release of the library, as "MAJOR.MINOR.PATCH". The text is static. */
SW_API const char *sw_version(void);

/* The revision of the library's physics, which rises whenever the bits of a step change. A client
 * predicts only for a server of its own revision, and a recording verifies only in its own. */
SW_API uint32_t sw_simulation_revision(void);

#endif
