/* `seaway ctl`. A verb first reads its words and options into a job, before anything is sent, and
 * is then run on a joined client. Most verbs come from the tables of commands and queries. */
#ifndef SW_CLI_CTL_CTL_H
#define SW_CLI_CTL_CTL_H

#include <jansson.h>
#include <stdio.h>

#include "cli/remote.h"
#include "kernel/list.h"
#include "kernel/tables/field.h"

#define CTL_MOST_WORDS 8
#define CTL_MOST_OPTIONS 120
#define CTL_MOST_PARTS 3

typedef struct ctl_job ctl_job;

/* The fields of a struct within the job. */
typedef struct ctl_part {
    sw_schema schema;
    size_t offset;
} ctl_part;

typedef struct ctl_verb {
    sw_verb about;
    sw_command_kind command; /* that the job starts with, if any */
    sw_query_kind query;     /* likewise */
    bool of_kind;            /* the verb chooses `kind` as the kind of the command's payload */
    uint32_t kind;
    ctl_part parts[CTL_MOST_PARTS]; /* what it reads, in order */
    sw_follow follow;               /* how much of the world it needs */
    void (*prepare)(ctl_job *job);  /* optional: more to do before anything is sent */
    /* Gives an object, or an array of them. */
    sw_status (*run)(ctl_job *job, sw_client *client, json_t **result, sw_error *error);
} ctl_verb;

typedef SW_LIST_OF(ctl_verb) ctl_verbs;

/* A part that is rows of ctl_job itself. */
#define CTL_ROWS(rows)                                                                             \
    {                                                                                              \
        .schema = { SW_SCHEMA(ctl_job, rows) }                                                     \
    }

/* Each adds its verbs to the list. False if memory ran out. */
bool ctl_add_questions(ctl_verbs *verbs);
bool ctl_add_commands(ctl_verbs *verbs);

typedef struct ctl_option {
    char name[SW_NAME_SIZE]; /* with its dashes */
    bool has_value;
    const char *text; /* NULL if it is absent or has been read; "" for one without a value */
} ctl_option;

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
    char **words;                         /* those not yet read, ending with NULL */
    ctl_option options[CTL_MOST_OPTIONS]; /* of all verbs */
    size_t option_count;
    ctl_named_body named[CTL_MOST_WORDS];
    size_t named_count;
    const uint64_t *subject; /* the first ID among the words, or NULL */

    sw_command command;
    bool durable;
    sw_query query;

    /* For verbs that have arguments of their own. */
    sw_body_id other;
    bool steer, see, only_crossing;
    bool has_point;
    double point[3], range;
    const char *to_set, *to_press;
    const char *holder;
    bool as_text, all_values;
    sw_value_scope values; /* that the client asks for */
    ctl_named_channel channels[SW_MAX_CHANNELS];
    size_t channel_count;
    sw_game_message message;
    const char *text;
    bool to_all;
    uint32_t content_kind;
    const char *content_name, *world_path;
    sw_world *source; /* of the content to define */
};

/* usage.c */

/* Calls `visit` with each of a verb's fields that has a flag. */
void ctl_each_flag(const ctl_verb *verb, void (*visit)(const sw_field *field, void *user),
                   void *user);

/* A field's flag, without brackets: an option's name, or what a word is called. */
ctl_option ctl_flag_of(const sw_field *field);

/* The verb's usage line and summary, and with `flags` a line for each of those. */
void ctl_print_usage(FILE *out, const ctl_verb *verb, bool flags);

/* arguments.c. These end the program on a mistake. */

/* Reports a mistake, with the verb's usage. */
_Noreturn void ctl_complain(const ctl_job *job, const char *format, ...) SW_PRINTF(2, 3);

/* NULL if no verb has it. */
ctl_option *ctl_find_option(ctl_job *job, const char *name);

/* Reads the words and options by the job's verb, and complains of any that are left. */
void ctl_read_arguments(ctl_job *job);

/* commands.c */
sw_status ctl_run_command(ctl_job *job, sw_client *client, json_t **result, sw_error *error);

/* values.c. The first adds a body's to what `inspect` has found. */
sw_status ctl_add_body_values(sw_client *client, json_t *inspection, sw_error *error);
extern const ctl_verb ctl_set_verb, ctl_unset_verb, ctl_values_verb;

/* send.c */
extern const ctl_verb ctl_send_verb;

/* sight.c */
extern const ctl_verb ctl_sight_verb, ctl_hide_verb, ctl_reveal_verb;

/* apply.c and channels.c */
extern const ctl_verb ctl_apply_verb, ctl_channels_verb;

#endif
