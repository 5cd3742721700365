/* Characters that see each other through their bodies, on still ground and in vehicles. */
#include "stage/motion.h"

static const action idle;
static const dvec origin = {0, 0.01, 0};

typedef enum upkeep { AFTER_ALL, AFTER_EACH, BY_SET_CAPSULE } upkeep;

typedef struct pair {
    stage a, b;
    upkeep upkeep;
} pair;

static void place_body(stage *s, upkeep how) {
    if (how == BY_SET_CAPSULE)
        expect(s, fh_world_set_capsule(s->world, s->def.body, fh_character_capsule(&s->character)));
    else
        update_body(s);
}

/* Bodies lag by a step, so the two may overlap a little. */
static pair add_pair(stage *s, dvec a, dvec b, upkeep how) {
    finish_soup(s);
    s->overlapping = true;
    pair p = {add_companion(s, a), add_companion(s, b), how};
    add_body(&p.a);
    add_body(&p.b);
    place_body(&p.a, how);
    place_body(&p.b, how);
    return p;
}

static void tick_pair(pair *p, action a, action b) {
    tick(&p->a, a);
    if (p->upkeep == AFTER_EACH)
        place_body(&p->a, p->upkeep);
    tick(&p->b, b);
    place_body(&p->a, p->upkeep);
    place_body(&p->b, p->upkeep);
}

static void idle_passengers_keep_their_places(stage *s) {
    FOR_EACH(how, AFTER_ALL, AFTER_EACH) {
        FOR_EACH(speed, 10, -80) {
            FOR_EACH(spin, 0, 1.5) {
                begin(s, "upkeep %g, up to %g m/s and %g rad/s", how, speed, spin);
                const vehicle car = add_car(s, dv(0, 0, -1), dv(6, 2.5, 1));
                pair p = add_pair(s, dv(0.35, 0.01, 0), dv(1.05, 0.01, 0), (upkeep)how);
                for (int i = 1; i <= 60; i++) {
                    const double t = i * s->dt;
                    const transform where = {{speed * t * t / 2, t, 0}, {0, 1, 0}, spin * t};
                    for (size_t k = 0; k < car.part_count; k++)
                        move_prop(s, car.parts[k], where);
                    tick_pair(&p, idle, idle);
                    expect_close(&p.a, untransform_point(where, p.a.feet), dv(0.35, 0.01, 0),
                                 0.002);
                    expect_close(&p.b, untransform_point(where, p.b.feet), dv(1.05, 0.01, 0),
                                 0.002);
                }
            }
        }
    }
}

/* One jumps beside the other, lands, and then walks past it, shoulder against shoulder. */
static void jostle(stage *s, double speed, int steps, upkeep how, dvec ends[2]) {
    begin(s, "%g m/s, %d steps a move, upkeep %d", speed, steps, (int)how);
    vehicle car = add_car(s, dv(-1, 0, -2), dv(6, 4, 2));
    pair p = add_pair(s, origin, dv(0.65, 0.01, 0.2), how);
    p.a.dt = p.b.dt = s->dt / steps;
    car.velocity = dv(speed, speed / 10, 0);
    for (int i = 0; i < 110; i++) {
        drive(s, &car, s->dt);
        const action what = {.walk = {i > 60 ? 2 : 0, 0, 0}, .jump_speed = i == 5 ? 4 : 0};
        for (int step = 0; step < steps; step++)
            tick_pair(&p, what, idle);
    }
    ends[0] = feet_aboard(&p.a, &car);
    ends[1] = feet_aboard(&p.b, &car);
}

static void jostling_as_in_a_parked_car(stage *s) {
    FOR_EACH(how, AFTER_ALL, AFTER_EACH) {
        for (int steps = 1; steps <= 2; steps++) {
            dvec parked[2], moving[2];
            jostle(s, 0, steps, (upkeep)how, parked);
            expect_above(s, parked[0].x, 1);
            FOR_EACH(speed, 16, -80) {
                jostle(s, speed, steps, (upkeep)how, moving);
                expect_close(s, moving[0], parked[0], 0.05);
                expect_close(s, moving[1], parked[1], 0.05);
            }
        }
    }
}

