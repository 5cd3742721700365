/* Colliders that are put somewhere with no travel, and rolling a world back. */
#include "stage/motion.h"

static const action idle;
static const dvec origin = {0, 0.01, 0};

static void teleport_sweeps_nothing(stage *s) {
    for (int way = 0; way < 3; way++) {
        begin(s, "way %d", way);
        add_floor(s, 20);
        const fh_collider wall = add_prop(s, dv(-2.1, 0, -3), dv(-2, 3, 3), (fh_collider_def){0});
        stand(s, origin);
        if (way == 2)
            move_prop(s, wall, shifted(dv(3, 0, 0)));
        if (way == 0)
            move_prop_in(s, wall, shifted(dv(5, 0, 0)), 0);
        else
            teleport_prop(s, wall, shifted(dv(5, 0, 0)));
        expect_still_for(s, idle, 0.1);
    }
}

static void teleport_into_a_character_gives_no_speed(stage *s) {
    add_floor(s, 20);
    const fh_collider wall = add_prop(s, dv(-9, 0, -3), dv(-5, 3, 3), (fh_collider_def){0});
    board(s, origin);
    teleport_prop(s, wall, shifted(dv(4.9, 0, 0)));
    s->overlapping = true;
    for (int i = 0; i < 10; i++) {
        tick(s, idle);
        expect_below(s, dlength(s->momentum), 1e-3);
    }
    expect_near(s, s->feet.x, 0.21, 0.012);
}

static void riders_come_along(stage *s) {
    const transform places[] = {{{0.05, 0, 0}, {0, 1, 0}, 0},
                                {{300, 40, -90}, {0, 1, 0}, 0},
                                {{0, -30, 0}, {0, 1, 0}, 0},
                                {{7, 1, 0}, {0, 1, 0}, 3}};
    for (size_t p = 0; p < COUNT_OF(places); p++) {
        FOR_EACH(jump_speed, 0, 5) {
            begin(s, "place %zu, jump at %g", p, jump_speed);
            const vehicle car = add_car(s, dv(-2, 0, -1), dv(2, 4, 1));
            board(s, dv(1.6, 0.01, 0.6));
            for (size_t i = 0; i < car.part_count; i++)
                teleport_prop(s, car.parts[i], places[p]);
            tick(s, (action){.jump_speed = jump_speed});
            expect_close(s, s->momentum, dv(0, jump_speed, 0), 0.2);
            expect_below(s, dlength(s->velocity), jump_speed + 0.01);
            expect_below(s, dlength(ground_velocity(s)), 1e-3);
            fly(s, idle);
            expect_close(s, untransform_point(places[p], s->feet), dv(1.6, 0.01, 0.6), 0.002);
        }
    }
}

static void still_wall_stops_a_teleported_rider(stage *s) {
    FOR_EACH(distance, 3, 100) {
        begin(s, "%g m", distance);
        add_box(s, dv(2, -9, -9), dv(2.02, 9, 9));
        vehicle deck = add_deck(s, 5);
        board(s, origin);
        place_vehicle(s, &deck, dv(distance, 0, 0));
        tick(s, idle);
        expect_near(s, s->feet.x, 1.69, 0.003);
        expect(s, s->character.grounded == (distance < 5));
        expect_below(s, horizontal_length(s->momentum), 1e-3);
    }
}

/* A train on an endless track is put back 50 m, every so often. */
static void looping_car(stage *s) {
    FOR_EACH(jump_speed, 0, 5) {
        FOR_EACH(moves_first, 0, 1) {
            begin(s, "jump at %g, move before the teleport %g", jump_speed, moves_first);
            vehicle car = add_car(s, dv(-0.4, 0, -1), dv(0.4, 4, 1));
            board(s, origin);
            car.velocity = dv(30, 0, 0);
            for (int i = 0; i < 90; i++) {
                if (moves_first > 0)
                    drive(s, &car, s->dt);
                if (i % 20 == 19)
                    place_vehicle(s, &car, dsub(car.position, dv(50, 0, 0)));
                if (moves_first == 0)
                    drive(s, &car, s->dt);
                tick(s, (action){.jump_speed = i == 5 ? jump_speed : 0});
                expect_below(s, horizontal_length(feet_aboard(s, &car)), 0.1);
                expect_below(s, horizontal_length(s->momentum), 30.01);
            }
            expect_on_floor(s, 0);
        }
    }
}

/* One who has jumped clear of a platform is no longer its rider. */
static void teleport_leaves_a_former_rider(stage *s) {
    vehicle deck = add_deck(s, 1);
    board(s, origin);
    tick(s, (action){.jump_speed = 5});
    walk_for(s, dv(8, 0, 0), 0.5);
    place_vehicle(s, &deck, dv(0, 0, 40));
    tick(s, idle);
    expect_below(s, horizontal_length(s->moved), 1e-3);
}

