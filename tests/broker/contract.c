/* What server/cluster/broker.h promises, asked of both brokers. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/error.h"
#include "kernel/random.h"
#include "tests/broker/site.h"

/* Waits until the broker has all that the user has asked of it. */
static void settle(site_user *user)
{
    site_append(user, "settle", SW_AFTER_ANY, SW_ENTRY_LASTING, text_span("x"));
}

TEST_LOOP(messages_come_whole_and_in_order_to_other_listeners, SITE_KINDS)
{
    site_open(_i, "max_payload: 100000");
    site_user *sender = site_join(), *listener = site_join();
    sender->broker->listen(sender->broker, "a");
    listener->broker->listen(listener->broker, "a");
    listener->broker->listen(listener->broker, "a");
    listener->broker->listen(listener->broker, "b-2");
    settle(listener);

    const sw_span sent[] = {text_span("one"), site_noise(1500000, 256), {0}, site_noise(70000, 2)};
    for (size_t i = 0; i < 8; i++) {
        sender->broker->publish(sender->broker, "c", text_span("unheard"));
        sender->broker->publish(sender->broker, i % 3 ? "a" : "b-2", sent[i % 4]);
    }
    for (size_t i = 0; i < 8; i++) {
        const sw_heard heard = site_next(listener, SW_HEARD_MESSAGE);
        ck_assert_str_eq(heard.name, i % 3 ? "a" : "b-2");
        assert_same_bytes(heard.bytes, sent[i % 4]);
    }
    settle(sender);
    ck_assert_ptr_null(site_poll(sender, SW_HEARD_MESSAGE));

    sender->broker->publish(sender->broker, "a", text_span("farewell"));
    site_leave(sender);
    assert_same_bytes(site_next(listener, SW_HEARD_MESSAGE).bytes, text_span("farewell"));
    site_close();
}

TEST_LOOP(an_append_is_stored_only_after_the_entry_that_it_names, SITE_KINDS)
{
    site_open(_i, "");
    site_user *one = site_join(), *two = site_join();
    two->broker->follow(two->broker, "log");
    site_next(two, SW_HEARD_END);
    ck_assert_ptr_null(site_poll(two, SW_HEARD_ENTRY));
    ck_assert_uint_eq(site_append(two, "log", 7, SW_ENTRY_LASTING, text_span("no")), 0);

    const uint64_t a = site_append(one, "log", 0, SW_ENTRY_LASTING, text_span("a"));
    ck_assert_uint_eq(site_append(two, "log", 0, SW_ENTRY_LASTING, text_span("no")), 0);
    const uint64_t b = site_append(two, "log", a, SW_ENTRY_LASTING, (sw_span){0});
    ck_assert_uint_eq(site_append(one, "log", a, SW_ENTRY_WHOLE, text_span("no")), 0);
    const uint64_t c = site_append(one, "log", SW_AFTER_ANY, SW_ENTRY_LASTING, text_span("c"));
    ck_assert(0 < a && a < b && b < c);
    ck_assert_uint_eq(site_next(two, SW_HEARD_ENTRY).number, a);
    ck_assert_uint_eq(site_next(two, SW_HEARD_ENTRY).number, b);
    ck_assert_uint_eq(site_next(two, SW_HEARD_ENTRY).number, c);
    ck_assert_str_eq(site_read_log("log"), "a  c ");
    ck_assert_str_eq(site_read_log("other"), "");
    ck_assert_ptr_null(site_poll(two, SW_HEARD_END));
    site_close();
}

