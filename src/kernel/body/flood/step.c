#include "kernel/body/flood/step.h"

#include "kernel/body/flood/level.h"
#include "kernel/body/flood/openings.h"

/* Water in an edge or a corner has no surface to speak of, and could never rise. It is given this
 * share of the box's mean cross-section. */
#define LEAST_SURFACE 0.02

/* An ideal liquid in a square tank turns with this share of its frozen moment of inertia. */
#define SQUARE_TANK_INERTIA 0.156

/* A body's motion, in the model's frame. */
typedef struct vessel {
    const sw_model *model;
    sw_quat rotation;
    sw_v3 velocity, spin, up;
    double gravity, dt;
    sw_flood_load *load;
} vessel;

static const sw_v3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* As sw_system_add_along, from the model's frame. */
static void add_along(const vessel *self, sw_v3 direction, sw_v3 lever, double impulse,
                      double inertia)
{
    const sw_quat principal = sw_quat_loadf(self->model->principal_axes);
    double row[SW_FREEDOMS];
    sw_v3_store(sw_quat_unrotate(principal, direction), row);
    sw_v3_store(sw_quat_unrotate(principal, lever), row + 3);
    for (int i = 0; i < SW_FREEDOMS; i++) {
        self->load->impulse[i] += impulse * row[i];
        for (int k = 0; k < SW_FREEDOMS; k++) {
            self->load->inertia[i][k] += inertia * row[i] * row[k];
        }
    }
}

/* A mass that moves with the hull at `arm`, and whose velocity would change by `kick` if free. */
static void add_mass(const vessel *self, sw_v3 arm, double mass, sw_v3 kick)
{
    for (int i = 0; i < 3; i++) {
        add_along(self, axes[i], sw_v3_cross(arm, axes[i]), mass * sw_v3_dot(kick, axes[i]), mass);
    }
}

/* For each kilogram, in a section of sides a and b. A liquid turns with its tank only as far as the
 * tank is not round: this share is exact for an ellipse. */
static double turning_inertia(double a, double b)
{
    const double sum = a * a + b * b;
    const double oblong = (a * a - b * b) / sum;
    return sum / 12.0 * sw_max(oblong * oblong, SQUARE_TANK_INERTIA);
}

/* The weight acts at the centroid of the level water, which is all of the free-surface effect. That
 * centroid does not go round with the hull, so it has no centrifugal force, which would drive a
 * tumbling tank ever faster. */
static void add_weight(const vessel *self, const sw_interior *box, sw_v3 centroid, double fill,
                       double density)
{
    const double mass = density * fill * sw_interior_capacity(box);
    const sw_v3 arm = sw_v3_sub(centroid, sw_v3_load(self->model->center_of_mass));
    add_mass(self, arm, mass, sw_v3_scale(self->up, -self->gravity * self->dt));

    double sides[3];
    sw_v3_store(sw_interior_size(box), sides);
    for (int i = 0; i < 3; i++) {
        const double upright = sw_v3_dot(self->up, axes[i]);
        sides[i] *= 1.0 - (1.0 - fill) * sw_min(upright * upright, 1.0);
    }
    for (int i = 0; i < 3; i++) {
        add_along(self, (sw_v3){0}, axes[i], 0.0,
                  mass * turning_inertia(sides[(i + 1) % 3], sides[(i + 2) % 3]));
    }
}

/* Water that comes aboard takes its share of the hull's momentum. */
static void add_intake(const vessel *self, const sw_inlet *inlet, double mass)
{
    const sw_v3 arm = sw_v3_sub(sw_v3_loadf(inlet->at), sw_v3_load(self->model->center_of_mass));
    const sw_v3 own = sw_v3_add(self->velocity, sw_v3_cross(self->spin, arm));
    add_mass(self, arm, mass,
             sw_v3_sub(sw_quat_unrotate(self->rotation, sw_v3_loadf(inlet->velocity)), own));
}

