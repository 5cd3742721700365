/* The distance from a segment to a hull, and a capsule swept against one (Gilbert, Johnson and
 * Keerthi, A Fast Procedure for Computing the Distance Between Complex Objects, 1988).
 *
 * The differences between a point of the segment and one of the hull form a convex polyhedron, and
 * its point nearest the origin is the vector between the closest points. The search keeps a
 * simplex: up to three corners of that polyhedron. The simplex's nearest point bounds the distance
 * from above. The support against that point bounds it from below, and joins the simplex unless the
 * two bounds agree. A polyhedron has finitely many corners, so this ends at the answer itself.
 *
 * A sweep advances whenever the lower bound shows room to, and so makes one search serve all of its
 * Newton steps (van den Bergen, Ray Casting against General Convex Objects, 2004). Any direction
 * gives a lower bound, and the contact's own normal gives the whole way at once. So the sweep
 * predicts that normal from the simplex where it can. */
#include "mesh/hull/hull_query.h"

/* A search takes about log n steps. */
#define MAX_SIMPLEX_STEPS 128u

/* A step that rounding hides may still lead to one that it does not. So a search ends only after
 * this many that have not shortened the distance. */
#define MAX_SIMPLEX_STALLS 3u

/* ---- Supports ---- */

/* Bounds the error of the difference between two heights in floats, as a part of the direction's
 * largest component. */
#define SUPPORT_HEIGHT_ERROR (64.0f * FLT_EPSILON)

/* Of the vertices in a mask, and the best so far, the first that lies furthest in a direction. */
static uint32_t support_among_candidates(const fh_hull *hull, fh_dvec direction, uint32_t best,
                                         uint32_t first, uint32_t mask) {
    double highest = fh_dot(direction, fh_widen(hull->vertices[best]));
    for (; mask != 0 && first + fh_lowest_bit(mask) < hull->vertex_count; mask &= mask - 1) {
        const uint32_t vertex = first + fh_lowest_bit(mask);
        const double height = fh_dot(direction, fh_widen(hull->vertices[vertex]));
        best = height > highest ? vertex : best;
        highest = fh_max(highest, height);
    }
    return best;
}

/* Floats find the vertices that may lie furthest, and doubles decide if there are several. */
FH_INLINE uint32_t support_among_groups(const fh_hull *hull, fh_dvec direction) {
    double size = fh_magnitude(direction);
    fh_dvec scaled = direction;
    if (FH_UNLIKELY(size < 0x1p-40 || size > 0x1p40)) { /* too near the limits of floats */
        scaled = fh_scale(direction, 1.0 / fh_max(size, DBL_MIN));
        size = 1.0;
    }
    const fh_f8x3 along = {fh_f8_splat((float)scaled.x), fh_f8_splat((float)scaled.y),
                           fh_f8_splat((float)scaled.z)};
    float heights[FH_FEW_HULL_VERTICES];
    fh_f8 highest = fh_f8_splat(0.0f); /* that of the first vertex */
    for (uint32_t first = 0; first < hull->vertex_count; first += 8) {
        const fh_vertex_group *group = &hull->groups[first / 8];
        const fh_f8 height =
            fh_f8x3_dot(along, (fh_f8x3){fh_f8_load(group->axes[0]), fh_f8_load(group->axes[1]),
                                         fh_f8_load(group->axes[2])});
        fh_f8_store(&heights[first], height);
        highest = fh_f8_max(highest, height);
    }
    uint32_t lanes = 0;
    const float greatest = fh_f8_greatest_odd(fh_f8_max(highest, fh_f8_swap(highest)), &lanes);
    const fh_f8 least = fh_f8_splat(greatest - SUPPORT_HEIGHT_ERROR * (float)size);

    uint32_t best = UINT32_MAX;
    for (uint32_t first = 0; first < hull->vertex_count; first += 32) {
        uint32_t mask = 0;
        for (uint32_t i = 0; i < 32 && first + i < hull->vertex_count; i += 8) {
            mask |= fh_f8_less(least, fh_f8_load(&heights[first + i])) << i;
        }
        if (mask != 0 && best == UINT32_MAX) {
            best = first + fh_lowest_bit(mask);
            mask &= mask - 1;
        }
        if (mask != 0) {
            best = support_among_candidates(hull, direction, best, first, mask);
        }
    }
    return best == UINT32_MAX ? 0 : best;
}

