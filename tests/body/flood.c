/* Floodwater's geometry, its flow and its packed form, and the models that are refused. */
#include <stdio.h>

#include "kernel/body/flood/flow.h"
#include "kernel/body/flood/level.h"
#include "kernel/random.h"
#include "tests/body/tank.h"

/* The same box as a mesh, clipped by a plane, is the reference. */
TEST(water_in_a_tilted_box_has_the_volume_and_centroid_under_its_level)
{
    const sw_interior box = {.min = {-1, -2, 0}, .max = {6, 1, 2}};
    static const double fills[] = {1e-9, 1e-4, 0.03, 0.3, 0.5, 0.8, 0.9999};
    static const double leans[] = {0, 1e-6, 0.01, 1, 1e6};
    tank t = tank_open(CALM, "shapes: [{box: [7, 3, 2], at: [2.5, -0.5, 1]}]");
    const sw_trimesh *hull = &t.model->def->geometry.hull;
    sw_v3 corners[8];
    ck_assert_uint_eq(hull->vertex_count, 8);
    for (int i = 0; i < 8; i++) {
        corners[i] = sw_v3_loadf(hull->vertices[i]);
    }
    const sw_mesh mesh = {.vertices = corners,
                          .triangles = hull->triangles,
                          .vertex_count = 8,
                          .triangle_count = hull->triangle_count};
    sw_random random = {3};
    for (int i = 0; i < 2100; i++) {
        const sw_v3 up = sw_v3_unit((sw_v3){leans[i % 5] * sw_random_between(&random, -1, 1),
                                            sw_random_between(&random, -1, 1),
                                            leans[i / 35 % 5] * sw_random_between(&random, -1, 1)});
        const sw_level level = sw_interior_level(&box, up, fills[i % 7]);
        const sw_immersion wet = sw_mesh_immerse(&mesh, (sw_plane){up, level.height});
        ASSERT_NEAR(wet.volume / (42.0 * fills[i % 7]), 1.0, 1e-5);
        ASSERT_NEAR(sw_v3_distance(sw_v3_scale(wet.moment, 1.0 / wet.volume), level.centroid), 0.0,
                    1e-5);
        ASSERT_NEAR(level.surface_area / wet.waterplane_area, 1.0, 1e-5);
    }
    tank_close(&t);
}

/* Some are full, some are empty, and the holes range from pinholes to whole walls. */
TEST(no_network_of_compartments_makes_or_loses_water)
{
    sw_random random = {9};
    for (int trial = 0; trial < 3000; trial++) {
        const uint32_t count = 2 + sw_random_below(&random, SW_MAX_INTERIORS - 1);
        sw_compartment vessels[SW_MAX_INTERIORS];
        for (uint32_t i = 0; i < count; i++) {
            const double area = sw_random_between(&random, 0.1, 50);
            const double depth = sw_clamp(sw_random_between(&random, -1, 4), 0, 2);
            vessels[i] = (sw_compartment){depth + i % 3, area, depth * area, (2 - depth) * area};
        }
        sw_opening ways[SW_MAX_HOLES];
        const size_t way_count = 1 + sw_random_below(&random, SW_MAX_HOLES);
        for (size_t i = 0; i < way_count; i++) {
            const uint32_t inner = sw_random_below(&random, count);
            const uint32_t outer = (inner + 1 + sw_random_below(&random, count - 1)) % count;
            ways[i] = (sw_opening){.inner = (int32_t)inner,
                                   .outer = i % 4 ? (int32_t)outer : SW_OUTSIDE,
                                   .height = sw_random_between(&random, 0, 4),
                                   .outside_level = trial % 2 ? 100 : 3,
                                   .area = pow(10, sw_random_between(&random, -4, 1.5))};
        }
        sw_flow_solve(vessels, count, ways, way_count, GRAVITY, trial % 3 ? 0.05 : 1.0 / 240);
        double gains[1 + SW_MAX_INTERIORS] = {0};
        for (size_t i = 0; i < way_count; i++) {
            gains[1 + ways[i].inner] += ways[i].volume;
            gains[1 + ways[i].outer] -= ways[i].volume;
        }
        for (uint32_t i = 0; i < count; i++) {
            REQUIRE(gains[1 + i] <= vessels[i].room + 1e-6 &&
                        -gains[1 + i] <= vessels[i].water + 1e-6,
                    "trial %d: %g m3 is more than %g of water or %g of room", trial, gains[1 + i],
                    vessels[i].water, vessels[i].room);
        }
    }
}

static sw_extension fullest_extension(void)
{
    sw_extension extension = {
        .flood = {.density = 1025, .patched = 0x80000001, .hole_count = SW_MAX_MADE_HOLES}};
    for (int i = 0; i < SW_MAX_INTERIORS; i++) {
        extension.flood.water[i] = SW_FULL - (uint32_t)i;
        extension.flood.displaced[i] = 1 + (uint32_t)i;
    }
    for (int i = 0; i < SW_MAX_MADE_HOLES; i++) {
        extension.flood.holes[i] = (sw_hole){{1, -2, (float)i}, 0.5F, i, i - 1};
    }
    return extension;
}

