#include "support/judge.h"

const piece *judge_name(const reference *scene, fh_collider collider, uint32_t index,
                        uint16_t material) {
    const piece *shape = reference_find(scene, collider, index);
    assert_that(shape != NULL && shape->material == material);
    return shape;
}

double ground_barycentric_error(const piece *shape, fh_up up) {
    if (shape->kind != PIECE_TRIANGLE) {
        return shape->kind == PIECE_HULL ? ulps(16, 32) : 0;
    }
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        const dsegment edge = edge_of(shape->triangle, i);
        longest = fmax(longest, dlength(dcross(dsub(edge.b, edge.a), up_axis(up))));
    }
    const double thinness =
        longest * longest / fabs(ddot(oracle_normal(shape->triangle), up_axis(up)));
    return ulps(16, fmin(thinness, 32));
}

double ground_height_error(const piece *shape, fh_up up) {
    const dbox bounds = piece_bounds(shape);
    return ground_barycentric_error(shape, up) * ddot(dsub(bounds.high, bounds.low), up_axis(up));
}

static void judge_face(const piece *shape, const fh_hit *hit, double tolerance,
                       double barycentric_error) {
    const dtriangle *face = face_of_hit(shape, hit);
    const dvec normal = dunit(oracle_normal(*face));
    const double side = ddot(normal, widen(hit->face_normal)) < 0 ? -1 : 1;
    assert_vec_near(hit->face_normal, dscale(normal, side), ulps(2, 1) + barycentric_error);
    assert_between(hit->u, 0, 1);
    assert_between(hit->v, 0, 1 + ulps(1, 1) - hit->u);
    const dvec interpolated =
        dmove(dmove(face->a, dsub(face->b, face->a), hit->u), dsub(face->c, face->a), hit->v);
    assert_vec_near(hit->point, interpolated, tolerance + ulps(1, piece_size(shape)));
}

/* How far beside a piece a line may stop. That is nothing, unless another piece is as near to the
 * line, as the other side of a crack is. */
static double crack_allowance(const reference *scene, const piece *shape, dsegment line) {
    const region area = region_around(line, 4 * crack_width_beside(shape));
    for (const piece *other = NULL; (other = reference_next(scene, &area, other)) != NULL;) {
        const double width = fmax(crack_width_beside(shape), crack_width_beside(other));
        if (other != shape && piece_distance(other, line) <= width &&
            !piece_certainly_blocks(other, line, 0)) {
            return width;
        }
    }
    return 0;
}

/* What holds for a hit of any kind, from a query that started at start. */
static void judge_surface(const piece *shape, const fh_hit *hit, dsegment start, float max_distance,
                          double barycentric_error) {
    const dvec point = widen(hit->point);
    const double tolerance = ulps(1, dlargest(point)) + double_error_bound(shape, start) +
                             barycentric_error * piece_size(shape);
    assert_between(hit->distance, 0, hit->started_inside ? 0 : fminf(max_distance, FLT_MAX));
    assert_unit(hit->normal);
    assert_unit(hit->face_normal);
    assert_at_least(ddot(widen(hit->normal), widen(hit->face_normal)), -ulps(4, 1));
    assert_at_most(piece_distance(shape, point_segment(point)), tolerance);
    if (face_of_hit(shape, hit) != NULL) {
        judge_face(shape, hit, tolerance, barycentric_error);
    } else {
        assert_that(hit->u == 0 && hit->v == 0);
    }
}

static const piece *judge_exact_surface(const reference *scene, const fh_hit *hit, dsegment start,
                                        float max_distance) {
    const piece *shape = judge_name(scene, hit->collider, hit->triangle, hit->material);
    judge_surface(shape, hit, start, max_distance, 0);
    return shape;
}

/* The normal is that of a plane through the point, with all of the piece behind it. */
static void judge_normal(const piece *shape, const fh_hit *hit, double tolerance) {
    const dvec point = widen(hit->point);
    const bool is_bare_line = shape->kind == PIECE_CAPSULE && shape->radius == 0;
    if (!hit->started_inside && !is_bare_line) {
        assert_near(piece_extent_along(shape, point, widen(hit->normal)), 0,
                    tolerance + ulps(1, dlargest(point)) + ulps(2, piece_size(shape)));
    }
}

/* Of a ray or a ground query. */
static void judge_line_hit(const piece *shape, const fh_hit *hit, dvec direction) {
    assert_that(!hit->started_inside || shape->kind != PIECE_TRIANGLE);
    assert_at_most(ddot(widen(hit->normal), direction), ulps(2, 1));
    assert_vec_near(hit->face_normal, widen(hit->normal), 0);
}

