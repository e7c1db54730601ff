/* A broker with a few users: the one in memory, or a nats-server on loopback with a proxy for each
 * user. A test has one site. */
#ifndef SW_TESTS_BROKER_SITE_H
#define SW_TESTS_BROKER_SITE_H

#include "kernel/list.h"
#include "server/cluster/nats.h"
#include "tests/broker/proxy.h"
#include "tests/support/test.h"

enum { SITE_MEMORY, SITE_NATS, SITE_KINDS };

/* All that a user has heard stays until the site closes. */
typedef struct site_user {
    sw_broker *broker;
    proxy *proxy;
    SW_LIST_OF(sw_heard) heard;
    size_t read[SW_HEARD_TROUBLE + 1]; /* where site_next goes on, for each kind */
} site_user;

/* `config` is added to nats-server's, or with a leading '!' replaces its JetStream. */
void site_open(int kind, const char *config);
void site_close(void);

/* Of nats-server itself. */
const char *site_url(const char *scheme_and_host);

site_user *site_join(void);
site_user *site_join_as(sw_nats_def def);
void site_leave(site_user *user);

/* Stopping kills nats-server. */
void site_stop(void);
void site_restart(void);
void site_cut(site_user *user, bool cut);

/* Lets a little time pass, and hears what there is. Fails once the test has taken far too long. */
void site_run(void);

#define SITE_UNTIL(condition)                                                                      \
    while (!(condition)) {                                                                         \
        site_run();                                                                                \
    }

/* The next of this kind that has not been read: NULL if there is none yet, or waited for. */
const sw_heard *site_poll(site_user *user, sw_heard_kind kind);
sw_heard site_next(site_user *user, sw_heard_kind kind);

/* Waits for a trouble with this text in it. */
void site_expect_trouble(site_user *user, const char *text);

/* The entry's number, or 0 if it was overtaken. */
uint64_t site_outcome(site_user *user);
uint64_t site_append(site_user *user, const char *log, uint64_t after, sw_entry_life life,
                     sw_span bytes);

/* What a new follower hears of a log up to its end: each entry's first few bytes and a space. */
const char *site_read_log(const char *log);

sw_span text_span(const char *text);

/* Random bytes below `range`, which last until the site closes. */
sw_span site_noise(size_t size, uint32_t range);

void assert_same_bytes(sw_span got, sw_span wanted);

#endif
