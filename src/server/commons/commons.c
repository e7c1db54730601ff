/* An entry is its format and its kind, a byte each. A batch goes on with its node, its serial and
 * its proposals, and a whole state with the number of the entry before it and that state. */
#include "server/commons/commons.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/error.h"
#include "replay/file/format.h"
#include "server/cluster/wire.h"

/* The log is compacted when what follows its whole state is larger than that by this much. */
#define SLACK_BYTES (256U << 10)
#define ENTRY_CHARGE 128 /* bytes that the store adds to each */

enum { BATCH = 1, WHOLE = 2 };

void sw_commons_open(sw_commons *commons, sw_broker *broker, uint64_t node, sw_log_sink log)
{
    *commons = (sw_commons){.broker = broker, .node = node, .log = log, .open.serial = 1};
    broker->follow(broker, SW_COMMONS_LOG);
}

void sw_commons_free(sw_commons *commons)
{
    sw_agreed_free(&commons->agreed);
    free(commons->news.at);
    free(commons->open.bytes.bytes);
    free(commons->sent.bytes.bytes);
}

uint64_t sw_commons_propose(sw_commons *commons, const sw_amendment *amendment)
{
    sw_batch *open = &commons->open;
    if (open->bytes.size == 0) {
        sw_write_uint(&open->bytes, SW_CLUSTER_FORMAT, 1);
        sw_write_uint(&open->bytes, BATCH, 1);
        sw_write_varint(&open->bytes, commons->node);
        sw_write_varint(&open->bytes, open->serial);
        open->tick = amendment->tick;
    }
    sw_amendment_write(amendment, &open->bytes);
    return open->serial;
}

/* It holds only if no entry has come between. While it is due no node appends anything else, so one
 * of them soon wins. */
static bool append_whole(sw_commons *commons, const sw_rights *kept)
{
    sw_writer whole = {0};
    sw_write_uint(&whole, SW_CLUSTER_FORMAT, 1);
    sw_write_uint(&whole, WHOLE, 1);
    sw_write_varint(&whole, commons->last_number);
    sw_agreed_write(&commons->agreed, kept, &whole);
    commons->compacting = !whole.failed;
    if (commons->compacting) {
        commons->broker->append(commons->broker, SW_COMMONS_LOG, commons->last_number,
                                SW_ENTRY_WHOLE, (sw_span){whole.bytes, whole.size});
        commons->bytes_stored += whole.size;
    }
    free(whole.bytes);
    return commons->compacting;
}

void sw_commons_flush(sw_commons *commons, const sw_rights *kept)
{
    if (!commons->ready || commons->compacting || commons->sent.bytes.size > 0 ||
        commons->open.bytes.size == 0 || commons->open.bytes.failed) {
        return;
    }
    if (commons->later_bytes > commons->whole_bytes + SLACK_BYTES && append_whole(commons, kept)) {
        return;
    }
    const sw_batch batch = commons->open;
    commons->open = (sw_batch){.bytes = commons->sent.bytes, .serial = batch.serial + 1};
    commons->sent = batch;
    commons->bytes_stored += batch.bytes.size;
    commons->broker->append(commons->broker, SW_COMMONS_LOG, SW_AFTER_ANY, SW_ENTRY_LASTING,
                            (sw_span){batch.bytes.bytes, batch.bytes.size});
}

uint64_t sw_commons_durable_tick(const sw_commons *commons)
{
    const sw_batch *oldest = commons->sent.bytes.size > 0 ? &commons->sent : &commons->open;
    return oldest->bytes.size == 0 ? UINT64_MAX : oldest->tick - (oldest->tick > 0);
}

static sw_status take_batch(sw_commons *commons, sw_reader *reader, sw_error *error)
{
    const uint64_t node = sw_read_varint(reader), serial = sw_read_varint(reader);
    if (node == commons->node && serial < commons->open.serial) {
        commons->heard_serial = serial;
    }
    commons->later_bytes += reader->size + ENTRY_CHARGE;
    while (sw_reader_has_more(reader)) {
        sw_amendment amendment;
        SW_TRY(sw_amendment_read(reader, &amendment, error));
        SW_TRY(sw_agreed_apply(&commons->agreed, node, &amendment, &commons->news, error));
    }
    return SW_OK;
}

