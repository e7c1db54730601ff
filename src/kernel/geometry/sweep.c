#include "kernel/geometry/sweep.h"

#include "kernel/list.h"
#include <string.h>

enum { MOST_ADVANCES = 512 };

static sw_pair_motion advanced(const sw_pair_motion *motion, double time)
{
    sw_pair_motion later = *motion;
    for (int side = 0; side < 2; side++) {
        later.frames[side] = sw_frame_moved(motion->frames[side], motion->twists[side], time);
    }
    later.duration -= time;
    return later;
}

/* Looks again, with the hints of the last look. */
static void look(const sw_shape_pair *pair, const sw_pair_motion *motion, sw_proximity *found)
{
    sw_piece_hint hints[SW_MAX_HINTS];
    memcpy(hints, found->hints.at, found->hints.count * sizeof *hints);
    sw_narrow_phase(pair, motion, hints, found->hints.count, found);
}

static double deepest_gap(const sw_manifold_set *set)
{
    double gap = 0.0;
    for (uint32_t i = 0; i < set->count; i++) {
        gap = sw_min(gap, set->groups[i].gap);
    }
    return gap;
}

/* When the first point meets, of those that would sink past `floor` by `leeway` within the safe
 * time. `elapsed` counts towards the least time that it takes to sink that far. */
static double first_impact(const sw_pair_motion *motion, const sw_proximity *found, double floor,
                           double leeway, double elapsed)
{
    const sw_manifold_set *set = &found->manifolds;
    const double horizon = sw_min(found->safe_time, motion->duration);
    double first = INFINITY;
    for (const sw_manifold_group *group = set->groups; group < set->groups + set->count; group++) {
        const sw_v3 normal = sw_transform_rotate(&found->space, group->normal);
        SW_EACH (const sw_contact_point, point, group->points, group->count) {
            const double closing =
                sw_closing_speed(motion, normal, sw_transform_to_world(&found->space, point->at));
            if (closing > 0.0 && closing * horizon > point->gap - floor + leeway) {
                const double meets = elapsed + sw_max(point->gap, 0.0) / closing;
                first = sw_min(first, sw_max(meets, sw_min(leeway / closing, elapsed + horizon)));
            }
        }
    }
    return first;
}

double sw_time_of_impact(const sw_shape_pair *pair, const sw_pair_motion *motion,
                         const sw_piece_hint *hints, uint32_t hint_count, double tolerance)
{
    sw_proximity found;
    sw_pair_motion now = *motion;
    sw_narrow_phase(pair, &now, hints, hint_count, &found);
    const double floor = deepest_gap(&found.manifolds);
    double elapsed = 0.0;
    for (int advance = 0; advance < MOST_ADVANCES; advance++) {
        const double impact =
            first_impact(&now, &found, floor, tolerance * found.allowed_overlap, elapsed);
        if (isfinite(impact) || found.safe_time >= now.duration) {
            return sw_min(impact, motion->duration);
        }
        elapsed += found.safe_time;
        now = advanced(motion, elapsed);
        look(pair, &now, &found);
        if (deepest_gap(&found.manifolds) < floor - tolerance * found.allowed_overlap) {
            break;
        }
    }
    return elapsed;
}

bool sw_sweep_overlaps(const sw_shape_pair *pair, const sw_pair_motion *motion, sw_proximity *found,
                       sw_pair_motion *then)
{
    found->hints.count = 0;
    double elapsed = 0.0;
    for (int advance = 0; advance < MOST_ADVANCES && elapsed < motion->duration; advance++) {
        *then = advanced(motion, elapsed);
        look(pair, then, found);
        if (found->separation < 0.0 && found->manifolds.count > 0) {
            return true;
        }
        elapsed += found->safe_time;
    }
    return false;
}
