/* Ruling out gathered triangles in floats, eight at a time, so that few reach the exact kernel. */
#ifndef FH_CHARACTER_CULL_H
#define FH_CHARACTER_CULL_H

#include "base/dispatch.h"
#include "base/vector.h"

enum { FH_BATCH = 8 };

/* Lengths here are in radii of the character, from a point near it. Within this many, no product of
 * four overflows. */
#define FH_CULL_RANGE 0x1p15

/* The rounding of something so large rules nothing out. */
#define FH_UNKNOWN_SIZE 1e20f

/* Rounded copies of triangles. An obstacle that has none has zeros, and a size of FH_UNKNOWN_SIZE. */
typedef struct fh_batch {
    float corners[3][3][FH_BATCH]; /* by corner, then by axis */
    float size[FH_BATCH];          /* the largest coordinate, which bounds the rounding */
} fh_batch;

typedef struct fh_cull {
    float start[3]; /* the capsule's lower end */
    float up[3];
    float direction[3]; /* unit, or zero for an overlap */
    float axis_length, radius, distance;
    float size;
} fh_cull;

/* An obstacle that the capsule may touch, but not before it has moved by distance. */
typedef struct fh_suspect {
    float distance;
    uint32_t index;
} fh_suspect;

/* Lists the suspects among count obstacles, and returns how many they are. */
FH_DECLARE_KERNEL(uint32_t, fh_find_suspects, const fh_batch *batches, uint32_t count,
                  const fh_cull *cull, fh_suspect *suspects);

#endif
