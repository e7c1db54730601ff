#include <sodium.h>
#include <stdio.h>

#include "net/seal.h"
#include "net/ticket.h"
#include "tests/support/test.h"

/* Made from the text of docs/security.md with Python's hashlib and PyNaCl. */
static const char published_token[] =
    "AaqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqiTj65B2HfOV6PAXF5u-B2Zi5t9QH3cQOVV30UEjcqj6AA_imkp3ihfzG__vQ"
    "NdTh9PdN7Qw_DBc-hVuffzqJ7JphAb7FMdS3Lks";

static const uint8_t key[SW_KEY_SIZE] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                         12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                                         23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

TEST(the_published_token_says_what_the_docs_say)
{
    sw_token_def def = sw_token_def_default();
    ASSERT_OK(sw_token_verify(key, published_token, 1999999999, &def, &error));
    ck_assert(def.role == SW_ROLE_PLAYER && def.player == 42 && !def.reusable);
    ck_assert(def.steers[0] == 131072 && def.steers[1] == 0 && def.sees[0] == 0);
    ASSERT_FAILS(sw_token_verify(key, published_token, 2000000000, NULL, &error), SW_TOKEN_EXPIRED,
                 "expired 0 s ago");
}

TEST(the_largest_token_keeps_its_claims)
{
    sw_token_def def = sw_token_def_default();
    def.role = SW_ROLE_ADMIN;
    def.reusable = true;
    def.expires = UINT64_MAX;
    def.player = (1ULL << 53) - 1;
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        def.steers[i] = def.player - i;
        def.sees[i] = def.player - 100 - i;
    }
    char token[SW_TOKEN_SIZE];
    ASSERT_OK(sw_token_make(key, &def, token, &error));
    sw_token_def read = sw_token_def_default();
    ASSERT_OK(sw_token_verify(key, token, 0, &read, &error));
    ck_assert(read.role == def.role && read.reusable && read.player == def.player);
    ck_assert_mem_eq(read.steers, def.steers, sizeof def.steers);
    ck_assert_mem_eq(read.sees, def.sees, sizeof def.sees);
}

TEST(a_token_altered_or_cut_anywhere_is_forged)
{
    for (size_t i = 0; i + 1 < sizeof published_token; i++) {
        char token[sizeof published_token];
        memcpy(token, published_token, sizeof token);
        token[i] = token[i] == 'A' ? 'Q' : 'A';
        ASSERT_FAILS(sw_token_verify(key, token, 0, NULL, &error), SW_TOKEN_FORGED, "key");
        token[i] = '\0';
        ASSERT_FAILS(sw_token_verify(key, token, 0, NULL, &error), SW_TOKEN_FORGED, "key");
    }
    const uint8_t other[SW_KEY_SIZE] = {0};
    ASSERT_FAILS(sw_token_verify(other, published_token, 0, NULL, &error), SW_TOKEN_FORGED, "key");
}

TEST(a_definition_that_makes_no_sense_is_refused)
{
    char token[SW_TOKEN_SIZE];
    sw_token_def def = sw_token_def_default();
    ASSERT_FAILS(sw_token_make(key, &def, token, &error), SW_INVALID, "expires");
    def.expires = 1;
    def.role = SW_ROLE_OBSERVER;
    def.steers[3] = 5;
    ASSERT_FAILS(sw_token_make(key, &def, token, &error), SW_INVALID, "observer");
    def.size = offsetof(sw_token_def, steers); /* as an older program would have it */
    ASSERT_OK(sw_token_make(key, &def, token, &error));
    def.size = sizeof def + 8;
    ASSERT_FAILS(sw_token_make(key, &def, token, &error), SW_VERSION, "this release");
}

static sw_status load_key(const char *before, int digits, const char *after, sw_error *error)
{
    char hex[2 * SW_KEY_SIZE + 1];
    char text[128];
    sodium_bin2hex(hex, sizeof hex, key, sizeof key);
    const int size = snprintf(text, sizeof text, "%s%.*s%s", before, digits, hex, after);
    uint8_t loaded[SW_KEY_SIZE];
    const sw_status status =
        sw_key_load(test_scratch_file("key", text, (size_t)size), loaded, error);
    ck_assert(status != SW_OK || memcmp(loaded, key, sizeof key) == 0);
    return status;
}

TEST(a_key_file_loads_however_an_editor_saved_it)
{
    ASSERT_OK(load_key("", 64, "", &error));
    ASSERT_OK(load_key("\xEF\xBB\xBF ", 64, "\r\n\r\n", &error));
    ASSERT_FAILS(load_key("", 62, "\n", &error), SW_INVALID, "64 hex digits");
    ASSERT_FAILS(load_key("", 64, "00\n", &error), SW_INVALID, "64 hex digits");
    ASSERT_FAILS(load_key("", 64, " and more", &error), SW_INVALID, "64 hex digits");
}

