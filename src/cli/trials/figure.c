/* The results of trials as a PNG. */
#include <stdio.h>

#include "cli/draw/draw.h"
#include "cli/trials/report.h"

enum { BLUE = 0x1F6FA8, RED = 0xC8553D, GREEN = 0x2E8B57 };
enum { HEADER = 84, MARGIN = 90, LINE = 24, MOST_GRAPHS = CLI_TRIAL_COUNT + 1 };

#define CURVE(rows, count, across, up, colour, dotted, name)                                       \
    (cli_series)                                                                                   \
    {                                                                                              \
        &(rows)->across, &(rows)->up, sizeof *(rows), (count), 1.0, {(colour), 2.0}, (dotted),     \
            (name)                                                                                 \
    }
#define POINTS(rows, count, across, up) CURVE(rows, count, across, up, BLUE, true, NULL)
#define TRACE(track, across, up, colour, name)                                                     \
    CURVE((track).readings, (track).count, across, up, colour, false, name)

#define NOTE(graph, ...) snprintf((graph).note, sizeof(graph).note, __VA_ARGS__)

static cli_graph resistance_graph(const cli_results *results)
{
    static const char *const units[] = {" N", " kN", " MN"};
    double most = 1.0;
    for (size_t i = 0; i < results->tow_count; i++) {
        most = fmax(most, results->tows[i].resistance);
    }
    const int thousands = (int)sw_min(log10(most) / 3.0, 2.0);
    cli_graph graph = {.note = "Towed, free to sink and trim",
                       .x_title = "Speed in m/s",
                       .y_unit = units[thousands],
                       .curves = {POINTS(results->tows, results->tow_count, speed, resistance)}};
    graph.curves[0].y_scale = pow(1000.0, -thousands);
    return graph;
}

static cli_graph trim_graph(const cli_results *results)
{
    return (cli_graph){.title = "Running trim",
                       .note = "Towed; bow up is positive",
                       .x_title = "Froude number",
                       .y_unit = " deg",
                       .curves = {POINTS(results->tows, results->tow_count, froude, trim)}};
}

static cli_graph speed_graph(const cli_results *results)
{
    return (cli_graph){.note = "Steady, on a straight course",
                       .x_title = "Throttle",
                       .y_unit = " m/s",
                       .curves = {POINTS(results->speeds, CLI_THROTTLES, throttle, speed)}};
}

static cli_graph acceleration_graph(const cli_results *results)
{
    const cli_acceleration *last = &results->accelerations[CLI_SPEED_SHARES - 1];
    cli_graph graph = {.x_title = "Seconds from rest",
                       .y_unit = " m/s",
                       .curves = {TRACE(results->acceleration_track, time, speed, BLUE, NULL),
                                  POINTS(results->accelerations, CLI_SPEED_SHARES, time, speed)}};
    graph.curves[1].pen.width = 0.0;
    if (last->fault == CLI_FAULT_NONE) {
        NOTE(graph, "To %.3g m/s in %.4g s and %.1f lengths", last->speed, last->time,
             last->distance_lengths);
    }
    return graph;
}

static cli_graph stop_graph(const cli_results *results)
{
    cli_graph graph = {.x_title = "Seconds at full astern",
                       .y_unit = " m/s",
                       .curves = {TRACE(results->stop_track, time, surge, BLUE, NULL)}};
    NOTE(graph, "Stopped in %.4g s and %.1f lengths", results->stop.time,
         results->stop.track_reach_lengths);
    return graph;
}

static cli_graph turning_graph(const cli_results *results)
{
    const cli_turn *turns = results->turns;
    cli_graph graph = {.kind = CLI_GRAPH_MAP,
                       .x_title = "Metres to starboard",
                       .y_unit = " m",
                       .curves = {TRACE(results->turn_tracks[0], z, x, RED, "Port"),
                                  TRACE(results->turn_tracks[1], z, x, GREEN, "Starboard")}};
    if (!isnan(turns[0].tactical_diameter + turns[1].tactical_diameter)) {
        NOTE(graph, "Tactical diameters of %.1f and %.1f lengths",
             turns[0].tactical_diameter_lengths, turns[1].tactical_diameter_lengths);
    }
    return graph;
}

static cli_graph zigzag_graph(const cli_results *results)
{
    const cli_track *tracks = results->zigzag_tracks;
    cli_graph graph = {.note = "Heading, with the rudder in thin lines",
                       .x_title = "Seconds",
                       .y_unit = " deg",
                       .curves = {TRACE(tracks[0], time, rudder, BLUE, NULL),
                                  TRACE(tracks[1], time, rudder, RED, NULL),
                                  TRACE(tracks[0], time, heading, BLUE, "10/10"),
                                  TRACE(tracks[1], time, heading, RED, "20/20")}};
    for (cli_series *rudder = graph.curves; rudder < graph.curves + CLI_ZIGZAGS; rudder++) {
        rudder->y_scale = results->boat->bindings.rudder_angle;
        rudder->pen = (cli_pen){cli_colour_mix(rudder->pen.colour, CLI_PAPER, 0.5), 1.0};
    }
    return graph;
}

