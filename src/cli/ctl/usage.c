/* The flags of a verb, and its help. */
#include <string.h>

#include "cli/ctl/ctl.h"

enum { HELP_COLUMN = 30, LINE_WIDTH = 78 };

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

/* Goes on at `column`, and breaks lines at blanks. */
static void print_wrapped(FILE *out, const char *text, int column)
{
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) {
            column = fprintf(out, "\n%*s", HELP_COLUMN, "") - 1;
        }
        column += fprintf(out, " %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}

static void print_flag(const sw_field *field, void *user)
{
    FILE *out = ((const page *)user)->out;
    const sw_field *rules = sw_field_rules(field);
    if (!field->help && !rules->help) {
        return;
    }
    char help[512] = "";
    FILE *words = fmemopen(help, sizeof help - 1, "w");
    if (!words) {
        return;
    }
    fputs(field->help ? field->help : rules->help, words);
    for (size_t i = 0; rules->choices && rules->choices[i]; i++) {
        fprintf(words, "%s%s", i == 0 ? ": " : ", ", rules->choices[i]);
    }
    bool shown = false;
    for (size_t i = 0; i < SW_COUNT(rules->fallback); i++) {
        shown |= rules->fallback[i] != 0.0 && field->flag[0] == '[' && !field->if_set.mask;
    }
    for (size_t i = 0; shown && i < sw_field_capacity(field); i++) {
        fprintf(words, "%s%g%s", i == 0 ? " (default " : ",", sw_field_fallback(field, i),
                i + 1 == sw_field_capacity(field) ? ")" : "");
    }
    fclose(words);
    const char *flag = field->flag + (field->flag[0] == '[');
    print_wrapped(out, help,
                  fprintf(out, "      %-*.*s", HELP_COLUMN - 6, (int)strcspn(flag, "]"), flag));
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
