#include <stdlib.h>

#include "import/points/points.h"
#include "kernel/error.h"
#include "tests/support/test.h"

static sw_notes notes;

static sw_status parse_as(sw_row_kind kind, sw_rows *rows, const char *text, sw_error *error)
{
    return sw_rows_parse(rows, kind, (const uint8_t *)text, strlen(text), "p.csv", &notes, error);
}

static sw_status parse(sw_rows *rows, const char *text, sw_error *error)
{
    return parse_as(SW_ROWS_POINTS, rows, text, error);
}

static const char *const spellings[] = {
    "1.5,-2\n3,4\n",
    "1.5 -2\r\n  3   4",
    "\xEF\xBB\xBFx,z\r1.5, -2,,\r,,\r# note\r3,4\r",
    "1.5\t-2\n3\t4\n",
    "sep=;\nX (m);Z (m)\n1,5;\u22122\n3;4\n",
    "\"1,5\",\"-2\"\n\"3\",\"4\"\n",
    "Buoys of the north bay\n\nname,z,x\nred,-2,1.5\n\"green, tall\",4,3\n",
    /* Headings are matched whole. */
    "x-speed,z (error),x,zone,z\n9,9,1.5,9,-2\n9,9,3,9,4\n",
    "1999 survey,z_m,X [m],2.5\n7,-2,1.5,7\n7,4,3,7\n",
    "x,z\n1.5,-2\nz,x\n4,3\n",
    "\"note\n(if any)\",x,z\n,1.5,-2\n,3,4\n",
    "Survey \"north\", 2024\nx,z\n1.5,-2\n3,4\n",
    /* A label may hold the separators that its file does not use, and in quotes anything. */
    "name,x,z\na;b|c,1.5,-2\nd\te 7,3,4\n",
    "name;x;z\na,b;1,5;-2\n5,6;3;4\n",
    "name\tx\tz\na,b;c\t1.5\t-2\n\t3\t4\n",
    "x,z,note\n1.5,-2,\"a\r\n7,8\r\n# \"\"9\"\",9\"\n3,4\n",
    "name x z\n\"red 7\"  1.5\t-2\n\"\" 3 4\n",
    "x z note\n1.5 -2 on the 2 m line\n3 4\n",
    "1.5,\t-2\n3,\t4\n",
    "\" 1.5\", \"-2 \" \n3,4",
    /* A # is a comment, but for one in a label. */
    "# 6\" pipe,\"a\n1.5,-2 # b,\"c\n####\n### d\n3,4,# e\n",
    "# x z\n1.5 -2 # a, b\n3 4#c",
    "x,z # metres\n#7,8\n1.5,-2\n3,4\n",
    "x,z\n#old,7,8\n1.5,-2\n3,4\n",
    "#7,8,9\nid,x,z\n#7,1.5,-2\n# a, b, c\n#d\n# \"e\nno. #8,3,4 # f\n",
    "id x z\n#7 1.5 -2\n# 2 3\n#a b c\n#8 3 4\n",
    "x,z,buoy #,tag\n1.5,-2,#7,#a\n3,4,#N/A,\n",
    "#,x,z\n7,1.5,-2\n8,3,4\n",
    "name,x,z\n# b,30,40\na,1.5,-2\n# checked on May 3, 4, 5\n## 6,7,8\n\"# 7\",3,4\n",
    "#10,20\n1.5,-2\n##-1,2\n#\"1\",\"2\"\n#north,,\n#,,\n#NORTH BAY,,\n#NOTE, moved\n3,4,#note\n",
    "#Survey 2024\n1.5 -2 #TODO\n## 1 2\n#1 2\n3 4\n",
    "x,z,note\n1.5,-2,a # hi, there\n3,4,b #hi,\"there\n",
    "\"# May, 2024\",\n1.5,-2\n\"# moved, May\",\n\"#a, b\",\n3,4\n",
    "name,x,z\na,1.5,-2\n\"# moved, May\",,\nb,3,4\n",
    /* A comment is the heading if the first row fits it. */
    "# Buoys\n# id x z\n7 1.5 -2\n8 3 4\n",
    "# z,x\n-2 1.5\n4 3\n",
    "# z x\n\n#7,8\n-2,1.5\n# x z\n4,3\n",
    "# name x z\nred 1.5 -2\ngreen 3 4\n",
    "#z,x,y\n-2,1.5,\n4,3,\n",
    "# Buoys, z, x in metres\n1.5,-2\n3,4\n",
    "# z,x\nx,z\n1.5,-2\n3,4\n",
    /* Other programs' headings. */
    "\"z..m.\",\"x..m.\"\n-2,1.5\n4,3\n",
    "\"z\r\n(m)\",\"x\n(m)\",year,yaw\n-2,1.5\n4,3\n",
    "V1,V2\n1.5,-2\n3,4\n",
    "\"\",\"V1\",\"V2\"\n\"1\",1.5,-2\n\"2\",3,4\n",
    "name z x\nred buoy,-2,1.5\n,4,3\n",
    /* Labels that only resemble a coordinate or a total. */
    "x,z,buoy,Fecha y hora,YEAR,yard,vy,xy\n1.5,-2\n3,4\n",
    "x,z,normal_x,normal_y,normal_z\n1.5,-2,0,1,0\n3,4,0,1,0\n",
    "Positions in x, z\nx,z\n1.5,-2\n3,4\n",
    "# columns: x, z\n1.5,-2\n3,4\n",
    "pos_x,pos_z,x,z,height\n7,8,1.5,-2,9\n7,8,3,4,9\n",
    "name,x,z\nTotal Energies rig,1.5,-2\nDim Sum,3,4\n",
    /* Inch marks. */
    "x,z,note\n1.5,-2,6\" pipe\n3,4,8\"\n",
    "size x z\n6\" 1.5 -2\n8\" 3 4\n",
    /* Tabs that indent or align. */
    "1.5\t-2\n3 4\n",
    "\t1.5\t\t-2\t#a\n\t# b\n\t3 \t 4\n",
    "x\t\tz\n1.5\t-2\n3 4\n",
    "x (m)\tz (m)\n\t1.5\t-2\n\t3\t\t4\n",
    "name\t\tx\tz\tdepth\na\t\t1.5\t-2\t9\nthe red one\t3\t4\t9\n",
    "\tx\tz\tnote\n0\t1.5\t-2\n1\t3\t4\t\n",
};

