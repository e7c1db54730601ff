#include "client/inbox.h"

#include <stdio.h>

/* Its data follows it. */
typedef struct entry {
    sw_inbox_receipt receipt;
    sw_event event;
    sw_event_detail detail;
    char name[SW_NAME_SIZE];
} entry;

static size_t size_with(size_t data_size)
{
    return sizeof(entry) + (data_size + _Alignof(entry) - 1) / _Alignof(entry) * _Alignof(entry);
}

static entry *entry_at(const sw_inbox *inbox, size_t offset)
{
    return (entry *)(void *)(inbox->queue.bytes + offset);
}

bool sw_inbox_add(sw_inbox *inbox, const sw_event *event, sw_feed_cursor after)
{
    sw_writer *queue = &inbox->queue;
    if (inbox->first > queue->size / 2) {
        queue->size = sw_inbox_bytes(inbox);
        memmove(queue->bytes, queue->bytes + inbox->first, queue->size);
        inbox->last -= inbox->first;
        inbox->first = 0;
    }
    const sw_event_detail detail = event->detail ? *event->detail : (sw_event_detail){0};
    const size_t offset = queue->size;
    queue->failed = false;
    if (!sw_write_space(queue, size_with(detail.data_size))) {
        return false;
    }
    entry *added = entry_at(inbox, offset);
    *added = (entry){{after, 0}, *event, detail, ""};
    snprintf(added->name, sizeof added->name, "%s", detail.name ? detail.name : "");
    if (detail.data_size > 0) {
        memcpy(added + 1, detail.data, detail.data_size);
    }
    inbox->last = offset;
    return true;
}

sw_inbox_receipt *sw_inbox_last_receipt(sw_inbox *inbox)
{
    return sw_inbox_bytes(inbox) > 0 ? &entry_at(inbox, inbox->last)->receipt : NULL;
}

bool sw_inbox_take(sw_inbox *inbox, sw_event *event, sw_inbox_receipt *receipt)
{
    if (sw_inbox_bytes(inbox) == 0) {
        return false;
    }
    const entry *oldest = entry_at(inbox, inbox->first);
    const size_t data_size = oldest->detail.data_size;
    inbox->first += size_with(data_size);
    inbox->detail = oldest->detail;
    inbox->detail.name = memcpy(inbox->name, oldest->name, SW_NAME_SIZE);
    inbox->detail.data = memcpy(inbox->data, oldest + 1, data_size);
    inbox->data[data_size] = '\0';
    *event = oldest->event;
    event->detail = event->detail ? &inbox->detail : NULL;
    *receipt = oldest->receipt;
    return true;
}
