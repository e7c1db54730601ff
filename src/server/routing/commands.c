/* Commands between nodes. Whoever gave them, they are found in the simulation's queue, and their
 * results are put back among its own. */
#include "kernel/tables/commands.h"

#include "net/command_codec.h"
#include "server/routing/state.h"
#include "sim/share/anywhere.h"

/* A command that is given further ahead waits here, where it can still be cancelled. */
#define LEAD_SECONDS 0.25

typedef struct sweep {
    sw_routing *routing;
    uint64_t next_tick, last_tick; /* of the commands that go now */
    uint32_t vacancies;
} sweep;

/* The rules may use a joint that they have only just asked for. */
static void note_new_joint(sw_routing *routing, sw_joint_id joint, sw_body_id body)
{
    if (joint != 0 && SW_LIST_PUSH(routing->new_joint_bodies, body)) {
        (void)sw_keymap_put(&routing->new_joints, joint,
                            (uint32_t)routing->new_joint_bodies.count - 1);
    }
}

static sw_call_head head_for_joint(const sw_routing *routing, sw_joint_id id)
{
    const sw_joint_state *joint = sw_sim_joint_state(routing->sim, id);
    const uint32_t index = sw_keymap_get(&routing->new_joints, id);
    if (!joint && index == SW_NONE) {
        return (sw_call_head){.target = SW_TARGET_JOINT, .id = id};
    }
    return (sw_call_head){.id = joint ? joint->bodies[0] : routing->new_joint_bodies.at[index]};
}

/* 0 for a command that is on none. */
static sw_joint_id joint_of(const sw_command *command)
{
    return command->kind == SW_COMMAND_UNJOIN  ? command->as.joint_id
           : command->kind == SW_COMMAND_WINCH ? command->as.winch.joint
           : command->kind == SW_COMMAND_MOTOR ? command->as.motor.joint
                                               : 0;
}

/* Its ID is 0 for a command that any node carries out, or refuses, by itself. */
static sw_call_head head_for(const sw_routing *routing, const sw_command *command)
{
    if (joint_of(command) != 0) {
        return head_for_joint(routing, joint_of(command));
    }
    if (command->kind == SW_COMMAND_JOIN) {
        return (sw_call_head){.id = command->as.joint.bodies[0],
                              .other = command->as.joint.bodies[1]};
    }
    if (command->kind == SW_COMMAND_SET_VALUE) {
        const sw_value *value = &command->as.set_value;
        return (sw_call_head){.id = value->holder == SW_HOLDER_BODY ? value->id : 0};
    }
    return (sw_call_head){
        .id = sw_command_is_on_body(sw_command_type_of(command->kind)) ? command->body : 0,
        .other = command->kind == SW_COMMAND_BOARD ? command->as.carrier : 0};
}

static uint64_t order_of(const sw_command *command, sw_target_kind target, uint64_t id)
{
    return id != 0 ? sw_key_mix(sw_key_mix(command->source, target), id) : 0;
}

/* The earlier calls that it must not overtake, beside those for its own target. */
static uint64_t order_before(const sw_command *command, const sw_call_head *head)
{
    return head->target == SW_TARGET_BODY && joint_of(command) != 0
               ? order_of(command, SW_TARGET_JOINT, joint_of(command))
               : order_of(command, SW_TARGET_BODY, head->other);
}

/* NULL if it is refused. */
static sw_call *forward(sw_routing *routing, const sw_command *command, uint64_t ticket,
                        sw_call_head head)
{
    const bool steers = sw_command_type_of(command->kind)->steers;
    const bool awaited = sw_commands_awaits(&routing->server->commands, ticket, &head.durable);
    head.tick = command->tick;
    head.streamed = steers && !awaited && command->source != 0;
    if (command->kind == SW_COMMAND_CHANNELS) {
        head.seen = sw_claims_time_command(&routing->server->sessions, routing->sim, command);
    }
    sw_call *call;
    sw_result refusal = {.ticket = ticket};
    if (sw_calls_add(routing, head, &call, &refusal.error) != SW_OK) {
        sw_sim_add_result(routing->sim, &refusal);
        return NULL;
    }
    call->ticket = ticket;
    call->order = order_of(command, head.target, head.id);
    call->after = order_before(command, &head);
    call->repeatable = steers && !awaited;
    call->joint = command->kind == SW_COMMAND_JOIN ? command->as.joint.id : 0;
    if (sw_command_encode(command, &call->payload, &call->result.error) != SW_OK) {
        call->stage = SW_CALL_DONE;
    }
    (void)sw_keymap_put(&routing->calls.held, call->order, 0);
    return call;
}

static bool forward_to_all(sw_routing *routing, const sw_command *command, uint64_t ticket)
{
    const uint64_t all = sw_node_territories(routing->node);
    for (uint64_t left = all; left != 0; left &= left - 1) {
        const sw_call_head head = {.target = SW_TARGET_TERRITORY,
                                   .id = (uint64_t)__builtin_ctzll(left)};
        if (!forward(routing, command, ticket, head)) {
            break;
        }
        if (left != all) {
            routing->calls.at[routing->calls.count - 2].with_next = true;
        }
    }
    return all != 0;
}

/* One whose ID the rules have reserved has its slot. */
static bool forward_spawn(sweep *job, const sw_command *command, uint64_t ticket)
{
    if (job->vacancies > 0 || command->as.spawn.id != 0) {
        job->vacancies -= job->vacancies > 0 && command->tick == job->next_tick;
        return false;
    }
    const double *at = command->as.spawn.position;
    const sw_territory there = sw_v3_within(sw_v3_load(at), SW_MAX_DISTANCE)
                                   ? sw_node_territory_at(job->routing->node, at)
                                   : 0;
    forward(job->routing, command, ticket,
            (sw_call_head){.target = SW_TARGET_VACANCY, .id = there ? there : SW_FIRST_TERRITORY});
    return true;
}

