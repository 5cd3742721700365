/* A cast from any distance finds the first surface, and a very long capsule touches only what it
 * does. */
#include "support/builder.h"
#include "support/check.h"

#include <foothold/foothold.h>

static const float distances[] = {1e5f, 1e7f, 1e10f, 1e12f, 3e15f, 1e22f, 1e30f, FLT_MAX};
static const float units[] = {0x1p-8f, 1, 96};

enum { OF_BOXES, OF_MESH, OF_HULLS, OF_STRETCHED_MESH, WORLD_COUNT };

/* A floor, whose top is at 0, and a roof at 4 that is added after it. */
typedef struct house {
    fh_aabb roof;
    fh_mesh *mesh;
    fh_world *worlds[WORLD_COUNT];
} house;

/* One cube, stretched and mirrored to fill the box. */
static void add_hull_for(fh_world *world, fh_aabb box) {
    fh_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = aabb_corner((fh_aabb){{-1, 0, 0}, {0, 1, 1}}, i);
    }
    fh_mesh *cube =
        fh_mesh_create_hull(&(fh_mesh_def){.positions = corners, .vertex_count = 8}, NULL);
    const fh_collider_def def = {
        .pose.position = box.min,
        .axis_scale = v3(box.min.x - box.max.x, box.max.y - box.min.y, box.max.z - box.min.z)};
    assert_that(fh_world_add_mesh(world, cube, &def, NULL) != 0);
    fh_mesh_destroy(cube);
}

static house house_in(double unit) {
    const fh_aabb floor = {v3(-8 * unit, -unit, -8 * unit), v3(8 * unit, 0, 8 * unit)};
    house made = {.roof = {v3(-8 * unit, 3 * unit, -8 * unit), v3(8 * unit, 4 * unit, 8 * unit)}};
    builder list = {0};
    builder_box(&list, floor);
    builder_box(&list, made.roof);
    made.mesh = builder_finish(&list);
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        made.worlds[i] = fh_world_create(NULL, NULL);
    }
    fh_world_add_box(made.worlds[OF_BOXES], floor, NULL, NULL);
    fh_world_add_box(made.worlds[OF_BOXES], made.roof, NULL, NULL);
    const fh_collider_def turned = {.pose = {.rotation = quat_about(dv(0, 1, 0), 0.4)}};
    fh_world_add_mesh(made.worlds[OF_MESH], made.mesh, &turned, NULL);
    add_hull_for(made.worlds[OF_HULLS], floor);
    add_hull_for(made.worlds[OF_HULLS], made.roof);
    const fh_collider_def stretched = {.pose = turned.pose, .axis_scale = {-1.1f, 1, 0.9f}};
    fh_world_add_mesh(made.worlds[OF_STRETCHED_MESH], made.mesh, &stretched, NULL);
    return made;
}

static void house_destroy(house *made) {
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        fh_world_destroy(made->worlds[i]);
    }
    fh_mesh_destroy(made->mesh);
}

static void assert_hit_at(const fh_hit *hit, dvec point, double distance, double unit) {
    assert_vec_near(hit->point, point, 1e-4 * unit);
    assert_vec_near(hit->normal, dv(0, 1, 0), 1e-6);
    assert_near(hit->distance, fmin(distance, FLT_MAX), ulps(2, distance));
    assert_false(hit->started_inside);
}

