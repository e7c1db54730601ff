#include <seaway/debug.h>

#include "tests/support/test.h"

#define POND "water: [{name: pond, kind: ocean}]\n"
#define SLAB "models: {slab: {shapes: [{box: [4, 1, 2]}], density: 0.25}}\n"

typedef struct sketch {
    sw_debug_shape shapes[1024];
    size_t count;
} sketch;

static void collect(void *user, const sw_debug_shape *shape)
{
    sketch *drawn = user;
    REQUIRE(drawn->count < 1024, "too many shapes");
    drawn->shapes[drawn->count++] = *shape;
}

static sw_sim *run(sw_world *world, int ticks)
{
    sw_sim *sim = NULL;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    for (int i = 0; i < ticks; i++) {
        ASSERT_OK(sw_sim_step(sim, &error));
    }
    return sim;
}

static const sketch *draw_layers(const sw_sim *sim, uint32_t layers)
{
    static sketch drawn;
    drawn.count = 0;
    sw_debug_draw draw = sw_debug_draw_default();
    draw.layers = layers;
    draw.emit = collect;
    draw.user = &drawn;
    ASSERT_OK(sw_sim_draw(sim, &draw, &error));
    for (size_t i = 0; i < drawn.count; i++) {
        REQUIRE(drawn.shapes[i].layer & layers, "%s was not asked for", drawn.shapes[i].label);
    }
    return &drawn;
}

static const sw_debug_shape *labelled(const sketch *drawn, const char *label)
{
    for (size_t i = 0; i < drawn->count; i++) {
        if (strcmp(drawn->shapes[i].label, label) == 0) {
            return &drawn->shapes[i];
        }
    }
    ck_abort_msg("nothing is labelled %s", label);
}

TEST(a_floating_slab_shows_its_hull_its_waterline_and_balanced_forces)
{
    sw_sim *sim = run(test_world(POND SLAB "bodies: [{name: near, model: slab, at: [9, 0.25, 0]},"
                                           "{model: slab, at: [150, 0.25, 0]}]"),
                      60);
    const sketch *drawn = draw_layers(sim, SW_DEBUG_HULLS);
    ck_assert_uint_eq(drawn->count, 18); /* a box's edges, and its faces' diagonals */
    for (size_t i = 0; i < drawn->count; i++) {
        ck_assert_uint_eq(drawn->shapes[i].body, sw_sim_find_body(sim, "near"));
        ASSERT_NEAR(fabs(drawn->shapes[i].from[0] - 9), 2, 1e-3);
    }

    drawn = draw_layers(sim, SW_DEBUG_WATERLINES);
    double perimeter = 0;
    for (size_t i = 0; i < drawn->count; i++) {
        const sw_debug_shape *line = &drawn->shapes[i];
        ASSERT_NEAR(line->from[1], 0, 1e-6);
        perimeter += hypot(line->to[0] - line->from[0], line->to[2] - line->from[2]);
    }
    ASSERT_NEAR(perimeter, 12, 1e-3);

    drawn = draw_layers(sim, SW_DEBUG_FORCES);
    const sw_debug_shape *down = labelled(drawn, "gravity");
    const sw_debug_shape *up = labelled(drawn, "pressure");
    ASSERT_NEAR(down->from[1] - down->to[1], sqrt(21) / 2, 0.01);
    ASSERT_NEAR(up->to[1] - up->from[1], sqrt(21) / 2, 0.03);
    sw_sim_destroy(sim);
}

TEST(pontoons_are_drawn_wet_or_dry)
{
    sw_sim *sim = run(test_world(POND "models: {mast: {shapes: [{box: [1, 1, 1]}], mass: 100,"
                                      "pontoons: [{at: [0, 0, 0], radius: 0.5},"
                                      "{at: [0, 3, 0], radius: 0.2}]}}\n"
                                      "bodies: [{model: mast, at: [0, 0.2, 0]}]"),
                      2);
    const sketch *drawn = draw_layers(sim, SW_DEBUG_PONTOONS | SW_DEBUG_WATERLINES);
    ASSERT_NEAR(labelled(drawn, "wet")->radius, 0.5, 1e-6);
    ASSERT_NEAR(labelled(drawn, "dry")->from[1], 3.2, 0.05);
    ASSERT_NEAR(labelled(drawn, "waterline")->from[1], 0, 1e-6);
    sw_sim_destroy(sim);
}