static void move_starts_from_the_teleport(stage *s) {
    vehicle deck = add_deck(s, 2);
    board(s, origin);
    place_vehicle(s, &deck, dv(40, 0, 0));
    deck.velocity = dv(0, 0, 3);
    travel(s, &deck, (action){.jump_speed = 5});
    expect_below(s, horizontal_length(feet_aboard(s, &deck)), 0.002);
    expect_close(s, s->momentum, dv(0, 5, 3), 0.2);
}

static void teleported_character_forgets_its_vehicle(stage *s) {
    add_box(s, dv(-9, -1, 10), dv(9, 0, 30));
    vehicle deck = add_deck(s, 2);
    board(s, origin);
    deck.velocity = dv(20, 0, 0);
    travel_for(s, &deck, idle, 0.2);
    teleport(s, dv(0, 1, 20));
    travel_for(s, &deck, (action){.jump_speed = 1, .jump_in_air = true}, 0.1);
    travel_for(s, &deck, idle, 1);
    expect_close(s, s->feet, dv(0, 0.01, 20), 0.002);
}

/* ---- Rollback -------------------------------------------------------------------------------- */

enum { PLAYERS = 3, GAME_TICKS = 150 };

/* Players with bodies in a car that speeds up and turns, and a paddle that sweeps through it. */
typedef struct game {
    stage players[PLAYERS];
    vehicle car;
    fh_collider paddle;
    int steps_per_tick;
} game;

static void pose_game(stage *s, const game *g, int tick, double seconds) {
    const double t = tick / 60.0;
    const transform car = {{4 * t * t, sin(t), t}, {0, 1, 0}, 0.4 * t};
    for (size_t i = 0; i < g->car.part_count; i++)
        move_prop_in(s, g->car.parts[i], car, seconds);
    move_prop_in(s, g->paddle, (transform){car.position, {0, 1, 0}, 3 * t}, seconds);
}

static uint64_t play_tick(stage *s, game *g, int tick) {
    pose_game(s, g, tick, s->dt);
    uint64_t hash = 0;
    for (int step = 0; step < g->steps_per_tick; step++) {
        for (int p = 0; p < PLAYERS; p++) {
            const action what = {.walk = heading(120 * p + 2 * tick, 3),
                                 .jump_speed = (tick + 17 * p) % 50 == 0 ? 3 : 0};
            tick_by(&g->players[p], what, s->dt / g->steps_per_tick);
            hash = hash * 31 + fh_character_hash(&g->players[p].character);
        }
        for (int p = 0; p < PLAYERS; p++)
            update_body(&g->players[p]);
    }
    return hash;
}

static void start_game(stage *s, game *g, int steps_per_tick) {
    g->steps_per_tick = steps_per_tick;
    g->car = add_car(s, dv(-3, 0, -3), dv(3, 3, 3));
    g->paddle = add_prop(s, dv(-1.5, 0.2, -0.02), dv(1.5, 2, 0.02), (fh_collider_def){0});
    s->overlapping = true;
    for (int p = 0; p < PLAYERS; p++) {
        g->players[p] = add_companion(s, dv(p - 1, 0.01, 1));
        add_body(&g->players[p]);
        update_body(&g->players[p]);
    }
}

static void replay_gives_the_same_bits(stage *s) {
    FOR_EACH(steps, 1, 2) {
        begin(s, "%g steps a tick", steps);
        game g;
        start_game(s, &g, (int)steps);
        enum { DEPTH = 10 };
        for (int first = 0; first < GAME_TICKS; first += DEPTH) {
            const game saved = g;
            uint64_t hashes[DEPTH];
            for (int i = 0; i < DEPTH; i++)
                hashes[i] = play_tick(s, &g, first + 1 + i);
            pose_game(s, &g, first, 0);
            g = saved;
            for (int p = 0; p < PLAYERS; p++)
                update_body(&g.players[p]);
            for (int i = 0; i < DEPTH; i++)
                expect(&g.players[0], play_tick(s, &g, first + 1 + i) == hashes[i]);
        }
    }
}

/* Gives later colliders other handles, and the world a longer count of moves. Returns a collider
 * that is far from the game. */
static fh_collider begin_with_a_history(stage *s) {
    begin(s, "with a history");
    const fh_collider gone = add_prop(s, dv(0, 0, 0), dv(1, 1, 1), (fh_collider_def){0});
    const fh_collider distant = add_prop(s, dv(0, 90, 0), dv(1, 91, 1), (fh_collider_def){0});
    for (int i = 0; i < 100; i++)
        move_prop(s, gone, shifted(dv(i, 0, 0)));
    expect(s, fh_world_remove(s->world, gone));
    return distant;
}

