/* Reaching a broker: its address, credentials and TLS. */
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/broker/site.h"

static void assert_refused(sw_nats_def def, sw_status expected, const char *text)
{
    sw_broker *broker = NULL;
    sw_error error = {0};
    const sw_status status = sw_nats_open(&def, &broker, &error);
    REQUIRE(status == expected && strstr(error.message, text) && !strstr(error.message, "sesame"),
            "wanted \"%s\", got %s: %s", text, sw_status_name(status), error.message);
}

static site_user *assert_admitted(sw_nats_def def)
{
    site_user *user = site_join_as(def);
    const sw_span large = site_noise(600000, 256);
    user->broker->follow(user->broker, "log");
    const uint64_t number = site_append(user, "log", SW_AFTER_ANY, SW_ENTRY_WHOLE, large);
    SITE_UNTIL(site_next(user, SW_HEARD_ENTRY).number == number);
    return user;
}

static const char *file_with(const char *name, const char *text)
{
    return test_scratch_file(name, text, strlen(text));
}

TEST(bad_settings_are_refused_without_quoting_a_url)
{
    const char *urls[] = {"",
                          "sesame",
                          "http://u:sesame@127.0.0.1",
                          "nats://u:sesame@",
                          "nats://u:sesame,x@127.0.0.1",
                          "nats://127.0.0.1:70000"};
    for (size_t i = 0; i < sizeof urls / sizeof *urls; i++) {
        assert_refused((sw_nats_def){.urls = urls[i]}, SW_INVALID, "is not nats://HOST:PORT");
    }
    site_open(SITE_NATS, "");
    const char *url = site_url("nats://127.0.0.1");
    assert_refused((sw_nats_def){url, .cluster = "a.b"}, SW_INVALID, "lower-case letters");
    assert_refused((sw_nats_def){url, .key = "key"}, SW_INVALID, "go together");
    assert_refused((sw_nats_def){url, .replicas = 6}, SW_INVALID, "at most 5 replicas");
    assert_refused((sw_nats_def){url, .replicas = 3}, SW_INVALID, "cannot keep 3 replicas");
    assert_refused((sw_nats_def){url, .credentials = test_scratch_path("absent")}, SW_INVALID,
                   "absent: ");
    assert_refused((sw_nats_def){url, .credentials = file_with("two", "u\nsesame\n")}, SW_INVALID,
                   "two: this is neither");
    assert_refused((sw_nats_def){url, .ca = file_with("ca", "sesame")}, SW_INVALID, "PEM");
    assert_refused((sw_nats_def){.urls = site_url("tls://127.0.0.1")}, SW_INVALID,
                   "does not require TLS");
    site_close();
}

TEST(an_absent_broker_is_named_and_another_url_serves)
{
    site_open(SITE_NATS, "");
    proxy *nobody = proxy_open(0);
    char url[64], both[128], message[64];
    snprintf(url, sizeof url, "nats://u:sesame@127.0.0.1:%d", nobody->port);
    snprintf(message, sizeof message, "no broker answers at 127.0.0.1:%d", nobody->port);
    assert_refused((sw_nats_def){.urls = url}, SW_IO, message);
    snprintf(both, sizeof both, "%s, %s/", url, site_url("nats://127.0.0.1"));
    assert_admitted((sw_nats_def){.urls = both});
    site_close();
    proxy_close(nobody);
}

#ifdef __SANITIZE_ADDRESS__
/* libnats 3.4 loses the buffer of a large message that is half read when its connection closes. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:natsBuf_Create";
}
#endif

/* It takes seconds, and what libnats had allocated is lost. */
#ifndef __SANITIZE_ADDRESS__
TEST(an_attempt_ends_though_the_link_dies_after_the_greeting)
{
    if (!getenv("SEAWAY_FULL_SIZE")) {
        return;
    }
    site_open(SITE_NATS, "authorization {timeout: 60}");
    site_user *user = site_join();
    proxy *mute = proxy_open(user->proxy->target);
    mute->up = 0;
    char url[64];
    snprintf(url, sizeof url, "nats://127.0.0.1:%d", mute->port);
    assert_refused((sw_nats_def){.urls = url}, SW_IO, "stopped answering");
    proxy_close(mute);
    site_close();
}
#endif

