/* Several motions at once: movers inside vehicles, vehicles that turn, and changes of vehicle. */
#include "stage/motion.h"

static const action idle;
static const dvec origin = {0, 0.01, 0};

static void pose_vehicle(stage *s, const vehicle *v, transform where, double seconds) {
    for (size_t i = 0; i < v->part_count; i++)
        move_prop_in(s, v->parts[i], where, seconds);
}

static void mover_inside_a_vehicle(stage *s) {
    FOR_EACH(speed, 80, -80, -100) {
        FOR_EACH(jump_speed, 0, 5) {
            FOR_EACH(push, 4, 100) {
                begin(s, "at %g m/s, jump at %g, pushed at %g", speed, jump_speed, push);
                vehicle deck = add_deck(s, 60), wall = {0};
                add_part(s, &wall, dv(-1.02, 0, -3), dv(-1, 5, 3));
                board(s, origin);
                deck.velocity = dv(speed, 0, 0);
                wall.velocity = dv(speed + push, 0, 0);
                for (int i = 0; i < 25; i++) {
                    drive(s, &wall, s->dt);
                    travel(s, &deck, (action){.jump_speed = i == 0 ? jump_speed : 0});
                    expect_near(s, feet_aboard(s, &deck).x, fmax(0, push * s->time - 0.69), 0.012);
                }
            }
        }
    }
}

static void still_beam_sweeps_a_roof(stage *s) {
    FOR_EACH(speed, 10, 300) {
        FOR_EACH(jump_speed, 0, 3) {
            begin(s, "%g m/s, jump at %g", speed, jump_speed);
            add_capsule(s, dv(4, 1.2, -9), dv(4, 1.2, 9), 0.01);
            vehicle roof = add_deck(s, 400);
            board(s, origin);
            roof.velocity = dv(speed, 0, 0);
            for (int i = 0; i < 60; i++) {
                travel(s, &roof, (action){.jump_speed = i == 0 ? jump_speed : 0});
                expect_below(s, s->feet.x, 3.692);
                expect_between(s, s->feet.y, -0.001, 0.5);
            }
        }
    }
}

static void landing_on_a_passing_deck(stage *s) {
    FOR_EACH(speed, 3, 40) {
        begin(s, "%g m/s", speed);
        vehicle deck = add_deck(s, 100);
        deck.velocity = dv(speed, 0, 0);
        s->carried = true;
        spawn(s, dv(0, 1, 0));
        while (!s->character.grounded) {
            travel(s, &deck, idle);
            expect_between(s, s->feet.x, -0.001, speed * s->dt);
        }
        expect_between(s, s->momentum.x, -speed - 0.01, -0.85 * speed);
        travel_for(s, &deck, idle, 2);
        expect_near(s, s->velocity.x, speed, 0.01);
        expect_near(s, feet_aboard(s, &deck).x, -speed * (0.449 + 0.125), 2 * speed * s->dt);
    }
}

/* Only the difference between the two trains counts. */
static dvec change_trains(stage *s, double speed, double jump_speed) {
    begin(s, "%g m/s, jump at %g", speed, jump_speed);
    vehicle near_train = {0}, far_train = {0};
    add_part(s, &near_train, dv(-20, -1, -2), dv(20, 0, 1));
    add_part(s, &far_train, dv(-20, -1, 1.02), dv(20, 0, 9));
    board(s, origin);
    near_train.velocity = dv(speed, 0, 0);
    far_train.velocity = dv(speed + 3, 0, 0);
    for (int i = 0; i < 90; i++) {
        drive(s, &far_train, s->dt);
        travel(s, &near_train,
               (action){.walk = {0, 0, 3.1}, .jump_speed = i == 3 ? jump_speed : 0});
    }
    expect(s, s->character.grounded && s->character.ground.collider == far_train.parts[0]);
    return feet_aboard(s, &far_train);
}

static void changing_trains(stage *s) {
    FOR_EACH(jump_speed, 0, 4) {
        const dvec parked = change_trains(s, 0, jump_speed);
        FOR_EACH(speed, -3, 16, -80) {
            const dvec moving = change_trains(s, speed, jump_speed);
            expect_close(s, moving, parked, 0.05);
        }
    }
}

