/* Moves and steps that come at different rates. */
#include "stage/motion.h"
#include "support/ledger.h"

static const action idle;
static const dvec origin = {0, 0.01, 0};

/* A floor, and a 2 cm wall whose front is at x = 0, with the character standing at x. */
static vehicle face_a_wall(stage *s, double x) {
    add_floor(s, 200);
    vehicle wall = {0};
    add_part(s, &wall, dv(-0.02, 0, -3), dv(0, 3, 3));
    board(s, dv(x, 0.01, 0));
    return wall;
}

static void queries_see_a_move_at_once(stage *s) {
    const vehicle wall = face_a_wall(s, 20);
    move_prop_in(s, wall.parts[0], shifted(dv(5, 0, 0)), 10);
    fh_hit hit;
    expect(s, fh_world_raycast(s->world, world_point(s, dv(-1, 1, 0)), world_vector(s, dv(1, 0, 0)),
                               FLT_MAX, NULL, &hit));
    expect_near(s, scene_point(s, hit.point).x, 4.98, 1e-4);
}

static void a_move_is_met_once(stage *s) {
    vehicle deck = add_deck(s, 3);
    board(s, origin);
    deck.velocity = dv(30, 6, 0);
    travel(s, &deck, idle);
    expect_close(s, feet_aboard(s, &deck), origin, 0.001);
    expect_still_for(s, idle, 0.2);
    expect_below(s, dlength(ground_velocity(s)), 1e-4);
    tick(s, (action){.jump_speed = 5});
    expect_below(s, horizontal_length(s->momentum), 1e-3);
}

static void hitch(stage *s) {
    FOR_EACH(moves, 1, 3, 8) {
        FOR_EACH(speed, 8, 100) {
            begin(s, "%g moves at %g m/s", moves, speed);
            vehicle wall = face_a_wall(s, 0.5);
            wall.velocity.x = speed;
            for (int i = 0; i < (int)moves; i++)
                drive(s, &wall, 0.25 / moves);
            tick_by(s, idle, 0.25);
            expect_near(s, feet_aboard(s, &wall).x, 0.31, 0.012);
            expect_below(s, dlength(s->momentum), 1.01 * speed);
        }
    }
}

/* Of 15 moves of 1 m, the first 7 count as teleports. */
static void hitch_meets_the_latest_eight_moves(stage *s) {
    FOR_EACH(x, 3.5, 6.5, 7.5, 14.5) {
        begin(s, "at %g", x);
        vehicle wall = face_a_wall(s, x);
        wall.velocity.x = 60;
        for (int i = 0; i < 15; i++)
            drive(s, &wall, s->dt);
        tick_by(s, idle, 0.25);
        expect_near(s, s->feet.x, x < 7 ? x : 15.31, 0.012);
    }
}

static void hitch_in_a_car(stage *s) {
    FOR_EACH(moves, 1, 8, 15, 40) {
        FOR_EACH(jump_speed, 0, 5) {
            begin(s, "%g moves, jump at %g", moves, jump_speed);
            vehicle car = add_car(s, dv(-0.5, 0, -2), dv(3, 4, 2));
            board(s, origin);
            car.velocity = dv(30, 0, 4);
            travel_for(s, &car, idle, 0.1);
            travel(s, &car, (action){.jump_speed = jump_speed});
            for (int i = 0; i < (int)moves; i++)
                drive(s, &car, 0.25 / moves);
            tick_by(s, idle, 0.25);
            expect_below(s, horizontal_length(feet_aboard(s, &car)), 0.01);
            travel_for(s, &car, idle, 1);
            expect_close(s, feet_aboard(s, &car), origin, 0.01);
        }
    }
}

/* The wall's path is kept, and not only its ends. */
static void longer_step_follows_each_move(stage *s) {
    const vehicle there_and_back = face_a_wall(s, 1);
    move_prop(s, there_and_back.parts[0], shifted(dv(3, 0, 0)));
    move_prop(s, there_and_back.parts[0], shifted(dv(0, 0, 0)));
    tick_by(s, idle, 2 * s->dt);
    expect_above(s, s->feet.x, 3.298);

    begin(s, "round the character");
    const vehicle detour = face_a_wall(s, 1);
    move_prop(s, detour.parts[0], shifted(dv(0, 0, 5)));
    move_prop(s, detour.parts[0], shifted(dv(3, 0, 5)));
    move_prop(s, detour.parts[0], shifted(dv(3, 0, 0)));
    tick_by(s, idle, 3 * s->dt);
    expect_close(s, s->feet, dv(1, 0.01, 0), 0.001);
}

