/* Steps and stairs: what is climbed, what is not, and at what pace. */
#include "stage/stage.h"

static void ten_steps(stage *s, double degrees, bool side_wall) {
    FOR_EACH(rate, 60, 30, 144, 360, 1000) {
        FOR_EACH(speed, 5, 0.5) {
            begin(s, "%g m/s at %g Hz", speed, rate);
            s->dt = 1 / rate;
            add_floor(s, 20);
            add_stairs(s, 10, 0.3, 0.3, 15);
            if (side_wall)
                add_box(s, dv(-5, 0, 0.31), dv(10, 6, 1));
            go_up_and_down(s, 3, 3, heading(degrees, speed));
        }
    }
}

static void stairs_head_on(stage *s) {
    ten_steps(s, 0, false);
}

static void stairs_at_45_degrees(stage *s) {
    ten_steps(s, 45, false);
}

static void stairs_along_a_wall(stage *s) {
    ten_steps(s, 15, true);
}

static void stairs_of_other_shapes(stage *s) {
    /* Rise, run, the character's radius, and its heading. */
    const double shapes[][4] = {{0.18, 0.28, 0.3, 0}, {0.05, 0.1, 0.3, 20}, {0.34, 1, 0.3, 0},
                                {0.25, 0.2, 0.3, 0},  {0.3, 0.3, 0.1, 0},   {0.3, 0.3, 0.5, 30},
                                {0.2, 0.3, 0.3, 70},  {0.34, 0.35, 0.2, 60}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        FOR_EACH(speed, 1, 2.5, 6.25) {
            begin(s, "shape %zu at %g m/s", i, speed);
            s->def.radius = (float)shapes[i][2];
            add_floor(s, 40);
            add_stairs(s, 8, shapes[i][0], shapes[i][1], 35);
            go_up_and_down(s, 8 * shapes[i][1], 8 * shapes[i][0], heading(shapes[i][3], speed));
        }
    }
}

/* Planks with nothing between them, each overhanging the one below. */
static void open_stairs(stage *s) {
    FOR_EACH(speed, 0.5, 5) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        for (int i = 1; i <= 8; i++)
            add_box(s, dv(i * 0.3 - 0.3, i * 0.25 - 0.03, -2),
                    dv(i < 8 ? i * 0.3 + 0.05 : 9, i * 0.25, 2));
        go_up_and_down(s, 2.4, 2, dv(speed, 0, 0));
    }
}

/* The riser may lean back, the nose may be cut off, and the tread may slope. */
static void add_shaped_stairs(stage *s, double lean, double bevel, double tread_rise) {
    dvec points[20] = {{-5, 0, 0}};
    size_t count = 1;
    for (int i = 0; i < 6; i++) {
        const double x = i * 0.4, y = i * 0.25, nose = y + 0.25 - tread_rise;
        points[count++] = dv(x, y, 0);
        points[count++] = dv(x + lean, nose - bevel, 0);
        points[count++] = dv(x + lean + bevel * 0.7, i < 5 ? nose : 1.5, 0);
    }
    points[count++] = dv(10, 1.5, 0);
    add_profile(s, points, count, 10);
}

static void bevelled_and_sloped_steps(stage *s) {
    const double shapes[][3] = {{0, 0.02, 0},   {0, 0.1, 0},      {0.05, 0, 0},    {0.15, 0, 0},
                                {0, 0.01, 0.1}, {0, 0.01, -0.05}, {-0.05, 0.03, 0}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        FOR_EACH(speed, 0.5, 1.5, 4.5) {
            begin(s, "shape %zu at %g m/s", i, speed);
            add_shaped_stairs(s, shapes[i][0], shapes[i][1], shapes[i][2]);
            go_up_and_down(s, 2.4, 1.5, heading(10, speed));
        }
    }
}

