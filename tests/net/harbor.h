/* The world, and the small steps, that the tests of connections share. */
#ifndef SW_TESTS_NET_HARBOR_H
#define SW_TESTS_NET_HARBOR_H

#include "tests/support/rig.h"
#include "tests/support/test.h"

#define NEARBY ((network_conditions){.round_trip_ms = 20})
#define ROUGH                                                                                      \
    ((network_conditions){.round_trip_ms = 150,                                                    \
                          .jitter_ms = 20,                                                         \
                          .loss = 0.05,                                                            \
                          .duplication = 0.05,                                                     \
                          .reordering = 0.05})

/* An ocean with the seas "swell" and "storm", a lake, and crates named "first" and "second".
 * `more` adds top-level keys. */
sw_world *harbor_world(const char *more);

test_rig *harbor_rig(network_conditions network, bool sealed);

sw_client_def harbor_def(sw_follow follow, sw_role role, sw_player_id player);
sw_client *harbor_join(test_rig *rig, sw_follow follow, sw_role role, sw_player_id player);

sw_connection connection_of(const sw_client *client);
uint64_t refusals_of(const test_rig *rig, sw_status reason);

sw_command spawn_crate(double x, double z);
sw_command change_weather(const char *sea);

void assert_refused(sw_reply reply, sw_status status, const char *text);
void assert_done(sw_reply reply);

/* That the client has the server's items, and no more settled ticks than the server. */
void assert_same_world(const test_rig *rig, const sw_client *client);

#endif
