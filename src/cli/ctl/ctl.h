/* `seaway ctl`. A verb first reads its words and options into a job, before anything is sent, and
 * is then run on a joined client. */
#ifndef SW_CLI_CTL_CTL_H
#define SW_CLI_CTL_CTL_H

#include <jansson.h>

#include "cli/remote.h"

#define CTL_MOST_WORDS 4
#define CTL_MOST_OPTIONS 80

typedef struct ctl_job ctl_job;

typedef struct ctl_verb {
    const char *name;
    const char *usage;
    const char *summary;
    void (*read)(ctl_job *job);
    /* Gives an object, or an array of them. */
    sw_status (*run)(ctl_job *job, sw_client *client, json_t **result, sw_error *error);
} ctl_verb;

/* Each ends with an empty entry. */
extern const ctl_verb ctl_body_verbs[], ctl_channel_verbs[], ctl_hole_verbs[], ctl_joint_verbs[],
    ctl_water_verbs[], ctl_report_verbs[];

/* A body given by name, whose ID must be asked for. */
typedef struct ctl_named_body {
    const char *name;
    sw_body_id *id;
} ctl_named_body;

/* What to do to a channel whose number and kind must be asked for. */
typedef struct ctl_named_channel {
    char name[SW_NAME_SIZE];
    double number;
    bool press;
} ctl_named_channel;

struct ctl_job {
    struct argp_state *state; /* while the verb reads */
    const ctl_verb *verb;
    const char *words[CTL_MOST_WORDS];
    size_t word_count, words_read;
    const char *options[CTL_MOST_OPTIONS]; /* by place in the table; NULL if absent or read */
    ctl_named_body named[2];
    size_t named_count;

    sw_command command;
    uint32_t flags;
    sw_query query;
    sw_body_id other;
    sw_joint_id joint; /* that the command names */
    ctl_named_channel channels[SW_MAX_CHANNELS];
    size_t channel_count;
    bool only_crossing;
    sw_world *source; /* of the content to define */
};

/* arguments.c. These end the program on a mistake. An option is named with its dashes; those that
 * return bool leave their output alone if it is absent. */
extern const struct argp_option ctl_options[];
const char *ctl_option(ctl_job *job, const char *name); /* "" for one without a value */
void ctl_require(const ctl_job *job, bool given, const char *what);
bool ctl_integer(ctl_job *job, const char *name, uint64_t *value);
bool ctl_number(ctl_job *job, const char *name, double *value);
bool ctl_float(ctl_job *job, const char *name, float *value);
bool ctl_doubles(ctl_job *job, const char *name, size_t count, double *values);
bool ctl_floats(ctl_job *job, const char *name, size_t count, float *values);
bool ctl_name(ctl_job *job, const char *name, char out[SW_NAME_SIZE]);

/* The next word, which must be there. */
bool ctl_has_word(const ctl_job *job);
const char *ctl_word(ctl_job *job, const char *what);
uint64_t ctl_id_word(ctl_job *job, const char *what);
void ctl_name_word(ctl_job *job, const char *what, char out[SW_NAME_SIZE]);
void ctl_body_word(ctl_job *job, sw_body_id *id);

/* The index of `text` in a list that ends with NULL. */
int ctl_choice(const ctl_job *job, const char *text, const char *const *choices);

/* Complains of whatever the verb did not read. */
void ctl_finish_reading(const ctl_job *job);

void ctl_start_command(ctl_job *job, sw_command_kind kind);
sw_status ctl_run_command(ctl_job *job, sw_client *client, json_t **result, sw_error *error);

#endif
