/* The last minute of a server's load, in half seconds, for the page's graphs. */
#include "inspector/history.h"

void sw_load_history_add(sw_load_history *history, const sw_inspector_load *load,
                         uint32_t tick_rate)
{
    history->clients = load->clients;
    history->total_ns += load->tick_ns;
    history->worst_ns = load->tick_ns > history->worst_ns ? load->tick_ns : history->worst_ns;
    if (++history->ticks < tick_rate / 2) {
        return;
    }
    const float per_second = (float)tick_rate / (float)history->ticks;
    float *point = history->points[history->point_count++ % SW_LOAD_POINTS];
    point[0] = 1e-6f * (float)history->total_ns / (float)history->ticks;
    point[1] = 1e-6f * (float)history->worst_ns;
    point[2] = per_second * (float)(load->bytes_sent - history->sent_before);
    point[3] = per_second * (float)(load->bytes_received - history->received_before);
    history->ticks = 0;
    history->total_ns = history->worst_ns = 0;
    history->sent_before = load->bytes_sent;
    history->received_before = load->bytes_received;
}

void sw_load_history_write(const sw_load_history *history, sw_writer *packet)
{
    const uint64_t end = history->point_count;
    const uint64_t count = end < SW_LOAD_POINTS ? end : SW_LOAD_POINTS;
    sw_write_uint(packet, count, 4);
    for (uint64_t i = end - count; i < end; i++) {
        sw_write_f32s(packet, history->points[i % SW_LOAD_POINTS], 4);
    }
}
