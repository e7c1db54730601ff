#include "server/host/advertise.h"

#include <stdio.h>

#include "kernel/error.h"
#include "net/address.h"

/* Letters, digits and what else a URL may hold, but for a user's name and a fragment. */
#define URL_CHARACTERS                                                                             \
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~:/?[]!$&'()*+,;=%"

static sw_status take_address(const char *text, sw_address *address, char host[SW_HOST_SIZE],
                              sw_error *error)
{
    char whole[SW_NODE_ADDRESS_SIZE];
    snprintf(whole, sizeof whole, strchr(text, ':') ? "%s" : "%s:%u", text, address->port);
    SW_TRY(sw_address_split(whole, host, &address->port, error));
    SW_TRY(sw_address_resolve(whole, address, error));
    if (address->ip == 0 || address->port == 0) {
        return sw_fail(error, SW_INVALID, "no client can connect to \"%s\"", text);
    }
    return SW_OK;
}

static sw_status take_url(const char *url, bool served, sw_node_card *card, sw_error *error)
{
    const char *host = strchr(url, '/') + 2;
    if (!served) {
        return sw_fail(error, SW_INVALID, "a URL needs WebSockets on --http");
    }
    if (strcspn(host, "/?:") == 0 || url[strspn(url, URL_CHARACTERS)] != '\0' ||
        strlen(url) + sizeof "/connect" > sizeof card->websocket) {
        return sw_fail(error, SW_INVALID,
                       "\"%s\" is not a URL of up to 263 bytes, such as wss://example.com/connect",
                       url);
    }
    const char *path = host + strcspn(host, "/?");
    const bool bare = path[0] == '\0' || strcmp(path, "/") == 0;
    snprintf(card->websocket, sizeof card->websocket, "%.*s%s", (int)(path - url), url,
             bare ? "/connect" : path);
    return SW_OK;
}

sw_status sw_card_make(sw_advertised given, const char *listen, const char *http,
                       sw_node_card *card, sw_error *error)
{
    *card = (sw_node_card){0};
    sw_address address, page = {0};
    char host[SW_HOST_SIZE] = "";
    SW_TRY(sw_address_resolve(listen, &address, error));
    if (given.address) {
        SW_TRY(take_address(given.address, &address, host, error));
    }
    if (address.ip != 0) {
        snprintf(card->address, sizeof card->address, "%s", sw_address_format(&address).text);
    }
    if (given.url) {
        return take_url(given.url, http != NULL, card, error);
    }
    SW_TRY(http ? sw_address_resolve(http, &page, error) : SW_OK);
    if (http && host[0] && !sw_address_is_loopback(&page)) {
        snprintf(card->websocket, sizeof card->websocket, "ws://%.250s:%u/connect", host,
                 page.port);
    } else if (page.ip != 0) {
        snprintf(card->websocket, sizeof card->websocket, "ws://%s/connect",
                 sw_address_format(&page).text);
    }
    return SW_OK;
}
