#include <stdlib.h>

#include "inspector/packet.h"
#include "tests/support/test.h"

#define CRATE "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"

static sw_sim *start(sw_world *world)
{
    sw_sim *sim = NULL;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    return sim;
}

/* Releases the packet. */
static json_t *head_of(sw_writer *packet)
{
    ck_assert(!packet->failed);
    json_t *head = json_loadb((char *)packet->bytes + 4, packet->size - 4, 0, NULL);
    free(packet->bytes);
    return head;
}

static json_t *search(const sw_sim *sim, sw_search_request request)
{
    sw_writer packet = {0};
    sw_packet_search(&packet, sim, &request);
    return head_of(&packet);
}

/* Each with a bar after it. Valid until the next call. */
static const char *names_in(const json_t *list)
{
    static char names[4096];
    size_t used = 0;
    names[0] = '\0';
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(list, i), "name"));
        used += (size_t)snprintf(names + used, sizeof names - used, "%s|", name);
    }
    return names;
}

TEST(a_search_ignores_case_accents_and_width_and_gives_the_likest_then_the_nearest)
{
    sw_sim *sim = start(test_world(CRATE "bodies:\n"
                                         "- {name: lifeboat, model: crate, at: [0, 0, 0]}\n"
                                         "- {name: boat-2, model: crate, at: [20, 0, 0]}\n"
                                         "- {name: boat-10, model: crate, at: [10, 0, 0]}\n"
                                         "- {name: Boat, model: crate, at: [90, 0, 0]}\n"
                                         "- {name: U-96, model: crate, at: [0, 0, 9]}\n"
                                         "- {name: Étoile, model: crate, at: [0, 0, 19]}\n"
                                         "- {name: Аврора, model: crate, at: [0, 0, 29]}\n"
                                         "- {name: 戦艦大和, model: crate, at: [0, 0, 39]}\n"
                                         "- {name: '<b>%%s&', model: crate, at: [0, 0, 49]}\n"
                                         "- {model: crate, at: [0, 0, 59]}\n"));
    static const char *const cases[][2] = {
        {"boat", "Boat|boat-10|boat-2|lifeboat|"},
        {"t-2", "boat-2|"},
        {"u-96", "U-96|"},
        {"Ｕ－９６", "U-96|"},
        {"etoile", "Étoile|"},
        {"E\xCC\x81TOILE", "Étoile|"},
        {"аВР", "Аврора|"},
        {"大和", "戦艦大和|"},
        {">%s", "<b>%s&|"},
        {"131081", "|"}, /* the ID of the one without a name */
        {"crat", "|"},   /* and its model */
        {"boats", ""},
    };
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        json_t *found = search(sim, (sw_search_request){.text = cases[i][0]});
        ck_assert_str_eq(names_in(json_object_get(found, "bodies")), cases[i][1]);
        json_decref(found);
    }
    sw_sim_destroy(sim);
}

/* Names that are slow to fold make a small world take several parts. */
TEST(a_search_in_parts_meets_every_body_once)
{
    sw_sim *sim = start(test_world(CRATE "bodies: [{name: бочка, model: crate,"
                                         " grid: {count: [1000, 1, 1], step: [2, 0, 0]}}]"));
    sw_search_request request = {.text = "БОЧКА", .target = {5000, 0}};
    json_int_t total = 0;
    int parts = 0;
    const char *names;
    do {
        json_t *found = search(sim, request);
        ck_assert_uint_eq(json_array_size(json_object_get(found, "bodies")), 40);
        names = names_in(json_object_get(found, "bodies"));
        total += json_integer_value(json_object_get(found, "total"));
        request.first_slot = (uint32_t)json_integer_value(json_object_get(found, "next"));
        json_decref(found);
        parts++;
    } while (request.first_slot != 0);
    ck_assert(total == 1000 && parts > 1);
    ck_assert_ptr_eq(strstr(names, "бочка-1000|бочка-999|"), names);
    sw_sim_destroy(sim);
}

TEST(places_are_the_waters_that_exist_at_the_tick)
{
    sw_sim *sim = start(test_world(
        "water: [{name: sea, kind: ocean},"
        " {name: Dock-1, kind: pool, level: 5, bed: 3, outline: [[0, 0], [9, 0], [0, 9]]},"
        " {name: tarn, kind: lake, level: 9, bed: 7, outline: [[20, 0], [29, 0], [20, 9]]}]"));
    sw_command removal = sw_command_default(SW_COMMAND_CHANGE_WATER);
    removal.as.change.kind = SW_CHANGE_REMOVE;
    removal.as.change.tick = 100;
    strcpy(removal.as.change.water, "tarn");
    ASSERT_OK(sw_sim_command(sim, &removal, NULL, &error));
    ASSERT_OK(sw_sim_step(sim, &error));
    static const struct {
        uint64_t tick;
        const char *text, *names;
    } cases[] = {{99, "", "Dock-1|tarn|"}, {99, "dock", "Dock-1|"}, {101, "", "Dock-1|"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        sw_writer packet = {0};
        sw_packet_places(&packet, sw_sim_world(sim), cases[i].tick, cases[i].text);
        json_t *places = head_of(&packet);
        ck_assert_str_eq(names_in(places), cases[i].names);
        json_decref(places);
    }
    sw_sim_destroy(sim);
}
