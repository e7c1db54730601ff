#include "kernel/body/lines.h"

#include <stdlib.h>

#include "kernel/body/fluid.h"
#include "kernel/body/sections.h"
#include "kernel/dmath.h"
#include "kernel/error.h"

#define FRESH_WATER 1000.0
/* The share that is taken to be under, for a hull that barely floats. */
#define DEEPEST_DESIGN 0.7

/* The slopes of an afterbody between which the flow leaves it: 20 and 45 degrees. */
#define ATTACHED_RUN 0.36
#define SEPARATED_RUN 1.0

/* The second section from an end, over the fourth. An upright cylinder has 0.65. */
#define ROUND_END 0.72
#define FLAT_END 0.85
/* The depth of its centre, over the hull's draft. */
#define TRANSOM_DEPTH 0.52
#define BULB_DEPTH 0.62

#define MOST_WAVE_DRAG 0.5   /* over the greatest section; a steeper bow wave breaks */
#define MOST_FORM_FACTOR 0.3 /* beyond that, the flow separates */
/* Thin-ship theory needs a beam that is small beside the waves. It gives twice too much where the
 * beam times the wavenumber is this. */
#define THIN_SHIP 1.7

#define SQUAT 7.0
#define MOST_HUMP_TRIM 0.05 /* radians */
#define MOST_TRIM_STEP 0.04 /* radians */
#define ROLL_INERTIA 1.2    /* a ship's with its water, over its own */

const float sw_lines_froude[SW_LINES_SPEEDS] = {0.10F, 0.14F, 0.18F, 0.22F, 0.25F, 0.28F,
                                                0.31F, 0.34F, 0.37F, 0.40F, 0.45F, 0.50F,
                                                0.60F, 0.80F, 1.10F, 1.60F};

typedef struct drawing {
    sw_facet_mesh mesh; /* with its length along x, and y up */
    sw_sections sections;
} drawing;

static double ramp(double value, double low, double high)
{
    return sw_clamp((value - low) / (high - low), 0.0, 1.0);
}

/* Sections are counted from the leading end. */
static int section_at(int end, int count)
{
    return end == 0 ? SW_STATIONS - count : count;
}

static double greatest_section(const sw_sections *s)
{
    double most = 0.0;
    for (int i = 1; i < SW_STATIONS; i++) {
        most = sw_max(most, s->areas[i]);
    }
    return most;
}

/* A hull and its image in the surface are taken as a round body with the same sections. */
static double radius_of(double area)
{
    return sqrt(sw_max(area, 0.0) * (2.0 / SW_PI));
}

/* The area of a flat end, such as a transom: one at which the sections start at once, and then
 * hardly grow. A bulb does that too, but lies low. */
static double flat_end(const sw_sections *s, int end)
{
    const double first = s->areas[section_at(end, 2)], next = s->areas[section_at(end, 4)];
    if (!(first > 0.0)) {
        return 0.0;
    }
    const double depth = s->heads[section_at(end, 2)] / (first * (s->whole.max.y - s->whole.min.y));
    return first * ramp(first / sw_max(next, first), ROUND_END, FLAT_END) *
           ramp(depth, BULB_DEPTH, TRANSOM_DEPTH);
}

/* The flow gets round a bow that grows at all gently, and gives back the pressure on it. It cannot
 * get round the edges of a flat one, however small. */
static double blunt_drag(const sw_sections *s, int end, double greatest)
{
    const double along =
        sw_clamp(0.2 * radius_of(greatest) / s->spacing + 0.5, 0.0, 0.5 * SW_STATIONS);
    const int count = (int)along;
    const double before = s->areas[section_at(end, count)];
    const double area = before + (s->areas[section_at(end, count + 1)] - before) * (along - count);
    const double square = area * area / (greatest * greatest);
    return SW_DRAG_WINDWARD * sw_max(greatest * square * square, flat_end(s, end));
}

/* The flow leaves the hull wherever that falls away steeply. The suction there is weak unless it
 * covers much of the greatest section (Hoerner, 1965). */
