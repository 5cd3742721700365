/* Separating axes (Akenine-Moller, Fast 3D Triangle-Box Overlap Testing, 2001). Everything is
 * measured from a corner of the triangle, not the box's centre, so that exact touches are found. */
#include "geometry/triangle.h"

/* Does the box, measured from a corner, miss the range from 0 to reach along the axis? */
static bool separates(fh_dvec axis, double reach, fh_dvec min, fh_dvec max) {
    const fh_dvec one = {axis.x * min.x, axis.y * min.y, axis.z * min.z};
    const fh_dvec other = {axis.x * max.x, axis.y * max.y, axis.z * max.z};
    const fh_dvec low = fh_min3(one, other);
    const fh_dvec high = fh_max3(one, other);
    return low.x + low.y + low.z > fh_max(reach, 0.0) ||
           high.x + high.y + high.z < fh_min(reach, 0.0);
}

static bool edge_separates(fh_dvec from, fh_dvec to, fh_dvec tip, fh_dvec min, fh_dvec max) {
    const fh_dvec e = fh_sub(to, from);
    const fh_dvec axes[3] = {{0.0, -e.z, e.y}, {e.z, 0.0, -e.x}, {-e.y, e.x, 0.0}};
    for (uint32_t i = 0; i < 3; i++) {
        if (separates(axes[i], fh_dot(axes[i], fh_sub(tip, from)), fh_sub(min, from),
                      fh_sub(max, from))) {
            return true;
        }
    }
    return false;
}

static bool holds(fh_dvec point, fh_dvec min, fh_dvec max) {
    return fh_magnitude(fh_sub(fh_max3(fh_min3(point, max), min), point)) == 0.0;
}

bool fh_triangle_touches_box(const fh_dtriangle *triangle, fh_dvec min, fh_dvec max) {
    const fh_dtriangle *t = triangle;
    if (holds(t->a, min, max) || holds(t->b, min, max) || holds(t->c, min, max)) {
        return true;
    }
    return !separates(fh_area_normal(t), 0.0, fh_sub(min, t->a), fh_sub(max, t->a)) &&
           !edge_separates(t->a, t->b, t->c, min, max) &&
           !edge_separates(t->b, t->c, t->a, min, max) &&
           !edge_separates(t->c, t->a, t->b, min, max);
}
