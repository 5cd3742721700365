/* Leaving the ground and coming back: jumps, impulses, ledges, rails and ceilings. */
#include "stage/stage.h"

static const double gravity = 9.81;

static void stand_on_a_floor(stage *s) {
    add_floor(s, 40);
    stand(s, dv(0, 0.01, 0));
}

static void free_fall(stage *s) {
    spawn(s, dv(0, 0, 0));
    walk_for(s, dv(2, 7, 0), 2);
    expect(s, !s->character.grounded && !s->character.sliding && s->report.contact_count == 0);
    expect_below(s, ddistance(s->momentum, dv(0, -2 * gravity, 0)), 0.001);
    expect_below(s, ddistance(s->velocity, dv(2, -2 * gravity, 0)), 0.1);
    expect_near(s, s->feet.y, -2 * gravity, 0.17);
    expect_near(s, s->feet.x, 4, 0.001);
}

static void jump_height_at_any_tick_rate(stage *s) {
    FOR_EACH(rate, 60, 30, 144, 1000) {
        FOR_EACH(speed, 5, 1, 12) {
            begin(s, "%g m/s at %g Hz", speed, rate);
            s->dt = 1 / rate;
            stand_on_a_floor(s);
            const double apex = fly(s, (action){.jump_speed = speed}) - 0.01;
            expect_near(s, apex, speed * speed / (2 * gravity), 0.6 * speed * s->dt);
            expect_on_floor(s, 0);
            expect_below(s, dlength(s->momentum), 0.001);
        }
    }
}

static void jump_needs_the_ground(stage *s) {
    stand_on_a_floor(s);
    double peak = 0;
    int landings = 0;
    for (int i = ticks_in(s, 3.5); i > 0; i--) {
        tick(s, (action){.jump_speed = 5});
        peak = fmax(peak, s->feet.y);
        landings += s->character.grounded;
    }
    expect_near(s, peak - 0.01, 1.274, 0.05);
    expect(s, landings == 3);
}

static void no_jump_from_steep_ground(stage *s) {
    const dvec points[] = {{-5, -10, 0}, {5, 10, 0}};
    add_profile(s, points, COUNT_OF(points), 5);
    spawn(s, resting_on(s, dv(0, 0, 0), dunit(dv(-2, 1, 0))));
    for (int i = 0; i < 30; i++) {
        tick(s, (action){.jump_speed = 5});
        expect_below(s, s->moved.y, 0);
    }
}

/* The jump's speed replaces the fall's; it is not added to it. */
static void jump_in_air(stage *s) {
    for (int tenths = 2; tenths <= 8; tenths += 3) {
        begin(s, "after %d tenths of a second", tenths);
        stand_on_a_floor(s);
        tick(s, (action){.jump_speed = 5});
        idle_for(s, tenths * 0.1);
        const double height = s->feet.y;
        expect_near(s, fly(s, (action){.jump_speed = 5, .jump_in_air = true}) - height, 1.274,
                    0.05);
    }
}

static void no_jump_without_a_positive_speed(stage *s) {
    stand_on_a_floor(s);
    tick(s, (action){.jump_speed = -5});
    tick(s, (action){.jump_in_air = true});
    tick(s, (action){.walk = {0, 9, 0}});
    expect_at_rest(s, 0);
}

static void knockback(stage *s) {
    FOR_EACH(rate, 60, 30, 144, 1000) {
        begin(s, "%g Hz", rate);
        s->dt = 1 / rate;
        stand_on_a_floor(s);
        for (int i = 0; i < ticks_in(s, 2); i++) {
            tick(s, (action){.impulse = heading(30, i == 0 ? 6 : 0)});
            expect_on_floor(s, 0);
        }
        expect_below(s, ddistance(s->feet, dadd(heading(30, 0.75), dv(0, 0.01, 0))), 0.03);
        expect_below(s, dlength(s->velocity), 0.001);
    }
}

static void braking_follows_the_def(stage *s) {
    for (int braking = 0; braking <= 20; braking += 10) {
        begin(s, "braking %d", braking);
        s->def.braking = (float)braking;
        stand_on_a_floor(s);
        s->character.momentum = world_vector(s, dv(6, 0, 0));
        idle_for(s, 10 * s->dt);
        expect_near(s, s->momentum.x, 6 / pow(1 + braking * s->dt, 10), 0.001);
    }
}

static void upward_impulse_leaves_the_ground(stage *s) {
    stand_on_a_floor(s);
    expect_near(s, fly(s, (action){.impulse = {3, 5, 0}}) - 0.01, 1.274, 0.05);
    expect_near(s, s->feet.x, 3 * 2 * 5 / gravity, 0.1);
    idle_for(s, 2);
    tick(s, (action){.impulse = {0, -50, 0}});
    expect_at_rest(s, 0);
    expect_below(s, dlength(s->momentum), 0.001);
}

static void upward_momentum_leaves_the_ground(stage *s) {
    stand_on_a_floor(s);
    s->character.momentum = world_vector(s, dv(0, 5, 0));
    expect_near(s, fly(s, (action){0}) - 0.01, 1.274, 0.05);
}

static void wall_clips_momentum(stage *s) {
    s->def.gravity.y = -0.001f;
    add_box(s, dv(1, -5, -20), dv(2, 5, 20));
    spawn(s, dv(0, 0, 0));
    tick(s, (action){.impulse = {6, 0, 2}});
    idle_for(s, 0.5);
    expect_below(s, ddistance(s->momentum, dv(0, 0, 2)), 0.01);
    expect_below(s, ddistance(s->velocity, dv(0, 0, 2)), 0.01);
}

