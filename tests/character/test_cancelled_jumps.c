/* Jumps that a stronger impulse downward cancels, taken from edges and corners. */
#include "soak/scenario.h"
#include "support/check.h"

/* A jump with a stronger impulse downward is no jump, and must not slide off an edge. */
TEST(jump_cancelled_on_a_rail) {
    const fh_triangle triangles[] = {
        {{-2.15f, 1.8f, -11.9f}, {-1.5f, 1.8f, -8.2f}, {-2.15f, 1.8f, -8.2f}},
        {{-2.5f, 0, -9.75f}, {-2.5f, 0.15f, -9.75f}, {-2.5f, 0.15f, -8.85f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {-2.421191f, 0.1498152f, -9.46f},
                             .momentum = {0, 0, 0},
                             .segments = {
                                 {1, {.walk = {3.6499124f, 0, 3.4173293f}}},
                                 {1,
                                  {.walk = {5, 0, 0},
                                   .impulse = {-3.3031633f, -11.347441f, -2.0795894f},
                                   .jump_speed = 5}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

TEST(jump_cancelled_in_a_wedge) {
    const fh_triangle triangles[] = {
        {{5.0897603f, 0.050173845f, -12.361749f},
         {6.194967f, 1.0710727f, -10.7994f},
         {5.3650846f, -0.9352811f, -13.763859f}},
        {{7.0575447f, 1.4775832f, -11.706877f},
         {6.4632792f, 1.4988922f, -12.1962595f},
         {6.585047f, 0.6600035f, -11.856106f}},
    };
    const scenario script = {.radius = 0.43f,
                             .step_height = 0.04f,
                             .max_slope_degrees = 34,
                             .rate = 60,
                             .start = {6.2660117f, 0.5329817f, -11.622324f},
                             .momentum = {-0.0032564248f, 0, 0.0030831322f},
                             .segments = {
                                 {1, {.walk = {1.6323661f, 0, -4.7260323f}}},
                                 {1,
                                  {.walk = {4.795744f, 0, -1.4145104f},
                                   .impulse = {-6.6973844f, -9.460572f, -3.1052563f},
                                   .jump_speed = 5,
                                   .crouch = true}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

TEST(jump_cancelled_on_a_corner) {
    const fh_triangle triangles[] = {
        {{-0.355956f, 0.787575f, 1}, {-0.889889f, 0.787575f, 1}, {-0.889889f, 0.412575f, 1}},
        {{-0.889889f, 0.412575f, 1}, {-1.423823f, 0.412575f, 1}, {-1.423823f, -0.087425f, 1}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {-1.3789545f, 0.4918857f, 0.89074f},
                             .momentum = {2.848547f, -10.903041f, -4.5329947f},
                             .segments = {
                                 {7, {.walk = {-0.34809768f, 0, 4.9878683f}}},
                                 {1,
                                  {.walk = {0, 0, -9},
                                   .impulse = {-8.943933f, -6.8805227f, -4.082214f},
                                   .jump_speed = 5}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

TEST(jump_cancelled_beside_a_riser) {
    const fh_triangle triangles[] = {
        {{-1.75f, 3.000003f, 1.408967f}, {1.75f, 3.000003f, 1.408967f}, {1.75f, 3, 1}},
        {{1.574136f, 3.400002f, 1.000007f}, {-1.75f, 3, 1}, {1.75f, 3, 1}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {1.1899999f, 3.0100024f, 1.3100071f},
                             .momentum = {0, 0, 0},
                             .segments = {
                                 {1, {.walk = {4.9936275f, 0, -0.25235808f}}},
                                 {1,
                                  {.walk = {0.7098782f, 0, -1.8697789f},
                                   .impulse = {-1.9532248f, -7.098749f, 9.4759f},
                                   .jump_speed = 5}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jump_cancelled_on_a_rail),
        cmocka_unit_test(jump_cancelled_in_a_wedge),
        cmocka_unit_test(jump_cancelled_on_a_corner),
        cmocka_unit_test(jump_cancelled_beside_a_riser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
