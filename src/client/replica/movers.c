/* One step for bodies and their riders, in the order that gives the server's bits. */
#include <stdlib.h>

#include "client/replica/replica.h"

static int compare_movers(const void *a, const void *b)
{
    const sw_body_id first = ((const sw_mover *)a)->id;
    const sw_body_id second = ((const sw_mover *)b)->id;
    return (first > second) - (first < second);
}

static sw_step_job job_of(sw_mover *mover)
{
    return (sw_step_job){.model = mover->model,
                         .from = mover->from,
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
        qsort(movers, count, sizeof *movers, compare_movers);
    }
    return ridden;
}

static sw_mover *carrier_of(const sw_mover *rider, sw_mover *movers, size_t count)
{
    const sw_mover key = {.id = rider->from->carrier};
    sw_mover *carrier = bsearch(&key, movers, count, sizeof key, compare_movers);
    return carrier && carrier->from->carrier == 0 ? carrier : NULL;
}

void sw_step_movers(const sw_step *step, sw_mover *movers, sw_step_job *jobs, size_t count)
{
    const bool ridden = sort_if_ridden(movers, count);
    for (size_t i = 0; ridden && i < count; i++) {
        if (movers[i].from->carrier == 0) {
            continue;
        }
        sw_mover *carrier = carrier_of(&movers[i], movers, count);
        movers[i].stranded = !carrier;
        if (carrier) {
            const sw_step_job jobs_of[2] = {job_of(&movers[i]), job_of(carrier)};
            sw_rider_add_load(step, &jobs_of[0], &jobs_of[1], &carrier->load);
            carrier->loaded = true;
        }
    }
    size_t free_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (movers[i].from->carrier == 0) {
            jobs[free_count] = job_of(&movers[i]);
            jobs[free_count++].load = movers[i].loaded ? &movers[i].load : NULL;
        }
    }
    sw_step_bodies(step, jobs, free_count);
    for (size_t i = 0; ridden && i < count; i++) {
        if (movers[i].from->carrier != 0 && !movers[i].stranded) {
            const sw_step_job jobs_of[2] = {job_of(&movers[i]),
                                            job_of(carrier_of(&movers[i], movers, count))};
            sw_rider_step(step, &jobs_of[0], &jobs_of[1]);
        }
    }
}
