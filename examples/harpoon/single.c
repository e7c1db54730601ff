/* The harpoon game and Seaway's server in one process. See README.md. */
#include "harpoon.h"
#include <poll.h>
#include <seaway/server.h>
#include <signal.h>

static sw_server *server;
static volatile sig_atomic_t stopping;
static bool commands_wait; /* for the next tick; a stop would lose them */

/* The simulation shows a value from the next tick, but this tick's later events must see it too.
 * A tick sets at most three for each player. */
static sw_value unapplied[3 * 1024];
static size_t unapplied_count;

static void give(sw_command command)
{
    commands_wait = true;
    sw_error error;
    if (sw_server_command(server, &command, 0, NULL, &error) != SW_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
}

static void set(sw_holder_kind holder, uint64_t id, const char *name, double number)
{
    const sw_command command = set_number(holder, id, name, number);
    if (unapplied_count < sizeof unapplied / sizeof *unapplied) {
        unapplied[unapplied_count++] = command.as.set_value;
    }
    give(command);
}

/* One that is missing has SW_VALUE_NONE, and reads as 0. */
static sw_value get(sw_holder_kind holder, uint64_t id, const char *name)
{
    for (size_t i = unapplied_count; i-- > 0;) {
        const sw_value *value = &unapplied[i];
        if (value->holder == holder && value->id == id && strcmp(value->name, name) == 0) {
            return *value;
        }
    }
    sw_value value;
    sw_sim_value(sw_server_sim(server), holder, id, name, &value);
    return value;
}

static void on_join(sw_player_id player, uint64_t tick)
{
    char name[SW_NAME_SIZE];
    name_boat(name, player);
    const sw_body_id boat = sw_sim_find_body(sw_server_sim(server), name);
    if (boat != 0) {
        sw_server_grant(server, player, boat, SW_GRANT_STEER, NULL);
    } else if (get(SW_HOLDER_PLAYER, player, "launched").number != (double)tick) {
        const double berth = get(SW_HOLDER_WORLD, 0, "boats").number;
        give(spawn_boat(player, berth));
        set(SW_HOLDER_WORLD, 0, "boats", berth + 1);
        set(SW_HOLDER_PLAYER, player, "launched", (double)tick); /* it may join twice in a tick */
    }
}

/* A new boat's name says whose it is. */
static void on_result(const sw_result *result)
{
    sw_body boat;
    if (result->error.status != SW_OK) {
        fprintf(stderr, "%s\n", result->error.message);
    } else if (sw_sim_body(sw_server_sim(server), result->id, &boat, NULL) == SW_OK &&
               strncmp(boat.name, "boat-", 5) == 0) {
        sw_server_grant(server, strtoull(boat.name + 5, NULL, 10), boat.id, SW_GRANT_STEER, NULL);
    }
}

static void on_message(const sw_event_detail *message)
{
    const sw_body_id towed = (sw_body_id)get(SW_HOLDER_PLAYER, message->player, "prize").number;
    sw_query find = as_seen(SW_QUERY_BODY, message), ray = as_seen(SW_QUERY_RAYS, message);
    name_boat(find.name, message->player);
    sw_reply reply;
    double aim[3], path[6];
    if (!read_aim(message, aim) || get(SW_HOLDER_BODY, towed, "health").type != SW_VALUE_NONE ||
        sw_server_query(server, &find, &reply, NULL) != SW_OK) {
        return;
    }
    const sw_inspection *boat = reply.answers;
    ray.body = boat->id;
    ray.numbers = path;
    ray.count = 1;
    ray.details = true;
    if (!flight(boat->state.position, aim, path) ||
        sw_server_query(server, &ray, &reply, NULL) != SW_OK) {
        return;
    }
    const sw_hit *hit = reply.answers;
    const sw_value health = get(SW_HOLDER_BODY, hit->body, "health");
    if (health.type == SW_VALUE_NUMBER) {
        give(tie_rope(ray.body, hit));
        give(on_body(SW_COMMAND_CONTROLS, hit->body));
        set(SW_HOLDER_PLAYER, message->player, "prize", (double)hit->body);
        set(SW_HOLDER_BODY, hit->body, "hunter", (double)message->player);
        set(SW_HOLDER_BODY, hit->body, "health", fmax(health.number - DAMAGE, 0));
    }
}

/* The goal is the world's only sensor. */
static void on_goal(sw_body_id prize)
{
    const sw_player_id hunter = (sw_player_id)get(SW_HOLDER_BODY, prize, "hunter").number;
    const double worth = get(SW_HOLDER_BODY, prize, "health").number;
    if (hunter != 0) {
        give(on_body(SW_COMMAND_REMOVE, prize));
        set(SW_HOLDER_PLAYER, hunter, "score",
            get(SW_HOLDER_PLAYER, hunter, "score").number + worth);
    }
}

static void on_tick(void *user, sw_server *self)
{
    (void)user;
    unapplied_count = 0;
    commands_wait = false;
    size_t count;
    const sw_result *results = sw_server_results(self, &count);
    for (size_t i = 0; i < count; i++) {
        on_result(&results[i]);
    }
    const sw_event *events = sw_server_events(self, &count);
    for (size_t i = 0; i < count; i++) {
        const sw_event *event = &events[i];
        if (event->kind == SW_EVENT_JOIN && event->detail->role == SW_ROLE_PLAYER) {
            on_join(event->detail->player, event->tick);
        } else if (event->kind == SW_EVENT_MESSAGE) {
            on_message(event->detail);
        } else if (event->kind == SW_EVENT_SENSOR_ENTER) {
            on_goal(event->other);
        }
    }
}

static void stop(int number)
{
    stopping = number;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "usage: %s WORLD RECORDING HOST:PORT\n", argv[0]);
        return 2;
    }
    sw_server_def def = sw_server_def_default();
    def.world = argv[1];
    def.record = argv[2];
    def.continue_recording = true;
    def.listen = argv[3];
    def.on_tick = on_tick;
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    sw_error error;
    sw_status status = sw_server_create(&def, &server, &error);
    if (status == SW_OK) {
        printf("listening on %s\n", sw_server_address(server));
        fflush(stdout);
    }
    while (status == SW_OK && (!stopping || commands_wait)) {
        poll(&(struct pollfd){sw_server_socket(server), POLLIN, 0}, 1, 2);
        status = sw_server_update(server, now_ns(), &error);
    }
    if (sw_server_destroy(server, &error) != SW_OK || status != SW_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
