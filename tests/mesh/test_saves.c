/* A loaded mesh is the saved one, and bytes that are wrong are refused with the cause. */
#include "support/baked.h"
#include "support/field.h"
#include "support/judge.h"
#include "support/ledger.h"
#include "support/polyhedron.h"

#include <stdlib.h>
#include <string.h>

static void assert_same_mesh(rng *random, const fh_mesh *saved, const fh_mesh *loaded,
                             setting where) {
    const fh_mesh_info before = fh_mesh_describe(saved);
    const fh_mesh_info after = fh_mesh_describe(loaded);
    assert_vec_near(after.bounds.min, widen(before.bounds.min), 0);
    assert_vec_near(after.bounds.max, widen(before.bounds.max), 0);
    assert_int_equal(after.triangle_count, before.triangle_count);
    assert_int_equal(after.degenerate_count, before.degenerate_count);
    assert_int_equal(after.bytes, before.bytes);
    assert_int_equal(after.solid, before.solid);

    builder list = triangles_of_mesh(saved);
    builder loaded_list = triangles_of_mesh(loaded);
    assert_that(list.count == 0 || memcmp(list.triangles, loaded_list.triangles,
                                          list.count * sizeof(fh_triangle)) == 0);
    reference scene = reference_of_mesh(&list, NULL, where.up);
    for (int i = 0; i < 30; i++) {
        const query_input query =
            scene.count > 0 ? random_query(random, &scene, where.unit)
                            : (query_input){ball_at(where.offset, 1), {0, -1, 0}, INFINITY};
        answers expected = ask_mesh(saved, where.up, &query);
        answers given = ask_mesh(loaded, where.up, &query);
        assert_same_answers(&expected, &given);
        answers_free(&expected);
        answers_free(&given);
    }
    reference_free(&scene);
    builder_free(&list);
    builder_free(&loaded_list);
}

/* Loads the save as it is, and with an index of another version. Then it destroys the mesh. */
static void assert_round_trip(rng *random, fh_mesh *mesh, setting where) {
    const baked save = bake_mesh(mesh);
    const baked foreign =
        baked_with_foreign_index(save, baked_index_version(save) + 1, random_below(random, 99));
    for (int i = 0; i < 2; i++) {
        fh_mesh *loaded = baked_load(i == 0 ? save : foreign);
        assert_same_mesh(random, mesh, loaded, where);
        const baked again = bake_mesh(loaded);
        assert_int_equal(again.size, save.size);
        assert_memory_equal(again.bytes, save.bytes, save.size);
        free(again.bytes);
        fh_mesh_destroy(loaded);
    }
    free(foreign.bytes);
    free(save.bytes);
    fh_mesh_destroy(mesh);
}

static fh_mesh *make_saved_hull(rng *random, cloud_kind kind, size_t count, fh_up up) {
    fh_vec3 *points = cloud_create(random, kind, count);
    fh_mesh *hull = fh_mesh_create_hull(&(fh_mesh_def){points, count, .up = up}, NULL);
    assert_non_null(hull);
    free(points);
    return hull;
}

TEST(soups_come_back_with_the_same_answers) {
    rng random = {1};
    for (int i = 0; i < SCENERY_COUNT * SETTING_COUNT; i++) {
        const setting where = settings[i / SCENERY_COUNT];
        builder list = make_scenery(&random, i % SCENERY_COUNT, where);
        uint16_t *materials = i % 3 != 0 ? make_materials(list.count) : NULL;
        assert_round_trip(&random, builder_mesh_with(&list, materials, where.up), where);
        free(materials);
        builder_free(&list);
    }
}

TEST(so_do_soups_with_nothing_to_index) {
    rng random = {2};
    const fh_vec3 point = {1, 2, 3};
    assert_round_trip(&random, builder_finish(&(builder){0}), settings[0]);
    assert_round_trip(&random, triangle_mesh((fh_triangle){point, point, point}), settings[0]);
    assert_round_trip(&random, triangle_mesh((fh_triangle){point, {1, 5, 3}, {4, 2, 3}}),
                      settings[0]);
}

TEST(grids_come_back_as_they_were_edited) {
    rng random = {3};
    for (int i = 0; i < 40; i++) {
        const setting where = settings[i % SETTING_COUNT];
        field ground = make_field(&random, where, 20);
        fh_mesh *grid = checked_grid(&ground.def);
        for (int edit = 0; edit < i % 4; edit++) {
            edit_at_random(&random, &ground, grid);
        }
        const baked save = bake_mesh(grid);
        fh_mesh *loaded = baked_load(save);
        edit_at_random(&random, &ground, loaded);
        assert_grid_matches_soup(&random, &ground.def, loaded, 3);
        fh_mesh_destroy(loaded);
        free(save.bytes);
        assert_round_trip(&random, grid, where);
        field_free(&ground);
    }
}