TEST_LOOP(nothing_is_heard_of_a_log_after_unfollow, SITE_KINDS)
{
    site_open(_i, "");
    site_user *user = site_join();
    user->broker->follow(user->broker, "log");
    site_next(user, SW_HEARD_END);
    user->broker->append(user->broker, "log", 0, SW_ENTRY_LASTING, text_span("a"));
    user->broker->unfollow(user->broker, "log");
    user->broker->follow(user->broker, "log");
    user->broker->unfollow(user->broker, "log");
    const uint64_t a = site_outcome(user);
    settle(user);
    ck_assert(!site_poll(user, SW_HEARD_ENTRY) && !site_poll(user, SW_HEARD_END));

    user->broker->follow(user->broker, "log");
    site_next(user, SW_HEARD_END);
    ck_assert_uint_eq(site_next(user, SW_HEARD_ENTRY).number, a);
    ck_assert_ptr_null(site_poll(user, SW_HEARD_ENTRY));
    site_close();
}

TEST_LOOP(entries_may_be_of_any_size, SITE_KINDS)
{
    site_open(_i, "");
    site_user *writer = site_join(), *live = site_join(), *late = site_join();
    live->broker->follow(live->broker, "log");
    const sw_span sent[] = {site_noise(5000000, 256), site_noise(256 << 10, 256),
                            site_noise(1500001, 3), site_noise(5000, 2)};
    uint64_t last = 0;
    for (size_t i = 0; i < SW_COUNT(sent); i++) {
        last = site_append(writer, "log", i == 2 ? SW_AFTER_ANY : last, SW_ENTRY_LASTING, sent[i]);
        ck_assert_uint_ne(last, 0);
    }
    late->broker->follow(late->broker, "log");
    site_next(late, SW_HEARD_END);
    for (size_t i = 0; i < SW_COUNT(sent); i++) {
        assert_same_bytes(site_next(live, SW_HEARD_ENTRY).bytes, sent[i]);
        assert_same_bytes(site_next(late, SW_HEARD_ENTRY).bytes, sent[i]);
    }
    site_close();
}

TEST_LOOP(fleeting_and_superseded_entries_are_dropped, SITE_KINDS)
{
    site_open(_i, "max_payload: 4096");
    site_user *one = site_join(), *two = site_join();
    uint64_t last = site_append(one, "log", 0, SW_ENTRY_WHOLE, text_span("a"));
    last = site_append(one, "log", last, SW_ENTRY_FLEETING, text_span("b"));
    last = site_append(one, "log", last, SW_ENTRY_LASTING, text_span("c"));
    last = site_append(one, "log", last, SW_ENTRY_FLEETING, text_span("d"));
    SITE_UNTIL(strcmp(site_read_log("log"), "a c d ") == 0);

    static char large[20000] = "whole";
    last = site_append(two, "log", last, SW_ENTRY_WHOLE, (sw_span){(uint8_t *)large, sizeof large});
    site_append(two, "log", last, SW_ENTRY_LASTING, text_span("e"));
    SITE_UNTIL(strcmp(site_read_log("log"), "whole e ") == 0);
    site_close();
}

TEST_LOOP(a_silent_link_is_noticed_and_all_but_messages_outlast_it, SITE_KINDS)
{
    site_open(_i, "");
    site_user *cut = site_join(), *other = site_join();
    cut->broker->listen(cut->broker, "topic");
    other->broker->listen(other->broker, "topic");
    cut->broker->follow(cut->broker, "log");
    const uint64_t a = site_append(other, "log", 0, SW_ENTRY_LASTING, text_span("a"));
    ck_assert_uint_eq(site_next(cut, SW_HEARD_ENTRY).number, a);

    site_cut(cut, true);
    cut->broker->append(cut->broker, "log", a, SW_ENTRY_LASTING, text_span("no"));
    other->broker->publish(other->broker, "topic", text_span("lost"));
    const uint64_t b = site_append(other, "log", a, SW_ENTRY_LASTING, text_span("b"));
    ck_assert(strstr(site_next(cut, SW_HEARD_DISCONNECTED).name, "stopped answering"));
    cut->broker->publish(cut->broker, "topic", text_span("lost"));
    site_cut(cut, false);
    site_next(cut, SW_HEARD_CONNECTED);
    ck_assert_uint_eq(site_outcome(cut), 0);
    ck_assert_uint_eq(site_next(cut, SW_HEARD_ENTRY).number, b);

    cut->broker->publish(cut->broker, "topic", text_span("heard"));
    other->broker->publish(other->broker, "topic", text_span("heard"));
    assert_same_bytes(site_next(cut, SW_HEARD_MESSAGE).bytes, text_span("heard"));
    assert_same_bytes(site_next(other, SW_HEARD_MESSAGE).bytes, text_span("heard"));
    site_close();
}

