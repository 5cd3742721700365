#include "spawn.h"

#include "maths.h"

#include <foothold/character.h>

enum { CANDIDATES = 2000, HEADINGS = 8, NEAR_PACES = 4, FAR_PACES = 40 };

static fh_capsule body_at(fh_vec3 feet) {
    const fh_character_def def = fh_character_default_def();
    return (fh_capsule){offset(feet, UP, def.radius), offset(feet, UP, def.height - def.radius),
                        def.radius};
}

/* Looks for walkable ground within a pace's climb of the point, and for room on it. The feet are
 * left high enough for the round sole to clear any walkable slope. */
static bool find_standing_position(const fh_mesh *mesh, fh_vec3 point, fh_vec3 *feet) {
    const float least_normal_y = cosf(fh_character_default_def().max_slope_degrees * TURN / 360);
    fh_hit ground;
    if (!fh_mesh_ground(mesh, offset(point, UP, 0.7f), 1.8f, &ground) ||
        ground.normal.y < least_normal_y)
        return false;
    *feet = offset(ground.point, UP, 0.15f);
    return fh_mesh_overlap_capsule(mesh, body_at(*feet), NULL, 0) == 0;
}

static int paces_toward(const fh_mesh *mesh, fh_vec3 feet, float yaw, int most) {
    int paces = 0;
    while (paces < most && !fh_mesh_raycast(mesh, offset(feet, UP, 1.2f), facing(yaw), 1, NULL) &&
           find_standing_position(mesh, offset(feet, facing(yaw), 1), &feet))
        paces++;
    return paces;
}

/* From 0 to 1. */
static float openness(const fh_mesh *mesh, fh_vec3 feet) {
    int paces = 0;
    for (int i = 0; i < HEADINGS; i++)
        paces += paces_toward(mesh, feet, TURN * (float)i / HEADINGS, NEAR_PACES);
    return (float)paces / (HEADINGS * NEAR_PACES);
}

float longest_view(const fh_mesh *mesh, fh_vec3 feet) {
    float best_yaw = 0;
    float most = 0;
    for (int i = 0; i < 2 * HEADINGS; i++) {
        const float yaw = TURN * (float)i / (2 * HEADINGS);
        fh_hit sight = {.distance = FAR_PACES};
        fh_mesh_raycast(mesh, offset(feet, UP, 1.5f), facing(yaw), FAR_PACES, &sight);
        const float reach = (float)paces_toward(mesh, feet, yaw, FAR_PACES) + sight.distance / 4;
        if (reach > most) {
            most = reach;
            best_yaw = yaw;
        }
    }
    return best_yaw;
}

typedef struct candidate {
    fh_vec3 centre;
    bool faces_up; /* by its winding, which tells a floor from the back of a ceiling */
} candidate;

/* Triangles are sampled by count and not by area, so a town outweighs the plain around it. */
static size_t sample_triangles(const fh_mesh *mesh, candidate *candidates) {
    const size_t triangles = fh_mesh_describe(mesh).triangle_count;
    size_t count = 0;
    for (size_t i = 0; i < triangles; i += triangles / CANDIDATES + 1) {
        fh_triangle t;
        if (!fh_mesh_triangle(mesh, (uint32_t)i, &t))
            continue;
        const fh_vec3 ab = towards(t.a, t.b), ac = towards(t.a, t.c);
        candidates[count++] =
            (candidate){blend(blend(t.a, t.b, 0.5f), t.c, 1.0f / 3), ab.z * ac.x > ab.x * ac.z};
    }
    return count;
}

fh_vec3 find_spawn(const fh_mesh *mesh) {
    static candidate candidates[CANDIDATES];
    const size_t count = sample_triangles(mesh, candidates);
    fh_vec3 middle = {0};
    for (size_t i = 0; i < count; i++)
        middle = offset(middle, candidates[i].centre, 1.0f / (float)count);

    const fh_aabb bounds = fh_mesh_describe(mesh).bounds;
    const float size = length_of(towards(bounds.min, bounds.max));
    fh_vec3 best = {middle.x, bounds.max.y + 0.1f, middle.z}, feet;
    float best_score = -FLT_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!find_standing_position(mesh, candidates[i].centre, &feet))
            continue;
        const float remoteness = length_of(towards(middle, feet)) / size;
        const float score = openness(mesh, feet) + (candidates[i].faces_up ? 0.5f : 0) - remoteness;
        if (score > best_score) {
            best_score = score;
            best = feet;
        }
    }
    return best;
}