TEST_LOOP(every_spelling_gives_the_same_points, SW_COUNT(spellings))
{
    sw_rows rows = {0};
    sw_error error = {0};
    REQUIRE(parse(&rows, spellings[_i], &error) == SW_OK && error.status == SW_OK, "%s",
            error.message);
    ck_assert(rows.count == 2 && rows.at[0].count == 2 && rows.at[1].count == 2);
    ck_assert(rows.at[0].numbers[0] == 1.5 && rows.at[0].numbers[1] == -2);
    ck_assert(rows.at[1].numbers[0] == 3 && rows.at[1].numbers[1] == 4);
    ck_assert_uint_eq(notes.warnings.count, 0);
    free(rows.at);
}

static const struct {
    const char *text, *warning;
    size_t count;
} doubts[] = {
    {"\nNorth bay,,\n1,2\n", "p.csv:2: \"North bay\" is left out", 1},
    {"0,1\n0,1\n", "p.csv:1: read as a row, but it may be pandas' heading", 2},
    {"# x (ft),z (ft)\n1,2\n3,4\n", "only metres are taken", 2},
    {"x,z,note\n1,2,\"\n3,4,\"\n5,6,c\n", "p.csv:2: a quoted cell holds what looks like a row", 2},
    {"name;x;z\na;1;2\n\";3;4\n\";5;6", "p.csv:3: a quoted cell holds", 2},
    {"name,x,z\na,1,2\nb,3,5\nTotal,4,7\n", "p.csv:4: \"Total\" is left out", 2},
    {"x;y;z;note\n1,5;1;2;a\n3;;5;b\n4,5;1;7;SUMME:\n", "p.csv:4: \"SUMME:\" is left out", 2},
    {"name x z\na 1 2\nb 3 5\n\"Total of 2\" 4 7\nc 9 9\n", "p.csv:4: \"Total of 2\" is left out",
     3},
    {"name,x,z\na,1,2\nb,1,2\nc,2,3\nAverage,1.33,2.33\n", "p.csv:5: \"Average\" is left out", 3},
    {"name,x,z\na,1,2\nmean,7,7\n", "p.csv:3: \"mean\" is read as a row", 2},
    {"name,x,z\na,1,2\nb,3,5\n,4,7\n", "p.csv:4: read as a row, but it is the sum", 3},
    {"1.1 2\n3.2 5\n-8 1\n-3.7 8\n", "p.csv:4: read as a row, but it is the sum", 4},
    {"x,Height (m),z\n1,2,3\n4,5,6\n", "p.csv:1: the column \"Height (m)\" is not read", 2},
    {"# id pos_x pos_z\n1 100 200\n", "by position, not by the comment above: \"pos_z\"", 1},
    {"x name z\n1 \" 2\n3 \" 4\n", "p.csv:2: a quoted cell holds", 1},
};

