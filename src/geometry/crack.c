/* Near misses, and the search for a crack among them. crack.h defines the terms. */
#include "geometry/crack.h"

#define CRACK_SIDES 8u

/* In widths, the slack of a triangle that the line meets at 30 degrees. */
#define STEEP_SLACK 4.0

/* ---- One triangle ---- */

/* A triangle as the line sees it: its corners across the line, and their distances along it. */
typedef struct seen_triangle {
    fh_dvec2 corners[3];
    double distances[3];
    double area; /* twice the signed area */
    double longest_edge;
} seen_triangle;

static seen_triangle triangle_seen_along(const fh_ray *line, const fh_dtriangle *triangle) {
    const fh_dvec ahead = fh_scale(line->direction, 1.0 / line->length);
    const fh_dvec right = fh_unit_or(fabs(ahead.x) > 0.5 ? (fh_dvec){ahead.y, -ahead.x, 0.0}
                                                         : (fh_dvec){0.0, ahead.z, -ahead.y},
                                     ahead);
    const fh_dvec above = fh_cross(ahead, right);
    const fh_dvec corners[3] = {triangle->a, triangle->b, triangle->c};
    seen_triangle seen = {.area = fh_dot(fh_area_normal(triangle), ahead)};
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec offset = fh_sub(corners[i], line->origin);
        const fh_dvec edge = fh_sub(corners[(i + 1) % 3], corners[i]);
        seen.corners[i] = (fh_dvec2){fh_dot(offset, right), fh_dot(offset, above)};
        seen.distances[i] = fh_dot(offset, ahead);
        seen.longest_edge = fh_max(seen.longest_edge, fh_length(fh_cross(edge, ahead)));
    }
    return seen;
}

static double crack_width_beside(const fh_dtriangle *triangle) {
    return FH_CRACK_OF_COORDINATE *
           fh_max(fh_max(fh_magnitude(triangle->a), fh_magnitude(triangle->b)),
                  fh_magnitude(triangle->c));
}

/* Rounding alone could give a triangle that is seen edge on this much breadth. */
static bool is_seen_edge_on(const seen_triangle *seen, double width) {
    return fabs(seen->area) <= 0.5 * width * seen->longest_edge;
}

/* How far the triangle's plane moves along the line for a step of twice the width across it. */
static double slack_along_line(const fh_dtriangle *triangle, const seen_triangle *seen,
                               double width) {
    return 2.0 * width * fh_length(fh_area_normal(triangle)) / fabs(seen->area);
}

/* Each eighth holds one of its two borders, so that a right angle is always two eighths. */
static uint32_t eighth_of_circle(fh_dvec2 v) {
    uint32_t eighth = 0;
    for (; eighth < CRACK_SIDES - 2 && !(v.x > 0.0 && v.z >= 0.0); eighth += 2) {
        v = (fh_dvec2){v.z, -v.x};
    }
    return eighth + (v.z >= v.x);
}

bool fh_is_near_miss(const fh_ray *line, const fh_dtriangle *triangle, fh_near_miss *miss) {
    const double width = fh_max(crack_width_beside(triangle), line->crack_width);
    const seen_triangle seen = triangle_seen_along(line, triangle);
    if (is_seen_edge_on(&seen, width)) {
        return false;
    }
    double least_squared = DBL_MAX;
    uint32_t near_edges = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t next = (i + 1) % 3;
        const fh_dvec2 start = seen.corners[i];
        const fh_dvec2 edge = {seen.corners[next].x - start.x, seen.corners[next].z - start.z};
        const double edge_squared = fh_max(edge.x * edge.x + edge.z * edge.z, DBL_MIN);
        const double t = fh_clamp(-(start.x * edge.x + start.z * edge.z) / edge_squared, 0.0, 1.0);
        const fh_dvec2 offset = {start.x + t * edge.x, start.z + t * edge.z};
        const double squared = offset.x * offset.x + offset.z * offset.z;
        near_edges |= (uint32_t)(squared <= width * width) << i;
        if (squared < least_squared) {
            least_squared = squared;
            double weights[3] = {0.0, 0.0, 0.0};
            weights[i] = 1.0 - t;
            weights[next] = t;
            const double distance =
                seen.distances[i] + t * (seen.distances[next] - seen.distances[i]);

            /* Beside an edge its normal gives the side, even if the offset is all rounding. */
            const double winding = copysign(1.0, seen.area);
            const fh_dvec2 inward = {-edge.z * winding, edge.x * winding};
            const bool at_corner = (t == 0.0 || t == 1.0) && squared > 0.0;
            *miss = (fh_near_miss){{distance, weights[1], weights[2]},
                                   slack_along_line(triangle, &seen, width),
                                   width,
                                   0,
                                   eighth_of_circle(at_corner ? offset : inward)};
        }
    }
    miss->edges = near_edges;
    return near_edges != 0;
}