static void find_separation(const sw_sections *s, int end, double greatest, sw_waterline *made)
{
    double area = 0.0, head = 0.0;
    for (int count = 1; count < SW_STATIONS; count++) {
        const int from = section_at(end, count), to = section_at(end, count + 1);
        const double slope = (radius_of(s->areas[from]) - radius_of(s->areas[to])) / s->spacing;
        const bool cut_off = count == SW_STATIONS - 1 && slope > 0.0;
        const double share = cut_off ? 1.0 : ramp(slope, ATTACHED_RUN, SEPARATED_RUN);
        area += share * (s->areas[from] - s->areas[to]);
        head += share * (s->heads[from] - s->heads[to]);
    }
    made->base_drag[end] = (float)(SW_DRAG_LEEWARD * area * sw_min(area / greatest, 1.0));
    made->base_head[end] = (float)sw_max(head, 0.0);
}

/* Slender-body theory (Jones, 1946). A section carries the water in a circle around it and its
 * image; one that is right under has no image. What a full hull adds to that follows Clarke et al.
 * (1983). */
static void find_lift(const sw_sections *s, double fullness, bool under, sw_waterline *made)
{
    const double per_square = (under ? 0.25 : 0.5) * SW_PI;
    const double draft = s->whole.max.y - s->whole.min.y;
    const double beam = s->whole.max.z - s->whole.min.z;
    double mass = 0.0, tails[2] = {0.0, 0.0};
    for (int i = 0; i < SW_STATIONS; i++) {
        const double section = per_square * s->drafts[i] * s->drafts[i];
        mass += section * s->spacing;
        if (i < SW_STATIONS / 5 || i >= SW_STATIONS - SW_STATIONS / 5) {
            tails[2 * i > SW_STATIONS] = sw_max(tails[2 * i > SW_STATIONS], section);
        }
    }
    const double squareness = sw_min(fullness * made->length, beam) / draft;
    const double lifting = per_square * draft * draft * (1.0 + 0.4 * squareness);
    const double sideways = mass * (1.0 + 0.16 * squareness) * sw_max(1.0 - 1.5 * fullness, 0.0);
    for (int end = 0; end < 2; end++) {
        /* The flow that leaves a blunt bow never gives the suction that would turn it. */
        const double bluntness = made->blunt_drag[end] / (SW_DRAG_WINDWARD * greatest_section(s));
        made->side_mass[end] = (float)(sideways * sw_max(1.0 - bluntness, 0.0));
        made->tail[end] = (float)(end == 0 ? s->whole.min.x : s->whole.max.x);
        made->tail_mass[end] = (float)(tails[end] * sw_max(1.0 - 2.0 * fullness, 0.5));
        made->body_mass[end] = (float)lifting - made->tail_mass[end];
    }
}

static void find_strips(const sw_sections *s, double beam, bool under, sw_waterline *made)
{
    for (int i = 0; i < SW_LINES_STRIPS; i++) {
        const int station = 1 + i * (SW_STATIONS - 3) / (SW_LINES_STRIPS - 1);
        const double half = sw_min(s->half_breadths[station], 0.5 * beam);
        made->heave_masses[i] =
            (float)((under ? 1.0 : 0.5 * SW_SURFACE_INERTIA) * SW_PI * half * half);
    }
}

static void draw_waterline(drawing *d, double height, bool under, double volume, double beam,
                           sw_waterline *made)
{
    const sw_sections *s = &d->sections;
    sw_sections_cut(&d->mesh, height, &d->sections);
    const double length = s->whole.max.x - s->whole.min.x;
    const double greatest = greatest_section(s);
    /* The block coefficient times the beam, over the length. The form factor is Conn and
     * Ferguson's (1968). */
    const double fullness = s->whole.volume / (length * length * (height - s->whole.min.y));
    *made =
        (sw_waterline){.share = (float)(s->whole.volume / volume),
                       .length = (float)length,
                       .form_factor = (float)sw_min(18.7 * fullness * fullness, MOST_FORM_FACTOR),
                       .middle = (float)s->whole.centroid.x,
                       .height = (float)s->whole.centroid.y};
    for (int end = 0; end < 2; end++) {
        made->blunt_drag[end] = (float)blunt_drag(s, end, greatest);
        find_separation(s, end, greatest, made);
    }
    find_lift(s, fullness, under, made);
    find_strips(s, beam, under, made);
    for (int i = 0; i < SW_LINES_SPEEDS; i++) {
        const double froude = sw_lines_froude[i];
        const double thickness = beam / (THIN_SHIP * froude * froude * length);
        made->wave_drag[i] = (float)sw_min(sw_wave_drag(s, froude) / (1.0 + thickness * thickness),
                                           MOST_WAVE_DRAG * greatest);
    }
}

