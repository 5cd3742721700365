/* Faults that the soak has found, each shrunk to a few triangles and ticks. */
#include "soak/outing.h"
#include "support/check.h"

/* A jump with a stronger impulse downward is no jump, and must not slide off an edge. */
TEST(jump_cancelled_on_a_rail) {
    const fh_triangle triangles[] = {
        {{-2.15f, 1.8f, -11.9f}, {-1.5f, 1.8f, -8.2f}, {-2.15f, 1.8f, -8.2f}},
        {{-2.5f, 0, -9.75f}, {-2.5f, 0.15f, -9.75f}, {-2.5f, 0.15f, -8.85f}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {-2.421191f, 0.1498152f, -9.46f},
                         .momentum = {0, 0, 0},
                         .legs = {
                             {1, {.walk = {3.6499124f, 0, 3.4173293f}}},
                             {1,
                              {.walk = {5, 0, 0},
                               .impulse = {-3.3031633f, -11.347441f, -2.0795894f},
                               .jump_speed = 5}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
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
    const outing plan = {.radius = 0.43f,
                         .step_height = 0.04f,
                         .max_slope_degrees = 34,
                         .rate = 60,
                         .start = {6.2660117f, 0.5329817f, -11.622324f},
                         .momentum = {-0.0032564248f, 0, 0.0030831322f},
                         .legs = {
                             {1, {.walk = {1.6323661f, 0, -4.7260323f}}},
                             {1,
                              {.walk = {4.795744f, 0, -1.4145104f},
                               .impulse = {-6.6973844f, -9.460572f, -3.1052563f},
                               .jump_speed = 5,
                               .crouch = true}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

TEST(jump_cancelled_on_a_corner) {
    const fh_triangle triangles[] = {
        {{-0.355956f, 0.787575f, 1}, {-0.889889f, 0.787575f, 1}, {-0.889889f, 0.412575f, 1}},
        {{-0.889889f, 0.412575f, 1}, {-1.423823f, 0.412575f, 1}, {-1.423823f, -0.087425f, 1}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {-1.3789545f, 0.4918857f, 0.89074f},
                         .momentum = {2.848547f, -10.903041f, -4.5329947f},
                         .legs = {
                             {7, {.walk = {-0.34809768f, 0, 4.9878683f}}},
                             {1,
                              {.walk = {0, 0, -9},
                               .impulse = {-8.943933f, -6.8805227f, -4.082214f},
                               .jump_speed = 5}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

TEST(jump_cancelled_beside_a_riser) {
    const fh_triangle triangles[] = {
        {{-1.75f, 3.000003f, 1.408967f}, {1.75f, 3.000003f, 1.408967f}, {1.75f, 3, 1}},
        {{1.574136f, 3.400002f, 1.000007f}, {-1.75f, 3, 1}, {1.75f, 3, 1}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {1.1899999f, 3.0100024f, 1.3100071f},
                         .momentum = {0, 0, 0},
                         .legs = {
                             {1, {.walk = {4.9936275f, 0, -0.25235808f}}},
                             {1,
                              {.walk = {0.7098782f, 0, -1.8697789f},
                               .impulse = {-1.9532248f, -7.098749f, 9.4759f},
                               .jump_speed = 5}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

/* A snap that slides down a bank must not overshoot the place of rest. */
TEST(rest_among_shards) {
    const fh_triangle triangles[] = {
        {{-1.2350411f, 0.5310055f, -12.048392f},
         {-0.78583556f, 0.4242326f, -11.6256895f},
         {-0.93657017f, 1.0511785f, -11.371784f}},
        {{-1.3171163f, 0.39622787f, -11.831559f},
         {-1.5970784f, 1.7551296f, -10.870119f},
         {-1.2367072f, 1.0817776f, -10.203683f}},
        {{-1.4126265f, 1.9505515f, -11.188263f},
         {-2.1007037f, 1.5828735f, -11.350846f},
         {-1.9678572f, 1.6032944f, -11.067306f}},
        {{-0.77407235f, 1.231983f, -11.174123f},
         {-0.74776506f, 1.2554716f, -11.14002f},
         {-0.72387034f, 1.2637976f, -11.094449f}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {-1.0780436f, 0.7868639f, -11.094726f},
                         .momentum = {0.9960144f, -2.2091174f, 1.2259265f},
                         .legs = {
                             {14, {.walk = {-5, 0, 0}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

TEST(rest_under_a_bank) {
    const fh_triangle triangles[] = {
        {{261, 15.03125f, 35.25f}, {261, 14.28125f, 36}, {261.75f, 14.59375f, 36}},
        {{261, 14.28125f, 36}, {261, 13.6875f, 36.75f}, {261.75f, 13.875f, 36.75f}},
        {{261, 14.28125f, 36}, {261.75f, 13.875f, 36.75f}, {261.75f, 14.59375f, 36}},
        {{261, 13.6875f, 36.75f}, {261.75f, 13.375f, 37.5f}, {261.75f, 13.875f, 36.75f}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {261.1506f, 13.567186f, 37.137653f},
                         .momentum = {0.0023572687f, 0, 0.0025319112f},
                         .legs = {
                             {37, {.walk = {4.9315286f, 0, -7.5286136f}, .crouch = true}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

/* In the air, a walk into a surface and momentum away from it must not take turns. */
TEST(walk_against_momentum_under_an_overhang) {
    const fh_triangle triangles[] = {
        {{18.76287f, 23.123047f, -82.67611f},
         {19.773289f, 23.21258f, -83.083015f},
         {19.810282f, 23.81173f, -83.66408f}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 144,
                         .start = {18.906588f, 21.825005f, -82.386696f},
                         .momentum = {-0.7125649f, 0.67767954f, 2.7794907f},
                         .legs = {
                             {11, {.walk = {0, 0, -5}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

/* A step out of a wedge is measured from the feet, and not from what holds the chest. */
TEST(wedged_with_a_shelf_at_the_chest) {
    const fh_triangle triangles[] = {
        {{1.184524f, 2.333929f, 1.268501f},
         {1.992103f, 2.333929f, 0.728981f},
         {0.9882101f, 2.333929f, 1.029241f}},
        {{1.256709f, 0, 0.4754964f},
         {0.7518601f, 0, 0.05913074f},
         {-1.441524f, 4.00781f, 3.437473f}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {0.72419614f, 1.0337814f, 1.2136229f},
                         .momentum = {0, -3.597001f, 0},
                         .legs = {
                             {2, {.walk = {1.5090686f, 0, -1.3125212f}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

TEST(wedged_with_a_rim_at_the_chest) {
    const fh_triangle triangles[] = {
        {{-0.732473f, 2.333929f, 3.605352f},
         {-1.103519f, 2.333929f, 4.499982f},
         {-0.4362913f, 2.119091f, 3.695315f}},
        {{-1.00499f, 2.333929f, 3.458874f},
         {-1.544964f, 2.333929f, 4.265592f},
         {-0.732473f, 2.333929f, 3.605352f}},
        {{1.256709f, 0, 0.4754964f},
         {0.7518601f, 0, 0.05913074f},
         {-1.441524f, 4.00781f, 3.437473f}},
    };
    const outing plan = {.radius = 0.39f,
                         .step_height = 0.11f,
                         .max_slope_degrees = 51,
                         .rate = 60,
                         .start = {-0.11974281f, 2.0444021f, 3.3964343f},
                         .momentum = {0, -1.6350003f, 0},
                         .legs = {
                             {12, {.walk = {-4.9401603f, 0, -0.77124405f}}},
                             {11, {.walk = {-0.76141316f, 0, -1.8493918f}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

/* One stride climbs one step_height, however many steps it meets. */
TEST(two_steps_side_by_side) {
    const fh_triangle triangles[] = {
        {{-40, 0, -40}, {-40, 0, 40}, {40, 0, 40}},
        {{-16.2f, 0.75f, 15.5f}, {-16.2f, 0.75f, 17.65f}, {-16.1f, 0.75f, 17.65f}},
        {{-16.9f, -0.15f, 17.75f}, {-16.9f, 0.35f, 17.75f}, {-15.45f, 0.35f, 17.75f}},
    };
    const outing plan = {.radius = 0.15f,
                         .step_height = 0.41f,
                         .max_slope_degrees = 36,
                         .rate = 144,
                         .start = {-16.36f, 0.01f, 17.576597f},
                         .momentum = {0, 0, 0},
                         .legs = {
                             {2, {.walk = {4.724328f, 0, 1.6372917f}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

TEST(two_shards_side_by_side) {
    const fh_triangle triangles[] = {
        {{12.043265f, -0.13385355f, -11.259327f},
         {11.644545f, -0.4728786f, -12.162137f},
         {10.052259f, 0.63756555f, -11.9802685f}},
        {{11.023393f, 0.51122874f, -9.818287f},
         {11.783371f, 0.34678233f, -9.95989f},
         {10.225081f, 1.3794011f, -12.265052f}},
    };
    const outing plan = {.radius = 0.18f,
                         .step_height = 0.45f,
                         .max_slope_degrees = 54,
                         .rate = 144,
                         .start = {10.992053f, 0.18128239f, -11.469739f},
                         .momentum = {0, 0, 0},
                         .legs = {
                             {2, {.walk = {-4.8705544f, 0, -1.1303532f}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

/* What is ground to a falling character is ground to a walking one. */
TEST(landing_under_an_overhang) {
    const fh_triangle triangles[] = {
        {{-12.981271f, 0.47620046f, -6.897368f},
         {-13.00966f, 0.37047017f, -6.766476f},
         {-13.048209f, 0.59666663f, -6.6636753f}},
        {{-12.632424f, 1.6713333f, -6.1027875f},
         {-13.722984f, -0.9589083f, -4.2963037f},
         {-14.07338f, -0.58139f, -6.62823f}},
        {{-13.116273f, 0.83206224f, -6.6863127f},
         {-12.8171015f, 2.0090277f, -7.0301943f},
         {-13.494435f, 0.93069255f, -6.263458f}},
    };
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {-12.856224f, 0.8342154f, -6.514363f},
                         .momentum = {0.19439681f, -3.0814505f, -0.1947841f},
                         .legs = {
                             {37, {.walk = {-8.494505f, 0, 2.973782f}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jump_cancelled_on_a_rail),
        cmocka_unit_test(jump_cancelled_in_a_wedge),
        cmocka_unit_test(jump_cancelled_on_a_corner),
        cmocka_unit_test(jump_cancelled_beside_a_riser),
        cmocka_unit_test(rest_among_shards),
        cmocka_unit_test(rest_under_a_bank),
        cmocka_unit_test(walk_against_momentum_under_an_overhang),
        cmocka_unit_test(wedged_with_a_shelf_at_the_chest),
        cmocka_unit_test(wedged_with_a_rim_at_the_chest),
        cmocka_unit_test(two_steps_side_by_side),
        cmocka_unit_test(two_shards_side_by_side),
        cmocka_unit_test(landing_under_an_overhang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
