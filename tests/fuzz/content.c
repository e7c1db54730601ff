/* Compiled content, as a server or a recording supplies it. Each input changes bytes of the items
 * of a valid world, so that it gets past the first checks. */
#include <stdlib.h>
#include <string.h>

#include "content/world.h"
#include "kernel/body/state.h"
#include "kernel/body/step.h"
#include "kernel/geometry/trace.h"
#include "tests/fuzz/fuzz.h"

/* The seed world, and a model with triangles. */
static const sw_world *sample_world(void)
{
    static const char text[] =
        "seaway: 1\nmodels: {wedge: {shapes: [{mesh: tests/fixtures/v1/wedge.obj}]}}";
    static sw_world *world;
    sw_world *meshed;
    const uint8_t *bytes;
    size_t size;
    if (world) {
        return world;
    }
    if (sw_world_load("tests/fuzz/seeds/world/everything.yaml", &world, NULL) != SW_OK ||
        sw_world_parse(text, strlen(text), NULL, &meshed, NULL) != SW_OK ||
        sw_world_export(meshed, SW_CONTENT_MODEL, "wedge", &bytes, &size, NULL) != SW_OK ||
        sw_world_add(world, bytes, size, NULL) != SW_OK) {
        abort();
    }
    sw_world_destroy(meshed);
    return world;
}

/* An edit is four bytes: the item, an offset in it and the new byte. */
static void add_edited(sw_world *world, size_t index, const uint8_t *edits, size_t size)
{
    const sw_item *item = sw_world_item(sample_world(), index);
    uint8_t *bytes = malloc(item->bundle_size);
    if (!bytes) {
        return;
    }
    memcpy(bytes, item->bundle, item->bundle_size);
    for (size_t at = 0; at + 4 <= size; at += 4) {
        if (edits[at] % sw_world_item_count(sample_world()) == index) {
            bytes[sw_load_uint(edits + at + 1, 2) % item->bundle_size] = edits[at + 3];
        }
    }
    sw_world_add(world, bytes, item->bundle_size, NULL);
    if (item->bundle_size != item->size) { /* the same model, perhaps with other triangles */
        sw_world_add(world, item->bundle, item->bundle_size, NULL);
    }
    free(bytes);
}

static void use(const sw_world *world)
{
    const sw_step step = {sw_world_water(world), sw_world_settings(world), 700};
    sw_sample samples[2];
    sw_hit hit;
    const sw_time time = {.tick = step.tick};
    sw_water_points(step.water, time, 0, (double[]){1, 9, 1, -60, -1, 30}, 2, samples);
    sw_water_raycast(step.water, time, 0, (double[]){-9, 12, 2, 30, -8, 3}, 1, &hit);
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        if (item->kind == SW_ITEM_MODEL) {
            const sw_body_state from = sw_state_default(item->id);
            const sw_extension extension = sw_extension_default(item->value);
            sw_body_state to;
            sw_step_report report;
            sw_step_bodies(&step,
                           &(sw_step_job){.model = item->value,
                                          .from = &from,
                                          .to = &to,
                                          .report = &report,
                                          .extension = &extension},
                           1);
            sw_trace_model(item->value, (sw_trace_ray){{0.1, 0.1, 0.1}, {0, -1, 0}});
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_world *world = sw_world_create();
    for (size_t i = 0; i < sw_world_item_count(sample_world()); i++) {
        add_edited(world, i, data, size);
    }
    sw_world_add(world, data, size, NULL);
    if (sw_world_commit(world, NULL) == SW_OK) {
        use(world);
    }
    sw_world_destroy(world);
    return 0;
}
