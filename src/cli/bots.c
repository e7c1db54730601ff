#include "cli/bots.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/output.h"
#include "client/replica/driver.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

#define FRAME_RATE 30
#define FRAME_NS (SW_SECOND_NS / FRAME_RATE)
#define FINDING_NS (4ULL * SW_SECOND_NS)
#define JOINING_NS (60ULL * SW_SECOND_NS)

enum {
    HANDSHAKES_AT_ONCE = 16, /* a server takes 32 from one address */
    JOINS_AT_ONCE = 160,
    TURNS_A_FRAME = 16, /* the clients are spread over them, so the server hears a steady stream */
    MAX_OPEN_QUERIES = 16
};

typedef struct bot {
    sw_client *client; /* NULL until it has been started */
    sw_body_id body;
    double position[3];
    double queries_owed;
    uint32_t open_queries;
    bool welcomed;
    bool ready; /* it has had all its bodies */
} bot;

struct cli_bots {
    cli_bots_def def;
    cli_bots_totals past; /* and the counts that no client keeps */
    uint64_t turn, turn_ns;
    uint32_t handshaking, joining, ready;
    bot at[];
};

/* Returns how many bodies the client has in view. */
static uint32_t add_counts(sw_client *client, cli_bots_totals *totals)
{
    sw_connection connection;
    sw_client_connection(client, &connection);
    sw_replica_stats stats;
    sw_replica_statistics(sw_client_replica(client), &stats);
    totals->bytes_sent += connection.bytes_sent;
    totals->bytes_received += connection.bytes_received;
    totals->control_changes += stats.control_changes;
    totals->mismatches += stats.mismatches;
    totals->snapshots_lost += stats.snapshots_lost;
    totals->snapshots_malformed += stats.snapshots_malformed;
    return stats.bodies;
}

/* Gives the bots their even share of the body that is so far through a list of `count`. Only the
 * first of them steers it. */
static void share_body(cli_bots *bots, uint64_t index, uint64_t count, sw_body_id id,
                       const double position[3])
{
    const uint64_t clients = bots->def.clients;
    const uint64_t first = (index * clients + count - 1) / count;
    for (uint64_t i = first; i < clients && i * count / clients == index; i++) {
        bots->at[i].body = i == first ? id : 0;
        memcpy(bots->at[i].position, position, sizeof bots->at[i].position);
    }
}

static void share_drawn_bodies(cli_bots *bots, const sw_replica *replica)
{
    sw_drawn_body drawn;
    uint64_t count = 0;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &drawn);) {
        count++;
    }
    uint64_t index = 0;
    for (size_t cursor = 0; index < count && sw_replica_next_body(replica, &cursor, &drawn);) {
        share_body(bots, index++, count, drawn.body.id, drawn.position);
    }
}

/* False if the server will not list them for this client. */
static bool share_listed_bodies(cli_bots *bots, sw_client *client)
{
    const sw_query query = sw_query_default(SW_QUERY_BODIES);
    sw_reply reply;
    sw_error refusal;
    if (cli_remote_ask(client, &query, &reply, &refusal) != SW_OK) {
        return false;
    }
    const sw_body_pose *bodies = reply.answers;
    for (size_t i = 0; i < reply.count; i++) {
        share_body(bots, i, reply.count, bodies[i].id, bodies[i].position);
    }
    return true;
}

static sw_status await_bodies(sw_client *client, uint64_t most_ns, sw_error *error)
{
    const uint64_t end = sw_now_ns() + most_ns;
    while (!sw_replica_ready(sw_client_replica(client)) && sw_now_ns() < end) {
        SW_TRY(cli_remote_pump(client, 10, error));
    }
    return SW_OK;
}

/* A view of a large world takes long to fill, and begins with only its middle. */
static sw_status share_bodies(cli_bots *bots, sw_client *client, sw_error *error)
{
    SW_TRY(cli_remote_join(client, error));
    SW_TRY(await_bodies(client, SW_SECOND_NS, error));
    if (sw_replica_ready(sw_client_replica(client)) || !share_listed_bodies(bots, client)) {
        SW_TRY(await_bodies(client, FINDING_NS, error));
        share_drawn_bodies(bots, sw_client_replica(client));
    }
    return SW_OK;
}

