/* Machines of several moving parts, fast lifts, and presses that close all the way. */
#include "stage/stage.h"

enum { CABIN_PARTS = 7 };

/* A floor in two halves, four walls and a low roof, each a collider of its own. */
static void add_cabin(stage *s, fh_collider parts[CABIN_PARTS]) {
    const dvec boxes[CABIN_PARTS][2] = {{{-2, -0.1, -2}, {0, 0, 2}}, {{0, -0.1, -2}, {2, 0, 2}},
                                        {{-2.1, 0, -2}, {-2, 2, 2}}, {{2, 0, -2}, {2.1, 2, 2}},
                                        {{-2, 0, -2.1}, {2, 2, -2}}, {{-2, 0, 2}, {2, 2, 2.1}},
                                        {{-2, 1.85, -2}, {2, 2, 2}}};
    for (int i = 0; i < CABIN_PARTS; i++)
        parts[i] = add_prop(s, boxes[i][0], boxes[i][1], (fh_collider_def){0});
}

/* The character walks from corner to corner while the cabin moves. */
static void cabin_of_many_colliders(stage *s) {
    const dvec velocities[] = {{0, 3, 0}, {0, -3, 0}, {0.3, 0, 0}, {8, 0, 0}, {-10, 10, 5}};
    for (size_t v = 0; v < COUNT_OF(velocities); v++) {
        begin(s, "velocity %zu", v);
        fh_collider parts[CABIN_PARTS];
        add_cabin(s, parts);
        stand(s, dv(-1, 0.01, 0));
        s->carried = true;
        for (int i = 0; i < 240; i++) {
            const dvec at = dscale(velocities[v], s->time + s->dt);
            for (int p = 0; p < CABIN_PARTS; p++)
                move_prop(s, parts[p], (transform){.position = at});
            const double way = i < 120 ? 1 : -1;
            tick(s, (action){.walk = {3 * way, 0, 3 * way}});
            expect_on_floor(s, at.y);
            if (i % 120 == 119)
                expect_below(
                    s, horizontal_length(dsub(s->feet, dmove(at, dv(1, 0, 1), 1.69 * way))), 0.003);
        }
    }
}

/* The lift catches up with a character that is itself still rising. */
static void hop_in_a_rising_lift(stage *s) {
    for (int one_way = 0; one_way <= 1; one_way++) {
        for (int speed = 4; speed <= 8; speed += 4) {
            begin(s, "%d m/s%s", speed, one_way ? ", one-way" : "");
            const fh_collider lift =
                add_prop(s, dv(-2, -0.2, -2), dv(2, 0, 2), (fh_collider_def){.one_way = one_way});
            stand(s, dv(0, 0.01, 0));
            s->carried = s->overlapping = true;
            for (int i = 0; i < 90; i++) {
                const double height = speed * (s->time + s->dt);
                move_prop(s, lift, (transform){.position = {0, height, 0}});
                tick(s, (action){.jump_speed = i == 10 ? 2 : 0});
                expect_above(s, s->feet.y - height, -0.002);
                if (i > 40) /* the hop lasts 25 ticks */
                    expect_on_floor(s, height);
            }
        }
    }
}

static void falling_onto_a_rising_lift(stage *s) {
    for (int one_way = 0; one_way <= 1; one_way++) {
        for (int rate = 30; rate <= 120; rate *= 2) {
            for (int centimetres = 0; centimetres < 40; centimetres += 5) {
                begin(s, "%d Hz, %d cm higher%s", rate, centimetres, one_way ? ", one-way" : "");
                s->dt = 1.0 / rate;
                const fh_collider lift = add_prop(s, dv(-2, -0.2, -2), dv(2, 0, 2),
                                                  (fh_collider_def){.one_way = one_way});
                spawn(s, dv(0, 3 + 0.01 * centimetres, 0));
                s->carried = s->overlapping = true;
                for (int i = 0; i < rate; i++) {
                    move_prop(s, lift, (transform){.position = {0, 6 * (s->time + s->dt), 0}});
                    tick(s, (action){0});
                }
                expect_on_floor(s, 6);
            }
        }
    }
}

