/* Colliders that move into a character: however thin or fast, they push it and never pass. */
#include "stage/motion.h"

static const action idle;

/* A sheet stood on edge at x, so that its top faces +X for a side of 1, and -X for -1. */
static transform upright_at(double x, double side) {
    return (transform){{x, 0, 0}, {0, 0, -1}, side * PI / 2};
}

/* Drives the wall from 2 m behind the character to 30 m past its start. */
static void expect_swept_along(stage *s, fh_collider wall, double side, double speed) {
    for (double x = -2; x < 30;) {
        x += speed * s->dt;
        move_prop(s, wall, upright_at(x, side));
        tick(s, idle);
        expect_between(s, s->feet.x, x + 0.298, fmax(0, x + 0.33) + 0.01);
        expect_below(s, dlength(s->momentum), speed * 1.01);
        expect_near(s, s->feet.z, 0, 0.01);
        expect_on_floor(s, 0);
    }
}

static void thin_wall(stage *s) {
    FOR_EACH(speed, 10, 100, 3000) {
        FOR_EACH(rate, 30, 144) {
            FOR_EACH(side, 1, -1) {
                begin(s, "%g m/s at %g Hz, side %g", speed, rate, side);
                s->dt = 1 / rate;
                add_floor(s, 200);
                const fh_collider wall = add_sheet(s, 5, (fh_collider_def){0});
                teleport_prop(s, wall, upright_at(-2, side));
                board(s, dv(0, 0.01, 0));
                expect_swept_along(s, wall, side, speed);
            }
        }
    }
}

/* A capsule that is no body pushes in full, whether or not the character has a body. */
static void thin_capsule(stage *s) {
    const dvec ends[][2] = {{{0, 1, -5}, {0, 1, 5}}, {{0, 0.5, -5}, {0, 0.5, 5}}};
    for (size_t e = 0; e < COUNT_OF(ends); e++) {
        FOR_EACH(speed, 7, 100, 3000) {
            FOR_EACH(has_body, 0, 1) {
                begin(s, "bar %zu at %g m/s, body %g", e, speed, has_body);
                s->dt = 1.0 / 30;
                add_floor(s, 200);
                const fh_collider bar = add_capsule(s, ends[e][0], ends[e][1], 0.01);
                board(s, dv(2, 0.01, 0));
                if (has_body > 0)
                    add_body(s);
                for (double x = 0; x < 14;) {
                    x += speed * s->dt;
                    move_prop(s, bar, shifted(dv(x, 0, 0)));
                    tick(s, idle);
                    if (has_body > 0)
                        update_body(s);
                    expect_near(s, s->feet.x, fmax(2, x + 0.32), 0.012);
                }
            }
        }
    }
}

static void car_meets_a_bystander(stage *s) {
    FOR_EACH(speed, 10, 40, 200) {
        FOR_EACH(walk, 0, -6, 3) {
            begin(s, "%g m/s, walking at %g", speed, walk);
            s->dt = 1.0 / 30;
            add_floor(s, 200);
            vehicle car = {.velocity = {speed, 0, 0}};
            add_part(s, &car, dv(-4, 0.2, -1), dv(0, 1.5, 1));
            board(s, dv(3, 0.01, 0));
            while (car.position.x < 30) {
                travel(s, &car, (action){.walk = {walk, 0, 0}});
                expect_above(s, feet_aboard(s, &car).x, 0.298);
            }
            expect_below(s, feet_aboard(s, &car).x, 0.32 + fmax(walk, 0) * s->dt);
        }
    }
}

/* With no gravity nothing brakes, so the character keeps what the wall gave it. */
static void slanted_wall_gives_its_normal_speed(stage *s) {
    FOR_EACH(degrees, 0, 20, 60) {
        FOR_EACH(speed, 5, 100) {
            begin(s, "%g degrees at %g m/s", degrees, speed);
            s->def.gravity = v3(0, 0, 0);
            s->def.up = v3(0, 1, 0);
            const fh_collider wall =
                add_prop(s, dv(-0.02, -5, -40), dv(0, 5, 40), (fh_collider_def){0});
            transform where = {{-2, 0, 0}, {0, -1, 0}, radians(degrees)};
            teleport_prop(s, wall, where);
            spawn(s, dv(0, 0, 0));
            tick(s, idle);
            while (where.position.x < 6) {
                where.position.x += speed * s->dt;
                move_prop(s, wall, where);
                tick(s, idle);
                expect_above(s, untransform_point(where, s->feet).x, 0.298);
            }
            expect_close(s, s->momentum, heading(degrees, speed * cos(radians(degrees))),
                         0.01 * speed);
        }
    }
}

