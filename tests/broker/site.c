#include "tests/broker/site.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "content/file.h"
#include "kernel/random.h"
#include "sim/support/clock.h"
#include "tests/support/memory_broker.h"

enum { MOST_USERS = 8, MOST_SECONDS = 90 };

static struct {
    memory_hub *hub;
    uint64_t now_ns, end_ns;
    pid_t server;
    int port;
    const char *config, *folder;
    site_user users[MOST_USERS];
    SW_LIST_OF(void *) kept;
    sw_random random;
} site;

static void *keep(size_t size)
{
    void *memory = calloc(1, size + 1);
    REQUIRE(memory && SW_LIST_PUSH(site.kept, memory), "out of memory");
    return memory;
}

static void aim_proxies(int port)
{
    site.port = port;
    SW_EACH (site_user, user, site.users, MOST_USERS) {
        if (user->proxy) {
            user->proxy->target = port;
        }
    }
}

static int read_port(void)
{
    char path[256];
    snprintf(path, sizeof path, "%s/nats-server_%d.ports", site.folder, site.server);
    uint8_t *text = NULL;
    size_t size;
    const bool read = sw_file_read(path, 4096, &text, &size, NULL) == SW_OK;
    const char *address = read ? strstr((char *)text, "127.0.0.1:") : NULL;
    const int port = address ? (int)strtol(address + 10, NULL, 10) : 0;
    free(text);
    return port;
}

void site_restart(void)
{
    if (site.hub) {
        memory_hub_restart(site.hub);
        return;
    }
    site.server = fork();
    if (site.server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (chdir(site.folder) == 0) {
            execlp("nats-server", "nats-server", "-c", site.config, NULL);
            execl("/usr/sbin/nats-server", "nats-server", "-c", site.config, NULL);
        }
        _exit(1);
    }
    int port;
    while (!(port = read_port())) {
        REQUIRE(waitpid(site.server, NULL, WNOHANG) == 0,
                "nats-server is absent, or did not start");
        site_run();
    }
    aim_proxies(port);
}

void site_stop(void)
{
    if (site.hub) {
        memory_hub_stop(site.hub);
    } else if (site.server > 0) {
        aim_proxies(0);
        kill(site.server, SIGKILL);
        waitpid(site.server, NULL, 0);
        site.server = 0;
    }
}

void site_open(int kind, const char *config)
{
    memset(&site, 0, sizeof site);
    site.end_ns = sw_now_ns() + MOST_SECONDS * SW_SECOND_NS;
    if (kind == SITE_MEMORY) {
        site.hub = memory_hub_create(1);
        return;
    }
    char text[4096];
    snprintf(text, sizeof text,
             "listen: \"127.0.0.1:-1\"\nports_file_dir: \".\"\nlog_file: \"log\"\n%s\n%s\n",
             *config == '!' ? "" : "jetstream {store_dir: \"store\"}", config + (*config == '!'));
    site.config = test_scratch_file("nats.conf", text, strlen(text));
    site.folder = test_scratch_path(".");
    site_restart();
}

void site_close(void)
{
    SW_EACH (site_user, user, site.users, MOST_USERS) {
        site_leave(user);
    }
    site_stop();
    if (site.hub) {
        memory_hub_destroy(site.hub);
    }
    SW_LIST_EACH (void *, memory, site.kept) {
        free(*memory);
    }
    free(site.kept.at);
}

static const char *url_of(const char *scheme_and_host, int port)
{
    char *url = keep(256);
    snprintf(url, 256, "%s:%d", scheme_and_host, port);
    return url;
}

const char *site_url(const char *scheme_and_host)
{
    return url_of(scheme_and_host, site.port);
}

site_user *site_join_as(sw_nats_def def)
{
    site_user *user = site.users;
    while (user->broker) {
        REQUIRE(++user < site.users + MOST_USERS, "too many users");
    }
    if (site.hub) {
        user->broker = memory_hub_connect(site.hub);
        memory_hub_set_latency(user->broker, 500000, 2000000);
        return user;
    }
    if (!def.urls) {
        user->proxy = proxy_open(site.port);
        def.urls = url_of("nats://127.0.0.1", user->proxy->port);
    }
    ASSERT_OK(sw_nats_open(&def, &user->broker, &error));
    return user;
}

