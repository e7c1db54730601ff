#include "import/mesh/scene_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "content/file.h"
#include "kernel/bounds.h"
#include "kernel/bytes.h"

/* From the installed programs to the installed reader. */
#ifndef SW_READER_FROM_PROGRAMS
#define SW_READER_FROM_PROGRAMS "../lib/seaway"
#endif

#define MAX_REPLY_BYTES (9 + SW_MAX_MESH_TRIANGLES * (3 * sizeof(sw_v3) + sizeof(uint32_t[3])))

/* The reader limits its own processor time. This, and a second for each megabyte, is for one that
 * is stuck without using any. */
enum { PATIENCE_SECONDS = 60 };

static bool starts_with(const uint8_t *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

const char *sw_scene_format(const char *path, const uint8_t *bytes, size_t size)
{
    if (starts_with(bytes, size, "Kaydara FBX Binary")) {
        return "FBX";
    }
    if (starts_with(bytes, size, "glTF") || sw_path_has_extension(path, "gltf") ||
        sw_path_has_extension(path, "glb")) {
        return "glTF";
    }
    if (sw_path_has_extension(path, "fbx")) {
        return "FBX";
    }
    return sw_path_has_extension(path, "dae") ? "COLLADA" : NULL;
}

static char own_path[PATH_MAX];
static const char *own_folder = "";
static bool is_program;

/* Runs as this code loads, because a relative path to it lasts only until the next chdir. */
__attribute__((constructor)) static void find_own_folder(void)
{
    Dl_info self, program;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number
    if (dladdr(own_path, &self) && dladdr((void *)getauxval(AT_ENTRY), &program)) {
        is_program = self.dli_fbase == program.dli_fbase;
        if (realpath(is_program ? "/proc/self/exe" : self.dli_fname, own_path)) {
            own_folder = dirname(own_path);
        }
    }
}

static sw_status find_reader(char *path, size_t size, const char *format, sw_error *error)
{
    const char *installed = is_program ? SW_READER_FROM_PROGRAMS : "seaway";
    snprintf(path, size, "%s/" SW_READER_NAME, own_folder);
    if (access(path, F_OK) != 0) {
        snprintf(path, size, "%s/%s/" SW_READER_NAME, own_folder, installed);
    }
    if (access(path, F_OK) != 0) {
        return sw_fail(error, SW_IO,
                       "reading %s needs the program " SW_READER_NAME ", in %s or in %s from there",
                       format, own_folder, installed);
    }
    return SW_OK;
}

/* False if memory ran out. */
static bool add_arguments(char ***next, char sign, sw_node_names names, sw_arena *arena)
{
    for (uint32_t i = 0; i < names.count; i++) {
        char *argument = sw_arena_alloc(arena, strlen(names.at[i]) + 2, 1);
        if (!argument) {
            return false;
        }
        sprintf(argument, "%c%s", sign, names.at[i]);
        *(*next)++ = argument;
    }
    return true;
}

/* A file in memory that holds the bytes, or -1. */
static int file_of(const uint8_t *bytes, size_t size)
{
    const int file = memfd_create("mesh", MFD_CLOEXEC);
    for (size_t at = 0; file >= 0 && at < size;) {
        const ssize_t written = write(file, bytes + at, size - at);
        if (written < 0 && errno != EINTR) {
            close(file);
            return -1;
        }
        at += written > 0 ? (size_t)written : 0;
    }
    return file;
}

/* Gives 0 or an errno. The environment may hold tokens, so only what loads libraries goes along. */
static int spawn(char *const *arguments, int input, int output, pid_t *child)
{
    char *environment[2] = {NULL};
    for (char **entry = environ; entry && *entry; entry++) {
        environment[0] = strncmp(*entry, "LD_LIBRARY_PATH=", 16) == 0 ? *entry : environment[0];
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    int failure = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    if (!failure) {
        failure = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    }
    if (!failure) {
        failure = posix_spawn(child, arguments[0], &files, NULL, arguments, environment);
    }
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static sw_status receive(int from, int seconds, sw_writer *reply, sw_error *error)
{
    enum { PIECE = 1 << 16 };
    while (reply->size <= MAX_REPLY_BYTES) {
        const int ready = poll(&(struct pollfd){.fd = from, .events = POLLIN}, 1, 1000);
        if (ready <= 0) {
            if (ready == 0 && --seconds == 0) {
                return sw_fail(error, SW_TIMED_OUT, SW_READER_NAME " did not answer");
            }
            continue;
        }
        uint8_t *space = sw_write_space(reply, PIECE);
        if (!space) {
            return sw_fail_memory(error);
        }
        const ssize_t got = read(from, space, PIECE);
        reply->size -= PIECE - (got > 0 ? (size_t)got : 0);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return SW_OK;
        }
    }
    return sw_fail(error, SW_MALFORMED, "the file is damaged: its reader's reply has no end");
}

/* `how` is from waitpid. */
static sw_status explain_silence(int how, sw_error *error)
{
    const int cause = WIFSIGNALED(how) ? WTERMSIG(how) : 0;
    if (cause == SIGXCPU) {
        return sw_fail(error, SW_LIMIT,
                       "reading it takes far longer than a file of its size should, so it is "
                       "damaged or repeats its parts without end; export it again");
    }
    if (cause == SIGKILL) {
        return sw_fail(error, SW_NO_MEMORY, "its reader was killed, perhaps for want of memory");
    }
    if (WIFEXITED(how) && WEXITSTATUS(how) == 127) {
        return sw_fail(error, SW_IO, SW_READER_NAME " did not start; is libassimp installed?");
    }
    return sw_fail(error, SW_MALFORMED,
                   "the file is damaged in a way that crashes assimp (%s); export it again",
                   cause ? strsignal(cause) : "no reply");
}

static sw_status run_reader(char *const *arguments, const uint8_t *bytes, size_t size,
                            sw_writer *reply, sw_error *error)
{
    const int input = file_of(bytes, size);
    int ends[2] = {-1, -1};
    pid_t child = 0;
    const int failure =
        input < 0 || pipe2(ends, O_CLOEXEC) != 0 ? errno : spawn(arguments, input, ends[1], &child);
    close(input);
    close(ends[1]);
    if (failure || child <= 0) {
        close(ends[0]);
        return sw_fail(error, SW_IO, "cannot run %s: %s", arguments[0], strerror(failure));
    }
    const sw_status status = receive(ends[0], PATIENCE_SECONDS + (int)(size >> 20), reply, error);
    if (status != SW_OK) {
        kill(child, SIGKILL);
    }
    close(ends[0]);
    int how = 0; /* and stays so in a host that reaps all children itself */
    while (waitpid(child, &how, 0) < 0 && errno == EINTR) {
    }
    return status == SW_OK && reply->size == 0 ? explain_silence(how, error) : status;
}

sw_status sw_scene_decode_reply(const uint8_t *bytes, size_t size, sw_mesh *mesh, sw_error *error)
{
    sw_reader reply = {.bytes = bytes, .size = size};
    const uint64_t status = sw_read_uint(&reply, 1);
    if (status != SW_OK) {
        const bool known = status == SW_LIMIT || status == SW_NOT_FOUND || status == SW_IO ||
                           status == SW_INVALID || status == SW_VERSION || status == SW_NO_MEMORY;
        return sw_fail(error, known ? (sw_status)status : SW_MALFORMED, "%.*s",
                       (int)(size < sizeof(sw_error) ? size - 1 : sizeof(sw_error)), bytes + 1);
    }
    const uint64_t vertices = sw_read_uint(&reply, 4), triangles = sw_read_uint(&reply, 4);
    SW_TRY(sw_mesh_check_limit(vertices, triangles, error));
    for (uint64_t v = 0; v < vertices && !reply.failed; v++) {
        double point[3];
        sw_read_f64s(&reply, point, 3);
        reply.failed |= !sw_mesh_point_is_finite(sw_v3_load(point));
        sw_mesh_add_vertex(mesh, sw_v3_load(point));
    }
    for (uint64_t t = 0; t < triangles && !reply.failed; t++) {
        uint32_t corners[3];
        sw_read_into(&reply, corners, sizeof corners);
        reply.failed |= corners[0] >= vertices || corners[1] >= vertices || corners[2] >= vertices;
        if (!reply.failed) {
            sw_mesh_add_triangle(mesh, corners[0], corners[1], corners[2]);
        }
    }
    if (reply.failed || reply.at != size) {
        return sw_fail(error, SW_MALFORMED, "the reply of " SW_READER_NAME " is damaged");
    }
    return sw_mesh_status(mesh, error);
}

sw_status sw_scene_read(const char *path, const uint8_t *bytes, size_t size,
                        const sw_mesh_options *options, sw_mesh *mesh, sw_error *error)
{
    const char *format = sw_scene_format(path, bytes, size);
    char reader[2 * PATH_MAX];
    SW_TRY(find_reader(reader, sizeof reader, format, error));
    char *arguments[5 + 2 * SW_MAX_NODE_NAMES + 1] = {
        reader, (char *)SW_READER_PROTOCOL, (char *)format, (char *)path,
        (char *)(options->ignore_up ? "ignore-up" : "stated-up")};
    char **next = arguments + 5;
    sw_arena arena = {0};
    sw_writer reply = {0};
    sw_status status = add_arguments(&next, '+', options->nodes.picked, &arena) &&
                               add_arguments(&next, '-', options->nodes.left_out, &arena)
                           ? run_reader(arguments, bytes, size, &reply, error)
                           : sw_fail_memory(error);
    if (status == SW_OK) {
        status = sw_scene_decode_reply(reply.bytes, reply.size, mesh, error);
    }
    free(reply.bytes);
    sw_arena_free(&arena);
    return status;
}