FH_INLINE uint32_t support_of_hull(const fh_scaled_hull *shape, fh_dvec direction) {
    const fh_hull *hull = &shape->mesh->as.hull;
    const fh_dvec local = fh_times_hull_scale(shape, direction);
    return hull->groups != NULL ? support_among_groups(hull, local)
                                : fh_hull_climb_from_seed(hull, local);
}

uint32_t FH_KERNEL(fh_hull_support)(const fh_scaled_hull *shape, fh_dvec direction) {
    return support_of_hull(shape, direction);
}

/* ---- The point of a simplex that is nearest the origin ---- */

typedef struct simplex_corner {
    fh_dvec at;
    uint32_t vertex, end; /* of the hull, and of the segment */
} simplex_corner;

typedef struct simplex_point {
    fh_dvec at;
    double squared; /* its distance from the origin, squared */
    uint32_t mask;  /* the corners that it lies between */
} simplex_point;

FH_INLINE void offer_simplex_point(simplex_point *best, fh_dvec at, uint32_t mask) {
    const double squared = fh_dot(at, at);
    if (squared < best->squared) {
        *best = (simplex_point){at, squared, mask};
    }
}

/* Cross products keep the result at right angles to the edge, however near the origin that is. */
FH_INLINE void offer_simplex_edge(const simplex_corner *corners, uint32_t i, uint32_t j,
                                  simplex_point *best) {
    const fh_dvec from = corners[i].at;
    const fh_dvec edge = fh_sub(corners[j].at, from);
    if (fh_dot(from, edge) >= 0.0) {
        offer_simplex_point(best, from, 1u << i);
    } else if (fh_dot(corners[j].at, edge) <= 0.0) {
        offer_simplex_point(best, corners[j].at, 1u << j);
    } else {
        const fh_dvec across = fh_cross(edge, fh_cross(from, edge));
        offer_simplex_point(best, fh_scale(across, 1.0 / fh_dot(edge, edge)), 1u << i | 1u << j);
    }
}

/* The nearest point is inside the triangle, or on an edge that the origin lies beyond. */
static void offer_simplex_triangle(const simplex_corner *corners, uint32_t i, uint32_t j,
                                   uint32_t k, simplex_point *best) {
    const fh_dvec a = corners[i].at;
    const fh_dvec ab = fh_sub(corners[j].at, a);
    const fh_dvec ca = fh_sub(a, corners[k].at);
    const fh_dvec normal = fh_cross(ca, ab);
    const double squared = fh_dot(normal, normal);
    const fh_dvec turned = fh_cross(normal, a);
    const double of_c = fh_dot(turned, ab);
    const double of_b = fh_dot(turned, ca);
    const double of_a = squared - of_b - of_c;
    if (of_a > 0.0 && of_b > 0.0 && of_c > 0.0) {
        offer_simplex_point(best, fh_scale(normal, fh_dot(normal, a) / squared),
                            1u << i | 1u << j | 1u << k);
        return;
    }
    if (of_c <= 0.0) {
        offer_simplex_edge(corners, i, j, best);
    }
    if (of_b <= 0.0) {
        offer_simplex_edge(corners, i, k, best);
    }
    if (of_a <= 0.0) {
        offer_simplex_edge(corners, j, k, best);
    }
}

/* The last corner and the origin are on the side of the other three that `former`, their nearest
 * point, shows. So only the faces at the last corner matter. Nothing is offered if the origin is
 * inside them all. */
