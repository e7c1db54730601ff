/* A person's mode. Near the ground it goes by the water's level without waves, so that it does not
 * change with each one that passes. */
#include "kernel/body/swimmer.h"
#include "kernel/person/walk.h"
#include "kernel/water/probe.h"

#define ANKLE 0.03       /* of its height: the water in which it starts to wade */
#define DRYING_TIME 1.5F /* seconds for which a deck that is awash may be dry */

/* The world y of the terrain or a bed under it. */
static double ground_under(const sw_walk *walk)
{
    const sw_v3 foot = walk->capsule.foot;
    const sw_terrain *terrain = walk->around->terrain;
    const double height = terrain ? sw_terrain_height(terrain, foot.x, foot.z, NULL) : -INFINITY;
    return sw_max(height <= foot.y ? height : -INFINITY,
                  sw_water_bed_under(walk->step->water, walk->step->tick,
                                     (const double[]){foot.x, foot.y, foot.z}));
}

static sw_mode mode_ashore(const sw_walk *walk, double height)
{
    const sw_body_state *from = walk->job->from;
    const sw_mode free = walk->job->to->mode;
    const sw_v3 foot = walk->capsule.foot;
    const double sole = foot.y - walk->capsule.radius;
    const sw_probe probe = {
        .point = {foot.x, foot.y, foot.z}, .reach = (float)height, .only = from->water};
    const sw_still_water still =
        sw_water_probe_still(walk->step->water, (sw_time){walk->step->tick, 0}, &probe);
    if (still.water == 0) {
        return free;
    }
    const bool stands = walk->person->footing == SW_FOOTING_GROUND;
    const double depth = still.level - (stands ? sole : ground_under(walk));
    const bool swam = from->mode == SW_MODE_SWIMMING;
    if (sw_swimmer_has_depth(walk->job->model, swam, depth)) {
        /* A trough may set a swimmer down for a moment. */
        const bool sunk = still.level - sole >= walk->traits->stop * height;
        return swam && sunk && (stands || depth < 2.0 * height) &&
                       walk->job->report->flotation.submerged < walk->traits->stop
                   ? SW_MODE_SWIMMING
                   : free;
    }
    if (from->mode == SW_MODE_LAND) {
        return free != SW_MODE_LAND && depth > ANKLE * height ? SW_MODE_WADING : SW_MODE_LAND;
    }
    return depth > 0.0 ? SW_MODE_WADING : SW_MODE_LAND;
}

static sw_mode mode_aboard(sw_walk *walk)
{
    const sw_step_job *job = walk->job;
    const bool waded = job->from->mode != SW_MODE_LAND;
    if (job->report->flotation.submerged > (waded ? 0.0 : ANKLE)) {
        walk->person->soaked = DRYING_TIME;
        return job->to->mode;
    }
    return waded && walk->person->soaked > 0.0F ? SW_MODE_WADING : SW_MODE_LAND;
}

sw_mode sw_walk_mode(sw_walk *walk)
{
    const sw_step_job *job = walk->job;
    if (job->from->mode == SW_MODE_LAND && job->to->mode == SW_MODE_LAND) {
        return SW_MODE_LAND;
    }
    if (walk->person->deck != 0 || (job->load && job->load->sheltered)) {
        return mode_aboard(walk);
    }
    return walk->person->footing > SW_FOOTING_GROUND
               ? job->to->mode
               : mode_ashore(walk, walk->capsule.length + 2.0 * walk->capsule.radius);
}
