#include "kernel/body/parts.h"

#include "kernel/body/flood/shelter.h"
#include "kernel/body/fluid.h"
#include "kernel/body/gear/engine.h"
#include "kernel/body/way.h"
#include "kernel/dmath.h"
#include "kernel/vec.h"
#include "kernel/water/probe.h"

#define PLATE_DRAG 1.2      /* of a flat plate square to the flow: the textbook value */
#define FOIL_STALL 0.5      /* the tangent of the angle at which a foil gives most lift */
#define WASHED_STALL 0.65   /* the same in a wash, whose swirl delays the stall */
#define SAIL_LIFT 1.4       /* at its best angle */
#define SAIL_BEST_ANGLE 0.3 /* the sine of that angle */
#define SAIL_WINDAGE 0.06   /* drag while it luffs */

#define JET_GROWTH 0.7  /* the share of its final gain that a wash has where rudders stand */
#define JET_SPREAD 0.15 /* how much wider a propeller's wash grows for each metre, either side */

/* The water that a propeller throws behind it. */
typedef struct jet {
    sw_v3 at, direction; /* of the thrust */
    double radius;
    double gain; /* in speed, over the water around it */
    double flux; /* kg/s */
} jet;

/* A boat's motion, in the model's frame. */
typedef struct boat {
    const sw_model *model;
    sw_inputs inputs;
    sw_quat rotation;
    sw_v3 velocity, spin, up;
    double dt;
    sw_part_force *forces;
    size_t count;
    jet *jets;
    size_t jet_count;
} boat;

/* What a part finds where it is, in the model's frame. */
typedef struct place {
    sw_v3 at;
    sw_v3 motion; /* its own */
    sw_v3 flow;
    double depth; /* -infinity where there is no water */
    double density;
} place;

static sw_v3 turned(sw_v3 v, sw_v3 axis, double degrees)
{
    if (degrees == 0.0) {
        return v;
    }
    const sw_v3 u = sw_v3_scale(axis, sw_sin_turns(degrees / 720.0));
    return sw_quat_rotate((sw_quat){u.x, u.y, u.z, sw_cos_turns(degrees / 720.0)}, v);
}

static double wet_share(const place *part, double height)
{
    return sw_clamp(0.5 + part->depth / height, 0.0, 1.0);
}

/* `stiffness` is the force lost for each m/s gained along the unit `direction`. */
static void push(boat *self, sw_force_kind kind, const place *part, sw_v3 direction, double force,
                 double stiffness)
{
    const sw_quat axes = sw_quat_loadf(self->model->principal_axes);
    const sw_v3 arm = sw_v3_sub(part->at, sw_v3_load(self->model->center_of_mass));
    sw_part_force *out = &self->forces[self->count++];
    *out = (sw_part_force){.kind = kind,
                           .impulse = (float)(force * self->dt),
                           .inertia = (float)(stiffness * self->dt)};
    sw_v3_storef(sw_quat_unrotate(axes, direction), out->direction);
    sw_v3_storef(sw_quat_unrotate(axes, sw_v3_cross(arm, direction)), out->lever);
}

/* By the momentum theory of Rankine and Froude. */
static void add_jet(boat *self, const place *part, sw_v3 direction, double radius, double advance,
                    double thrust)
{
    const double inflow = sw_max(advance, 0.0), disc = SW_PI * radius * radius;
    const double outflow = sqrt(inflow * inflow + 2.0 * thrust / (part->density * disc));
    const double through = 0.5 * (inflow + outflow);
    self->jets[self->jet_count++] =
        (jet){part->at, direction, radius * sqrt(through / outflow),
              JET_GROWTH * (outflow - inflow), part->density * disc * through};
}

