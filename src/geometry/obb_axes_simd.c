/* The separating axes of an oriented box and a triangle, and of it and another box.
 * separating_axes.h tests them, and obb.h defines OBB space. */
#include "geometry/separating_axes.h"

FH_INLINE fh_d4x3 vectors_in_lanes(fh_dvec a, fh_dvec b, fh_dvec c, fh_dvec d) {
    return (fh_d4x3){fh_d4_set(a.x, b.x, c.x, d.x), fh_d4_set(a.y, b.y, c.y, d.y),
                     fh_d4_set(a.z, b.z, c.z, d.z)};
}

/* The box's own axes, with Y first so that it wins a tie, and one more. */
FH_INLINE fh_d4x3 obb_axes_and(fh_dvec other) {
    return vectors_in_lanes(other, (fh_dvec){0.0, 1.0, 0.0}, (fh_dvec){0.0, 0.0, 1.0},
                            (fh_dvec){1.0, 0.0, 0.0});
}

/* ---- A triangle ---- */

FH_INLINE bool test_triangle_axes(fh_axis_test *test, const fh_dtriangle *triangle, fh_d4x3 axes,
                                  uint32_t face_mask) {
    const fh_d4 a = fh_d4x3_dot(axes, fh_d4x3_splat(triangle->a));
    const fh_d4 b = fh_d4x3_dot(axes, fh_d4x3_splat(triangle->b));
    const fh_d4 c = fh_d4x3_dot(axes, fh_d4x3_splat(triangle->c));
    const fh_axis_group group = {axes, fh_d4_min(fh_d4_min(a, b), c), fh_d4_max(fh_d4_max(a, b), c),
                                 face_mask};
    return fh_test_axes(test, &group);
}

bool FH_KERNEL(fh_obb_sweep_triangle)(const fh_obb_sweep *sweep, const fh_affine_map *map,
                                      const fh_dtriangle *triangle, fh_obb_hit *found) {
    const fh_dvec a = triangle->a;
    const fh_dvec b = triangle->b;
    const fh_dvec c = triangle->c;
    fh_axis_test test;
    fh_begin_axis_test(&test, sweep, map, fh_max3(fh_max3(fh_abs3(a), fh_abs3(b)), fh_abs3(c)));
    const fh_dvec front = fh_scale(fh_area_normal(triangle), map->mirrors ? -1.0 : 1.0);
    if (!test_triangle_axes(&test, triangle, obb_axes_and(front), 1u)) {
        return false;
    }
    const fh_d4x3 edges = fh_d4x3_sub(vectors_in_lanes(b, c, a, a), vectors_in_lanes(a, b, c, c));
    return test_triangle_axes(&test, triangle, fh_across_box_axis(1, edges), 0) &&
           test_triangle_axes(&test, triangle, fh_across_box_axis(2, edges), 0) &&
           test_triangle_axes(&test, triangle, fh_across_box_axis(0, edges), 0) &&
           fh_finish_axis_test(&test, false, found);
}

/* ---- A box ---- */

/* Its corners are center plus or minus each half edge. */
typedef struct mapped_box {
    fh_dvec center, half_edges[3];
} mapped_box;

static mapped_box map_box(const fh_affine_map *map, const fh_dbox *box) {
    const fh_dvec half = fh_scale(fh_sub(box->max, box->min), 0.5);
    return (mapped_box){fh_map_point(map, fh_add(box->min, half)),
                        {fh_scale(map->columns[0], half.x), fh_scale(map->columns[1], half.y),
                         fh_scale(map->columns[2], half.z)}};
}

static bool test_box_axes(fh_axis_test *test, const mapped_box *box, const fh_d4x3 *axes,
                          uint32_t face_mask) {
    const fh_d4x3 along = {fh_d4x3_dot(*axes, fh_d4x3_splat(box->half_edges[0])),
                           fh_d4x3_dot(*axes, fh_d4x3_splat(box->half_edges[1])),
                           fh_d4x3_dot(*axes, fh_d4x3_splat(box->half_edges[2]))};
    const fh_d4x3 sizes = fh_d4x3_abs(along);
    const fh_d4 radius = fh_d4_add(fh_d4_add(sizes.x, sizes.y), sizes.z);
    const fh_d4 middle = fh_d4x3_dot(*axes, fh_d4x3_splat(box->center));
    const fh_axis_group group = {*axes, fh_d4_sub(middle, radius), fh_d4_add(middle, radius),
                                 face_mask};
    return fh_test_axes(test, &group);
}

/* The face that is most nearly at right angles to a normal holds all that is furthest along it.
 * Returns its outward normal. */
static fh_dvec box_face_toward(const fh_affine_map *map, const mapped_box *box, fh_dvec normal,
                               fh_dvec corners[4]) {
    fh_dvec axes[3];
    for (uint32_t i = 0; i < 3; i++) {
        axes[i] = fh_unit_or(map->columns[i], normal);
    }
    const uint32_t axis = fh_longest_axis(
        (fh_dvec){fh_dot(axes[0], normal), fh_dot(axes[1], normal), fh_dot(axes[2], normal)});
    const double sign = fh_dot(axes[axis], normal) < 0.0 ? -1.0 : 1.0;
    const fh_dvec middle = fh_advance(box->center, box->half_edges[axis], sign);
    const fh_dvec first = box->half_edges[(axis + 1) % 3];
    const fh_dvec second = box->half_edges[(axis + 2) % 3];
    corners[0] = fh_add(fh_add(middle, first), second);
    corners[1] = fh_add(fh_sub(middle, first), second);
    corners[2] = fh_sub(fh_sub(middle, first), second);
    corners[3] = fh_sub(fh_add(middle, first), second);
    return fh_scale(axes[axis], sign);
}

bool FH_KERNEL(fh_obb_sweep_box)(const fh_obb_sweep *sweep, const fh_affine_map *map,
                                 const fh_dbox *box, fh_obb_hit *found) {
    const mapped_box mapped = map_box(map, box);
    fh_dvec largest = fh_abs3(mapped.center);
    for (uint32_t i = 0; i < 3; i++) {
        largest = fh_add(largest, fh_abs3(mapped.half_edges[i]));
    }
    fh_axis_test test;
    fh_begin_axis_test(&test, sweep, map, largest);

    /* The map's columns are both the box's normals and its edges, even if it is flat. */
    const fh_dvec *columns = map->columns;
    const fh_d4x3 edges = vectors_in_lanes(columns[1], columns[2], columns[0], columns[0]);
    const fh_d4x3 groups[5] = {edges, obb_axes_and(columns[1]), fh_across_box_axis(1, edges),
                               fh_across_box_axis(2, edges), fh_across_box_axis(0, edges)};
    for (uint32_t i = 0; i < 5; i++) {
        if (!test_box_axes(&test, &mapped, &groups[i], i == 0 ? 7u : 0u)) {
            return false;
        }
    }
    if (!fh_finish_axis_test(&test, true, found)) {
        return false;
    }
    if (!sweep->any) {
        fh_dvec corners[4];
        found->hit.face_normal = box_face_toward(map, &mapped, found->hit.normal, corners);
        box_face_toward(map, &mapped, found->exact_normal, corners);

        /* A flat box that starts within the slop may be wholly under the face, until moved out. */
        fh_dhit touch = found->hit;
        touch.normal = found->exact_normal;
        touch.depth = fh_max(-fh_greatest_lane(test.separation.value), 0.0);
        found->hit.point = fh_obb_contact_point(sweep, &touch, corners, 4);
    }
    return true;
}
