/* Nothing gains energy that nothing gave it.
 *
 * Each body's energy is noted at each tick: that of its motion, its weight and the water that it
 * holds or pushes aside. So is whether it had a source then, such as a wave, an engine or a
 * command. Bodies that came near each other in the last second form a group, whose energy may not
 * rise between any two ticks that have no source between them. Motion that the states do not show,
 * of added mass and floodwater, and a rope's stretch, are bounded and counted at the earlier tick.
 */
#include "tests/support/energy.h"
#include "kernel/body/flood/detail.h"
#include "kernel/body/flood/step.h"
#include "tests/sessions/checks/checks.h"

/* As in tests/sim/throws.c, a group may gain a share of its kinetic energy, and what being lifted
 * out of a small overlap gives. */
#define KINETIC_SHARE 0.01
#define LIFT 0.01 /* metres */

enum { TICKS_KEPT = 256 };

typedef struct account {
    double energy; /* J */
    double credit; /* what it may gain from here on */
    bool has_source, dynamic, touching;
} account;

typedef struct still_water {
    double level, density; /* NaN unless one such water lies all around the body */
} still_water;

/* What the tick before showed of a body. */
typedef struct memory {
    sw_body_id id, carrier;
    const sw_model *model;
    still_water water;
    bool wet, sheltered;
} memory;

static account accounts[TICKS_KEPT][MOST_SLOTS];
static memory last[MOST_SLOTS];
static uint64_t near_at[MOST_SLOTS][MOST_SLOTS];
static uint64_t ticks, first_tick, judged_tick; /* counted here, so they never go back */

void forget_energy(void)
{
    memset(last, 0, sizeof last);
    first_tick = judged_tick = ticks;
}

static still_water find_still_water(const sw_sim *sim, const sw_body_state *state, sw_v3 centre,
                                    double radius)
{
    const sw_water *water = sw_world_water(sw_sim_world(sim));
    const sw_time now = {sw_sim_tick(sim), 0};
    still_water found = {NAN, NAN};
    for (int i = 0; i < 9; i++) {
        const int column = (i + 1) % 3 - 1, row = (i / 3 + 1) % 3 - 1;
        const double at[3] = {centre.x + column * radius, centre.y, centre.z + row * radius};
        sw_sample sample;
        sw_water_points(water, now, state->water, at, 1, &sample);
        found = i == 0 ? (still_water){sample.height, sample.density} : found;
        if (sample.height != found.level || sample.density != found.density ||
            sample.normal[1] != 1.0F || sw_v3_length(sw_v3_loadf(sample.velocity)) > 0.0) {
            return (still_water){NAN, NAN};
        }
    }
    return found;
}

static bool is_worked(const sw_slot *body, const sw_body_state *state)
{
    const sw_traits *traits = &body->model->def->traits;
    bool pumps = false, set = false;
    for (uint32_t i = 0; i < traits->interior_count; i++) {
        pumps |= traits->interiors[i].pump_count > 0 || traits->interiors[i].ballast;
    }
    for (int axis = 0; axis < SW_AXIS_COUNT; axis++) {
        set |= state->controls.axes[axis] != 0;
    }
    for (uint32_t i = 0; i < traits->propeller_count && body->extension; i++) {
        set |= body->extension->gear.engines[i] != 0;
    }
    return traits->swimmer ||
           (set && (pumps || traits->propeller_count > 0 || state->carrier != 0));
}

/* A bound on the energy of the water that moves with a box of its size. */
static double added_energy(const sw_model *model, const sw_body_state *state, double density)
{
    const sw_quat rotation = sw_quat_loadf(state->rotation);
    double size[3], velocity[3], spin[3], sum = 0.0;
    sw_v3_store(sw_model_size(model), size);
    sw_v3_store(sw_quat_unrotate(rotation, sw_v3_loadf(state->velocity)), velocity);
    sw_v3_store(sw_quat_unrotate(rotation, sw_v3_loadf(state->spin)), spin);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const double area = size[j] * size[k], layer = area / (2.0 * (size[j] + size[k]));
        const double speed =
            fabs(velocity[i]) + 0.5 * (fabs(spin[j]) * size[k] + fabs(spin[k]) * size[j]);
        sum += density * area * layer * speed * speed;
    }
    return sum;
}

static void add_floodwater(account *a, const sw_slot *body, const sw_body_state *state,
                           double level, double gravity)
{
    const sw_model *model = body->model;
    const sw_flood *flood = &body->extension->flood;
    const double speed = sw_twist_top_speed(sw_twist_of(state), model->radius);
    for (uint32_t i = 0; i < model->def->traits.interior_count; i++) {
        const double mass = sw_flood_density(flood, model) * flood->water[i] / SW_FULL *
                            sw_interior_capacity(&model->def->traits.interiors[i]);
        if (mass > 0.0) {
            a->energy += mass * gravity * (sw_floodwater_centre(model, state, flood, i).y - level);
            a->credit += mass * (0.5 * speed * speed + gravity * LIFT);
            a->has_source |= flood->displaced[i] > 0 || isnan(level);
        }
    }
}

