/* Getting out of overlap: being pushed, being crushed, and starting inside something. */
#include "stage/stage.h"

/* Its face is at x = 0 until it moves. */
static fh_collider add_door(stage *s) {
    return add_prop(s, dv(-0.5, 0, -9), dv(0, 3, 9), (fh_collider_def){0});
}

static void pushed(stage *s) {
    FOR_EACH(speed, 0.1, 1, 10) {
        for (int against = 0; against <= 3; against += 3) {
            begin(s, "door at %g m/s, walking against it at %d", speed, against);
            add_floor(s, 20);
            const fh_collider door = add_door(s);
            stand(s, dv(0.33, 0.01, 0));
            s->carried = true;
            for (int i = ticks_in(s, 1); i > 0; i--) {
                move_prop(s, door, (transform){.position = {speed * (s->time + s->dt), 0, 0}});
                tick(s, (action){.walk = {-against, 0, 0}});
                expect_on_floor(s, 0);
            }
            expect_between(s, s->feet.x - speed, 0.298, 0.312);
            expect_near(s, s->feet.z, 0, 0.002);
            expect(s, has_contact(s, dv(1, 0, 0)));
        }
    }
}

static void pushed_by_a_swinging_door(stage *s) {
    add_floor(s, 20);
    const fh_collider door = add_prop(s, dv(0, 0, -0.1), dv(2, 3, 0), (fh_collider_def){0});
    stand(s, dv(1, 0.01, 0.5));
    s->carried = true;
    for (int i = 1; i <= 240; i++) {
        move_prop(s, door, (transform){.axis = {0, -1, 0}, .angle = i / 60.0});
        tick(s, (action){0});
        expect_on_floor(s, 0);
    }
    expect_above(s, horizontal_length(s->feet), 1.1);
}

static void pushed_up_a_slope(stage *s) {
    const dvec points[] = {{-5, 0, 0}, {1, 0, 0}, {5, 2, 0}};
    add_profile(s, points, COUNT_OF(points), 5);
    const fh_collider door = add_door(s);
    stand(s, dv(0.5, 0.01, 0));
    s->carried = true;
    for (int i = 1; i <= 180; i++) {
        move_prop(s, door, (transform){.position = {i / 60.0, 0, 0}});
        tick(s, (action){0});
        expect(s, s->character.grounded);
    }
    expect_between(s, s->feet.x, 3.298, 3.312);
}

static void crush(stage *s, double speed, double least_clearance) {
    add_floor(s, 20);
    add_box(s, dv(2, 0, -9), dv(2.02, 3, 9));
    const fh_collider door = add_door(s);
    stand(s, dv(1, 0.01, 0));
    s->overlapping = true;
    const double closed = (2 - least_clearance) / speed;
    while (s->time < 2 * closed + 1) {
        const double clearance =
            least_clearance + speed * fmax(0, fabs(s->time - closed - 0.5) - 0.5);
        move_prop(s, door, (transform){.position = {2 - clearance, 0, 0}});
        tick(s, (action){0});
        expect_below(s, s->feet.x, 2);
        expect(s, s->character.stuck ? clearance < 0.625 : clearance > 0.55);
    }
    expect_at_rest(s, 0);
    expect_below(s, s->feet.x, 1.702);
}

static void crushed(stage *s) {
    const double cases[][2] = {{1, 0.4}, {0.3, 0.5}, {5, 0.35}, {1, 0.15}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin(s, "closing at %g m/s to %g", cases[i][0], cases[i][1]);
        crush(s, cases[i][0], cases[i][1]);
    }
}

/* A mesh is hollow, and the character must not leave on the inside of it. */
static void crusher_closes_and_opens(stage *s) {
    FOR_EACH(speed, 0.5, 4, 30) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        add_box(s, dv(2, 0, -9), dv(2.5, 3, 9));
        const fh_collider ram = add_prop(s, dv(-2, 0, -1), dv(0, 3, 1), (fh_collider_def){0});
        stand(s, dv(1, 0.01, 0));
        s->overlapping = true;
        const double closed = 2.2 / speed;
        while (s->time < 2 * closed + 0.5) {
            const double front = 2.2 - speed * fmax(0, fabs(s->time - closed - 0.25) - 0.25);
            move_prop(s, ram, (transform){.position = {fmax(front, 0), 0, 0}});
            tick(s, (action){0});
            expect(s, s->character.stuck || front < 1.45);
        }
        idle_for(s, 0.1);
        expect(s, !s->character.stuck);
        expect_below(s, ddistance(s->feet, dv(1.69, 0.01, 0)), 0.02);
    }
}

