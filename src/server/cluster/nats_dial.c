#include "server/cluster/nats_dial.h"

#include <jansson.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>

#include "content/file.h"
#include "kernel/text.h"

enum {
    CONNECT_MS = 3000,
    PING_MS = 250,
    MOST_PINGS_UNANSWERED = 5,
    WRITE_MS = 1500,
    MOST_FILE_BYTES = 1 << 20
};

#define NO_THREAD "no thread can be started to reach the broker"

typedef struct attempt {
    sw_nats_settings settings;
    size_t url;
    sw_mailbox *mailbox;
    int kind;
    natsOptions *options;
    bool signs; /* with the key in a .creds file */
    natsConnection *connection;
    sw_error error;
} attempt;

/* What libnats last said on this thread, without the place in its source. */
static const char *last_words(natsStatus status)
{
    const char *words = nats_GetLastError(NULL);
    const char *after_place = words ? strstr(words, "): ") : NULL;
    return after_place ? after_place + 3 : natsStatus_GetText(status);
}

/* Files are read at each attempt, so that they may be renewed under a running node. */
static sw_status read_file(const char *path, char **text, sw_error *error)
{
    size_t size;
    const sw_status status = sw_file_read(path, MOST_FILE_BYTES, (uint8_t **)text, &size, error);
    return status == SW_OK ? SW_OK : SW_INVALID;
}

static sw_status use_credentials(attempt *tried)
{
    natsOptions *options = tried->options;
    const char *path = tried->settings.credentials;
    sw_error *error = &tried->error;
    char *text = NULL;
    SW_TRY(read_file(path, &text, error));
    const size_t size = strlen(text), line = strcspn(text, "\r\n");
    natsStatus status = NATS_INVALID_ARG;
    tried->signs = strstr(text, "BEGIN NATS USER JWT");
    if (tried->signs) {
        status = natsOptions_SetUserCredentialsFromFiles(options, path, NULL);
    } else if (line > 0 && line + strspn(text + line, "\r\n") == size) {
        text[line] = '\0';
        char *colon = strchr(text, ':');
        if (colon) {
            *colon = '\0';
        }
        status = colon ? natsOptions_SetUserInfo(options, text, colon + 1)
                       : natsOptions_SetToken(options, text);
    }
    sodium_memzero(text, size);
    free(text);
    if (status != NATS_OK) {
        return sw_fail(
            error, SW_INVALID,
            "%s: this is neither a .creds file nor one line with USER:PASSWORD or a token", path);
    }
    return SW_OK;
}

static sw_status use_tls(natsOptions *options, const sw_nats_settings *settings, sw_error *error)
{
    const char *paths[] = {settings->ca, settings->certificate, settings->key};
    for (size_t i = 0; i < SW_COUNT(paths); i++) {
        char *text = NULL;
        SW_TRY(*paths[i] ? read_file(paths[i], &text, error) : SW_OK);
        free(text);
    }
    natsStatus status = natsOptions_SetSecure(options, true);
    if (status == NATS_OK && *settings->ca) {
        status = natsOptions_LoadCATrustedCertificates(options, settings->ca);
    }
    if (status == NATS_OK && *settings->certificate) {
        status = natsOptions_LoadCertificatesChain(options, settings->certificate, settings->key);
    }
    return status == NATS_OK
               ? SW_OK
               : sw_fail(error, SW_INVALID, "TLS needs sound PEM files: %s", last_words(status));
}

static sw_status set_options(natsOptions *options, const sw_nats_settings *settings, size_t url,
                             sw_error *error)
{
    natsOptions_SetURL(options, settings->urls[url]);
    char inbox[SW_NAME_SIZE + 8];
    snprintf(inbox, sizeof inbox, "%s.inbox", settings->cluster);
    natsOptions_SetCustomInboxPrefix(options, inbox);
    natsOptions_SetName(options, "seawayd");
    natsOptions_SetTimeout(options, CONNECT_MS);
    natsOptions_SetPingInterval(options, PING_MS);
    natsOptions_SetMaxPingsOut(options, MOST_PINGS_UNANSWERED);
    natsOptions_SetWriteDeadline(options, WRITE_MS);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetNoEcho(options, true);
    /* One thread delivers for all subscriptions, which keeps a sender's order across topics. */
    natsOptions_UseGlobalMessageDelivery(options, true);
    /* libnats would send stale messages after a gap, and give up once credentials are refused. */
    natsOptions_SetAllowReconnect(options, false);
    natsOptions_SetIgnoreDiscoveredServers(options, true);
    return sw_nats_uses_tls(settings, url) ? use_tls(options, settings, error) : SW_OK;
}

