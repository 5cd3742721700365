/* What a game has with no library: try every triangle. It works in double precision, and so also
 * checks the other answers independently. */
#include "peers/peer.h"

#include "scenes/maths.h"

static void *build(const Scene *scene) {
    return (void *)scene;
}

static void destroy(void *mesh) {
    (void)mesh;
}

static float height_at(fh_triangle triangle, fh_vec3 point) {
    const double a = area_xz(point, triangle.b, triangle.c);
    const double b = area_xz(point, triangle.c, triangle.a);
    const double c = area_xz(point, triangle.a, triangle.b);
    const int negative = (a < 0) + (b < 0) + (c < 0), positive = (a > 0) + (b > 0) + (c > 0);
    if ((negative > 0) == (positive > 0)) {
        return FH_NO_HEIGHT;
    }
    return (float)((a * triangle.a.y + b * triangle.b.y + c * triangle.c.y) / (a + b + c));
}

static void ground(const void *mesh, const Queries *queries, Answers answers) {
    const Scene *scene = mesh;
    for (size_t i = 0; i < queries->count; i++) {
        float highest = FH_NO_HEIGHT;
        for (size_t t = 0; t < scene->triangle_count; t++) {
            const float height = height_at(scene_triangle(scene, t), queries->origins[i]);
            if (height > highest && height <= queries->origins[i].y) {
                highest = height;
                answers.normals[i] = upward_normal(scene_triangle(scene, t));
            }
        }
        answers.values[i] = highest;
    }
}

const Peer loop_peer = {
    .name = "plain loop",
    .build = build,
    .destroy = destroy,
    .queries = {ground},
    .linear = true,
};
