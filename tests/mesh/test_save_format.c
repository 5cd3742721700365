/* What a release may not change: old saves and their answers, and an index under its version. */
#include "support/baked.h"
#include "support/builder.h"
#include "support/check.h"
#include "support/kept_meshes.h"
#include "support/random.h"

#include <inttypes.h>
#include <stdlib.h>

/* Loads a kept save. Saving it again must give the same geometry, and the same index unless that
 * has a new version. */
static fh_mesh *load_kept(const uint8_t *bytes, size_t size) {
    const baked kept = baked_copy(bytes, size);
    assert_that(get_little_endian(bytes + size - 8, 8) == xxh64(bytes, size - 8));
    fh_mesh *mesh = baked_load(kept);
    const baked again = bake_mesh(mesh);
    assert_int_equal(baked_index(again), baked_index(kept));
    assert_memory_equal(again.bytes + 16, bytes + 16, baked_index(kept) - 8 - 16);
    if (baked_index_version(again) == baked_index_version(kept)) {
        assert_int_equal(again.size, size);
        assert_memory_equal(again.bytes, bytes, size);
    }
    free(again.bytes);
    free(kept.bytes);
    return mesh;
}

static void assert_ground(const fh_mesh *mesh, fh_vec3 from, dvec point, uint32_t triangle,
                          uint16_t material) {
    fh_hit hit;
    assert_true(fh_mesh_ground(mesh, from, INFINITY, &hit));
    assert_vec_near(hit.point, point, ulps(4, dlargest(point)));
    assert_int_equal(hit.triangle, triangle);
    assert_int_equal(hit.material, material);
}

TEST(the_kept_soup_gives_its_answers) {
    fh_mesh *soup = load_kept(kept_soup, sizeof kept_soup);
    const fh_mesh_info info = fh_mesh_describe(soup);
    assert_that(info.triangle_count == 5 && info.degenerate_count == 1 && !info.solid);
    assert_vec_near(info.bounds.min, dv(0, 0.5, 0), 0);
    assert_vec_near(info.bounds.max, dv(6, 8, 8), 0);
    assert_ground(soup, (fh_vec3){1, 9, 2}, dv(1, 2.5, 2), 2, 12);
    assert_ground(soup, (fh_vec3){1, 2, 2}, dv(1, 0.5, 2), 1, 11);
    assert_ground(soup, (fh_vec3){3, 9, 2}, dv(3, 0.5, 2), 0, 10);
    assert_false(fh_mesh_height(soup, 5, 1, NULL));
    fh_hit hit;
    assert_true(fh_mesh_raycast(soup, (fh_vec3){1, 1, 1}, (fh_vec3){1, 0, 0}, 9, &hit));
    assert_near(hit.distance, 5, ulps(4, 5));
    assert_that(hit.triangle == 4 && hit.material == 65000);
    fh_mesh_destroy(soup);
}

TEST(the_kept_grid_of_16_bits_gives_its_answers) {
    fh_mesh *grid = load_kept(kept_grid16, sizeof kept_grid16);
    assert_int_equal(fh_mesh_describe(grid).triangle_count, 8);
    /* The plain is at 31 and the peak at 35. Both points are half way up, by their diagonals. */
    assert_ground(grid, (fh_vec3){9.5f, 31, 99}, dv(9.5, 31, 33), 1, 1);
    assert_ground(grid, (fh_vec3){10.5f, 31, 99}, dv(10.5, 31, 33), 3, 2);
    assert_false(fh_mesh_height(grid, 9, 34, NULL));
    float sample = 0;
    assert_true(fh_mesh_get_heights(grid, 1, 1, 1, 1, &sample, NULL));
    assert_near(sample, 10, 0);
    fh_mesh_destroy(grid);
}

TEST(the_kept_grid_of_floats_gives_its_answers) {
    fh_mesh *grid = load_kept(kept_grid32, sizeof kept_grid32);
    assert_ground(grid, (fh_vec3){-0.25f, 9, 0.25f}, dv(-0.25, -1.5, 0.25), 0, 0);
    assert_ground(grid, (fh_vec3){-0.75f, 9, 0.75f}, dv(-0.75, 0.5, 0.75), 1, 0);
    fh_mesh_destroy(grid);
}

