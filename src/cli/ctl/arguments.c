/* Reading a verb's words and options into the fields that have those flags. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/ctl/ctl.h"
#include "kernel/bounds.h"
#include "program/options.h"

void ctl_complain(const ctl_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sw_error mistake;
    vsnprintf(mistake.message, sizeof mistake.message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", job->state->name, mistake.message);
    ctl_print_usage(stderr, job->verb, true);
    exit(SW_EXIT_BAD_INPUT);
}

ctl_option *ctl_find_option(ctl_job *job, const char *name)
{
    for (size_t i = 0; i < job->option_count; i++) {
        if (strcmp(job->options[i].name, name) == 0) {
            return &job->options[i];
        }
    }
    return NULL;
}

/* An option's text, or the next word. NULL if there is none. */
static const char *take_text(ctl_job *job, const char *name)
{
    if (name[0] != '-') {
        return *job->words ? *job->words++ : NULL;
    }
    ctl_option *option = ctl_find_option(job, name);
    const char *text = option->text;
    option->text = NULL;
    return text;
}

static void read_id(ctl_job *job, const sw_field *field, const char *name, const char *text,
                    uint64_t *id)
{
    const bool body = field->type == SW_FIELD_BODY;
    job->subject = job->subject || id == &job->command.source ? job->subject : id;
    if (!body || text[strspn(text, "0123456789")] == '\0') {
        *id = sw_flag_integer(job->state, name, text, !body, SW_MAX_ID);
        return;
    }
    char checked[SW_NAME_SIZE];
    sw_flag_name(job->state, name, text, checked);
    job->named[job->named_count++] = (ctl_named_body){text, id};
}

static void read_numbers(const ctl_job *job, const sw_field *field, const char *name,
                         const char *text, void *owner)
{
    const sw_field *rules = sw_field_rules(field);
    const size_t count = sw_field_capacity(field);
    const char *at = text;
    for (size_t i = 0; i < count; i++) {
        char *end;
        const double value = strtod(at, &end);
        if (end == at || !isfinite(value) || *end != (i + 1 < count ? ',' : '\0')) {
            if (count == 1) {
                ctl_complain(job, "%s: \"%s\" is not a number", name, text);
            }
            ctl_complain(job, "%s: \"%s\" is not %zu numbers with commas between", name, text,
                         count);
        }
        const bool usual = !rules->required && value == sw_field_fallback(field, i);
        if (value < 0.0 && rules->min == 0.0) {
            ctl_complain(job, "%s: %g is below 0", name, value);
        } else if (!usual && sw_field_check(field, value, NULL) != SW_OK) {
            ctl_complain(job, "%s: %g is not from %g to %g", name, value, rules->min, rules->max);
        }
        sw_field_set(field, owner, i, value);
        at = end + 1;
    }
    sw_error error;
    if (sw_field_check_member(field, owner, &error) != SW_OK) {
        ctl_complain(job, "%s%s", name, strchr(error.message, ':'));
    }
}

static void read_value(ctl_job *job, const sw_field *field, const char *name, const char *text,
                       char *owner)
{
    void *member = owner + field->offset;
    switch (field->type) {
    case SW_FIELD_BOOL:
        sw_field_set(field, owner, 0, 1.0);
        break;
    case SW_FIELD_ENUM:
        sw_field_set(
            field, owner, 0,
            (double)sw_flag_choice(job->state, name, text, sw_field_rules(field)->choices));
        break;
    case SW_FIELD_U16:
    case SW_FIELD_U32:
    case SW_FIELD_U64:
        sw_field_set(field, owner, 0,
                     (double)sw_flag_integer(job->state, name, text,
                                             (uint64_t)sw_field_rules(field)->min,
                                             (uint64_t)sw_field_rules(field)->max));
        break;
    case SW_FIELD_ID:
    case SW_FIELD_BODY:
        read_id(job, field, name, text, member);
        break;
    case SW_FIELD_NAME:
        sw_flag_name(job->state, name, text, member);
        break;
    case SW_FIELD_PATH:
        *(const char **)member = text;
        break;
    default:
        read_numbers(job, field, name, text, owner);
    }
    sw_field_note_stated(field, owner);
}

/* Returns whether it was given. An option that does not count is left unread, and is reported. */
static bool read_field(ctl_job *job, const sw_field *field, char *owner)
{
    const ctl_option flag = ctl_flag_of(field);
    if (field->if_clear.mask && !sw_field_is_present(field, owner)) {
        return false;
    }
    const char *text = take_text(job, flag.name);
    if (text) {
        read_value(job, field, flag.name, text, owner);
    } else if (field->flag[0] != '[') {
        ctl_complain(job, "%s needs %s%s%s", job->verb->about.name, flag.name,
                     field->if_clear.mask ? " or " : "",
                     field->if_clear.mask ? ctl_flag_of(field - 1).name : "");
    }
    return text != NULL;
}

static void read_schema(ctl_job *job, const sw_schema *schema, char *value)
{
    uint64_t given = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (!sw_field_suits_kind(field, value)) {
            continue;
        }
        if (field->flag) {
            given |= (uint64_t)read_field(job, field, value) << i;
        } else if (sw_field_rules(field)->schema) {
            read_schema(job, sw_field_rules(field)->schema, value + field->offset);
        }
    }
    sw_error error;
    if (schema->check && schema->check(value, given, &error) != SW_OK) {
        ctl_complain(job, "%s %s", job->verb->about.name, error.message);
    }
}

void ctl_read_arguments(ctl_job *job)
{
    const ctl_verb *verb = job->verb;
    job->command = sw_command_default(verb->command);
    job->query = sw_query_default(verb->query);
    if (verb->of_kind) {
        memcpy(&job->command.as, &verb->kind, sizeof verb->kind);
    }
    for (size_t i = 0; i < CTL_MOST_PARTS; i++) {
        read_schema(job, &verb->parts[i].schema, (char *)job + verb->parts[i].offset);
    }
    if (*job->words) {
        ctl_complain(job, "\"%s\" is one word too many", *job->words);
    }
    for (size_t i = 0; i < job->option_count; i++) {
        if (job->options[i].text) {
            ctl_complain(job, "%s does not go with this verb, or with the options given",
                         job->options[i].name);
        }
    }
    if (verb->prepare) {
        verb->prepare(job);
    }
}
