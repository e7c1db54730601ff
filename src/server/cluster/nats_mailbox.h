/* A queue from any thread to one reader. Small letters allocate nothing once it has grown, and no
 * lock is held while a large one is copied. */
#ifndef SW_SERVER_CLUSTER_NATS_MAILBOX_H
#define SW_SERVER_CLUSTER_NATS_MAILBOX_H

#include "net/message.h"

typedef struct sw_mailbox sw_mailbox;

typedef struct sw_letter {
    int kind;
    uint64_t number, detail;
    const char *name; /* may be NULL */
    sw_span bytes;
    /* With `release`, the letter owns `object`, and `bytes`, if it has any, lie within that. */
    void *object;
    void (*release)(void *object);
} sw_letter;

/* Its reader holds it until sw_mailbox_close. NULL on failure. */
sw_mailbox *sw_mailbox_create(void);

/* Releases all letters, and any that come later. It lasts until each holder has let go. */
void sw_mailbox_close(sw_mailbox *mailbox);
void sw_mailbox_hold(sw_mailbox *mailbox);
void sw_mailbox_let_go(sw_mailbox *mailbox);

/* Readable while letters wait. */
int sw_mailbox_fd(const sw_mailbox *mailbox);

/* Copies what the letter does not own. A letter that is lost would break the broker's promises, so
 * the process ends if memory runs out. */
void sw_mailbox_post(sw_mailbox *mailbox, sw_letter letter);

/* NULL if none waits. It lasts until the next call; set its `release` to NULL to keep its object.
 */
sw_letter *sw_mailbox_take(sw_mailbox *mailbox);

/* Waits until a letter does, for `most_ns` at most. */
void sw_mailbox_wait(const sw_mailbox *mailbox, uint64_t most_ns);

/* Gives `memory`, or ends the process if that is NULL. */
void *sw_nats_need(void *memory) __attribute__((returns_nonnull));

#endif
