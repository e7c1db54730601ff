/* The ground and the topmost water, sampled once for each pixel of a map. */
#ifndef SW_CLI_PLOT_SURVEY_H
#define SW_CLI_PLOT_SURVEY_H

#include <seaway/world.h>

typedef struct cli_area {
    double min[2], max[2]; /* x and z */
} cli_area;

typedef struct cli_spot {
    sw_water_id water;  /* 0 on dry land */
    float ground;       /* world y; NaN without a terrain */
    float ground_light; /* how much more than level ground it faces the light */
    float depth;        /* below the still level; infinite where bottomless */
    float elevation;    /* of the waves above that level */
    float wave_light;
    float flow[2]; /* without the waves' own motion */
} cli_spot;

typedef struct cli_survey {
    cli_area area;
    double metres_per_pixel;
    int columns, rows; /* along x and z */
    cli_spot *spots;
    /* The extremes, or 0 where the map has none. */
    double lowest_land, highest_land, deepest, fastest, highest_wave;
    bool has_land, has_bottomless;
} cli_survey;

/* Around the terrain, every bounded water and the bodies, or else a few waves' worth of ocean. */
cli_area cli_survey_area(const sw_world *world);

/* The longer side gets `pixels`. The caller frees `spots`. */
sw_status cli_survey_take(const sw_world *world, sw_time time, sw_water_id only, cli_area area,
                          uint32_t pixels, cli_survey *survey, sw_error *error);

static inline const cli_spot *cli_survey_spot(const cli_survey *survey, int column, int row)
{
    return &survey->spots[(size_t)row * (size_t)survey->columns + (size_t)column];
}

#endif
