/* Peels every floor off a point, one after another, on soups that strain the index of heights. The
 * index rounds footprints and heights to a few bits, and must never lose a floor by it. */
#include "support/check.h"
#include "support/judge.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

enum { MOST_FLOORS = 512, POINTS = 150 };

typedef struct layout {
    int quads;
    double spread, smallest, largest; /* of the quads' places and sizes */
    double rise;                      /* what all heights are multiplied by */
} layout;

/* Bent along its diagonal, and sometimes thin, nearly upright, level or doubled. */
static void add_quad(rng *random, const layout *shape, builder *list) {
    const double radius = random_magnitude(random, 0.01 * shape->spread, shape->spread);
    const dvec centre = random_near(random, dv(0, 0, 0), radius);
    const double size = random_magnitude(random, shape->smallest, shape->largest);
    const double thinness = random_chance(random, 0.2) ? random_magnitude(random, 1e-6, 1) : 1;
    const dvec along = dscale(random_direction(random), size);
    dvec across = dscale(random_direction(random), size * thinness);
    across.y += random_chance(random, 0.2) ? size : 0;
    const double slope = random_chance(random, 0.2) ? 0 : 1;
    fh_vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        const dvec bend = random_near(random, dv(0, 0, 0), 0.2 * size * thinness);
        const dvec arm = dmove(dmove(bend, along, i == 1 || i == 2), across, i >= 2);
        corners[i] =
            v3(centre.x + arm.x, (centre.y + slope * arm.y) * shape->rise, centre.z + arm.z);
    }
    builder_quad(list, corners[0], corners[1], corners[2], corners[3]);
    if (random_chance(random, 0.1)) {
        builder_quad(list, corners[0], corners[3], corners[2], corners[1]);
    }
}

static bool height_on(fh_triangle t, fh_up up, fh_vec3 point, float *height) {
    const fh_triangle y_up = {turn_up(t.a, up), turn_up(t.b, up), turn_up(t.c, up)};
    return fh_triangle_height(y_up, point.x, depth_of(point, up), height);
}

static void assert_has_height(fh_triangle triangle, fh_up up, fh_vec3 point, float height) {
    float own = NAN;
    if (!height_on(triangle, up, point, &own)) { /* then it is beside a crack */
        const piece side = {.kind = PIECE_TRIANGLE, .triangle = widen_triangle(triangle)};
        assert_at_most(piece_distance(&side, point_segment(widen(at_height(point, up, height)))),
                       crack_width_beside(&side));
        return;
    }
    const double error = ground_height_error(&(piece){.triangle = widen_triangle(triangle)}, up);
    assert_near(height, own, error + ulps(1, own) + FLT_MIN);
}

/* From just its own height, alone and in a batch. */
static void assert_found_again(const fh_mesh *mesh, fh_up up, const fh_hit *hit) {
    fh_hit again;
    assert_that(fh_mesh_ground(mesh, hit->point, 0, &again));
    assert_int_equal(again.triangle, hit->triangle);
    float height = NAN;
    fh_vec3 normal;
    assert_int_equal(fh_mesh_heights(mesh, &hit->point, 1, 0, &height, &normal, NULL), 1);
    assert_near(height, height_of(hit->point, up), 0);
    assert_memory_equal(&normal, &hit->normal, sizeof normal);
}

/* Each located triangle is the next floor down, or is level with the last. Returns their number. */
static size_t peel(const builder *list, const fh_mesh *mesh, fh_up up, fh_vec3 point) {
    uint32_t located[MOST_FLOORS];
    const size_t count = fh_mesh_locate(mesh, point.x, depth_of(point, up), located, MOST_FLOORS);
    assert_that(count <= MOST_FLOORS);
    float last = INFINITY;
    fh_hit hit;
    bool found = fh_mesh_ground(mesh, at_height(point, up, FLT_MAX), INFINITY, &hit);
    for (size_t i = 0; i < count; i++) {
        if (found && hit.triangle == located[i]) {
            assert_found_again(mesh, up, &hit);
            last = height_of(hit.point, up);
            const float under = last == 0 ? -FLT_MIN : nextafterf(last, -INFINITY);
            found = fh_mesh_ground(mesh, at_height(point, up, under), INFINITY, &hit);
        }
        assert_has_height(list->triangles[located[i]], up, point, last);
    }
    assert_that(!found);
    return count;
}