static bool unpacks(const uint8_t *bytes, size_t size, sw_extension *extension)
{
    sw_reader reader = {.bytes = bytes, .size = size};
    sw_body_state state;
    return sw_body_unpack(&reader, &state, extension) && !reader.failed && reader.at == size;
}

TEST(an_extension_keeps_its_bits_and_an_empty_one_adds_no_byte)
{
    const sw_body_state state = sw_state_default(7);
    uint8_t plain[SW_STATE_MAX_BYTES], bytes[SW_BODY_MAX_BYTES];
    const size_t plain_size = sw_state_pack(&state, plain);
    ck_assert_uint_eq(sw_body_pack(&state, &(sw_extension){0}, bytes), plain_size);
    ck_assert_mem_eq(bytes, plain, plain_size);

    const sw_extension fullest = fullest_extension();
    sw_extension read;
    const size_t size = sw_body_pack(&state, &fullest, bytes);
    ck_assert_uint_eq(size, plain_size + SW_FLOOD_MAX_BYTES);
    ck_assert(unpacks(bytes, size, &read));
    ck_assert_mem_eq(&read, &fullest, sizeof read);
    for (size_t cut = 0; cut < size; cut++) {
        REQUIRE(!unpacks(bytes, cut, &read), "%zu bytes were taken", cut);
    }
}

TEST_LOOP(a_packed_extension_that_is_out_of_range_is_refused, 6)
{
    sw_extension spoilt[6];
    for (int i = 0; i < 6; i++) {
        spoilt[i] = fullest_extension();
    }
    spoilt[0].flood.density = NAN;
    spoilt[1].flood.holes[3].at[1] = INFINITY;
    spoilt[2].flood.holes[3].area = -1;
    spoilt[3].flood.holes[3].interior = SW_MAX_INTERIORS;
    spoilt[4].flood.holes[3].to = SW_MAX_INTERIORS;
    spoilt[5].flood.holes[3].to = 3;
    const sw_body_state state = sw_state_default(7);
    uint8_t bytes[SW_BODY_MAX_BYTES];
    ck_assert(!unpacks(bytes, sw_body_pack(&state, &spoilt[_i], bytes), &spoilt[_i]));
}

/* Keys of the second of two interiors, which start at column 43 of line 7. */
static const char *const mistakes[][2] = {
    {"holes: [{at: [2, -2, 0], area: 0}]", "7:74: models.it.interiors[1].holes[0].area: 0 is out"},
    {"holes: [{at: [2, -2, 0], area: 50}]", "7:74: models.it.interiors[1].holes[0].area: 50 m2 is"},
    {"holes: [{area: 1}]", "models.it.interiors[1].holes[0]"},
    {"holes: [{at: [2, -5, 0], area: 1}]",
     "7:56: models.it.interiors[1].holes[0].at: it is 3 m clear"},
    {"holes: [{at: [9, -2, 0], area: 1}]", "holes[0].at: it is 4 m outside interiors[1]"},
    {"holes: [{at: [2, 0, 0], area: 1}]", "holes[0].at: it is 2 m inside interiors[1]"},
    {"holes: [{at: [0, 0, 0], area: 1, to: bow}]", "holes[0].to: the model has no interior named"},
    {"holes: [{at: [5, 0, 0], area: 1, to: aft}]", "holes[0].at: it is 5 m outside interiors[0]"},
    {"name: aft", "7:49: models.it.interiors[1].name: interiors[0] is also \"aft\""},
    {"name: outside", "interiors[1].name: \"outside\" stands for"},
    {"fill: 20", "interiors[1].fill: 20 is out of range"},
    {"pumps: [{rate: -1}]", "interiors[1].pumps[0].rate: -1 is out of range"},
    {"pumps: [{rate: 1, at: [-1, -2, 0]}]",
     "7:65: models.it.interiors[1].pumps[0].at: it is outside"},
    {"pumps: [{rate: 1, control: bilge}]", "interiors[1].pumps[0].control"},
    {"ballast: {rate: 1, at: [1, -3, 0]}", "interiors[1].ballast.at: it is outside"},
};

TEST_LOOP(impossible_holes_and_pumps_are_refused_with_their_place,
          sizeof mistakes / sizeof *mistakes)
{
    char text[512];
    snprintf(text, sizeof text,
             "seaway: 1\nmodels:\n  it:\n    shapes: [{box: [20, 4, 8]}]\n    interiors:\n"
             "    - {name: aft, min: [-5, -2, -4], max: [0, 2, 4]}\n"
             "    - {min: [0, -2, -4], max: [5, 2, 4],  %s}\n",
             mistakes[_i][0]);
    sw_world *world = NULL;
    ASSERT_FAILS(sw_world_parse(text, strlen(text), "w.yaml", &world, &error), SW_INVALID,
                 mistakes[_i][1]);
}
