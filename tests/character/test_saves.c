/* Saving and loading characters: that they go on alike, and what is refused. */
#include "support/check.h"
#include "support/checksum.h"
#include "support/railway.h"

#include <string.h>

typedef struct save {
    uint8_t bytes[FH_CHARACTER_SAVE_SIZE];
    size_t size;
} save;

static save save_of(const fh_character *character, const fh_world *world) {
    save made = {.size = 0};
    made.size = fh_character_save(character, world, made.bytes, sizeof made.bytes);
    assert_between((double)made.size, 1, FH_CHARACTER_SAVE_SIZE);
    return made;
}

static railway reload(const railway *game) {
    railway loaded = railway_open((railway){
        .offset = game->offset, .speed = game->speed, .tick = game->tick, .scrambled = true});
    for (int i = 0; i < RAILWAY_PEOPLE; i++) {
        const save saved = save_of(&game->people[i], game->world);
        assert_that(
            fh_character_load(&loaded.people[i], loaded.world, saved.bytes, saved.size, NULL));
        assert_that(fh_character_update_body(&loaded.people[i], loaded.world));
    }
    return loaded;
}

static void assert_same_people(const railway *game, const railway *twin) {
    for (int i = 0; i < RAILWAY_PEOPLE; i++) {
        check_context("tick %d, person %d", game->tick, i);
        assert_that(fh_character_hash(&game->people[i]) == fh_character_hash(&twin->people[i]));
        const save own = save_of(&game->people[i], game->world);
        const save other = save_of(&twin->people[i], twin->world);
        assert_that(own.size == other.size && memcmp(own.bytes, other.bytes, own.size) == 0);
    }
}

/* One twin is loaded anew at every tick, and so never has a past. Another is left to run. */
TEST(characters_saved_at_any_tick_go_on_bit_for_bit) {
    railway game = railway_open((railway){.offset = {3000, 0, 0}, .speed = 7.3});
    railway lasting = reload(&game);
    int in_air = 0, sliding = 0, riding = 0, crouched = 0, at_wall = 0, on_ledge = 0;
    for (int tick = 0; tick < 520; tick++) {
        if (tick % 110 == 60) {
            railway_shift(&game, v3(-1000, 0, 0));
            for (int i = 0; i < RAILWAY_PEOPLE; i++) {
                assert_that(fh_character_update_body(&game.people[i], game.world));
            }
            fh_world_destroy(lasting.world);
            lasting = reload(&game);
        }
        railway fresh = reload(&game);
        assert_same_people(&game, &fresh);
        railway_play(&game);
        railway_play(&fresh);
        railway_play(&lasting);
        assert_same_people(&game, &fresh);
        assert_same_people(&game, &lasting);
        fh_world_destroy(fresh.world);
        for (int i = 0; i < RAILWAY_PEOPLE; i++) {
            const fh_character *person = &game.people[i];
            in_air += !person->grounded;
            sliding += person->sliding;
            riding += person->ground.material == RAILWAY_FLOOR;
            on_ledge += person->ground.material == RAILWAY_LEDGE;
            crouched += person->crouched;
            at_wall += person->hit_wall;
        }
    }
    check_context("%d %d %d %d %d %d", in_air, sliding, riding, crouched, at_wall, on_ledge);
    assert_that(in_air && sliding && riding && crouched && at_wall && on_ledge);
    fh_world_destroy(game.world);
    fh_world_destroy(lasting.world);
}

static railway played_game(int ticks) {
    railway game = railway_open((railway){.speed = 8});
    while (game.tick < ticks) {
        railway_play(&game);
    }
    return game;
}

TEST(a_character_whose_carrier_is_gone_stays_and_finds_its_ground) {
    railway game = played_game(100);
    const save saved = save_of(&game.people[0], game.world);
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider floor =
        fh_world_add_box(world, (fh_aabb){{-99, 0, -9}, {99, 1, 9}}, NULL, NULL);
    fh_character_def def = fh_character_default_def();
    def.braking = 3;
    fh_character loaded;
    assert_that(fh_character_init(&loaded, &def, v3(0, 0, 0), NULL));
    assert_that(fh_character_load(&loaded, world, saved.bytes, saved.size, NULL));
    assert_vec_near(loaded.position, widen(game.people[0].position), 0);
    assert_that(loaded.def.braking == 3 && loaded.ground.collider == 0);
    assert_that(fh_character_step(&loaded, world, NULL, RAILWAY_DT, NULL));
    assert_that(loaded.grounded && loaded.ground.collider == floor);
    assert_that(fh_character_load(&loaded, NULL, saved.bytes, saved.size, NULL));
    fh_world_destroy(world);
    fh_world_destroy(game.world);
}