/* The line goes through (0, 0, z), and moves by -slope along x for each unit that it falls. */
static void check_casts_from(const house *scene, double unit, float height, double slope,
                             double z) {
    const fh_vec3 from = v3(slope * height, height, z);
    const fh_vec3 down = v3(-3 * slope, -3, 0);
    const double stretch = sqrt(1 + slope * slope);
    const dvec by_ray = dv(slope * 4 * unit, 4 * unit, z);
    const dvec by_ball = dv(slope * 4.5 * unit, 4 * unit, z);
    const double ray_distance = (height - 4 * unit) * stretch;
    const double ball_distance = (height - 4.5 * unit) * stretch;
    const fh_capsule ball = {from, from, (float)(0.5 * unit)};
    const fh_triangle top = {v3(-8 * unit, 4 * unit, -8 * unit), v3(0, 4 * unit, 16 * unit),
                             v3(8 * unit, 4 * unit, -8 * unit)};
    fh_hit hits[4];
    assert_true(fh_ray_triangle(from, down, FLT_MAX, top, &hits[0]));
    assert_true(fh_ray_aabb(from, down, FLT_MAX, scene->roof, &hits[1]));
    assert_true(fh_mesh_raycast(scene->mesh, from, down, FLT_MAX, &hits[2]));
    assert_int_equal(fh_mesh_raycast_all(scene->mesh, from, down, FLT_MAX, &hits[3], 1), 4);
    for (size_t i = 0; i < COUNT_OF(hits); i++) {
        assert_hit_at(&hits[i], by_ray, ray_distance, unit);
    }
    assert_that(fh_mesh_raycast(scene->mesh, from, down, hits[2].distance, NULL));
    assert_false(fh_mesh_raycast(scene->mesh, from, down, 0.99f * height, NULL));
    assert_true(fh_mesh_sweep(scene->mesh, ball, down, FLT_MAX, &hits[0]));
    assert_hit_at(&hits[0], by_ball, ball_distance, unit);
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        const fh_world *world = scene->worlds[i];
        const bool is_solid = i == OF_BOXES || i == OF_HULLS;
        assert_true(fh_world_raycast(world, from, down, INFINITY, NULL, &hits[0]));
        assert_int_equal(fh_world_raycast_all(world, from, down, FLT_MAX, NULL, &hits[1], 1),
                         is_solid ? 2 : 4);
        assert_true(fh_world_sweep(world, ball, down, FLT_MAX, NULL, &hits[2]));
        assert_int_equal(fh_world_sweep_all(world, ball, down, FLT_MAX, NULL, &hits[3], 1),
                         is_solid ? 2 : 1);
        for (size_t k = 0; k < 4; k++) {
            assert_hit_at(&hits[k], k < 2 ? by_ray : by_ball, k < 2 ? ray_distance : ball_distance,
                          unit);
        }
        const fh_obb cube = {.center = from, .half_size = v3(0.5 * unit, 0.5 * unit, 0.5 * unit)};
        assert_true(fh_world_sweep_obb(world, cube, down, FLT_MAX, NULL, &hits[0]));
        assert_near(hits[0].point.y, 4 * unit, 1e-4 * unit);
        const fh_vec3 beside = v3(from.x, from.y, 12 * unit);
        assert_false(fh_world_raycast(world, beside, down, FLT_MAX, NULL, NULL));
        assert_false(fh_world_sweep(world, (fh_capsule){beside, beside, ball.radius}, down, FLT_MAX,
                                    NULL, NULL));
    }
}

TEST(a_cast_from_far_away_finds_the_first_surface) {
    const double slopes[] = {0, 0.25, 1};
    for (size_t u = 0; u < COUNT_OF(units); u++) {
        house scene = house_in(units[u]);
        for (size_t i = 0; i < 6 * COUNT_OF(distances); i++) {
            check_context("unit %g, from %g, line %zu", units[u], distances[i / 6], i % 6);
            check_casts_from(&scene, units[u], distances[i / 6], slopes[i % 3],
                             i % 2 ? units[u] : 0);
        }
        house_destroy(&scene);
    }
}

TEST(a_hit_far_away_does_not_blur_those_listed_after_it) {
    house scene = house_in(1);
    const fh_capsule moon = {{0, 5e11f, 0}, {0, 5e11f, 0}, 1e9f};
    const fh_capsule above = {{1, 1e12f, 2}, {1, 1e12f, 2}, 0.5f};
    const fh_capsule beside = {{8.6f, 1e12f, 2}, {8.6f, 1e12f, 2}, 0.5f};
    const fh_vec3 down = {0, -1, 0};
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        fh_world_add_capsule(scene.worlds[i], moon, NULL, NULL);
        fh_hit hits[3];
        const size_t count =
            fh_world_sweep_all(scene.worlds[i], above, down, FLT_MAX, NULL, hits, 3);
        assert_int_equal(count, i == OF_BOXES || i == OF_HULLS ? 3 : 2);
        assert_hit_at(&hits[count - 1], dv(1, 4, 2), 1e12, 1);
    }
    assert_int_equal(
        fh_world_sweep_all(scene.worlds[OF_HULLS], beside, down, FLT_MAX, NULL, NULL, 0), 1);
    house_destroy(&scene);
}

/* The overlap is within the rounding of the start, and far beyond that of the end. */
TEST(a_long_slide_toward_the_origin_is_not_stopped) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{-9, -1, -9}, {2e4f, 0, 9}}, NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{-1, 0, -9}, {0, 9, 9}}, NULL, NULL);
    const fh_capsule ball = {{1e4f, 0.498f, 0}, {1e4f, 0.498f, 0}, 0.5f};
    fh_hit hit;
    assert_true(fh_world_sweep(world, ball, v3(-1, 0, 0), FLT_MAX, NULL, &hit));
    assert_near(hit.distance, 1e4 - 0.5, ulps(1, 1e4));
    fh_world_destroy(world);
}

