/* Questions for a server, and their answers. sw_client_query and sw_server_query ask them. */
#ifndef SEAWAY_QUERY_H
#define SEAWAY_QUERY_H

#include <seaway/command.h>
#include <seaway/token.h>
#include <seaway/water.h>

/* What a query asks. Beside each kind are the numbers of one item, and the type of its answer.
 * Those up to SW_QUERY_WIND are the functions of water.h. */
typedef enum sw_query_kind {
    SW_QUERY_HEIGHTS = 1, /* x, z: double */
    SW_QUERY_COLUMNS,     /* x, z: sw_sample */
    SW_QUERY_POINTS,      /* x, y, z: sw_sample */
    SW_QUERY_DISPLACE,    /* x, z: double[3] */
    SW_QUERY_IMMERSIONS,  /* x, y, z, with `radius` and `height`: float */
    SW_QUERY_WATER_RAYS,  /* from, to: sw_hit, of water and terrain at any time */
    SW_QUERY_WAVE_BOUNDS, /* x, z: float */
    SW_QUERY_WIND,        /* no items: one float[3] */
    SW_QUERY_RAYS,        /* from, to: sw_hit, of bodies too, within the rewind window */
    SW_QUERY_POINT_TESTS, /* x, y, z: sw_hit, within the rewind window */
    SW_QUERY_BODY,        /* no items: one sw_inspection of `body`, or of the body `name` */
    SW_QUERY_JOINTS,      /* no items: an sw_joint for each joint, or for each of `body` */
    SW_QUERY_STATUS,      /* no items: one sw_server_status */
    SW_QUERY_CLIENTS,     /* no items: an sw_client_info for each client; admins only */
    /* The rest are for a time within the rewind window. */
    SW_QUERY_SWEEPS,   /* from, to, with `radius`: sw_hit, as from sw_sim_sweep */
    SW_QUERY_OVERLAPS, /* no items: an sw_hit for each body in the volume */
    SW_QUERY_POSES,    /* a body's ID: sw_body_pose, all zero if there was no such body then */
    SW_QUERY_BODIES,   /* no items: an sw_body_pose for each body; admins only */
    SW_QUERY_KIND_END  /* not a kind: it rises as releases add them */
} sw_query_kind;

/* The time that a query is about. Each names the members of sw_query that it reads. */
typedef enum sw_when {
    SW_WHEN_LATEST, /* `ago` ticks before the server's latest, at `time.fraction` */
    SW_WHEN_TIME,   /* `time` */
    SW_WHEN_SEEN,   /* what the asker sees as it asks, or another `player` as the query arrives */
    SW_WHEN_CLAIMED /* `time`, if the latency of `player` can account for it */
} sw_when;

/* One question, about any number of items. Start from sw_query_default. A kind ignores the members
 * that it has no use for. */
typedef struct sw_query {
    uint32_t size;
    sw_query_kind kind;
    sw_when when;
    sw_time time;
    uint64_t ago;
    sw_player_id player;     /* 0 is the asker; only an admin may name another */
    const double *numbers;   /* `count` items; copied when the query is given */
    size_t count;            /* any number: large batches are split, and all get one time */
    char name[SW_NAME_SIZE]; /* the only water to answer for, or "" for any */
    sw_body_id body;         /* to leave out; for SW_QUERY_BODY and joints, to ask about */
    float radius, height;    /* of the shape of immersions, sweeps and overlaps */
    bool details; /* give `detail` to the hits of rays, point tests, sweeps and overlaps */
    double at[3]; /* these three, `radius` and `height` are the sw_volume of SW_QUERY_OVERLAPS */
    float rotation[4];
    float box[3];
    float held; /* seconds for which a game's server has held a player's claim, up to 60 */
} sw_query;

/* For bindings that cannot call inline functions: fills `size` bytes with the defaults. */
SW_API void sw_query_init(sw_query *query, uint32_t size, sw_query_kind kind);

/* A query of this kind, for the latest tick, with every other member at its default. */
static inline sw_query sw_query_default(sw_query_kind kind)
{
    sw_query query;
    sw_query_init(&query, sizeof query, kind);
    return query;
}

/* The most forces in an sw_inspection. */
#define SW_INSPECTED_FORCES 16

/* One kind of force on a body, in N, and its torque about the centre of mass, in N m. Both are in
 * world axes. */
typedef struct sw_named_force {
    char kind[24]; /* such as "pressure" */
    float force[3];
    float torque[3];
} sw_named_force;

/* All that a server knows of one body: the answer to SW_QUERY_BODY. */
typedef struct sw_inspection {
    sw_body_id id;
    char name[SW_NAME_SIZE];
    char model[SW_NAME_SIZE];
    sw_body_state state;
    sw_flotation flotation;
    sw_authority authority;
    uint32_t force_count;
    sw_named_force forces[SW_INSPECTED_FORCES]; /* of the step that it is about to take */
    /* It is for a past time, so only what an sw_body_pose holds is known. The rest is zero, but for
     * `state.model`, a `motion` of disabled, and NaN in the flotation's `waterline` and
     * `submerged`. */
    bool pose_only;
    uint8_t padding[3];
    const sw_body_detail *detail; /* NULL without interiors or gear; it lasts with the reply */
    uint32_t reserved[4];
} sw_inspection;

/* The answer to SW_QUERY_STATUS. */
typedef struct sw_server_status {
    uint64_t tick, hash, epoch; /* as from sw_sim_tick and sw_sim_hash, and as in sw_connection */
    uint64_t settled_tick;      /* the last whose water is final */
    uint64_t oldest_tick;       /* the start of the rewind window */
    uint64_t durable_tick;      /* the last that would survive a crash, if `recording` */
    uint64_t late_ticks;        /* that began late, in all */
    float tick_p50_ms, tick_p99_ms; /* over the last 10 s */
    uint32_t tick_rate, revision;
    uint32_t bodies, joints, islands, clients;
    bool recording;
    uint8_t reserved[55];
} sw_server_status;

/* What a client is connected by. */
typedef enum sw_transport_kind {
    SW_TRANSPORT_ENET,
    SW_TRANSPORT_CUSTOM, /* the game's own */
    SW_TRANSPORT_WEBSOCKET
} sw_transport_kind;

/* One connection to a server: an answer to SW_QUERY_CLIENTS. */
typedef struct sw_client_info {
    sw_player_id player;
    uint64_t bytes_sent, bytes_received; /* by the server, without headers */
    sw_role role;
    uint32_t round_trip_ms;
    sw_transport_kind transport;
    uint32_t reserved[7];
} sw_client_info;

#endif
