/* The functions of step.h that are built once for each instruction set. */
#ifndef SW_KERNEL_BODY_BATCH_H
#define SW_KERNEL_BODY_BATCH_H

#include "kernel/body/step.h"
#include "kernel/isa.h"

SW_SIMD_DECLARE(void, sw_batch_step,
                (const sw_step *step, const sw_step_job *jobs, size_t count,
                 sw_inertia *const *inertias));
SW_SIMD_DECLARE(void, sw_batch_explain,
                (const sw_step *step, const sw_step_job *job, sw_load forces[SW_FORCE_KIND_COUNT]));

#endif
