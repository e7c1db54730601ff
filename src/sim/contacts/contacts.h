/* Contacts, joints and sensors. A body that the solver pushes takes its motion in place of the
 * kernel's. */
#ifndef SW_SIM_CONTACTS_CONTACTS_H
#define SW_SIM_CONTACTS_CONTACTS_H

#include "kernel/person/person.h"
#include "sim/access.h"
#include "sim/islands/islands.h"
#include "sim/support/workers.h"

typedef struct sw_contacts sw_contacts;

/* The other parts of a simulation that contacts read or change. They outlive it. */
typedef struct sw_contact_context {
    const sw_world *world;
    sw_bodies *bodies;
    sw_joints *joints;
    sw_broad_phase *broad_phase;
    const sw_islands *islands;
    sw_events *events;
    sw_workers *workers;
    const sw_contacts *lender; /* NULL, or another simulation's, whose detector this one uses */
} sw_contact_context;

/* NULL if memory ran out. */
sw_contacts *sw_contacts_create(sw_contact_context context, uint32_t threads);
void sw_contacts_destroy(sw_contacts *contacts);

/* Each of these gives false if memory ran out. The first takes in new models and slots: call it at
 * the start, and after each tick's commands. */
bool sw_contacts_prepare(sw_contacts *contacts);
bool sw_contacts_solve(sw_contacts *contacts, const sw_step *step);
bool sw_contacts_sense(sw_contacts *contacts); /* once every body's motion is final */

/* After solving: takes in what a person's step touched, and reports it if it is new. */
bool sw_contacts_add_touch(sw_contacts *contacts, uint32_t slot, const sw_person_touch *touch);

/* Where the step should leave a body's inertia, if the solver is likely to want it; or NULL. */
sw_inertia *sw_contacts_inertia(sw_contacts *contacts, uint32_t slot);

/* As sw_sim_contacts. */
const sw_contact *sw_contacts_points(sw_contacts *contacts, size_t *count);

/* Sets `bodies_in_solver`, and adds to `contacts_cut`. */
void sw_contacts_count(const sw_contacts *contacts, sw_sim_stats *stats);

/* What lasts from tick to tick: manifolds, their forces, what touches, and time spent at rest. */
uint64_t sw_contacts_digest(const sw_contacts *contacts);
void sw_contacts_write(const sw_contacts *contacts, sw_writer *writer);

/* The same as if nothing touched or slept. */
void sw_contacts_write_none(sw_writer *writer);

/* Untrusted bytes, once the bodies are in their table. False if memory ran out. */
bool sw_contacts_read(sw_contacts *contacts, sw_reader *reader);

/* The same for only the bodies whose slots are keys of a map, and all that they are paired with. */
void sw_contacts_write_of(const sw_contacts *contacts, const sw_keymap *slots, sw_writer *writer);

/* Walks the bodies that those are paired with; 0 after the last. One may come twice. */
sw_body_id sw_contacts_next_partner(const sw_contacts *contacts, const sw_keymap *slots,
                                    size_t *cursor);

/* Reads what sw_contacts_write_of wrote, only to see whether the reader fails. */
void sw_contacts_check(sw_reader *reader);

/* Takes that in place of what it has of the same bodies and pairs. False if memory ran out. */
bool sw_contacts_merge(sw_contacts *contacts, sw_reader *reader);

#endif
