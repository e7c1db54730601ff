#include "sim/store/bodies.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "content/names.h"
#include "kernel/error.h"

static void free_body(const sw_slot *slot)
{
    if (slot->id != 0 && slot->name[0] != '\0') {
        free((char *)slot->name);
    }
    free(slot->extension);
}

void sw_bodies_free(sw_bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->slot_count; i++) {
        free_body(&bodies->slots[i]);
    }
    free(bodies->holdings);
    free(bodies->slots);
    free(bodies->meta);
    free(bodies->states);
    free(bodies->next);
    free(bodies->reports);
    free(bodies->loads);
    free(bodies->change_marks);
    free(bodies->uncarried.at);
    free(bodies->riders.at);
    free(bodies->people.at);
    free(bodies->cohering.at);
    free(bodies->vessels.at);
}

/* `items` is the address of the array's pointer. */
static bool resize(void *items, size_t bytes)
{
    void *memory;
    memcpy((void *)&memory, items, sizeof memory);
    memory = realloc(memory, bytes);
    if (memory) {
        memcpy(items, (const void *)&memory, sizeof memory);
    }
    return memory != NULL;
}

#define RESIZE(array, count) resize((void *)&(array), (count) * sizeof *(array))
#define CLEAR(array, first, end) memset((array) + (first), 0, ((end) - (first)) * sizeof *(array))

/* Spare room is not zeroed, so it takes no memory until it is used. */
bool sw_bodies_reserve(sw_bodies *bodies, size_t slots)
{
    if (slots <= bodies->capacity) {
        return true;
    }
    if (!RESIZE(bodies->slots, slots) || !RESIZE(bodies->meta, slots) ||
        !RESIZE(bodies->states, slots) || !RESIZE(bodies->next, slots) ||
        !RESIZE(bodies->reports, slots) || !RESIZE(bodies->loads, slots) ||
        !RESIZE(bodies->change_marks, slots)) {
        return false;
    }
    bodies->capacity = slots;
    return true;
}

bool sw_bodies_extend(sw_bodies *bodies, uint32_t slot_count)
{
    const size_t first = bodies->slot_count, grown = bodies->capacity + bodies->capacity / 2 + 4;
    if (slot_count <= first) {
        return true;
    }
    if (slot_count > bodies->capacity &&
        !sw_bodies_reserve(bodies, slot_count > grown ? slot_count : grown)) {
        return false;
    }
    /* A load is cleared when it is first added to, and most bodies never have one. */
    CLEAR(bodies->slots, first, slot_count);
    CLEAR(bodies->meta, first, slot_count);
    CLEAR(bodies->states, first, slot_count);
    CLEAR(bodies->next, first, slot_count);
    CLEAR(bodies->reports, first, slot_count);
    CLEAR(bodies->change_marks, first, slot_count);
    bodies->slot_count = slot_count;
    return true;
}

uint32_t sw_bodies_vacancy(const sw_bodies *bodies)
{
    if (bodies->count == bodies->slot_count && !bodies->holdings) {
        return bodies->slot_count;
    }
    for (uint32_t word = 0;; word++) {
        const uint64_t vacant =
            ~(bodies->taken[word] | (bodies->holdings ? bodies->holdings->foreign[word] : 0));
        if (vacant != 0) {
            return word * 64 + (uint32_t)__builtin_ctzll(vacant);
        }
    }
}

uint64_t sw_bodies_generation_floor(const sw_bodies *bodies)
{
    const uint64_t elsewhere = bodies->holdings ? bodies->holdings->generation_floor : 0;
    return elsewhere > bodies->skipped_generation ? elsewhere : bodies->skipped_generation;
}

uint64_t sw_bodies_highest_generation(const sw_bodies *bodies)
{
    uint64_t generation = sw_bodies_generation_floor(bodies);
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (bodies->meta[slot].generation > generation) {
            generation = bodies->meta[slot].generation;
        }
    }
    return generation;
}

uint64_t sw_name_hash(const char *name)
{
    return name[0] != '\0' ? XXH3_64bits(name, strlen(name)) | 1 : 0;
}

