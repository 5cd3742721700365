/* Box sweeps and overlaps in scenes whose answers are known. */
#include "support/check.h"
#include "support/query_input.h"

static const fh_vec3 up = {0, 1, 0};
static const fh_vec3 down = {0, -1, 0};
static const fh_vec3 east = {1, 0, 0};

/* A solid box, flat ones, segments and a point. */
static const fh_vec3 half_sizes[] = {{0.5f, 0.25f, 0.375f}, {0.5f, 0, 0.5f}, {0.5f, 0.5f, 0},
                                     {0, 0.5f, 0},          {0.5f, 0, 0},    {0, 0, 0}};

static fh_collider add_and_release(fh_world *world, fh_mesh *mesh, const fh_collider_def *def) {
    const fh_collider collider = fh_world_add_mesh(world, mesh, def, NULL);
    fh_mesh_destroy(mesh);
    assert_that(collider != 0);
    return collider;
}

enum { SOUP_TILES, GRID_TILES, HULL_TILES, BOX_TILES, TILE_KINDS };

/* Unit tiles whose tops are at a local y of 0, from -8 to 8 in x and -2 to 2 in z. */
static fh_world *tiled_floor(int kind, fh_pose pose) {
    static const float level[4] = {0};
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider_def def = {.pose = pose};
    for (int x = -8; x < 8; x++) {
        for (int z = -2; z < 2; z++) {
            const fh_aabb tile = {v3(x, -1, z), v3(x + 1, 0, z + 1)};
            if (kind == SOUP_TILES) {
                builder list = {0};
                builder_quad(&list, v3(x, 0, z), v3(x, 0, z + 1), tile.max, v3(x + 1, 0, z));
                add_and_release(world, builder_finish(&list), &def);
            } else if (kind == GRID_TILES) {
                const fh_grid_def grid = {.heights = level,
                                          .columns = 2,
                                          .rows = 2,
                                          .origin = v3(x, 0, z),
                                          .scale = {1, 1, 1}};
                add_and_release(world, checked_grid(&grid), &def);
            } else if (kind == HULL_TILES) {
                fh_vec3 corners[8];
                for (int i = 0; i < 8; i++) {
                    corners[i] = aabb_corner(tile, i);
                }
                const fh_mesh_def cloud = {.positions = corners, .vertex_count = 8};
                add_and_release(world, fh_mesh_create_hull(&cloud, NULL), &def);
            } else {
                assert_that(fh_world_add_box(world, tile, &def, NULL) != 0);
            }
        }
    }
    return world;
}

/* Dropped on the corner that four tiles share, and then sent along the seam between two rows. */
TEST(every_box_lands_on_a_seam_rests_there_and_slides_away) {
    for (int kind = 0; kind < TILE_KINDS; kind++) {
        fh_world *world = tiled_floor(kind, (fh_pose){0});
        for (size_t i = 0; i < COUNT_OF(half_sizes); i++) {
            check_context("tiles %d, box %zu", kind, i);
            fh_obb box = {.center = {-4, 3, 0}, .half_size = half_sizes[i]};
            fh_hit hit;
            assert_that(fh_world_sweep_obb(world, box, down, FLT_MAX, NULL, &hit));
            assert_near(hit.distance, 3 - box.half_size.y, 0);
            assert_vec_near(hit.normal, widen(up), 0);
            assert_vec_near(hit.face_normal, widen(up), 0);
            assert_near(hit.point.y, 0, 1e-12);
            assert_that(fh_world_overlap_obb(world, box, NULL, NULL, 0) == 0);

            box.center.y = box.half_size.y;
            assert_that(fh_world_overlap_obb(world, box, NULL, NULL, 0) == 4);
            assert_that(fh_world_sweep_obb(world, box, down, 1, NULL, &hit));
            assert_that(hit.distance == 0 && !hit.started_inside);
            assert_that(!fh_world_sweep_obb(world, box, up, 1, NULL, &hit));
            assert_that(!fh_world_sweep_obb(world, box, east, 20, NULL, &hit));
            assert_that(!fh_world_sweep_obb(world, box, v3(5, 0, 1), 20, NULL, NULL));
        }
        fh_world_destroy(world);
    }
}

