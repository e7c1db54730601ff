/* Bodies whose paths are in the frame of a deck: cargo, and riders that come as poses. */
#include "client/replica/replica.h"
#include "net/snapshot/deck.h"

/* Until a model arrives, its origin stands for its centre of mass. */
static const sw_model *model_of(const sw_known_body *body)
{
    static const sw_model unknown;
    return body->model ? body->model : &unknown;
}

static void sample(const sw_replica *replica, const sw_known_body *body, double tick, int decks,
                   sw_body_state *state);

/* `decks` bounds the chain: lost snapshots can leave two bodies on each other for a moment. */
static void to_world(const sw_replica *replica, const sw_known_body *body, double tick, int decks,
                     sw_body_state *state)
{
    const sw_known_body *deck = body->deck != 0 ? sw_body_known(replica, body->deck) : NULL;
    if (deck && decks > 0) {
        if (state->carrier == deck->id) {
            sw_v3_storef(sw_v3_load(state->position), state->deck_position);
            memcpy(state->deck_rotation, state->rotation, sizeof state->rotation);
        }
        sw_body_state below;
        sample(replica, deck, tick, decks - 1, &below);
        sw_state_from_deck(state, model_of(body), &below, model_of(deck));
    } else if (body->deck != 0) {
        memcpy(state->position, body->state.position, sizeof state->position);
        memcpy(state->rotation, body->state.rotation, sizeof state->rotation);
    }
}

static void sample(const sw_replica *replica, const sw_known_body *body, double tick, int decks,
                   sw_body_state *state)
{
    sw_path_sample(&body->path, model_of(body), tick, replica->tick_rate, state);
    to_world(replica, body, tick, decks, state);
}

void sw_body_sample(const sw_replica *replica, const sw_known_body *body, double tick,
                    sw_body_state *state)
{
    sample(replica, body, tick, SW_MAX_DECKS, state);
}

void sw_body_to_world(const sw_replica *replica, const sw_known_body *body, double tick,
                      sw_body_state *state)
{
    to_world(replica, body, tick, SW_MAX_DECKS, state);
}

sw_frame sw_body_on_deck(const sw_replica *replica, const sw_known_body *body, double tick)
{
    sw_body_state state;
    sw_path_sample(&body->path, model_of(body), tick, replica->tick_rate, &state);
    return sw_frame_of(&state);
}

static void add_point_on(const sw_replica *replica, const sw_known_body *body,
                         const sw_known_body *deck, uint64_t tick, bool jumped, sw_path *path)
{
    sw_body_state state = body->state;
    sw_body_sample(replica, body, (double)tick, &state);
    if (deck) {
        sw_body_state below;
        sw_body_sample(replica, deck, (double)tick, &below);
        sw_state_to_deck(&state, model_of(body), &below, model_of(deck));
    }
    sw_path_add(path, tick, &state, jumped, replica->render);
}

/* A deck's path does not reach far back, so the new path starts at the render time. */
static sw_path path_on(const sw_replica *replica, const sw_known_body *body,
                       const sw_known_body *deck)
{
    const uint64_t now = (uint64_t)replica->render;
    sw_path path = {0};
    for (uint32_t i = 0; i < body->path.count; i++) {
        const sw_path_knot *point = sw_path_point(&body->path, i);
        const bool later = point->tick > now;
        if (later || i == 0) {
            add_point_on(replica, body, deck, later ? point->tick : now, later && point->jumped,
                         &path);
        }
    }
    return path;
}

void sw_body_set_deck(sw_replica *replica, sw_known_body *body, sw_known_body *deck)
{
    if (body->deck == (deck ? deck->id : 0)) {
        return;
    }
    sw_correction_begin(replica, body);
    body->path = path_on(replica, body, deck);
    body->deck = deck ? deck->id : 0;
    if (deck) {
        deck->was_deck = true;
    }
}

void sw_decks_carry(sw_replica *replica)
{
    SW_LIST_EACH (sw_known_body, body, replica->bodies) {
        if (body->deck != 0) {
            sw_body_state state = body->state;
            body->tick = (uint64_t)ceil(replica->render);
            sw_body_sample(replica, body, (double)body->tick, &state);
            body->state = state;
        }
    }
}

void sw_body_unload(sw_replica *replica, const sw_known_body *deck)
{
    for (size_t i = 0; deck->was_deck && i < replica->bodies.count; i++) {
        if (replica->bodies.at[i].deck == deck->id) {
            sw_body_set_deck(replica, &replica->bodies.at[i], NULL);
        }
    }
}
