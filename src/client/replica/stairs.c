/* A person takes most of a step's height in a tick or two, and its velocity shows none of it. So
 * whatever rise or fall its velocity does not explain is held back, and let out as by a critically
 * damped spring. Jumps, slopes, ladders and a deck's heave are drawn as they are. */
#include "client/replica/stairs.h"

#include "client/replica/replica.h"

#define LEVEL_SPEED 0.5   /* m/s up or down that count as none */
#define MOST_SECONDS 0.07 /* the spring's time constant */
/* Which is no more than the time to go this far, so a runner lags no further than a walker. */
#define EASE_METRES 0.1
#define NOISE 1.0e-5 /* metres */

static sw_stair_sample sample(const sw_replica *replica, const sw_known_body *body)
{
    const sw_steered_body *steered = sw_steering_find(replica, body->id);
    const sw_body_state *newest = steered ? &steered->group[0].state : &body->state;
    if (newest->mode == SW_MODE_SWIMMING || !sw_body_walks(body->model, newest) ||
        (!steered && body->follows)) {
        return (sw_stair_sample){0};
    }
    sw_body_state state = *newest;
    sw_path_sample(steered ? &steered->path : &body->path, body->model,
                   steered ? replica->lead : replica->render, replica->tick_rate, &state);
    sw_stair_sample now = {.height = state.position[1], .rise = state.velocity[1]};
    now.deck = steered ? sw_walking_to_anchor(replica, steered, &state) : body->deck;
    now.foot = sw_person_foot(body->model, &state);
    now.velocity = sw_v3_loadf(state.velocity);
    /* The top of a ladder is a step too. */
    const double climb_speed = body->model->def->traits.swimmer->climb_speed;
    now.steady = now.velocity.y > -LEVEL_SPEED && now.velocity.y < climb_speed + LEVEL_SPEED;
    return now;
}

void sw_stairs_begin(sw_replica *replica)
{
    sw_known_body *body;
    for (size_t cursor = 0; (body = sw_next_drawn_person(replica, &cursor));) {
        body->stairs.before = sample(replica, body);
    }
}

/* A player's own person changes decks with the very step that takes it aboard. */
static double unexplained_rise(const sw_stair_sample *from, const sw_stair_sample *to,
                               double seconds)
{
    return from->deck == to->deck
               ? to->foot.y - from->foot.y - 0.5 * seconds * (from->velocity.y + to->velocity.y)
               : to->height - from->height - 0.5 * seconds * (from->rise + to->rise);
}

static void ease(sw_stairs *stairs, const sw_stair_sample *now, double step_height, double seconds)
{
    const double speed = sw_v3_length(now->velocity);
    const double rise = stairs->before.steady && now->steady
                            ? unexplained_rise(&stairs->before, now, seconds)
                            : 0.0;
    if (fabs(rise) > NOISE && fabs(rise) <= step_height + speed * seconds) {
        stairs->offset -= rise;
    }
    const double constant = EASE_METRES / sw_max(speed, EASE_METRES / MOST_SECONDS);
    const double fades = seconds / constant, left = exp(-fades);
    const double drive = stairs->offset + stairs->rate * constant;
    stairs->offset = sw_clamp((stairs->offset + drive * fades) * left, -step_height, step_height);
    stairs->rate = (stairs->rate - drive * fades / constant) * left;
    if (fabs(stairs->offset) + fabs(stairs->rate) < NOISE) {
        stairs->offset = stairs->rate = 0.0;
    }
}

void sw_stairs_end(sw_replica *replica, double last_lead)
{
    sw_known_body *body;
    for (size_t cursor = 0; (body = sw_next_drawn_person(replica, &cursor));) {
        if (replica->last_render < body->jumped_at && body->jumped_at <= replica->render) {
            body->stairs.offset = body->stairs.rate = 0.0;
            continue;
        }
        const double ticks = sw_steering_find(replica, body->id)
                                 ? replica->lead - last_lead
                                 : replica->render - replica->last_render;
        const sw_stair_sample now = sample(replica, body);
        ease(&body->stairs, &now, body->model->def->traits.swimmer->step_height,
             sw_max(ticks, 0.0) / replica->tick_rate);
    }
}