/* The shaft is built in courses, and the rider leans on it all the way. */
static void lift_in_a_shaft(stage *s) {
    for (int i = -1; i < 12; i++)
        add_box(s, dv(1, i * 0.5, -2), dv(2, i * 0.5 + 0.5, 2));
    const fh_collider lift = add_prop(s, dv(-1, -0.2, -1), dv(0.99, 0, 1), (fh_collider_def){0});
    stand(s, dv(0.6, 0.01, 0));
    s->carried = true;
    for (int i = 1; i <= 240; i++) {
        const double height = 4 - fabs(i - 120.0) / 30;
        move_prop(s, lift, (transform){.position = {0, height, 0}});
        tick(s, (action){.walk = {3, 0, 0}});
        expect_on_floor(s, height);
    }
}

/* The belt is flush with the floor. Its speed is kept on leaving the ground, not on stepping off.
 */
static void crossing_a_moving_walkway(stage *s) {
    add_box(s, dv(-9, -1, -20), dv(-1, 0, 20));
    add_box(s, dv(1, -1, -20), dv(9, 0, 20));
    const fh_collider belt = add_prop(s, dv(-1, -1, -20), dv(1, 0, 20), (fh_collider_def){0});
    stand(s, dv(-2, 0.01, 0));
    s->carried = true;
    for (int i = 1; i <= 180; i++) {
        move_prop(s, belt, (transform){.position = {0, 0, 3 * i / 60.0}});
        tick(s, (action){.walk = {2, 0, 0}});
        expect_on_floor(s, 0);
    }
    expect_near(s, s->feet.x, 4, 0.01);
    expect_between(s, s->feet.z, 2.9, 3.5);
}

static void scaled_platform(stage *s) {
    const fh_collider disc =
        add_prop(s, dv(-1, -0.1, -1), dv(1, 0.1, 1), (fh_collider_def){.scale = 5});
    stand(s, dv(3, 0.51, 0));
    s->carried = true;
    for (int i = 1; i <= 120; i++) {
        const transform where = {{i * 0.02, 0, 0}, {0, 1, 0}, i * 0.02};
        move_prop(s, disc, where);
        tick(s, (action){0});
        expect_below(s, ddistance(s->feet, transform_point(where, dv(3, 0.51, 0))), 0.002);
    }
}

/* A slab slides in at the height of the ankles, the knees, or the crown. */
static void pushed_by_an_edge(stage *s) {
    const double slabs[][2] = {{0, 0.05}, {0, 0.2}, {0.4, 0.5}, {1.7, 2}};
    for (size_t i = 0; i < COUNT_OF(slabs); i++) {
        begin(s, "from %g to %g", slabs[i][0], slabs[i][1]);
        add_floor(s, 20);
        const fh_collider slab =
            add_prop(s, dv(-9, slabs[i][0], -5), dv(-0.5, slabs[i][1], 5), (fh_collider_def){0});
        stand(s, dv(0, 0.01, 0));
        s->carried = true;
        for (int t = 1; t <= 120; t++) {
            move_prop(s, slab, (transform){.position = {t / 30.0, 0, 0}});
            tick(s, (action){0});
            expect(s, s->character.grounded);
            expect_below(s, dlength(s->moved), 0.15);
        }
    }
}

