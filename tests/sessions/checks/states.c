/* That every state is sound, and which features a tick has used. */
#include "kernel/body/flood/detail.h"
#include "kernel/body/state.h"
#include "kernel/water/define.h"
#include "tests/sessions/checks/checks.h"

/* In m/s. No session throws anything at a fifth of this, unless it pushes what has since become
 * light, or ties an elastic rope far shorter than its span. */
#define RUNAWAY_SPEED 900.0

static bool has_catapult;

static void check_body(const game *g, const sw_body *body)
{
    const sw_sim *sim = g->rig.sim;
    sw_error error;
    if (sw_state_check(&body->state, &error) != SW_OK) {
        fail(NOT_FINITE, "%s: %s", body->name, error.message);
    }
    const double speed = sw_v3_length(sw_v3_loadf(body->state.velocity));
    const sw_slot *slot = &sw_sim_table(sim).slots[SW_SLOT_OF(body->id)];
    has_catapult |= speed > RUNAWAY_SPEED / 5.0 && g->driven[SW_SLOT_OF(body->id)];
    if (speed > RUNAWAY_SPEED && !has_catapult) {
        fail(NOT_FINITE, "%s has run away, at %g m/s", body->name, speed);
    }
    if (!isfinite(body->flotation.submerged + sw_floodwater_mass(slot->model, slot->extension))) {
        fail(NOT_FINITE, "%s: its water is not finite", body->name);
    }
}

void check_finite(const game *g)
{
    const sw_sim *sim = g->rig.sim;
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        if (!isfinite(joint.force + joint.length + joint.angle + joint.ends[0][0])) {
            fail(NOT_FINITE, "a joint is not finite");
        }
        const sw_joint_state *state = sw_sim_joint_state(sim, joint.id);
        has_catapult |= joint.kind == SW_JOINT_ROPE &&
                        state->stiffness + state->breaking_force > 0.0F &&
                        sw_v3_distance(sw_v3_load(joint.ends[0]), sw_v3_load(joint.ends[1])) >
                            joint.length + 1.0;
    }
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        check_body(g, &body);
    }
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    SW_EACH (const sw_event, event, events, count) {
        if (event->kind == SW_EVENT_LOST) {
            fail(NOT_FINITE, "the body in slot %u was lost", SW_SLOT_OF(event->body));
        }
        if (!isfinite(sw_v3_length(sw_v3_load(event->position)) + event->speed + event->radius +
                      (event->detail ? event->detail->impulse : 0.0))) {
            fail(NOT_FINITE, "an event of kind %d is not finite", event->kind);
        }
    }
}

static void note_water(const sw_sim *sim, const sw_body *body)
{
    const sw_water *water = sw_world_water(sw_sim_world(sim));
    const sw_terrain *terrain = sw_world_terrain(sw_sim_world(sim));
    const double *at = body->state.position;
    const sw_time now = {sw_sim_tick(sim), 0};
    float bound;
    sw_water_wave_bounds(water, now, body->flotation.water, (double[]){at[0], at[2]}, 1, &bound);
    note(FEATURE_WAVES, bound > 0.0F);
    const sw_item *item;
    if (sw_world_need(sw_sim_world(sim), SW_ITEM_WATER, sw_water_name(water, body->flotation.water),
                      &item, NULL) == SW_OK) {
        const sw_basin_def *basin = item->value;
        note(FEATURE_LAKE, basin->kind == SW_BASIN_LAKE || basin->kind == SW_BASIN_POOL);
        note(FEATURE_RIVER, basin->kind == SW_BASIN_RIVER);
    }
    note(FEATURE_CAVE, terrain && at[1] < sw_terrain_height(terrain, at[0], at[2], NULL) - 1.0);
}

static void note_body(const sw_sim *sim, const sw_body *body)
{
    const sw_slot *slot = &sw_sim_table(sim).slots[SW_SLOT_OF(body->id)];
    const bool wet = body->flotation.water != 0 && body->flotation.submerged > 0.0F;
    if (wet && sw_sim_tick(sim) % 8 == 0) {
        note_water(sim, body);
    }
    note(FEATURE_RIDER, body->state.carrier != 0);
    note(FEATURE_CARGO, slot->sheltered);
    note(FEATURE_SWIMMING, body->state.mode == SW_MODE_SWIMMING);
    note(FEATURE_WALKING, slot->model->walks && slot->extension->person.footing != SW_FOOTING_NONE);
    note(FEATURE_FLOODING, slot->extension && sw_flood_has_water(&slot->extension->flood));
    note(FEATURE_GEAR, wet && slot->model->def->traits.propeller_count > 0 &&
                           body->state.controls.axes[SW_AXIS_THROTTLE] != 0);
}

static void note_contact(const sw_sim *sim, const sw_event *event)
{
    const sw_body_table table = sw_sim_table(sim);
    note(event->other ? FEATURE_CONTACT : FEATURE_GROUND, true);
    note(FEATURE_SHOT, event->speed > 20.0F);
    for (int side = 0; side < 2; side++) {
        const sw_body_id id = side ? event->other : event->body;
        const uint32_t slot = SW_SLOT_OF(id);
        if (id != 0 && table.slots[slot].id == id) {
            note(FEATURE_MESH, table.slots[slot].model->mesh != NULL);
            note(FEATURE_KINEMATIC, table.states[slot].motion == SW_MOTION_KINEMATIC);
            note(FEATURE_CARGO, event->other && table.slots[slot].model->mass > 2000.0 &&
                                    table.states[slot].motion == SW_MOTION_DYNAMIC &&
                                    (side ? 1 : -1) * event->detail->normal[1] > 0.9);
        }
    }
}

void note_features(const game *g)
{
    const sw_sim *sim = g->rig.sim;
    const sw_world *world = sw_sim_world(sim);
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        note_body(sim, &body);
    }
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        note(FEATURE_JOINT, joint.force > 0.0F);
    }
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    SW_EACH (const sw_event, event, events, count) {
        note(FEATURE_BREAK, event->kind == SW_EVENT_JOINT_BROKEN);
        note(FEATURE_SENSOR, event->kind == SW_EVENT_SENSOR_ENTER);
        if (event->kind == SW_EVENT_CONTACT) {
            note_contact(sim, event);
        }
    }
    float wind[3];
    sw_water_wind(sw_world_water(world), (sw_time){sw_sim_tick(sim), 0}, wind);
    note(FEATURE_WIND, wind[0] != 0.0F);
    const sw_item *last = sw_world_item(world, sw_world_item_count(world) - 1);
    note(FEATURE_TIMELINE, last->kind == SW_ITEM_CHANGE &&
                               ((const sw_change *)last->value)->kind != SW_CHANGE_WIND &&
                               ((const sw_change *)last->value)->tick <= sw_sim_tick(sim));
}
