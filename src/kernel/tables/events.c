#include "kernel/tables/events.h"

#include "kernel/labels.h"

#define DETAIL(table) SW_MEMBER(sw_event, detail, OPTION), .schema = &(table)

static const sw_field water_fields[] = {{SW_MEMBER(sw_event, water, U32)}};
static const sw_schema in_water = {SW_SCHEMA(sw_event, water_fields)};

static const sw_field surface_fields[] = {
    {SW_MEMBER(sw_event, water, U32)},
    {SW_MEMBER(sw_event, speed, F32)},
    {SW_MEMBER(sw_event, radius, F32)},
};
static const sw_schema at_surface = {SW_SCHEMA(sw_event, surface_fields)};

static const sw_field joint_fields[] = {{SW_MEMBER(sw_event, joint, ID)}};
static const sw_schema of_joint = {SW_SCHEMA(sw_event, joint_fields)};

static const sw_field point_fields[] = {{SW_BARE(double[3], F64)}};
static const sw_schema point = {SW_SCHEMA(double[3], point_fields)};
static const sw_field touch_detail_fields[] = {
    {SW_MEMBER(sw_event_detail, local_points, STRUCT), .schema = &point},
    {SW_MEMBER(sw_event_detail, normal, F32)},
    {SW_MEMBER(sw_event_detail, impulse, F32)},
};
static const sw_schema touch_detail = {SW_SCHEMA(sw_event_detail, touch_detail_fields)};
static const sw_field touch_fields[] = {
    {SW_MEMBER(sw_event, other, BODY)}, {DETAIL(touch_detail)}, {SW_MEMBER(sw_event, speed, F32)}};
static const sw_schema touch = {SW_SCHEMA(sw_event, touch_fields)};

static const sw_field interior_fields[] = {{SW_MEMBER(sw_event_detail, interior, U32)}};
static const sw_schema interior = {SW_SCHEMA(sw_event_detail, interior_fields)};
static const sw_field flooding_fields[] = {{SW_MEMBER(sw_event, water, U32)}, {DETAIL(interior)}};
static const sw_schema flooding = {SW_SCHEMA(sw_event, flooding_fields)};

/* A row cannot describe `name`, `data`, `seen` or `reason`, so readers add those by kind. */
#define OF_DETAIL(table, ...)                                                                      \
    static const sw_field table##_rows[] = {__VA_ARGS__};                                          \
    static const sw_schema table##_detail = {SW_SCHEMA(sw_event_detail, table##_rows)};            \
    static const sw_field table##_fields[] = {{DETAIL(table##_detail)}};                           \
    static const sw_schema table = {SW_SCHEMA(sw_event, table##_fields)}
#define PLAYER SW_MEMBER(sw_event_detail, player, ID)
#define ROLE SW_MEMBER(sw_event_detail, role, ENUM), .choices = sw_role_labels

OF_DETAIL(input, {PLAYER}, {SW_FIELD(sw_event_detail, channel, "index", U32)},
          {SW_MEMBER(sw_event_detail, value, I32)}, {SW_MEMBER(sw_event_detail, presses, U32)});
OF_DETAIL(join, {PLAYER}, {ROLE}, {SW_MEMBER(sw_event_detail, present, BOOL)});
OF_DETAIL(of_client, {PLAYER}, {ROLE});
OF_DETAIL(gap, {SW_MEMBER(sw_event_detail, last_tick, U64)});

static const sw_schema plain = {.size = sizeof(sw_event)};

static const sw_event_type types[] = {
    [SW_EVENT_ENTER] = {"enter", SW_ROUTE_PREDICTED, &at_surface, .help = "It came into the water"},
    [SW_EVENT_EXIT] = {"exit", SW_ROUTE_PREDICTED, &at_surface, .help = "It left the water"},
    [SW_EVENT_SPLASH] = {"splash", SW_ROUTE_PREDICTED, &at_surface,
                         .help = "It hit the surface hard"},
    [SW_EVENT_WAKE] = {"wake", SW_ROUTE_PREDICTED, &at_surface,
                       .help = "It is cutting the surface"},
    [SW_EVENT_LOST] = {"lost", SW_ROUTE_WITH_STATE, &plain,
                       .help = "It left the world, and was removed"},
    [SW_EVENT_JOINT_BROKEN] = {"joint_broken", SW_ROUTE_WITH_STATE, &of_joint,
                               .help = "Its joint broke"},
    [SW_EVENT_JOINT_SPLIT] = {"joint_split", SW_ROUTE_WITH_STATE, &of_joint,
                              .help = "Its joint crosses islands"},
    [SW_EVENT_CANNOT_FLOAT] = {"cannot_float", SW_ROUTE_WITH_STATE, &plain,
                               .help = "Its model has nothing to float by"},
    [SW_EVENT_CONTACT] = {"contact", SW_ROUTE_TOUCH, &touch,
                          .help = "It began to touch another body or the ground"},
    [SW_EVENT_CONTACT_END] = {"contact_end", SW_ROUTE_TOUCH, &touch, .help = "They parted"},
    [SW_EVENT_SENSOR_ENTER] = {"sensor_enter", SW_ROUTE_TOUCH, &touch,
                               .help = "Another body came into its sensor"},
    [SW_EVENT_SENSOR_EXIT] = {"sensor_exit", SW_ROUTE_TOUCH, &touch, .help = "That body left it"},
    [SW_EVENT_FLOODING] = {"flooding", SW_ROUTE_URGENT, &flooding,
                           .help = "Water came into an interior", .of_flooding = true},
    [SW_EVENT_CAPSIZED] = {"capsized", SW_ROUTE_URGENT, &in_water,
                           .help = "It lay over past 90 degrees", .of_flooding = true},
    [SW_EVENT_SUNK] = {"sunk", SW_ROUTE_URGENT, &in_water, .help = "It went under for good",
                       .of_flooding = true},
    [SW_EVENT_INPUT] = {"input", SW_ROUTE_GAME, &input,
                        .help = "A channel of it that drives no gear changed"},
    [SW_EVENT_JOIN] = {"join", SW_ROUTE_GAME, &join, .help = "A client joined", .bodiless = true},
    [SW_EVENT_LEAVE] = {"leave", SW_ROUTE_GAME, &of_client, .help = "A client left",
                        .bodiless = true},
    [SW_EVENT_MESSAGE] = {"message", SW_ROUTE_GAME, &of_client,
                          .help = "A client sent a message to the game", .bodiless = true},
    [SW_EVENT_GAP] = {"gap", SW_ROUTE_GAME, &gap, .help = "The feed lacks events of these ticks",
                      .bodiless = true},
    [SW_EVENT_VOID] = {"void", SW_ROUTE_GAME, &plain,
                       .help = "What the feed told of this tick and later did not happen",
                       .bodiless = true},
};

_Static_assert(SW_COUNT(types) == SW_EVENT_KIND_END, "each kind of event needs an entry above");

const sw_event_type *sw_event_type_of(sw_event_kind kind)
{
    return (size_t)kind < SW_COUNT(types) ? &types[kind] : NULL;
}