/* One client looks at the whole world, to find where the bodies are. */
static sw_status find_bodies(cli_bots *bots, sw_error *error)
{
    sw_client_def def = cli_remote_def(&bots->def.remote, SW_FOLLOW_BODIES);
    def.plain = true;
    def.radius = 2.0 * SW_MAX_DISTANCE;
    def.budget = 10000000;
    sw_client *client;
    SW_TRY(sw_client_create(&def, &client, error));
    const sw_status status = share_bodies(bots, client, error);
    sw_client_destroy(client);
    return status;
}

/* The decoders are spread evenly, from the first bot on. */
static bool decodes(const cli_bots *bots, const bot *one)
{
    return (uint32_t)(one - bots->at) * bots->def.decoders % bots->def.clients < bots->def.decoders;
}

static sw_status start_bot(cli_bots *bots, bot *one, sw_error *error)
{
    sw_client_def def = cli_remote_def(&bots->def.remote, SW_FOLLOW_BODIES);
    def.plain = !bots->def.predict;
    def.radius = bots->def.radius;
    SW_TRY(sw_client_create(&def, &one->client, error));
    if (!decodes(bots, one)) {
        sw_replica_skim(sw_client_replica(one->client));
    }
    bots->handshaking++;
    bots->joining++;
    one->welcomed = false;
    return sw_replica_look_from(sw_client_replica(one->client), one->position, error);
}

/* The body that it was given, or for an admin the one that it looks from; 0 if none. */
static sw_body_id body_to_steer(const bot *one)
{
    sw_connection connection;
    sw_client_connection(one->client, &connection);
    size_t count;
    const sw_body_id *given = sw_client_steerable(one->client, &count);
    if (connection.role == SW_ROLE_ADMIN) {
        return one->body;
    }
    return count > 0 ? given[0] : 0;
}

/* Slow turns, with a rudder that moves in every frame. */
static sw_status steer(const bot *one, uint64_t frame, sw_error *error)
{
    const sw_body_id body = body_to_steer(one);
    sw_controls controls = {0};
    controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL / 3;
    controls.axes[SW_AXIS_RUDDER] = (int8_t)abs((int)(frame % 240) - 120);
    return body == 0 ? SW_OK
                     : sw_replica_steer(sw_client_replica(one->client), body, &controls, error);
}

static sw_status ask(cli_bots *bots, bot *one, sw_error *error)
{
    for (sw_reply reply; sw_client_next_reply(one->client, &reply);) {
        one->open_queries -= one->open_queries > 0;
        *(reply.error.status == SW_OK ? &bots->past.queries : &bots->past.queries_refused) += 1;
    }
    const double column[2] = {one->position[0], one->position[2]};
    sw_query query = sw_query_default(SW_QUERY_COLUMNS);
    query.numbers = column;
    query.count = 1;
    one->queries_owed += bots->def.queries / FRAME_RATE;
    for (int owed = (int)one->queries_owed; owed > 0; owed--) {
        one->queries_owed--;
        if (one->open_queries < MAX_OPEN_QUERIES) {
            SW_TRY(sw_client_query(one->client, &query, NULL, error));
            one->open_queries++;
        }
    }
    return SW_OK;
}

static bool is_welcomed(const bot *one)
{
    sw_connection connection;
    sw_client_connection(one->client, &connection);
    return connection.state != SW_CLIENT_CONNECTING;
}

static sw_status run_frame(cli_bots *bots, bot *one, uint64_t frame, sw_error *error)
{
    if (!one->client) {
        if (bots->handshaking >= HANDSHAKES_AT_ONCE || bots->joining >= JOINS_AT_ONCE) {
            return SW_OK;
        }
        SW_TRY(start_bot(bots, one, error));
    }
    if (!one->welcomed && is_welcomed(one)) {
        one->welcomed = true;
        bots->handshaking--;
    }
    if (!one->ready && sw_replica_ready(sw_client_replica(one->client))) {
        one->ready = true;
        bots->joining--;
        bots->ready++;
    }
    if (one->ready) {
        SW_TRY(ask(bots, one, error));
        SW_TRY(bots->def.idle ? SW_OK : steer(one, frame, error));
    }
    return sw_client_update(one->client, sw_now_ns(), error);
}