static void ceiling_ends_a_jump(stage *s) {
    FOR_EACH(clearance, 1.83, 2.33, 2.83) {
        begin(s, "clearance %g", clearance);
        add_box(s, dv(-20, clearance, -20), dv(20, 4, 20));
        stand_on_a_floor(s);
        tick(s, (action){.walk = {3, 0, 0}, .jump_speed = 5});
        while (!s->character.hit_ceiling && s->time < 1)
            tick(s, (action){.walk = {3, 0, 0}});
        expect(s,
               s->character.hit_ceiling && !s->character.hit_wall && has_contact(s, dv(0, -1, 0)));
        expect_below(s, s->momentum.y, 0.001);
        expect_below(s, fly(s, (action){.walk = {3, 0, 0}}), clearance - 1.81 + 0.002);
        expect_near(s, s->feet.x, 3 * s->time, 0.01);
    }
}

static void ledge(stage *s) {
    FOR_EACH(speed, 0.05, 0.5) {
        begin(s, "%g m/s", speed);
        add_floor(s, 20);
        add_box(s, dv(-5, 0, -5), dv(0, 2, 5));
        stand(s, dv(-0.01, 2.01, 0));
        idle_for(s, 2);
        expect_at_rest(s, 2);
        expect_near(s, s->feet.x, -0.01, 0.001);
        while (s->character.grounded) {
            expect_below(s, s->feet.x, 0.315);
            expect_below(s, s->time, 12);
            tick(s, (action){.walk = {speed, 0, 0}});
        }
        fly(s, (action){.walk = {speed, 0, 0}});
        expect_on_floor(s, 0);
    }
}

/* Rolling over the edge must not turn the fall into a fling, nor pull the character down. */
static void running_off_a_ledge(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(-5, 0, -5), dv(0, 2, 5));
    stand(s, dv(-1, 2.01, 0));
    while (s->feet.y > 0.02 && s->time < 2) {
        tick(s, (action){.walk = {5, 0, 0}});
        expect_near(s, s->moved.x, 5 * s->dt, 0.005);
        expect_below(s, s->moved.y, 1e-4);
    }
    expect_near(s, s->feet.x, 5 * sqrt(2 * 2 / gravity), 0.35);
}

static void jump_onto_a_ledge(stage *s) {
    for (int reachable = 0; reachable <= 1; reachable++) {
        const double height = reachable ? 1.15 : 1.75;
        begin(s, "%g high", height);
        add_box(s, dv(0.5, 0, -5), dv(9, height, 5));
        stand_on_a_floor(s);
        fly(s, (action){.walk = {3, 0, 0}, .jump_speed = 5});
        walk_for(s, dv(3, 0, 0), 0.5);
        expect_on_floor(s, reachable ? height : 0);
    }
}

static void thin_rails(stage *s) {
    FOR_EACH(width, 0.001, 0.01, 0.1) {
        begin(s, "%g wide", width);
        add_box(s, dv(-1, -1, -width / 2), dv(10, 0, width / 2));
        stand(s, dv(0, 1, 0));
        for (int i = ticks_in(s, 2); i > 0; i--) {
            tick(s, (action){.walk = {4, 0, 0}});
            expect_on_floor(s, 0);
        }
        expect_below(s, ddistance(s->feet, dv(8, 0.01, 0)), 0.005);
    }
}

/* The top of a sheet has no walkable face, yet the character must not hang there helpless. */
static void top_of_a_sheet(stage *s) {
    add_floor(s, 20);
    add_quad(s, dv(0, 0, -5), dv(0, 0, 5), dv(0, 2, 5), dv(0, 2, -5));
    spawn(s, dv(0, 2.5, 0));
    idle_for(s, 1);
    walk_for(s, dv(2, 0, 0), 2);
    expect_on_floor(s, 0);
}

static void between_two_rails(stage *s) {
    add_capsule(s, dv(-1, 0, -0.27), dv(10, 0, -0.27), 0.02);
    add_capsule(s, dv(-1, 0, 0.27), dv(10, 0, 0.27), 0.02);
    stand(s, dv(0, 0.5, 0));
    const double height = sqrt(0.33 * 0.33 - 0.27 * 0.27) - 0.3;
    for (int i = ticks_in(s, 2); i > 0; i--) {
        tick(s, (action){.walk = {4, 0, 0}});
        expect(s, s->character.grounded);
        expect_near(s, s->feet.y, height, 0.003);
    }
    expect_near(s, s->feet.x, 8, 0.01);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(free_fall, BOXES),
        SCENE(jump_height_at_any_tick_rate, ALL_FORMS),
        SCENE(jump_needs_the_ground, BOXES),
        SCENE(no_jump_from_steep_ground, ALL_FORMS),
        SCENE(jump_in_air, BOXES),
        SCENE(no_jump_without_a_positive_speed, BOXES),
        SCENE(knockback, ALL_FORMS | ALSO_FAR),
        SCENE(braking_follows_the_def, BOXES),
        SCENE(upward_impulse_leaves_the_ground, ALL_FORMS),
        SCENE(upward_momentum_leaves_the_ground, BOXES),
        SCENE(wall_clips_momentum, SOLIDS),
        SCENE(ceiling_ends_a_jump, SOLIDS),
        SCENE(ledge, SOLIDS | ALSO_FAR),
        SCENE(running_off_a_ledge, SOLIDS),
        SCENE(jump_onto_a_ledge, SOLIDS),
        SCENE(thin_rails, SOLIDS),
        SCENE(top_of_a_sheet, SOUP),
        SCENE(between_two_rails, BOXES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
