/* Level and gently tilted floors: seams, inner edges, standing still, and sheer numbers. */
#include "stage/stage.h"

static double tilted(double x, double z, double degrees) {
    (void)z;
    return x * tan(radians(degrees));
}

static void add_four_tiles(stage *s) {
    for (int i = 0; i < 4; i++) {
        const dvec min = {i & 1 ? 0 : -8, -1, i & 2 ? 0 : -8}, max = {min.x + 8, 0, min.z + 8};
        if (s->form == GRID)
            add_terrain(s, min, max, 1, tilted, 0);
        else
            add_prop(s, min, max, (fh_collider_def){0});
    }
}

static void seams(stage *s) {
    /* A point on each path, and its heading: across, along, nearly along, and over the corner. */
    const double paths[][3] = {{0, 2, 0}, {0, 0, 0}, {0, 0, 90}, {0, 0, 0.1}, {0, 0, 45}};
    for (size_t p = 0; p < COUNT_OF(paths); p++) {
        FOR_EACH(rate, 60, 20, 360) {
            begin(s, "path %zu at %g Hz", p, rate);
            s->dt = 1 / rate;
            add_four_tiles(s);
            stand(s, dsub(dv(paths[p][0], 0.01, paths[p][1]), heading(paths[p][2], 6)));
            const dvec start = s->feet;
            for (int i = ticks_in(s, 4); i > 0; i--) {
                tick(s, (action){.walk = heading(paths[p][2], 3)});
                expect_on_floor(s, 0);
                expect(s, !s->character.hit_wall);
            }
            expect_near(s, horizontal_length(dsub(s->feet, start)), 12, 0.01);
        }
    }
}

static void add_paving(stage *s, double degrees) {
    if (s->form != BOXES) {
        add_terrain(s, dv(-6, 0, -6), dv(6, 0, 6), 0.5, tilted, degrees);
        return;
    }
    const transform tilt = {.axis = {0, 0, 1}, .angle = radians(degrees)};
    for (int x = -12; x < 12; x++)
        for (int z = -12; z < 12; z++)
            add_posed_box(s, dv(x * 0.5, -0.5, z * 0.5), dv(x * 0.5 + 0.5, 0, z * 0.5 + 0.5), tilt);
}

static void cross_paving(stage *s, dvec normal, double degrees) {
    stand(s, resting_on(s, dv(0, 0, 0), normal));
    const dvec start = s->feet;
    for (int i = ticks_in(s, 1); i > 0; i--) {
        tick(s, (action){.walk = heading(degrees, 5)});
        expect(s, s->character.grounded && !s->character.hit_wall);
        const dvec reported = scene_normal(s, s->character.ground.normal);
        expect_below(s, ddistance(reported, normal), radians(0.5));
        expect_near(s, ddot(dsub(s->feet, start), heading(degrees + 90, 1)), 0, 0.001);
    }
    expect_near(s, horizontal_length(dsub(s->feet, start)), 5, 0.01);
}

static void ghost_edges(stage *s) {
    for (int tilt = 0; tilt <= 20; tilt += 20) {
        begin(s, "tilted %d degrees", tilt);
        add_paving(s, tilt);
        for (int i = 0; i < 16; i++)
            cross_paving(s, dv(-sin(radians(tilt)), cos(radians(tilt)), 0), i * 22.5);
    }
}

static void expect_steady(stage *s, double height) {
    expect(s, s->character.grounded);
    expect_near(s, s->feet.y, height, 0.5e-4);
}

static void flicker(stage *s) {
    for (int times = 1; times <= 100; times *= 100) {
        begin(s, "%d times gravity", times);
        s->def.gravity.y *= (float)times;
        add_floor(s, 20);
        stand(s, dv(-15, 0.01, 0.3));
        expect_at_rest(s, 0);
        const double height = s->feet.y;
        for (int i = 0; i < ticks_in(s, 70); i++) {
            tick(s, (action){.walk = heading(10, i < ticks_in(s, 60) ? 0 : 3)});
            expect_steady(s, height);
        }
    }
}

static void flicker_when_pressed_down(stage *s) {
    FOR_EACH(press, 0, 0.003, 2) {
        begin(s, "pressing %g", press);
        add_floor(s, 20);
        stand(s, dv(-15, 0.01, 0.3));
        const dvec start = s->feet;
        for (int i = 0; i < 1200; i++) {
            move(s, dv(i < 600 ? 0 : 0.05, -press, 0));
            expect_steady(s, start.y);
        }
        expect_near(s, s->feet.x - start.x, 30, 0.01);
    }
}

static void comes_to_rest_at_the_skin(stage *s) {
    FOR_EACH(height, 3, 0.3, 0.02, 0.011, 0.01, 0.005, 0, -0.001, -0.1, -0.29) {
        begin(s, "from %g", height);
        s->overlapping = height < 0;
        add_floor(s, 20);
        spawn(s, dv(0.4, height, 0.3));
        idle_for(s, 1);
        expect_at_rest(s, 0);
        expect_below(s, horizontal_length(dsub(s->feet, dv(0.4, 0, 0.3))), 0.001);
        expect_below(s, dlength(s->velocity), 0.001);
    }
}

