/* The routes that read the simulation: who may ask, and what they may ask for. */
#include "inspector/inspector.h"

#include <seaway/debug.h>
#include <seaway/token.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "inspector/packet.h"
#include "inspector/page.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/text.h"

#define PREFIX "/inspector/"
#define MAX_PAGES 16 /* beyond that, pages take over each other's places */
#define MAX_INTEGER 0x1p53
#define MAX_SEARCH_TEXT 255 /* bytes */
#define MAX_TILE_SIZE 65536.0

typedef struct open_page {
    uint64_t id; /* chosen by the page */
    uint64_t last_frame;
    sw_nearest nearest;
} open_page;

struct sw_inspector {
    sw_inspector_def def;
    char run[17]; /* random, in every answer, so that a page knows of a restart */
    bool trusts_loopback;
    sw_inspector_history history;
    uint64_t frames;
    open_page pages[MAX_PAGES];
};

/* A request being answered. The first failure sticks. */
typedef struct exchange {
    sw_inspector *inspector;
    sw_http_request *request;
    sw_writer packet;
    sw_viewer viewer;
    sw_error error;
} exchange;

static const sw_sim *sim_of(const sw_inspector_def *def)
{
    return def->reader ? sw_motion_reader_sim(def->reader) : def->sim;
}

/* An argument within bounds, or 0 if it is absent or bad. */
static double number(exchange *with, const char *name, double min, double max)
{
    const char *text = sw_http_argument(with->request, name);
    if (!text || with->error.status != SW_OK) {
        return 0.0;
    }
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max)) {
        sw_error_set(&with->error, SW_INVALID, "%s: must be a number from %g to %g", name, min,
                     max);
        return 0.0;
    }
    return value;
}

static uint64_t integer(exchange *with, const char *name, double max)
{
    return (uint64_t)number(with, name, 0.0, max);
}

static const char *search_text(exchange *with)
{
    const char *text = sw_http_argument(with->request, "text");
    if (text && with->error.status == SW_OK &&
        (strlen(text) > MAX_SEARCH_TEXT || sw_text_check(text, strlen(text), NULL) != SW_OK)) {
        sw_error_set(&with->error, SW_INVALID,
                     "text: must be at most %d bytes of UTF-8, without control characters",
                     MAX_SEARCH_TEXT);
    }
    return text ? text : "";
}

static void read_target(exchange *with, double target[2])
{
    target[0] = number(with, "x", -SW_MAX_DISTANCE, SW_MAX_DISTANCE);
    target[1] = number(with, "z", -SW_MAX_DISTANCE, SW_MAX_DISTANCE);
}

static sw_status answer_places(exchange *with, const sw_sim *sim)
{
    const char *text = search_text(with);
    const uint64_t tick = integer(with, "tick", (double)SW_MAX_TICK);
    SW_TRY(with->error.status);
    sw_packet_places(&with->packet, sw_sim_world(sim), tick, text);
    return SW_OK;
}

static sw_status answer_model(exchange *with, const sw_sim *sim)
{
    const char *id = sw_http_argument(with->request, "id");
    const sw_model *model = sw_world_model(sw_sim_world(sim), strtoull(id ? id : "", NULL, 16));
    if (!model) {
        return sw_fail(&with->error, SW_NOT_FOUND, "id: no model has that content ID");
    }
    sw_packet_model(&with->packet, model);
    return SW_OK;
}

static sw_status answer_tile(exchange *with, const sw_sim *sim)
{
    const double limit = SW_MAX_DISTANCE + 2.0 * MAX_TILE_SIZE;
    const double corner[2] = {number(with, "x", -limit, limit), number(with, "z", -limit, limit)};
    const double size = number(with, "size", 1.0, MAX_TILE_SIZE);
    const uint64_t tick = integer(with, "tick", (double)SW_MAX_TICK);
    SW_TRY(with->error.status);
    sw_packet_tile(&with->packet, sw_sim_world(sim), tick, corner, size);
    return SW_OK;
}

/* The page's own list of bodies, or else the one that has gone unused for longest. */
static sw_nearest *nearest_of(sw_inspector *inspector, uint64_t id)
{
    open_page *found = &inspector->pages[0];
    for (size_t i = 1; i < MAX_PAGES && found->id != id; i++) {
        open_page *other = &inspector->pages[i];
        if (other->id == id || other->last_frame < found->last_frame) {
            found = other;
        }
    }
    found->id = id;
    found->last_frame = ++inspector->frames;
    return &found->nearest;
}