static void longer_step_stops_at_a_teleport(stage *s) {
    FOR_EACH(x, 1, 4, 7) {
        begin(s, "at %g", x);
        const vehicle wall = face_a_wall(s, x);
        move_prop(s, wall.parts[0], shifted(dv(2, 0, 0)));
        teleport_prop(s, wall.parts[0], shifted(dv(6, 0, 0)));
        move_prop(s, wall.parts[0], shifted(dv(8, 0, 0)));
        tick_by(s, idle, 2 * s->dt);
        if (x < 6)
            expect_near(s, s->feet.x, x, 0.001);
        else
            expect_above(s, s->feet.x, 8.298);
    }
}

static void shorter_steps_share_a_move(stage *s) {
    FOR_EACH(steps, 2, 3, 7, 50) {
        begin(s, "%g steps", steps);
        vehicle deck = add_deck(s, 9);
        board(s, origin);
        deck.velocity = dv(5, 0, 0);
        s->overlapping = true;
        for (int t = 0; t < 3; t++) {
            drive(s, &deck, 0.1);
            for (int i = 0; i < (int)steps; i++) {
                tick_by(s, idle, 0.1 / steps);
                expect_near(s, s->feet.x, 5 * s->time, 0.001);
                expect_close(s, ground_velocity(s), deck.velocity, 0.01);
            }
        }
        tick(s, idle);
        expect_below(s, dlength(ground_velocity(s)), 1e-4);
    }
}

static void shorter_steps_share_a_push(stage *s) {
    vehicle wall = face_a_wall(s, 1);
    wall.velocity.x = 20;
    s->overlapping = true;
    drive(s, &wall, 0.2);
    for (int i = 0; i < 12; i++) {
        tick(s, idle);
        expect_near(s, s->feet.x, fmax(1, 20 * s->time + 0.31), 0.012);
    }
}

/* As a game's loop does: the vehicle is moved whenever its clock is behind the next step's. */
static void step_at_own_rate(stage *s, vehicle *v, double move_dt, double *clock, action what) {
    while (*clock < s->time + s->dt / 2) {
        drive(s, v, move_dt);
        *clock += move_dt;
    }
    tick(s, what);
}

static void jump_at_any_rates(stage *s) {
    const double rates[][2] = {{60, 120}, {60, 144}, {50, 60}, {60, 50},
                               {144, 60}, {120, 30}, {20, 73}};
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        for (int phase = 0; phase < 4; phase++) {
            begin(s, "moves at %g Hz, steps at %g, phase %d", rates[r][0], rates[r][1], phase);
            s->dt = 1 / rates[r][1];
            vehicle deck = add_deck(s, 9);
            board(s, origin);
            s->overlapping = true;
            deck.velocity = dv(5, 0, 0);
            double clock = 0;
            for (int i = 0; i < ticks_in(s, 1.5); i++) {
                const bool jumps = i == 10 + phase;
                step_at_own_rate(s, &deck, 1 / rates[r][0], &clock,
                                 (action){.jump_speed = jumps ? 5 : 0});
                if (jumps)
                    expect_near(s, s->momentum.x, 5, 0.01);
            }
            move(s, dv(0, 0, 0));
            expect_close(s, feet_aboard(s, &deck), origin, 0.1);
        }
    }
}

static void closed_car_at_any_rates(stage *s) {
    const double rates[][2] = {{60, 120}, {60, 144}, {50, 60}, {60, 50}, {144, 60}, {20, 73}};
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        FOR_EACH(speed, 30, -30) {
            begin(s, "moves at %g Hz, steps at %g, %g m/s", rates[r][0], rates[r][1], speed);
            s->dt = 1 / rates[r][1];
            vehicle car = add_car(s, dv(-0.4, 0, -2), dv(3, 4, 2));
            board(s, origin);
            s->overlapping = true;
            car.velocity = dv(speed, 0, 0);
            double clock = 0;
            for (int i = 0; i < ticks_in(s, 1.5); i++)
                step_at_own_rate(s, &car, 1 / rates[r][0], &clock,
                                 (action){.jump_speed = i == 11 ? 5 : 0});
            move(s, dv(0, 0, 0));
            expect_close(s, feet_aboard(s, &car), origin, 0.05);
        }
    }
}

