/* Faces resist only along their normals. Skin friction is what slows a sliding plate, a fine hull
 * or a spinning log. */
#include "kernel/body/fluid.h"
#include "kernel/body/group.h"

#define VISCOSITY 1.1e-6F /* m^2/s, of water at 15 to 20 degrees, fresh or salt */
#define LEAST_REYNOLDS 1.0e3F
/* A painted hull keeps this however fast it goes, and one longer than that many metres a bit less.
 */
#define ROUGH_FRICTION 0.0019F
#define ROUGH_LENGTH 140.0F

/* The ITTC 1957 line. A float's bits are nearly its logarithm, and a parabola mends the rest. */
SW_INLINE sw_f8 friction_coefficient(sw_f8 speed, sw_f8 length)
{
    const sw_i8 bits = (sw_i8)sw_f8_at_least(speed * length * (1.0F / VISCOSITY), LEAST_REYNOLDS);
    const sw_f8 exponent = __builtin_convertvector((bits >> 23) - 127, sw_f8);
    const sw_f8 rest = __builtin_convertvector(bits & 0x7FFFFF, sw_f8) * 0x1p-23F;
    const sw_f8 decades = (exponent + rest + 0.3466F * rest * (1.0F - rest)) * 0.30103F - 2.0F;
    const sw_f8 smoothness = ROUGH_LENGTH / sw_f8_at_least(length, ROUGH_LENGTH);
    return sw_f8_max(0.075F / (decades * decades),
                     ROUGH_FRICTION * sw_f8_sqrt(sw_f8_sqrt(smoothness)));
}

void SW_SIMD(sw_group_add_friction)(sw_group *group)
{
    const sw_group_constants *model = &group->model;
    const sw_f8 wetted = group->plane.density * group->wet_area * group->dt;
    const sw_f8 drag = 0.5F * group->gains[SW_FORCE_DRAG] * model->drag;
    const sw_vec8 motion = sw_vec8_sub(group->velocity, group->plane.flow);
    const sw_f8 speed = sw_f8_max(sw_vec8_length(motion), sw_fluid_stir(model->damping));
    const sw_f8 sliding = wetted * drag * (1.0F + group->form_factor) *
                          friction_coefficient(speed, group->skin_length) * speed;
    const sw_f8 eddies = SW_SPIN_DAMPING * (1.0F - (1.0F - SW_FAIR_SPIN) * group->streamlined);
    const sw_f8 turning = wetted * model->girth * model->girth *
                          (drag * SW_SPIN_FRICTION * (1.0F - 0.5F * group->streamlined) *
                               sw_vec8_length(group->spin) * model->girth +
                           eddies * group->gains[SW_FORCE_DAMPING] * model->damping *
                               sw_f8_sqrt(group->gravity * model->girth));
    sw_system_resist(&group->system, 0, motion, (sw_vec8){sliding, sliding, sliding});
    sw_system_resist(&group->system, 3, group->spin, (sw_vec8){turning, turning, turning});
}
