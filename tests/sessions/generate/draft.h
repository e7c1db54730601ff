/* A session while it is being made up. */
#ifndef SW_TESTS_SESSIONS_GENERATE_DRAFT_H
#define SW_TESTS_SESSIONS_GENERATE_DRAFT_H

#include <seaway/command.h>

#include "kernel/random.h"
#include "tests/sessions/session.h"

#define ARENA 14.0 /* metres from the centre within which things start */
#define TERRAIN_REACH 40.0

enum { DRAFT_MODELS = 12, DRAFT_BODIES = 48, DRAFT_WATERS = 8, DRAFT_CLIENTS = 3 };

typedef enum model_family { PROP, SHIP, PERSON, SCENERY, FAMILY_COUNT } model_family;

/* Model i is named "m" and i; bodies and waters likewise, with "b" and "w". */
typedef struct draft_model {
    model_family family;
    sw_v3 size;
    double mass; /* roughly */
    double deck; /* the y at which things stand on it */
    bool has_channels, has_interior;
} draft_model;

typedef struct draft_body {
    int model;
    sw_v3 at;
} draft_body;

typedef struct draft {
    session *made;
    sw_random random;
    bool calm;      /* no waves, wind or engines, so that most of it has an energy budget */
    double seconds; /* until the last action */
    int tick_rate;
    sw_v3 centre;
    bool has_rules, has_regions;

    bool has_terrain;
    double hills_seed, roughness, lowest, highest;
    int surface_count; /* the first waters, which have a level */
    bool has_ocean, has_absent_water;
    sw_v3 sites[DRAFT_WATERS]; /* places on the waters that have edges */
    int site_count;

    draft_model models[DRAFT_MODELS];
    int model_count;
    draft_body bodies[DRAFT_BODIES];
    int body_count, joint_count;

    char text[SESSION_PART_SIZE]; /* of the part that is being written */
} draft;

bool chance(draft *d, double share);
int pick(draft *d, int count);
double between(draft *d, double low, double high);
double scaled(draft *d, double low, double high); /* evenly in the logarithm */

/* Adds to the part. After printf's formats, these are drawn from left to right, and may nest:
 *
 *     $(1 2)  a number between those     $(a|b|c)     one of those
 *     $(1~9)  the same, as `scaled`      $(0.3?text)  the text, with that chance
 */
void put(draft *d, const char *format, ...) SW_PRINTF(2, 3);

/* The same, and ends the part. */
void say(draft *d, const char *format, ...) SW_PRINTF(2, 3);

/* "[x, y, z]" in the world, for a place that is given from the centre. */
void put_place(draft *d, sw_v3 at);

#define ANY_ROTATION "[$(-1 1), $(-1 1), $(-1 1), $(0.1 1)]"
#define ANY_CONTROLS                                                                               \
    "{throttle: $(-0.5 1), rudder: $(-1 1)$(0.5?, sheet: $(0 1)), move_x: $(-1 1), "               \
    "move_z: $(-1 1)$(0.4?, move_y: $(-1 1))$(0.5?, aux_1: $(-1 1), aux_2: $(-1 1))}"

/* Each adds its parts, in this order. */
void draft_waters(draft *d);
void draft_models(draft *d);
void draft_scene(draft *d);
void draft_rules(draft *d);
void draft_actions(draft *d);

double ground_at(const draft *d, double x, double z);

/* waters.c: the keys of one change to the water, of that kind. */
void put_change(draft *d, sw_change_kind kind);

/* scene.c. The first two give one of that family, or else any. */
int pick_model(draft *d, model_family family);
int pick_body(draft *d, model_family family);
sw_v3 pick_place(draft *d, int model);
void put_joint(draft *d);

/* The keys from `model` on of a new body, which is noted. */
void put_loose_body(draft *d);

#endif
