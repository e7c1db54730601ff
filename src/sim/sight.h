/* Which bodies one player may know of. Every function here takes NULL for a sight that has all. */
#ifndef SW_SIM_SIGHT_H
#define SW_SIM_SIGHT_H

#include "kernel/list.h"
#include "sim/access.h"

#define SW_SIGHT_BODIES 256 /* that a player steers, and that it is shown */

/* What a client has been sent stays until it is this much further off, so that a body which bobs at
 * the edge does not come and go. */
#define SW_SIGHT_MARGIN 5.0

typedef struct sw_hidden_body {
    sw_body_id id;
    uint64_t gone_tick; /* when the server found it removed, or 0 */
} sw_hidden_body;

/* The body that another rides on, rests on or is fixed to. */
typedef struct sw_attachment {
    sw_body_id id, parent;
} sw_attachment;

/* By slot. A removed body's stays until the slot is taken, for questions about the past. */
typedef SW_LIST_OF(sw_attachment) sw_attachments;

typedef struct sw_sight_set {
    size_t count;
    sw_body_id at[2 * SW_SIGHT_BODIES]; /* in order */
} sw_sight_set;

/* It borrows what it points at, and holds until the next step or change of rights. */
typedef struct sw_sight {
    const sw_sim *sim;
    sw_body_table table;
    uint64_t serial; /* changes when its point, its range or its hidden bodies are set */
    double range;
    bool has_own_range;           /* and not the world's */
    const sw_hidden_body *hidden; /* in order */
    size_t hidden_count;
    const sw_attachments *attachments; /* set if any body is hidden */
    size_t centre_count;               /* at least 1 */
    double centres[SW_SIGHT_BODIES + 1][2];
    sw_sight_set own;   /* those that it steers and what they are attached to: never hidden */
    sw_sight_set shown; /* at any distance, with their carriers */
} sw_sight;

/* Where there is no room, or it is there already, nothing changes. */
void sw_sight_set_add(sw_sight_set *set, sw_body_id id);

/* The next body up from this one, or 0. */
sw_body_id sw_sight_parent(const sw_sight *sight, sw_body_id id);

/* Whether the body, or one that it is attached to, is hidden. */
bool sw_sight_hides(const sw_sight *sight, sw_body_id id);

/* Whether any of a disc is within range, over the ground. */
static inline bool sw_sight_reaches(const sw_sight *sight, double x, double z, double radius)
{
    for (size_t i = 0; sight && i < sight->centre_count; i++) {
        const double dx = x - sight->centres[i][0], dz = z - sight->centres[i][1];
        if (dx * dx + dz * dz <= (sight->range + radius) * (sight->range + radius)) {
            return true;
        }
    }
    return !sight;
}

/* For a body of that radius at that place, which may be where it was, or may since have gone. */
bool sw_sight_covers(const sw_sight *sight, sw_body_id id, const double position[3], double radius);

/* For a body as it is now. A sight that is not NULL has no body that does not exist. */
bool sw_sight_has(const sw_sight *sight, sw_body_id id);

/* Whether it has each of the two that is not 0: the ends of a joint or of a contact. */
bool sw_sight_has_both(const sw_sight *sight, const sw_body_id bodies[2]);

/* How many of a body's joints, which are `all`, are in sight. */
uint32_t sw_sight_count_joints(const sw_sight *sight, sw_body_id id, uint32_t all);

/* For an event's `body` or `other`, judged where the event took place. */
bool sw_sight_covers_event(const sw_sight *sight, sw_body_id id, const double position[3]);

/* False if the player may not hear of a contact or sensor event. A contact with a body that it
 * cannot see is made one with the ground. `detail` is the event's own. */
bool sw_sight_mask_touch(const sw_sight *sight, sw_event *event, sw_event_detail *detail);

#endif