TEST(a_box_slides_on_from_where_it_landed_on_a_tilted_floor) {
    rng random = {7};
    for (int i = 0; i < 60; i++) {
        fh_pose pose = {.position = narrow(random_near(&random, dv(0, 0, 0), i % 3 ? 10 : 900))};
        pose.rotation = random_rotation(&random);
        fh_world *world = tiled_floor(i % TILE_KINDS, pose);
        const dvec normal = drotate(pose.rotation, daxis(1));
        const fh_obb start = {narrow(dtransform(pose, 1, dv(-6, 3, 0.1))), half_sizes[0],
                              i % 8 < 4 ? pose.rotation : random_rotation(&random)};
        fh_obb box = start;
        fh_hit hit;
        check_context("floor %d", i);
        assert_that(fh_world_sweep_obb(world, box, narrow(dscale(normal, -1)), 9, NULL, &hit));
        assert_vec_near(hit.normal, normal, ulps(4, 1));
        box.center = narrow(dmove(widen(start.center), normal, -hit.distance));
        const fh_vec3 along = narrow(drotate(pose.rotation, dv(1, 0, 0.05)));
        assert_that(!fh_world_sweep_obb(world, box, along, 12, NULL, &hit));
        assert_that(!fh_world_sweep_obb(world, box, along, 12, NULL, NULL));
        assert_that(fh_world_sweep_obb(world, box, narrow(dscale(normal, -1)), 1, NULL, &hit));
        assert_that(!hit.started_inside && hit.distance < 1e-3f);
        fh_world_destroy(world);
    }
}

TEST(a_box_sunk_by_rounding_meets_a_ramp_and_not_its_edge) {
    fh_world *world = tiled_floor(BOX_TILES, (fh_pose){0});
    builder list = {0};
    builder_quad(&list, v3(3, 0, -2), v3(3, 0, 2), v3(7, 3, 2), v3(7, 3, -2));
    const fh_collider ramp = add_and_release(world, builder_finish(&list), NULL);
    const fh_obb box = {.center = {-4, 0.49999f, 0}, .half_size = {0.5f, 0.5f, 0.5f}};
    fh_hit hit;
    assert_that(fh_world_sweep_obb(world, box, east, 20, NULL, &hit) && hit.collider == ramp);
    assert_near(hit.distance, 6.5, 0);
    assert_vec_near(hit.normal, dv(-0.6, 0.8, 0), ulps(1, 1));
    fh_world_destroy(world);
}

TEST(a_flat_box_on_a_floor_does_not_slip_between_two_walls) {
    fh_world *world = tiled_floor(BOX_TILES, (fh_pose){0});
    const fh_collider first =
        fh_world_add_box(world, (fh_aabb){{2, 0, -2}, {3, 2, 0.5f}}, NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{2, 0, 0.5f}, {3, 2, 2}}, NULL, NULL);
    fh_obb box = {.center = {-4, 0.5f, 0.5f}, .half_size = {0.5f, 0.5f, 0}};
    fh_hit hit;
    assert_that(fh_world_sweep_obb(world, box, east, 20, NULL, &hit));
    assert_that(hit.distance == 5.5f && hit.collider == first);
    box.center.x = 1.5f;
    assert_that(fh_world_sweep_obb(world, box, east, 20, NULL, &hit) && hit.distance == 0);
    fh_world_destroy(world);
}

TEST(a_deep_start_gives_the_deepest_contact) {
    fh_world *world = tiled_floor(SOUP_TILES, (fh_pose){0});
    const fh_collider wall = fh_world_add_box(world, (fh_aabb){{0.25f, 0, -2}, {3, 2, 2}},
                                              &(fh_collider_def){.material = 9}, NULL);
    fh_obb box = {.center = {0, 0.375f, 0}, .half_size = {0.5f, 0.5f, 0.5f}};
    fh_hit hit;
    assert_that(fh_world_sweep_obb(world, box, up, 0, NULL, &hit) && hit.started_inside);
    assert_that(hit.distance == 0 && hit.collider == wall && hit.material == 9);
    assert_vec_near(hit.normal, dv(-1, 0, 0), 0);
    box.center.y = 0.125f;
    assert_that(fh_world_sweep_obb(world, box, up, 1, NULL, &hit) && hit.started_inside);
    assert_vec_near(hit.normal, widen(up), 0);
    fh_world_destroy(world);
}

