#include "bench/fleet.h"

#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/ticks.h"
#include "sim/access.h"

#define SEA "{spectrum: jonswap, height: 2, period: 6, spread: 25, choppiness: 1, count: 32}"
#define WALL_HEIGHT 16.0F

size_t fleet_count(const fleet *bodies)
{
    return (size_t)bodies->columns * (size_t)bodies->rows;
}

static float step_along(const fleet *bodies, int axis)
{
    return bodies->shape.size[axis] + bodies->gap;
}

void fleet_place(const fleet *bodies, size_t index, float at[3])
{
    const size_t column = index % (size_t)bodies->columns, row = index / (size_t)bodies->columns;
    at[0] = (float)column * step_along(bodies, 0);
    at[1] = 0.0F;
    at[2] = (float)row * step_along(bodies, 2);
}

size_t fleet_walls(const fleet *bodies, peer_box walls[FLEET_WALLS])
{
    const float *size = bodies->shape.size;
    float last[3];
    fleet_place(bodies, fleet_count(bodies) - 1, last);
    const float x = last[0], z = last[2];
    const float out_x = size[0] / 2 + bodies->gap + 0.5F, out_z = size[2] / 2 + bodies->gap + 0.5F;
    walls[0] = (peer_box){{-out_x, 0, z / 2}, {1, WALL_HEIGHT, z + size[2]}};
    walls[1] = (peer_box){{x + out_x, 0, z / 2}, {1, WALL_HEIGHT, z + size[2]}};
    walls[2] = (peer_box){{x / 2, 0, -out_z}, {x + size[0] + 2, WALL_HEIGHT, 1}};
    walls[3] = (peer_box){{x / 2, 0, z + out_z}, {x + size[0] + 2, WALL_HEIGHT, 1}};
    return bodies->penned ? FLEET_WALLS : 0;
}

static void write_vector(FILE *yaml, const char *before, const float v[3])
{
    fprintf(yaml, "%s[%g, %g, %g]", before, v[0], v[1], v[2]);
}

static void write_shape(FILE *yaml, const peer_shape *shape)
{
    if (shape->point_count == 0) {
        write_vector(yaml, "box: ", shape->size);
        return;
    }
    for (size_t i = 0; i < shape->point_count; i++) {
        write_vector(yaml, i == 0 ? "convex: [" : ", ", shape->points[i]);
    }
    fputs("]", yaml);
}

sw_sim *fleet_sim(const fleet *bodies, const char *model_keys)
{
    peer_box walls[FLEET_WALLS];
    const size_t wall_count = fleet_walls(bodies, walls);
    char *text = NULL;
    size_t size = 0;
    FILE *yaml = open_memstream(&text, &size);
    fputs("models:\n  floater: {shapes: [{", yaml);
    write_shape(yaml, &bodies->shape);
    fprintf(yaml, "}], density: 0.5%s}\n", model_keys);
    for (size_t i = 0; i < wall_count; i++) {
        fprintf(yaml, "  wall%zu: ", i);
        write_vector(yaml, "{shapes: [{box: ", walls[i].size);
        fputs("}]}\n", yaml);
    }
    fprintf(yaml, "bodies:\n- {model: floater, grid: {count: [%d, 1, %d], step: [%g, 0, %g]}}\n",
            bodies->columns, bodies->rows, step_along(bodies, 0), step_along(bodies, 2));
    for (size_t i = 0; i < wall_count; i++) {
        fprintf(yaml, "- {model: wall%zu, motion: static", i);
        write_vector(yaml, ", at: ", walls[i].at);
        fputs("}\n", yaml);
    }
    fclose(yaml);
    sw_world *world = bench_world(
        "seas: {swell: " SEA "}\nwater: [{name: ocean, kind: ocean, sea: swell}]\n%s", text);
    free(text);
    return bench_sim(world, 1);
}

static double mean_over_bodies(const sw_sim *sim,
                               double (*value)(const sw_sim *sim, const sw_body *body))
{
    double sum = 0.0, count = 0.0;
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        if (body.state.motion == SW_MOTION_DYNAMIC) {
            sum += value(sim, &body);
            count++;
        }
    }
    return sum / count;
}

static double freeboard_of(const sw_sim *sim, const sw_body *body)
{
    const sw_model *model = sw_sim_table(sim).slots[SW_SLOT_OF(body->id)].model;
    const sw_v3 centre = sw_body_centre(model, &body->state);
    sw_sample water;
    sw_water_columns(sw_world_water(sw_sim_world(sim)), (sw_time){.tick = sw_sim_tick(sim)}, 0,
                     (const double[2]){centre.x, centre.z}, 1, &water);
    return centre.y - water.height;
}

static double is_touching(const sw_sim *sim, const sw_body *body)
{
    return sw_sim_table(sim).slots[SW_SLOT_OF(body->id)].touching;
}

double fleet_freeboard(const sw_sim *sim)
{
    return mean_over_bodies(sim, freeboard_of);
}

double fleet_touching(const sw_sim *sim)
{
    return mean_over_bodies(sim, is_touching);
}

void fleet_require_afloat(const char *engine, double freeboard)
{
    if (!(fabs(freeboard) < 0.5)) {
        fprintf(stderr, "%s's bodies lie %g m from the surface on average\n", engine, freeboard);
        exit(EXIT_FAILURE);
    }
}