/* Finds where each interior's water lies, and weighs it. */
static void settle(const vessel *self, const sw_flood *flood, sw_compartment *compartments)
{
    const sw_traits *traits = &self->model->def->traits;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        const sw_interior *box = &traits->interiors[i];
        const double capacity = sw_interior_capacity(box);
        const double fill = sw_flood_fill(flood, i);
        const sw_level level = sw_interior_level(box, self->up, fill);
        compartments[i] = (sw_compartment){
            .level = level.height,
            .surface_area =
                sw_max(level.surface_area, LEAST_SURFACE * capacity / (level.top - level.bottom)),
            .water = capacity * flood->water[i] / SW_FULL,
            .room = capacity * (1.0 - fill),
        };
        if (fill > 0.0) {
            add_weight(self, box, level.centroid, fill, sw_flood_density(flood, self->model));
        }
    }
}

/* Gives `flood` what passed through the openings. */
static void take_flows(const vessel *self, const sw_compartment *compartments,
                       const sw_openings *openings, sw_flood *flood)
{
    const sw_traits *traits = &self->model->def->traits;
    double gains[SW_MAX_INTERIORS] = {0};
    double volume = 0.0;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        volume += compartments[i].water;
    }
    double mass = volume * flood->density;
    for (size_t i = 0; i < openings->count; i++) {
        const sw_opening *way = &openings->ways[i];
        const sw_inlet *inlet = &openings->inlets[i];
        gains[way->inner] += way->volume;
        if (way->outer != SW_OUTSIDE) {
            gains[way->outer] -= way->volume;
        } else if (way->volume > 0.0) {
            const double fixed = self->model->water_density;
            add_intake(self, inlet, way->volume * (fixed > 0.0 ? fixed : inlet->density));
            volume += way->volume;
            mass += way->volume * inlet->density;
        }
    }
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        flood->water[i] = sw_share_of((compartments[i].water + gains[i]) /
                                      sw_interior_capacity(&traits->interiors[i]));
        flood->displaced[i] = flood->water[i] != 0 ? flood->displaced[i] : 0;
    }
    flood->density = sw_flood_has_water(flood) && volume > 0.0 ? (float)(mass / volume) : 0.0F;
}

static bool may_flow(const sw_openings *openings)
{
    for (const sw_opening *way = openings->ways; way < openings->ways + openings->count; way++) {
        if (way->outside_level > way->height) {
            return true;
        }
    }
    return false;
}

bool sw_flood_step(const sw_step *step, const sw_step_job *job, sw_flood_load *load)
{
    const sw_body_state *state = job->from;
    const sw_flood *flood = &job->extension->flood;
    sw_flood unkept;
    sw_flood *next = job->next_extension ? &job->next_extension->flood : &unkept;
    *next = *flood;
    const bool sound =
        !job->model->takes_water && flood->hole_count == 0 && !sw_flood_has_water(flood);
    if (sound || state->motion == SW_MOTION_DISABLED) {
        return false;
    }
    const sw_quat rotation = sw_quat_loadf(state->rotation);
    const vessel self = {
        .model = job->model,
        .rotation = rotation,
        .velocity = sw_quat_unrotate(rotation, sw_v3_loadf(state->velocity)),
        .spin = sw_quat_unrotate(rotation, sw_v3_loadf(state->spin)),
        .up = sw_body_up(state),
        .gravity = step->settings->gravity,
        .dt = 1.0 / step->settings->tick_rate,
        .load = load,
    };
    *load = (sw_flood_load){0};
    sw_compartment compartments[SW_MAX_INTERIORS];
    sw_openings openings;
    settle(&self, flood, compartments);
    sw_openings_find(step, job, compartments, &openings);
    if (!sw_flood_has_water(flood) && !may_flow(&openings)) {
        return false;
    }
    sw_flow_solve(compartments, job->model->def->traits.interior_count, openings.ways,
                  openings.count, self.gravity, self.dt);
    take_flows(&self, compartments, &openings, next);
    return true;
}
