#include "tests/kernel/water/random_world.h"

#define POINTS 150

/* Every kind of answer for a set of places. */
typedef struct answers {
    double heights[POINTS], displaced[3 * POINTS];
    sw_sample columns[POINTS], points[POINTS];
    sw_probe_answer probes[POINTS];
    float bounds[POINTS], shares[POINTS], wind[4];
    sw_hit hits[POINTS / 30];
} answers;

typedef struct places {
    sw_time time;
    double xz[2 * POINTS], xyz[3 * POINTS];
    sw_probe probes[POINTS];
} places;

static void scatter(sw_random *random, places *p)
{
    p->time.tick = sw_random_below(random, RANDOM_TICKS);
    p->time.fraction = (uint16_t)sw_random_next(random);
    for (size_t i = 0; i < POINTS; i++) {
        const double x = p->xz[2 * i] = p->xyz[3 * i] =
            sw_random_between(random, -RANDOM_EXTENT, RANDOM_EXTENT);
        const double z = p->xz[2 * i + 1] = p->xyz[3 * i + 2] =
            sw_random_between(random, -RANDOM_EXTENT, RANDOM_EXTENT);
        const double y = p->xyz[3 * i + 1] = sw_random_between(random, -10, 6);
        p->probes[i] = (sw_probe){{x, y, z}, 1.0f, (float)sw_random_below(random, 4) * 3.0f, 0};
    }
}

static void ask(const sw_world *world, const places *p, size_t batch, answers *a)
{
    const sw_water *water = sw_world_water(world);
    memset(a, 0, sizeof *a);
    for (size_t i = 0; i < POINTS; i += batch) {
        sw_water_heights(water, p->time, 0, p->xz + 2 * i, batch, a->heights + i);
        sw_water_displace(water, p->time, 0, p->xz + 2 * i, batch, a->displaced + 3 * i);
        sw_water_columns(water, p->time, 0, p->xz + 2 * i, batch, a->columns + i);
        sw_water_points(water, p->time, 0, p->xyz + 3 * i, batch, a->points + i);
        sw_water_probe(water, p->time, p->probes + i, batch, a->probes + i);
        sw_water_wave_bounds(water, p->time, 0, p->xz + 2 * i, batch, a->bounds + i);
        sw_water_immersions(water, p->time, 0, p->xyz + 3 * i, batch, 0.4f, 1.8f, a->shares + i);
    }
    sw_water_raycast(water, p->time, 0, p->xyz, SW_COUNT(a->hits), a->hits);
    sw_water_wind(water, p->time, a->wind);
    const size_t before_padding = offsetof(sw_probe_answer, head) + sizeof(float);
    for (size_t i = 0; i < POINTS; i++) {
        memset((char *)&a->probes[i] + before_padding, 0, sizeof a->probes[i] - before_padding);
    }
}

static void require_same(const answers *a, const answers *b, const char *what, int seed)
{
    REQUIRE(memcmp(a, b, sizeof *a) == 0, "%s changed an answer in world %d", what, seed);
}

TEST(answers_do_not_depend_on_batch_processor_or_file_order)
{
    static places p;
    static answers first;
    static answers second;
    for (int seed = 0; seed < test_size(24, 1000); seed++) {
        sw_random random = {(uint64_t)seed};
        sw_world *world = random_world((uint64_t)seed, 0);
        sw_world *reversed = random_world((uint64_t)seed, WORLD_REVERSED);
        for (int round = 0; round < 3; round++) {
            scatter(&random, &p);
            use_isa(world, sw_isa_best());
            ask(world, &p, POINTS, &first);
            ask(world, &p, 1, &second);
            require_same(&first, &second, "the batch", seed);
            ask(reversed, &p, 50, &second);
            require_same(&first, &second, "the file's order", seed);
            for (sw_isa isa = SW_ISA_BASELINE; isa < sw_isa_best(); isa++) {
                use_isa(world, isa);
                ask(world, &p, POINTS, &second);
                require_same(&first, &second, sw_isa_name(isa), seed);
            }
        }
        sw_world_destroy(world);
        sw_world_destroy(reversed);
    }
}