uint64_t sw_bodies_cohesion_group(const sw_bodies *bodies, const char *name)
{
    char rooms[2][SW_NORMAL_NAME_SIZE];
    const uint64_t given = sw_name_hash(name);
    const uint64_t composed = sw_name_hash(sw_name_normalise(name, SW_NFC, rooms[0]));
    const uint64_t decomposed = sw_name_hash(sw_name_normalise(name, SW_NFD, rooms[1]));
    for (uint32_t slot = 0; (composed != given || decomposed != given) && slot < bodies->slot_count;
         slot++) {
        const uint64_t group = bodies->meta[slot].cohesion;
        if (group == given || group == composed || group == decomposed) {
            return group;
        }
    }
    return given;
}

/* The present one, and the next. */
static sw_extension *make_extension(void)
{
    return calloc(2, sizeof(sw_extension));
}

bool sw_bodies_add(sw_bodies *bodies, uint32_t slot, const sw_model *model,
                   const sw_body_state *state, const char *name)
{
    const uint64_t last = slot < bodies->slot_count ? bodies->meta[slot].generation : 0;
    const uint64_t least = sw_bodies_generation_floor(bodies);
    const uint64_t generation = (last > least ? last : least) + 1;
    return sw_bodies_add_as(bodies, generation << SW_SLOT_BITS | slot, model, state, name);
}

bool sw_bodies_add_as(sw_bodies *bodies, sw_body_id id, const sw_model *model,
                      const sw_body_state *state, const char *name)
{
    const uint32_t slot = SW_SLOT_OF(id), old_end = bodies->slot_count;
    SW_ASSERT(slot < SW_MAX_BODIES && !sw_bodies_is_occupied(bodies, slot));
    char *copy = name[0] != '\0' ? strdup(name) : NULL;
    sw_extension *extension = sw_model_is_extended(model) ? make_extension() : NULL;
    if ((name[0] != '\0' && !copy) || (sw_model_is_extended(model) && !extension) ||
        !sw_bodies_extend(bodies, slot + 1)) {
        free(copy);
        free(extension);
        return false;
    }
    if (extension) {
        *extension = sw_extension_default(model);
    }
    for (uint32_t passed = old_end; passed < slot; passed++) {
        bodies->meta[passed].generation = 1; /* a saved state needs one for each slot */
    }
    bodies->slots[slot] =
        (sw_slot){.id = id, .model = model, .name = copy ? copy : "", .extension = extension};
    bodies->meta[slot] =
        (sw_body_meta){.generation = id >> SW_SLOT_BITS, .name_hash = sw_name_hash(name)};
    bodies->states[slot] = *state;
    bodies->reports[slot] = (sw_step_report){.flotation.waterline = NAN};
    bodies->taken[slot / 64] |= 1ULL << slot % 64;
    bodies->count++;
    if (bodies->holdings) {
        bodies->holdings->bodies += sw_bodies_holds(bodies, slot);
    }
    bodies->lists_stale = true;
    return true;
}

bool sw_bodies_give_extension(sw_bodies *bodies, uint32_t slot)
{
    sw_slot *body = &bodies->slots[slot];
    if (!body->extension) {
        body->extension = make_extension();
        bodies->lists_stale = true;
    }
    return body->extension != NULL;
}

void sw_bodies_advance(sw_bodies *bodies)
{
    sw_body_state *past = bodies->states;
    bodies->states = bodies->next;
    bodies->next = past;
    for (size_t i = 0; i < bodies->vessels.count; i++) {
        sw_extension *extension = bodies->slots[bodies->vessels.at[i].index].extension;
        if (extension) {
            extension[0] = extension[1];
        }
    }
}

bool sw_bodies_extension_changes(const sw_bodies *bodies, uint32_t slot)
{
    const sw_extension *extension = bodies->slots[slot].extension;
    if (!extension) {
        return false;
    }
    uint8_t packed[2][SW_EXTENSION_MAX_BYTES];
    uint32_t sections[2];
    const size_t size = sw_extension_pack(&extension[0], packed[0], &sections[0]);
    return sw_extension_pack(&extension[1], packed[1], &sections[1]) != size ||
           sections[0] != sections[1] || memcmp(packed[0], packed[1], size) != 0;
}

