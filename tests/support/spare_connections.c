/* A connection to Bullet takes 14 ms to open and close, which is most of a short test. Linking this
 * keeps those that are closed to be used again, and opens one before any test is forked. */
#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

/* A connection keeps every shape that it was given, so now and then one is really closed. */
enum { MOST_SPARE = 16, CLOSE_EVERY = 251 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *spare[MOST_SPARE];
static size_t spare_count, closings;

void *b3ConnectPhysicsDirect(void);
void b3DisconnectSharedMemory(void *connection);

/* NULL in a program that does not link Bullet. */
static void *open_connection(void)
{
    void *(*connect)(void) = (void *(*)(void))dlsym(RTLD_NEXT, "b3ConnectPhysicsDirect");
    return connect ? connect() : NULL;
}

void *b3ConnectPhysicsDirect(void)
{
    pthread_mutex_lock(&lock);
    void *connection = spare_count > 0 ? spare[--spare_count] : NULL;
    pthread_mutex_unlock(&lock);
    return connection ? connection : open_connection();
}

void b3DisconnectSharedMemory(void *connection)
{
    pthread_mutex_lock(&lock);
    if (spare_count < MOST_SPARE && ++closings % CLOSE_EVERY != 0) {
        spare[spare_count++] = connection;
    } else {
        ((void (*)(void *))dlsym(RTLD_NEXT, "b3DisconnectSharedMemory"))(connection);
    }
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void open_first(void)
{
    void *connection = open_connection();
    if (connection) {
        b3DisconnectSharedMemory(connection);
    }
}
