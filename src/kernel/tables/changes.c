/* An entry on the water's timeline, from a command, a world file or stored content. */
#include "kernel/bounds.h"
#include "kernel/labels.h"
#include "kernel/tables/commands.h"

#define MAX_DEGREES 1.0e6
#define LUNAR_TIDE 44712.0 /* seconds */

#define KIND(kind) (1U << SW_CHANGE_##kind)
#define NUMBER(kind, member, number)                                                               \
    SW_MEMBER(sw_change, member, F64), .kinds = KIND(kind), .tag = (number)

static const sw_field change_fields[] = {
    {SW_MEMBER(sw_change, kind, ENUM), .choices = sw_change_labels, .tag = 1},
    {SW_MEMBER(sw_change, tick, U64), .max = (double)SW_MAX_TICK, .bound = true, .tag = 2,
     .flag = "[--tick T]", .help = "When it starts, if not as soon as clients can hear of it"},
    {SW_MEMBER(sw_change, over, F64), .kinds = ~(KIND(ADD) | KIND(REMOVE)), .always_printed = true,
     .max = SW_MAX_SECONDS, .fallback = {10}, .tag = 3, .flag = "[--over S]",
     .help = "Seconds that the change takes"},
    {SW_MEMBER(sw_change, water, NAME), .kinds = ~KIND(WIND), .always_printed = true, .tag = 4,
     .flag = "WATER"},
    {SW_MEMBER(sw_change, sea, NAME), .kinds = KIND(WEATHER), .tag = 5, .flag = "SEA",
     .help = "\"\" is still water"},
    {NUMBER(WIND, speed, 6), .max = SW_MAX_SPEED, .required = true, .flag = "--speed M/S"},
    {NUMBER(WIND, direction, 7), SW_WITHIN(MAX_DEGREES), .flag = "[--direction ANGLE]",
     .help = "Where it blows to, in degrees from +x towards +z"},
    {NUMBER(TIDE, amplitude, 8), .max = 1.0e3, .required = true, .flag = "--amplitude M"},
    {NUMBER(TIDE, period, 9), .min = 1, .max = SW_MAX_SECONDS, .fallback = {LUNAR_TIDE},
     .flag = "[--period S]", .help = "From one high water to the next"},
    {NUMBER(TIDE, phase, 10), SW_WITHIN(MAX_DEGREES), .flag = "[--phase ANGLE]",
     .help = "In degrees"},
    {NUMBER(LEVEL, level, 11), SW_WITHIN(SW_MAX_DISTANCE), .required = true, .flag = "--level Y"},
    {NUMBER(STORM, at, 12), SW_WITHIN(SW_MAX_DISTANCE), .required = true, .flag = "--at X,Z",
     .help = "Its centre at the start"},
    {NUMBER(STORM, velocity, 13), SW_WITHIN(SW_MAX_SPEED), .flag = "[--velocity X,Z]",
     .help = "In m/s"},
    {NUMBER(STORM, radius, 14), .min = 1, .max = SW_MAX_DISTANCE, .required = true,
     .flag = "--radius M"},
    {NUMBER(STORM, gain, 15), .min = 1, .max = 100, .fallback = {2}, .flag = "[--gain N]",
     .help = "How many times as high its waves are"},
    {NUMBER(STORM, duration, 16), .max = SW_MAX_SECONDS, .fallback = {600},
     .flag = "[--duration S]", .help = "How long it lasts"},
};
const sw_schema sw_change_schema = {SW_SCHEMA(sw_change, change_fields)};