/* The car runs round a circle, or spins on the spot, while its rider jumps and runs at the walls.
 */
static void turning_car_holds_its_rider(stage *s) {
    FOR_EACH(radius, 0, 40) {
        FOR_EACH(spin, 0.5, 2, 12) {
            FOR_EACH(rate, 4, 60) {
                begin(s, "radius %g, %g rad/s, %g Hz", radius, spin, rate);
                s->dt = 1 / rate;
                const vehicle car = add_car(s, dv(-3, 0, -1), dv(3, 2.5, 1));
                board(s, dv(2, 0.01, 0));
                s->overlapping = true;
                for (int i = 1; i <= 50; i++) {
                    transform where = {.axis = {0, 1, 0}, .angle = spin * i * s->dt};
                    where.position =
                        dsub(transform_point(where, dv(0, 0, radius)), dv(0, 0, radius));
                    pose_vehicle(s, &car, where, s->dt);
                    tick(s, (action){.walk = heading(9 * i, 4), .jump_speed = 4});
                    const dvec feet = untransform_point(where, s->feet);
                    expect_between(s, feet.x, -2.71, 2.71);
                    expect_between(s, feet.y, -0.01, 0.71);
                    expect_between(s, feet.z, -0.71, 0.71);
                }
            }
        }
    }
}

static void jolting_car_holds_its_rider(stage *s) {
    const dvec jolts[] = {{60, 0, 0}, {0, 30, 0}, {0, -30, 0}, {200, 40, -90}};
    for (size_t j = 0; j < COUNT_OF(jolts); j++) {
        FOR_EACH(period, 1, 7) {
            begin(s, "jolt %zu, reversed every %g ticks", j, period);
            vehicle car = add_car(s, dv(-3, 0, -1), dv(3, 2.5, 1));
            board(s, origin);
            for (int i = 0; i < 60; i++) {
                car.velocity = dscale(jolts[j], i / (int)period % 2 ? -1 : 1);
                travel(s, &car, (action){.jump_speed = 4});
                const dvec feet = feet_aboard(s, &car);
                expect_between(s, feet.x, -2.702, 2.702);
                expect_between(s, feet.y, -0.002, 0.702);
                expect_between(s, feet.z, -0.702, 0.702);
            }
        }
    }
}

static void turntable_at_any_rates(stage *s) {
    FOR_EACH(moves, 1, 3, 8, 15) {
        FOR_EACH(steps, 1, 4) {
            begin(s, "%g moves, then %g steps", moves, steps);
            const vehicle disc = add_car(s, dv(-3, 0, -0.35), dv(3, 2.5, 0.35));
            board(s, dv(2.6, 0.01, 0));
            s->overlapping = true;
            transform turn = {.axis = {0, 1, 0}};
            for (int round = 0; round < 4; round++) {
                for (int i = 0; i < (int)moves; i++) {
                    turn.angle += 2 / moves;
                    pose_vehicle(s, &disc, turn, 0.25 / moves);
                }
                for (int i = 0; i < (int)steps; i++)
                    tick_by(s, idle, 0.25 / steps);
                expect_close(s, untransform_point(turn, s->feet), dv(2.6, 0.01, 0), 0.01);
            }
        }
    }
}

static void wall_pushes_up_stairs_and_slopes(stage *s) {
    FOR_EACH(is_ramp, 0, 1) {
        FOR_EACH(speed, 2, 30) {
            begin(s, "ramp %g, at %g m/s", is_ramp, speed);
            add_floor(s, 40);
            const dvec ramp[] = {{0, 0, 0}, {2, 1, 0}, {30, 1, 0}};
            if (is_ramp > 0)
                add_profile(s, ramp, COUNT_OF(ramp), 3);
            else
                add_stairs(s, 5, 0.2, 0.4, 3);
            vehicle wall = {.velocity = {speed, 0, 0}};
            add_part(s, &wall, dv(-2.02, -1, -3), dv(-2, 9, 3));
            board(s, dv(-1, 0.01, 0));
            while (wall.position.x < 6) {
                travel(s, &wall, idle);
                expect_above(s, feet_aboard(s, &wall).x, -1.702);
            }
            expect_above(s, s->feet.y, 1);
        }
    }
}

