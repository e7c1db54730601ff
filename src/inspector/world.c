/* What a page is told once. */
#include <string.h>

#include "inspector/packet.h"
#include "kernel/text.h"
#include "kernel/vec.h"
#include "kernel/water/define.h"

#define MAX_BASINS_SEARCHED 256

/* Beaches are drawn around it. */
static double sea_level(const sw_world *world)
{
    const sw_terrain *terrain = sw_world_terrain(world);
    double level = terrain ? terrain->min[1] - 10.0 : 0.0;
    const sw_basin_def *basin;
    for (sw_water_id id = 1;
         id <= MAX_BASINS_SEARCHED && (basin = sw_water_basin(sw_world_water(world), id)); id++) {
        level = basin->kind == SW_BASIN_OCEAN ? basin->level : level;
    }
    return level;
}

/* The first moving body with a name, or else the first body, or else what lies at the origin. */
static void choose_start(const sw_sim *sim, const sw_sight *sight, double start[3])
{
    const sw_world *world = sw_sim_world(sim);
    sw_sample sample;
    sw_water_columns(sw_world_water(world), (sw_time){sw_sim_tick(sim), 0}, 0, (double[2]){0}, 1,
                     &sample);
    const double top = sample.water != 0 ? sample.height : sample.bed;
    sw_v3_store((sw_v3){0.0, isfinite(top) ? top : 0.0, 0.0}, start);

    const sw_body_table table = sw_sim_table(sim);
    bool any = false;
    for (uint32_t i = 0; i < table.slot_count && i < SW_NEAREST_SCAN; i++) {
        const sw_slot *slot = &table.slots[i];
        if (!sw_sight_has(sight, slot->id)) {
            continue;
        }
        const bool notable =
            slot->id != 0 && slot->name[0] && table.states[i].motion == SW_MOTION_DYNAMIC;
        if (notable || (slot->id != 0 && !any)) {
            memcpy(start, table.states[i].position, sizeof table.states[i].position);
            any = true;
        }
        if (notable) {
            return;
        }
    }
}

void sw_packet_world(sw_writer *packet, const sw_inspector_def *def, const sw_sim *sim,
                     const sw_sight *sight)
{
    const sw_world *world = sw_sim_world(sim);
    const sw_settings *settings = sw_world_settings(world);
    const sw_terrain *terrain = sw_world_terrain(world);
    const char *slash = strrchr(def->path, '/');
    char title[4 * SW_NAME_SIZE];
    snprintf(title, sizeof title, "%s", slash ? slash + 1 : def->path);
    sw_text_mend(title);
    double start[3];
    choose_start(sim, sight, start);
    const double heading = terrain ? atan2(0.5 * (terrain->min[2] + terrain->max[2]) - start[2],
                                           0.5 * (terrain->min[0] + terrain->max[0]) - start[0])
                                   : -1.0;
    json_t *head = json_object();
    json_object_set_new(head, "title", json_string(title));
    json_object_set_new(head, "live", json_boolean(def->sim != NULL));
    json_object_set_new(head, "tickRate", json_integer(settings->tick_rate));
    json_object_set_new(head, "firstTick", json_integer((json_int_t)def->first_tick));
    json_object_set_new(head, "lastTick", json_integer((json_int_t)def->last_tick));
    json_object_set_new(head, "rewindTicks",
                        json_integer(llround(settings->rewind * settings->tick_rate)));
    json_object_set_new(head, "start", sw_json_doubles(start, 3));
    json_object_set_new(head, "heading", sw_packet_number(heading));
    json_object_set_new(head, "seaLevel", sw_packet_number(sea_level(world)));
    sw_packet_begin(packet, head);
}