/* Inside a triangle, or as near to an edge or a corner as floats allow. */
static fh_vec3 random_point(rng *random, const builder *list) {
    fh_triangle t = list->triangles[random_below(random, list->count)];
    t.c = random_chance(random, 0.3) ? t.a : t.c;
    t.b = random_chance(random, 0.1) ? t.a : t.b;
    return narrow(random_on_triangle(random, t));
}

static void peel_layout(layout shape, uint64_t seed) {
    rng random = {seed};
    for (int i = 0; i < SETTING_COUNT; i++) {
        builder list = {0};
        for (int quad = 0; quad < shape.quads; quad++) {
            add_quad(&random, &shape, &list);
        }
        builder_adopt(&list, settings[i]);
        fh_mesh *mesh = builder_mesh(&list, settings[i].up);
        size_t floors = 0;
        for (int point = 0; point < POINTS; point++) {
            check_context("seed %d, setting %d, point %d", (int)seed, i, point);
            floors += peel(&list, mesh, settings[i].up, random_point(&random, &list));
        }
        assert_that(floors > POINTS / 2);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

TEST(quads_of_every_size) {
    peel_layout((layout){1500, 100, 0.01, 30, 1}, 1);
}

TEST(gravel_among_ramps_a_million_times_as_long) {
    peel_layout((layout){300, 10, 1e-3, 1e3, 1}, 2);
}

TEST(a_heap_whose_lists_are_long) {
    peel_layout((layout){150, 1, 1, 3, 10}, 3);
}

TEST(floors_that_are_a_few_floats_apart) {
    peel_layout((layout){600, 20, 0.1, 10, 1e-5}, 4);
}

TEST(heights_that_nearly_vanish) {
    peel_layout((layout){200, 20, 0.1, 10, 1e-18}, 5);
}

TEST(single_triangles_among_the_quads) {
    rng random = {6};
    for (int tenths = 1; tenths <= 10; tenths++) {
        builder list = {0};
        for (int quad = 0; quad < 600; quad++) {
            add_quad(&random, &(layout){0, 100, 1, 10, 1}, &list);
            list.count -= quad % 10 < tenths;
        }
        fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
        assert_between((double)fh_mesh_describe(mesh).bytes / (double)list.count, 1,
                       tenths <= 2 ? 96 : 160);
        for (int i = 0; i < POINTS; i++) {
            check_context("%d tenths, point %d", tenths, i);
            const fh_vec3 point = at_height(random_point(&random, &list), FH_UP_Y, FLT_MAX);
            fh_hit hit;
            if (peel(&list, mesh, FH_UP_Y, point) > 0 &&
                fh_mesh_ground(mesh, point, INFINITY, &hit)) {
                const dtriangle t = widen_triangle(list.triangles[hit.triangle]);
                const dvec normal = dunit(dcross(dsub(t.b, t.a), dsub(t.c, t.a)));
                assert_near(ddot(widen(hit.normal), normal), copysign(1, normal.y), 1e-6);
            }
            const fh_vec3 spoiled = at_height(point, FH_UP_Y, NAN);
            assert_int_equal(fh_mesh_heights(mesh, &spoiled, 1, 0, NULL, &hit.normal, NULL), 0);
        }
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quads_of_every_size),
        cmocka_unit_test(gravel_among_ramps_a_million_times_as_long),
        cmocka_unit_test(a_heap_whose_lists_are_long),
        cmocka_unit_test(floors_that_are_a_few_floats_apart),
        cmocka_unit_test(heights_that_nearly_vanish),
        cmocka_unit_test(single_triangles_among_the_quads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
