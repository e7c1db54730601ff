/* Queries by column and by point. */
#include "kernel/water/probe.h"
#include "kernel/water/survey.h"

/* Up to SW_SURVEY_COLUMNS points that are solved together. */
typedef struct batch {
    sw_survey survey;
    sw_column columns[SW_SURVEY_COLUMNS];
    sw_reading readings[SW_SURVEY_COLUMNS];
    double reaches[SW_SURVEY_COLUMNS];
    size_t count;
} batch;

static inline bool has_room(const batch *b)
{
    return b->count < SW_SURVEY_COLUMNS && sw_survey_has_room(&b->survey);
}

static inline void clear(batch *b)
{
    sw_survey_clear(&b->survey);
    b->count = 0;
}

/* A point that is out of the world is given a column with no water. */
static inline double valid_x(const double point[3])
{
    return fabs(point[1]) <= SW_MAX_DISTANCE ? point[0] : (double)NAN;
}

static inline void add_point(batch *b, double x, double y, double z, sw_water_id only, double reach,
                             float shortest)
{
    sw_column *column = &b->columns[b->count];
    sw_survey_column(&b->survey, x, z, only, column);
    sw_survey_want(&b->survey, column, y, reach, shortest);
    b->reaches[b->count] = reach;
    b->readings[b->count++] = (sw_reading){column, NULL, y};
}

static inline void solve(batch *b)
{
    sw_survey_solve(&b->survey);
    for (size_t i = 0; i < b->count; i++) {
        b->readings[i].sheet = sw_column_pick(&b->columns[i], b->readings[i].y, b->reaches[i]);
    }
}

void sw_water_heights(const sw_water *water, sw_time time, sw_water_id only, const double *xz,
                      size_t count, double *heights)
{
    batch b;
    sw_survey_start(&b.survey, water, time);
    for (size_t done = 0; done < count; done += b.count) {
        for (clear(&b); done + b.count < count && has_room(&b);) {
            const double *at = xz + 2 * (done + b.count);
            add_point(&b, at[0], INFINITY, at[1], only, 0.0, 0.0f);
        }
        solve(&b);
        for (size_t i = 0; i < b.count; i++) {
            heights[done + i] = b.readings[i].sheet ? b.readings[i].sheet->height : (double)NAN;
        }
    }
}

static void write_samples(batch *b, sw_sample *samples)
{
    sw_probe_answer answers[SW_SURVEY_COLUMNS];
    const uint32_t flags = sw_water_time_flags(b->survey.water, b->survey.time);
    solve(b);
    sw_survey_read(&b->survey, b->readings, b->count, answers);
    for (size_t i = 0; i < b->count; i++) {
        const sw_sheet *sheet = b->readings[i].sheet;
        const sw_probe_answer *answer = &answers[i];
        samples[i] = (sw_sample){
            .height = sheet ? sheet->height : (double)NAN,
            .bed = sheet ? answer->bed : b->columns[i].ground,
            .velocity = {answer->velocity[0], answer->velocity[1], answer->velocity[2]},
            .density = answer->density,
            .water = answer->water,
            .flags = flags | (sheet && b->readings[i].y <= sheet->height ? SW_SAMPLE_WET : 0)};
        sw_slope_normal(answer->slope[0], answer->slope[1], samples[i].normal);
    }
}

void sw_water_columns(const sw_water *water, sw_time time, sw_water_id only, const double *xz,
                      size_t count, sw_sample *samples)
{
    batch b;
    sw_survey_start(&b.survey, water, time);
    for (size_t done = 0; done < count; done += b.count) {
        for (clear(&b); done + b.count < count && has_room(&b);) {
            const double *at = xz + 2 * (done + b.count);
            add_point(&b, at[0], INFINITY, at[1], only, 0.0, 0.0f);
        }
        write_samples(&b, samples + done);
    }
}

void sw_water_points(const sw_water *water, sw_time time, sw_water_id only, const double *xyz,
                     size_t count, sw_sample *samples)
{
    batch b;
    sw_survey_start(&b.survey, water, time);
    for (size_t done = 0; done < count; done += b.count) {
        for (clear(&b); done + b.count < count && has_room(&b);) {
            const double *at = xyz + 3 * (done + b.count);
            add_point(&b, valid_x(at), at[1], at[2], only, 0.0, 0.0f);
        }
        write_samples(&b, samples + done);
    }
}

void sw_water_probe(const sw_water *water, sw_time time, const sw_probe *probes, size_t count,
                    sw_probe_answer *answers)
{
    batch b;
    sw_survey_start(&b.survey, water, time);
    for (size_t done = 0; done < count; done += b.count) {
        for (clear(&b); done + b.count < count && has_room(&b);) {
            const sw_probe *probe = &probes[done + b.count];
            add_point(&b, valid_x(probe->point), probe->point[1], probe->point[2], probe->only,
                      probe->reach, probe->shortest > 1.0e-6f ? probe->shortest : 0.0f);
        }
        solve(&b);
        sw_survey_read(&b.survey, b.readings, b.count, answers + done);
    }
}
