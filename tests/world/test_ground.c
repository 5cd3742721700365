/* The ground of a world where tiles, props and crowds of colliders meet. */
#include "support/field.h"
#include "support/judge.h"

enum { TILES = 4, CELLS = 16, HOLE = 40, POINTS = 1000 };

typedef struct land {
    fh_world *world;
    fh_mesh *tiles[TILES];
} land;

/* Sloping tiles in a row, each with a hole, and crates on them. The third is moved into its place,
 * and the fourth is on a layer of its own. */
static land make_land(rng *random, fh_up up) {
    float heights[(CELLS + 1) * (CELLS + 1)];
    uint16_t materials[CELLS * CELLS];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = (float)random_between(random, 0, 1);
    }
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        materials[i] = i == HOLE ? FH_HOLE : (uint16_t)i;
    }
    land made = {.world = fh_world_create(&(fh_world_def){.up = up}, NULL)};
    for (int i = 0; i < TILES; i++) {
        const int moved = i == 2 ? i * CELLS : 0;
        made.tiles[i] = checked_grid(&(fh_grid_def){.heights = heights,
                                                    .columns = CELLS + 1,
                                                    .rows = CELLS + 1,
                                                    .first_column = i * CELLS - moved,
                                                    .materials = materials,
                                                    .up = up});
        const fh_collider_def def = {.pose.position = v3(moved, 0, 0), .layers = i == 3 ? 2 : 1};
        fh_world_add_mesh(made.world, made.tiles[i], &def, NULL);
    }
    for (int i = 0; i < 100; i++) {
        const dvec low = random_near(random, dv(TILES * CELLS * i / 100.0, 0, 3), 1);
        const fh_aabb crate = {turn_up(narrow(low), up),
                               turn_up(narrow(dadd(low, dv(0.5, 1, 0.5))), up)};
        fh_world_add_box(made.world, crate, &(fh_collider_def){.material = 999}, NULL);
    }
    return made;
}

static void assert_batch_matches(const fh_world *world, fh_up up, const fh_filter *filter,
                                 const fh_vec3 *points, size_t count) {
    float heights[POINTS];
    fh_vec3 normals[POINTS];
    uint16_t materials[POINTS];
    size_t hits = fh_world_heights(world, points, count, 0, filter, heights, normals, materials);
    assert_int_equal(fh_world_heights(world, points, count, 0, filter, NULL, NULL, NULL), hits);
    for (size_t i = 0; i < count; i++) {
        maybe_hit single;
        single.found = fh_world_ground(world, points[i], INFINITY, filter, &single.hit);
        check_batch_of_one(&single, up, heights[i], normals[i], materials[i]);
        hits -= single.found;
    }
    assert_int_equal(hits, 0);
}

TEST(a_batch_along_a_path_gives_what_single_queries_give) {
    rng random = {1};
    for (fh_up up = FH_UP_Y; up <= FH_UP_Z; up++) {
        const land made = make_land(&random, up);
        fh_vec3 points[POINTS];
        for (int i = 0; i < POINTS; i++) {
            const dvec on_path = dv((TILES * CELLS + 4.0) * i / POINTS - 2, 1.2, 3);
            points[i] = turn_up(narrow(random_near(&random, on_path, 1)), up);
            spoil(&points[i], sizeof(fh_vec3), random_below(&random, 400));
        }
        for (size_t count = 1; count <= POINTS; count += 1 + count / 8) {
            assert_batch_matches(made.world, up, NULL, points + POINTS - count, count);
        }
        assert_batch_matches(made.world, up, NULL, points, POINTS);
        assert_batch_matches(made.world, up, &(fh_filter){.skip_layers = 2}, points, POINTS);
        fh_world_destroy(made.world);
        for (int i = 0; i < TILES; i++) {
            fh_mesh_destroy(made.tiles[i]);
        }
    }
}

static float height_under(const fh_world *world, fh_vec3 point) {
    fh_hit hit;
    float batched = 0;
    fh_world_heights(world, &point, 1, 0, NULL, &batched, NULL, NULL);
    assert_near(fh_world_ground(world, point, INFINITY, NULL, &hit) ? hit.point.y : FH_NO_HEIGHT,
                batched, 0);
    return batched;
}

/* Shelf i has its top at i. All lie over the origin, and each reaches further than the one above.
 */
TEST(every_shelf_of_a_stack_is_found_as_others_are_removed) {
    enum { SHELVES = 40 };
    for (int kind = 0; kind < 2; kind++) {
        const double growth = kind == 0 ? 1.01 : 1.5;
        fh_world *world = fh_world_create(NULL, NULL);
        fh_collider shelves[SHELVES];
        for (int i = 0; i < SHELVES; i++) {
            const double width = pow(growth, SHELVES - i);
            shelves[i] =
                fh_world_add_box(world, (fh_aabb){v3(0, i - 0.1, 0), v3(width, i, 1)}, NULL, NULL);
        }
        for (int lowest = 0; lowest < SHELVES; lowest++) {
            for (int i = 0; i < SHELVES; i++) {
                const double expected = i >= lowest ? (double)i : (double)FH_NO_HEIGHT;
                assert_near(height_under(world, v3(0.5, i + 0.5, 0.5)), expected, 0);
                assert_near(height_under(world, v3(pow(growth, SHELVES - i), 99, 0.5)), expected,
                            0);
            }
            fh_world_remove(world, shelves[lowest]);
        }
        fh_world_destroy(world);
    }
}

TEST(a_floor_of_abutting_boxes_is_whole_as_it_is_laid) {
    enum { SIDE = 40 };
    fh_world *world = fh_world_create(NULL, NULL);
    for (int row = 0; row < SIDE; row++) {
        for (int x = 0; x < SIDE; x++) {
            fh_world_add_box(world, (fh_aabb){v3(x, -1, row), v3(x + 1, x + row, row + 1)}, NULL,
                             NULL);
        }
        for (int z = 0; z <= row; z++) {
            for (int x = 0; x < SIDE; x++) {
                assert_near(height_under(world, v3(x + 0.9, 99, z + 0.1)), x + z, 0);
            }
        }
    }
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_along_a_path_gives_what_single_queries_give),
        cmocka_unit_test(every_shelf_of_a_stack_is_found_as_others_are_removed),
        cmocka_unit_test(a_floor_of_abutting_boxes_is_whole_as_it_is_laid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
