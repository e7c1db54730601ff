/* Each row's range holds alike for a command and for a world file. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/tables/body_fields.h"
#include "kernel/tables/commands.h"
#include "kernel/tables/field.h"
#include "net/command_codec.h"
#include "tests/sim/scene.h"

#define MODELS "models: {" CRATE "}\n"

static bool is_plain_real(const sw_field *field)
{
    return (field->type == SW_FIELD_F32 || field->type == SW_FIELD_F64) &&
           !sw_field_rules(field)->unit;
}

/* Loads a world whose one body has `value` as the first number of that field. */
static sw_status load_with(const sw_field *field, double value, sw_world **world, sw_error *error)
{
    char text[512];
    const int size = snprintf(
        text, sizeof text, "seaway: 1\n" MODELS "bodies: [{name: a, model: crate, %s: %s%.17g%s}]",
        field->file_key ? field->file_key : field->key, sw_field_capacity(field) > 1 ? "[" : "",
        value, sw_field_capacity(field) > 1 ? ", 0, 0]" : "");
    return sw_world_parse(text, (size_t)size, "w.yaml", world, error);
}

TEST(a_world_file_and_a_spawn_hold_each_body_field_to_the_same_limit)
{
    int tried = 0;
    for (size_t i = 0; i < sw_spawn_schema.field_count; i++) {
        const sw_field *field = &sw_spawn_schema.fields[i];
        if (!is_plain_real(field)) {
            continue;
        }
        const double limit = field->body_field->max;
        sw_world *world;
        ASSERT_FAILS(load_with(field, 1.001 * limit, &world, &error), SW_INVALID, "out of range");
        ASSERT_OK(load_with(field, limit, &world, &error));
        sw_sim *sim = sim_on_threads(world, 1);
        const sw_body_state state = state_of(sim, "a");
        ASSERT_NEAR(sw_field_get(field->body_field, &state, 0), limit, 0.0);

        sw_command spawn = spawn_command("crate", "b", (sw_v3){0});
        sw_field_set(field, &spawn.as.spawn, 0, 1.001 * limit);
        ASSERT_FAILS(try_command(sim, &spawn, &error), SW_LIMIT, field->key);
        sw_field_set(field, &spawn.as.spawn, 0, limit);
        carry_out(sim, &spawn);
        sw_sim_destroy(sim);
        tried++;
    }
    ck_assert_int_ge(tried, 4);
}

TEST(gravity_scale_reaches_1000_in_a_world_file_and_in_its_own_command)
{
    sw_sim *sim = sim_of(MODELS "bodies: [{name: a, model: crate, gravity_scale: -1000}]");
    sw_command command = command_for(sim, SW_COMMAND_GRAVITY_SCALE, "a");
    command.as.value = 1001.0F;
    ASSERT_FAILS(try_command(sim, &command, &error), SW_LIMIT, "gravity_scale: 1001");
    command.as.value = 1000.0F;
    carry_out(sim, &command);
    ASSERT_NEAR(state_of(sim, "a").gravity_scale, 1000.0, 0.0);
    sw_sim_destroy(sim);
}

typedef struct trial {
    sw_sim *sim;
    const sw_command *plain;
    int rows;
} trial;

/* Makes the field count, as stating it would. */
static void state_field(const sw_field *field, char *owner, double value)
{
    const uint32_t kind = field->kinds ? (uint32_t)__builtin_ctz(field->kinds) : 0;
    if (field->kinds) {
        memcpy(owner, &kind, sizeof kind);
    }
    sw_field_note_stated(field, owner);
    sw_field_set(field, owner, 0, value);
}

/* Calls `attempt` on each row of numbers, with the offset of its struct in the command. */
static void each_row(trial *t, const sw_schema *schema, size_t offset,
                     void (*attempt)(trial *, const sw_field *, size_t))
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const sw_field *field = &schema->fields[i];
        if (sw_field_is_struct(field) && field->kinds == 0) {
            each_row(t, field->schema, offset + field->offset, attempt);
        } else if (is_plain_real(field) && !field->hidden) {
            attempt(t, field, offset);
            t->rows++;
        }
    }
}

static int each_command(void (*attempt)(trial *, const sw_field *, size_t))
{
    trial t = {.sim = sim_of(MODELS "bodies: [{name: a, model: crate}]")};
    for (sw_command_kind kind = SW_COMMAND_SPAWN; kind < SW_COMMAND_KIND_END; kind++) {
        sw_command plain = command_for(t.sim, kind, "a");
        const sw_schema schema = sw_command_schema(sw_command_type_of(kind));
        t.plain = &plain;
        each_row(&t, &schema, 0, attempt);
    }
    sw_sim_destroy(t.sim);
    return t.rows;
}

static void try_nan(trial *t, const sw_field *field, size_t offset)
{
    sw_command command = *t->plain;
    state_field(field, (char *)&command + offset, NAN);
    ASSERT_FAILS(sw_field_check_member(field, (char *)&command + offset, &error), SW_INVALID,
                 sw_field_rules(field)->key);
    ASSERT_FAILS(try_command(t->sim, &command, &error), SW_INVALID, ": ");
}

TEST(every_number_of_every_command_is_refused_when_it_is_not_finite)
{
    ck_assert_int_ge(each_command(try_nan), 40);
}

static void try_round_trip(trial *t, const sw_field *field, size_t offset)
{
    sw_command command = *t->plain, decoded;
    state_field(field, (char *)&command + offset, 1.25);
    sw_writer writer = {0};
    ASSERT_OK(sw_command_encode(&command, &writer, &error));
    ASSERT_OK(sw_command_decode(writer.bytes, writer.size, &decoded, &error));
    REQUIRE(memcmp(&command, &decoded, sizeof command) == 0, "%s of kind %d did not travel",
            field->key, command.kind);
    free(writer.bytes);
}

TEST(every_number_of_every_command_travels)
{
    ck_assert_int_ge(each_command(try_round_trip), 40);
}
