/* The inputs anchor, floating and drop_through, on land and on ships that move and turn. */
#include "stage/motion.h"

static const action idle;
static const action afloat = {.floating = true};
static const dvec origin = {0, 0.01, 0};
static const fh_collider_def one_way = {.one_way = true, .layers = 2};

/* A ship that speeds up, rises and turns about the vertical, from rest at time 0. */
static transform voyage(double time, double acceleration, double spin) {
    const double run = acceleration * time * time / 2;
    return (transform){{run, run / 10, 0}, {0, 1, 0}, spin * time};
}

/* ---- floating -------------------------------------------------------------------------------- */

static void floating_takes_all_of_the_walk(stage *s) {
    FOR_EACH(rate, 30, 144) {
        FOR_EACH(rise, -2, 0, 3) {
            begin(s, "%g Hz, rising at %g", rate, rise);
            s->dt = 1 / rate;
            spawn(s, origin);
            act_for(s, (action){.walk = {1, rise, -2}, .floating = true}, 1);
            act_for(s, afloat, 0.5);
            expect_close(s, s->feet, dadd(origin, dv(1, rise, -2)), 0.001);
        }
    }
}

static void floating_brakes_all_of_the_momentum(stage *s) {
    FOR_EACH(braking, 4, 8) {
        FOR_EACH(rise, -6, 6) {
            begin(s, "braking %g, rising at %g", braking, rise);
            s->def.braking = (float)braking;
            spawn(s, origin);
            const dvec kick = {3, rise, 0};
            tick(s, (action){.impulse = kick, .floating = true});
            act_for(s, afloat, 3);
            expect_close(s, s->feet, dmove(origin, kick, 1 / braking),
                         dlength(kick) * s->dt + 0.001);
            expect_below(s, dlength(s->momentum), 0.001);
        }
    }
}

static void floating_has_no_ground_and_does_not_snap(stage *s) {
    add_box(s, dv(-5, -1, -5), dv(1, 0, 5));
    add_box(s, dv(1, -1, -5), dv(9, -0.2, 5));
    stand(s, origin);
    for (int i = 0; i < 60; i++) {
        tick(s, (action){.walk = {3, 0, 0}, .floating = true});
        expect(s, !s->character.grounded && !s->character.sliding);
        expect_near(s, s->feet.y, 0.01, 0.002);
    }
    fly(s, idle);
    expect_on_floor(s, -0.2);
}

/* The surface starts as a floor and is turned about Z, through a wall into a ceiling. */
static void floating_slides_along_every_surface_alike(stage *s) {
    for (int degrees = 0; degrees < 360; degrees += 30) {
        begin(s, "%d degrees", degrees);
        const transform turned = {.axis = {0, 0, 1}, .angle = radians(degrees)};
        const dvec along = transform_point(turned, dv(1, 0, 0));
        const dvec normal = transform_point(turned, dv(0, 1, 0));
        add_posed_box(s, dv(-20, -1, -5), dv(20, 0, 5), turned);
        spawn(s, dscale(normal, 2));
        const action swim = {.walk = dmove(along, normal, -4), .floating = true};
        act_for(s, swim, 1);
        for (int i = 0; i < 10; i++) {
            tick(s, swim);
            expect_close(s, s->velocity, along, 0.01);
            expect(s, !s->character.grounded && has_contact(s, normal));
        }
    }
}

static void floating_climbs_no_step(stage *s) {
    add_floor(s, 10);
    add_box(s, dv(1, 0, -5), dv(5, 0.33, 5));
    stand(s, origin);
    act_for(s, (action){.walk = {3, 0, 0}, .floating = true}, 1);
    expect_close(s, s->feet, dv(0.69, 0.01, 0), 0.003);
}

static void mover_pushes_a_swimmer(stage *s) {
    FOR_EACH(speed, 1, 60) {
        begin(s, "%g m/s", speed);
        vehicle hull = {.velocity = {speed, 0, 0}};
        add_part(s, &hull, dv(-0.52, -5, -5), dv(-0.5, 5, 5));
        spawn(s, origin);
        tick(s, afloat);
        travel_for(s, &hull, afloat, 0.5);
        expect_above(s, feet_aboard(s, &hull).x, -0.2);
        expect_below(s, s->velocity.x, speed + 0.01);
    }
}

