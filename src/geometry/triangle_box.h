/* A triangle against a solid box. */
#ifndef FH_GEOMETRY_TRIANGLE_BOX_H
#define FH_GEOMETRY_TRIANGLE_BOX_H

#include "geometry/shapes.h"

/* For a triangle whose own bounds are known to touch the box. */
bool fh_triangle_touches_box(const fh_dtriangle *triangle, fh_dvec min, fh_dvec max);

#endif
