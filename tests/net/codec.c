#include <sodium.h>
#include <stdio.h>

#include "content/file.h"
#include "kernel/error.h"
#include "kernel/random.h"
#include "net/command_codec.h"
#include "net/query_codec.h"
#include "net/settled.h"
#include "tests/support/test.h"

/* Any bits at all: NaNs, negative zeroes and subnormals. */
static void scramble(sw_random *random, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const uint32_t pick = sw_random_below(random, 512);
        ((uint8_t *)bytes)[i] = pick < 256 ? (uint8_t)pick : pick % 2 * 0x80;
    }
}

#define SCRAMBLE_RANGE(random, first, last)                                                        \
    scramble(random, &(first), (size_t)((char *)(&(last) + 1) - (char *)&(first)))

static void fill_spawn(sw_random *random, sw_spawn *spawn)
{
    memset(spawn->model, 'm', SW_NAME_SIZE - 1);
    snprintf(spawn->name, SW_NAME_SIZE, "b\xC3\xA5t");
    snprintf(spawn->water, SW_NAME_SIZE, "water");
    snprintf(spawn->region, SW_NAME_SIZE, "region");
    snprintf(spawn->cohesion, SW_NAME_SIZE, "group");
    SCRAMBLE_RANGE(random, spawn->position, spawn->gravity_scale);
    spawn->motion = SW_MOTION_STATIC;
    scramble(random, &spawn->controls, sizeof spawn->controls);
}

static sw_command random_command(sw_random *random, sw_command_kind kind)
{
    sw_command command = sw_command_default(kind);
    SCRAMBLE_RANGE(random, command.tick, command.body);
    switch (kind) {
    case SW_COMMAND_SPAWN:
        fill_spawn(random, &command.as.spawn);
        break;
    case SW_COMMAND_FORCE:
    case SW_COMMAND_IMPULSE:
        SCRAMBLE_RANGE(random, command.as.push.linear, command.as.push.at);
        command.as.push.at_point = true;
        break;
    case SW_COMMAND_PLACE:
        SCRAMBLE_RANGE(random, command.as.place.position, command.as.place.spin);
        command.as.place.set =
            SW_PLACE_POSITION | SW_PLACE_ROTATION | SW_PLACE_VELOCITY | SW_PLACE_SPIN;
        command.as.place.teleport = true;
        break;
    case SW_COMMAND_MOTION:
        command.as.motion = SW_MOTION_DISABLED;
        break;
    case SW_COMMAND_GRAVITY_SCALE:
    case SW_COMMAND_MASS:
        scramble(random, &command.as.value, sizeof command.as.value);
        break;
    case SW_COMMAND_CONTROLS:
    case SW_COMMAND_BOARD:
    case SW_COMMAND_UNJOIN:
        scramble(random, &command.as, sizeof(uint64_t));
        break;
    case SW_COMMAND_JOIN:
        command.as.joint.kind = SW_JOINT_ROPE;
        SCRAMBLE_RANGE(random, command.as.joint.bodies, command.as.joint.breaking_force);
        command.as.joint.local = sw_random_below(random, 2 * SW_JOINT_LOCAL_AXIS);
        SCRAMBLE_RANGE(random, command.as.joint.stiffness, command.as.joint.motor_torque);
        break;
    case SW_COMMAND_WINCH:
        SCRAMBLE_RANGE(random, command.as.winch.joint, command.as.winch.force);
        break;
    case SW_COMMAND_MOTOR:
        SCRAMBLE_RANGE(random, command.as.motor.joint, command.as.motor.torque);
        break;
    case SW_COMMAND_HOLE:
        SCRAMBLE_RANGE(random, command.as.hole.at, command.as.hole.area);
        command.as.hole.local = sw_random_below(random, 2);
        snprintf(command.as.hole.interior, SW_NAME_SIZE, "hold");
        snprintf(command.as.hole.to, SW_NAME_SIZE, "outside");
        break;
    case SW_COMMAND_PATCH:
        SCRAMBLE_RANGE(random, command.as.patch.at, command.as.patch.radius);
        command.as.patch.local = sw_random_below(random, 2);
        break;
    case SW_COMMAND_CHANNELS:
        command.as.channels.count = (uint32_t)sw_random_below(random, SW_MAX_CHANNELS + 1);
        for (uint32_t i = 0; i < command.as.channels.count; i++) {
            command.as.channels.values[i] =
                i % 3 == 0 ? SW_CHANNEL_KEEP : (int32_t)sw_random_below(random, 99999) - 40000;
        }
        break;
    case SW_COMMAND_CHANGE_WATER:
        command.as.change.kind = SW_CHANGE_STORM;
        SCRAMBLE_RANGE(random, command.as.change.tick, command.as.change.over);
        snprintf(command.as.change.water, SW_NAME_SIZE, "ocean");
        snprintf(command.as.change.sea, SW_NAME_SIZE, "swell");
        SCRAMBLE_RANGE(random, command.as.change.speed, command.as.change.duration);
        break;
    case SW_COMMAND_REMOVE:
    case SW_COMMAND_DEFINE:
        break;
    default:
        snprintf(command.as.name, SW_NAME_SIZE, "name");
    }
    return command;
}

