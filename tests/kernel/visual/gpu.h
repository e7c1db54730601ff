/* Runs the water shader as a vertex shader on Mesa, with no display, and reads its results back. */
#ifndef SW_TESTS_KERNEL_VISUAL_GPU_H
#define SW_TESTS_KERNEL_VISUAL_GPU_H

#include <seaway/shader.h>

typedef struct gpu_language {
    const char *version; /* as after #version */
    bool desktop;
} gpu_language;

typedef struct gpu_vertex {
    float rest[2];
    float depth;
    float shortest;
    float deepening[2];
} gpu_vertex;

typedef struct gpu_result {
    float displacement[3];
    float position[3];
    float normal[3];
} gpu_result;

/* Builds a program around the text of an include. */
void gpu_open(gpu_language language, const char *include);

void gpu_run(const sw_shader_uniforms *uniforms, const gpu_vertex *vertices, size_t count,
             gpu_result *results);

void gpu_close(void);

#endif
