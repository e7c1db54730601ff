/* Going on with another node of a cluster. Bodies have the same IDs and ticks there, so its first
 * records are corrections like any other. */
#include "client/replica/replica.h"

/* The new node is sent those that the old one has not acknowledged, numbered from 0. */
static void renumber_changes(sw_replica_session *session)
{
    SW_EACH (sw_pending_change, each, session->changes, session->change_count) {
        each->input = sw_input_arrived(session, each->input) ? 0 : session->inputs_sent + 1;
    }
    session->first_change = 0;
}

void sw_replica_change_node(sw_replica *replica)
{
    sw_replica_session *session = &replica->session;
    session->heard = false;
    session->owes_ack = session->inherits = true;
    session->snapshot = 0;
    session->earlier = session->mismatch_count = 0;
    session->inherited_tick = session->newest_tick;
    renumber_changes(session);
    replica->clock.rerouted = true;
    SW_LIST_EACH (sw_known_body, body, replica->bodies) {
        body->inherited = true;
        body->mismatch_tick = 0;
    }
    SW_LIST_EACH (sw_known_joint, joint, replica->joints) {
        joint->inherited = true;
    }
    /* It lets go only of controls that it has been sent itself. */
    SW_EACH (sw_steered_body, steered, replica->steered, replica->steered_count) {
        steered->stamped_tick = 0;
    }
}

void sw_drop_inherited(sw_replica *replica, uint64_t tick)
{
    replica->session.inherits = false;
    SW_LIST_EACH (sw_known_body, body, replica->bodies) {
        if (body->inherited) {
            sw_body_note_gone(replica, body, tick);
        }
    }
    for (size_t i = replica->joints.count; i-- > 0;) {
        const sw_known_joint *joint = &replica->joints.at[i];
        if (joint->inherited) {
            sw_take_joint(replica, tick, &(sw_joint_record){.id = joint->record.id, .gone = true});
        }
    }
}

size_t sw_replica_write_probe(sw_replica *replica, uint8_t datagram[SW_MIN_DATAGRAM])
{
    const sw_input input = {.sequence = (uint16_t)replica->session.inputs_sent,
                            .looks = replica->has_viewpoint,
                            .viewpoint = {replica->viewpoint[0], replica->viewpoint[1]}};
    replica->session.owes_ack = true; /* so that another follows soon */
    return sw_input_encode(&input, datagram);
}

size_t sw_replica_steered_ids(const sw_replica *replica, sw_body_id ids[SW_MAX_STEERED])
{
    for (uint32_t i = 0; i < replica->steered_count; i++) {
        ids[i] = replica->steered[i].body;
    }
    return replica->steered_count;
}
