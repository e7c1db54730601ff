/* The replica as a connection drives it. It knows no transport: it reads and writes unreliable
 * datagrams, which proto/snapshots.md specifies. Times are nanoseconds on one steady clock. */
#ifndef SW_CLIENT_REPLICA_DRIVER_H
#define SW_CLIENT_REPLICA_DRIVER_H

#include <seaway/replica.h>
#include <seaway/world.h>

#include "net/snapshot/limits.h"

/* An empty replica, which does nothing until it is given a world. NULL if memory ran out. */
sw_replica *sw_replica_create(void);
void sw_replica_destroy(sw_replica *replica);

/* Borrows the means to fetch triangles. Without it, models collide as the world has them. */
struct sw_meshes;
void sw_replica_fetch_with(sw_replica *replica, struct sw_meshes *meshes);

/* Forgets all that a connection has told it, but keeps the viewpoint and the controls. Call it
 * once each connection has its content, and with NULL before that world is destroyed. The world is
 * borrowed; it may gain items and settle between calls here, but must be committed. A new epoch
 * also resets the clock. */
void sw_replica_reset(sw_replica *replica, const sw_world *world, bool new_epoch);

/* In place of a reset, when snapshots will come from another node of the same cluster. All goes on
 * being drawn and steered. Once that node is ready, what it has not told of is dropped. */
void sw_replica_change_node(sw_replica *replica);

/* Takes an untrusted datagram. A repeated or overtaken one is ignored; a damaged one fails with
 * SW_MALFORMED and is not acknowledged. */
sw_status sw_replica_read(sw_replica *replica, uint64_t now_ns, const uint8_t *datagram,
                          size_t size, sw_error *error);

/* Call once a frame, after reading: advances the clock and the predictions. */
sw_status sw_replica_update(sw_replica *replica, uint64_t now_ns, sw_error *error);

/* Call after each update. Returns the size of the datagram to send, or 0 if none is due.
 * `capacity` is at least SW_MIN_DATAGRAM. */
size_t sw_replica_write(sw_replica *replica, uint64_t now_ns, uint8_t *datagram, size_t capacity);

/* Call after a write that gave a datagram. Gives a copy of that input with only its viewpoint,
 * which starts the snapshots of the node that is to come next. */
size_t sw_replica_write_probe(sw_replica *replica, uint8_t datagram[SW_MIN_DATAGRAM]);

/* Gives how many bodies it is steering. */
size_t sw_replica_steered_ids(const sw_replica *replica, sw_body_id ids[SW_MAX_STEERED]);

/* For tools that want the server's states and no guesses: from now on the render time goes no
 * further than `tick`, nor than the server has confirmed. */
void sw_replica_hold(sw_replica *replica, uint64_t tick);

/* For a load of many clients. Call it before the first snapshot. The replica then acknowledges and
 * steers as any does, but keeps no body, joint or event. */
void sw_replica_skim(sw_replica *replica);

/* Also for a body that is not drawn yet, as when its event is older than its first record. "" if
 * the body is unknown. Valid until the next read or update. */
const char *sw_replica_body_name(const sw_replica *replica, sw_body_id id);

#endif