TEST(past_answers_never_change)
{
    static places p;
    static answers before;
    static answers after;
    int accepted = 0;
    for (int seed = 0; seed < test_size(16, 1000); seed++) {
        sw_random random = {(uint64_t)seed};
        sw_world *world = random_world((uint64_t)seed, 0);
        for (int round = 0; round < 6; round++) {
            scatter(&random, &p);
            ask(world, &p, POINTS, &before);
            for (uint64_t ahead = 1; ahead < 1000; ahead *= 9) {
                const sw_change change = random_change(&random, p.time.tick + ahead);
                accepted += apply_change(world, &change, NULL) == SW_OK;
            }
            ask(world, &p, POINTS, &after);
            require_same(&before, &after, "a later change", seed);
        }
        sw_world_destroy(world);
    }
    ck_assert_int_gt(accepted, 200);
}

TEST(the_queries_agree_with_one_another)
{
    static places p;
    static answers a;
    for (int seed = 0; seed < test_size(40, 2000); seed++) {
        sw_random random = {(uint64_t)seed};
        sw_world *world = random_world((uint64_t)seed, 0);
        const sw_water *water = sw_world_water(world);
        scatter(&random, &p);
        ask(world, &p, POINTS, &a);
        for (size_t i = 0; i < POINTS; i++) {
            const sw_sample *point = &a.points[i];
            REQUIRE(memcmp(&a.heights[i], &a.columns[i].height, sizeof(double)) == 0, "world %d",
                    seed);
            REQUIRE(!(a.heights[i] >
                      sw_water_ceiling(water, p.time, p.xz[2 * i], p.xz[2 * i + 1], 0.0)),
                    "world %d: above the ceiling", seed);
            REQUIRE(!(a.heights[i] <= a.columns[i].bed), "world %d: under the bed", seed);
            const bool wet = point->water && p.xyz[3 * i + 1] <= point->height;
            REQUIRE(wet == (point->flags & SW_SAMPLE_WET) && (!wet || a.shares[i] > 0.0f),
                    "world %d: wet", seed);
        }
        sw_world_destroy(world);
    }
}

typedef struct event {
    double x, z, tick;
    sw_sample sample;
} event;

static event look(const sw_world *world, double x, double z, double tick)
{
    event e = {.x = x, .z = z, .tick = tick};
    const sw_time time = {(uint64_t)tick, (uint16_t)((tick - floor(tick)) * 65536.0)};
    sw_water_columns(sw_world_water(world), time, 0, (double[]){x, z}, 1, &e.sample);
    return e;
}

static double difference(const event *a, const event *b)
{
    const float *u = a->sample.velocity;
    const float *v = b->sample.velocity;
    return fmax(fabs(a->sample.height - b->sample.height), 0.1 * hypotf(u[0] - v[0], u[2] - v[2]));
}

/* Follows the larger difference down to a micrometre, where only a jump is left. A shore, where
 * the flow may stop short, is a stated edge, and so is a step between waters that barely overlap.
 */
static void require_no_jump(const sw_world *world, event a, event b, int seed)
{
    for (int halving = 0; halving < 20 && difference(&a, &b) > 2e-3; halving++) {
        const event middle =
            look(world, 0.5 * (a.x + b.x), 0.5 * (a.z + b.z), 0.5 * (a.tick + b.tick));
        if (!middle.sample.water) {
            return;
        }
        *(difference(&a, &middle) > difference(&middle, &b) ? &b : &a) = middle;
    }
    const double depth = fmin(a.sample.height - a.sample.bed, b.sample.height - b.sample.bed);
    REQUIRE(difference(&a, &b) <= 2e-3 || depth < 0.5,
            "world %d jumps by %g at %.7f, %.7f, tick %.5f, from %s to %s", seed,
            difference(&a, &b), a.x, a.z, a.tick, water_of(world, a.sample),
            water_of(world, b.sample));
}

TEST(height_and_flow_are_continuous_in_place_and_time)
{
    for (int seed = 0; seed < test_size(16, 400); seed++) {
        sw_random random = {(uint64_t)seed};
        sw_world *world = random_world((uint64_t)seed, WORLD_SMOOTH);
        for (int line = 0; line < 8; line++) {
            const double heading = sw_random_between(&random, 0, 2.0 * M_PI);
            const double stride = line % 4 ? 0.25 : 0.0;
            const double x = sw_random_between(&random, -60, 60) - 500.0 * stride * cos(heading);
            const double z = sw_random_between(&random, -60, 60) - 500.0 * stride * sin(heading);
            event last = look(world, x, z, line % 4 ? sw_random_below(&random, RANDOM_TICKS) : 0);
            for (int step = 0; step < 1000; step++) {
                const event next =
                    look(world, last.x + stride * cos(heading), last.z + stride * sin(heading),
                         last.tick + (line % 4 ? 0.0 : 3.0));
                if (last.sample.water && next.sample.water) {
                    require_no_jump(world, last, next, seed);
                }
                last = next;
            }
        }
        sw_world_destroy(world);
    }
}

