/* What lies in a column of the world. Every query goes the same way:
 *
 *   sw_sampler_column  finds the waters there, cuts and blends them           (column.c)
 *   sw_sampler_want    asks for the waves of those that could be the answer   (sampler.c)
 *   sw_sampler_solve   sums the waves of many columns at once
 *   sw_column_pick    chooses the answer
 *
 * A sampler is the scratch space for those steps. It lives on the stack of one query. */
#ifndef SW_KERNEL_WATER_SAMPLER_H
#define SW_KERNEL_WATER_SAMPLER_H

#include "kernel/water/probe.h"
#include "kernel/water/store.h"

/* Of the waters in one column, and again of the things that act on them, only the best ranked
 * this many count. */
#define SW_COLUMN_DEPTH 16

#define SW_SAMPLER_COLUMNS 32
#define SW_SAMPLER_SHEETS (SW_SAMPLER_COLUMNS + 2 * SW_COLUMN_DEPTH)

/* One water in one column. Where it overlaps one of lower rank, that one is `under` it, and the
 * surface that they share is this one's, blended near its edge towards the other's. */
typedef struct sw_sheet {
    const sw_basin *basin;
    const sw_basin_state *state;
    struct sw_sheet *under, *over;
    sw_wave_job *job; /* NULL while its waves are not asked for */
    double own_level, bed;
    double level;  /* blended */
    double height; /* blended; the level until its waves are solved */
    double roof;   /* it holds no point from here up; infinite if its surface shows */
    double share;  /* of the blend that is its own */
    double weight; /* 0 at its edge, rising to 1; negative until known */
    double blend;
    double flood;       /* how far a higher tide has raised `own_level`, at a river's mouth */
    double flood_share; /* that, as a share of the way to the tide's level */
    sw_gain gain;
    float bound;    /* on its waves, blended */
    float slope[2]; /* of its own level */
    float flow[2];
    bool in_current; /* one that varies from place to place adds to its flow */
    uint32_t rooms;  /* a bit for each of the column's dry volumes that it lies within */
} sw_sheet;

typedef struct sw_water_column {
    double x, z;
    sw_spot spot;
    sw_water_id only;
    double ground;    /* -infinity with no terrain */
    sw_sheet *sheets; /* lowest rank first */
    uint32_t count;
    const sw_basin_def **rooms;
    uint32_t room_count;
} sw_water_column;

typedef struct sw_sampler {
    const sw_water *water;
    sw_time time;
    uint32_t sheet_count, job_count, room_count, state_count;
    const sw_basin *stormy; /* the basin whose storms `discs` holds */
    uint32_t disc_count;
    const sw_basin *changing[SW_SAMPLER_SHEETS];
    sw_basin_state states[SW_SAMPLER_SHEETS]; /* of those */
    sw_sheet sheets[SW_SAMPLER_SHEETS];
    sw_wave_job jobs[SW_SAMPLER_SHEETS];
    const sw_basin_def *rooms[SW_SAMPLER_SHEETS];
    sw_disc discs[SW_MAX_STORMS_AT_ONCE];
} sw_sampler;

/* A basin, and for one with a path the segments of one reach that are near. */
typedef struct sw_stretch {
    const sw_basin *basin;
    uint32_t first, last;
} sw_stretch;

static inline bool sw_stretch_includes(const sw_stretch *stretch, const sw_piece *piece)
{
    const sw_basin *basin = stretch->basin;
    return basin->id == piece->basin &&
           (!basin->has_path || basin->river.stations[stretch->first].reach ==
                                    basin->river.stations[piece->segment].reach);
}

/* Forgets the columns, but keeps what is known of the time while there is room for it. */
static inline void sw_sampler_clear(sw_sampler *sampler)
{
    sampler->sheet_count = sampler->job_count = sampler->room_count = 0;
    sampler->state_count = sampler->state_count <= SW_COLUMN_DEPTH ? sampler->state_count : 0;
}

static inline void sw_sampler_start(sw_sampler *sampler, const sw_water *water, sw_time time)
{
    sampler->water = water;
    sampler->time = time;
    sampler->stormy = NULL;
    sampler->state_count = 0;
    sw_sampler_clear(sampler);
}

/* Whether another column fits. */
static inline bool sw_sampler_has_room(const sw_sampler *sampler)
{
    const uint32_t most = SW_SAMPLER_SHEETS - SW_COLUMN_DEPTH;
    return sampler->sheet_count <= most && sampler->room_count <= most &&
           sampler->state_count <= most;
}

void sw_sampler_column(sw_sampler *sampler, double x, double z, sw_water_id only,
                       sw_water_column *column);

/* A column of one sheet: that water's own surface, continued past its edges and shores. */
void sw_sampler_continued(sw_sampler *sampler, double x, double z, const sw_stretch *stretch,
                          sw_water_column *column);

/* The y of a point of one sheet's own surface that has that lift before its gain at `spot`. */
double sw_sampler_lifted(sw_sampler *sampler, const sw_sheet *sheet, const sw_spot *spot,
                         float lift);

/* Asks for the waves that a sheet's height needs. */
void sw_sampler_want_sheet(sw_sampler *sampler, const sw_water_column *column, sw_sheet *sheet,
                           float shortest);

/* Asks for those that sw_column_pick needs. */
void sw_sampler_want(sw_sampler *sampler, const sw_water_column *column, double y, double reach,
                     float shortest);

void sw_sampler_solve(sw_sampler *sampler);

/* The sheet that holds the point at y, else the nearest below it, else the nearest whose bed is
 * within `reach` above it, else NULL. A y of infinity gives the topmost. */
sw_sheet *sw_column_pick(const sw_water_column *column, double y, double reach);

/* That basin's sheet, or NULL. */
sw_sheet *sw_column_find(const sw_water_column *column, const sw_basin *basin);

/* The sheet whose surface this one's is blended into: itself, unless another is over it. */
static inline sw_sheet *sw_sheet_outermost(sw_sheet *sheet)
{
    while (sheet->over) {
        sheet = sheet->over;
    }
    return sheet;
}

static inline bool sw_sheet_shows(const sw_sheet *sheet)
{
    return sheet->roof == INFINITY;
}

static inline double sw_sheet_own_height(const sw_sheet *sheet)
{
    return sheet->job ? sheet->own_level + (double)(sheet->gain.lift * sheet->job->lift)
                      : sheet->own_level;
}

/* The vertical part of a sheet's own steady flow. */
static inline float sw_sheet_climb(const sw_sheet *sheet)
{
    return sheet->state->rise_speed +
           (sheet->flow[0] * sheet->slope[0] + sheet->flow[1] * sheet->slope[1]);
}

/* In a blend the water reaches down to the deepest of its beds. */
double sw_sheet_bed(const sw_sheet *sheet);

/* A y of infinity asks for the column. */
static inline bool sw_probe_is_valid(const sw_probe *probe)
{
    return fabs(probe->point[1]) <= SW_MAX_DISTANCE || probe->point[1] == INFINITY;
}

static inline float sw_probe_shortest(const sw_probe *probe)
{
    return probe->shortest > 1.0e-6f ? probe->shortest : 0.0f;
}

/* A point in a solved sheet, or NULL for none. */
typedef struct sw_reading {
    const sw_water_column *column;
    const sw_sheet *sheet;
    double y;
} sw_reading;

/* Writes the answer of each reading, of at most SW_SAMPLER_COLUMNS columns of this sampler. */
void sw_sampler_read(const sw_sampler *sampler, const sw_reading *readings, size_t count,
                     sw_probe_answer *answers);

#endif
