#include <stdio.h>
#include <stdlib.h>

#include "sim/access.h"
#include "tests/support/test.h"

#define CRATES "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"

static sw_world *two_crates(void)
{
    return test_world(CRATES "water: [{name: sea, kind: ocean}]\n"
                             "bodies: [{name: a, model: crate}, "
                             "{name: b, model: crate, at: [9, 0, 0]}]\n");
}

static sw_sim *start(sw_world *world)
{
    sw_sim *sim;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    return sim;
}

static void give(sw_sim *sim, sw_value value)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value = value;
    ASSERT_OK(sw_sim_command(sim, &command, NULL, &error));
}

/* Steps, and gives what became of the last command. */
static sw_status step(sw_sim *sim, sw_error *why)
{
    ASSERT_OK(sw_sim_step(sim, &error));
    size_t count;
    const sw_result *results = sw_sim_results(sim, &count);
    *why = count > 0 ? results[count - 1].error : (sw_error){0};
    return why->status;
}

static sw_status set(sw_sim *sim, sw_value value, sw_error *error)
{
    give(sim, value);
    return step(sim, error);
}

static size_t count_of(const sw_sim *sim, sw_holder_kind holder, uint64_t id)
{
    size_t count = 0;
    sw_value value;
    for (size_t cursor = 0; sw_sim_next_value(sim, holder, id, &cursor, &value);) {
        count++;
    }
    return count;
}

#define NUMBER(kind, of, key, n)                                                                   \
    ((sw_value){SW_HOLDER_##kind, SW_VALUE_NUMBER, of, .name = {key}, .number = (n)})
#define TEXT(bytes, size)                                                                          \
    ((sw_value){.type = SW_VALUE_TEXT, .name = "note", .text = (bytes), .text_size = (size)})

TEST(a_value_keeps_its_audience_and_its_tick_until_it_changes)
{
    sw_sim *sim = start(two_crates());
    sw_value ammo = NUMBER(PLAYER, 7, "caf\xc3\xa9", 5), got;
    ammo.audience = SW_AUDIENCE_OWNER;
    ASSERT_OK(set(sim, ammo, &error));
    ASSERT_OK(set(sim, NUMBER(PLAYER, 7, "cafe\xcc\x81", 4), &error));
    ASSERT_OK(set(sim, NUMBER(PLAYER, 7, "cafe\xcc\x81", 4), &error));
    ck_assert(sw_sim_value(sim, SW_HOLDER_PLAYER, 7, ammo.name, &got));
    ck_assert(got.number == 4 && got.audience == SW_AUDIENCE_OWNER && got.tick == 2);
    ck_assert_uint_eq(count_of(sim, SW_HOLDER_PLAYER, SW_EVERY_HOLDER), 1);
    ck_assert(!sw_sim_value(sim, SW_HOLDER_BODY, 7, ammo.name, &got) && got.text[0] == '\0');

    char text[] = "two\nlines";
    give(sim, TEXT(text, 0));
    text[0] = '!';
    ASSERT_OK(step(sim, &error));
    ck_assert(sw_sim_value(sim, SW_HOLDER_WORLD, 0, "note", &got));
    ck_assert_str_eq(got.text, "two\nlines");
    sw_sim_destroy(sim);
}

TEST(the_hash_follows_what_the_values_are_and_not_how_they_came)
{
    sw_sim *sims[3] = {start(two_crates()), start(two_crates()), start(two_crates())};
    give(sims[1], NUMBER(WORLD, 0, "x", 1));
    give(sims[1], NUMBER(PLAYER, 1, "x", 2));
    give(sims[2], NUMBER(PLAYER, 1, "x", 1));
    give(sims[2], NUMBER(WORLD, 0, "x", 2));
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 3; i++) {
            ASSERT_OK(step(sims[i], &error));
        }
        ck_assert((sw_sim_hash(sims[1]) == sw_sim_hash(sims[2])) == (round == 1));
        ck_assert((sw_sim_hash(sims[0]) == sw_sim_hash(sims[1])) == (round == 2));
        give(sims[2], NUMBER(WORLD, 0, "x", 1));
        give(sims[2], NUMBER(PLAYER, 1, "x", 2));
        if (round == 1) {
            give(sims[1], (sw_value){.name = "x"});
            give(sims[1], (sw_value){SW_HOLDER_PLAYER, .id = 1});
        }
    }
    for (int i = 0; i < 3; i++) {
        sw_sim_destroy(sims[i]);
    }
}

TEST(values_are_restored_and_a_bodys_go_with_it)
{
    sw_sim *sim = start(two_crates()), *restored;
    const sw_body_id a = sw_sim_find_body(sim, "a");
    give(sim, NUMBER(BODY, a, "health", 70));
    give(sim, (sw_value){SW_HOLDER_PLAYER, SW_VALUE_BOOLEAN, 3, "ready", .boolean = true});
    ASSERT_OK(set(sim, TEXT("", 0), &error));
    sw_writer saved = {0};
    sw_sim_save(sim, &saved);
    ASSERT_OK(sw_sim_restore(two_crates(), NULL, saved.bytes, saved.size, &restored, &error));
    ck_assert_uint_eq(sw_sim_hash(restored), sw_sim_hash(sim));

    sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
    removal.body = a;
    ASSERT_OK(sw_sim_command(restored, &removal, NULL, &error));
    ASSERT_FAILS(set(restored, NUMBER(BODY, a, "health", 1), &error), SW_NOT_FOUND, "body");
    ck_assert_uint_eq(count_of(restored, SW_HOLDER_BODY, SW_EVERY_HOLDER), 0);
    ck_assert_uint_eq(count_of(restored, SW_HOLDER_PLAYER, 3), 1);
    free(saved.bytes);
    sw_sim_destroy(restored);
    sw_sim_destroy(sim);
}

