/* Where bodies are drawn: on their paths, on their decks, and with corrections fading out. */
#include "client/replica/replica.h"
#include "content/names.h"
#include "kernel/prefetch.h"
#include "kernel/water/probe.h"
#include "net/snapshot/deck.h"

#define FADE_SECONDS 0.1 /* in which a correction shrinks by the factor e */
#define FADED 12.0       /* of those, after which nothing is left of it */

/* What is drawn ahead is under the player's eye, and is corrected by more. So its corrections are
 * eased in as well as out, as by a critically damped spring, and a larger one takes longer. */
#define GLIDE_SPEED 4.0 /* m/s, at the fastest of it */
#define LEAST_EASE_SECONDS 0.05
#define MOST_EASE_SECONDS 0.4
/* Within which a body that is no longer ahead goes back to plain fading. */
#define EASED_METRES 0.02

static const sw_quat unturned = {0.0, 0.0, 0.0, 1.0};

bool sw_body_is_drawn(const sw_replica *replica, const sw_known_body *body)
{
    return body->model && body->path.count > 0 && replica->clock.started &&
           (double)body->first_tick <= replica->render;
}

/* A steered body is ahead in time of the water that is drawn. This moves it by as much as the
 * surface under it differs between the two times, so that it sits in the waves on screen. */
static sw_frame seat_in_drawn_water(const sw_replica *replica, const sw_known_body *body,
                                    double afloat, sw_frame pose, sw_v3 to_predicted)
{
    const sw_v3 arm = sw_quat_rotate(pose.rotation, sw_v3_load(body->model->center_of_mass));
    const sw_v3 centre = sw_v3_add(pose.origin, arm);
    sw_probe probe = {.point = {centre.x, centre.y, centre.z},
                      .reach = body->model->radius,
                      .shortest = body->model->radius,
                      .only = body->state.water};
    const sw_water *water = sw_world_water(replica->world);
    sw_probe_answer drawn;
    sw_probe_answer ahead;
    sw_water_probe(water, sw_time_from_ticks(replica->render), &probe, 1, &drawn);
    sw_v3_store(sw_v3_add(centre, to_predicted), probe.point);
    sw_water_probe(water, sw_time_from_ticks(replica->lead), &probe, 1, &ahead);
    if (drawn.water == 0 || drawn.water != ahead.water) {
        return pose;
    }
    const double rise = drawn.level + drawn.elevation - ahead.level - ahead.elevation;
    const sw_v3 tilt = {ahead.slope[1] - drawn.slope[1], 0.0, drawn.slope[0] - ahead.slope[0]};
    const sw_quat turn = sw_quat_turned(unturned, sw_v3_scale(tilt, afloat));
    pose.origin = sw_v3_sub(centre, sw_quat_rotate(turn, arm));
    pose.origin.y += afloat * (rise + to_predicted.y);
    pose.rotation = sw_quat_mul(turn, pose.rotation);
    return pose;
}

static sw_frame smoothed_pose(const sw_replica *replica, const sw_known_body *body, int decks);

/* Where its path puts the body. It may lie on so many `decks`. */
static sw_frame path_pose(const sw_replica *replica, const sw_known_body *body, int decks)
{
    const sw_steered_body *steered = sw_steering_find(replica, body->id);
    const sw_member *follower = steered ? NULL : sw_follower(replica, body);
    const sw_path *ahead = steered ? &steered->path : follower ? &follower->path : NULL;
    const sw_known_body *below = !ahead && decks > 0 ? sw_body_known(replica, body->deck) : NULL;
    if (below && sw_body_is_drawn(replica, below)) {
        const sw_frame deck = smoothed_pose(replica, below, decks - 1);
        const sw_frame local = sw_body_on_deck(replica, body, replica->render);
        return sw_frame_from_deck(body->model, body->state.carrier, deck, local);
    }
    sw_body_state state;
    if (ahead) {
        sw_path_sample(ahead, body->model, replica->lead, replica->tick_rate, &state);
    } else {
        sw_body_sample(replica, body, replica->render, &state);
    }
    const sw_known_body *carrier = decks > 0 ? sw_body_known(replica, state.carrier) : NULL;
    if (carrier && sw_body_is_drawn(replica, carrier)) {
        const sw_frame deck = smoothed_pose(replica, carrier, decks - 1);
        return (sw_frame){sw_frame_to_world(deck, sw_v3_loadf(state.deck_position)),
                          sw_quat_mul(deck.rotation, sw_quat_loadf(state.deck_rotation))};
    }
    sw_frame pose = sw_frame_of(&state), then;
    const sw_known_body *host = ahead && decks > 0 ? sw_host_of(replica, body, &then) : NULL;
    const sw_v3 predicted = pose.origin;
    if (host) {
        const sw_frame drawn = smoothed_pose(replica, host, decks - 1);
        pose = (sw_frame){sw_frame_to_world(drawn, sw_frame_to_local(then, pose.origin)),
                          sw_quat_mul(drawn.rotation,
                                      sw_quat_mul(sw_quat_inverse(then.rotation), pose.rotation))};
    }
    if (steered && steered->walking.active) {
        const sw_known_body *anchor = sw_body_known(replica, steered->walking.anchor);
        const bool drawn = decks > 0 && anchor && sw_body_is_drawn(replica, anchor);
        const sw_frame deck = drawn ? smoothed_pose(replica, anchor, decks - 1) : pose;
        pose = sw_walking_pose(replica, steered, drawn ? &deck : NULL, pose);
    }
    const double afloat = steered ? steered->afloat : follower ? follower->afloat : 0.0;
    return afloat > 0.0
               ? seat_in_drawn_water(replica, body, afloat, pose, sw_v3_sub(predicted, pose.origin))
               : pose;
}