static void spiral_stairs(stage *s) {
    add_floor(s, 20);
    add_capsule(s, dv(0, 0, 0), dv(0, 9, 0), 0.2);
    for (int i = 0; i < 30; i++)
        add_posed_box(s, dv(0, i * 0.2 + 0.1, 0), dv(2, i * 0.2 + 0.2, 0.8),
                      (transform){.axis = {0, -1, 0}, .angle = radians(i * 20)});
    stand(s, dv(1, 0.01, -0.6));
    for (int way = 1; way >= -1; way -= 2) {
        const double give_up = s->time + 10;
        while (way > 0 ? s->feet.y < 5.5 : s->feet.y > 0.02) {
            const double bearing = atan2(s->feet.z, s->feet.x) / radians(1);
            const double inward = 60 * (horizontal_length(s->feet) - 1);
            tick(s, (action){.walk = heading(bearing + way * (90 + inward), 2)});
            expect(s, s->character.grounded);
            expect_below(s, s->time, give_up);
        }
    }
}

static void stands_on_a_stair_nose(stage *s) {
    add_floor(s, 20);
    add_stairs(s, 10, 0.3, 0.3, 5);
    stand(s, dv(-0.4, 0.01, 0));
    for (int i = 0; i < 40; i++) {
        walk_for(s, dv(1, 0, 0), 2 * s->dt);
        idle_for(s, 0.1);
        const dvec rest = s->feet;
        idle_for(s, 0.3);
        expect(s, s->character.grounded);
        expect_below(s, ddistance(s->feet, rest), 0.001);
    }
    expect_above(s, s->feet.y, 0.6);
}

static void try_obstacle(stage *s, double radius, double step, double obstacle) {
    /* Speed, tick rate and heading. */
    const double gaits[][3] = {{3, 60, 0}, {0.5, 60, 0}, {8, 30, 0}, {3, 360, 45}, {5, 60, 70}};
    for (size_t g = 0; g < COUNT_OF(gaits); g++) {
        begin(s, "radius %g, step %g, obstacle %g, gait %zu", radius, step, obstacle, g);
        s->def.radius = (float)radius;
        s->def.crouch_height = 1.6f;
        s->def.step_height = (float)step;
        s->dt = 1 / gaits[g][1];
        add_floor(s, 20);
        add_box(s, dv(0, 0, -15), dv(10, obstacle, 15));
        stand(s, dv(-1, 0.01, 0));
        const dvec walk = heading(gaits[g][2], gaits[g][0]);
        for (int i = ticks_in(s, 2 / walk.x); i > 0; i--) {
            tick(s, (action){.walk = walk});
            expect(s, s->character.grounded);
            if (obstacle > step)
                expect_on_floor(s, 0);
        }
        expect_on_floor(s, obstacle > step ? 0 : obstacle);
    }
}

static void step_limit(stage *s) {
    try_obstacle(s, 0.45, 0.45, 0.44);
    try_obstacle(s, 0.45, 0.45, 0.48);
    try_obstacle(s, 0.45, 0.45, 0.8);
}

static void step_limit_whatever_the_radius(stage *s) {
    const double sizes[][2] = {{0.3, 0.35}, {0.1, 0.35}, {0.75, 0.35}, {0.3, 0.15}, {0.3, 0.9}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        try_obstacle(s, sizes[i][0], sizes[i][1], sizes[i][1] - 0.005);
        try_obstacle(s, sizes[i][0], sizes[i][1], sizes[i][1] + 0.02);
    }
    try_obstacle(s, 0.3, 0, 0.15);
}

static void thin_kerbs(stage *s) {
    FOR_EACH(speed, 0.5, 5) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        add_box(s, dv(0, 0, -5), dv(0.01, 0.3, 5));
        add_capsule(s, dv(1.5, 0.1, -5), dv(1.5, 0.1, 5), 0.1);
        stand(s, dv(-1, 0.01, 0));
        expect_between(s, pace_to(s, 3, dv(speed, 0, 0), false), 0.95, 1.5);
        expect_on_floor(s, 0);
    }
}