TEST(each_bad_value_and_each_limit_is_refused_by_name)
{
    sw_sim *sim = start(two_crates());
    static char text[SW_MAX_VALUE_TEXT + 2];
    memset(text, 'x', SW_MAX_VALUE_TEXT + 1);
    ASSERT_FAILS(set(sim, TEXT(text, 0), &error), SW_LIMIT, "4096 bytes");
    ASSERT_FAILS(set(sim, TEXT("a\0b", 3), &error), SW_INVALID, "at byte 1");
    ASSERT_FAILS(set(sim, TEXT("\x1b[2J", 0), &error), SW_INVALID, "control character");
    ASSERT_FAILS(set(sim, TEXT("ab\xe2\x82\xac", 4), &error), SW_INVALID, "UTF-8, at byte 2");
    ASSERT_FAILS(set(sim, NUMBER(WORLD, 0, "x", NAN), &error), SW_INVALID, "finite");
    ASSERT_FAILS(set(sim, NUMBER(WORLD, 0, "", 1), &error), SW_INVALID, "name");
    ASSERT_FAILS(set(sim, NUMBER(WORLD, 5, "x", 1), &error), SW_INVALID, "the world");
    ASSERT_FAILS(set(sim, NUMBER(PLAYER, 0, "x", 1), &error), SW_INVALID, "player");
    sw_value value = NUMBER(WORLD, 0, "x", 1);
    value.audience = SW_AUDIENCE_TEAM;
    ASSERT_FAILS(set(sim, value, &error), SW_INVALID, "the world has no team");
    ck_assert_uint_eq(sw_sim_values(sim)->holders.count, 0);

    value = TEXT(text, SW_MAX_VALUE_TEXT);
    value.holder = SW_HOLDER_PLAYER;
    for (value.id = 1; value.id <= 32; value.id++) {
        for (int i = 0; i < SW_MAX_VALUES; i++) {
            snprintf(value.name, sizeof value.name, "%03d", i);
            give(sim, value);
        }
    }
    ASSERT_FAILS(step(sim, &error), SW_LIMIT, "32 MiB");
    ck_assert_uint_eq(count_of(sim, SW_HOLDER_PLAYER, SW_EVERY_HOLDER), (32 << 20) / (4096 + 35));
    ASSERT_FAILS(set(sim, NUMBER(PLAYER, 1, "more", 1), &error), SW_LIMIT, "256 values");
    ASSERT_OK(set(sim, NUMBER(PLAYER, 1, "000", 1), &error));
    sw_sim_destroy(sim);
}

TEST(a_world_file_gives_first_values_without_changing_its_content)
{
    sw_world *plain = two_crates();
    sw_sim *sim = start(test_world(
        CRATES "water: [{name: sea, kind: ocean}]\nvalues: {round: 1, code: '7'}\n"
               "bodies: [{name: a, model: crate}, {name: b, model: crate, at: [9, 0, 0],\n"
               "  grid: {count: [2, 1, 1], step: 3},\n"
               "  values: {team: red, afloat: true, ammo: {value: -5, audience: owner}}}]\n"));
    const size_t items = sw_world_item_count(plain);
    ck_assert_uint_eq(sw_world_hash(sw_sim_world(sim), items), sw_world_hash(plain, items));
    const sw_body_id b = sw_sim_find_body(sim, "b-2");
    sw_value got;
    ck_assert(sw_sim_value(sim, SW_HOLDER_BODY, b, "ammo", &got) && got.number == -5 &&
              got.audience == SW_AUDIENCE_OWNER);
    ck_assert(sw_sim_value(sim, SW_HOLDER_BODY, b, "afloat", &got) && got.boolean);
    ck_assert(sw_sim_value(sim, SW_HOLDER_WORLD, 0, "code", &got) && got.type == SW_VALUE_TEXT);
    ck_assert_uint_eq(count_of(sim, SW_HOLDER_BODY, SW_EVERY_HOLDER), 6);
    sw_world_destroy(plain);
    sw_sim_destroy(sim);
}

static void keep_value(void *kept, const sw_command *command)
{
    *(sw_value *)kept = command->as.set_value;
}

TEST(increments_of_one_tick_add_up_and_are_recorded_as_their_sums)
{
    sw_sim *sim = start(two_crates());
    sw_value recorded, now;
    sw_sim_set_listener(sim, &(sw_sim_listener){.user = &recorded, .command = keep_value});
    sw_value more = {.type = SW_VALUE_NUMBER, .name = "score", .number = 2.5, .increment = true};
    sw_error why;
    give(sim, more);
    ck_assert_int_eq(set(sim, more, &why), SW_OK);
    ck_assert(sw_sim_value(sim, SW_HOLDER_WORLD, 0, "score", &now) && now.number == 5.0);
    ck_assert(recorded.number == 5.0 && !recorded.increment);

    more.number = 1e308;
    give(sim, more);
    ck_assert_int_eq(set(sim, more, &why), SW_INVALID);
    ck_assert_str_eq(why.message, "value \"score\": the sum is not finite");
    give(sim, (sw_value){.type = SW_VALUE_TEXT, .name = "score", .text = "love"});
    ck_assert_int_eq(set(sim, more, &why), SW_INVALID);
    ck_assert_ptr_nonnull(strstr(why.message, "is no number"));
    more.type = SW_VALUE_NONE;
    ck_assert_int_eq(set(sim, more, &why), SW_INVALID);
    ck_assert(sw_sim_value(sim, SW_HOLDER_WORLD, 0, "score", &now));
    sw_sim_destroy(sim);
}