TEST(ties_go_to_the_first_collider_and_the_lower_triangle) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_collider floors[3];
    for (int i = 0; i < 3; i++) {
        builder list = {0};
        builder_floor(&list, 0, 4);
        floors[i] =
            add_and_release(world, builder_finish(&list), &(fh_collider_def){.id = i == 1 ? 5 : 0});
    }
    const fh_obb box = {{0, 2, 0}, {1, 1, 1}, quat_about(daxis(1), 0.5)};
    fh_hit hit;
    assert_that(fh_world_sweep_obb(world, box, down, 1, NULL, &hit));
    assert_that(hit.collider == floors[1] && hit.triangle == 0 && hit.distance == 1);
    assert_that(fh_world_sweep_obb(world, box, down, 1, &(fh_filter){.skip = floors[1]}, &hit));
    assert_that(hit.collider == floors[0]);
    fh_collider listed[2];
    assert_that(fh_world_overlap_obb(world, (fh_obb){0}, NULL, listed, 2) == 3);
    assert_that(listed[0] == floors[1] && listed[1] == floors[0]);
    fh_world_destroy(world);
}

static void assert_misses(const fh_world *world, fh_obb box, fh_vec3 direction, float limit) {
    fh_hit hit = {.distance = 7};
    assert_that(!fh_world_sweep_obb(world, box, direction, limit, NULL, &hit) && hit.distance == 7);
}

TEST(bad_input_misses) {
    fh_world *world = tiled_floor(BOX_TILES, (fh_pose){0});
    const fh_obb good = {.half_size = {1, 1, 1}};
    assert_that(fh_world_sweep_obb(world, good, down, INFINITY, NULL, NULL));
    fh_obb box = good;
    for (size_t way = 0; spoil(&box, sizeof box, way); way++, box = good) {
        assert_misses(world, box, down, 1);
        assert_that(fh_world_overlap_obb(world, box, NULL, NULL, 0) == 0);
    }
    fh_vec3 direction = down;
    for (size_t way = 0; spoil(&direction, sizeof direction, way); way++, direction = down) {
        assert_misses(world, good, direction, 1);
    }
    box.half_size.z = -1;
    assert_misses(world, box, down, 1);
    assert_that(fh_world_overlap_obb(world, box, NULL, NULL, 0) == 0);
    assert_misses(world, good, v3(0, 0, 0), 1);
    assert_misses(world, good, down, -1);
    assert_misses(world, good, down, NAN);
    assert_misses(NULL, good, down, 1);
    assert_that(fh_world_overlap_obb(NULL, good, NULL, NULL, 0) == 0);
    fh_world_destroy(world);
}

TEST(the_largest_box_touches_everything) {
    for (int kind = 0; kind < TILE_KINDS; kind++) {
        fh_world *world = tiled_floor(kind, (fh_pose){0});
        const fh_obb box = {{1, 2, 3}, {FLT_MAX, FLT_MAX, FLT_MAX}, {1, 2, 3, 4}};
        fh_hit hit;
        assert_that(fh_world_overlap_obb(world, box, NULL, NULL, 0) == 64);
        assert_that(fh_world_sweep_obb(world, box, east, FLT_MAX, NULL, &hit));
        assert_that(hit.started_inside && dlargest(widen(hit.point)) <= 8);
        assert_unit(hit.normal);
        fh_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_box_lands_on_a_seam_rests_there_and_slides_away),
        cmocka_unit_test(a_box_slides_on_from_where_it_landed_on_a_tilted_floor),
        cmocka_unit_test(a_box_sunk_by_rounding_meets_a_ramp_and_not_its_edge),
        cmocka_unit_test(a_flat_box_on_a_floor_does_not_slip_between_two_walls),
        cmocka_unit_test(a_deep_start_gives_the_deepest_contact),
        cmocka_unit_test(ties_go_to_the_first_collider_and_the_lower_triangle),
        cmocka_unit_test(bad_input_misses),
        cmocka_unit_test(the_largest_box_touches_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