TEST(a_broker_without_jetstream_is_refused)
{
    site_open(SITE_NATS, "!");
    assert_refused((sw_nats_def){.urls = site_url("nats://127.0.0.1")}, SW_INVALID,
                   "start nats-server with --jetstream");
    site_close();
}

TEST(a_password_admits_with_only_the_documented_permissions)
{
    site_open(SITE_NATS,
              "authorization {users: [{user: node, password: \"open:sesame\", permissions: {"
              "publish: [\"seaway.>\", \"$JS.API.>\", \"$JS.FC.>\"], subscribe: \"seaway.>\"}},"
              "{user: mute, password: sesame, permissions: {publish: \"seaway.>\"}}]}");
    const char *url = site_url("nats://127.0.0.1");
    assert_refused((sw_nats_def){.urls = url}, SW_INVALID, "needs credentials");
    assert_refused((sw_nats_def){url, .credentials = file_with("wrong", "node:sesame\n")},
                   SW_INVALID, "refuses these credentials");
    assert_refused((sw_nats_def){.urls = site_url("nats://node:sesame@127.0.0.1")}, SW_INVALID,
                   "refuses these credentials");
    assert_refused((sw_nats_def){.urls = site_url("nats://mute:sesame@127.0.0.1")}, SW_INVALID,
                   "forbids what a node needs");
    assert_admitted((sw_nats_def){url, .credentials = file_with("right", "node:open:sesame\r\n")});
    assert_admitted((sw_nats_def){.urls = site_url("nats://node:open:sesame@127.0.0.1")});
    site_close();
}

TEST(a_token_is_read_again_at_each_attempt)
{
    site_open(SITE_NATS, "authorization {token: sesame}");
    site_user *user = assert_admitted((sw_nats_def){.credentials = file_with("token", "sesame")});
    file_with("token", "old-sesame");
    site_stop();
    site_restart();
    site_expect_trouble(user, "refuses these credentials");
    file_with("token", "sesame");
    site_next(user, SW_HEARD_CONNECTED);
    site_close();
}

/* An Ed25519 key in NATS's text: base 32 of a prefix, the key and their CRC-16. */
typedef struct nkey {
    uint8_t secret[crypto_sign_SECRETKEYBYTES];
    char name[64], seed[64];
} nkey;

static void encode_nkey(uint8_t *bytes, size_t size, char *text)
{
    uint16_t crc = 0;
    for (size_t i = 0; i < size * 8; i++) {
        const bool odd = (crc >> 15 ^ bytes[i / 8] >> (7 - i % 8)) & 1;
        crc = (uint16_t)(crc << 1 ^ (odd ? 0x1021 : 0));
    }
    sw_store_uint(bytes + size, crc, 2);
    for (size_t bit = 0; bit < (size + 2) * 8; bit += 5) {
        const unsigned pair = (unsigned)bytes[bit / 8] << 8 | bytes[bit / 8 + 1];
        *text++ = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[pair >> (11 - bit % 8) & 31];
    }
}

static nkey make_nkey(char role, uint8_t seed)
{
    nkey key = {0};
    const uint8_t prefix = (uint8_t)((role - 'A') << 3);
    uint8_t public[40] = {prefix};
    uint8_t private[40] = {(uint8_t)(('S' - 'A') << 3 | prefix >> 5), (uint8_t)(prefix << 3), seed};
    crypto_sign_seed_keypair(public + 1, key.secret, private + 2);
    encode_nkey(public, 33, key.name);
    encode_nkey(private, 34, key.seed);
    return key;
}

