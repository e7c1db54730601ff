/* A model's interiors shelter every smaller body whose centre of mass is in one. Only the
 * floodwater there reaches it. */
#ifndef SW_SIM_INTERIORS_H
#define SW_SIM_INTERIORS_H

#include "sim/contacts/contacts.h"

/* A body in an interior of another, its host. */
typedef struct sw_occupant {
    uint32_t slot, host;
    uint32_t interior;
    float radius; /* its model's outer one, in metres */
} sw_occupant;

/* Those of the step in progress, the largest first. Starts zeroed; free `at` when done. */
typedef SW_LIST_OF(sw_occupant) sw_occupants;

/* Once bodies have been stepped and the broad phase knows their neighbours: steps those in an
 * interior again, in the water that is there. False if memory ran out. */
bool sw_interiors_shelter(sw_occupants *occupants, const sw_step *step, sw_bodies *bodies,
                          sw_broad_phase *broad, sw_contacts *contacts);

/* At the end of the step: tells each flooded interior what the bodies in it displace. That raises
 * its level in the next step, and so their weight reaches the hull. */
void sw_interiors_note_displacement(const sw_occupants *occupants, sw_bodies *bodies);

#endif
