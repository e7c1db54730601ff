/* Finds bodies and places by any part of their names. */
#include <stdlib.h>
#include <string.h>

#include "content/names.h"
#include "inspector/packet.h"
#include "kernel/vec.h"
#include "kernel/water/define.h"
#include "kernel/water/frame.h"

#define MAX_BODIES 40 /* in one answer, as in web/search.js */
#define MAX_PLACES 12
#define MAX_BASINS_SEARCHED 1024

/* One request's work. A slot costs 1, and a name that is not ASCII more, for it is slow to fold. */
#define COST_LIMIT 16384
#define FOLDING_COST 64

typedef enum likeness { WHOLE_NAME, START_OF_NAME, PART_OF_NAME, UNLIKE } likeness;

typedef struct match {
    likeness likeness;
    double distance; /* squared, in m^2 */
    const sw_slot *slot;
} match;

typedef struct matches {
    match best[MAX_BODIES]; /* in order */
    size_t count, total;
} matches;

static likeness compare(const char *name, const char *folded_text)
{
    char room[SW_NORMAL_NAME_SIZE];
    const char *folded = sw_name_fold(name, room);
    const char *found = name[0] ? strstr(folded, folded_text) : NULL;
    if (!found || found != folded) {
        return found ? PART_OF_NAME : UNLIKE;
    }
    return folded[strlen(folded_text)] ? START_OF_NAME : WHOLE_NAME;
}

static size_t cost_of(const char *name)
{
    while (*name && (unsigned char)*name < 0x80) {
        name++;
    }
    return *name ? FOLDING_COST : 0;
}

static bool is_better(const match *a, const match *b)
{
    return a->likeness != b->likeness ? a->likeness < b->likeness : a->distance < b->distance;
}

static void offer(matches *found, match candidate)
{
    found->total++;
    if (found->count == MAX_BODIES && !is_better(&candidate, &found->best[MAX_BODIES - 1])) {
        return;
    }
    found->count += found->count < MAX_BODIES;
    size_t at = found->count - 1;
    for (; at > 0 && is_better(&candidate, &found->best[at - 1]); at--) {
        found->best[at] = found->best[at - 1];
    }
    found->best[at] = candidate;
}

static json_t *describe_matches(const matches *found)
{
    json_t *list = json_array();
    for (const match *each = found->best; each < found->best + found->count; each++) {
        json_array_append_new(list,
                              json_pack("{sI ss si so}", "id", (json_int_t)each->slot->id, "name",
                                        each->slot->name, "likeness", (int)each->likeness,
                                        "distance", sw_packet_number(sqrt(each->distance))));
    }
    return list;
}

/* The ID that the text is, or 0. */
static sw_body_id id_in(const char *text)
{
    return text[strspn(text, "0123456789")] == '\0' ? strtoull(text, NULL, 10) : 0;
}

void sw_packet_search(sw_writer *packet, const sw_sim *sim, const sw_search_request *request)
{
    char room[SW_NORMAL_NAME_SIZE];
    const char *text = sw_name_fold(request->text, room);
    const sw_body_id id = id_in(text);
    const sw_body_table table = sw_sim_table(sim);
    matches found = {0};
    uint32_t index = request->first_slot;
    for (size_t cost = 0; index < table.slot_count && cost < COST_LIMIT; index++, cost++) {
        const sw_slot *slot = &table.slots[index];
        /* Sight comes first, so that not even `next` tells of a hidden body's name. */
        if (slot->id == 0 || !sw_sight_has(request->sight, slot->id)) {
            continue;
        }
        const char *name = slot->name[0] ? slot->name : slot->model->def->name;
        cost += cost_of(name);
        const likeness like = slot->id == id ? WHOLE_NAME : compare(name, text);
        if (like != UNLIKE) {
            const double dx = table.states[index].position[0] - request->target[0];
            const double dz = table.states[index].position[2] - request->target[1];
            offer(&found, (match){like, dx * dx + dz * dz, slot});
        }
    }
    sw_packet_begin(packet, json_pack("{so sI sI}", "bodies", describe_matches(&found), "total",
                                      (json_int_t)found.total, "next",
                                      (json_int_t)(index < table.slot_count ? index : 0)));
}

/* A lake's middle and breadth, or a look at the middle of a river. */
static json_t *describe_place(const sw_basin_def *basin)
{
    double at[3] = {0.0, basin->level, 0.0};
    double size = 0.0;
    if (basin->path_count > 0) {
        const sw_path_point *middle = &basin->path[basin->path_count / 2];
        memcpy(at, middle->at, sizeof at);
        size = 8.0 * middle->width;
    }
    for (uint32_t i = 0; i < basin->outline_count; i++) {
        at[0] += basin->outline[i][0] / basin->outline_count;
        at[2] += basin->outline[i][1] / basin->outline_count;
    }
    for (uint32_t i = 0; i < basin->outline_count; i++) {
        size =
            sw_max(size, 2.5 * hypot(basin->outline[i][0] - at[0], basin->outline[i][1] - at[2]));
    }
    return json_pack("{ss so so}", "name", basin->name, "at", sw_json_doubles(at, 3), "size",
                     sw_packet_number(size));
}

void sw_packet_places(sw_writer *packet, const sw_world *world, uint64_t tick, const char *text)
{
    char room[SW_NORMAL_NAME_SIZE];
    const char *folded = sw_name_fold(text, room);
    const sw_water *water = sw_world_water(world);
    json_t *places = json_array();
    const sw_basin_def *basin;
    for (sw_water_id id = 1; id <= MAX_BASINS_SEARCHED && json_array_size(places) < MAX_PLACES &&
                             (basin = sw_water_basin(water, id));
         id++) {
        sw_water_frame frame;
        if (basin->path_count + basin->outline_count > 0 &&
            compare(basin->name, folded) != UNLIKE &&
            sw_water_frame_at(water, (sw_time){tick, 0}, id, &frame)) {
            json_array_append_new(places, describe_place(basin));
        }
    }
    sw_packet_begin(packet, places);
}
