#include "shown.h"

#include "stage.h"

#define FIRST_TILE 37
#define SEAM ((FIRST_TILE + 1) * TILE_CELLS * 0.3f)

/* The land rises a centimetre a sample along x, so its height is x / 30. */
static Tile load_tile(fh_world *world, int32_t tile_x) {
    uint16_t samples[TILE_SAMPLES * TILE_SAMPLES];
    for (int32_t i = 0; i < TILE_SAMPLES * TILE_SAMPLES; i++)
        samples[i] = (uint16_t)(tile_x * TILE_CELLS + i % TILE_SAMPLES);
    Tile tile = {.mesh = build_tile(tile_x, -1, samples, NULL)};
    assert_true(attach_tile(world, &tile, NULL));
    return tile;
}

static void check_every_float_near_the_seam(const fh_world *world) {
    float x = SEAM - 0.01f;
    while (x < SEAM + 0.01f) {
        fh_hit hit;
        assert_true(fh_world_ground(world, (fh_vec3){x, FLT_MAX, -5}, INFINITY, NULL, &hit));
        assert_near(hit.point.y, x / 30, 1e-4);
        x = nextafterf(x, FLT_MAX);
    }
}

TEST(tiles_meet_and_may_go_from_underfoot) {
    fh_world *world = fh_world_create(NULL, NULL);
    Tile west = load_tile(world, FIRST_TILE), east = load_tile(world, FIRST_TILE + 1);
    check_every_float_near_the_seam(world);

    fh_character character = settled_character(world, (fh_vec3){SEAM + 5, 25, -5});
    assert_true(character.grounded && character.ground.collider == east.collider);
    unload_tile(world, &east);
    assert_true(fh_character_step(&character, world, NULL, DT, NULL));
    assert_false(character.grounded);

    unload_tile(world, &west);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_meet_and_may_go_from_underfoot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
