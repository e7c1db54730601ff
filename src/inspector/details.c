/* The selected body, for the page's panel. */
#include <cglm/vec3.h>

#include "inspector/packet.h"
#include "kernel/labels.h"
#include "kernel/tables/commands.h"
#include "program/value_json.h"
#include "sim/debug_draw.h"

static json_t *describe_forces(const sw_sim *sim, uint32_t slot)
{
    sw_load forces[SW_FORCE_KIND_COUNT];
    sw_debug_forces(sim, slot, forces);
    json_t *list = json_array();
    for (sw_force_kind kind = 0; kind < SW_FORCE_KIND_COUNT; kind++) {
        const double newtons = glm_vec3_norm(forces[kind].force);
        if (newtons > 0.0) {
            json_array_append_new(list, json_pack("{ss so si}", "kind", sw_force_kind_name(kind),
                                                  "newtons", sw_packet_number(newtons), "color",
                                                  (int)sw_debug_force_color(kind)));
        }
    }
    return list;
}

static json_t *describe_pontoons(const sw_model *model, uint64_t wet)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < model->pontoon_count; i++) {
        json_array_append_new(list, json_boolean(wet >> i & 1));
    }
    return list;
}

static json_t *describe_values(const sw_sim *sim, sw_body_id id, bool admin)
{
    json_t *list = json_array();
    sw_value value;
    for (size_t cursor = 0; sw_sim_next_value(sim, SW_HOLDER_BODY, id, &cursor, &value);) {
        if (!admin && value.audience != SW_AUDIENCE_ALL) {
            continue;
        }
        json_array_append_new(list, json_pack("{ss so ss}", "name", value.name, "value",
                                              sw_json_value(&value), "audience",
                                              sw_audience_names[value.audience]));
    }
    return list;
}

json_t *sw_packet_details(const sw_sim *sim, const sw_sight *sight, sw_body_id id, bool admin)
{
    sw_body body;
    sw_authority authority;
    if (!sw_sight_has(sight, id) || sw_sim_body(sim, id, &body, NULL) != SW_OK ||
        sw_sim_authority(sim, id, &authority, NULL) != SW_OK) {
        return json_null();
    }
    const sw_slot *slot = &sw_sim_table(sim).slots[SW_SLOT_OF(id)];
    const char *water = sw_water_name(sw_world_water(sw_sim_world(sim)), body.flotation.water);
    const double mass = body.state.mass > 0.0f ? body.state.mass : slot->model->mass;
    json_t *details = json_object();
    json_object_set_new(details, "id", json_integer((json_int_t)id));
    json_object_set_new(details, "name", json_string(body.name));
    json_object_set_new(details, "motion", json_string(sw_motion_labels[body.state.motion]));
    json_object_set_new(details, "mass", sw_packet_number(mass));
    json_object_set_new(details, "velocity", sw_json_floats(body.state.velocity, 3));
    json_object_set_new(details, "submerged", sw_packet_number(body.flotation.submerged));
    json_object_set_new(details, "water", water ? json_string(water) : json_null());
    json_object_set_new(details, "pontoons",
                        describe_pontoons(slot->model, body.flotation.wet_pontoons));
    json_object_set_new(details, "region", json_string(authority.region));
    json_object_set_new(details, "joints",
                        json_integer(sw_sight_count_joints(sight, id, authority.joint_count)));
    json_object_set_new(details, "touching", json_boolean(slot->touching));
    json_object_set_new(details, "forces", describe_forces(sim, SW_SLOT_OF(id)));
    json_object_set_new(details, "values", describe_values(sim, id, admin));
    return details;
}