static void wall_pushes_under_a_grazing_roof(stage *s) {
    add_floor(s, 20);
    const fh_collider roof = add_prop(s, dv(-9, 1.821, -9), dv(9, 3, 9), (fh_collider_def){0});
    const fh_collider wall = add_prop(s, dv(-0.37, 0, -9), dv(-0.35, 1.5, 9), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    s->overlapping = true;
    move_prop(s, roof, (transform){.position = {0, -0.015, 0}});
    move_prop(s, wall, (transform){.position = {1, 0, 0}});
    tick(s, (action){0});
    expect_above(s, s->feet.x, 0.65 + 0.29);
}

static void press(stage *s) {
    FOR_EACH(speed, 0.25, 1, 4) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        const fh_collider slab = add_prop(s, dv(-5, 0, -5), dv(5, 1, 5), (fh_collider_def){0});
        move_prop(s, slab, (transform){.position = {0, 2.5, 0}});
        stand(s, dv(0.2, 0.01, 0.1));
        s->overlapping = true;
        while (s->time < 2 / speed + 1) {
            const double clearance = 1.5 + speed * fmax(0, fabs(s->time - 1 / speed - 0.5) - 0.5);
            move_prop(s, slab, (transform){.position = {0, clearance, 0}});
            tick(s, (action){0});
            expect(s, s->character.stuck ? clearance <= 1.83 : clearance >= 1.75);
            expect_below(s, horizontal_length(dsub(s->feet, dv(0.2, 0, 0.1))), 0.1);
        }
        expect_at_rest(s, 0);
    }
}

