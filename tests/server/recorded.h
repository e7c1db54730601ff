/* A server that records, with two gunboats and an admin, and the ways in which it comes back. Each
 * file that includes this has its own. */
#ifndef SW_TESTS_SERVER_RECORDED_H
#define SW_TESTS_SERVER_RECORDED_H

#include "sim/access.h"
#include "tests/net/harbor.h"
#include "tests/support/crash.h"

#define GUNBOAT                                                                                    \
    "water: [{name: ocean, kind: ocean}]\n"                                                        \
    "models:\n"                                                                                    \
    "  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}\n"                                        \
    "  gunboat: {shapes: [{box: [4, 1, 2]}], density: 0.3,\n"                                      \
    "            channels: [{name: fire, kind: button}, {name: winch}]}\n"                         \
    "bodies: [{name: boat, model: gunboat}, {name: other, model: gunboat, at: [30, 0, 0]}]\n"

enum { PLAYER = 42 };
enum { FIRE, WINCH };

/* How a server comes back. */
enum { CRASH, STOP, CRASH_INTO_NEW_FILE, RESTART_KINDS };

static test_rig *rig;
static sw_recorder *recorder;
static const char *path;
static sw_body_id boat, other;
static sw_client *admin;

static inline sw_record_def record_def(void)
{
    sw_record_def def = sw_record_def_default();
    def.checkpoint_seconds = 1;
    def.offline = true;
    return def;
}

/* As a daemon whose disk keeps up. */
static inline void run(double seconds)
{
    for (int i = 0; i < seconds * 60; i++) {
        sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
        rig_tick(rig);
    }
}

static inline sw_reply await(sw_client *client, uint64_t ticket)
{
    for (int i = 0; i < 600; i++) {
        sw_reply reply;
        while (sw_client_next_reply(client, &reply)) {
            if (reply.ticket == ticket) {
                return reply;
            }
        }
        run(0.01);
    }
    ck_abort_msg("request %d got no reply", (int)ticket);
    return (sw_reply){0};
}

static inline sw_client *connect_with(const char *token)
{
    sw_client_def def = sw_client_def_default();
    def.token = token;
    sw_client *client = rig_add(rig, &def);
    run(0.5);
    return client;
}

static inline void start(rig_def def)
{
    def.network = NEARBY;
    rig = rig_create(test_world(GUNBOAT), def);
    boat = sw_sim_find_body(rig->sim, "boat");
    other = sw_sim_find_body(rig->sim, "other");
    path = test_scratch_path("run.swr");
    const sw_record_def record = record_def();
    ASSERT_OK(sw_recorder_start(rig->sim, path, &record, &recorder, &error));
    sw_server_record_rights(rig->server, recorder);
    admin = def.match ? NULL : connect_with(NULL);
}

static inline void stop(void)
{
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    rig_destroy(rig);
}

/* A `tick` of 0 is the last. */
static inline void resume_at(const char *from, const char *into, uint64_t tick)
{
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    const sw_record_def record = record_def();
    sw_resume_def def = sw_resume_def_default();
    def.record = &record;
    def.record_path = into;
    def.from_tick = tick != 0 ? tick : SW_LAST_TICK;
    sw_sim *sim;
    ASSERT_OK(sw_sim_resume(from, &def, &sim, &recorder, &error));
    path = into ? into : from;
    rig_restart(rig, sim);
    sw_server_record_rights(rig->server, recorder);
}

static inline void resume(const char *from, const char *into)
{
    resume_at(from, into, 0);
}

/* A new file is resumed once more, so that only its first checkpoint can hold the rights. */
static inline void restart(int kind)
{
    resume(kind == STOP ? path : crash_copy(recorder, rig->sim, path),
           kind == CRASH_INTO_NEW_FILE ? test_scratch_path("new.swr") : NULL);
    if (kind == CRASH_INTO_NEW_FILE) {
        resume(crash_copy(recorder, rig->sim, path), NULL);
    }
    run(3);
}

typedef struct token_text {
    char text[SW_TOKEN_SIZE];
} token_text;

static inline token_text token_from(sw_token_def def, uint64_t lifetime)
{
    token_text token;
    def.expires = rig_now().unix_seconds + lifetime;
    ASSERT_OK(sw_token_make(rig->key, &def, token.text, &error));
    return token;
}

static inline token_text boat_token(sw_player_id player, bool reusable, uint64_t lifetime)
{
    sw_token_def def = sw_token_def_default();
    def.player = player;
    def.steers[0] = boat;
    def.reusable = reusable;
    return token_from(def, lifetime);
}

static inline sw_reply grant(sw_player_id player, sw_body_id body, uint32_t rights)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_grant(admin, player, body, rights, &ticket, &error));
    return await(admin, ticket);
}

static inline sw_reply kick(sw_client *by, sw_player_id player)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_kick(by, player, &ticket, &error));
    return await(by, ticket);
}

static inline sw_reply give(sw_client *client, sw_command command)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_command(client, &command, 0, &ticket, &error));
    return await(client, ticket);
}

static inline sw_command throttle_command(sw_body_id body, int8_t throttle)
{
    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    command.body = body;
    command.as.controls.axes[SW_AXIS_THROTTLE] = throttle;
    return command;
}

static inline bool may_steer(sw_client *client, sw_body_id body)
{
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_JOINED);
    size_t count;
    const sw_body_id *listed = sw_client_steerable(client, &count);
    const bool told = memmem(listed, count * sizeof body, &body, sizeof body);
    ck_assert_int_eq(give(client, throttle_command(body, 0)).error.status,
                     told ? SW_OK : SW_FORBIDDEN);
    return told;
}

static inline void assert_closed(sw_client *client, sw_status reason)
{
    ASSERT_FAILS(sw_client_update(client, network_now_ns(), &error), reason, "");
}

static inline int throttle_of(sw_body_id id)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(rig->sim, id, &body, &error));
    return body.state.controls.axes[SW_AXIS_THROTTLE];
}

static inline int channel_of(sw_body_id id, int channel)
{
    return sw_sim_table(rig->sim).slots[SW_SLOT_OF(id)].extension->gear.channels[channel];
}

#endif
