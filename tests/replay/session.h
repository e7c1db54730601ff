/* Small recorded sessions, and ways to spoil their files. */
#ifndef SW_TESTS_REPLAY_SESSION_H
#define SW_TESTS_REPLAY_SESSION_H

#include <seaway/record.h>

#include "replay/file/format.h"
#include "replay/verify.h"
#include "tests/support/test.h"

enum { SESSION_RATE = 20, SESSION_MOST_TICKS = 512 };

/* Three bodies that never touch, at 20 Hz, with a checkpoint every second. */
typedef struct session {
    const char *path;
    sw_sim *sim;
    sw_recorder *recorder;
    uint64_t hashes[SESSION_MOST_TICKS]; /* by tick */
} session;

sw_record_def session_def(void);
sw_sim *session_sim(void);

/* `def` may be NULL for session_def. */
session *session_start(const char *name, const sw_record_def *def);

/* Plays a fixed script: pushes, a spawn at tick 7, a removal at 13, and new weather at 25. */
void session_step(sw_sim *sim);

/* Steps up to `tick`, ending a chunk at every tenth. */
void session_play(session *run, uint64_t tick);

/* Waits until every tick so far is durable. */
void session_sync(session *run);

/* Stops the recorder and destroys the simulation. The rest lasts until the test ends. */
void session_stop(session *run);

/* The three of those together. */
session *session_record(const char *name, const sw_record_def *def, uint64_t ticks);

/* Changes a body's upward velocity without a command. */
void session_fault(sw_sim *sim, const char *name, float change);

sw_recording *open_recording(const char *path);

/* All of a file; fails as sw_verify does, and also on damage that the way does not cross. */
sw_status verify_file(const char *path, sw_verdict *verdict, sw_error *error);
sw_status verify_range(const sw_recording *recording, uint64_t from, uint64_t to,
                       sw_verdict *verdict, sw_error *error);

/* Free `bytes`. */
sw_writer read_file(const char *path);

/* The offset of the first chunk of that kind whose last tick is at least `tick`. */
size_t find_chunk(const sw_writer *file, sw_chunk_kind kind, uint64_t tick, sw_chunk *chunk);

/* Writes a copy in which `edit` has changed that chunk's payload, with every checksum right. */
const char *edited_copy(const char *path, const char *name, sw_chunk_kind kind, uint64_t tick,
                        void (*edit)(uint8_t *payload, size_t size));

void edit_to_another_revision(uint8_t *head, size_t size);

/* The height of the sea at one place. */
double height_at(const sw_world *world, uint64_t tick);

#endif
