/* Many characters with bodies: started on one spot, pushed in rows, and pressed against scenery. */
#include "stage/motion.h"

static const action idle;

enum { AFTER_ALL, AFTER_EACH };
enum { MAX_PEOPLE = 100 };

typedef struct crowd {
    stage people[MAX_PEOPLE];
    action actions[MAX_PEOPLE];
    int count;
    bool updates_after_each;
} crowd;

/* A crowd is too large for the stack. */
static crowd *empty_crowd(double upkeep) {
    static crowd only;
    only.count = 0;
    only.updates_after_each = upkeep == AFTER_EACH;
    return &only;
}

/* Starts one more, with the stage's def. */
static stage *join(crowd *c, stage *s, dvec feet) {
    assert_true(c->count < MAX_PEOPLE);
    finish_soup(s);
    c->actions[c->count] = idle;
    stage *person = &c->people[c->count++];
    *person = *s;
    person->overlapping = true;
    spawn(person, feet);
    add_body(person);
    update_body(person);
    return person;
}

static void tick_crowd(crowd *c) {
    for (int i = 0; i < c->count; i++) {
        tick(&c->people[i], c->actions[i]);
        if (c->updates_after_each)
            update_body(&c->people[i]);
    }
    for (int i = 0; i < c->count && !c->updates_after_each; i++)
        update_body(&c->people[i]);
}

static void tick_crowd_for(crowd *c, double seconds) {
    for (int i = ticks_in(&c->people[0], seconds); i > 0; i--)
        tick_crowd(c);
}

/* On the floor of a room that spans from the origin to size. */
static void expect_all_within(const crowd *c, dvec origin, dvec size) {
    for (int i = 0; i < c->count; i++) {
        const stage *person = &c->people[i];
        const dvec at = dsub(person->feet, origin);
        const double margin = person->def.radius - 0.002;
        expect_between(person, at.x, margin, size.x - margin);
        expect_between(person, at.z, margin, size.z - margin);
        expect_between(person, at.y, -0.002, 0.05);
    }
}

static void expect_all_apart(const crowd *c) {
    for (int i = 0; i < c->count; i++) {
        const stage *person = &c->people[i];
        expect(person, person->character.grounded && !person->character.stuck);
        for (int k = 0; k < i; k++)
            expect_above(person, ddistance(person->feet, c->people[k].feet),
                         2 * person->def.radius - person->def.skin);
    }
}

static void spawn_point_in_a_corner(stage *s) {
    const dvec origin = {0, 0, 0}, size = {10, 2.4, 6};
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        FOR_EACH(count, 4, 9) {
            FOR_EACH(interval, 0, 5) {
                begin(s, "upkeep %g, %g people, %g ticks apart", upkeep, count, interval);
                add_car(s, origin, size);
                crowd *c = empty_crowd(upkeep);
                for (int i = 0; i < 150; i++) {
                    while (c->count < count && c->count * interval <= i)
                        join(c, s, dv(0.4, 0.01, 0.4));
                    tick_crowd(c);
                    expect_all_within(c, origin, size);
                }
                expect_all_apart(c);
            }
        }
    }
}

/* There is room for four. The rest overlap, in a lift that may be on its way. */
static void overfull_room_holds_everyone(stage *s) {
    const dvec size = {1.4, 2.4, 1.4};
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        FOR_EACH(speed, 0, 20) {
            begin(s, "upkeep %g, %g m/s", upkeep, speed);
            vehicle car = add_car(s, dv(0, 0, 0), size);
            crowd *c = empty_crowd(upkeep);
            for (int i = 0; i < 10; i++) {
                join(c, s, dv(0.7, 0.01, 0.7));
                c->actions[i].walk = heading(100 * i, i % 4);
            }
            tick_crowd_for(c, 0.1);
            car.velocity = dv(speed, speed / 4, 0);
            for (int i = 0; i < 40; i++) {
                drive(s, &car, s->dt);
                tick_crowd(c);
                expect_all_within(c, car.position, size);
            }
        }
    }
}

static void wave_on_one_spot_spreads(stage *s) {
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        begin(s, "upkeep %g", upkeep);
        add_floor(s, 20);
        crowd *c = empty_crowd(upkeep);
        for (int i = 0; i < 30; i++)
            join(c, s, dv(0, 0.01, 0));
        tick_crowd_for(c, 3);
        expect_all_within(c, dv(-5, 0, -5), dv(10, 0, 10));
        expect_all_apart(c);
    }
}

/* More bodies overlap than a step attends to, and they must not crowd out the walls. */
static void great_wave_stays_in_its_room(stage *s) {
    const dvec origin = {0, 0, 0}, size = {4, 2.4, 4};
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        begin(s, "upkeep %g", upkeep);
        add_car(s, origin, size);
        crowd *c = empty_crowd(upkeep);
        for (int i = 0; i < MAX_PEOPLE; i++)
            join(c, s, dv(0.35, 0.01, 0.35));
        for (int i = 0; i < 8; i++) {
            tick_crowd(c);
            expect_all_within(c, origin, size);
        }
    }
}

