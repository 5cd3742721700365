/* The move nearest to a wanted one that several planes all allow. */
#ifndef FH_CHARACTER_PLANES_H
#define FH_CHARACTER_PLANES_H

#include "base/vector.h"

/* Every loop that meets obstacles gives up after this many, and each adds at most one plane. */
enum { FH_MAX_PASSES = 12 };

/* Allows the vectors v with dot(normal, v) >= least. The normal need not be unit. */
typedef struct fh_plane {
    fh_dvec normal;
    double least;
} fh_plane;

typedef struct fh_planes {
    uint32_t count;
    fh_plane planes[FH_MAX_PASSES];
} fh_planes;

FH_INLINE void fh_add_plane(fh_planes *set, fh_dvec normal, double least) {
    set->planes[set->count++] = (fh_plane){normal, least};
}

/* False if the planes leave no room. Each may be missed by tolerance. */
bool fh_nearest_allowed(const fh_planes *set, fh_dvec wanted, double tolerance, fh_dvec *nearest);

/* The same for planes that allow standing still. The result is never longer than wanted. */
fh_dvec fh_clip(const fh_planes *set, fh_dvec wanted, double tolerance);

#endif
