/* Box sweeps and overlaps against hulls in any pose and scale, by brute force over their faces. */
#include "support/check.h"
#include "support/judge_obb.h"
#include "support/polyhedron.h"

#include <stdlib.h>

enum { MATERIAL = 9, MOST_POINTS = 24, MOST_GAPS = 2 * (3 + 10 * 2 * MOST_POINTS) };

/* Every direction that may be the best to part a box from a hull, and the gap along each. */
typedef struct gap_list {
    dvec normals[MOST_GAPS];
    double gaps[MOST_GAPS];
    size_t count;
} gap_list;

static double gap_along(const polyhedron *solid, fh_obb box, dvec normal) {
    fh_quat back = box.rotation;
    back.w = -back.w;
    const dvec local = drotate(back, normal);
    return ddot(widen(box.center), normal) - polyhedron_extent(solid, normal) -
           ddot(dv(fabs(local.x), fabs(local.y), fabs(local.z)), widen(box.half_size));
}

static void add_gaps(gap_list *list, const polyhedron *solid, fh_obb box, dvec axis) {
    for (int side = -1; side <= 1 && dlength(axis) > 1e-100; side += 2) {
        assert_that(list->count < MOST_GAPS);
        list->normals[list->count] = dscale(dunit(axis), side);
        list->gaps[list->count] = gap_along(solid, box, list->normals[list->count]);
        list->count++;
    }
}

static void list_gaps(gap_list *list, const polyhedron *solid, fh_obb box) {
    list->count = 0;
    for (int axis = 0; axis < 3; axis++) {
        const dvec own = drotate(box.rotation, daxis(axis));
        add_gaps(list, solid, box, own);
        for (size_t i = 0; i < 3 * solid->count; i++) {
            const dsegment edge = edge_of(solid->faces[i / 3], (int)(i % 3));
            add_gaps(list, solid, box, dcross(own, dsub(edge.b, edge.a)));
        }
    }
    for (size_t i = 0; i < solid->count; i++) {
        add_gaps(list, solid, box, solid->normals[i]);
    }
}

static double widest_gap(const gap_list *list, dvec move) {
    double widest = -INFINITY;
    for (size_t i = 0; i < list->count; i++) {
        widest = fmax(widest, list->gaps[i] + ddot(list->normals[i], move));
    }
    return widest;
}

/* How far the box moves before it is this deep in the hull, or infinity. */
static double distance_to_depth(const gap_list *list, dvec heading, double depth) {
    double enter = 0;
    double leave = INFINITY;
    for (size_t i = 0; i < list->count; i++) {
        const double closing = -ddot(list->normals[i], heading);
        const double gap = list->gaps[i] + depth;
        if (closing > 0) {
            enter = fmax(enter, gap / closing);
        } else if (closing < 0 || gap > 0) {
            leave = fmin(leave, closing < 0 ? gap / closing : -1);
        }
    }
    return enter <= leave ? enter : INFINITY;
}

static void judge_hull_face(const polyhedron *solid, const fh_hit *hit, double tolerance) {
    assert_that(hit->material == MATERIAL);
    assert_near(polyhedron_extent(solid, widen(hit->face_normal)),
                ddot(widen(hit->point), widen(hit->face_normal)), tolerance);
    if (hit->started_inside) {
        assert_that(hit->triangle == FH_NO_TRIANGLE && hit->u == 0 && hit->v == 0);
        assert_near(polyhedron_distance(solid, point_segment(widen(hit->point))), 0, tolerance);
        return;
    }
    assert_that(hit->triangle < solid->count);
    assert_at_most(oracle_point_triangle(widen(hit->point), solid->faces[hit->triangle]),
                   tolerance);
    assert_vec_near(hit->face_normal, solid->normals[hit->triangle], 1e-5);
}

enum { MISSED, STRUCK, INSIDE, OUTCOMES };

