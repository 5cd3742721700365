#include "support/judge.h"

static void judge_path_clear(const reference *scene, dsegment path) {
    const zone area = zone_around(path, 0);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        assert_that(!piece_surely_blocks(shape, path, double_noise(shape, path)));
    }
}

/* How far the query says that it got, less the rounding of that. */
static double clear_distance(const reference *scene, const probe *query, const fh_hit *hit) {
    const double horizon = reference_horizon(scene, widen(query->capsule.a)) +
                           query->capsule.radius +
                           ddistance(widen(query->capsule.a), widen(query->capsule.b));
    return (hit != NULL ? hit->distance : fmin(query->max_distance, fmin(horizon, FLT_MAX))) *
           (1 - ulps(1, 1));
}

void judge_ray_missed_nothing(const reference *scene, const probe *query, const fh_hit *hit) {
    if (hit == NULL || !hit->started_inside) {
        const dvec origin = widen(query->capsule.a);
        const dvec end =
            dmove(origin, dunit(widen(query->direction)), clear_distance(scene, query, hit));
        judge_path_clear(scene, (dsegment){origin, end});
    }
}

void judge_ground_missed_nothing(const reference *scene, const probe *query, const fh_hit *hit) {
    const double start = height_of(query->capsule.a, scene->up);
    const double horizon = reference_horizon(scene, dv(0, 0, 0));
    const double end = hit != NULL ? height_of(hit->point, scene->up)
                                   : start - query->max_distance * (1 - ulps(1, 1));
    const double top = fmin(start, horizon);
    const double bottom = fmax(end, -horizon) + ulps(1, fmax(end, -horizon));
    const zone area = zone_around(plumb_line(query->capsule.a, scene->up, top, bottom), 0);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const double error = ground_height_error(shape, scene->up);
        const dsegment path = plumb_line(query->capsule.a, scene->up, top - error, bottom + error);
        assert_that(top - error <= bottom + error ||
                    !piece_surely_blocks(shape, path, double_noise(shape, path)));
    }
}

void judge_sweep_missed_nothing(const reference *scene, const probe *query, const fh_hit *hit) {
    if (hit != NULL && hit->started_inside) {
        return;
    }
    const dsegment start = capsule_axis(query->capsule);
    const dvec move = dscale(dunit(widen(query->direction)), clear_distance(scene, query, hit));
    const dsegment path = {start.a, dadd(start.a, move)};
    const double radius = query->capsule.radius;
    const zone area = zone_around(path, radius + ddistance(start.a, start.b));
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const double slack = touch_slack(start, radius) + double_noise(shape, path);
        assert_at_least(piece_distance(shape, start), radius - slack);
        assert_at_least(piece_swept_distance(shape, start, move), radius - slack);
        assert_that(!piece_surely_blocks(shape, path, slack));
    }
}

void judge_closest_missed_nothing(const reference *scene, const probe *query, const fh_hit *hit) {
    const dsegment here = point_segment(widen(query->capsule.a));
    const double clear = clear_distance(scene, query, hit);
    const zone area = zone_around(here, clear);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        assert_at_least(piece_distance(shape, here), clear - double_noise(shape, here));
    }
}

static size_t times_listed(const piece *shape, const fh_contact *contacts, size_t count) {
    size_t times = 0;
    for (size_t i = 0; i < count; i++) {
        times += contacts[i].collider == shape->collider && contacts[i].triangle == shape->index;
    }
    return times;
}

void judge_contacts_missed_nothing(const reference *scene, fh_capsule capsule,
                                   const fh_contact *contacts, size_t count) {
    const dsegment axis = capsule_axis(capsule);
    const zone area = zone_around(axis, capsule.radius);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const double noise = double_noise(shape, axis);
        const bool surely = piece_distance(shape, axis) < capsule.radius - noise ||
                            piece_surely_blocks(shape, axis, noise);
        assert_between((double)times_listed(shape, contacts, count), surely, 1);
    }
}

void judge_nothing_missed(const reference *scene, const probe *query, const answers *given) {
    if (probe_makes_sense(query)) {
        judge_ground_missed_nothing(scene, query, hit_or_null(&given->ground));
        judge_ray_missed_nothing(scene, query, hit_or_null(&given->ray));
        judge_sweep_missed_nothing(scene, query, hit_or_null(&given->sweep));
        judge_contacts_missed_nothing(scene, query->capsule, given->contacts, given->contact_count);
    }
}
