/* Resting in crevices and walking down them, where every surface is too steep to stand on. */
#include "soak/scenario.h"
#include "support/check.h"

/* A snap that slides down a bank must not overshoot the resting position. */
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
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {-1.0780436f, 0.7868639f, -11.094726f},
                             .momentum = {0.9960144f, -2.2091174f, 1.2259265f},
                             .segments = {
                                 {14, {.walk = {-5, 0, 0}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

TEST(rest_under_a_bank) {
    const fh_triangle triangles[] = {
        {{261, 15.03125f, 35.25f}, {261, 14.28125f, 36}, {261.75f, 14.59375f, 36}},
        {{261, 14.28125f, 36}, {261, 13.6875f, 36.75f}, {261.75f, 13.875f, 36.75f}},
        {{261, 14.28125f, 36}, {261.75f, 13.875f, 36.75f}, {261.75f, 14.59375f, 36}},
        {{261, 13.6875f, 36.75f}, {261.75f, 13.375f, 37.5f}, {261.75f, 13.875f, 36.75f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {261.1506f, 13.567186f, 37.137653f},
                             .momentum = {0.0023572687f, 0, 0.0025319112f},
                             .segments = {
                                 {37, {.walk = {4.9315286f, 0, -7.5286136f}, .crouch = true}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

/* Two banks that close in over a falling floor are a trench to walk into. */
TEST(down_from_an_edge_into_a_trench) {
    const fh_triangle triangles[] = {
        {{37.82629f, -0.35282332f, 18.30006f},
         {37.660164f, -1.4715562f, 18.860247f},
         {38.63782f, -1.1067605f, 18.75487f}},
        {{37.660164f, -1.4715562f, 18.860247f},
         {37.84455f, -0.6231019f, 19.589079f},
         {38.629055f, -0.36371148f, 19.679657f}},
        {{37.660164f, -1.4715562f, 18.860247f},
         {38.629055f, -0.36371148f, 19.679657f},
         {38.63782f, -1.1067605f, 18.75487f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {38.172653f, -1.0157192f, 18.86467f},
                             .momentum = {-0.055275563f, -1.296074f, 0.66046816f},
                             .segments = {
                                 {7, {.walk = {-2.2173429f, 0, -4.4814496f}}},
                                 {15, {.walk = {-3.6824405f, 0, -3.3822525f}}},
                                 {52, {.walk = {-4.975634f, 0, 0.49301618f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

/* Sliding into a crease lengthens every substep in the same ratio, which must not stop the walk. */
TEST(down_a_gully) {
    const fh_triangle triangles[] = {
        {{41.958088f, -0.4594472f, 18.828249f},
         {42.841244f, -0.6873732f, 19.655922f},
         {42.651386f, -1.2250962f, 18.898952f}},
        {{42.651386f, -1.2250962f, 18.898952f},
         {43.482887f, -1.2233158f, 19.74106f},
         {43.390144f, -0.19523123f, 18.780779f}},
        {{43.390144f, -0.19523123f, 18.780779f},
         {43.482887f, -1.2233158f, 19.74106f},
         {44.034065f, 0.06433469f, 19.71849f}},
        {{42.841244f, -0.6873732f, 19.655922f},
         {42.56912f, 0.34156764f, 20.275198f},
         {43.41952f, -0.17733411f, 20.24509f}},
        {{42.841244f, -0.6873732f, 19.655922f},
         {43.41952f, -0.17733411f, 20.24509f},
         {43.482887f, -1.2233158f, 19.74106f}},
        {{43.482887f, -1.2233158f, 19.74106f},
         {43.41952f, -0.17733411f, 20.24509f},
         {44.05834f, 0.39787707f, 20.38471f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {43.486633f, -0.6952188f, 19.780327f},
                             .momentum = {-0.0053471765f, 0, -0.0055900784f},
                             .segments = {
                                 {29, {.walk = {-0.18073322f, 0, 4.9967327f}}},
                                 {18, {.walk = {-4.681709f, 0, -7.6864557f}, .crouch = true}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

TEST(down_another_gully) {
    const fh_triangle triangles[] = {
        {{49.60581f, 3.0797312f, 47.587048f},
         {49.84234f, 3.0820215f, 48.382492f},
         {50.36178f, 2.2562528f, 48.443275f}},
        {{50.36178f, 2.2562528f, 48.443275f},
         {51.011356f, 3.447894f, 48.91181f},
         {50.986446f, 3.3836606f, 48.201923f}},
    };
    const scenario script = {.radius = 0.3f,
                             .step_height = 0.35f,
                             .max_slope_degrees = 45,
                             .rate = 60,
                             .start = {50.422348f, 2.711611f, 48.55236f},
                             .momentum = {0, 0, 0},
                             .segments = {
                                 {17, {.walk = {0.48889744f, 0, -0.10478205f}, .crouch = true}},
                                 {57, {.walk = {-0, 0, -0}}},
                                 {19, {.walk = {-0.4149549f, 0, -4.9827514f}}},
                             }};
    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), &script), FAULT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rest_among_shards),
        cmocka_unit_test(rest_under_a_bank),
        cmocka_unit_test(down_from_an_edge_into_a_trench),
        cmocka_unit_test(down_a_gully),
        cmocka_unit_test(down_another_gully),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