static int judge_against_hull(const fh_world *world, const polyhedron *solid,
                              const obb_input *input, fh_hit *hit) {
    static gap_list list;
    const fh_obb box = input->box;
    const dvec heading = dunit(widen(input->direction));
    const double slop = obb_contact_tolerance(box);
    const double rounding = ulps(4, dlargest(widen(box.center)) + 10);
    list_gaps(&list, solid, box);
    const double start = widest_gap(&list, dv(0, 0, 0));
    assert_that(fabs(start) < 1e-9 ||
                fh_world_overlap_obb(world, box, NULL, NULL, 0) == (start < 0));

    const float limit = input->max_distance;
    const bool found = fh_world_sweep_obb(world, box, input->direction, limit, NULL, hit);
    assert_that(found == fh_world_sweep_obb(world, box, input->direction, limit, NULL, NULL));
    const double deep = distance_to_depth(&list, heading, slop + rounding);
    if (!found) {
        assert_at_least(deep, limit);
        return MISSED;
    }
    assert_that(hit->started_inside ? start < -0.99 * slop : start > -slop - rounding);
    assert_at_most(hit->distance, deep);
    const dvec normal = widen(hit->normal);
    const dvec move = hit->started_inside ? dscale(normal, -start) : dscale(heading, hit->distance);
    assert_near(widest_gap(&list, move), 0, slop + rounding);
    assert_near(gap_along(solid, box, normal) + ddot(normal, move), 0, slop + rounding);
    judge_hull_face(solid, hit, rounding);
    fh_quat back = box.rotation;
    back.w = -back.w;
    const dvec local = drotate(back, dsub(widen(hit->point), dadd(widen(box.center), move)));
    const fh_aabb own = {narrow(dscale(widen(box.half_size), -1)), box.half_size};
    assert_at_most(oracle_point_box(local, own), 2 * (slop + rounding));
    return hit->started_inside ? INSIDE : STRUCK;
}

/* From a hit, it pushes on into the hull, and then slides along it. */
static int judge_approach(rng *random, const fh_world *world, const polyhedron *solid,
                          dvec center) {
    const dvec start = random_near(random, center, random_chance(random, 0.4) ? 1 : 5);
    const dvec heading = dunit(dsub(random_near(random, center, 2), start));
    const query_input query = {ball_at(narrow(start), 0), narrow(heading), 20};
    obb_input input = random_obb_input(random, &query, 1);
    fh_hit hit;
    const int outcome = judge_against_hull(world, solid, &input, &hit);
    if (outcome == STRUCK) {
        const dvec normal = widen(hit.normal);
        input.box.center = narrow(dmove(widen(input.box.center), heading, hit.distance));
        assert_that(judge_against_hull(world, solid, &input, &hit) != INSIDE);
        input.direction = narrow(dcross(normal, random_direction(random)));
        assert_that(judge_against_hull(world, solid, &input, &hit) == MISSED);
    }
    return outcome;
}

TEST(random_hulls) {
    rng random = {3};
    int outcomes[OUTCOMES] = {0};
    for (int i = 0; i < 5 * CLOUD_KINDS; i++) {
        const size_t count = 8 + random_below(&random, MOST_POINTS - 8);
        fh_vec3 *points = cloud_create(&random, (cloud_kind)(i % CLOUD_KINDS), count);
        fh_mesh *hull =
            fh_mesh_create_hull(&(fh_mesh_def){.positions = points, .vertex_count = count}, NULL);
        free(points);
        fh_collider_def def = {.material = MATERIAL};
        def.pose.position = narrow(random_near(&random, dv(20, 0, 0), 10));
        if (i >= CLOUD_KINDS) {
            def.pose.rotation = random_rotation(&random);
            def.axis_scale = random_axis_scale(&random, 2, i % 3 == 0);
        }
        fh_world *world = fh_world_create(NULL, NULL);
        assert_that(fh_world_add_mesh(world, hull, &def, NULL) != 0);
        polyhedron solid = polyhedron_of(hull, &def);
        for (int query = 0; query < 40; query++) {
            check_context("hull %d, query %d", i, query);
            outcomes[judge_approach(&random, world, &solid, widen(def.pose.position))]++;
        }
        polyhedron_free(&solid);
        fh_world_destroy(world);
        fh_mesh_destroy(hull);
    }
    assert_that(outcomes[MISSED] > 100 && outcomes[STRUCK] > 100 && outcomes[INSIDE] > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_hulls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
