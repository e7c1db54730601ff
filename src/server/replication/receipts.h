/* Which snapshots a client has taken. It takes them only in order, so one that an acknowledgement
 * passes over will never be taken. */
#ifndef SW_SERVER_REPLICATION_RECEIPTS_H
#define SW_SERVER_REPLICATION_RECEIPTS_H

#include "net/snapshot/input.h"

#define SW_RECEIPTS_KEPT 256

/* Snapshots are numbered from 1. */
typedef struct sw_receipts {
    uint64_t sent, newest;
    uint64_t unreported; /* the last that no acknowledgement spoke of, so it may have been taken */
    bool taken[SW_RECEIPTS_KEPT];
} sw_receipts;

/* How far one fact has got: one of these two, or the number of a snapshot that is carrying it. */
typedef uint64_t sw_delivery;
#define SW_UNSENT UINT64_C(0)
#define SW_DELIVERED UINT64_MAX

static inline void sw_receipts_count_sent(sw_receipts *receipts)
{
    receipts->taken[++receipts->sent % SW_RECEIPTS_KEPT] = false;
}

/* False, with nothing changed, if the input acknowledges what was never sent. */
static inline bool sw_receipts_take(sw_receipts *receipts, const sw_input *input)
{
    const int behind = sw_sequence_after((uint16_t)receipts->sent, input->newest);
    if (behind < 0 || (uint64_t)behind >= receipts->sent) {
        return false;
    }
    const uint64_t newest = receipts->sent - (uint64_t)behind;
    if (newest > receipts->newest + SW_ACK_WINDOW + 1) {
        receipts->unreported = newest - SW_ACK_WINDOW - 1;
    }
    receipts->newest = newest;
    const uint64_t taken = (uint64_t)input->earlier << 1 | 1;
    for (int i = 0; i <= SW_ACK_WINDOW && behind + i < SW_RECEIPTS_KEPT; i++) {
        if (taken >> i & 1) {
            receipts->taken[(receipts->newest - (uint64_t)i) % SW_RECEIPTS_KEPT] = true;
        }
    }
    return true;
}

static inline bool sw_on_its_way(sw_delivery delivery)
{
    return delivery != SW_UNSENT && delivery != SW_DELIVERED;
}

/* Notes that the snapshot being written carries the fact. A repeat leaves the first one's number.
 */
static inline void sw_delivery_send(sw_delivery *delivery, const sw_receipts *receipts)
{
    if (*delivery == SW_UNSENT) {
        *delivery = receipts->sent + 1;
    }
}

/* Moves a fact that is on its way to delivered, or back to unsent. True if it did either. */
static inline bool sw_delivery_follow(sw_delivery *delivery, const sw_receipts *receipts)
{
    if (!sw_on_its_way(*delivery)) {
        return false;
    }
    const bool forgotten = receipts->sent - *delivery >= SW_RECEIPTS_KEPT;
    if (!forgotten && *delivery > receipts->newest) {
        return false;
    }
    *delivery =
        !forgotten && receipts->taken[*delivery % SW_RECEIPTS_KEPT] ? SW_DELIVERED : SW_UNSENT;
    return true;
}

#endif