static void read_waters(const exchange *with, sw_water_id waters[SW_FRAME_WATERS])
{
    const char *text = sw_http_argument(with->request, "waters");
    for (size_t i = 0; text && i < SW_FRAME_WATERS; i++) {
        char *end;
        waters[i] = (sw_water_id)strtoul(text, &end, 10);
        text = *end == ',' ? end + 1 : NULL;
    }
}

/* Takes the last few seconds a step at a time, to see their splashes, wakes and touches. */
static sw_status play_to(sw_inspector *inspector, uint64_t tick, sw_error *error)
{
    const sw_inspector_def *def = &inspector->def;
    const sw_sim *sim = sw_motion_reader_sim(def->reader);
    if (sim && tick >= def->first_tick && tick <= def->last_tick) {
        const uint64_t span = SW_TRAIL_SECONDS * sw_world_tick_rate(sw_sim_world(sim));
        const uint64_t start = tick - def->first_tick > span ? tick - span : def->first_tick;
        uint64_t now = sw_sim_tick(sim);
        if (now < start || now > tick) {
            inspector->history.trails.count = inspector->history.touches.count = 0;
            now = start;
        }
        while (now < tick && sw_motion_reader_seek(def->reader, ++now, 1, NULL) == SW_OK) {
            sw_trails_add(&inspector->history.trails, sw_motion_reader_sim(def->reader));
            sw_recent_touches_add(&inspector->history.touches, sw_motion_reader_sim(def->reader));
        }
    }
    /* Usually there already. This gets past damage, or says why it cannot. */
    return sw_motion_reader_seek(def->reader, tick, 1, error);
}

static const char *warning_of(const sw_motion_reader *reader)
{
    if (sw_motion_reader_source(reader) == SW_POSES_RECONSTRUCTED) {
        return "These poses are reconstructed: the recording holds the bodies only at its "
               "checkpoints, and this build cannot repeat its steps";
    }
    return sw_motion_reader_divergence(reader);
}

/* A recording is searched at `tick`, or without one, wherever the last frame left it. */
static sw_status answer_search(exchange *with)
{
    const sw_inspector_def *def = &with->inspector->def;
    sw_search_request request = {.text = search_text(with), .sight = with->viewer.sight};
    request.first_slot = (uint32_t)integer(with, "from", UINT32_MAX);
    read_target(with, request.target);
    const uint64_t tick = integer(with, "tick", (double)SW_MAX_TICK);
    SW_TRY(with->error.status);
    if (def->reader && sw_http_argument(with->request, "tick")) {
        SW_TRY(play_to(with->inspector, tick, &with->error));
    }
    sw_packet_search(&with->packet, sim_of(def), &request);
    return SW_OK;
}

static sw_status answer_frame(exchange *with)
{
    sw_inspector *inspector = with->inspector;
    sw_frame_request request = {.tick = integer(with, "tick", (double)SW_MAX_TICK),
                                .viewer = with->viewer,
                                .history = &inspector->history};
    read_target(with, request.target);
    request.reach = number(with, "reach", 0.0, SW_MAX_DISTANCE);
    request.flow_reach = number(with, "flowReach", 0.0, SW_MAX_DISTANCE);
    request.still = integer(with, "still", 1.0) != 0;
    request.layers = (uint32_t)integer(with, "layers", SW_DEBUG_EVERYTHING);
    request.selected = integer(with, "selected", MAX_INTEGER);
    read_waters(with, request.waters);
    const uint64_t ago = integer(with, "ago", MAX_INTEGER);
    const uint64_t page_id = integer(with, "page", MAX_INTEGER);
    SW_TRY(with->error.status);

    const sw_sim *sim = inspector->def.sim;
    if (sim) {
        const uint64_t kept = sw_sim_tick(sim) - sw_sim_oldest_tick(sim);
        request.tick = sw_sim_tick(sim) - (ago < kept ? ago : kept);
    } else {
        SW_TRY(play_to(inspector, request.tick, &with->error));
        sim = sw_motion_reader_sim(inspector->def.reader);
        request.warning = warning_of(inspector->def.reader);
    }
    sw_packet_frame(&with->packet, sim, &request, nearest_of(inspector, page_id));
    return SW_OK;
}