/* Where the body belongs, before any correction. */
static sw_frame true_pose(const sw_replica *replica, const sw_known_body *body, int decks)
{
    sw_frame pose = path_pose(replica, body, decks);
    pose.origin.y += body->stairs.offset;
    return pose;
}

/* Brings a copy of the body's fade to the render time. False if nothing is left of it. */
static bool fade_now(const sw_replica *replica, const sw_known_body *body, sw_fade *now)
{
    const sw_fade *fade = &body->fade;
    const double fades = (replica->render - fade->since) / (fade->seconds * replica->tick_rate);
    const bool jumped = fade->since < body->jumped_at && body->jumped_at <= replica->render;
    if (fades >= FADED || jumped) {
        *now = (sw_fade){.since = replica->render, .seconds = LEAST_EASE_SECONDS};
        return false;
    }
    const double left = exp(-fades);
    const sw_twist none = {0}, drive = sw_twist_along(fade->offset, fade->rate, fade->seconds);
    *now = (sw_fade){
        sw_twist_along(none, sw_twist_along(fade->offset, drive, fades), left),
        sw_twist_along(none, sw_twist_along(fade->rate, drive, -fades / fade->seconds), left),
        replica->render, fade->seconds, fade->eased};
    return true;
}

static sw_frame smoothed_pose(const sw_replica *replica, const sw_known_body *body, int decks)
{
    if (body->correcting) {
        return body->was_drawn;
    }
    const sw_frame pose = true_pose(replica, body, decks);
    sw_fade fade;
    return fade_now(replica, body, &fade) ? sw_frame_moved(pose, fade.offset, 1.0) : pose;
}

bool sw_body_is_ahead(const sw_replica *replica, const sw_known_body *body)
{
    for (int decks = 0; body && decks <= SW_MAX_DECKS && replica->steered_count > 0; decks++) {
        if (body->follows || sw_steering_find(replica, body->id)) {
            return true;
        }
        body = sw_body_known(replica, body->deck != 0 ? body->deck : body->state.carrier);
    }
    return false;
}

sw_frame sw_drawn_pose(const sw_replica *replica, const sw_known_body *body)
{
    return smoothed_pose(replica, body, SW_MAX_DECKS);
}

void sw_correction_begin(sw_replica *replica, sw_known_body *body)
{
    if (!body->correcting && sw_body_is_drawn(replica, body) &&
        SW_LIST_PUSH(replica->corrected, body->id)) {
        body->was_drawn = sw_drawn_pose(replica, body);
        body->was_ahead = sw_body_is_ahead(replica, body);
        body->correcting = true;
    }
}

static double ease_seconds(sw_v3 offset)
{
    return sw_clamp(sw_v3_length(offset) / (M_E * GLIDE_SPEED), LEAST_EASE_SECONDS,
                    MOST_EASE_SECONDS);
}

static void end_correction(const sw_replica *replica, sw_known_body *body)
{
    body->correcting = false;
    if (!body->model) {
        return;
    }
    const sw_frame pose = true_pose(replica, body, SW_MAX_DECKS);
    sw_fade fade;
    fade_now(replica, body, &fade);
    fade.eased = body->was_ahead || sw_body_is_ahead(replica, body) ||
                 (fade.eased && sw_v3_length(fade.offset.linear) > EASED_METRES);
    fade.offset = sw_twist_between(pose, body->was_drawn, 1.0);
    fade.seconds = fade.eased ? ease_seconds(fade.offset.linear) : FADE_SECONDS;
    if (!fade.eased) {
        fade.rate = sw_twist_along((sw_twist){0}, fade.offset, -1.0 / FADE_SECONDS);
    }
    if (!(sw_v3_length(fade.offset.linear) <= SW_MAX_SMOOTHED_METRES + body->model->radius)) {
        fade.since = -INFINITY;
    }
    body->fade = fade;
}

