/* The functions of step.h that are built once for each instruction set. */
#ifndef SW_KERNEL_BODY_BATCH_H
#define SW_KERNEL_BODY_BATCH_H

#include "kernel/body/step.h"
#include "kernel/isa.h"

SW_SIMD_DECLARE(void, sw_batch_step,
                (const sw_step *step, const sw_step_job *jobs, size_t count,
                 sw_solver_body *const *bodies));

/* Moves one body at these velocities; false if that loses it. */
SW_SIMD_DECLARE(bool, sw_batch_move,
                (const sw_step *step, const sw_step_job *job, const float velocity[3],
                 const float spin[3]));
SW_SIMD_DECLARE(void, sw_batch_explain,
                (const sw_step *step, const sw_step_job *job, sw_load forces[SW_FORCE_KIND_COUNT]));

#endif
