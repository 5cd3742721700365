/* Ruling out gathered triangles in floats, eight at a time, so that few reach the exact kernel. */
#ifndef FH_CHARACTER_CULL_H
#define FH_CHARACTER_CULL_H

#include "base/dispatch.h"
#include "base/vector.h"

enum { FH_BATCH = 8 };

/* Within this many radii of the origin, no product of four lengths overflows. */
#define FH_CULL_RANGE 0x1p15f

/* Rounded copies of triangles: first as they are in the world, then in radii of the character, from
 * an origin near it. A solid has a corner at FLT_MAX, and so is never ruled out. */
typedef struct fh_batch {
    float corners[3][3][FH_BATCH]; /* by corner, then by axis */
    float blur[FH_BATCH];          /* a bound on the effect of rounding */
} fh_batch;

typedef struct fh_cull {
    float start[3]; /* the capsule's lower end */
    float up[3];
    float direction[3]; /* unit, or zero for an overlap */
    float axis_length, radius, distance;
    float min[3], max[3]; /* the bounds of the axis over the move */
    float size;           /* bounds the coordinates of the capsule */
} fh_cull;

/* An obstacle that the capsule may touch, but not before it has moved by distance. */
typedef struct fh_suspect {
    float distance;
    uint32_t index;
} fh_suspect;

FH_INLINE void fh_to_floats(fh_dvec v, float floats[3]) {
    floats[0] = (float)v.x;
    floats[1] = (float)v.y;
    floats[2] = (float)v.z;
}

/* Takes count obstacles from the world's frame to the character's, and sets their blur. */
FH_DECLARE_KERNEL(void, fh_localise_batches, fh_batch *batches, uint32_t count,
                  const float origin[3], float per_radius);

/* Lists the suspects among count obstacles, and returns how many they are. */
FH_DECLARE_KERNEL(uint32_t, fh_find_suspects, const fh_batch *batches, uint32_t count,
                  const fh_cull *cull, fh_suspect *suspects);

#endif
