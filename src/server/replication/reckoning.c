/* Dead reckoning of the bodies that cannot run. Each is carried on from its keyframe as clients
 * carry it on, and gets a new keyframe when that strays. It is done once for all views. */
#include "net/snapshot/deck.h"
#include "server/replication/replicator.h"

/* Metres by which a body's centre, or its rim by turning, may be drawn wrong. */
#define TOLERANCE 0.012

/* A keyframe that moves is replaced at this age, which bounds what a client's late news of the
 * weather can do. One that stands still is from then on held to the tighter tolerance. */
#define REFRESH_SECONDS 1.0
#define RESTING_TOLERANCE 0.002

/* Controls may change in every tick, so for their sake alone a keyframe lasts this long. */
#define CONTROLS_SECONDS 0.2

/* Slower than this over a deck, a body only trembles. In m/s. */
#define TREMBLING 0.02

/* A body in the water coasts only if that would have left this share of the steps' error. */
#define COASTING_HANDICAP 0.7

/* With less notice of the weather, a client may not know yet that a keyframe's water is final. */
#define LEAST_NOTICE_SECONDS 0.5

enum { BATCH = 64 };

static double error_of(const sw_body_state *drawn, const sw_body_state *truth, float radius)
{
    const sw_v3 apart = sw_v3_sub(sw_v3_load(drawn->position), sw_v3_load(truth->position));
    const sw_quat turn = sw_quat_mul(sw_quat_loadf(drawn->rotation),
                                     sw_quat_inverse(sw_quat_loadf(truth->rotation)));
    const sw_v3 rim = sw_v3_scale((sw_v3){turn.x, turn.y, turn.z}, 2.0 * radius);
    return sqrt(sw_v3_dot(apart, apart) + sw_v3_dot(rim, rim));
}

static void step_batch(sw_replicator *replicator, sw_reckoning *const *batch, size_t count)
{
    const sw_world *world = sw_sim_world(replicator->sim);
    const sw_step step = {sw_world_water(world), sw_world_settings(world), replicator->tick - 1};
    sw_step_job jobs[BATCH];
    sw_body_state next[BATCH];
    sw_step_report reports[BATCH];
    for (size_t i = 0; i < count; i++) {
        const sw_slot *slot = &replicator->table.slots[SW_SLOT_OF(batch[i]->id)];
        jobs[i] = (sw_step_job){.model = slot->model,
                                .from = &batch[i]->stepped,
                                .to = &next[i],
                                .report = &reports[i],
                                .extension = slot->extension};
    }
    sw_step_bodies(&step, jobs, count);
    for (size_t i = 0; i < count; i++) {
        batch[i]->stepping = !sw_step_is_lost(&reports[i]);
        sw_copy_motion(&batch[i]->stepped, &next[i]);
    }
}

static bool can_run(const sw_replicator *replicator, const sw_slot_record *body)
{
    const sw_slot_record *leader = &replicator->records.at[body->leader];
    return replicator->tick >= leader->calm_tick && leader->group_size <= SW_MAX_RIDER_GROUP;
}

/* Also drops the keyframes that are of no more use. */
static void step_all(sw_replicator *replicator, uint32_t first, uint32_t end)
{
    const bool missed_a_tick = replicator->reckoned_tick + 1 != replicator->tick;
    sw_reckoning *batch[BATCH];
    size_t count = 0;
    for (uint32_t slot = first; slot < end; slot++) {
        sw_slot_record *body = &replicator->records.at[slot];
        sw_reckoning *reckoning = &replicator->reckonings.at[slot];
        if (body->keyframe_tick == 0) {
            continue;
        }
        if (missed_a_tick || reckoning->id != body->id || can_run(replicator, body)) {
            body->keyframe_tick = 0;
            sw_replicator_note_change(replicator, slot);
        } else if (reckoning->stepping) {
            batch[count++] = reckoning;
        }
        if (count == BATCH) {
            step_batch(replicator, batch, count);
            count = 0;
        }
    }
    if (count > 0) {
        step_batch(replicator, batch, count);
    }
}

