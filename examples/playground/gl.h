/* A window with OpenGL 3.3, and the functions of it that the playground calls. */
#ifndef PLAYGROUND_GL_H
#define PLAYGROUND_GL_H

#include <SDL_opengl.h>
#include <SDL_video.h>

#include <stdbool.h>

/* X(result, name, parameters) */
#define GL_FUNCTIONS(X)                                                                     \
    X(void, AttachShader, (GLuint, GLuint))                                                 \
    X(void, BindBuffer, (GLenum, GLuint))                                                   \
    X(void, BindFramebuffer, (GLenum, GLuint))                                              \
    X(void, BindTexture, (GLenum, GLuint))                                                  \
    X(void, BindVertexArray, (GLuint))                                                      \
    X(void, BlendFuncSeparate, (GLenum, GLenum, GLenum, GLenum))                            \
    X(void, BufferData, (GLenum, GLsizeiptr, const void *, GLenum))                         \
    X(void, Clear, (GLbitfield))                                                            \
    X(void, CompileShader, (GLuint))                                                        \
    X(GLuint, CreateProgram, (void))                                                        \
    X(GLuint, CreateShader, (GLenum))                                                       \
    X(void, DeleteBuffers, (GLsizei, const GLuint *))                                       \
    X(void, DepthFunc, (GLenum))                                                            \
    X(void, Disable, (GLenum))                                                              \
    X(void, DrawArrays, (GLenum, GLint, GLsizei))                                           \
    X(void, DrawBuffer, (GLenum))                                                           \
    X(void, Enable, (GLenum))                                                               \
    X(void, EnableVertexAttribArray, (GLuint))                                              \
    X(void, FramebufferTexture2D, (GLenum, GLenum, GLenum, GLuint, GLint))                  \
    X(void, GenBuffers, (GLsizei, GLuint *))                                                \
    X(void, GenFramebuffers, (GLsizei, GLuint *))                                           \
    X(void, GenTextures, (GLsizei, GLuint *))                                               \
    X(void, GenVertexArrays, (GLsizei, GLuint *))                                           \
    X(void, GetProgramInfoLog, (GLuint, GLsizei, GLsizei *, GLchar *))                      \
    X(void, GetProgramiv, (GLuint, GLenum, GLint *))                                        \
    X(const GLubyte *, GetString, (GLenum))                                                 \
    X(GLint, GetUniformLocation, (GLuint, const GLchar *))                                  \
    X(void, LinkProgram, (GLuint))                                                          \
    X(void, PolygonOffset, (GLfloat, GLfloat))                                              \
    X(void, ReadBuffer, (GLenum))                                                           \
    X(void, ReadPixels, (GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *))           \
    X(void, ShaderSource, (GLuint, GLsizei, const GLchar *const *, const GLint *))          \
    X(void, TexImage2D,                                                                     \
      (GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, const void *))        \
    X(void, TexParameteri, (GLenum, GLenum, GLint))                                         \
    X(void, Uniform1f, (GLint, GLfloat))                                                    \
    X(void, Uniform2f, (GLint, GLfloat, GLfloat))                                           \
    X(void, Uniform3f, (GLint, GLfloat, GLfloat, GLfloat))                                  \
    X(void, Uniform4f, (GLint, GLfloat, GLfloat, GLfloat, GLfloat))                         \
    X(void, UniformMatrix4fv, (GLint, GLsizei, GLboolean, const GLfloat *))                 \
    X(void, UseProgram, (GLuint))                                                           \
    X(void, VertexAttribPointer, (GLuint, GLint, GLenum, GLboolean, GLsizei, const void *)) \
    X(void, Viewport, (GLint, GLint, GLsizei, GLsizei))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define GL_DECLARE(result, name, parameters) result(APIENTRY *name) parameters;

/* gl.Clear is glClear, once a window is open. */
extern struct gl_functions { GL_FUNCTIONS(GL_DECLARE) } gl;

/* Each of these three fails with the cause in SDL_GetError. */
SDL_Window *gl_open_window(const char *title, bool for_a_still);
GLuint gl_make_program(const char *vertex_source, const char *fragment_source);
/* Saves what has been drawn since the last swap as a PNG. */
bool gl_save_picture(const char *path, int width, int height);

/* Triangles on the graphics card, as three floats a vertex. */
typedef struct model {
    GLuint buffer;
    GLsizei vertex_count;
} model;

/* Replaces what the model held. A model starts as all zero. */
void model_fill(model *filled, const void *vertices, size_t count);
void model_draw(model drawn);
void model_free(model *old);

#endif
