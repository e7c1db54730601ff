/* Contacts and joints: the bodies that may meet go to the solver, and those that it pushes take
 * its velocities in place of the kernel's. */
#ifndef SW_SIM_CONTACTS_CONTACTS_H
#define SW_SIM_CONTACTS_CONTACTS_H

#include <seaway/sim.h>

typedef struct sw_contacts sw_contacts;

/* NULL if memory ran out. */
sw_contacts *sw_contacts_create(const sw_world *world);
void sw_contacts_destroy(sw_contacts *contacts);

sw_status sw_contacts_solve(sw_sim *sim, sw_error *error);

#endif
