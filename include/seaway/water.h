/* The water: a pure function of content, place and time.
 *
 * Queries allocate nothing and change nothing, so any number of threads may run them at once
 * while the water's owner (a simulation or a client) is not being stepped or updated. An answer
 * never depends on the batch it came in or on the processor. */
#ifndef SEAWAY_WATER_H
#define SEAWAY_WATER_H

#include <seaway/base.h>

/* All the water of one world. Its world, simulation or client owns it. */
typedef struct sw_water sw_water;

/* Bits of `flags` in answers. */
enum {
    SW_SAMPLE_WET = 1,        /* the point is in the water */
    SW_SAMPLE_PROVISIONAL = 2 /* the time is not settled, so the answer may yet change */
};

/* The water at one place and time. */
typedef struct sw_sample {
    double height;     /* world y of the surface; NaN where there is no water */
    double bed;        /* world y of the bed or the dry ground; -infinity where bottomless */
    float normal[3];   /* of the surface */
    float velocity[3]; /* of the water: at the point's y, or at the surface for a column */
    float density;     /* kg/m3 */
    sw_water_id water; /* 0 where there is no water */
    uint32_t flags;    /* SW_SAMPLE_WET and SW_SAMPLE_PROVISIONAL */
    uint32_t reserved[3];
} sw_sample;

/* What a ray, a sweep or a point met. */
typedef enum sw_hit_kind {
    SW_HIT_NOTHING,
    SW_HIT_WATER,
    SW_HIT_TERRAIN,
    SW_HIT_BODY,
    SW_HIT_INTERIOR /* a point test only: inside a hull; SW_SAMPLE_WET if under floodwater */
} sw_hit_kind;

/* The rest of a hit. Later releases add to the end, and `size` says how many bytes the library has
 * filled in. */
typedef struct sw_hit_detail {
    uint32_t size;
    double local_point[3]; /* `position` in the frame of `body` as it lay then, or the world's */
} sw_hit_detail;

/* Where a ray, a sweep, a point or a volume met something. */
typedef struct sw_hit {
    sw_hit_kind kind;
    sw_water_id water;
    sw_body_id body;    /* for SW_HIT_BODY and SW_HIT_INTERIOR */
    double position[3]; /* in the world */
    double distance;    /* from the segment's start */
    float normal[3];
    uint32_t flags;              /* SW_SAMPLE_WET and SW_SAMPLE_PROVISIONAL */
    const sw_hit_detail *detail; /* NULL unless sw_query.details or sw_sim_hit_detail adds it */
} sw_hit;

/* In each query, `only` limits the answer to one water; 0 means any. `xz` holds `count` pairs,
 * `xyz` holds `count` triples, and the last argument has room for `count` answers. A point that is
 * not finite or is beyond 1,000 km has no water. */

/* The height of the topmost surface over each column, or NaN. The fastest query. */
SW_API void sw_water_heights(const sw_water *water, sw_time time, sw_water_id only,
                             const double *xz, size_t count, double *heights);

/* The topmost water over each column. */
SW_API void sw_water_columns(const sw_water *water, sw_time time, sw_water_id only,
                             const double *xz, size_t count, sw_sample *samples);

/* The water that holds each point, else the nearest one below it. */
SW_API void sw_water_points(const sw_water *water, sw_time time, sw_water_id only,
                            const double *xyz, size_t count, sw_sample *samples);

/* Where the waves carry the surface point that rests at each column, as a mesh vertex is moved:
 * writes `count` world positions, NaN where there is no water. */
SW_API void sw_water_displace(const sw_water *water, sw_time time, sw_water_id only,
                              const double *xz, size_t count, double *xyz);

/* The share, 0 to 1, of each upright capsule's volume that is under water. `xyz` holds their
 * centres, and `height` includes both caps. */
SW_API void sw_water_immersions(const sw_water *water, sw_time time, sw_water_id only,
                                const double *xyz, size_t count, float radius, float height,
                                float *shares);

/* The first crossing of a water surface or the terrain along each segment. `segments` holds six
 * numbers for each: from, then to. */
SW_API void sw_water_raycast(const sw_water *water, sw_time time, sw_water_id only,
                             const double *segments, size_t count, sw_hit *hits);

/* How far a wave can rise above or sink below the still level at each column, for culling. */
SW_API void sw_water_wave_bounds(const sw_water *water, sw_time time, sw_water_id only,
                                 const double *xz, size_t count, float *bounds);

/* The velocity of the wind, which is the same everywhere. */
SW_API void sw_water_wind(const sw_water *water, sw_time time, float velocity[3]);

/* The last tick whose answers are final. */
SW_API uint64_t sw_water_settled_tick(const sw_water *water);

/* The water of that name, or 0. */
SW_API sw_water_id sw_water_find(const sw_water *water, const char *name);

/* The name of a water, or NULL. IDs run from 1 without gaps. */
SW_API const char *sw_water_name(const sw_water *water, sw_water_id id);

#endif
