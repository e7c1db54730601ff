#include "tests/body/tank.h"

static sw_body_state busy_state(void)
{
    return (sw_body_state){
        .model = 0x1122334455667788,
        .position = {1e5, -2, 3},
        .rotation = {0.5F, 0.5F, -0.5F, 0.5F},
        .velocity = {1, 2, 3},
        .spin = {-0.0F, 5, 6},
        .controls = {{1, -127, 3, 4, 5, 6, 7, 8}},
        .carrier = 99,
        .deck_position = {7, 8, 9},
        .deck_rotation = {0, 1, 0, 0},
        .mass = 80,
        .water = 3,
        .motion = SW_MOTION_KINEMATIC,
        .mode = SW_MODE_SWIMMING,
        .wet = 1,
    };
}

static bool unpacks(const uint8_t *bytes, size_t size, sw_body_state *state)
{
    sw_reader reader = {.bytes = bytes, .size = size};
    reader.failed |= sw_state_unpack(&reader, state) != 0;
    return !reader.failed && reader.at == size;
}

TEST(state_survives_packing_and_no_part_of_it_does)
{
    const sw_body_state state = busy_state();
    uint8_t bytes[SW_STATE_MAX_BYTES];
    const size_t size = sw_state_pack(&state, bytes);
    sw_body_state read;
    ck_assert(unpacks(bytes, size, &read) && memcmp(&read, &state, sizeof read) == 0);
    for (size_t cut = 0; cut < size; cut++) {
        ck_assert(!unpacks(bytes, cut, &read));
    }
}

TEST(plain_state_packs_to_its_motion_and_model_in_little_endian)
{
    sw_body_state state = sw_state_default(0x0102);
    state.position[0] = 1.0;
    uint8_t bytes[SW_STATE_MAX_BYTES];
    ck_assert_uint_eq(sw_state_pack(&state, bytes), SW_STATE_MOTION_BYTES + 10);
    ck_assert_mem_eq(bytes, "\0\0\0\0\0\0\xF0\x3F", 8);
    ck_assert_mem_eq(bytes + SW_STATE_MOTION_BYTES, "\2\1\0\0\0\0\0\0\0\0", 10);
}

TEST(bad_states_are_refused_by_name)
{
    sw_body_state states[6];
    for (int i = 0; i < 6; i++) {
        states[i] = busy_state();
    }
    states[0].velocity[2] = NAN;
    states[1].position[0] = 2e6;
    states[2].rotation[3] = 0;
    states[3].mass = -1;
    states[4].motion = 4;
    states[5].deck_rotation[1] = 0;
    static const char *const named[] = {"velocity", "position", "rotation",
                                        "mass",     "motion",   "deck_rotation"};
    for (int i = 0; i < 6; i++) {
        ASSERT_FAILS(sw_state_check(&states[i], &error), i == 1 ? SW_LIMIT : SW_INVALID, named[i]);
        uint8_t bytes[SW_STATE_MAX_BYTES];
        ck_assert(!unpacks(bytes, sw_state_pack(&states[i], bytes), &states[i]));
    }
}

TEST(difference_names_the_field_and_both_values)
{
    const sw_body_state a = busy_state();
    sw_body_state b = a;
    sw_state_difference difference;
    ck_assert(!sw_state_differ(&a, &b, &difference));
    b.controls.axes[1] = 5;
    ck_assert(sw_state_differ(&a, &b, &difference));
    ck_assert_str_eq(difference.values[0], "-127");
    b.velocity[1] = nextafterf(2, 3);
    ck_assert(sw_state_differ(&a, &b, &difference));
    ck_assert_str_eq(difference.field, "velocity[1]");
    ck_assert_str_eq(difference.values[1], "2.00000024");
}
