/* The bodies that this client steers. Its controls are stamped for the tick at which they will
 * have reached the server, and each body is predicted to that tick from the server's newest state.
 */
#include "client/replica/replica.h"
#include "kernel/error.h"

/* Without news from the server a prediction stops this far from the state that it started at. */
#define MAX_PREDICTION_SECONDS 2.0

/* If the server shows other controls this long after the last change, it is sent again. */
#define INSIST_SECONDS 1.0

/* Presses wait this long for the server to let the client steer the body, and are then dropped. */
#define PRESS_SECONDS 2.0

#define AFLOAT_SECONDS 0.3

static uint32_t helm_index(const sw_replica *replica, sw_body_id id)
{
    uint32_t index = 0;
    while (index < replica->helm_count && replica->helms[index].body != id) {
        index++;
    }
    return index;
}

static void drop_helm(sw_replica *replica, sw_helm *helm)
{
    memmove(helm, &replica->helms[--replica->helm_count], sizeof *helm);
}

/* A body that is steered stays in view, so one that is not there has been removed or taken back. */
static void drop_vacant_helms(sw_replica *replica)
{
    for (uint32_t i = replica->helm_count; sw_replica_ready(replica) && i-- > 0;) {
        sw_helm *helm = &replica->helms[i];
        if (helm->stamped_tick > 0 && !sw_body_known(replica, helm->body)) {
            drop_helm(replica, helm);
        }
    }
}

const sw_helm *sw_helm_of(const sw_replica *replica, sw_body_id id)
{
    const uint32_t index = helm_index(replica, id);
    return index < replica->helm_count && replica->helms[index].active ? &replica->helms[index]
                                                                       : NULL;
}

sw_status sw_replica_steer(sw_replica *replica, sw_body_id id, const sw_controls *controls,
                           sw_error *error)
{
    if (id == 0 || id > SW_MAX_ID) {
        return sw_fail(error, SW_INVALID, "%llu is not a body's ID", (unsigned long long)id);
    }
    for (int axis = 0; controls && axis < SW_AXIS_COUNT; axis++) {
        if (controls->axes[axis] < -SW_AXIS_FULL) {
            return sw_fail(error, SW_INVALID, "axis %d is %d; an axis runs from -%d to %d", axis,
                           controls->axes[axis], SW_AXIS_FULL, SW_AXIS_FULL);
        }
    }
    if (controls && helm_index(replica, id) == SW_MAX_HELMS) {
        drop_vacant_helms(replica);
    }
    const uint32_t index = helm_index(replica, id);
    if (index == replica->helm_count) {
        if (!controls) {
            return SW_OK;
        }
        if (index == SW_MAX_HELMS) {
            return sw_fail(error, SW_LIMIT,
                           "a client steers at most %d bodies; let go of one first", SW_MAX_HELMS);
        }
        replica->helms[replica->helm_count++] = (sw_helm){.body = id};
    }
    replica->helms[index].wish = controls ? *controls : (sw_controls){0};
    replica->helms[index].released = !controls;
    const sw_known_body *body = sw_body_known(replica, id);
    if (!controls && body && body->model) {
        sw_held_channels_let_go(&replica->helms[index].channels, &body->model->def->traits);
    }
    return SW_OK;
}

sw_status sw_replica_set_channels(sw_replica *replica, sw_body_id id, const int32_t *values,
                                  uint32_t count, sw_error *error)
{
    const uint32_t index = helm_index(replica, id);
    if (index == replica->helm_count || replica->helms[index].released) {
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
    }
    sw_held_channels_set(&replica->helms[index].channels, values, count);
    return SW_OK;
}

void sw_helms_reset(sw_replica *replica)
{
    for (uint32_t i = 0; i < replica->helm_count; i++) {
        replica->helms[i].active = false;
        replica->helms[i].stamped_tick = replica->helms[i].steerable_tick = 0;
        sw_held_channels_restart(&replica->helms[i].channels);
    }
}

void sw_helms_notice(sw_replica *replica, const sw_known_body *changed)
{
    for (uint32_t i = 0; i < replica->helm_count; i++) {
        sw_helm *helm = &replica->helms[i];
        helm->stale = helm->stale || !changed || changed->id == helm->body;
    }
}

/* Drops the changes that the server's states now include. */
static void close_changes(sw_replica_session *session)
{
    uint32_t closed = 0;
    while (closed < session->change_count &&
           sw_input_arrived(session, session->changes[closed].input) &&
           session->changes[closed].change.tick <= session->newest_tick) {
        closed++;
    }
    session->change_count -= closed;
    session->first_change = (uint16_t)(session->first_change + closed);
    memmove(session->changes, &session->changes[closed],
            session->change_count * sizeof *session->changes);
}

