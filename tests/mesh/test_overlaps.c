#include "support/judge.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

#include <stdlib.h>

static fh_mesh *floor_mesh(void) {
    builder list = {0};
    builder_floor(&list, 0, 4);
    fh_mesh *mesh = builder_mesh_with(&list, (const uint16_t[]){10, 11}, FH_UP_Y);
    builder_free(&list);
    return mesh;
}

TEST(a_contact_fills_every_field) {
    fh_mesh *mesh = floor_mesh();
    fh_contact contacts[] = {blank_contact(), blank_contact()};
    assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){{3, -0.25f, 0}, 1}, contacts, 2), 1);
    assert_vec_near(contacts[0].point, dv(3, 0, 0), 0);
    assert_vec_near(contacts[0].normal, dv(0, -1, 0), 0);
    assert_that(contacts[0].depth == 0.75f && contacts[0].triangle == 1);
    assert_that(contacts[0].material == 11 && contacts[0].collider == 0);
    assert_true(contact_is_blank(&contacts[1]));
    fh_mesh_destroy(mesh);
}

TEST(touching_overlaps) {
    fh_mesh *mesh = floor_mesh();
    assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){{3, 0.3f, 0}, 0.3f}, NULL, 0), 1);
    assert_int_equal(
        fh_mesh_overlap_sphere(mesh, (fh_sphere){{3, nextafterf(0.3f, 1), 0}, 0.3f}, NULL, 0), 0);
    assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){{4, 0, 4}, 0}, NULL, 0), 2);
    assert_int_equal(fh_mesh_overlap_capsule(mesh, (fh_capsule){{5, -1, 0}, {5, 1, 0}, 1}, NULL, 0),
                     1);
    assert_int_equal(fh_mesh_overlap_aabb(mesh, (fh_aabb){{4, 0, 4}, {5, 1, 5}}, NULL, 0), 2);
    assert_int_equal(fh_mesh_overlap_aabb(mesh, (fh_aabb){{0, FLT_MIN, 0}, {5, 1, 5}}, NULL, 0), 0);
    fh_mesh_destroy(mesh);
}

/* The floor's corner is (2, 3, 6) k from the centre, which is 7 k: on the round part of the bound
 * that culls it. Every number is exact, and the squares of most are not floats. */
TEST(a_corner_that_just_touches_is_not_culled) {
    fh_mesh *mesh = floor_mesh();
    for (int32_t steps = 1; steps < 1 << 21; steps += steps / 64 + 1) {
        const float k = (float)steps / 4096;
        const fh_vec3 center = {4 + 2 * k, 3 * k, 4 + 6 * k};
        assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){center, 7 * k}, NULL, 0), 2);
        assert_int_equal(
            fh_mesh_overlap_sphere(mesh, (fh_sphere){center, nextafterf(7 * k, 0)}, NULL, 0), 0);
    }
    fh_mesh_destroy(mesh);
}

TEST(a_radius_whose_square_is_no_float_still_culls_rightly) {
    fh_mesh *mesh = floor_mesh();
    for (int exponent = 55; exponent < 125; exponent++) {
        const float far = ldexpf(1, exponent);
        const fh_vec3 center = {3 * far, 4 * far, 0};
        assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){center, 5.01f * far}, NULL, 0),
                         2);
        assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){center, 4.99f * far}, NULL, 0),
                         0);
    }
    fh_mesh_destroy(mesh);
}

TEST(a_box_lists_triangles_and_not_their_bounds) {
    fh_mesh *mesh = floor_mesh();
    uint32_t found[] = {99, 99};
    assert_int_equal(fh_mesh_overlap_aabb(mesh, (fh_aabb){{2, -1, -3}, {3, 1, -2}}, found, 2), 1);
    assert_that(found[0] == 1 && found[1] == 99);
    assert_int_equal(fh_mesh_overlap_aabb(mesh, (fh_aabb){{-9, -1, -9}, {9, 1, 9}}, found, 1), 2);
    assert_that(found[0] < 2 && found[1] == 99);
    fh_mesh_destroy(mesh);
}