TEST_LOOP(what_may_be_meant_otherwise_is_read_with_a_warning, SW_COUNT(doubts))
{
    sw_rows rows = {0};
    ASSERT_OK(parse(&rows, doubts[_i].text, &error));
    ck_assert(rows.count == doubts[_i].count && notes.warnings.count == 1);
    ck_assert_ptr_nonnull(strstr(notes.warnings.at[0], doubts[_i].warning));
    sw_notes_free(&notes);
    free(rows.at);
}

TEST(rows_that_add_up_by_chance_pass_in_silence)
{
    sw_rows rows = {0};
    ASSERT_OK(parse(&rows, "0 0\n1 0\n0 1\n1.0 1\n", &error));
    ASSERT_OK(parse(&rows, "1 1\n2 2\n3 3\n", &error));
    ASSERT_OK(parse(&rows, "-5 -5\n5 -5\n-5 5\n5 5\n0 0\n", &error));
    ASSERT_OK(parse(&rows, "1 1\n2 2\n3 3\n6 6\n7 7\n", &error));
    ck_assert(rows.count == 17 && notes.warnings.count == 0);
    free(rows.at);
}

TEST(a_heading_orders_the_ends_of_a_ray)
{
    sw_rows rows = {0};
    ASSERT_OK(parse_as(SW_ROWS_RAYS, &rows, "1 2 3 4 5 6", &error));
    ASSERT_OK(parse_as(SW_ROWS_RAYS, &rows, "x0,x1,y0,y1,z0,z1\n1,4,2,5,3,6", &error));
    ASSERT_OK(parse_as(SW_ROWS_RAYS, &rows,
                       "shot;To X;To Y;To Z;From X;From Y;From Z\n#1;4;5;6;1;2;3", &error));
    ASSERT_OK(
        parse_as(SW_ROWS_RAYS, &rows, "to.x,to.y,to.z,from.x,from.y,from.z\n4,5,6,1,2,3", &error));
    ASSERT_OK(parse_as(SW_ROWS_RAYS, &rows, "V1 V2 V3 V4 V5 V6\n1 2 3 4 5 6", &error));
    ck_assert_uint_eq(rows.count, 5);
    for (size_t i = 0; i < 30; i++) {
        ck_assert(rows.at[i / 6].numbers[i % 6] == (double)(i % 6 + 1));
    }
    ASSERT_FAILS(parse_as(SW_ROWS_RAYS, &rows, "x,y,z,dx,dy,dz\n1,2,3,0,-1,0", &error), SW_INVALID,
                 "p.csv:1: \"x\" is not a plain number; a heading must name from_x");
    free(rows.at);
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
    {"n,east,north\n7,8,9\n", "p.csv:1: \"n\" is not a plain number; a heading must name x, z"},
    {"n;east;north;depth\na;8;9;1\n", "a heading must name x, z"},
    {"x (ft),z (ft)\n1,2\n", "a heading must name x, z"},
    {"x,z,X (m)\n1,2,3\n", "p.csv:1: two columns are headed x"},
    {"null null\n1 2\n", "p.csv:1: \"null\" is not a plain number"},
    {"7\n1,2\n", "p.csv:1: expected X,Z or X,Y,Z, found 1 value"},
    {"x,z\n-,-\n1,2\n", "p.csv:2: \"-\" is not a plain number"},
    {"a,1,2\nname,x,z\nz,3,4\n", "p.csv:1: this row is above the heading on line 2"},
    {"1;2\n3,5\n", "p.csv:2: expected X,Z or X,Y,Z, found 1 value; a file has one separator, and "
                   "line 1 has \";\""},
    {"x,z\n1,5,2,5\n", "p.csv:2: expected one value under each heading"},
    {"name,x,z\npier,7,1,2\n", "p.csv:2: expected one value under each heading"},
    {"name x z\npier 7 1 2\n", "p.csv:2: expected one value under each heading"},
    {"n x z depth\n1 2 3\n", "p.csv:2: expected one value under each heading"},
    {"x z\n1 2 3\n", "p.csv:2: expected one value under each heading"},
    {"1,2,3\n4,5,\n", "p.csv:2: line 1 is X,Y,Z, so the empty cell of line 2 could be a missing Z"},
    {"1\t\t3\n4\t5\t6\n",
     "p.csv:2: line 2 is X,Y,Z, so the empty cell of line 1 could be a missing"},
    {"1\t2\t3\n\t5\t6\n", "p.csv:2: line 1 is X,Y,Z, so the empty cell of line 2"},
    {"name\tx\tz\tdepth\nbuoy 1\t2\t\t4\n", "p.csv:2: no value under the heading z"},
    {"\tx\tz\n0\t\t2\n", "p.csv:2: no value under the heading x"},
    {"x;z\n1;2\n#NV;40\n", "p.csv:3: \"#NV\" is not a plain number"},
    {"#NV;#NV\n1;2\n", "p.csv:1: \"#NV\" is not a plain number"},
    {"x;z;note\n#Н/Д;4;a\n", "p.csv:2: \"#Н/Д\" is not a plain number"},
    {"1\t2\n#¡VALOR!\t4\n", "p.csv:2: \"#¡VALOR!\" is not a plain number"},
    {"1 2\n#ÉRTÉK! 4\n", "p.csv:2: \"#ÉRTÉK!\" is not a plain number"},
    {"1,2\n\"#NV\",\"4\"\n", "p.csv:2: \"#NV\" is not a plain number"},
    {"1,2\n###,4\n", "p.csv:2: \"###\" is not a plain number"},
    {"1;2\n3;4;#NV\n", "p.csv:2: \"#NV\" is not a plain number"},
    {"x,z\n1,-1.#IND00\n", "p.csv:2: \"-1.#IND00\" is not a plain number"},
    {"x (m),y (cm),z (m)\n1,2,3\n", "p.csv:1: \"y (cm)\" is not plainly y in metres"},
    {"x,yft,z\n1,2,3\n", "p.csv:1: \"yft\" is not plainly y in metres"},
    {"x,pos_y,z\n1,2,3\n", "p.csv:1: \"pos_y\" is not plainly y in metres"},
    {"X Z posY\n1 2 3\n", "\"posY\" is not plainly y"},
    {"X;POSY;Z\n1;2;3\n", "\"POSY\" is not plainly y"},
    {"x,ycoord,z\n1,2,3\n", "\"ycoord\" is not plainly y"},
    {"x,yOffset,z\n1,2,3\n", "\"yOffset\" is not plainly y"},
    {"x,z,Point Y (cm)\n1,2,3\n", "\"Point Y (cm)\" is not plainly y"},
    {"name,x,z\na,1,2\nb,3,4\nTotal,2,6\n", "p.csv:4: \"Total\" looks like a row of totals"},
    {"name,x,z\nTotals,4,6\na,1,2\nb,3,4\n", "p.csv:2: \"Totals\" looks like"},
    {"bay,x,z\nN,1,2\nS,3,4\nS Total,3,4\n", "p.csv:4: \"S Total\" looks like"},
    {"x,Y_ft,z\n1,2,3\n", "only metres are taken"},
    {"x,y (up),z\n1,2,3\n", "only metres are taken"},
    {"x (ft),z\n1,2\n", "only metres are taken"},
    {"V1,V2,V3,V4\n1,2,3,4\n", "a heading must name x, z"},
    {"\"x\" \"z\"\n\"1\" 10 20\n", "row.names=FALSE"},
    {"\"x\" \"z\" \"depth\"\n\"1\" 10 20 5\n", "row.names=FALSE"},
    {"1,2,#N/A\n", "p.csv:1: "},
    {"id,x,z\n#7,1,\n", "p.csv:2: no value under the heading z"},
    {"id,x,z\n#7,NA,NA\n1,2,3\n", "p.csv:2: \"NA\" is not a plain number"},
    {"x,z,note\n1,2,\"a\nb\"\n3,4,\"c\n5,6,d\n", "p.csv:4: a quote is not closed"},
    {"name,x,z\n\"big\" buoy,1,2\n\"red\",3,4\n", "p.csv:2: a quote is not closed"},
};

TEST_LOOP(a_doubtful_line_is_refused_by_number, SW_COUNT(refusals))
{
    sw_rows rows = {0};
    sw_error error = {0};
    ck_assert_int_ne(parse(&rows, refusals[_i].text, &error), SW_OK);
    REQUIRE(strstr(error.message, refusals[_i].message), "got \"%s\"", error.message);
    sw_notes_free(&notes);
    free(rows.at);
}
