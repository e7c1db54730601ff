#ifndef SW_CLIENT_REPLICA_FLOORS_H
#define SW_CLIENT_REPLICA_FLOORS_H

#include <seaway/replica.h>

/* Each frame, once all else has its drawn pose. */
void sw_keep_people_on_floors(sw_replica *replica);

#endif
