#include "graphics.h"

// glad keeps GL's functions in globals, so what goes with them is global too.
static char shader_log[512];
static pv_clock call_clock;
static double seconds_in_calls;

bool pv_load_gl(pv_gl_finder find) {
    gladUninstallGLDebug();
    int version = gladLoadGL(find);
    gladUninstallGLDebug();
    return version >= GLAD_MAKE_VERSION(3, 3);
}

static void before_call(const char *name, GLADapiproc function, int count, ...) {
    (void)name, (void)function, (void)count;
    seconds_in_calls -= call_clock();
}

static void after_call(void *result, const char *name, GLADapiproc function, int count, ...) {
    (void)result, (void)name, (void)function, (void)count;
    seconds_in_calls += call_clock();
}

double pv_time_gl(pv_clock clock) {
    call_clock = clock;
    gladSetGLPreCallback(before_call);
    gladSetGLPostCallback(after_call);
    if (clock) {
        gladInstallGLDebug();
    } else {
        gladUninstallGLDebug();
    }
    double seconds = seconds_in_calls;
    seconds_in_calls = 0;
    return seconds;
}

const char *pv_shader_log(void) { return shader_log; }

static bool attach_shader(GLuint program, GLenum stage, const char *prelude, const char *source) {
    const char *parts[] = {"#version 330 core\n", prelude, source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        glGetShaderInfoLog(shader, sizeof shader_log, NULL, shader_log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

GLuint pv_program(const char *prelude, const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    if (attach_shader(program, GL_VERTEX_SHADER, prelude, vertex) &&
        attach_shader(program, GL_FRAGMENT_SHADER, prelude, fragment)) {
        GLint linked = 0;
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked) {
            return program;
        }
        glGetProgramInfoLog(program, sizeof shader_log, NULL, shader_log);
    }
    glDeleteProgram(program);
    return 0;
}

void pv_attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type == GL_UNSIGNED_BYTE, (GLsizei)stride,
                          pv_offset(offset));
}

void pv_sampling(GLenum target, GLint enlarge, GLint reduce, GLint wrap) {
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, enlarge);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, reduce);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
}

static void attach_storage(const pv_target *target, int buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, target->buffers[buffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, format, target->width,
                                     target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, target->buffers[buffer]);
}

ponor_status pv_target_bind(pv_target *target, int32_t width, int32_t height, int32_t samples) {
    if (!target->framebuffer) {
        glGenFramebuffers(1, &target->framebuffer);
        glGenRenderbuffers(2, target->buffers);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, width, height);
    glDisable(GL_SCISSOR_TEST);
    if (width == target->width && height == target->height && samples == target->samples) {
        return PONOR_OK;
    }
    target->width = width;
    target->height = height;
    target->samples = samples;
    attach_storage(target, 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    if (target->has_depth) {
        attach_storage(target, 1, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    }
    bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    return complete ? PONOR_OK : PONOR_OUT_OF_MEMORY;
}

void pv_target_copy(const pv_target *target, GLuint destination) {
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
    glBlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, destination);
}

void pv_target_free(pv_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(2, target->buffers);
}