bool fh_line_crosses_triangle(const fh_ray *line, const fh_dtriangle *triangle) {
    const uint8_t *axes = fh_permutation_for(line->direction);
    const double along[3] = {line->direction.x, line->direction.y, line->direction.z};
    const fh_dvec corners[3] = {triangle->a, triangle->b, triangle->c};
    fh_dvec2 flat[3];
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec offset = fh_sub(corners[i], line->origin);
        const double components[3] = {offset.x, offset.y, offset.z};
        flat[i] = fh_sheared(fh_permute(components, axes), fh_permute(along, axes));
    }
    const fh_edge_functions edges = fh_edge_functions_of(flat[0], flat[1], flat[2]);
    return fh_is_inside_edges(&edges) && !fh_is_far_off(&edges, flat);
}

/* ---- Two near misses ---- */

static fh_dvec corner_beside_crack(const fh_crack *crack, uint32_t index) {
    const fh_dtriangle *triangle = &crack->side.corners;
    const fh_dvec corners[3] = {triangle->a, triangle->b, triangle->c};
    return corners[index % 3];
}

static uint32_t count_shared_corners(const fh_crack *a, const fh_crack *b) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < 9; i++) {
        count +=
            fh_magnitude(fh_sub(corner_beside_crack(a, i / 3), corner_beside_crack(b, i))) == 0.0;
    }
    return count;
}

/* Is the shorter of two edges all within the width of the other's line, and beside the other for
 * more than that? What lies along `ignored`, which is unit or zero, does not count. */
static bool edges_run_together(fh_dvec ends[2][2], fh_dvec ignored, double width) {
    const fh_dvec base = ends[0][0];
    for (uint32_t i = 0; i < 4; i++) {
        const fh_dvec offset = fh_sub(ends[i / 2][i % 2], base);
        ends[i / 2][i % 2] = fh_advance(offset, ignored, -fh_dot(offset, ignored));
    }
    const fh_dvec edges[2] = {fh_sub(ends[0][1], ends[0][0]), fh_sub(ends[1][1], ends[1][0])};
    const uint32_t longer = fh_length(edges[1]) > fh_length(edges[0]);
    const double length = fh_length(edges[longer]);
    double along[2];
    for (uint32_t i = 0; i < 2; i++) {
        const fh_dvec offset = fh_sub(ends[1 - longer][i], ends[longer][0]);
        if (fh_length(fh_cross(offset, edges[longer])) > width * length) {
            return false;
        }
        along[i] = fh_clamp(fh_dot(offset, edges[longer]), 0.0, length * length);
    }
    return fabs(along[1] - along[0]) > width * length;
}

/* Triangles that are apart were meant to meet if the line passes both at one place, or if it sees
 * their edges run together, as at a step. Those that share a corner form a notch there, which is no
 * crack, unless their edges truly run together, as at a T-junction. */
