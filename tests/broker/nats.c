/* Faults that only a real broker has. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/broker/site.h"

/* The second time, the entry is gone and the broker has forgotten its ID before the writer asks. */
TEST_LOOP(an_append_whose_answer_is_lost_is_found_to_be_stored, 2)
{
    site_open(SITE_NATS, "");
    site_user *deaf[] = {site_join(), site_join()}, *other = site_join();
    other->broker->follow(other->broker, "log");
    site_append(deaf[1], "log", 0, SW_ENTRY_LASTING, text_span("a"));
    uint64_t last = site_append(deaf[0], "log", SW_AFTER_ANY, SW_ENTRY_LASTING, text_span("b"));
    site_next(other, SW_HEARD_ENTRY);
    site_next(other, SW_HEARD_ENTRY);

    uint64_t numbers[2];
    for (size_t i = 0; i < 2; i++) {
        deaf[i]->proxy->down = 0;
        deaf[i]->broker->append(deaf[i]->broker, "log", i ? SW_AFTER_ANY : last, SW_ENTRY_LASTING,
                                text_span(i ? "d" : "c"));
        last = numbers[i] = site_next(other, SW_HEARD_ENTRY).number;
    }
    site_append(other, "log", last, _i ? SW_ENTRY_WHOLE : SW_ENTRY_LASTING, text_span("e"));
    const char *expected = _i ? "e " : "a b c d e ";
    SITE_UNTIL(strcmp(site_read_log("log"), expected) == 0);
    site_stop();
    site_restart();
    for (size_t i = 0; i < 2; i++) {
        site_cut(deaf[i], false);
        ck_assert_uint_eq(site_outcome(deaf[i]), numbers[i]);
    }
    ck_assert_str_eq(site_read_log("log"), expected);
    site_close();
}

/* Starts an append of a megabyte, of which only a part gets through. */
static sw_span append_in_part(site_user *user, uint64_t after)
{
    const sw_span large = site_noise(1000000, 256);
    user->proxy->up = 700000;
    user->broker->append(user->broker, "log", after, SW_ENTRY_LASTING, large);
    SITE_UNTIL(user->proxy->up < 0);
    return large;
}

TEST(an_append_that_is_cut_short_was_never_made)
{
    site_open(SITE_NATS, "");
    site_user *dying = site_join(), *other = site_join();
    const uint64_t a = site_append(dying, "log", 0, SW_ENTRY_LASTING, text_span("a"));
    append_in_part(dying, a);
    ck_assert_str_eq(site_read_log("log"), "a ");
    ck_assert_uint_gt(site_append(other, "log", a, SW_ENTRY_LASTING, text_span("b")), a + 1);

    site_stop();
    site_cut(dying, false);
    site_restart();
    ck_assert_uint_eq(site_outcome(dying), 0);
    ck_assert_str_eq(site_read_log("log"), "a b ");
    site_close();
}

TEST(a_whole_entry_spares_the_parts_of_one_that_is_still_to_come)
{
    site_open(SITE_NATS, "");
    site_user *slow = site_join(), *other = site_join();
    const sw_span large = append_in_part(slow, SW_AFTER_ANY);
    site_append(other, "log", 0, SW_ENTRY_WHOLE, text_span("whole"));
    ck_assert_str_eq(site_read_log("log"), "whole ");
    site_stop();
    site_cut(slow, false);
    site_restart();
    const uint64_t number = site_outcome(slow);

    other->broker->follow(other->broker, "log");
    site_next(other, SW_HEARD_END);
    ck_assert(site_poll(other, SW_HEARD_ENTRY));
    const sw_heard *entry = site_poll(other, SW_HEARD_ENTRY);
    ck_assert(entry);
    assert_same_bytes(entry->bytes, large);
    site_append(other, "log", number, SW_ENTRY_WHOLE, text_span("next"));
    SITE_UNTIL(strcmp(site_read_log("log"), "next ") == 0);
    site_close();
}

TEST(large_entries_are_compressed)
{
    site_open(SITE_NATS, "");
    site_user *user = site_join();
    site_append(user, "log", 0, SW_ENTRY_LASTING, site_noise(1000000, 4));
    /* Each byte has two bits of noise. */
    ck_assert_int_lt(INT64_MAX - user->proxy->up, 400000);
    site_close();
}