TEST(rail_at_the_waist) {
    builder list = {0};
    builder_box(&list, (fh_aabb){{-5, 0.85f, -0.05f}, {5, 0.95f, 0.05f}});
    fh_mesh *mesh = builder_finish(&list);
    const query_input body = {.capsule = {{0, 0.3f, 0}, {0, 1.5f, 0}, 0.3f}};
    assert_int_equal(fh_mesh_overlap_two_spheres(mesh, query_body(&body), NULL, 0), 0);
    assert_int_equal(fh_mesh_overlap_capsule(mesh, body.capsule, NULL, 0), 8);
    fh_mesh_destroy(mesh);
}

TEST(any_capacity_keeps_the_deepest) {
    enum { SHEETS = 40 };
    builder list = {0};
    for (int i = 0; i < SHEETS; i++) {
        builder_floor(&list, i * 7 % 20, 4); /* each height twice, out of order */
    }
    fh_mesh *mesh = builder_finish(&list);
    const fh_sphere sphere = {{0, -1, 0}, 30};
    fh_contact all[2 * SHEETS];
    assert_int_equal(fh_mesh_overlap_sphere(mesh, sphere, all, COUNT_OF(all)), COUNT_OF(all));
    for (size_t capacity = 0; capacity < COUNT_OF(all); capacity++) {
        const size_t height = capacity / 4;
        assert_near(all[capacity].depth, 29 - (double)height, 0);
        assert_true(capacity % 4 == 0 || all[capacity - 1].triangle < all[capacity].triangle);
        fh_contact kept[2 * SHEETS];
        kept[capacity] = blank_contact();
        assert_int_equal(fh_mesh_overlap_sphere(mesh, sphere, kept, capacity), COUNT_OF(all));
        assert_true(contact_is_blank(&kept[capacity]));
        for (size_t i = 0; i < capacity; i++) {
            assert_true(same_contact(&kept[i], &all[i]));
        }
    }
    fh_mesh_destroy(mesh);
}

TEST(a_shape_round_the_whole_mesh_drops_no_triangle) {
    builder list = make_terrain(&(rng){1}, 100);
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
    const fh_aabb everything = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    assert_int_equal(fh_mesh_overlap_aabb(mesh, everything, NULL, 0), list.count);
    assert_int_equal(fh_mesh_overlap_aabb(mesh, fh_mesh_describe(mesh).bounds, NULL, 0),
                     list.count);
    assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){{0, 0, 0}, FLT_MAX}, NULL, 0),
                     list.count);
    fh_contact *contacts = checked_realloc(NULL, list.count, sizeof(fh_contact));
    assert_int_equal(
        fh_mesh_overlap_sphere(mesh, (fh_sphere){{0, 0, 0}, 100}, contacts, list.count),
        list.count);
    check_kept_contacts(&(answers){.contacts = contacts, .contact_count = list.count}, NULL, 0);
    free(contacts);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

enum { CAPACITY = 1200 }; /* more than the triangles of any scenery */

/* Raises each triangle's entry to the depth of its contact with the sphere. */
static void note_depths(const fh_mesh *mesh, fh_sphere sphere, float *depths) {
    static fh_contact of_sphere[CAPACITY];
    static fh_contact of_capsule[CAPACITY];
    const size_t count = fh_mesh_overlap_sphere(mesh, sphere, of_sphere, CAPACITY);
    assert_that(fh_mesh_overlap_capsule(mesh, ball_at(sphere.center, sphere.radius), of_capsule,
                                        CAPACITY) == count);
    for (size_t i = 0; i < count; i++) {
        assert_that(same_contact(&of_sphere[i], &of_capsule[i]));
        depths[of_sphere[i].triangle] = fmaxf(depths[of_sphere[i].triangle], of_sphere[i].depth);
    }
}

