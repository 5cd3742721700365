/* Making an oriented box's queries, finding where it touches a polygon, and sweeping it against a
 * capsule. obb.h defines OBB space. */
#include "geometry/obb.h"

/* ---- The query ---- */

static bool obb_is_usable(fh_obb box) {
    const fh_quat turn = box.rotation;
    return fh_is_finite3(box.center) && fh_is_finite3(box.half_size) && box.half_size.x >= 0.0f &&
           box.half_size.y >= 0.0f && box.half_size.z >= 0.0f &&
           fh_is_finite3((fh_vec3){turn.x, turn.y, turn.z}) && fh_is_finite(turn.w);
}

bool fh_make_obb_overlap(fh_obb box, fh_obb_sweep *overlap) {
    if (!obb_is_usable(box)) {
        return false;
    }
    overlap->frame = fh_transform_of((fh_pose){box.center, box.rotation}, 1.0);
    overlap->half_size = fh_widen(box.half_size);
    overlap->direction = (fh_dvec){1.0, 0.0, 0.0};
    overlap->max_distance = overlap->min_depth = overlap->slop = 0.0;
    overlap->sliding = false;
    overlap->any = overlap->is_overlap = true;
    return true;
}

/* The least half size takes the part that the radius has in a capsule's slop. */
double fh_obb_slop(const fh_obb_sweep *sweep) {
    const fh_dvec half = sweep->half_size;
    const fh_dvec farthest = fh_add(fh_abs3(sweep->frame.position), fh_obb_extent(sweep, 0.0));
    return FH_SLOP_OF_COORDINATE * fh_magnitude(farthest) +
           FH_SLOP_OF_RADIUS * fh_min(fh_min(half.x, half.y), half.z);
}

bool fh_make_obb_sweep(fh_obb box, fh_vec3 direction, float max_distance, fh_obb_sweep *sweep) {
    const double length = fh_length(fh_widen(direction));
    if (!(length > 0.0 && length <= DBL_MAX) || !(max_distance >= 0.0f) ||
        !fh_make_obb_overlap(box, sweep)) {
        return false;
    }
    sweep->direction =
        fh_scale(fh_direction_to_local(&sweep->frame, fh_widen(direction)), 1.0 / length);
    sweep->max_distance = fh_rounding_limit(max_distance);
    sweep->slop = fh_obb_slop(sweep);
    sweep->any = sweep->is_overlap = false;
    return true;
}

/* Far more than the error of a frame's axes, as a part of the box's size. */
#define OBB_FRAME_ERROR 0x1p-36

fh_bounds fh_obb_bounds(const fh_obb_sweep *sweep) {
    const fh_dvec extent = fh_obb_extent(sweep, sweep->slop);
    return fh_bounds_around(fh_sub(sweep->frame.position, extent),
                            fh_add(sweep->frame.position, extent),
                            OBB_FRAME_ERROR * fh_magnitude(extent));
}

/* ---- The point of contact ---- */

/* Four corners, and one more for each side of the box. */
#define CLIPPED_CORNERS 10u

/* More than the rounding that the separating axes allow, as a part of the coordinates. */
#define CLIP_MARGIN (256.0 * DBL_EPSILON)

typedef struct clipped_polygon {
    fh_dvec corners[CLIPPED_CORNERS];
    uint32_t count;
} clipped_polygon;

/* Keeps the part that lies no further than limit along a direction (Sutherland and Hodgman, 1974).
 * If rounding has left no such part, it keeps what is nearest to that. */
FH_INLINE void clip_polygon(clipped_polygon *polygon, fh_dvec direction, double limit) {
    const uint32_t count = polygon->count;
    double heights[CLIPPED_CORNERS];
    double lowest = DBL_MAX;
    double highest = -DBL_MAX;
    for (uint32_t i = 0; i < count; i++) {
        heights[i] = fh_dot(polygon->corners[i], direction);
        lowest = fh_min(lowest, heights[i]);
        highest = fh_max(highest, heights[i]);
    }
    limit = fh_max(limit, lowest);
    if (highest <= limit) {
        return;
    }

    /* Rounding can dent a sliver, which then gains more corners. Any of them will do. */
    fh_dvec kept[2 * CLIPPED_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        if ((heights[i] <= limit) != (heights[last] <= limit)) {
            const fh_dvec from = polygon->corners[last];
            kept[kept_count++] = fh_advance(from, fh_sub(polygon->corners[i], from),
                                            (limit - heights[last]) / (heights[i] - heights[last]));
        }
        if (heights[i] <= limit) {
            kept[kept_count++] = polygon->corners[i];
        }
    }
    polygon->count = kept_count < CLIPPED_CORNERS ? kept_count : CLIPPED_CORNERS;
    memcpy(polygon->corners, kept, polygon->count * sizeof *kept);
}

