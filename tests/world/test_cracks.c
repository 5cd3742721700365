/* A crack that is no wider than the rounding of its coordinates is no hole, and a border stays. */
#include "support/builder.h"
#include "support/check.h"
#include "support/random.h"

#include <foothold/foothold.h>

/* Where a floor is put: its frame, and the length of a tile's side. */
typedef struct site {
    fh_pose pose;
    double side;
    fh_up up;
    bool shows_sides; /* of solid tiles, which lean over, so that a vertical line may truly meet one
                       */
} site;

static fh_vec3 with_up(const site *where, double x, double height, double z) {
    return where->up == FH_UP_Z ? v3(x, z, height) : v3(x, height, z);
}

/* The arguments are in tiles. */
static dvec on_site(const site *where, double x, double height, double z) {
    const dvec local = where->up == FH_UP_Z ? dv(x, z, height) : dv(x, height, z);
    return dtransform(where->pose, where->side, local);
}

static site random_site(rng *random, int round) {
    site where = {.up = round % 2 ? FH_UP_Z : FH_UP_Y};
    where.side = (float)random_magnitude(random, 1e-3, 1e3);
    const double distance = where.side * random_magnitude(random, 0.1, 5000);
    where.pose.position = narrow(random_near(random, dv(0, 0, 0), distance));
    if (round % 5 > 0) {
        where.pose.rotation = quat_about(up_axis(where.up), random_between(random, -3, 3));
    }
    return where;
}

static double rounding_at(const site *where) {
    return ulps(4, dlargest(widen(where->pose.position)) + 6 * where->side);
}

/* A ray at the target from a slant of at least 17 degrees, and from up to 40 tiles away. */
static dvec random_eye(rng *random, const site *where, dvec target) {
    const double x = random_between(random, -2, 2);
    const double z = random_between(random, -2, 2);
    const double distance = where->side * random_magnitude(random, 0.5, 40);
    return widen(narrow(dmove(target, dunit(widen(with_up(where, x, 1, z))), distance)));
}

static void assert_world_is_closed(rng *random, const site *where, const fh_world *world,
                                   dvec target, size_t floors) {
    const double tolerance = 8 * rounding_at(where);
    const fh_vec3 above = narrow(dmove(target, up_axis(where->up), where->side));
    fh_hit hit;
    fh_hit again;
    assert_that(fh_world_ground(world, above, FLT_MAX, NULL, &hit));
    assert_vec_near(hit.point, target, tolerance);
    assert_at_least(height_of(hit.normal, where->up), where->shows_sides ? 0 : 0.9);
    assert_that(fh_world_ground(world, hit.point, 0, NULL, &again));

    fh_vec3 points[9];
    float heights[9];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = above;
    }
    assert_that(fh_world_heights(world, points, 9, 0, NULL, heights, NULL, NULL) == 9);
    assert_near(heights[8], height_of(hit.point, where->up), 0);

    const dvec eye = random_eye(random, where, target);
    const fh_vec3 look = narrow(dsub(target, eye));
    const float reach = (float)(ddistance(eye, target) + 0.2 * where->side);
    assert_that(fh_world_raycast(world, narrow(eye), look, FLT_MAX, NULL, &hit));
    assert_vec_near(hit.point, target, tolerance + ulps(8, reach));
    assert_that(fh_world_raycast(world, narrow(eye), look, reach, NULL, NULL));
    assert_that(fh_world_raycast_all(world, narrow(eye), look, FLT_MAX, NULL, &again, 1) >= floors);
    assert_near(again.distance, hit.distance, ulps(1, hit.distance));
}

enum { GRID_TILE, SOUP_TILE, BOX_TILE, HULL_TILE, TILE_KINDS };

/* Four by four tiles, drawn in another unit and placed one by one, over a floor or not. */
static fh_world *tiled_world(const site *where, int kind, float drawn, bool has_floor) {
    static const float level[4];
    const fh_vec3 size = with_up(where, drawn, drawn, drawn);
    builder list = {0};
    builder_quad(&list, v3(0, 0, 0), with_up(where, 0, 0, drawn), with_up(where, drawn, 0, drawn),
                 with_up(where, drawn, 0, 0));
    const fh_grid_def grid = {
        .heights = level, .columns = 2, .rows = 2, .scale = size, .up = where->up};
    fh_world *world = fh_world_create(&(fh_world_def){.up = where->up}, NULL);
    const fh_aabb slab = {with_up(where, 0, -0.1 * drawn, 0), with_up(where, drawn, 0, drawn)};
    fh_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = aabb_corner(slab, i);
    }
    const fh_mesh_def hull = {.positions = corners, .vertex_count = 8, .up = where->up};
    fh_mesh *tile = kind == GRID_TILE   ? checked_grid(&grid)
                    : kind == HULL_TILE ? fh_mesh_create_hull(&hull, NULL)
                                        : builder_mesh(&list, where->up);
    for (int i = 0; i < 16; i++) {
        const int row = i / 4;
        const bool mirrored = i % 3 == 1;
        const fh_collider_def def = {
            .pose = {narrow(on_site(where, i % 4 + mirrored, 0, row)), where->pose.rotation},
            .scale = (float)(where->side / drawn),
            .axis_scale = with_up(where, mirrored ? -1 : 1, i % 5 ? 1 : 0.5, 1)};
        assert_that((kind == BOX_TILE ? fh_world_add_box(world, slab, &def, NULL)
                                      : fh_world_add_mesh(world, tile, &def, NULL)) != 0);
    }
    if (has_floor) {
        const fh_collider_def def = {
            .pose = {narrow(on_site(where, -10, -1, -10)), where->pose.rotation},
            .scale = (float)(24 * where->side / drawn)};
        assert_that(fh_world_add_mesh(world, tile, &def, NULL) != 0);
    }
    fh_mesh_destroy(tile);
    builder_free(&list);
    return world;
}

