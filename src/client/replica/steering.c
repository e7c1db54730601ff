/* The bodies that this client steers. Its controls are stamped for the tick at which they will
 * reach the server, and each body is predicted to that tick from the newest state. */
#include "client/replica/replica.h"
#include "kernel/assert.h"
#include "kernel/error.h"

/* Without news from the server a prediction stops this far from the state that it started at. */
#define MAX_PREDICTION_SECONDS 2.0

/* If the server shows other controls this long after the last change, it is sent again. */
#define RESEND_SECONDS 1.0

/* Presses wait this long for the server to let the client steer the body, and are then dropped. */
#define PRESS_SECONDS 2.0

static uint32_t steered_index(const sw_replica *replica, sw_body_id id)
{
    uint32_t index = 0;
    while (index < replica->steered_count && replica->steered[index].body != id) {
        index++;
    }
    return index;
}

static void drop(sw_replica *replica, sw_steered_body *steered)
{
    SW_ASSERT(steered < replica->steered + replica->steered_count);
    if (steered->island) {
        sw_local_island_restart(steered->island, NULL);
        sw_local_island_destroy(steered->island);
    }
    memmove(steered, &replica->steered[--replica->steered_count], sizeof *steered);
}

/* A body that is steered stays in view, so one that is not there has been removed or taken back. */
static void drop_missing(sw_replica *replica)
{
    for (uint32_t i = replica->steered_count; sw_replica_ready(replica) && i-- > 0;) {
        sw_steered_body *steered = &replica->steered[i];
        if (steered->stamped_tick > 0 && !sw_body_known(replica, steered->body)) {
            drop(replica, steered);
        }
    }
}

const sw_steered_body *sw_steering_find(const sw_replica *replica, sw_body_id id)
{
    const uint32_t index = steered_index(replica, id);
    return index < replica->steered_count && replica->steered[index].active
               ? &replica->steered[index]
               : NULL;
}

sw_status sw_replica_steer(sw_replica *replica, sw_body_id id, const sw_controls *controls,
                           sw_error *error)
{
    if (id == 0 || id > SW_MAX_ID) {
        return sw_fail(error, SW_INVALID, "%llu is not a body's ID%s", (unsigned long long)id,
                       id ? "" : "; a search by name gives it while no such body is in view");
    }
    for (int axis = 0; controls && axis < SW_AXIS_COUNT; axis++) {
        if (controls->axes[axis] < -SW_AXIS_FULL) {
            return sw_fail(error, SW_INVALID, "axis %d is %d; an axis runs from -%d to %d", axis,
                           controls->axes[axis], SW_AXIS_FULL, SW_AXIS_FULL);
        }
    }
    if (controls && steered_index(replica, id) == SW_MAX_STEERED) {
        drop_missing(replica);
    }
    const uint32_t index = steered_index(replica, id);
    if (index == replica->steered_count) {
        if (!controls) {
            return SW_OK;
        }
        if (index == SW_MAX_STEERED) {
            return sw_fail(error, SW_LIMIT,
                           "a client steers at most %d bodies; let go of one first",
                           SW_MAX_STEERED);
        }
        replica->steered[replica->steered_count++] = (sw_steered_body){.body = id};
    }
    replica->steered[index].wanted = controls ? *controls : (sw_controls){0};
    replica->steered[index].released = !controls;
    const sw_known_body *body = sw_body_known(replica, id);
    if (!controls && body && body->model) {
        sw_held_channels_release(&replica->steered[index].channels, &body->model->def->traits);
    }
    return SW_OK;
}

sw_status sw_replica_set_channels(sw_replica *replica, sw_body_id id, const int32_t *values,
                                  uint32_t count, sw_error *error)
{
    const uint32_t index = steered_index(replica, id);
    if (index == replica->steered_count || replica->steered[index].released) {
        return sw_fail(error, SW_INVALID, "body %llu is not steered; call sw_replica_steer first",
                       (unsigned long long)id);
    }
    if (count > SW_MAX_CHANNELS || (count > 0 && !values)) {
        return sw_fail(error, SW_INVALID, "values: give an array of at most %d", SW_MAX_CHANNELS);
    }
    const sw_known_body *body = sw_body_known(replica, id);
    if (body && body->model && count > 0) {
        sw_channel_values given = {.count = count};
        sw_channel_change checked;
        memcpy(given.values, values, count * sizeof *values);
        SW_TRY(sw_channel_change_from(&body->model->def->traits, &given, &checked, error));
        sw_held_channels_note_time(&replica->steered[index].channels, &body->model->def->traits,
                                   &given, sw_replica_render_time(replica));
    }
    sw_held_channels_set(&replica->steered[index].channels, values, count);
    return SW_OK;
}

