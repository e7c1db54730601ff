/* When an input is due, and what goes into it. */
#include "client/replica/replica.h"

/* Seconds between inputs that carry no controls. */
#define ACK_SECONDS 0.05 /* while the server waits to hear, or the clock is being set */
#define IDLE_SECONDS 0.25
#define QUIET_SECONDS 0.5 /* with compact snapshots, while the viewpoint stays */

enum { SAMPLES_TO_SET_CLOCK = 12, JUMP_METRES = 50 };

/* The newest changes that the server has not yet read. */
static void add_changes(const sw_replica_session *session, sw_input *input)
{
    uint32_t first = session->change_count;
    while (first > 0 && session->change_count - first < SW_MAX_CONTROL_CHANGES &&
           !sw_input_arrived(session, session->changes[first - 1].input)) {
        first--;
    }
    input->first_change = (uint16_t)(session->first_change + first);
    for (uint32_t i = first; i < session->change_count; i++) {
        input->changes[input->change_count++] = session->changes[i].change;
    }
}

static void add_mismatches(sw_replica_session *session, sw_input *input)
{
    for (uint32_t i = 0; i < session->mismatch_count; i++) {
        const sw_pending_mismatch open = session->mismatches[i];
        if (!sw_input_arrived(session, open.input)) {
            session->mismatches[input->mismatch_count] = open;
            input->mismatches[input->mismatch_count++] = open.mismatch;
        }
    }
    session->mismatch_count = input->mismatch_count;
}

static bool viewpoint_has_jumped(const sw_replica *replica)
{
    const int32_t *sent = replica->session.viewpoint, *now = replica->viewpoint;
    return hypot((double)now[0] - sent[0], (double)now[1] - sent[1]) > JUMP_METRES;
}

static double seconds_between_inputs(const sw_replica *replica)
{
    const sw_replica_session *session = &replica->session;
    if (session->owes_ack || replica->clock.sample_count < SAMPLES_TO_SET_CLOCK ||
        viewpoint_has_jumped(replica) || !sw_input_arrived(session, session->jump_input)) {
        return ACK_SECONDS;
    }
    const bool moved =
        memcmp(session->viewpoint, replica->viewpoint, sizeof replica->viewpoint) != 0;
    return session->compact && !moved ? QUIET_SECONDS : IDLE_SECONDS;
}

static bool is_due(const sw_replica *replica, const sw_input *input, uint64_t now_ns)
{
    const sw_replica_session *session = &replica->session;
    if (session->inputs_sent == 0) {
        return true;
    }
    if (input->change_count > 0) {
        return (double)now_ns * 1e-9 >= session->input_due;
    }
    const double last_ns = (double)session->input_ns[session->inputs_sent % SW_INPUTS_KEPT];
    return ((double)now_ns - last_ns) * 1e-9 >= seconds_between_inputs(replica) - 1e-3;
}

size_t sw_replica_write(sw_replica *replica, uint64_t now_ns, uint8_t *datagram, size_t capacity)
{
    sw_replica_session *session = &replica->session;
    if (!replica->world || capacity < SW_MIN_DATAGRAM) {
        return 0;
    }
    sw_input input = {
        .sequence = (uint16_t)(session->inputs_sent + 1),
        .acknowledges = session->heard,
        .newest = session->snapshot,
        .earlier = session->earlier,
        .seen = sw_replica_render_time(replica),
        .looks = replica->has_viewpoint,
        .viewpoint = {replica->viewpoint[0], replica->viewpoint[1]},
    };
    add_changes(session, &input);
    if (!is_due(replica, &input, now_ns)) {
        return 0;
    }
    add_mismatches(session, &input);
    if (input.change_count > 0) {
        /* Frames need not fall on the inputs' beat, so part of a beat may be made up next time. */
        const double now = (double)now_ns * 1e-9;
        session->input_due =
            sw_max(session->input_due, now - 0.4 * SW_INPUT_SECONDS) + SW_INPUT_SECONDS;
    }
    session->owes_ack = false;
    if (viewpoint_has_jumped(replica)) {
        session->jump_input = session->inputs_sent + 1;
    }
    memcpy(session->viewpoint, replica->viewpoint, sizeof replica->viewpoint);
    session->input_ns[++session->inputs_sent % SW_INPUTS_KEPT] = now_ns;
    return sw_input_encode(&input, datagram);
}