static sw_status explain(natsStatus status, const sw_nats_settings *settings, size_t url,
                         sw_error *error)
{
    const char *address = sw_nats_address(settings, url), *words = last_words(status);
    if (status == NATS_CONNECTION_AUTH_FAILED) {
        return sw_fail(error, SW_INVALID, "the broker at %s %s (%s)", address,
                       *settings->credentials || strchr(settings->urls[url], '@')
                           ? "refuses these credentials"
                           : "needs credentials",
                       words);
    }
    if (status == NATS_SECURE_CONNECTION_WANTED) {
        return sw_fail(error, SW_INVALID,
                       "the broker at %s does not require TLS, as this node does", address);
    }
    if (status == NATS_SSL_ERROR && strstr(words, "cert=")) {
        return sw_fail(error, SW_INVALID,
                       "the certificate of the broker at %s is not trusted; check the CA and the "
                       "host's name (%s)",
                       address, words);
    }
    /* In TLS 1.3 a client's certificate is refused after the handshake, and libnats loses why. */
    const bool greeted = strstr(words, "Expected 'PONG'");
    if (strstr(words, "alert") || strstr(words, "SSL_") ||
        (greeted && sw_nats_uses_tls(settings, url))) {
        return sw_fail(error, SW_INVALID, "the broker at %s broke off TLS; it probably %s", address,
                       *settings->certificate ? "refuses this node's certificate"
                                              : "needs a certificate from this node");
    }
    if (status == NATS_PROTOCOL_ERROR && !greeted) {
        return sw_fail(error, SW_INVALID, "what answers at %s is not a NATS server", address);
    }
    if (status == NATS_NO_SERVER) {
        return sw_fail(error, SW_IO, "no broker answers at %s; is nats-server running there?",
                       address);
    }
    return sw_fail(error, SW_IO, "no broker answers at %s (%s)", address, words);
}

/* Makes the cluster's first stream, to learn whether it may have any. Other faults may pass, and
 * are told when a log meets them. */
static sw_status check_jetstream(natsConnection *connection, const sw_nats_settings *settings,
                                 const char *address, sw_error *error)
{
    const char *cluster = settings->cluster;
    char subject[128], config[384];
    snprintf(subject, sizeof subject, "$JS.API.STREAM.CREATE." SW_RECEIPTS_STREAM, cluster);
    snprintf(config, sizeof config, SW_RECEIPTS_CONFIG, cluster, cluster, settings->replicas);
    natsMsg *reply = NULL;
    const natsStatus status =
        natsConnection_RequestString(&reply, connection, subject, config, 500);
    json_t *answer = status != NATS_OK ? NULL
                                       : json_loadb(natsMsg_GetData(reply),
                                                    (size_t)natsMsg_GetDataLength(reply), 0, NULL);
    const json_int_t code =
        json_integer_value(json_object_get(json_object_get(answer, "error"), "err_code"));
    json_decref(answer);
    natsMsg_Destroy(reply);
    if (status == NATS_NO_RESPONDERS || code == JSNotEnabledErr) {
        return sw_fail(error, SW_INVALID,
                       "the broker at %s has no JetStream for this account; start nats-server with "
                       "--jetstream",
                       address);
    }
    if (code == JSNotEnabledForAccountErr) {
        return sw_fail(error, SW_INVALID, "the broker at %s has no JetStream for this account",
                       address);
    }
    if (code == JSStreamReplicasNotSupportedErr) {
        return sw_fail(error, SW_INVALID,
                       "the broker at %s stands alone, so it cannot keep %u replicas", address,
                       settings->replicas);
    }
    const char *words = "";
    if (natsConnection_GetLastError(connection, &words) == NATS_NOT_PERMITTED) {
        return sw_fail(error, SW_INVALID, "the broker at %s forbids what a node needs (%s)",
                       address, words);
    }
    return SW_OK;
}

