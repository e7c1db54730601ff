/* What a node needs of NATS: topics that carry messages, and logs that keep entries. No call
 * waits. What comes of it is heard later, on the caller's thread.
 *
 * A message is delivered at most once, whole, in its sender's order, and never to its sender. A log
 * outlives a restart of the broker, and all who follow it hear the same entries in the same order.
 * Either may be of any size. Names have lower-case letters, digits and '-'. */
#ifndef SW_SERVER_CLUSTER_BROKER_H
#define SW_SERVER_CLUSTER_BROKER_H

#include "net/message.h"

typedef enum sw_entry_life {
    SW_ENTRY_LASTING,
    SW_ENTRY_FLEETING, /* the log may drop it once it has a later fleeting one */
    SW_ENTRY_WHOLE     /* the log may drop all that came before it */
} sw_entry_life;

/* In place of an entry's number: append it wherever the log then ends, exactly once. */
#define SW_AFTER_ANY UINT64_MAX

typedef enum sw_heard_kind {
    SW_HEARD_MESSAGE,
    SW_HEARD_ENTRY,     /* of a followed log, its own appends too. Numbers rise, with gaps. */
    SW_HEARD_END,       /* once for each `follow`: all that the log then had has been heard */
    SW_HEARD_APPENDED,  /* it is stored, under `number` */
    SW_HEARD_OVERTAKEN, /* another entry came first, so it is not stored and never will be */
    SW_HEARD_CONNECTED, /* again, after the next kind */
    SW_HEARD_DISCONNECTED,
    SW_HEARD_TROUBLE /* something that an operator should read, such as a full store */
} sw_heard_kind;

typedef struct sw_heard {
    sw_heard_kind kind;
    const char *name; /* of the topic or the log; for the last three kinds, a sentence */
    uint64_t number;
    sw_span bytes;
} sw_heard;

typedef struct sw_broker sw_broker;

struct sw_broker {
    void (*listen)(sw_broker *broker, const char *topic);
    void (*publish)(sw_broker *broker, const char *topic, sw_span bytes);

    /* From the oldest entry that is kept. A log that does not exist is empty. Following goes on
     * across lost connections, and repeats no entry. Nothing is heard of it after `unfollow`. */
    void (*follow)(sw_broker *broker, const char *log);
    void (*unfollow)(sw_broker *broker, const char *log);

    /* Stores an entry, unless the log has gained another since the one numbered `after`, which is
     * 0 for an empty log. It is tried, across lost connections, until the outcome is certain. Wait
     * for that before the next append to the same log. */
    void (*append)(sw_broker *broker, const char *log, uint64_t after, sw_entry_life life,
                   sw_span bytes);

    /* False if nothing waits. What `heard` points at lasts until the next call. */
    bool (*next)(sw_broker *broker, sw_heard *heard);

    void (*destroy)(sw_broker *broker);
    int fd; /* readable while something waits to be heard; or -1 */
};

#endif