/* The character struggles all the while, and the walls are single sheets. */
static void crushed_flat(stage *s) {
    for (int struggle = 0; struggle <= 1; struggle++) {
        begin(s, struggle ? "struggling" : "idle");
        add_floor(s, 20);
        add_quad(s, dv(1, 0, -9), dv(1, 0, 9), dv(1, 9, 9), dv(1, 9, -9));
        const fh_collider door = add_prop(s, dv(-5, 0, -9), dv(-0.5, 9, 9), (fh_collider_def){0});
        stand(s, dv(0, 0.01, 0));
        s->overlapping = true;
        for (int i = 1; i <= 300; i++) {
            const double clearance = fmax(0, fabs(i - 150.0) - 60) / 60;
            move_prop(s, door, (transform){.position = {1.5 - clearance, 0, 0}});
            tick(s, (action){.walk = {3 * struggle, 0, 0}, .jump_speed = struggle * (i % 70 == 0)});
            expect_below(s, s->feet.x, 1);
            expect_between(s, s->feet.y, -0.002, 1);
        }
        expect_on_floor(s, 0);
    }
}

static void pressed_flat(stage *s) {
    /* A hollow slab that sinks past the lower sphere's centre is a floor to it. */
    FOR_EACH(least, 1.25, 0.85, s->form == SOUP ? 0.45 : 0.05) {
        begin(s, "down to %g", least);
        add_floor(s, 20);
        const fh_collider slab = add_prop(s, dv(-9, 2, -9), dv(9, 6, 9), (fh_collider_def){0});
        stand(s, dv(0, 0.01, 0));
        s->overlapping = true;
        for (int i = 1; i <= 300; i++) {
            const double clearance = least + (2 - least) * fmax(0, fabs(i - 150.0) - 60) / 90;
            move_prop(s, slab, (transform){.position = {0, clearance - 2, 0}});
            tick(s, (action){0});
            expect_between(s, s->feet.y, -0.3, 0.02);
            expect_below(s, dlength(s->momentum), 1);
        }
        expect_at_rest(s, 0);
        expect_below(s, horizontal_length(s->feet), 0.1);
    }
}

/* The press catches only the side of the head, so there is a way out. */
static void edge_of_a_press(stage *s) {
    add_floor(s, 20);
    const fh_collider slab = add_prop(s, dv(-5, 2, -5), dv(-0.15, 4, 5), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    s->carried = true;
    for (int i = 1; i <= 120; i++) {
        move_prop(s, slab, (transform){.position = {0, -i / 60.0, 0}});
        tick(s, (action){0});
        expect_on_floor(s, 0);
    }
    expect_near(s, s->feet.x, 0.16, 0.011);
}

/* A block presses the character slantwise to a wall, then goes on through the wall. Once there is a
 * way out, the character takes it by no longer a leap than through the block. */
static void squeezed_out_of_a_wedge(stage *s) {
    for (int degrees = 2; degrees <= 32; degrees *= 2) {
        begin(s, "%d degrees", degrees);
        add_floor(s, 20);
        add_box(s, dv(0.31, 0, -9), dv(1, 3, 9));
        const fh_collider block = add_prop(s, dv(-2, 0, -3), dv(-0.5, 3, 3), (fh_collider_def){0});
        stand(s, dv(0, 0.01, 0));
        s->overlapping = true;
        for (int i = 1; i <= 240; i++) {
            move_prop(s, block, (transform){{i / 60.0, 0, 0}, {0, 1, 0}, radians(degrees)});
            tick(s, (action){0});
            expect_below(s, s->feet.x, 0.31);
            expect_below(s, dlength(s->moved), 1.5 + 2 * 0.31);
        }
        expect(s, !s->character.stuck);
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(cabin_of_many_colliders, SOLIDS),
        SCENE(hop_in_a_rising_lift, SOLIDS),
        SCENE(falling_onto_a_rising_lift, SOLIDS),
        SCENE(lift_in_a_shaft, SOLIDS),
        SCENE(crossing_a_moving_walkway, SOLIDS),
        SCENE(scaled_platform, SOLIDS),
        SCENE(pushed_by_an_edge, SOLIDS),
        SCENE(crushed_flat, ALL_FORMS),
        SCENE(pressed_flat, ALL_FORMS),
        SCENE(edge_of_a_press, SOLIDS),
        SCENE(squeezed_out_of_a_wedge, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
