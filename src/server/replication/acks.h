/* Which snapshots a client has taken. It takes them only in order, so one that an acknowledgement
 * passes over will never be taken. */
#ifndef SW_SERVER_REPLICATION_ACKS_H
#define SW_SERVER_REPLICATION_ACKS_H

#include "kernel/assert.h"
#include "net/snapshot/input.h"

#define SW_ACKS_KEPT 256

/* Snapshots are numbered from 1. */
typedef struct sw_acks {
    uint64_t sent, newest;
    uint64_t unreported; /* the last that no acknowledgement spoke of, so it may have been taken */
    uint64_t losses;     /* snapshots that were passed over, in all */
    bool taken[SW_ACKS_KEPT];
} sw_acks;

/* How far one fact has got: one of these two, or the number of a snapshot that is carrying it. */
typedef uint64_t sw_delivery;
#define SW_UNSENT UINT64_C(0)
#define SW_DELIVERED UINT64_MAX

static inline void sw_acks_count_sent(sw_acks *acks)
{
    acks->taken[++acks->sent % SW_ACKS_KEPT] = false;
}

/* False, with nothing changed, if the input acknowledges what was never sent. */
static inline bool sw_acks_read(sw_acks *acks, const sw_input *input)
{
    const int behind = sw_sequence_after((uint16_t)acks->sent, input->newest);
    if (behind < 0 || (uint64_t)behind >= acks->sent) {
        return false;
    }
    const uint64_t newest = acks->sent - (uint64_t)behind;
    if (newest > acks->newest + SW_ACK_WINDOW + 1) {
        acks->unreported = newest - SW_ACK_WINDOW - 1;
    }
    const uint64_t known = acks->newest;
    acks->newest = newest;
    const uint64_t taken = (uint64_t)input->earlier << 1 | 1;
    for (int i = 0; i <= SW_ACK_WINDOW && behind + i < SW_ACKS_KEPT; i++) {
        if (taken >> i & 1) {
            acks->taken[(acks->newest - (uint64_t)i) % SW_ACKS_KEPT] = true;
        } else if (newest > known + (uint64_t)i) {
            acks->losses++;
        }
    }
    return true;
}

/* It rises whenever a fact that was on its way may have to be sent again. */
static inline uint64_t sw_acks_doubts(const sw_acks *acks)
{
    return acks->losses + acks->unreported;
}

static inline bool sw_in_flight(sw_delivery delivery)
{
    return delivery != SW_UNSENT && delivery != SW_DELIVERED;
}

/* Notes that the snapshot being written carries the fact. A repeat keeps the first number. */
static inline void sw_delivery_send(sw_delivery *delivery, const sw_acks *acks)
{
    if (*delivery == SW_UNSENT) {
        *delivery = acks->sent + 1;
    }
}

/* Moves a fact that is on its way to delivered, or back to unsent. True if it did either. */
static inline bool sw_delivery_update(sw_delivery *delivery, const sw_acks *acks)
{
    if (!sw_in_flight(*delivery)) {
        return false;
    }
    SW_ASSERT(*delivery <= acks->sent + 1);
    const bool forgotten = acks->sent - *delivery >= SW_ACKS_KEPT;
    if (!forgotten && *delivery > acks->newest) {
        return false;
    }
    *delivery = !forgotten && acks->taken[*delivery % SW_ACKS_KEPT] ? SW_DELIVERED : SW_UNSENT;
    return true;
}

#endif
