#include "tests/sim/flooded.h"

sw_body_detail detail_of(const sw_sim *sim, const char *name)
{
    sw_body body;
    sw_body_detail detail;
    ASSERT_OK(sw_sim_body(sim, id_of(sim, name), &body, &error));
    ASSERT_OK(sw_sim_body_detail(sim, &body, &detail, sizeof detail, &error));
    return detail;
}

double water_in(const sw_sim *sim, const char *name, uint32_t interior)
{
    return detail_of(sim, name).interiors[interior].volume;
}

double orifice_flow(double area, double head)
{
    return 0.6 * area * sqrt(2.0 * GRAVITY * head);
}

sw_command hole_command(const sw_sim *sim, const char *name, sw_v3 at, float area)
{
    sw_command command = command_for(sim, SW_COMMAND_HOLE, name);
    command.as.hole = (sw_hole_def){.at = {at.x, at.y, at.z}, .area = area, .local = true};
    return command;
}

sw_command patch_command(const sw_sim *sim, const char *name, sw_v3 at)
{
    sw_command command = command_for(sim, SW_COMMAND_PATCH, name);
    sw_v3_store(at, command.as.patch.at);
    command.as.patch.local = true;
    return command;
}

void set_axis(sw_sim *sim, const char *name, sw_axis axis, int8_t value)
{
    sw_command command = command_for(sim, SW_COMMAND_CONTROLS, name);
    command.as.controls.axes[axis] = value;
    give(sim, &command);
}

int count_events_for(sw_sim *sim, double seconds, sw_event_kind kind)
{
    int count = 0;
    for (int tick = ticks_in(sim, seconds); tick > 0; tick--) {
        run_ticks(sim, 1);
        count += count_events(sim, kind);
    }
    return count;
}