static void assert_survives(const sw_command *command)
{
    sw_writer writer = {0};
    sw_command decoded;
    ASSERT_OK(sw_command_encode(command, &writer, &error));
    ASSERT_OK(sw_command_decode(writer.bytes, writer.size, &decoded, &error));
    REQUIRE(memcmp(command, &decoded, sizeof decoded) == 0, "kind %d changed", command->kind);
    free(writer.bytes);
}

TEST(every_command_keeps_its_bits)
{
    sw_random random = {1};
    for (int i = 0; i < 100 * SW_COMMAND_CHANNELS; i++) {
        const sw_command command =
            random_command(&random, (sw_command_kind)(1 + i % SW_COMMAND_CHANNELS));
        assert_survives(&command);
    }
}

TEST(a_zero_is_not_taken_for_a_default)
{
    for (int kind = SW_COMMAND_SPAWN; kind <= SW_COMMAND_CHANNELS; kind++) {
        sw_command command = sw_command_default((sw_command_kind)kind);
        memset(&command.as, 0, sizeof command.as);
        command.as.place.set = kind == SW_COMMAND_PLACE ? SW_PLACE_ROTATION | SW_PLACE_SPIN : 0;
        assert_survives(&command);
    }
}

TEST(a_part_of_a_place_that_the_wire_lacks_is_refused)
{
    sw_command command = sw_command_default(SW_COMMAND_PLACE);
    command.as.place.set = SW_PLACE_POSITION | 16;
    ASSERT_FAILS(sw_command_encode(&command, &(sw_writer){0}, &error), SW_INVALID,
                 "set: 17 is out of range");
}

TEST(absent_fields_get_their_defaults)
{
    for (int kind = SW_COMMAND_SPAWN; kind <= SW_COMMAND_CHANNELS; kind++) {
        const sw_command expected = sw_command_default((sw_command_kind)kind);
        sw_command decoded;
        ASSERT_OK(sw_command_decode((uint8_t[]){0x08, (uint8_t)kind}, 2, &decoded, &error));
        ck_assert_mem_eq(&decoded, &expected, sizeof decoded);
    }
}

TEST(bad_commands_are_refused_by_name)
{
    sw_command command;
    const uint8_t one_number[] = {0x08, 4, 0x32, 6, 0x0A, 4, 0, 0, 0x80, 0x3F};
    ASSERT_FAILS(sw_command_decode(one_number, sizeof one_number, &command, &error), SW_MALFORMED,
                 "linear: too few");
    ASSERT_FAILS(sw_command_decode(one_number, sizeof one_number - 1, &command, &error),
                 SW_MALFORMED, "schema");
    ASSERT_FAILS(sw_command_decode((uint8_t[]){0x08, 99}, 2, &command, &error), SW_INVALID,
                 "99 is not a kind");
}

