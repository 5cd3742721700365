/* The gaps to four triangles at once. They have the bits of fh_triangle_gap. */
#ifndef FH_GEOMETRY_GAPS_H
#define FH_GEOMETRY_GAPS_H

#include "geometry/gap.h"

#define FH_GAP_LANES 4u

/* By corner, axis and lane. Every lane holds a triangle, in use or not. */
typedef struct fh_triangles {
    float corners[3][3][FH_GAP_LANES];
} fh_triangles;

/* By axis and lane. */
typedef struct fh_gaps {
    double point[3][FH_GAP_LANES], normal[3][FH_GAP_LANES], distance[FH_GAP_LANES];
} fh_gaps;

/* lanes has a bit for each triangle that is in use, all of which have an area. */
FH_DECLARE_KERNEL(void, fh_triangle_gaps, const fh_triangles *triangles, uint32_t lanes,
                  const fh_dcapsule *capsule, fh_gaps *gaps);

FH_INLINE fh_dvec fh_corner_in_lane(const fh_triangles *triangles, uint32_t corner, uint32_t lane) {
    const float(*axes)[FH_GAP_LANES] = triangles->corners[corner];
    return (fh_dvec){axes[0][lane], axes[1][lane], axes[2][lane]};
}

FH_INLINE fh_dtriangle fh_triangle_in_lane(const fh_triangles *triangles, uint32_t lane) {
    return (fh_dtriangle){fh_corner_in_lane(triangles, 0, lane),
                          fh_corner_in_lane(triangles, 1, lane),
                          fh_corner_in_lane(triangles, 2, lane)};
}

FH_INLINE fh_gap fh_gap_in_lane(const fh_gaps *gaps, uint32_t lane) {
    return (fh_gap){{gaps->point[0][lane], gaps->point[1][lane], gaps->point[2][lane]},
                    {gaps->normal[0][lane], gaps->normal[1][lane], gaps->normal[2][lane]},
                    gaps->distance[lane]};
}

#endif