static void turn_mesh(const sw_facet_mesh *from, const sw_lines *lines, sw_facet_mesh *to)
{
    const sw_v3 starboard = sw_v3_cross(lines->ahead, lines->up);
    *to = *from;
    for (uint32_t i = 0; i < from->vertex_count; i++) {
        const sw_v3 v = from->vertices[i];
        to->vertices[i] =
            (sw_v3){sw_v3_dot(v, lines->ahead), sw_v3_dot(v, lines->up), sw_v3_dot(v, starboard)};
    }
}

/* Rolling is slow beside heaving, and slow motions make few waves. */
static void find_roll(const sw_model *model, const sw_immersed *design, double gravity,
                      sw_lines *lines)
{
    const sw_v3 e = lines->ahead;
    const double moment = e.x * e.x * model->moments[0] + e.y * e.y * model->moments[1] +
                          e.z * e.z * model->moments[2];
    const double metacentric_height = design->centroid.y + design->stiffness[0] / design->volume;
    const double roll = sw_max(metacentric_height, 0.0) / (ROLL_INERTIA * moment);
    const double heave = design->waterplane / (2.0 * design->volume);
    const double ratio = roll > 0.0 && roll < heave ? roll / heave : 1.0;
    lines->roll_frequency = sqrt(gravity * roll);
    lines->roll_waves = ratio * ratio * sqrt(ratio);
    /* A section with rounded bilges reaches about this far towards the corner of its box. */
    lines->bilge_radius = 0.85 * sw_v3_length((sw_v3){0.0, design->min.y, 0.5 * lines->beam});
}

/* The wake is Taylor's, for a single screw. A slender hull sinks by the square of its Froude number
 * times its volume over its length squared (Tuck, 1964), and trims by as much over its length. */
static void find_running(const sw_immersed *design, sw_lines *lines)
{
    const double length = design->max.x - design->min.x;
    const double plumpness = design->volume / (length * length);
    lines->keel = design->min.y;
    lines->draft = design->max.y - design->min.y;
    lines->wake =
        sw_clamp(0.5 * design->volume / (length * lines->beam * lines->draft) - 0.05, 0.0, 0.45);
    lines->squat = design->waterplane * sw_min(SQUAT * plumpness, 0.5 * lines->draft) / length;
    lines->hump_trim = design->stiffness[1] * sw_min(SQUAT * plumpness / length, MOST_HUMP_TRIM);
}

static double design_volume(const sw_model *model, double volume)
{
    const double density = model->water_density > 0.0 ? model->water_density : FRESH_WATER;
    return sw_min(model->mass / density, DEEPEST_DESIGN * volume);
}

/* Turns the lines towards the trim at which the hull floats, and gives it at that. */
static sw_immersed trim(const sw_facet_mesh *mesh, sw_immersed level, drawing *d, sw_lines *lines)
{
    sw_immersed lie = level;
    for (int i = 0; i < 3 && lie.stiffness[1] > 0.0; i++) {
        const double angle = sw_clamp(lie.centroid.x * lie.volume / lie.stiffness[1],
                                      -MOST_TRIM_STEP, MOST_TRIM_STEP);
        if (fabs(angle) < 0.001) {
            break;
        }
        const sw_v3 ahead = lines->ahead;
        lines->ahead = sw_v3_unit(sw_v3_along(ahead, lines->up, -angle));
        lines->up = sw_v3_unit(sw_v3_along(lines->up, ahead, angle));
        turn_mesh(mesh, lines, &d->mesh);
        lie = sw_immerse(&d->mesh, sw_waterline_for(&d->mesh, level.volume));
    }
    return lie;
}

static double top_of(const sw_facet_mesh *mesh)
{
    double top = -INFINITY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        top = sw_max(top, mesh->vertices[i].y);
    }
    return top;
}

