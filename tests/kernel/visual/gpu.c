#include "tests/kernel/visual/gpu.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/test.h"

static const char vertex_main[] =
    "layout(location = 0) in vec4 vertex;\n"
    "layout(location = 1) in vec2 deepening;\n"
    "out vec3 displacement, position, normal;\n"
    "void main() {\n"
    "    SwSurface surface = sw_surface(sw_waves(vertex.xy, vertex.w), vertex.z, deepening);\n"
    "    displacement = surface.displacement;\n"
    "    position = surface.position;\n"
    "    normal = surface.normal;\n"
    "    gl_Position = vec4(0.0);\n"
    "}\n";

static EGLDisplay display;
static EGLContext context;
static GLuint program;

static void open_context(bool desktop)
{
    /* The same renderer on every machine, and no files left in the home folder. */
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    REQUIRE(eglInitialize(display, NULL, NULL), "no surfaceless EGL: is Mesa installed?");
    eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    REQUIRE(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context),
            "no context: EGL error 0x%x", (unsigned)eglGetError());

    /* Nothing is rasterised, but a draw still needs a whole framebuffer and a vertex array. */
    GLuint name;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glEnable(GL_RASTERIZER_DISCARD);
}

static void attach(GLenum stage, const char *version, const char *include, const char *body)
{
    const char *parts[] = {"#version ", version, "\n", include, body};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 5, parts, NULL);
    glCompileShader(shader);
    char log[2000] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    REQUIRE(log[0] == '\0', "%s", log);
    glAttachShader(program, shader);
}

void gpu_open(gpu_language language, const char *include)
{
    open_context(language.desktop);
    program = glCreateProgram();
    attach(GL_VERTEX_SHADER, language.version, include, vertex_main);
    attach(GL_FRAGMENT_SHADER, language.version, "", "void main() {}\n");
    const char *outputs[] = {"displacement", "position", "normal"};
    glTransformFeedbackVaryings(program, 3, outputs, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    REQUIRE(glGetError() == GL_NO_ERROR, "the program did not link");
}

static GLuint make_buffer(GLenum target, const void *bytes, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

void gpu_run(const sw_shader_uniforms *uniforms, const gpu_vertex *vertices, size_t count,
             gpu_result *results)
{
    const size_t size = count * sizeof *results;
    const GLuint buffers[] = {make_buffer(GL_UNIFORM_BUFFER, uniforms, sizeof *uniforms),
                              make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, NULL, size),
                              make_buffer(GL_ARRAY_BUFFER, vertices, count * sizeof *vertices)};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[0]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1]);
    /* Godot's dialect has a plain array in place of the block. For the others this does nothing. */
    glUniform4uiv(glGetUniformLocation(program, "sw_words"), SW_SHADER_WORDS, uniforms->words[0]);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof *vertices, NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer. */
    const void *deepening = (const void *)offsetof(gpu_vertex, deepening);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof *vertices, deepening);

    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    glEndTransformFeedback();
    const void *written =
        glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    REQUIRE(written && glGetError() == GL_NO_ERROR, "the draw failed");
    memcpy(results, written, size);
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    glDeleteBuffers(3, buffers);
}

void gpu_close(void)
{
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    /* eglTerminate would unload the driver, whose own globals then look like leaks. */
}
