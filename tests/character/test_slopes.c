/* Slopes on both sides of the limit, and the crests and trenches where they meet. */
#include "stage/stage.h"

static dvec slope_normal(double degrees) {
    return dv(-sin(radians(degrees)), cos(radians(degrees)), 0);
}

static double incline(double x, double z, double degrees) {
    (void)z;
    return x * tan(radians(degrees));
}

/* A plane through the origin that rises toward +X. */
static void add_incline(stage *s, double degrees) {
    if (s->form == BOXES)
        add_posed_box(s, dv(-12, -1, -12), dv(12, 0, 12),
                      (transform){.axis = {0, 0, 1}, .angle = radians(degrees)});
    else
        add_terrain(s, dv(-8, 0, -12), dv(8, 0, 12), 1, incline, degrees);
}

/* A floor, and a slope that rises from x = 0. */
static void add_hillside(stage *s, double degrees) {
    const dvec points[] = {{-10, 0, 0}, {0, 0, 0}, {6, incline(6, 0, degrees), 0}};
    add_profile(s, points, COUNT_OF(points), 20);
}

static void expect_no_drift(stage *s, double seconds) {
    const dvec start = s->feet;
    for (int i = ticks_in(s, seconds); i > 0; i--) {
        tick(s, (action){0});
        expect(s, s->character.grounded && !s->character.sliding);
        expect_below(s, ddistance(s->feet, start), 0.001);
    }
}

static void slope_creep(stage *s) {
    const dvec points[] = {{0.3, 0, 0.6}, {0, 0, 0.5}, {0.5, 0, 0.5}, {0, 0, 0}};
    FOR_EACH(degrees, 5, 30, 44) {
        begin(s, "%g degrees", degrees);
        add_incline(s, degrees);
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            const dvec point = {points[i].x, incline(points[i].x, 0, degrees), points[i].z};
            stand(s, resting_on(s, point, slope_normal(degrees)));
            expect_no_drift(s, 10);
        }
        const dvec start = s->feet;
        for (int i = ticks_in(s, 10); i > 0; i--) {
            tick(s, (action){.walk = {0, 0, 1}});
            expect(s, s->character.grounded);
            expect_near(s, s->feet.y, start.y, 0.01);
        }
        expect_near(s, s->feet.z - start.z, 10, 0.01);
    }
}

static void landing_on_a_slope_does_not_slide(stage *s) {
    for (int degrees = 14; degrees <= 44; degrees += 15) {
        begin(s, "%d degrees", degrees);
        add_incline(s, degrees);
        spawn(s, dv(0, 3, 0));
        idle_for(s, 2);
        expect_no_drift(s, 1);
        expect_below(s, horizontal_length(s->feet), 0.01);
    }
}

static void speed_on_slopes_is_the_speed_asked_for(stage *s) {
    for (int degrees = 14; degrees <= 44; degrees += 15) {
        for (int rate = 20; rate <= 500; rate *= 5) {
            begin(s, "%d degrees at %d Hz", degrees, rate);
            s->dt = 1.0 / rate;
            add_incline(s, degrees);
            for (int bearing = 0; bearing < 360; bearing += 45) {
                stand(s, resting_on(s, dv(0, 0, 0), slope_normal(degrees)));
                const dvec goal = dadd(s->feet, heading(bearing, 4));
                for (int i = ticks_in(s, 0.5); i > 0; i--) {
                    tick(s, (action){.walk = heading(bearing, 8)});
                    expect(s, s->character.grounded && !s->character.hit_wall);
                }
                expect_below(s, horizontal_length(dsub(s->feet, goal)), 0.005);
            }
        }
    }
}

/* The slope rises to a plateau from x = 0 to 4, and falls beyond it. */
static void add_crest(stage *s, double up, double down) {
    const double top = incline(4, 0, up), foot = top - incline(5, 0, down);
    const dvec points[] = {{-10, 0, 0}, {-4, 0, 0},   {0, top, 0},
                           {4, top, 0}, {9, foot, 0}, {15, foot, 0}};
    add_profile(s, points, COUNT_OF(points), 4);
}

static void crest(stage *s) {
    /* The slopes up and down, the speed and the tick rate. */
    const double runs[][4] = {{30, 24, 8, 60}, {30, 24, 8, 30},  {30, 24, 8, 1000},
                              {44, 44, 8, 60}, {44, 44, 1, 144}, {30, 24, 20, 60}};
    for (size_t r = 0; r < COUNT_OF(runs); r++) {
        begin(s, "run %zu", r);
        s->dt = 1 / runs[r][3];
        add_crest(s, runs[r][0], runs[r][1]);
        stand(s, dv(-6, 0.01, 0.2));
        for (int i = ticks_in(s, 16 / runs[r][2]); i > 0; i--) {
            tick(s, (action){.walk = {runs[r][2], 0, 0}});
            expect(s, s->character.grounded && !s->character.hit_wall);
        }
        expect_near(s, s->feet.x, 10, 0.02);
    }
}