/* Thrust goes as the square of a propeller's turns, and the speed at which it ends as the turns. */
static sw_thrust find_thrust(const sw_propeller *propeller, const place *part, double wet,
                             double throttle, double advance)
{
    const double gearing = throttle < 0.0 ? propeller->reverse : 1.0;
    const double setting = fabs(throttle) * gearing;
    if (!isnan(propeller->power)) {
        const sw_thrust under = sw_engine_thrust(propeller, setting, advance, part->density);
        return (sw_thrust){wet * under.newtons, wet * under.stiffness};
    }
    const double thrust = propeller->thrust * wet * setting;
    const double slowness =
        isnan(propeller->top_speed) ? 0.0 : 1.0 / (propeller->top_speed * sqrt(gearing));
    return (sw_thrust){thrust * sw_clamp(1.0 - advance * slowness, 0.0, 1.0), thrust * slowness};
}

static void drive(boat *self, const sw_propeller *propeller, double throttle, const place *part)
{
    const double wet = wet_share(part, 2.0 * propeller->radius);
    if (wet == 0.0 || throttle == 0.0 || (throttle < 0.0 && propeller->reverse == 0.0F) ||
        propeller->thrust == 0.0F) {
        return;
    }
    const sw_v3 ahead =
        turned(sw_v3_unit(sw_v3_loadf(propeller->direction)), (sw_v3){0, 1, 0},
               sw_gear_propeller_angle(&self->inputs,
                                       (uint32_t)(propeller - self->inputs.traits->propellers)));
    const sw_v3 direction = sw_v3_scale(ahead, copysign(1.0, throttle));
    const double advance = sw_v3_dot(sw_v3_sub(part->motion, part->flow), direction);
    const sw_thrust given = find_thrust(propeller, part, wet, throttle, advance);
    push(self, SW_FORCE_PROPELLER, part, direction, given.newtons, given.stiffness);
    if (given.newtons > 0.0) {
        add_jet(self, part, direction, propeller->radius, advance, given.newtons);
    }
}

/* The force along a foil's normal for each m/s along it, over its area and half the density: the
 * lift of a wing of that aspect ratio, which fades past the stall, and the drag of a plate. */
static double foil_stiffness(double aspect, sw_v3 normal, sw_v3 motion, double stall_slope)
{
    const double across = sw_v3_dot(motion, normal);
    const double along = sw_v3_length(sw_v3_along(motion, normal, -across));
    const double stall = across / (stall_slope * along + 1e-9);
    return SW_TAU * aspect / (aspect + 2.0) * along / (1.0 + stall * stall) +
           PLATE_DRAG * fabs(across);
}

/* The share of a foil's span that lies in a jet. */
static double washed_share(const jet *wash, const place *part, double span)
{
    const sw_v3 offset = sw_v3_sub(wash->at, part->at);
    const double behind = sw_v3_dot(offset, wash->direction);
    const sw_v3 aside = sw_v3_along(offset, wash->direction, -behind);
    const double reach = wash->radius + JET_SPREAD * behind;
    const double square = reach * reach - (aside.x * aside.x + aside.z * aside.z);
    if (behind <= 0.0 || square <= 0.0) {
        return 0.0;
    }
    const double half = sqrt(square);
    const double overlap = sw_min(aside.y + half, 0.5 * span) - sw_max(aside.y - half, -0.5 * span);
    const double dilution = wash->radius / reach;
    return sw_max(overlap, 0.0) / span * dilution;
}

/* It opposes the foil's motion through the water around it, so only a propeller's wash adds energy.
 * A foil can do no more with a jet than turn all of it. */
