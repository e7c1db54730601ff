#include "server/daemon/loop.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <uv.h>

#include "server/core/session.h"
#include "server/daemon/stop_signals.h"
#include "server/host/host.h"

/* For which a node that is told to stop goes on, while its clients move to others. */
#define SHEDDING_NS (4 * SW_SECOND_NS)

/* Each reading of the socket has ENet walk all its peers. So after one, datagrams are left to
 * gather for a millisecond for each so many clients. */
#define CLIENTS_A_MILLISECOND 384

typedef struct loop {
    sw_daemon *daemon;
    uv_loop_t events;
    /* libuv's timers count whole milliseconds, which gives 62 or 58 Hz and never 60. */
    int timer_fd;
    uv_poll_t timer, socket, http, broker;
    uv_timer_t gathering;
    uv_signal_t signals[SW_STOP_SIGNAL_COUNT];
    bool has_http;
    uint64_t stop_ns; /* by when a node that is shedding its clients stops; or 0 */
    sw_status status;
    sw_error *error;
} loop;

static bool may_answer(const loop *self)
{
    return !self->daemon->node || sw_node_may_act(self->daemon->node);
}

static bool has_shed(const loop *self)
{
    return self->stop_ns != 0 && (sw_now_ns() >= self->stop_ns || !may_answer(self) ||
                                  !sw_server_has_clients_to_shed(self->daemon->server));
}

/* A deadline that has passed fires at once, so late ticks catch up one to each turn of the loop,
 * with the socket and the signals still served between them. */
static void await_next_tick(loop *self)
{
    if (self->daemon->ticks_run >= self->daemon->options.ticks ||
        sw_daemon_must_reopen(self->daemon) || has_shed(self)) {
        uv_stop(&self->events);
        return;
    }
    const uint64_t due = sw_server_deadline(self->daemon->server);
    const struct itimerspec once = {
        .it_value = {(time_t)(due / SW_SECOND_NS), (long)(due % SW_SECOND_NS)}};
    timerfd_settime(self->timer_fd, TFD_TIMER_ABSTIME, &once, NULL);
}

static void on_socket(uv_poll_t *handle, int status, int events);

static void on_gathered(uv_timer_t *handle)
{
    loop *self = handle->loop->data;
    if (self->status == SW_OK) {
        uv_poll_start(&self->socket, UV_READABLE, on_socket);
    }
}

static void on_socket(uv_poll_t *handle, int status, int events)
{
    (void)events;
    loop *self = handle->loop->data;
    sw_server_service(self->daemon->server, sw_now_ns(), NULL);
    const uint64_t gathering_ms =
        sw_server_sessions(self->daemon->server)->admitted / CLIENTS_A_MILLISECOND;
    if (!may_answer(self)) {
        uv_poll_stop(handle);
    } else if (gathering_ms > 0) {
        uv_poll_stop(handle);
        uv_timer_start(&self->gathering, on_gathered, gathering_ms, 0);
    } else if (status <
               0) { /* libuv stops watching after an error, which reading has now cleared */
        uv_poll_start(handle, UV_READABLE, on_socket);
    }
}

/* What the node hears may change when the next tick is due. A failure stays for that tick. */
static void on_broker(uv_poll_t *handle, int status, int events)
{
    (void)status;
    (void)events;
    loop *self = handle->loop->data;
    if (sw_server_service(self->daemon->server, sw_now_ns(), NULL) == SW_OK) {
        await_next_tick(self);
    } else {
        uv_poll_stop(handle);
    }
}

static void on_http(uv_poll_t *handle, int status, int events)
{
    (void)status;
    (void)events;
    const loop *self = handle->loop->data;
    if (!may_answer(self) || !sw_host_serve_http(self->daemon->server, sw_now_ns())) {
        uv_poll_stop(handle); /* until the tick has run */
    }
}

static void on_timer(uv_poll_t *handle, int status, int events)
{
    (void)status;
    (void)events;
    loop *self = handle->loop->data;
    uint64_t expirations;
    if (read(self->timer_fd, &expirations, sizeof expirations) < 0) {
        return;
    }
    self->status = sw_server_tick(self->daemon->server, sw_now_ns(), self->error);
    if (self->status != SW_OK) {
        /* Nothing more is answered, even in this turn of the loop: the step may be half done. */
        uv_poll_stop(&self->socket);
        if (self->has_http) {
            uv_poll_stop(&self->http);
        }
        uv_stop(&self->events);
        return;
    }
    await_next_tick(self);
    if (self->daemon->node) {
        self->daemon->supervisor.tick_end_ns =
            sw_now_ns(); /* even while it waits for the cluster */
    }
    if (!uv_is_active((uv_handle_t *)&self->socket)) {
        uv_poll_start(&self->socket, UV_READABLE, on_socket);
    }
    if (self->has_http && !uv_is_active((uv_handle_t *)&self->http)) {
        uv_poll_start(&self->http, UV_READABLE, on_http);
    }
}