/* The climb that came before adds nothing to the jump. */
static void jump_on_a_crest(stage *s) {
    add_crest(s, 30, 24);
    stand(s, dv(-6, 0.01, 0));
    while (s->feet.x < 0.1 && s->time < 2)
        tick(s, (action){.walk = {8, 0, 0}});
    const double height = s->feet.y;
    expect_near(s, fly(s, (action){.walk = {8, 0, 0}, .jump_speed = 5}) - height, 1.274, 0.05);
}

static void steep_slope_stops_a_run(stage *s) {
    const double gaits[][3] = {{0, 5, 60}, {45, 5, 60}, {0, 20, 30}, {70, 1, 360}};
    FOR_EACH(degrees, 60, 46, 50, 75, 88) {
        for (size_t g = 0; g < COUNT_OF(gaits); g++) {
            begin(s, "%g degrees, gait %zu", degrees, g);
            s->dt = 1 / gaits[g][2];
            add_hillside(s, degrees);
            stand(s, dv(-0.6, 0.01, 0));
            const dvec walk = heading(gaits[g][0], gaits[g][1]);
            for (int i = ticks_in(s, 2); i > 0; i--) {
                tick(s, (action){.walk = walk});
                expect_on_floor(s, 0);
            }
            expect_near(s, s->feet.x, -0.31 * tan(radians(degrees / 2)), 0.002);
            expect_near(s, s->feet.z, 2 * walk.z, 0.02);
        }
    }
}

static void steep_slope_sheds_the_character(stage *s) {
    for (int degrees = 46; degrees < 80; degrees += 14) {
        for (int uphill = 0; uphill <= 5; uphill += 5) {
            begin(s, "%d degrees, walking uphill at %d m/s", degrees, uphill);
            add_hillside(s, degrees);
            spawn(s, resting_on(s, dv(2, incline(2, 0, degrees), 0), slope_normal(degrees)));
            walk_for(s, dv(uphill, 0, 0), 0.1);
            while (s->feet.y > 0.4) {
                expect(s, s->character.sliding && !s->character.grounded);
                tick(s, (action){.walk = {uphill, 0, 0}});
                expect_below(s, s->moved.y, 0);
                expect_below(s, s->time, 3);
            }
            idle_for(s, 2);
            expect_at_rest(s, 0);
        }
    }
}

static void jump_at_the_slope(stage *s, double run_up, dvec walk) {
    stand(s, dv(-run_up, 0.01, -18));
    for (int jump = 0; jump < 3; jump++) {
        expect_between(s, fly(s, (action){.walk = walk, .jump_speed = 5}), 1.22, 1.67);
        expect_on_floor(s, 0);
    }
}

static void steep_slope_cannot_be_jumped_up(stage *s) {
    for (int degrees = 50; degrees <= 70; degrees += 5) {
        for (int bearing = 0; bearing <= 45; bearing += 45) {
            begin(s, "%d degrees, heading %d", degrees, bearing);
            add_hillside(s, degrees);
            FOR_EACH(run_up, 0.25, 0.375, 0.562, 0.844, 1.27, 1.9, 2.85, 4.27)
            jump_at_the_slope(s, run_up, heading(bearing, 5));
        }
    }
}

static void slope_limit_follows_the_def(stage *s) {
    FOR_EACH(limit, 10, 30, 45, 60, 80) {
        for (int excess = -1; excess <= 1; excess += 2) {
            begin(s, "limit %g, slope %g", limit, limit + excess);
            s->def.max_slope_degrees = (float)limit;
            add_hillside(s, limit + excess);
            stand(s, dv(-1, 0.01, 0));
            walk_for(s, dv(2, 0, 0), 2);
            if (excess > 0)
                expect_on_floor(s, 0);
            else
                expect_near(s, s->feet.x, 3, 0.02);
            expect(s, s->character.grounded);
        }
    }
}

