#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/collision/bullet.h"
#include "tests/sessions/play.h"

#define WALL_PATIENCE 30 /* times that of the processor, for a session that waits for ever */

const char *const verdict_names[VERDICT_COUNT] = {VERDICTS(AS_NAME)};

/* They are kept as spares, so that no session has to open one. */
static void open_connections(void)
{
    sw_bullet *connections[4];
    for (size_t i = 0; i < SW_COUNT(connections); i++) {
        connections[i] = sw_bullet_open();
    }
    for (size_t i = 0; i < SW_COUNT(connections); i++) {
        sw_bullet_close(connections[i]);
    }
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where)
{
    (void)about;
    (void)kind;
    (void)where;
    return remove(path);
}

static _Noreturn void play_and_exit(const session *all, const char *folder, outcome *shared,
                                    FILE *log, unsigned patience)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){patience, patience + 1});
    signal(SIGALRM, SIG_DFL);
    alarm(WALL_PATIENCE * patience);
    dup2(fileno(log), STDERR_FILENO);
    session_play(all, folder, shared);
    shared->verdict = PASSED;
    _exit(EXIT_SUCCESS);
}

/* An assertion or a sanitizer will have said why. */
static void explain_end(outcome *found, int status, FILE *log)
{
    const int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    found->verdict = signal_number == SIGXCPU || signal_number == SIGALRM ? HUNG : CRASHED;
    const size_t used = (size_t)snprintf(found->message, sizeof found->message, "%s\n",
                                         signal_number ? strsignal(signal_number) : "It exited");
    fseek(log, 0, SEEK_SET);
    found->message[used + fread(found->message + used, 1, sizeof found->message - used - 1, log)] =
        0;
}

outcome session_try(const session *all, const char *scratch, unsigned patience)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/seaway-session-XXXXXX", scratch);
    outcome *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    FILE *log = tmpfile();
    open_connections();
    fflush(NULL);
    const pid_t child = shared != MAP_FAILED && log && mkdtemp(folder) ? fork() : -1;
    if (child == 0) {
        play_and_exit(all, folder, shared, log, patience);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) != child) {
        perror("cannot start a session");
        abort();
    }
    outcome found = *shared;
    if (status != 0) {
        explain_end(&found, status, log);
    }
    found.cpu_seconds = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                        (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    fclose(log);
    munmap(shared, sizeof *shared);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return found;
}