enum { RACERS = 3, MOST_TRIES = 100000 };

typedef struct racer {
    site_user *user;
    uint32_t tries;
    bool waiting;
    uint64_t last; /* entry that it has heard */
} racer;

/* An entry says who tried it and after what. Some are long enough to go in parts. */
typedef struct claim {
    uint64_t after;
    uint32_t racer, try;
    uint8_t padding[9000];
} claim;

/* Gives how many of its appends have been stored since the last call. */
static size_t race(racer *racers, uint32_t index, sw_random *random, uint64_t *numbers)
{
    racer *self = &racers[index];
    for (const sw_heard *entry; (entry = site_poll(self->user, SW_HEARD_ENTRY));) {
        REQUIRE(entry->number > self->last, "an entry came twice, or out of order");
        self->last = entry->number;
    }
    const sw_heard *stored = site_poll(self->user, SW_HEARD_APPENDED);
    if (stored || site_poll(self->user, SW_HEARD_OVERTAKEN)) {
        REQUIRE(self->waiting && (stored || index > 0), "an outcome is amiss");
        numbers[self->tries++] = stored ? stored->number : 0;
        self->waiting = false;
    }
    if (!self->waiting && random && self->tries < MOST_TRIES && sw_random_below(random, 3) == 0) {
        const claim made = {index == 0 ? SW_AFTER_ANY : self->last, index, self->tries, {0}};
        const size_t size = sw_random_below(random, 4) ? 16 : sizeof made;
        self->user->broker->append(self->user->broker, "log", made.after, SW_ENTRY_LASTING,
                                   (sw_span){(const uint8_t *)&made, size});
        self->waiting = true;
    }
    return stored != NULL;
}

TEST_LOOP(racing_writers_learn_the_true_outcomes_across_restarts, SITE_KINDS)
{
    static uint64_t numbers[RACERS][MOST_TRIES];
    site_open(_i, "max_payload: 4096");
    racer racers[RACERS];
    for (size_t i = 0; i < RACERS; i++) {
        racers[i] = (racer){.user = site_join()};
        racers[i].user->broker->follow(racers[i].user->broker, "log");
    }
    sw_random random = {7};
    const size_t restarts = _i == SITE_MEMORY || getenv("SEAWAY_FULL_SIZE") ? 40 : 3;
    size_t stored = 0;
    for (size_t round = 1;
         racers[0].waiting || racers[1].waiting || racers[2].waiting || round <= restarts;) {
        for (uint32_t i = 0; i < RACERS; i++) {
            stored += race(racers, i, round <= restarts ? &random : NULL, numbers[i]);
        }
        site_run();
        if (round <= restarts && stored >= round * 40) {
            site_stop();
            site_restart();
            round++;
        }
    }

    for (size_t i = 0; i < RACERS; i++) {
        site_user *user = racers[i].user;
        user->read[SW_HEARD_ENTRY] = 0;
        for (uint64_t seen = 0, before = 0; seen < stored; seen++) {
            const sw_heard entry = site_next(user, SW_HEARD_ENTRY);
            claim made;
            memcpy(&made, entry.bytes.bytes, 16);
            REQUIRE(numbers[made.racer][made.try] == entry.number, "an outcome was untrue");
            REQUIRE(made.after == SW_AFTER_ANY || made.after == before, "an entry came between");
            before = entry.number;
        }
        ck_assert_ptr_null(site_poll(user, SW_HEARD_ENTRY));
    }
    site_close();
}
