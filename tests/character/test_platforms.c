/* Ground that moves, turns, vanishes, or stops the character from one side only. */
#include "stage/stage.h"

/* Its top is at y = 0 until it moves. */
static fh_collider board_platform(stage *s, dvec feet) {
    const fh_collider platform = add_prop(s, dv(-4, -0.3, -4), dv(4, 0, 4), (fh_collider_def){0});
    stand(s, feet);
    s->carried = true;
    return platform;
}

/* Moves the platform to where a steady velocity has taken it, then steps. */
static void ride(stage *s, fh_collider platform, dvec velocity, action what) {
    move_prop(s, platform, (transform){.position = dscale(velocity, s->time + s->dt)});
    tick(s, what);
}

static void ride_for(stage *s, fh_collider platform, dvec velocity, action what, double seconds) {
    for (int i = ticks_in(s, seconds); i > 0; i--)
        ride(s, platform, velocity, what);
}

static void platform_lag(stage *s) {
    const dvec swings[] = {{3, 0, 0}, {0, 3, 0}, {10, 20, -10}};
    for (size_t w = 0; w < COUNT_OF(swings); w++) {
        FOR_EACH(rate, 60, 20, 360) {
            begin(s, "swing %zu at %g Hz", w, rate);
            s->dt = 1 / rate;
            const fh_collider platform = board_platform(s, dv(1, 0.01, 0.5));
            const dvec offset = s->feet;
            for (int i = ticks_in(s, 7); i > 0; i--) {
                const dvec at = dscale(swings[w], sin(2 * (s->time + s->dt)));
                move_prop(s, platform, (transform){.position = at});
                tick(s, (action){0});
                expect(s, s->character.grounded && s->character.ground.collider == platform);
                expect_below(s, ddistance(dsub(s->feet, at), offset), 0.001);
            }
        }
    }
}

static void turntable(stage *s) {
    FOR_EACH(spin, 1, -5) {
        begin(s, "%g rad/s", spin);
        const fh_collider disc = board_platform(s, dv(3, 0.01, 0));
        for (int t = ticks_in(s, 60); t > 0; t--) {
            const transform turn = {.axis = {0, 1, 0}, .angle = spin * (s->time + s->dt)};
            move_prop(s, disc, turn);
            tick(s, (action){0});
            expect_on_floor(s, 0);
            expect_below(s, horizontal_length(dsub(s->feet, transform_point(turn, dv(3, 0, 0)))),
                         0.01);
            const dvec east = widen(world_vector(s, dv(1, 0, 0)));
            const dvec turned = scene_vector(s, narrow(drotate(s->report.turned, east)));
            expect_below(s, ddistance(turned, heading(-spin * s->dt / radians(1), 1)), 1e-4);
        }
    }
}

static void seesaw(stage *s) {
    const fh_collider plank = board_platform(s, dv(2, 0.01, 0));
    for (int i = ticks_in(s, 4 * PI); i > 0; i--) {
        const transform tilt = {.axis = {0, 0, 1}, .angle = 0.5 * sin(s->time + s->dt)};
        move_prop(s, plank, tilt);
        tick(s, (action){0});
        expect(s, s->character.grounded);
        expect_near(s, s->up.y, 1, 1e-5);
        expect_below(s, ddistance(s->feet, transform_point(tilt, dv(2, 0, 0))), 0.2);
    }
    expect_near(s, s->feet.x, 2, 0.02);
}

static void walking_on_a_platform(stage *s) {
    const dvec velocity = {5, 1, 0};
    const fh_collider platform = board_platform(s, dv(0, 0.01, 0));
    ride_for(s, platform, velocity, (action){.walk = {0, 0, 2}}, 1);
    expect_below(s, ddistance(s->feet, dv(5, 1.01, 2)), 0.002);
    expect_below(s, ddistance(scene_vector(s, s->character.ground_velocity), velocity), 0.01);
    expect_below(s, ddistance(s->velocity, dv(5, 1, 2)), 0.01);
    expect_below(s, dlength(s->momentum), 0.001);
}

