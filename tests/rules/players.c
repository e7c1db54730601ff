/* Rules in a server, with players on a slow and lossy link. */

#include <stdio.h>
#include <stdlib.h>

#include "client/client.h"
#include "content/file.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

static test_rig *start(const char *script, size_t size)
{
    test_scratch_file("game.lua", script, size);
    test_rig *rig =
        rig_create(test_world("rules: game.lua\n"
                              "water: [{name: sea, kind: ocean}]\n"
                              "models: {boat: {shapes: [{box: [4, 1, 2]}], density: 0.3}}\n"
                              "bodies: [{model: boat, name: prey, at: [30, 0.2, 10]}]\n"),
                   (rig_def){.seed = 1, .sealed = true, .network = NETWORK_POOR});
    ASSERT_OK(sw_server_load_rules(rig->server, NULL, &error));
    return rig;
}

static sw_client *join_as_player(test_rig *rig)
{
    sw_client_def def = sw_client_def_default();
    def.role = SW_ROLE_PLAYER;
    return rig_join(rig, &def);
}

TEST(no_spawn_takes_a_reserved_id_even_if_its_command_is_refused)
{
    static const char script[] =
        "seaway.on('tick', function()\n"
        "  seaway.set_world('lost', seaway.spawn{model = 'boat', water = 'none'})\n"
        "  seaway.set_world('made', seaway.spawn{model = 'boat', motion = 'disabled'})\n"
        "end)";
    test_rig *rig = start(script, strlen(script));
    for (int i = 0; i < 5; i++) {
        rig_tick(rig);
        sw_value lost, made;
        sw_command spawn = sw_command_default(SW_COMMAND_SPAWN);
        strcpy(spawn.as.spawn.model, "boat");
        spawn.as.spawn.motion = SW_MOTION_DISABLED;
        ASSERT_OK(sw_server_command(rig->server, &spawn, 0, NULL, &error));
        rig_tick(rig);
        size_t count;
        const sw_result *result = sw_server_results(rig->server, &count);
        ck_assert(sw_sim_value(rig->sim, SW_HOLDER_WORLD, 0, "lost", &lost));
        ck_assert(sw_sim_value(rig->sim, SW_HOLDER_WORLD, 0, "made", &made));
        ck_assert(count == 1 && result->error.status == SW_OK &&
                  result->id != (uint64_t)made.number);
        sw_body body;
        ASSERT_OK(sw_sim_body(rig->sim, (uint64_t)made.number, &body, &error));
        ASSERT_FAILS(sw_sim_body(rig->sim, (uint64_t)lost.number, &body, &error), SW_NOT_FOUND, "");
    }
    rig_destroy(rig);
}

TEST(the_manuals_game_gives_a_player_a_boat_and_a_harpoon)
{
    uint8_t *page;
    size_t size;
    ASSERT_OK(sw_file_read(test_source_path("docs/rules.md"), 1 << 20, &page, &size, &error));
    const char *boats = strstr((const char *)page, "```lua\n") + strlen("```lua\n");
    const char *harpoon = strstr(boats, "seaway.on(\"message\"");
    char script[4096];
    snprintf(script, sizeof script, "%.*s%.*s", (int)(strstr(boats, "```") - boats), boats,
             (int)(strstr(harpoon, "```") - harpoon), harpoon);
    test_rig *rig = start(script, strlen(script));
    free(page);
    sw_client *client = join_as_player(rig);
    rig_run(rig, 4.0);
    sw_value boat;
    ck_assert(sw_sim_next_value(rig->sim, SW_HOLDER_PLAYER, SW_EVERY_HOLDER, &(size_t){0}, &boat));
    sw_command steer = sw_command_default(SW_COMMAND_CONTROLS);
    steer.body = (sw_body_id)boat.number;
    ck_assert_int_eq(rig_command(rig, client, &steer).error.status, SW_OK);
    const sw_game_message fire = {.size = sizeof fire, .name = "fire"};
    ASSERT_OK(sw_client_send(client, &fire, NULL, &error));
    rig_run(rig, 2.0);
    sw_value health;
    sw_joint rope;
    const sw_body_id prey = sw_sim_find_body(rig->sim, "prey");
    ck_assert(sw_sim_value(rig->sim, SW_HOLDER_BODY, prey, "health", &health) &&
              health.number == 75);
    ck_assert(sw_sim_next_joint(rig->sim, &(size_t){0}, &rope) && rope.bodies[1] == prey);
    ck_assert(rope.length < 25.0F); /* it was 26 m, and the winch has begun */
    sw_event struck;
    ck_assert(sw_client_next_message(client, &struck) &&
              strcmp(struck.detail->name, "struck") == 0);
    ck_assert_uint_eq(sw_server_statistics(rig->server).rules.errors, 0);
    rig_destroy(rig);
}

TEST(a_player_cannot_reload_the_rules)
{
    test_rig *rig = start("", 0);
    sw_client *client = join_as_player(rig);
    uint64_t ticket;
    ASSERT_OK(sw_client_reload_rules(client, &ticket, &error));
    ck_assert_int_eq(rig_wait(rig, client, ticket).error.status, SW_FORBIDDEN);
    rig_destroy(rig);
}
