#include "import/points/totals.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* As spreadsheets and people write them. Only ASCII letters are matched in any case. */
static const char *const total_words[] = {
    "total",    "totals", "subtotal", "sum",    "summe",  "gesamt", "gesamtergebnis",
    "ergebnis", "somme",  "totaux",   "totale", "totaal", "totalt", "suma",
    "soma",     "summa",  "razem",    "celkem", "toplam", "Итого",  "Итог",
    "Всего",    "合計",   "合计",     "总计",   "Σ",      NULL};
static const char *const mean_words[] = {"average", "avg",      "mean", "mittelwert",
                                         "moyenne", "promedio", NULL};

typedef enum mention { NONE, AMONG_WORDS, WHOLE } mention;

/* Excel's subtotals and grand total end with the first of the words, which counts as WHOLE too. */
static mention find_mention(const char *label, const char *const *words)
{
    static const char gaps[] = " \t\r\n:=*_-.,()[]#0123456789";
    mention found = NONE;
    const char *first = label + strspn(label, gaps);
    for (const char *at = first; *at;) {
        const size_t size = strcspn(at, gaps);
        const char *next = at + size + strspn(at + size, gaps);
        for (size_t i = 0; words[i]; i++) {
            if (strlen(words[i]) == size && strncasecmp(at, words[i], size) == 0) {
                found = !*next && (at == first || i == 0) ? WHOLE : AMONG_WORDS;
            }
        }
        at = next;
    }
    return found;
}

/* A row of two has no y. */
static size_t axis_of(const sw_row *row, size_t index)
{
    return row->count == 2 ? 2 * index : index;
}

/* A spreadsheet saves a sum or a mean as it shows it, which may be rounded. */
static bool sums_up(const sw_totals *totals, const sw_row *row, bool as_mean, bool rounded)
{
    for (size_t i = 0; i < row->count; i++) {
        const size_t axis = axis_of(row, i), count = totals->axes[axis].count;
        const double divisor = as_mean && count > 0 ? (double)count : 1.0;
        const double magnitude = totals->axes[axis].magnitude / divisor;
        const double slack = rounded ? 0.005 + 1e-3 * magnitude : 1e-9 * magnitude;
        if (fabs(totals->axes[axis].sum / divisor - row->numbers[i]) > slack) {
            return false;
        }
    }
    return true;
}

static sw_row_role judge_label(const sw_totals *totals, const char *label, const sw_row *row)
{
    const mention total = find_mention(label, total_words), mean = find_mention(label, mean_words);
    const size_t above = totals->axes[0].count, least = total == WHOLE || mean == WHOLE ? 1 : 2;
    if (above >= least && ((total && sums_up(totals, row, false, true)) ||
                           (mean && sums_up(totals, row, true, true)))) {
        return SW_ROW_SUMMARY;
    }
    return total == WHOLE ? SW_ROW_CLAIMS_TOTAL
                          : (mean == WHOLE ? SW_ROW_CLAIMS_MEAN : SW_ROW_PLAIN);
}

/* The corners of a square, and other short or symmetric lists, add up by chance. Fewer rows will do
 * where the row's labels are empty. */
static bool is_unlabelled_total(const sw_totals *totals, const sw_row *row, bool lacks_labels)
{
    bool telling = false;
    for (size_t i = 0; i < row->count; i++) {
        telling |= row->numbers[i] != 0 &&
                   totals->axes[axis_of(row, i)].nonzero >= (lacks_labels ? 2U : 3U);
    }
    return telling && sums_up(totals, row, false, false);
}

sw_row_role sw_totals_take(sw_totals *totals, const sw_cells *cells, uint64_t labels,
                           const sw_row *row, size_t line, const char **label)
{
    sw_row_role role = SW_ROW_PLAIN;
    for (uint64_t left = labels & cells->filled; left && role == SW_ROW_PLAIN; left &= left - 1) {
        *label = cells->text[__builtin_ctzll(left)];
        role = judge_label(totals, *label, row);
    }
    if (role == SW_ROW_SUMMARY) {
        return role;
    }
    totals->sum_line =
        is_unlabelled_total(totals, row, labels && !(labels & cells->filled)) ? line : 0;
    for (size_t i = 0; i < row->count; i++) {
        const size_t axis = axis_of(row, i);
        totals->axes[axis].sum += row->numbers[i];
        totals->axes[axis].magnitude += fabs(row->numbers[i]);
        totals->axes[axis].count++;
        totals->axes[axis].nonzero += row->numbers[i] != 0;
    }
    return role;
}
