#include "server/core/sights.h"

#include <inttypes.h>

#include "kernel/vec.h"
#include "sim/share/anywhere.h"

#define MOST_HIDDEN 65536 /* from one player */

_Static_assert(SW_SIGHT_BODIES >= SW_MAX_GRANTS, "a sight has room for every grant");

/* By radius, and of two equals the older. */
static bool outranks(const sw_body_table *table, sw_body_id a, sw_body_id b)
{
    const float mine = table->slots[SW_SLOT_OF(a)].model->radius;
    const float theirs = table->slots[SW_SLOT_OF(b)].model->radius;
    return mine > theirs || (mine == theirs && a < b);
}

/* A joint other than a rope attaches the smaller body to the larger, unless the smaller is static.
 * So a turret goes with its ship, but no ship with its turret, and no tow or bollard with a ship.
 */
static void attach_by_joint(sw_sights *sights, const sw_body_table *table, const sw_joint *joint)
{
    if (joint->kind == SW_JOINT_ROPE || joint->bodies[1] == 0) {
        return;
    }
    const int child = outranks(table, joint->bodies[0], joint->bodies[1]);
    const uint32_t slot = SW_SLOT_OF(joint->bodies[child]);
    sw_attachment *attachment = &sights->attachments.at[slot];
    if (table->states[slot].motion != SW_MOTION_STATIC && table->states[slot].carrier == 0 &&
        (attachment->parent == 0 || outranks(table, joint->bodies[!child], attachment->parent))) {
        attachment->parent = joint->bodies[!child];
    }
}

/* Where memory runs out, only riders go with a hidden body. */
static void find_attachments(sw_sights *sights, const sw_body_table *table)
{
    if (sw_sim_tick(sights->sim) < sights->attachments_due_tick) {
        return;
    }
    sights->attachments_due_tick = sw_sim_tick(sights->sim) + 1;
    sw_replicator_want_decks(sights->replicator, true);
    if (!SW_LIST_RESIZE(sights->attachments, table->slot_count)) {
        sights->attachments.count = 0;
        return;
    }
    for (uint32_t slot = 0; slot < table->slot_count; slot++) {
        const sw_body_id id = table->slots[slot].id, carrier = table->states[slot].carrier;
        if (id != 0) {
            sights->attachments.at[slot] = (sw_attachment){
                id, carrier != 0 ? carrier : sw_replicator_deck_of(sights->replicator, id)};
        }
    }
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sights->sim, &cursor, &joint);) {
        attach_by_joint(sights, table, &joint);
    }
}

static void add_centre(sw_sight *sight, double x, double z)
{
    if (sight->centre_count < SW_COUNT(sight->centres)) {
        sight->centres[sight->centre_count][0] = x;
        sight->centres[sight->centre_count++][1] = z;
    }
}

static void add_grant(sw_sight *sight, const sw_grant *grant)
{
    const uint32_t slot = SW_SLOT_OF(grant->body);
    if (!grant->allowed || slot >= sight->table.slot_count ||
        sight->table.slots[slot].id != grant->body) {
        return;
    }
    const sw_body_state *state = &sight->table.states[slot];
    sw_sight_set_add(&sight->shown, grant->body);
    sw_sight_set_add(&sight->shown, state->carrier);
    if (grant->allowed & SW_MAY_STEER) {
        add_centre(sight, state->position[0], state->position[2]);
        sw_sight_set_add(&sight->own, grant->body);
    }
}

/* A player sees the ship that it stands on, even if that is hidden. */
static void add_ancestors(sw_sight *sight)
{
    for (size_t before = 0; before != sight->own.count;) {
        before = sight->own.count;
        for (size_t i = 0; i < sight->own.count; i++) {
            sw_sight_set_add(&sight->own, sw_sight_parent(sight, sight->own.at[i]));
        }
    }
}

static void work_out(sw_sights *sights, sw_player_id player, sw_sight *sight)
{
    static const sw_holder nobody;
    const sw_holder *holder = sw_rights_holder(sights->rights, player);
    holder = holder ? holder : &nobody;
    sight->sim = sights->sim;
    sight->table = sw_sim_table(sights->sim);
    sight->serial = holder->sight_serial;
    sight->has_own_range = holder->sight.range != 0;
    sight->range = sight->has_own_range ? (double)holder->sight.range / SW_SIGHT_STEPS
                                        : sw_world_settings(sw_sim_world(sights->sim))->sight;
    sight->hidden = holder->hidden.at;
    sight->hidden_count = holder->hidden.count;
    sight->attachments = NULL;
    sight->centre_count = sight->own.count = sight->shown.count = 0;
    if (holder->sight.has_point) {
        add_centre(sight, sw_sight_coordinate(holder->sight.at[0]),
                   sw_sight_coordinate(holder->sight.at[1]));
    }
    SW_LIST_EACH (const sw_grant, grant, holder->grants) {
        add_grant(sight, grant);
    }
    if (sight->centre_count == 0) {
        add_centre(sight, 0.0, 0.0);
    }
    if (sight->hidden_count > 0) {
        find_attachments(sights, &sight->table);
        sight->attachments = &sights->attachments;
        add_ancestors(sight);
    }
}

