#include "server/core/streams.h"

#include "kernel/assert.h"
#include "kernel/sort.h"
#include "kernel/tables/commands.h"
#include "sim/access.h"

static sw_status set_inputs(sw_streams *streams, sw_player_id player, sw_body_id body,
                            uint64_t inputs, sw_error *error)
{
    const sw_rights_entry entry = {
        .kind = SW_RIGHTS_STREAMED, .player = player, .body = body, .inputs = inputs};
    return sw_rights_change(streams->rights, &entry, sw_sim_tick(streams->sim), error);
}

/* NULL if the body is gone. */
static const sw_slot *slot_of(const sw_streams *streams, sw_body_id id)
{
    const sw_body_table table = sw_sim_table(streams->sim);
    const bool exists =
        id != 0 && SW_SLOT_OF(id) < table.slot_count && table.slots[SW_SLOT_OF(id)].id == id;
    return exists ? &table.slots[SW_SLOT_OF(id)] : NULL;
}

sw_status sw_streams_note_input(sw_streams *streams, sw_session *session,
                                const sw_control_change *change, sw_error *error)
{
    if (!slot_of(streams, change->body)) {
        return SW_OK;
    }
    sw_stream *stream = sw_rights_stream(streams->rights, session->player, change->body);
    const uint64_t inputs =
        SW_INPUT_CONTROLS | (uint32_t)change->channels.given | (stream ? stream->inputs : 0);
    if (!stream || stream->inputs != inputs) {
        SW_TRY(set_inputs(streams, session->player, change->body, inputs, error));
        stream = sw_rights_stream(streams->rights, session->player, change->body);
    }
    stream->session = session;
    stream->last_tick = change->tick > stream->last_tick ? change->tick : stream->last_tick;
    session->has_streamed = true;
    return SW_OK;
}

void sw_streams_note_command(sw_streams *streams, const sw_command *command, uint64_t ticket)
{
    if (!sw_command_type_of(command->kind)->steers) {
        return;
    }
    sw_setting setting = {ticket, command->tick ? command->tick : sw_sim_tick(streams->sim) + 1,
                          command->source, command->body, SW_INPUT_CONTROLS};
    if (command->kind == SW_COMMAND_CHANNELS) {
        setting.inputs = 0;
        for (uint32_t i = 0; i < command->as.channels.count && i < SW_MAX_CHANNELS; i++) {
            setting.inputs |= (uint64_t)(command->as.channels.values[i] != SW_CHANNEL_KEEP) << i;
        }
    }
    SW_ASSERT(streams->settings.count < streams->settings.capacity);
    streams->settings.at[streams->settings.count++] = setting;
}

/* Ends the streams of a session, or if that is NULL of a player. */
static void end_streams(sw_streams *streams, sw_streamed_body *body, const sw_session *session,
                        sw_player_id player)
{
    SW_LIST_EACH (sw_stream, stream, body->streams) {
        if (session ? stream->session == session : stream->player == player) {
            const uint64_t now = sw_sim_tick(streams->sim);
            stream->session = NULL;
            stream->last_tick = stream->last_tick < now ? stream->last_tick : now;
            streams->any_ended = true;
        }
    }
}

typedef struct departure {
    const sw_streams *streams;
    const sw_session *session;
} departure;

static bool was_streamed(void *user, const sw_command *command, uint64_t ticket)
{
    const departure *gone = user;
    const sw_streams *streams = gone->streams;
    if (command->source != gone->session->player || !sw_command_type_of(command->kind)->steers) {
        return false;
    }
    const sw_stream *stream = sw_rights_stream(streams->rights, command->source, command->body);
    return stream && stream->session == gone->session &&
           (streams->settings.count == 0 ||
            !bsearch(&ticket, streams->settings.at, streams->settings.count, sizeof(sw_setting),
                     sw_compare_keys));
}

void sw_streams_end_session(sw_streams *streams, const sw_session *session)
{
    if (!session->has_streamed) {
        return;
    }
    sw_sim_cancel(streams->sim, was_streamed, &(departure){streams, session});
    for (sw_streamed_body *body = streams->rights->streamed; body; body = body->hh.next) {
        end_streams(streams, body, session, 0);
    }
}

void sw_streams_hand_over(sw_streams *streams, sw_session *session)
{
    for (sw_streamed_body *body = streams->rights->streamed; body; body = body->hh.next) {
        SW_LIST_EACH (sw_stream, stream, body->streams) {
            if (stream->session == session) {
                *stream = (sw_stream){.player = stream->player}; /* the commons keep it */
            }
        }
    }
    session->has_streamed = false;
}