static account account_of(const game *g, uint32_t slot, bool windy)
{
    const sw_sim *sim = g->rig.sim;
    const sw_body_table table = sw_sim_table(sim);
    const sw_slot *body = &table.slots[slot];
    const sw_body_state *state = &table.states[slot];
    const memory was = last[slot];
    memory *is = &last[slot];
    *is = (memory){body->id, state->carrier, body->model, {NAN, NAN}, .sheltered = body->sheltered};
    account a = {.has_source = was.id != body->id || g->driven[slot]};
    if (body->id == 0 || state->motion != SW_MOTION_DYNAMIC) {
        a.has_source |=
            body->id != 0 && (state->carrier != 0 || state->motion == SW_MOTION_KINEMATIC);
        return a;
    }
    const sw_model *model = body->model;
    const double gravity = sw_world_settings(sw_sim_world(sim))->gravity;
    const double mass = sw_body_mass(model, state);
    const sw_v3 centre = sw_body_centre(model, state);
    const double kinetic = state->carrier != 0 ? 0.0 : mass * kinetic_energy(model, state);
    a.dynamic = true;
    a.touching = body->touching;
    a.energy = kinetic + mass * state->gravity_scale * gravity * centre.y;
    a.credit = KINETIC_SHARE * kinetic + mass * fabsf(state->gravity_scale) * gravity * LIFT;
    /* A velocity is the mean over its tick, so the true energy lies up to this much to one side. */
    const double lag =
        0.5 * mass * state->gravity_scale * gravity * state->velocity[1] / g->tick_rate;
    a.energy -= sw_max(lag, 0.0);
    a.credit += fabs(lag) + (state->carrier != 0 ? mass * kinetic_energy(model, state) : 0.0);
    if (!windy && !model->def->traits.swimmer) {
        is->water = find_still_water(sim, state, centre, model->radius);
    }
    is->wet = table.reports[slot].flotation.submerged > 0.0F || table.reports[slot].events != 0;
    if (!body->sheltered && state->carrier == 0 && !isnan(is->water.level)) {
        const double density = model->water_density > 0 ? model->water_density : is->water.density;
        const double moment = displaced_moment(model, state, is->water.level);
        a.energy += density * gravity * moment;
        is->wet |= moment > 0.0;
        a.credit += is->wet ? added_energy(model, state, density) : 0.0;
    }
    if (body->extension) {
        add_floodwater(&a, body, state, is->water.level, gravity);
    }
    const bool same_water =
        was.water.level == is->water.level && was.water.density == is->water.density;
    /* A body that is about to meet the water is slammed already, and a wave may slope up to it. */
    const double reach =
        2.0 * model->radius + sw_v3_length(sw_v3_loadf(state->velocity)) / g->tick_rate;
    is->wet |=
        table.reports[slot].fast || centre.y - reach < table.reports[slot].flotation.waterline;
    a.has_source |= windy || was.model != model || was.carrier != is->carrier ||
                    was.sheltered != is->sheltered || is_being_freed(slot) ||
                    body->teleported_tick == sw_sim_tick(sim) || is_worked(body, state) ||
                    ((is->wet || was.wet) && (!same_water || body->sheltered));
    return a;
}

static void link_slots(uint32_t a, uint32_t b)
{
    near_at[a][b] = near_at[b][a] = ticks;
}

/* A joint whose ends lie apart is drawn together. A winch works in the tick in which it stops too.
 */
static void add_joint(const sw_sim *sim, const sw_joint *joint, account *tick)
{
    const sw_joint_state *state = sw_sim_joint_state(sim, joint->id);
    const uint32_t slots[2] = {SW_SLOT_OF(joint->bodies[0]),
                               SW_SLOT_OF(joint->bodies[joint->bodies[1] != 0])};
    const bool rope = joint->kind == SW_JOINT_ROPE;
    const double open = sw_v3_distance(sw_v3_load(joint->ends[0]), sw_v3_load(joint->ends[1])) -
                        (rope ? joint->length : 0.0);
    const double stiffness = !rope ? 0.0
                             : state->stiffness > 0.0F
                                 ? state->stiffness
                                 : state->breaking_force / (0.01 * joint->length);
    link_slots(slots[0], slots[1]);
    tick[slots[0]].credit += open > 0.0 ? 0.5 * stiffness * open * open : 0.0;
    tick[slots[0]].has_source |= sw_joint_is_driven(state) ||
                                 sw_sim_joints_changed_tick(sim) == sw_sim_tick(sim) ||
                                 (stiffness == 0.0 && open > LIFT);
}

