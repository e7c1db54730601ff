/* A match that its rules end, in a server that a game holds. */
#include "tests/net/harbor.h"
#include "tests/net/wire.h"

TEST(the_last_words_of_a_match_cross_a_lossy_link_and_its_clients_are_told_that_it_has_ended)
{
    static const char script[] = "seaway.on('tick', function(tick)\n"
                                 "  if tick >= 300 then\n"
                                 "    seaway.broadcast('result', 'a draw')\n"
                                 "    seaway.end_match('time\\nis up')\n"
                                 "    seaway.end_match('twice')\n"
                                 "  end\n"
                                 "end)\n";
    test_wire wire = {.round_trip_ms = 150, .loss = 0.05};
    sw_server_def def = sw_server_def_default();
    def.rules = test_scratch_file("game.lua", script, sizeof script - 1);
    wire_serve(&wire, def);
    sw_client *player = wire_connect(&wire, 0, SW_ROLE_PLAYER, 5, NULL);
    wire_run(&wire, 4.9);
    ck_assert_ptr_null(sw_server_match_end(wire.server));
    wire_run(&wire, 1.2);
    ck_assert_str_eq(sw_server_match_end(wire.server), "time?is up");

    sw_event message;
    ck_assert(sw_client_next_message(player, &message));
    ck_assert_str_eq(message.detail->name, "result");
    ck_assert(!sw_client_next_message(player, &message));
    ASSERT_OK(sw_server_destroy(wire.server, &error));
    wire.server = NULL;
    wire_run(&wire, 1);
    ASSERT_FAILS(sw_client_update(player, wire.now_ns, &error), SW_MATCH_ENDED, "has ended");
    wire_finish(&wire);
}