static double slenderness(const sw_immersed *lie)
{
    const double length = lie->max.x - lie->min.x;
    return lie->volume > 0.0 && lie->waterplane > 0.0
               ? ramp(sw_min(length * length / lie->waterplane, length / (lie->max.y - lie->min.y)),
                      1.3, 1.8)
               : 0.0;
}

/* The bow is +x, but a hull that is plainly longer along z goes that way as easily. */
static bool draw(const sw_model *model, const sw_facet_mesh *mesh, double gravity, drawing *d,
                 sw_lines *lines)
{
    const sw_quat axes = sw_quat_loadf(model->principal_axes);
    lines->up = sw_quat_unrotate(axes, (sw_v3){0.0, 1.0, 0.0});
    lines->ahead = sw_quat_unrotate(axes, (sw_v3){1.0, 0.0, 0.0});
    turn_mesh(mesh, lines, &d->mesh);
    const double volume = sw_immerse(&d->mesh, top_of(&d->mesh)).volume;
    sw_immersed design =
        sw_immerse(&d->mesh, sw_waterline_for(&d->mesh, design_volume(model, volume)));
    if (design.max.z - design.min.z > 1.3 * (design.max.x - design.min.x)) {
        lines->ahead = sw_quat_unrotate(axes, (sw_v3){0.0, 0.0, 1.0});
        turn_mesh(mesh, lines, &d->mesh);
        design = sw_immerse(&d->mesh, design.max.y);
    }
    if (slenderness(&design) == 0.0) {
        return false;
    }
    design = trim(mesh, design, d, lines);
    const double height = design.max.y, top = top_of(&d->mesh);
    const double length = design.max.x - design.min.x, draft = height - design.min.y;
    lines->slender = slenderness(&design);
    if (lines->slender == 0.0) {
        return false;
    }
    lines->offset = design.centroid.z;
    lines->beam = sw_min(design.max.z - design.min.z, 1.5 * design.waterplane / length);
    lines->flatness = ramp(lines->beam / draft, 2.0, 4.5);
    find_roll(model, &design, gravity, lines);
    find_running(&design, lines);
    const double heights[SW_LINES_DRAFTS] = {
        height - 0.35 * draft, height, height + sw_min(0.5 * draft, 0.5 * (top - height)), top};
    for (int i = 0; i < SW_LINES_DRAFTS; i++) {
        draw_waterline(d, heights[i], i == SW_LINES_DRAFTS - 1, volume, lines->beam,
                       &lines->drafts[i]);
    }
    return true;
}

double sw_lines_breadth_share(const sw_lines *lines, sw_v3 point)
{
    const sw_waterline *design = &lines->drafts[1];
    const double place =
        (SW_LINES_STRIPS - 1) *
        sw_clamp((sw_v3_dot(point, lines->ahead) - design->tail[0]) / design->length, 0.0, 1.0);
    const int aft = (int)sw_min(place, SW_LINES_STRIPS - 2.0);
    const float *masses = design->heave_masses;
    const double mass = masses[aft] + (masses[aft + 1] - masses[aft]) * (place - aft);
    return sqrt(mass / (0.125 * SW_SURFACE_INERTIA * SW_PI)) / lines->beam;
}

static bool is_finite(const sw_lines *lines)
{
    float values[SW_LINES_DRAFTS * (sizeof(sw_waterline) / (sizeof(float)))];
    memcpy(values, lines->drafts, sizeof values);
    double sum = 0.0;
    for (size_t i = 0; i < SW_COUNT(values); i++) {
        sum += values[i];
    }
    return isfinite(sum);
}

sw_status sw_lines_create(const sw_model *model, const sw_facet_mesh *mesh, double gravity,
                          sw_error *error)
{
    drawing *d = malloc(sizeof *d);
    sw_lines *lines = calloc(1, sizeof *lines);
    const bool has_room = d && lines;
    if (has_room && draw(model, mesh, gravity, d, lines) && is_finite(lines)) {
        model->floats->lines = lines;
    } else {
        free(lines);
    }
    free(d);
    return has_room ? SW_OK : sw_fail_memory(error);
}
