/* A game's own server runs the world without the daemon: load, command, step, query, events and
 * record.
 *
 *   cc embed.c $(pkg-config --cflags --libs seaway-sim) -o embed
 *   ./embed session.swr && seaway replay verify session.swr */
#include <inttypes.h>
#include <seaway/record.h>
#include <seaway/sim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char level[] = "seaway: 1\n"
                            "seas: {swell: {spectrum: jonswap, height: 1, period: 6}}\n"
                            "water: [{name: ocean, kind: ocean, sea: swell}]\n"
                            "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n";

static sw_error error;

static void check(sw_status status)
{
    if (status != SW_OK) {
        fprintf(stderr, "%s: %s\n", sw_status_name(status), error.message);
        exit(1);
    }
}

/* A command takes effect in the next step, which gives its result. */
static sw_body_id drop_crate(sw_sim *sim)
{
    sw_command spawn = sw_command_default(SW_COMMAND_SPAWN);
    snprintf(spawn.as.spawn.model, SW_NAME_SIZE, "crate");
    spawn.as.spawn.position[1] = 5.0;
    check(sw_sim_command(sim, &spawn, NULL, &error));
    check(sw_sim_step(sim, &error));
    size_t count;
    const sw_result *result = sw_sim_results(sim, &count);
    error = result->error;
    check(error.status);
    return result->id;
}

int main(int argc, char **argv)
{
    sw_world *world;
    sw_sim *sim;
    sw_recorder *recorder = NULL;
    check(sw_world_parse(level, strlen(level), "level", &world, &error)); /* or sw_world_load */
    check(sw_sim_create(world, NULL, &sim, &error));
    if (argc > 1) {
        check(sw_recorder_start(sim, argv[1], NULL, &recorder, &error));
    }

    const sw_body_id crate = drop_crate(sim);
    while (sw_sim_tick(sim) < 300) {
        check(sw_sim_step(sim, &error));
        size_t count;
        const sw_event *events = sw_sim_events(sim, &count);
        for (size_t i = 0; i < count; i++) {
            if (events[i].kind == SW_EVENT_SPLASH) {
                printf("splash at tick %" PRIu64 ", %.1f m/s\n", events[i].tick, events[i].speed);
            }
        }
    }

    sw_body body;
    check(sw_sim_body(sim, crate, &body, &error));
    printf("the crate is %.0f%% under water\n", 100.0 * body.flotation.submerged);

    /* A shot from above, judged as the world was a tenth of a second ago. */
    const sw_time seen = {sw_sim_tick(sim) - 6, 0};
    const double from[3] = {body.state.position[0], 10.0, body.state.position[2]};
    const double to[3] = {from[0], -10.0, from[2]};
    sw_hit hit;
    check(sw_sim_raycast(sim, seen, from, to, 0, &hit, &error));
    printf("the shot hit the %s after %.2f m\n", hit.body == crate ? "crate" : "sea", hit.distance);

    printf("tick %" PRIu64 ", hash %016" PRIx64 "\n", sw_sim_tick(sim), sw_sim_hash(sim));
    if (recorder) {
        check(sw_recorder_stop(recorder, &error));
    }
    sw_sim_destroy(sim);
    return 0;
}
