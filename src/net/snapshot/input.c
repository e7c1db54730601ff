#include "net/snapshot/input.h"

#include "kernel/bounds.h"
#include "kernel/error.h"
#include "net/snapshot/bits.h"

enum { COUNT_ORDER = 0, TICK_ORDER = 1, CHANNELS_ORDER = 2, SEEN_ORDER = 4 };

static void put_controls(sw_bit_writer *writer, const sw_controls *controls)
{
    for (int axis = 0; axis < SW_AXIS_COUNT; axis++) {
        if (sw_put_flag(writer, controls->axes[axis] != 0)) {
            sw_put_bits(writer, (uint64_t)(controls->axes[axis] + SW_AXIS_FULL), 8);
        }
    }
}

static void get_controls(sw_bit_reader *reader, sw_controls *controls)
{
    for (int axis = 0; axis < SW_AXIS_COUNT; axis++) {
        const int value = sw_get_flag(reader) ? (int)sw_get_bits(reader, 8) - SW_AXIS_FULL : 0;
        reader->failed = reader->failed || value > SW_AXIS_FULL;
        controls->axes[axis] = (int8_t)(reader->failed ? 0 : value);
    }
}

static void put_changes(sw_bit_writer *writer, const sw_input *input)
{
    sw_put_code(writer, input->change_count, COUNT_ORDER);
    if (input->change_count == 0) {
        return;
    }
    sw_control_change last = {.tick = input->changes[0].tick};
    sw_put_bits(writer, input->first_change, 16);
    sw_put_wide(writer, last.tick);
    for (uint32_t i = 0; i < input->change_count; i++) {
        const sw_control_change *change = &input->changes[i];
        sw_put_code(writer, change->tick - last.tick, TICK_ORDER);
        if (sw_put_flag(writer, change->body != last.body)) {
            sw_put_wide(writer, change->body);
        }
        put_controls(writer, &change->controls);
        last = *change;
    }
}

static void get_changes(sw_bit_reader *reader, sw_input *input)
{
    input->change_count = (uint32_t)sw_get_code(reader, COUNT_ORDER, SW_MAX_CONTROL_CHANGES);
    if (input->change_count == 0) {
        return;
    }
    input->first_change = (uint16_t)sw_get_bits(reader, 16);
    sw_control_change change = {.tick = sw_get_wide(reader, SW_MAX_TICK)};
    for (uint32_t i = 0; i < input->change_count; i++) {
        change.tick += sw_get_code(reader, TICK_ORDER, SW_MAX_TICK - change.tick);
        if (sw_get_flag(reader)) {
            change.body = sw_get_wide(reader, SW_MAX_ID);
        }
        get_controls(reader, &change.controls);
        reader->failed = reader->failed || change.body == 0;
        input->changes[i] = change;
    }
}

bool sw_input_has_channels(const sw_input *input)
{
    uint64_t given = 0;
    for (uint32_t i = 0; i < input->change_count; i++) {
        given |= input->changes[i].channels.given;
    }
    return given != 0;
}

static void put_seen(sw_bit_writer *writer, const sw_control_change *change)
{
    if (sw_put_flag(writer, change->seen.tick != 0 && change->seen.tick <= change->tick)) {
        sw_put_code(writer, change->tick - change->seen.tick, SEEN_ORDER);
        sw_put_bits(writer, change->seen.fraction, 16);
    }
}

static void get_seen(sw_bit_reader *reader, sw_control_change *change)
{
    if (sw_get_flag(reader)) {
        change->seen.tick = change->tick - sw_get_code(reader, SEEN_ORDER, change->tick);
        change->seen.fraction = (uint16_t)sw_get_bits(reader, 16);
    }
}

/* They come last and only if there are any, so that other inputs are as in release 1.0. */
static void put_channels(sw_bit_writer *writer, const sw_input *input)
{
    if (!sw_input_has_channels(input)) {
        return;
    }
    uint16_t last[SW_MAX_CHANNELS] = {0};
    sw_put_flag(writer, true);
    for (uint32_t i = 0; i < input->change_count; i++) {
        const sw_channel_change *change = &input->changes[i].channels;
        const unsigned count = sw_bit_length(change->given);
        sw_put_code(writer, count, CHANNELS_ORDER);
        for (unsigned k = 0; k < count; k++) {
            if (sw_put_flag(writer, change->given >> k & 1) &&
                sw_put_flag(writer, change->values[k] != last[k])) {
                last[k] = change->values[k];
                sw_put_bits(writer, last[k], 16);
            }
        }
        if (count > 0) {
            put_seen(writer, &input->changes[i]);
        }
    }
}

