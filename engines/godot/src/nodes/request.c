/* SeawayRequest, and the replies that finish it. */
#include <string.h>

#include "kernel/text.h"
#include "nodes/client.h"
#include "nodes/records.h"

typedef struct request {
    gd_instance instance;
    char what[SW_NAME_SIZE];
    sw_query_kind kind; /* 0 unless it is a query */
    bool done;
    sw_reply reply; /* without its answers */
    gd_value answers;
} request;

static void emit_refused(GDExtensionObjectPtr client, const char *what, const sw_error *error)
{
    gd_emit(client, "refused", gd_text(sw_status_name(error->status)),
            gd_format("%s: %s", what, error->message));
}

static void refuse(GDExtensionObjectPtr client, const char *what, const sw_error *error)
{
    gd_error("SeawayClient: %s: %s", what, error->message);
    emit_refused(client, what, error);
}

/* Controls are refused again every second for as long as they are sent, and are logged once. */
static void refuse_unasked(sw_client_node *node, const sw_error *error)
{
    const bool repeats = strcmp(node->refusal.message, error->message) == 0;
    node->refusal = *error;
    (repeats ? emit_refused : refuse)(node->instance.object, "the server refuses", error);
}

static void finish(gd_value object, const sw_reply *reply, GDExtensionObjectPtr client, sw_v3 shift)
{
    request *self = gd_instance_of(object, &sw_request_class);
    self->done = true;
    self->reply = *reply;
    self->reply.answers = NULL;
    sw_text_mend(self->reply.error.message);
    if (self->kind && reply->error.status == SW_OK) {
        const sw_schema *schema = sw_engine_answer_schema(sw_query_type_of(self->kind));
        const gd_value answers = gd_empty(GD_TYPE(ARRAY));
        for (size_t i = 0; i < reply->count; i++) {
            gd_call(answers, "append",
                    sw_record(schema, (const char *)reply->answers + i * schema->size, shift));
        }
        gd_keep(&self->answers, answers);
    }
    if (client && reply->error.status != SW_OK &&
        !gd_to_bool(gd_call(object, "get_signal_connection_list", gd_name("finished")))) {
        refuse(client, self->what, &reply->error);
    }
    gd_emit(self->instance.object, "finished", object);
}

/* Nothing finishes in the call that begins it, since the script has yet to wait for it. */
gd_value sw_request_begin(sw_client_node *node, const char *what, const sw_query *query,
                          uint64_t ticket, const sw_error *error)
{
    const gd_value object = gd_new(sw_request_class.name);
    request *self = gd_instance_of(object, &sw_request_class);
    if (!self) {
        return GD_NULL;
    }
    gd_to_text(gd_format("%s", what), self->what, sizeof self->what);
    self->kind = query ? query->kind : 0;
    self->reply.error = *error;
    if (error->status == SW_OK && ticket != 0) {
        if (SW_LIST_PUSH(node->pending, (sw_pending){.ticket = ticket})) {
            gd_keep(&node->pending.at[node->pending.count - 1].request, object);
            return object;
        }
        (void)sw_fail_memory(&self->reply.error);
    }
    self->done = true;
    if (self->reply.error.status != SW_OK) {
        sw_text_mend(self->reply.error.message);
        refuse(node->instance.object, what, &self->reply.error);
    }
    gd_call(object, "call_deferred", gd_name("emit_signal"), gd_name("finished"), object);
    return object;
}

/* Null if no request has that ticket. Replies mostly come in order. */
static gd_value take_pending(sw_client_node *node, uint64_t ticket)
{
    SW_LIST_EACH (sw_pending, pending, node->pending) {
        if (pending->ticket == ticket) {
            const gd_value object = gd_own(pending->request);
            const sw_pending *end = node->pending.at + --node->pending.count;
            memmove(pending, pending + 1, (size_t)(end - pending) * sizeof *pending);
            return object;
        }
    }
    return GD_NULL;
}

void sw_requests_take_replies(sw_client_node *node)
{
    for (sw_reply reply; sw_client_next_reply(node->client, &reply);) {
        const gd_value object = take_pending(node, reply.ticket);
        if (gd_to_object(object)) {
            finish(object, &reply, node->instance.object, node->shift);
        } else if (reply.error.status != SW_OK) {
            refuse_unasked(node, &reply.error);
        }
    }
}

void sw_requests_abandon(sw_client_node *node)
{
    const sw_reply reply = {.error = {SW_SHUTDOWN, "the client has left the server"}};
    SW_LIST_EACH (const sw_pending, pending, node->pending) {
        finish(gd_own(pending->request), &reply, NULL, node->shift);
    }
    node->pending.count = 0;
}

static void create(void *self)
{
    gd_keep(&((request *)self)->answers, gd_empty(GD_TYPE(ARRAY)));
}

static void destroy(void *self)
{
    gd_keep(&((request *)self)->answers, GD_NULL);
}

GD_GETTER(request, done, gd_bool(self->done))
GD_GETTER(request, ok, gd_bool(self->done && self->reply.error.status == SW_OK))
GD_GETTER(request, status,
          gd_text(sw_status_name(self->done ? self->reply.error.status : SW_NOT_READY)))
GD_GETTER(request, error,
          gd_text(self->reply.error.status == SW_OK ? "" : self->reply.error.message))
GD_GETTER(request, tick, gd_float(sw_engine_ticks(self->reply.time)))
GD_GETTER(request, id, gd_int((int64_t)self->reply.id))
GD_GETTER(request, answers, self->answers)
GD_GETTER(request, provisional, gd_bool(self->reply.provisional))

static const gd_property properties[] = {
    {GD_READ(done, BOOL), .help = "Whether it has finished."},
    {GD_READ(ok, BOOL), .help = "Whether it has finished, and all went well."},
    {GD_READ(status, STRING),
     .help = "[code]ok[/code], or a word such as [code]forbidden[/code] for why it failed."},
    {GD_READ(error, STRING), .help = "Why it failed, as a sentence, or empty."},
    {GD_READ(tick, FLOAT), .help = "When it took effect, or the time that it was answered for."},
    {GD_READ(id, INT), .help = "The body or joint that a command made."},
    {GD_READ(answers, ARRAY), .help = "A query's answers."},
    {GD_READ(provisional, BOOL), .help = "Their time is not settled, so they may yet change."},
    {.slot = {0}}};

static const gd_signal signals[] = {
    {"finished",
     {{GD_SLOT("request", OBJECT), .of = "SeawayRequest"}},
     "It comes once, whatever happens, and never within the call that made the request."},
    {0}};

const gd_class sw_request_class = {
    "SeawayRequest",
    "RefCounted",
    sizeof(request),
    .brief = "A message, query or command on its way to a Seaway server.",
    .help = "[codeblock]\nvar shot: SeawayRequest = await client.shoot(muzzle, target).finished\n"
            "if shot.ok:\n\tprint(shot.answers[0].kind)\n[/codeblock]\n"
            "It need not be kept. A failure that nothing waits for is "
            "[signal SeawayClient.refused].",
    .properties = properties,
    .signals = signals,
    .create = create,
    .destroy = destroy};