TEST(saving_writes_nothing_that_does_not_fit) {
    fh_character character;
    assert_that(fh_character_init(&character, NULL, v3(1, 2, 3), NULL));
    const save saved = save_of(&character, NULL);
    uint8_t bytes[1 + FH_CHARACTER_SAVE_SIZE] = {0};
    const uint8_t zeros[sizeof bytes] = {0};
    assert_int_equal(fh_character_save(&character, NULL, NULL, 0), saved.size);
    assert_int_equal(fh_character_save(&character, NULL, bytes, saved.size - 1), saved.size);
    assert_int_equal(fh_character_save(NULL, NULL, bytes, sizeof bytes), 0);
    assert_memory_equal(bytes, zeros, sizeof bytes);
    assert_int_equal(fh_character_save(&character, NULL, bytes + 1, saved.size), saved.size);
    assert_true(fh_character_load(&character, NULL, bytes + 1, saved.size, NULL));
}

static void assert_refused(railway *game, const save *bad, const char *cause) {
    fh_character before;
    memcpy(&before, &game->people[1], sizeof before);
    fh_error error;
    assert_that(!fh_character_load(&game->people[1], game->world, bad->bytes, bad->size, &error));
    assert_error(error, FH_ERROR_FORMAT, cause);
    assert_memory_equal(&before, &game->people[1], sizeof before);
}

TEST(cut_damaged_foreign_and_newer_bytes_are_refused) {
    railway game = played_game(100);
    const save good = save_of(&game.people[0], game.world);
    for (size_t at = 0; at < good.size; at++) {
        save bad = good;
        bad.size = at;
        assert_refused(&game, &bad, "cut short");
        repair_save(bad.bytes, bad.size);
        assert_refused(&game, &bad, at < 24 ? "cut short" : "size");
        bad = good;
        bad.bytes[at] ^= 0x10;
        assert_refused(&game, &bad, at < 4 ? "magic" : at < 16 ? "save" : "checksum");
    }

    /* The offsets are those of docs/formats.md. */
    const uint32_t nan = 0x7fc00000, two = 0x40000000, huge = 0x7f000000, minus_one = 0xbf800000;
    const struct {
        size_t offset, width;
        uint32_t value;
        const char *cause;
    } changes[] = {{4, 2, 1, "of a mesh"},
                   {6, 2, 2, "newer"},
                   {16, 2, 3, "flags"},
                   {16, 2, 0x2001, "flags"},
                   {20, 4, huge, "position"},
                   {32, 4, two, "remainder"},
                   {44, 4, nan, "velocity"},
                   {56, 4, nan, "momentum"},
                   {68, 4, two, "up"},
                   {80, 4, minus_one, "axis length"},
                   {92, 4, huge, "carrier's pose"},
                   {116, 4, nan, "carrier's pose"},
                   {120, 4, nan, "frame velocity"},
                   {132, 4, nan, "former distance"},
                   {144, 4, nan, "ground"},
                   {160, 4, 0, "ground"},
                   {168, 4, two, "ground"},
                   {184, 4, 0, "support"},
                   {192, 4, nan, "ground velocity"},
                   {212, 4, nan, "ground"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        check_context("offset %zu", changes[i].offset);
        save bad = good;
        put_little_endian(bad.bytes + changes[i].offset, changes[i].width, changes[i].value);
        repair_save(bad.bytes, bad.size);
        assert_refused(&game, &bad, changes[i].cause);
    }
    fh_world_destroy(game.world);
}

TEST(loading_needs_a_started_character_and_bytes) {
    fh_character character, unstarted = {.grounded = false};
    assert_that(fh_character_init(&character, NULL, v3(1, 2, 3), NULL));
    const save saved = save_of(&character, NULL);
    fh_error error;
    assert_false(fh_character_load(NULL, NULL, saved.bytes, saved.size, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "character is NULL");
    assert_false(fh_character_load(&unstarted, NULL, saved.bytes, saved.size, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "radius");
    assert_false(fh_character_load(&character, NULL, NULL, saved.size, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "bytes is NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_saved_at_any_tick_go_on_bit_for_bit),
        cmocka_unit_test(a_character_whose_carrier_is_gone_stays_and_finds_its_ground),
        cmocka_unit_test(saving_writes_nothing_that_does_not_fit),
        cmocka_unit_test(cut_damaged_foreign_and_newer_bytes_are_refused),
        cmocka_unit_test(loading_needs_a_started_character_and_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