/* Makes news of each visit in `from` that `to` lacks. */
static bool tell_of_visits(sw_commons *commons, const sw_agreed *from, const sw_agreed *to,
                           sw_rights_kind kind)
{
    for (const sw_visit *visit = from->visits; visit; visit = visit->hh.next) {
        sw_visit *same = sw_agreed_visit(to, visit->client);
        const sw_news item = {sw_visit_entry(visit, kind, SW_OK), 0, visit->announcer};
        if (same && kind == SW_RIGHTS_LEFT) {
            same->adrift = same->connection == visit->connection ? visit->adrift : 0;
        } else if (!same && !SW_LIST_PUSH(commons->news, item)) {
            return false;
        }
    }
    return true;
}

static sw_status take_whole(sw_commons *commons, sw_reader *reader, sw_error *error)
{
    const bool skipped = sw_read_varint(reader) != commons->last_number;
    sw_agreed whole = {0}, *old = &commons->agreed;
    sw_status status = sw_agreed_read(&whole, reader, error);
    if (status == SW_OK && !(tell_of_visits(commons, old, &whole, SW_RIGHTS_LEFT) &&
                             tell_of_visits(commons, &whole, old, SW_RIGHTS_JOINED))) {
        status = sw_fail_memory(error);
    }
    if (status != SW_OK) {
        sw_agreed_free(&whole);
        return status;
    }
    if (!skipped) { /* the same values, with the changes that the server has yet to take */
        sw_values_free(&whole.values);
        whole.values = old->values;
        old->values = (sw_values){0};
    }
    whole.visits_serial = old->visits_serial + 1;
    sw_agreed_free(old);
    *old = whole;
    commons->skipped |= skipped;
    commons->whole_bytes = reader->size;
    commons->later_bytes = 0;
    return SW_OK;
}

/* A damaged entry holds as far as it can be read, for every node alike. */
static sw_status take_entry(sw_commons *commons, const sw_heard *heard, sw_error *error)
{
    sw_reader reader = {.bytes = heard->bytes.bytes, .size = heard->bytes.size};
    const uint64_t format = sw_read_uint(&reader, 1), kind = sw_read_uint(&reader, 1);
    if (format > SW_CLUSTER_FORMAT) { /* to pass it over, and then compact, would lose it */
        return sw_fail(error, SW_VERSION,
                       "the log \"" SW_COMMONS_LOG "\" has format %" PRIu64 ", and this seawayd "
                       "reads %d; run the release that the cluster was upgraded to",
                       format, SW_CLUSTER_FORMAT);
    }
    sw_error why;
    const sw_status status = kind == BATCH ? take_batch(commons, &reader, &why)
                             : kind == WHOLE
                                 ? take_whole(commons, &reader, &why)
                                 : sw_fail(&why, SW_MALFORMED, "it is of no known kind");
    commons->last_number = heard->number;
    if (status == SW_NO_MEMORY) {
        return sw_fail_memory(error);
    }
    if (status != SW_OK) {
        sw_log_to(&commons->log, SW_LOG_WARNING, "commons_damaged",
                  "entry %" PRIu64 " of the log \"" SW_COMMONS_LOG "\" is passed over: %s",
                  heard->number, why.message);
    }
    if (!commons->watched) {
        commons->news.count = 0;
        sw_values_forget_changes(&commons->agreed.values);
    }
    return SW_OK;
}

static void take_outcome(sw_commons *commons, const sw_heard *heard)
{
    if (commons->compacting) {
        commons->compacting = false;
        commons->later_bytes =
            heard->kind == SW_HEARD_APPENDED && heard->number > commons->last_number
                ? 0
                : commons->later_bytes;
    } else if (heard->kind == SW_HEARD_APPENDED) {
        commons->stored_serial = commons->sent.serial;
        commons->stored_number = heard->number;
        commons->sent.bytes.size = 0;
    }
}

sw_status sw_commons_hear(sw_commons *commons, const sw_heard *heard, sw_error *error)
{
    if (heard->kind == SW_HEARD_ENTRY) {
        SW_TRY(take_entry(commons, heard, error));
    } else if (heard->kind == SW_HEARD_END) {
        commons->ready = true;
    } else if (heard->kind == SW_HEARD_APPENDED || heard->kind == SW_HEARD_OVERTAKEN) {
        take_outcome(commons, heard);
    }
    /* It may have been dropped unheard, and be in a whole state. */
    if (commons->stored_number <= commons->last_number &&
        commons->heard_serial < commons->stored_serial) {
        commons->heard_serial = commons->stored_serial;
    }
    if (!commons->watched) {
        sw_commons_flush(commons, NULL);
    }
    return commons->open.bytes.failed ? sw_fail_memory(error) : SW_OK;
}