double sw_correction_push(const sw_replica *replica, sw_known_body *body, sw_v3 push)
{
    sw_fade fade;
    fade_now(replica, body, &fade);
    const sw_v3 out = sw_v3_unit(push);
    fade.offset.linear = sw_v3_add(fade.offset.linear, push);
    fade.rate.linear =
        sw_v3_along(fade.rate.linear, out, sw_max(-sw_v3_dot(fade.rate.linear, out), 0.0));
    fade.seconds = ease_seconds(fade.offset.linear);
    fade.eased = true;
    body->fade = fade;
    return sw_v3_length(fade.offset.linear);
}

/* Either way a carrier is drawn where it was, so riders may come before or after it. */
void sw_corrections_end(sw_replica *replica)
{
    for (size_t i = 0; i < replica->corrected.count; i++) {
        sw_known_body *body = sw_body_known(replica, replica->corrected.at[i]);
        if (body && body->correcting) {
            end_correction(replica, body);
        }
    }
    replica->corrected.count = 0;
}

static void report_state(const sw_replica *replica, const sw_known_body *body, sw_drawn_body *out)
{
    const sw_steered_body *steered = sw_steering_find(replica, body->id);
    if (steered) {
        out->tick = steered->tick;
        out->body.state = steered->group[0].state;
        out->body.flotation = steered->flotation;
        out->flags = SW_DRAWN_PREDICTED | SW_DRAWN_STEERED;
        return;
    }
    out->tick = (uint64_t)ceil(replica->render);
    out->body.state = body->state;
    out->flags = body->running ? SW_DRAWN_PREDICTED : 0;
    if (body->tick != out->tick || body->deck != 0) {
        sw_body_sample(replica, body, (double)out->tick, &out->body.state);
    } else if (body->running && !body->provisional && body->gone_tick == SW_NEVER &&
               out->tick <= (body->inherited ? replica->session.inherited_tick : SW_NEVER) &&
               out->tick <= replica->session.confirmed_tick) {
        out->flags |= SW_DRAWN_EXACT;
    }
    const sw_step step = sw_replica_step(replica, out->tick);
    out->body.flotation = body->stepped && body->tick == out->tick
                              ? body->flotation
                              : sw_step_flotation(&step, body->model, &out->body.state);
}

static bool report(const sw_replica *replica, const sw_known_body *body, sw_drawn_body *out)
{
    if (!body || !sw_body_is_drawn(replica, body)) {
        return false;
    }
    *out = (sw_drawn_body){.body = {.id = body->id, .name = body->name}};
    report_state(replica, body, out);
    const sw_frame pose = sw_drawn_pose(replica, body);
    sw_v3_store(pose.origin, out->position);
    sw_quat_storef(pose.rotation, out->rotation);
    out->flags |= sw_body_is_ahead(replica, body) ? SW_DRAWN_AHEAD : 0;
    if (replica->last_render < body->jumped_at && body->jumped_at <= replica->render) {
        out->flags |= SW_DRAWN_TELEPORTED;
    }
    return true;
}

bool sw_replica_body(const sw_replica *replica, sw_body_id id, sw_drawn_body *body)
{
    return report(replica, sw_body_known(replica, id), body);
}

const char *sw_replica_body_name(const sw_replica *replica, sw_body_id id)
{
    const sw_known_body *body = sw_body_known(replica, id);
    return body ? body->name : "";
}

/* In order of slot, as a simulation walks them. */
bool sw_replica_next_body(const sw_replica *replica, size_t *cursor, sw_drawn_body *body)
{
    while (*cursor < replica->body_index.count) {
        const sw_known_body *later = sw_body_in_slot(replica, (uint32_t)*cursor + 2);
        if (later) {
            SW_PREFETCH_ITEM(later, 0);
        }
        if (report(replica, sw_body_in_slot(replica, (uint32_t)(*cursor)++), body)) {
            return true;
        }
    }
    return false;
}

sw_body_id sw_replica_find_body(const sw_replica *replica, const char *name)
{
    for (uint32_t slot = 0; name[0] != '\0' && slot < replica->body_index.count; slot++) {
        const sw_known_body *body = sw_body_in_slot(replica, slot);
        if (body && sw_body_is_drawn(replica, body) && sw_name_compare(body->name, name) == 0) {
            return body->id;
        }
    }
    return 0;
}