static void near_miss_is_not_felt(stage *s) {
    FOR_EACH(speed, 5, 100, 3000) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        vehicle train = {.velocity = {speed, 0, 0}};
        add_part(s, &train, dv(-6, 0, 0.33), dv(-2, 3, 2));
        add_part(s, &train, dv(-6, 1.84, -2), dv(-2, 3, 2));
        board(s, dv(0, 0.01, 0));
        while (train.position.x < 10) {
            travel(s, &train, idle);
            expect_close(s, s->feet, dv(0, 0.01, 0), 0.001);
        }
    }
}

static void receding_wall_does_not_pull(stage *s) {
    add_floor(s, 20);
    vehicle wall = {.velocity = {-50, 0, 0}};
    add_part(s, &wall, dv(-0.33, 0, -2), dv(-0.31, 3, 2));
    board(s, dv(0, 0.01, 0));
    travel_for(s, &wall, idle, 0.1);
    expect_close(s, s->feet, dv(0, 0.01, 0), 0.001);
}

/* The door lies along +X from its hinge, and swings toward +Z. */
static void expect_ahead_of_the_door(stage *s, transform door, double length) {
    const dvec feet = untransform_point(door, s->feet);
    if (horizontal_length(feet) < length)
        expect_above(s, feet.z, 0.298);
    expect_on_floor(s, 0);
}

static void swinging_door(stage *s) {
    FOR_EACH(ticks, 1, 2, 7, 60) {
        FOR_EACH(reach, 0.6, 1.5, 2.5) {
            begin(s, "a quarter turn in %g ticks, %g from the hinge", ticks, reach);
            add_floor(s, 200);
            const fh_collider door =
                add_prop(s, dv(0, 0, -0.02), dv(6, 3, 0), (fh_collider_def){0});
            board(s, dadd(heading(40, reach), dv(0, 0.01, 0)));
            for (int i = 1; i <= (int)ticks; i++) {
                const transform turn = {.axis = {0, -1, 0}, .angle = PI / 2 * i / ticks};
                move_prop(s, door, turn);
                tick(s, idle);
                expect_ahead_of_the_door(s, turn, 6);
                expect_below(s, dlength(s->momentum), 6.3 * PI / 2 / (ticks * s->dt));
            }
            expect_below(s, s->feet.x, 0);
        }
    }
}

/* The blade may throw the character out past its tip, but may not get ahead of it. */
static void spinning_blade(stage *s) {
    FOR_EACH(spin, 2, 20, 150) {
        FOR_EACH(is_capsule, 0, 1) {
            begin(s, "%g rad/s, capsule %g", spin, is_capsule);
            add_floor(s, 200);
            const fh_collider blade =
                is_capsule > 0
                    ? add_capsule(s, dv(-4, 1, 0), dv(4, 1, 0), 0.01)
                    : add_prop(s, dv(-4, 0.9, -0.01), dv(4, 1, 0.01), (fh_collider_def){0});
            board(s, dv(0, 0.01, 1.5));
            while (horizontal_length(s->feet) < 4) {
                const transform turn = {.axis = {0, -1, 0}, .angle = spin * (s->time + s->dt)};
                move_prop(s, blade, turn);
                tick(s, idle);
                expect_ahead_of_the_door(s, turn, 4);
                expect_below(s, dlength(s->momentum), 4.4 * spin);
                if (s->time > 3)
                    break;
            }
            expect_above(s, horizontal_length(s->feet), 1.6);
        }
    }
}

/* Three quarters of a turn toward +Z is a quarter turn toward -Z. */
static void turns_take_the_shorter_way(stage *s) {
    FOR_EACH(degrees, 270, -90) {
        FOR_EACH(side, 1, -1) {
            begin(s, "%g degrees, standing on side %g", degrees, side);
            add_floor(s, 200);
            const fh_collider door =
                add_prop(s, dv(0, 0, -0.01), dv(6, 3, 0.01), (fh_collider_def){0});
            board(s, dv(1, 0.01, side));
            move_prop(s, door, (transform){.axis = {0, -1, 0}, .angle = radians(degrees)});
            tick(s, idle);
            if (side > 0)
                expect_close(s, s->feet, dv(1, 0.01, 1), 0.001);
            else
                expect_below(s, s->feet.x, -0.3);
        }
    }
}

