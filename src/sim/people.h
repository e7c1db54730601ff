/* People on foot, as a tick takes them. The kernel steps them: see kernel/person/person.h.
 *
 * The solver pairs one only with the loose bodies that it does not stand on, so that it pushes them
 * and they strike it. Its own step then moves it against where they and all else have ended. */
#ifndef SW_SIM_PEOPLE_H
#define SW_SIM_PEOPLE_H

#include "kernel/person/person.h"
#include "sim/contacts/contacts.h"

typedef struct sw_walker {
    uint32_t slot;
    uint32_t first_obstacle, obstacle_count;
    sw_body_state free; /* what the free step made of it */
    sw_v3 lean;
    sw_person_touches touches;
} sw_walker;

/* Those of the step in progress. Starts zeroed. */
typedef struct sw_people {
    SW_LIST_OF(sw_walker) walkers; /* in order of slot */
    sw_sorter neighbours;          /* keyed by a walker's slot, over that of a body near it */
    SW_LIST_OF(sw_obstacle) obstacles;
    const sw_step *step;
    sw_bodies *bodies;
    const sw_terrain *terrain;
} sw_people;

/* Each that gives a bool gives false if memory ran out. */

/* Before the free step: finds who walks, puts each where its deck is, and loads the decks. */
bool sw_people_weigh(sw_people *people, sw_bodies *bodies, const sw_joints *joints);

/* After it: gives each the velocity with which it enters the solver. */
void sw_people_lean(sw_people *people, const sw_step *step, sw_bodies *bodies);

/* Once the solver has moved the rest: steps them, and reports what they touch. */
bool sw_people_step(sw_people *people, const sw_step *step, sw_bodies *bodies,
                    const sw_broad_phase *broad, sw_contacts *contacts, sw_workers *workers);

void sw_people_free(sw_people *people);

#endif