static void add_base64(char jwt[1024], const void *bytes, size_t size)
{
    const size_t length = strlen(jwt);
    sodium_bin2base64(jwt + length, 1024 - length, bytes, size,
                      sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

static void make_jwt(char jwt[1024], const nkey *issuer, const nkey *subject, const char *claims)
{
    static const char header[] = "{\"typ\":\"JWT\",\"alg\":\"ed25519-nkey\"}";
    char body[512];
    snprintf(body, sizeof body, "{\"iss\":\"%s\",\"sub\":\"%s\",\"nats\":{%s,\"version\":2}}",
             issuer->name, subject->name, claims);
    memset(jwt, 0, 1024);
    add_base64(jwt, header, strlen(header));
    jwt[strlen(jwt)] = '.';
    add_base64(jwt, body, strlen(body));
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, (const uint8_t *)jwt, strlen(jwt), issuer->secret);
    jwt[strlen(jwt)] = '.';
    add_base64(jwt, signature, sizeof signature);
}

static const char *creds_file(const char *jwt, const nkey *key)
{
    char text[2048];
    snprintf(text, sizeof text,
             "-----BEGIN NATS USER JWT-----\n%s\n------END NATS USER JWT------\n\n"
             "-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n",
             jwt, key->seed);
    return file_with("node.creds", text);
}

TEST(a_creds_file_admits)
{
    ck_assert_int_ge(sodium_init(), 0);
    const nkey owner = make_nkey('O', 1), account = make_nkey('A', 2), system = make_nkey('A', 3);
    const nkey user = make_nkey('U', 4), stranger = make_nkey('U', 5);
    char jwts[4][1024], config[3600];
    make_jwt(jwts[0], &owner, &owner, "\"type\":\"operator\"");
    make_jwt(jwts[1], &owner, &account,
             "\"type\":\"account\",\"limits\":{\"subs\":-1,\"data\":-1,\"payload\":-1,\"conn\":-1,"
             "\"disk_storage\":-1,\"mem_storage\":-1,\"streams\":-1,\"consumer\":-1}");
    make_jwt(jwts[2], &owner, &system, "\"type\":\"account\"");
    make_jwt(jwts[3], &account, &user, "\"type\":\"user\",\"subs\":-1,\"data\":-1,\"payload\":-1");
    snprintf(config, sizeof config,
             "operator: \"%s\"\nsystem_account: %s\nresolver: MEMORY\n"
             "resolver_preload: {%s: \"%s\", %s: \"%s\"}",
             jwts[0], system.name, account.name, jwts[1], system.name, jwts[2]);
    site_open(SITE_NATS, config);
    const char *url = site_url("nats://127.0.0.1");
    assert_refused((sw_nats_def){url, .credentials = creds_file(jwts[3], &stranger)}, SW_INVALID,
                   "refuses these credentials");
    const sw_nats_def def = {url, .credentials = creds_file(jwts[3], &user)};
    assert_admitted(def);
    /* Enough to meet a signature that starts with a zero byte. */
    for (int i = 0; getenv("SEAWAY_FULL_SIZE") && i < 1500; i++) {
        site_leave(site_join_as(def));
    }
    site_close();
}

/* Makes NAME.pem and NAME.key in the scratch folder. */
static void make_certificate(const char *name, const char *options)
{
    char command[512];
    snprintf(command, sizeof command,
             "cd '%s' && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
             "-days 2 -subj /CN=%s -out %s.pem -keyout %s.key %s 2>/dev/null",
             test_scratch_path("."), name, name, name, options);
    ck_assert_int_eq(system(command), 0);
}

TEST(tls_checks_both_sides)
{
    make_certificate("ca", "");
    make_certificate("stranger", "");
    make_certificate("broker", "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1");
    make_certificate("node", "-CA ca.pem -CAkey ca.key");
    site_open(SITE_NATS, "tls {cert_file: broker.pem, key_file: broker.key, ca_file: ca.pem, "
                         "verify: true, timeout: 30}");
    const sw_nats_def good = {.urls = site_url("tls://127.0.0.1"),
                              .ca = test_scratch_path("ca.pem"),
                              .certificate = test_scratch_path("node.pem"),
                              .key = test_scratch_path("node.key")};
    assert_admitted(good);

    sw_nats_def bad = good;
    bad.ca = test_scratch_path("stranger.pem");
    assert_refused(bad, SW_INVALID, "is not trusted");
    bad = good;
    bad.urls = site_url("tls://localhost");
    assert_refused(bad, SW_INVALID, "hostname mismatch");
    bad = good;
    bad.key = test_scratch_path("stranger.key");
    assert_refused(bad, SW_INVALID, "PEM");
    bad.certificate = test_scratch_path("stranger.pem");
    assert_refused(bad, SW_INVALID, "this node's certificate");
    bad.certificate = bad.key = NULL;
    assert_refused(bad, SW_INVALID, "a certificate from this node");
    assert_refused((sw_nats_def){.urls = site_url("nats://127.0.0.1")}, SW_INVALID,
                   "is not trusted");
    site_close();
}