static void judge_floor(const reference *scene, fh_vec3 point, float max_distance,
                        const fh_hit *hit) {
    const double height = height_of(hit->point, scene->up);
    const piece *shape = judge_name(scene, hit->collider, hit->triangle, hit->material);
    const double barycentric_error = ground_barycentric_error(shape, scene->up);
    const double error = ulps(1, height) + ground_height_error(shape, scene->up);
    const dsegment rounding = vertical_segment(point, scene->up, height + error, height - error);
    judge_surface(shape, hit, rounding, max_distance, barycentric_error);
    const double depth = fmin(height_of(point, scene->up) - height, FLT_MAX);
    assert_vec_near(hit->point, widen(at_height(point, scene->up, (float)height)), 0);
    const double beside = piece_distance(shape, rounding) - double_error_bound(shape, rounding);
    if (beside > 0) {
        assert_at_most(beside,
                       crack_allowance(scene, shape,
                                       vertical_segment(point, scene->up,
                                                        reference_farthest(scene, dv(0, 0, 0)),
                                                        height - error)));
    }
    assert_at_least(depth, 0);
    assert_near(hit->distance, depth, ulps(1, depth) + FLT_MIN);
    judge_normal(shape, hit,
                 double_error_bound(shape, rounding) + 2 * barycentric_error * piece_size(shape));
    judge_line_hit(shape, hit, dscale(up_axis(scene->up), -1));
}

static void judge_impact(const reference *scene, const query_input *query, const fh_hit *hit) {
    const dsegment start = capsule_axis(query->capsule);
    const dvec direction = dunit(widen(query->direction));
    const dsegment end = segment_moved(start, direction, hit->distance);
    const double radius = query->capsule.radius;
    const piece *shape = judge_exact_surface(scene, hit, start, query->max_distance);
    if (hit->started_inside) {
        assert_at_most(piece_distance(shape, start), radius + double_error_bound(shape, start));
        return;
    }
    const double tolerance =
        contact_tolerance(start, radius) + ulps(2, hit->distance) + double_error_bound(shape, end);
    assert_near(piece_distance(shape, end), radius, tolerance);
    judge_normal(shape, hit, tolerance);
    assert_at_most(oracle_point_segment(dmove(widen(hit->point), widen(hit->normal), radius), end),
                   tolerance + ulps(1, dlargest(widen(hit->point))));
    assert_at_most(ddot(widen(hit->normal), direction), ulps(1, 1));
}

static void judge_start_inside(const fh_hit *hit, const answers *given) {
    for (size_t i = 0; i < given->contact_count; i++) {
        const fh_contact *contact = &given->contacts[i];
        if (contact->collider == hit->collider && contact->triangle == hit->triangle) {
            assert_near(contact->depth, given->contacts[0].depth, ulps(1, contact->depth));
            assert_vec_near(hit->normal, widen(contact->normal), 0);
            return;
        }
    }
    assert_that(!hit->started_inside);
}

void judge_ray_hit(const reference *scene, const query_input *query, const fh_hit *hit) {
    const dvec origin = widen(query->capsule.a);
    const dvec direction = dunit(widen(query->direction));
    const piece *shape =
        judge_exact_surface(scene, hit, point_segment(origin), query->max_distance);
    const dvec reached = dmove(origin, direction, hit->distance);
    double tolerance =
        ulps(1, hit->distance) + double_error_bound(shape, (dsegment){origin, reached});
    if (piece_distance(shape, point_segment(reached)) > tolerance) {
        tolerance += crack_allowance(scene, shape, (dsegment){origin, reached});
    }
    assert_at_most(piece_distance(shape, point_segment(reached)), tolerance);
    assert_vec_near(hit->point, reached, tolerance + ulps(1, dlargest(reached)));
    judge_normal(shape, hit, tolerance);
    judge_line_hit(shape, hit, direction);
}

void judge_ground(const reference *scene, const query_input *query, const fh_hit *hit) {
    if (hit != NULL) {
        judge_floor(scene, query->capsule.a, query->max_distance, hit);
    }
    judge_ground_missed_nothing(scene, query, hit);
}

void judge_ray(const reference *scene, const query_input *query, const fh_hit *hit) {
    if (hit != NULL) {
        judge_ray_hit(scene, query, hit);
    }
    judge_ray_missed_nothing(scene, query, hit);
}

void judge_sweep(const reference *scene, const query_input *query, const fh_hit *hit) {
    if (hit != NULL) {
        judge_impact(scene, query, hit);
    }
    judge_sweep_missed_nothing(scene, query, hit);
}

void judge_closest(const reference *scene, const query_input *query, const fh_hit *hit) {
    if (hit != NULL) {
        const dsegment here = point_segment(widen(query->capsule.a));
        const piece *shape = judge_exact_surface(scene, hit, here, query->max_distance);
        const double tolerance = ulps(1, hit->distance) + double_error_bound(shape, here);
        const dvec foot = dmove(here.a, widen(hit->normal), -hit->distance);
        assert_near(hit->distance, piece_distance(shape, here), tolerance);
        judge_normal(shape, hit, tolerance);
        assert_vec_near(hit->point, foot, 2 * tolerance + ulps(1, dlargest(foot)));
    }
    judge_closest_missed_nothing(scene, query, hit);
}

void judge_answers(const reference *scene, const query_input *query, const answers *given) {
    judge_ground(scene, query, hit_or_null(&given->ground));
    judge_ray(scene, query, hit_or_null(&given->ray));
    judge_sweep(scene, query, hit_or_null(&given->sweep));
    judge_contacts(scene, query->capsule, given->contacts, given->contact_count);
    if (given->sweep.found && given->sweep.hit.started_inside) {
        judge_start_inside(&given->sweep.hit, given);
    }
}
