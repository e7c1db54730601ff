/* Steering a SeawayBody, by its axes and its model's channels alike. */
#include <string.h>

#include "kernel/labels.h"
#include "kernel/text.h"
#include "nodes/body.h"

static sw_replica *replica_of(const sw_body_node *body)
{
    return sw_client_replica(body->owner->client);
}

sw_status sw_control_find(const sw_model *model, const char *name, sw_control *control,
                          sw_error *error)
{
    sw_suggestion near = {.word = name};
    for (*control = 0; *control < SW_AXIS_COUNT; ++*control) {
        if (strcmp(name, sw_axis_labels[*control]) == 0) {
            return SW_OK;
        }
        sw_suggestion_offer(&near, sw_axis_labels[*control]);
    }
    const int32_t channel = sw_engine_find_channel(model, name, error);
    if (channel < 0) {
        return near.best
                   ? sw_fail_near(&near, error, SW_NOT_FOUND, "there is no axis \"%.64s\"", name)
                   : SW_NOT_FOUND;
    }
    *control += (sw_control)channel;
    return SW_OK;
}

static void leave_channels(sw_body_node *body)
{
    for (size_t i = 0; i < SW_MAX_CHANNELS; i++) {
        body->channels[i] = SW_CHANNEL_KEEP;
    }
}

static sw_status hold(sw_body_node *body, sw_controls controls, sw_error *error)
{
    SW_TRY(sw_replica_steer(replica_of(body), body->drawn.body.id, &controls, error));
    if (!body->held) {
        leave_channels(body);
    }
    body->held = true;
    body->controls = controls;
    return SW_OK;
}

sw_status sw_body_node_set_control(sw_body_node *body, sw_control control, double number,
                                   sw_error *error)
{
    if (!isfinite(number)) {
        return sw_fail(error, SW_INVALID, "a control needs a finite number");
    }
    sw_controls controls = body->controls;
    if (control < SW_AXIS_COUNT) {
        controls.axes[control] = sw_engine_axis_value(number);
        return hold(body, controls, error);
    }
    const sw_traits *traits = &sw_body_node_model(body)->def->traits;
    SW_TRY(hold(body, controls, error));
    SW_TRY(sw_engine_channel_value(sw_control_channel(traits, control)->kind, number,
                                   &body->channels[control - SW_AXIS_COUNT], error));
    return sw_replica_set_channels(replica_of(body), body->drawn.body.id, body->channels,
                                   traits->channel_count, error);
}

double sw_body_node_control(const sw_body_node *body, sw_control control)
{
    if (control < SW_AXIS_COUNT) {
        return body->drawn.body.state.controls.axes[control] / (double)SW_AXIS_FULL;
    }
    sw_engine_detail detail;
    const uint32_t index = control - SW_AXIS_COUNT;
    if (!sw_engine_read_detail(body->owner->client, body->drawn.body.id, &detail) ||
        index >= detail.more.channel_count) {
        return 0.0;
    }
    const sw_channel *channel = &detail.more.channels[index];
    return channel->kind == SW_CHANNEL_BUTTON ? channel->value & 1 : detail.channels[index];
}

void sw_body_node_release(sw_body_node *body)
{
    if (body->held) {
        (void)sw_replica_steer(replica_of(body), body->drawn.body.id, NULL, NULL);
    }
    body->held = false;
    body->controls = (sw_controls){0};
}

void sw_body_node_forget_channels(sw_body_node *body)
{
    if (body->held) {
        leave_channels(body);
        (void)sw_replica_set_channels(replica_of(body), body->drawn.body.id, NULL, 0, NULL);
    }
}

static sw_status set_named(sw_body_node *body, gd_value name, gd_value number, sw_error *error)
{
    sw_control control;
    SW_TRY(sw_control_find(sw_body_node_model(body), GD_TEXT(name), &control, error));
    if (gd_type_of(number) < GD_TYPE(BOOL) || gd_type_of(number) > GD_TYPE(FLOAT)) {
        return sw_fail(error, SW_INVALID, "%s: needs a number or a bool, not a %s", GD_TEXT(name),
                       GD_TEXT(gd_type_name(number)));
    }
    return sw_body_node_set_control(body, control, gd_to_float(number), error);
}

/* A body that is out of view takes these calls quietly, since that may come in any frame. */

static gd_value set_control(void *self, const gd_value *arguments)
{
    sw_error error;
    if (sw_body_node_model(self) && set_named(self, arguments[0], arguments[1], &error) != SW_OK) {
        gd_error("SeawayBody.set_control: %s", error.message);
    }
    return GD_NULL;
}

static gd_value steer(void *self, const gd_value *arguments)
{
    if (!sw_body_node_model(self)) {
        return GD_NULL;
    }
    sw_error error;
    if (hold(self, (sw_controls){0}, &error) != SW_OK) {
        gd_error("SeawayBody.steer: %s", error.message);
        return GD_NULL;
    }
    for (gd_walk keys = {.over = arguments[0]}; gd_next(&keys);) {
        if (set_named(self, keys.item, gd_get(arguments[0], keys.item), &error) != SW_OK) {
            gd_error("SeawayBody.steer: %s", error.message);
        }
    }
    return GD_NULL;
}

static gd_value get_control(void *self, const gd_value *arguments)
{
    const sw_model *model = sw_body_node_model(self);
    sw_control control;
    sw_error error;
    if (model && sw_control_find(model, GD_TEXT(arguments[0]), &control, &error) == SW_OK) {
        return gd_float(sw_body_node_control(self, control));
    }
    if (model) {
        gd_error("SeawayBody.get_control: %s", error.message);
    }
    return gd_float(0.0);
}

static gd_value release(void *self, const gd_value *arguments)
{
    (void)arguments;
    sw_body_node_release(self);
    return GD_NULL;
}

const gd_method sw_control_methods[] = {
    {"set_control", set_control,
     .arguments = {{GD_SLOT("control", STRING)}, {"value", .any = true}},
     "Holds an axis, such as [code]throttle[/code] or [code]rudder[/code], or a channel of the "
     "model. An axis runs from -1 to 1, an angle is in degrees, and a button is down or not. Each "
     "press counts, also one that is released within the frame."},
    {"steer", steer, .arguments = {{GD_SLOT("controls", DICTIONARY)}},
     "Holds these controls as [method set_control] does, and centres the other axes."},
    {"release", release,
     .help = "Lets go of the body, which centres its axes and releases its buttons."},
    {"get_control",
     get_control,
     {GD_GIVES(FLOAT)},
     {{GD_SLOT("control", STRING)}},
     "How an axis or a channel stands, whoever steers the body. A button is 1 while it is down."},
    {0}};
