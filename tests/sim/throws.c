/* Nothing that is thrown passes through its target, sticks in it or gains energy. The checks use
 * only the bodies' states and the targets' own descriptions. Full size is over 100,000 throws. */
#include <stdlib.h>

#include "tests/sim/measure.h"
#include "tests/sim/throw_worlds.h"

#define SECONDS 1.0
#define STUCK_SECONDS 0.25 /* for which a part of a body may show under its target */

enum { SAMPLE_THROWS = 40, FULL_SIZE_WORLDS = 15 };

typedef enum fault { NO_FAULT, PASSED, STUCK, GAINED, LOST, FAULT_COUNT } fault;

static const char *const fault_names[FAULT_COUNT] = {"", "passed through", "stuck through",
                                                     "gained energy", "was lost"};

/* A throw that is being watched. */
typedef struct flight {
    const target *aim;
    const throw_def *def;
    sw_body_id target, bodies[2]; /* the target is 0 for the ground */
    double energy_limit;
    int ticks_stuck;
    bool touched, over;
} flight;

typedef struct tally {
    int thrown, touched;
    int faults[FAULT_COUNT];
} tally;

static const sw_body_state *state_at(const sw_sim *sim, sw_body_id id)
{
    return &sw_sim_table(sim).states[SW_SLOT_OF(id)];
}

static sw_slot slot_at(const sw_sim *sim, sw_body_id id)
{
    return sw_sim_table(sim).slots[SW_SLOT_OF(id)];
}

static sw_v3 on_target(const sw_sim *sim, const flight *f, sw_v3 point)
{
    return sw_frame_to_local(f->target ? sw_frame_of(state_at(sim, f->target)) : f->def->target,
                             point);
}

/* Whether a point in the world lies deeper under the target's surface than a deck is thick. */
static bool is_under(const sw_sim *sim, const flight *f, sw_v3 point)
{
    const sw_v3 local = on_target(sim, f, point);
    double surface = 0.0;
    if (f->aim->kind == TARGET_MESH) {
        surface = slab_height(&f->aim->mesh, local.x, local.z);
    } else if (f->aim->kind == TARGET_TERRAIN) {
        sw_sample sample;
        sw_water_columns(sw_world_water(sw_sim_world(sim)), (sw_time){0}, 0,
                         (const double[2]){point.x, point.z}, 1, &sample);
        surface = sample.bed;
    }
    return local.y < surface - SLAB_THICKNESS;
}

static double energy_of(const sw_sim *sim, const flight *f)
{
    double sum = f->target ? body_energy(sim, f->target) : 0.0;
    for (int i = 0; i < f->def->body_count; i++) {
        sum += body_energy(sim, f->bodies[i]);
    }
    return sum;
}

static sw_body_id find(const sw_sim *sim, const char *prefix, uint64_t seed)
{
    char name[SW_NAME_SIZE];
    snprintf(name, sizeof name, "%s-%" PRIu64, prefix, seed);
    return sw_sim_find_body(sim, name);
}

/* It may gain 1% of its kinetic energy, and what being lifted out of 1 cm of overlap gives. */
static flight start_flight(const sw_sim *sim, const target *aim, const throw_def *def)
{
    flight f = {.aim = aim,
                .def = def,
                .target = find(sim, "target", def->seed),
                .bodies = {find(sim, "a", def->seed), find(sim, "b", def->seed)}};
    double potential = 0.0;
    for (int i = 0; i < def->body_count; i++) {
        const sw_model *model = slot_at(sim, f.bodies[i]).model;
        potential += model->mass * GRAVITY * sw_body_centre(model, state_at(sim, f.bodies[i])).y;
    }
    f.energy_limit = potential + 1.01 * (energy_of(sim, &f) - potential) +
                     def->body_count * def->mass * GRAVITY * 0.01;
    return f;
}

/* Judges the last tick. A flight is over once a body could get round the edge of its target. */
static fault judge(const sw_sim *sim, flight *f)
{
    const thrown_shape *shape = &f->def->shape;
    bool shows_under = false;
    for (int i = 0; i < f->def->body_count; i++) {
        const sw_slot slot = slot_at(sim, f->bodies[i]);
        if (slot.id != f->bodies[i] || (f->target && slot_at(sim, f->target).id != f->target)) {
            return LOST;
        }
        const sw_body_state *state = state_at(sim, f->bodies[i]);
        const sw_v3 centre = sw_body_centre(slot.model, state);
        const sw_v3 local = on_target(sim, f, centre);
        f->touched |= slot.touching;
        if (fmax(fabs(local.x), fabs(local.z)) > TARGET_HALF - 2.0 * shape->reach) {
            f->over = true;
            continue;
        }
        if (is_under(sim, f, centre)) {
            return PASSED;
        }
        for (int k = 0; k < shape->point_count && !shows_under; k++) {
            shows_under = is_under(sim, f, sw_frame_to_world(sw_frame_of(state), shape->points[k]));
        }
    }
    f->ticks_stuck = shows_under ? f->ticks_stuck + 1 : 0;
    if (f->ticks_stuck > ticks_in(sim, STUCK_SECONDS)) {
        return STUCK;
    }
    return energy_of(sim, f) > f->energy_limit ? GAINED : NO_FAULT;
}