static void wall_at_any_rates(stage *s) {
    FOR_EACH(move_rate, 20, 50, 144) {
        FOR_EACH(step_rate, 30, 60, 165) {
            begin(s, "moves at %g Hz, steps at %g", move_rate, step_rate);
            s->dt = 1 / step_rate;
            vehicle wall = face_a_wall(s, 3);
            s->overlapping = true;
            wall.velocity.x = 100;
            double clock = 0;
            while (s->time < 0.3) {
                step_at_own_rate(s, &wall, 1 / move_rate, &clock, idle);
                expect_below(s, dlength(s->momentum), 101);
            }
            move(s, dv(0, 0, 0));
            expect_above(s, feet_aboard(s, &wall).x, 0.298);
        }
    }
}

static void later_move_ends_a_shared_one(stage *s) {
    vehicle wall = face_a_wall(s, 1);
    const fh_collider other = add_prop(s, dv(0, 0, 20), dv(1, 1, 21), (fh_collider_def){0});
    s->overlapping = true;
    wall.velocity.x = 4;
    drive(s, &wall, 1);
    tick(s, idle);
    expect_near(s, s->feet.x, 1, 0.001);
    move_prop(s, other, shifted(dv(0.1, 0, 0)));
    tick(s, idle);
    expect_near(s, s->feet.x, 4.31, 0.012);
    expect_below(s, dlength(s->momentum), 4.01);
}

static void slow_carrier_beside_faster_movers(stage *s) {
    for (int jump_in = 0; jump_in < 6; jump_in++) {
        begin(s, "jump in step %d", jump_in);
        vehicle car = add_car(s, dv(-0.4, 0, -2), dv(3, 4, 2));
        const fh_collider fan = add_prop(s, dv(0, 0, 20), dv(1, 1, 21), (fh_collider_def){0});
        board(s, origin);
        s->overlapping = true;
        car.velocity = dv(10, 0, 0);
        for (int i = 0; i < 90; i++) {
            if (i % 6 == 0)
                drive(s, &car, 6 * s->dt);
            move_prop(s, fan, shifted(dv(0, sin(i), 0)));
            tick(s, (action){.jump_speed = i == 12 + jump_in ? 5 : 0});
            const dvec velocity = s->character.grounded ? ground_velocity(s) : s->momentum;
            expect_near(s, velocity.x, 10, 0.01);
        }
        expect_close(s, feet_aboard(s, &car), origin, 0.05);
    }
}

static void step_of_no_time_meets_no_move(stage *s) {
    vehicle wall = face_a_wall(s, 1);
    wall.velocity.x = 180;
    drive(s, &wall, s->dt);
    tick_by(s, idle, 0);
    expect_close(s, s->feet, dv(1, 0.01, 0), 0.001);
    expect_below(s, dlength(s->momentum), 1e-4);
    tick(s, idle);
    expect_near(s, s->feet.x, 3.31, 0.012);
}

static void pause_aboard(stage *s) {
    FOR_EACH(jump_speed, 0, 5) {
        begin(s, "jump at %g", jump_speed);
        vehicle car = add_car(s, dv(-0.4, 0, -2), dv(0.4, 4, 2));
        board(s, origin);
        s->overlapping = true;
        car.velocity = dv(40, 3, 0);
        for (int i = 0; i < 80; i++) {
            drive(s, &car, s->dt);
            tick_by(s, idle, 0);
            tick(s, (action){.jump_speed = i == 5 ? jump_speed : 0});
            tick_by(s, idle, 0);
            expect_below(s, horizontal_length(feet_aboard(s, &car)), 0.005);
        }
        expect_on_floor(s, car.position.y);
    }
}

static void first_step_meets_no_move(stage *s) {
    FOR_EACH(teleports, 0, 1) {
        FOR_EACH(moves_first, 0, 1) {
            begin(s, "teleports %g, after the move %g", teleports, moves_first);
            vehicle wall = face_a_wall(s, 1);
            wall.velocity.x = 180;
            if (moves_first > 0)
                drive(s, &wall, s->dt);
            (teleports > 0 ? teleport : spawn)(s, dv(1, 0.01, 0));
            if (moves_first == 0)
                drive(s, &wall, s->dt);
            for (int i = 0; i < 4; i++)
                tick_by(s, idle, s->dt / 3);
            expect_close(s, s->feet, dv(1, 0.01, 0), 0.002);
            wall.velocity.x = -240;
            travel(s, &wall, idle);
            expect_near(s, s->feet.x, -1.33, 0.012);
        }
    }
}

