#include "support/judge_obb.h"

#include "support/judge.h"

#include <stdlib.h>

obb_input random_obb_input(rng *random, const query_input *query, double unit) {
    obb_input input = {{.center = query->capsule.a}, query->direction, query->max_distance};
    const double chance_of_zero = random_chance(random, 0.3) ? 0.6 : 0;
    float half[3];
    for (int i = 0; i < 3; i++) {
        const bool is_zero = random_chance(random, chance_of_zero);
        half[i] = is_zero ? 0 : (float)(unit * random_magnitude(random, 0.02, 1));
    }
    input.box.half_size = (fh_vec3){half[0], half[1], half[2]};
    const uint32_t turn = random_below(random, 3);
    if (turn > 0) {
        input.box.rotation = turn == 1 ? random_rotation(random)
                                       : quat_about(daxis(1), random_between(random, 0.1, 1.4));
    }
    return input;
}

static dvec obb_corner(fh_obb box, int corner) {
    const fh_aabb local = {narrow(dscale(widen(box.half_size), -1)), box.half_size};
    return drotate(box.rotation, widen(aabb_corner(local, corner)));
}

double obb_contact_tolerance(fh_obb box) {
    double largest = 0;
    for (int i = 0; i < 8; i++) {
        largest = fmax(largest, dlargest(dadd(widen(box.center), obb_corner(box, i))));
    }
    const fh_vec3 half = box.half_size;
    return ulps(4, largest) + ulps(1024, fminf(fminf(half.x, half.y), half.z));
}

/* How far the box reaches from its centre in a direction. */
static double obb_reach(fh_obb box, dvec direction) {
    double reach = 0;
    for (int i = 0; i < 4; i++) {
        reach = fmax(reach, fabs(ddot(obb_corner(box, i), direction)));
    }
    return reach;
}

static double obb_distance(fh_obb box, dvec center, dsegment segment) {
    fh_quat back = box.rotation;
    back.w = -back.w;
    const dsegment local = {drotate(back, dsub(segment.a, center)),
                            drotate(back, dsub(segment.b, center))};
    return oracle_segment_box(local,
                              (fh_aabb){narrow(dscale(widen(box.half_size), -1)), box.half_size});
}

/* ---- The box and one piece ---- */

/* All of the piece is at least gap behind the box, where that starts. */
typedef struct divide {
    dvec normal;
    double gap;
} divide;

/* Every direction that may be the best to part the two. Free the divides. */
typedef struct pairing {
    fh_obb box;
    const piece *shape;
    divide *divides;
    size_t count;
} pairing;

static void add_divides(pairing *pair, dvec axis) {
    if (!(dlength(axis) > 1e-150)) {
        return;
    }
    pair->divides = checked_realloc(pair->divides, pair->count + 2, sizeof(divide));
    const double reach = obb_reach(pair->box, dunit(axis));
    for (int side = -1; side <= 1; side += 2) {
        const dvec normal = dscale(dunit(axis), side);
        const double extent = piece_extent_along(pair->shape, widen(pair->box.center), normal);
        pair->divides[pair->count++] = (divide){normal, -extent - reach};
    }
}

/* For two edges of one face. */
static void add_divides_of_edge(pairing *pair, dvec edge, dvec next) {
    add_divides(pair, dcross(edge, next));
    for (int i = 0; i < 3; i++) {
        add_divides(pair, dcross(edge, drotate(pair->box.rotation, daxis(i))));
    }
}

static void add_divides_of_triangle(pairing *pair, dtriangle face) {
    for (int i = 0; i < 3; i++) {
        const dsegment edge = edge_of(face, i);
        add_divides_of_edge(pair, dsub(edge.b, edge.a), dsub(edge_of(face, (i + 1) % 3).b, edge.a));
    }
}

static pairing pair_up(fh_obb box, const piece *shape) {
    pairing pair = {box, shape, NULL, 0};
    for (int i = 0; i < 3; i++) {
        add_divides(&pair, drotate(box.rotation, daxis(i)));
    }
    if (shape->kind == PIECE_TRIANGLE) {
        add_divides_of_triangle(&pair, shape->triangle);
    } else if (shape->kind == PIECE_HULL) {
        for (size_t i = 0; i < shape->hull.count; i++) {
            add_divides_of_triangle(&pair, shape->hull.faces[i]);
        }
    } else if (shape->kind == PIECE_CAPSULE) {
        add_divides_of_edge(&pair, dsub(shape->axis.b, shape->axis.a), dv(0, 0, 0));
    } else {
        const fh_quat turn = shape->box.pose.rotation;
        for (int i = 0; i < 3; i++) {
            add_divides_of_edge(&pair, drotate(turn, daxis(i)), drotate(turn, daxis((i + 1) % 3)));
        }
    }
    return pair;
}

