/* Inputs into a view. Each is a length byte and then that many bytes; a tick passes after each. */
#include <stdlib.h>
#include <string.h>

#include "server/replication/replication.h"
#include "tests/fuzz/fuzz.h"

static const char world_text[] =
    "seaway: 1\n"
    "water: [{name: sea, kind: ocean}]\n"
    "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
    "bodies:\n"
    "  - {name: deck, model: crate, at: [0, 1, 0]}\n"
    "  - {model: crate, at: [0, 2, 0], carrier: deck}\n"
    "  - {model: crate, at: [20, 1, 0], grid: {count: [4, 1, 1], step: 40}}\n";

enum { MAX_TICKS = 48 };

static void pass_controls(sw_sim *sim, sw_view *view, const sw_view_controls *controls)
{
    for (uint32_t i = 0; i < controls->count; i++) {
        sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
        command.body = controls->changes[i].body;
        command.tick = controls->changes[i].tick;
        command.as.controls = controls->changes[i].controls;
        if (sw_sim_command(sim, &command, NULL, NULL) == SW_TOO_LATE) {
            abort();
        }
        sw_view_steer(view, command.body, true, NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_world *world;
    sw_sim *sim;
    sw_replicator *replicator;
    sw_view *view;
    const sw_view_options options = {.plain = size % 2,
                                     .touches = true,
                                     .compact = size % 7 > 2,
                                     .gear = size % 3 != 0,
                                     .radius = 90,
                                     .max_predicted = (uint32_t)size % 5};
    if (sw_world_parse(world_text, strlen(world_text), "fuzz.yaml", &world, NULL) != SW_OK ||
        sw_sim_create(world, NULL, &sim, NULL) != SW_OK ||
        sw_replicator_create(sim, &replicator, NULL) != SW_OK ||
        sw_view_create(replicator, &options, &view, NULL) != SW_OK) {
        abort();
    }
    for (size_t at = 0, tick = 0; at < size && tick < MAX_TICKS; tick++) {
        const size_t length = data[at] < size - at ? data[at] : size - at - 1;
        sw_view_controls controls;
        sw_view_read(view, tick * 100000000, data + at + 1, length, &controls, NULL);
        at += 1 + length;
        pass_controls(sim, view, &controls);
        sw_sim_step(sim, NULL);
        sw_replicator_update(replicator, NULL);
        uint8_t snapshot[SW_MIN_DATAGRAM];
        sw_view_write(view, tick * 100000000, snapshot, sizeof snapshot);
        sw_time seen;
        if (sw_view_seen(view, 0, &seen) && seen.tick > sw_sim_tick(sim)) {
            abort();
        }
    }
    sw_view_destroy(view);
    sw_replicator_destroy(replicator);
    sw_sim_destroy(sim);
    return 0;
}