/* Takes its bodies away, before they can reach another throw's. */
static void end_flight(sw_sim *sim, flight *f)
{
    const sw_body_id ids[] = {f->target, f->bodies[0], f->bodies[1]};
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    for (int i = 0; i < 3; i++) {
        command.body = ids[i];
        if (ids[i]) {
            give(sim, &command);
        }
    }
    f->over = true;
}

static void print_world(const sw_sim *sim, const flight *f, fault found)
{
    printf("# Thrown at %s, this %s in tick %" PRIu64 ".\nseaway: 1\n", f->aim->name,
           fault_names[found], sw_sim_tick(sim));
    write_throw_world(stdout, f->aim, ticks_in(sim, 1.0), f->def, 1);
    fflush(stdout);
}

static sw_sim *sim_of_throws(const target *aim, int tick_rate, const throw_def *throws, int count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *yaml = open_memstream(&text, &size);
    write_throw_world(yaml, aim, tick_rate, throws, count);
    fclose(yaml);
    sw_sim *sim = sim_of("%s", text);
    free(text);
    return sim;
}

/* Prints the world of the first throw with each kind of fault. */
static void run_throws(const target *aim, int tick_rate, uint64_t seed, int count, tally *seen)
{
    static throw_def throws[MAX_THROWS_IN_A_WORLD];
    static flight flights[MAX_THROWS_IN_A_WORLD];
    for (int i = 0; i < count; i++) {
        throws[i] = make_throw(aim, tick_rate, seed + (uint64_t)i);
    }
    sw_sim *sim = sim_of_throws(aim, tick_rate, throws, count);
    for (int i = 0; i < count; i++) {
        flights[i] = start_flight(sim, aim, &throws[i]);
    }
    for (int tick = 0; tick < ticks_in(sim, SECONDS); tick++) {
        run_ticks(sim, 1);
        for (flight *f = flights; f < flights + count; f++) {
            if (f->over) {
                continue;
            }
            const fault found = judge(sim, f);
            if (found != NO_FAULT && seen->faults[found]++ == 0) {
                print_world(sim, f, found);
            }
            if (found != NO_FAULT || f->over) {
                end_flight(sim, f);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        seen->thrown++;
        seen->touched += flights[i].touched;
    }
    sw_sim_destroy(sim);
}

/* The scratch folder goes when the test ends, and the printed worlds need this file. */
static void keep_file(const char *name)
{
    char folder[] = "/tmp/seaway-throws-XXXXXX";
    char path[sizeof folder + SW_NAME_SIZE];
    if (mkdtemp(folder) && snprintf(path, sizeof path, "%s/%s", folder, name) > 0 &&
        rename(test_scratch_path(name), path) == 0) {
        printf("# Save such a world beside %s to run it.\n", path);
        fflush(stdout);
    }
}

TEST_LOOP(no_throw_passes_through_its_target_or_gains_energy, TARGET_COUNT *TICK_RATE_COUNT)
{
    const target *aim = &targets[_i / TICK_RATE_COUNT];
    const int tick_rate = tick_rates[_i % TICK_RATE_COUNT];
    const char *file = write_target_file(aim);
    tally seen = {0};
    for (int world = 0; world < (full_size() ? FULL_SIZE_WORLDS : 1); world++) {
        const uint64_t seed = (uint64_t)(_i * FULL_SIZE_WORLDS + world) * MAX_THROWS_IN_A_WORLD;
        run_throws(aim, tick_rate, seed, full_size() ? MAX_THROWS_IN_A_WORLD : SAMPLE_THROWS,
                   &seen);
    }
    const int *faults = seen.faults;
    const int faulty = faults[PASSED] + faults[STUCK] + faults[GAINED] + faults[LOST];
    char what[128];
    snprintf(what, sizeof what, "faults in %d throws at %s at %d Hz", seen.thrown, aim->name,
             tick_rate);
    note_figure(what, faulty);
    if (faulty > 0 && file) {
        keep_file(file);
    }
    REQUIRE(faulty == 0, "%s: %d passed through, %d stuck through, %d gained energy, %d were lost",
            what, faults[PASSED], faults[STUCK], faults[GAINED], faults[LOST]);
    REQUIRE(seen.touched > seen.thrown * 3 / 4, "only %d of %d throws touched anything",
            seen.touched, seen.thrown);
}

/* Two welded plates that come down on 5 cm of water at 100 m/s, turning 0.6 rad in a tick. */
TEST(a_body_that_tumbles_into_the_water_gains_nothing_from_its_added_mass)
{
    tally seen = {0};
    run_throws(&targets[TARGET_COUNT - 1], 240, 102825, 1, &seen);
    ck_assert_int_eq(seen.touched, 1);
    ck_assert_int_eq(seen.faults[GAINED], 0);
}
