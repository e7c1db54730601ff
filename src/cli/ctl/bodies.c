/* The verbs that change bodies. */
#include <math.h>

#include "cli/ctl/ctl.h"
#include "cli/output.h"
#include "kernel/error.h"
#include "kernel/labels.h"
#include "program/flags.h"

void ctl_start_command(ctl_job *job, sw_command_kind kind)
{
    job->command = sw_command_default(kind);
    ctl_integer(job, "--tick",
                kind == SW_COMMAND_CHANGE_WATER ? &job->command.as.change.tick
                                                : &job->command.tick);
    job->flags = ctl_option(job, "--durable") ? SW_DURABLE : 0;
}

sw_status ctl_run_command(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    SW_TRY(sw_client_command(client, &job->command, job->flags, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI}", "tick", (json_int_t)reply.time.tick);
    if (job->command.kind == SW_COMMAND_DEFINE) {
        json_object_set_new(*result, "content", cli_json_hash(reply.id));
    } else if (job->command.kind != SW_COMMAND_CHANGE_WATER) {
        const uint64_t subject = job->joint != 0 ? job->joint : job->command.body;
        json_object_set_new(*result, "id", cli_json_id(reply.id ? reply.id : subject));
    }
    return SW_OK;
}

static void start_on_body(ctl_job *job, sw_command_kind kind)
{
    ctl_start_command(job, kind);
    ctl_body_word(job, &job->command.body);
}

static void read_axes(ctl_job *job, const char *name, size_t count, int8_t *axes)
{
    float values[3] = {0};
    ctl_floats(job, name, count, values);
    for (size_t i = 0; i < count; i++) {
        if (fabsf(values[i]) > 1.0f) {
            argp_error(job->state, "%s: %g is not from -1 to 1", name, (double)values[i]);
        }
        axes[i] = (int8_t)lroundf(values[i] * SW_AXIS_FULL);
    }
}

static void read_all_axes(ctl_job *job, sw_controls *controls)
{
    read_axes(job, "--throttle", 1, &controls->axes[SW_AXIS_THROTTLE]);
    read_axes(job, "--rudder", 1, &controls->axes[SW_AXIS_RUDDER]);
    read_axes(job, "--sheet", 1, &controls->axes[SW_AXIS_SHEET]);
    read_axes(job, "--move", 3, &controls->axes[SW_AXIS_MOVE_X]);
    read_axes(job, "--aux", 2, &controls->axes[SW_AXIS_AUX_1]);
}

static bool read_rotation(ctl_job *job, float rotation[4])
{
    const bool given = ctl_floats(job, "--rotation", 4, rotation);
    if (given && rotation[0] == 0 && rotation[1] == 0 && rotation[2] == 0 && rotation[3] == 0) {
        argp_error(job->state, "--rotation: a quaternion cannot be zero; 0,0,0,1 is upright");
    }
    return given;
}

static void read_spawn(ctl_job *job)
{
    ctl_start_command(job, SW_COMMAND_SPAWN);
    sw_spawn *spawn = &job->command.as.spawn;
    ctl_name_word(job, "MODEL", spawn->model);
    ctl_require(job, ctl_doubles(job, "--at", 3, spawn->position), "--at");
    read_rotation(job, spawn->rotation);
    ctl_floats(job, "--velocity", 3, spawn->velocity);
    ctl_floats(job, "--spin", 3, spawn->spin);
    ctl_float(job, "--gravity-scale", &spawn->gravity_scale);
    ctl_name(job, "--name", spawn->name);
    ctl_name(job, "--water", spawn->water);
    ctl_name(job, "--region", spawn->region);
    ctl_name(job, "--cohesion", spawn->cohesion);
    const char *motion = ctl_option(job, "--motion");
    spawn->motion =
        motion ? (sw_motion)ctl_choice(job, motion, sw_motion_labels) : SW_MOTION_DYNAMIC;
    read_all_axes(job, &spawn->controls);
}

static void read_remove(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_REMOVE);
}

static void read_push(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_IMPULSE);
    sw_push *push = &job->command.as.push;
    push->at_point = ctl_doubles(job, "--at", 3, push->at);
    const int impulses = ctl_floats(job, "--impulse", 3, push->linear) +
                         ctl_floats(job, "--angular-impulse", 3, push->angular);
    const int forces =
        ctl_floats(job, "--force", 3, push->linear) + ctl_floats(job, "--torque", 3, push->angular);
    ctl_require(job, (impulses > 0) != (forces > 0), "either impulses or forces");
    job->command.kind = forces > 0 ? SW_COMMAND_FORCE : SW_COMMAND_IMPULSE;
}

