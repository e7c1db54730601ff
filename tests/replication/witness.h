/* A rig that remembers the server's recent states, to hold clients' replicas against. Tests and
 * benchmarks share it, so whatever goes wrong unasked aborts. */
#ifndef SW_TESTS_REPLICATION_WITNESS_H
#define SW_TESTS_REPLICATION_WITNESS_H

#include "kernel/vec.h"
#include "tests/support/rig.h"

/* A 2 m sea and a few models, to which a world's text adds its bodies. */
extern const char witness_harbour[];

typedef struct witness_tick_record {
    uint64_t tick;
    sw_body *bodies; /* by slot */
    size_t count, capacity;
} witness_tick_record;

#define WITNESS_TICKS 64

typedef struct witness {
    test_rig *rig;
    witness_tick_record past[WITNESS_TICKS];
} witness;

/* The world is witness_harbour, then `more`. */
sw_world *witness_world(const char *more);
witness *witness_create(const char *more, rig_def def);
witness *witness_create_on(sw_world *world, rig_def def); /* takes any world */
void witness_destroy(witness *w);

/* For a caller that has its own rig: keeps the present tick, and frees all that were kept. */
void witness_remember(witness *w);
void witness_forget(witness *w);

void witness_tick(witness *w);
void witness_run(witness *w, double seconds);

/* Adds a client that follows bodies, and ticks until its replica is ready. `def` may be NULL. */
sw_client *witness_join(witness *w, const sw_client_def *def);

/* Commands given straight to the simulation, for the next tick. */
void witness_command(witness *w, const sw_command *command);
void witness_spawn(witness *w, const char *model, const char *name, double x, double y, double z);
void witness_push(witness *w, sw_body_id body, float x, float y, float z);
void witness_teleport(witness *w, sw_body_id body, double x, double y, double z);

sw_body_id witness_find(const witness *w, const char *name);

/* NULL if the body did not exist then, or the tick is forgotten. */
const sw_body *witness_body(const witness *w, sw_body_id id, uint64_t tick);

/* How far a body is drawn from where the server had it at the render time; NaN if unknown. */
double witness_drawn_error(const witness *w, const sw_replica *replica, const sw_drawn_body *drawn);

/* The same for the worst corner of the box around its model. */
double witness_corner_error(const witness *w, const sw_replica *replica,
                            const sw_drawn_body *drawn);

bool witness_same_bits(const sw_body_state *a, const sw_body_state *b);

typedef struct witness_audit {
    uint32_t bodies, predicted, exact;
    uint32_t equal;        /* predicted, with the server's bits */
    uint32_t false_claims; /* flagged exact, with other bits */
    double worst_error;    /* of the drawn positions, steered bodies apart */
} witness_audit;

witness_audit witness_check(const witness *w, sw_client *client);

double witness_ticks(sw_time time);

/* In both directions, with UDP and IP headers. */
uint64_t witness_bytes(const sw_client *client);

#endif
