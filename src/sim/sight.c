#include "sim/sight.h"

#include <string.h>

#include "kernel/sort.h"

enum { MOST_ANCESTORS = 256 }; /* carriers and joints can form a ring */

static bool set_has(const sw_sight_set *set, sw_body_id id)
{
    const size_t count = SW_LIST_COUNT_UP_TO(*set, id);
    return count > 0 && set->at[count - 1] == id;
}

void sw_sight_set_add(sw_sight_set *set, sw_body_id id)
{
    if (id != 0 && set->count < SW_COUNT(set->at) && !set_has(set, id)) {
        const size_t place = SW_LIST_COUNT_UP_TO(*set, id);
        memmove(&set->at[place + 1], &set->at[place], (set->count++ - place) * sizeof id);
        set->at[place] = id;
    }
}

static bool exists(const sw_sight *sight, sw_body_id id)
{
    return id != 0 && SW_SLOT_OF(id) < sight->table.slot_count &&
           sight->table.slots[SW_SLOT_OF(id)].id == id;
}

static sw_body_id carrier_of(const sw_sight *sight, sw_body_id id)
{
    return exists(sight, id) ? sight->table.states[SW_SLOT_OF(id)].carrier : 0;
}

sw_body_id sw_sight_parent(const sw_sight *sight, sw_body_id id)
{
    const sw_attachments *all = sight->attachments;
    const uint32_t slot = SW_SLOT_OF(id);
    return all && slot < all->count && all->at[slot].id == id ? all->at[slot].parent
                                                              : carrier_of(sight, id);
}

bool sw_sight_hides(const sw_sight *sight, sw_body_id id)
{
    if (!sight || sight->hidden_count == 0) {
        return false;
    }
    for (int i = 0; id != 0 && i < MOST_ANCESTORS && !set_has(&sight->own, id); i++) {
        const size_t count =
            sw_count_up_to(sight->hidden, sight->hidden_count, sizeof *sight->hidden, id);
        if (count > 0 && sight->hidden[count - 1].id == id) {
            return true;
        }
        id = sw_sight_parent(sight, id);
    }
    return false;
}

bool sw_sight_covers(const sw_sight *sight, sw_body_id id, const double position[3], double radius)
{
    return !sight ||
           ((sw_sight_reaches(sight, position[0], position[2], radius) ||
             set_has(&sight->shown, id) || set_has(&sight->shown, carrier_of(sight, id))) &&
            !sw_sight_hides(sight, id));
}

/* A rider is in range when its carrier is, as in snapshots. */
bool sw_sight_has(const sw_sight *sight, sw_body_id id)
{
    if (!sight || !exists(sight, id)) {
        return !sight;
    }
    const sw_body_id carrier = carrier_of(sight, id);
    const uint32_t slot = SW_SLOT_OF(carrier != 0 ? carrier : id);
    return sw_sight_covers(sight, id, sight->table.states[slot].position,
                           sight->table.slots[slot].model->radius);
}

bool sw_sight_has_both(const sw_sight *sight, const sw_body_id bodies[2])
{
    return (bodies[0] == 0 || sw_sight_has(sight, bodies[0])) &&
           (bodies[1] == 0 || sw_sight_has(sight, bodies[1]));
}

uint32_t sw_sight_count_joints(const sw_sight *sight, sw_body_id id, uint32_t all)
{
    uint32_t seen = all;
    sw_joint joint;
    for (size_t cursor = 0; sight && all > 0 && sw_sim_next_joint(sight->sim, &cursor, &joint);) {
        if (joint.bodies[0] == id || joint.bodies[1] == id) {
            all--;
            seen -= !sw_sight_has_both(sight, joint.bodies);
        }
    }
    return seen;
}

bool sw_sight_covers_event(const sw_sight *sight, sw_body_id id, const double position[3])
{
    const double radius =
        sight && exists(sight, id) ? sight->table.slots[SW_SLOT_OF(id)].model->radius : 0.0;
    return sw_sight_covers(sight, id, position, 2.0 * radius + SW_SIGHT_MARGIN);
}

bool sw_sight_mask_touch(const sw_sight *sight, sw_event *event, sw_event_detail *detail)
{
    const bool first = sw_sight_covers_event(sight, event->body, event->position);
    if (event->other == 0 || first == sw_sight_covers_event(sight, event->other, event->position)) {
        return first;
    }
    const sw_body_id seen = first ? event->body : event->other;
    const sw_body_id unseen = first ? event->other : event->body;
    /* A knock on anything but its own would give a hidden body's place away. */
    if ((event->kind != SW_EVENT_CONTACT && event->kind != SW_EVENT_CONTACT_END) ||
        (sw_sight_hides(sight, unseen) && !set_has(&sight->own, seen))) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        detail->local_points[0][i] = detail->local_points[!first][i];
        detail->local_points[1][i] = event->position[i];
        detail->normal[i] *= first ? 1.0F : -1.0F;
    }
    event->body = seen;
    event->other = 0;
    return true;
}