/* There is no room to rise by the whole step height, and only sometimes room on the step. */
static void step_under_a_low_ceiling(stage *s) {
    FOR_EACH(clearance, 1.83, 1.9, 1.75, 1.65) {
        FOR_EACH(speed, 0.5, 5) {
            begin(s, "%g over the step at %g m/s", clearance, speed);
            add_floor(s, 20);
            add_box(s, dv(0, 0, -5), dv(5, 0.2, 5));
            add_box(s, dv(-5, 0.2 + clearance, -5), dv(5, 3, 5));
            stand(s, dv(-1, 0.01, 0));
            walk_for(s, dv(speed, 0, 0), 2 / speed);
            expect(s, s->character.grounded);
            if (clearance > 1.82) {
                expect_on_floor(s, 0.2);
                continue;
            }
            tick(s, (action){.walk = {speed, 0, 0}});
            expect_below(s, dlength(s->moved), 1e-4);
            expect_below(s, s->feet.x, 0);
        }
    }
}

/* The lip is low enough to step on, but what lies on top of it is too steep. */
static void no_step_onto_steep_ground(stage *s) {
    const dvec points[] = {{-5, 0, 0}, {0, 0, 0}, {0, 0.15, 0}, {2, 3.6, 0}};
    add_profile(s, points, COUNT_OF(points), 10);
    stand(s, dv(-1, 0.01, 0));
    for (int i = ticks_in(s, 2); i > 0; i--) {
        tick(s, (action){.walk = heading(20, 4)});
        expect_on_floor(s, 0);
    }
}

/* The character is wedged between a steep slope at its feet and a shelf at its chest. */
static void no_step_from_a_wedge_onto_a_shelf(stage *s) {
    const dvec slope[] = {{-3, 5, 0}, {1, -5, 0}};
    add_profile(s, slope, COUNT_OF(slope), 5);
    add_box(s, dv(-0.2, 0.5, -5), dv(4, 0.55, 5));
    spawn(s, dv(-0.52, 0, 0));
    fly(s, (action){0});
    const double height = s->feet.y;
    expect_near(s, height, -0.69, 0.01);
    walk_for(s, dv(2, 0, 0.5), 0.5);
    expect_below(s, s->feet.y, height + 0.01);
}

static void snap_distance(stage *s) {
    /* The snap distance and the drop. */
    const double cases[][2] = {{0.35, 0.34}, {0.35, 0.7}, {1, 0.9}, {0, 0.34}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin(s, "snapping %g, drop %g", cases[i][0], cases[i][1]);
        s->def.snap_distance = (float)cases[i][0];
        add_floor(s, 20);
        add_box(s, dv(-5, 0, -5), dv(0, cases[i][1], 5));
        stand(s, dv(-1, cases[i][1] + 0.01, 0));
        bool flew = false;
        for (int t = ticks_in(s, 1); t > 0; t--) {
            tick(s, (action){.walk = {5, 0, 0}});
            flew |= !s->character.grounded;
        }
        expect(s, flew == (cases[i][1] > cases[i][0]));
        expect_on_floor(s, 0);
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(stairs_head_on, SOLIDS | ALSO_FAR),
        SCENE(stairs_at_45_degrees, SOLIDS | ALSO_FAR),
        SCENE(stairs_along_a_wall, SOLIDS | ALSO_FAR),
        SCENE(stairs_of_other_shapes, SOLIDS),
        SCENE(open_stairs, SOLIDS),
        SCENE(bevelled_and_sloped_steps, SOUP),
        SCENE(spiral_stairs, SOLIDS),
        SCENE(stands_on_a_stair_nose, SOLIDS),
        SCENE(step_limit, ALL_FORMS | ALSO_FAR),
        SCENE(step_limit_whatever_the_radius, SOLIDS),
        SCENE(thin_kerbs, SOLIDS),
        SCENE(step_under_a_low_ceiling, SOLIDS),
        SCENE(no_step_onto_steep_ground, SOUP),
        SCENE(no_step_from_a_wedge_onto_a_shelf, SOLIDS),
        SCENE(snap_distance, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
