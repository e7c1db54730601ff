#include <float.h>
#include <stdio.h>
#include <string.h>

#include "cli/ctl/ctl.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "program/flags.h"

/* main.c gives each its key. */
const struct argp_option ctl_options[] = {
    {.doc = "For any command:"},
    {"tick", .arg = "T", .doc = "When it takes effect (default: as soon as it can)"},
    {"durable", .doc = "Wait until it is safe in the server's recording"},
    {.doc = "Bodies:"},
    {"at", .arg = "X,Y,Z", .doc = "A place in the world; X,Z for a storm"},
    {"rotation", .arg = "X,Y,Z,W", .doc = "A quaternion"},
    {"velocity", .arg = "X,Y,Z", .doc = "In m/s; X,Z for a storm"},
    {"spin", .arg = "X,Y,Z", .doc = "In rad/s about the world's axes"},
    {"name", .arg = "NAME", .doc = "A new body's name"},
    {"motion", .arg = "KIND", .doc = "dynamic, kinematic, static or disabled"},
    {"gravity-scale", .arg = "N", .doc = "How much of gravity acts on it"},
    {"water", .arg = "NAME", .doc = "The only water that acts on it"},
    {"region", .arg = "NAME", .doc = "The region that it is pinned to"},
    {"cohesion", .arg = "GROUP", .doc = "Bodies of one group share an authority"},
    {"teleport", .doc = "Take along all that is joined to it; clients jump to the new pose"},
    {"impulse", .arg = "X,Y,Z", .doc = "In N s"},
    {"angular-impulse", .arg = "X,Y,Z", .doc = "In N m s"},
    {"force", .arg = "X,Y,Z", .doc = "In N, for one tick; one number for where a winch stalls"},
    {"torque", .arg = "X,Y,Z", .doc = "In N m, for one tick; one number for a motor's greatest"},
    {.doc = "Controls, from -1 to 1; those not given are centred:"},
    {"throttle", .arg = "N", .doc = "Negative is astern"},
    {"rudder", .arg = "N", .doc = "Positive turns to starboard"},
    {"sheet", .arg = "N", .doc = "0 hauls the sails in, and 1 lets them out"},
    {"move", .arg = "X,Y,Z", .doc = "Where a person wants to go"},
    {"aux", .arg = "A,B", .doc = "The two spare axes"},
    {.doc = "Channels; those not given stay as they are:"},
    {"set", .arg = "NAME=N,...",
     .doc = "An axis from -1 to 1, an angle in degrees, or a button 1 for down and 0 for up"},
    {"press", .arg = "NAME,...", .doc = "Press and release a button"},
    {.doc = "Joints:"},
    {"to", .arg = "X,Y,Z", .doc = "A rope's other end; for a hole, an interior or \"outside\""},
    {"axis", .arg = "X,Y,Z", .doc = "A hinge's axis (default 0,1,0)"},
    {"local-at", .arg = "X,Y,Z",
     .doc = "The anchor on the first body, or a hole, in that body's frame"},
    {"local-to", .arg = "X,Y,Z", .doc = "The anchor on the second body, in its own frame"},
    {"local-axis", .arg = "X,Y,Z", .doc = "A hinge's axis, in the first body's frame"},
    {"limits", .arg = "LOW,HIGH", .doc = "A hinge's least and greatest angle, in degrees"},
    {"stiffness", .arg = "N/M", .doc = "A rope's (default: it stretches 1% at its breaking force)"},
    {"length", .arg = "M", .doc = "A rope's length (default: the distance between its ends)"},
    {"breaking-force", .arg = "N", .doc = "The force that breaks it"},
    {"crossing", .doc = "List only the joints that cross islands"},
    {.doc = "Holes:"},
    {"area", .arg = "M2", .doc = "Of a hole"},
    {"interior", .arg = "NAME", .doc = "The interior that it opens (default: the nearest)"},
    {.doc = "Water; angles are in degrees:"},
    {"over", .arg = "S", .doc = "Seconds that the change takes (default 10)"},
    {"speed", .arg = "M/S", .doc = "Of the wind or a winch; of a motor, in degrees a second"},
    {"direction", .arg = "ANGLE", .doc = "Where the wind blows to, from +x towards +z"},
    {"amplitude", .arg = "M", .doc = "Of the tide"},
    {"period", .arg = "S", .doc = "Of the tide (default 44712)"},
    {"phase", .arg = "ANGLE", .doc = "Of the tide"},
    {"level", .arg = "Y", .doc = "The new still level"},
    {"radius", .arg = "M",
     .doc = "Of the storm; for a patch, how far off the hole may be (default 1)"},
    {"gain", .arg = "N", .doc = "How many times as high its waves are (default 2)"},
    {"duration", .arg = "S", .doc = "How long it lasts (default 600)"},
    {.doc = "Others:"},
    {"world", .arg = "FILE", .doc = "The world file to take a definition from"},
    {"steer", .doc = "The player may steer the body (the default)"},
    {"see", .doc = "The player sees the body at any distance"},
    {0}};

