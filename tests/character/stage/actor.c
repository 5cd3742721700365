/* Drives the stage's character. */
#include "stage.h"

#include <stdlib.h>

fh_character_def world_def(const stage *s) {
    fh_character_def def = s->def;
    def.radius = world_length(s, def.radius);
    def.height = world_length(s, def.height);
    def.crouch_height = world_length(s, def.crouch_height);
    def.step_height = world_length(s, def.step_height);
    def.snap_distance = world_length(s, def.snap_distance);
    def.skin = world_length(s, def.skin);
    def.gravity = world_vector(s, widen(def.gravity));
    def.up = world_vector(s, dscale(widen(def.up), 1 / s->convention->units_per_metre));
    return def;
}

fh_character_input world_input(const stage *s, action what) {
    return (fh_character_input){.walk = world_vector(s, what.walk),
                                .impulse = world_vector(s, what.impulse),
                                .jump_speed = world_length(s, what.jump_speed),
                                .jump_in_air = what.jump_in_air,
                                .crouch = what.crouch,
                                .anchor = what.anchor,
                                .floating = what.floating,
                                .drop_through = what.drop_through};
}

void apply_def(stage *s) {
    s->character.def = world_def(s);
}

static void observe(stage *s) {
    const dvec feet = scene_point(s, s->character.position);
    s->moved = dsub(feet, s->feet);
    s->feet = feet;
    s->momentum = scene_vector(s, s->character.momentum);
    s->velocity = scene_vector(s, s->character.velocity);
    s->up = scene_normal(s, s->character.up);
    if (getenv("FOOTHOLD_TRACE"))
        print_state(s);
}

void spawn(stage *s, dvec feet) {
    finish_soup(s);
    const fh_character_def def = world_def(s);
    fh_error error;
    if (!fh_character_init(&s->character, &def, world_point(s, feet), &error))
        fail_msg("%s: %s", s->label, error.message);
    observe(s);
}

void stand(stage *s, dvec feet) {
    spawn(s, feet);
    fly(s, (action){0});
    for (int i = 0; i < 5; i++)
        tick(s, (action){0});
    expect(s, s->character.grounded);
    s->time = 0;
}

dvec resting_on(const stage *s, dvec point, dvec normal) {
    const dvec centre = dadd(point, dscale(normal, s->def.radius + s->def.skin));
    return dv(centre.x, centre.y - s->def.radius, centre.z);
}

void teleport(stage *s, dvec feet) {
    expect(s, fh_character_teleport(&s->character, world_point(s, feet)));
    observe(s);
}

void tick(stage *s, action what) {
    const bool was_grounded = s->character.grounded;
    const dvec momentum = scene_vector(s, s->character.momentum), up = s->up;
    const fh_character_input input = world_input(s, what);
    expect(s, fh_character_step(&s->character, s->world, &input, (float)s->dt, &s->report));
    s->time += s->dt;
    observe(s);
    check_state(s);
    /* A capsule that turns on its centre swings its feet. */
    const bool turned = ddistance(up, s->up) > 1e-4;
    if (was_grounded && s->character.grounded && !turned && !s->carried && !s->overlapping)
        check_grounded_step(s, what, momentum);
}

void move(stage *s, dvec displacement) {
    expect(s,
           fh_character_move(&s->character, s->world, world_vector(s, displacement), &s->report));
    observe(s);
    check_state(s);
}

int ticks_in(const stage *s, double seconds) {
    return (int)lround(seconds / s->dt);
}

void act_for(stage *s, action what, double seconds) {
    for (int i = ticks_in(s, seconds); i > 0; i--)
        tick(s, what);
}

void walk_for(stage *s, dvec velocity, double seconds) {
    act_for(s, (action){.walk = velocity}, seconds);
}

void idle_for(stage *s, double seconds) {
    act_for(s, (action){0}, seconds);
}

void expect_still_for(stage *s, action what, double seconds) {
    for (int i = ticks_in(s, seconds); i > 0; i--) {
        tick(s, what);
        expect(s, s->character.grounded);
        expect_below(s, dlength(s->moved), 1e-4);
    }
}

double fly(stage *s, action what) {
    const double give_up = s->time + 10;
    double peak = s->feet.y;
    do {
        tick(s, what);
        what.jump_speed = 0;
        what.impulse = dv(0, 0, 0);
        peak = fmax(peak, s->feet.y);
        expect_below(s, s->time, give_up);
    } while (!s->character.grounded);
    return peak;
}

double pace_to(stage *s, double goal, dvec walk, bool keeps_the_ground) {
    const double start = s->time, flat = (goal - s->feet.x) / walk.x;
    while ((goal - s->feet.x) * walk.x > 0) {
        tick(s, (action){.walk = walk});
        expect(s, s->character.grounded || !keeps_the_ground);
        expect_below(s, s->time - start, 3 * flat);
    }
    return (s->time - start) / flat;
}

void go_up_and_down(stage *s, double length, double top, dvec walk) {
    stand(s, dv(-0.5, 0.01, 0));
    expect_between(s, pace_to(s, length + 0.5, walk, true), 0.95, 1.5);
    expect_on_floor(s, top);
    walk.x = -walk.x;
    expect_between(s, pace_to(s, -0.5, walk, s->dt < 1 / 59.0), 0.95, 1.5);
    fly(s, (action){0});
    expect_on_floor(s, 0);
}

bool has_contact(const stage *s, dvec normal) {
    for (uint32_t i = 0; i < s->report.contact_count; i++)
        if (ddot(scene_normal(s, s->report.contacts[i].normal), normal) > cos(radians(3)))
            return true;
    return false;
}