/* Floats round 2^24 + 1 down and 2^24 + 2 not at all, so the first column must be kept exactly. */
TEST(a_grid_keeps_a_first_column_that_is_no_float) {
    static const float heights[4] = {0, 1, 2, 3};
    const fh_grid_def def = {heights, .columns = 2, .rows = 2, .first_column = (1 << 24) + 1};
    assert_round_trip(&(rng){4}, checked_grid(&def), settings[0]);
}

TEST(hulls_come_back_solid) {
    rng random = {5};
    for (int i = 0; i < 2 * CLOUD_KINDS; i++) {
        const setting where = {1, {0, 0, 0}, i % 3 == 0 ? FH_UP_Z : FH_UP_Y};
        const size_t count = i < CLOUD_KINDS ? 20 : 300;
        assert_round_trip(&random,
                          make_saved_hull(&random, (cloud_kind)(i % CLOUD_KINDS), count, where.up),
                          where);
    }
}

enum { SOUP, GRID, HULL, SHAPE_COUNT };

static baked small_save(int shape) {
    static const uint16_t heights[6] = {1, 2, 3, 4, 5, 6};
    static const uint16_t materials[2] = {7, 8};
    builder list = {0};
    builder_box(&list, (fh_aabb){{0, 0, 0}, {1, 2, 3}});
    fh_mesh *mesh = shape == SOUP ? builder_mesh(&list, FH_UP_Y)
                    : shape == GRID
                        ? checked_grid(&(fh_grid_def){NULL, heights, 3, 2, .materials = materials})
                        : make_saved_hull(&(rng){6}, CLOUD_SPHERE, 8, FH_UP_Y);
    const baked save = bake_mesh(mesh);
    fh_mesh_destroy(mesh);
    builder_free(&list);
    return save;
}

TEST(a_save_writes_all_of_its_bytes_or_none_at_any_alignment) {
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        const baked save = small_save(shape);
        fh_mesh *mesh = baked_load(save);
        uint8_t *room = checked_realloc(NULL, save.size + 9, 1);
        for (size_t shift = 0; shift < 8; shift++) {
            const uint8_t fill = (uint8_t)(0x11 * shift);
            memset(room, fill, save.size + 9);
            assert_int_equal(fh_mesh_save(mesh, room + shift, save.size - 1), save.size);
            assert_that(room[0] == fill && memcmp(room, room + 1, save.size + 8) == 0);
            assert_int_equal(fh_mesh_save(mesh, room + shift, save.size + 1), save.size);
            assert_memory_equal(room + shift, save.bytes, save.size);
            assert_int_equal(room[shift + save.size], fill);
            fh_mesh_destroy(baked_load((baked){room + shift, save.size}));
        }
        assert_int_equal(fh_mesh_save(mesh, NULL, SIZE_MAX), save.size);
        assert_int_equal(fh_mesh_save(NULL, room, save.size), 0);
        fh_mesh_destroy(mesh);
        free(room);
        free(save.bytes);
    }
}

/* Frees the bytes. A refusal must hold on to nothing, and never have held much. */
static void assert_refused(baked save, const char *cause) {
    ledger account = {0};
    const fh_allocator allocator = ledger_allocator(&account);
    fh_error error;
    assert_null(fh_mesh_load(save.bytes, save.size, &allocator, &error));
    assert_error(error, FH_ERROR_FORMAT, cause);
    assert_null(fh_mesh_load(save.bytes, save.size, NULL, NULL));
    assert_int_equal(account.blocks, 0);
    assert_that(account.peak_bytes <= 3 * save.size + 2048);
    free(save.bytes);
}

TEST(every_cut_and_every_flipped_bit_is_refused) {
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        const baked save = small_save(shape);
        for (size_t size = 1; size < save.size; size++) {
            assert_refused(baked_copy(save.bytes, size), "cut short");
            const baked repaired = baked_copy(save.bytes, size);
            repair_save(repaired.bytes, size);
            assert_refused(repaired, "");
        }
        for (size_t bit = 0; bit < 8 * save.size; bit++) {
            const baked flipped = baked_copy(save.bytes, save.size);
            flipped.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_refused(flipped, bit < 8 * 16 ? "" : "checksum");
        }
        free(save.bytes);
    }
}

