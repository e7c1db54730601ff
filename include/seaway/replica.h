/* A client's copy of the server's bodies, joints and events, and its clock. A client owns its
 * replica, and updates it in its own update. */
#ifndef SEAWAY_REPLICA_H
#define SEAWAY_REPLICA_H

#include <seaway/command.h>
#include <seaway/water.h>

/* What one client sees. sw_client_replica gives it. */
typedef struct sw_replica sw_replica;

/* Whether everything in view has arrived on this connection and can be drawn. */
SW_API bool sw_replica_ready(const sw_replica *replica);

/* The estimate of the server's clock now. Within one epoch it never runs backwards. */
SW_API sw_time sw_replica_server_time(const sw_replica *replica);

/* The moment to draw: bodies are posed for it, so draw and query the water at it, and name it in
 * rewind queries. Within one epoch it never runs backwards. */
SW_API sw_time sw_replica_render_time(const sw_replica *replica);

/* Bits of sw_drawn_body.flags. */
enum {
    SW_DRAWN_PREDICTED = 1,  /* this client steps it; otherwise it follows snapshots */
    SW_DRAWN_EXACT = 2,      /* the server has confirmed that `body.state` has its very bits */
    SW_DRAWN_STEERED = 4,    /* drawn ahead of the rest, under this client's controls */
    SW_DRAWN_TELEPORTED = 8, /* it appeared or jumped in the last update */
    SW_DRAWN_AHEAD = 16 /* it is steered, or is drawn with one that carries, tows or pushes it */
};

/* A body in view, and where to draw it in this frame. */
typedef struct sw_drawn_body {
    sw_body body;       /* at `tick`, with no smoothing */
    uint64_t tick;      /* the render time, rounded up; later for a steered body */
    double position[3]; /* where to draw it */
    float rotation[4];
    uint32_t flags; /* SW_DRAWN_PREDICTED and the like */
    uint32_t reserved[5];
} sw_drawn_body;

/* One body as it is drawn. It returns false if the body is not in view. */
SW_API bool sw_replica_body(const sw_replica *replica, sw_body_id id, sw_drawn_body *body);

/* Walks the bodies in view: start with *cursor at 0, and call until it returns false. */
SW_API bool sw_replica_next_body(const sw_replica *replica, size_t *cursor, sw_drawn_body *body);

/* Adds `detail` to the `body` of an sw_drawn_body from since the last update: fills the caller's
 * struct, whose size in bytes is `size`, and points the body at it. Fails with SW_NOT_FOUND if the
 * body is not in view.
 *
 * A body that is not predicted has the floodwater of the last snapshot that told of it, which is
 * within 0.1% of each interior's capacity, and its throttles, sails and angles within 0.4% of
 * full. */
SW_API sw_status sw_replica_body_detail(const sw_replica *replica, sw_body *body,
                                        sw_body_detail *detail, uint32_t size, sw_error *error);

/* The first body in view of that name, or 0. */
SW_API sw_body_id sw_replica_find_body(const sw_replica *replica, const char *name);

/* A joint in view, and where to draw it in this frame. */
typedef struct sw_drawn_joint {
    sw_joint_id id;
    sw_body_id bodies[2]; /* the second is 0 for a joint to the world */
    sw_joint_kind kind;   /* a later server may have others */
    float length;         /* a rope's */
    double ends[2][3];    /* on the bodies as they are drawn */
    uint32_t reserved[4];
} sw_drawn_joint;

/* Walks the joints whose bodies are in view: start with *cursor at 0, and call until it returns
 * false. */
SW_API bool sw_replica_next_joint(const sw_replica *replica, size_t *cursor, sw_drawn_joint *joint);

/* The events that the render time passed in the last update. They and their details last until the
 * next. Of a flood of contacts, only the hardest and nearest come. */
SW_API const sw_event *sw_replica_events(const sw_replica *replica, size_t *count);

/* Sets the point around which bodies are in view. Until then it is the first body steered, or else
 * the origin; for a player, each place that it sees around. A player is sent nothing beyond its
 * sight. Fails with SW_LIMIT for a point outside the world. */
SW_API sw_status sw_replica_look_from(sw_replica *replica, const double position[3],
                                      sw_error *error);

/* Holds a body's controls at these values until the next call; NULL centres them and lets go. The
 * body responds in the next update. If the server refuses, sw_client_next_reply says so.
 *
 * One client steers up to 8 bodies, and one that is no longer in view gives way to another. Past
 * that, this fails with SW_LIMIT. */
SW_API sw_status sw_replica_steer(sw_replica *replica, sw_body_id id, const sw_controls *controls,
                                  sw_error *error);

/* Holds the first `count` channels of a body until the next call; any that is SW_CHANNEL_KEEP is
 * left to others. Call sw_replica_steer for it first. Give a button as 1 while it is down and 0
 * while it is up. The replica counts each press, also one that is released before the next update.
 * Letting go of the body releases its buttons, and leaves its other channels as they are. */
SW_API sw_status sw_replica_set_channels(sw_replica *replica, sw_body_id id, const int32_t *values,
                                         uint32_t count, sw_error *error);

/* The first of the drawn bodies, the water and the terrain that a sphere meets as its centre runs
 * along a segment: for a crosshair or a spark. With a `radius` of 0 it is a ray. It leaves out the
 * body `ignore` (0 for none). Fails with SW_NOT_READY while nothing is drawn yet. */
SW_API sw_status sw_replica_sweep(sw_replica *replica, const double from[3], const double to[3],
                                  float radius, sw_body_id ignore, sw_hit *hit, sw_error *error);

/* Rewrites a shot's ends, and the body that it leaves out, so that a server's query at the render
 * time meets what sw_replica_sweep does, at the same point of it. They change where a body is drawn
 * away from its pose at that time, as one with SW_DRAWN_AHEAD is. Fails with SW_NOT_READY while
 * nothing is drawn yet. */
SW_API sw_status sw_replica_aim(sw_replica *replica, double from[3], double to[3], float radius,
                                sw_body_id *ignore, sw_error *error);

/* How well a replica is following its server. */
typedef struct sw_replica_stats {
    uint64_t newest_tick;    /* of any snapshot */
    uint64_t confirmed_tick; /* predictions up to here missed nothing that the server knows */
    double round_trip_ms;
    uint32_t bodies, predicted; /* in view, and those of them that this client steps */
    /* Totals. */
    uint64_t snapshots, snapshots_lost;
    uint64_t checks, mismatches; /* of predictions against the server's checksums */
    uint64_t events_dropped;
    uint64_t control_changes; /* sent */
    uint64_t snapshots_malformed;
    uint64_t reserved[4];
} sw_replica_stats;

/* Fills `stats` as of the last update. */
SW_API void sw_replica_statistics(const sw_replica *replica, sw_replica_stats *stats);

#endif
