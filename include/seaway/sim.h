/* The authoritative simulation, for a game's own server. Call it from one thread at a time,
 * even through a const pointer: queries of the past share an index that they update. */
#ifndef SEAWAY_SIM_H
#define SEAWAY_SIM_H

#include <seaway/command.h>
#include <seaway/world.h>

/* One world and its bodies, stepped by its caller. */
typedef struct sw_sim sw_sim;

/* How a simulation runs. */
typedef struct sw_sim_def {
    uint32_t size;
    uint32_t threads;    /* workers, the caller included; no result depends on it */
    uint64_t start_tick; /* the tick at which the world's bodies are placed */
} sw_sim_def;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_sim_def_init(sw_sim_def *def, uint32_t size);

/* An sw_sim_def with every member at its default. Start from this. */
static inline sw_sim_def sw_sim_def_default(void)
{
    sw_sim_def def;
    sw_sim_def_init(&def, sizeof def);
    return def;
}

/* Makes a simulation with the world's bodies in place. It takes the world, even on failure. `def`
 * may be NULL for the defaults. Free it with sw_sim_destroy. */
SW_API sw_status sw_sim_create(sw_world *world, const sw_sim_def *def, sw_sim **sim,
                               sw_error *error);

/* Frees the simulation and its world, or does nothing for NULL. Stop its recorder first. */
SW_API void sw_sim_destroy(sw_sim *sim);

/* Copies a command, and queues it for its tick. `ticket`, which may be NULL, receives a number that
 * reappears in the command's sw_result. A wrong body, name or range is reported there, once the
 * tick has run. This call fails with SW_TOO_LATE for a tick that has passed, and with SW_LIMIT if
 * too much is waiting. */
SW_API sw_status sw_sim_command(sw_sim *sim, const sw_command *command, uint64_t *ticket,
                                sw_error *error);

/* Runs the commands of the next tick and advances to it. A bad command or body never fails it.
 * After SW_NO_MEMORY the simulation is between two ticks: stop its recorder, and destroy it. */
SW_API sw_status sw_sim_step(sw_sim *sim, sw_error *error);

/* What became of the commands that the last step ran. The array lasts until the next step. */
SW_API const sw_result *sw_sim_results(const sw_sim *sim, size_t *count);

/* The last step's events. They and their details last until the next step. */
SW_API const sw_event *sw_sim_events(const sw_sim *sim, size_t *count);

/* The tick that the bodies are at. */
SW_API uint64_t sw_sim_tick(const sw_sim *sim);

/* The hash of everything that the next step depends on. */
SW_API uint64_t sw_sim_hash(const sw_sim *sim);

/* The simulation's world, with all that commands have added. It lasts as long as the simulation. */
SW_API const sw_world *sw_sim_world(const sw_sim *sim);

/* One body as it is now. Fails with SW_NOT_FOUND. */
SW_API sw_status sw_sim_body(const sw_sim *sim, sw_body_id id, sw_body *body, sw_error *error);

/* Walks the bodies: start with *cursor at 0, and call until it returns false. */
SW_API bool sw_sim_next_body(const sw_sim *sim, size_t *cursor, sw_body *body);

/* Adds `detail` to a body that sw_sim_body or sw_sim_next_body gave since the last step: fills the
 * caller's struct, whose size in bytes is `size`, and points the body at it. Fails with
 * SW_NOT_FOUND if the body has gone. */
SW_API sw_status sw_sim_body_detail(const sw_sim *sim, sw_body *body, sw_body_detail *detail,
                                    uint32_t size, sw_error *error);

/* The first body of that name, or 0. */
SW_API sw_body_id sw_sim_find_body(const sw_sim *sim, const char *name);

/* Reads the value of that name on the body or player `id`, or with 0 on the world. It returns false
 * if there is none, which then reads as 0, false and "". Its text lasts until the next step. */
SW_API bool sw_sim_value(const sw_sim *sim, sw_holder_kind holder, uint64_t id, const char *name,
                         sw_value *value);

