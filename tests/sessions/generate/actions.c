/* What the game, its rules and its clients do, and what befalls the server and the link. */
#include "kernel/labels.h"
#include "kernel/tables/commands.h"
#include "kernel/tables/queries.h"
#include "tests/sessions/generate/draft.h"

/* Each stands alone, so that any can be dropped. None acts once `busy` is false. */
static const char *const rules[] = {
    "seaway.on('contact', function(e) if busy() and seaway.exists(e.body) then "
    "seaway.set(e.body, 'hits', (seaway.get(e.body, 'hits') or 0) + 1, '$(all|owner)') end end)",
    "seaway.on('contact', function(e) local b = seaway.body(e.body) "
    "if busy() and e.speed > 2 and b and b.interiors then "
    "seaway.hole(e.body, {local_at = e.local_points[1], area = $(0.01~0.3)}) end end)",
    "seaway.on('$(contact|splash|sensor_enter|capsized)', function(e) "
    "if busy() and math.random(4) == 1 and seaway.exists(e.body) then seaway.remove(e.body) end "
    "end)",
    "seaway.on('contact', function(e) if busy() and e.other and seaway.exists(e.body) and "
    "seaway.exists(e.other) and #seaway.joints() < 8 and math.random(3) == 1 then "
    "seaway.join{kind = '$(fixed|ball|hinge)', between = {e.body, e.other}, at = e.position} end "
    "end)",
    "seaway.on('$(joint_broken|flooding|enter|input|sensor_exit)', function(e) "
    "local b = seaway.body(e.body) if busy() and b then "
    "seaway.impulse(b.id, {linear = {0, b.mass * $(0.5~5), 0}}) end end)",
    "seaway.every($(0.4 1.5), function() local b = any() if busy() and b then "
    "local id = seaway.spawn{model = 'm0', at = seaway.to_world(b, {0, 3, 0}), "
    "velocity = {$(-5 5), -$(1~40), 0}} seaway.set(id, 'fuse', seaway.tick()) "
    "seaway.after($(0.1~2), function() if busy() and seaway.exists(id) then seaway.remove(id) end "
    "end) end end)",
    "seaway.on('message', function(m) local b = any() if not (busy() and b) then return end "
    "local hit = seaway.ray(seaway.to_world(b, {0, 9, 0}), b.position, {ago = 0}) "
    "local other = any() if hit and seaway.exists(hit.body) and other.id ~= hit.body then "
    "seaway.winch(seaway.join{kind = 'rope', between = {other.id, hit.body}, "
    "local_to = hit.local_point}, {length = 2, speed = $(0.5~4), force = $(1e3~1e5)}) end "
    "seaway.broadcast('fired', m.data) end)",
    "seaway.on('join', function(player) local b = any() if busy() and b then "
    "seaway.grant(player, b.id) seaway.set_player(player, 'team', player % 2) end end)",
    "seaway.every($(0.1~1), function() local b = any() if busy() and b then "
    "seaway.set_world('near', #seaway.overlaps{at = b.position, radius = $(1~10)}) "
    "seaway.controls(b.id, {throttle = math.random(), move_x = math.random() - 0.5}) end end)",
    "seaway.on('start', function() "
    "seaway.set_world('starts', (seaway.get_world('starts') or 0) + 1) end)",
};

void draft_rules(draft *d)
{
    say(d, "#rules function busy() return not seaway.get_world('quiet') end");
    say(d, "#rules function any() local all = seaway.bodies() "
           "return all[1] and seaway.body(all[math.random(#all)].id) end");
    for (size_t i = 0; i < SW_COUNT(rules); i++) {
        if (chance(d, 0.3)) {
            say(d, "#rules %s", rules[i]);
        }
    }
}

static void put_push(draft *d, double size, double reach)
{
    put(d,
        ", push: {linear: [$(%g %g), $(%g %g), $(%g %g)]$(0.4?, angular: [$(%g %g), $(%g %g), 0])}",
        -size, size, -size, size, -size, size, -size * reach, size * reach, -size * reach,
        size * reach);
}

static void put_channels(draft *d)
{
    put(d, "channels: [$(-32767 32767), $(-32767 32767), $(0|1)]");
}