TEST(clusters_with_different_names_share_nothing)
{
    site_open(SITE_NATS, "");
    site_user *north = site_join_as((sw_nats_def){.cluster = "north"}), *plain = site_join();
    north->broker->listen(north->broker, "topic");
    ck_assert_uint_ne(site_append(north, "log", 0, SW_ENTRY_LASTING, text_span("north")), 0);
    plain->broker->publish(plain->broker, "topic", text_span("plain"));
    ck_assert_uint_ne(site_append(plain, "log", 0, SW_ENTRY_LASTING, text_span("plain")), 0);
    site_append(north, "log", SW_AFTER_ANY, SW_ENTRY_LASTING, text_span("north"));
    ck_assert_ptr_null(site_poll(north, SW_HEARD_MESSAGE));
    ck_assert_str_eq(site_read_log("log"), "plain ");
    site_close();
}

TEST(a_full_store_is_told_and_the_append_waits_for_room)
{
    site_open(SITE_NATS, "!jetstream {store_dir: \"store\", max_file_store: 1000000}");
    site_user *user = site_join();
    const sw_span large = site_noise(2000000, 256);
    user->broker->follow(user->broker, "log");
    user->broker->append(user->broker, "log", 0, SW_ENTRY_LASTING, large);
    site_expect_trouble(user, "the broker's store is full, so the log \"log\" waits for room");
    ck_assert(!site_poll(user, SW_HEARD_APPENDED) && !site_poll(user, SW_HEARD_OVERTAKEN));

    site_stop();
    static const char roomy[] =
        "listen: \"127.0.0.1:-1\"\nports_file_dir: \".\"\nlog_file: \"log\"\n"
        "jetstream {store_dir: \"store\"}\n";
    test_scratch_file("nats.conf", roomy, strlen(roomy));
    site_restart();
    const uint64_t number = site_outcome(user);
    const sw_heard entry = site_next(user, SW_HEARD_ENTRY);
    ck_assert_uint_eq(entry.number, number);
    assert_same_bytes(entry.bytes, large);
    site_close();
}

TEST(what_is_dropped_no_longer_counts_against_the_store)
{
    site_open(SITE_NATS, "!jetstream {store_dir: \"store\", max_file_store: 1000000}");
    site_user *user = site_join();
    const sw_span bytes = site_noise(20000, 256);
    uint64_t last = 0;
    for (size_t i = 0; i < 200; i++) {
        last = site_append(user, "log", last, i < 100 ? SW_ENTRY_FLEETING : SW_ENTRY_WHOLE, bytes);
        ck_assert_uint_ne(last, 0);
    }
    site_close();
}

/* The second time, a newcomer has begun the log again before the old user is back. */
TEST_LOOP(a_store_that_comes_back_empty_is_told_and_waited_out, 2)
{
    site_open(SITE_NATS, "");
    site_user *user = site_join();
    user->broker->follow(user->broker, "log");
    const uint64_t a = site_append(user, "log", 0, SW_ENTRY_LASTING, text_span("a"));
    site_next(user, SW_HEARD_ENTRY);
    site_stop();
    ck_assert(strstr(site_next(user, SW_HEARD_DISCONNECTED).name, "has closed the connection"));
    ck_assert_int_eq(rename(test_scratch_path("store"), test_scratch_path("kept")), 0);
    site_cut(user, true);
    site_restart();
    if (_i) {
        ck_assert_uint_eq(site_append(site_join(), "log", 0, SW_ENTRY_LASTING, text_span("x")), a);
    }
    site_cut(user, false);
    user->broker->append(user->broker, "log", a, SW_ENTRY_LASTING, text_span("b"));
    site_expect_trouble(user,
                        "the broker has lost entries of the log \"log\", so the cluster waits");
    ck_assert_str_eq(site_read_log("log"), _i ? "x " : "");

    site_stop();
    ck_assert_int_eq(rename(test_scratch_path("store"), test_scratch_path("empty")), 0);
    ck_assert_int_eq(rename(test_scratch_path("kept"), test_scratch_path("store")), 0);
    site_restart();
    ck_assert_uint_gt(site_outcome(user), a);
    assert_same_bytes(site_next(user, SW_HEARD_ENTRY).bytes, text_span("b"));
    site_close();
}
