/* Faults of motion that the soak has found, each shrunk to a few triangles and ticks. */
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

/* Two banks that close in over a falling floor are a trench to walk into. */
TEST(down_from_a_rim_into_a_trench) {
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
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {38.172653f, -1.0157192f, 18.86467f},
                         .momentum = {-0.055275563f, -1.296074f, 0.66046816f},
                         .legs = {
                             {7, {.walk = {-2.2173429f, 0, -4.4814496f}}},
                             {15, {.walk = {-3.6824405f, 0, -3.3822525f}}},
                             {52, {.walk = {-4.975634f, 0, 0.49301618f}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
}

/* Sliding into a crease lengthens every stride in the same ratio, which must not stop the walk. */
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
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {43.486633f, -0.6952188f, 19.780327f},
                         .momentum = {-0.0053471765f, 0, -0.0055900784f},
                         .legs = {
                             {29, {.walk = {-0.18073322f, 0, 4.9967327f}}},
                             {18, {.walk = {-4.681709f, 0, -7.6864557f}, .crouch = true}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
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
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {50.422348f, 2.711611f, 48.55236f},
                         .momentum = {0, 0, 0},
                         .legs = {
                             {17, {.walk = {0.48889744f, 0, -0.10478205f}, .crouch = true}},
                             {57, {.walk = {-0, 0, -0}}},
                             {19, {.walk = {-0.4149549f, 0, -4.9827514f}}},
                         }};
    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), FAULT_NONE);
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
    const outing plan = {.radius = 0.3f,
                         .step_height = 0.35f,
                         .max_slope_degrees = 45,
                         .rate = 60,
                         .start = {-14.248144f, 0.5124072f, 5.937265f},
                         .momentum = {0, 0, 0},
                         .legs = {
                             {2, {.walk = {-0, 0, 0}}},
                             {21, {.walk = {-3.4570358f, 0, -3.6123266f}, .crouch = true}},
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
        cmocka_unit_test(down_from_a_rim_into_a_trench),
        cmocka_unit_test(down_a_gully),
        cmocka_unit_test(down_another_gully),
        cmocka_unit_test(turned_onto_a_step_by_an_overhang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