static sw_status run_turn(cli_bots *bots, sw_error *error)
{
    const uint64_t now = sw_now_ns();
    if (now < bots->turn_ns) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(bots->turn_ns - now)}, NULL);
    } else if (now > bots->turn_ns + FRAME_NS) {
        bots->turn_ns = now;
    }
    bots->turn_ns += FRAME_NS / TURNS_A_FRAME;
    const uint64_t frame = bots->turn / TURNS_A_FRAME;
    const uint32_t turn = bots->turn++ % TURNS_A_FRAME;
    const uint32_t end = (turn + 1) * bots->def.clients / TURNS_A_FRAME;
    for (uint32_t i = turn * bots->def.clients / TURNS_A_FRAME; i < end; i++) {
        const sw_status status = run_frame(bots, &bots->at[i], frame + i, error);
        if (status != SW_OK) {
            sw_error_locate(error, "client %u of %u", i + 1, bots->def.clients);
            return status;
        }
    }
    return SW_OK;
}

static sw_status join_all(cli_bots *bots, sw_error *error)
{
    const uint64_t end = sw_now_ns() + JOINING_NS;
    cli_progress progress = {.what = "joining"};
    sw_status status = SW_OK;
    while (status == SW_OK && bots->ready < bots->def.clients) {
        cli_progress_show(&progress, bots->ready, bots->def.clients);
        status = sw_now_ns() < end
                     ? run_turn(bots, error)
                     : sw_fail(error, SW_TIMED_OUT,
                               "only %u of %u clients had their bodies after a minute; try fewer "
                               "clients or a smaller --radius",
                               bots->ready, bots->def.clients);
    }
    cli_progress_clear(&progress);
    return status;
}

sw_status cli_bots_start(const cli_bots_def *def, cli_bots **bots, sw_error *error)
{
    *bots = calloc(1, sizeof **bots + def->clients * sizeof(bot));
    if (!*bots) {
        return sw_fail_memory(error);
    }
    (*bots)->def = *def;
    SW_TRY(find_bodies(*bots, error));
    return join_all(*bots, error);
}

void cli_bots_destroy(cli_bots *bots)
{
    for (uint32_t i = 0; bots && i < bots->def.clients; i++) {
        sw_client_destroy(bots->at[i].client);
    }
    free(bots);
}

/* The first bot stays, to ask for the status. One that leaves is restarted in its turn. */
static void replace_bot(cli_bots *bots, uint64_t number)
{
    bot *one = &bots->at[1 + number % (bots->def.clients - 1)];
    if (one->ready) {
        add_counts(one->client, &bots->past);
        sw_client_destroy(one->client);
        one->client = NULL;
        one->ready = false;
        one->open_queries = 0;
        bots->ready--;
        bots->past.replaced++;
    }
}

sw_status cli_bots_run(cli_bots *bots, double seconds, sw_error *error)
{
    const uint64_t start = sw_now_ns();
    const uint64_t length = (uint64_t)(seconds * SW_SECOND_NS);
    cli_progress progress = {.what = "loading"};
    uint64_t departures = 0;
    sw_status status = SW_OK;
    for (uint64_t elapsed = 0; status == SW_OK && elapsed < length; elapsed = sw_now_ns() - start) {
        cli_progress_show(&progress, elapsed, length);
        if (bots->def.clients > 1 &&
            (double)(departures + 1) <= bots->def.churn * (double)elapsed / SW_SECOND_NS) {
            replace_bot(bots, departures++);
        }
        status = run_turn(bots, error);
    }
    cli_progress_clear(&progress);
    return status;
}

sw_status cli_bots_read(cli_bots *bots, cli_bots_totals *totals, sw_error *error)
{
    *totals = bots->past;
    totals->fewest_bodies = UINT32_MAX;
    for (const bot *one = bots->at; one < bots->at + bots->def.clients; one++) {
        const uint32_t bodies = one->client ? add_counts(one->client, totals) : 0;
        if (one->ready && decodes(bots, one) && bodies < totals->fewest_bodies) {
            totals->fewest_bodies = bodies;
        }
    }
    const sw_query query = sw_query_default(SW_QUERY_STATUS);
    sw_reply reply;
    SW_TRY(cli_remote_ask(bots->at[0].client, &query, &reply, error));
    bots->at[0].open_queries = 0;
    totals->server = *(const sw_server_status *)reply.answers;
    totals->ns = sw_now_ns();
    totals->cpu_ns = (uint64_t)clock() * (SW_SECOND_NS / CLOCKS_PER_SEC);
    return SW_OK;
}