_Static_assert(SW_COUNT(ctl_options) <= CTL_MOST_OPTIONS, "a job has room for every option");

const char *ctl_option(ctl_job *job, const char *name)
{
    for (size_t i = 0; i < SW_COUNT(ctl_options); i++) {
        if (ctl_options[i].name && strcmp(ctl_options[i].name, name + strlen("--")) == 0) {
            const char *text = job->options[i];
            job->options[i] = NULL;
            return text;
        }
    }
    return NULL;
}

void ctl_require(const ctl_job *job, bool given, const char *what)
{
    if (!given) {
        argp_error(job->state, "%s needs %s: %s %s", job->verb->name, what, job->verb->name,
                   job->verb->usage);
    }
}

bool ctl_integer(ctl_job *job, const char *name, uint64_t *value)
{
    const char *text = ctl_option(job, name);
    if (text) {
        *value = sw_flag_integer(job->state, name, text, 0, SW_MAX_TICK);
    }
    return text != NULL;
}

bool ctl_number(ctl_job *job, const char *name, double *value)
{
    const char *text = ctl_option(job, name);
    if (text) {
        *value = sw_flag_number(job->state, name, text, -1e15, 1e15);
    }
    return text != NULL;
}

bool ctl_float(ctl_job *job, const char *name, float *value)
{
    double number = *value;
    const bool given = ctl_number(job, name, &number);
    *value = (float)number;
    return given;
}

bool ctl_doubles(ctl_job *job, const char *name, size_t count, double *values)
{
    const char *text = ctl_option(job, name);
    if (text) {
        sw_flag_vector(job->state, name, text, count, count, values);
    }
    return text != NULL;
}

/* These are not places, so a force on a ship may be over the limit on distance. */
bool ctl_floats(ctl_job *job, const char *name, size_t count, float *values)
{
    const char *text = ctl_option(job, name);
    const char *at = text;
    for (size_t i = 0; text && i < count; i++) {
        char *end;
        const double number = strtod(at, &end);
        if (end == at || !(number >= -FLT_MAX && number <= FLT_MAX) ||
            *end != (i + 1 < count ? ',' : '\0')) {
            argp_error(job->state, "%s: \"%s\" is not %zu numbers with commas between", name, text,
                       count);
        }
        values[i] = (float)number;
        at = end + 1;
    }
    return text != NULL;
}

bool ctl_name(ctl_job *job, const char *name, char out[SW_NAME_SIZE])
{
    const char *text = ctl_option(job, name);
    if (text) {
        sw_flag_name(job->state, name, text, out);
    }
    return text != NULL;
}

bool ctl_has_word(const ctl_job *job)
{
    return job->words_read < job->word_count;
}

const char *ctl_word(ctl_job *job, const char *what)
{
    ctl_require(job, ctl_has_word(job), what);
    return job->words[job->words_read++];
}

uint64_t ctl_id_word(ctl_job *job, const char *what)
{
    return sw_flag_integer(job->state, what, ctl_word(job, what), 1, SW_MAX_ID);
}

void ctl_name_word(ctl_job *job, const char *what, char out[SW_NAME_SIZE])
{
    sw_flag_name(job->state, what, ctl_word(job, what), out);
}

void ctl_body_word(ctl_job *job, sw_body_id *id)
{
    const char *text = ctl_word(job, "BODY");
    if (text[strspn(text, "0123456789")] == '\0') {
        *id = sw_flag_integer(job->state, "BODY", text, 0, SW_MAX_ID);
        return;
    }
    char name[SW_NAME_SIZE];
    sw_flag_name(job->state, "BODY", text, name);
    job->named[job->named_count++] = (ctl_named_body){text, id};
}

int ctl_choice(const ctl_job *job, const char *text, const char *const *choices)
{
    char list[128] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i > 0 ? ", " : "", choices[i]);
    }
    argp_error(job->state, "\"%s\" is not one of %s", text, list);
    return 0;
}

void ctl_finish_reading(const ctl_job *job)
{
    const ctl_verb *verb = job->verb;
    if (ctl_has_word(job)) {
        argp_error(job->state, "\"%s\" is one word too many: %s %s", job->words[job->words_read],
                   verb->name, verb->usage);
    }
    for (size_t i = 0; i < SW_COUNT(ctl_options); i++) {
        if (job->options[i]) {
            argp_error(job->state, "--%s does not go with this: %s %s", ctl_options[i].name,
                       verb->name, verb->usage);
        }
    }
}
