/* The authoritative simulation, for a game's own server. Call it from one thread at a time,
 * even through a const pointer: queries of the past share an index that they update. */
#ifndef SEAWAY_SIM_H
#define SEAWAY_SIM_H

#include <seaway/command.h>
#include <seaway/world.h>

typedef struct sw_sim sw_sim;

typedef struct sw_sim_def {
    uint32_t size;
    uint32_t threads;    /* workers, the caller included; no result depends on it */
    uint64_t start_tick; /* the tick at which the world's bodies are placed */
} sw_sim_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_sim_def_init(sw_sim_def *def, uint32_t size);

static inline sw_sim_def sw_sim_def_default(void)
{
    sw_sim_def def;
    sw_sim_def_init(&def, sizeof def);
    return def;
}

/* Takes the world, even on failure. `def` may be NULL for the defaults. */
SW_API sw_status sw_sim_create(sw_world *world, const sw_sim_def *def, sw_sim **sim,
                               sw_error *error);

SW_API void sw_sim_destroy(sw_sim *sim);

/* Queues a command for its tick. `ticket` may be NULL; it reappears in the command's result. */
SW_API sw_status sw_sim_command(sw_sim *sim, const sw_command *command, uint64_t *ticket,
                                sw_error *error);

/* Runs the commands of the next tick and advances to it. A bad command or body never fails it.
 * After SW_NO_MEMORY the simulation is between two ticks: stop its recorder, and destroy it. */
SW_API sw_status sw_sim_step(sw_sim *sim, sw_error *error);

/* What the last step did. The arrays last until the next step. */
SW_API const sw_result *sw_sim_results(const sw_sim *sim, size_t *count);
SW_API const sw_event *sw_sim_events(const sw_sim *sim, size_t *count);

SW_API uint64_t sw_sim_tick(const sw_sim *sim);

/* The hash of everything that the next step depends on. */
SW_API uint64_t sw_sim_hash(const sw_sim *sim);

SW_API const sw_world *sw_sim_world(const sw_sim *sim);

SW_API sw_status sw_sim_body(const sw_sim *sim, sw_body_id id, sw_body *body, sw_error *error);

/* Walks the bodies: start with *cursor at 0, and call until it returns false. */
SW_API bool sw_sim_next_body(const sw_sim *sim, size_t *cursor, sw_body *body);

/* For a body that one of those two gave since the last step: fills `detail`, which has room for
 * `size` bytes, and points the body at it. */
SW_API sw_status sw_sim_body_detail(const sw_sim *sim, sw_body *body, sw_body_detail *detail,
                                    uint32_t size, sw_error *error);

/* The first body of that name, or 0. */
SW_API sw_body_id sw_sim_find_body(const sw_sim *sim, const char *name);

/* False if the holder has no such value, which then reads as 0, false and "". Its text lasts until
 * the next step. */
SW_API bool sw_sim_value(const sw_sim *sim, sw_holder_kind holder, uint64_t id, const char *name,
                         sw_value *value);

/* Walks a holder's values in order of name, as sw_sim_next_body walks the bodies. `id` may be
 * SW_EVERY_HOLDER. */
SW_API bool sw_sim_next_value(const sw_sim *sim, sw_holder_kind holder, uint64_t id, size_t *cursor,
                              sw_value *value);

/* The first of water, terrain and bodies along a segment, as they were at `time`, leaving out the
 * body `ignore` (0 for none). Fails with SW_OUT_OF_WINDOW where the poses are not kept. */
SW_API sw_status sw_sim_raycast(const sw_sim *sim, sw_time time, const double from[3],
                                const double to[3], sw_body_id ignore, sw_hit *hit,
                                sw_error *error);

/* What held a point at `time`: an interior, a body, the terrain, water or nothing. */
SW_API sw_status sw_sim_test_point(const sw_sim *sim, sw_time time, const double point[3],
                                   sw_body_id ignore, sw_hit *hit, sw_error *error);

/* As sw_sim_raycast, for a sphere whose centre runs along the segment. The hit's position is the
 * point touched, and its distance is how far the centre had come: 0 if it touches at the start. */
SW_API sw_status sw_sim_sweep(const sw_sim *sim, sw_time time, const double from[3],
                              const double to[3], float radius, sw_body_id ignore, sw_hit *hit,
                              sw_error *error);

/* A hit for each body that overlapped a volume at `time`. Its position is the body's nearest point
 * to the sphere's centre, the capsule's axis or the box, and its distance is from there. `count` is
 * how many there were; only the first `capacity` are written. */
SW_API sw_status sw_sim_overlap(const sw_sim *sim, sw_time time, const sw_volume *volume,
                                sw_body_id ignore, sw_hit *hits, size_t capacity, size_t *count,
                                sw_error *error);

/* For a hit that one of those four gave at `time`: fills `detail`, which has room for `size` bytes,
 * and points the hit at it. */
SW_API sw_status sw_sim_hit_detail(const sw_sim *sim, sw_time time, sw_hit *hit,
                                   sw_hit_detail *detail, uint32_t size, sw_error *error);

/* Where a body was at `time` and how it moved, even if it has since been removed. Fails with
 * SW_OUT_OF_WINDOW, or with SW_NOT_FOUND if there was no such body then. */
SW_API sw_status sw_sim_body_pose(const sw_sim *sim, sw_time time, sw_body_id id,
                                  sw_body_pose *pose, sw_error *error);

/* The same for every body that there was. `count` and `capacity` are as for sw_sim_overlap. */
SW_API sw_status sw_sim_body_poses(const sw_sim *sim, sw_time time, sw_body_pose *poses,
                                   size_t capacity, size_t *count, sw_error *error);

SW_API sw_status sw_sim_authority(const sw_sim *sim, sw_body_id id, sw_authority *authority,
                                  sw_error *error);

/* Whether two bodies should share an authority although they do not touch. */
typedef bool sw_cohesion_test(void *user, const sw_body *a, const sw_body *b);

/* Each step then calls `test`, on the caller's thread, for the bodies whose bounding spheres are
 * within `range` of each other (at most 100 m). It must not call the simulation. Its answers show
 * in sw_sim_authority and change no motion or hash, so a recording verifies without it. NULL
 * removes it. */
SW_API sw_status sw_sim_set_cohesion(sw_sim *sim, sw_cohesion_test *test, void *user, float range,
                                     sw_error *error);

/* Walks the joints, as sw_sim_next_body walks the bodies. */
SW_API bool sw_sim_next_joint(const sw_sim *sim, size_t *cursor, sw_joint *joint);

#endif
