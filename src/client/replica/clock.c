#include "client/replica/clock.h"

#include "kernel/bounds.h"
#include "kernel/vec.h"
#include "net/snapshot/limits.h"

/* All in seconds. */
#define DRAW_DELAY 0.15  /* behind arriving snapshots: enough to bridge a lost one */
#define QUEUED 0.06      /* a round trip this much over the best says little about the offset */
#define JUMP 0.03        /* how far beyond what its round trip allows a sample must lie */
#define MAX_SILENCE 0.75 /* the clock runs this far without news: the server may have stopped */
#define SNAP 0.25        /* a time this far behind jumps forward */

enum { OUTLIERS_TO_ACCEPT = 3 };

/* The mean of the samples that met no queue. */
static void estimate(sw_clock *clock)
{
    double best = INFINITY;
    for (uint32_t i = 0; i < clock->sample_count; i++) {
        best = sw_min(best, clock->samples[i].round_trip);
    }
    double count = 0.0;
    double offsets = 0.0;
    double round_trips = 0.0;
    double worst = best;
    for (uint32_t i = 0; i < clock->sample_count; i++) {
        const sw_clock_sample *sample = &clock->samples[i];
        if (sample->round_trip <= best + QUEUED) {
            count++;
            offsets += sample->offset;
            round_trips += sample->round_trip;
            worst = sw_max(worst, sample->round_trip);
        }
    }
    clock->offset = offsets / count;
    clock->round_trip = round_trips / count;
    clock->jitter = worst - clock->round_trip;
}

void sw_clock_forget(sw_clock *clock)
{
    clock->sample_count = clock->next_sample = 0;
}

void sw_clock_take(sw_clock *clock, uint32_t tick_rate, double now, uint64_t tick,
                   double round_trip)
{
    const sw_clock_sample sample = {(double)tick / tick_rate + 0.5 * round_trip - now, round_trip};
    if (clock->rerouted && round_trip > clock->round_trip + QUEUED) {
        sw_clock_forget(clock); /* the way is longer, and no queue */
    }
    clock->rerouted = false;
    const bool known = clock->sample_count > 0;
    const bool jumped = known && fabs(sample.offset - clock->offset) > 0.5 * round_trip + JUMP;
    const bool stale = known && round_trip > clock->round_trip + MAX_SILENCE;
    /* A jump that ends a silence is accepted at once: the server has stood still. A datagram
     * that lay unread meanwhile measures nothing. */
    const bool outlier = stale || (jumped && now - clock->sampled < MAX_SILENCE);
    if (outlier && ++clock->outliers < (stale ? SW_CLOCK_SAMPLES : OUTLIERS_TO_ACCEPT)) {
        return;
    }
    if (jumped || stale) {
        sw_clock_forget(clock);
    }
    clock->outliers = 0;
    clock->newest = (double)tick;
    clock->sampled = now;
    clock->samples[clock->next_sample] = sample;
    clock->next_sample = (clock->next_sample + 1) % SW_CLOCK_SAMPLES;
    clock->sample_count += clock->sample_count < SW_CLOCK_SAMPLES;
    estimate(clock);
}

/* Runs on by `elapsed`, faster or slower as it is behind or ahead: by 3% for an error of 10 ms,
 * and to a standstill at 110 ms ahead. */
static double follow(double ticks, double target, double elapsed, uint32_t tick_rate)
{
    const double coasted = ticks + elapsed * tick_rate;
    const double error = (target - coasted) / tick_rate;
    const double share = error > SNAP ? 1.0 : sw_min((2.0 + 60.0 * fabs(error)) * elapsed, 1.0);
    return sw_clamp(coasted + (target - coasted) * share, ticks, (double)SW_MAX_TICK);
}

void sw_clock_advance(sw_clock *clock, uint32_t tick_rate, double now)
{
    if (clock->sample_count == 0) {
        return;
    }
    /* Whatever a wild sample says, a snapshot did not take longer than this on its way. */
    const double one_way = sw_min(0.5 * clock->round_trip, 1.0) * tick_rate;
    const double server = sw_min((now + clock->offset) * tick_rate,
                                 clock->newest + one_way + MAX_SILENCE * tick_rate);
    const double render = server - one_way - DRAW_DELAY * tick_rate;
    const double lead = server + one_way + (clock->jitter + SW_INPUT_SECONDS) * tick_rate;
    const double elapsed = clock->started ? sw_max(now - clock->updated, 0.0) : 0.0;
    if (!clock->started) {
        clock->server = sw_clamp(server, 0.0, (double)SW_MAX_TICK);
        clock->render = sw_clamp(render, 0.0, (double)SW_MAX_TICK);
        clock->lead = sw_clamp(lead, 0.0, (double)SW_MAX_TICK);
    }
    clock->server = follow(clock->server, server, elapsed, tick_rate);
    clock->lead = follow(clock->lead, lead, elapsed, tick_rate);
    clock->render = sw_max(follow(clock->render, render, elapsed, tick_rate),
                           clock->newest - SW_MAX_DRAW_DELAY * tick_rate);
    clock->started = true;
    clock->updated = now;
}

sw_time sw_time_from_ticks(double ticks)
{
    return (sw_time){(uint64_t)ticks, (uint16_t)((ticks - floor(ticks)) * 65536.0)};
}
