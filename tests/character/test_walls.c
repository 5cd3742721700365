/* Walls: sliding along them, resting in corners, squeezing between them, never passing through. */
#include "stage/stage.h"

/* From the axis to a surface that the default character rests against. */
static const double standoff = 0.31;

/* The apex is at the origin, and the corner opens toward -X. */
static void push_into_corner(stage *s, double degrees, double bearing, double speed) {
    const double rest = standoff / sin(radians(degrees / 2));
    add_floor(s, 20);
    add_wall(s, heading(180 - degrees / 2, 15), dv(0, 0, 0), 3);
    add_wall(s, dv(0, 0, 0), heading(180 + degrees / 2, 15), 3);
    stand(s, dv(-rest - 1, 0.01, 0.05));
    const action push = {.walk = heading(bearing, speed)};
    act_for(s, push, 3);
    expect_still_for(s, push, 2);
    expect_on_floor(s, 0);
    expect(s, s->character.hit_wall);
    expect_near(s, horizontal_length(s->feet), rest, 0.002 + rounding(s) * rest / standoff);
    tick(s, (action){.walk = {-speed, 0, 0}});
    expect_near(s, s->moved.x, -speed * s->dt, 0.001);
}

static void corner_jitter(stage *s) {
    const double gaits[][3] = {{0, 5, 60}, {7, 5, 60}, {-7, 2, 240}, {3, 30, 30}};
    FOR_EACH(degrees, 30, 90, 120, 10, 60, 150) {
        for (size_t g = 0; g < COUNT_OF(gaits); g++) {
            begin(s, "%g degrees, gait %zu", degrees, g);
            s->dt = 1 / gaits[g][2];
            push_into_corner(s, degrees, gaits[g][0], gaits[g][1]);
        }
    }
}

/* A long tick stops early where it goes nowhere, but not where it only creeps. */
static void long_ticks_creep_along_a_wall(stage *s) {
    FOR_EACH(degrees, 90, 89.9, 89, 60) {
        begin(s, "%g degrees", degrees);
        s->dt = 0.25;
        add_floor(s, 20);
        add_box(s, dv(-10, 0, standoff), dv(10, 3, 1));
        stand(s, dv(0, 0.01, 0));
        const dvec walk = heading(degrees, 5);
        act_for(s, (action){.walk = walk}, 2);
        expect(s, s->character.hit_wall);
        expect_on_floor(s, 0);
        expect_near(s, s->feet.x, 2 * walk.x, 0.002);
    }
}

/* The wall runs along X, in pieces of the given length, and the character starts against it. */
static void slide_along(stage *s, double height, double degrees, double piece) {
    add_floor(s, 20);
    for (int i = 0; i * piece < 14; i++)
        add_box(s, dv(i * piece - 2, 0, standoff), dv((i + 1) * piece - 2, height, 1));
    stand(s, dv(0, 0.01, 0));
    const dvec walk = heading(degrees, 5);
    for (int i = ticks_in(s, 2); i > 0; i--) {
        tick(s, (action){.walk = walk});
        expect_on_floor(s, 0);
        expect_near(s, s->moved.x, walk.x * s->dt, 0.001);
    }
    expect(s, s->character.hit_wall);
    expect_near(s, s->feet.x, 2 * walk.x, 0.02);
    expect_near(s, s->feet.z, 0, 0.002);
}

static void wall_slide(stage *s) {
    FOR_EACH(height, 0.4, 2) {
        FOR_EACH(degrees, 10, 1, 45, 85) {
            FOR_EACH(piece, 14, 0.5) {
                begin(s, "%g high, %g degrees, pieces of %g", height, degrees, piece);
                slide_along(s, height, degrees, piece);
            }
        }
    }
}

