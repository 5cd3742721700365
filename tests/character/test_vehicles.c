/* Riders: steady motion cannot be felt from inside. */
#include "stage/motion.h"

static const action idle;
static const dvec velocities[] = {{3, 0, 0}, {20, 0, 0}, {-80, 0, 0},
                                  {0, 8, 0}, {0, -8, 0}, {9, -3, 13}};

enum { SCRIPT_TICKS = 130 };

typedef action script(int tick);

/* Plays a script in a car with a crate in it, and keeps each tick's place aboard. */
static void record(stage *s, dvec velocity, double roof, dvec start, script *act, dvec *path) {
    begin(s, "at %g %g %g, roof %g", velocity.x, velocity.y, velocity.z, roof);
    vehicle car = add_car(s, dv(-5, 0, -1.5), dv(5, roof, 1.5));
    add_part(s, &car, dv(-2, -0.05, -1.5), dv(-1, 0.25, 1.5));
    board(s, start);
    car.velocity = velocity;
    travel_for(s, &car, idle, 0.1);
    for (int i = 0; i < SCRIPT_TICKS; i++) {
        travel(s, &car, act(i));
        path[i] = feet_aboard(s, &car);
    }
    expect(s, s->character.grounded);
}

/* Returns where the parked twin ends. */
static dvec compare_with_parked(stage *s, double roof, dvec start, script *act) {
    dvec parked[SCRIPT_TICKS], moving[SCRIPT_TICKS];
    record(s, dv(0, 0, 0), roof, start, act, parked);
    for (size_t v = 0; v < COUNT_OF(velocities); v++) {
        record(s, velocities[v], roof, start, act, moving);
        for (int i = 0; i < SCRIPT_TICKS; i++)
            expect_close(s, moving[i], parked[i], 0.02);
    }
    return parked[SCRIPT_TICKS - 1];
}

static action jump(int tick) {
    return (action){.jump_speed = tick == 0 ? 5 : 0};
}

static action jump_forward(int tick) {
    return (action){.walk = {tick < 30 ? 2 : 0, 0, 0}, .jump_speed = tick == 0 ? 5 : 0};
}

static action double_jump(int tick) {
    return (action){.jump_speed = tick == 0 || tick == 30 ? 5 : 0, .jump_in_air = true};
}

static action knocked_into_a_corner(int tick) {
    return (action){.impulse = tick == 0 ? dv(9, 4, 5) : dv(0, 0, 0)};
}

static action cross_the_crate(int tick) {
    return (action){.walk = {-3.1, 0, 1}, .crouch = tick > 60};
}

static void jump_by_the_rear_wall(stage *s) {
    const dvec start = {-4.68, 0.01, 0};
    const dvec end = compare_with_parked(s, 4, start, jump);
    expect_close(s, end, start, 0.002);
}

static void jump_into_the_front_wall(stage *s) {
    const dvec end = compare_with_parked(s, 4, dv(4, 0.01, 0), jump_forward);
    expect_close(s, end, dv(4.69, 0.01, 0), 0.002);
}

static void jump_into_the_ceiling(stage *s) {
    const dvec end = compare_with_parked(s, 2.2, dv(0, 0.01, 0), jump_forward);
    expect_close(s, end, dv(1, 0.01, 0), 0.002);
}

static void double_jump_in_a_car(stage *s) {
    FOR_EACH(roof, 6, 3.5) {
        const dvec end = compare_with_parked(s, roof, dv(0, 0.01, 0), double_jump);
        expect_close(s, end, dv(0, 0.01, 0), 0.002);
    }
}

static void knockback_in_a_car(stage *s) {
    const dvec end = compare_with_parked(s, 4, dv(2, 0.01, 0), knocked_into_a_corner);
    expect_close(s, end, dv(4.69, 0.01, 1.19), 0.002);
}

static void steps_and_walls_in_a_car(stage *s) {
    const dvec end = compare_with_parked(s, 4, dv(0, 0.01, 0), cross_the_crate);
    expect_close(s, end, dv(-4.69, 0.01, 1.19), 0.002);
}

static void double_jump_over_an_open_lift(stage *s) {
    FOR_EACH(speed, 0, 2, 5, -5, 30) {
        begin(s, "%g m/s", speed);
        vehicle lift = add_deck(s, 2);
        board(s, dv(0, 0.01, 0));
        lift.velocity = dv(0, speed, 0);
        travel_for(s, &lift, idle, 0.3);
        double peak = 0;
        for (int i = 0; i < SCRIPT_TICKS; i++) {
            travel(s, &lift, double_jump(i));
            peak = fmax(peak, feet_aboard(s, &lift).y - 0.01);
        }
        expect_near(s, peak, 2.548, 0.05);
        expect_on_floor(s, lift.position.y);
    }
}