/* The golden packets were encoded by protoc, from the text beside them. */
static void assert_golden(const char *name, sw_writer *written)
{
    char path[64];
    snprintf(path, sizeof path, "proto/golden/%s.hex", name);
    uint8_t *text;
    size_t size;
    ASSERT_OK(sw_file_read(test_source_path(path), 4096, &text, &size, &error));
    uint8_t golden[1024];
    ck_assert_int_eq(sodium_hex2bin(golden, sizeof golden, (char *)text, size, " \n", &size, NULL),
                     0);
    ck_assert_uint_eq(written->size, size);
    ck_assert_mem_eq(written->bytes, golden, size);
    free(text);
    free(written->bytes);
    *written = (sw_writer){0};
}

TEST(requests_are_written_as_the_golden_packets)
{
    sw_writer writer = {0};
    sw_query query = sw_query_default(SW_QUERY_COLUMNS);
    query.when = SW_WHEN_TIME;
    query.time = (sw_time){594, 32768};
    query.numbers = (const double[]){0, 0, 12.5, -3};
    query.count = 2;
    snprintf(query.name, sizeof query.name, "ocean");
    ASSERT_OK(sw_query_write(&writer, 7, &query, 0, &error));
    assert_golden("client-query", &writer);

    sw_command command = sw_command_default(SW_COMMAND_SPAWN);
    command.tick = 600;
    command.as.spawn = (sw_spawn){.model = "crate",
                                  .name = "first",
                                  .position = {1, 2, -3},
                                  .rotation = {0, 0, 0, 1},
                                  .gravity_scale = 1,
                                  .controls = {{127, -64}}};
    sw_writer body = {0};
    ASSERT_OK(sw_command_encode(&command, &body, &error));
    ASSERT_OK(sw_message_wrap(&writer, 8, sw_pb_ClientMessage_command_tag,
                              (sw_span){body.bytes, body.size}, &error));
    assert_golden("client-spawn", &writer);
    free(body.bytes);
}

TEST(an_answer_is_written_as_the_golden_packet)
{
    sw_world *world = test_world("water: [{name: ocean, kind: ocean, level: 0}]");
    sw_sample samples[] = {{0.25, -INFINITY, {0, 1, 0}, {1.5f, 0, 0}, 1025, 1, 0, {0}},
                           {-0.5, -30, {0.6f, 0.8f, 0}, {0, -0.25f, 0}, 1025, 1, 0, {0}}};
    const sw_answer answer = {
        .kind = SW_QUERY_COLUMNS, .time = {594, 32768}, .items = samples, .count = 2};
    sw_writer writer = {0};
    ASSERT_OK(sw_answer_write(&writer, 7, &answer, sw_world_water(world), &error));
    assert_golden("server-answer", &writer);
    sw_world_destroy(world);
}

TEST(a_mark_leaves_the_snapshot_behind_it)
{
    const sw_settled cases[] = {{0, 0}, {9, 1ULL << 52}, {UINT64_MAX, UINT64_MAX}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        uint8_t bytes[SW_SETTLED_SIZE + 3] = {0};
        const size_t size = sw_settled_write(cases[i], bytes);
        sw_span packet = {bytes, size + 3};
        sw_settled settled;
        ASSERT_OK(sw_settled_read(&packet, &settled, &error));
        ck_assert(settled.item_count == cases[i].item_count && settled.tick == cases[i].tick);
        ck_assert(packet.bytes == bytes + size && packet.size == 3);
        ASSERT_FAILS(sw_settled_read(&(sw_span){bytes, size - 1}, &settled, &error), SW_MALFORMED,
                     "short");
    }
}
