/* Where a step up or a snap down is measured from, so that neither goes too far. */
#include "soak/scenario.h"
#include "support/check.h"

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
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {0.72419614f, 1.0337814f, 1.2136229f},
                             .momentum = {0, -3.597001f, 0},
                             .segments = {
                                 {2, {.walk = {1.5090686f, 0, -1.3125212f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

TEST(wedged_with_an_edge_at_the_chest) {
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
    const scenario script = {.radius = 0.39f,
                             .step_height = 0.11f,
                             .max_slope_degrees = 51,
                             .rate = 60,
                             .start = {-0.11974281f, 2.0444021f, 3.3964343f},
                             .momentum = {0, -1.6350003f, 0},
                             .segments = {
                                 {12, {.walk = {-4.9401603f, 0, -0.77124405f}}},
                                 {11, {.walk = {-0.76141316f, 0, -1.8493918f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

/* One substep climbs one step_height, however many steps it meets. */
TEST(two_steps_side_by_side) {
    const fh_triangle triangles[] = {
        {{-40, 0, -40}, {-40, 0, 40}, {40, 0, 40}},
        {{-16.2f, 0.75f, 15.5f}, {-16.2f, 0.75f, 17.65f}, {-16.1f, 0.75f, 17.65f}},
        {{-16.9f, -0.15f, 17.75f}, {-16.9f, 0.35f, 17.75f}, {-15.45f, 0.35f, 17.75f}},
    };
    const scenario script = {.radius = 0.15f,
                             .step_height = 0.41f,
                             .max_slope_degrees = 36,
                             .rate = 144,
                             .start = {-16.36f, 0.01f, 17.576597f},
                             .momentum = {0, 0, 0},
                             .segments = {
                                 {2, {.walk = {4.724328f, 0, 1.6372917f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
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
    const scenario script = {.radius = 0.18f,
                             .step_height = 0.45f,
                             .max_slope_degrees = 54,
                             .rate = 144,
                             .start = {10.992053f, 0.18128239f, -11.469739f},
                             .momentum = {0, 0, 0},
                             .segments = {
                                 {2, {.walk = {-4.8705544f, 0, -1.1303532f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

/* A snap is measured from the riser that holds the character, and not from its tread. */
TEST(off_a_riser_to_the_floor) {
    const fh_triangle triangles[] = {
        {{-40, 0, -40}, {40, 0, 40}, {40, 0, -40}},
        {{6.928777f, 0.87237006f, 2.4708035f},
         {7.7809625f, 0.5007558f, 1.8121909f},
         {5.951298f, 0.83764917f, 3.062715f}},
        {{6.635118f, 2.1436255f, 3.6350675f},
         {5.902808f, 0.27582416f, 4.1876383f},
         {7.0582657f, -0.051497687f, 2.129641f}},
        {{8.034412f, 2.41964f, 3.0532024f},
         {6.4449525f, -0.66634536f, 2.1786966f},
         {5.502566f, 2.5143154f, 2.7504609f}},
        {{7.827532f, 0.8761593f, 2.5086708f},
         {9.327341f, 0.52539176f, 1.8966749f},
         {7.2404532f, 0.34221458f, 2.4307983f}},
    };
    const scenario script = {.radius = 0.24f,
                             .step_height = 0.41f,
                             .max_slope_degrees = 46,
                             .rate = 30,
                             .start = {6.805897f, 0.010194659f, 2.1663988f},
                             .momentum = {-0.02164226f, 0, -0.0867538f},
                             .segments = {
                                 {18, {.walk = {1.4052984f, 0, 4.7984514f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

/* A step is measured from the support point, also when a tread lies above that. */
TEST(from_a_riser_to_a_high_edge) {
    const fh_triangle triangles[] = {
        {{4.9777446f, 2.1956213f, -15.818822f},
         {5.519239f, 1.9951799f, -19.413275f},
         {5.3961754f, 2.0056195f, -19.432396f}},
        {{3.0318162f, -1.0606526f, -16.1866f},
         {5.5624666f, 1.3121977f, -17.29974f},
         {5.294571f, 1.5607839f, -17.25727f}},
        {{5.294571f, 1.5607839f, -17.25727f},
         {5.5624666f, 1.3121977f, -17.29974f},
         {5.3642793f, 1.2120594f, -17.963768f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 144,
                             .start = {5.465211f, 1.2097281f, -16.973627f},
                             .momentum = {0, 0, 0},
                             .segments = {
                                 {2, {.walk = {-9, 0, 0.0029186679f}, .crouch = true}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wedged_with_a_shelf_at_the_chest),
        cmocka_unit_test(wedged_with_an_edge_at_the_chest),
        cmocka_unit_test(two_steps_side_by_side),
        cmocka_unit_test(two_shards_side_by_side),
        cmocka_unit_test(off_a_riser_to_the_floor),
        cmocka_unit_test(from_a_riser_to_a_high_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
