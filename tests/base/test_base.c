#include "support/check.h"

#include <foothold/cglm.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(header_library_and_package_have_one_version) {
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", FH_VERSION_MAJOR, FH_VERSION_MINOR, FH_VERSION_PATCH);
    assert_string_equal(fh_version(), text);
    assert_string_equal(PACKAGE_VERSION, text);
}

static const char *expected_instruction_set(const char *level) {
    if (strcmp(level, "none") == 0) {
        return "c";
    }
#if defined(__x86_64__)
    return strcmp(level, "best") == 0 && __builtin_cpu_supports("avx2") ? "avx2" : "sse2";
#elif defined(__aarch64__)
    return "neon";
#else
    return NULL;
#endif
}

/* Without this, the programs of the three levels could all be testing the same code. */
TEST(each_level_uses_its_own_instruction_set) {
    const char *level = getenv("FOOTHOLD_SIMD");
    const char *expected = level != NULL ? expected_instruction_set(level) : NULL;
    if (expected == NULL) {
        skip();
    }
    assert_string_equal(fh_instruction_set(), expected);
}

/* Bindings in other languages depend on these. */
TEST(types_that_never_grow_keep_their_sizes) {
    assert_int_equal(sizeof(fh_vec3), 12);
    assert_int_equal(sizeof(fh_quat), 16);
    assert_int_equal(sizeof(fh_pose), 28);
    assert_int_equal(sizeof(fh_triangle), 36);
    assert_int_equal(sizeof(fh_aabb), 24);
    assert_int_equal(sizeof(fh_sphere), 16);
    assert_int_equal(sizeof(fh_capsule), 28);
    assert_int_equal(sizeof(fh_cylinder), 24);
    assert_int_equal(sizeof(fh_two_spheres), 32);
    assert_int_equal(sizeof(fh_allocator), 3 * sizeof(void *));
    assert_int_equal(sizeof(fh_up), 4);
    assert_int_equal(sizeof(fh_status), 4);
}

TEST(cglm_vectors_and_boxes_convert_both_ways) {
    vec3 corners[2] = {{1, 2, 3}, {4, 5, 6}};
    const fh_aabb box = fh_aabb_from_cglm(corners);
    assert_vec_near(box.min, dv(1, 2, 3), 0);
    assert_vec_near(box.max, dv(4, 5, 6), 0);
    assert_vec_near(fh_vec3_from_cglm(corners[1]), dv(4, 5, 6), 0);

    vec3 back[2];
    fh_aabb_to_cglm(box, back);
    assert_memory_equal(back, corners, sizeof back);
}

TEST(cglm_quaternions_turn_the_same_way) {
    versor turn;
    vec3 turned;
    glm_quat(turn, 0.7f, 1, 2, 3);
    glm_quat_rotatev(turn, (vec3){3, -1, 2}, turned);
    assert_vec_near(fh_vec3_from_cglm(turned), drotate(fh_quat_from_cglm(turn), dv(3, -1, 2)),
                    ulps(8, 4));

    versor back;
    fh_quat_to_cglm(fh_quat_from_cglm(turn), back);
    assert_memory_equal(back, turn, sizeof back);
}

TEST(no_rotation_becomes_the_identity_of_cglm) {
    const versor identity = GLM_QUAT_IDENTITY_INIT;
    versor converted;
    fh_quat_to_cglm((fh_quat){0, 0, 0, 0}, converted);
    assert_memory_equal(converted, identity, sizeof converted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(header_library_and_package_have_one_version),
        cmocka_unit_test(each_level_uses_its_own_instruction_set),
        cmocka_unit_test(types_that_never_grow_keep_their_sizes),
        cmocka_unit_test(cglm_vectors_and_boxes_convert_both_ways),
        cmocka_unit_test(cglm_quaternions_turn_the_same_way),
        cmocka_unit_test(no_rotation_becomes_the_identity_of_cglm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
