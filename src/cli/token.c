#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/result.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/labels.h"
#include "net/seal.h"

#define TEN_YEARS 315576000

enum {
    OPTION_NEW_KEY = 0x100,
    OPTION_KEY_FILE,
    OPTION_CHECK,
    OPTION_JSON,
    OPTION_ROLE, /* from here on, they describe a new token */
    OPTION_PLAYER,
    OPTION_LIFETIME,
    OPTION_STEER,
    OPTION_SEE,
    OPTION_REUSABLE
};

typedef struct arguments {
    const char *new_key, *key_file, *check;
    bool json, describes_token;
    sw_token_def def;
    uint64_t lifetime;
} arguments;

static const struct argp_option options[] = {
    {"new-key", OPTION_NEW_KEY, "FILE", 0, "Make a key, in a file that does not exist yet", 0},
    {"key-file", OPTION_KEY_FILE, "FILE", 0, "The server's key", 0},
    {"check", OPTION_CHECK, "TOKEN", 0, "Say what a token allows, or why it is refused", 0},
    {"json", OPTION_JSON, NULL, 0, "Print a JSON object", 0},
    {.doc = "A new token:"},
    {"role", OPTION_ROLE, "ROLE", 0, "observer, player (the default) or admin", 0},
    {"player", OPTION_PLAYER, "ID", 0, "The game's ID for the player (default: the server's)", 0},
    {"lifetime", OPTION_LIFETIME, "S", 0, "Seconds until it expires (default 3600)", 0},
    {"steer", OPTION_STEER, "BODY", 0, "The ID of a body that it may steer; up to 8 times", 0},
    {"see", OPTION_SEE, "BODY", 0, "The ID of a body that it sees at any distance; likewise", 0},
    {"reusable", OPTION_REUSABLE, NULL, 0, "Admit any number of clients, as tools need", 0},
    {0}};

static sw_role parse_role(struct argp_state *state, const char *text)
{
    for (int i = 0; sw_role_labels[i]; i++) {
        if (strcmp(text, sw_role_labels[i]) == 0) {
            return (sw_role)i;
        }
    }
    argp_error(state, "--role: \"%s\" is not observer, player or admin", text);
    return SW_ROLE_OBSERVER;
}

static void add_body(struct argp_state *state, const char *flag, const char *text,
                     sw_body_id bodies[SW_TOKEN_BODIES])
{
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        if (bodies[i] == 0) {
            bodies[i] = sw_flag_integer(state, flag, text, 1, SW_MAX_ID);
            return;
        }
    }
    argp_error(state, "%s: a token has the limit of %d; `seaway ctl grant` gives more", flag,
               SW_TOKEN_BODIES);
}

static void check_combination(struct argp_state *state, const arguments *given)
{
    if (!given->new_key == !given->key_file) {
        argp_error(state, "give either --key-file, to make a token, or --new-key, to make a key");
    }
    if (given->new_key ? given->describes_token || given->check || given->json
                       : given->describes_token && given->check) {
        argp_error(state, "making a key, making a token and checking one are separate runs");
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    arguments *given = state->input;
    given->describes_token |= key >= OPTION_ROLE && key <= OPTION_REUSABLE;
    switch (key) {
    case OPTION_NEW_KEY:
        given->new_key = text;
        return 0;
    case OPTION_KEY_FILE:
        given->key_file = text;
        return 0;
    case OPTION_CHECK:
        given->check = text;
        return 0;
    case OPTION_JSON:
        given->json = true;
        return 0;
    case OPTION_ROLE:
        given->def.role = parse_role(state, text);
        return 0;
    case OPTION_PLAYER:
        given->def.player = sw_flag_integer(state, "--player", text, 1, SW_MAX_ID);
        return 0;
    case OPTION_LIFETIME:
        given->lifetime = sw_flag_integer(state, "--lifetime", text, 0, TEN_YEARS);
        return 0;
    case OPTION_STEER:
        add_body(state, "--steer", text, given->def.steers);
        return 0;
    case OPTION_SEE:
        add_body(state, "--see", text, given->def.sees);
        return 0;
    case OPTION_REUSABLE:
        given->def.reusable = true;
        return 0;
    case ARGP_KEY_END:
        check_combination(state, given);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static sw_status make_key(const char *path, sw_error *error)
{
    SW_TRY(sw_sodium_start(error));
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        return sw_fail(error, SW_IO, "%s: cannot make a key there: %s", path, strerror(errno));
    }
    uint8_t key[SW_KEY_SIZE];
    char text[2 * SW_KEY_SIZE + 1];
    randombytes_buf(key, sizeof key);
    sodium_bin2hex(text, sizeof text, key, sizeof key);
    const bool written = dprintf(file, "%s\n", text) == sizeof text;
    if (close(file) != 0 || !written) {
        const int cause = errno;
        unlink(path);
        return sw_fail(error, SW_IO, "%s: cannot write the key: %s", path, strerror(cause));
    }
    return SW_OK;
}

static json_t *list_bodies(const sw_body_id bodies[SW_TOKEN_BODIES])
{
    json_t *list = json_array();
    for (size_t i = 0; i < SW_TOKEN_BODIES; i++) {
        if (bodies[i] != 0) {
            json_array_append_new(list, cli_json_id(bodies[i]));
        }
    }
    return list;
}

static void print_claims(const sw_token_def *def, const char *token, bool json)
{
    json_t *claims = json_pack("{ss* ss so sI sb so so}", "token", token, "role",
                               sw_role_labels[def->role], "player", cli_json_id(def->player),
                               "expires", (json_int_t)def->expires, "reusable", def->reusable,
                               "steers", list_bodies(def->steers), "sees", list_bodies(def->sees));
    cli_print_result(claims, json);
    json_decref(claims);
}

static sw_status use_key(arguments *given, sw_error *error)
{
    uint8_t key[SW_KEY_SIZE];
    SW_TRY(sw_key_load(given->key_file, key, error));
    const uint64_t now = (uint64_t)time(NULL);
    if (given->check) {
        SW_TRY(sw_token_verify(key, given->check, now, &given->def, error));
        print_claims(&given->def, NULL, given->json);
        return SW_OK;
    }
    char token[SW_TOKEN_SIZE];
    given->def.expires = now + given->lifetime;
    SW_TRY(sw_token_make(key, &given->def, token, error));
    if (given->json) {
        print_claims(&given->def, token, true);
    } else {
        puts(token);
    }
    return SW_OK;
}

int cli_token(int argc, char **argv)
{
    static const struct argp argp = {
        .options = options,
        .parser = parse_option,
        .doc = "Make a server's key, or a join token for a server that has one.\v"
               "  seaway token --new-key server.key\n"
               "  seaway token --key-file server.key --player 42 --steer 131072\n"
               "  seaway token --key-file server.key --role admin --reusable"};
    arguments given = {.def = sw_token_def_default(), .lifetime = 3600};
    sw_flags_parse(&argp, argc, argv, &given);
    sw_error error;
    const sw_status status =
        given.new_key ? make_key(given.new_key, &error) : use_key(&given, &error);
    if (status == SW_OK) {
        return SW_EXIT_DONE;
    }
    const int exit_status = cli_fail(&error);
    return status == SW_TOKEN_EXPIRED || status == SW_TOKEN_FORGED ? SW_EXIT_CHECK_FAILED
                                                                   : exit_status;
}
