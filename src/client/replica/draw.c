/* Where bodies are drawn: on their paths, on their decks, and with corrections fading out. */
#include "client/replica/replica.h"
#include "content/names.h"
#include "kernel/water/probe.h"
#include "net/snapshot/deck.h"

#define FADE_SECONDS 0.1 /* in which a correction shrinks by the factor e */
#define FADED 12.0       /* of those, after which nothing is left of it */

/* A body that is wrong by this and by its own size jumps, as gliding would look worse. */
#define MAX_SMOOTHED_METRES 10.0

static const sw_quat unturned = {0.0, 0.0, 0.0, 1.0};

bool sw_body_is_drawn(const sw_replica *replica, const sw_known_body *body)
{
    return body->model && body->path.count > 0 && replica->clock.started &&
           (double)body->first_tick <= replica->render;
}

/* A steered body is ahead in time of the water that is drawn. This moves it by as much as the
 * surface under it differs between the two times, so that it sits in the waves on screen. */
static sw_frame seat_in_drawn_water(const sw_replica *replica, const sw_known_body *body,
                                    double afloat, sw_frame pose)
{
    const sw_v3 arm = sw_quat_rotate(pose.rotation, sw_v3_load(body->model->center_of_mass));
    const sw_v3 centre = sw_v3_add(pose.origin, arm);
    const sw_probe probe = {.point = {centre.x, centre.y, centre.z},
                            .reach = body->model->radius,
                            .shortest = body->model->radius,
                            .only = body->state.water};
    const sw_water *water = sw_world_water(replica->world);
    sw_probe_answer drawn;
    sw_probe_answer ahead;
    sw_water_probe(water, sw_time_from_ticks(replica->render), &probe, 1, &drawn);
    sw_water_probe(water, sw_time_from_ticks(replica->lead), &probe, 1, &ahead);
    if (drawn.water == 0 || drawn.water != ahead.water) {
        return pose;
    }
    const double rise = drawn.level + drawn.elevation - ahead.level - ahead.elevation;
    const sw_v3 tilt = {ahead.slope[1] - drawn.slope[1], 0.0, drawn.slope[0] - ahead.slope[0]};
    const sw_quat turn = sw_quat_turned(unturned, sw_v3_scale(tilt, afloat));
    pose.origin = sw_v3_sub(centre, sw_quat_rotate(turn, arm));
    pose.origin.y += afloat * rise;
    pose.rotation = sw_quat_mul(turn, pose.rotation);
    return pose;
}

static sw_frame smoothed_pose(const sw_replica *replica, const sw_known_body *body, int decks);

/* Where the body belongs, before any correction. It may lie on so many `decks`. */
static sw_frame true_pose(const sw_replica *replica, const sw_known_body *body, int decks)
{
    const sw_steered_body *steered = sw_steering_find(replica, body->id);
    const sw_known_body *below = !steered && decks > 0 ? sw_body_known(replica, body->deck) : NULL;
    if (below && sw_body_is_drawn(replica, below)) {
        const sw_frame deck = smoothed_pose(replica, below, decks - 1);
        const sw_frame local = sw_body_on_deck(replica, body, replica->render);
        return (sw_frame){sw_frame_to_world(deck, local.origin),
                          sw_quat_mul(deck.rotation, local.rotation)};
    }
    sw_body_state state;
    if (steered) {
        sw_path_sample(&steered->path, body->model, replica->lead, replica->tick_rate, &state);
    } else {
        sw_body_sample(replica, body, replica->render, &state);
    }
    const sw_known_body *carrier = decks > 0 ? sw_body_known(replica, state.carrier) : NULL;
    if (carrier && sw_body_is_drawn(replica, carrier)) {
        const sw_frame deck = smoothed_pose(replica, carrier, decks - 1);
        return (sw_frame){sw_frame_to_world(deck, sw_v3_loadf(state.deck_position)),
                          sw_quat_mul(deck.rotation, sw_quat_loadf(state.deck_rotation))};
    }
    const sw_frame pose = sw_frame_of(&state);
    return steered && steered->afloat > 0.0
               ? seat_in_drawn_water(replica, body, steered->afloat, pose)
               : pose;
}

static sw_frame smoothed_pose(const sw_replica *replica, const sw_known_body *body, int decks)
{
    if (body->correcting) {
        return body->was_drawn;
    }
    sw_frame pose = true_pose(replica, body, decks);
    const double fades = (replica->render - body->offset_at) / (FADE_SECONDS * replica->tick_rate);
    const bool jumped = body->offset_at < body->jumped_at && body->jumped_at <= replica->render;
    if (fades < FADED && !jumped) {
        const double left = exp(-fades);
        pose.origin = sw_v3_along(pose.origin, body->offset.origin, left);
        pose.rotation =
            sw_quat_mul(sw_quat_blend(unturned, body->offset.rotation, left), pose.rotation);
    }
    return pose;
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
        body->correcting = true;
    }
}

static void end_correction(const sw_replica *replica, sw_known_body *body)
{
    body->correcting = false;
    if (!body->model) {
        return;
    }
    const sw_frame pose = true_pose(replica, body, SW_MAX_DECKS);
    const sw_v3 error = sw_v3_sub(body->was_drawn.origin, pose.origin);
    const bool smoothed = sw_v3_length(error) <= MAX_SMOOTHED_METRES + body->model->radius;
    body->offset =
        (sw_frame){error, sw_quat_mul(body->was_drawn.rotation, sw_quat_inverse(pose.rotation))};
    body->offset_at = smoothed ? replica->render : -INFINITY;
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
