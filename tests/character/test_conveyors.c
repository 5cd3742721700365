/* Surfaces that carry a character while their collider stays where it is. */
#include "stage/motion.h"

static const action idle;
static const dvec origin = {0, 0.01, 0};

static void set_belt(stage *s, fh_collider belt, dvec velocity) {
    expect(s, fh_world_set_surface_velocity(s->world, belt, narrow(local_vector(s, velocity))));
}

static fh_collider board_belt(stage *s, double half_width, dvec velocity) {
    const fh_collider belt = add_sheet(s, half_width, (fh_collider_def){0});
    board(s, origin);
    set_belt(s, belt, velocity);
    return belt;
}

static void belt_carries(stage *s) {
    FOR_EACH(rate, 4, 60, 144) {
        FOR_EACH(walk, 0, -2, 3) {
            begin(s, "%g Hz, walking at %g", rate, walk);
            s->dt = 1 / rate;
            board_belt(s, 20, dv(2, 0, 1));
            walk_for(s, dv(walk, 0, 0), 1);
            expect_close(s, s->feet, dv(2 + walk, 0.01, 1), 0.002);
            expect_close(s, ground_velocity(s), dv(2, 0, 1), 0.001);
            expect_close(s, s->velocity, dv(2 + walk, 0, 1), 0.01);
            expect_below(s, dlength(s->momentum), 0.001);
        }
    }
}

static void belt_starts_reverses_and_stops(stage *s) {
    const fh_collider belt = board_belt(s, 20, dv(0, 0, 0));
    FOR_EACH(speed, 3, -7, 0) {
        set_belt(s, belt, dv(speed, 0, 0));
        for (int i = 0; i < 5; i++) {
            tick(s, idle);
            expect_close(s, s->moved, dv(speed * s->dt, 0, 0), 1e-4);
        }
    }
}

static void velocity_is_turned_but_not_scaled(stage *s) {
    const fh_collider_def def = {.scale = 5,
                                 .surface_velocity = narrow(local_vector(s, dv(2, 0, 0)))};
    const fh_collider belt = add_sheet(s, 4, def);
    teleport_prop(s, belt, (transform){.axis = {0, -1, 0}, .angle = radians(60)});
    s->carried = true;
    stand(s, origin);
    idle_for(s, 1);
    expect_close(s, s->moved, heading(60, 2 * s->dt), 1e-4);
    expect_close(s, ground_velocity(s), heading(60, 2), 0.001);
}

static void only_the_part_along_the_surface_counts(stage *s) {
    FOR_EACH(rise, 4, -4) {
        begin(s, "%g m/s out of the surface", rise);
        board_belt(s, 20, dv(2, rise, 0));
        idle_for(s, 1);
        expect_close(s, s->feet, dv(2, 0.01, 0), 0.002);
        expect_close(s, ground_velocity(s), dv(2, 0, 0), 0.001);
    }
}

static void sloping_belt(stage *s) {
    FOR_EACH(degrees, 15, 40, -40) {
        FOR_EACH(speed, 1, 25) {
            begin(s, "%g degrees at %g m/s", degrees, speed);
            const transform tilt = {.axis = {0, 0, 1}, .angle = radians(degrees)};
            const fh_collider belt = add_sheet(s, 20, (fh_collider_def){0});
            teleport_prop(s, belt, tilt);
            board(s, dv(0, 0.3, 0));
            set_belt(s, belt, dv(speed, 0, 0));
            for (int i = 0; i < 30; i++) {
                tick(s, idle);
                expect(s, s->character.grounded);
                expect_close(s, s->moved, transform_point(tilt, dv(speed * s->dt, 0, 0)), 0.001);
            }
        }
    }
}

static void jump_keeps_the_speed_of_the_belt(stage *s) {
    FOR_EACH(speed, 3, -15) {
        begin(s, "%g m/s", speed);
        board_belt(s, 40, dv(speed, 0, 0));
        for (int i = 0; i < 110; i++) {
            tick(s, (action){.jump_speed = i == 5 || i == 20 ? 4 : 0, .jump_in_air = true});
            expect_near(s, s->feet.x, speed * s->time, 0.005);
            expect_near(s, s->momentum.x, s->character.grounded ? 0 : speed, 0.01);
        }
        expect_on_floor(s, 0);
    }
}

