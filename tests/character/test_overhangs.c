/* Flying, landing, stepping and slipping off an edge while an overhang is in the way. */
#include "soak/scenario.h"
#include "support/check.h"

/* In the air, a walk into a surface and momentum away from it must not take turns. */
TEST(walk_against_momentum_under_an_overhang) {
    const fh_triangle triangles[] = {
        {{18.76287f, 23.123047f, -82.67611f},
         {19.773289f, 23.21258f, -83.083015f},
         {19.810282f, 23.81173f, -83.66408f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 144,
                             .start = {18.906588f, 21.825005f, -82.386696f},
                             .momentum = {-0.7125649f, 0.67767954f, 2.7794907f},
                             .segments = {
                                 {11, {.walk = {0, 0, -5}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

/* It must not climb a step that it is heading away from, only to slip off again. */
TEST(turned_onto_a_step_by_an_overhang) {
    const fh_triangle triangles[] = {
        {{-14.791469f, 1.0171927f, 5.1274343f},
         {-13.670975f, 1.701548f, 4.550327f},
         {-14.8884735f, 1.6436601f, 4.801133f}},
        {{-16.851364f, 1.178363f, 4.255685f},
         {-14.451453f, 0.07732695f, 5.9928813f},
         {-14.471298f, -0.18657045f, 5.853039f}},
        {{-14.231728f, -0.2548029f, 5.1047363f},
         {-15.82994f, 0.47948393f, 5.8981028f},
         {-15.286705f, 0.96922696f, 6.53916f}},
        {{-14.231728f, -0.2548029f, 5.1047363f},
         {-15.286705f, 0.96922696f, 6.53916f},
         {-13.688493f, 0.23494011f, 5.7457933f}},
        {{-14.318982f, 0.3559778f, 6.077251f},
         {-14.321028f, 0.5334801f, 6.0737777f},
         {-11.136701f, 0.57062435f, 6.0965524f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {-14.248144f, 0.5124072f, 5.937265f},
                             .momentum = {0, 0, 0},
                             .segments = {
                                 {2, {.walk = {-0, 0, 0}}},
                                 {21, {.walk = {-3.4570358f, 0, -3.6123266f}, .crouch = true}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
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
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {-12.856224f, 0.8342154f, -6.514363f},
                             .momentum = {0.19439681f, -3.0814505f, -0.1947841f},
                             .segments = {
                                 {37, {.walk = {-8.494505f, 0, 2.973782f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

/* Where the only way off an edge is down, the character slips off it. */
TEST(on_an_edge_under_an_overhang) {
    const fh_triangle triangles[] = {
        {{-40, 0, -40}, {40, 0, 40}, {40, 0, -40}},
        {{14.279972f, 0.2630747f, -3.7973418f},
         {14.371776f, 0.34163827f, -4.103994f},
         {13.942297f, 0.27471343f, -3.9134343f}},
        {{13.684481f, 0.5916602f, -4.0028234f},
         {13.840318f, 0.72733796f, -4.2553353f},
         {13.938379f, 0.7441525f, -4.5026183f}},
        {{15.387756f, 0.69274557f, -4.209518f},
         {14.895433f, -0.32017523f, -3.860194f},
         {14.460465f, 1.073906f, -4.426155f}},
    };
    const scenario script = {
        .radius = 0.3f,
        .step_height = 0.35f,
        .max_slope_degrees = 45,
        .rate = 30,
        .start = {11.624229f, 0.21642779f, -9.176551f},
        .momentum = {0, 0, 0},
        .segments = {
            {3, {.walk = {-0, 0, -0}}},
            {58, {.walk = {4.3782063f, 0, 7.863289f}, .jump_speed = 5, .crouch = true}},
            {48,
             {.walk = {-4.6786838f, 0, 1.7634956f},
              .impulse = {-7.5611944f, 2.6883144f, 8.921956f},
              .crouch = true}},
            {8, {.walk = {1.0476701f, 0, -1.7036395f}}},
        }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

TEST(slip_that_was_caught_again) {
    const fh_triangle triangles[] = {
        {{-40, 0, -40}, {-40, 0, 40}, {40, 0, 40}},
        {{-6.831838f, 0.4863877f, 16.039463f},
         {-8.405287f, 1.3999672f, 17.883457f},
         {-6.883079f, 0.45947897f, 16.011318f}},
        {{-6.2619057f, 1.1058536f, 17.640213f},
         {-9.812602f, -0.4910437f, 18.117533f},
         {-7.5974655f, 2.217709f, 17.939407f}},
        {{-8.008269f, -0.08490428f, 17.5681f},
         {-7.8719687f, 0.2890914f, 17.412914f},
         {-8.606527f, 0.45743242f, 17.173445f}},
        {{-7.8484936f, 1.1898414f, 16.99562f},
         {-7.3838797f, 1.1009486f, 17.27277f},
         {-7.818418f, 1.2634867f, 18.053364f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 144,
                             .start = {-7.0878315f, 0.01f, 17.032042f},
                             .momentum = {-0.00081097137f, 0, -0.00082928716f},
                             .segments = {
                                 {60, {.walk = {-0.3368823f, 0, 0.369473f}}},
                                 {284, {.walk = {-1.8477857f, 0, -0.7653026f}, .crouch = true}},
                                 {32, {.walk = {0.2093928f, 0, 4.9956136f}}},
                                 {15, {.walk = {-5, 0, 0}, .crouch = true}},
                                 {114, {.walk = {-5, 0, 0}}},
                                 {172, {.walk = {-0.5f, 0, 0}, .jump_speed = 5}},
                                 {131, {.walk = {-0.6607244f, 0, 1.8877084f}}},
                                 {209, {.walk = {0.001733821f, 0, 4.9999995f}}},
                                 {92, {.walk = {0.76037353f, 0, -1.8498194f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walk_against_momentum_under_an_overhang),
        cmocka_unit_test(turned_onto_a_step_by_an_overhang),
        cmocka_unit_test(landing_under_an_overhang),
        cmocka_unit_test(on_an_edge_under_an_overhang),
        cmocka_unit_test(slip_that_was_caught_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
