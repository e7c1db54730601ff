/* An sw_nats_def, checked and copied. */
#ifndef SW_SERVER_CLUSTER_NATS_SETTINGS_H
#define SW_SERVER_CLUSTER_NATS_SETTINGS_H

#include <limits.h>

#include "server/cluster/nats.h"

enum { SW_NATS_MOST_URLS = 9, SW_NATS_URL_SIZE = 1024 };

typedef struct sw_nats_settings {
    char urls[SW_NATS_MOST_URLS][SW_NATS_URL_SIZE];
    size_t url_count;
    char cluster[SW_NAME_SIZE];
    char credentials[PATH_MAX], ca[PATH_MAX], certificate[PATH_MAX], key[PATH_MAX];
    uint32_t replicas;
} sw_nats_settings;

sw_status sw_nats_settings_read(const sw_nats_def *def, sw_nats_settings *settings,
                                sw_error *error);

/* The HOST:PORT of a URL, without any password. */
const char *sw_nats_address(const sw_nats_settings *settings, size_t url);

bool sw_nats_uses_tls(const sw_nats_settings *settings, size_t url);

#endif