/* With the box moved: minus the depth of an overlap, or else at most the distance. */
static double separation_at(const pairing *pair, dvec move) {
    if (pair->shape->kind == PIECE_CAPSULE) {
        const dvec center = dadd(widen(pair->box.center), move);
        const double distance = obb_distance(pair->box, center, pair->shape->axis);
        if (distance > 1e-9 * pair->shape->radius) {
            return distance - pair->shape->radius;
        }
    }
    double greatest = -INFINITY;
    for (size_t i = 0; i < pair->count; i++) {
        greatest = fmax(greatest, pair->divides[i].gap + ddot(pair->divides[i].normal, move));
    }
    return greatest;
}

/* The separation is convex along a move, so a ternary search finds its least. */
static double least_separation(const pairing *pair, dvec move) {
    double low = 0;
    double high = 1;
    for (int i = 0; i < 50; i++) {
        const double early = low + 0.49 * (high - low);
        const double late = low + 0.51 * (high - low);
        if (separation_at(pair, dscale(move, early)) < separation_at(pair, dscale(move, late))) {
            high = late;
        } else {
            low = early;
        }
    }
    return separation_at(pair, dscale(move, low));
}

static double obb_error_bound(fh_obb box, const piece *shape) {
    return double_error_bound(shape, point_segment(widen(box.center))) +
           1e-9 * dlength(widen(box.half_size));
}

/* ---- Sweeps ---- */

static void judge_obb_face(const piece *shape, const fh_hit *hit, double tolerance) {
    assert_unit(hit->normal);
    assert_unit(hit->face_normal);
    assert_at_least(ddot(widen(hit->normal), widen(hit->face_normal)), -ulps(4, 1));
    assert_at_most(piece_distance(shape, point_segment(widen(hit->point))), tolerance);
    if (shape->kind != PIECE_TRIANGLE) {
        assert_near(piece_extent_along(shape, widen(hit->point), widen(hit->face_normal)), 0,
                    tolerance + ulps(4, piece_size(shape)));
    }
    const dtriangle *face = face_of_hit(shape, hit);
    if (face == NULL) {
        assert_that(hit->u == 0 && hit->v == 0);
        return;
    }
    assert_near(fabs(ddot(dunit(oracle_normal(*face)), widen(hit->face_normal))), 1, ulps(4, 1));
    const dvec interpolated =
        dmove(dmove(face->a, dsub(face->b, face->a), hit->u), dsub(face->c, face->a), hit->v);
    assert_vec_near(hit->point, interpolated, tolerance + ulps(2, piece_size(shape)));
}

/* The box touches the piece at the point, and the normal is that of a plane between them. Returns
 * the depth of a start inside. */
static double judge_obb_hit(const reference *scene, const obb_input *input, const fh_hit *hit) {
    const piece *shape = judge_name(scene, hit->collider, hit->triangle, hit->material);
    const pairing pair = pair_up(input->box, shape);
    const dvec normal = widen(hit->normal);
    const dvec heading = dunit(widen(input->direction));
    const double slop = obb_contact_tolerance(input->box);
    const double rounding = obb_error_bound(input->box, shape) + ulps(2, hit->distance);
    const double start = separation_at(&pair, dv(0, 0, 0));
    const dvec move = hit->started_inside ? dscale(normal, -start) : dscale(heading, hit->distance);
    const dvec center = dadd(widen(input->box.center), move);
    const double turning = ulps(4, piece_size(shape) + dlength(widen(input->box.half_size)));
    const double allowed = rounding + (hit->started_inside ? turning : 1.01 * slop);

    assert_between(hit->distance, 0, hit->started_inside ? 0 : input->max_distance);
    assert_near(separation_at(&pair, move), 0, allowed);
    assert_near(piece_extent_along(shape, center, normal) + obb_reach(input->box, normal), 0,
                allowed + turning);
    const double at_point = ulps(2, dlargest(widen(hit->point)));
    assert_at_most(obb_distance(input->box, center, point_segment(widen(hit->point))),
                   2 * allowed + at_point);
    judge_obb_face(shape, hit, (hit->distance > 0 ? rounding : allowed) + at_point);
    if (hit->started_inside) {
        assert_at_most(start, rounding - 0.99 * slop);
    } else {
        assert_at_most(ddot(normal, heading), ulps(2, 1));
    }
    free(pair.divides);
    return hit->started_inside ? -start : 0;
}

