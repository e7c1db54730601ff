/* What a body finds in another body's interior: no water, or the floodwater there. */
#ifndef SW_KERNEL_BODY_FLOOD_SHELTER_H
#define SW_KERNEL_BODY_FLOOD_SHELTER_H

#include "kernel/body/step.h"
#include "kernel/water/probe.h"

/* Stands for floodwater in a probe's answer. It never leaves the step. */
#define SW_FLOODWATER UINT32_MAX

/* The water around a point of the world, in an interior of a body that has been stepped. */
sw_floodwater sw_floodwater_at(const sw_step_job *host, uint32_t interior, sw_v3 point);

void sw_floodwater_answer(const sw_floodwater *water, sw_probe_answer *answers, size_t count);

/* Call after probing the world's water for a job. In an interior, it replaces the answers. */
static inline void sw_shelter_answers(const sw_step_job *job, sw_probe_answer *answers,
                                      size_t count)
{
    if (job->load && job->load->sheltered) {
        sw_floodwater_answer(&job->load->floodwater, answers, count);
    }
}

#endif
