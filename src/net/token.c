#include "net/ticket.h"

#include <ctype.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "content/file.h"
#include "kernel/bounds.h"
#include "kernel/bytes.h"
#include "kernel/error.h"
#include "kernel/sized.h"
#include "kernel/text.h"
#include "net/seal.h"

/* A ticket is a version byte, a random nonce that is also its ID, and the sealed claims. */
#define TICKET_FORMAT 1
#define HEAD_SIZE (1 + SW_TICKET_ID_SIZE)
#define TAG_SIZE crypto_aead_xchacha20poly1305_ietf_ABYTES
#define ALPHABET sodium_base64_VARIANT_URLSAFE_NO_PADDING
#define BLANKS " \t\r\n"

enum { SUBKEY_CLAIMS = 1, SUBKEY_SECRETS };

void sw_token_def_init(sw_token_def *def, uint32_t size)
{
    const sw_token_def full = {.size = size, .role = SW_ROLE_PLAYER};
    sw_sized_give(def, size, &full, sizeof full);
}

/* A key is all but never printable, and a passphrase of the same length must not pass for one. */
static bool is_raw_key(const uint8_t *bytes, size_t size)
{
    size_t unprintable = 0;
    for (size_t i = 0; i < size; i++) {
        unprintable += (bytes[i] < ' ' && !isspace(bytes[i])) || bytes[i] > '~';
    }
    return size == SW_KEY_SIZE && unprintable > 0;
}

static bool parse_key(const uint8_t *bytes, size_t size, uint8_t key[SW_KEY_SIZE])
{
    if (is_raw_key(bytes, size)) {
        memcpy(key, bytes, SW_KEY_SIZE);
        return true;
    }
    const size_t bom = strncmp((const char *)bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    const char *text = (const char *)bytes + bom;
    size_t length = 0;
    return (sodium_hex2bin(key, SW_KEY_SIZE, text, size - bom, BLANKS, &length, NULL) == 0 ||
            sodium_base642bin(key, SW_KEY_SIZE, text, size - bom, BLANKS, &length, NULL,
                              sodium_base64_VARIANT_ORIGINAL) == 0) &&
           length == SW_KEY_SIZE;
}

sw_status sw_key_load(const char *path, uint8_t key[SW_KEY_SIZE], sw_error *error)
{
    uint8_t *bytes;
    size_t size;
    SW_TRY(sw_file_read(path, 4096, &bytes, &size, error));
    const bool parsed = parse_key(bytes, size, key);
    sodium_memzero(bytes, size);
    free(bytes);
    if (!parsed) {
        return sw_fail(error, SW_INVALID,
                       "%s: a key is 32 random bytes, raw, in base64 or as 64 hex digits; "
                       "`seaway token --new-key FILE` makes one",
                       path);
    }
    return SW_OK;
}

static void derive_subkey(const uint8_t key[SW_KEY_SIZE], uint64_t which,
                          uint8_t subkey[SW_KEY_SIZE])
{
    crypto_kdf_derive_from_key(subkey, SW_KEY_SIZE, which, "seaway-1", key);
}

static void derive_secret(const uint8_t key[SW_KEY_SIZE], const uint8_t id[SW_TICKET_ID_SIZE],
                          uint8_t secret[SW_KEY_SIZE])
{
    uint8_t subkey[SW_KEY_SIZE];
    derive_subkey(key, SUBKEY_SECRETS, subkey);
    crypto_generichash(secret, SW_KEY_SIZE, id, SW_TICKET_ID_SIZE, subkey, sizeof subkey);
    sodium_memzero(subkey, sizeof subkey);
}

static sw_status check_def(const sw_token_def *def, sw_error *error)
{
    if ((unsigned)def->role > SW_ROLE_ADMIN) {
        return sw_fail(error, SW_INVALID, "role: %d is not a role", (int)def->role);
    }
    if (def->expires == 0) {
        return sw_fail(error, SW_INVALID, "expires: a token needs a time, in seconds since 1970");
    }
    uint64_t ids = def->player;
    uint64_t steered = 0;
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        ids |= def->steers[i] | def->sees[i];
        steered |= def->steers[i];
    }
    if (ids > SW_MAX_ID) {
        return sw_fail(error, SW_LIMIT, "a player's or a body's ID must be below 2^53");
    }
    if (steered && def->role == SW_ROLE_OBSERVER) {
        return sw_fail(error, SW_INVALID, "an observer cannot steer; make it a player");
    }
    return sw_locate(sw_name_check(def->match, error), error, "match");
}

static void write_claims(sw_writer *writer, const sw_token_def *def)
{
    sw_write_uint(writer, def->role, 1);
    sw_write_uint(writer, def->reusable, 1);
    sw_write_varint(writer, def->player);
    sw_write_varint(writer, def->expires);
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        sw_write_varint(writer, def->steers[i]);
        sw_write_varint(writer, def->sees[i]);
    }
    if (def->match[0] != '\0') {
        sw_write_name(writer, def->match);
    }
}

static bool read_claims(sw_reader *reader, sw_token_def *def)
{
    *def = sw_token_def_default();
    def->role = (sw_role)sw_read_uint(reader, 1);
    def->reusable = sw_read_uint(reader, 1) != 0;
    def->player = sw_read_varint(reader);
    def->expires = sw_read_varint(reader);
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        def->steers[i] = sw_read_varint(reader);
        def->sees[i] = sw_read_varint(reader);
    }
    if (reader->at < reader->size) {
        sw_read_name(reader, def->match);
        reader->failed |= def->match[0] == '\0';
    }
    /* A claim that a later release appends may narrow the others, so it cannot be passed over. */
    return !reader->failed && reader->at == reader->size && check_def(def, NULL) == SW_OK;
}