void sw_steering_reset(sw_replica *replica)
{
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        replica->steered[i].active = false;
        replica->steered[i].stamped_tick = replica->steered[i].steerable_tick = 0;
        sw_held_channels_restart(&replica->steered[i].channels);
        if (replica->steered[i].island) {
            sw_local_island_restart(replica->steered[i].island, NULL);
        }
    }
}

void sw_steering_free(sw_replica *replica)
{
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        sw_local_island_destroy(replica->steered[i].island);
    }
}

void sw_steering_keep_clear(sw_replica *replica)
{
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        if (replica->steered[i].active) {
            sw_local_island_keep_clear(replica->steered[i].island);
        }
    }
}

void sw_steering_invalidate(sw_replica *replica, const sw_known_body *changed)
{
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        sw_steered_body *steered = &replica->steered[i];
        steered->stale = steered->stale || !changed || changed->id == steered->body ||
                         (changed->follows && steered->island &&
                          sw_local_island_find(steered->island, changed->id) != SW_NONE);
    }
}

/* Drops the changes that the server's states now include. */
static void drop_applied_changes(sw_replica_session *session)
{
    uint32_t applied = 0;
    while (applied < session->change_count &&
           sw_input_arrived(session, session->changes[applied].input) &&
           session->changes[applied].change.tick <= session->newest_tick) {
        applied++;
    }
    session->change_count -= applied;
    session->first_change = (uint16_t)(session->first_change + applied);
    memmove(session->changes, &session->changes[applied],
            session->change_count * sizeof *session->changes);
}

/* The known body, if it has channels and the server lets this client steer it. A server that has
 * not announced channels has no such model, and so is never sent any. */
static const sw_known_body *body_for_channels(const sw_replica *replica,
                                              const sw_steered_body *steered)
{
    const sw_known_body *body = sw_body_known(replica, steered->body);
    return body && body->steerable && body->model && body->extensions &&
                   body->model->def->traits.channel_count > 0
               ? body
               : NULL;
}

static sw_channel_change next_channels(const sw_steered_body *steered, const sw_known_body *body)
{
    return body ? sw_held_channels_next(&steered->channels, &body->model->def->traits,
                                        &body->extensions->now.gear)
                : (sw_channel_change){0};
}

static bool shows_channels(const sw_known_body *body, const sw_channel_change *channels)
{
    for (uint32_t i = 0; channels->given >> i != 0; i++) {
        if (channels->given >> i & 1 &&
            body->extensions->now.gear.channels[i] != channels->values[i]) {
            return false;
        }
    }
    return true;
}

static bool wants_stamp(const sw_replica *replica, const sw_steered_body *steered, uint64_t tick,
                        const sw_channel_change *channels)
{
    if (steered->stamped_tick == 0 ||
        memcmp(&steered->wanted, &steered->stamped, sizeof steered->wanted) != 0 ||
        memcmp(channels, &steered->channels.stamped, sizeof *channels) != 0) {
        return true;
    }
    const sw_known_body *body = sw_body_known(replica, steered->body);
    return body && (double)(tick - steered->stamped_tick) > RESEND_SECONDS * replica->tick_rate &&
           (memcmp(&steered->wanted, &body->state.controls, sizeof steered->wanted) != 0 ||
            !shows_channels(body, channels));
}