static void huge_floor(stage *s) {
    add_floor(s, 1000);
    add_box(s, dv(3, 0, -1), dv(5, 0.2, 1));
    stand(s, dv(0, 0.5, 0));
    walk_for(s, dv(2, 0, 0), 2);
    expect_on_floor(s, 0.2);
    walk_for(s, dv(2, 0, 0), 2);
    expect_on_floor(s, 0);
    expect_near(s, s->feet.x, 8, 0.1);
}

/* Each step is far shorter than the skin, and far away it is shorter than the gap between floats.
 */
static void creeping_walk(stage *s) {
    s->dt = 0.001;
    add_floor(s, 20);
    stand(s, dv(0, 0.01, 0));
    walk_for(s, heading(30, 0.05), 2);
    expect_near(s, ddot(s->feet, heading(30, 1)), 0.1, 0.001);
}

/* A crack narrower than the body is no obstacle, and neither is the far edge of it. */
static void cracks(stage *s) {
    FOR_EACH(width, 0.001, 0.02, 0.1, 0.3) {
        FOR_EACH(speed, 0.5, 5) {
            begin(s, "%g wide at %g m/s", width, speed);
            add_box(s, dv(-5, -1, -5), dv(0, 0, 5));
            add_box(s, dv(width, -1, -5), dv(5, 0, 5));
            stand(s, dv(-1, 0.01, 0));
            for (int i = ticks_in(s, 2 / speed); i > 0; i--) {
                tick(s, (action){.walk = {speed, 0, 0}});
                expect(s, s->character.grounded);
            }
            expect_on_floor(s, 0);
            expect_near(s, s->feet.x, 1, 0.05);
        }
    }
}

/* Tens of thousands of triangles are in range at once, and the few that are obstacles count. */
static void more_triangles_than_any_buffer(stage *s) {
    add_terrain(s, dv(-1, 0, -0.5), dv(2, 0, 0.5), 0.01, tilted, 0);
    add_box(s, dv(0.5, 0, -1), dv(2, 0.2, 1));
    add_box(s, dv(1.5, 0, -1), dv(2, 3, 1));
    stand(s, dv(-0.5, 0.05, 0));
    expect_at_rest(s, 0);
    for (int i = 0; i < 30; i++) {
        tick(s, (action){.walk = {5, 0, 0}});
        expect(s, s->character.grounded);
    }
    expect_on_floor(s, 0.2);
    expect_near(s, s->feet.x, 1.19, 0.002);
}

static void more_colliders_than_any_buffer(stage *s) {
    for (int x = -30; x < 30; x++)
        for (int z = -20; z < 20; z++)
            add_box(s, dv(x * 0.025, -0.1, z * 0.025), dv((x + 1) * 0.025, 0, (z + 1) * 0.025));
    add_box(s, dv(0.75, 0, -1), dv(1, 3, 1));
    stand(s, dv(-0.5, 0.05, 0));
    for (int i = 0; i < 20; i++) {
        tick(s, (action){.walk = {5, 0, 0}});
        expect_on_floor(s, 0);
    }
    expect_near(s, s->feet.x, 0.44, 0.002);
}

static void many_copies_of_a_corner(stage *s) {
    for (int i = 0; i < 300; i++) {
        add_floor(s, 5);
        add_quad(s, dv(1, 0, -5), dv(1, 0, 5), dv(1, 3, 5), dv(1, 3, -5));
    }
    add_quad(s, dv(-5, 0, 2), dv(5, 0, 2), dv(5, 3, 2), dv(-5, 3, 2));
    stand(s, dv(0, 0.01, 0));
    walk_for(s, dv(3, 0, 3), 0.5);
    expect_near(s, s->feet.z, 1.5, 0.01);
    walk_for(s, dv(3, 0, 3), 0.2);
    expect_on_floor(s, 0);
    expect_below(s, horizontal_length(dsub(s->feet, dv(0.69, 0, 1.69))), 0.002);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(seams, ALL_FORMS | ALSO_FAR),
        SCENE(ghost_edges, ALL_FORMS),
        SCENE(flicker, ALL_FORMS | ALSO_FAR),
        SCENE(flicker_when_pressed_down, ALL_FORMS),
        SCENE(comes_to_rest_at_the_skin, ALL_FORMS | ALSO_FAR),
        SCENE(huge_floor, SOLIDS),
        SCENE(creeping_walk, ALL_FORMS | ALSO_FAR),
        SCENE(cracks, SOLIDS),
        SCENE(more_triangles_than_any_buffer, MESHES),
        SCENE(more_colliders_than_any_buffer, BOXES),
        SCENE(many_copies_of_a_corner, SOUP),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
