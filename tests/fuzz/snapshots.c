/* Snapshots into a replica. Random bits seldom name a model, so the data is laid over the
 * snapshots of a real session by exclusive or: zeroes leave them as they were. */
#include <stdlib.h>
#include <string.h>

#include "client/replica/driver.h"
#include "server/replication/replication.h"
#include "tests/fuzz/fuzz.h"

static const char world_text[] =
    "seaway: 1\n"
    "seas: {swell: {spectrum: jonswap, height: 1, period: 5, count: 8}}\n"
    "water: [{name: sea, kind: ocean, sea: swell}]\n"
    "models:\n"
    "  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}\n"
    "  raft: {shapes: [{box: [3, 0.6, 3]}], density: 0.3}\n"
    "  man: {shapes: [{capsule: {radius: 0.2, height: 1}}], mass: 9, swimmer: {}}\n"
    "bodies:\n"
    "  - {name: deck, model: crate, at: [0, 0.7, 0]}\n"
    "  - {model: crate, at: [0, 2, 0], carrier: deck}\n"
    "  - {name: tied, model: crate, at: [9, 0.7, 0], velocity: [0, -5, 0]}\n"
    "  - {model: raft, at: [0, 0.1, 9], spin: [0, 1, 0]}\n"
    "  - {model: crate, at: [0.5, 0.9, 9], velocity: [-1, 0, 0]}\n"
    "  - {name: man, model: man, at: [-1, 0.9, 9], controls: {move_z: 0.3}}\n"
    "joints: [{kind: rope, between: [tied], at: [9, -5, 0]},\n"
    "         {kind: rope, between: [deck, tied], stiffness: 1e4, length: 9}]\n";

enum { TICKS = 36 };
#define TICK_NS 16666667U

typedef struct session {
    sw_sim *sim;
    uint8_t snapshots[TICKS][SW_MAX_DATAGRAM];
    size_t sizes[TICKS];
} session;

static sw_replica *start_replica(const session *recorded)
{
    sw_replica *replica = sw_replica_create();
    sw_replica_reset(replica, sw_sim_world(recorded->sim), true);
    sw_replica_steer(replica, sw_sim_find_body(recorded->sim, "deck"), &(sw_controls){{50}}, NULL);
    sw_replica_steer(replica, sw_sim_find_body(recorded->sim, "man"), &(sw_controls){{0, 0, 0, 50}},
                     NULL);
    return replica;
}

/* Gives the size of the input that follows. */
static size_t run_frame(sw_replica *replica, size_t tick, const uint8_t *snapshot, size_t size,
                        uint8_t input[SW_MIN_DATAGRAM])
{
    if (size > 0) {
        sw_replica_read(replica, tick * TICK_NS, snapshot, size, NULL);
    }
    sw_replica_update(replica, tick * TICK_NS, NULL);
    sw_drawn_body body;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &body);) {
    }
    sw_drawn_joint joint;
    for (size_t cursor = 0; sw_replica_next_joint(replica, &cursor, &joint);) {
    }
    return sw_replica_write(replica, tick * TICK_NS, input, SW_MIN_DATAGRAM);
}

static void record_session(session *recorded, bool compact)
{
    sw_world *world;
    sw_replicator *replicator;
    sw_view *view;
    if (sw_world_parse(world_text, strlen(world_text), "fuzz.yaml", &world, NULL) != SW_OK ||
        sw_sim_create(world, NULL, &recorded->sim, NULL) != SW_OK ||
        sw_replicator_create(recorded->sim, &replicator, NULL) != SW_OK ||
        sw_view_create(
            replicator,
            &(sw_view_options){
                .touches = true, .people = true, .joint_detail = true, .compact = compact},
            &view, NULL) != SW_OK) {
        abort();
    }
    sw_view_steer(view, sw_sim_find_body(recorded->sim, "deck"), true, NULL);
    sw_view_steer(view, sw_sim_find_body(recorded->sim, "man"), true, NULL);
    sw_replica *replica = start_replica(recorded);
    for (size_t tick = 0; tick < TICKS; tick++) {
        sw_sim_step(recorded->sim, NULL);
        sw_replicator_update(replicator, NULL);
        uint8_t *snapshot = recorded->snapshots[tick];
        recorded->sizes[tick] = sw_view_write(view, tick * TICK_NS, snapshot, SW_MAX_DATAGRAM);
        uint8_t input[SW_MIN_DATAGRAM];
        const size_t size = run_frame(replica, tick, snapshot, recorded->sizes[tick], input);
        sw_view_read(view, tick * TICK_NS, input, size, &(sw_view_controls){0}, NULL);
    }
    sw_replica_destroy(replica);
    sw_view_destroy(view);
    sw_replicator_destroy(replicator);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static session sessions[2];
    const bool compact = size >= 2 && data[1] & 0x80;
    session *recorded = &sessions[compact];
    if (!recorded->sim) {
        record_session(recorded, compact);
    }
    sw_replica *replica = start_replica(recorded);
    uint8_t input[SW_MIN_DATAGRAM];
    /* The first two bytes say which session, and where in it the rest is laid. */
    size_t skipped = size >= 2 ? (size_t)(data[0] | (data[1] & 7) << 8) : 0;
    size_t at = 2;
    for (size_t tick = 0; tick < TICKS; tick++) {
        uint8_t snapshot[SW_MAX_DATAGRAM];
        for (size_t i = 0; i < recorded->sizes[tick]; i++) {
            snapshot[i] =
                recorded->snapshots[tick][i] ^ (skipped == 0 && at < size ? data[at++] : 0);
            skipped -= skipped > 0;
        }
        run_frame(replica, tick, snapshot, recorded->sizes[tick], input);
    }
    run_frame(replica, TICKS, data, size, input);
    sw_replica_destroy(replica);
    return 0;
}