/* A body's state in the frame that it is to be sent in. */
static sw_body_state state_on(const sw_replicator *replicator, uint32_t slot, sw_body_id deck)
{
    const sw_body_table *table = &replicator->table;
    sw_body_state state = table->states[slot];
    if (deck == 0) {
        return state;
    }
    const sw_model *model = table->slots[slot].model;
    sw_state_to_deck(&state, model, &table->states[SW_SLOT_OF(deck)],
                     table->slots[SW_SLOT_OF(deck)].model);
    const sw_twist twist = {sw_v3_loadf(state.velocity), sw_v3_loadf(state.spin)};
    if (sw_twist_top_speed(twist, model->radius) < TREMBLING) {
        memset(state.velocity, 0, sizeof state.velocity);
        memset(state.spin, 0, sizeof state.spin);
    }
    sw_state_drop_deck_pose(&state);
    return state;
}

/* How far each way of carrying the body on has strayed. */
typedef struct errors {
    double coasted, stepped;
} errors;

static errors measure(const sw_reckoning *reckoning, const sw_body_state *truth,
                      const sw_model *model, double age)
{
    sw_body_state coasted = reckoning->start;
    if (!sw_pose_is_still(&reckoning->keyframe.pose)) {
        sw_coast(&coasted, model, age);
    }
    return (errors){error_of(&coasted, truth, model->radius),
                    reckoning->stepping ? error_of(&reckoning->stepped, truth, model->radius)
                                        : INFINITY};
}

static bool has_strayed(const sw_reckoning *reckoning, const sw_body_state *truth, float radius,
                        errors off, double age)
{
    const sw_keyframe *keyframe = &reckoning->keyframe;
    const double error = (keyframe->steps ? off.stepped : off.coasted) - reckoning->rounding;
    if (age < REFRESH_SECONDS) {
        return error > TOLERANCE;
    }
    if (keyframe->steps || !sw_pose_is_still(&keyframe->pose)) {
        return true;
    }
    if (keyframe->deck != 0) {
        return error > RESTING_TOLERANCE;
    }
    const sw_packed_pose pose = sw_keyframe_pack(truth, radius);
    return !sw_pose_equal(&pose, &keyframe->pose);
}

/* The free step knows nothing of what holds a body up out of the water. */
static bool is_worth_stepping(const sw_slot *slot, const sw_body_state *state, sw_body_id deck)
{
    return deck == 0 && state->motion == SW_MOTION_DYNAMIC && !slot->sheltered &&
           (state->wet || !slot->touching);
}

static uint64_t hash_without_controls(const sw_slot *slot, sw_body_state state)
{
    state.controls = (sw_controls){0};
    return sw_description_hash(&state, slot->extension) + slot->teleported_tick;
}

/* Whether clients can repeat its steps exactly. Of an extension they have only a rounded copy. */
static bool steps_are_repeatable(const sw_replicator *replicator, const sw_slot_record *body,
                                 const sw_reckoning *reckoning)
{
    const sw_water *water = sw_world_water(sw_sim_world(replicator->sim));
    return reckoning->keyframe.steps && reckoning->stepping && body->sections == 0 &&
           sw_water_settled_tick(water) >=
               replicator->tick + sw_ticks_in(replicator, LEAST_NOTICE_SECONDS);
}

/* It is left empty if the baseline does not serve. */
static sw_shared_residual code_against(const sw_replicator *replicator,
                                       const sw_reckoning *reckoning, const sw_baseline *baseline)
{
    const sw_keyframe *keyframe = &reckoning->keyframe;
    if (baseline->deck != keyframe->deck ||
        !sw_baseline_serves(baseline, &keyframe->pose, replicator->tick)) {
        return (sw_shared_residual){0};
    }
    const bool stepped = baseline->tick == reckoning->guess_tick;
    const sw_guess guess = stepped
                               ? reckoning->guess
                               : sw_guess_from(baseline, replicator->tick, replicator->tick_rate);
    const sw_packed_pose residual = sw_keyframe_subtract(&keyframe->pose, &guess);
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, SW_MIN_DATAGRAM);
    sw_put_residual(&writer, &residual);
    return (sw_shared_residual){baseline->tick, sw_coded_bits_of(&writer), stepped};
}