TEST(the_kept_hull_gives_its_answers) {
    fh_mesh *hull = load_kept(kept_hull, sizeof kept_hull);
    assert_that(fh_mesh_describe(hull).solid && fh_mesh_describe(hull).triangle_count == 4);
    assert_ground(hull, (fh_vec3){1, 9, 1}, dv(1, 2, 1), 0, 0);
    fh_contact contact;
    assert_int_equal(fh_mesh_overlap_sphere(hull, (fh_sphere){{0.25f, 1, 1}, 0.5f}, &contact, 1),
                     1);
    assert_near(contact.depth, 0.75, ulps(4, 4));
    assert_vec_near(contact.normal, dv(-1, 0, 0), ulps(4, 1));
    fh_mesh_destroy(hull);
}

/* ---- The index and its version ---- */

/* The hash of the indexes below, for each version from 1 on. Add a line; never change one. */
static const uint64_t index_hashes[] = {
    UINT64_C(0xd291948a18cac994),
    UINT64_C(0xb8f6e8594c9a78d7),
};

/* In whole 64ths, so that the soups are the same bits on every platform. */
static fh_vec3 lattice_point(rng *random, fh_vec3 corner, uint32_t width) {
    corner.x += (float)random_below(random, width) / 64;
    corner.y += (float)random_below(random, width) / 64;
    corner.z += (float)random_below(random, width) / 64;
    return corner;
}

/* Terrain, storeys of boxes, and lone triangles that are small, large or crowded in one corner. */
static builder make_indexed_soup(rng *random, int kind) {
    enum { SIDE = 24 };
    builder list = {0};
    fh_vec3 ground[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE;
        const int z = i / SIDE;
        ground[z][x] = lattice_point(random, (fh_vec3){(float)x, 0, (float)z}, 24);
        if (x > 0 && z > 0 && kind % 2 == 0) {
            builder_quad(&list, ground[z - 1][x - 1], ground[z][x - 1], ground[z][x],
                         ground[z - 1][x]);
        }
    }
    const uint32_t spreads[] = {0, 1500, 200, 1500, 1500, 600};
    for (int i = 0; kind > 0 && i < 300; i++) {
        const fh_vec3 a = lattice_point(random, (fh_vec3){0, 0, 0}, spreads[kind]);
        const fh_vec3 b = lattice_point(random, a, kind < 4 ? 40 : 900);
        const fh_vec3 c = lattice_point(random, a, kind < 4 ? 40 : 900);
        if (kind == 1 || kind == 4) {
            builder_box(&list, (fh_aabb){a, b});
        } else {
            builder_triangle(&list, a, b, i % 50 == 0 ? a : c);
        }
    }
    return list;
}

TEST(an_index_changes_only_with_its_version) {
    rng random = {1};
    uint64_t hash = 0;
    uint32_t version = 0;
    for (int i = 0; i < 12; i++) {
        builder list = make_indexed_soup(&random, i / 2);
        fh_mesh *mesh = builder_mesh(&list, i % 2 == 0 ? FH_UP_Y : FH_UP_Z);
        const baked save = bake_mesh(mesh);
        const size_t start = baked_index(save) + 4;
        version = baked_index_version(save);
        hash = rotate_left(hash, 5) ^ xxh64(save.bytes + start, save.size - 8 - start);
        free(save.bytes);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
    if (version != COUNT_OF(index_hashes) || hash != index_hashes[version - 1]) {
        fail_msg("index version %" PRIu32 " hashes to 0x%016" PRIx64 ". A changed index needs "
                 "FH_SOUP_INDEX_VERSION raised to %zu, and its hash added to index_hashes",
                 version, hash, COUNT_OF(index_hashes) + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kept_soup_gives_its_answers),
        cmocka_unit_test(the_kept_grid_of_16_bits_gives_its_answers),
        cmocka_unit_test(the_kept_grid_of_floats_gives_its_answers),
        cmocka_unit_test(the_kept_hull_gives_its_answers),
        cmocka_unit_test(an_index_changes_only_with_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
