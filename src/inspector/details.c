/* What the page's card says of a body. */
#include <cglm/vec3.h>
#include <string.h>

#include "inspector/packet.h"
#include "kernel/body/flood/detail.h"
#include "kernel/labels.h"
#include "kernel/tables/commands.h"
#include "program/value_json.h"
#include "sim/debug_draw.h"
#include "sim/share/share.h"

static void write_readings(sw_writer *packet, const float velocity[3], const float readings[4],
                           const char *name)
{
    sw_write_f32s(packet, velocity, 3);
    sw_write_f32s(packet, readings, 4);
    sw_write_uint(packet, strlen(name), 1);
    sw_write_bytes(packet, name, strlen(name));
}

void sw_packet_readings(sw_writer *packet, const sw_sim *sim, uint64_t tick, sw_body_id id)
{
    if (tick != sw_sim_tick(sim)) {
        sw_body_pose pose = {0};
        sw_sim_body_pose(sim, (sw_time){tick, 0}, id, &pose, NULL);
        write_readings(packet, pose.velocity, (float[]){NAN, NAN, NAN, NAN}, pose.name);
        return;
    }
    const sw_body_table table = sw_sim_table(sim);
    const sw_slot *slot = &table.slots[SW_SLOT_OF(id)];
    const sw_body body = sw_body_table_describe(&table, SW_SLOT_OF(id));
    const float readings[] = {(float)sw_body_mass(slot->model, &body.state),
                              (float)body.flotation.waterline, body.flotation.submerged,
                              (float)sw_floodwater_mass(slot->model, slot->extension)};
    write_readings(packet, body.state.velocity, readings, body.name);
}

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

static json_t *describe_interiors(const sw_body_detail *detail)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < detail->interior_count; i++) {
        const sw_interior_water *water = &detail->interiors[i];
        json_array_append_new(list, json_pack("{ss so so}", "name", water->name, "volume",
                                              sw_packet_number(water->volume), "capacity",
                                              sw_packet_number(water->capacity)));
    }
    return list;
}

static sw_audience audience_of(const sw_viewer *viewer, sw_body_id id)
{
    if (viewer->role == SW_ROLE_ADMIN) {
        return SW_AUDIENCE_SERVER;
    }
    return viewer->token && viewer->def && viewer->def->audience_of
               ? viewer->def->audience_of(viewer->def->user, viewer->token, viewer->role, id)
               : SW_AUDIENCE_ALL;
}

static json_t *describe_values(const sw_sim *sim, sw_body_id id, sw_audience narrowest)
{
    json_t *list = json_array();
    sw_value value;
    for (size_t cursor = 0; sw_sim_next_value(sim, SW_HOLDER_BODY, id, &cursor, &value);) {
        if (value.audience > narrowest) {
            continue;
        }
        json_array_append_new(list, json_pack("{ss so ss}", "name", value.name, "value",
                                              sw_json_value(&value), "audience",
                                              sw_audience_names[value.audience]));
    }
    return list;
}

json_t *sw_packet_details(const sw_sim *sim, const sw_viewer *viewer, sw_body_id id)
{
    const sw_sight *sight = viewer->sight;
    sw_body body;
    sw_body_detail detail;
    sw_authority authority;
    if (!sw_sight_has(sight, id) || sw_sim_body(sim, id, &body, NULL) != SW_OK ||
        sw_sim_body_detail(sim, &body, &detail, sizeof detail, NULL) != SW_OK ||
        sw_sim_authority(sim, id, &authority, NULL) != SW_OK) {
        return json_null();
    }
    const sw_slot *slot = &sw_sim_table(sim).slots[SW_SLOT_OF(id)];
    const char *water = sw_water_name(sw_world_water(sw_sim_world(sim)), body.flotation.water);
    json_t *details = json_object();
    json_object_set_new(details, "id", json_integer((json_int_t)id));
    json_object_set_new(details, "motion", json_string(sw_motion_labels[body.state.motion]));
    json_object_set_new(details, "water", water ? json_string(water) : json_null());
    json_object_set_new(details, "pontoons",
                        describe_pontoons(slot->model, body.flotation.wet_pontoons));
    json_object_set_new(details, "region", json_string(authority.region));
    if (viewer->def && viewer->def->holder_of) {
        json_object_set_new(details, "node",
                            json_string(viewer->def->holder_of(viewer->def->user, id)));
        json_object_set_new(details, "mirror", json_boolean(!sw_sim_holds(sim, id)));
    }
    json_object_set_new(details, "joints",
                        json_integer(sw_sight_count_joints(sight, id, authority.joint_count)));
    json_object_set_new(details, "touching", json_boolean(slot->touching));
    json_object_set_new(details, "forces", describe_forces(sim, SW_SLOT_OF(id)));
    json_object_set_new(details, "values", describe_values(sim, id, audience_of(viewer, id)));
    json_object_set_new(details, "interiors", describe_interiors(&detail));
    json_object_set_new(details, "holes", json_integer(detail.hole_count));
    return details;
}