/* Steering stays in the queue until its tick, and then moves the mirror, with no result. */
static bool steer_mirror(const sweep *job, sw_call *call, const sw_command *command)
{
    sw_routing *routing = job->routing;
    call->seen = true;
    call->queued = command->tick > job->next_tick;
    if (!call->queued && !sw_sim_holds(routing->sim, command->body) &&
        call->result.error.status == SW_OK && sw_sim_has_body(routing->sim, command->body)) {
        (void)SW_LIST_PUSH(routing->mirrored, *command);
    }
    return !call->queued;
}

/* One for a body that is held here goes the long way only so as not to overtake another. */
static bool stays(const sweep *job, const sw_command *command, const sw_call_head *head)
{
    const sw_routing *routing = job->routing;
    const sw_keymap *busy = &routing->calls.held;
    if (head->id == 0) {
        return true;
    }
    if (head->target != SW_TARGET_BODY || !sw_sim_holds(routing->sim, head->id)) {
        return false;
    }
    const bool lacks_other = head->other != 0 && !sw_sim_holds(routing->sim, head->other) &&
                             !sw_sim_has_body(routing->sim, head->other);
    return command->tick > job->next_tick || sw_sim_territory(routing->sim) == 0 ||
           (!lacks_other &&
            (busy->count == 0 ||
             (sw_keymap_get(busy, order_of(command, head->target, head->id)) == SW_NONE &&
              sw_keymap_get(busy, order_before(command, head)) == SW_NONE)));
}

/* True if it leaves the queue. */
static bool route(void *user, const sw_command *command, uint64_t ticket)
{
    sweep *job = user;
    sw_routing *routing = job->routing;
    if (command->tick > job->last_tick || sw_node_awaits_content(routing->node, command, ticket)) {
        return false;
    }
    if (command->kind == SW_COMMAND_SPAWN) {
        return forward_spawn(job, command, ticket);
    }
    if (command->kind == SW_COMMAND_UPDATE_BODIES) {
        return forward_to_all(routing, command, ticket);
    }
    const uint32_t index = sw_keymap_get(&routing->steering, ticket);
    if (index != SW_NONE) {
        return steer_mirror(job, &routing->calls.at[index], command);
    }
    const sw_call_head head = head_for(routing, command);
    if (command->kind == SW_COMMAND_JOIN) {
        note_new_joint(routing, command->as.joint.id, head.id);
    }
    if (stays(job, command, &head)) {
        return false;
    }
    sw_call *call = forward(routing, command, ticket, head);
    return !call || !sw_command_type_of(command->kind)->steers || steer_mirror(job, call, command);
}

static bool index_calls(sw_routing *routing)
{
    sw_calls *calls = &routing->calls;
    sw_calls_list_orders(calls);
    sw_keymap_clear(&routing->steering);
    sw_keymap_clear(&routing->new_joints);
    routing->new_joint_bodies.count = routing->mirrored.count = 0;
    bool has_room = true;
    for (uint32_t i = 0; i < calls->count; i++) {
        sw_call *call = &calls->at[i];
        call->seen = false;
        has_room &= !call->queued || sw_keymap_put(&routing->steering, call->ticket, i);
        note_new_joint(routing, call->joint, call->head.id);
    }
    return has_room;
}

void sw_route_commands(sw_routing *routing)
{
    const uint64_t next = sw_sim_tick(routing->sim) + 1;
    sweep job = {routing, next, next + (uint64_t)(LEAD_SECONDS * routing->server->tick_rate),
                 sw_sim_share_counts(routing->sim).vacancies};
    /* Without the index, steering is sent a second time, which changes nothing. */
    const bool is_indexed = index_calls(routing);
    sw_sim_cancel(routing->sim, route, &job);
    SW_LIST_EACH (const sw_command, command, routing->mirrored) {
        sw_sim_command(routing->sim, command, NULL, NULL);
    }
    SW_LIST_EACH (sw_call, call, routing->calls) {
        if (call->queued && !call->seen) {
            call->queued = false;
            if (is_indexed) {
                sw_call_cancel(routing, call);
            }
        }
    }
}

sw_status sw_carry_out_command(sw_routing *routing, sw_task *task, sw_error *error)
{
    sw_command command;
    SW_TRY(sw_command_decode(task->payload.bytes, task->payload.size, &command, error));
    const bool is_routed = command.kind == SW_COMMAND_SPAWN ||
                           command.kind == SW_COMMAND_UPDATE_BODIES ||
                           head_for(routing, &command).id != 0;
    if (!is_routed || (command.kind == SW_COMMAND_SPAWN && command.as.spawn.id != 0)) {
        return sw_fail(error, SW_MALFORMED, "no node sends another such a command");
    }
    sw_streams *streams = &routing->server->streams;
    if (!SW_LIST_ROOM(streams->settings, 1)) {
        return sw_fail_memory(error);
    }
    command.tick = 0;
    SW_TRY(sw_sim_command(routing->sim, &command, &task->result.ticket, error));
    if (task->head.seen.time.tick != 0) {
        sw_claims_note_relayed(&routing->server->sessions, routing->sim, command.source,
                               command.body, task->head.seen);
    }
    if (!task->head.streamed) {
        sw_streams_note_command(streams, &command, task->result.ticket);
    }
    return SW_OK;
}