static void put_payload(draft *d, sw_command_kind kind, int body)
{
    const draft_model *model = &d->models[d->bodies[body].model];
    switch (kind) {
    case SW_COMMAND_FORCE:
    case SW_COMMAND_IMPULSE:
        put_push(d, model->mass * scaled(d, 1.0, kind == SW_COMMAND_FORCE ? 500.0 : 30.0),
                 0.2 * model->size.z);
        break;
    case SW_COMMAND_PLACE:
        put(d, ", place: {position: ");
        put_place(d, pick_place(d, d->bodies[body].model));
        put(d, "$(0.3?, rotation: " ANY_ROTATION ")$(0.4?, velocity: [$(-9 9), $(-20 5), $(-9 9)])"
               "$(0.2?, spin: [$(-5 5), $(-5 5), $(-5 5)])$(0.7?, teleport: true)}");
        break;
    case SW_COMMAND_MOTION:
        put(d, ", motion: $(dynamic|dynamic|kinematic|static|disabled)");
        break;
    case SW_COMMAND_GRAVITY_SCALE:
        put(d, ", value: $(0|1|$(-1 4))");
        break;
    case SW_COMMAND_MASS:
        put(d, ", value: $(%g~%g)", 0.1 * model->mass, 10.0 * model->mass);
        break;
    case SW_COMMAND_CONTROLS:
        put(d, ", controls: " ANY_CONTROLS);
        break;
    case SW_COMMAND_MODEL:
        put(d, ", name: m%d", pick(d, d->model_count));
        break;
    case SW_COMMAND_BIND_WATER:
        put(d, "$(0.8?, name: w%d)", pick(d, d->surface_count));
        break;
    case SW_COMMAND_PIN:
        put(d, "$(0.8?, name: \"grid:$(0|-1),$(0|-1)\")");
        break;
    case SW_COMMAND_COHESION:
        put(d, "$(0.8?, name: crew)");
        break;
    case SW_COMMAND_BOARD:
        put(d, "$(0.8?, carrier: b%d)", pick_body(d, SHIP));
        break;
    case SW_COMMAND_HOLE:
        put(d, ", hole: {local_at: [$(%g %g), %g, 0], area: $(0.01~0.6)}", -0.4 * model->size.x,
            0.4 * model->size.x, -0.45 * model->size.y);
        break;
    case SW_COMMAND_PATCH:
        put(d, ", patch: {local_at: [0, 0, 0], radius: 20}");
        break;
    case SW_COMMAND_CHANNELS:
        put(d, ", ");
        put_channels(d);
        break;
    default:
        break;
    }
}

static void put_command_on_body(draft *d, sw_command_kind kind)
{
    const bool on_ship = kind == SW_COMMAND_HOLE || kind == SW_COMMAND_PATCH ||
                         kind == SW_COMMAND_CHANNELS || chance(d, 0.2);
    const int body = pick_body(d, on_ship ? SHIP : FAMILY_COUNT);
    put(d, "body: b%d", body);
    put_payload(d, kind, body);
}

/* A joint is named by its place among those that there are then. */
static void put_command(draft *d, sw_command_kind kind)
{
    switch (kind) {
    case SW_COMMAND_SPAWN:
        put(d, "spawn: {");
        put_loose_body(d);
        put(d, "}");
        break;
    case SW_COMMAND_JOIN:
        put(d, "joint: {");
        put_joint(d);
        put(d, "}");
        break;
    case SW_COMMAND_UNJOIN:
        put(d, "which: $(0|1|2)");
        break;
    case SW_COMMAND_WINCH:
        put(d,
            "which: $(0|1), winch: {length: $(0.5~15), speed: $(0.2~5)$(0.7?, force: $(100~1e6))}");
        break;
    case SW_COMMAND_MOTOR:
        put(d, "which: $(0|1), motor: {speed: $(-300 300), torque: $(10~1e5)}");
        break;
    case SW_COMMAND_DEFINE: {
        const int model = pick_model(d, PROP);
        put(d, "model: m%d, like: m%d", model, pick(d, d->model_count));
        break;
    }
    case SW_COMMAND_UPDATE_BODIES:
        put(d, "name: m%d", pick_model(d, PROP));
        break;
    case SW_COMMAND_CHANGE_WATER: {
        const sw_change_kind change = (sw_change_kind)pick(d, SW_CHANGE_REMOVE + 1);
        put(d, "change: {kind: %s, ", sw_change_labels[change]);
        put_change(d, change);
        put(d, "}");
        break;
    }
    case SW_COMMAND_SKIP_IDS:
        put(d, "skip: $(1|1000)");
        break;
    case SW_COMMAND_SET_VALUE:
        put(d, "$(0.8?$(number: $(-9 9)|text: ahoy), )set_value: {name: $(team|score), "
               "audience: $(same|all|team|owner|server), holder: ");
        put(d, "$(world}|player, player: $(1|2)}|body}, body: b%d)", pick(d, d->body_count));
        break;
    default:
        put_command_on_body(d, kind);
    }
}

