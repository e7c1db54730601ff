#include "server/cluster/nats_mailbox.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MOST_BYTES_IN_LINE = 64 << 10 };

/* Each letter is followed by its name, and by its bytes unless it owns them. */
struct sw_mailbox {
    atomic_uint holders;
    int fd;

    pthread_mutex_t lock;
    sw_writer posted;
    bool signalled, closed;

    /* The reader's own. */
    sw_writer taken;
    size_t read;
    sw_letter current;
};

void *sw_nats_need(void *memory)
{
    if (!memory) {
        fputs("out of memory for the cluster's broker\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return memory;
}

sw_mailbox *sw_mailbox_create(void)
{
    const int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (fd < 0) {
        return NULL;
    }
    sw_mailbox *mailbox = sw_nats_need(calloc(1, sizeof *mailbox));
    atomic_init(&mailbox->holders, 1);
    mailbox->fd = fd;
    pthread_mutex_init(&mailbox->lock, NULL);
    return mailbox;
}

void sw_mailbox_close(sw_mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->closed = true;
    pthread_mutex_unlock(&mailbox->lock);
    while (sw_mailbox_take(mailbox)) {
    }
    sw_mailbox_let_go(mailbox);
}

void sw_mailbox_hold(sw_mailbox *mailbox)
{
    atomic_fetch_add(&mailbox->holders, 1);
}

void sw_mailbox_let_go(sw_mailbox *mailbox)
{
    if (atomic_fetch_sub(&mailbox->holders, 1) == 1) {
        close(mailbox->fd);
        pthread_mutex_destroy(&mailbox->lock);
        free(mailbox->posted.bytes);
        free(mailbox->taken.bytes);
        free(mailbox);
    }
}

int sw_mailbox_fd(const sw_mailbox *mailbox)
{
    return mailbox->fd;
}

static void release(sw_letter *letter)
{
    if (letter->release) {
        letter->release(letter->object);
        letter->release = NULL;
    }
}

static void put(sw_writer *posted, const void *bytes, size_t size)
{
    if (size > 0) {
        memcpy(sw_nats_need(sw_write_space(posted, size)), bytes, size);
    }
}

void sw_mailbox_post(sw_mailbox *mailbox, sw_letter letter)
{
    if (!letter.release && letter.bytes.size > MOST_BYTES_IN_LINE) {
        letter.object = sw_nats_need(malloc(letter.bytes.size));
        letter.release = free;
        letter.bytes.bytes = memcpy(letter.object, letter.bytes.bytes, letter.bytes.size);
    }
    const char *name = letter.name ? letter.name : "";
    pthread_mutex_lock(&mailbox->lock);
    const bool closed = mailbox->closed, first = !mailbox->signalled;
    if (!closed) {
        put(&mailbox->posted, &letter, sizeof letter);
        put(&mailbox->posted, name, strlen(name) + 1);
        put(&mailbox->posted, letter.bytes.bytes, letter.release ? 0 : letter.bytes.size);
        mailbox->signalled = true;
    }
    pthread_mutex_unlock(&mailbox->lock);
    if (closed) {
        release(&letter);
    } else if (first) {
        /* After the lock, so that the reader does not wake only to wait for it. */
        eventfd_write(mailbox->fd, 1);
    }
}

static void take_posted(sw_mailbox *mailbox)
{
    sw_writer spent = mailbox->taken;
    spent.size = mailbox->read = 0;
    pthread_mutex_lock(&mailbox->lock);
    mailbox->taken = mailbox->posted;
    mailbox->posted = spent;
    /* If the poster has yet to write, the read fails, and the next call reads. */
    eventfd_t count;
    if (mailbox->signalled && mailbox->taken.size == 0 && eventfd_read(mailbox->fd, &count) == 0) {
        mailbox->signalled = false;
    }
    pthread_mutex_unlock(&mailbox->lock);
}

sw_letter *sw_mailbox_take(sw_mailbox *mailbox)
{
    sw_letter *letter = &mailbox->current;
    release(letter);
    if (mailbox->read == mailbox->taken.size) {
        take_posted(mailbox);
    }
    if (mailbox->taken.size == 0) {
        return NULL;
    }
    const uint8_t *at = mailbox->taken.bytes + mailbox->read;
    memcpy(letter, at, sizeof *letter);
    letter->name = (const char *)at + sizeof *letter;
    at += sizeof *letter + strlen(letter->name) + 1;
    if (!letter->release) {
        letter->bytes.bytes = at;
        at += letter->bytes.size;
    }
    mailbox->read = (size_t)(at - mailbox->taken.bytes);
    return letter;
}

void sw_mailbox_wait(const sw_mailbox *mailbox, uint64_t most_ns)
{
    struct pollfd wanted = {.fd = mailbox->fd, .events = POLLIN};
    poll(&wanted, 1, (int)((most_ns + 999999) / 1000000));
}
