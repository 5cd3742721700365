#include "gl.h"

#include <SDL_error.h>
#include <stb_image_write.h>

#include <stdlib.h>
#include <string.h>

enum { WINDOW_WIDTH = 1280, WINDOW_HEIGHT = 720, SAMPLES_A_PIXEL = 4 };

struct gl_functions gl;

/* Through memcpy, since C has no cast from void * to a pointer to a function. */
static bool load_function(void *pointer, const char *name) {
    void *address = SDL_GL_GetProcAddress(name);
    memcpy(pointer, &address, sizeof address);
    if (!address)
        SDL_SetError("OpenGL lacks %s", name);
    return address != NULL;
}

static bool load_functions(void) {
#define LOAD_NEXT(result, name, parameters) load_function(&gl.name, "gl" #name) &&
    return GL_FUNCTIONS(LOAD_NEXT) true;
}

static SDL_Window *try_window(const char *title, int samples) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
    SDL_Window *window = SDL_CreateWindow(
        title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WINDOW_WIDTH, WINDOW_HEIGHT,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window || (SDL_GL_CreateContext(window) && load_functions()))
        return window;
    SDL_DestroyWindow(window);
    return NULL;
}

static bool is_software(void) {
    const char *name = (const char *)gl.GetString(GL_RENDERER);
    return name &&
           (strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "Software"));
}

/* Smooth edges would halve the frame rate of a software renderer. */
SDL_Window *gl_open_window(const char *title, bool for_a_still) {
    SDL_Window *window = try_window(title, SAMPLES_A_PIXEL);
    if (window && is_software() && !for_a_still) {
        SDL_GL_DeleteContext(SDL_GL_GetCurrentContext());
        SDL_DestroyWindow(window);
        window = NULL;
    }
    if (!window)
        window = try_window(title, 0);
    if (!window)
        return NULL;
    SDL_GL_SetSwapInterval(1);
    GLuint vertex_array;
    gl.GenVertexArrays(1, &vertex_array);
    gl.BindVertexArray(vertex_array);
    gl.EnableVertexAttribArray(0);

    gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE);
    return window;
}

static void attach_shader(GLuint program, GLenum kind, const char *source) {
    const char *const parts[] = {"#version 330 core\n", source};
    const GLuint shader = gl.CreateShader(kind);
    gl.ShaderSource(shader, 2, parts, NULL);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
}

GLuint gl_make_program(const char *vertex_source, const char *fragment_source) {
    const GLuint program = gl.CreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    gl.LinkProgram(program);
    GLint linked;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    char log[512];
    gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    SDL_SetError("a shader was refused: %s", log);
    return 0;
}

bool gl_save_picture(const char *path, int width, int height) {
    const int row_bytes = (3 * width + 3) / 4 * 4; /* as OpenGL pads rows */
    void *pixels = malloc((size_t)row_bytes * (size_t)height);
    bool saved = false;
    if (pixels) {
        gl.ReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
        stbi_flip_vertically_on_write(1);
        saved = stbi_write_png(path, width, height, 3, pixels, row_bytes);
    }
    free(pixels);
    if (!saved)
        SDL_SetError("cannot write %s", path);
    return saved;
}

void model_fill(model *filled, const void *vertices, size_t count) {
    if (!filled->buffer)
        gl.GenBuffers(1, &filled->buffer);
    gl.BindBuffer(GL_ARRAY_BUFFER, filled->buffer);
    gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * 3 * sizeof(float)), vertices,
                  GL_STATIC_DRAW);
    filled->vertex_count = (GLsizei)count;
}

void model_draw(model drawn) {
    gl.BindBuffer(GL_ARRAY_BUFFER, drawn.buffer);
    gl.VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    gl.DrawArrays(GL_TRIANGLES, 0, drawn.vertex_count);
}

void model_free(model *old) {
    gl.DeleteBuffers(1, &old->buffer);
    *old = (model){0};
}
