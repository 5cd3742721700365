/* The vector nearest to a wanted one that several planes all allow, by Seidel's incremental method
 * (Small-dimensional linear programming and convex hulls made easy, 1991). If the best point so far
 * breaks the next plane, the new best lies on that plane, which leaves the same problem in one
 * dimension less. The answer is exact, so a character in a corner comes to rest. */
#include "character/controller.h"

/* A normal depends on the others when the square of what is left of it is below this. */
#define DEPENDENT_NORMAL 0x1p-60

/* A point, a line, a plane or all space, with the point of it that is nearest the wanted one. */
typedef struct subspace {
    fh_dvec nearest;
    fh_dvec normals[3]; /* unit, and at right angles */
    uint32_t normal_count;
} subspace;

/* False if the plane is parallel to the subspace. */
static bool restrict_to_plane(subspace *space, const fh_plane *plane) {
    fh_dvec free_part = plane->normal;
    for (uint32_t i = 0; i < space->normal_count; i++) {
        free_part = fh_advance(free_part, space->normals[i], -fh_dot(free_part, space->normals[i]));
    }
    const double squared = fh_dot(free_part, free_part);
    if (space->normal_count == 3 || squared < DEPENDENT_NORMAL) {
        return false;
    }
    const double shortfall = plane->least - fh_dot(plane->normal, space->nearest);
    space->nearest = fh_advance(space->nearest, free_part, shortfall / squared);
    FH_ASSERT(space->normal_count < 3);
    space->normals[space->normal_count++] = fh_scale(free_part, 1.0 / sqrt(squared));
    return true;
}

/* Recurses at most three deep. */
static bool solve_in_subspace(const subspace *space, const fh_plane *planes, uint32_t count,
                              double tolerance, fh_dvec *nearest) {
    *nearest = space->nearest;
    for (uint32_t i = 0; i < count; i++) {
        if (fh_dot(planes[i].normal, *nearest) < planes[i].least - tolerance) {
            subspace smaller = *space;
            if (!restrict_to_plane(&smaller, &planes[i]) ||
                !solve_in_subspace(&smaller, planes, i, tolerance, nearest)) {
                return false;
            }
        }
    }
    return true;
}

bool fh_solve_planes(const fh_planes *set, fh_dvec wanted, double tolerance, fh_dvec *nearest) {
    const subspace all = {.nearest = wanted};
    return solve_in_subspace(&all, set->planes, set->count, tolerance, nearest);
}

fh_dvec fh_clip_to_planes(const fh_planes *set, fh_dvec wanted, double tolerance) {
    fh_dvec clipped = wanted;
    if (set->count > 0 && !fh_solve_planes(set, wanted, tolerance, &clipped)) {
        return (fh_dvec){0.0, 0.0, 0.0};
    }
    return clipped;
}