static void read_place(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_PLACE);
    sw_place *place = &job->command.as.place;
    place->set |= ctl_doubles(job, "--at", 3, place->position) ? SW_PLACE_POSITION : 0;
    place->set |= read_rotation(job, place->rotation) ? SW_PLACE_ROTATION : 0;
    place->set |= ctl_floats(job, "--velocity", 3, place->velocity) ? SW_PLACE_VELOCITY : 0;
    place->set |= ctl_floats(job, "--spin", 3, place->spin) ? SW_PLACE_SPIN : 0;
    place->teleport = ctl_option(job, "--teleport") != NULL;
    ctl_require(job, place->set != 0, "something to set");
}

static void read_motion(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_MOTION);
    job->command.as.motion = (sw_motion)ctl_choice(job, ctl_word(job, "KIND"), sw_motion_labels);
}

static void read_gravity(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_GRAVITY_SCALE);
    ctl_require(job, ctl_float(job, "--gravity-scale", &job->command.as.value), "--gravity-scale");
}

static void read_mass(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_MASS);
    job->command.as.value = (float)sw_flag_number(job->state, "KG", ctl_word(job, "KG"), 0.0, 1e15);
}

static void read_controls(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_CONTROLS);
    read_all_axes(job, &job->command.as.controls);
}

static void read_model(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_MODEL);
    ctl_name_word(job, "MODEL", job->command.as.name);
}

static void read_optional_name(ctl_job *job, sw_command_kind kind, const char *what)
{
    start_on_body(job, kind);
    if (ctl_has_word(job)) {
        ctl_name_word(job, what, job->command.as.name);
    }
}

static void read_bind(ctl_job *job)
{
    read_optional_name(job, SW_COMMAND_BIND_WATER, "WATER");
}

static void read_pin(ctl_job *job)
{
    read_optional_name(job, SW_COMMAND_PIN, "REGION");
}

static void read_cohesion(ctl_job *job)
{
    read_optional_name(job, SW_COMMAND_COHESION, "GROUP");
}

static void read_board(ctl_job *job)
{
    start_on_body(job, SW_COMMAND_BOARD);
    if (ctl_has_word(job)) {
        ctl_body_word(job, &job->command.as.carrier);
    }
}

static void read_revoke(ctl_job *job)
{
    job->query.player = ctl_id_word(job, "PLAYER");
    ctl_body_word(job, &job->other);
}

static void read_grant(ctl_job *job)
{
    read_revoke(job);
    job->flags = ctl_option(job, "--see") ? SW_GRANT_SEE : 0;
    job->flags |= ctl_option(job, "--steer") || job->flags == 0 ? SW_GRANT_STEER : 0;
}

static sw_status run_grant(ctl_job *job, sw_client *client, json_t **result, sw_error *error)
{
    uint64_t ticket;
    sw_reply reply;
    SW_TRY(sw_client_grant(client, job->query.player, job->other, job->flags, &ticket, error));
    SW_TRY(cli_remote_wait(client, ticket, &reply, error));
    *result = json_pack("{sI sI so sb sb}", "tick", (json_int_t)reply.time.tick, "player",
                        (json_int_t)job->query.player, "id", cli_json_id(job->other), "steer",
                        job->flags & SW_GRANT_STEER, "see", job->flags & SW_GRANT_SEE);
    return SW_OK;
}

const ctl_verb ctl_body_verbs[] = {
    {"spawn", "MODEL --at X,Y,Z [--name NAME] [--velocity X,Y,Z]...", "Make a body", read_spawn,
     ctl_run_command},
    {"remove", "BODY", "Remove a body", read_remove, ctl_run_command},
    {"push", "BODY (--impulse --angular-impulse | --force --torque) [--at X,Y,Z]",
     "Push a body, at its centre of mass or at a point", read_push, ctl_run_command},
    {"place", "BODY [--at] [--rotation] [--velocity] [--spin] [--teleport]",
     "Set its pose or velocity", read_place, ctl_run_command},
    {"motion", "BODY dynamic|kinematic|static|disabled", "Set how it moves", read_motion,
     ctl_run_command},
    {"gravity", "BODY --gravity-scale N", "Set how much of gravity acts on it", read_gravity,
     ctl_run_command},
    {"mass", "BODY KG", "Set its mass; 0 restores the model's", read_mass, ctl_run_command},
    {"controls", "BODY [--throttle] [--rudder] [--sheet] [--move] [--aux]", "Steer it",
     read_controls, ctl_run_command},
    {"model", "BODY MODEL", "Change its model", read_model, ctl_run_command},
    {"bind", "BODY [WATER]", "Let only that water act on it, or any", read_bind, ctl_run_command},
    {"pin", "BODY [REGION]", "Pin it to a region, or unpin it", read_pin, ctl_run_command},
    {"cohesion", "BODY [GROUP]", "Put it in a group that shares an authority, or in none",
     read_cohesion, ctl_run_command},
    {"board", "BODY [CARRIER]", "Put it on a deck where it stands, or take it off", read_board,
     ctl_run_command},
    {"grant", "PLAYER BODY [--steer] [--see]", "Give a player a body", read_grant, run_grant},
    {"revoke", "PLAYER BODY", "Take it back", read_revoke, run_grant},
    {0}};
