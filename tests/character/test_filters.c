/* What a character sees: layers, sensors, its own body and the bodies of others. */
#include "stage/stage.h"

/* Walks at a wall, with a floor on layer 1, and tells whether the wall stopped the character. */
static bool stopped_by(stage *s, fh_collider_def wall_def, fh_filter filter, bool skip_wall) {
    begin(s, "layers %u, only %u, skipping %u", (unsigned)wall_def.layers,
          (unsigned)filter.only_layers, (unsigned)filter.skip_layers);
    add_floor(s, 20);
    const fh_collider wall = add_prop(s, dv(1, 0, -5), dv(2, 3, 5), wall_def);
    s->def.filter = filter;
    s->def.filter.skip = skip_wall ? wall : 0;
    stand(s, dv(0, 0.01, 0));
    s->overlapping = wall_def.sensor;
    walk_for(s, dv(3, 0, 0), 1);
    expect_on_floor(s, 0);
    return s->feet.x < 2.99;
}

static void layers(stage *s) {
    const fh_collider_def wall = {.layers = 6};
    expect(s, stopped_by(s, wall, (fh_filter){0}, false));
    expect(s, stopped_by(s, wall, (fh_filter){.only_layers = 3}, false));
    expect(s, stopped_by(s, wall, (fh_filter){.skip_layers = 8}, false));
    expect(s, !stopped_by(s, wall, (fh_filter){.only_layers = 1}, false));
    expect(s, !stopped_by(s, wall, (fh_filter){.only_layers = 3, .skip_layers = 4}, false));
    expect(s, !stopped_by(s, wall, (fh_filter){0}, true));
}

static void sensors(stage *s) {
    const fh_collider_def water = {.layers = 2, .sensor = true};
    expect(s, !stopped_by(s, water, (fh_filter){0}, false));
    expect(s, !stopped_by(s, water, (fh_filter){.only_layers = 3}, false));
}

/* How a game drops a character through a platform. */
static void skipping_the_ground(stage *s) {
    add_floor(s, 20);
    const fh_collider shelf = add_prop(s, dv(-2, 2, -2), dv(2, 2.1, 2), (fh_collider_def){0});
    stand(s, dv(0, 2.11, 0));
    s->def.filter.skip = shelf;
    apply_def(s);
    fly(s, (action){0});
    expect_on_floor(s, 0);
}

static void give_body(stage *s) {
    s->def.body = fh_world_add_capsule(s->world, fh_character_capsule(&s->character), NULL, NULL);
    expect(s, s->def.body != 0);
    apply_def(s);
}

static void tick_with_body(stage *s, action what) {
    tick(s, what);
    expect(s, fh_world_set_capsule(s->world, s->def.body, fh_character_capsule(&s->character)));
}