/* The platform's velocity counts once on the tick of the jump, and on every tick after it. */
static void jumping_on_a_platform(stage *s) {
    const dvec velocities[] = {{6, 0, 0}, {0, 3, 0}, {2, -3, 0}, {0, -8, 0}};
    for (size_t v = 0; v < COUNT_OF(velocities); v++) {
        begin(s, "velocity %zu", v);
        const fh_collider platform = board_platform(s, dv(0, 0.01, 0));
        ride_for(s, platform, velocities[v], (action){0}, 0.5);
        ride(s, platform, velocities[v], (action){.jump_speed = 5});
        expect_below(s, ddistance(s->momentum, dadd(velocities[v], dv(0, 5, 0))), 0.2);
        double peak = 0;
        s->overlapping = true;
        while (!s->character.grounded && s->time < 3) {
            ride(s, platform, velocities[v], (action){0});
            peak = fmax(peak, s->feet.y - velocities[v].y * s->time - 0.01);
            expect_near(s, s->feet.x, velocities[v].x * s->time, 0.002);
        }
        expect_near(s, peak, 1.274, 0.05);
        ride_for(s, platform, velocities[v], (action){0}, 1);
        expect_on_floor(s, velocities[v].y * s->time);
        expect_near(s, s->feet.x, velocities[v].x * s->time, 0.15);
    }
}

static void walking_off_a_platform(stage *s) {
    const dvec velocity = {0, 0, 3};
    const fh_collider platform = board_platform(s, dv(3, 0.01, 0));
    ride_for(s, platform, velocity, (action){.walk = {4, 0, 0}}, 1);
    expect(s, !s->character.grounded);
    expect_near(s, s->momentum.z, 3, 0.01);
    expect_near(s, s->feet.z, 3, 0.01);
}

static void lift_between_floors(stage *s) {
    add_box(s, dv(-12, -1, -4), dv(-4.02, 0, 4));
    add_box(s, dv(4.02, 2, -4), dv(12, 3, 4));
    const fh_collider lift = board_platform(s, dv(-5, 0.01, 0));
    walk_for(s, dv(5, 0, 0), 1);
    s->time = 0;
    ride_for(s, lift, dv(0, 1.5, 0), (action){0}, 2);
    for (int i = ticks_in(s, 1.2); i > 0; i--) {
        tick(s, (action){.walk = {5, 0, 0}});
        expect_on_floor(s, 3);
    }
    expect_near(s, s->feet.x, 6, 0.01);
}

static void lift_passes_through_the_floor(stage *s) {
    add_box(s, dv(-9, -2, -9), dv(9, -1, 9));
    const fh_collider lift = board_platform(s, dv(0, 0.01, 0));
    ride_for(s, lift, dv(0, -1, 0), (action){0}, 2);
    expect_at_rest(s, -1);
    for (int i = 1; i <= 120; i++) {
        move_prop(s, lift, (transform){.position = {0, i / 60.0 - 2, 0}});
        tick(s, (action){0});
        expect_on_floor(s, fmax(-1, i / 60.0 - 2));
    }
}

static void wall_scrapes_a_rider_off(stage *s) {
    add_box(s, dv(2, 0.5, -9), dv(2.01, 3, 9));
    const fh_collider platform = board_platform(s, dv(0, 0.01, 0));
    ride_for(s, platform, dv(4, 0, 0), (action){0}, 1);
    expect_on_floor(s, 0);
    expect_near(s, s->feet.x, 1.69, 0.002);
    ride_for(s, platform, dv(4, 0, 0), (action){0}, 1);
    expect(s, !s->character.grounded);
    expect_below(s, s->feet.x, 1.692);
}

static void ground_that_vanishes(stage *s) {
    for (int removed = 0; removed <= 1; removed++) {
        begin(s, removed ? "removed" : "disabled");
        add_box(s, dv(-9, -3, -9), dv(9, -2, 9));
        const fh_collider platform = board_platform(s, dv(0, 0.01, 0));
        expect(s, removed ? fh_world_remove(s->world, platform)
                          : fh_world_set_enabled(s->world, platform, false));
        tick(s, (action){0});
        expect(s, !s->character.grounded);
        fly(s, (action){0});
        expect_below(s, ddistance(s->feet, dv(0, -1.99, 0)), 0.002);
    }
}

static void grid_edited_underfoot(stage *s) {
    add_floor(s, 20);
    stand(s, dv(0.2, 0.01, 0.3));
    for (int i = 1; i <= 40; i++) {
        const double height = i <= 20 ? i * 0.05 : 2 - i * 0.05;
        float heights[25];
        for (size_t h = 0; h < COUNT_OF(heights); h++)
            heights[h] = world_length(s, height);
        expect(s, fh_mesh_set_heights(s->meshes[0], 18, 18, 5, 5, heights, NULL));
        tick(s, (action){0});
        expect_on_floor(s, height);
    }
}

