/* Turns the bodies that a client steps into the kernel's jobs and rides. */
#include <stdlib.h>

#include "client/replica/replica.h"
#include "kernel/sort.h"

static sw_step_job job_of(sw_mover *mover)
{
    return (sw_step_job){.model = mover->model,
                         .from = mover->from,
                         .load = mover->loaded ? &mover->load : NULL,
                         .to = &mover->to,
                         .report = &mover->report,
                         .extension = mover->extension,
                         .next_extension = mover->next_extension};
}

/* Puts the movers in order of ID if there are riders, whose weights add up in that order. */
static bool sort_if_ridden(sw_mover *movers, size_t count)
{
    bool ridden = false;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        ridden = ridden || movers[i].from->carrier != 0;
        sorted = sorted && (i == 0 || movers[i - 1].id < movers[i].id);
    }
    if (ridden && !sorted) {
        qsort(movers, count, sizeof *movers, sw_compare_keys);
    }
    return ridden;
}

static sw_mover *carrier_of(const sw_mover *rider, sw_mover *movers, size_t count)
{
    sw_mover *carrier =
        bsearch(&rider->from->carrier, movers, count, sizeof *movers, sw_compare_keys);
    return carrier && carrier->from->carrier == 0 ? carrier : NULL;
}

/* Pairs each rider with its carrier, and gives how many found one. */
static size_t list_rides(sw_mover *movers, size_t count, sw_ride *rides)
{
    size_t ride_count = 0;
    for (sw_mover *rider = movers; rider < movers + count; rider++) {
        if (rider->from->carrier == 0) {
            continue;
        }
        sw_mover *carrier = carrier_of(rider, movers, count);
        rider->stranded = !carrier;
        if (carrier) {
            carrier->loaded = true;
            rides[ride_count++] =
                (sw_ride){rider->id, job_of(rider), job_of(carrier), &carrier->load};
        }
    }
    return ride_count;
}

void sw_step_movers(const sw_step *step, sw_mover *movers, sw_step_job *jobs, sw_ride *rides,
                    size_t count, sw_local_island *island)
{
    const size_t ride_count = sort_if_ridden(movers, count) ? list_rides(movers, count, rides) : 0;
    size_t free_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (movers[i].from->carrier == 0) {
            jobs[free_count++] = job_of(&movers[i]);
        }
    }
    sw_rides_weigh(step, rides, ride_count);
    if (island && free_count == 1) {
        sw_local_island_step(island, step, jobs);
    } else {
        sw_step_bodies(step, jobs, free_count);
    }
    sw_rides_step(step, rides, ride_count);
}