/* Nothing holds the box deeper at its start, or is entered on its way. */
static void judge_obb_path(const reference *scene, const obb_input *input, double distance,
                           double depth) {
    const dvec center = widen(input->box.center);
    const dvec move = dscale(dunit(widen(input->direction)), distance);
    const dsegment path = {center, dadd(center, move)};
    const double slop = 1.01 * obb_contact_tolerance(input->box);
    const region area = region_around(path, dlength(widen(input->box.half_size)));
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const pairing pair = pair_up(input->box, shape);
        const double rounding = obb_error_bound(input->box, shape) + ulps(10, distance);
        assert_at_least(separation_at(&pair, dv(0, 0, 0)),
                        -fmax(depth + ulps(2, depth), slop) - rounding);
        if (distance > 0) {
            assert_at_least(least_separation(&pair, move), -slop - rounding);
            assert_that(!piece_certainly_blocks(shape, path, 2 * slop + rounding));
        }
        free(pair.divides);
    }
}

/* ---- Overlaps ---- */

static void judge_obb_overlap(const reference *scene, const fh_world *world,
                              const fh_filter *filter, fh_obb box) {
    const size_t count = fh_world_overlap_obb(world, box, filter, NULL, 0);
    fh_collider *listed = checked_realloc(NULL, count + 1, sizeof *listed);
    assert_that(fh_world_overlap_obb(world, box, filter, listed, count) == count);
    fh_collider first = 0;
    assert_that(fh_world_overlap_obb(world, box, filter, &first, 1) == count);
    assert_that(first == (count > 0 ? listed[0] : 0));

    /* A reference keeps each collider's pieces together. */
    const region area =
        region_around(point_segment(widen(box.center)), dlength(widen(box.half_size)));
    size_t confirmed = 0;
    fh_collider last_confirmed = 0;
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const pairing pair = pair_up(box, shape);
        const double separation = separation_at(&pair, dv(0, 0, 0));
        const double error = obb_error_bound(box, shape);
        bool is_listed = false;
        for (size_t i = 0; i < count; i++) {
            is_listed |= listed[i] == shape->collider;
        }
        assert_that(is_listed || separation >= -error);
        if (is_listed && separation <= error && shape->collider != last_confirmed) {
            last_confirmed = shape->collider;
            confirmed++;
        }
        free(pair.divides);
    }
    assert_that(confirmed == count);
    free(listed);
}

bool judge_obb(const reference *scene, const fh_world *world, const fh_filter *filter,
               const obb_input *input, fh_hit *hit) {
    const fh_obb box = input->box;
    const fh_vec3 way = input->direction;
    check_context("obb_input {{{%.9g, %.9g, %.9g}, {%.9g, %.9g, %.9g}, {%.9g, %.9g, %.9g, %.9g}}, "
                  "{%.9g, %.9g, %.9g}, %.9g}",
                  box.center.x, box.center.y, box.center.z, box.half_size.x, box.half_size.y,
                  box.half_size.z, box.rotation.x, box.rotation.y, box.rotation.z, box.rotation.w,
                  way.x, way.y, way.z, input->max_distance);
    const bool found = fh_world_sweep_obb(world, box, way, input->max_distance, filter, hit);
    assert_that(fh_world_sweep_obb(world, box, way, input->max_distance, filter, NULL) == found);
    const double past_all =
        reference_farthest(scene, widen(box.center)) + dlength(widen(box.half_size));
    const double depth = found ? judge_obb_hit(scene, input, hit) : 0;
    judge_obb_path(scene, input, found ? hit->distance : fmin(input->max_distance, past_all),
                   depth);
    judge_obb_overlap(scene, world, filter, box);

    /* Asked again with the hit's own distance, it finds the same hit. */
    if (found) {
        fh_hit again;
        assert_that(fh_world_sweep_obb(world, box, way, hit->distance, filter, &again));
        assert_that(again.distance == hit->distance && again.collider == hit->collider &&
                    again.triangle == hit->triangle);
    }
    return found;
}