FH_INLINE void offer_simplex_tetrahedron(const simplex_corner *corners, fh_dvec former,
                                         simplex_point *best) {
    const fh_dvec apex = corners[3].at;
    const fh_dvec base =
        fh_cross(fh_sub(corners[1].at, corners[0].at), fh_sub(corners[2].at, corners[0].at));
    const fh_dvec inward = fh_dot(base, former) > 0.0 ? apex : fh_negate(apex);
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = i == 2 ? 0 : i + 1;
        const fh_dvec side = fh_cross(fh_sub(corners[i].at, apex), fh_sub(corners[j].at, apex));
        if (fh_dot(side, inward) >= 0.0) {
            offer_simplex_triangle(corners, 3, i, j, best);
        }
    }
}

/* ---- The search ---- */

typedef struct simplex_search {
    const fh_scaled_hull *shape;
    fh_dvec ends[2];
    simplex_corner corners[4];
    uint32_t count;
    fh_dvec nearest; /* until there is a corner, only a guess at its direction */
    double distance; /* the length of that */
    double touching; /* a distance this small counts as none */
} simplex_search;

/* The point from start to start + segment that is nearest the origin. */
FH_INLINE fh_dvec nearest_on_segment(fh_dvec start, fh_dvec segment) {
    const double along = -fh_dot(start, segment) / fh_max(fh_dot(segment, segment), 0x1p-500);
    return fh_advance(start, segment, fh_clamp(along, 0.0, 1.0));
}

FH_INLINE void start_simplex_search(simplex_search *search, const fh_scaled_hull *shape,
                                    const fh_dvec *a, const fh_dvec *b) {
    const fh_hull *hull = &shape->mesh->as.hull;
    const fh_dvec segment = fh_sub(*b, *a);
    const fh_dvec offset = fh_sub(*a, fh_times_hull_scale(shape, hull->center));
    const fh_dvec guess = nearest_on_segment(offset, segment);
    search->shape = shape;
    search->ends[0] = fh_copy(a);
    search->ends[1] = fh_copy(b);
    search->count = 0;
    search->touching = FH_TOUCHING * fh_magnitude(fh_times_hull_scale(shape, hull->half_size)) +
                       FH_ON_SURFACE * fh_magnitude(segment);
    search->nearest = fh_magnitude(guess) > search->touching ? guess : (fh_dvec){0.0, 1.0, 0.0};
    search->distance = fh_length(search->nearest);
}

/* A direction in which to look for a support. It is at right angles to the simplex. */
typedef struct search_axis {
    fh_dvec direction;
    double length;
    double height; /* the dot product of the direction and any point of the simplex */
} search_axis;

FH_INLINE search_axis axis_to_nearest(const simplex_search *search) {
    return (search_axis){fh_copy(&search->nearest), search->distance,
                         search->distance * search->distance};
}

/* Puts the support after the simplex's corners, and returns the lower bound that it gives. That is
 * multiplied by the axis's length, since each step would otherwise wait for a division. */
FH_INLINE double find_simplex_support(simplex_search *search, const search_axis *axis) {
    const fh_dvec direction = axis->direction;
    simplex_corner *support = &search->corners[search->count];
    support->vertex = support_of_hull(search->shape, direction);
    support->end = fh_dot(direction, fh_sub(search->ends[1], search->ends[0])) < 0.0;
    support->at =
        fh_sub(search->ends[support->end], fh_hull_vertex(search->shape, support->vertex));
    return fh_dot(direction, support->at);
}

/* Is the support a new corner, and nearer than the simplex by more than rounding? */
FH_INLINE bool support_helps_simplex(const simplex_search *search, const search_axis *axis,
                                     double lower_bound) {
    const simplex_corner *support = &search->corners[search->count];
    bool is_new = true;
    for (uint32_t i = 0; i < search->count; i++) {
        is_new &= (search->corners[i].vertex != support->vertex) |
                  (search->corners[i].end != support->end);
    }
    const double rounding = 16.0 * DBL_EPSILON * fh_magnitude(support->at);
    return search->count == 0 || (is_new && axis->height - rounding * axis->length > lower_bound);
}

