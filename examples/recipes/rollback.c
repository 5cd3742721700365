#include "shown.h"

#include "stage.h"

#define DELAY 10

static void start(Game *game) {
    *game = (Game){.world = world_with_floor(0)};
    game->lift = add_box(game->world, (fh_aabb){{-3, 0, -3}, {3, 0.2f, 3}}, (fh_collider_def){0});
    game->player = settled_character(game->world, (fh_vec3){0, 0.3f, 0});
}

/* Paces to and fro on the lift, with a jump now and then. */
static fh_character_input true_input(uint32_t tick) {
    return (fh_character_input){.walk = {tick / 30 % 2 ? -2.0f : 2.0f, 0, 0},
                                .jump_speed = tick % 100 == 50 ? 4.0f : 0.0f};
}

TEST(late_input_gives_the_same_game) {
    Game prompt, late;
    start(&prompt);
    start(&late);
    for (uint32_t tick = 0; tick < 320; tick++) {
        advance(&prompt, true_input(tick));
        advance(&late, (fh_character_input){0});
        if (tick >= DELAY)
            assert_true(correct(&late, tick - DELAY, true_input(tick - DELAY)));
    }
    assert_true(fh_character_hash(&prompt.player) != fh_character_hash(&late.player));
    for (uint32_t tick = late.tick - DELAY; tick < late.tick; tick++)
        assert_true(correct(&late, tick, true_input(tick)));

    assert_true(fh_character_hash(&prompt.player) == fh_character_hash(&late.player));
    assert_true(late.player.grounded && late.player.ground.collider == late.lift);
    assert_false(correct(&late, late.tick - HISTORY - 1, true_input(0)));
    fh_world_destroy(prompt.world);
    fh_world_destroy(late.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_input_gives_the_same_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
