#include <string.h>

#include "cli/cli.h"
#include "cli/source.h"
#include "kernel/bounds.h"
#include "kernel/vec.h"

typedef struct request {
    cli_source source; /* first, for cli_source_options */
    double at[3], box[3], rotation[4];
    double radius, height;
    sw_body_id ignore;
    const char *at_given;
    bool json;
} request;

static void take_numbers(struct argp_state *state, const char *flag, const char *text, void *member)
{
    const size_t count = strcmp(flag, "--rotation") == 0 ? 4 : 3;
    sw_flag_vector(state, flag, text, count, count, member);
}

#define IN(member) SW_OPTION_IN(request, member)

static const sw_option options[] = {
    {"at", "X,Y,Z", "The volume's centre", IN(at), .parse = take_numbers,
     .noted_at = offsetof(request, at_given)},
    {"radius", "R", "A sphere of R metres, or the padding around a box", IN(radius), 0,
     SW_MAX_DISTANCE},
    {"height", "H", "With --radius, a capsule this high with both its caps", IN(height), 0,
     SW_MAX_DISTANCE},
    {"box", "X,Y,Z", "A box with these sides", IN(box), .parse = take_numbers},
    {"rotation", "X,Y,Z,W", "Turn the box or capsule by this quaternion", IN(rotation),
     .parse = take_numbers},
    {"ignore", "ID", "Leave out this body", IN(ignore), 1, SW_MAX_ID},
    {"json", NULL, "Print one JSON object a line", IN(json)},
    {0},
};

static void check_request(struct argp_state *state, void *values)
{
    const request *r = values;
    if (!r->at_given || (r->radius == 0.0 && sw_v3_length(sw_v3_load(r->box)) == 0.0)) {
        argp_error(state, "give a volume with --at, and --radius or --box");
    }
    if (r->source.water[0]) {
        argp_error(state, "an overlap finds only bodies, so it takes no --water");
    }
}

int cli_overlap(int argc, char **argv)
{
    static const sw_command_line line = {
        .options = options,
        .base = &cli_source_options,
        .check = check_request,
        .doc = "The bodies that overlapped a sphere, a capsule or a box at a tick.\v"
               "Example: seaway overlap --ago 6 --at 0,0,0 --radius 10"};
    request r = {0};
    sw_options_parse(&line, argc, argv, &r);

    sw_query query = sw_query_default(SW_QUERY_OVERLAPS);
    memcpy(query.at, r.at, sizeof query.at);
    sw_v3_storef(sw_v3_load(r.box), query.box);
    sw_quat_storef((sw_quat){r.rotation[0], r.rotation[1], r.rotation[2], r.rotation[3]},
                   query.rotation);
    query.radius = (float)r.radius;
    query.height = (float)r.height;
    query.body = r.ignore;
    query.details = r.json;
    sw_error error;
    sw_status status = cli_source_open(&r.source, &error);
    if (status == SW_OK) {
        status = cli_source_ask(&r.source, query, &error);
    }
    if (status == SW_OK) {
        cli_print_hits(&r.source, r.json);
    }
    return cli_source_finish(&r.source, status, &error);
}