static cli_graph roll_graph(const cli_results *results)
{
    cli_graph graph = {.x_title = "Seconds",
                       .y_unit = " deg",
                       .curves = {TRACE(results->roll_track, time, heel, BLUE, NULL)}};
    NOTE(graph, "Period %.3g s, damping ratio %.3f", results->roll.period,
         results->roll.damping_ratio);
    return graph;
}

static cli_graph polar_graph(const cli_results *results)
{
    double up = 0.0, down = 0.0;
    for (int i = 0; i < CLI_WIND_ANGLES; i++) {
        up = fmax(up, results->polar[i].vmg);
        down = fmax(down, -results->polar[i].vmg);
    }
    cli_graph graph = {.kind = CLI_GRAPH_POLAR,
                       .x_title = "Degrees off the true wind",
                       .y_unit = " m/s",
                       .curves = {POINTS(results->polar, CLI_WIND_ANGLES, angle, speed)}};
    NOTE(graph, "In %.3g m/s; best VMG %.2f up and %.2f down", results->polar[0].wind, up, down);
    return graph;
}

/* In the order of cli_trial. */
static cli_graph (*const graph_makers[CLI_TRIAL_COUNT])(const cli_results *) = {
    resistance_graph, speed_graph,  acceleration_graph, stop_graph,
    turning_graph,    zigzag_graph, roll_graph,         polar_graph};

typedef struct figure {
    cli_graph graphs[MOST_GRAPHS];
    int graph_count;
    char remarks[CLI_TRIAL_COUNT][160];
    int remark_count;
} figure;

static void add_trial(figure *self, const cli_results *results, cli_trial trial)
{
    const cli_table table = cli_table_of(results, trial);
    cli_fault fault = cli_table_fault(&table);
    const bool ran = fault == CLI_FAULT_NONE;
    for (size_t row = 0; fault == CLI_FAULT_NONE && row < table.row_count; row++) {
        fault = cli_table_row_fault(&table, row);
    }
    if (fault != CLI_FAULT_NONE) {
        snprintf(self->remarks[self->remark_count++], sizeof self->remarks[0], "%s%s: %s",
                 table.title, ran ? ", in part" : "", cli_faults[fault].reason);
    }
    if (ran) {
        cli_graph *graph = &self->graphs[self->graph_count++];
        *graph = graph_makers[trial](results);
        snprintf(graph->title, sizeof graph->title, "%s", table.title);
    }
    if (ran && trial == CLI_TRIAL_RESISTANCE) {
        self->graphs[self->graph_count++] = trim_graph(results);
    }
}

sw_status cli_trials_draw(const cli_results *results, const char *path, sw_error *error)
{
    const cli_boat *boat = results->boat;
    figure self = {0};
    for (cli_trial trial = 0; trial < CLI_TRIAL_COUNT; trial++) {
        if (results->plan->chosen >> trial & 1) {
            add_trial(&self, results, trial);
        }
    }
    const int columns = self.graph_count > 4 ? 3 : 2;
    const int foot = HEADER + (self.graph_count + columns - 1) / columns * CLI_GRAPH_HEIGHT;
    cli_canvas canvas;
    SW_TRY(cli_canvas_create(&canvas, columns * CLI_GRAPH_WIDTH + 20,
                             foot + self.remark_count * LINE + 16, error));
    const cli_font small = {11, CLI_FAINT_INK, CLI_ALIGN_LEFT, false};
    cli_draw_text(&canvas, (cli_point){MARGIN, 30}, (cli_font){17, CLI_INK, CLI_ALIGN_LEFT, false},
                  "Sea trials of %s", boat->model->def->name);
    cli_draw_text(&canvas, (cli_point){MARGIN, 58}, small,
                  "%.4g m long and %.7g kg, in calm water of %.6g kg per cubic metre", boat->length,
                  boat->model->mass, boat->density);
    for (int i = 0; i < self.graph_count; i++) {
        cli_graph_draw(&canvas, i % columns * CLI_GRAPH_WIDTH,
                       HEADER + i / columns * CLI_GRAPH_HEIGHT, &self.graphs[i]);
    }
    for (int i = 0; i < self.remark_count; i++) {
        cli_draw_text(&canvas, (cli_point){MARGIN, foot + i * LINE + 10}, small, "%s",
                      self.remarks[i]);
    }
    return cli_canvas_finish(&canvas, path, error);
}