static void walking_from_car_to_car(stage *s) {
    FOR_EACH(speed, 2, 80) {
        begin(s, "%g m/s", speed);
        vehicle train = {0};
        for (int i = 0; i < 4; i++)
            add_part(s, &train, dv(2 * i - 1, -0.2, -1), dv(2 * i + 0.95, 0, 1));
        board(s, dv(0, 0.01, 0));
        train.velocity = dv(speed, 0, speed / 2);
        for (int i = ticks_in(s, 2); i > 0; i--) {
            travel(s, &train, (action){.walk = {3, 0, 0}});
            expect_on_floor(s, 0);
            expect_close(s, feet_aboard(s, &train), dv(3 * s->time, 0.01, 0), 0.02);
            expect_below(s, dlength(s->momentum), 0.02);
        }
    }
}

/* In the air the rider keeps the speed that it left with, whatever the deck does next. */
static void deck_brakes_under_a_jumper(stage *s) {
    vehicle deck = add_deck(s, 20);
    board(s, dv(0, 0.01, 0));
    deck.velocity = dv(10, 0, 0);
    travel_for(s, &deck, idle, 0.5);
    travel(s, &deck, jump(0));
    FOR_EACH(speed, 4, 0, -6) {
        deck.velocity.x = speed;
        travel_for(s, &deck, idle, 0.2);
        expect_near(s, s->feet.x, 10 * s->time, 0.005);
        expect_near(s, s->momentum.x, 10, 0.01);
    }
}

static void jump_from_a_turntable(stage *s) {
    const fh_collider disc = add_sheet(s, 9, (fh_collider_def){0});
    board(s, dv(3, 0.01, 0));
    for (int i = 1; i <= 30; i++) {
        move_prop(s, disc, (transform){.axis = {0, -1, 0}, .angle = i * s->dt});
        tick(s, (action){.jump_speed = i == 30 ? 5 : 0});
    }
    const dvec tangent = heading(90 + 0.5 / radians(1), 3);
    expect_below(s, horizontal_length(dsub(s->momentum, tangent)), 0.06);
}

static void root_motion_rides(stage *s) {
    for (size_t v = 0; v < COUNT_OF(velocities); v++) {
        begin(s, "velocity %zu", v);
        vehicle car = add_car(s, dv(-5, 0, -1.5), dv(5, 4, 1.5));
        board(s, dv(0, 0.01, 0));
        car.velocity = velocities[v];
        for (int i = 1; i <= 60; i++) {
            drive(s, &car, s->dt);
            move(s, dv(0, 0, 0.03));
            expect(s, s->character.grounded);
            expect_close(s, feet_aboard(s, &car), dv(0, 0.01, fmin(0.03 * i, 1.19)), 0.003);
        }
        travel(s, &car, jump(0));
        expect_close(s, s->momentum, dadd(car.velocity, dv(0, 5, 0)), 0.2);
    }
}

static void root_motion_meets_a_move_once(stage *s) {
    vehicle deck = add_deck(s, 5);
    board(s, dv(0, 0.01, 0));
    deck.velocity = dv(12, 0, 0);
    for (int i = 0; i < 10; i++) {
        drive(s, &deck, s->dt);
        if (i % 2)
            tick_by(s, idle, s->dt / 3);
        move(s, dv(0, 0, 0));
        expect_close(s, feet_aboard(s, &deck), dv(0, 0.01, 0), 0.001);
        move(s, dv(0, 0, 0));
        tick(s, idle);
        expect_close(s, feet_aboard(s, &deck), dv(0, 0.01, 0), 0.001);
    }
}

static void root_motion_is_pushed(stage *s) {
    add_floor(s, 20);
    vehicle wall = {.velocity = {300, 0, 0}};
    add_part(s, &wall, dv(-1.02, 0, -3), dv(-1, 3, 3));
    board(s, dv(0, 0.01, 0));
    drive(s, &wall, s->dt);
    move(s, dv(-0.1, 0, 0));
    expect_near(s, s->feet.x, 4.31, 0.012);
}

static void stuck_rider_is_carried(stage *s) {
    for (size_t v = 0; v < COUNT_OF(velocities); v++) {
        begin(s, "velocity %zu", v);
        vehicle car = add_car(s, dv(-9, 0, -9), dv(9, 2, 9));
        board(s, dv(0, 0.01, 0));
        add_part(s, &car, dv(-9, 0, 0.25), dv(9, 2, 9));
        add_part(s, &car, dv(-9, 0, -9), dv(9, 2, -0.25));
        s->overlapping = true;
        car.velocity = velocities[v];
        for (int i = 0; i < 30; i++) {
            travel(s, &car, idle);
            expect(s, s->character.stuck);
            expect_close(s, feet_aboard(s, &car), dv(0, 0.01, 0), 0.1);
        }
    }
}

