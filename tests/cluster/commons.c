/* The commons alone, on the broker in memory. */
#include "server/commons/commons.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernel/random.h"
#include "net/value_codec.h"
#include "replay/rights/section.h"
#include "tests/support/memory_broker.h"
#include "tests/support/test.h"

#define MS 1000000ULL

enum { MEMBERS = 4 };

typedef struct members {
    memory_hub *hub;
    uint64_t now_ns;
    sw_commons at[MEMBERS];
    size_t count;
    unsigned warnings;
} members;

static void count_warning(void *user, sw_log_level level, const char *event, const char *text)
{
    (void)event, (void)text;
    ((members *)user)->warnings += level == SW_LOG_WARNING;
}

static sw_commons *add_member(members *all)
{
    sw_commons *commons = &all->at[all->count++];
    sw_broker *broker = memory_hub_connect(all->hub);
    memory_hub_set_latency(broker, all->count * MS, 3 * MS);
    sw_commons_open(commons, broker, all->count, (sw_log_sink){all, count_warning});
    return commons;
}

static void run(members *all, unsigned ms)
{
    for (unsigned i = 0; i < ms; i++) {
        memory_hub_advance(all->hub, all->now_ns += MS);
        SW_EACH (sw_commons, each, all->at, all->count) {
            for (sw_heard heard; each->broker->next(each->broker, &heard);) {
                ASSERT_OK(sw_commons_hear(each, &heard, &error));
            }
            sw_commons_flush(each, NULL);
        }
    }
}

static void finish(members *all)
{
    SW_EACH (sw_commons, each, all->at, all->count) {
        sw_commons_free(each);
    }
    memory_hub_destroy(all->hub);
}

static void propose_text(sw_commons *commons, uint64_t player, const char *text, uint64_t tick)
{
    sw_writer list = {0};
    const sw_value value = {SW_HOLDER_PLAYER, SW_VALUE_TEXT, player, "note", .text = text};
    ASSERT_OK(sw_value_encode(&value, &list, &error));
    sw_commons_propose(commons,
                       &(sw_amendment){SW_AMEND_VALUES, tick, .values = {list.bytes, list.size}});
    free(list.bytes);
}

static sw_amendment join_of(uint64_t client, uint64_t token, uint64_t player)
{
    return (sw_amendment){
        SW_AMEND_JOIN,
        1,
        {SW_RIGHTS_JOINED, player, .client = {client}, .token = token | SW_TOKEN_BIT},
        .connection = client};
}

static void propose_at_random(sw_commons *commons, sw_random *random, uint64_t tick)
{
    const uint64_t draw = sw_random_next(random), player = 1 + (draw >> 8) % 9;
    const sw_body_id body = (1 << SW_SLOT_BITS) + (draw >> 16) % 5;
    sw_amendment amendment = {SW_AMEND_CHANGE, .tick = tick};
    char text[SW_MAX_VALUE_TEXT];
    switch (draw % 7) {
    case 0:
        amendment = join_of(1 + (draw >> 16) % 60, (draw >> 32) % 40, player);
        break;
    case 1:
        amendment = join_of(1 + (draw >> 16) % 60, 0, player);
        amendment.kind = SW_AMEND_LEAVE;
        amendment.entry.kind = SW_RIGHTS_LEFT;
        break;
    case 2:
        amendment.entry = (sw_rights_entry){SW_RIGHTS_GRANTED, .holder = player, .body = body,
                                            .allowed = draw >> 32 & 3, .denied = ~draw >> 32 & 3};
        break;
    case 3:
        amendment.entry = (draw >> 40) % 30 == 0
                              ? (sw_rights_entry){SW_RIGHTS_KICKED, .player = player}
                              : (sw_rights_entry){SW_RIGHTS_HIDDEN_SET, player, .body = body,
                                                  .hidden = draw >> 32 & 1};
        break;
    default:
        snprintf(text, sizeof text, "%3000llu", (unsigned long long)draw);
        propose_text(commons, player, text, tick);
        return;
    }
    sw_commons_propose(commons, &amendment);
}

static void require_same(const sw_agreed *one, const sw_agreed *other)
{
    sw_writer states[2] = {0};
    sw_rights_write_state(&one->rights, 0, &states[0]);
    sw_rights_write_state(&other->rights, 0, &states[1]);
    REQUIRE(states[0].size > 0 && states[0].size == states[1].size &&
                memcmp(states[0].bytes, states[1].bytes, states[0].size) == 0,
            "the rights differ");
    free(states[0].bytes);
    free(states[1].bytes);
    REQUIRE(one->values.digest != 0 && one->values.digest == other->values.digest, "values differ");
    ck_assert_uint_eq(HASH_COUNT(one->visits), HASH_COUNT(other->visits));
    for (const sw_visit *visit = one->visits; visit; visit = visit->hh.next) {
        const sw_visit *same = sw_agreed_visit(other, visit->client);
        REQUIRE(same && same->node == visit->node && same->player == visit->player,
                "a visit differs");
    }
}

