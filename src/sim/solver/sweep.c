/* Continuous collision, by conservative advancement (Mirtich, 1996) on Bullet's distance queries.
 * Bullet's own sweeps only a sphere, and not for compounds.
 */
#include "sim/solver/lane.h"

#define MAX_ADVANCES 8

typedef struct approach {
    uint32_t mover, target;
    sw_v3 travel; /* of the mover, as the target sees it */
    double allowance;
} approach;

static sw_v3 travel_of(const sw_lane *lane, uint32_t solid)
{
    return sw_v3_scale(sw_v3_loadf(lane->problem->solids.at[solid].body.velocity),
                       lane->bullet.step);
}

/* Moving a joined solid ahead would tear it from its joints. */
static bool may_lead(const sw_lane *lane, uint32_t solid)
{
    return lane->problem->solids.at[solid].kind == SW_SOLID_DYNAMIC && !lane->seats[solid].linked;
}

/* False if the two close too slowly to need a sweep. */
static bool find_approach(const sw_lane *lane, const sw_meeting *meeting, approach *found)
{
    const uint32_t a = meeting->solids[0];
    const uint32_t b = meeting->solids[1];
    const sw_v3 travels[2] = {travel_of(lane, a), travel_of(lane, b)};
    const sw_v3 travel = sw_v3_sub(travels[0], travels[1]);
    const double allowance =
        sw_sweep_allowance(sw_lane_thickness(lane, a) + sw_lane_thickness(lane, b));
    if (sw_v3_dot(travel, travel) <= allowance * allowance ||
        lane->problem->solids.at[b].kind == SW_SOLID_PAD) {
        return false;
    }
    const bool b_leads = may_lead(lane, b) && (!may_lead(lane, a) ||
                                               sw_v3_length(travels[1]) > sw_v3_length(travels[0]));
    *found = b_leads ? (approach){b, a, sw_v3_scale(travel, -1.0), allowance}
                     : (approach){a, b, travel, allowance};
    return may_lead(lane, found->mover);
}

/* With the mover placed `done` of the way, the share of its travel that takes it to the nearest
 * point that it would sink too deep into: 0 if it is there, and infinity if there is none. */
static double next_advance(sw_lane *lane, const approach *path, double done)
{
    const int count = sw_bullet_fetch_nearest(&lane->bullet, (int)lane->seats[path->mover].proxy,
                                              (int)lane->seats[path->target].proxy,
                                              (1.0 - done) * sw_v3_length(path->travel));
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const sw_bullet_point point = sw_bullet_fetched(&lane->bullet, i);
        const double closing = -sw_v3_dot(path->travel, point.normal);
        if (closing * (1.0 - done) > sw_max(point.distance, 0.0) + path->allowance) {
            least =
                sw_min(least, point.distance > 0.0 ? (point.distance + SW_BITE) / closing : 0.0);
        }
    }
    return least;
}

static sw_strike *strike_of(const sw_lane *lane, uint32_t solid)
{
    return &lane->problem->solids.at[solid].strike;
}

/* The share of its travel at which the mover strikes, or infinity. */
static double time_of_impact(sw_lane *lane, const approach *path)
{
    sw_lane_place(lane, path->target, (sw_v3){0});
    double done = 0.0;
    double advance = 1.0;
    for (int i = 0; i < MAX_ADVANCES && advance > 0.0 && done <= 1.0; i++) {
        sw_lane_place(lane, path->mover, sw_v3_scale(path->travel, done));
        advance = next_advance(lane, path, done);
        done += advance;
    }
    return done;
}

/* A solid with two things in its way stops where it meets the first, since going along with that
 * could take it through the second. */
static void keep_earlier(sw_strike *strike, sw_strike found)
{
    if (!strike->halted) {
        *strike = found;
        return;
    }
    *strike = found.when < strike->when ? found : *strike;
    strike->cornered = true;
}

void sw_lane_halt_fast_solids(sw_lane *lane)
{
    for (size_t i = 0; i < lane->meetings.count; i++) {
        approach path;
        if (!find_approach(lane, &lane->problem->meetings.at[lane->meetings.at[i]], &path)) {
            continue;
        }
        const double when = time_of_impact(lane, &path);
        sw_strike *strike = strike_of(lane, path.mover);
        if (when <= 1.0) {
            keep_earlier(strike, (sw_strike){true, false, when, sw_v3_scale(path.travel, when),
                                             travel_of(lane, path.target)});
        }
        sw_lane_place(lane, path.mover, strike->lead);
        sw_lane_place(lane, path.target, strike_of(lane, path.target)->lead);
    }
}