static void crouching_escapes_a_press(stage *s) {
    add_floor(s, 20);
    const fh_collider slab = add_prop(s, dv(-5, 2, -5), dv(5, 3, 5), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    s->overlapping = true;
    for (int i = 1; i <= 50; i++) {
        move_prop(s, slab, (transform){.position = {0, -0.01 * i, 0}});
        tick(s, (action){0});
    }
    expect(s, s->character.stuck);
    act_for(s, (action){.crouch = true}, 0.05);
    s->overlapping = false;
    act_for(s, (action){.walk = {3, 0, 0}, .crouch = true}, 1);
    expect_on_floor(s, 0);
    expect_near(s, s->feet.x, 3, 0.1);
}

static void lift_into_a_ceiling(stage *s) {
    add_box(s, dv(-9, 2.5, -9), dv(9, 2.52, 9));
    const fh_collider lift = add_prop(s, dv(-5, -1, -5), dv(5, 0, 5), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    s->overlapping = true;
    for (int i = 1; i <= 120; i++) {
        const double clearance = 1.5 + fabs(i - 60.0) / 60;
        move_prop(s, lift, (transform){.position = {0, 2.5 - clearance, 0}});
        tick(s, (action){0});
        expect(s, s->character.stuck ? clearance <= 1.83 : clearance >= 1.75);
    }
    expect_at_rest(s, 0);
    expect_below(s, horizontal_length(s->feet), 0.1);
}

/* Within a few steps the character is free and near where it began, and it is not flung. */
static void expect_depenetration(stage *s, dvec feet) {
    for (int teleported = 0; teleported <= 1; teleported++) {
        if (teleported)
            teleport(s, feet);
        else
            spawn(s, feet);
        s->overlapping = true;
        idle_for(s, 8 * s->dt);
        s->overlapping = false;
        tick(s, (action){0});
        expect_below(s, ddistance(s->feet, feet), 2.2);
        expect_below(s, horizontal_length(s->momentum), 1);
        expect_below(s, s->momentum.y, 0.001);
    }
}

static void start_in_the_floor(stage *s) {
    FOR_EACH(depth, 0.1, 0.3, 0.31, 0.5, 0.85) {
        begin(s, "%g deep", depth);
        add_floor(s, 20);
        expect_depenetration(s, dv(0, -depth, 0));
        expect_at_rest(s, 0);
    }
}

static void start_in_a_wall(stage *s) {
    FOR_EACH(x, -0.2, 0, 0.05, 0.1) {
        begin(s, "at %g", x);
        add_floor(s, 20);
        add_box(s, dv(0, 0, -9), dv(0.2, 5, 9));
        expect_depenetration(s, dv(x, 0.01, 0));
        expect_on_floor(s, 0);
    }
}

static void start_in_a_corner(stage *s) {
    add_floor(s, 20);
    add_wall(s, heading(165, 9), dv(0, 0, 0), 5);
    add_wall(s, dv(0, 0, 0), heading(195, 9), 5);
    expect_depenetration(s, dv(-0.7, -0.1, 0));
    expect_on_floor(s, 0);
}

static void start_in_a_crate(stage *s) {
    FOR_EACH(half, 0.1, 0.45, 0.8, 1.15) {
        begin(s, "%g wide", 2 * half);
        add_floor(s, 20);
        add_box(s, dv(-half, 0, -half), dv(half, 1.2, half));
        expect_depenetration(s, dv(0, 0.01, 0));
        expect_above(s, s->feet.y, 0);
    }
}

/* Each box pushes the character into the other. */
static void start_between_abutting_boxes(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(-3, 0, -0.8), dv(0, 4, 0.8));
    add_box(s, dv(0, 0, -0.8), dv(3, 4, 0.8));
    expect_depenetration(s, dv(0.05, 0.01, 0.1));
    expect_on_floor(s, 0);
}

static void start_on_a_pole(stage *s) {
    add_floor(s, 20);
    add_capsule(s, dv(0, 0, 0), dv(0, 5, 0), 0.2);
    expect_depenetration(s, dv(0, 0.01, 0));
    expect_on_floor(s, 0);
}

static void start_in_stairs(stage *s) {
    add_floor(s, 20);
    add_stairs(s, 10, 0.3, 0.3, 5);
    expect_depenetration(s, dv(1.3, 1, 0));
    fly(s, (action){0});
}

static void start_with_no_way_out(stage *s) {
    add_box(s, dv(-50, -50, -50), dv(50, 50, 50));
    s->overlapping = true;
    spawn(s, dv(0, 0, 0));
    tick(s, (action){0});
    expect(s, s->character.stuck);
    expect_below(s, dlength(s->feet), 2.2);
    teleport(s, dv(0, 51, 0));
    s->overlapping = false;
    fly(s, (action){0});
    expect_on_floor(s, 50);
}

/* Among so many triangles the search takes several steps. Meanwhile the character must neither fall
 * nor be pushed out under the floor, which from 0.95 deep is the shorter way. */
static void start_in_a_pile_of_carpets(stage *s) {
    FOR_EACH(dt, 1.0 / 60, 0.5) {
        FOR_EACH(depth, 0.5, 0.95, 1.3) {
            begin(s, "%g deep, dt %g", depth, dt);
            s->dt = dt;
            for (int i = 0; i < 70; i++) {
                const double y = -0.0001 * i;
                add_quad(s, dv(-9, y, -9), dv(9, y, -9), dv(9, y, 9), dv(-9, y, 9));
            }
            expect_depenetration(s, dv(1, -depth, 0));
            expect_at_rest(s, 0);
        }
    }
}

/* The only way out of the rock would be through a wall that the character is not in. */
static void buried_behind_a_wall(stage *s) {
    add_box(s, dv(-9, -9, -9), dv(9, 0, 9));
    add_box(s, dv(-9, 0, -9), dv(0.35, 9, 9));
    add_box(s, dv(0.35, 0, -9), dv(0.8, 9, 9));
    s->overlapping = true;
    spawn(s, dv(0, 0.01, 0));
    idle_for(s, 1);
    expect(s, s->character.stuck);
    expect_below(s, s->feet.x, 0.35);
}

/* The way out is through a wall that it was started in, where no push leads, and opens long after
 * the start. */
static void exit_that_opens_later(stage *s) {
    FOR_EACH(wait, 0.05, 0.2, 0.4, 1) {
        begin(s, "after %g s", wait);
        add_box(s, dv(-9, -9, -9), dv(9, 0, 9));
        add_box(s, dv(-9, 0, -9), dv(0.2, 9, 9));
        add_box(s, dv(0.2, 0, -9), dv(0.8, 9, 9));
        const fh_collider plug = add_prop(s, dv(0.8, 0, -9), dv(9, 9, 9), (fh_collider_def){0});
        s->overlapping = true;
        spawn(s, dv(0, 0.01, 0));
        idle_for(s, wait);
        expect(s, s->character.stuck);
        expect(s, fh_world_remove(s->world, plug));
        idle_for(s, 1);
        expect(s, !s->character.stuck);
        expect_at_rest(s, 0);
        expect_near(s, s->feet.x, 1.11, 0.002);
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(pushed, ALL_FORMS),
        SCENE(pushed_by_a_swinging_door, SOLIDS),
        SCENE(pushed_up_a_slope, ALL_FORMS),
        SCENE(crushed, ALL_FORMS),
        SCENE(crusher_closes_and_opens, SOLIDS),
        SCENE(wall_pushes_under_a_grazing_roof, SOLIDS),
        SCENE(press, ALL_FORMS),
        SCENE(crouching_escapes_a_press, ALL_FORMS),
        SCENE(lift_into_a_ceiling, SOLIDS),
        SCENE(start_in_the_floor, ALL_FORMS),
        SCENE(start_in_a_wall, SOLIDS),
        SCENE(start_in_a_corner, SOLIDS),
        SCENE(start_in_a_crate, SOLIDS),
        SCENE(start_between_abutting_boxes, BOXES),
        SCENE(start_on_a_pole, BOXES),
        SCENE(start_in_stairs, SOLIDS),
        SCENE(start_with_no_way_out, BOXES),
        SCENE(start_in_a_pile_of_carpets, SOUP),
        SCENE(buried_behind_a_wall, BOXES),
        SCENE(exit_that_opens_later, BOXES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