TEST(a_key_may_be_raw_or_in_base64_but_not_other_text)
{
    uint8_t loaded[SW_KEY_SIZE];
    ASSERT_OK(sw_key_load(test_scratch_file("key", key, sizeof key), loaded, &error));
    ck_assert_mem_eq(loaded, key, sizeof key);
    ASSERT_OK(load_key("AQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0eHyA=", 0, "\n", &error));
    ASSERT_FAILS(load_key("", 32, "", &error), SW_INVALID, "32 random bytes");
    ASSERT_FAILS(load_key("a passphrase of just that size!", 0, "\n", &error), SW_INVALID,
                 "32 random bytes");
}

typedef struct packet {
    uint8_t bytes[32];
    size_t size;
} packet;

static sw_seal start_seal(bool as_server)
{
    sw_token_parts parts;
    ASSERT_OK(sw_sodium_start(&error));
    ASSERT_OK(sw_token_split(published_token, &parts, &error));
    uint8_t client_random[SW_RANDOM_SIZE];
    uint8_t server_random[SW_RANDOM_SIZE];
    memset(client_random, 0x11, sizeof client_random);
    memset(server_random, 0x22, sizeof server_random);
    sw_seal seal;
    sw_seal_start(&seal, parts.secret, client_random, server_random, as_server);
    return seal;
}

static packet ahoy(sw_seal *seal, sw_net_channel channel)
{
    packet made = {.size = 4 + sw_seal_overhead(seal, channel)};
    sw_seal_close(seal, channel, (const uint8_t *)"ahoy", 4, made.bytes);
    return made;
}

static bool opens(sw_seal *seal, sw_net_channel channel, packet given)
{
    uint8_t *bytes = given.bytes;
    return sw_seal_open(seal, channel, &bytes, &given.size) && given.size == 4 &&
           memcmp(bytes, "ahoy", 4) == 0;
}

static void assert_hex(packet given, const char *expected)
{
    char hex[2 * sizeof given.bytes + 1];
    ck_assert_str_eq(sodium_bin2hex(hex, sizeof hex, given.bytes, given.size), expected);
}

TEST(sealed_packets_are_the_published_ones)
{
    sw_seal client = start_seal(false);
    sw_seal server = start_seal(true);
    assert_hex(ahoy(&client, SW_CHANNEL_CONTROL), "890f72f01d164964ff563e91ddf620f94b208f96");
    ahoy(&server, SW_CHANNEL_SNAPSHOTS);
    assert_hex(ahoy(&server, SW_CHANNEL_SNAPSHOTS), "0100562468b9b65520bd37e102f93d207e1721b3f68a");
}

TEST(a_packet_opens_once_and_only_where_it_was_sent)
{
    sw_seal client = start_seal(false);
    sw_seal server = start_seal(true);
    const packet sent = ahoy(&client, SW_CHANNEL_CONTROL);
    packet altered = sent;
    altered.bytes[1] ^= 1;
    ck_assert(!opens(&server, SW_CHANNEL_CONTROL, altered));
    ck_assert(!opens(&client, SW_CHANNEL_CONTROL, sent));
    ck_assert(!opens(&server, SW_CHANNEL_CONTENT, sent));
    ck_assert(opens(&server, SW_CHANNEL_CONTROL, sent));
    ck_assert(!opens(&server, SW_CHANNEL_CONTROL, sent));
}

TEST(snapshots_open_once_in_any_order_past_the_wrap_of_their_numbers)
{
    sw_seal client = start_seal(false);
    sw_seal server = start_seal(true);
    const packet first = ahoy(&server, SW_CHANNEL_SNAPSHOTS);
    for (int round = 0; round < 100; round++) {
        server.sent[SW_CHANNEL_SNAPSHOTS] += 1000; /* lost */
        packet sent[65];
        for (size_t i = 0; i < 65; i++) {
            sent[i] = ahoy(&server, SW_CHANNEL_SNAPSHOTS);
        }
        for (size_t i = 64; i > 0; i--) {
            REQUIRE(opens(&client, SW_CHANNEL_SNAPSHOTS, sent[i]), "%zu did not open", i);
            REQUIRE(!opens(&client, SW_CHANNEL_SNAPSHOTS, sent[i]), "%zu opened twice", i);
        }
        ck_assert(!opens(&client, SW_CHANNEL_SNAPSHOTS, sent[0])); /* too old to tell */
        ck_assert(!opens(&client, SW_CHANNEL_SNAPSHOTS, first));
    }
}