void sw_streams_end_grant(sw_streams *streams, sw_player_id player, sw_body_id body)
{
    size_t kept = 0;
    SW_LIST_EACH (const sw_setting, each, streams->settings) {
        if (each->player != player || (body != 0 && each->body != body)) {
            streams->settings.at[kept++] = *each;
        }
    }
    streams->settings.count = kept;
    for (sw_streamed_body *each = streams->rights->streamed; each; each = each->hh.next) {
        if (body == 0 || each->id == body) {
            end_streams(streams, each, NULL, player);
        }
    }
}

/* Its source is 0, so it runs first in its tick and overrides nobody. */
static sw_status let_go(sw_streams *streams, sw_body_id id, uint64_t inputs)
{
    static const sw_controls centred;
    const sw_slot *slot = slot_of(streams, id);
    if (!slot) {
        return SW_OK;
    }
    const sw_controls *controls = &sw_sim_table(streams->sim).states[SW_SLOT_OF(id)].controls;
    sw_command command = sw_command_default(SW_COMMAND_CONTROLS);
    command.body = id;
    if (inputs & SW_INPUT_CONTROLS && memcmp(controls, &centred, sizeof centred) != 0) {
        SW_TRY(sw_sim_command(streams->sim, &command, NULL, NULL));
    }
    const sw_traits *traits = &slot->model->def->traits;
    sw_channel_change releases = {0};
    for (uint32_t i = 0; slot->extension && i < traits->channel_count; i++) {
        const uint16_t count = slot->extension->gear.channels[i];
        if (inputs >> i & 1 && traits->channels[i].kind == SW_CHANNEL_BUTTON && count % 2 == 1) {
            releases.given |= 1ULL << i;
            releases.values[i] = sw_count_after_presses(count, 0, false);
        }
    }
    command.kind = SW_COMMAND_CHANNELS;
    command.as.channels = sw_channel_change_values(&releases);
    return releases.given ? sw_sim_command(streams->sim, &command, NULL, NULL) : SW_OK;
}

void sw_streams_let_go(sw_streams *streams, sw_player_id player, sw_body_id body, uint64_t inputs)
{
    if (let_go(streams, body, inputs) == SW_OK) {
        set_inputs(streams, player, body, 0, NULL);
    }
}

/* Those of a stream's inputs that no other of the crew has set since. */
static uint64_t inputs_left_by(const sw_streams *streams, const sw_streamed_body *body,
                               const sw_stream *ended)
{
    uint64_t inputs = ended->inputs;
    SW_LIST_EACH (const sw_stream, other, body->streams) {
        if (other->session && other->last_tick > ended->last_tick &&
            other->last_tick <= sw_sim_tick(streams->sim)) {
            inputs &= ~other->inputs;
        }
    }
    return inputs;
}

/* One that finds the simulation's queue full is tried again at the next tick. */
static void let_go_of_ended(sw_streams *streams)
{
    streams->any_ended = false;
    for (sw_streamed_body *body = streams->rights->streamed; body; body = body->hh.next) {
        SW_LIST_EACH (const sw_stream, stream, body->streams) {
            if (stream->session || stream->inputs == 0) {
                continue;
            }
            streams->any_ended |=
                let_go(streams, body->id, inputs_left_by(streams, body, stream)) != SW_OK ||
                set_inputs(streams, stream->player, body->id, 0, NULL) != SW_OK;
        }
    }
}

/* A stream keeps what it will set again afterwards. A tick's commands run by source. */
static void override_streams(sw_streams *streams, const sw_setting *setting)
{
    const sw_streamed_body *body = sw_rights_streamed(streams->rights, setting->body);
    for (size_t i = 0; body && i < body->streams.count; i++) {
        const sw_stream *stream = &body->streams.at[i];
        const bool earlier =
            stream->last_tick < setting->tick ||
            (stream->last_tick == setting->tick && stream->player < setting->player);
        if (earlier && stream->inputs & setting->inputs) {
            set_inputs(streams, stream->player, body->id, stream->inputs & ~setting->inputs, NULL);
        }
    }
}

void sw_streams_before_step(sw_streams *streams)
{
    if (streams->any_ended) {
        let_go_of_ended(streams);
    }
    size_t kept = 0;
    SW_LIST_EACH (const sw_setting, each, streams->settings) {
        if (each->tick > sw_sim_tick(streams->sim) + 1) {
            streams->settings.at[kept++] = *each;
        } else {
            override_streams(streams, each);
        }
    }
    streams->settings.count = kept;
}

void sw_streams_prune(sw_streams *streams)
{
    for (sw_streamed_body *body = streams->rights->streamed, *next; body; body = next) {
        next = body->hh.next;
        size_t kept = 0;
        SW_LIST_EACH (const sw_stream, stream, body->streams) {
            if (stream->inputs != 0) {
                body->streams.at[kept++] = *stream;
            }
        }
        body->streams.count = kept;
        if (kept == 0 || !slot_of(streams, body->id)) {
            sw_rights_forget_streamed(streams->rights, body);
        }
    }
}
