/* A tick in several steps, for a body that meets the water too fast for one. Each is the ordinary
 * step at a tick rate that has been doubled some times, so it too can only remove energy. */
#include "kernel/body/group.h"

#define MOST_HALVINGS 14
#define TICK_FRACTIONS (1U << 16)

/* After this many tries, what is left of the tick goes in the longest steps that fit. */
#define MOST_TRIES 256

#define BIT(kind) (1U << (kind))

typedef struct progress {
    sw_body_state state;
    uint32_t fraction; /* of the tick, that it has been through */
    uint32_t last;     /* the length of its last step, likewise; 0 at first */
    bool landed;
    sw_step_report report;
} progress;

static int halvings_for(double longest, double dt, uint32_t fraction)
{
    int halvings = 0;
    while (halvings < MOST_HALVINGS && (dt / (double)(1U << halvings) > longest ||
                                        TICK_FRACTIONS >> halvings > TICK_FRACTIONS - fraction)) {
        halvings++;
    }
    return halvings;
}

/* A column's drag is an exponential of the step's length. */
static void halve_column_drag(sw_group *group, int halvings)
{
    double decay = 1.0 + group->model.column_drag[0];
    for (int i = 0; i < halvings; i++) {
        decay = sqrt(decay);
    }
    group->model.column_drag = sw_f8_splat((float)(decay - 1.0));
}

/* Keeps the last water that it saw, and the speed of its first event. */
static void add_report(progress *so_far, const sw_step_report *part)
{
    sw_step_report *whole = &so_far->report;
    const sw_flotation before = whole->flotation;
    const uint32_t impacts = BIT(SW_EVENT_ENTER) | BIT(SW_EVENT_SPLASH);
    whole->flotation = part->flotation;
    if (part->flotation.water == 0) {
        whole->flotation.water = before.water;
        whole->flotation.waterline = before.waterline;
    }
    if (!(whole->events & impacts) && (part->events & ~whole->events)) {
        whole->event_speed = part->event_speed;
    }
    whole->events |= part->events;
    whole->event_radius = part->event_radius;
}

/* ENTER and EXIT must take turns, and ENTER is told first. */
static uint32_t net_events(uint32_t events, bool was_wet, bool is_wet)
{
    return events & ~((was_wet ? BIT(SW_EVENT_ENTER) : 0) | (is_wet ? BIT(SW_EVENT_EXIT) : 0));
}

static void note_flight(progress *so_far, const sw_step_job *job)
{
    const sw_v3 from = sw_body_centre(job->model, job->from);
    so_far->report.flight = (float)so_far->fraction / TICK_FRACTIONS;
    sw_v3_storef(sw_v3_sub(sw_body_centre(job->model, &so_far->state), from),
                 so_far->report.landing);
}

/* Tries a step of the tick halved that often, and takes it if it is short enough or `forced`. Gives
 * the longest that the next should be. */
static double try_step(const sw_step *step, const sw_step_job *job, int halvings, bool forced,
                       progress *so_far, sw_inertia *inertia)
{
    sw_settings settings = *step->settings;
    settings.tick_rate <<= halvings;
    sw_step brief = *step;
    brief.settings = &settings;
    sw_body_state next;
    sw_step_report report;
    sw_step_job part = *job;
    part.from = &so_far->state;
    part.to = &next;
    part.report = &report;
    part.next_extension = NULL; /* the whole step has advanced it */

    sw_group group;
    SW_SIMD(sw_group_start)(&group, step);
    const bool wake_tick = group.wake_tick;
    SW_SIMD(sw_group_start)(&group, &brief);
    group.wake_tick = wake_tick;
    group.time.fraction = (uint16_t)so_far->fraction;
    const uint32_t length = TICK_FRACTIONS >> halvings;
    group.last_step =
        so_far->last > 0 || job->from->wet ? (float)so_far->last / (float)length : 1.0F;
    SW_SIMD(sw_group_load)(&group, &part, 1);
    halve_column_drag(&group, halvings);
    SW_SIMD(sw_group_accelerate)(&group, &inertia);
    const double longest = SW_SIMD(sw_group_longest_step)(&group, 0);
    if (forced || longest * settings.tick_rate >= 1.0) {
        SW_SIMD(sw_group_finish)(&group);
        add_report(so_far, &report);
        so_far->landed |= next.wet != 0;
        so_far->state = next;
        so_far->fraction += length;
        so_far->last = length;
        if (!so_far->landed) {
            note_flight(so_far, job);
        }
    }
    return longest;
}

/* A step slams the faces that the one before has wetted, and the next tick cannot know how long
 * that was. So an instant at the end of this one does it, without moving the body. */
static void close_tick(const sw_step *step, const sw_step_job *job, progress *so_far)
{
    progress after = *so_far;
    after.fraction = TICK_FRACTIONS - (TICK_FRACTIONS >> MOST_HALVINGS);
    after.landed = true;
    try_step(step, job, MOST_HALVINGS, true, &after, NULL);
    if (after.state.wet || so_far->state.wet) {
        memcpy(after.state.position, so_far->state.position, sizeof after.state.position);
        memcpy(after.state.rotation, so_far->state.rotation, sizeof after.state.rotation);
        *so_far = after;
    }
}

void SW_SIMD(sw_step_in_substeps)(const sw_step *step, const sw_step_job *job, double longest,
                                  sw_inertia *inertia)
{
    const double dt = 1.0 / step->settings->tick_rate;
    progress so_far = {.state = *job->from,
                       .landed = job->from->wet,
                       .report = {.flotation.waterline = NAN, .fast = true}};
    sw_inertia first = {0};
    for (int tries = 0; so_far.fraction < TICK_FRACTIONS; tries++) {
        const bool spent = tries >= MOST_TRIES;
        const int halvings = halvings_for(spent ? dt : longest, dt, so_far.fraction);
        longest = try_step(step, job, halvings, spent || halvings == MOST_HALVINGS, &so_far,
                           inertia && so_far.fraction == 0 ? &first : NULL);
        if (so_far.fraction == TICK_FRACTIONS) {
            close_tick(step, job, &so_far);
        }
        if (so_far.report.events & BIT(SW_EVENT_LOST)) {
            *job->to = *job->from;
            *job->report =
                (sw_step_report){.flotation.waterline = NAN, .events = BIT(SW_EVENT_LOST)};
            return;
        }
    }
    *job->to = so_far.state;
    *job->report = so_far.report;
    job->report->events = net_events(so_far.report.events, job->from->wet, so_far.state.wet);
    /* A blow is brief, so it meets none of the tick's drag. */
    if (inertia) {
        memcpy(inertia->inverse_root, first.inverse_root, sizeof first.inverse_root);
    }
}