/* ---- anchor ---------------------------------------------------------------------------------- */

static void climb_on_a_ship(stage *s, double rate, double acceleration, double spin, bool sensor) {
    begin(s, "%g Hz, %g m/s^2, %g rad/s, sensor %d", rate, acceleration, spin, sensor);
    s->dt = 1 / rate;
    vehicle ship = add_deck(s, 10);
    add_part(s, &ship, dv(4.32, 0, -1), dv(5, 9, 1));
    const fh_collider ladder =
        add_prop(s, dv(4.32, 0, -0.3), dv(4.4, 9, 0.3), (fh_collider_def){.sensor = sensor});
    ship.parts[ship.part_count++] = ladder;
    board(s, dv(4, 0.01, 0));
    const int waits = ticks_in(s, 0.5);
    for (int i = 1; i <= 4 * waits; i++) {
        const transform where = voyage(i * s->dt, acceleration, spin);
        for (size_t k = 0; k < ship.part_count; k++)
            move_prop(s, ship.parts[k], where);
        tick(s,
             i <= waits ? idle : (action){.walk = {0, 2, 0}, .anchor = ladder, .floating = true});
        const double height = 0.01 + 2 * fmax(0, i - waits) * s->dt;
        expect_close(s, untransform_point(where, s->feet), dv(4, height, 0), 0.02);
    }
}

static void ladder_on_a_ship(stage *s) {
    FOR_EACH(rate, 30, 144) {
        FOR_EACH(acceleration, 0, 20) {
            FOR_EACH(spin, 0, 1) {
                climb_on_a_ship(s, rate, acceleration, spin, false);
                climb_on_a_ship(s, rate, acceleration, spin, true);
            }
        }
    }
}

static void anchor_carries_through_a_tumble(stage *s) {
    FOR_EACH(steps, 1, 3) {
        begin(s, "%g steps a move", steps);
        const fh_collider craft = add_prop(s, dv(-1, -1, -1), dv(1, 1, 1), (fh_collider_def){0});
        const dvec start = {5, 0, 0};
        const action hold = {.anchor = craft, .floating = true};
        spawn(s, start);
        tick(s, hold);
        for (int i = 1; i <= 120; i++) {
            const double time = i * s->dt;
            const transform where = {{30 * time, 0, 0}, {0.6, 0, 0.8}, 2 * time};
            move_prop(s, craft, where);
            for (int k = 0; k < steps; k++)
                tick_by(s, hold, s->dt / steps);
            /* The capsule stays upright, so only one of its points can keep its place. */
            expect_close(s, untransform_point(where, s->feet), start, s->def.height);
        }
    }
}

static void taking_hold_and_letting_go_keep_the_velocity(stage *s) {
    FOR_EACH(speed, 3, -40) {
        FOR_EACH(floats, 0, 1) {
            begin(s, "%g m/s, floating %g", speed, floats);
            s->def.braking = 0;
            s->def.gravity = v3(0, 0, 0);
            s->def.up = v3(0, 1, 0);
            vehicle craft = {.velocity = {speed, speed / 2, 0}};
            add_part(s, &craft, dv(0, 0, 5), dv(1, 1, 6));
            spawn(s, origin);
            const dvec drift = {1, 2, -1};
            travel(s, &craft, (action){.impulse = drift});
            for (int i = 0; i < 40; i++) {
                const bool holds = i / 10 % 2 == 1;
                travel(s, &craft,
                       (action){.anchor = holds ? craft.parts[0] : 0, .floating = floats != 0});
                expect_close(s, s->velocity, drift, 0.01);
                expect_close(s, s->momentum, holds ? dsub(drift, craft.velocity) : drift, 0.01);
            }
        }
    }
}

