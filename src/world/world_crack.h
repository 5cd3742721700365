/* Cracks between the colliders of a world (see geometry/crack.h). */
#ifndef FH_WORLD_WORLD_CRACK_H
#define FH_WORLD_WORLD_CRACK_H

#include "geometry/crack.h"
#include "world/world.h"

/* Finds the first crack in the line's range. No near miss before start counts. The owner of the
 * crack's side is its fh_collider_data. */
bool fh_find_crack_in_world(const fh_world *world, const fh_filter *filter, const fh_ray *line,
                            double start, fh_crack *crack);

#endif
