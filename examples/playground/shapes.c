#include "shapes.h"

#include <SDL_error.h>
#include <foothold/cglm.h>

#include <stdlib.h>
#include <string.h>

static fh_vec3 *put_quad(fh_vec3 *next, fh_vec3 a, fh_vec3 b, fh_vec3 c, fh_vec3 d) {
    const fh_vec3 corners[] = {a, b, c, a, c, d};
    memcpy(next, corners, sizeof corners);
    return next + COUNT_OF(corners);
}

/* From 0 to 1 on each axis. */
static model cube_model(void) {
    static const fh_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    fh_vec3 vertices[36], *next = vertices;
    for (int face = 0; face < 6; face++) {
        const fh_vec3 corner = scaled(axes[face % 3], face < 3 ? 0 : 1);
        const fh_vec3 u = axes[(face + 1) % 3], v = axes[(face + 2) % 3];
        next = put_quad(next, corner, offset(corner, u, 1), offset(offset(corner, u, 1), v, 1),
                        offset(corner, v, 1));
    }
    model cube = {0};
    model_fill(&cube, vertices, COUNT_OF(vertices));
    return cube;
}

enum { BALL_SEGMENTS = 20, BALL_BANDS = 13 };

/* The middle band is very thin, and becomes the side of a capsule. */
static fh_vec3 ball_point(int segment, int ring) {
    const int half = BALL_BANDS / 2, from_equator = ring <= half ? ring - half : ring - half - 1;
    const float latitude = TURN / 4 * (float)from_equator / (float)half + (ring > half ? 1e-4f : 0);
    const fh_vec3 outward = facing(TURN * (float)(segment % BALL_SEGMENTS) / BALL_SEGMENTS);
    return offset(scaled(outward, cosf(latitude)), UP, sinf(latitude));
}

static model ball_model(void) {
    fh_vec3 vertices[6 * BALL_SEGMENTS * BALL_BANDS], *next = vertices;
    for (int s = 0; s < BALL_SEGMENTS; s++)
        for (int r = 0; r < BALL_BANDS; r++)
            next = put_quad(next, ball_point(s, r), ball_point(s + 1, r), ball_point(s + 1, r + 1),
                            ball_point(s, r + 1));
    model ball = {0};
    model_fill(&ball, vertices, COUNT_OF(vertices));
    return ball;
}

shapes shapes_create(void) {
    return (shapes){cube_model(), ball_model()};
}

/* Drawing the mesh's own triangles shows exactly what the character collides with. */
bool model_fill_from_mesh(model *filled, const fh_mesh *mesh) {
    const size_t count = fh_mesh_describe(mesh).triangle_count;
    fh_triangle *triangles = calloc(count + 1, sizeof *triangles);
    if (!triangles) {
        SDL_SetError("there is not enough memory to draw the level");
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        fh_mesh_triangle(mesh, i, &triangles[i]);
    model_fill(filled, triangles, 3 * count);
    free(triangles);
    return true;
}

solid box_solid(const shapes *with, fh_aabb box, fh_pose pose, colour paint) {
    return (solid){with->cube, towards(box.min, box.max), box.min, .pose = pose, .colour = paint};
}

solid capsule_solid(const shapes *with, fh_capsule capsule, colour paint) {
    const fh_vec3 axis = towards(capsule.a, capsule.b);
    const float length = length_of(axis), radius = capsule.radius;
    vec3 direction;
    fh_vec3_to_cglm(length > 0 ? scaled(axis, 1 / length) : UP, direction);
    versor rotation;
    glm_quat_from_vecs(GLM_YUP, direction, rotation);
    return (solid){with->ball,        {radius, radius, radius},
                   .stretch = length, .pose = {capsule.a, fh_quat_from_cglm(rotation)},
                   .colour = paint,   .is_ball = true};
}