static void stamp(sw_replica *replica, sw_steered_body *steered, uint64_t tick)
{
    sw_replica_session *session = &replica->session;
    const sw_known_body *body = body_for_channels(replica, steered);
    if (body || steered->steerable_tick == 0) {
        steered->steerable_tick = tick;
    } else if ((double)tick >
               (double)steered->steerable_tick + PRESS_SECONDS * replica->tick_rate) {
        memset(steered->channels.presses, 0, sizeof steered->channels.presses);
    }
    if (!body) {
        sw_held_channels_restart(&steered->channels);
    }
    const sw_channel_change channels = next_channels(steered, body);
    if (session->change_count == SW_MAX_PENDING_CHANGES ||
        !wants_stamp(replica, steered, tick, &channels)) {
        return;
    }
    const uint64_t last =
        session->change_count > 0 ? session->changes[session->change_count - 1].change.tick : 0;
    replica->totals.control_changes++;
    steered->stamped = steered->wanted;
    steered->stamped_tick = tick > last ? tick : last;
    const sw_time seen = body ? steered->channels.seen : (sw_time){0};
    if (body) {
        sw_held_channels_stamp(&steered->channels, &body->model->def->traits, &channels);
    }
    session->changes[session->change_count++] =
        (sw_pending_change){{steered->body, steered->stamped_tick, steered->wanted, channels, seen},
                            session->inputs_sent + 1};
}

void sw_steering_stamp(sw_replica *replica, double new_lead)
{
    /* No tick that has been predicted already, so that nothing needs predicting again. */
    const uint64_t tick = (uint64_t)sw_max(ceil(replica->lead) + 1.0, ceil(new_lead));
    drop_applied_changes(&replica->session);
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        stamp(replica, &replica->steered[i], tick);
    }
}

static void add_member(sw_steered_body *steered, const sw_known_body *body)
{
    if (body && body->model && steered->group_size < SW_MAX_RIDER_GROUP) {
        sw_group_member *member = &steered->group[steered->group_size++];
        member->id = body->id;
        member->model = body->model;
        member->state = body->state;
        member->extended = body->extensions != NULL;
        if (body->extensions) {
            member->extension = body->extensions->now;
        }
    }
}

/* The rest of the group may be known at other ticks. Their weight and deck are still right. */
static void restart(const sw_replica *replica, sw_steered_body *steered, const sw_known_body *body)
{
    const sw_body_id leader = body->state.carrier != 0 ? body->state.carrier : body->id;
    steered->group_size = 0;
    add_member(steered, body);
    if (leader != body->id) {
        add_member(steered, sw_body_known(replica, leader));
    }
    SW_LIST_EACH (const sw_known_body, other, replica->bodies) {
        if (other != body && other->state.carrier == leader && other->id != leader) {
            add_member(steered, other);
        }
    }
    const sw_step step = sw_replica_step(replica, body->tick);
    steered->flotation = sw_step_flotation(&step, body->model, &body->state);
    steered->tick = body->tick;
    steered->path = (sw_path){0};
    sw_path_add(&steered->path, steered->tick, &body->state, false, replica->lead);
}

/* A change that came too late for its own tick takes effect at the first one after. */
static void apply_changes(const sw_replica_session *session, sw_steered_body *steered)
{
    for (uint32_t i = 0; i < session->change_count; i++) {
        const sw_control_change *change = &session->changes[i].change;
        for (uint32_t k = 0; change->tick <= steered->tick + 1 && k < steered->group_size; k++) {
            sw_group_member *member = &steered->group[k];
            if (member->id == change->body) {
                /* Each is applied again at every step, but may make a person jump only once. */
                if (change->tick > steered->tick || steered->path.count == 1) {
                    sw_person_note_controls(member->model, &member->state.controls,
                                            &change->controls, &member->extension);
                }
                member->state.controls = change->controls;
                sw_channels_apply(&member->extension.gear, &member->model->def->traits,
                                  &change->channels);
            }
        }
    }
}

/* False if the body cannot go on. */
static bool step_group(const sw_replica *replica, sw_steered_body *steered)
{
    sw_mover movers[SW_MAX_RIDER_GROUP];
    sw_step_job jobs[SW_MAX_RIDER_GROUP];
    sw_ride rides[SW_MAX_RIDER_GROUP];
    apply_changes(&replica->session, steered);
    if (steered->walking.active) {
        return sw_walking_step(replica, steered);
    }
    for (uint32_t i = 0; i < steered->group_size; i++) {
        sw_group_member *member = &steered->group[i];
        movers[i] = (sw_mover){.id = member->id,
                               .model = member->model,
                               .from = &member->state,
                               .extension = member->extended ? &member->extension : NULL,
                               .next_extension = &member->next_extension};
    }
    const sw_step step = sw_replica_step(replica, steered->tick);
    sw_step_movers(&step, movers, jobs, rides, steered->group_size, steered->island);
    for (uint32_t i = 0; i < steered->group_size; i++) {
        if (movers[i].stranded || movers[i].report.events >> SW_EVENT_LOST & 1) {
            return false;
        }
    }
    for (uint32_t i = 0; i < steered->group_size; i++) {
        for (uint32_t k = 0; k < steered->group_size; k++) {
            if (steered->group[k].id == movers[i].id) {
                steered->group[k].state = movers[i].to;
            }
        }
        if (steered->group[i].extended) {
            steered->group[i].extension = steered->group[i].next_extension;
        }
        if (movers[i].id == steered->body) {
            steered->flotation = movers[i].report.flotation;
        }
    }
    sw_path_add(&steered->path, ++steered->tick, &steered->group[0].state, false, replica->lead);
    return true;
}