/* At its greatest roll the corridor is too narrow for an upright capsule. */
static void rolling_corridor(stage *s) {
    FOR_EACH(degrees, 0, 50, 90) {
        FOR_EACH(speed, 5, 30) {
            begin(s, "%g m/s on heading %g", speed, degrees);
            const vehicle ship = add_car(s, dv(-20, 0, -0.4), dv(20, 2.4, 0.4));
            board(s, dv(0, 0.01, 0));
            s->overlapping = true;
            for (int i = 1; i <= 235; i++) {
                const double t = i * s->dt;
                const transform where = {
                    heading(degrees, speed * t), {1, 0, 0}, radians(10) * sin(0.8 * t)};
                for (size_t p = 0; p < ship.part_count; p++)
                    move_prop(s, ship.parts[p], where);
                tick(s, idle);
                expect_close(s, untransform_point(where, s->feet), dv(0, 0, 0), 0.2);
            }
        }
    }
}

static void lost_platform_leaves_its_speed(stage *s) {
    for (size_t v = 0; v < COUNT_OF(velocities); v++) {
        for (int way = 0; way < 4; way++) {
            begin(s, "velocity %zu, way %d", v, way);
            s->def.filter.skip_layers = 2;
            vehicle plank = add_deck(s, 1);
            board(s, dv(0, 0.01, 0));
            plank.velocity = velocities[v];
            travel_for(s, &plank, idle, 0.2);
            if (way == 3)
                drive(s, &plank, s->dt);
            expect(s, way == 0   ? fh_world_set_enabled(s->world, plank.parts[0], false)
                      : way == 1 ? fh_world_set_layers(s->world, plank.parts[0], 2)
                                 : fh_world_remove(s->world, plank.parts[0]));
            idle_for(s, 0.1);
            expect(s, !s->character.grounded);
            expect_close(s, s->momentum, dadd(plank.velocity, dv(0, -0.981, 0)), 0.2);
            expect_below(s, horizontal_length(dsub(s->feet, dscale(plank.velocity, 0.3))), 0.01);
        }
    }
}

static void up_turns_with_the_deck(stage *s) {
    FOR_EACH(seconds, 10, 2) {
        FOR_EACH(x, 0, 3) {
            begin(s, "a roll in %g s, at x = %g", seconds, x);
            const fh_collider deck = add_sheet(s, 20, (fh_collider_def){0});
            board(s, dv(x, 0.01, 0));
            for (int i = ticks_in(s, seconds); i > 0; i--) {
                const transform roll = {.axis = {0, 0, 1},
                                        .angle = 2 * PI * (s->time + s->dt) / seconds};
                move_prop(s, deck, roll);
                s->def.gravity = narrow(transform_point(roll, dv(0, -9.81, 0)));
                apply_def(s);
                tick(s, idle);
                expect(s, s->character.grounded);
                expect_close(s, untransform_point(roll, s->feet), dv(x, 0.01, 0), 0.01);
            }
        }
    }
}

static dvec centre_of_sphere(const stage *s, double height) {
    return dmove(s->feet, s->up, height);
}

static void turn_up(stage *s, double degrees) {
    s->def.gravity = v3(0, 0, 0);
    s->def.up = v3(sin(radians(degrees)), cos(radians(degrees)), 0);
    apply_def(s);
    tick(s, idle);
}

static void up_turns_over_still_ground(stage *s) {
    add_floor(s, 20);
    stand(s, dv(1, 0.01, 0));
    FOR_EACH(degrees, 5, 30, -40, 0) {
        turn_up(s, degrees);
        expect(s, s->character.grounded);
        expect_close(s, centre_of_sphere(s, 0.3), dv(1, 0.31, 0), 0.005);
    }
    turn_up(s, 90);
    expect_close(s, centre_of_sphere(s, 0.9), dv(1, 0.91, 0), 0.005);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(jump_by_the_rear_wall, SOLIDS),
        SCENE(jump_into_the_front_wall, SOLIDS),
        SCENE(jump_into_the_ceiling, SOLIDS),
        SCENE(double_jump_in_a_car, SOLIDS),
        SCENE(knockback_in_a_car, SOLIDS),
        SCENE(steps_and_walls_in_a_car, SOLIDS),
        SCENE(double_jump_over_an_open_lift, ALL_FORMS),
        SCENE(walking_from_car_to_car, SOLIDS),
        SCENE(deck_brakes_under_a_jumper, ALL_FORMS),
        SCENE(jump_from_a_turntable, ALL_FORMS),
        SCENE(root_motion_rides, SOLIDS),
        SCENE(root_motion_meets_a_move_once, SOLIDS),
        SCENE(root_motion_is_pushed, SOLIDS),
        SCENE(stuck_rider_is_carried, BOXES),
        SCENE(rolling_corridor, SOLIDS),
        SCENE(lost_platform_leaves_its_speed, SOLIDS),
        SCENE(up_turns_with_the_deck, ALL_FORMS),
        SCENE(up_turns_over_still_ground, ALL_FORMS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