static sw_status admit(exchange *with)
{
    const sw_inspector_def *def = &with->inspector->def;
    sw_error *error = &with->error;
    static const char scheme[] = "Bearer ";
    if (!def->key) {
        with->viewer.role = with->inspector->trusts_loopback ? SW_ROLE_ADMIN : SW_ROLE_OBSERVER;
        with->viewer.def = def;
        return SW_OK;
    }
    const char *credentials = sw_http_header(with->request, "Authorization");
    if (!credentials || strncasecmp(credentials, scheme, strlen(scheme)) != 0) {
        return sw_fail(error, SW_TOKEN_REQUIRED, "%s", sw_status_description(SW_TOKEN_REQUIRED));
    }
    const char *token = credentials + strlen(scheme);
    sw_token_def holder = sw_token_def_default();
    SW_TRY(sw_token_verify(def->key, token, (uint64_t)time(NULL), &holder, error));
    with->viewer = (sw_viewer){.role = holder.role, .token = token, .def = def};
    SW_TRY(def->check_token ? def->check_token(def->user, token, error) : SW_OK);
    if (holder.role != SW_ROLE_PLAYER) {
        return SW_OK;
    }
    if (!def->sight_of) {
        return sw_fail(
            error, SW_FORBIDDEN,
            "a recording shows every body, so it needs an observer's or an admin's token");
    }
    with->viewer.sight = def->sight_of(def->user, token);
    return SW_OK;
}

static sw_status answer(exchange *with)
{
    const sw_inspector_def *def = &with->inspector->def;
    const char *route = sw_http_path(with->request) + strlen(PREFIX);
    if (strcmp(route, "frame") == 0) {
        return answer_frame(with);
    }
    /* A reader has no simulation until it has sought, and may have lost it to damage. */
    if (def->reader && !sw_motion_reader_sim(def->reader)) {
        SW_TRY(sw_motion_reader_seek(def->reader, def->first_tick, 0, &with->error));
    }
    const sw_sim *sim = sim_of(def);
    if (strcmp(route, "world") == 0) {
        sw_packet_world(&with->packet, def, sim, with->viewer.sight);
        return SW_OK;
    }
    if (strcmp(route, "pulse") == 0) {
        sw_packet_begin(&with->packet, json_pack("{sI}", "present", (json_int_t)sw_sim_tick(sim)));
        return SW_OK;
    }
    if (strcmp(route, "search") == 0) {
        return answer_search(with);
    }
    if (strcmp(route, "places") == 0) {
        return answer_places(with, sim);
    }
    if (strcmp(route, "model") == 0) {
        return answer_model(with, sim);
    }
    if (strcmp(route, "tile") == 0) {
        return answer_tile(with, sim);
    }
    return sw_fail(&with->error, SW_NOT_FOUND, "the inspector has no such route");
}

static void handle(void *user, sw_http_request *request)
{
    exchange with = {.inspector = user, .request = request};
    if (with.inspector->trusts_loopback && !sw_http_asks_for_localhost(request)) {
        sw_http_reply_text(request, 403, "without a key, ask for localhost or a numeric address");
        return;
    }
    if (admit(&with) != SW_OK) {
        sw_http_reply_text(request, 401, with.error.message);
        sw_http_reply_header(request, "WWW-Authenticate", "Bearer");
        return;
    }
    const sw_status status = answer(&with);
    if (status == SW_OK) {
        sw_http_reply_take(request, 200, "application/octet-stream", &with.packet);
    } else {
        sw_http_reply_text(request, status == SW_NOT_FOUND ? 404 : 400, with.error.message);
    }
    sw_http_reply_header(request, "Seaway-Run", with.inspector->run);
}

sw_status sw_inspector_create(sw_http *http, const sw_inspector_def *def, sw_inspector **inspector,
                              sw_error *error)
{
    SW_TRY(sw_page_add_routes(http, error));
    sw_inspector *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->def = *def;
    uint8_t run[sizeof made->run / 2];
    randombytes_buf(run, sizeof run);
    sodium_bin2hex(made->run, sizeof made->run, run, sizeof run);
    made->trusts_loopback = !def->key && sw_http_is_loopback(http);
    const sw_http_route route = {
        .path = PREFIX "*", .handle = handle, .user = made, .on_owner = true};
    const sw_status status = sw_http_add(http, route, error);
    if (status != SW_OK) {
        free(made);
        return status;
    }
    *inspector = made;
    return SW_OK;
}

void sw_inspector_destroy(sw_inspector *inspector)
{
    free(inspector);
}

void sw_inspector_after_tick(sw_inspector *inspector, const sw_inspector_load *load)
{
    sw_trails_add(&inspector->history.trails, inspector->def.sim);
    sw_recent_touches_add(&inspector->history.touches, inspector->def.sim);
    sw_load_history_add(&inspector->history.load, load,
                        sw_world_tick_rate(sw_sim_world(inspector->def.sim)));
}