/* Finds the simplex's nearest point, and keeps the corners that it lies between. Returns false,
 * with the nearest point as it was, if the simplex holds or touches the origin. */
FH_INLINE bool reduce_simplex(simplex_search *search) {
    simplex_corner *corners = search->corners;
    simplex_point best = {corners[0].at, DBL_MAX, 0};
    if (search->count == 1) {
        offer_simplex_point(&best, corners[0].at, 1);
    } else if (search->count == 2) {
        offer_simplex_edge(corners, 1, 0, &best);
    } else if (search->count == 3) {
        offer_simplex_triangle(corners, 2, 0, 1, &best);
    } else {
        offer_simplex_tetrahedron(corners, search->nearest, &best);
    }
    if (best.mask == 0 || best.squared <= search->touching * search->touching) {
        search->count -= search->count > 1;
        return false;
    }
    search->count = 0;
    for (uint32_t mask = best.mask; mask != 0; mask &= mask - 1) {
        const simplex_corner *kept = &corners[fh_lowest_bit(mask)];
        corners[search->count++] = (simplex_corner){fh_copy(&kept->at), kept->vertex, kept->end};
    }
    search->nearest = fh_copy(&best.at);
    search->distance = sqrt(best.squared);
    return true;
}

/* The point of the hull has the same barycentrics among its vertices as the nearest point has in
 * the simplex. */
static fh_closest closest_of_simplex(const simplex_search *search) {
    const simplex_corner *corners = search->corners;
    const fh_dvec first = fh_hull_vertex(search->shape, corners[0].vertex);
    fh_dvec point = first;
    if (search->count > 1) {
        const fh_dvec ab = fh_sub(corners[1].at, corners[0].at);
        double u = 0.0;
        if (search->count == 2) {
            u = fh_clamp(-fh_dot(corners[0].at, ab) / fh_dot(ab, ab), 0.0, 1.0);
        } else {
            const fh_dvec ca = fh_sub(corners[0].at, corners[2].at);
            const fh_dvec normal = fh_cross(ca, ab);
            const fh_dvec turned =
                fh_scale(fh_cross(normal, corners[0].at), 1.0 / fh_dot(normal, normal));
            u = fh_clamp(fh_dot(turned, ca), 0.0, 1.0);
            point =
                fh_advance(point, fh_sub(fh_hull_vertex(search->shape, corners[2].vertex), first),
                           fh_clamp(fh_dot(turned, ab), 0.0, 1.0 - u));
        }
        point =
            fh_advance(point, fh_sub(fh_hull_vertex(search->shape, corners[1].vertex), first), u);
    }
    const fh_dvec nearest = fh_copy(&search->nearest);
    const double distance = search->distance;
    return (fh_closest){
        point, {nearest.x / distance, nearest.y / distance, nearest.z / distance}, distance};
}

bool FH_KERNEL(fh_hull_separation)(const fh_scaled_hull *shape, const fh_dvec *a, const fh_dvec *b,
                                   fh_closest *closest) {
    simplex_search search;
    start_simplex_search(&search, shape, a, b);
    double least = DBL_MAX;
    uint32_t stalls = 0;
    for (uint32_t step = 0; step < MAX_SIMPLEX_STEPS && stalls < MAX_SIMPLEX_STALLS; step++) {
        const search_axis axis = axis_to_nearest(&search);
        const double lower_bound = find_simplex_support(&search, &axis);
        if (!support_helps_simplex(&search, &axis, lower_bound)) {
            break;
        }
        search.count++;
        if (!reduce_simplex(&search)) {
            /* Beyond a separating plane, only rounding can put the origin in the simplex. */
            if (lower_bound > 2.0 * search.touching * search.distance) {
                break;
            }
            return false;
        }
        stalls += search.distance >= least;
        least = fh_min(least, search.distance);
    }
    *closest = closest_of_simplex(&search);
    return true;
}

