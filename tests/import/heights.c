#include "tests/import/heights.h"

#include <stdio.h>

#include "content/world.h"

static sw_world *latest;

sw_status load_terrain(const char *path, const char *keys, sw_error *error)
{
    char text[4096];
    snprintf(text, sizeof text,
             "seaway: 1\nterrain: {heightmap: '%s', min: [0, 0, 0], max: [10, 5, 6], %s}", path,
             keys);
    sw_world_destroy(latest);
    latest = NULL;
    return sw_world_parse(text, strlen(text), "world.yaml", &latest, error);
}

const sw_terrain *terrain_of(const char *path, const char *keys)
{
    ASSERT_OK(load_terrain(path, keys, &error));
    return sw_world_terrain(latest);
}

bool warned(const char *text)
{
    return sw_world_warning(latest, 0) && strstr(sw_world_warning(latest, 0), text);
}

double height_of(const sw_terrain *terrain, uint32_t column, uint32_t row)
{
    const double share =
        (double)terrain->samples[row * terrain->columns + column] / terrain->full_scale;
    return terrain->min[1] + share * (terrain->max[1] - terrain->min[1]);
}