static void history_changes_no_step(stage *s) {
    dvec feet[GAME_TICKS][PLAYERS];
    game g;
    start_game(s, &g, 1);
    for (int i = 0; i < GAME_TICKS; i++) {
        play_tick(s, &g, i + 1);
        for (int p = 0; p < PLAYERS; p++)
            feet[i][p] = g.players[p].feet;
    }
    const fh_collider distant = begin_with_a_history(s);
    start_game(s, &g, 1);
    for (int i = 0; i < GAME_TICKS; i++) {
        move_prop(s, distant, shifted(dv(i, 0, 0)));
        play_tick(s, &g, i + 1);
        for (int p = 0; p < PLAYERS; p++)
            expect_close(&g.players[p], g.players[p].feet, feet[i][p], 0);
    }
}

static void history_changes_no_hash(stage *s) {
    uint64_t hashes[GAME_TICKS];
    game g;
    start_game(s, &g, 1);
    for (int i = 0; i < GAME_TICKS; i++)
        hashes[i] = play_tick(s, &g, i + 1);
    const fh_collider distant = begin_with_a_history(s);
    start_game(s, &g, 1);
    for (int i = 0; i < GAME_TICKS; i++) {
        move_prop(s, distant, shifted(dv(i, 0, 0)));
        expect(&g.players[0], play_tick(s, &g, i + 1) == hashes[i]);
    }
}

/* The deck runs, stops, is teleported, and runs again. Returns whether this tick changed it. */
static bool shuttle(stage *s, vehicle *deck, int tick) {
    if (tick == 27)
        place_vehicle(s, deck, dv(-5, 1, 0));
    else if (tick < 15 || tick > 36)
        drive(s, deck, s->dt);
    else
        return false;
    return true;
}

static uint64_t play_shuttle(stage *s, vehicle *deck, int first, bool *changed) {
    for (int i = first; i < first + 6; i++) {
        *changed |= shuttle(s, deck, i);
        tick(s, (action){.walk = {0, 0, 0.5}, .jump_speed = i % 22 == 2 ? 1.5 : 0});
    }
    return fh_character_hash(&s->character);
}

static void rollback_teleports_only_what_has_moved(stage *s) {
    for (int first = 0; first < 45; first++) {
        begin(s, "from tick %d", first);
        vehicle deck = add_deck(s, 9);
        board(s, origin);
        deck.velocity = dv(7, 1, 0);
        for (int i = 0; i < first; i++) {
            shuttle(s, &deck, i);
            tick(s, (action){.jump_speed = i % 22 == 2 ? 1.5 : 0});
        }
        const fh_character saved = s->character;
        const dvec position = deck.position;
        bool changed = false;
        const uint64_t hash = play_shuttle(s, &deck, first, &changed);
        if (changed)
            place_vehicle(s, &deck, position);
        s->character = saved;
        expect(s, play_shuttle(s, &deck, first, &changed) == hash);
    }
}

static void teleport_between_shorter_steps(stage *s) {
    FOR_EACH(pause, 0, 1) {
        begin(s, "pause %g", pause);
        vehicle car = add_car(s, dv(-0.4, 0, -1), dv(0.4, 4, 1));
        board(s, origin);
        s->overlapping = true;
        car.velocity = dv(30, 0, 0);
        drive(s, &car, 3 * s->dt);
        tick(s, idle);
        place_vehicle(s, &car, dv(-40, 0, 7));
        if (pause > 0)
            tick_by(s, idle, 0);
        tick(s, idle);
        expect_close(s, feet_aboard(s, &car), origin, 0.002);
        expect_still_for(s, idle, 0.1);
    }
}

/* A correction from the network comes before every move. */
static void corrected_vehicle(stage *s) {
    vehicle car = add_car(s, dv(-0.4, 0, -1), dv(0.4, 4, 1));
    board(s, origin);
    car.velocity = dv(30, 0, 0);
    for (int i = 0; i < 80; i++) {
        place_vehicle(s, &car, dadd(car.position, dv(0.2 * sin(i), 0.05 * cos(i), 0.01)));
        travel(s, &car, (action){.jump_speed = i == 5 ? 5 : 0});
        expect_below(s, horizontal_length(feet_aboard(s, &car)), 0.005);
        if (i == 35)
            expect_near(s, feet_aboard(s, &car).y, 1.284, 0.05);
    }
    expect_on_floor(s, car.position.y);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(teleport_sweeps_nothing, SOLIDS),
        SCENE(teleport_into_a_character_gives_no_speed, SOLIDS),
        SCENE(riders_come_along, SOLIDS),
        SCENE(still_wall_stops_a_teleported_rider, ALL_FORMS),
        SCENE(looping_car, SOLIDS),
        SCENE(teleport_leaves_a_former_rider, SOLIDS),
        SCENE(move_starts_from_the_teleport, ALL_FORMS),
        SCENE(teleported_character_forgets_its_vehicle, SOLIDS),
        SCENE(replay_gives_the_same_bits, SOLIDS),
        SCENE(history_changes_no_step, SOLIDS),
        SCENE(history_changes_no_hash, SOLIDS),
        SCENE(rollback_teleports_only_what_has_moved, SOLIDS),
        SCENE(teleport_between_shorter_steps, SOLIDS),
        SCENE(corrected_vehicle, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
