#include "text.h"

#include <stb_easy_font.h>

#include <stdarg.h>
#include <stdio.h>

enum { MAX_QUADS = 8192, PADDING = 4, LINES_OF_DOTS = 360 };

static const char vertex_shader[] =
    "layout(location = 0) in vec3 vertex;\n"
    "uniform vec2 screen;\n"
    "uniform vec3 corner_and_scale;\n"
    "void main() {\n"
    "    vec2 at = (corner_and_scale.xy + corner_and_scale.z * vertex.xy) / screen;\n"
    "    gl_Position = vec4(2 * at.x - 1, 1 - 2 * at.y, 0, 1);\n"
    "}\n";

static const char fragment_shader[] = "uniform vec4 ink;\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = ink; }\n";

/* As stb_easy_font writes them. */
typedef struct quad {
    struct {
        fh_vec3 position;
        uint32_t unused_colour;
    } corners[4];
} quad;

bool printer_create(printer *made) {
    *made = (printer){.program = gl_make_program(vertex_shader, fragment_shader)};
    stb_easy_font_spacing(-0.5f);
    return made->program != 0;
}

void printer_begin(printer *with, int width, int height) {
    with->pixels_a_dot =
        fmaxf(floorf(fminf((float)height, 0.6f * (float)width) / LINES_OF_DOTS), 1);
    gl.Disable(GL_DEPTH_TEST);
    gl.Enable(GL_BLEND);
    gl.UseProgram(with->program);
    gl.Uniform2f(gl.GetUniformLocation(with->program, "screen"), (float)width, (float)height);
}

static void draw_quads(printer *with, const quad *quads, size_t count, colour ink) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    static fh_vec3 vertices[6 * MAX_QUADS];
    for (size_t i = 0; i < 6 * count; i++)
        vertices[i] = quads[i / 6].corners[order[i % 6]].position;
    gl.Uniform4f(gl.GetUniformLocation(with->program, "ink"), ink.red, ink.green, ink.blue,
                 ink.opacity);
    model_fill(&with->glyphs, vertices, 6 * count);
    model_draw(with->glyphs);
}

void print(printer *with, anchor at, colour ink, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; *c; c++)
        if (*c != '\n' && (*c < ' ' || *c > '~')) /* the font has only ASCII */
            *c = '?';

    const float width = (float)(stb_easy_font_width(text) + 2 * PADDING);
    const float height = (float)(stb_easy_font_height(text) + PADDING);
    gl.Uniform3f(gl.GetUniformLocation(with->program, "corner_and_scale"),
                 roundf(at.x - at.across * width * with->pixels_a_dot),
                 roundf(at.y - at.down * height * with->pixels_a_dot), with->pixels_a_dot);
    const quad panel = {
        {{{0, 0, 0}, 0}, {{width, 0, 0}, 0}, {{width, height, 0}, 0}, {{0, height, 0}, 0}}};
    draw_quads(with, &panel, 1, (colour){0.06f, 0.08f, 0.12f, 0.62f});

    static quad quads[MAX_QUADS];
    const int count = stb_easy_font_print(PADDING, PADDING, text, NULL, quads, sizeof quads);
    draw_quads(with, quads, (size_t)count, ink);
}