TEST_LOOP(all_come_to_one_state_through_cuts_and_compactions, 6)
{
    members all = {.hub = memory_hub_create((uint64_t)_i + 1)};
    sw_random random = {(uint64_t)_i};
    for (int i = 1; i < MEMBERS; i++) {
        add_member(&all);
    }
    for (uint64_t tick = 1; tick <= 900; tick++) {
        memory_hub_cut(all.at[0].broker, tick / 200 % 2 == 1);
        if (tick == 450) {
            memory_hub_stop(all.hub);
        } else if (tick == 480) {
            memory_hub_restart(all.hub);
        }
        SW_EACH (sw_commons, each, all.at, all.count) {
            propose_at_random(each, &random, tick);
        }
        run(&all, 8);
    }
    run(&all, 300);
    add_member(&all);
    run(&all, 100);
    SW_EACH (const sw_commons, each, all.at, all.count) {
        ck_assert_uint_eq(each->heard_serial, each->open.serial - 1);
        ck_assert_uint_eq(sw_commons_durable_tick(each), UINT64_MAX);
        require_same(&all.at[0].agreed, &each->agreed);
    }
    REQUIRE(all.at[0].skipped && all.at[MEMBERS - 1].skipped, "nothing was dropped unheard");
    ck_assert_uint_lt(all.at[0].whole_bytes + all.at[0].later_bytes, 900000); /* of 3.5 MB */
    ck_assert_uint_eq(all.warnings, 0);
    finish(&all);
}

TEST(a_proposal_is_durable_only_once_it_is_stored)
{
    members all = {.hub = memory_hub_create(1)};
    sw_commons *commons = add_member(&all);
    run(&all, 50);
    memory_hub_cut(commons->broker, true);
    propose_text(commons, 1, "first", 40);
    run(&all, 50);
    propose_text(commons, 1, "second", 43);
    run(&all, 50);
    ck_assert_uint_eq(sw_commons_durable_tick(commons), 39);
    memory_hub_cut(commons->broker, false);
    run(&all, 50);
    ck_assert_uint_eq(sw_commons_durable_tick(commons), UINT64_MAX);
    finish(&all);
}

TEST(a_tokens_grant_undoes_no_revocation_that_it_crossed)
{
    members all = {.hub = memory_hub_create(1)};
    sw_commons *commons = add_member(&all);
    const sw_rights_entry revoked = {SW_RIGHTS_GRANTED, .holder = 7, .body = 1 << SW_SLOT_BITS,
                                     .denied = SW_MAY_STEER};
    sw_rights_entry given = revoked;
    given.allowed = SW_MAY_ALL;
    given.denied = 0;
    sw_commons_propose(commons, &(sw_amendment){SW_AMEND_CHANGE, .entry = revoked});
    sw_commons_propose(commons, &(sw_amendment){SW_AMEND_TOKEN_GRANT, .entry = given});
    run(&all, 50);
    ck_assert_uint_eq(sw_rights_grant(&commons->agreed.rights, 7, given.body).allowed, SW_MAY_SEE);
    finish(&all);
}

TEST(a_whole_state_leaves_out_what_the_server_has_forgotten)
{
    sw_agreed agreed = {0}, read = {0};
    sw_news_list news = {0};
    sw_amendment stays = join_of(1, 1, 11), goes = join_of(2, 2, 12);
    ASSERT_OK(sw_agreed_apply(&agreed, 5, &stays, &news, &error));
    ASSERT_OK(sw_agreed_apply(&agreed, 5, &goes, &news, &error));
    goes.kind = SW_AMEND_LEAVE;
    ASSERT_OK(sw_agreed_apply(&agreed, 5, &goes, &news, &error));
    sw_rights kept = {0};
    ASSERT_OK(sw_rights_apply(&kept, &stays.entry, 1, &error));
    sw_writer whole = {0};
    sw_agreed_write(&agreed, &kept, &whole);
    ASSERT_OK(
        sw_agreed_read(&read, &(sw_reader){.bytes = whole.bytes, .size = whole.size}, &error));
    ck_assert_ptr_nonnull(sw_agreed_visit(&read, stays.entry.client));
    ck_assert_ptr_nonnull(sw_rights_token(&read.rights, stays.entry.token));
    ck_assert_uint_eq(HASH_COUNT(read.rights.identities), 1);
    ck_assert_uint_eq(HASH_COUNT(read.rights.tokens), 1);
    ck_assert_uint_eq(HASH_COUNT(read.rights.holders), 1);
    free(whole.bytes);
    free(news.at);
    sw_rights_free(&kept);
    sw_agreed_free(&agreed);
    sw_agreed_free(&read);
}

TEST(a_damaged_entry_is_reported_and_passed_over)
{
    members all = {.hub = memory_hub_create(1)};
    sw_commons *commons = add_member(&all);
    propose_text(commons, 1, "kept", 1);
    run(&all, 50);
    sw_broker *stranger = memory_hub_connect(all.hub);
    static const uint8_t entries[][5] = {{1, 9, 0, 0, 0}, {1, 1, 9, 1, 77}, {1, 2, 0, 1, 200}};
    for (size_t i = 0; i < SW_COUNT(entries); i++) {
        stranger->append(stranger, SW_COMMONS_LOG, SW_AFTER_ANY, SW_ENTRY_LASTING,
                         (sw_span){entries[i], sizeof entries[i]});
        run(&all, 20);
        for (sw_heard heard; stranger->next(stranger, &heard);) {
        }
    }
    propose_text(commons, 2, "later", 2);
    run(&all, 50);
    ck_assert_uint_eq(all.warnings, 3);
    ck_assert_uint_eq(commons->agreed.values.holders.count, 2);
    finish(&all);
}
