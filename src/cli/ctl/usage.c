/* The flags of a verb, and its help. */
#include <string.h>

#include "cli/ctl/ctl.h"

typedef struct walk {
    const ctl_verb *verb;
    void (*visit)(const sw_field *field, void *user);
    void *user;
} walk;

static void walk_schema(const walk *w, const sw_schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (w->verb->of_kind && !sw_field_suits_kind(field, &w->verb->kind)) {
            continue;
        }
        if (field->flag) {
            w->visit(field, w->user);
        } else if (sw_field_rules(field)->schema) {
            walk_schema(w, sw_field_rules(field)->schema);
        }
    }
}

void ctl_each_flag(const ctl_verb *verb, void (*visit)(const sw_field *field, void *user),
                   void *user)
{
    for (size_t i = 0; i < CTL_MOST_PARTS; i++) {
        walk_schema(&(walk){verb, visit, user}, &verb->parts[i].schema);
    }
}

ctl_option ctl_flag_of(const sw_field *field)
{
    const char *text = field->flag + (field->flag[0] == '[');
    const size_t length = strcspn(text, " ]");
    ctl_option option = {.has_value = text[length] == ' '};
    snprintf(option.name, sizeof option.name, "%.*s", (int)length, text);
    return option;
}

typedef struct page {
    FILE *out;
    const ctl_verb *verb;
} page;

/* The usage line has the words, and the options that are always needed. */
static void print_in_usage(const sw_field *field, void *user)
{
    const page *p = user;
    const bool needed = field->flag[0] != '[' && (field->kinds == 0 || p->verb->of_kind);
    if (needed || ctl_flag_of(field).name[0] != '-') {
        fprintf(p->out, " %s", field->flag);
    }
}

static void print_flag(const sw_field *field, void *user)
{
    FILE *out = ((const page *)user)->out;
    const sw_field *rules = sw_field_rules(field);
    const char *help = field->help ? field->help : rules->help;
    if (!help) {
        return;
    }
    const char *text = field->flag + (field->flag[0] == '[');
    fprintf(out, "      %-24.*s %s", (int)strcspn(text, "]"), text, help);
    for (size_t i = 0; rules->choices && rules->choices[i]; i++) {
        fprintf(out, "%s%s", i == 0 ? ": " : ", ", rules->choices[i]);
    }
    bool zero = true;
    for (size_t i = 0; i < SW_COUNT(rules->fallback); i++) {
        zero &= rules->fallback[i] == 0.0;
    }
    for (size_t i = 0; !zero && field->flag[0] == '[' && i < sw_field_capacity(field); i++) {
        fprintf(out, "%s%g%s", i == 0 ? " (default " : ",", sw_field_fallback(field, i),
                i + 1 == sw_field_capacity(field) ? ")" : "");
    }
    fputc('\n', out);
}

void ctl_print_usage(FILE *out, const ctl_verb *verb, bool flags)
{
    page p = {out, verb};
    fprintf(out, "  %s", verb->about.name);
    ctl_each_flag(verb, print_in_usage, &p);
    fprintf(out, "\n    %s\n", verb->about.summary);
    if (flags) {
        ctl_each_flag(verb, print_flag, &p);
    }
}