static void wall_pushes_along_a_slanted_one(stage *s) {
    FOR_EACH(degrees, 20, 45, 70) {
        FOR_EACH(speed, 3, 100) {
            begin(s, "%g degrees, at %g m/s", degrees, speed);
            add_floor(s, 200);
            add_wall(s, dv(0, 0, 0), heading(degrees, 90), 3);
            vehicle wall = {.velocity = {speed, 0, 0}};
            add_part(s, &wall, dv(-2.02, 0, -90), dv(-2, 3, 90));
            board(s, dv(-1, 0.01, 2));
            while (wall.position.x < 10) {
                travel(s, &wall, idle);
                expect_above(s, feet_aboard(s, &wall).x, -1.702);
                expect_above(s, ddot(s->feet, heading(degrees + 90, 1)), 0.298);
            }
        }
    }
}

static void trapdoor_swings_up(stage *s) {
    FOR_EACH(one_way, 0, 1) {
        FOR_EACH(ticks, 1, 5, 40) {
            begin(s, "one-way %g, in %g ticks", one_way, ticks);
            const fh_collider flap = add_sheet(s, 9, (fh_collider_def){.one_way = one_way > 0});
            spawn(s, dv(4, 1, 0));
            s->carried = s->overlapping = true;
            tick(s, idle);
            for (int i = 1; i <= (int)ticks; i++) {
                const transform tilt = {.axis = {0, 0, 1}, .angle = 0.6 * i / ticks};
                move_prop(s, flap, tilt);
                tick(s, idle);
                expect_above(s, untransform_point(tilt, dadd(s->feet, dv(0, 0.3, 0))).y, 0.298);
            }
        }
    }
}

/* On the way down, the floor takes the rider off the lift. */
static void lift_passes_a_one_way_floor(stage *s) {
    FOR_EACH(speed, 1, 20, 200) {
        begin(s, "%g m/s", speed);
        add_prop(s, dv(-2, 1.9, -2), dv(2, 2, 2), (fh_collider_def){.one_way = true});
        vehicle lift = add_deck(s, 2);
        board(s, origin);
        s->overlapping = true;
        lift.velocity = dv(0, speed, 0);
        while (lift.position.y < 3) {
            travel(s, &lift, idle);
            expect_on_floor(s, lift.position.y);
        }
        lift.velocity = dv(0, -speed, 0);
        while (lift.position.y > -1)
            travel(s, &lift, idle);
        idle_for(s, 0.1);
        expect_on_floor(s, 2);
    }
}

static void many_movers_at_once(stage *s) {
    enum { SLATS = 48 };
    add_floor(s, 200);
    fh_collider slats[SLATS];
    for (int i = 0; i < SLATS; i++)
        slats[i] =
            add_prop(s, dv(-1.02 - 0.01 * i, 0, -3), dv(-1 - 0.01 * i, 3, 3), (fh_collider_def){0});
    board(s, origin);
    for (int i = 0; i < SLATS; i++)
        move_prop(s, slats[i], shifted(dv(2 + 0.1 * i, 0, 0)));
    tick(s, idle);
    expect_near(s, s->feet.x, 1.31 + 0.09 * (SLATS - 1), 0.012);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(mover_inside_a_vehicle, SOLIDS),
        SCENE(still_beam_sweeps_a_roof, SOLIDS),
        SCENE(landing_on_a_passing_deck, ALL_FORMS),
        SCENE(changing_trains, SOLIDS),
        SCENE(turning_car_holds_its_rider, SOLIDS),
        SCENE(jolting_car_holds_its_rider, SOLIDS),
        SCENE(turntable_at_any_rates, SOLIDS),
        SCENE(wall_pushes_up_stairs_and_slopes, SOLIDS),
        SCENE(wall_pushes_along_a_slanted_one, SOLIDS),
        SCENE(trapdoor_swings_up, ALL_FORMS),
        SCENE(lift_passes_a_one_way_floor, SOLIDS),
        SCENE(many_movers_at_once, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
