/* Finding a world's colliders, for the layers above it. The world may be NULL. */
#ifndef FH_WORLD_QUERY_H
#define FH_WORLD_QUERY_H

#include "world/placed.h"

/* The collider that a handle names, enabled or not, or NULL. Valid until the world changes. */
const fh_placed *fh_world_find(const fh_world *world, fh_collider collider);

/* filter may be NULL. */
FH_INLINE bool fh_filter_sees(const fh_filter *filter, const fh_placed *placed) {
    if (filter == NULL) {
        return placed->enabled && !placed->sensor;
    }
    const bool wanted =
        filter->only_layers == 0 ? !placed->sensor : (placed->layers & filter->only_layers) != 0;
    return wanted && placed->enabled && (placed->layers & filter->skip_layers) == 0 &&
           placed->handle != filter->skip;
}

/* A visitor returns false to stop, and then so does the visit. */
typedef bool fh_placed_visitor(void *context, const fh_placed *placed);

/* Each collider that the filter sees and whose bounds touch the box, in no fixed order. Which
 * they are depends only on the colliders as they are now. */
bool fh_world_search(const fh_world *world, const fh_box *box, const fh_filter *filter,
                     fh_placed_visitor *visit, void *context);

#endif
