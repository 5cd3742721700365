/* Crouching, and ceilings that are too low to stand under. */
#include "stage/stage.h"

static double body_height(const stage *s) {
    const fh_capsule body = fh_character_capsule(&s->character);
    return scene_point(s, body.b).y - scene_point(s, body.a).y + 2 * s->def.radius;
}

static void crouching_keeps_the_feet(stage *s) {
    add_floor(s, 20);
    stand(s, dv(0, 0.01, 0));
    for (int i = 0; i < 20; i++) {
        const bool crouch = i % 2 == 0;
        tick(s, (action){.crouch = crouch});
        expect(s, s->character.crouched == crouch);
        expect_near(s, body_height(s), crouch ? 1.0 : 1.8, 1e-4);
        expect_below(s, dlength(s->moved), 1e-4);
    }
}

static void expect_crouched_for(stage *s, action what, double seconds) {
    for (int i = ticks_in(s, seconds); i > 0; i--) {
        tick(s, what);
        expect(s, s->character.crouched);
    }
}

static void standing_up(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(0, 1.2, -5), dv(4, 3, 5));
    add_box(s, dv(4, 1.85, -5), dv(9, 3, 5));
    add_box(s, dv(-5, 0, 0.5), dv(9, 3, 1));
    stand(s, dv(-1, 0.01, 0));
    walk_for(s, dv(2, 0, 0), 1);
    expect_near(s, s->feet.x, -0.31, 0.002);
    act_for(s, (action){.walk = {2, 0, 0}, .crouch = true}, 1);
    expect_crouched_for(s, (action){0}, 0.5);
    expect_crouched_for(s, (action){.jump_speed = 5}, 1);
    expect_crouched_for(s, (action){.walk = {0, 0, 2}}, 1);
    while (s->feet.x < 4.312) {
        expect(s, s->character.crouched || s->feet.x > 4.298);
        expect_below(s, s->time, 9);
        tick(s, (action){.walk = {1, 0, 1}});
    }
    tick(s, (action){.walk = {1, 0, 1}});
    expect(s, !s->character.crouched);
    expect_on_floor(s, 0);
}

/* Touching walls, slopes and steps is not a lack of room. */
static void standing_up_while_touching(stage *s) {
    const dvec points[] = {{-5, -4, 0}, {5, 4, 0}};
    add_profile(s, points, COUNT_OF(points), 5);
    add_box(s, dv(1, -5, -5), dv(2, 9, 5));
    add_box(s, dv(-5, -5, 1), dv(5, 9, 2));
    stand(s, dv(0, 0.2, 0));
    for (int i = 0; i < 60; i++) {
        tick(s, (action){.walk = {2, 0, 2}, .crouch = i % 2 == 0});
        expect(s, s->character.grounded && s->character.crouched == (i % 2 == 0));
    }
}

/* The standing capsule's end spheres would both be clear of this sheet. */
static void no_standing_up_through_a_sheet(stage *s) {
    s->def.crouch_height = 0.6f;
    add_floor(s, 20);
    add_quad(s, dv(0, 0.9, -5), dv(5, 0.9, -5), dv(5, 0.9, 5), dv(0, 0.9, 5));
    stand(s, dv(-1, 0.01, 0));
    act_for(s, (action){.walk = {3, 0, 0}, .crouch = true}, 1);
    expect_crouched_for(s, (action){0}, 0.5);
    expect_near(s, s->feet.x, 2, 0.01);
}

static void crouched_ball_climbs_stairs(stage *s) {
    s->def.crouch_height = 0.6f;
    add_floor(s, 20);
    add_stairs(s, 5, 0.3, 0.3, 5);
    stand(s, dv(-1, 0.01, 0));
    act_for(s, (action){.walk = {3, 0, 0}, .crouch = true}, 1.5);
    expect_on_floor(s, 1.5);
}

static void tunnels(stage *s) {
    FOR_EACH(clearance, 1.83, 1.03, 0.95) {
        begin(s, "clearance %g", clearance);
        add_floor(s, 20);
        for (int x = 0; x < 8; x++)
            add_box(s, dv(x, clearance, -5), dv(x + 1, 3, 5));
        stand(s, dv(-1, 0.01, 0));
        for (int i = ticks_in(s, 2); i > 0; i--) {
            tick(s, (action){.walk = {3, 0, 0}, .crouch = clearance < 1.8});
            expect_on_floor(s, 0);
        }
        expect_near(s, s->feet.x, clearance > 1 ? 5 : -sqrt(0.31 * 0.31 - 0.24 * 0.24), 0.01);
    }
}

/* The room closes ahead, from above or from below. */
static void wedges(stage *s) {
    const double angles[][2] = {{0, 3}, {0, 15}, {0, 40}, {10, 0}, {40, 0}, {20, 20}};
    for (size_t a = 0; a < COUNT_OF(angles); a++) {
        FOR_EACH(speed, 2, 20) {
            begin(s, "floor %g, ceiling %g degrees, %g m/s", angles[a][0], angles[a][1], speed);
            const dvec floor[] = {{-5, 0, 0}, {0, 0, 0}, {9, 9 * tan(radians(angles[a][0])), 0}};
            add_profile(s, floor, COUNT_OF(floor), 5);
            add_posed_box(s, dv(-3, 0, -5), dv(9, 0.2, 5),
                          (transform){{0.5, 2, 0}, {0, 0, -1}, radians(angles[a][1])});
            stand(s, dv(-1, 0.01, 0));
            walk_for(s, dv(speed, 0, 0), 3);
            expect_still_for(s, (action){.walk = {speed, 0, 0}}, 0.5);
            expect_between(s, s->feet.x, -0.2, 4);
            tick(s, (action){.walk = {-2, 0, 0}});
            expect_near(s, s->moved.x, -2 * s->dt, 0.001);
        }
    }
}

static void two_spheres_match_the_capsule(stage *s) {
    for (int ball = 0; ball <= 1; ball++) {
        begin(s, ball ? "crouching to a ball" : "crouching to 1 m");
        s->def.crouch_height = ball ? 0.6f : 1;
        add_floor(s, 20);
        stand(s, dv(1, 0.01, 2));
        for (int crouch = 0; crouch <= 1; crouch++) {
            tick(s, (action){.crouch = crouch});
            const fh_capsule capsule = fh_character_capsule(&s->character);
            const fh_two_spheres spheres = fh_character_two_spheres(&s->character);
            expect_below(s, ddistance(scene_point(s, capsule.a), dv(1, 0.31, 2)), 0.002);
            assert_memory_equal(&spheres.lower, &capsule.a, sizeof capsule.a);
            assert_memory_equal(&spheres.upper, &capsule.b, sizeof capsule.b);
            expect(s,
                   spheres.radius == capsule.radius && capsule.radius == s->character.def.radius);
            expect(s, spheres.crouched == (ball && crouch));
        }
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(crouching_keeps_the_feet, ALL_FORMS),
        SCENE(standing_up, ALL_FORMS | ALSO_FAR),
        SCENE(standing_up_while_touching, ALL_FORMS),
        SCENE(no_standing_up_through_a_sheet, SOUP),
        SCENE(crouched_ball_climbs_stairs, SOLIDS),
        SCENE(tunnels, SOLIDS),
        SCENE(wedges, ALL_FORMS),
        SCENE(two_spheres_match_the_capsule, BOXES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
