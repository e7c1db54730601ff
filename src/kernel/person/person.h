/* A person on foot: an upright capsule that walks, jumps and climbs by the kernel's own geometry.
 *
 * The server and its clients take a tick alike: sw_person_follow and sw_person_weigh for one who
 * has a deck, then every body's free step, then sw_person_step once the others' states are final.
 * Nothing but the deck feels a person here. The server's solver lets it push loose things. */
#ifndef SW_KERNEL_PERSON_PERSON_H
#define SW_KERNEL_PERSON_PERSON_H

#include "kernel/body/step.h"
#include "kernel/water/terrain.h"

#define SW_MAX_PERSON_TOUCHES 6

/* A body near a person, at the two ends of the step. Another person needs no `to`. */
typedef struct sw_obstacle {
    sw_body_id id;
    const sw_model *model;
    const sw_body_state *from, *to;
    bool person;
} sw_obstacle;

typedef struct sw_person_scene {
    sw_body_id self;
    const sw_terrain *terrain;    /* or NULL */
    const sw_obstacle *obstacles; /* those that sw_person_heeds, in order of slot */
    size_t obstacle_count;
    /* What a solver added to sw_person_lean's velocity, and to the way that that would take it. */
    sw_v3 shove, drag;
    bool roped;
} sw_person_scene;

typedef struct sw_person_touch {
    sw_body_id other; /* 0 for the ground */
    sw_v3 point, normal;
    double speed;   /* at which they closed */
    double impulse; /* N s; 0 if they are only close */
} sw_person_touch;

typedef struct sw_person_touches {
    sw_person_touch at[SW_MAX_PERSON_TOUCHES]; /* one for each body */
    uint32_t count;
} sw_person_touches;

/* `job->to` and `job->next_extension` come with the free step's results, and leave with the
 * person's. One who swims or falls with nothing near keeps their bits. `touches` may be NULL. */
void sw_person_step(const sw_step *step, const sw_step_job *job, const sw_person_scene *around,
                    sw_person_touches *touches);

/* Whether sw_person_step moves a body, unless a joint other than a rope holds it. */
static inline bool sw_body_walks(const sw_model *model, const sw_body_state *state)
{
    return model->walks && state->motion == SW_MOTION_DYNAMIC && state->carrier == 0;
}

static inline sw_v3 sw_person_foot(const sw_model *model, const sw_body_state *state)
{
    return sw_frame_to_world(sw_frame_of(state), sw_v3_loadf(model->capsule.foot));
}

/* The upright pose of one whose foot is there, and who faces as nearly that way as it can. */
sw_frame sw_person_pose(const sw_model *model, sw_v3 foot, sw_v3 forward);

/* A direction in a deck's frame that looks, from above, like `forward` in the world. It lies in the
 * deck's own plane, unless that stands on edge. */
sw_v3 sw_person_forward_on(sw_quat deck, sw_v3 forward);

/* Between a person's upright pose and one in a deck's frame, which stays the same for as long as
 * the person stands there, however the deck leans. */
sw_frame sw_person_to_deck(const sw_model *model, sw_frame deck, sw_frame pose);
sw_frame sw_person_from_deck(const sw_model *model, sw_frame deck, sw_frame local);

/* Whether another body stops a person and bears it. A trifle does not, unless a joint holds it. */
bool sw_person_heeds(const sw_model *model, const sw_body_state *state, const sw_model *other_model,
                     const sw_body_state *other, bool jointed);

/* How far beyond its own radius a person may meet things in one step, besides its velocity. */
double sw_person_reach(const sw_model *model, const sw_settings *settings);

/* Gives a person the state that follows from its place on its deck. */
void sw_person_follow(const sw_model *model, const sw_person *person, const sw_model *deck_model,
                      const sw_body_state *deck, sw_body_state *state);

/* Adds what a person puts on its deck to that one's load. */
void sw_person_weigh(const sw_person *person, const sw_model *deck_model, const sw_body_state *deck,
                     sw_load *load);

/* The velocity with which a person meets loose things, after its free step: its feet bear its
 * weight, and it leans the way that it is told to go. */
sw_v3 sw_person_lean(const sw_step *step, const sw_step_job *job);

/* Call for every change of a body's controls, so that a jump by an axis counts even if the axis is
 * back at rest before the next step. `extension` may be NULL. */
void sw_person_note_controls(const sw_model *model, const sw_controls *before,
                             const sw_controls *after, sw_extension *extension);

/* The interior of another body that a person's feet are in, or SW_OUTSIDE. */
int32_t sw_person_interior(const sw_model *model, const sw_body_state *state,
                           const sw_model *host_model, const sw_body_state *host);

/* The velocity of a body at a point of the world. */
sw_v3 sw_velocity_at(const sw_model *model, const sw_body_state *state, sw_v3 point);

#endif