static bool were_meant_to_meet(const fh_ray *line, const fh_crack *a, const fh_crack *b) {
    /* Two colliders round a query differently, so their corners are never quite shared. */
    const uint32_t shared = a->side.owner == b->side.owner ? count_shared_corners(a, b) : 0;
    if (shared > 1) {
        return false; /* they do meet */
    }
    const bool share_corner = shared == 1;
    if (!share_corner && fabs(a->miss.nearest.distance - b->miss.nearest.distance) <=
                             fh_max(a->miss.slack, b->miss.slack)) {
        return true;
    }
    const fh_dvec ignored = fh_scale(line->direction, share_corner ? 0.0 : 1.0 / line->length);
    for (uint32_t i = 0; i < 9; i++) {
        fh_dvec ends[2][2] = {{corner_beside_crack(a, i / 3), corner_beside_crack(a, i / 3 + 1)},
                              {corner_beside_crack(b, i), corner_beside_crack(b, i + 1)}};
        if ((a->miss.edges >> i / 3 & b->miss.edges >> i % 3 & 1u) != 0 &&
            edges_run_together(ends, ignored, a->miss.width + b->miss.width)) {
            return true;
        }
    }
    return false;
}

/* Three to five eighths round. Sides that surround the line always have such a pair. */
static bool sides_are_opposite(uint32_t a, uint32_t b) {
    const uint32_t apart = (a + CRACK_SIDES - b) % CRACK_SIDES;
    return apart >= 3 && apart <= 5;
}

/* ---- The search ----
 *
 * One pass over the scene gathers near misses, and names a suspect. A second looks for the other
 * side of its crack, and for a triangle that the line crosses there and that so covers it. */

struct fh_crack_search {
    const fh_crack_query *query;
    fh_ray line;
    double widest; /* of the near misses */

    /* For each side: the distance of its first near miss, and its first that is in range. */
    double earliest[CRACK_SIDES];
    fh_crack in_range[CRACK_SIDES];
    bool has_in_range[CRACK_SIDES];

    const fh_crack *suspect; /* set in the second pass */
    bool has_other_side, is_covered;
    fh_crack cleared; /* the latest suspect that was no crack */
    bool has_cleared;
};

static bool crack_comes_first(const fh_crack_query *query, const fh_crack *a, const fh_crack *b) {
    if (a->miss.nearest.distance != b->miss.nearest.distance) {
        return a->miss.nearest.distance < b->miss.nearest.distance;
    }
    if (a->side.owner != b->side.owner) {
        return query->owner_precedes(a->side.owner, b->side.owner);
    }
    return a->side.triangle != b->side.triangle ? a->side.triangle < b->side.triangle
                                                : a->side.part < b->side.part;
}

static bool triangle_covers_crack(const fh_ray *line, const fh_dtriangle *triangle,
                                  const fh_near_miss *miss) {
    const seen_triangle seen = triangle_seen_along(line, triangle);
    const fh_edge_functions edges =
        fh_edge_functions_of(seen.corners[0], seen.corners[1], seen.corners[2]);
    if (edges.total == 0.0) {
        return false;
    }
    const double distance = fh_interpolate(seen.distances[0], seen.distances[1], seen.distances[2],
                                           edges.b / edges.total, edges.c / edges.total);
    return fabs(distance - miss->nearest.distance) <= miss->slack;
}

void fh_offer_crack_side(fh_crack_search *search, const fh_crack_side *side, bool is_crossed,
                         double least_width) {
    fh_ray line = search->line;
    const fh_crack *suspect = search->suspect;
    if (suspect != NULL && is_crossed) {
        search->is_covered |= triangle_covers_crack(&line, &side->corners, &suspect->miss);
    }
    line.crack_width = fh_max(line.crack_width, least_width);
    fh_crack offered = {.side = *side};
    if (is_crossed || !fh_is_near_miss(&line, &side->corners, &offered.miss)) {
        return;
    }
    const double distance = offered.miss.nearest.distance;
    if (distance + offered.miss.width < search->query->start || distance > line.max_distance) {
        return;
    }
    const uint32_t i = offered.miss.side;
    FH_ASSERT(i < CRACK_SIDES);
    if (suspect != NULL) {
        search->has_other_side |= distance <= suspect->miss.nearest.distance &&
                                  sides_are_opposite(i, suspect->miss.side) &&
                                  were_meant_to_meet(&line, &offered, suspect);
        return;
    }
    search->widest = fh_max(search->widest, offered.miss.width);
    search->earliest[i] = fh_min(search->earliest[i], distance);
    if (distance >= line.min_distance &&
        (!search->has_cleared || crack_comes_first(search->query, &search->cleared, &offered)) &&
        (!search->has_in_range[i] ||
         crack_comes_first(search->query, &offered, &search->in_range[i]))) {
        search->in_range[i] = offered;
        search->has_in_range[i] = true;
    }
}