/* The part of the polygon that is in the box is convex, so the mean of its corners is in both. */
fh_dvec fh_obb_contact_point(const fh_obb_sweep *sweep, const fh_dhit *hit, const fh_dvec *corners,
                             uint32_t count) {
    FH_ASSERT(count == 3 || count == 4);
    const fh_dvec center = fh_obb_touching_center(sweep, hit);
    clipped_polygon polygon;
    polygon.count = count;
    double size = fh_magnitude(sweep->half_size);
    for (uint32_t i = 0; i < count; i++) {
        polygon.corners[i] = corners[i];
        size = fh_max(size, fh_magnitude(corners[i]));
    }
    const double margin = CLIP_MARGIN * size;
    const fh_dvec half = fh_add(sweep->half_size, (fh_dvec){margin, margin, margin});
    clip_polygon(&polygon, (fh_dvec){0.0, 1.0, 0.0}, half.y + center.y);
    clip_polygon(&polygon, (fh_dvec){0.0, -1.0, 0.0}, half.y - center.y);
    clip_polygon(&polygon, (fh_dvec){1.0, 0.0, 0.0}, half.x + center.x);
    clip_polygon(&polygon, (fh_dvec){-1.0, 0.0, 0.0}, half.x - center.x);
    clip_polygon(&polygon, (fh_dvec){0.0, 0.0, 1.0}, half.z + center.z);
    clip_polygon(&polygon, (fh_dvec){0.0, 0.0, -1.0}, half.z - center.z);

    fh_dvec sum = {0.0, 0.0, 0.0};
    for (uint32_t i = 1; i < polygon.count; i++) {
        sum = fh_add(sum, fh_sub(polygon.corners[i], polygon.corners[0]));
    }
    return fh_advance(polygon.corners[0], sum, 1.0 / polygon.count);
}

void fh_describe_obb_face(const fh_obb_sweep *sweep, const fh_dtriangle *triangle, fh_dhit *hit) {
    const fh_dvec corners[3] = {triangle->a, triangle->b, triangle->c};
    hit->point = fh_obb_contact_point(sweep, hit, corners, 3);
    fh_describe_face(triangle, hit);
}

/* ---- Against a capsule ---- */

/* Seen from the box, the capsule is swept the other way. */
bool fh_obb_sweep_capsule(const fh_obb_sweep *sweep, const fh_dcapsule *capsule,
                          fh_obb_hit *found) {
    const fh_dbox box = {fh_negate(sweep->half_size), sweep->half_size};
    const fh_closest start = fh_box_distance(&box, &capsule->a, &capsule->b);
    found->on_seam = false;
    found->along_faces = (fh_dvec){0.0, 0.0, 0.0};
    if (sweep->is_overlap) {
        fh_start_hit(&found->hit, start.point, fh_negate(start.normal), 0.0);
        return fh_is_touching(&start, capsule->radius);
    }

    fh_sweep reversed = {.capsule = *capsule,
                         .direction = fh_negate(sweep->direction),
                         .max_distance = sweep->max_distance,
                         .slop = sweep->slop,
                         .scale = 1.0,
                         .sliding = sweep->sliding};
    fh_dhit *hit = &found->hit;
    if (!fh_sweep_from_closest(&reversed, fh_box_distance, &box, &start, sweep->max_distance,
                               hit)) {
        return false;
    }
    if (!sweep->sliding) {
        fh_dhit unused;
        reversed.sliding = true;
        found->on_seam = !fh_sweep_from_closest(&reversed, fh_box_distance, &box, &start,
                                                sweep->max_distance, &unused);
    }
    hit->normal = hit->face_normal = found->exact_normal = fh_negate(hit->normal);
    hit->point = fh_add(hit->point, fh_obb_touching_center(sweep, hit));
    return true;
}
