#include "server/cluster/nats_settings.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernel/error.h"

enum { MOST_REPLICAS = 5 };

static const char *address_in(const char *url)
{
    const char *at = strrchr(url, '@');
    return at ? at + 1 : strstr(url, "://") + 3;
}

const char *sw_nats_address(const sw_nats_settings *settings, size_t url)
{
    return address_in(settings->urls[url]);
}

static bool wants_tls(const char *url)
{
    return strncmp(url, "tls://", 6) == 0;
}

bool sw_nats_uses_tls(const sw_nats_settings *settings, size_t url)
{
    return wants_tls(settings->urls[url]) || *settings->ca || *settings->certificate;
}

static bool is_url(const char *url)
{
    if (strncmp(url, "nats://", 7) != 0 && !wants_tls(url)) {
        return false;
    }
    const char *host = address_in(url);
    const char *port = *host == '[' ? strchr(host, ']') : host + strcspn(host, ":/ ");
    if (!port || port == host) {
        return false;
    }
    port += *port == ']';
    if (*port != ':') {
        return !*port;
    }
    const long number = strtol(port + 1, NULL, 10);
    return !port[1 + strspn(port + 1, "0123456789")] && number > 0 && number <= UINT16_MAX;
}

/* A faulty URL is not quoted, since any part of it may be a password. */
static sw_status read_urls(const char *urls, sw_nats_settings *settings, sw_error *error)
{
    for (const char *rest = urls ? urls : "";; rest++) {
        if (settings->url_count == SW_NATS_MOST_URLS) {
            return sw_fail(error, SW_INVALID, "give at most %d URLs for the broker",
                           SW_NATS_MOST_URLS);
        }
        rest += strspn(rest, " ");
        const size_t length = strcspn(rest, ",");
        char *url = settings->urls[settings->url_count++];
        snprintf(url, SW_NATS_URL_SIZE, "%.*s", (int)length, rest);
        const size_t kept = strlen(url);
        if (kept > 0 && url[kept - 1] == '/') {
            url[kept - 1] = '\0';
        }
        if (kept < length || !is_url(url)) {
            return sw_fail(error, SW_INVALID,
                           "the broker's URL number %zu is not nats://HOST:PORT or tls://HOST:PORT",
                           settings->url_count);
        }
        rest += length;
        if (!*rest) {
            return SW_OK;
        }
    }
}

sw_status sw_nats_settings_read(const sw_nats_def *def, sw_nats_settings *settings, sw_error *error)
{
    SW_TRY(read_urls(def->urls, settings, error));
    const char *cluster = def->cluster ? def->cluster : SW_DEFAULT_CLUSTER_NAME;
    const size_t length = strspn(cluster, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (length == 0 || length >= SW_NAME_SIZE || cluster[length]) {
        return sw_fail(error, SW_INVALID,
                       "a cluster's name has 1 to %d lower-case letters, digits and '-'",
                       SW_NAME_SIZE - 1);
    }
    if (def->replicas > MOST_REPLICAS) {
        return sw_fail(error, SW_INVALID, "JetStream keeps at most %d replicas", MOST_REPLICAS);
    }
    if (!def->certificate != !def->key) {
        return sw_fail(error, SW_INVALID, "a certificate for the broker and its key go together");
    }
    memcpy(settings->cluster, cluster, length + 1);
    snprintf(settings->credentials, PATH_MAX, "%s", def->credentials ? def->credentials : "");
    snprintf(settings->ca, PATH_MAX, "%s", def->ca ? def->ca : "");
    snprintf(settings->certificate, PATH_MAX, "%s", def->certificate ? def->certificate : "");
    snprintf(settings->key, PATH_MAX, "%s", def->key ? def->key : "");
    settings->replicas = def->replicas > 0 ? def->replicas : 1;
    return SW_OK;
}
