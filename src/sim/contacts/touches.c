/* Where touches begin and end, and the points that pressed. */
#include "sim/contacts/graph.h"

void sw_pair_report(sw_contacts *contacts, const sw_pair_record *record, sw_event_kind kind,
                    double impulse, double speed)
{
    const sw_v3 position = sw_v3_load(record->position);
    const sw_touch_report touch = {
        {record->ids[0], record->ids[1]},
        position,
        {sw_v3_loadf(record->points[0]),
         record->ids[1] != 0 ? sw_v3_loadf(record->points[1]) : position},
        sw_v3_loadf(record->normal),
        impulse,
        speed};
    sw_events_add_touch(contacts->sim.events, kind, &touch);
}

static bool is_close(const sw_pair_set *set, const sw_contact_pair *pair)
{
    for (uint32_t i = 0; i < pair->record.patch_count; i++) {
        if (sw_pair_patches(set, pair)[i].gaps[0] <= SW_PARTING_GAP) {
            return true;
        }
    }
    return false;
}

/* Of the two pairs with ghosts, one speaks for both. */
static bool is_worth_reporting(const sw_contacts *contacts, const sw_contact_pair *pair)
{
    for (int side = 0; side < 2 && pair->bodies[side] != SW_NONE; side++) {
        if (pair->impulse <
            contacts->bodies.at[pair->bodies[side]].model->def->traits.least_impulse) {
            return false;
        }
    }
    return pair->record.kind != SW_PAIR_FIRST_GHOST;
}

void sw_touches_report(sw_contacts *contacts)
{
    const sw_pair_set *set = &contacts->now;
    SW_LIST_EACH (sw_contact_pair, pair, set->pairs) {
        sw_pair_record *record = &pair->record;
        contacts->manifolds_cut += pair->manifolds_cut;
        if (pair->impulse > 0.0) {
            record->flags |= SW_PAIR_TOUCHING;
            if (!(record->flags & SW_PAIR_REPORTED) && is_worth_reporting(contacts, pair)) {
                record->flags |= SW_PAIR_REPORTED;
                sw_pair_report(contacts, record, SW_EVENT_CONTACT, pair->impulse, pair->speed);
            }
        } else if (record->flags != 0 && !is_close(set, pair)) {
            if (record->flags & SW_PAIR_REPORTED) {
                sw_pair_report(contacts, record, SW_EVENT_CONTACT_END, 0.0, 0.0);
            }
            record->flags = 0;
        }
    }
}

/* The pair that the solver, or the other person, has made of the two; or else a new one. */
static sw_contact_pair *pair_for(sw_contacts *contacts, sw_body_id person, sw_body_id other)
{
    const sw_body_id ids[2] = {person, other};
    uint32_t index = sw_pair_set_find(&contacts->now, ids, SW_PAIR_SOLID);
    if (index == SW_NONE && other != 0) {
        index =
            sw_pair_set_find(&contacts->now, (const sw_body_id[]){other, person}, SW_PAIR_SOLID);
    }
    if (index != SW_NONE) {
        return &contacts->now.pairs.at[index];
    }
    sw_contact_pair *pair = sw_pair_set_add(&contacts->now, ids, SW_PAIR_SOLID, 0, 0);
    if (pair) {
        sw_pair_continue(pair, &contacts->last);
        sw_pair_rewind(&contacts->now, pair, &contacts->last);
        pair->bodies[0] = pair->bodies[1] = SW_NONE;
    }
    return pair;
}

