#include "support/railway.h"

#include "support/check.h"

static const fh_aabb shapes[RAILWAY_FIRST_BODY] = {
    [RAILWAY_GROUND] = {{-500, -1, -50}, {500, 0, 50}},
    [RAILWAY_FLOOR] = {{-10, 0.5f, -2}, {10, 1, 2}},
    [RAILWAY_FRONT_WALL] = {{4, 1, -2}, {4.25f, 4, 2}},
    [RAILWAY_REAR_WALL] = {{-4.25f, 1, -2}, {-4, 4, 2}},
    [RAILWAY_LADDER] = {{3, 1, -2}, {4, 4, 2}},
    [RAILWAY_TURNTABLE] = {{-3, 0, -3}, {3, 0.25f, 3}},
    [RAILWAY_LEDGE] = {{-6, 0.75f, 20}, {6, 1, 26}},
    [RAILWAY_BANK] = {{-6, -6, -3}, {6, 0, 3}}};

static fh_pose pose_of(const railway *game, uint64_t id) {
    const double time = fmin(game->tick, RAILWAY_LAST_MOVE) * (double)RAILWAY_DT;
    fh_pose pose = {.position = narrow(game->offset)};
    if (id >= RAILWAY_FLOOR && id <= RAILWAY_LADDER) {
        pose.position = narrow(dadd(game->offset, dv(game->speed * time, 0, 0)));
    } else if (id == RAILWAY_TURNTABLE) {
        pose = (fh_pose){narrow(dadd(game->offset, dv(0, 0, 20))), {0, (float)time, 0, 4}};
    } else if (id == RAILWAY_BANK) {
        pose = (fh_pose){narrow(dadd(game->offset, dv(0, 2, -20))), {0, 0, 0.6f, 1}};
    }
    return pose;
}

static void add_collider(railway *game, uint64_t id) {
    fh_collider_def def = {.id = id, .material = (uint16_t)id};
    if (id < RAILWAY_FIRST_BODY) {
        def.pose = pose_of(game, id);
        def.sensor = id == RAILWAY_LADDER;
        def.one_way = id == RAILWAY_LEDGE;
        assert_that(fh_world_add_box(game->world, shapes[id], &def, NULL) != 0);
        return;
    }
    static const dvec starts[RAILWAY_PEOPLE] = {
        {0, 1.01, 0}, {2, 1.01, 0.25}, {-2, 1.01, -0.25}, {1, 0.26, 19}, {1, 4.5, -20}};
    const uint64_t index = id - RAILWAY_FIRST_BODY;
    fh_character *person = &game->people[index];
    assert_that(fh_character_init(person, NULL, narrow(dadd(game->offset, starts[index])), NULL));
    person->def.body = fh_world_add_capsule(game->world, fh_character_capsule(person), &def, NULL);
    assert_that(fh_character_update_body(person, game->world));
}

railway railway_open(railway game) {
    const uint64_t count = RAILWAY_FIRST_BODY + RAILWAY_PEOPLE - 1;
    game.world = fh_world_create(NULL, NULL);
    for (int i = 0; game.scrambled && i < 3; i++) {
        const fh_collider passing = fh_world_add_box(game.world, shapes[RAILWAY_BANK], NULL, NULL);
        assert_that(fh_world_move(game.world, passing, pose_of(&game, RAILWAY_BANK), 1));
        assert_that(fh_world_remove(game.world, passing));
    }
    for (uint64_t i = 0; i < count; i++) {
        add_collider(&game, game.scrambled ? count - i : 1 + i);
    }
    return game;
}

void railway_move(railway *game, int ticks) {
    game->tick += ticks;
    if (game->tick > RAILWAY_LAST_MOVE) {
        return;
    }
    for (uint64_t id = RAILWAY_FLOOR; id <= RAILWAY_TURNTABLE; id++) {
        assert_that(fh_world_move(game->world, fh_world_find(game->world, id), pose_of(game, id),
                                  (float)ticks * RAILWAY_DT));
    }
}

static fh_character_input input_of(const railway *game, int person) {
    const int phase = (game->tick + 50 * person) % 256;
    const float pace = (phase < 128) == (person % 2 == 0) ? 3.0f : -3.0f;
    fh_character_input input = {.walk = {pace, 0, 0},
                                .jump_speed = phase == 100 && person != 0 ? 5.0f : 0.0f,
                                .crouch = phase > 220};
    if (person == 1 && phase > 160 && phase < 200) {
        input.anchor = fh_world_find(game->world, RAILWAY_LADDER);
        input.floating = true;
        input.walk = v3(0, 1, 0);
    } else if (person == 3) {
        input.walk = v3(0, 0, game->tick < 64 ? 2 : 0);
        input.jump_speed = game->tick == 10 ? 5.0f : 0.0f;
        input.drop_through = game->tick == 120;
    } else if (person == 4) {
        input.walk = v3(1, 0, 0); /* into the bank */
    }
    return input;
}

void railway_play(railway *game) {
    railway_move(game, 1);
    for (int i = 0; i < RAILWAY_PEOPLE; i++) {
        const fh_character_input input = input_of(game, i);
        assert_that(fh_character_step(&game->people[i], game->world, &input, RAILWAY_DT, NULL));
    }
    for (int i = 0; i < RAILWAY_PEOPLE; i++) {
        assert_that(fh_character_update_body(&game->people[i], game->world));
    }
}

void railway_shift(railway *game, fh_vec3 offset) {
    game->offset = dadd(game->offset, widen(offset));
    assert_that(fh_world_shift(game->world, offset, NULL));
    for (int i = 0; i < RAILWAY_PEOPLE; i++) {
        assert_that(fh_character_shift(&game->people[i], offset));
    }
}

dvec railway_relative(const railway *game, uint64_t id, fh_vec3 point) {
    fh_collider_def def;
    assert_that(fh_world_describe(game->world, fh_world_find(game->world, id), &def));
    return dsub(widen(point), widen(def.pose.position));
}