/* ---- Sweeps ---- */

/* Of the triangles that have all the simplex's vertices, the one whose normal is nearest to the
 * contact's. There is none if the simplex cuts across the triangles of a flat face. */
static uint32_t triangle_of_simplex(const simplex_search *search, fh_dvec normal) {
    const fh_hull *hull = &search->shape->mesh->as.hull;
    const uint32_t vertex = search->corners[0].vertex;
    const uint32_t second = search->corners[search->count / 2].vertex;
    const uint32_t third = search->corners[search->count - 1].vertex;
    uint32_t best = FH_NO_TRIANGLE;
    double best_alignment = -DBL_MAX;
    for (uint32_t i = hull->first_spokes[vertex]; i < hull->first_spokes[vertex + 1]; i++) {
        const uint32_t triangle = hull->spokes[i].triangle;
        const uint32_t *own = &hull->corners[3 * (size_t)triangle];
        if (((own[0] == second) | (own[1] == second) | (own[2] == second)) &
            ((own[0] == third) | (own[1] == third) | (own[2] == third))) {
            const double alignment = fh_dot(fh_hull_normal(search->shape, triangle), normal);
            best = alignment > best_alignment ? triangle : best;
            best_alignment = fh_max(best_alignment, alignment);
        }
    }
    return best;
}

/* Also moves the support, which follows the corners. */
FH_INLINE void advance_simplex(simplex_search *search, const fh_sweep *sweep, double travelled) {
    search->ends[0] = fh_advance(sweep->capsule.a, sweep->direction, travelled);
    search->ends[1] = fh_advance(sweep->capsule.b, sweep->direction, travelled);
    for (uint32_t i = 0; i <= search->count; i++) {
        simplex_corner *corner = &search->corners[i];
        corner->at =
            fh_sub(search->ends[corner->end], fh_hull_vertex(search->shape, corner->vertex));
    }
}

/* Finds the normal that the contact will have if it is on the simplex, a corner or an edge. False
 * if the capsule is not about to touch that. */
FH_INLINE bool aim_at_impact(const simplex_search *search, const fh_sweep *sweep,
                             search_axis *axis) {
    const double radius = sweep->capsule.radius;
    const fh_dvec nearest = fh_copy(&search->nearest);
    const double excess = fh_dot(nearest, nearest) - radius * radius;
    if (search->count > 2) {
        return false;
    }
    fh_dvec across = sweep->direction;
    if (search->count == 2) {
        const fh_dvec edge = fh_sub(search->corners[1].at, search->corners[0].at);
        across = fh_advance(across, edge, -fh_dot(across, edge) / fh_dot(edge, edge));
    }
    const double closing = -fh_dot(across, nearest);
    const double discriminant = closing * closing - fh_dot(across, across) * excess;
    if (!(excess > 0.0 && closing > 0.0 && discriminant > 0.0)) {
        return false;
    }
    const double weight = closing + sqrt(discriminant);
    axis->direction = fh_advance(fh_scale(nearest, weight), across, excess);
    axis->length = fh_length(axis->direction);
    axis->height = fh_dot(axis->direction, nearest);
    return true;
}

/* Most long sweeps that miss are parted from the hull by the plane along their way that faces its
 * centre. */