static void get_channels(sw_bit_reader *reader, sw_input *input)
{
    if (input->change_count == 0 || reader->at == 8 * reader->size || !sw_get_flag(reader)) {
        return;
    }
    uint16_t last[SW_MAX_CHANNELS] = {0};
    for (uint32_t i = 0; i < input->change_count; i++) {
        sw_channel_change *change = &input->changes[i].channels;
        const uint64_t count = sw_get_code(reader, CHANNELS_ORDER, SW_MAX_CHANNELS);
        for (unsigned k = 0; k < count; k++) {
            if (sw_get_flag(reader)) {
                last[k] = sw_get_flag(reader) ? (uint16_t)sw_get_bits(reader, 16) : last[k];
                change->given |= 1ULL << k;
                change->values[k] = last[k];
            }
        }
        if (count > 0) {
            get_seen(reader, &input->changes[i]);
        }
    }
}

static void put_front(sw_bit_writer *writer, const sw_input *input)
{
    sw_put_bits(writer, input->sequence, 16);
    if (sw_put_flag(writer, input->acknowledges)) {
        sw_put_bits(writer, input->newest, 16);
        sw_put_bits(writer, input->earlier, SW_ACK_WINDOW);
        sw_put_wide(writer, input->seen.tick);
        sw_put_bits(writer, input->seen.fraction >> 8, 8);
    }
    if (sw_put_flag(writer, input->looks)) {
        sw_put_signed_wide(writer, input->viewpoint[0]);
        sw_put_signed_wide(writer, input->viewpoint[1]);
    }
    sw_put_code(writer, input->mismatch_count, COUNT_ORDER);
    for (uint32_t i = 0; i < input->mismatch_count; i++) {
        sw_put_bits(writer, input->mismatches[i].slot, SW_SLOT_BITS);
        sw_put_wide(writer, input->mismatches[i].tick);
    }
}

size_t sw_input_encode(const sw_input *input, uint8_t datagram[SW_MIN_DATAGRAM])
{
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, SW_MIN_DATAGRAM);
    put_front(&writer, input);
    const size_t start = writer.at;
    sw_input rest = *input;
    for (;;) {
        put_changes(&writer, &rest);
        put_channels(&writer, &rest);
        if (sw_bit_writer_fitted(&writer, start)) {
            return sw_bit_writer_finish(&writer, datagram);
        }
        SW_ASSERT(rest.change_count > 0); /* without changes it always fits */
        rest.first_change++;
        memmove(rest.changes, rest.changes + 1, --rest.change_count * sizeof *rest.changes);
    }
}

sw_status sw_input_decode(const uint8_t *datagram, size_t size, sw_input *input, sw_error *error)
{
    sw_bit_reader reader = {.bytes = datagram, .size = size};
    *input = (sw_input){.sequence = (uint16_t)sw_get_bits(&reader, 16)};
    input->acknowledges = sw_get_flag(&reader);
    if (input->acknowledges) {
        input->newest = (uint16_t)sw_get_bits(&reader, 16);
        input->earlier = (uint32_t)sw_get_bits(&reader, SW_ACK_WINDOW);
        input->seen.tick = sw_get_wide(&reader, SW_MAX_TICK);
        input->seen.fraction = (uint16_t)(sw_get_bits(&reader, 8) << 8);
    }
    input->looks = sw_get_flag(&reader);
    for (int i = 0; input->looks && i < 2; i++) {
        input->viewpoint[i] = (int32_t)sw_get_signed_wide(&reader, (uint64_t)SW_MAX_DISTANCE);
    }
    input->mismatch_count = (uint32_t)sw_get_code(&reader, COUNT_ORDER, SW_MAX_MISMATCH_REPORTS);
    for (uint32_t i = 0; i < input->mismatch_count; i++) {
        input->mismatches[i].slot = (uint32_t)sw_get_bits(&reader, SW_SLOT_BITS);
        input->mismatches[i].tick = sw_get_wide(&reader, SW_MAX_TICK);
    }
    get_changes(&reader, input);
    get_channels(&reader, input);
    if (!sw_bit_reader_done(&reader)) {
        return sw_fail(error, SW_MALFORMED, "an input of %zu bytes is malformed at bit %zu", size,
                       reader.at);
    }
    return SW_OK;
}
