#include <stdlib.h>

#include "import/points/points.h"
#include "kernel/error.h"
#include "tests/support/test.h"

static sw_status parse(sw_rows *rows, const char *text, sw_error *error)
{
    return sw_rows_parse(rows, SW_ROWS_POINTS, (const uint8_t *)text, strlen(text), "p.csv", error);
}

static const char *const spellings[] = {
    "1.5,-2\n3,4\n",
    "1.5 -2\r\n  3   4",
    "\xEF\xBB\xBFx,z\r1.5, -2,,\r,,\r# note\r3,4\r",
    "1.5\t-2\n3\t4\n",
    "sep=;\nX (m);Z (m)\n1,5;\u22122\n3;4\n",
    "\"1,5\",\"-2\"\n\"3\",\"4\"\n",
    "Buoys of the north bay\n\nname,z,x\nred,-2,1.5\n\"green, tall\",4,3\n",
};

TEST_LOOP(every_spelling_gives_the_same_points, SW_COUNT(spellings))
{
    sw_rows rows = {0};
    ASSERT_OK(parse(&rows, spellings[_i], &error));
    ck_assert(rows.count == 2 && rows.rows[0].count == 2 && rows.rows[1].count == 2);
    ck_assert(rows.rows[0].numbers[0] == 1.5 && rows.rows[0].numbers[1] == -2);
    ck_assert(rows.rows[1].numbers[0] == 3 && rows.rows[1].numbers[1] == 4);
    free(rows.rows);
}

static const struct {
    const char *text, *message;
} refusals[] = {
    {"1,2\n3\n", "p.csv:2: expected X,Z or X,Y,Z, found 1 value"},
    {"1O,2\n3,4\n", "p.csv:1: \"1O\" is not a plain number"},
    {"1,2\ntotal,\n", "p.csv:2: "},
    {"nan,nan\n1,2\n", "p.csv:1: \"nan\" is not a plain number"},
    {"1,5 2,5\n", "\"5 2\" is not a plain number"},
    {"1;2\n1,250;3\n", "p.csv:2: the comma in \"1,250\" could mark decimals or thousands"},
    {"1.250;2,5\n", "a decimal point and line 1 a decimal comma"},
    {"2e6,0\n", "beyond the limit of 1,000 km"},
    {"x,z\n1,\n", "p.csv:2: no value under the heading z"},
    {"x,z\n", "no numbers"},
    {"1,2\n#N/A,4\n", "p.csv:2: \"#N/A\" is not a plain number"},
    {"x,z\n#DIV/0!,#DIV/0!\n1,2\n", "p.csv:2: "},
    {"x,y\n1,2\n", "p.csv:1: the heading has no z"},
};

TEST_LOOP(a_doubtful_line_is_refused_by_number, SW_COUNT(refusals))
{
    sw_rows rows = {0};
    sw_error error = {0};
    ck_assert_int_ne(parse(&rows, refusals[_i].text, &error), SW_OK);
    REQUIRE(strstr(error.message, refusals[_i].message), "got \"%s\"", error.message);
    free(rows.rows);
}
