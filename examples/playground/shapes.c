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
    return (shapes){ball_model()};
}

/* Moves a collider's triangles to the front of a list, and returns how many it has. */
static size_t bring_to_front(fh_collider wanted, fh_triangle *triangles, fh_collider *owners,
                             size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (owners[i] != wanted)
            continue;
        const fh_triangle triangle = triangles[i];
        triangles[i] = triangles[found];
        owners[i] = owners[found];
        triangles[found] = triangle;
        owners[found++] = wanted;
    }
    return found;
}

static fh_vec3 point_before_pose(fh_vec3 point, fh_pose pose) {
    versor back;
    vec3 local;
    fh_quat_to_cglm(pose.rotation, back);
    glm_quat_conjugate(back, back);
    fh_vec3_to_cglm(towards(pose.position, point), local);
    glm_quat_rotatev(back, local, local);
    return fh_vec3_from_cglm(local);
}

/* Drawing the world's own triangles shows exactly what the character collides with. Each prop's are
 * taken back out of its first pose, so that its model can be drawn at any other. */
bool models_fill_from_scene(model *filled, const scene *shown) {
    const fh_aabb everywhere = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};
    const fh_filter sensors_too = {.only_layers = UINT32_MAX};
    const size_t count = fh_world_triangles(shown->world, everywhere, &sensors_too, NULL, NULL, 0);
    fh_triangle *triangles = calloc(count + 1, sizeof *triangles);
    fh_collider *owners = calloc(count + 1, sizeof *owners);
    const bool has_memory = triangles && owners;
    if (has_memory)
        fh_world_triangles(shown->world, everywhere, &sensors_too, triangles, owners, count);
    else
        SDL_SetError("there is not enough memory to draw the level");

    for (size_t i = 0, done = 0; has_memory && i < shown->prop_count; i++) {
        fh_triangle *own = triangles + done;
        const size_t own_count =
            bring_to_front(shown->props[i].collider, own, owners + done, count - done);
        const fh_pose pose = prop_pose(&shown->props[i], 0);
        for (size_t k = 0; k < own_count; k++)
            own[k] =
                (fh_triangle){point_before_pose(own[k].a, pose), point_before_pose(own[k].b, pose),
                              point_before_pose(own[k].c, pose)};
        model_fill(&filled[i], own, 3 * own_count);
        done += own_count;
    }
    free(triangles);
    free(owners);
    return has_memory;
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