static void link_neighbours(const game *g)
{
    const sw_body_table table = sw_sim_table(g->rig.sim);
    sw_v3 centres[MOST_SLOTS];
    double reaches[MOST_SLOTS];
    static double speeds[MOST_SLOTS];
    for (uint32_t a = 0; a < table.slot_count; a++) {
        const sw_body_state *state = &table.states[a];
        const double speed = sw_v3_length(sw_v3_loadf(state->velocity));
        reaches[a] = NAN;
        if (table.slots[a].id != 0 &&
            (state->motion != SW_MOTION_STATIC || g->driven[a] || state->carrier)) {
            centres[a] = sw_body_centre(table.slots[a].model, state);
            reaches[a] =
                table.slots[a].model->radius + 0.05 + sw_max(speed, speeds[a]) / g->tick_rate;
        }
        speeds[a] = speed;
        for (uint32_t b = 0; b < a && !isnan(reaches[a]); b++) {
            if (!isnan(reaches[b]) &&
                sw_v3_distance(centres[a], centres[b]) < reaches[a] + reaches[b]) {
                link_slots(a, b);
            }
        }
        if (table.slots[a].id != 0 && state->carrier != 0) {
            link_slots(a, SW_SLOT_OF(state->carrier));
        }
    }
}

typedef struct group {
    uint32_t slots[MOST_SLOTS], count;
} group;

static _Noreturn void report(const game *g, const group *members, uint64_t from, uint64_t to,
                             double credit)
{
    double gain = 0.0, most = -INFINITY;
    const char *name = "";
    for (uint32_t i = 0; i < members->count; i++) {
        const uint32_t slot = members->slots[i];
        const double own =
            accounts[to % TICKS_KEPT][slot].energy - accounts[from % TICKS_KEPT][slot].energy;
        gain += own;
        const sw_slot *body = &sw_sim_table(g->rig.sim).slots[slot];
        name = own > most ? (body->id != 0 ? body->name : "one that has gone") : name;
        most = sw_max(own, most);
    }
    fail(GAINED_ENERGY,
         "%u bodies gained %.4g J from %.3f to %.3f s, where %.4g J is allowed; %s most",
         members->count, gain, g->seconds - (double)(ticks - from) / g->tick_rate,
         g->seconds - (double)(ticks - to) / g->tick_rate, credit, name);
}

static void judge_group(const game *g, const group *members, uint64_t first)
{
    double ceiling = INFINITY, credit = 0.0;
    uint64_t since = first;
    for (uint64_t tick = first; tick <= ticks; tick++) {
        account sum = {.has_source = tick == first};
        uint32_t dynamic = 0;
        for (uint32_t i = 0; i < members->count; i++) {
            const account *a = &accounts[tick % TICKS_KEPT][members->slots[i]];
            sum.energy += a->energy;
            sum.credit += a->credit;
            sum.has_source |= a->has_source;
            sum.touching |= a->touching;
            dynamic += a->dynamic;
        }
        if (!sum.has_source && sum.energy > ceiling) {
            report(g, members, since, tick, credit);
        }
        if (sum.has_source || sum.energy + sum.credit < ceiling) {
            ceiling = sum.energy + sum.credit;
            credit = sum.credit;
            since = tick;
        }
        result->effort.body_ticks += tick > judged_tick ? dynamic : 0;
        result->effort.budgeted += tick > judged_tick && !sum.has_source ? dynamic : 0;
        note(FEATURE_ENERGY, !sum.has_source && sum.touching);
    }
}

void judge_energy(const game *g)
{
    const uint32_t count = sw_sim_table(g->rig.sim).slot_count;
    const uint64_t first =
        ticks - first_tick > g->tick_rate ? ticks - g->tick_rate : first_tick + 1;
    bool grouped[MOST_SLOTS] = {0};
    for (uint32_t seed = 0; seed < count; seed++) {
        group members = {{seed}, !grouped[seed]};
        grouped[seed] = true;
        for (uint32_t i = 0; i < members.count; i++) {
            for (uint32_t other = 0; other < count; other++) {
                if (!grouped[other] && near_at[members.slots[i]][other] >= first) {
                    grouped[other] = true;
                    members.slots[members.count++] = other;
                }
            }
        }
        judge_group(g, &members, first);
    }
    judged_tick = ticks;
}

void check_energy(const game *g)
{
    const sw_sim *sim = g->rig.sim;
    account *tick = accounts[++ticks % TICKS_KEPT];
    float wind[3];
    sw_water_wind(sw_world_water(sw_sim_world(sim)), (sw_time){sw_sim_tick(sim), 0}, wind);
    for (uint32_t slot = 0; slot < sw_sim_table(sim).slot_count; slot++) {
        tick[slot] = account_of(g, slot, sw_v3_length(sw_v3_loadf(wind)) > 0.0);
    }
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        add_joint(sim, &joint, tick);
    }
    link_neighbours(g);
    if (ticks - judged_tick >= g->tick_rate / 2) {
        judge_energy(g);
    }
}