static void passengers_on_two_parts_of_a_vehicle(stage *s) {
    vehicle train = {.velocity = {60, 0, 0}};
    add_part(s, &train, dv(-5, -1, -2), dv(0, 0, 2));
    add_part(s, &train, dv(0, -1, -2), dv(5, 0, 2));
    pair p = add_pair(s, dv(-0.33, 0.01, 0), dv(0.33, 0.01, 0), AFTER_ALL);
    for (int i = 0; i < 30; i++) {
        if (i == 15)
            place_vehicle(s, &train, dv(-20, 0, 0));
        drive(s, &train, s->dt);
        tick_pair(&p, idle, idle);
        expect_close(&p.a, feet_aboard(&p.a, &train), dv(-0.33, 0.01, 0), 0.002);
        expect_close(&p.b, feet_aboard(&p.b, &train), dv(0.33, 0.01, 0), 0.002);
    }
}

/* A ray straight down meets the crown of the stage's body, which has its feet at a point. */
static void expect_body_at(stage *s, dvec feet, double height) {
    fh_hit hit;
    expect(s, fh_world_raycast(s->world, world_point(s, dadd(feet, dv(0, 3, 0))),
                               world_vector(s, dv(0, -1, 0)), FLT_MAX, NULL, &hit));
    expect(s, hit.collider == s->def.body);
    expect_near(s, scene_point(s, hit.point).y, feet.y + height, 0.002);
}

static void queries_see_a_body_ride(stage *s) {
    FOR_EACH(jump_speed, 0, 5) {
        begin(s, "jump at %g", jump_speed);
        const fh_collider deck = add_sheet(s, 5, (fh_collider_def){0});
        board(s, dv(2, 0.01, 0));
        add_body(s);
        tick(s, (action){.jump_speed = jump_speed, .crouch = true});
        update_body(s);
        expect_body_at(s, s->feet, 1);
        const transform moved = {{30, 2, 0}, {0, 1, 0}, 1}, put = {{-70, 0, 9}, {0, 1, 0}, -2};
        move_prop(s, deck, moved);
        expect_body_at(s, transform_point(moved, s->feet), 1);
        teleport_prop(s, deck, put);
        expect_body_at(s, transform_point(put, s->feet), 1);
        expect(s, fh_world_remove(s->world, deck));
        expect_body_at(s, transform_point(put, s->feet), 1);
        const fh_collider next = add_sheet(s, 5, (fh_collider_def){0});
        move_prop(s, next, shifted(dv(5, -9, 0)));
        expect_body_at(s, transform_point(put, s->feet), 1);
    }
}

static void body_changes_carrier_on_landing(stage *s) {
    add_box(s, dv(2, -2, -9), dv(20, -1, 9));
    vehicle deck = add_deck(s, 1);
    board(s, origin);
    add_body(s);
    update_body(s);
    fly(s, (action){.walk = {5, 0, 0}, .jump_speed = 4});
    update_body(s);
    deck.velocity = dv(0, 0, 300);
    drive(s, &deck, s->dt);
    expect_body_at(s, s->feet, 1.8);
}

static void body_on_a_scaled_carrier_keeps_its_size(stage *s) {
    const fh_collider deck = add_sheet(s, 1, (fh_collider_def){.scale = 7});
    board(s, dv(2, 0.01, 0));
    add_body(s);
    update_body(s);
    move_prop(s, deck, shifted(dv(3, 0, 0)));
    expect_body_at(s, dv(5, 0.01, 0), 1.8);
}

static void rider_meets_a_bystander(stage *s) {
    FOR_EACH(speed, 3, 60) {
        begin(s, "%g m/s", speed);
        add_floor(s, 200);
        vehicle cart = {.velocity = {speed, 0, 0}};
        add_part(s, &cart, dv(-0.1, 0, -0.1), dv(0.1, 0.05, 0.1));
        pair p = add_pair(s, dv(0, 0.06, 0), dv(2.4, 0.01, 0), AFTER_ALL);
        while (cart.position.x < 6) {
            drive(s, &cart, s->dt);
            tick_pair(&p, idle, idle);
            if (fabs(p.b.feet.z - p.a.feet.z) < 0.1)
                expect_above(&p.b, p.b.feet.x - p.a.feet.x, 0);
        }
    }
}

static void crowd_blocks(stage *s) {
    FOR_EACH(how, AFTER_ALL, AFTER_EACH, BY_SET_CAPSULE) {
        FOR_EACH(speed, 1, 5) {
            begin(s, "upkeep %g, at %g m/s", how, speed);
            add_floor(s, 20);
            add_box(s, dv(-9, 0, 0.32), dv(9, 3, 1));
            add_box(s, dv(-9, 0, -1), dv(9, 3, -0.32));
            pair p = add_pair(s, dv(-1, 0.01, 0), dv(1, 0.01, 0), (upkeep)how);
            for (int i = 0; i < 90; i++) {
                tick_pair(&p, (action){.walk = {speed, 0, 0}}, (action){.walk = {-speed, 0, 0}});
                expect_above(&p.a, p.b.feet.x - p.a.feet.x, 0.6 - 2 * speed * s->dt);
                expect_on_floor(&p.a, 0);
            }
            expect_near(&p.a, p.b.feet.x - p.a.feet.x, 0.61, 0.05);
        }
    }
}