/* An overhang meets the head and a batter meets the feet. Neither lifts, sinks or slows. */
static void leaning_walls(stage *s) {
    FOR_EACH(lean_degrees, -40, -20, -2, 2, 20, 40, 60) {
        begin(s, "leaning %g degrees toward the character", lean_degrees);
        add_floor(s, 40);
        add_posed_box(s, dv(0, 0, -30), dv(0.5, 8, 30),
                      (transform){.axis = {0, 0, 1}, .angle = radians(lean_degrees)});
        stand(s, dv(-4, 0.01, -10));
        for (int i = ticks_in(s, 3); i > 0; i--) {
            tick(s, (action){.walk = {3, 0, 3}});
            expect_on_floor(s, 0);
        }
        expect_near(s, s->feet.z, -1, 0.02);
        const double centre = lean_degrees > 0 ? 1.51 : 0.31, lean = radians(lean_degrees);
        expect_near(s, s->feet.x, -centre * tan(lean) - standoff / cos(lean), 0.005);
        expect_still_for(s, (action){.walk = {3, 0, 0}}, 0.5);
    }
}

static void wall_does_not_slow_a_jump(stage *s) {
    add_floor(s, 20);
    for (int i = 0; i < 12; i++)
        add_box(s, dv(standoff, i * 0.25, -5), dv(1, i * 0.25 + 0.25, 5));
    stand(s, dv(0, 0.01, 0));
    expect_near(s, fly(s, (action){.walk = {5, 0, 1}, .jump_speed = 5}) - 0.01, 1.274, 0.05);
    expect_near(s, s->time, 1.02, 0.05);
    expect_on_floor(s, 0);
}

static void corridors(stage *s) {
    FOR_EACH(width, 0.605, 0.62, 0.625, 0.7) {
        begin(s, "%g wide", width);
        add_floor(s, 20);
        add_box(s, dv(-1, 0, width / 2), dv(10, 3, 1));
        add_box(s, dv(-1, 0, -1), dv(10, 3, -width / 2));
        stand(s, dv(0, 0.01, 0));
        expect_still_for(s, (action){0}, 0.2);
        walk_for(s, heading(20, 3), 1);
        walk_for(s, heading(-20, 3), 1);
        expect_on_floor(s, 0);
        expect_near(s, s->feet.x, 6 * cos(radians(20)), 0.02);
    }
}

static void doorways(stage *s) {
    FOR_EACH(width, 0.3, 0.55, 0.59, 0.63, 0.8) {
        FOR_EACH(speed, 2, 8, 32) {
            begin(s, "%g wide at %g m/s", width, speed);
            add_floor(s, 100);
            add_box(s, dv(0, 0, width / 2), dv(0.2, 3, 5));
            add_box(s, dv(0, 0, -5), dv(0.2, 3, -width / 2));
            stand(s, dv(-1, 0.01, 0.1));
            walk_for(s, dv(speed, 0, 0), 2);
            expect_on_floor(s, 0);
            if (width > 2 * standoff) {
                expect_above(s, s->feet.x, 1);
                continue;
            }
            expect_near(s, s->feet.x, -sqrt(standoff * standoff - width * width / 4), 0.005);
            expect_still_for(s, (action){.walk = {speed, 0, 0}}, 0.5);
        }
    }
}

static void round_a_pillar(stage *s) {
    FOR_EACH(radius, 0.01, 0.1, 1) {
        begin(s, "radius %g", radius);
        add_floor(s, 20);
        add_capsule(s, dv(0, -1, 0), dv(0, 4, 0), radius);
        stand(s, dv(-2, 0.01, 0.1));
        for (int i = ticks_in(s, 3); i > 0; i--) {
            tick(s, (action){.walk = {3, 0, 0}});
            expect_on_floor(s, 0);
        }
        expect_above(s, s->feet.x, 3);
        expect_near(s, s->feet.z, radius + standoff, 0.02);
    }
}

/* Every facet of the wall is a shallow corner. */
static void inside_a_round_tower(stage *s) {
    add_floor(s, 20);
    for (int degrees = 0; degrees < 360; degrees += 5)
        add_wall(s, heading(degrees + 5, 3), heading(degrees, 3), 3);
    stand(s, dv(2.68, 0.01, 0));
    for (int i = ticks_in(s, 6); i > 0; i--) {
        const double bearing = atan2(s->feet.z, s->feet.x) / radians(1);
        tick(s, (action){.walk = heading(bearing + 60, 4)});
        expect_on_floor(s, 0);
        expect_above(s, horizontal_length(s->moved), 0.9 * 4 * sin(radians(60)) * s->dt);
    }
}

