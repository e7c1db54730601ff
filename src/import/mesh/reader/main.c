/* seaway-read-mesh: see import/mesh/scene_file.h. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/mesh/reader/reader.h"

/* What any file may use, and what its size adds. Compressed geometry needs the most. */
#define LEAST_MEMORY ((rlim_t)768 << 20)
enum { MEMORY_PER_BYTE = 40, LEAST_SECONDS = 5, BYTES_PER_SECOND = 2 << 20 };

static void limit(unsigned resource, rlim_t value)
{
    struct rlimit now;
    if (getrlimit(resource, &now) == 0) {
        now.rlim_cur = value < now.rlim_max ? value : now.rlim_max;
        now.rlim_max = value == 0 ? 0 : now.rlim_max;
        setrlimit(resource, &now);
    }
}

/* Libraries, or a sanitizer's shadow, are mapped before any file is read. */
static rlim_t mapped_bytes(void)
{
    char pages[32] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    const bool known = file && fgets(pages, sizeof pages, file);
    if (file) {
        fclose(file);
    }
    return known ? (rlim_t)strtoull(pages, NULL, 10) * (rlim_t)getpagesize() : 0;
}

static void limit_work(size_t file_bytes)
{
    limit(RLIMIT_AS, mapped_bytes() + LEAST_MEMORY + (rlim_t)MEMORY_PER_BYTE * file_bytes);
    limit(RLIMIT_CPU, LEAST_SECONDS + file_bytes / BYTES_PER_SECOND);
}

/* Sheds what came from the host: its open files, its log and its handling of signals. */
static void leave_host(void)
{
    closefrom(STDERR_FILENO + 1);
    if (!freopen("/dev/null", "w", stderr)) {
        close(STDERR_FILENO);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGXCPU, SIG_DFL);
    limit(RLIMIT_STACK, 8 << 20);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, 0);
}

static sw_status map_input(sw_scene_source *source, sw_error *error)
{
    struct stat about;
    const void *bytes =
        fstat(STDIN_FILENO, &about) == 0
            ? mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0)
            : MAP_FAILED;
    if (bytes == MAP_FAILED ||
        !SW_LIST_PUSH(source->files,
                      (sw_memory_file){.bytes = bytes, .size = (size_t)about.st_size})) {
        return sw_fail_memory(error);
    }
    return SW_OK;
}

static sw_status prepare(const char *format, sw_scene_source *source, sw_error *error)
{
    SW_TRY(map_input(source, error));
    limit_work(source->files.at[0].size);
    SW_TRY(strcmp(format, "glTF") == 0  ? sw_gltf_prepare(source, error)
           : strcmp(format, "FBX") == 0 ? sw_fbx_prepare(source, error)
                                        : sw_collada_prepare(source, error));
    size_t bytes = 0;
    SW_LIST_EACH (sw_memory_file, file, source->files) {
        bytes += file->size;
    }
    limit_work(bytes);
    limit(RLIMIT_NOFILE, 0); /* so assimp can open no file and no socket */
    return SW_OK;
}

static sw_node_names names_after(char sign, char ***next)
{
    sw_node_names names = {.at = (const char **)*next};
    for (; **next && ***next == sign && names.count < SW_MAX_NODE_NAMES; ++*next) {
        ++**next;
        names.count++;
    }
    return names;
}

static sw_status read_mesh(char **arguments, sw_mesh *mesh, sw_error *error)
{
    if (strcmp(arguments[1], SW_READER_PROTOCOL) != 0) {
        return sw_fail(error, SW_VERSION, "%s is of another release; install all from one build",
                       arguments[0]);
    }
    const char *format = arguments[2];
    static sw_scene_source source;
    source = (sw_scene_source){.path = arguments[3], .metres = 1.0, .upright = SW_AFFINE_IDENTITY};
    const struct aiScene *scene;
    SW_TRY(prepare(format, &source, error));
    SW_TRY(sw_scene_import(&source, format, &scene, error));
    if (strcmp(format, "FBX") == 0) {
        SW_TRY(sw_fbx_read_settings(scene, &source, error));
    }
    if (strcmp(arguments[4], "ignore-up") == 0) {
        source.upright = SW_AFFINE_IDENTITY;
    }
    char **next = arguments + 5;
    sw_node_choice choice = {.picked = names_after('+', &next)};
    choice.left_out = names_after('-', &next);
    return sw_scene_flatten(scene, &source, &choice, mesh, error);
}

int main(int count, char **arguments)
{
    if (count < 5) {
        fputs("Seaway runs " SW_READER_NAME " to read glTF, FBX and COLLADA files. To try one, "
              "name it in a world file and run `seaway check`.\n",
              stderr);
        return 2;
    }
    leave_host();
    sw_mesh mesh = {0};
    sw_error error;
    const sw_status status = read_mesh(arguments, &mesh, &error);
    putchar((int)status);
    if (status == SW_OK) {
        fwrite((uint32_t[]){mesh.vertex_count, mesh.triangle_count}, sizeof(uint32_t), 2, stdout);
    } else {
        fputs(error.message, stdout);
    }
    if (status == SW_OK && mesh.triangle_count > 0) {
        fwrite(mesh.vertices, sizeof *mesh.vertices, mesh.vertex_count, stdout);
        fwrite(mesh.triangles, sizeof *mesh.triangles, mesh.triangle_count, stdout);
    }
    _exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
