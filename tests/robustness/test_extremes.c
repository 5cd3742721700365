/* Coordinates at the ends of their range, and layouts that make a tree deep. */
#include "support/field.h"
#include "support/judge.h"

#include <stdlib.h>

static void judge_list(builder list, fh_up up, double unit) {
    fh_mesh *mesh = builder_mesh(&list, up);
    reference scene = reference_of_mesh(&list, NULL, up);
    judge_mesh_at_random(&(rng){1}, &scene, mesh, unit, 200);
    reference_free(&scene);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

static const setting extremes[] = {
    {7e10, {0, 0, 0}, FH_UP_Y},
    {1e7, {9.99e11f, -9.99e11f, 9.99e11f}, FH_UP_Z},
    {1e-25, {0, 0, 0}, FH_UP_Y},
};

TEST(soups_at_the_ends_of_the_range) {
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        judge_list(make_scenery(&random, TERRAIN, extremes[i]), extremes[i].up, extremes[i].unit);
        judge_list(make_scenery(&random, BUILDING, extremes[i]), extremes[i].up, extremes[i].unit);
    }
}

TEST(grids_at_the_ends_of_the_range) {
    rng random = {3};
    for (size_t i = 0; i < 4 * COUNT_OF(extremes); i++) {
        setting where = extremes[i / 4];
        where.unit /= 10;
        field ground = make_field(&random, where, 20);
        fh_mesh *grid = checked_grid(&ground.def);
        builder list = triangles_of_mesh(grid);
        uint16_t *materials = materials_of_grid(&ground.def);
        reference scene = reference_of_mesh(&list, materials, where.up);
        judge_mesh_at_random(&random, &scene, grid, where.unit, 50);
        reference_free(&scene);
        free(materials);
        builder_free(&list);
        fh_mesh_destroy(grid);
        field_free(&ground);
    }
}

TEST(a_town_on_a_floor_as_wide_as_the_range) {
    builder list = make_building(&(rng){4});
    const uint32_t floor_index = (uint32_t)list.count;
    builder_floor(&list, -1, FH_MAX_COORDINATE);
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
    fh_hit hit;
    assert_true(fh_mesh_ground(mesh, v3(FH_MAX_COORDINATE, 0, -FH_MAX_COORDINATE), 1, &hit));
    assert_true(fh_mesh_ground(mesh, v3(20, 5, 1), 6, &hit) && hit.triangle >= floor_index);
    assert_true(fh_mesh_sweep(mesh, ball_at(v3(20, 5, 1), 1), v3(0, -1, 0), 9, &hit));
    assert_near(hit.distance, 5, ulps(1, 5));
    fh_mesh_destroy(mesh);
    judge_list(list, FH_UP_Y, 1);
}

/* Each is a fixed factor further out than the last, so a split by area or in the middle cuts off
 * only a few. */
enum { LINKS = 3000 };

static double link_size(int link) {
    return 1e-30 * pow(1e41, (double)link / LINKS);
}

static dvec link_corner(int link) {
    return dscale(dadd(dv(1, 1, 1), daxis(link % 3)), link_size(link));
}

TEST(triangles_in_a_geometric_series) {
    builder list = {0};
    for (int i = 0; i < LINKS; i++) {
        const dvec corner = link_corner(i);
        const double side = 0.01 * link_size(i);
        builder_triangle(&list, narrow(corner), narrow(dmove(corner, daxis(0), side)),
                         narrow(dmove(corner, daxis(2), side)));
    }
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
    for (uint32_t i = 0; i < LINKS; i++) {
        const fh_vec3 corner = list.triangles[i].a;
        fh_hit hit;
        assert_true(fh_mesh_ground(mesh, corner, 0, &hit) && hit.triangle == i);
        assert_true(fh_mesh_closest(mesh, corner, INFINITY, &hit) && hit.triangle == i);
        assert_true(fh_mesh_raycast(mesh, corner, v3(-1, -1, -1), INFINITY, &hit) &&
                    hit.triangle == i);
    }
    assert_int_equal(fh_mesh_overlap_aabb(mesh, fh_mesh_describe(mesh).bounds, NULL, 0), LINKS);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

TEST(colliders_in_a_geometric_series) {
    static fh_collider handles[LINKS];
    fh_world *world = fh_world_create(NULL, NULL);
    for (int i = 0; i < LINKS; i++) {
        const fh_collider_def def = {.pose.position = narrow(link_corner(i))};
        const float half_width = (float)(0.01 * link_size(i));
        handles[i] = fh_world_add_box(
            world, (fh_aabb){{-half_width, -half_width, -half_width}, {half_width, 0, half_width}},
            &def, NULL);
    }
    assert_int_equal(
        fh_world_overlap_colliders(world, ball_at(v3(0, 0, 0), FH_MAX_COORDINATE), NULL, NULL, 0),
        LINKS);
    for (int i = 0; i < LINKS; i++) {
        const fh_vec3 top = narrow(link_corner(i));
        fh_hit hit;
        assert_true(fh_world_ground(world, top, 0, NULL, &hit) && hit.collider == handles[i]);
        assert_true(fh_world_raycast(world, top, v3(-1, -1, -1), INFINITY, NULL, &hit) &&
                    hit.collider == handles[i]);
    }
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soups_at_the_ends_of_the_range),
        cmocka_unit_test(grids_at_the_ends_of_the_range),
        cmocka_unit_test(a_town_on_a_floor_as_wide_as_the_range),
        cmocka_unit_test(triangles_in_a_geometric_series),
        cmocka_unit_test(colliders_in_a_geometric_series),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