static void anchored_jump_lands_where_it_began(stage *s) {
    FOR_EACH(spin, 0, 1) {
        begin(s, "%g rad/s", spin);
        const fh_collider deck = add_sheet(s, 10, (fh_collider_def){0});
        board(s, dv(3, 0.01, 0));
        double peak = 0;
        for (int i = 1; i <= 100; i++) {
            const transform where = voyage(i * s->dt, 15, spin);
            move_prop(s, deck, where);
            tick(s, (action){.anchor = deck, .jump_speed = i == 20 ? 5 : 0});
            const dvec aboard = untransform_point(where, s->feet);
            peak = fmax(peak, aboard.y);
            expect_below(s, hypot(aboard.x - 3, aboard.z), 0.01);
        }
        expect(s, s->character.grounded);
        expect_near(s, peak, 0.01 + 25 / (2 * 9.81), 0.01);
    }
}

static void anchor_does_not_drag_through_a_wall(stage *s) {
    FOR_EACH(speed, 2, 50) {
        begin(s, "%g m/s", speed);
        add_wall(s, dv(1, 0, 5), dv(1, 0, -5), 5);
        vehicle rope = {.velocity = {speed, 0, 0}};
        add_part(s, &rope, dv(0, 8, 0), dv(0.1, 9, 0.1));
        const action hold = {.anchor = rope.parts[0], .floating = true};
        spawn(s, dv(0, 1, 0));
        tick(s, hold);
        travel_for(s, &rope, hold, 1);
        expect_close(s, s->feet, dv(0.69, 1, 0), 0.011);
    }
}

static void removed_anchor_lets_go(stage *s) {
    vehicle rope = {.velocity = {10, 0, 0}};
    add_part(s, &rope, dv(0, 8, 0), dv(0.1, 9, 0.1));
    const action hold = {.anchor = rope.parts[0], .floating = true};
    spawn(s, origin);
    travel_for(s, &rope, hold, 2);
    expect_close(s, s->velocity, rope.velocity, 0.01);
    expect(s, fh_world_remove(s->world, rope.parts[0]));
    act_for(s, (action){.anchor = rope.parts[0]}, 0.5);
    expect_close(s, s->momentum, dv(10, -9.81 / 2, 0), 0.02);
}

/* ---- One-way floors and sensors -------------------------------------------------------------- */

static void one_step_drops_one_floor(stage *s) {
    FOR_EACH(rate, 20, 60, 500) {
        FOR_EACH(rise, 0, 5, -5) {
            FOR_EACH(spacing, 0.6, 2.5) {
                begin(s, "%g Hz, rising at %g, floors %g apart", rate, rise, spacing);
                s->dt = 1 / rate;
                s->overlapping = true;
                vehicle ship = {.parts = {add_sheet(s, 5, one_way)}, .part_count = 2};
                ship.parts[1] =
                    add_prop(s, dv(-5, -spacing - 0.01, -5), dv(5, -spacing, 5), one_way);
                board(s, origin);
                ship.velocity = dv(4 * rise, rise, 0);
                travel_for(s, &ship, idle, 0.1);
                travel(s, &ship, (action){.drop_through = true});
                expect(s, !s->character.grounded);
                travel_for(s, &ship, idle, 0.9);
                expect(s, s->character.grounded);
                expect_close(s, feet_aboard(s, &ship), dv(0, 0.01 - spacing, 0), 0.005);
            }
        }
    }
}

static void drop_on_a_turning_ship(stage *s) {
    s->overlapping = true;
    const fh_collider hatch = add_sheet(s, 8, one_way);
    const fh_collider hold = add_prop(s, dv(-8, -3, -8), dv(8, -2, 8), (fh_collider_def){0});
    board(s, dv(2, 0.01, 0));
    for (int i = 1; i <= 90; i++) {
        const transform where = voyage(i * s->dt, 0, 1);
        move_prop(s, hatch, where);
        move_prop(s, hold, where);
        tick(s, (action){.drop_through = i == 20});
    }
    expect_on_floor(s, -2);
}