static void own_body_is_skipped_beside_the_filter(stage *s) {
    add_floor(s, 20);
    s->def.filter.skip = add_prop(s, dv(1, 0, -5), dv(2, 3, 5), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    give_body(s);
    s->overlapping = true;
    for (int i = 0; i < 60; i++) {
        tick_with_body(s, (action){.walk = {3, 0, 0}, .crouch = i < 30});
        expect(s, !s->character.stuck);
    }
    expect_near(s, s->feet.x, 3, 0.002);
    expect(s, !s->character.crouched);
}

/* The copy shares the stage's world and owns nothing. */
static stage second_character(const stage *s, dvec feet) {
    stage other = *s;
    other.def.body = 0;
    stand(&other, feet);
    give_body(&other);
    return other;
}

static void meet(stage *s, double speed, double offset) {
    add_floor(s, 40);
    /* The walls leave no room to pass. */
    add_box(s, dv(-9, 0, 0.5), dv(9, 3, 1));
    add_box(s, dv(-9, 0, -1), dv(9, 3, -0.5));
    stand(s, dv(-2, 0.01, 0));
    give_body(s);
    stage other = second_character(s, dv(2, 0.01, offset));
    for (int i = ticks_in(s, 4); i > 0; i--) {
        tick_with_body(s, (action){.walk = {speed, 0, 0}});
        tick_with_body(&other, (action){.walk = {-speed, 0, 0}});
        expect_on_floor(s, 0);
        expect_on_floor(&other, 0);
        expect_above(s, other.feet.x - s->feet.x, 0.4);
    }
    expect_near(s, ddistance(s->feet, other.feet), 0.61, 0.011);
}

static void two_bodies(stage *s) {
    FOR_EACH(speed, 1, 7, 49) {
        for (int offset = 0; offset <= 10; offset += 10) {
            begin(s, "%g m/s, %d cm aside", speed, offset);
            meet(s, speed, offset * 0.01);
        }
    }
}

/* As on many threads: both step against the old bodies, and then both bodies move. */
static void two_bodies_stepped_together(stage *s) {
    add_floor(s, 20);
    stand(s, dv(-2, 0.01, 0));
    give_body(s);
    stage other = second_character(s, dv(2, 0.01, 0));
    s->overlapping = other.overlapping = true;
    for (int i = 0; i < 40; i++) {
        tick(s, (action){.walk = {5, 0, 0}});
        tick_with_body(&other, (action){.walk = {-5, 0, 0}});
        expect(s, fh_world_set_capsule(s->world, s->def.body, fh_character_capsule(&s->character)));
        expect_above(s, ddistance(s->feet, other.feet), 0.6 - 2 * 5 * s->dt);
        expect_on_floor(s, 0);
    }
}

static void tick_together(stage *s, stage *other, double speed) {
    tick(s, (action){.walk = {speed, 0, 0}});
    tick_with_body(other, (action){.walk = {-speed, 0, 0}});
    expect(s, fh_world_set_capsule(s->world, s->def.body, fh_character_capsule(&s->character)));
}

/* They walk into each other from either side, or start on one point. */
static void bodies_stepped_together_come_to_rest(stage *s) {
    FOR_EACH(speed, 0, 2, 8, 16) {
        begin(s, "%g m/s", speed);
        const double apart = speed > 0 ? 2 : 0;
        add_floor(s, 20);
        add_box(s, dv(-9, 0, 0.8), dv(9, 3, 1));
        add_box(s, dv(-9, 0, -1), dv(9, 3, -0.8));
        spawn(s, dv(-apart, 0.01, 0));
        give_body(s);
        stage other = *s;
        other.def.body = 0;
        spawn(&other, dv(1.015 * apart, 0.01, 0));
        give_body(&other);
        s->overlapping = other.overlapping = true;
        for (int i = ticks_in(s, speed > 0 ? 2 / speed + 0.1 : 0.5); i > 0; i--)
            tick_together(s, &other, speed);
        tick_together(s, &other, speed);
        expect_below(s, fabs(s->moved.x), 1e-3);
        expect_above(s, ddistance(s->feet, other.feet), 0.6);
    }
}

static void two_bodies_in_one_place(stage *s) {
    add_floor(s, 20);
    stand(s, dv(0, 0.01, 0));
    stage other = *s;
    give_body(s);
    give_body(&other);
    s->overlapping = other.overlapping = true;
    for (int i = 0; i < 10; i++) {
        tick_with_body(s, (action){0});
        tick_with_body(&other, (action){0});
    }
    expect_between(s, ddistance(s->feet, other.feet), 0.598, 1.3);
    expect_on_floor(s, 0);
    expect_on_floor(&other, 0);
}

enum { CROWD = 30 };

/* Starts them all on one point, and steps them together for four seconds. */
static void let_crowd_spread(const stage *s, stage crowd[CROWD]) {
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = *s;
        crowd[i].overlapping = true;
        spawn(&crowd[i], dv(0, 0.01, 0));
        give_body(&crowd[i]);
    }
    for (int ticks = ticks_in(s, 4); ticks > 0; ticks--) {
        for (int i = 0; i < CROWD; i++)
            tick(&crowd[i], (action){0});
        for (int i = 0; i < CROWD; i++) {
            const fh_capsule body = fh_character_capsule(&crowd[i].character);
            expect(s, fh_world_set_capsule(s->world, crowd[i].def.body, body));
        }
    }
}