static void lift(boat *self, const sw_foil *foil, const place *part)
{
    const double span = sw_foil_span(foil);
    const sw_v3 normal =
        turned(sw_v3_unit(sw_v3_loadf(foil->normal)), sw_v3_unit(sw_v3_loadf(foil->hinge)),
               sw_gear_foil_angle(&self->inputs, (uint32_t)(foil - self->inputs.traits->foils)));
    const double height = span * sw_max(sw_v3_length(sw_v3_cross(normal, self->up)), 0.1);
    const double per_area = 0.5 * part->density * foil->area * wet_share(part, height);
    if (per_area == 0.0) {
        return;
    }
    const sw_v3 motion = sw_v3_sub(part->motion, part->flow);
    const double aspect = span * span / foil->area;
    double force = 0.0, stiffness = 0.0, left = 1.0;
    for (const jet *wash = self->jets; wash < self->jets + self->jet_count; wash++) {
        const double share = sw_min(washed_share(wash, part, span), left);
        const sw_v3 washed = sw_v3_along(motion, wash->direction, wash->gain);
        const double more = sw_min(
            share * per_area * foil_stiffness(aspect, normal, washed, WASHED_STALL),
            wash->flux + share * per_area * foil_stiffness(aspect, normal, motion, FOIL_STALL));
        force -= more * sw_v3_dot(washed, normal);
        stiffness += more;
        left -= share;
    }
    const double rest = left * per_area * foil_stiffness(aspect, normal, motion, FOIL_STALL);
    push(self, SW_FORCE_FOIL, part, normal, force - rest * sw_v3_dot(motion, normal),
         stiffness + rest);
}

/* The boom swings to leeward as far as the sheet lets it. Only the wind across the mast counts, so
 * heeling spills it. */
static void blow(boat *self, const sw_sail *sail, double set, const place *part, sw_v3 wind)
{
    sw_v3 apparent = sw_v3_sub(wind, part->motion);
    apparent.y = 0.0;
    const double speed = sw_v3_length(apparent);
    if (set == 0.0 || speed == 0.0 || part->depth > 0.0) {
        return;
    }
    const double sheet = sw_max(sw_control_setting(&self->inputs, sail->control), 0.0);
    const double boom = (sail->angles[0] + (sail->angles[1] - sail->angles[0]) * sheet) / 360.0;
    const double attack = sw_max(sw_atan2_turns(fabs(apparent.z), -apparent.x) - boom, 0.0);
    const double sine = sw_sin_turns(attack);
    const double lifting = SAIL_LIFT * sw_min(sine / SAIL_BEST_ANGLE, 1.0) * sw_cos_turns(attack);
    const double dragging = SAIL_WINDAGE + 0.08 * lifting * lifting + PLATE_DRAG * sine * sine;
    const sw_v3 forward = sw_v3_scale((sw_v3){apparent.z, 0, -apparent.x}, copysign(1, apparent.z));
    const sw_v3 force = sw_v3_scale(sw_v3_along(sw_v3_scale(apparent, dragging), forward, lifting),
                                    0.5 * SW_AIR_DENSITY * sail->area * set * speed);
    const double newtons = sw_v3_length(force);
    push(self, SW_FORCE_SAIL, part, sw_v3_unit(force), newtons, 2.0 * newtons / speed);
}

/* A reefed sail keeps its shape, so its height goes as the root of its area. Unless its foot is
 * stated, it is a triangle twice as tall as it is wide, which ends above the centre of mass. */
static sw_v3 centre_of_effort(const boat *self, const sw_sail *sail, double set)
{
    sw_v3 at = sw_v3_loadf(sail->at);
    if (sail->hoist) {
        const double room = sw_max(at.y - self->model->center_of_mass[1], 0.0);
        const double height = isnan(sail->hoist->foot)
                                  ? sw_min(2.0 / 3.0 * sqrt((double)sail->area), room)
                                  : at.y - sail->hoist->foot;
        at.y -= height * (1.0 - sqrt(set));
    }
    return at;
}

static size_t list_places(const boat *self, place places[SW_MAX_PART_FORCES])
{
    const sw_traits *traits = self->inputs.traits;
    size_t count = 0;
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        places[count++] = (place){.at = sw_v3_loadf(traits->propellers[i].at), .depth = -INFINITY};
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        places[count++] = (place){.at = sw_v3_loadf(traits->foils[i].at), .depth = -INFINITY};
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        const sw_v3 at = centre_of_effort(self, &traits->sails[i], sw_gear_sail(&self->inputs, i));
        places[count++] = (place){.at = at, .depth = -INFINITY};
    }
    return count;
}