static void check_seams_of_tiles(rng *random, const site *where, int round) {
    const bool has_floor = round / 8 % 2;
    const float drawn = round % 7 < 3 ? (float)where->side : 400;
    fh_world *world = tiled_world(where, round / 2 % TILE_KINDS, drawn, has_floor);
    for (int i = 0; i < 60; i++) {
        const double seam = 1 + random_below(random, 3);
        const double along = i % 3 ? random_between(random, 0.1, 3.9) : 1 + random_below(random, 3);
        check_context("round %d, point %d", round, i);
        assert_world_is_closed(random, where, world,
                               i % 2 ? on_site(where, seam, 0, along)
                                     : on_site(where, along, 0, seam),
                               1u + has_floor);
    }
    fh_world_destroy(world);
}

TEST(seams_of_turned_scaled_and_far_tiles_are_closed) {
    rng random = {1};
    for (int round = 0; round < 420; round++) {
        const site where = random_site(&random, round);
        check_seams_of_tiles(&random, &where, round);
    }
}

TEST(seams_of_tilted_tiles_are_closed) {
    rng random = {2};
    for (int round = 0; round < 210; round++) {
        site where = random_site(&random, round);
        const dvec axis = dmove(dscale(random_direction(&random), 0.05), up_axis(where.up), 1);
        where.pose.rotation = quat_about(dunit(axis), random_between(&random, -3, 3));
        where.shows_sides = round / 2 % TILE_KINDS >= BOX_TILE;
        check_seams_of_tiles(&random, &where, round);
    }
}

static void add_triangle(builder *list, const site *where, double height, const double xz[6]) {
    builder_triangle(list, narrow(on_site(where, xz[0], height, xz[1])),
                     narrow(on_site(where, xz[2], height, xz[3])),
                     narrow(on_site(where, xz[4], height, xz[5])));
}

/* One long edge along x meets several short ones, a gap away. */
static void add_t_junctions(builder *list, const site *where, double height, int parts,
                            double gap) {
    add_triangle(list, where, height, (double[6]){0, 0, 4, 0, 2, -3});
    for (int i = 0; i < parts; i++) {
        add_triangle(list, where, height,
                     (double[6]){4.0 * i / parts, gap, 4.0 * (i + 1) / parts, gap, 2, 3});
    }
}

static void assert_mesh_is_closed(rng *random, const site *where, const fh_mesh *mesh, dvec target,
                                  size_t floors) {
    const fh_vec3 above = at_height(narrow(target), where->up, FLT_MAX);
    const float z = depth_of(above, where->up);
    fh_hit hit;
    float heights[2];
    uint32_t top = FH_NO_TRIANGLE;
    assert_that(fh_mesh_ground(mesh, above, FLT_MAX, &hit));
    assert_vec_near(hit.point, target, rounding_at(where));
    assert_that(fh_mesh_height(mesh, above.x, z, &heights[0]));
    assert_that(fh_mesh_heights(mesh, &above, 1, 0, &heights[1], NULL, NULL) == 1);
    assert_that(heights[0] == height_of(hit.point, where->up) && heights[1] == heights[0]);
    assert_that(fh_mesh_locate(mesh, above.x, z, &top, 1) >= floors && top == hit.triangle);

    const dvec eye = random_eye(random, where, target);
    const fh_vec3 look = narrow(dsub(target, eye));
    const float reach = (float)(ddistance(eye, target) + 0.2 * where->side);
    assert_that(fh_mesh_raycast(mesh, narrow(eye), look, FLT_MAX, &hit));
    assert_vec_near(hit.point, target, 8 * rounding_at(where) + ulps(8, reach));
    assert_that(fh_mesh_raycast(mesh, narrow(eye), look, reach, NULL));
    assert_that(fh_mesh_raycast_all(mesh, narrow(eye), look, reach, NULL, 0) >= 1);
}

