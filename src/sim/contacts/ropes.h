/* Ropes. Bullet's C API has no joint that pulls without pushing, so their impulses are found here,
 * through the same inertias, before it solves the contacts and the other joints. */
#ifndef SW_SIM_CONTACTS_ROPES_H
#define SW_SIM_CONTACTS_ROPES_H

#include "sim/contacts/gather.h"

/* Changes the solids' velocities so that no rope outgrows its length within the step. */
void sw_ropes_pull(sw_gathering *gathering, double step);

#endif
