/* Seidel's incremental method (Small-dimensional linear programming and convex hulls made easy,
 * 1991). If the best point so far breaks the next plane, the new best lies on that plane, which
 * leaves the same problem in one dimension less. The answer is exact, so corners come to rest. */
#include "character/planes.h"

/* A normal lies in the span of others when the square of what is left of it is below this. */
#define DEPENDENT 0x1p-60

/* A point, line, plane or all space, with the point of it that is nearest the wanted one. */
typedef struct flat {
    fh_dvec nearest;
    fh_dvec normals[3]; /* unit, and at right angles */
    uint32_t normal_count;
} flat;

static bool cut(flat *f, const fh_plane *plane) {
    fh_dvec free_part = plane->normal;
    for (uint32_t i = 0; i < f->normal_count; i++) {
        free_part = fh_advance(free_part, f->normals[i], -fh_dot(free_part, f->normals[i]));
    }
    const double squared = fh_dot(free_part, free_part);
    if (f->normal_count == 3 || squared < DEPENDENT) {
        return false;
    }
    const double shortfall = plane->least - fh_dot(plane->normal, f->nearest);
    f->nearest = fh_advance(f->nearest, free_part, shortfall / squared);
    f->normals[f->normal_count++] = fh_scale(free_part, 1.0 / sqrt(squared));
    return true;
}

/* Recurses at most three deep. */
static bool solve_within(const flat *f, const fh_plane *planes, uint32_t count, double tolerance,
                         fh_dvec *nearest) {
    *nearest = f->nearest;
    for (uint32_t i = 0; i < count; i++) {
        if (fh_dot(planes[i].normal, *nearest) < planes[i].least - tolerance) {
            flat smaller = *f;
            if (!cut(&smaller, &planes[i]) ||
                !solve_within(&smaller, planes, i, tolerance, nearest)) {
                return false;
            }
        }
    }
    return true;
}

bool fh_nearest_allowed(const fh_planes *set, fh_dvec wanted, double tolerance, fh_dvec *nearest) {
    const flat space = {.nearest = wanted};
    return solve_within(&space, set->planes, set->count, tolerance, nearest);
}

fh_dvec fh_clip(const fh_planes *set, fh_dvec wanted, double tolerance) {
    fh_dvec clipped = wanted;
    if (set->count > 0 && !fh_nearest_allowed(set, wanted, tolerance, &clipped)) {
        return (fh_dvec){0.0, 0.0, 0.0};
    }
    return clipped;
}