static void rail_at_the_waist(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(1, 0.85, -5), dv(1.01, 0.95, 5));
    stand(s, dv(0, 0.01, 0));
    walk_for(s, dv(5, 0, 0), 1);
    expect_on_floor(s, 0);
    expect_near(s, s->feet.x, 1 - standoff, 0.002);
    expect(s, s->character.hit_wall);
}

static void tunnelling_through_a_wall(stage *s) {
    FOR_EACH(speed, 50, 500, 5000) {
        for (int degrees = 0; degrees <= 60; degrees += 30) {
            begin(s, "%g m/s at %d degrees", speed, degrees);
            s->dt = 0.1;
            add_floor(s, 20);
            add_quad(s, dv(2, -50, -5), dv(2, -50, 5), dv(2, 50, 5), dv(2, 50, -5));
            add_quad(s, dv(-5, -50, 5), dv(2, -50, 5), dv(2, 50, 5), dv(-5, 50, 5));
            stand(s, dv(0, 0.01, 0));
            walk_for(s, heading(degrees, speed), 0.5);
            expect_near(s, s->feet.x, 2 - standoff, 0.002);
            expect_below(s, s->feet.z, 5 - standoff + 0.002);
            expect_on_floor(s, 0);
        }
    }
}

static void tunnelling_through_a_floor(stage *s) {
    FOR_EACH(speed, 300, 3000, 30000) {
        for (int rate = 10; rate <= 60; rate += 50) {
            begin(s, "%g m/s at %d Hz", speed, rate);
            s->dt = 1.0 / rate;
            add_floor(s, 20);
            spawn(s, dv(0, 47, 0));
            fly(s, (action){.impulse = {0, -speed, 0}});
            expect_on_floor(s, 0);
            idle_for(s, 0.5);
            expect_at_rest(s, 0);
            expect_below(s, horizontal_length(s->feet), 0.01);
        }
    }
}

/* A cube, turned so that an edge juts out to x = sqrt(2), is passed in one long drop. */
static void graze_edge(stage *s, double scale, double drop, double separation) {
    const dvec corner = dv(1 / scale, 1 / scale, 1 / scale);
    const fh_collider cube =
        add_prop(s, dscale(corner, -1), corner, (fh_collider_def){.scale = (float)scale});
    move_prop(s, cube, (transform){.axis = {0, 0, 1}, .angle = radians(45)});
    spawn(s, dv(sqrt(2) + standoff + separation, drop / 2, 0));
    move(s, dv(0, -drop, 0));
    expect(s, (s->report.contact_count > 0) == (separation < 0));
}

static void grazing_a_turned_and_scaled_edge(stage *s) {
    FOR_EACH(scale, 1e-4, 1, 1e4) {
        FOR_EACH(drop, 8, 500) {
            FOR_EACH(separation, -0.002, 0.002) {
                begin(s, "scale %g, drop %g, separation %g", scale, drop, separation);
                graze_edge(s, scale, drop, separation);
            }
        }
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(long_ticks_creep_along_a_wall, SOLIDS),
        SCENE(corner_jitter, ALL_FORMS | ALSO_FAR),
        SCENE(wall_slide, ALL_FORMS | ALSO_FAR),
        SCENE(leaning_walls, SOLIDS),
        SCENE(wall_does_not_slow_a_jump, SOLIDS),
        SCENE(corridors, SOLIDS),
        SCENE(doorways, SOLIDS),
        SCENE(round_a_pillar, BOXES),
        SCENE(inside_a_round_tower, SOLIDS),
        SCENE(rail_at_the_waist, SOLIDS),
        SCENE(tunnelling_through_a_wall, ALL_FORMS),
        SCENE(tunnelling_through_a_floor, ALL_FORMS),
        SCENE(grazing_a_turned_and_scaled_edge, SOLIDS | ALSO_FAR),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
