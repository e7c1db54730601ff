#include "sim/share/atlas.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernel/error.h"
#include "kernel/vec.h"

#define REST "rest"

/* A grid cell's name has a comma of its own. */
static size_t name_length(const char *text)
{
    size_t length = strcspn(text, ",");
    if (strncmp(text, SW_CELL_PREFIX, strlen(SW_CELL_PREFIX)) == 0 && text[length] == ',') {
        length += 1 + strcspn(text + length + 1, ",");
    }
    return length;
}

static sw_status parse_name(const sw_settings *settings, const char *text, size_t length,
                            sw_region_id *region, sw_error *error)
{
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    char name[SW_NAME_SIZE];
    if (length == 0 || length >= sizeof name) {
        return sw_fail(error, SW_INVALID, "a region's name has from 1 to %zu bytes",
                       sizeof name - 1);
    }
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    *region = SW_REST_OF_WORLD;
    return strcmp(name, REST) == 0 ? SW_OK : sw_region_find(settings, name, region, error);
}

sw_status sw_regions_parse(const sw_settings *settings, const char *text, sw_region_list *list,
                           sw_error *error)
{
    do {
        text += strspn(text, " ");
        const size_t length = name_length(text);
        sw_region_id region;
        SW_TRY(parse_name(settings, text, length, &region, error));
        const size_t place = SW_LIST_COUNT_UP_TO(*list, region);
        if (place == 0 || list->at[place - 1] != region) {
            if (!SW_LIST_ROOM(*list, 1)) {
                return sw_fail_memory(error);
            }
            memmove(&list->at[place + 1], &list->at[place],
                    (list->count++ - place) * sizeof region);
            list->at[place] = region;
        }
        text += length;
    } while (*text++ == ',');
    return SW_OK;
}

static sw_territory named_holder(const sw_atlas *atlas, sw_region_id region)
{
    const size_t place = SW_LIST_COUNT_UP_TO(atlas->regions, region);
    return place > 0 && atlas->regions.at[place - 1].key == region
               ? atlas->regions.at[place - 1].index
               : 0;
}

sw_status sw_atlas_find(const sw_atlas *atlas, const sw_region_list *list, sw_territory *territory)
{
    *territory = 0;
    size_t shared = 0, all = 0;
    SW_LIST_EACH (const sw_region_id, region, *list) {
        const sw_territory holder = named_holder(atlas, *region);
        *territory = *territory != 0 ? *territory : holder;
        shared += holder != 0 && holder == *territory;
    }
    SW_LIST_EACH (const sw_keyed, region, atlas->regions) {
        all += region->index == *territory;
    }
    return *territory == 0 || (shared == list->count && shared == all) ? SW_OK : SW_EXISTS;
}

bool sw_atlas_add(sw_atlas *atlas, const sw_region_list *list)
{
    atlas->count++;
    SW_LIST_EACH (const sw_region_id, region, *list) {
        if (!sw_sorter_add(&atlas->regions, *region, atlas->count)) {
            return false;
        }
    }
    sw_sorter_sort(&atlas->regions);
    return true;
}

void sw_atlas_vacate(sw_atlas *atlas, sw_territory territory)
{
    size_t kept = 0;
    SW_LIST_EACH (const sw_keyed, region, atlas->regions) {
        if (region->index != territory) {
            atlas->regions.at[kept++] = *region;
        }
    }
    atlas->regions.count = kept;
}

sw_territory sw_atlas_holder(const sw_atlas *atlas, sw_region_id region)
{
    const sw_territory named = named_holder(atlas, region);
    return named != 0 ? named : named_holder(atlas, SW_REST_OF_WORLD);
}

static bool overlaps(const sw_region_def *box, const double min[3], const double max[3])
{
    for (int i = 0; i < 3; i++) {
        if (box->max[i] < min[i] || box->min[i] > max[i]) {
            return false;
        }
    }
    return true;
}

static bool lies_in_one_box(const sw_settings *settings, const double min[3], const double max[3])
{
    SW_EACH (const sw_region_def, box, settings->regions, settings->region_count) {
        if (overlaps(box, min, min) && overlaps(box, max, max)) {
            return true;
        }
    }
    return false;
}

uint64_t sw_atlas_overlap(const sw_atlas *atlas, const sw_settings *settings, const double min[3],
                          const double max[3])
{
    uint64_t found = 0;
    for (uint32_t i = 0; i < settings->region_count; i++) {
        if (overlaps(&settings->regions[i], min, max)) {
            found |= 1ULL << sw_atlas_holder(atlas, i + 1ULL);
        }
    }
    if (lies_in_one_box(settings, min, max)) {
        return found;
    }
    /* Cells that no territory names are counted, as there may be very many. */
    const double size = settings->region_size;
    double unnamed = (floor(max[0] / size) - floor(min[0] / size) + 1.0) *
                     (floor(max[2] / size) - floor(min[2] / size) + 1.0);
    SW_LIST_EACH (const sw_keyed, region, atlas->regions) {
        if (region->key > settings->region_count) {
            const sw_region_def cell = sw_region_box(settings, region->key);
            if (overlaps(&cell, min, max) && cell.max[0] > min[0] && cell.max[2] > min[2]) {
                found |= 1ULL << region->index;
                unnamed--;
            }
        }
    }
    return found | (unnamed > 0.0 ? 1ULL << named_holder(atlas, SW_REST_OF_WORLD) : 0);
}
