/* A scripted player of examples/harpoon: `harpoon_player HOST:PORT`. It sends malformed shots, then
 * true ones until it has a rope. Once it has had to join again, it tows until it scores. It prints
 * what it sees as JSON lines. */
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <seaway/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PLAYER = 7, PATIENCE_S = 100 };

static sw_client *client;
static sw_replica *replica;
static sw_error error;
static size_t unanswered;

static void require(sw_status status)
{
    if (status != SW_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void frame(const char *awaited)
{
    static time_t first;
    poll(NULL, 0, 8);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    first = first != 0 ? first : now.tv_sec;
    if (now.tv_sec - first > PATIENCE_S) {
        fprintf(stderr, "gave up waiting for %s\n", awaited);
        exit(1);
    }
    const uint64_t now_ns = (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
    require(sw_client_update(client, now_ns, &error));
    for (sw_reply reply; sw_client_next_reply(client, &reply);) {
        unanswered -= reply.ticket != 0;
    }
}

static bool find_boat(sw_drawn_body *boat)
{
    size_t count;
    const sw_body_id *boats = sw_client_steerable(client, &count);
    return count == 1 && sw_replica_ready(replica) && sw_replica_body(replica, boats[0], boat);
}

static bool find_rope(sw_drawn_joint *rope)
{
    size_t cursor = 0;
    return sw_replica_next_joint(replica, &cursor, rope);
}

static double value_of(sw_holder_kind holder, uint64_t id, const char *name)
{
    sw_value value;
    sw_client_value(client, holder, id, name, &value);
    return value.number;
}

static void send_message(const char *name, const char *data, int size)
{
    const sw_game_message message = {sizeof message, .name = name, .data = data,
                                     .data_size = (size_t)size};
    require(sw_client_send(client, &message, NULL, &error));
    unanswered++;
}

static int write_aim(char text[128], const sw_drawn_body *prize)
{
    const double *at = prize->position;
    return snprintf(text, 128, "%.4f %.4f %.4f", at[0], at[1] + 0.1, at[2]);
}

/* Some of these would hit if the game took them. */
static void send_malformed(const sw_drawn_body *prize)
{
    static const char *const texts[] = {"",           "1 2",         "nan nan nan", "1e999 0 0",
                                        "0 -1e308 0", "\xff\x1b %s", "a b c"};
    char text[128];
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        send_message("fire", text, snprintf(text, sizeof text, "%s", texts[i]));
    }
    const int size = write_aim(text, prize);
    send_message("fired", text, size);
    send_message("fire", text, size + 1);
    text[size] = 'x';
    send_message("fire", text, size + 1);
    /* Last, since what waits behind it would come too late to hit. */
    static const char zeros[SW_MAX_MESSAGE_DATA];
    send_message("fire", zeros, sizeof zeros);
}

/* In m/s, across the line of sight. */
static double crossing_speed(const sw_drawn_body *boat, const sw_drawn_body *prize)
{
    const double x = prize->position[0] - boat->position[0];
    const double z = prize->position[2] - boat->position[2];
    const float *velocity = prize->body.state.velocity;
    return fabs(x * velocity[2] - z * velocity[0]) / hypot(x, z);
}

static void shoot(sw_body_id target)
{
    sw_drawn_body boat, prize;
    sw_drawn_joint rope;
    for (uint64_t loaded = 0; !find_rope(&rope); frame("a rope")) {
        const uint64_t tick = sw_replica_render_time(replica).tick;
        if (unanswered == 0 && tick >= loaded && find_boat(&boat) &&
            sw_replica_body(replica, target, &prize) && crossing_speed(&boat, &prize) > 3) {
            char text[128];
            const int size = write_aim(text, &prize);
            send_message("fire", text, size);
            send_message("fire", text, size); /* a boat has only one harpoon */
            loaded = tick + 45;
        }
    }
}

int main(int argc, char **argv)
{
    sw_client_def def = sw_client_def_default();
    def.server = argv[argc - 1];
    def.follow = SW_FOLLOW_BODIES;
    def.role = SW_ROLE_PLAYER;
    def.player = PLAYER;
    require(sw_client_create(&def, &client, &error));
    replica = sw_client_replica(client);
    setvbuf(stdout, NULL, _IOLBF, 0);

    sw_drawn_body boat, prize;
    while (!find_boat(&boat) || !sw_client_values_ready(client) ||
           !sw_replica_body(replica, sw_replica_find_body(replica, "prize-1"), &prize)) {
        frame("a boat");
    }
    const sw_body_id target = prize.body.id;
    const double health = value_of(SW_HOLDER_BODY, target, "health");
    printf("{\"boat\": %" PRIu64 ", \"prize\": %" PRIu64 ", \"health\": %g}\n", boat.body.id,
           target, health);

    send_malformed(&prize);
    shoot(target);
    sw_drawn_joint rope;
    while (value_of(SW_HOLDER_BODY, target, "health") == health || !find_rope(&rope) ||
           !sw_replica_body(replica, target, &prize)) {
        frame("damage");
    }
    sw_connection connection;
    sw_client_connection(client, &connection);
    const double *end = rope.ends[1], *at = prize.position;
    const float *turn = prize.rotation;
    printf("{\"between\": [%" PRIu64 ", %" PRIu64 "], \"end\": [%f, %f, %f], "
           "\"position\": [%f, %f, %f], \"rotation\": [%f, %f, %f, %f]}\n",
           rope.bodies[0], rope.bodies[1], end[0], end[1], end[2], at[0], at[1], at[2], turn[0],
           turn[1], turn[2], turn[3]);

    for (const uint64_t epoch = connection.epoch;
         connection.epoch == epoch || !sw_client_values_ready(client) || !find_boat(&boat);) {
        frame("a restart");
        sw_client_connection(client, &connection);
    }
    printf("{\"boat\": %" PRIu64 ", \"health\": %g, \"score\": %g}\n", boat.body.id,
           value_of(SW_HOLDER_BODY, target, "health"), value_of(SW_HOLDER_PLAYER, PLAYER, "score"));

    while (value_of(SW_HOLDER_PLAYER, PLAYER, "score") == 0 || find_rope(&rope)) {
        if (find_boat(&boat)) {
            /* Full ahead along +x. A turn to starboard is negative about y. */
            sw_controls controls = {{[SW_AXIS_THROTTLE] = SW_AXIS_FULL}};
            const double error_y = 2 * boat.rotation[1] * boat.rotation[3];
            controls.axes[SW_AXIS_RUDDER] = (int8_t)(SW_AXIS_FULL * error_y);
            require(sw_replica_steer(replica, boat.body.id, &controls, &error));
        }
        frame("a score");
    }
    printf("{\"score\": %g}\n", value_of(SW_HOLDER_PLAYER, PLAYER, "score"));
    sw_client_destroy(client);
    return 0;
}
