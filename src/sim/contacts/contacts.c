#include "sim/contacts/contacts.h"

#include <stdlib.h>

#include "sim/state.h"

struct sw_contacts {
    const sw_world *world;
};

sw_contacts *sw_contacts_create(const sw_world *world)
{
    sw_contacts *contacts = calloc(1, sizeof *contacts);
    if (contacts) {
        contacts->world = world;
    }
    return contacts;
}

void sw_contacts_destroy(sw_contacts *contacts)
{
    free(contacts);
}

/* The solver is not connected yet, so every body keeps the kernel's result. */
sw_status sw_contacts_solve(sw_sim *sim, sw_error *error)
{
    (void)sim;
    (void)error;
    return SW_OK;
}

const sw_contact *sw_sim_contacts(const sw_sim *sim, size_t *count)
{
    (void)sim;
    *count = 0;
    return NULL;
}

bool sw_sim_can_save(const sw_sim *sim)
{
    return sim != NULL;
}

const char *sw_sim_solver_build(void)
{
    return "Bullet " SW_BULLET_VERSION;
}
