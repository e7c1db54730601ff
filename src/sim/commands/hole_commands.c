/* Making and patching holes. */
#include "content/names.h"
#include "kernel/body/flood/holes.h"
#include "kernel/error.h"
#include "sim/commands/handlers.h"

static sw_v3 in_body(const sw_body_state *state, const double at[3], bool local)
{
    return local ? sw_v3_load(at) : sw_frame_to_local(sw_frame_of(state), sw_v3_load(at));
}

static sw_flood flood_of(const sw_sim *sim, uint32_t slot)
{
    const sw_extension *extension = sim->bodies.slots[slot].extension;
    return extension ? extension->flood : (sw_flood){0};
}

static sw_status keep(sw_sim *sim, uint32_t slot, const sw_flood *flood, sw_error *error)
{
    if (!sw_bodies_give_extension(&sim->bodies, slot)) {
        return sw_fail_memory(error);
    }
    sim->bodies.slots[slot].extension->flood = *flood;
    sw_bodies_disturb(&sim->bodies, slot);
    return SW_OK;
}

static const char *stored_spelling(const sw_model *model, const char *name)
{
    const sw_traits *traits = &model->def->traits;
    const int32_t index = SW_NAME_FIND(traits->interiors, traits->interior_count, name);
    return index >= 0 ? traits->interiors[index].name : name;
}

sw_status sw_do_hole(sw_sim *sim, uint32_t slot, const sw_hole_def *def, sw_error *error)
{
    const sw_v3 at = in_body(&sim->bodies.states[slot], def->at, def->local);
    sw_hole hole;
    sw_flood flood = flood_of(sim, slot);
    const sw_model *model = sim->bodies.slots[slot].model;
    SW_TRY(sw_hole_place(model, at, def->area, stored_spelling(model, def->interior),
                         stored_spelling(model, def->to), &hole, error));
    SW_TRY(sw_flood_add_hole(&flood, &hole, error));
    return keep(sim, slot, &flood, error);
}

sw_status sw_do_patch(sw_sim *sim, uint32_t slot, const sw_hole_patch *patch, sw_error *error)
{
    const sw_v3 at = in_body(&sim->bodies.states[slot], patch->at, patch->local);
    sw_flood flood = flood_of(sim, slot);
    SW_TRY(sw_flood_patch(&flood, sim->bodies.slots[slot].model, at, patch->radius, error));
    return keep(sim, slot, &flood, error);
}