sw_status sw_token_make(const uint8_t key[SW_KEY_SIZE], const sw_token_def *def,
                        char token[SW_TOKEN_SIZE], sw_error *error)
{
    sw_token_def full = sw_token_def_default();
    SW_TRY(sw_sized_take(&full, sizeof full, def, error));
    SW_TRY(check_def(&full, error));
    SW_TRY(sw_sodium_start(error));
    sw_writer claims = {0};
    write_claims(&claims, &full);
    if (claims.failed) {
        free(claims.bytes);
        return sw_fail_memory(error);
    }
    uint8_t bytes[SW_TICKET_SIZE + SW_KEY_SIZE] = {TICKET_FORMAT};
    uint8_t *id = bytes + 1;
    randombytes_buf(id, SW_TICKET_ID_SIZE);
    uint8_t subkey[SW_KEY_SIZE];
    derive_subkey(key, SUBKEY_CLAIMS, subkey);
    crypto_aead_xchacha20poly1305_ietf_encrypt(bytes + HEAD_SIZE, NULL, claims.bytes, claims.size,
                                               bytes, 1, NULL, id, subkey);
    const size_t ticket_size = HEAD_SIZE + claims.size + TAG_SIZE;
    derive_secret(key, id, bytes + ticket_size);
    sodium_bin2base64(token, SW_TOKEN_SIZE, bytes, ticket_size + SW_KEY_SIZE, ALPHABET);
    sodium_memzero(subkey, sizeof subkey);
    sodium_memzero(bytes, sizeof bytes);
    free(claims.bytes);
    return SW_OK;
}

sw_status sw_token_split(const char *token, sw_token_parts *parts, sw_error *error)
{
    uint8_t bytes[SW_TICKET_SIZE + SW_KEY_SIZE];
    size_t size = 0;
    if (sodium_base642bin(bytes, sizeof bytes, token, strlen(token), BLANKS, &size, NULL,
                          ALPHABET) != 0 ||
        size <= HEAD_SIZE + TAG_SIZE + SW_KEY_SIZE) {
        return sw_fail(error, SW_INVALID,
                       "that is not a whole join token; `seaway token` makes them");
    }
    parts->ticket_size = size - SW_KEY_SIZE;
    memcpy(parts->ticket, bytes, parts->ticket_size);
    memcpy(parts->secret, bytes + parts->ticket_size, SW_KEY_SIZE);
    sodium_memzero(bytes, sizeof bytes);
    return SW_OK;
}

static sw_status fail_forged(sw_error *error)
{
    return sw_fail(error, SW_TOKEN_FORGED, "%s", sw_status_description(SW_TOKEN_FORGED));
}

sw_status sw_ticket_open(const uint8_t key[SW_KEY_SIZE], const uint8_t *bytes, size_t size,
                         sw_ticket *ticket, sw_error *error)
{
    if (size <= HEAD_SIZE + TAG_SIZE || size > SW_TICKET_SIZE || bytes[0] != TICKET_FORMAT) {
        return fail_forged(error);
    }
    memcpy(ticket->id, bytes + 1, SW_TICKET_ID_SIZE);
    uint8_t subkey[SW_KEY_SIZE];
    derive_subkey(key, SUBKEY_CLAIMS, subkey);
    uint8_t claims[SW_TICKET_SIZE];
    const bool genuine = crypto_aead_xchacha20poly1305_ietf_decrypt(
                             claims, NULL, NULL, bytes + HEAD_SIZE, size - HEAD_SIZE, bytes, 1,
                             ticket->id, subkey) == 0;
    sodium_memzero(subkey, sizeof subkey);
    sw_reader reader = {.bytes = claims, .size = size - HEAD_SIZE - TAG_SIZE};
    if (!genuine || !read_claims(&reader, &ticket->def)) {
        return fail_forged(error);
    }
    derive_secret(key, ticket->id, ticket->secret);
    return SW_OK;
}

sw_status sw_ticket_check_expiry(const sw_ticket *ticket, uint64_t now, sw_error *error)
{
    if (now >= ticket->def.expires) {
        return sw_fail(error, SW_TOKEN_EXPIRED, "the join token expired %" PRIu64 " s ago",
                       now - ticket->def.expires);
    }
    return SW_OK;
}

sw_status sw_token_check_match(const sw_token_def *def, const char *match, sw_error *error)
{
    if (strcmp(def->match, match ? match : "") == 0) {
        return SW_OK;
    }
    if (def->match[0] == '\0') {
        return sw_fail(error, SW_WRONG_MATCH,
                       "the join token names no match, and this server admits only those that name "
                       "its own; make one with `seaway token --match NAME`");
    }
    return sw_fail(error, SW_WRONG_MATCH,
                   "the join token is for the match \"%s\", which this server does not run",
                   def->match);
}

sw_status sw_token_verify(const uint8_t key[SW_KEY_SIZE], const char *token, uint64_t now,
                          sw_token_def *def, sw_error *error)
{
    SW_TRY(sw_sodium_start(error));
    sw_token_parts parts;
    sw_ticket ticket;
    /* Anyone on the path sees a ticket, so the secret must match too. */
    if (sw_token_split(token, &parts, NULL) != SW_OK ||
        sw_ticket_open(key, parts.ticket, parts.ticket_size, &ticket, NULL) != SW_OK ||
        sodium_memcmp(parts.secret, ticket.secret, SW_KEY_SIZE) != 0) {
        return fail_forged(error);
    }
    SW_TRY(sw_ticket_check_expiry(&ticket, now, error));
    if (def) {
        sw_sized_give(def, def->size, &ticket.def, sizeof ticket.def);
    }
    return SW_OK;
}
