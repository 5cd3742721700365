/* Heights near a grid's lines and diagonals, where its three ways of finding one take over from
 * each other. */
#include "support/field.h"
#include "support/judge.h"

#include <stdlib.h>

enum { POINTS = 500 };

/* From 10^-9 of the way across a triangle to a quarter of it, or on an edge, or at a corner. */
static fh_vec3 near_an_edge(rng *random, const fh_mesh *grid, fh_up up) {
    fh_triangle t;
    while (
        !fh_mesh_triangle(grid, random_below(random, fh_mesh_describe(grid).triangle_count), &t)) {
    }
    const dvec corners[] = {widen(t.a), widen(t.b), widen(t.c), widen(t.a), widen(t.b)};
    const dvec *from = &corners[random_below(random, 3)];
    const double along = random_chance(random, 0.2) ? 0 : random_between(random, 0, 1);
    const double inward = random_chance(random, 0.2) ? 0 : random_magnitude(random, 1e-9, 0.25);
    const dvec on_edge = dmove(from[0], dsub(from[1], from[0]), along);
    return at_height(narrow(dmove(on_edge, dsub(from[2], on_edge), inward)), up, FLT_MAX);
}

/* The point's barycentrics follow from areas seen from above. */
static void assert_hit_is_on_its_triangle(const fh_mesh *grid, fh_up up, const fh_hit *hit) {
    fh_triangle t;
    assert_true(fh_mesh_triangle(grid, hit->triangle, &t));
    const dvec ab = dsub(widen(t.b), widen(t.a));
    const dvec ac = dsub(widen(t.c), widen(t.a));
    const dvec offset = dsub(widen(hit->point), widen(t.a));
    const double area = ddot(dcross(ab, ac), up_axis(up));
    const double u = ddot(dcross(offset, ac), up_axis(up)) / area;
    const double v = ddot(dcross(ab, offset), up_axis(up)) / area;
    assert_near(hit->u, u, ulps(2, 1));
    assert_near(hit->v, v, ulps(2, 1));
    assert_vec_near(hit->normal, dunit(dscale(dcross(ab, ac), 1 / area)), ulps(4, 1));

    const double a = height_of(t.a, up), b = height_of(t.b, up), c = height_of(t.c, up);
    const double low = fmin(a, fmin(b, c)), high = fmax(a, fmax(b, c));
    const bool at_corner = (u == 0 || u == 1) && (v == 0 || v == 1);
    assert_between(height_of(hit->point, up), low, high);
    assert_near(height_of(hit->point, up), (1 - u - v) * a + u * b + v * c,
                at_corner ? 0 : ulps(4, fmax(-low, high)));
}

static void assert_every_query_agrees(rng *random, const fh_grid_def *def) {
    const fh_up up = def->up;
    fh_mesh *grid = checked_grid(def);
    fh_world *world = fh_world_create(&(fh_world_def){.up = up}, NULL);
    /* With a material of its own, a collider's mesh is asked as a transformed one. */
    const fh_collider collider =
        fh_world_add_mesh(world, grid, &(fh_collider_def){.material = 1}, NULL);
    fh_vec3 points[POINTS], normals[POINTS];
    float heights[POINTS];
    uint16_t materials[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        points[i] = near_an_edge(random, grid, up);
    }
    assert_int_equal(fh_mesh_heights(grid, points, POINTS, 0, heights, normals, materials), POINTS);
    for (size_t i = 0; i < POINTS; i++) {
        maybe_hit ground;
        ground.found = fh_mesh_ground(grid, points[i], INFINITY, &ground.hit);
        check_batch_of_one(&ground, up, heights[i], normals[i], materials[i]);
        assert_hit_is_on_its_triangle(grid, up, &ground.hit);

        float height = FH_NO_HEIGHT;
        uint32_t located = FH_NO_TRIANGLE;
        fh_mesh_height(grid, points[i].x, depth_of(points[i], up), &height);
        fh_mesh_locate(grid, points[i].x, depth_of(points[i], up), &located, 1);
        assert_that(height == heights[i] && located == ground.hit.triangle);

        fh_hit in_world;
        assert_true(fh_world_ground(world, points[i], INFINITY, NULL, &in_world));
        ground.hit.collider = collider;
        ground.hit.material = def->materials != NULL ? ground.hit.material : 1;
        assert_true(same_hit(&in_world, &ground.hit));
    }
    fh_world_destroy(world);
    fh_mesh_destroy(grid);
}

/* Far out, lines are rounded by a good part of a cell. */
TEST(every_query_agrees_near_the_edges_however_the_lines_are_rounded) {
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        const double far = i % 4 == 0 ? 0 : random_magnitude(&random, 10, 1e6);
        const fh_up up = i % 3 == 0 ? FH_UP_Z : FH_UP_Y;
        field ground = make_field(&random, (setting){1, turn_up(v3(far, 0, -far), up), up}, 40);
        ground.materials[0] = 0;
        check_context("grid %d", i);
        assert_every_query_agrees(&random, &ground.def);
        field_free(&ground);
    }
}

TEST(and_on_grids_that_do_not_suit_floats) {
    static const uint16_t samples[] = {0, 900, 20, 65535, 7, 300};
    const fh_grid_def layouts[] = {
        {.scale = {1e-9f, 1e6f, 1e-9f}},
        {.scale = {1, 1e-20f, 1}},
        {.scale = {1, 1, 1}, .first_row = (1 << 24) + 1},
    };
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        fh_grid_def def = layouts[i];
        def.heights16 = samples;
        def.columns = 3;
        def.rows = 2;
        assert_every_query_agrees(&random, &def);
    }
}

TEST(and_on_a_strip_of_over_a_million_columns) {
    enum { COLUMNS = 1500000 };
    uint16_t *samples = make_materials(2 * COLUMNS);
    rng random = {3};
    assert_every_query_agrees(&random,
                              &(fh_grid_def){.heights16 = samples, .columns = COLUMNS, .rows = 2});
    free(samples);
}

/* Simple fractions often put the answer half way between two floats. */
TEST(two_tiles_give_one_height_on_their_seam) {
    rng random = {4};
    for (int i = 0; i < 2000; i++) {
        const float ends[] = {(float)random_between(&random, -2, 2),
                              (float)random_below(&random, 3)};
        const float left[] = {5, ends[0], -3, ends[1]};
        const float right[] = {ends[0], 9, ends[1], 2};
        fh_grid_def def = {
            .heights = left, .columns = 2, .rows = 2, .scale = {0.3f, 1, 24}, .first_column = 1000};
        fh_mesh *first = checked_grid(&def);
        def.heights = right;
        def.first_column++;
        fh_mesh *second = checked_grid(&def);
        const float seam = fh_mesh_describe(second).bounds.min.x;
        for (int z = 0; z <= 24; z++) {
            float heights[] = {0, 1};
            fh_mesh_height(first, seam, (float)z, &heights[0]);
            fh_mesh_height(second, seam, (float)z, &heights[1]);
            assert_near(heights[0], heights[1], 0);
        }
        fh_mesh_destroy(first);
        fh_mesh_destroy(second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_agrees_near_the_edges_however_the_lines_are_rounded),
        cmocka_unit_test(and_on_grids_that_do_not_suit_floats),
        cmocka_unit_test(and_on_a_strip_of_over_a_million_columns),
        cmocka_unit_test(two_tiles_give_one_height_on_their_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