static void log_stop(int number)
{
    sw_log_line(SW_LOG_INFO, "stopping", "stopping on SIG%s", sigabbrev_np(number));
}

static void on_signal(uv_signal_t *handle, int number)
{
    sw_stop_signal_note(number);
    log_stop(number);
    loop *self = handle->loop->data;
    const bool sheds = self->daemon->node && self->stop_ns == 0; /* unless it is told twice */
    if (sheds) {
        self->stop_ns = sw_now_ns() + SHEDDING_NS;
        sw_server_shed_clients(self->daemon->server);
    }
    if (!sheds || has_shed(self)) {
        uv_stop(handle->loop);
    }
}

static int watch(loop *self, uv_poll_t *handle, int fd, uv_poll_cb on_readable)
{
    const int code = uv_poll_init(&self->events, handle, fd);
    return code < 0 ? code : uv_poll_start(handle, UV_READABLE, on_readable);
}

/* Gives a negative libuv error, or 0. */
static int watch_all(loop *self)
{
    self->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    int code = self->timer_fd < 0 ? -errno : watch(self, &self->timer, self->timer_fd, on_timer);
    if (code == 0) {
        code = watch(self, &self->socket, sw_server_socket(self->daemon->server), on_socket);
    }
    code = code < 0 ? code : uv_timer_init(&self->events, &self->gathering);
    if (code == 0 && self->has_http) {
        code = watch(self, &self->http, sw_host_http_fd(self->daemon->server), on_http);
    }
    if (code == 0 && self->daemon->node) {
        code = watch(self, &self->broker, sw_node_fd(self->daemon->node), on_broker);
    }
    for (size_t i = 0; code == 0 && i < SW_STOP_SIGNAL_COUNT; i++) {
        const int number = sw_stop_signals[i];
        if (sw_stop_signal_is_wanted(number)) {
            code = uv_signal_init(&self->events, &self->signals[i]);
            code = code < 0 ? code : uv_signal_start(&self->signals[i], on_signal, number);
        }
    }
    return code;
}

static sw_status run(loop *self, sw_error *error)
{
    const int code = watch_all(self);
    if (code < 0) {
        return sw_fail(error, SW_IO, "cannot watch for events: %s", uv_strerror(code));
    }
    if (sw_stop_signal_deferred()) {
        log_stop(sw_stop_signal_deferred());
        return SW_OK;
    }
    SW_TRY(sw_daemon_start(self->daemon, error));
    await_next_tick(self);
    uv_run(&self->events, UV_RUN_DEFAULT);
    return self->status;
}

static void close_unless_signal(uv_handle_t *handle, void *user)
{
    (void)user;
    if (handle->type != UV_SIGNAL) {
        uv_close(handle, NULL);
    }
}

static void close_signal(uv_handle_t *handle, void *user)
{
    (void)user;
    const int number = handle->type == UV_SIGNAL ? ((uv_signal_t *)handle)->signum : 0;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
    if (number != 0) {
        sw_stop_signal_catch(number);
    }
}

/* A node goes on with another loop, so a signal that libuv has yet to pass on must not be lost. */
static void close_loop(loop *self)
{
    sigset_t stops, before;
    sigemptyset(&stops);
    for (size_t i = 0; i < SW_STOP_SIGNAL_COUNT; i++) {
        sigaddset(&stops, sw_stop_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &stops, &before);
    uv_walk(&self->events, close_unless_signal, NULL);
    uv_run(&self->events, UV_RUN_NOWAIT);
    uv_walk(&self->events, close_signal, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    uv_run(&self->events, UV_RUN_DEFAULT);
    uv_loop_close(&self->events);
}

static sw_status serve(sw_daemon *daemon, sw_error *error)
{
    loop self = {
        .daemon = daemon, .has_http = sw_host_http_fd(daemon->server) >= 0, .error = error};
    const int code = uv_loop_init(&self.events);
    if (code < 0) {
        return sw_fail(error, SW_IO, "cannot start the event loop: %s", uv_strerror(code));
    }
    self.events.data = &self;
    const sw_status status = run(&self, error);
    sw_stop_signals_defer();
    close_loop(&self);
    if (self.timer_fd >= 0) {
        close(self.timer_fd);
    }
    return status;
}

sw_status sw_loop_run(sw_daemon *daemon, sw_error *error)
{
    SW_TRY(daemon->server ? serve(daemon, error) : SW_OK);
    while (sw_daemon_must_reopen(daemon) && sw_stop_signal_count() == 0) {
        SW_TRY(sw_daemon_reopen(daemon, error));
        SW_TRY(serve(daemon, error));
    }
    return SW_OK;
}
