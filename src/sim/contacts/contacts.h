/* Contacts, joints and sensors. A body that the solver pushes takes its motion in place of the
 * kernel's. */
#ifndef SW_SIM_CONTACTS_CONTACTS_H
#define SW_SIM_CONTACTS_CONTACTS_H

#include <seaway/sim.h>

#include "kernel/body/inertia.h"
#include "kernel/bytes.h"

typedef struct sw_contacts sw_contacts;

/* NULL if memory ran out. */
sw_contacts *sw_contacts_create(uint32_t threads);
void sw_contacts_destroy(sw_contacts *contacts);

/* Each of these gives false if memory ran out. The first takes in new models and slots: call it at
 * the start, and after each tick's commands. */
bool sw_contacts_prepare(sw_sim *sim);
bool sw_contacts_solve(sw_sim *sim);
bool sw_contacts_sense(sw_sim *sim); /* once every body's motion is final */

/* Where the step should leave a body's inertia, because the solver is likely to want it; or NULL.
 */
sw_inertia *sw_contacts_inertia(sw_contacts *contacts, uint32_t slot);

/* What lasts from tick to tick: manifolds, their forces, what is touching, and time spent at rest.
 */
uint64_t sw_contacts_digest(const sw_contacts *contacts);
void sw_contacts_write(const sw_contacts *contacts, sw_writer *writer);

/* Untrusted bytes, into a simulation that has its bodies. False if memory ran out. */
bool sw_contacts_read(sw_sim *sim, sw_reader *reader);

#endif