static void dropped_floor_holds_again_after_a_jump(stage *s) {
    s->overlapping = true;
    add_sheet(s, 5, one_way);
    add_box(s, dv(-5, -2, -5), dv(5, -1, 5));
    stand(s, origin);
    for (int i = 0; i < 2; i++) {
        tick(s, (action){.drop_through = true});
        fly(s, idle);
        expect_on_floor(s, -1);
        expect_still_for(s, (action){.drop_through = true}, 0.1);
        fly(s, (action){.jump_speed = 5});
        expect_on_floor(s, 0);
    }
}

static void one_way_floor_does_not_snatch_back(stage *s) {
    FOR_EACH(speed, 0, 3) {
        for (int skipped = 4; skipped <= 30; skipped += 2) {
            begin(s, "skipped for %d ticks, at %g m/s", skipped, speed);
            s->overlapping = true;
            add_sheet(s, 5, one_way);
            stand(s, origin);
            for (int i = 0; i < skipped + 10; i++) {
                s->def.filter.skip_layers = i < skipped ? one_way.layers : 0;
                apply_def(s);
                tick(s, (action){.walk = {speed, 0, 0}});
                expect_below(s, s->moved.y, 1e-4);
            }
        }
    }
}

static void short_jump_is_not_lifted_onto_a_one_way_floor(stage *s) {
    FOR_EACH(shortfall, 0.03, 0.15, 0.3) {
        FOR_EACH(speed, 0, 2) {
            begin(s, "%g short, at %g m/s", shortfall, speed);
            s->overlapping = true;
            add_sheet(s, 5, one_way);
            add_box(s, dv(-5, -2, -5), dv(5, -1, 5));
            stand(s, dv(0, -0.99, 0));
            fly(s,
                (action){.walk = {speed, 0, 0}, .jump_speed = sqrt(2 * 9.81 * (0.99 - shortfall))});
            expect_on_floor(s, -1);
        }
    }
}

static void no_filter_makes_a_sensor_solid(stage *s) {
    FOR_EACH(layers, 0, 1, 5) {
        FOR_EACH(speed, 0, -4) {
            begin(s, "only layers %g, a sensor at %g m/s", layers, speed);
            s->overlapping = true;
            s->def.filter.only_layers = (uint32_t)layers;
            add_floor(s, 10);
            const fh_collider_def def = {.sensor = true};
            add_prop(s, dv(-1, 0, -1), dv(1, 0.2, 1), def);
            vehicle trigger = {
                {add_prop(s, dv(2, 0, -5), dv(3, 3, 5), def)}, 1, .velocity.x = speed};
            stand(s, dv(0, 0.5, 0));
            expect_on_floor(s, 0);
            travel_for(s, &trigger, (action){.walk = {3, 0, 0}}, 1);
            move(s, dv(1, 0, 0));
            expect_close(s, s->feet, dv(4, 0.01, 0), 0.002);
        }
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(floating_takes_all_of_the_walk, BOXES),
        SCENE(floating_brakes_all_of_the_momentum, BOXES),
        SCENE(floating_has_no_ground_and_does_not_snap, SOLIDS),
        SCENE(floating_slides_along_every_surface_alike, SOLIDS),
        SCENE(floating_climbs_no_step, SOLIDS),
        SCENE(mover_pushes_a_swimmer, SOLIDS),
        SCENE(ladder_on_a_ship, SOLIDS),
        SCENE(anchor_carries_through_a_tumble, BOXES),
        SCENE(taking_hold_and_letting_go_keep_the_velocity, BOXES),
        SCENE(anchored_jump_lands_where_it_began, ALL_FORMS),
        SCENE(anchor_does_not_drag_through_a_wall, SOLIDS),
        SCENE(removed_anchor_lets_go, BOXES),
        SCENE(one_step_drops_one_floor, ALL_FORMS),
        SCENE(drop_on_a_turning_ship, ALL_FORMS),
        SCENE(dropped_floor_holds_again_after_a_jump, ALL_FORMS),
        SCENE(one_way_floor_does_not_snatch_back, ALL_FORMS),
        SCENE(short_jump_is_not_lifted_onto_a_one_way_floor, ALL_FORMS),
        SCENE(no_filter_makes_a_sensor_solid, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