static void gather_near_misses(fh_crack_search *search) {
    for (uint32_t i = 0; i < CRACK_SIDES; i++) {
        search->earliest[i] = DBL_MAX;
        search->has_in_range[i] = false;
    }
    search->suspect = NULL;
    search->query->offer_triangles(search->query->scene, search, search->line.crack_width);
}

/* The first near miss in range that has another opposite, and no later. */
static const fh_crack *first_opposed_near_miss(const fh_crack_search *search) {
    const fh_crack *first = NULL;
    for (uint32_t i = 0; i < CRACK_SIDES * CRACK_SIDES; i++) {
        const uint32_t side = i / CRACK_SIDES;
        const uint32_t other = i % CRACK_SIDES;
        const fh_crack *own = &search->in_range[side];
        if (search->has_in_range[side] && sides_are_opposite(side, other) &&
            search->earliest[other] <= own->miss.nearest.distance &&
            (first == NULL || crack_comes_first(search->query, own, first))) {
            first = own;
        }
    }
    return first;
}

bool fh_find_crack(const fh_crack_query *query, fh_crack *crack) {
    fh_crack_search search = {.query = query, .line = query->line};

    /* The coarser side of a crack sets its width, so gather again once that is known. */
    gather_near_misses(&search);
    if (search.widest == 0.0) {
        return false;
    }
    search.line.crack_width = search.widest;
    for (;;) {
        gather_near_misses(&search);
        search.suspect = first_opposed_near_miss(&search);
        if (search.suspect == NULL) {
            return false;
        }
        search.has_other_side = search.is_covered = false;
        query->offer_triangles(query->scene, &search, 2.0 * search.line.crack_width);

        /* All that is near a covered suspect is covered too, unless it is steep. Then it may be a
         * wall of the crack, and the surface beside it still has its turn. */
        const fh_near_miss *miss = &search.suspect->miss;
        if (search.is_covered && miss->slack <= STEEP_SLACK * miss->width) {
            search.line.min_distance = fh_distance_past_crack(search.suspect);
        } else if (search.has_other_side && !search.is_covered) {
            *crack = *search.suspect;
            return true;
        } else {
            search.cleared = *search.suspect;
            search.has_cleared = true;
        }
    }
}

void fh_describe_crack(const fh_ray *ray, const fh_crack *crack, fh_dhit *hit) {
    fh_describe_ray_hit(ray, &crack->side.corners, crack->miss.nearest, hit);
    hit->triangle = crack->side.triangle;
    hit->material = crack->side.material;
    if (hit->triangle == FH_NO_TRIANGLE) {
        hit->u = hit->v = 0.0;
    }
}

fh_ray fh_line_down_through(fh_dvec point, uint32_t up_axis, float top, float bottom) {
    const uint32_t bits = fh_float_bits(top);
    const float next = top == 0.0f ? FLT_MIN : fh_float_from_bits(top > 0.0f ? bits + 1 : bits - 1);
    const double highest = top >= FLT_MAX
                               ? (double)FLT_MAX
                               : (double)top + ((double)next - (double)top) * (0.5 - 0x1p-20);
    return (fh_ray){.origin = up_axis == 1 ? (fh_dvec){point.x, 0.0, point.z}
                                           : (fh_dvec){point.x, point.y, 0.0},
                    .direction = {0.0, up_axis == 1 ? -1.0 : 0.0, up_axis == 1 ? 0.0 : -1.0},
                    .length = 1.0,
                    .min_distance = -highest,
                    .max_distance = -(double)bottom};
}