/* Walks a holder's values in order of name: start with *cursor at 0, and call until it returns
 * false. `id` may be SW_EVERY_HOLDER. */
SW_API bool sw_sim_next_value(const sw_sim *sim, sw_holder_kind holder, uint64_t id, size_t *cursor,
                              sw_value *value);

/* The first of water, terrain and bodies along a segment, as they were at `time`, leaving out the
 * body `ignore` (0 for none). Fails with SW_OUT_OF_WINDOW where the poses are not kept. */
SW_API sw_status sw_sim_raycast(const sw_sim *sim, sw_time time, const double from[3],
                                const double to[3], sw_body_id ignore, sw_hit *hit,
                                sw_error *error);

/* What held a point at `time`: an interior, a body, the terrain, water or nothing. It leaves out
 * the body `ignore` (0 for none). Fails with SW_OUT_OF_WINDOW where the poses are not kept. */
SW_API sw_status sw_sim_test_point(const sw_sim *sim, sw_time time, const double point[3],
                                   sw_body_id ignore, sw_hit *hit, sw_error *error);

/* As sw_sim_raycast, for a sphere whose centre runs along the segment. The hit's position is the
 * point touched, and its distance is how far the centre had come: 0 if it touches at the start. */
SW_API sw_status sw_sim_sweep(const sw_sim *sim, sw_time time, const double from[3],
                              const double to[3], float radius, sw_body_id ignore, sw_hit *hit,
                              sw_error *error);

/* Gives a hit for each body but `ignore` that overlapped a volume at `time`. Its position is the
 * body's nearest point to the sphere's centre, the capsule's axis or the box, and its distance is
 * from there. `count` receives how many there were, and only the first `capacity` are written.
 * Fails with SW_OUT_OF_WINDOW. */
SW_API sw_status sw_sim_overlap(const sw_sim *sim, sw_time time, const sw_volume *volume,
                                sw_body_id ignore, sw_hit *hits, size_t capacity, size_t *count,
                                sw_error *error);

/* Adds `detail` to a hit that a ray, a point test, a sweep or an overlap gave for `time`: fills the
 * caller's struct, whose size in bytes is `size`, and points the hit at it. Fails with
 * SW_OUT_OF_WINDOW once that time is no longer kept. */
SW_API sw_status sw_sim_hit_detail(const sw_sim *sim, sw_time time, sw_hit *hit,
                                   sw_hit_detail *detail, uint32_t size, sw_error *error);

/* Where a body was at `time` and how it moved, even if it has since been removed. Fails with
 * SW_OUT_OF_WINDOW, or with SW_NOT_FOUND if there was no such body then. */
SW_API sw_status sw_sim_body_pose(const sw_sim *sim, sw_time time, sw_body_id id,
                                  sw_body_pose *pose, sw_error *error);

/* As sw_sim_body_pose, for every body that there was. `count` receives how many, and only the first
 * `capacity` are written. */
SW_API sw_status sw_sim_body_poses(const sw_sim *sim, sw_time time, sw_body_pose *poses,
                                   size_t capacity, size_t *count, sw_error *error);

/* Which region and island a body is in. Fails with SW_NOT_FOUND. */
SW_API sw_status sw_sim_authority(const sw_sim *sim, sw_body_id id, sw_authority *authority,
                                  sw_error *error);

/* Whether two bodies should share an authority although they do not touch. */
typedef bool sw_cohesion_test(void *user, const sw_body *a, const sw_body *b);

/* Has each step call `test`, on the caller's thread, for the bodies whose bounding spheres are
 * within `range` of each other; NULL stops that. `test` must not call the simulation. Its answers
 * show in sw_sim_authority and change no motion or hash, so a recording verifies without it. Fails
 * with SW_LIMIT for a range over 100 m. */
SW_API sw_status sw_sim_set_cohesion(sw_sim *sim, sw_cohesion_test *test, void *user, float range,
                                     sw_error *error);

/* Walks the joints: start with *cursor at 0, and call until it returns false. */
SW_API bool sw_sim_next_joint(const sw_sim *sim, size_t *cursor, sw_joint *joint);

#endif
