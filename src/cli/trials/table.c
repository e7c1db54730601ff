/* Each trial's results as rows and columns, from which both the text and the JSON are printed. */
#include "cli/trials/report.h"

#define KNOTS (3600.0 / 1852.0)

#define NAMED(type, member) #member, offsetof(type, member)
#define RESTATED(type, member) NULL, offsetof(type, member)

static const cli_column tow_columns[] = {
    {NAMED(cli_tow, speed), "speed", "m/s", 1, 2, true},
    {RESTATED(cli_tow, speed), "", "kn", KNOTS, 1, true},
    {NAMED(cli_tow, froude), "Froude", "", 1, 3, true},
    {NAMED(cli_tow, resistance), "resistance", "N", 1, 3, false},
    {NAMED(cli_tow, power), "power", "W", 1, 3, false},
    {"running_trim", offsetof(cli_tow, trim), "trim", "deg bow up", 1, 2, false},
    {NAMED(cli_tow, sinkage), "sinkage", "m", 1, 3, false},
};

static const cli_column speed_columns[] = {
    {NAMED(cli_approach, throttle), "throttle", "", 1, 2, true},
    {NAMED(cli_approach, speed), "speed", "m/s", 1, 2, false},
    {RESTATED(cli_approach, speed), "", "kn", KNOTS, 1, false},
    {NAMED(cli_approach, froude), "Froude", "", 1, 3, false},
    {"running_trim", offsetof(cli_approach, trim), "trim", "deg bow up", 1, 2, false},
    {NAMED(cli_approach, pitching), "pitching", "deg", 1, 1, false},
};

static const cli_column acceleration_columns[] = {
    {NAMED(cli_acceleration, share), "to", "% of top", 100, 0, true},
    {NAMED(cli_acceleration, speed), "speed", "m/s", 1, 2, true},
    {NAMED(cli_acceleration, time), "time", "s", 1, 2, false},
    {NAMED(cli_acceleration, distance), "distance", "m", 1, 2, false},
    {NAMED(cli_acceleration, distance_lengths), "", "lengths", 1, 2, false},
};

static const cli_column stop_columns[] = {
    {NAMED(cli_stop, approach_speed), "approach speed", "m/s", 1, 2, true},
    {NAMED(cli_stop, time), "time", "s", 1, 2, false},
    {NAMED(cli_stop, track_reach), "track reach", "m", 1, 2, false},
    {NAMED(cli_stop, track_reach_lengths), "", "lengths", 1, 2, false},
    {NAMED(cli_stop, head_reach), "head reach", "m", 1, 2, false},
    {NAMED(cli_stop, lateral_deviation), "to starboard", "m", 1, 2, false},
};

static const cli_column turn_columns[] = {
    {NAMED(cli_turn, rudder), "rudder", "deg", 1, 1, true},
    {NAMED(cli_turn, approach_speed), "approach speed", "m/s", 1, 2, true},
    {NAMED(cli_turn, advance), "advance", "m", 1, 2, false},
    {NAMED(cli_turn, advance_lengths), "", "lengths", 1, 2, false},
    {NAMED(cli_turn, transfer), "transfer", "m", 1, 2, false},
    {NAMED(cli_turn, transfer_lengths), "", "lengths", 1, 2, false},
    {NAMED(cli_turn, tactical_diameter), "tactical diameter", "m", 1, 2, false},
    {NAMED(cli_turn, tactical_diameter_lengths), "", "lengths", 1, 2, false},
    {NAMED(cli_turn, steady_diameter), "steady diameter", "m", 1, 2, false},
    {NAMED(cli_turn, steady_diameter_lengths), "", "lengths", 1, 2, false},
    {NAMED(cli_turn, time_to_90), "time to 90 deg", "s", 1, 2, false},
    {NAMED(cli_turn, time_to_180), "time to 180 deg", "s", 1, 2, false},
    {NAMED(cli_turn, steady_speed), "steady speed", "m/s", 1, 2, false},
    {NAMED(cli_turn, speed_loss), "speed loss", "%", 100, 1, false},
    {NAMED(cli_turn, heel), "heel", "deg outward", 1, 1, false},
};

