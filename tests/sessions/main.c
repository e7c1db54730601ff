/* The program behind scripts/generate-sessions. */
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "content/file.h"
#include "tests/sessions/tally.h"

enum { PATIENCE_SECONDS = 30 };

static const char usage[] = "Usage: generate-sessions [--no-shrink] [COUNT [FIRST_SEED]]\n"
                            "       generate-sessions [--no-shrink] FILE\n"
                            "Plays seeded sessions on every core, or else the session in a file. "
                            "Each that fails is shrunk,\n"
                            "printed, and saved with its files in findings/SEED. SEAWAY_TRACE=BODY "
                            "prints that body's ticks.\n";

/* Between the workers. */
typedef struct batch {
    pthread_mutex_t lock;
    uint64_t next, end;
    tally all;
} batch;

static session playing;
static bool shrinks = true;

static const char *scratch(void)
{
    return getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
}

static void report(const char *name, outcome found, pthread_mutex_t *lock)
{
    if (shrinks && found.verdict != INVALID) {
        session_shrink(&playing, &found, scratch());
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "findings/%s", name);
    mkdir("findings", 0777);
    mkdir(folder, 0777);
    sw_error error;
    const bool saved = session_save(&playing, folder, &error) == SW_OK;
    pthread_mutex_lock(lock);
    printf("%s%s: %s: %s\n", saved ? folder : name, saved ? "/world.yaml" : "",
           verdict_names[found.verdict], found.message);
    if (shrinks) {
        session_print(&playing, stdout);
        putchar('\n');
    }
    fflush(stdout);
    pthread_mutex_unlock(lock);
}

static void work(batch *b)
{
    for (;;) {
        pthread_mutex_lock(&b->lock);
        const uint64_t seed = b->next++;
        pthread_mutex_unlock(&b->lock);
        if (seed >= b->end) {
            return;
        }
        session_generate(&playing, seed);
        const outcome found = session_try(&playing, scratch(), PATIENCE_SECONDS);
        pthread_mutex_lock(&b->lock);
        tally_add(&b->all, seed, &found);
        pthread_mutex_unlock(&b->lock);
        if (found.verdict != PASSED) {
            char name[24];
            snprintf(name, sizeof name, "%" PRIu64, seed);
            report(name, found, &b->lock);
        }
    }
}

static int run_batch(uint64_t count, uint64_t first)
{
    batch *b = mmap(NULL, sizeof *b, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_mutexattr_t between_processes;
    if (b == MAP_FAILED || pthread_mutexattr_init(&between_processes) != 0 ||
        pthread_mutexattr_setpshared(&between_processes, PTHREAD_PROCESS_SHARED) != 0 ||
        pthread_mutex_init(&b->lock, &between_processes) != 0) {
        perror("generate-sessions");
        return 2;
    }
    b->next = first;
    b->end = first + count;
    for (long core = 1; core < sysconf(_SC_NPROCESSORS_ONLN); core++) {
        if (fork() == 0) {
            work(b);
            _exit(EXIT_SUCCESS);
        }
    }
    work(b);
    while (wait(NULL) > 0) {
    }
    tally_print(&b->all, stdout);
    return b->all.verdicts[PASSED] != count;
}

static int run_file(const char *path)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    uint8_t *text;
    size_t size;
    sw_error error;
    if (sw_file_read(path, sizeof playing.parts, &text, &size, &error) != SW_OK) {
        fprintf(stderr, "generate-sessions: %s\n%s", error.message, usage);
        return 2;
    }
    session_add(&playing, (const char *)text);
    free(text);
    const outcome found = session_try(&playing, scratch(), PATIENCE_SECONDS);
    if (found.verdict == PASSED) {
        printf("%s: passed\n", path);
    } else {
        report("last", found, &lock);
    }
    return found.verdict != PASSED;
}

static bool is_count(const char *word)
{
    return word[0] && !word[strspn(word, "0123456789")];
}

int main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "--no-shrink") == 0) {
        shrinks = false;
        count--;
        words++;
    }
    if (count == 2 && !is_count(words[1]) && words[1][0] != '-') {
        return run_file(words[1]);
    }
    if (count > 3 || (count > 1 && !is_count(words[1])) || (count > 2 && !is_count(words[2]))) {
        fputs(usage, stderr);
        return 2;
    }
    return run_batch(count > 1 ? strtoull(words[1], NULL, 10) : 1000,
                     count > 2 ? strtoull(words[2], NULL, 10) : 0);
}
