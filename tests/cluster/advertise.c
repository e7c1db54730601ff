/* Where a node says that it is reached. */
#include "server/host/advertise.h"

#include "tests/support/test.h"

static const struct {
    sw_advertised given;
    const char *listen, *http, *address, *websocket;
} cards[] = {
    {{0}, "192.0.2.1:7000", "192.0.2.1:7001", "192.0.2.1:7000", "ws://192.0.2.1:7001/connect"},
    {{0}, "0.0.0.0:7000", "0.0.0.0:7001", "", ""},
    {{"192.0.2.9", NULL}, "0.0.0.0:7000", NULL, "192.0.2.9:7000", ""},
    {{"localhost:81", NULL},
     "0.0.0.0:7000",
     "0.0.0.0:80",
     "127.0.0.1:81",
     "ws://localhost:80/connect"},
    {{"192.0.2.9", NULL}, "0.0.0.0:7", "127.0.0.1:8", "192.0.2.9:7", "ws://127.0.0.1:8/connect"},
    {{NULL, "wss://sea.test"}, "0.0.0.0:7", "127.0.0.1:8", "", "wss://sea.test/connect"},
    {{NULL, "ws://sea.test:9/a?b=c"}, "0.0.0.0:7", "127.0.0.1:8", "", "ws://sea.test:9/a?b=c"},
};

TEST_LOOP(a_card_has_what_is_advertised_or_else_what_is_bound, SW_COUNT(cards))
{
    sw_node_card card;
    ASSERT_OK(sw_card_make(cards[_i].given, cards[_i].listen, cards[_i].http, &card, &error));
    ck_assert_str_eq(card.address, cards[_i].address);
    ck_assert_str_eq(card.websocket, cards[_i].websocket);
}

static sw_status make(const char *address, const char *url, const char *http, sw_error *error)
{
    return sw_card_make((sw_advertised){address, url}, "0.0.0.0:7", http, &(sw_node_card){0},
                        error);
}

TEST(an_address_that_no_client_can_use_is_refused)
{
    ASSERT_FAILS(make("0.0.0.0", NULL, NULL, &error), SW_INVALID, "no client can connect");
    ASSERT_FAILS(make("192.0.2.9:0", NULL, NULL, &error), SW_INVALID, "no client can connect");
    ASSERT_FAILS(make("192.0.2.9:x", NULL, NULL, &error), SW_INVALID, "is not a number");
    ASSERT_FAILS(make(NULL, "ws://sea.test", NULL, &error), SW_INVALID, "needs WebSockets");
    ASSERT_FAILS(make(NULL, "ws:///connect", "127.0.0.1:8", &error), SW_INVALID, "is not a URL");
    ASSERT_FAILS(make(NULL, "ws://me@sea.test", "127.0.0.1:8", &error), SW_INVALID, "is not a URL");
}
