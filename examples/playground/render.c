#include "render.h"

#include "shaders.h"

#include <foothold/cglm.h>

enum { SHADOW_TEXELS = 2048 };
static const float shadow_reach = 32, shadow_depth = 300;
static const float field_of_view = TURN / 6, near_plane = 0.1f;
static const fh_vec3 sun = {0.6f, 0.7681f, 0.2236f};

static GLuint make_shadow_buffer(void) {
    GLuint texture, buffer;
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_TEXELS, SHADOW_TEXELS, 0,
                  GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.GenFramebuffers(1, &buffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, buffer);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
    gl.DrawBuffer(GL_NONE);
    gl.ReadBuffer(GL_NONE);
    return buffer;
}

bool renderer_create(renderer *made) {
    made->lit_program = gl_make_program(solid_vertex_shader, solid_fragment_shader);
    made->shadow_program = gl_make_program(solid_vertex_shader, shadow_fragment_shader);
    made->shadow_buffer = make_shadow_buffer();
    made->shapes = shapes_create();
    return made->lit_program && made->shadow_program;
}

/* ---- Projections, from coordinates relative to the eye --------------------------------------- */

static void look_along(fh_vec3 direction, mat4 view) {
    vec3 forward;
    fh_vec3_to_cglm(direction, forward);
    glm_look(GLM_VEC3_ZERO, forward, GLM_YUP, view);
}

static void eye_projection(const viewport *port, mat4 projection) {
    mat4 view;
    look_along(port->camera->forward, view);
    glm_perspective(field_of_view, (float)port->width / (float)port->height, near_plane,
                    2 * port->range, projection);
    glm_mat4_mul(projection, view, projection);
}

/* The map moves by whole texels, or the edges of shadows would crawl. */
static void sun_projection(const viewport *port, mat4 projection) {
    const float texel = 2 * shadow_reach / SHADOW_TEXELS;
    mat4 view;
    vec3 centre, eye;
    look_along(scaled(sun, -1), view);
    fh_vec3_to_cglm(port->focus, centre);
    fh_vec3_to_cglm(port->camera->eye, eye);
    glm_mat4_mulv3(view, centre, 1, centre);
    glm_mat4_mulv3(view, eye, 1, eye);
    for (int i = 0; i < 3; i++)
        centre[i] = roundf(centre[i] / texel) * texel - eye[i];
    glm_ortho(centre[0] - shadow_reach, centre[0] + shadow_reach, centre[1] - shadow_reach,
              centre[1] + shadow_reach, -centre[2] - shadow_depth, -centre[2] + shadow_depth,
              projection);
    glm_mat4_mul(projection, view, projection);
}

bool project(const viewport *port, fh_vec3 point, float *x, float *y) {
    mat4 projection;
    eye_projection(port, projection);
    const fh_vec3 seen = towards(port->camera->eye, point);
    vec4 clip = {seen.x, seen.y, seen.z, 1};
    glm_mat4_mulv(projection, clip, clip);
    if (clip[3] < near_plane)
        return false;
    *x = (float)port->width * (1 + clip[0] / clip[3]) / 2;
    *y = (float)port->height * (1 - clip[1] / clip[3]) / 2;
    return true;
}

/* ---- Passes ---------------------------------------------------------------------------------- */

static void set_float(GLuint program, const char *name, float value) {
    gl.Uniform1f(gl.GetUniformLocation(program, name), value);
}

static void set_vector(GLuint program, const char *name, fh_vec3 v) {
    gl.Uniform3f(gl.GetUniformLocation(program, name), v.x, v.y, v.z);
}

static void set_matrix(GLuint program, const char *name, mat4 matrix) {
    gl.UniformMatrix4fv(gl.GetUniformLocation(program, name), 1, GL_FALSE, matrix[0]);
}

static void draw_solid(GLuint program, const solid *drawn, fh_vec3 eye) {
    versor rotation;
    mat4 placement;
    fh_quat_to_cglm(drawn->pose.rotation, rotation);
    glm_quat_mat4(rotation, placement);
    fh_vec3_to_cglm(towards(eye, drawn->pose.position), placement[3]);
    set_matrix(program, "placement", placement);
    set_vector(program, "size", drawn->size);
    set_float(program, "stretch", drawn->stretch);
    set_float(program, "is_ball", drawn->is_ball ? 1 : 0);
    gl.Uniform4f(gl.GetUniformLocation(program, "paint"), drawn->colour.red, drawn->colour.green,
                 drawn->colour.blue, drawn->colour.opacity);
    gl.DepthFunc(drawn->on_top ? GL_ALWAYS : GL_LESS);
    model_draw(drawn->model);
}

static void begin_pass(GLuint buffer, int width, int height, GLuint program, mat4 projection) {
    gl.BindFramebuffer(GL_FRAMEBUFFER, buffer);
    gl.Viewport(0, 0, width, height);
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl.UseProgram(program);
    set_matrix(program, "projection", projection);
}

static void set_lighting(GLuint program, const viewport *port, mat4 from_sun) {
    set_matrix(program, "sun_projection", from_sun);
    set_vector(program, "sun", sun);
    set_float(program, "view_range", port->range);
    set_float(program, "least_walkable_y",
              cosf(glm_rad(fh_character_default_def().max_slope_degrees)));
}

static bool is_plain(const solid *drawn) {
    return drawn->colour.opacity == 1 && !drawn->on_top;
}

static void draw_shadows(const renderer *with, fh_vec3 eye, const solid *solids, size_t count) {
    gl.Enable(GL_POLYGON_OFFSET_FILL);
    gl.PolygonOffset(1.5f, 4);
    for (size_t i = 0; i < count; i++)
        if (!solids[i].on_top)
            draw_solid(with->shadow_program, &solids[i], eye);
    gl.Disable(GL_POLYGON_OFFSET_FILL);
}

/* Plain solids go last to first, since a scene lists its ground first and much of that is hidden.
 */
static void draw_lit(const renderer *with, const viewport *port, const solid *solids,
                     size_t count) {
    const fh_vec3 eye = port->camera->eye;
    gl.Disable(GL_BLEND);
    for (size_t i = count; i-- > 0;)
        if (is_plain(&solids[i]))
            draw_solid(with->lit_program, &solids[i], eye);
    /* The sky is a ball so large that it is all haze. */
    const solid sky = capsule_solid(&with->shapes, (fh_capsule){eye, eye, 1.2f * port->range},
                                    (colour){.opacity = 1});
    draw_solid(with->lit_program, &sky, eye);
    gl.Enable(GL_BLEND);
    for (size_t i = 0; i < count; i++)
        if (!is_plain(&solids[i]))
            draw_solid(with->lit_program, &solids[i], eye);
}

void render(const renderer *with, const viewport *port, const solid *solids, size_t count) {
    mat4 from_sun, from_eye;
    sun_projection(port, from_sun);
    eye_projection(port, from_eye);
    gl.Enable(GL_DEPTH_TEST);
    begin_pass(with->shadow_buffer, SHADOW_TEXELS, SHADOW_TEXELS, with->shadow_program, from_sun);
    draw_shadows(with, port->camera->eye, solids, count);
    begin_pass(0, port->width, port->height, with->lit_program, from_eye);
    set_lighting(with->lit_program, port, from_sun);
    draw_lit(with, port, solids, count);
}