TEST(contacts_and_joints_are_drawn_where_they_act)
{
    sw_sim *sim = run(test_world(SLAB "bodies: [{model: slab, at: [0, 0, 0], motion: static},"
                                      "{name: load, model: slab, at: [0, 1, 0]},"
                                      "{name: a, model: slab, at: [20, 0, 0], motion: static},"
                                      "{name: b, model: slab, at: [20, -2, 0]}]\n"
                                      "joints: [{kind: ball, between: [a, b], at: [20, -1, 0]}]"),
                      30);
    const sketch *drawn = draw_layers(sim, SW_DEBUG_CONTACTS | SW_DEBUG_JOINTS);
    const sw_debug_shape *contact = labelled(drawn, "contact");
    ASSERT_NEAR(contact->from[1], 0.5, 0.05);
    ASSERT_NEAR(fabs(contact->to[1] - contact->from[1]), 0.5, 0.01);
    ASSERT_NEAR(labelled(drawn, "ball")->from[0], 20, 0.01);
    ASSERT_NEAR(labelled(drawn, "ball")->from[1], -1, 0.01);
    sw_sim_destroy(sim);
}

TEST(flow_arrows_follow_a_river_and_regions_show_their_borders)
{
    sw_sim *sim = run(test_world("regions: [{name: dock, min: [1, 2, 3], max: [4, 5, 6]}]\n"
                                 "water: [{name: creek, kind: river, path: ["
                                 "{at: [-200, 6, 0], width: 8, depth: 2, speed: 2},"
                                 "{at: [200, 6, 0], width: 8, depth: 2, speed: 2}]}]"),
                      0);
    const sketch *drawn = draw_layers(sim, SW_DEBUG_FLOW);
    ck_assert_uint_eq(drawn->count, 13); /* every 16 m, within 100 m */
    ASSERT_NEAR(drawn->shapes[0].from[1], 6, 1e-6);
    ASSERT_NEAR(drawn->shapes[0].to[0] - drawn->shapes[0].from[0], 2, 0.01);

    drawn = draw_layers(sim, SW_DEBUG_REGIONS);
    ASSERT_NEAR(labelled(drawn, "dock")->from[2], 3, 0);
    ASSERT_NEAR(labelled(drawn, "grid")->from[0], 0, 0);
    sw_sim_destroy(sim);
}

TEST(drawing_counts_its_frames_and_changes_no_hash)
{
    const char *text = POND SLAB "bodies: [{model: slab, at: [0, 1, 0], spin: [1, 2, 3]}]";
    sw_sim *watched = run(test_world("%s", text), 0);
    sw_sim *alone = run(test_world("%s", text), 40);
    static sketch drawn;
    sw_debug_draw draw = sw_debug_draw_default();
    draw.emit = collect;
    draw.user = &drawn;
    for (int i = 0; i < 40; i++) {
        drawn.count = 0;
        draw.layers = i < 30 ? SW_DEBUG_EVERYTHING : 0;
        ASSERT_OK(sw_sim_draw(watched, &draw, &error));
        ck_assert((drawn.count > 0) == (i < 30));
        ASSERT_OK(sw_sim_step(watched, &error));
    }
    draw.layers = SW_DEBUG_FLOW;
    draw.radius = NAN;
    ASSERT_FAILS(sw_sim_draw(watched, &draw, &error), SW_INVALID, "radius");
    draw.size += 8;
    ASSERT_FAILS(sw_sim_draw(watched, &draw, &error), SW_VERSION, "_default");
    ck_assert_uint_eq(draw.frames, 30);
    ck_assert_uint_eq(sw_sim_hash(watched), sw_sim_hash(alone));
    sw_sim_destroy(watched);
    sw_sim_destroy(alone);
}