/* Neither side could hold the character alone. */
static void v_trench(stage *s) {
    const double sides[][2] = {{60, 60}, {50, 75}, {80, 80}, {47, 47}, {30, 70}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        begin(s, "sides of %g and %g degrees", sides[i][0], sides[i][1]);
        const dvec points[] = {
            {-3, incline(3, 0, sides[i][0]), 0}, {0, 0, 0}, {3, incline(3, 0, sides[i][1]), 0}};
        add_profile(s, points, COUNT_OF(points), 8);
        stand(s, dv(0.1, 4, 0));
        walk_for(s, dv(1, 0, 0), 1);
        expect_no_drift(s, 1);
        const dvec rest = s->feet;
        for (int t = ticks_in(s, 1); t > 0; t--) {
            tick(s, (action){.walk = {1, 0, 3}});
            expect(s, s->character.grounded);
            expect_near(s, s->feet.y, rest.y, 0.002);
        }
        expect_near(s, s->feet.z - rest.z, 3, 0.02);
        expect_near(s, fly(s, (action){.jump_speed = 5}) - rest.y, 1.274, 0.05);
    }
}

static double cone(double x, double z, double degrees) {
    return incline(hypot(x, z), 0, degrees);
}

static void bottom_of_a_pit(stage *s) {
    add_terrain(s, dv(-3, 0, -3), dv(3, 0, 3), 0.5, cone, 65);
    spawn(s, dv(1, 4, 0.4));
    idle_for(s, 4);
    expect_no_drift(s, 1);
    const double bottom = s->feet.y;
    for (int i = 0; i < 360; i++) {
        tick(s, (action){.walk = heading(i, 4)});
        expect(s, s->character.grounded);
        expect_below(s, s->feet.y, bottom + 0.02);
    }
    expect_near(s, fly(s, (action){.jump_speed = 5}) - bottom, 1.274, 0.06);
}

static void top_of_a_mound(stage *s) {
    add_terrain(s, dv(-3, 0, -3), dv(3, 0, 3), 0.5, cone, -30);
    for (int i = 0; i < 4; i++) {
        stand(s, dv(i * 0.04, 0.02, i * 0.01));
        expect_no_drift(s, 2);
    }
}

static double bumps(double x, double z, double height) {
    return height * sin(1.7 * x + sin(z)) * cos(1.3 * z);
}

/* No triangle is steeper than 40 degrees. */
static void rolling_terrain(stage *s) {
    add_terrain(s, dv(-12, 0, -12), dv(12, 0, 12), 0.4, bumps, 0.35);
    for (int bearing = 0; bearing < 360; bearing += 25) {
        stand(s, dv(0, 0.5, 0));
        const dvec goal = dadd(s->feet, heading(bearing, 10));
        for (int i = ticks_in(s, 2); i > 0; i--) {
            tick(s, (action){.walk = heading(bearing, 5)});
            expect(s, s->character.grounded && !s->character.hit_wall);
        }
        expect_below(s, horizontal_length(dsub(s->feet, goal)), 0.02);
    }
}

/* The wall runs slantwise up the slope. */
static void wall_on_a_slope(stage *s) {
    add_incline(s, 30);
    add_posed_box(s, dv(-8, -8, 0.31), dv(8, 8, 1),
                  (transform){.axis = {0, -1, 0}, .angle = radians(30)});
    stand(s, dv(0, 0.06, 0));
    for (int way = 1; way >= -1; way -= 2) {
        const dvec start = s->feet;
        for (int i = ticks_in(s, 1); i > 0; i--) {
            tick(s, (action){.walk = heading(120 - way * 60, 4)});
            expect(s, s->character.grounded);
        }
        expect_near(s, ddot(dsub(s->feet, start), heading(30, way)), 4 * cos(radians(30)), 0.02);
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(slope_creep, ALL_FORMS),
        SCENE(landing_on_a_slope_does_not_slide, ALL_FORMS | ALSO_FAR),
        SCENE(speed_on_slopes_is_the_speed_asked_for, ALL_FORMS),
        SCENE(crest, ALL_FORMS | ALSO_FAR),
        SCENE(jump_on_a_crest, ALL_FORMS),
        SCENE(steep_slope_stops_a_run, ALL_FORMS),
        SCENE(steep_slope_sheds_the_character, ALL_FORMS),
        SCENE(steep_slope_cannot_be_jumped_up, ALL_FORMS),
        SCENE(slope_limit_follows_the_def, ALL_FORMS),
        SCENE(v_trench, ALL_FORMS),
        SCENE(bottom_of_a_pit, MESHES),
        SCENE(top_of_a_mound, MESHES),
        SCENE(rolling_terrain, MESHES | ALSO_FAR),
        SCENE(wall_on_a_slope, ALL_FORMS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