static const cli_column zigzag_columns[] = {
    {NAMED(cli_zigzag, angle), "heading change", "deg", 1, 1, true},
    {NAMED(cli_zigzag, rudder), "rudder", "deg", 1, 1, true},
    {NAMED(cli_zigzag, approach_speed), "approach speed", "m/s", 1, 2, true},
    {NAMED(cli_zigzag, initial_time), "first reversal", "s", 1, 2, false},
    {NAMED(cli_zigzag, initial_lengths), "", "lengths", 1, 2, false},
    {NAMED(cli_zigzag, first_overshoot), "first overshoot", "deg", 1, 1, false},
    {NAMED(cli_zigzag, second_overshoot), "second overshoot", "deg", 1, 1, false},
    {NAMED(cli_zigzag, period), "period", "s", 1, 2, false},
};

static const cli_column roll_columns[] = {
    {NAMED(cli_roll, release), "let go from", "deg", 1, 1, true},
    {NAMED(cli_roll, period), "period", "s", 1, 2, false},
    {NAMED(cli_roll, damping_ratio), "damping ratio", "", 1, 3, false},
    {NAMED(cli_roll, cycles), "measured over", "cycles", 1, 1, false},
};

static const cli_column polar_columns[] = {
    {NAMED(cli_sailing, wind), "true wind", "m/s", 1, 1, true},
    {NAMED(cli_sailing, angle), "angle", "deg", 1, 0, true},
    {NAMED(cli_sailing, sheet), "sheet", "", 1, 2, false},
    {NAMED(cli_sailing, speed), "speed", "m/s", 1, 2, false},
    {RESTATED(cli_sailing, speed), "", "kn", KNOTS, 1, false},
    {NAMED(cli_sailing, vmg), "VMG", "m/s", 1, 2, false},
    {NAMED(cli_sailing, heel), "heel", "deg", 1, 1, false},
    {NAMED(cli_sailing, leeway), "leeway", "deg", 1, 1, false},
    {NAMED(cli_sailing, rudder), "rudder", "deg", 1, 1, false},
};

#define TABLE(title, columns, rows, count, names)                                                  \
    {                                                                                              \
        (title), (columns), SW_COUNT(columns), (rows), sizeof *(rows), (count), (names)            \
    }

cli_table cli_table_of(const cli_results *results, cli_trial trial)
{
    static const char *const sides[CLI_SIDES] = {"port", "starboard"};
    static const char *const zigzags[CLI_ZIGZAGS] = {"10/10", "20/20"};
    const cli_table tables[CLI_TRIAL_COUNT] = {
        TABLE("Resistance", tow_columns, results->tows, results->tow_count, NULL),
        TABLE("Speed against throttle", speed_columns, results->speeds, CLI_THROTTLES, NULL),
        TABLE("Acceleration", acceleration_columns, results->accelerations, CLI_SPEED_SHARES, NULL),
        TABLE("Crash stop", stop_columns, &results->stop, 1, NULL),
        TABLE("Turning circle", turn_columns, results->turns, CLI_SIDES, sides),
        TABLE("Zig-zag", zigzag_columns, results->zigzags, CLI_ZIGZAGS, zigzags),
        TABLE("Roll decay", roll_columns, &results->roll, 1, NULL),
        TABLE("Sailing polar", polar_columns, results->polar, CLI_WIND_ANGLES, NULL),
    };
    return tables[trial];
}

static const void *member_of(const cli_table *table, size_t row, size_t offset)
{
    return (const char *)table->rows + row * table->row_size + offset;
}

double cli_table_value(const cli_table *table, size_t row, const cli_column *column)
{
    return *(const double *)member_of(table, row, column->offset);
}

cli_fault cli_table_row_fault(const cli_table *table, size_t row)
{
    return *(const cli_fault *)member_of(table, row, 0);
}

cli_fault cli_table_fault(const cli_table *table)
{
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            const cli_column *column = &table->columns[i];
            if (!column->given && !isnan(cli_table_value(table, row, column))) {
                return CLI_FAULT_NONE;
            }
        }
    }
    /* The ends of a range are the likeliest to fail for reasons of their own. */
    return cli_table_row_fault(table, table->row_count / 2);
}