static void *connect_now(void *user)
{
    attempt *tried = user;
    /* libnats 3.4 leaves out a signature that starts with a zero byte, as one in 256 does. */
    natsStatus status = NATS_CONNECTION_AUTH_FAILED;
    for (int left = tried->signs ? 4 : 1; left > 0 && status == NATS_CONNECTION_AUTH_FAILED;
         left--) {
        status = natsConnection_Connect(&tried->connection, tried->options);
    }
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    if (status != NATS_OK) {
        explain(status, &tried->settings, tried->url, &tried->error);
    }
    return NULL;
}

/* If the link dies after the broker's greeting, libnats 3.4 waits for ever in a TLS handshake, or
 * spins for ever and fills memory. To cancel it costs only a socket. */
static sw_status connect_in_time(attempt *tried)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec += CONNECT_MS / 1000 + 1;
    pthread_t thread;
    if (pthread_create(&thread, NULL, connect_now, tried) != 0) {
        return sw_fail(&tried->error, SW_IO, NO_THREAD);
    }
    if (pthread_timedjoin_np(thread, NULL, &end) != 0) {
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
    if (!tried->connection && tried->error.status == SW_OK) {
        return sw_fail(&tried->error, SW_IO, "the broker at %s stopped answering",
                       sw_nats_address(&tried->settings, tried->url));
    }
    return tried->error.status;
}

static sw_status connect_and_check(attempt *tried)
{
    if (natsOptions_Create(&tried->options) != NATS_OK) {
        return sw_fail_memory(&tried->error);
    }
    SW_TRY(set_options(tried->options, &tried->settings, tried->url, &tried->error));
    SW_TRY(*tried->settings.credentials ? use_credentials(tried) : SW_OK);
    SW_TRY(connect_in_time(tried));
    return check_jetstream(tried->connection, &tried->settings,
                           sw_nats_address(&tried->settings, tried->url), &tried->error);
}

static void release_connection(void *connection)
{
    natsConnection_Destroy(connection);
}

static void *try_to_connect(void *user)
{
    attempt *tried = user;
    tried->error.status = connect_and_check(tried);
    natsOptions_Destroy(tried->options);
    return NULL;
}

/* The process may exit as soon as it hears the outcome, so the thread for which OpenSSL keeps state
 * has ended by then. */
static void *run_attempt(void *user)
{
    attempt *tried = user;
    pthread_t thread;
    if (pthread_create(&thread, NULL, try_to_connect, tried) == 0) {
        pthread_join(thread, NULL);
    } else {
        sw_error_set(&tried->error, SW_IO, NO_THREAD);
    }
    const sw_status status = tried->error.status;
    if (status != SW_OK) {
        natsConnection_Destroy(tried->connection);
        tried->connection = NULL;
    }
    sw_text_mend(tried->error.message);
    sw_mailbox_post(tried->mailbox, (sw_letter){.kind = tried->kind,
                                                .number = tried->url,
                                                .detail = status,
                                                .name = tried->error.message,
                                                .object = tried->connection,
                                                .release = release_connection});
    sw_mailbox_let_go(tried->mailbox);
    free(tried);
    return NULL;
}

int sw_nats_start_thread(pthread_t *thread, void *(*run)(void *user), void *user)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int failure = pthread_create(thread, NULL, run, user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

void sw_nats_dial(const sw_nats_settings *settings, sw_mailbox *mailbox, int kind)
{
    for (size_t url = 0; url < settings->url_count; url++) {
        attempt *made = sw_nats_need(malloc(sizeof *made));
        *made = (attempt){.settings = *settings, .url = url, .mailbox = mailbox, .kind = kind};
        sw_mailbox_hold(mailbox);
        pthread_t thread;
        if (sw_nats_start_thread(&thread, run_attempt, made) == 0) {
            pthread_detach(thread);
            continue;
        }
        free(made);
        sw_mailbox_post(mailbox, (sw_letter){.kind = kind, .detail = SW_IO, .name = NO_THREAD});
        sw_mailbox_let_go(mailbox);
    }
}