static void find_water(const sw_step *step, const boat *self, const sw_step_job *job, place *places,
                       size_t count)
{
    const sw_body_state *state = job->from;
    sw_probe probes[SW_MAX_PART_FORCES];
    sw_probe_answer answers[SW_MAX_PART_FORCES];
    const sw_model *model = self->model;
    for (size_t i = 0; i < count; i++) {
        probes[i] = (sw_probe){.shortest = model->floats->constants.shortest, .only = state->water};
        sw_v3_store(sw_frame_to_world(sw_frame_of(state), places[i].at), probes[i].point);
    }
    sw_water_probe(step->water, (sw_time){step->tick, 0}, probes, count, answers);
    sw_shelter_answers(job, answers, count);
    for (size_t i = 0; i < count; i++) {
        if (answers[i].water != 0) {
            places[i].flow = sw_quat_unrotate(self->rotation, sw_v3_loadf(answers[i].velocity));
            places[i].depth = answers[i].level + answers[i].elevation - probes[i].point[1];
            places[i].density =
                model->water_density > 0 ? model->water_density : answers[i].density;
        }
    }
}

static void add_wake(const boat *self, double gravity, place *part)
{
    const sw_model *model = self->model;
    const sw_quat axes = sw_quat_loadf(model->principal_axes);
    const sw_v3 motion = sw_v3_sub(part->motion, part->flow);
    const double wake = sw_way_wake(model->floats->lines, sw_model_to_principal(model, part->at),
                                    sw_quat_unrotate(axes, motion), gravity);
    part->flow = sw_v3_along(part->flow, motion, wake);
}

size_t sw_parts_act(const sw_step *step, const sw_step_job *job, bool near_water,
                    sw_part_force forces[SW_MAX_PART_FORCES])
{
    const sw_model *model = job->model;
    const sw_body_state *state = job->from;
    const sw_traits *traits = &model->def->traits;
    const sw_quat rotation = sw_quat_loadf(state->rotation);
    jet jets[SW_MAX_PARTS];
    boat self = {
        .model = model,
        .inputs = sw_step_job_inputs(job),
        .rotation = rotation,
        .velocity = sw_quat_unrotate(rotation, sw_v3_loadf(state->velocity)),
        .spin = sw_quat_unrotate(rotation, sw_v3_loadf(state->spin)),
        .up = sw_quat_unrotate(rotation, (sw_v3){0, 1, 0}),
        .dt = 1.0 / step->settings->tick_rate,
        .forces = forces,
        .jets = jets,
    };
    place places[SW_MAX_PART_FORCES];
    const size_t count = list_places(&self, places);
    for (size_t i = 0; i < count; i++) {
        const sw_v3 arm = sw_v3_sub(places[i].at, sw_v3_load(model->center_of_mass));
        places[i].motion = sw_v3_add(self.velocity, sw_v3_cross(self.spin, arm));
    }
    if (near_water && count > 0) {
        find_water(step, &self, job, places, count);
        for (size_t i = 0; model->floats->lines && i < count; i++) {
            add_wake(&self, step->settings->gravity, &places[i]);
        }
    }
    float wind[3];
    sw_water_wind(step->water, (sw_time){step->tick, 0}, wind);

    const place *next = places;
    for (uint32_t i = 0; i < traits->propeller_count; i++) {
        drive(&self, &traits->propellers[i], sw_gear_throttle(&self.inputs, i), next++);
    }
    for (uint32_t i = 0; i < traits->foil_count; i++) {
        lift(&self, &traits->foils[i], next++);
    }
    for (uint32_t i = 0; i < traits->sail_count; i++) {
        blow(&self, &traits->sails[i], sw_gear_sail(&self.inputs, i), next++,
             sw_quat_unrotate(rotation, sw_v3_loadf(wind)));
    }
    return self.count;
}
