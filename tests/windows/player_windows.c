/* A player of world.yaml: `player HOST:PORT JOINS`, with any token in SEAWAY_TOKEN. Each time that
 * it joins, it holds its own water and bodies to the server's, steers, and prints a line of JSON.
 */
#include <winsock2.h>

#include <math.h>
#include <seaway/replica.h>
#include <seaway/ripples.h>
#include <seaway/shader.h>
#include <string.h>

#include "check.h"

enum { COLUMNS = 1001, PATIENCE_MS = 100000, STACK_BYTES = 256 << 10, PAINT = 0xA5 };

static sw_client *client;
static sw_replica *replica;
static ULONGLONG deadline;
static unsigned wakings;
static sw_time answered; /* by the last reply */

static void frame(const char *awaited)
{
    WSAPOLLFD socket = {.fd = (SOCKET)sw_client_socket(client), .events = POLLRDNORM};
    CHECK(WSAPoll(&socket, 1, 16) >= 0);
    wakings += (socket.revents & POLLRDNORM) != 0;
    const ULONGLONG now_ms = GetTickCount64();
    check_at(now_ms < deadline, __LINE__, awaited);
    REQUIRE(sw_client_update(client, now_ms * 1000000, &error));
}

#define AWAIT(condition)                                                                           \
    while (!(condition)) {                                                                         \
        frame("it gave up waiting for " #condition);                                               \
    }

static const void *ask(const sw_query *query)
{
    uint64_t ticket;
    sw_reply reply;
    REQUIRE(sw_client_query(client, query, &ticket, &error));
    AWAIT(sw_client_next_reply(client, &reply));
    error = reply.error;
    CHECK(reply.ticket == ticket && reply.error.status == SW_OK && !reply.provisional);
    answered = reply.time;
    return reply.answers;
}

static sw_body_state on_server(sw_body_id id)
{
    sw_query query = sw_query_default(SW_QUERY_BODY);
    query.body = id;
    return ((const sw_inspection *)ask(&query))->state;
}

static sw_connection connection(void)
{
    sw_connection now;
    sw_client_connection(client, &now);
    return now;
}

static sw_replica_stats statistics(void)
{
    sw_replica_stats stats;
    sw_replica_statistics(replica, &stats);
    return stats;
}

static sw_drawn_body drawn(const char *name)
{
    sw_drawn_body body;
    AWAIT(sw_replica_body(replica, sw_replica_find_body(replica, name), &body));
    return body;
}

static void compare_heights(void)
{
    static double xz[COLUMNS][2], heights[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        xz[i][0] = 0.37 * i * i;
        xz[i][1] = -1.3 * i;
    }
    sw_query query = sw_query_default(SW_QUERY_HEIGHTS);
    query.when = SW_WHEN_TIME;
    query.time = sw_replica_render_time(replica);
    query.numbers = xz[0];
    query.count = COLUMNS;
    const double *answers = ask(&query);
    sw_water_heights(sw_world_water(sw_client_world(client)), query.time, 0, xz[0], COLUMNS,
                     heights);
    CHECK(memcmp(heights, answers, sizeof heights) == 0 && fabs(heights[0] - heights[9]) > 0);
}

/* False if no frame fell on the tick that the server answered for. */
static bool compare_state(const char *name)
{
    const sw_body_state truth = on_server(drawn(name).body.id);
    AWAIT(drawn(name).tick >= answered.tick);
    const sw_drawn_body own = drawn(name);
    CHECK(own.flags & SW_DRAWN_PREDICTED);
    CHECK(own.tick != answered.tick || memcmp(&own.body.state, &truth, sizeof truth) == 0);
    return own.tick == answered.tick;
}

/* With no mismatch, the server has sent nothing of these since the client joined. */
static void compare_bodies(void)
{
    const uint64_t checks = statistics().checks;
    AWAIT(statistics().checks >= checks + 20);
    AWAIT(compare_state("crate"));
    AWAIT(compare_state("launch"));
    CHECK(statistics().mismatches == 0);
}

/* In m/s along its bow, whichever way that has swung. */
static float headway(sw_body_state state)
{
    const float *q = state.rotation;
    return state.velocity[0] * (1 - 2 * (q[1] * q[1] + q[2] * q[2])) +
           state.velocity[2] * 2 * (q[0] * q[2] - q[1] * q[3]);
}

/* The boat tows a raft, so that the client steps a joint too. */
static void steer(int8_t way)
{
    const sw_body_id boat = drawn("boat").body.id, sailor = drawn("sailor").body.id;
    const sw_controls helm = {.axes[SW_AXIS_THROTTLE] = way}, walk = {.axes[SW_AXIS_MOVE_Z] = way};
    REQUIRE(sw_replica_steer(replica, boat, &helm, &error));
    REQUIRE(sw_replica_steer(replica, sailor, &walk, &error));
    AWAIT(on_server(sailor).velocity[2] * way > SW_AXIS_FULL);
    AWAIT(headway(on_server(boat)) * way > 2 * SW_AXIS_FULL);
    AWAIT(headway(drawn("boat").body.state) * way > SW_AXIS_FULL);
    AWAIT(drawn("raft").flags & SW_DRAWN_AHEAD);
    CHECK(drawn("boat").flags & drawn("sailor").flags & SW_DRAWN_STEERED);
    REQUIRE(sw_replica_steer(replica, sailor, NULL, &error));
    REQUIRE(sw_replica_steer(replica, boat, NULL, &error));
}

static void draw(void)
{
    const sw_drawn_body barge = drawn("barge");
    const double *at = barge.position;
    const double down[6] = {at[0] + 7, at[1] + 5, at[2], at[0] + 7, at[1] - 5, at[2]};
    sw_hit hit;
    REQUIRE(sw_replica_sweep(replica, down, down + 3, 0.1F, 0, &hit, &error));
    CHECK(hit.body == barge.body.id);

    static sw_shader_uniforms uniforms;
    CHECK(sw_shader_fill(sw_world_water(sw_client_world(client)), sw_replica_render_time(replica),
                         1, (double[2]){0}, &uniforms) > 0);

    sw_ripples *ripples;
    REQUIRE(sw_ripples_create(NULL, &ripples, &error));
    sw_ripples_feed(ripples, &(sw_event){.kind = SW_EVENT_SPLASH, .speed = 5, .radius = 1}, 1);
    sw_ripples_step(ripples);
    sw_ripples_field field;
    sw_ripples_read(ripples, &field);
    CHECK(fabsf(field.heights[field.side / 2 * (field.stride + 1)]) > 0);
    sw_ripples_destroy(ripples);
}

static void play(char **argv)
{
    sw_client_def def = sw_client_def_default();
    def.server = argv[1];
    def.token = getenv("SEAWAY_TOKEN");
    def.timeout_ms = 30000;
    REQUIRE(sw_client_create(&def, &client, &error));
    replica = sw_client_replica(client);
    for (uint32_t joins = 1; joins <= strtoul(argv[2], NULL, 10); joins++) {
        deadline = GetTickCount64() + PATIENCE_MS;
        AWAIT(connection().joins >= joins && sw_replica_ready(replica));
        compare_heights();
        compare_bodies();
        draw();
        steer(joins % 2 ? SW_AXIS_FULL : -SW_AXIS_FULL);
        CHECK(wakings > 0 && statistics().snapshots_malformed == 0);
        const sw_connection now = connection();
        printf("{\"role\": %d, \"player\": %llu, \"epoch\": %llu, \"last_loss\": \"%s\"}\n",
               (int)now.role, now.player, now.epoch, sw_status_name(now.last_loss));
        fflush(stdout);
    }
    sw_client_destroy(client);
}

/* Wine gives no thread less than 1 MB, so the stack is painted and then read instead. */
static __attribute__((noinline)) uintptr_t paint_stack(void)
{
    volatile uint8_t room[2 * STACK_BYTES];
    for (size_t i = 0; i < sizeof room; i++) {
        room[i] = PAINT;
    }
    const volatile uintptr_t bottom = (uintptr_t)room;
    return bottom; // NOLINT(*StackAddressEscape, *return-stack-address)
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const volatile uint8_t *stack = (const uint8_t *)paint_stack();
    play(argv);
    size_t untouched = 0;
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    CHECK(untouched >= STACK_BYTES && untouched < 2 * STACK_BYTES - (32 << 10));
    return 0;
}
