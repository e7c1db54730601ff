#include "content/changes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/items.h"

typedef struct comparison {
    const sw_world *session, *file;
    bool triangles;
    size_t opening; /* how many of the session's items came from its own world file, at least */
    sw_differences *found;
    bool failed; /* memory ran out */
} comparison;

static void append(sw_difference *difference, const char *lead, const char *text)
{
    const size_t used = strlen(difference->text);
    snprintf(difference->text + used, sizeof difference->text - used, "%s%s", lead, text);
}

static sw_difference start(sw_difference_kind how, const sw_item *item)
{
    sw_difference difference = {how, item->kind, item->name,
                                how == SW_DIFFERENCE_ABSENT ? NULL : item, ""};
    snprintf(difference.text, sizeof difference.text, item->name[0] ? "%s \"%s\"" : "the %s%s",
             item->kind == SW_ITEM_CHANGE ? "timeline" : sw_item_kind_name(item->kind), item->name);
    if (how != SW_DIFFERENCE_EDITED) {
        append(&difference, " ", how == SW_DIFFERENCE_NEW ? "is new" : "is not in the file");
    }
    return difference;
}

/* Names the keys whose stored forms differ. Returns how many it has named in all. */
static int name_keys(comparison *c, const sw_schema *schema, const char *const values[2],
                     sw_difference *difference, int named)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (field->type == SW_FIELD_INLINE || strcmp(field->key, "traits") == 0) {
            const char *const inner[2] = {values[0] + field->offset, values[1] + field->offset};
            named = name_keys(c, field->schema, inner, difference, named);
            continue;
        }
        sw_writer forms[2] = {0};
        for (int side = 0; side < 2; side++) {
            sw_schema_encode(&(sw_schema){.fields = field, .field_count = 1}, values[side],
                             &forms[side]);
            c->failed |= forms[side].failed;
        }
        if (!c->failed && (forms[0].size != forms[1].size ||
                           memcmp(forms[0].bytes, forms[1].bytes, forms[0].size) != 0)) {
            append(difference, named++ == 0 ? " in " : ", ",
                   strcmp(field->key, "geometry") == 0 ? "shapes" : field->key);
        }
        free(forms[0].bytes);
        free(forms[1].bytes);
    }
    return named;
}

static const char *definition_of(const sw_item *item)
{
    return item->kind == SW_ITEM_MODEL ? (const void *)((const sw_model *)item->value)->def
                                       : item->value;
}

static bool same_triangles(const sw_item *a, const sw_item *b)
{
    sw_bundle parts[2] = {0};
    sw_bundle_read(a->bundle, a->bundle_size, &parts[0], NULL);
    sw_bundle_read(b->bundle, b->bundle_size, &parts[1], NULL);
    return parts[0].triangles_size == parts[1].triangles_size &&
           (parts[0].triangles_size == 0 ||
            memcmp(parts[0].triangles, parts[1].triangles, parts[0].triangles_size) == 0);
}

/* A model may be held under another ID, for which only its `arm_error` was changed. */
static bool same_but_for_triangles(comparison *c, const sw_item *old, const sw_item *item)
{
    if (old->id == item->id || item->kind != SW_ITEM_MODEL) {
        return old->id == item->id;
    }
    sw_model_def def = *((const sw_model *)old->value)->def;
    def.geometry.reduction.arm_error =
        ((const sw_model *)item->value)->def->geometry.reduction.arm_error;
    sw_writer form = {0};
    sw_item_encode(SW_ITEM_MODEL, &def, &form);
    c->failed |= form.failed;
    const bool same = sw_item_id(form.bytes, form.size) == item->id;
    free(form.bytes);
    return same;
}

/* The latest of the item's kind and name, or NULL. */
static const sw_item *counterpart(const sw_world *world, const sw_item *item)
{
    const sw_item *found = NULL;
    if (item->name[0]) {
        return sw_world_need(world, item->kind, item->name, &found, NULL) == SW_OK ? found : NULL;
    }
    for (size_t i = 0; i < 2 && i < sw_world_item_count(world); i++) { /* settings, then terrain */
        found = sw_world_item(world, i)->kind == item->kind ? sw_world_item(world, i) : found;
    }
    return found;
}

