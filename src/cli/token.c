#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <seaway/token.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/labels.h"
#include "net/seal.h"
#include "net/ticket.h"

#define TEN_YEARS 315576000

#define ASKING_SECONDS 60

/* A body whose ID the server must be asked for. */
typedef struct named_body {
    char name[SW_NAME_SIZE];
    sw_body_id *id;
} named_body;

typedef struct arguments {
    cli_remote remote;
    named_body named[2 * SW_TOKEN_BODIES];
    size_t named_count;
    const char *new_key, *key_file, *check;
    const char *describes_token; /* the last option given that does */
    const char *match_flag;      /* set if --match was given */
    bool json;
    sw_token_def def;
    uint64_t lifetime;
} arguments;

static void add_body(struct argp_state *state, const char *flag, const char *text, arguments *given,
                     sw_body_id bodies[SW_TOKEN_BODIES])
{
    sw_body_id *id = bodies;
    while (id < bodies + SW_TOKEN_BODIES && *id != 0) {
        id++;
    }
    if (id == bodies + SW_TOKEN_BODIES) {
        argp_error(state, "%s: a token has the limit of %d; `seaway ctl grant` gives more", flag,
                   SW_TOKEN_BODIES);
    } else if (text[strspn(text, "0123456789")] == '\0') {
        *id = sw_flag_integer(state, flag, text, 1, SW_MAX_ID);
    } else {
        named_body *named = &given->named[given->named_count++];
        sw_flag_name(state, flag, text, named->name);
        named->id = id;
        *id = SW_MAX_ID; /* which keeps its place */
    }
    given->describes_token = "body";
}

static void add_steered(struct argp_state *state, const char *flag, const char *text, void *values)
{
    add_body(state, flag, text, values, ((arguments *)values)->def.steers);
}

static void add_seen(struct argp_state *state, const char *flag, const char *text, void *values)
{
    add_body(state, flag, text, values, ((arguments *)values)->def.sees);
}

static void check_combination(struct argp_state *state, void *values)
{
    const arguments *given = values;
    if (!given->new_key == !given->key_file) {
        argp_error(state, "give either --key-file, to make a token, or --new-key, to make a key");
    }
    if (given->new_key ? given->describes_token || given->match_flag || given->check || given->json
                       : given->describes_token && given->check) {
        argp_error(state, "making a key, making a token and checking one are separate runs");
    }
}

#define IN(member) SW_OPTION_IN(arguments, member)
#define CLAIM(member) IN(member), .noted_at = offsetof(arguments, describes_token)

static const sw_option options[] = {
    {"new-key", "FILE", "Make a key, in a file that does not exist yet", IN(new_key)},
    {"key-file", "FILE", "The server's key", IN(key_file)},
    {"check", "TOKEN", "Say what a token allows, or why it is refused", IN(check)},
    {"json", NULL, "Print a JSON object", IN(json)},
    {.help = "A new token:"},
    {"role", "ROLE", "observer, player (the default) or admin", CLAIM(def.role),
     .choices = sw_role_labels},
    {"player", "ID", "The game's ID for the player (default: the server's)", CLAIM(def.player),
     .min = 1, .max = SW_MAX_ID},
    {"lifetime", "S", "Seconds until it expires (default 3600)", CLAIM(lifetime), .max = TEN_YEARS},
    {"steer", "BODY",
     "A body that it may steer; up to 8 times. The server is asked for a name's ID",
     .parse = add_steered},
    {"see", "BODY", "A body that it sees at any distance; likewise", .parse = add_seen},
    {"reusable", NULL, "Admit any number of clients, as tools need", CLAIM(def.reusable)},
    {"match", "NAME",
     "Admit only to a server that was given this --match; with --check, judge as that server would",
     IN(def.match), .noted_at = offsetof(arguments, match_flag)},
    {0},
};

