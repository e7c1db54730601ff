/* All that is drawn of a world's ground and water for one camera. Each frame: look, sample for as
 * long as there is time, and lay out. */
#ifndef SW_GODOT_DRAW_SURVEY_H
#define SW_GODOT_DRAW_SURVEY_H

#include <seaway/client.h>

#include "draw/foam.h"
#include "draw/layout.h"

/* What the look of the sky follows. */
typedef struct sw_conditions {
    float wind[3];
    float wave_bound; /* of the roughest water in sight, with a storm that is over the eye */
    double sea_level; /* of the first ocean, without its tide; NaN if there is none */
    double floor;     /* the y of the ground or still water under the eye */
    bool submerged;   /* the eye is under water */
} sw_conditions;

/* Starts zeroed. */
typedef struct sw_survey {
    sw_viewpoint view;
    sw_time time;
    double seconds;
    sw_v3 origin; /* near the eye, on the shader's grid */
    sw_conditions conditions;
    bool loading; /* some tile in sight is coarser than it will be */

    uint64_t signature; /* of the terrain and the waters that the tiles are of */
    double checked;     /* the seconds at which that was last worked out */
    double refreshed;   /* and at which a stale tile was last sampled */
    double heights[2];
    sw_tiles tiles;
    sw_patches patches;
    sw_interiors interiors;
    sw_layout layout;
    sw_foam foam;
} sw_survey;

void sw_survey_free(sw_survey *survey);

/* In each of these the client has a world. Those that give a bool give false if memory ran out. */

/* Reads `eye`, `outward`, `beyond` and `detail` of the view. */
bool sw_survey_look(sw_survey *survey, sw_client *client, sw_time time, const sw_viewpoint *view);

/* Samples the tile that is most needed, and lists its pictures in `tiles.painted`. That is empty if
 * none is needed. With `hurried`, only a place that has nothing at all to show needs one. */
bool sw_survey_sample(sw_survey *survey, const sw_client *client, bool hurried);

bool sw_survey_lay_out(sw_survey *survey, const sw_client *client, bool water, bool ground);

/* Draws `foam.map` ahead of the eye. False if it is blank. */
bool sw_survey_draw_foam(sw_survey *survey);

/* How far a water's waves reach from its level, with no storm. */
float sw_survey_wave_bound(const sw_survey *survey, const sw_water *water, sw_water_id id);

#endif