/* A person does so only while it is off its feet, and is not drawn with a hull. */
static bool rides_the_waves(const sw_steered_body *steered)
{
    return steered->flotation.submerged > 0.0F &&
           (!steered->walking.active ||
            (steered->walking.anchor == 0 &&
             steered->group[0].extension.person.footing == SW_FOOTING_NONE));
}

static void predict(sw_replica *replica, sw_steered_body *steered, double elapsed_ticks)
{
    sw_known_body *body = sw_body_known(replica, steered->body);
    bool active = body && body->steerable && !steered->released && sw_body_is_drawn(replica, body);
    if (active && !steered->island) {
        steered->island = sw_local_island_create(replica);
        active = steered->island != NULL;
        replica->session.out_of_memory |= !active;
    }
    /* Only between frames, where a correction shows no time passing. */
    steered->stale |= active && elapsed_ticks == 0.0 &&
                      (sw_local_island_is_stale(steered->island) ||
                       sw_walking_is_stale(replica, &steered->walking));
    if (body && (active != steered->active || (active && steered->stale))) {
        sw_correction_begin(replica, body);
    }
    if (active && (!steered->active || steered->stale)) {
        restart(replica, steered, body);
        sw_walking_restart(replica, steered);
        sw_local_island_restart(steered->island, steered->walking.active ? NULL : body);
    } else if (!active && steered->active) {
        sw_local_island_restart(steered->island, NULL);
    }
    if (active && !steered->active) {
        steered->afloat = rides_the_waves(steered);
    }
    const bool began = active && !steered->active;
    steered->active = active;
    steered->stale = false;
    if (!active) {
        return;
    }
    sw_local_island_look(steered->island, &steered->group[0].state);
    const double target = sw_min(ceil(replica->lead),
                                 (double)body->tick + MAX_PREDICTION_SECONDS * replica->tick_rate);
    for (int steps = 0; (double)steered->tick < target && steps < 4 * (int)replica->tick_rate;
         steps++) {
        if (!step_group(replica, steered)) {
            break;
        }
    }
    if (steered->walking.active) {
        sw_walking_anchor(replica, steered, elapsed_ticks, began);
    }
    const bool floats = rides_the_waves(steered) && !steered->island->members[0].aground;
    steered->afloat = sw_ease_afloat(replica, steered->afloat, floats, elapsed_ticks);
    sw_local_island_finish(steered->island, elapsed_ticks);
}

/* Until the server shows them, the last presses may need to be sent again. */
static bool owes_channels(const sw_replica *replica, const sw_steered_body *steered)
{
    const sw_known_body *body = body_for_channels(replica, steered);
    const sw_channel_change next = next_channels(steered, body);
    bool owes = body && memcmp(&next, &steered->channels.stamped, sizeof next) != 0;
    for (uint32_t i = 0; body && next.given >> i != 0; i++) {
        owes |= next.given >> i & 1 &&
                body->model->def->traits.channels[i].kind == SW_CHANNEL_BUTTON &&
                sw_count_is_after(next.values[i], body->extensions->now.gear.channels[i]);
    }
    return owes;
}

void sw_steering_predict(sw_replica *replica, double elapsed_ticks)
{
    for (uint32_t i = replica->steered_count; i-- > 0;) {
        sw_steered_body *steered = &replica->steered[i];
        predict(replica, steered, elapsed_ticks);
        if (steered->released && steered->stamped_tick > 0 &&
            memcmp(&steered->wanted, &steered->stamped, sizeof steered->wanted) == 0 &&
            !owes_channels(replica, steered)) {
            drop(replica, steered);
        }
    }
}