FH_INLINE bool passes_beside_hull(const fh_scaled_hull *shape, const fh_sweep *sweep) {
    const fh_dvec way = sweep->direction;
    const fh_dvec start = sweep->capsule.a;
    const fh_dvec segment = fh_sub(sweep->capsule.b, start);
    const fh_dvec offset = fh_sub(start, fh_times_hull_scale(shape, shape->mesh->as.hull.center));
    const fh_dvec aside =
        fh_cross(nearest_on_segment(fh_cross(way, offset), fh_cross(way, segment)), way);
    const fh_dvec from_support =
        fh_sub(start, fh_hull_vertex(shape, support_of_hull(shape, aside)));
    const double gap = fh_dot(aside, from_support) + fh_min(fh_dot(aside, segment), 0.0);
    const double rounding = (double)FLT_EPSILON * (fh_magnitude(offset) + fh_magnitude(segment) +
                                                   fh_hull_magnitude(shape));
    return gap > (sweep->capsule.radius + sweep->slop + rounding) * fh_length(aside);
}

/* A capsule that starts touching or inside, slides over seams or has no radius needs the rules of
 * geometry/sweep.c. */
static FH_NOINLINE bool sweep_hull_by_distances(const fh_scaled_hull *shape, const fh_sweep *sweep,
                                                fh_dhit *hit) {
    if (!fh_sweep_shape(sweep, fh_hull_distance, shape, hit)) {
        return false;
    }
    const uint32_t triangle = fh_hull_triangle_at(shape, hit->point, hit->normal);
    if (hit->started_inside) {
        hit->face_normal = fh_hull_normal(shape, triangle);
    } else {
        fh_describe_hull_hit(shape, triangle, hit);
    }
    return true;
}

bool FH_KERNEL(fh_hull_cast_capsule)(const fh_scaled_hull *shape, const fh_sweep *sweep,
                                     fh_dhit *hit) {
    const double radius = sweep->capsule.radius;
    if (sweep->max_distance > radius && passes_beside_hull(shape, sweep)) {
        return false;
    }
    simplex_search search;
    start_simplex_search(&search, shape, &sweep->capsule.a, &sweep->capsule.b);
    double travelled = 0.0;
    double tolerance = sweep->slop; /* until it has advanced, and so did not start touching */
    bool converged = false;
    bool advanced = false;
    for (uint32_t step = 0; step < MAX_SIMPLEX_STEPS && !converged; step++) {
        /* A prediction that gained nothing would only be made again. */
        search_axis axis = axis_to_nearest(&search);
        const bool is_aimed = (advanced || step == 1) && aim_at_impact(&search, sweep, &axis);
        const double lower_bound = find_simplex_support(&search, &axis);
        const bool helps = support_helps_simplex(&search, &axis, lower_bound);
        const double clearance = lower_bound - radius * axis.length;
        advanced = clearance > tolerance * axis.length;
        if (advanced) {
            const double closing = -fh_dot(sweep->direction, axis.direction);
            if (!(closing > 0.0) || clearance > closing * (sweep->max_distance - travelled)) {
                return false;
            }
            travelled += clearance / closing;
            tolerance = fh_sweep_tolerance(sweep, travelled);
            advance_simplex(&search, sweep, travelled);
        } else if (!helps) {
            converged = !is_aimed;
            continue;
        }
        search.count += helps;
        const uint32_t count = search.count;
        if (!reduce_simplex(&search) ||
            (travelled == 0.0 && search.distance <= radius + tolerance)) {
            break;
        }
        /* The axis has become the simplex's normal, so its support need not be found again. */
        converged = !helps && (is_aimed || count == 3) && search.count == count &&
                    search.distance <= radius + tolerance;
    }
    if (!converged || travelled == 0.0 || sweep->sliding || radius <= sweep->slop) {
        return sweep_hull_by_distances(shape, sweep, hit);
    }
    const fh_closest closest = closest_of_simplex(&search);
    const uint32_t triangle = triangle_of_simplex(&search, closest.normal);
    fh_start_hit(hit, closest.point, closest.normal, travelled);
    fh_describe_hull_hit(shape,
                         triangle != FH_NO_TRIANGLE
                             ? triangle
                             : fh_hull_triangle_at(shape, closest.point, closest.normal),
                         hit);
    return true;
}
