/* Results go to arrays that are aligned only as their types need, and that are often too short.
 *
 * An array that overflows is kept as a heap. GCC 12 with -march=native on AVX-512 once misaligned
 * the heap's own scratch item, so these tests matter most in a native build. */
#include "support/check.h"

#include <foothold/foothold.h>

#include <stdlib.h>
#include <string.h>

enum { SIDE = 9, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1), BOXES = 80, WIDEST_VECTOR = 64 };

/* Each way of keeping and sorting results has a capacity here, and so has each side of a limit. */
static const size_t capacities[] = {1, 2, 4, 7, 32, 33, 64, 65, 79, TRIANGLES};
static const fh_capsule around_all = {{4, 0.5f, 4}, {4, 1, 4}, 20};

typedef size_t list_query(const void *scene, void *results, size_t capacity);
typedef bool same_result(const void *a, const void *b);

/* At every offset from a vector's alignment, a short array gets the start of the whole list. */
static void check_every_offset(list_query *query, const void *scene, size_t count, size_t size,
                               size_t alignment, same_result *same) {
    char *whole = malloc(count * size);
    assert_non_null(whole);
    assert_int_equal(query(scene, whole, count), count);
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        for (size_t offset = 0; offset < WIDEST_VECTOR; offset += alignment) {
            char *block = malloc(offset + capacities[i] * size);
            assert_non_null(block);
            assert_int_equal(query(scene, block + offset, capacities[i]), count);
            for (size_t kept = 0; kept < capacities[i] && kept < count; kept++) {
                assert_true(same(block + offset + kept * size, whole + kept * size));
            }
            free(block);
        }
    }
    free(whole);
}

static bool is_same_contact(const void *a, const void *b) {
    const fh_contact *first = a;
    const fh_contact *second = b;
    return memcmp(a, b, offsetof(fh_contact, material)) == 0 &&
           first->material == second->material && first->collider == second->collider;
}

static bool is_same_collider(const void *a, const void *b) {
    return *(const fh_collider *)a == *(const fh_collider *)b;
}

static size_t list_mesh_contacts(const void *mesh, void *results, size_t capacity) {
    return fh_mesh_overlap_capsule(mesh, around_all, results, capacity);
}

static size_t list_world_contacts(const void *world, void *results, size_t capacity) {
    return fh_world_overlap_capsule(world, around_all, NULL, results, capacity);
}

static size_t list_world_colliders(const void *world, void *results, size_t capacity) {
    return fh_world_overlap_colliders(world, around_all, NULL, results, capacity);
}

TEST(a_mesh_lists_contacts_at_any_alignment) {
    static const float flat[SIDE * SIDE];
    fh_mesh *grid =
        fh_mesh_create_grid(&(fh_grid_def){.heights = flat, .columns = SIDE, .rows = SIDE}, NULL);
    assert_non_null(grid);
    check_every_offset(list_mesh_contacts, grid, TRIANGLES, sizeof(fh_contact),
                       _Alignof(fh_contact), is_same_contact);
    fh_mesh_destroy(grid);
}

TEST(a_world_lists_contacts_and_colliders_at_any_alignment) {
    fh_world *world = fh_world_create(&(fh_world_def){0}, NULL);
    assert_non_null(world);
    for (int i = 0; i < BOXES; i++) {
        const float x = (float)(i % SIDE);
        const float z = (float)(i % 7);
        const fh_aabb box = {{x, -1, z}, {x + 1, 0, z + 1}};
        assert_true(fh_world_add_box(world, box, &(fh_collider_def){0}, NULL) != 0);
    }
    check_every_offset(list_world_contacts, world, BOXES, sizeof(fh_contact), _Alignof(fh_contact),
                       is_same_contact);
    check_every_offset(list_world_colliders, world, BOXES, sizeof(fh_collider),
                       _Alignof(fh_collider), is_same_collider);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_lists_contacts_at_any_alignment),
        cmocka_unit_test(a_world_lists_contacts_and_colliders_at_any_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
