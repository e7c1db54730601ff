#include "sim/rewind/balls.h"

#include <stdlib.h>

#include "kernel/four_lanes.h"

/* A ball has room to bob in, and to go on for some ticks at its body's speed. */
#define LEAST_ROOM 2.5F /* metres */
#define TICKS_AHEAD 8.0
#define FAST_BALL_TICKS                                                                            \
    32 /* within which a large one is made anew, as its body may have slowed                       \
        */

/* These cover the rounding of a ball and of its check, so that it never hides a body. */
#define MARGIN 0.5F /* metres */
#define ROUNDING 1.00001F

#define FEW_BALLS 1024

bool sw_past_balls_open(sw_past_balls *balls, const sw_bodies *bodies, uint64_t oldest)
{
    while (balls->ended.forgotten < balls->ended.count &&
           balls->ended.at[balls->ended.forgotten].end_tick <= oldest) {
        balls->ended.forgotten++;
    }
    SW_LOG_TIDY(balls->ended);
    /* Bodies that drift together leave their balls together, and no steady tick is to allocate. */
    return SW_LIST_RESIZE(balls->current, bodies->slot_count) &&
           SW_LIST_RESIZE(balls->bounds, bodies->slot_count / SW_LANES + 1) &&
           SW_LIST_RESERVE(balls->ended, bodies->slot_count / 2 + FEW_BALLS);
}

static bool any_is_out(const sw_past_bounds *bounds, const sw_past_poses *poses, float most_room,
                       sw_i4 out[2])
{
    for (int half = 0; half < 2; half++) {
        const sw_f4 room = sw_f4_load(bounds->room + 4 * half);
        sw_f4 slack = room * room;
        SW_UNROLLED
        for (int i = 0; i < 3; i++) {
            const double *at = poses->position[i] + 4 * half;
            const sw_f4 off = (sw_f4){(float)at[0], (float)at[1], (float)at[2], (float)at[3]} -
                              sw_f4_load(bounds->centre[i] + 4 * half);
            slack -= off * off;
        }
        out[half] = (slack < 0.0F) | ((room > most_room) & (room < INFINITY));
    }
    const sw_i4 either = out[0] | out[1];
    uint64_t words[2];
    memcpy(words, &either, sizeof words);
    return (words[0] | words[1]) != 0;
}

uint64_t sw_past_balls_check(const sw_past_balls *balls, const sw_past_frames *frames,
                             uint32_t group, uint64_t taken)
{
    const bool renewing = (frames->tick + group) % FAST_BALL_TICKS == 0;
    uint64_t strayed = 0;
    for (uint32_t first = 0; first < SW_PAST_GROUP && taken >> first != 0; first += SW_LANES) {
        const uint32_t eight = (group * SW_PAST_GROUP + first) / SW_LANES;
        sw_i4 out[2];
        if (any_is_out(&balls->bounds.at[eight], &frames->latest[eight],
                       renewing ? 2.0F * LEAST_ROOM : INFINITY, out)) {
            for (uint32_t lane = 0; lane < SW_LANES; lane++) {
                strayed |= (uint64_t)(out[lane / 4][lane % 4] & 1) << (first + lane);
            }
        }
    }
    return strayed & taken;
}

/* It holds both positions, and so each blend of them. */
sw_past_ball sw_past_ball_around(uint32_t slot, uint64_t tick, sw_v3 from, sw_v3 to, float reach)
{
    sw_past_ball ball = {.slot = slot, .first_tick = tick};
    sw_v3_storef(sw_v3_lerp(from, to, TICKS_AHEAD), ball.centre);
    ball.room = (float)(LEAST_ROOM + (TICKS_AHEAD + 1.0) * sw_v3_distance(from, to));
    ball.radius = ball.room * ROUNDING + reach + MARGIN;
    return ball;
}

void sw_past_balls_set(sw_past_balls *balls, sw_past_ball ball)
{
    sw_past_bounds *bounds = &balls->bounds.at[ball.slot / SW_LANES];
    for (int i = 0; i < 3; i++) {
        bounds->centre[i][ball.slot % SW_LANES] = ball.centre[i];
    }
    bounds->room[ball.slot % SW_LANES] = ball.radius > 0.0F ? ball.room : INFINITY;
    balls->current.at[ball.slot] = ball;
}

bool sw_past_balls_replace(sw_past_balls *balls, sw_past_ball ball)
{
    sw_past_ball *current = &balls->current.at[ball.slot];
    current->slot = ball.slot; /* it is all zeroes at first */
    if (!SW_LIST_PUSH(balls->ended, (sw_ended_ball){*current, ball.first_tick})) {
        return false;
    }
    sw_past_balls_set(balls, ball);
    return true;
}

void sw_past_balls_free(sw_past_balls *balls)
{
    free(balls->current.at);
    free(balls->bounds.at);
    free(balls->ended.at);
}
