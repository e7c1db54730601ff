/* Connecting to NATS. Each attempt has a thread of its own, which nobody waits for. */
#ifndef SW_SERVER_CLUSTER_NATS_DIAL_H
#define SW_SERVER_CLUSTER_NATS_DIAL_H

#include <nats/nats.h>
#include <pthread.h>

#include "server/cluster/nats_mailbox.h"
#include "server/cluster/nats_settings.h"

/* The stream that tells a writer of an entry that was dropped before it heard its outcome. */
#define SW_RECEIPTS_STREAM "%s_receipts"
#define SW_RECEIPTS_CONFIG                                                                         \
    "{\"name\":\"%s_receipts\",\"subjects\":[\"%s.receipt.*\"],\"storage\":\"file\","              \
    "\"max_msgs\":100000,\"num_replicas\":%u}"

/* Tries each URL at once, and posts a letter of this `kind` for each, with the URL's index as its
 * `number` and an sw_status as its `detail`. It owns a natsConnection, or its name says why not. */
void sw_nats_dial(const sw_nats_settings *settings, sw_mailbox *mailbox, int kind);

/* Starts a thread that takes no signals. Gives 0 or an errno. */
int sw_nats_start_thread(pthread_t *thread, void *(*run)(void *user), void *user);

#endif