/* The exact distance is halfway between two floats, and rounds down. */
TEST(a_cast_that_ends_at_its_own_hit_finds_it_again) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{-1, -1, -1}, {1, -0x1p-24f, 1}}, NULL, NULL);
    const fh_capsule ball = {{0, 1.5f, 0}, {0, 1.5f, 0}, 0.5f};
    fh_hit hit;
    assert_true(fh_world_raycast(world, v3(0, 1, 0), v3(0, -1, 0), 1, NULL, &hit));
    assert_that(hit.distance == 1);
    assert_true(fh_world_sweep(world, ball, v3(0, -1, 0), 1, NULL, &hit));
    assert_that(hit.distance == 1);
    fh_world_destroy(world);
}

/* The capsule's axis is `gap` over the roof, and no nearer to anything. */
static void check_long_capsule(const house *scene, fh_vec3 a, fh_vec3 b, double gap, double unit) {
    const fh_triangle top = {v3(-8 * unit, 4 * unit, -8 * unit), v3(0, 4 * unit, 16 * unit),
                             v3(8 * unit, 4 * unit, -8 * unit)};
    for (int i = 0; i < 4; i++) {
        const bool touches = i >= 2;
        const fh_capsule capsule = {i % 2 ? a : b, i % 2 ? b : a,
                                    (float)(gap * (touches ? 1.0625 : 0.9375))};
        fh_contact contact = {0};
        fh_hit hit;
        assert_that(fh_capsule_triangle(capsule, top, NULL) == touches);
        assert_that(fh_capsule_aabb(capsule, scene->roof, &contact) == touches);
        assert_near(contact.depth, touches * gap / 16, 1e-5 * unit);
        assert_that((fh_mesh_overlap_capsule(scene->mesh, capsule, NULL, 0) > 0) == touches);
        assert_true(fh_mesh_sweep(scene->mesh, capsule, v3(0, -1, 0), FLT_MAX, &hit));
        assert_near(hit.distance, !touches * gap / 16, 1e-5 * unit);
        for (size_t k = 0; k < WORLD_COUNT; k++) {
            const fh_world *world = scene->worlds[k];
            assert_that((fh_world_overlap_capsule(world, capsule, NULL, NULL, 0) > 0) == touches);
            assert_int_equal(fh_world_overlap_colliders(world, capsule, NULL, NULL, 0), touches);
            assert_true(fh_world_sweep(world, capsule, v3(0, -1, 0), (float)gap, NULL, &hit));
            assert_near(hit.distance, !touches * gap / 16, 1e-5 * unit);
            assert_that(hit.started_inside == touches);
            assert_int_equal(
                fh_world_sweep_all(world, capsule, v3(0, -1, 0), (float)gap, NULL, &hit, 1), 1);
            assert_near(hit.distance, !touches * gap / 16, 1e-5 * unit);
            assert_that(fh_world_sweep(world, capsule, v3(0, 1, 0), FLT_MAX, NULL, NULL) ==
                        touches);
        }
    }
}

TEST(a_very_long_capsule_touches_nothing_falsely) {
    for (size_t u = 0; u < COUNT_OF(units); u++) {
        const double unit = units[u];
        house scene = house_in(unit);
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            const double end = distances[i];
            const fh_vec3 foot = v3(unit, 6 * unit, unit);
            check_context("unit %g, to %g", unit, end);
            check_long_capsule(&scene, foot, v3(unit, end, unit), 2 * unit, unit);
            check_long_capsule(&scene, foot, v3(0.3 * end, end, -0.7 * end), 2 * unit, unit);
            check_long_capsule(&scene, foot, v3(end, 6 * unit, unit), 2 * unit, unit);
            check_long_capsule(&scene, v3(-end, 6 * unit, -0.5 * end), v3(end, 6 * unit, 0.5 * end),
                               2 * unit, unit);
        }
        house_destroy(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cast_from_far_away_finds_the_first_surface),
        cmocka_unit_test(a_hit_far_away_does_not_blur_those_listed_after_it),
        cmocka_unit_test(a_long_slide_toward_the_origin_is_not_stopped),
        cmocka_unit_test(a_cast_that_ends_at_its_own_hit_finds_it_again),
        cmocka_unit_test(a_very_long_capsule_touches_nothing_falsely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
