/* What a game's rules add to a tick: their calls, and the commands that they give. */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "content/script.h"
#include "rules/rules.h"

enum { PLAYERS = 64, EVENTS = 1000, TICKS = 20 };

static const char script[] =
    "local boats, bumps = {}, {}\n"
    "for player = 1, 64 do\n"
    "  boats[player] = seaway.spawn{model = 'boat', at = {10 * player, 0, 0},\n"
    "                               motion = 'disabled'}\n"
    "  seaway.set(boats[player], 'health', 1e9)\n"
    "end\n"
    "seaway.on('contact', function(hit)\n"
    "  local body = hit.body\n"
    "  bumps[body] = (bumps[body] or 0) + 1\n"
    "  if hit.impulse > 950 then seaway.set(body, 'health', seaway.get(body, 'health') - 1) end\n"
    "end)\n"
    "seaway.on('tick', function(tick)\n"
    "  for player, boat in ipairs(boats) do\n"
    "    if seaway.get(boat, 'health') > 0 then seaway.set_player(player, 'score', tick) end\n"
    "  end\n"
    "end)\n";

static void give_up(void *user, bool is_fault, const char *event, const char *text)
{
    (void)user, (void)is_fault;
    fprintf(stderr, "%s: %s\n", event, text);
    exit(1);
}

typedef struct session {
    sw_sim *sim;
    sw_rules *rules; /* NULL to step without them */
    sw_event events[EVENTS];
    sw_event_detail details[EVENTS];
} session;

static void run_ticks(void *user)
{
    session *run = user;
    for (int i = 0; i < TICKS; i++) {
        sw_error error;
        bench_require(sw_sim_step(run->sim, &error), &error);
        if (run->rules) {
            sw_rules_tick(run->rules, run->events, EVENTS);
        }
    }
}

BENCH(rules)
{
    static session run;
    sw_error error;
    sw_world *world = bench_world("water: [{name: sea, kind: ocean}]\n"
                                  "models: {boat: {shapes: [{box: [4, 1, 2]}], density: 0.5}}\n");
    bench_require(
        sw_script_set(sw_world_script(world), "bench.lua", script, strlen(script), &error), &error);
    bench_require(sw_sim_create(world, NULL, &run.sim, &error), &error);
    bench_require(
        sw_rules_create(run.sim, NULL, &(sw_rules_host){.log = give_up}, &run.rules, &error),
        &error);
    bench_require(sw_sim_step(run.sim, &error), &error);
    for (size_t i = 0; i < EVENTS; i++) {
        sw_body body;
        sw_sim_next_body(run.sim, &(size_t){i % PLAYERS}, &body);
        run.details[i] = (sw_event_detail){.size = sizeof run.details[i], .impulse = (float)i};
        run.events[i] =
            (sw_event){.kind = SW_EVENT_CONTACT, .body = body.id, .detail = &run.details[i]};
    }
    const double with = bench_best(100, run_ticks, &run);
    sw_rules_destroy(run.rules);
    run.rules = NULL;
    const double without = bench_best(100, run_ticks, &run);
    bench_report((bench_row){"Rules for 1,000 contacts and 64 players add to a tick",
                             (with - without) * 1e3 / TICKS, "ms", .at_most = 0.5});
    sw_sim_destroy(run.sim);
}