const sw_sight *sw_sights_renew(sw_sights *sights, const sw_session *session)
{
    if (session->sight) {
        work_out(sights, session->player, session->sight);
    }
    return session->sight;
}

/* Also from a player who is not connected, who may ask at any time while cargo is in a hop. */
static bool any_hidden(sw_rights *rights)
{
    const sw_holder *holder = rights->may_hide ? rights->holders : NULL;
    while (holder && holder->hidden.count == 0) {
        holder = holder->hh.next;
    }
    rights->may_hide = holder != NULL;
    return rights->may_hide;
}

void sw_sights_prepare(sw_sights *sights)
{
    const bool hides = any_hidden(sights->rights);
    sw_replicator_want_decks(sights->replicator, hides);
    if (hides) {
        const sw_body_table table = sw_sim_table(sights->sim);
        find_attachments(sights, &table);
    }
}

const sw_sight *sw_sights_of_player(sw_sights *sights, sw_player_id player)
{
    work_out(sights, player, &sights->spare);
    return &sights->spare;
}

sw_status sw_sights_set(sw_sights *sights, sw_player_id admin, const sw_pb_Sight *request,
                        sw_error *error)
{
    const bool has_point = request->at_count > 0;
    if (has_point &&
        (request->at_count != 3 || !sw_v3_within(sw_v3_load(request->at), SW_MAX_DISTANCE))) {
        return sw_fail(error, SW_INVALID, "at: a point is three numbers, each within 1,000 km");
    }
    if (!(request->range >= 0.0 && request->range <= SW_MAX_SIGHT)) {
        return sw_fail(error, SW_INVALID, "range: %g is not from 0 to 3,000 km", request->range);
    }
    sw_rights_entry entry = {.kind = SW_RIGHTS_SIGHT_SET,
                             .player = request->player,
                             .admin = admin,
                             .has_point = has_point,
                             .range = (uint64_t)ceil(request->range * SW_SIGHT_STEPS)};
    for (size_t i = 0; has_point && i < 2; i++) {
        entry.at[i] = (uint64_t)llround((request->at[2 * i] + SW_MAX_DISTANCE) * SW_SIGHT_STEPS);
    }
    return sw_rights_change(sights->rights, &entry, sw_sim_tick(sights->sim), error);
}

sw_status sw_sights_hide(sw_sights *sights, sw_player_id admin, const sw_pb_Hide *request,
                         sw_error *error)
{
    SW_TRY(sw_sim_need_body_anywhere(sights->sim, request->body, error));
    const sw_holder *holder = sw_rights_holder(sights->rights, request->player);
    if (sw_holder_hides(holder, request->body) == request->hidden) {
        return SW_OK; /* rules may say so at every tick */
    }
    if (request->hidden && holder && holder->hidden.count >= MOST_HIDDEN) {
        return sw_fail(error, SW_LIMIT, "player %" PRIu64 " has the limit of %d hidden bodies",
                       request->player, MOST_HIDDEN);
    }
    const sw_rights_entry entry = {.kind = SW_RIGHTS_HIDDEN_SET,
                                   .player = request->player,
                                   .admin = admin,
                                   .body = request->body,
                                   .hidden = request->hidden};
    return sw_rights_change(sights->rights, &entry, sw_sim_tick(sights->sim), error);
}

/* In a cluster only the node that holds a body's slot knows, so it tells the rest by a change. */
static void stop_hiding_in_cluster(sw_sights *sights, sw_holder *holder, uint64_t oldest)
{
    for (size_t i = holder->hidden.count; i-- > 0;) {
        sw_hidden_body *each = &holder->hidden.at[i];
        if (sw_sim_may_have_body(sights->sim, each->id)) {
            each->gone_tick = 0;
        } else if (each->gone_tick != 0 && each->gone_tick < oldest) {
            const sw_rights_entry entry = {SW_RIGHTS_HIDDEN_SET, holder->id, .body = each->id};
            sw_rights_change(sights->rights, &entry, sw_sim_tick(sights->sim), NULL);
        }
    }
}

void sw_sights_prune(sw_sights *sights)
{
    const uint64_t oldest = sw_sim_oldest_tick(sights->sim);
    for (sw_holder *holder = sights->rights->holders; holder; holder = holder->hh.next) {
        if (sw_sim_is_shared(sights->sim)) {
            stop_hiding_in_cluster(sights, holder, oldest);
        }
        size_t kept = 0;
        SW_LIST_EACH (sw_hidden_body, each, holder->hidden) {
            if (each->gone_tick != 0 && each->gone_tick < oldest) {
                continue;
            }
            if (each->gone_tick == 0 && !sw_sim_may_have_body(sights->sim, each->id)) {
                each->gone_tick = sw_sim_tick(sights->sim);
            }
            holder->hidden.at[kept++] = *each;
        }
        holder->hidden.count = kept;
    }
}