/* The second world has the same handles as the first, and has seen more moves or fewer. */
static void first_step_in_another_world_meets_no_move(stage *s) {
    FOR_EACH(earlier_moves, 0, 20) {
        begin(s, "first world");
        const vehicle first = face_a_wall(s, 1);
        for (int i = 0; i < (int)earlier_moves; i++)
            move_prop(s, first.parts[0], shifted(dv(-i, 0, 0)));
        tick(s, idle);
        const fh_character traveller = s->character;

        begin(s, "after %g moves in the first world", earlier_moves);
        vehicle wall = face_a_wall(s, 1);
        s->character = traveller;
        wall.velocity.x = 180;
        travel(s, &wall, idle);
        expect_close(s, s->feet, dv(1, 0.01, 0), 0.002);
        wall.velocity.x = -240;
        travel(s, &wall, idle);
        expect_near(s, s->feet.x, -1.33, 0.012);
    }
}

static void refused_moves_change_nothing(stage *s) {
    vehicle deck = add_deck(s, 3);
    board(s, origin);
    deck.velocity = dv(6, 0, 0);
    drive(s, &deck, s->dt);
    const fh_pose away = world_pose(s, shifted(dv(0, 0, 2)));
    FOR_EACH(dt, -1, -1e-30, NAN, INFINITY)
    expect(s, !fh_world_move(s->world, deck.parts[0], away, (float)dt));
    const fh_pose bad[] = {{.position.x = NAN}, {.position.y = 1e30F}, {.rotation.w = INFINITY}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect(s, !fh_world_move(s->world, deck.parts[0], bad[i], 1));
        expect(s, !fh_world_teleport(s->world, deck.parts[0], bad[i]));
    }
    expect(s, !fh_world_move(s->world, 0, away, 1) && !fh_world_teleport(s->world, 0, away));
    tick(s, idle);
    expect_close(s, feet_aboard(s, &deck), origin, 0.001);
    expect_close(s, ground_velocity(s), deck.velocity, 0.01);
}

static void extreme_durations_stay_finite(stage *s) {
    FOR_EACH(seconds, 1e-44, 1e-30, 1e-9, 1e30) {
        begin(s, "%g s", seconds);
        const vehicle wall = face_a_wall(s, 1);
        s->overlapping = true;
        move_prop_in(s, wall.parts[0], (transform){{3, 0, 0}, {0, 1, 0}, 0.1}, seconds);
        for (int i = 0; i < 3; i++)
            tick(s, (action){.jump_speed = 5});
        expect_above(s, s->feet.x, 0.999);
    }
}

static void only_the_first_move_allocates(stage *s) {
    static ledger account;
    account = (ledger){0};
    fh_world_destroy(s->world);
    const fh_world_def def = {.up = s->convention->up, .allocator = ledger_allocator(&account)};
    s->world = fh_world_create(&def, NULL);
    vehicle deck = add_deck(s, 3);
    board(s, origin);
    add_body(s);
    account.failing_request = account.requests + 1;
    const bool moved =
        fh_world_move(s->world, deck.parts[0], world_pose(s, shifted(dv(1, 0, 0))), (float)s->dt);
    expect(s, moved == (account.refusals == 0));
    tick(s, idle);
    expect_near(s, s->feet.x, moved ? 1 : 0, 0.001);
    deck.velocity = dv(50, 0, 0);
    travel(s, &deck, idle);
    const size_t requests = account.requests;
    for (int i = 0; i < 40; i++) {
        if (i == 20)
            place_vehicle(s, &deck, dv(0, 0, 0));
        travel(s, &deck, idle);
        update_body(s);
    }
    expect(s, account.requests == requests);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(queries_see_a_move_at_once, SOLIDS),
        SCENE(a_move_is_met_once, ALL_FORMS),
        SCENE(hitch, SOLIDS),
        SCENE(hitch_meets_the_latest_eight_moves, SOLIDS),
        SCENE(hitch_in_a_car, SOLIDS),
        SCENE(longer_step_follows_each_move, SOLIDS),
        SCENE(longer_step_stops_at_a_teleport, SOLIDS),
        SCENE(shorter_steps_share_a_move, SOLIDS),
        SCENE(shorter_steps_share_a_push, SOLIDS),
        SCENE(jump_at_any_rates, SOLIDS),
        SCENE(closed_car_at_any_rates, SOLIDS),
        SCENE(wall_at_any_rates, SOLIDS),
        SCENE(later_move_ends_a_shared_one, SOLIDS),
        SCENE(slow_carrier_beside_faster_movers, SOLIDS),
        SCENE(step_of_no_time_meets_no_move, SOLIDS),
        SCENE(pause_aboard, SOLIDS),
        SCENE(first_step_meets_no_move, SOLIDS),
        SCENE(first_step_in_another_world_meets_no_move, SOLIDS),
        SCENE(refused_moves_change_nothing, BOXES),
        SCENE(extreme_durations_stay_finite, BOXES),
        SCENE(only_the_first_move_allocates, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