TEST(wrong_fields_are_named_though_the_checksum_is_right) {
    enum { G = BAKED_GEOMETRY, NAN_BITS = 0x7fc00000, FAR_BITS = 0x49000000 };
    static const struct {
        int shape;
        size_t at, width;
        uint64_t value;
        const char *cause;
    } changes[] = {
        {SOUP, 0, 4, 0x46546c67, "not a foothold save"},
        {SOUP, 4, 2, 2, "of a character"},
        {SOUP, 6, 2, 2, "newer"},
        {SOUP, 6, 2, 0, "version is 0"},
        {SOUP, G - 8, 8, UINT64_MAX, "sections"},
        {SOUP, G, 1, 4, "shape 4"},
        {SOUP, G + 1, 1, 2, "up is 2"},
        {SOUP, G + 2, 1, 2, "materials"},
        {SOUP, G + 3, 4, FH_MAX_TRIANGLES, "counts of the geometry"},
        {SOUP, G + 3, 4, UINT32_MAX, "past the limit"},
        {SOUP, G + 7, 4, NAN_BITS, "damaged"},
        {SOUP, G + 7, 4, FAR_BITS, "damaged"},
        {GRID, G + 3, 1, 3, "a sample has 3 bytes"},
        {GRID, G + 4, 1, 3, "diagonal"},
        {GRID, G + 5, 4, FH_MAX_GRID_SIDE, "counts of the geometry"},
        {GRID, G + 9, 4, 0, "make no cell"},
        {GRID, G + 21, 4, NAN_BITS, "origin is not finite"},
        {HULL, G + 2, 4, 3, "3 vertices"},
        {HULL, G + 2, 4, 1 << 26, "counts of the geometry"},
        {HULL, G + 6, 4, NAN_BITS, "convex"},
        {HULL, G + 6, 4, FAR_BITS, "convex"},
        {HULL, G + 6 + 8 * 12, 4, 8, "convex"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        check_context("change %zu", i);
        const baked save = small_save(changes[i].shape);
        put_little_endian(save.bytes + changes[i].at, changes[i].width, changes[i].value);
        repair_save(save.bytes, save.size);
        assert_refused(save, changes[i].cause);
    }
}

TEST(bad_arguments_are_refused) {
    baked save = small_save(SOUP);
    fh_allocator half = ledger_allocator(&(ledger){0});
    half.release = NULL;
    fh_error error;
    assert_null(fh_mesh_load(save.bytes, save.size, &half, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "allocator");
    assert_null(fh_mesh_load(NULL, save.size, NULL, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "NULL");
    assert_refused((baked){NULL, 0}, "cut short");
    save.bytes = checked_realloc(save.bytes, save.size + 1, 1);
    save.bytes[save.size++] = 0;
    assert_refused(save, "too long");
}

TEST(each_allocation_of_a_load_may_fail) {
    for (int i = 0; i < 2 * SHAPE_COUNT; i++) {
        const baked own = small_save(i / 2);
        const baked foreign = baked_with_foreign_index(own, UINT32_MAX, 0);
        const baked save = i % 2 == 0 ? own : foreign;
        ledger account = {.refusals = 1};
        for (size_t failing = 1; account.refusals > 0; failing++) {
            account = (ledger){.failing_request = failing};
            const fh_allocator allocator = ledger_allocator(&account);
            fh_error error;
            fh_mesh *mesh = fh_mesh_load(save.bytes, save.size, &allocator, &error);
            assert_that((mesh == NULL) == (account.refusals > 0));
            assert_error(error, mesh == NULL ? FH_ERROR_MEMORY : FH_OK,
                         mesh == NULL ? "memory" : "");
            assert_int_equal(fh_mesh_describe(mesh).bytes, account.bytes);
            fh_mesh_destroy(mesh);
            assert_int_equal(account.blocks, 0);
        }
        assert_that(account.failing_request > 1);
        free(own.bytes);
        free(foreign.bytes);
    }
}

/* A build needs scratch memory, so a load that never holds more than its result has made none. */
TEST(a_soup_loads_with_no_build) {
    builder list = make_scenery(&(rng){7}, BUILDING, settings[0]);
    fh_mesh *mesh = builder_finish(&list);
    const baked save = bake_mesh(mesh);
    ledger account = {0};
    const fh_allocator allocator = ledger_allocator(&account);
    fh_mesh *loaded = fh_mesh_load(save.bytes, save.size, &allocator, NULL);
    assert_int_equal(account.peak_bytes, fh_mesh_describe(mesh).bytes);
    assert_int_equal(account.requests, account.blocks);
    fh_mesh_destroy(loaded);
    fh_mesh_destroy(mesh);
    free(save.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soups_come_back_with_the_same_answers),
        cmocka_unit_test(so_do_soups_with_nothing_to_index),
        cmocka_unit_test(grids_come_back_as_they_were_edited),
        cmocka_unit_test(a_grid_keeps_a_first_column_that_is_no_float),
        cmocka_unit_test(hulls_come_back_solid),
        cmocka_unit_test(a_save_writes_all_of_its_bytes_or_none_at_any_alignment),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_refused),
        cmocka_unit_test(wrong_fields_are_named_though_the_checksum_is_right),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(each_allocation_of_a_load_may_fail),
        cmocka_unit_test(a_soup_loads_with_no_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