static void share_residuals(const sw_replicator *replicator, sw_reckoning *reckoning,
                            const sw_baseline *last)
{
    reckoning->earlier.valid &= last->valid;
    reckoning->residuals[0] = code_against(replicator, reckoning, last);
    reckoning->residuals[1] = code_against(replicator, reckoning, &reckoning->earlier);
    reckoning->parity = sw_keyframe_parity(&reckoning->keyframe.pose);
    reckoning->earlier = *last;
}

static void reckon(sw_replicator *replicator, uint32_t index)
{
    const sw_slot *slot = &replicator->table.slots[index];
    sw_slot_record *body = &replicator->records.at[index];
    sw_reckoning *reckoning = &replicator->reckonings.at[index];
    sw_keyframe *keyframe = &reckoning->keyframe;
    const sw_body_id deck = sw_replicator_deck(replicator, index);
    reckoning->rests = false;
    const sw_body_state truth = state_on(replicator, index, deck);
    const uint64_t description = hash_without_controls(slot, truth);
    const bool continues = body->keyframe_tick != 0 && keyframe->deck == deck;
    const bool alike = continues && description == reckoning->description;
    const double age = (double)(replicator->tick - body->keyframe_tick) / replicator->tick_rate;
    const errors off = continues ? measure(reckoning, &truth, slot->model, age) : (errors){0};
    const bool same_controls =
        memcmp(&truth.controls, &reckoning->start.controls, sizeof truth.controls) == 0;
    if (alike && (same_controls || age < CONTROLS_SECONDS) &&
        !has_strayed(reckoning, &truth, body->radius, off, age)) {
        if (deck == 0 && age >= REFRESH_SECONDS) {
            reckoning->rests = true;
            reckoning->resting = truth;
        }
        return;
    }
    const bool repeatable =
        alike && same_controls && steps_are_repeatable(replicator, body, reckoning);
    reckoning->guess_tick = repeatable ? body->keyframe_tick : 0;
    if (repeatable) {
        reckoning->guess = (sw_guess){sw_keyframe_pack(&reckoning->stepped, body->radius), age};
    }
    const bool stepping = is_worth_stepping(slot, &truth, deck);
    const bool coasted_better =
        continues && reckoning->stepping && off.coasted < COASTING_HANDICAP * off.stepped;
    const sw_baseline last = {keyframe->pose, body->keyframe_tick, continues, deck};
    *keyframe = (sw_keyframe){.pose = sw_keyframe_pack(&truth, body->radius),
                              .deck = deck,
                              .steps = stepping && !coasted_better};
    share_residuals(replicator, reckoning, &last);
    reckoning->id = body->id;
    reckoning->description = description;
    reckoning->start = truth;
    sw_keyframe_unpack(&keyframe->pose, &reckoning->start);
    reckoning->rounding = error_of(&reckoning->start, &truth, body->radius);
    reckoning->stepped = reckoning->start;
    reckoning->stepping = stepping;
    body->keyframe_tick = replicator->tick;
    sw_replicator_note_change(replicator, index);
}

/* A quick test, since a level may have thousands of sleeping bodies. */
static bool still_rests(const sw_replicator *replicator, uint32_t index)
{
    const sw_slot *slot = &replicator->table.slots[index];
    const sw_reckoning *reckoning = &replicator->reckonings.at[index];
    return replicator->records.at[index].keyframe_tick != 0 && reckoning->rests &&
           !slot->extension && slot->teleported_tick != replicator->tick &&
           memcmp(&replicator->table.states[index], &reckoning->resting, sizeof(sw_body_state)) ==
               0;
}

/* Of other slots it reads nothing that is written here. */
static void reckon_chunk(void *user, size_t chunk)
{
    sw_replicator *replicator = user;
    const uint32_t first = (uint32_t)chunk * SW_SLOTS_IN_A_CHUNK;
    const uint32_t end = sw_chunk_end(replicator, chunk);
    step_all(replicator, first, end);
    for (uint32_t slot = first; slot < end; slot++) {
        const sw_slot_record *body = &replicator->records.at[slot];
        if (body->id != 0 && !can_run(replicator, body) && !still_rests(replicator, slot)) {
            reckon(replicator, slot);
        }
    }
}

void sw_replicator_reckon(sw_replicator *replicator)
{
    sw_sim_parallel(replicator->sim, sw_chunk_count(replicator), reckon_chunk, replicator);
    replicator->reckoned_tick = replicator->tick;
}
