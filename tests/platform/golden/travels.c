/* A character that is saved, loaded and shifted all along its way. Every platform that prints the
 * same hash has written the same bytes, and so has loaded the others'. */
#include "sections.h"

enum { TRAVEL_TICKS = 200 };

static void pass_through_save(digest *sum, fh_character *traveller, const fh_world *world) {
    uint8_t bytes[FH_CHARACTER_SAVE_SIZE];
    const size_t size = fh_character_save(traveller, world, bytes, sizeof bytes);
    for (size_t i = 0; i < size; i++)
        digest_word(sum, bytes[i]);
    fh_error error;
    require(fh_character_load(traveller, world, bytes, size, &error), &error);
    digest_long(sum, fh_character_hash(traveller));
}

void hash_travels(digest *sum, scene *setup) {
    fh_error error;
    fh_world *world = fh_world_create(&(fh_world_def){.up = setup->up}, &error);
    require(world, &error);
    const fh_aabb deck = {to_vector(setup, (tick_vector){-FIELD, -METRE, -FIELD}),
                          to_vector(setup, (tick_vector){FIELD, 0, FIELD})};
    tick_vector at = {0, 0, 0};
    const fh_collider_def def = {.pose.position = to_point(setup, at), .id = UINT64_MAX / 251};
    const fh_collider raft = fh_world_add_box(world, deck, &def, &error);
    require(raft, &error);
    const fh_character_def person = fh_character_scaled_def(to_length(setup, METRE), setup->up);
    fh_character traveller;
    require(fh_character_init(&traveller, &person, def.pose.position, &error), &error);

    for (int tick = 0; tick < TRAVEL_TICKS; tick++) {
        at.x += METRE / 7;
        const fh_pose pose = {.position = to_point(setup, at)};
        digest_word(sum, fh_world_move(world, raft, pose, 0.0167f));
        const tick_vector heading = draw_near(setup, (tick_vector){0, 0, 0}, 4 * METRE);
        const fh_character_input input = {.walk = to_vector(setup, heading),
                                          .jump_speed =
                                              tick % 80 == 20 ? to_length(setup, 3 * METRE) : 0,
                                          .anchor = tick % 80 > 70 ? raft : 0};
        digest_word(sum, fh_character_step(&traveller, world, &input, 0.0167f, NULL));
        if (tick % 30 == 29) {
            const fh_vec3 offset = to_vector(setup, (tick_vector){-at.x, 0, 0});
            require(fh_world_shift(world, offset, &error), &error);
            digest_word(sum, fh_character_shift(&traveller, offset));
            at.x = 0;
        }
        pass_through_save(sum, &traveller, world);
        digest_hit(sum, traveller.grounded, &traveller.ground);
    }
    fh_world_destroy(world);
}