/* The helm's body, if it has channels and the server lets this client steer it. A server that has
 * not announced channels has no such model, and so is never sent any. */
static const sw_known_body *body_for_channels(const sw_replica *replica, const sw_helm *helm)
{
    const sw_known_body *body = sw_body_known(replica, helm->body);
    return body && body->steerable && body->model && body->extensions &&
                   body->model->def->traits.channel_count > 0
               ? body
               : NULL;
}

static sw_channel_change next_channels(const sw_helm *helm, const sw_known_body *body)
{
    return body ? sw_held_channels_next(&helm->channels, &body->model->def->traits,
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

static bool wants_stamp(const sw_replica *replica, const sw_helm *helm, uint64_t tick,
                        const sw_channel_change *channels)
{
    if (helm->stamped_tick == 0 || memcmp(&helm->wish, &helm->stamped, sizeof helm->wish) != 0 ||
        memcmp(channels, &helm->channels.stamped, sizeof *channels) != 0) {
        return true;
    }
    const sw_known_body *body = sw_body_known(replica, helm->body);
    return body && (double)(tick - helm->stamped_tick) > INSIST_SECONDS * replica->tick_rate &&
           (memcmp(&helm->wish, &body->state.controls, sizeof helm->wish) != 0 ||
            !shows_channels(body, channels));
}

static void stamp(sw_replica *replica, sw_helm *helm, uint64_t tick)
{
    sw_replica_session *session = &replica->session;
    const sw_known_body *body = body_for_channels(replica, helm);
    if (body || helm->steerable_tick == 0) {
        helm->steerable_tick = tick;
    } else if ((double)tick > (double)helm->steerable_tick + PRESS_SECONDS * replica->tick_rate) {
        memset(helm->channels.presses, 0, sizeof helm->channels.presses);
    }
    if (!body) {
        sw_held_channels_restart(&helm->channels);
    }
    const sw_channel_change channels = next_channels(helm, body);
    if (session->change_count == SW_MAX_OPEN_CHANGES ||
        !wants_stamp(replica, helm, tick, &channels)) {
        return;
    }
    const uint64_t last =
        session->change_count > 0 ? session->changes[session->change_count - 1].change.tick : 0;
    replica->totals.control_changes++;
    helm->stamped = helm->wish;
    helm->stamped_tick = tick > last ? tick : last;
    if (body) {
        sw_held_channels_stamp(&helm->channels, &body->model->def->traits, &channels);
    }
    session->changes[session->change_count++] = (sw_open_change){
        {helm->body, helm->stamped_tick, helm->wish, channels}, session->inputs_sent + 1};
}

void sw_helms_stamp(sw_replica *replica, double new_lead)
{
    /* No tick that has been predicted already, so that nothing needs predicting again. */
    const uint64_t tick = (uint64_t)sw_max(ceil(replica->lead) + 1.0, ceil(new_lead));
    close_changes(&replica->session);
    for (uint32_t i = 0; i < replica->helm_count; i++) {
        stamp(replica, &replica->helms[i], tick);
    }
}

static void enlist(sw_helm *helm, const sw_known_body *body)
{
    if (body && body->model && helm->crew_size < SW_MAX_CREW) {
        sw_crew_member *member = &helm->crew[helm->crew_size++];
        member->id = body->id;
        member->model = body->model;
        member->state = body->state;
        member->extended = body->extensions != NULL;
        if (body->extensions) {
            member->extension = body->extensions->now;
        }
    }
}

/* The rest of the crew may be known at other ticks. Their weight and deck are still right. */
static void restart(const sw_replica *replica, sw_helm *helm, const sw_known_body *body)
{
    const sw_body_id leader = body->state.carrier != 0 ? body->state.carrier : body->id;
    helm->crew_size = 0;
    enlist(helm, body);
    if (leader != body->id) {
        enlist(helm, sw_body_known(replica, leader));
    }
    for (size_t i = 0; i < replica->body_count; i++) {
        const sw_known_body *other = &replica->bodies[i];
        if (other != body && other->state.carrier == leader && other->id != leader) {
            enlist(helm, other);
        }
    }
    const sw_step step = sw_replica_step(replica, body->tick);
    helm->flotation = sw_step_flotation(&step, body->model, &body->state);
    helm->tick = body->tick;
    helm->path = (sw_path){0};
    sw_path_add(&helm->path, helm->tick, &body->state, false, replica->lead);
}

/* A change that came too late for its own tick takes effect at the first one after. */
static void apply_changes(const sw_replica_session *session, sw_helm *helm)
{
    for (uint32_t i = 0; i < session->change_count; i++) {
        const sw_control_change *change = &session->changes[i].change;
        for (uint32_t k = 0; change->tick <= helm->tick + 1 && k < helm->crew_size; k++) {
            sw_crew_member *member = &helm->crew[k];
            if (member->id == change->body) {
                member->state.controls = change->controls;
                sw_channels_apply(&member->extension.gear, &member->model->def->traits,
                                  &change->channels);
            }
        }
    }
}

/* False if the body cannot go on. */
static bool step_crew(const sw_replica *replica, sw_helm *helm)
{
    sw_mover movers[SW_MAX_CREW];
    sw_step_job jobs[SW_MAX_CREW];
    apply_changes(&replica->session, helm);
    for (uint32_t i = 0; i < helm->crew_size; i++) {
        sw_crew_member *member = &helm->crew[i];
        movers[i] = (sw_mover){.id = member->id,
                               .model = member->model,
                               .from = &member->state,
                               .extension = member->extended ? &member->extension : NULL,
                               .next_extension = &member->next_extension};
    }
    const sw_step step = sw_replica_step(replica, helm->tick);
    sw_step_movers(&step, movers, jobs, helm->crew_size);
    for (uint32_t i = 0; i < helm->crew_size; i++) {
        if (movers[i].stranded || movers[i].report.events >> SW_EVENT_LOST & 1) {
            return false;
        }
    }
    for (uint32_t i = 0; i < helm->crew_size; i++) {
        for (uint32_t k = 0; k < helm->crew_size; k++) {
            if (helm->crew[k].id == movers[i].id) {
                helm->crew[k].state = movers[i].to;
            }
        }
        if (helm->crew[i].extended) {
            helm->crew[i].extension = helm->crew[i].next_extension;
        }
        if (movers[i].id == helm->body) {
            helm->flotation = movers[i].report.flotation;
        }
    }
    sw_path_add(&helm->path, ++helm->tick, &helm->crew[0].state, false, replica->lead);
    return true;
}

static void predict(sw_replica *replica, sw_helm *helm, double elapsed_ticks)
{
    sw_known_body *body = sw_body_known(replica, helm->body);
    const bool active =
        body && body->steerable && !helm->released && sw_body_is_drawn(replica, body);
    if (body && (active != helm->active || (active && helm->stale))) {
        sw_correction_begin(replica, body);
    }
    if (active && (!helm->active || helm->stale)) {
        restart(replica, helm, body);
    }
    if (active && !helm->active) {
        helm->afloat = helm->flotation.submerged > 0.0F;
    }
    helm->active = active;
    helm->stale = false;
    if (!active) {
        return;
    }
    const double target = sw_min(ceil(replica->lead),
                                 (double)body->tick + MAX_PREDICTION_SECONDS * replica->tick_rate);
    for (int steps = 0; (double)helm->tick < target && steps < 4 * (int)replica->tick_rate;
         steps++) {
        if (!step_crew(replica, helm)) {
            break;
        }
    }
    const double ease = elapsed_ticks / (AFLOAT_SECONDS * replica->tick_rate);
    helm->afloat = sw_clamp(helm->afloat + (helm->flotation.submerged > 0.0F ? ease : -ease), 0, 1);
}

/* Until the server shows them, the last presses may need to be sent again. */
static bool owes_channels(const sw_replica *replica, const sw_helm *helm)
{
    const sw_known_body *body = body_for_channels(replica, helm);
    const sw_channel_change next = next_channels(helm, body);
    bool owes = body && memcmp(&next, &helm->channels.stamped, sizeof next) != 0;
    for (uint32_t i = 0; body && next.given >> i != 0; i++) {
        owes |= next.given >> i & 1 &&
                body->model->def->traits.channels[i].kind == SW_CHANNEL_BUTTON &&
                sw_count_is_after(next.values[i], body->extensions->now.gear.channels[i]);
    }
    return owes;
}

void sw_helms_predict(sw_replica *replica, double elapsed_ticks)
{
    for (uint32_t i = replica->helm_count; i-- > 0;) {
        sw_helm *helm = &replica->helms[i];
        predict(replica, helm, elapsed_ticks);
        if (helm->released && helm->stamped_tick > 0 &&
            memcmp(&helm->wish, &helm->stamped, sizeof helm->wish) == 0 &&
            !owes_channels(replica, helm)) {
            drop_helm(replica, helm);
        }
    }
}