static void assert_body_is_its_spheres(const fh_mesh *mesh, fh_two_spheres body) {
    float depths[CAPACITY];
    for (size_t i = 0; i < CAPACITY; i++) {
        depths[i] = -1;
    }
    note_depths(mesh, (fh_sphere){body.lower, body.radius}, depths);
    note_depths(mesh, (fh_sphere){body.crouched ? body.lower : body.upper, body.radius}, depths);

    static fh_contact contacts[CAPACITY];
    const size_t count = fh_mesh_overlap_two_spheres(mesh, body, contacts, CAPACITY);
    check_kept_contacts(&(answers){.contacts = contacts, .contact_count = count}, NULL, 0);
    for (size_t i = 0; i < count; i++) {
        assert_near(contacts[i].depth, depths[contacts[i].triangle], 0);
        depths[contacts[i].triangle] = -1;
    }
    for (size_t i = 0; i < CAPACITY; i++) {
        assert_that(depths[i] == -1);
    }
}

TEST(two_spheres_give_each_triangle_once_with_the_deeper_contact) {
    rng random = {2};
    for (int i = 0; i < SCENERY_COUNT * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        builder list = make_scenery(&random, i / SETTING_COUNT, where);
        fh_mesh *mesh = builder_mesh(&list, where.up);
        reference scene = reference_of_mesh(&list, NULL, where.up);
        for (int k = 0; k < 200; k++) {
            const query_input query = random_query(&random, &scene, where.unit);
            fh_two_spheres body = query_body(&query);
            body.crouched = k % 4 == 0;
            query_announce(&query);
            assert_body_is_its_spheres(mesh, body);
        }
        reference_free(&scene);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

TEST(a_mesh_keeps_the_contact_of_a_point_on_a_corner) {
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        const fh_triangle triangle = random_triangle_near(&random, dv(0, 0, 0), 1);
        fh_mesh *mesh = triangle_mesh(triangle);
        const fh_sphere point = {i % 2 ? triangle.b : triangle.c, 0};
        assert_int_equal(fh_mesh_overlap_sphere(mesh, point, NULL, 0),
                         fh_sphere_triangle(point, triangle, NULL));
        fh_mesh_destroy(mesh);
    }
}

/* The axis lies in the triangle's plane and, but for the rounding of its ends, along an edge. */
TEST(a_capsule_along_an_edge_is_pushed_clear) {
    const fh_triangle triangle = {{-2.8f, 0, -6.5f}, {-16.1f, 0, -12.2f}, {-10.7f, 0, 9.3f}};
    fh_mesh *mesh = triangle_mesh(triangle);
    const dvec start = widen(triangle.a), edge = dsub(widen(triangle.b), start);
    for (int i = 0; i < 500; i++) {
        const fh_capsule capsule = {narrow(dmove(start, edge, i / 600.0 + 0.06)),
                                    narrow(dmove(start, edge, i / 600.0)), 1};
        fh_contact contact;
        assert_int_equal(fh_mesh_overlap_capsule(mesh, capsule, &contact, 1), 1);
        const dsegment pushed =
            segment_moved(capsule_axis(capsule), widen(contact.normal), contact.depth);
        assert_near(oracle_segment_triangle(pushed, widen_triangle(triangle)), 1, 1e-4);
    }
    fh_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_fills_every_field),
        cmocka_unit_test(touching_overlaps),
        cmocka_unit_test(a_corner_that_just_touches_is_not_culled),
        cmocka_unit_test(a_radius_whose_square_is_no_float_still_culls_rightly),
        cmocka_unit_test(a_box_lists_triangles_and_not_their_bounds),
        cmocka_unit_test(a_capsule_along_an_edge_is_pushed_clear),
        cmocka_unit_test(rail_at_the_waist),
        cmocka_unit_test(any_capacity_keeps_the_deepest),
        cmocka_unit_test(a_shape_round_the_whole_mesh_drops_no_triangle),
        cmocka_unit_test(two_spheres_give_each_triangle_once_with_the_deeper_contact),
        cmocka_unit_test(a_mesh_keeps_the_contact_of_a_point_on_a_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