void sw_bodies_remove(sw_bodies *bodies, uint32_t slot)
{
    SW_ASSERT(bodies->slots[slot].id != 0);
    SW_ASSERT(bodies->meta[slot].joint_count == 0 && bodies->meta[slot].rider_count == 0);
    free_body(&bodies->slots[slot]);
    bodies->slots[slot] = (sw_slot){0};
    bodies->meta[slot] = (sw_body_meta){.generation = bodies->meta[slot].generation};
    bodies->reports[slot].events = 0;
    bodies->change_marks[slot] = (uint8_t)bodies->next_tick;
    bodies->taken[slot / 64] &= ~(1ULL << slot % 64);
    bodies->emptied = true;
    bodies->count--;
    if (bodies->holdings) {
        bodies->holdings->bodies -= sw_bodies_holds(bodies, slot);
    }
    bodies->lists_stale = bodies->spans_stale = true;
}

uint32_t sw_bodies_find(const sw_bodies *bodies, sw_body_id id)
{
    const uint32_t slot = SW_SLOT_OF(id);
    return id != 0 && slot < bodies->slot_count && bodies->slots[slot].id == id ? slot : SW_NONE;
}

sw_status sw_bodies_need(const sw_bodies *bodies, sw_body_id id, uint32_t *slot, sw_error *error)
{
    *slot = sw_bodies_find(bodies, id);
    return *slot == SW_NONE ? sw_fail_no_body(error, id) : SW_OK;
}

sw_status sw_fail_no_body(sw_error *error, sw_body_id id)
{
    return sw_fail(error, SW_NOT_FOUND, "no body has the ID %" PRIu64, id);
}

sw_status sw_fail_no_vacancy(const sw_bodies *bodies, sw_error *error)
{
    if (bodies->holdings && bodies->count < SW_MAX_BODIES) {
        return sw_fail(error, SW_LIMIT,
                       "this node has no body IDs to give now; a cluster shares out %d",
                       SW_MAX_BODIES);
    }
    return sw_fail(error, SW_LIMIT, "a world holds at most %d bodies", SW_MAX_BODIES);
}

static bool list_body(sw_bodies *bodies, uint32_t slot)
{
    const sw_slot *body = &bodies->slots[slot];
    const uint64_t cohesion = bodies->meta[slot].cohesion;
    if (cohesion != 0 && !sw_sorter_add(&bodies->cohering, cohesion, slot)) {
        return false;
    }
    bodies->meta[slot].walking = false;
    if (body->model->walks && !sw_sorter_add(&bodies->people, slot, slot)) {
        return false;
    }
    if ((body->model->has_interior || body->extension) &&
        !sw_sorter_add(&bodies->vessels, slot, slot)) {
        return false;
    }
    return bodies->states[slot].carrier != 0
               ? sw_sorter_add(&bodies->riders, body->id, slot)
               : sw_sorter_add(&bodies->uncarried, body->model->id, slot);
}

bool sw_bodies_list(sw_bodies *bodies)
{
    bodies->uncarried.count = 0;
    bodies->riders.count = 0;
    bodies->people.count = 0;
    bodies->cohering.count = 0;
    bodies->vessels.count = 0;
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (bodies->slots[slot].id != 0 && !list_body(bodies, slot)) {
            return false;
        }
    }
    sw_sorter_sort(&bodies->uncarried);
    sw_sorter_sort(&bodies->riders);
    sw_sorter_sort(&bodies->cohering);
    bodies->lists_stale = false;
    return true;
}

sw_load *sw_bodies_load(sw_bodies *bodies, uint32_t slot)
{
    if (!bodies->meta[slot].loaded) {
        bodies->meta[slot].loaded = true;
        memset(&bodies->loads[slot], 0, sizeof(sw_load));
    }
    return &bodies->loads[slot];
}