bool sw_contacts_add_touch(sw_contacts *contacts, uint32_t slot, const sw_person_touch *touch)
{
    const sw_bodies *bodies = contacts->sim.bodies;
    sw_contact_pair *pair = pair_for(contacts, bodies->slots[slot].id, touch->other);
    /* The solver speaks for its own pairs. */
    if (!pair || pair->bodies[0] != SW_NONE || touch->impulse <= pair->impulse) {
        return pair != NULL;
    }
    sw_pair_record *record = &pair->record;
    bool worth_reporting = !(record->flags & SW_PAIR_REPORTED);
    pair->impulse = touch->impulse;
    sw_v3_store(touch->point, record->position);
    sw_v3_storef(record->ids[1] == touch->other ? touch->normal : sw_v3_negate(touch->normal),
                 record->normal);
    for (int side = 0; side < 2 && record->ids[side] != 0; side++) {
        const uint32_t its = SW_SLOT_OF(record->ids[side]);
        sw_v3_storef(sw_frame_to_local(sw_frame_of(&bodies->next[its]), touch->point),
                     record->points[side]);
        worth_reporting &= touch->impulse >= bodies->slots[its].model->def->traits.least_impulse;
    }
    record->flags |= SW_PAIR_TOUCHING;
    if (worth_reporting) {
        record->flags |= SW_PAIR_REPORTED;
        sw_pair_report(contacts, record, SW_EVENT_CONTACT, touch->impulse, touch->speed);
    }
    return true;
}

void sw_touches_report_ended(sw_contacts *contacts)
{
    const sw_pair_set *last = &contacts->last;
    for (size_t i = 0; i < last->pairs.count; i++) {
        const sw_pair_record *record = &last->pairs.at[i].record;
        if (!last->pairs.at[i].continued && (record->flags & SW_PAIR_REPORTED)) {
            sw_pair_report(contacts, record,
                           record->kind == SW_PAIR_SENSOR ? SW_EVENT_SENSOR_EXIT
                                                          : SW_EVENT_CONTACT_END,
                           0.0, 0.0);
        }
    }
}

/* A blow leaves no lasting force, so it shows as one point where it struck. */
static bool list_points(sw_contacts *contacts, const sw_contact_pair *pair)
{
    const sw_pair_record *record = &pair->record;
    const uint32_t slot = sw_bodies_find(contacts->sim.bodies, record->ids[0]);
    const size_t before = contacts->points.count;
    sw_contact point = {.bodies = {record->ids[0], record->ids[1]}};
    if (slot == SW_NONE ||
        !SW_LIST_ROOM(contacts->points, SW_MANIFOLD_POINTS * record->patch_count + 1U)) {
        return slot == SW_NONE;
    }
    const sw_v3 centre = sw_body_centre(contacts->sim.bodies->slots[slot].model,
                                        &contacts->sim.bodies->states[slot]);
    for (uint32_t i = 0; i < SW_MANIFOLD_POINTS * record->patch_count; i++) {
        const sw_contact_patch *patch =
            &sw_pair_patches(&contacts->now, pair)[i / SW_MANIFOLD_POINTS];
        point.force = patch->forces[i % SW_MANIFOLD_POINTS];
        if (point.force > 0.0F) {
            sw_v3_store(sw_v3_add(centre, sw_v3_loadf(patch->arms[i % SW_MANIFOLD_POINTS])),
                        point.position);
            sw_v3_storef(sw_v3_loadf(patch->normal), point.normal);
            contacts->points.at[contacts->points.count++] = point;
        }
    }
    if (contacts->points.count == before && pair->impulse > 0.0) {
        point.force = (float)(pair->impulse * contacts->tick_rate);
        sw_v3_store(sw_v3_load(record->position), point.position);
        sw_v3_storef(sw_v3_loadf(record->normal), point.normal);
        contacts->points.at[contacts->points.count++] = point;
    }
    return true;
}

const sw_contact *sw_contacts_points(sw_contacts *contacts, size_t *count)
{
    if (!contacts->points_listed) {
        contacts->points.count = 0;
        contacts->points_listed = true;
        for (size_t i = 0; contacts->points_listed && i < contacts->now.pairs.count; i++) {
            contacts->points_listed = list_points(contacts, &contacts->now.pairs.at[i]);
        }
    }
    *count = contacts->points.count;
    return contacts->points.at;
}
