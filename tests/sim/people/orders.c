#include "tests/sim/people/orders.h"

void order_body(sw_sim *sim, const char *name, sw_v3 move, double run)
{
    sw_command command = command_for(sim, SW_COMMAND_CONTROLS, name);
    int8_t *axes = command.as.controls.axes;
    axes[SW_AXIS_MOVE_X] = (int8_t)lround(move.x * SW_AXIS_FULL);
    axes[SW_AXIS_MOVE_Y] = (int8_t)lround(move.y * SW_AXIS_FULL);
    axes[SW_AXIS_MOVE_Z] = (int8_t)lround(move.z * SW_AXIS_FULL);
    axes[SW_AXIS_THROTTLE] = (int8_t)lround(run * SW_AXIS_FULL);
    give(sim, &command);
}

void order(sw_sim *sim, sw_v3 move, double run)
{
    order_body(sim, "man", move, run);
}

void go(sw_sim *sim, sw_v3 move, double seconds)
{
    order(sim, move, 0.0);
    run_seconds(sim, seconds);
}

sw_v3 sole_of(const sw_sim *sim)
{
    return sw_v3_sub(position_of(sim, "man"), (sw_v3){0.0, 0.9, 0.0});
}

sw_v3 foot_on(const sw_sim *sim, const char *deck)
{
    const sw_body_state state = state_of(sim, deck);
    return sw_frame_to_local(sw_frame_of(&state), sw_v3_add(sole_of(sim), (sw_v3){0.0, 0.3, 0.0}));
}