site_user *site_join(void)
{
    return site_join_as((sw_nats_def){0});
}

void site_leave(site_user *user)
{
    if (user->broker) {
        user->broker->destroy(user->broker);
    }
    if (user->proxy) {
        proxy_close(user->proxy);
    }
    free(user->heard.at);
    *user = (site_user){0};
}

void site_cut(site_user *user, bool cut)
{
    if (site.hub) {
        memory_hub_cut(user->broker, cut);
    } else {
        user->proxy->up = user->proxy->down = cut ? 0 : INT64_MAX;
    }
}

void site_run(void)
{
    REQUIRE(sw_now_ns() < site.end_ns && site.now_ns < 10 * MOST_SECONDS * SW_SECOND_NS,
            "what the test waits for has not come");
    struct pollfd fds[MOST_USERS];
    for (size_t i = 0; i < MOST_USERS; i++) {
        fds[i] = (struct pollfd){site.users[i].broker ? site.users[i].broker->fd : -1, POLLIN, 0};
    }
    if (site.hub) {
        memory_hub_advance(site.hub, site.now_ns += 1000000);
    } else {
        poll(fds, MOST_USERS, 2);
    }
    for (size_t i = 0; i < MOST_USERS; i++) {
        site_user *user = &site.users[i];
        sw_heard heard;
        while (user->broker && (site.hub || fds[i].revents) &&
               user->broker->next(user->broker, &heard)) {
            heard.name = memcpy(keep(strlen(heard.name)), heard.name, strlen(heard.name));
            heard.bytes.bytes = memcpy(keep(heard.bytes.size), heard.bytes.bytes, heard.bytes.size);
            REQUIRE(SW_LIST_PUSH(user->heard, heard), "out of memory");
        }
    }
}

const sw_heard *site_poll(site_user *user, sw_heard_kind kind)
{
    while (user->read[kind] < user->heard.count) {
        const sw_heard *heard = &user->heard.at[user->read[kind]++];
        if (heard->kind == kind) {
            return heard;
        }
    }
    return NULL;
}

sw_heard site_next(site_user *user, sw_heard_kind kind)
{
    const sw_heard *heard;
    SITE_UNTIL((heard = site_poll(user, kind)));
    return *heard;
}

void site_expect_trouble(site_user *user, const char *text)
{
    while (!strstr(site_next(user, SW_HEARD_TROUBLE).name, text)) {
    }
}

uint64_t site_outcome(site_user *user)
{
    const sw_heard *stored;
    SITE_UNTIL((stored = site_poll(user, SW_HEARD_APPENDED)) ||
               site_poll(user, SW_HEARD_OVERTAKEN));
    return stored ? stored->number : 0;
}

uint64_t site_append(site_user *user, const char *log, uint64_t after, sw_entry_life life,
                     sw_span bytes)
{
    user->broker->append(user->broker, log, after, life, bytes);
    return site_outcome(user);
}

const char *site_read_log(const char *log)
{
    site_user *reader = site_join();
    reader->broker->follow(reader->broker, log);
    site_next(reader, SW_HEARD_END);
    char *text = keep(reader->heard.count * 16), *end = text;
    for (size_t i = 0; i < reader->read[SW_HEARD_END]; i++) {
        if (reader->heard.at[i].kind == SW_HEARD_ENTRY) {
            end += sprintf(end, "%.12s ", (const char *)reader->heard.at[i].bytes.bytes);
        }
    }
    site_leave(reader);
    return text;
}

sw_span text_span(const char *text)
{
    return (sw_span){(const uint8_t *)text, strlen(text)};
}

sw_span site_noise(size_t size, uint32_t range)
{
    uint8_t *bytes = keep(size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)sw_random_below(&site.random, range);
    }
    return (sw_span){bytes, size};
}

void assert_same_bytes(sw_span got, sw_span wanted)
{
    REQUIRE(got.size == wanted.size && (!got.size || !memcmp(got.bytes, wanted.bytes, got.size)),
            "%zu bytes are not the %zu that were sent", got.size, wanted.size);
}