static void lift_rises_into_a_faller(stage *s) {
    FOR_EACH(one_way, 0, 1) {
        FOR_EACH(speed, 2, 30, 400) {
            FOR_EACH(fall, 0, 60, -1) {
                begin(s, "one-way %g, at %g m/s, falling at %g", one_way, speed, fall);
                vehicle lift = {.part_count = 1, .velocity = {0, speed, 0}};
                lift.parts[0] = add_sheet(s, 3, (fh_collider_def){.one_way = one_way > 0});
                spawn(s, dv(0.2, 3, 0.1));
                s->carried = true;
                tick(s, (action){.impulse = {0, -fall, 0}});
                while (!s->character.grounded) {
                    travel(s, &lift, idle);
                    expect_above(s, feet_aboard(s, &lift).y, -0.001);
                    expect_below(s, s->time, 2);
                }
                travel_for(s, &lift, idle, 0.1);
                expect_on_floor(s, lift.position.y);
                expect_close(s, feet_aboard(s, &lift), dv(0.2, 0.01, 0.1), 0.005);
            }
        }
    }
}

static void lift_scoops_a_bystander_off_the_floor(stage *s) {
    FOR_EACH(one_way, 0, 1) {
        FOR_EACH(speed, 1, 30, 400) {
            begin(s, "one-way %g, at %g m/s", one_way, speed);
            add_floor(s, 20);
            vehicle lift = {.part_count = 1, .velocity = {0, speed, 0}};
            lift.parts[0] = add_sheet(s, 3, (fh_collider_def){.one_way = one_way > 0});
            place_vehicle(s, &lift, dv(0, -0.41, 0));
            board(s, dv(0.2, 0.01, 0.1));
            while (lift.position.y < 2) {
                travel(s, &lift, idle);
                expect_on_floor(s, fmax(0, lift.position.y));
            }
        }
    }
}

static void one_way_lift_under_a_one_way_floor(stage *s) {
    for (int drop = 0; drop < 40; drop++) {
        begin(s, "drop %d", drop);
        const fh_collider_def one_way = {.one_way = true};
        vehicle lift = {{add_sheet(s, 2, one_way)}, 1, .velocity = {0, 2, 0}};
        add_prop(s, dv(-2, 1.9, -2), dv(2, 2, 2), one_way);
        s->overlapping = true;
        spawn(s, dv(0, 0.6 + 0.01 * drop, 0));
        travel_for(s, &lift, idle, 0.75);
        expect_on_floor(s, 1.5);
    }
}

static void one_way_floor_passes_from_above_and_the_side(stage *s) {
    const dvec starts[] = {{0, 3, 0}, {-4, 1, 0}};
    const dvec ends[] = {{0, -1, 0}, {4, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        FOR_EACH(ticks, 1, 40) {
            begin(s, "path %zu in %g ticks", i, ticks);
            add_floor(s, 20);
            vehicle sheet = {.parts = {add_sheet(s, 2, (fh_collider_def){.one_way = true})},
                             .part_count = 1};
            place_vehicle(s, &sheet, starts[i]);
            sheet.velocity = dscale(dsub(ends[i], starts[i]), 1 / (ticks * s->dt));
            stand(s, dv(0, 0.01, 0));
            s->overlapping = true;
            travel_for(s, &sheet, idle, ticks * s->dt);
            expect_close(s, s->feet, dv(0, 0.01, 0), 0.001);
        }
    }
}

static void ceiling_comes_down_on_a_jumper(stage *s) {
    FOR_EACH(speed, 3, 100) {
        begin(s, "%g m/s", speed);
        vehicle press = add_deck(s, 3);
        place_vehicle(s, &press, dv(0, 3, 0));
        press.velocity = dv(0, -speed, 0);
        spawn(s, dv(0, 0, 0));
        tick(s, (action){.impulse = {0, 8, 0}});
        while (!s->character.hit_ceiling) {
            travel(s, &press, idle);
            expect_below(s, feet_aboard(s, &press).y, -1.798);
            expect_below(s, s->time, 1);
        }
        expect_near(s, s->momentum.y, -speed, 0.2);
    }
}

static void still_scenery_holds_against_a_mover(stage *s) {
    FOR_EACH(speed, 1, 20, 300) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        add_box(s, dv(2, 0, -9), dv(2.02, 9, 9));
        vehicle press = {.velocity = {speed, 0, 0}};
        add_part(s, &press, dv(-1.02, 0, -9), dv(-1, 9, 9));
        board(s, dv(0, 0.01, 0));
        s->overlapping = true;
        while (press.position.x < 4) {
            travel(s, &press, idle);
            expect_below(s, s->feet.x, 2);
            expect_above(s, s->feet.y, -0.01);
        }
    }
}