static void compare_item(comparison *c, const sw_item *item)
{
    const sw_item *old = counterpart(c->session, item);
    const bool mesh_differs = old && c->triangles && !same_triangles(old, item);
    if (old && !mesh_differs && same_but_for_triangles(c, old, item)) {
        return;
    }
    sw_difference difference = start(old ? SW_DIFFERENCE_EDITED : SW_DIFFERENCE_NEW, item);
    if (old) {
        const sw_schema *schema = sw_item_schema(item->kind);
        const char *const values[2] = {definition_of(old), definition_of(item)};
        append(&difference, " ", item->kind == SW_ITEM_SETTINGS ? "differ" : "differs");
        if ((!schema || name_keys(c, schema, values, &difference, 0) == 0) && mesh_differs) {
            append(&difference, " in ", "shapes");
        }
    }
    c->failed |= !SW_LIST_PUSH(*c->found, difference);
}

/* A water that came during the session got its timeline then, at other ticks. */
static bool came_later(const comparison *c, const sw_change *change)
{
    const sw_water_id id = sw_water_find(sw_world_water(c->session), change->water);
    size_t waters = 0;
    for (size_t i = 0; i < c->opening && waters < id; i++) {
        waters += sw_world_item(c->session, i)->kind == SW_ITEM_WATER;
    }
    return change->water[0] && (id == 0 || waters < id);
}

static void compare_timelines(comparison *c)
{
    const sw_item *first = NULL;
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        const sw_world *own = side == 0 ? c->file : c->session;
        for (size_t i = 0; i < (side == 0 ? sw_world_item_count(own) : c->opening); i++) {
            const sw_item *item = sw_world_item(own, i);
            const sw_change *change = item->value;
            if (item->kind != SW_ITEM_CHANGE ||
                sw_world_find_item(side == 0 ? c->session : c->file, item->id) ||
                (side == 0 ? came_later(c, change)
                           : change->water[0] &&
                                 !sw_water_find(sw_world_water(c->file), change->water))) {
                continue;
            }
            count++;
            first = first && ((const sw_change *)first->value)->tick <= change->tick ? first : item;
        }
    }
    if (first) {
        sw_difference difference = start(SW_DIFFERENCE_EDITED, first);
        char detail[96];
        snprintf(detail, sizeof detail, "%zu %s, from tick %" PRIu64, count,
                 count == 1 ? "entry" : "entries", ((const sw_change *)first->value)->tick);
        append(&difference, " differs in ", detail);
        difference.item = NULL;
        c->failed |= !SW_LIST_PUSH(*c->found, difference);
    }
}

/* A world file's items come by kind, and then by name. What commands add seldom carries that on. */
size_t sw_world_opening_count(const sw_world *session)
{
    static const int ranks[SW_ITEM_KIND_END] = {[SW_ITEM_TERRAIN] = 1,
                                                [SW_ITEM_SEA] = 2,
                                                [SW_ITEM_WATER] = 3,
                                                [SW_ITEM_CHANGE] = 4,
                                                [SW_ITEM_MODEL] = 5};
    size_t count = 1;
    for (; count < sw_world_item_count(session); count++) {
        const sw_item *before = sw_world_item(session, count - 1);
        const sw_item *item = sw_world_item(session, count);
        if (ranks[item->kind] < ranks[before->kind] ||
            (item->kind == before->kind && item->name[0] &&
             strcmp(item->name, before->name) <= 0)) {
            break;
        }
    }
    return count;
}

static void compare_kind(comparison *c, sw_item_kind kind)
{
    for (size_t i = 0; i < sw_world_item_count(c->file); i++) {
        if (sw_world_item(c->file, i)->kind == kind) {
            compare_item(c, sw_world_item(c->file, i));
        }
    }
    for (size_t i = 0; i < c->opening; i++) {
        const sw_item *item = sw_world_item(c->session, i);
        if (item->kind == kind && !counterpart(c->file, item)) {
            c->failed |= !SW_LIST_PUSH(*c->found, start(SW_DIFFERENCE_ABSENT, item));
        }
    }
}

sw_status sw_world_compare(const sw_world *session, const sw_world *file, bool triangles,
                           sw_differences *differences, sw_error *error)
{
    comparison c = {session, file, triangles, sw_world_opening_count(session), differences, false};
    compare_kind(&c, SW_ITEM_SETTINGS);
    compare_kind(&c, SW_ITEM_TERRAIN);
    compare_kind(&c, SW_ITEM_SEA);
    compare_kind(&c, SW_ITEM_WATER);
    compare_timelines(&c);
    compare_kind(&c, SW_ITEM_MODEL);
    return c.failed ? sw_fail_memory(error) : SW_OK;
}