static void push_row(stage *s, double upkeep, int count, double speed, double rate) {
    begin(s, "upkeep %g, %d in the row, %g m/s, %g Hz", upkeep, count, speed, rate);
    s->dt = 1 / rate;
    add_floor(s, 50);
    const fh_collider wall = add_prop(s, dv(-0.2, 0, -20), dv(0, 3, 20), (fh_collider_def){0});
    crowd *c = empty_crowd(upkeep);
    /* The nearest to the wall steps last in a row of three, and first in the others. */
    for (int i = 0; i < count; i++)
        join(c, s, dv(0.4 + 0.65 * (count == 3 ? 2 - i : i), 0.01, 0));
    tick_crowd_for(c, 0.05);
    for (int i = 1; i <= ticks_in(s, 1); i++) {
        const double face = speed * i * s->dt;
        move_prop(s, wall, shifted(dv(face, 0, 0)));
        tick_crowd(c);
        for (int k = 0; k < count; k++) {
            const stage *person = &c->people[k];
            expect_above(person, person->feet.x - face, s->def.radius - 0.002);
            expect(person, person->character.grounded && !person->character.stuck);
        }
    }
    tick_crowd_for(c, 1);
    expect_all_apart(c);
}

static void wall_pushes_a_row(stage *s) {
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        push_row(s, upkeep, 2, 1, 60);
        push_row(s, upkeep, 2, 3, 144);
        push_row(s, upkeep, 3, 2, 30);
        push_row(s, upkeep, 6, 1, 60);
        push_row(s, upkeep, 4, 8, 60);
    }
}

static void row_is_not_pressed_through_a_wall(stage *s) {
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        FOR_EACH(speed, 2, 15) {
            begin(s, "upkeep %g, %g m/s", upkeep, speed);
            const dvec origin = {0, 0, 0}, size = {3, 2.4, 0.8};
            add_car(s, origin, size);
            const fh_collider ram = add_prop(s, dv(-0.2, 0, -1), dv(0, 3, 2), (fh_collider_def){0});
            crowd *c = empty_crowd(upkeep);
            for (int i = 0; i < 4; i++)
                join(c, s, dv(0.5 + 0.65 * i, 0.01, 0.4));
            tick_crowd_for(c, 0.05);
            for (int i = 1; i <= ticks_in(s, 3.5 / speed); i++) {
                move_prop(s, ram, shifted(dv(speed * i * s->dt, 0, 0)));
                tick_crowd(c);
                expect_all_within(c, origin, size);
            }
        }
    }
}

static void nobody_is_bulldozed(stage *s) {
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        FOR_EACH(scale, 0.7, 1, 1.5) {
            FOR_EACH(skin, 0.002, 0.015, 0.04) {
                FOR_EACH(speed, 1, 9) {
                    begin(s, "upkeep %g, scale %g, skin %g, %g m/s", upkeep, scale, skin, speed);
                    add_floor(s, 20);
                    crowd *c = empty_crowd(upkeep);
                    join(c, s, dv(0, 0.01, 0));
                    s->def = fh_character_scaled_def((float)scale, FH_UP_Y);
                    s->def.skin = (float)skin;
                    const stage *bystander = join(c, s, dv(0.9, skin, 0));
                    c->actions[0].walk = dv(speed, 0, 0);
                    tick_crowd_for(c, 1);
                    expect_near(bystander, bystander->feet.x, 0.9, fabs(skin - 0.01) + 0.002);
                }
            }
        }
    }
}

/* Writes the hash of each of four who are started on one spot, after tiles have come and gone. */
static void play_after_streaming(stage *s, double upkeep, int tiles, uint64_t hashes[4]) {
    begin(s, "upkeep %g, after %d tiles", upkeep, tiles);
    for (int i = 0; i < tiles; i++) {
        const fh_collider tile = add_prop(s, dv(900, 0, 0), dv(964, 1, 64), (fh_collider_def){0});
        move_prop(s, tile, shifted(dv(1, 0, 0)));
        expect(s, fh_world_remove(s->world, tile));
    }
    vehicle deck = add_deck(s, 10);
    deck.velocity = dv(2, 0, 1);
    crowd *c = empty_crowd(upkeep);
    for (int i = 0; i < 4; i++)
        join(c, s, dv(0, 0.01, 0));
    c->actions[3] = (action){.anchor = deck.parts[0], .jump_speed = 3};
    for (int i = 0; i < 30; i++) {
        drive(s, &deck, s->dt);
        tick_crowd(c);
    }
    for (int i = 0; i < 4; i++)
        hashes[i] = fh_character_hash(&c->people[i].character);
}

static void handles_change_no_bit(stage *s) {
    FOR_EACH(upkeep, AFTER_ALL, AFTER_EACH) {
        uint64_t fresh[4], streamed[4];
        play_after_streaming(s, upkeep, 0, fresh);
        expect(s, fresh[0] != fresh[1]);
        FOR_EACH(tiles, 1, 2, 17) {
            play_after_streaming(s, upkeep, (int)tiles, streamed);
            assert_memory_equal(fresh, streamed, sizeof fresh);
        }
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(spawn_point_in_a_corner, SOLIDS), SCENE(overfull_room_holds_everyone, SOLIDS),
        SCENE(wave_on_one_spot_spreads, BOXES), SCENE(great_wave_stays_in_its_room, SOUP),
        SCENE(wall_pushes_a_row, SOLIDS),       SCENE(row_is_not_pressed_through_a_wall, SOLIDS),
        SCENE(nobody_is_bulldozed, BOXES),      SCENE(handles_change_no_bit, ALL_FORMS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