TEST(t_junctions_are_closed) {
    rng random = {3};
    for (int round = 0; round < 300; round++) {
        const site where = random_site(&random, round);
        const int parts = round % 4 == 3 ? 60 : 2 + round % 5;
        const size_t floors = 1 + (size_t)round % 3;
        builder list = {0};
        add_t_junctions(&list, &where, 0, parts, 0);
        if (floors > 1) {
            add_triangle(&list, &where, -1, (double[6]){-20, -10, 24, -10, 2, 30});
        }
        if (floors > 2) {
            add_t_junctions(&list, &where, -2, 3, 0);
        }
        fh_mesh *mesh = builder_mesh(&list, where.up);
        fh_world *world = fh_world_create(&(fh_world_def){.up = where.up}, NULL);
        fh_world_add_mesh(world, mesh, NULL, NULL);
        for (int i = 0; i < 40; i++) {
            const double along = i % 4 ? random_between(&random, 0.2, 3.8) : 4.0 / parts;
            check_context("round %d, point %d", round, i);
            assert_mesh_is_closed(&random, &where, mesh, on_site(&where, along, 0, 0), floors);
            assert_world_is_closed(&random, &where, world, on_site(&where, along, 0, 0), 1);
        }
        fh_world_destroy(world);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

/* Two floors at x = 1024, where floats are FLT_EPSILON times that apart. */
static size_t answers_in_gap(int gap_steps, int at_step, bool as_two_colliders) {
    const double step = ulps(1, 1024);
    const double far_side = 1024 + gap_steps * step;
    builder lists[2] = {{0}, {0}};
    builder_quad(&lists[0], v3(1020, 0, 0), v3(1020, 0, 4), v3(1024, 0, 4), v3(1024, 0, 0));
    builder_quad(&lists[as_two_colliders], v3(far_side, 0, 0), v3(far_side, 0, 4), v3(1028, 0, 4),
                 v3(1028, 0, 0));
    fh_world *world = fh_world_create(NULL, NULL);
    for (int i = 0; i <= as_two_colliders; i++) {
        fh_mesh *mesh = builder_finish(&lists[i]);
        fh_world_add_mesh(world, mesh, NULL, NULL);
        fh_mesh_destroy(mesh);
    }
    const fh_vec3 above = v3(1024 + at_step * step, 1, 1);
    const size_t count = fh_world_ground(world, above, 2, NULL, NULL) +
                         fh_world_heights(world, &above, 1, 0, NULL, NULL, NULL, NULL) +
                         fh_world_raycast(world, above, v3(0, -1, 0), 2, NULL, NULL) +
                         fh_world_raycast_all(world, above, v3(0, -1, 1), 2, NULL, NULL, 0);
    fh_world_destroy(world);
    return count;
}

TEST(the_stated_width_is_closed_and_over_twice_that_is_open) {
    for (int two = 0; two < 2; two++) {
        for (int step = 1; step < 9; step++) {
            assert_int_equal(answers_in_gap(4, step, two), 4);
            assert_int_equal(answers_in_gap(9, step, two), 0);
        }
    }
}

/* Beside the triangles of an L, whose notch is at (1028, 1028). */
TEST(a_border_stays_where_it_is) {
    builder list = {0};
    for (int i = 0; i < 3; i++) {
        const double x = 1024 + 4 * (i == 1);
        const double z = 1024 + 4 * (i == 2);
        builder_quad(&list, v3(x, 0, z), v3(x, 0, z + 4), v3(x + 4, 0, z + 4), v3(x + 4, 0, z));
    }
    fh_mesh *mesh = builder_finish(&list);
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_mesh(world, mesh, NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{1024, -1, 1020}, {1032, 0, 1024}}, NULL, NULL);
    const float before = nextafterf(1024, 0);
    const float past = nextafterf(1028, 2000);
    const fh_vec3 outside[] = {{before, 1, 1026}, {before, 1, 1028}, {before, 1, past},
                               {before, 1, 1024}, {past, 1, past},   {past, 1, 1030}};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_false(fh_mesh_ground(mesh, outside[i], 2, NULL));
        assert_int_equal(fh_mesh_locate(mesh, outside[i].x, outside[i].z, NULL, 0), 0);
        assert_false(fh_mesh_raycast(mesh, outside[i], v3(0, -1, 0), 2, NULL));
        assert_false(fh_world_ground(world, outside[i], 2, NULL, NULL));
        assert_false(fh_world_raycast(world, outside[i], v3(0, -1, 0), 2, NULL, NULL));
    }
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_of_turned_scaled_and_far_tiles_are_closed),
        cmocka_unit_test(seams_of_tilted_tiles_are_closed),
        cmocka_unit_test(t_junctions_are_closed),
        cmocka_unit_test(the_stated_width_is_closed_and_over_twice_that_is_open),
        cmocka_unit_test(a_border_stays_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
