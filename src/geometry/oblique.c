/* Telling an oblique shape, and setting its slabs. oblique.h defines the terms. */
#include "geometry/oblique.h"

/* The padding of a slab, as a part of the coordinates where the shape may touch something. It
 * covers the rounding of the test, and the least slope. */
#define OBLIQUE_ERROR (8.0 * (double)FH_CULL_ERROR)

/* The shape is taken to move forward along each normal by at least this much. */
#define LEAST_OBLIQUE_SLOPE 0x1p-24

/* Beyond this the test could overflow. */
#define LARGEST_OBLIQUE_COORDINATE 1e24

/* An AABB whose half width is under this many times the spacing of things holds few of them. */
#define LEAST_OBLIQUE_SPACINGS 2.0

fh_swept_shape fh_resting_capsule(const fh_dcapsule *capsule) {
    static const double no_distance = 0.0;
    return fh_swept_capsule(capsule, (fh_dvec){1.0, 0.0, 0.0}, &no_distance);
}

static double least_part(fh_dvec v) {
    return fh_min(fh_min(v.x, v.y), v.z);
}

static double middle_part(fh_dvec v) {
    return fh_max(fh_min(v.x, v.y), fh_min(fh_max(v.x, v.y), v.z));
}

/* The spacing of things that cover a surface as wide as the bounds. */
static double spacing_within(const fh_bounds *bounds, size_t count) {
    const fh_aabb box = fh_bounds_to_aabb(*bounds);
    return middle_part(fh_sub(fh_widen(box.max), fh_widen(box.min))) / sqrt((double)count + 1.0);
}

/* Any direction may serve, so the normal is rounded first and the range is found along that. */
static void set_oblique_slab(fh_oblique_slabs *slabs, uint32_t index, const fh_swept_shape *shape,
                             fh_dvec across, double padding) {
    const double size = fh_magnitude(across);
    const double sign = fh_dot(across, shape->direction) < 0.0 ? -1.0 : 1.0;
    const fh_vec3 rounded = fh_narrow3(fh_scale(across, size >= DBL_MIN ? sign / size : 0.0));
    const fh_dvec normal = fh_widen(rounded);
    double reach = shape->radius * fh_length(normal) + padding;
    for (uint32_t i = 0; i < 3; i++) {
        reach += fabs(fh_dot(normal, shape->half_edges[i]));
    }
    const double middle = fh_dot(normal, shape->center);
    memcpy(slabs->normals[index], &rounded, sizeof slabs->normals[index]);
    slabs->back[index] = fh_float_below(middle - reach);
    slabs->front[index] = fh_float_above(middle + reach);
    slabs->rate[index] =
        (float)(1.0 / fh_max(fh_dot(normal, shape->direction), LEAST_OBLIQUE_SLOPE));
}

bool fh_set_oblique_slabs(fh_oblique_slabs *slabs, const fh_swept_shape *shape, double scale,
                          const fh_bounds *bounds, size_t count) {
    /* Compare the AABB's half sizes with the shape's own. */
    const fh_dvec *edges = shape->half_edges;
    const fh_dvec radius = {shape->radius, shape->radius, shape->radius};
    const fh_dvec half_size =
        fh_add(fh_add(fh_abs3(edges[0]), fh_abs3(edges[1])), fh_add(fh_abs3(edges[2]), radius));
    const fh_dvec lengths = {fh_magnitude(edges[0]), fh_magnitude(edges[1]),
                             fh_magnitude(edges[2])};
    const fh_dvec own = fh_add(lengths, radius);
    const bool is_oblique = least_part(half_size) > FH_OBLIQUE_RATIO * least_part(own) ||
                            middle_part(half_size) > FH_OBLIQUE_RATIO * middle_part(own);
    if (!is_oblique ||
        middle_part(half_size) < LEAST_OBLIQUE_SPACINGS * spacing_within(bounds, count)) {
        return false;
    }

    /* The shape first touches anything before it has moved this far. */
    const double size = fh_magnitude(half_size);
    const double travel = fh_min(*shape->max_distance / scale,
                                 2.0 * (fh_greatest_extent(bounds, shape->center) + size));
    const double magnitude = fh_magnitude(shape->center) + size + travel;
    if (magnitude > LARGEST_OBLIQUE_COORDINATE) {
        return false;
    }

    const double padding = OBLIQUE_ERROR * magnitude + (double)FH_CULL_TINY;
    const fh_dvec axes[3] = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
    const uint32_t longest = fh_longest_axis(lengths);
    const uint32_t next = (longest + 1) % 3;
    const uint32_t last = (longest + 2) % 3;
    const uint32_t second = fh_component(lengths, next) > fh_component(lengths, last) ? next : last;
    for (uint32_t axis = 0; axis < 3; axis++) {
        set_oblique_slab(slabs, axis, shape, axes[axis], padding);
        set_oblique_slab(slabs, 3 + axis, shape, fh_cross(edges[longest], axes[axis]), padding);
    }
    set_oblique_slab(slabs, 6, shape, fh_cross(edges[longest], edges[second]), padding);
    slabs->max_distance = shape->max_distance;
    slabs->per_distance = 1.0 / scale;
    return true;
}