/* A new file's name survives a power cut only once its folder is synced. */
static bool sync_folder_of(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return false;
    }
    const bool synced = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return synced;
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
    const bool written = dprintf(file, "%s\n", text) == sizeof text && fsync(file) == 0;
    sodium_memzero(key, sizeof key);
    sodium_memzero(text, sizeof text);
    if (close(file) != 0 || !written || !sync_folder_of(path)) {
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
    json_t *claims =
        json_pack("{ss* ss so sI sb so so ss*}", "token", token, "role", sw_role_labels[def->role],
                  "player", cli_json_id(def->player), "expires", (json_int_t)def->expires,
                  "reusable", def->reusable, "steers", list_bodies(def->steers), "sees",
                  list_bodies(def->sees), "match", def->match[0] ? def->match : NULL);
    cli_print_result(claims, json);
    json_decref(claims);
}

/* It joins as an observer, with a token of its own making unless it was given one. */
static sw_status find_named_bodies(arguments *given, const uint8_t key[SW_KEY_SIZE],
                                   sw_client **client, sw_error *error)
{
    char token[SW_TOKEN_SIZE];
    sw_token_def own = sw_token_def_default();
    own.role = SW_ROLE_OBSERVER;
    own.expires = (uint64_t)time(NULL) + ASKING_SECONDS;
    memcpy(own.match, given->def.match, sizeof own.match);
    SW_TRY(sw_token_make(key, &own, token, error));
    const cli_remote remote = {given->remote.server,
                               given->remote.token ? given->remote.token : token};
    sw_status status = cli_remote_connect(&remote, SW_FOLLOW_NOTHING, client, error);
    if (status != SW_OK) {
        sw_error_locate(error, "only a running server can give the ID of \"%s\"",
                        given->named[0].name);
    }
    for (size_t i = 0; status == SW_OK && i < given->named_count; i++) {
        sw_query query = sw_query_default(SW_QUERY_BODY);
        sw_reply reply;
        memcpy(query.name, given->named[i].name, sizeof query.name);
        status = cli_remote_ask(*client, &query, &reply, error);
        *given->named[i].id = status == SW_OK ? ((const sw_inspection *)reply.answers)->id : 0;
    }
    return status;
}

static sw_status use_key(arguments *given, const uint8_t key[SW_KEY_SIZE], sw_error *error)
{
    const uint64_t now = (uint64_t)time(NULL);
    if (given->check) {
        sw_token_def claims = sw_token_def_default();
        SW_TRY(sw_token_verify(key, given->check, now, &claims, error));
        SW_TRY(given->match_flag ? sw_token_check_match(&claims, given->def.match, error) : SW_OK);
        print_claims(&claims, NULL, given->json);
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
    static const sw_command_line line = {
        .options = options,
        .base = &cli_remote_options,
        .check = check_combination,
        .doc = "Make a server's key, or a join token for a server that has one.\v"
               "  seaway token --new-key server.key\n"
               "  seaway token --key-file server.key --player 42 --steer skiff\n"
               "  seaway token --key-file server.key --role admin --reusable"};
    arguments given = {.def = sw_token_def_default(), .lifetime = 3600};
    sw_options_parse(&line, argc, argv, &given);
    sw_error error;
    if (given.new_key) {
        return make_key(given.new_key, &error) == SW_OK ? SW_EXIT_DONE : cli_fail(&error);
    }
    uint8_t key[SW_KEY_SIZE];
    cli_exit_on_failure(sw_key_load(given.key_file, key, &error), &error);
    if (given.named_count > 0) {
        sw_client *client = NULL;
        const sw_status found = find_named_bodies(&given, key, &client, &error);
        sw_client_destroy(client);
        if (found != SW_OK) {
            return cli_fail_remote(&error);
        }
    }
    const sw_status status = use_key(&given, key, &error);
    if (status == SW_OK) {
        return SW_EXIT_DONE;
    }
    const int exit_status = cli_fail(&error);
    return status == SW_TOKEN_EXPIRED || status == SW_TOKEN_FORGED || status == SW_WRONG_MATCH
               ? SW_EXIT_CHECK_FAILED
               : exit_status;
}
