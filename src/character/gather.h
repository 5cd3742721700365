/* Keeping the list of obstacles up with the questions that are asked of it. */
#ifndef FH_CHARACTER_GATHER_H
#define FH_CHARACTER_GATHER_H

#include "character/surroundings.h"

/* Goes through the obstacles that are in the list now. */
typedef void fh_obstacle_scan(const fh_surroundings *around, void *question);

/* Lists the obstacles of the region. Each time that the list is full, calls scan and empties it. */
FH_DECLARE_KERNEL(void, fh_gather, fh_surroundings *around, fh_obstacle_scan *scan, void *question);

/* A question that strays from the region is seldom the last, so the region grows with a margin. */
FH_INLINE void fh_grow_region(fh_surroundings *around, const fh_region *needed) {
    const double margin = 0.5 * (double)around->def->radius;
    const fh_dvec spare = {margin, margin, margin};
    around->region.min = fh_min3(around->region.min, fh_sub(needed->min, spare));
    around->region.max = fh_max3(around->region.max, fh_add(needed->max, spare));
    around->state = FH_LIST_STALE;
}

/* Calls scan until it has seen every obstacle in a region: once, unless they overflow the list. */
FH_INLINE void fh_scan_region(fh_surroundings *around, const fh_region *region,
                              fh_obstacle_scan *scan, void *question) {
    if (around->state == FH_LIST_OVERFLOWED) {
        around->region = *region; /* with nothing kept, gather no more than is needed */
    } else if (!fh_region_contains(&around->region, region)) {
        fh_grow_region(around, region);
    }
    if (around->state != FH_LIST_WHOLE) {
        FH_DISPATCH(fh_gather)(around, scan, question);
    }
    scan(around, question);
}

#endif