/* Up to the centre of the head. A surface above that is a ceiling. */
static void grid_raised_through_the_body(stage *s) {
    FOR_EACH(height, 0.5, 1, 1.45) {
        begin(s, "by %g", height);
        add_floor(s, 20);
        stand(s, dv(0.2, 0.01, 0.3));
        float heights[81];
        for (size_t h = 0; h < COUNT_OF(heights); h++)
            heights[h] = world_length(s, height);
        expect(s, fh_mesh_set_heights(s->meshes[0], 16, 16, 9, 9, heights, NULL));
        s->overlapping = true;
        idle_for(s, 0.1);
        expect_on_floor(s, height);
    }
}

static void add_one_way_box(stage *s, double bottom, double top) {
    add_floor(s, 20);
    add_prop(s, dv(-2, bottom, -2), dv(2, top, 2), (fh_collider_def){.one_way = true});
    s->overlapping = true;
}

static void one_way_from_below(stage *s) {
    const double boxes[][2] = {{2, 2.2}, {2.19, 2.2}, {0.5, 2.2}};
    /* A mesh has no inside, so the last one's bottom face would be a floor. */
    for (size_t b = 0; b < COUNT_OF(boxes) - (s->form == SOUP); b++) {
        begin(s, "from %g to %g", boxes[b][0], boxes[b][1]);
        add_one_way_box(s, boxes[b][0], boxes[b][1]);
        stand(s, dv(0, 0.01, 0));
        expect_near(s, fly(s, (action){.jump_speed = 5}) - 0.01, 1.274, 0.05);
        expect_on_floor(s, 0);
        expect_near(s, fly(s, (action){.jump_speed = 8}) - 0.01, 3.262, 0.08);
        walk_for(s, dv(1, 0, 0), 1);
        expect_at_rest(s, 2.2);
        expect_near(s, s->feet.x, 1, 0.002);
        expect(s, !s->character.stuck);
    }
}

static void one_way_from_the_side(stage *s) {
    FOR_EACH(top, 0.2, 0.32, 0.512, 0.819, 1.31, 2.1) {
        begin(s, "top at %g", top);
        add_one_way_box(s, top - 0.1, top);
        stand(s, dv(-3, 0.01, 0));
        for (int i = 0; i < ticks_in(s, 2); i++) {
            tick(s, (action){.walk = {3, 0, 0}, .crouch = i % 20 < 10});
            expect_on_floor(s, 0);
            expect(s, !s->character.hit_wall && !s->character.stuck);
            expect(s, s->character.crouched == (i % 20 < 10));
        }
        expect_near(s, s->feet.x, 3, 0.002);
    }
}

static void one_way_at_speed(stage *s) {
    add_one_way_box(s, 2.19, 2.2);
    spawn(s, dv(0, 30, 0));
    fly(s, (action){.impulse = {0, -300, 0}});
    expect_on_floor(s, 2.2);
}

static void one_way_lift(stage *s) {
    const fh_collider lift =
        add_prop(s, dv(-2, -0.1, -2), dv(2, 0, 2), (fh_collider_def){.one_way = true});
    stand(s, dv(0, 0.5, 0));
    s->carried = true;
    ride_for(s, lift, dv(1, 3, 0), (action){0}, 1);
    expect_on_floor(s, 3);
    s->overlapping = true;
    ride(s, lift, dv(1, 3, 0), (action){.jump_speed = 3});
    ride_for(s, lift, dv(1, 3, 0), (action){0}, 1);
    expect_on_floor(s, 3 * s->time);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(platform_lag, SOLIDS),
        SCENE(turntable, SOLIDS),
        SCENE(seesaw, SOLIDS),
        SCENE(walking_on_a_platform, SOLIDS),
        SCENE(jumping_on_a_platform, SOLIDS),
        SCENE(walking_off_a_platform, SOLIDS),
        SCENE(lift_between_floors, SOLIDS | ALSO_FAR),
        SCENE(lift_passes_through_the_floor, SOLIDS),
        SCENE(wall_scrapes_a_rider_off, SOLIDS),
        SCENE(ground_that_vanishes, SOLIDS),
        SCENE(grid_raised_through_the_body, GRID),
        SCENE(grid_edited_underfoot, GRID),
        SCENE(one_way_from_below, ALL_FORMS),
        SCENE(one_way_from_the_side, ALL_FORMS),
        SCENE(one_way_at_speed, SOLIDS),
        SCENE(one_way_lift, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