/* A second ocean, even one that never appears, closes the short cut for the open sea, and a new
 * river reshapes the grid. */
TEST(defining_a_water_changes_no_answer_until_it_appears)
{
    static const sw_basin_def spare = {.name = "spare", .bed = NAN, .density = 1000};
    static sw_path_point path[] = {
        {{-900, 0, -70}, 3, 1, 1}, {{0, 0, 0}, 3, 1, 1}, {{90, 0, 200}, 3, 1, 1}};
    static const sw_basin_def canal = {.name = "canal",
                                       .kind = SW_BASIN_RIVER,
                                       .bed = NAN,
                                       .density = 1000,
                                       .path = path,
                                       .path_count = 3};
    static places p;
    static answers before;
    static answers after;
    for (int seed = 0; seed < test_size(24, 1000); seed++) {
        sw_random random = {(uint64_t)seed};
        sw_world *world = random_world((uint64_t)seed, 0);
        scatter(&random, &p);
        ask(world, &p, POINTS, &before);
        sw_water *water = (sw_water *)sw_world_water(world);
        ASSERT_OK(sw_water_add_basin(water, &spare, &error));
        ASSERT_OK(sw_water_add_basin(water, &canal, &error));
        ASSERT_OK(sw_water_commit(water, &error));
        ask(world, &p, POINTS, &after);
        require_same(&before, &after, "a definition", seed);
        sw_world_destroy(world);
    }
}

/* Deep and shallow, a blend of two, and one so steep that most points need several steps. */
static const char *const seas_for_runs[] = {
    "{a: {spectrum: jonswap, height: 2, period: 8, count: 32, choppiness: 10}, b: {waves: []}}",
    "{a: {spectrum: jonswap, height: 1, period: 5, count: 13, depth: 4}, b: {waves: []}}",
    "{a: {height: 3, period: 9, count: 64}, b: {height: 1, period: 4}}",
    "{a: {waves: [{length: 20, amplitude: 2.5, choppiness: 1}]}, b: {waves: []}}",
};

TEST_LOOP(long_runs_in_the_open_sea_get_the_answers_of_single_points, SW_COUNT(seas_for_runs))
{
    enum { MANY = 2500, PROBED = 300 };
    static double xz[2 * MANY], together[MANY];
    static sw_probe probes[PROBED];
    static sw_probe_answer found[PROBED];
    sw_world *world = test_world("seas: %s\nwater: [{name: ocean, kind: ocean, sea: a}]\n"
                                 "weather: [{tick: %d, water: ocean, sea: b, over: 20}]",
                                 seas_for_runs[_i], _i == 2 ? 60 : 6000);
    const sw_water *water = sw_world_water(world);
    const sw_time time = {600, 77};
    sw_random random = {3};
    /* Within one cell, within a few, and far apart. */
    for (int spread = 0; spread < 3; spread++) {
        const double range = (const double[]){20.0, 600.0, 9e5}[spread];
        for (size_t i = 0; i < SW_COUNT(xz); i++) {
            xz[i] = sw_random_between(&random, -range, range) - 2560.0;
        }
        for (size_t i = 0; i < PROBED; i++) {
            static const float shortest[] = {0.0f, 9.0f, 1e4f, 2.0f};
            probes[i] = (sw_probe){{xz[2 * i], sw_random_between(&random, -6, 2), xz[2 * i + 1]},
                                   .shortest = shortest[i / 23 % SW_COUNT(shortest)]};
        }
        for (sw_isa isa = SW_ISA_BASELINE; isa <= sw_isa_best(); isa++) {
            use_isa(world, isa);
            sw_water_heights(water, time, 0, xz, MANY, together);
            sw_water_probe(water, time, probes, PROBED, found);
            for (size_t i = 0; i < MANY; i++) {
                double alone;
                sw_water_heights(water, time, 0, xz + 2 * i, 1, &alone);
                REQUIRE(memcmp(&alone, &together[i], sizeof alone) == 0, "height %zu with %s", i,
                        sw_isa_name(isa));
            }
            for (size_t i = 0; i < PROBED; i++) {
                sw_probe_answer alone;
                sw_water_probe(water, time, &probes[i], 1, &alone);
                REQUIRE(alone.water != 0 &&
                            memcmp(&alone, &found[i], offsetof(sw_probe_answer, uneven)) == 0,
                        "probe %zu with %s", i, sw_isa_name(isa));
            }
        }
    }
    sw_world_destroy(world);
}
