#include "shown.h"

#include "support/check.h"

/* Along x, a metre each: gentle soil, steep soil, level rock, and then no terrain. */
TEST(grass_grows_only_on_gentle_soil) {
    const float samples[] = {0, 0.5f, 2, 2, 0, 0.5f, 2, 2};
    const uint16_t materials[] = {MATERIAL_SOIL, MATERIAL_SOIL, 7};
    const fh_grid_def def = {.heights = samples, .columns = 4, .rows = 2, .materials = materials};
    fh_mesh *terrain = fh_mesh_create_grid(&def, NULL);

    Blade blades[1000];
    for (size_t i = 0; i < COUNT_OF(blades); i++)
        blades[i].position = (fh_vec3){(float)(i % 4) + (float)(i + 1) / 1024, -5, 0.5f};
    assert_int_equal(plant_grass(terrain, blades, COUNT_OF(blades)), 250);

    for (size_t i = 0; i < 250; i++) {
        assert_near(blades[i].position.x, (double)(4 * i + 1) / 1024, 0);
        assert_near(blades[i].position.y, blades[i].position.x / 2, 1e-6);
        assert_near(blades[i].normal.y, 2 / sqrt(5), 1e-6);
    }
    fh_mesh_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grass_grows_only_on_gentle_soil),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
