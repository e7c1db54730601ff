/* The harpoon game as a server of its own, beside seawayd. It keeps all its state in values, and
 * takes one event at a time: the feed holds the rest back meanwhile. See README.md. */
#include "harpoon.h"
#include <poll.h>

static sw_client *client;
static sw_error error;

static void require(sw_status status)
{
    if (status != SW_OK) {
        fprintf(stderr, "%s\n", error.message);
        sw_client_destroy(client);
        exit(1);
    }
}

static void update(void)
{
    poll(&(struct pollfd){sw_client_socket(client), POLLIN, 0}, 1, 2);
    require(sw_client_update(client, now_ns(), &error));
}

/* Only one request is ever on its way, so the next reply is its own. */
static sw_status await(sw_reply *reply)
{
    while (!sw_client_next_reply(client, reply)) {
        update();
    }
    return reply->error.status;
}

/* What a stopping daemon refuses is given again, and waits in the client until it is back. */
static bool give(sw_command command, sw_reply *reply)
{
    do {
        require(sw_client_command(client, &command, 0, NULL, &error));
    } while (await(reply) == SW_SHUTDOWN);
    if (reply->error.status != SW_OK) {
        fprintf(stderr, "%s\n", reply->error.message);
    }
    return reply->error.status == SW_OK;
}

static bool ask(const sw_query *query, sw_reply *reply)
{
    require(sw_client_query(client, query, NULL, &error));
    return await(reply) == SW_OK;
}

/* One that is missing has SW_VALUE_NONE, and reads as 0. */
static sw_value get(sw_holder_kind holder, uint64_t id, const char *name)
{
    sw_value value;
    sw_client_value(client, holder, id, name, &value);
    return value;
}

/* A value may arrive after its command's reply, and the next event must see it. The wait is bounded
 * because its body may go meanwhile. */
static void set(sw_holder_kind holder, uint64_t id, const char *name, double number)
{
    sw_reply reply;
    if (give(set_number(holder, id, name, number), &reply)) {
        const uint64_t deadline = now_ns() + 2000000000;
        while (get(holder, id, name).number != number && now_ns() < deadline) {
            update();
        }
    }
}

static void on_join(sw_player_id player)
{
    sw_query find = sw_query_default(SW_QUERY_BODY);
    name_boat(find.name, player);
    sw_reply reply;
    sw_body_id boat;
    if (ask(&find, &reply)) {
        boat = ((const sw_inspection *)reply.answers)->id;
    } else {
        /* If the daemon has gone, the player will join again when it is back. */
        const double berth = get(SW_HOLDER_WORLD, 0, "boats").number;
        if (reply.error.status != SW_NOT_FOUND || !give(spawn_boat(player, berth), &reply)) {
            return;
        }
        boat = reply.id;
        set(SW_HOLDER_WORLD, 0, "boats", berth + 1);
    }
    require(sw_client_grant(client, player, boat, SW_GRANT_STEER, NULL, &error));
    await(&reply);
}

static void on_message(const sw_event_detail *message)
{
    const sw_body_id towed = (sw_body_id)get(SW_HOLDER_PLAYER, message->player, "prize").number;
    sw_query find = as_seen(SW_QUERY_BODY, message), ray = as_seen(SW_QUERY_RAYS, message);
    name_boat(find.name, message->player);
    sw_reply reply;
    double aim[3], path[6];
    if (!read_aim(message, aim) || get(SW_HOLDER_BODY, towed, "health").type != SW_VALUE_NONE ||
        !ask(&find, &reply)) {
        return;
    }
    const sw_inspection *boat = reply.answers;
    ray.body = boat->id;
    ray.numbers = path;
    ray.count = 1;
    ray.details = true;
    if (!flight(boat->state.position, aim, path) || !ask(&ray, &reply)) {
        return;
    }
    const sw_hit *hit = reply.answers;
    const sw_body_id prize = hit->body; /* the answer lasts only until the next reply */
    const sw_value health = get(SW_HOLDER_BODY, prize, "health");
    if (health.type == SW_VALUE_NUMBER && give(tie_rope(ray.body, hit), &reply)) {
        give(on_body(SW_COMMAND_CONTROLS, prize), &reply);
        set(SW_HOLDER_PLAYER, message->player, "prize", (double)prize);
        set(SW_HOLDER_BODY, prize, "hunter", (double)message->player);
        set(SW_HOLDER_BODY, prize, "health", fmax(health.number - DAMAGE, 0));
    }
}

/* The goal is the world's only sensor. */
static void on_goal(sw_body_id prize)
{
    const sw_player_id hunter = (sw_player_id)get(SW_HOLDER_BODY, prize, "hunter").number;
    const double worth = get(SW_HOLDER_BODY, prize, "health").number;
    sw_reply reply;
    if (hunter != 0 && give(on_body(SW_COMMAND_REMOVE, prize), &reply)) {
        set(SW_HOLDER_PLAYER, hunter, "score",
            get(SW_HOLDER_PLAYER, hunter, "score").number + worth);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s HOST:PORT\n", argv[0]);
        return 2;
    }
    sw_client_def def = sw_client_def_default();
    def.server = argv[1];
    def.token = getenv("SEAWAY_TOKEN");
    def.follow = SW_FOLLOW_NOTHING;
    def.values = SW_VALUES_ALL;
    require(sw_client_create(&def, &client, &error));
    const uint64_t kinds = SW_EVENT_BIT(SW_EVENT_JOIN) | SW_EVENT_BIT(SW_EVENT_MESSAGE) |
                           SW_EVENT_BIT(SW_EVENT_SENSOR_ENTER);
    require(sw_client_subscribe(client, kinds, NULL, &error));
    for (;;) {
        sw_event event;
        if (!sw_client_values_ready(client) || !sw_client_next_feed_event(client, &event)) {
            update();
        } else if (event.kind == SW_EVENT_JOIN && event.detail->role == SW_ROLE_PLAYER) {
            on_join(event.detail->player);
        } else if (event.kind == SW_EVENT_MESSAGE) {
            on_message(event.detail);
        } else if (event.kind == SW_EVENT_SENSOR_ENTER) {
            on_goal(event.other);
        }
    }
}
