/* A character's save is altered, and its checksum repaired. Either it is refused and nothing
 * changes, or the character can be shifted, stepped, saved and loaded, and stays finite. */
#include "fuzz/reader.h"
#include "support/check.h"
#include "support/checksum.h"
#include "support/railway.h"

#include <string.h>

/* Overwrites bytes, or whole floats, which all lie at multiples of 4. */
static size_t alter(reader *in, uint8_t *bytes, size_t size) {
    static const float extremes[] = {0,     -1,     1, FLT_MIN / 4, 1e6f, -FH_MAX_COORDINATE,
                                     1e30f, FLT_MAX};
    for (uint32_t left = 1 + read_below(in, 6); left > 0; left--) {
        const uint8_t how = read_byte(in);
        const uint32_t at = read_below(in, FH_CHARACTER_SAVE_SIZE);
        if (how < 96) {
            bytes[how < 32 ? 16 + at % 4 : at] = read_byte(in); /* a third go to the flags */
        } else if (how < 254) {
            const float number = how < 176 ? read_number(in) : extremes[how % COUNT_OF(extremes)];
            uint32_t bits;
            memcpy(&bits, &number, sizeof bits);
            put_little_endian(bytes + at / 4 * 4, 4, bits);
        } else {
            size = at;
        }
    }
    repair_save(bytes, size);
    return size;
}

static void play_on(reader *in, railway *game, fh_character *person) {
    for (int tick = 0; tick < 4; tick++) {
        const uint8_t options = read_byte(in);
        const fh_character_input input = {
            .walk = read_vector(in),
            .jump_speed = options & 1 ? 4.0f : 0.0f,
            .crouch = options & 2,
            .anchor = options & 4 ? fh_world_find(game->world, options >> 4) : 0,
            .floating = options & 8};
        railway_move(game, 1);
        if (options >> 4 == 15) {
            fh_character_shift(person, read_vector(in));
        }
        fh_character_update_body(person, game->world);
        const bool stepped = options >> 4 == 14
                                 ? fh_character_move(person, game->world, input.walk, NULL)
                                 : fh_character_step(person, game->world, &input, RAILWAY_DT, NULL);
        assert_that(stepped || !isfinite(dlength(widen(input.walk))));

        /* Loading checks that every number is finite, and every direction of unit length. */
        uint8_t bytes[FH_CHARACTER_SAVE_SIZE];
        const size_t size = fh_character_save(person, game->world, bytes, sizeof bytes);
        fh_character copy = *person;
        fh_error error;
        const bool loads = fh_character_load(&copy, game->world, bytes, size, &error);
        check_context("%s", error.message);
        assert_that(loads);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reader in = reader_of(bytes, size);
    railway game = railway_open((railway){.speed = 8});
    for (uint32_t left = read_below(&in, 8); left > 0; left--) {
        railway_play(&game);
    }
    fh_character *person = &game.people[read_below(&in, RAILWAY_PEOPLE)];
    uint8_t save[FH_CHARACTER_SAVE_SIZE] = {0};
    const size_t saved = alter(&in, save, fh_character_save(person, game.world, save, sizeof save));

    fh_character before;
    memcpy(&before, person, sizeof before);
    fh_error error;
    if (fh_character_load(person, game.world, save, saved, &error)) {
        play_on(&in, &game, person);
    } else {
        assert_error(error, FH_ERROR_FORMAT, "save");
        assert_memory_equal(&before, person, sizeof before);
    }
    fh_world_destroy(game.world);
    return 0;
}