static void crowd_parts(stage *s) {
    FOR_EACH(how, AFTER_ALL, AFTER_EACH, BY_SET_CAPSULE) {
        FOR_EACH(gap, 0, 0.05, 0.4) {
            begin(s, "upkeep %g, %g apart", how, gap);
            add_floor(s, 20);
            pair p = add_pair(s, origin, dv(gap, 0.01, 0), (upkeep)how);
            for (int i = 0; i < 30; i++)
                tick_pair(&p, idle, idle);
            expect_between(&p.a, ddistance(p.a.feet, p.b.feet), 0.598, 1.25);
            expect_on_floor(&p.a, 0);
            expect_on_floor(&p.b, 0);
        }
    }
}

static void body_passes_a_push_on(stage *s) {
    FOR_EACH(how, AFTER_ALL, AFTER_EACH) {
        FOR_EACH(speed, 2, 10, 100) {
            begin(s, "upkeep %g, at %g m/s", how, speed);
            add_floor(s, 200);
            add_box(s, dv(-9, 0, 0.32), dv(90, 3, 1));
            add_box(s, dv(-9, 0, -1), dv(90, 3, -0.32));
            vehicle wall = {.velocity = {speed, 0, 0}};
            add_part(s, &wall, dv(-0.02, 0, -1), dv(0, 3, 1));
            pair p = add_pair(s, dv(0.5, 0.01, 0), dv(1.2, 0.01, 0), (upkeep)how);
            while (wall.position.x < 5) {
                drive(s, &wall, s->dt);
                tick_pair(&p, idle, idle);
                expect_above(&p.a, feet_aboard(&p.a, &wall).x, 0.29);
                expect_above(&p.b, feet_aboard(&p.b, &wall).x, 0.29);
            }
            for (int i = 0; i < 60; i++)
                tick_pair(&p, idle, idle);
            expect_above(&p.a, ddistance(p.a.feet, p.b.feet), 0.598);
        }
    }
}

static void standing_on_a_passenger(stage *s) {
    vehicle deck = add_deck(s, 5);
    pair p = add_pair(s, origin, dv(3, 0.01, 0), AFTER_ALL);
    teleport(&p.b, dv(0, 1.83, 0));
    for (int i = 0; i < 60; i++) {
        deck.velocity.x = i < 20 ? 0 : 30;
        drive(s, &deck, s->dt);
        tick_pair(&p, idle, idle);
    }
    expect_close(&p.a, feet_aboard(&p.a, &deck), origin, 0.01);
    expect_close(&p.b, feet_aboard(&p.b, &deck), dv(0, 1.82, 0), 0.02);
}

static void only_a_capsule_can_be_a_body(stage *s) {
    const fh_collider box = add_sheet(s, 5, (fh_collider_def){0});
    const fh_collider gone = add_capsule(s, dv(3, 1, 0), dv(3, 2, 0), 0.3);
    expect(s, fh_world_remove(s->world, gone));
    stand(s, origin);
    const fh_collider handles[] = {0, box, gone};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        s->character.def.body = handles[i];
        expect(s, !fh_character_update_body(&s->character, s->world));
    }
    add_body(s);
    expect(s, !fh_character_update_body(NULL, s->world));
    expect(s, !fh_character_update_body(&s->character, NULL));
    expect_still_for(s, idle, 0.1);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(idle_passengers_keep_their_places, SOLIDS),
        SCENE(jostling_as_in_a_parked_car, SOLIDS),
        SCENE(passengers_on_two_parts_of_a_vehicle, SOLIDS),
        SCENE(queries_see_a_body_ride, ALL_FORMS),
        SCENE(body_changes_carrier_on_landing, SOLIDS),
        SCENE(body_on_a_scaled_carrier_keeps_its_size, SOLIDS),
        SCENE(rider_meets_a_bystander, BOXES),
        SCENE(crowd_blocks, SOLIDS),
        SCENE(crowd_parts, SOLIDS),
        SCENE(body_passes_a_push_on, BOXES),
        SCENE(standing_on_a_passenger, BOXES),
        SCENE(only_a_capsule_can_be_a_body, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