static void crowd_on_one_point(stage *s) {
    stage crowd[CROWD];
    add_floor(s, 20);
    let_crowd_spread(s, crowd);
    for (int i = 0; i < CROWD; i++) {
        expect(&crowd[i], !crowd[i].character.stuck);
        expect_on_floor(&crowd[i], 0);
        expect_below(&crowd[i], horizontal_length(crowd[i].feet), 3.5);
        for (int other = 0; other < i; other++)
            expect_above(&crowd[i], ddistance(crowd[i].feet, crowd[other].feet), 0.59);
    }
}

/* Steps them in turn. */
static void expect_all_to_part(stage *crowd, int count, double seconds) {
    for (int ticks = ticks_in(crowd, seconds); ticks > 0; ticks--) {
        for (int i = 0; i < count; i++)
            tick_with_body(&crowd[i], (action){0});
    }
    for (int i = 0; i < count; i++) {
        expect(&crowd[i], !crowd[i].character.stuck);
        for (int other = 0; other < i; other++)
            expect_above(&crowd[i], ddistance(crowd[i].feet, crowd[other].feet), 0.59);
    }
}

/* The first ones take every free position nearby, and then stand still unless they are pushed. */
static void crowd_that_leaves_no_free_position(stage *s) {
    enum { THRONG = 90 };
    static stage crowd[THRONG];
    add_box(s, dv(-20, -9, -20), dv(20, 0, 20));
    for (int i = 0; i < THRONG; i++) {
        crowd[i] = *s;
        crowd[i].overlapping = true;
        spawn(&crowd[i], dv(0, 0.01, 0));
        give_body(&crowd[i]);
    }
    expect_all_to_part(crowd, THRONG, 5);
}

/* A full corridor has no room for one more, until the others are pushed along it. */
static void spawned_in_a_queue(stage *s) {
    enum { QUEUE = 12 };
    stage queue[QUEUE + 1];
    add_box(s, dv(-20, -9, -9), dv(20, 0, 9));
    add_box(s, dv(-20, 1.83, -9), dv(20, 9, 9));
    add_box(s, dv(-20, 0, 0.315), dv(20, 9, 9));
    add_box(s, dv(-20, 0, -9), dv(20, 9, -0.315));
    for (int i = 0; i <= QUEUE; i++) {
        queue[i] = *s;
        queue[i].overlapping = true;
        spawn(&queue[i], dv(0.612 * (i < QUEUE ? i : 5.5), 0.01, 0));
        give_body(&queue[i]);
        tick_with_body(&queue[i], (action){0});
    }
    expect(s, queue[QUEUE].character.stuck);
    expect_all_to_part(queue, QUEUE + 1, 10);
}

/* Both are capsules, as bodies are, but neither makes way. */
static void body_is_not_pushed_through_a_rail(stage *s) {
    add_floor(s, 20);
    add_capsule(s, dv(0.33, 0.9, -5), dv(0.33, 0.9, 5), 0.01);
    const fh_collider roller = add_capsule(s, dv(-1.32, 0.9, -5), dv(-1.32, 0.9, 5), 1);
    stand(s, dv(0, 0.01, 0));
    give_body(s);
    s->overlapping = true;
    for (int i = 1; i <= 120; i++) {
        move_prop(s, roller, (transform){.position = {0.01 * i, 0, 0}});
        tick_with_body(s, (action){0});
        expect_below(s, s->feet.x, 0.33);
    }
    expect(s, s->character.stuck);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(layers, SOLIDS),
        SCENE(sensors, SOLIDS),
        SCENE(skipping_the_ground, SOLIDS),
        SCENE(own_body_is_skipped_beside_the_filter, SOLIDS),
        SCENE(two_bodies, ALL_FORMS),
        SCENE(bodies_stepped_together_come_to_rest, BOXES),
        SCENE(two_bodies_stepped_together, BOXES),
        SCENE(two_bodies_in_one_place, SOLIDS),
        SCENE(crowd_on_one_point, BOXES),
        SCENE(crowd_that_leaves_no_free_position, BOXES),
        SCENE(spawned_in_a_queue, BOXES),
        SCENE(body_is_not_pushed_through_a_rail, BOXES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