static void unseen_movers_push_nothing(stage *s) {
    add_floor(s, 20);
    vehicle walls = {.part_count = 4, .velocity = {100, 0, 0}};
    const fh_collider_def defs[] = {{.sensor = true}, {.layers = 2}, {.layers = 1}, {.layers = 1}};
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        walls.parts[i] = add_prop(s, dv(-1.1, 0, -2), dv(-1, 3, 2), defs[i]);
    expect(s, fh_world_set_enabled(s->world, walls.parts[2], false));
    s->def.filter.skip_layers = 2;
    stand(s, dv(0, 0.01, 0));
    drive(s, &walls, s->dt);
    expect(s, fh_world_remove(s->world, walls.parts[3]));
    expect_still_for(s, idle, 0.1);
}

static void creeping_wall(stage *s) {
    FOR_EACH(speed, 0.002, 0.05) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        vehicle wall = {.velocity = {speed, 0, 0}};
        add_part(s, &wall, dv(-0.33, 0, -3), dv(-0.31, 3, 3));
        board(s, dv(0, 0.01, 0));
        for (int i = 0; i < 600; i++) {
            travel(s, &wall, idle);
            expect_between(s, feet_aboard(s, &wall).x, -0.011, 0.002);
            expect_below(s, dlength(s->momentum), 1.05 * speed);
        }
    }
}

static void mover_is_met_in_the_tick_that_adds_it(stage *s) {
    add_floor(s, 20);
    board(s, dv(0, 0.01, 0));
    vehicle wall = {.velocity = {300, 0, 0}};
    add_part(s, &wall, dv(-1.02, 0, -3), dv(-1, 3, 3));
    travel(s, &wall, idle);
    expect_near(s, s->feet.x, 4.31, 0.012);
    expect(s, s->character.hit_wall && has_contact(s, dv(1, 0, 0)));
}

/* Its pose is far from its shape, so it orbits and does not spin in place. */
static void post_on_a_long_arm(stage *s) {
    FOR_EACH(arm, 3, 100) {
        FOR_EACH(angle, 0.2, 3) {
            begin(s, "%g m long, by %g rad", arm, angle);
            add_floor(s, 400);
            const fh_collider post =
                add_prop(s, dv(arm - 1, 0, -0.02), dv(arm + 1, 3, 0), (fh_collider_def){0});
            const dvec start = dadd(heading(0.6 * angle / radians(1), arm), dv(0, 0.01, 0));
            board(s, start);
            move_prop(s, post, (transform){.axis = {0, -1, 0}, .angle = angle});
            tick(s, idle);
            expect_above(s, ddistance(s->feet, start), 0.4);
            expect_below(s, dlength(s->momentum), 1.05 * (arm + 1.3) * angle / s->dt);
        }
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(thin_wall, ALL_FORMS),
        SCENE(thin_capsule, BOXES),
        SCENE(car_meets_a_bystander, SOLIDS),
        SCENE(slanted_wall_gives_its_normal_speed, SOLIDS),
        SCENE(near_miss_is_not_felt, SOLIDS),
        SCENE(receding_wall_does_not_pull, SOLIDS),
        SCENE(swinging_door, SOLIDS),
        SCENE(spinning_blade, SOLIDS),
        SCENE(turns_take_the_shorter_way, SOLIDS),
        SCENE(lift_rises_into_a_faller, ALL_FORMS),
        SCENE(lift_scoops_a_bystander_off_the_floor, ALL_FORMS),
        SCENE(one_way_lift_under_a_one_way_floor, ALL_FORMS),
        SCENE(one_way_floor_passes_from_above_and_the_side, ALL_FORMS),
        SCENE(ceiling_comes_down_on_a_jumper, SOLIDS),
        SCENE(still_scenery_holds_against_a_mover, SOLIDS),
        SCENE(unseen_movers_push_nothing, SOLIDS),
        SCENE(creeping_wall, SOLIDS),
        SCENE(mover_is_met_in_the_tick_that_adds_it, SOLIDS),
        SCENE(post_on_a_long_arm, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
