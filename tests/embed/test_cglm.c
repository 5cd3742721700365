/* <foothold/cglm.h>, checked by having both libraries act on the converted values. */
#include "support/check.h"

#include <foothold/cglm.h>
#include <foothold/world.h>

TEST(boxes_and_vectors_keep_their_components) {
    vec3 box[2] = {{1, 2, 3}, {4, 5, 6}}, back[2];
    const fh_aabb converted = fh_aabb_from_cglm(box);
    assert_vec_near(converted.min, dv(1, 2, 3), 0);
    assert_vec_near(converted.max, dv(4, 5, 6), 0);
    assert_vec_near(fh_vec3_from_cglm(box[1]), dv(4, 5, 6), 0);
    fh_aabb_to_cglm(converted, back);
    assert_memory_equal(back, box, sizeof box);
}

TEST(a_rotation_turns_a_collider_as_it_turns_a_vector) {
    versor rotation, back;
    glm_quatv(rotation, 0.7f, (vec3){1, 2, 3});
    vec3 center = {5, 0, 0}, turned;
    glm_quat_rotatev(rotation, center, turned);

    const fh_collider_def def = {.pose.rotation = fh_quat_from_cglm(rotation)};
    const fh_capsule ball = {fh_vec3_from_cglm(center), fh_vec3_from_cglm(center), 1};
    fh_world *world = fh_world_create(NULL, NULL);
    assert_true(fh_world_add_capsule(world, ball, &def, NULL));
    fh_hit hit;
    assert_true(fh_world_raycast(world, (fh_vec3){0}, fh_vec3_from_cglm(turned), 9, NULL, &hit));
    assert_near(hit.distance, 4, 1e-5);
    fh_world_destroy(world);

    fh_quat_to_cglm(def.pose.rotation, back);
    assert_memory_equal(back, rotation, sizeof rotation);
}

TEST(no_rotation_becomes_the_identity) {
    versor converted, identity = GLM_QUAT_IDENTITY_INIT;
    fh_quat_to_cglm((fh_quat){0}, converted);
    assert_memory_equal(converted, identity, sizeof identity);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_and_vectors_keep_their_components),
        cmocka_unit_test(a_rotation_turns_a_collider_as_it_turns_a_vector),
        cmocka_unit_test(no_rotation_becomes_the_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