/* Only a cluster gives parcels. Client 0 is the admin, if any is. */
static void say_command(draft *d, double time, bool has_admin)
{
    sw_command_kind kind = (sw_command_kind)(SW_COMMAND_SPAWN + pick(d, SW_COMMAND_KIND_END - 1));
    if (kind == SW_COMMAND_PARCEL || chance(d, 0.1)) {
        kind = chance(d, 0.5) ? SW_COMMAND_SPAWN : SW_COMMAND_IMPULSE;
    }
    put(d, "#at %.2f %s {", time, sw_command_type_of(kind)->name);
    put_command(d, kind);
    say(d, "$(%g?, client: 0)$(0.1?, durable: 1)$(0.1?, delay: $(0 1))}", has_admin ? 0.5 : 0.0);
    if (kind == SW_COMMAND_DEFINE) {
        say(d, "$(0.7?#at %.2f update_bodies {name: m%d})", time, pick_model(d, PROP));
    }
}

static void say_link(draft *d, double time)
{
    say(d,
        "#at %.2f link {round_trip: $(2~300), jitter: $(1~50), loss: $(0|$(0.01~0.25)|"
        "$(0.01~0.25)), duplication: $(0|0.05), reordering: $(0|0.05)}",
        time);
}

static void say_connect(draft *d, double time, int client, bool admin)
{
    say(d,
        "#at %.2f connect {client: %d, role: %s$(0.2?, plain: 1)$(0.15?, predicted: 3)"
        "$(0.2?, budget: 32000)$(0.2?, radius: $(15 40))$(0.3?, frames: $(20|30|144))}",
        time, client, admin ? "admin" : "$(player|player|player|observer)");
}

static void say_client_action(draft *d, double time, int client, int *steered)
{
    const int what = pick(d, 20);
    put(d, "#at %.2f ", time);
    if (what < 10) {
        if (*steered < 0 || chance(d, 0.15)) {
            *steered = pick_body(d, chance(d, 0.5) ? SHIP : PERSON);
        }
        put(d, "steer {client: %d, body: b%d, controls: " ANY_CONTROLS, client, *steered);
        if (d->models[d->bodies[*steered].model].has_channels) {
            put(d, ", ");
            put_channels(d);
        }
        say(d, "}");
    } else if (what < 15) {
        const sw_query_kind kind = (sw_query_kind)(1 + pick(d, SW_QUERY_KIND_END - 1));
        say(d, "ask {client: %d, kind: %s, near: b%d$(0.3?, ago: $(1|5|50))$(0.3?, seen: 1)}",
            client, sw_query_type_of(kind)->name, pick(d, d->body_count));
    } else if (what < 17) {
        say(d, "$(send|send|release) {client: %d}", client);
    } else if (what < 19) {
        say(d, "$(cut|freeze) {client: %d, seconds: $(0.05~2)}", client);
    } else {
        say(d,
            "$(hide {body: b%d, |look {near: b%d, |sight {range: $(5~50), |kick {|leave {)"
            "client: %d}",
            pick(d, d->body_count), d->body_count / 2, client);
    }
}

void draft_actions(draft *d)
{
    const int clients = chance(d, d->calm ? 0.35 : 0.65) ? 1 + pick(d, 2) + chance(d, 0.15) : 0;
    const bool has_admin = clients > 0 && chance(d, 0.4);
    /* Each in a second. */
    const double commands = d->calm ? scaled(d, 0.3, 3.0) : scaled(d, 1.0, 8.0);
    const double restarts = chance(d, 0.4) ? 0.5 : 0.0;
    int steered[DRAFT_CLIENTS] = {-1, -1, -1};
    if (clients > 0) {
        say_link(d, 0.0);
    }
    for (int client = 0; client < clients; client++) {
        say_connect(d, 0.0, client, has_admin && client == 0);
    }
    for (int step = 0; step < (int)(20.0 * d->seconds); step++) {
        const double time = step / 20.0;
        if (chance(d, commands / 20.0)) {
            say_command(d, time, has_admin);
        }
        for (int client = 0; client < clients; client++) {
            if (chance(d, 4.0 / 20.0)) {
                say_client_action(d, time, client, &steered[client]);
            } else if (chance(d, 0.005)) {
                say_connect(d, time, client, has_admin && client == 0);
            }
        }
        if (clients > 0 && chance(d, 0.01)) {
            say_link(d, time);
        }
        if (chance(d, restarts / 20.0)) {
            say(d, "#at %.2f $(stop {|crash {torn: $(0|7|40), )threads: $(1|1|2)}", time);
        }
        if (d->has_rules && chance(d, 0.005)) {
            say(d, "#at %.2f reload {}", time);
        }
    }
}