static void belt_throws_off_its_end(stage *s) {
    board_belt(s, 2, dv(6, 0, 0));
    idle_for(s, 0.8);
    expect(s, !s->character.grounded);
    expect_near(s, s->momentum.x, 6, 0.05);
    expect_near(s, s->feet.x, 4.8, 0.05);
}

static void wall_holds_against_a_belt(stage *s) {
    FOR_EACH(speed, 2, 100) {
        begin(s, "%g m/s", speed);
        add_box(s, dv(1, -1, -9), dv(1.02, 3, 9));
        board_belt(s, 20, dv(speed, 0, 1));
        idle_for(s, 1);
        expect_close(s, s->feet, dv(0.69, 0.01, 1), 0.003);
        walk_for(s, dv(-speed - 1, 0, 0), 0.5);
        expect_close(s, s->feet, dv(0.19, 0.01, 1.5), 0.02);
    }
}

static void belt_hands_over_to_a_floor(stage *s) {
    add_box(s, dv(2, -1, -9), dv(20, 0, 9));
    board_belt(s, 2, dv(3, 0, 0));
    for (int i = 0; i < 180; i++) {
        tick(s, idle);
        expect_on_floor(s, 0);
        expect_between(s, s->moved.x, -1e-4, 3 * s->dt + 1e-4);
    }
    expect_between(s, s->feet.x, 1.99, 2.5);
    expect_still_for(s, idle, 0.1);
}

static void belt_in_a_vehicle(stage *s) {
    vehicle deck = {.part_count = 1, .velocity = {10, 2, 0}};
    deck.parts[0] = board_belt(s, 20, dv(0, 0, 3));
    travel_for(s, &deck, idle, 0.5);
    expect_close(s, ground_velocity(s), dv(10, 2, 3), 0.01);
    travel(s, &deck, (action){.jump_speed = 5});
    expect_close(s, s->momentum, dv(10, 7, 3), 0.2);
    travel_for(s, &deck, idle, 1.5);
    expect_close(s, feet_aboard(s, &deck), dv(0, 0.01, 3 * s->time), 0.005);
}

static void belt_as_a_wall_carries_nothing(stage *s) {
    add_floor(s, 20);
    set_belt(s, add_prop(s, dv(1, 0, -9), dv(2, 3, 9), (fh_collider_def){0}), dv(-2, 3, 5));
    stand(s, origin);
    walk_for(s, dv(2, 0, 0), 1);
    fly(s, (action){.walk = {2, 0, 0}, .jump_speed = 4});
    expect_close(s, s->feet, dv(0.69, 0.01, 0), 0.002);
}

static void belt_needs_time(stage *s) {
    board_belt(s, 20, dv(5, 0, 0));
    tick(s, idle);
    move(s, dv(0, 0, 1));
    expect_close(s, s->moved, dv(0, 0, 1), 1e-4);
    tick_by(s, idle, 0);
    expect_below(s, dlength(s->moved), 1e-4);
}

static void bad_velocities_are_refused(stage *s) {
    const fh_collider belt = board_belt(s, 20, dv(5, 0, 0));
    FOR_EACH(bad, NAN, INFINITY)
    expect(s, !fh_world_set_surface_velocity(s->world, belt, v3(0, bad, 0)));
    expect(s, !fh_world_set_surface_velocity(s->world, 0, v3(1, 0, 0)));
    tick(s, idle);
    expect_close(s, ground_velocity(s), dv(5, 0, 0), 0.001);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(belt_carries, ALL_FORMS),
        SCENE(belt_starts_reverses_and_stops, ALL_FORMS),
        SCENE(velocity_is_turned_but_not_scaled, ALL_FORMS),
        SCENE(only_the_part_along_the_surface_counts, ALL_FORMS),
        SCENE(sloping_belt, ALL_FORMS),
        SCENE(jump_keeps_the_speed_of_the_belt, ALL_FORMS),
        SCENE(belt_throws_off_its_end, ALL_FORMS),
        SCENE(wall_holds_against_a_belt, SOLIDS),
        SCENE(belt_hands_over_to_a_floor, SOLIDS),
        SCENE(belt_in_a_vehicle, ALL_FORMS),
        SCENE(belt_as_a_wall_carries_nothing, SOLIDS),
        SCENE(belt_needs_time, BOXES),
        SCENE(bad_velocities_are_refused, BOXES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
