/* Gravity that points anywhere, changes, or is absent. */
#include "stage/stage.h"

static dvec centre(const stage *s) {
    const fh_capsule body = fh_character_capsule(&s->character);
    return dscale(dadd(scene_point(s, body.a), scene_point(s, body.b)), 0.5);
}

static void set_gravity(stage *s, dvec gravity) {
    s->def.gravity = narrow(gravity);
    apply_def(s);
}

static void gravity_flipped(stage *s) {
    FOR_EACH(clearance, 5, 1.85) {
        begin(s, "clearance %g", clearance);
        add_floor(s, 20);
        add_box(s, dv(-9, clearance, -9), dv(9, 6, 9));
        stand(s, dv(0, 0.01, 0));
        set_gravity(s, dv(0, 9.81, 0));
        tick(s, (action){0});
        expect_below(s, ddistance(s->up, dv(0, -1, 0)), 1e-5);
        expect_near(s, centre(s).y, 0.91, 0.04);
        fly(s, (action){0});
        walk_for(s, dv(2, 0, 0), 1);
        expect(s, s->character.grounded);
        expect_below(s, ddistance(s->feet, dv(2, clearance - 0.01, 0)), 0.002);
    }
}

static void gravity_toward_a_wall(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(4, 0, -9), dv(5, 9, 9));
    stand(s, dv(0, 0.01, 0));
    set_gravity(s, dv(9.81, 0, 0));
    fly(s, (action){0});
    walk_for(s, dv(0, 2, 0), 1);
    expect(s, s->character.grounded);
    expect_below(s, ddistance(s->feet, dv(3.99, 2.91, 0)), 0.01);
}

/* Turning on its centre swings the capsule into the wall beside it. */
static void turning_beside_a_wall(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(0.31, 0, -9), dv(0.33, 9, 9));
    stand(s, dv(0, 0.01, 0));
    set_gravity(s, dv(9.81, 0, 0));
    s->overlapping = true;
    idle_for(s, 0.5);
    expect(s, s->character.grounded && !s->character.stuck);
    expect_near(s, s->feet.x, 0.3, 0.002);
}

/* The capsule fits nearby at any angle, so it must find that position, and on its own side. */
static void turning_among_obstacles(stage *s) {
    for (int i = 0; i < 3 * 24; i++) {
        begin(s, "obstacle %d, direction %d", i / 24, i % 24);
        const dvec obstacles[][2] = {{{-4, 0, 0.31}, {4, 4, 0.4}},
                                     {{-0.1, 0, 0.31}, {0.1, 4, 0.5}},
                                     {{-4, 0.8, 0.31}, {4, 0.9, 4}}};
        add_floor(s, 20);
        add_box(s, dv(0.31, 0, -4), dv(0.4, 4, 4));
        add_box(s, obstacles[i / 24][0], obstacles[i / 24][1]);
        stand(s, dv(0, 0.01, 0));
        set_gravity(s, dadd(heading(i % 8 * 45 + 10, 7), dv(0, (i / 8 % 3 - 1) * 7, 0)));
        s->overlapping = true;
        idle_for(s, 5 * s->dt);
        s->overlapping = false;
        tick(s, (action){0});
        expect_below(s, centre(s).x, 0.31);
        expect_below(s, ddistance(centre(s), dv(0, 0.91, 0)), 1.2);
    }
}

static dvec on_ball(int around, int along) {
    const dvec equator = heading(around * 5, 10 * cos(radians(along * 5)));
    return dv(equator.x, 10 * sin(radians(along * 5)), equator.z);
}

static void add_ball(stage *s) {
    if (s->form == BOXES) {
        add_capsule(s, dv(0, 0, 0), dv(0, 0, 0), 10);
        return;
    }
    for (int i = 0; i < 72; i++)
        for (int j = -18; j < 18; j++)
            add_quad(s, on_ball(i, j), on_ball(i + 1, j), on_ball(i + 1, j + 1), on_ball(i, j + 1));
}

static void gravity_round_a_ball(stage *s) {
    for (int speed = 5; speed <= 20; speed += 15) {
        begin(s, "%d m/s", speed);
        add_ball(s);
        stand(s, dv(0, 10.05, 0));
        double lowest = 10;
        for (int i = ticks_in(s, 2 * PI * 10.6 / speed); i > 0; i--) {
            const dvec up = dunit(s->feet);
            set_gravity(s, dscale(up, -9.81));
            tick(s, (action){.walk = dscale(dunit(dcross(up, heading(70, 1))), speed)});
            expect(s, s->character.grounded);
            expect_between(s, dlength(s->feet), 9.97, 10.02);
            lowest = fmin(lowest, s->feet.y);
        }
        expect_below(s, lowest, -9.9);
        expect_below(s, ddistance(s->feet, dv(0, 10, 0)), 5);
    }
}

static void no_gravity_keeps_up(stage *s) {
    s->def.gravity = v3(9.81, 0, 0);
    spawn(s, dv(0, 0, 0));
    set_gravity(s, dv(0, 0, 0));
    tick(s, (action){.impulse = {1, 0, 2}});
    idle_for(s, 1 - s->dt);
    expect_below(s, ddistance(s->up, dv(-1, 0, 0)), 1e-5);
    expect_below(s, ddistance(s->feet, dv(1, 0, 2)), 0.001);
}

/* Gravity that leans, like a wind, bends a jump but neither tips the character nor drags it. */
static void up_apart_from_gravity(stage *s) {
    s->def.up = v3(0, 3, 0);
    s->def.gravity = v3(2, -9.81, 0);
    add_floor(s, 20);
    stand(s, dv(0, 0.01, 0));
    idle_for(s, 2);
    expect_still_for(s, (action){0}, 1);
    expect_below(s, ddistance(s->up, dv(0, 1, 0)), 1e-5);
    const double x = s->feet.x;
    fly(s, (action){.jump_speed = 5});
    expect_near(s, s->feet.x - x, 1.04, 0.1);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(gravity_flipped, ALL_FORMS),       SCENE(gravity_toward_a_wall, ALL_FORMS),
        SCENE(turning_beside_a_wall, SOLIDS),    SCENE(gravity_round_a_ball, SOLIDS),
        SCENE(turning_among_obstacles, SOLIDS),  SCENE(no_gravity_keeps_up, BOXES),
        SCENE(up_apart_from_gravity, ALL_FORMS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
