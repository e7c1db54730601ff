#include "tests/sim/measure.h"

#include "tests/support/energy.h"

const int tick_rates[TICK_RATE_COUNT] = {20, 60, 240};

int ticks_in(const sw_sim *sim, double seconds)
{
    return (int)lround(seconds * sw_world_tick_rate(sw_sim_world(sim)));
}

void run_seconds(sw_sim *sim, double seconds)
{
    run_ticks(sim, ticks_in(sim, seconds));
}

sw_v3 velocity_of(const sw_sim *sim, const char *name)
{
    const sw_body_state state = state_of(sim, name);
    return sw_v3_loadf(state.velocity);
}

double speed_of(const sw_sim *sim, const char *name)
{
    return sw_v3_length(velocity_of(sim, name));
}

sw_v3 position_on(const sw_sim *sim, const char *name, const char *deck)
{
    const sw_body_state state = state_of(sim, deck);
    return sw_frame_to_local(sw_frame_of(&state), position_of(sim, name));
}

double top_speed(const sw_sim *sim)
{
    double most = 0.0;
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        most = fmax(most, sw_v3_length(sw_v3_loadf(body.state.velocity)));
    }
    return most;
}

double body_energy(const sw_sim *sim, sw_body_id id)
{
    const sw_body_table table = sw_sim_table(sim);
    const sw_body_state *state = &table.states[SW_SLOT_OF(id)];
    const sw_model *model = table.slots[SW_SLOT_OF(id)].model;
    if (state->motion != SW_MOTION_DYNAMIC) {
        return 0.0;
    }
    const double potential = state->gravity_scale * GRAVITY * sw_body_centre(model, state).y;
    return sw_body_mass(model, state) * (kinetic_energy(model, state) + potential);
}

double total_energy(const sw_sim *sim)
{
    double sum = 0.0;
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        sum += body_energy(sim, body.id);
    }
    return sum;
}

/* The shortest tick leaves drag the least time to act. */
double surge_mass(const char *model, double y)
{
    const float impulse = 100.0f;
    sw_sim *sim = sim_of("tick_rate: 240\n" CALM "models: {it: %s}\n"
                         "bodies: [{name: pushed, model: it, at: [0, %g, 0]},"
                         " {name: alone, model: it, at: [0, %g, 100]}]",
                         model, y, y);
    sw_command push = command_for(sim, SW_COMMAND_IMPULSE, "pushed");
    push.as.push.linear[0] = impulse;
    carry_out(sim, &push);
    const double gained = velocity_of(sim, "pushed").x - velocity_of(sim, "alone").x;
    sw_sim_destroy(sim);
    return impulse / gained;
}
