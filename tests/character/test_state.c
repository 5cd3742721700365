/* The character as plain data: rollback, the hash, a def changed between steps, and odd input. */
#include "stage/stage.h"

enum { ROLLBACK_TICKS = 600, REPLAYED_TICKS = 10 };

typedef struct snapshot {
    fh_character character;
    fh_move_report report;
} snapshot;

static transform platform_at(int index) {
    const double time = index / 60.0;
    return (transform){{9, 1.5, sin(time)}, {0, 1, 0}, 0.3 * sin(time)};
}

/* Up the stairs, along the landing, over a gap, and onto a platform that sways and turns. */
static void play_tick(stage *s, fh_collider platform, int index) {
    move_prop(s, platform, platform_at(index));
    tick(s, (action){.walk = {index < 300 ? 2 : 0, 0, 0},
                     .jump_speed = index == 170 || index == 450 ? 5 : 0,
                     .crouch = index % 100 > 80});
}

static void expect_same_report(const stage *s, const fh_move_report *wanted) {
    expect(s, s->report.contact_count == wanted->contact_count);
    expect(s, s->report.stepped == wanted->stepped && s->report.turned.w == wanted->turned.w);
    for (uint32_t i = 0; i < wanted->contact_count; i++) {
        const fh_contact *a = &s->report.contacts[i], *b = &wanted->contacts[i];
        expect(s, a->collider == b->collider && a->triangle == b->triangle && a->depth == b->depth);
        assert_memory_equal(&a->point, &b->point, sizeof a->point);
        assert_memory_equal(&a->normal, &b->normal, sizeof a->normal);
    }
}

static void rollback(stage *s) {
    static snapshot history[ROLLBACK_TICKS];
    add_floor(s, 20);
    for (int i = 0; i < 5; i++)
        add_box(s, dv(i * 0.3, 0, -2), dv(5, (i + 1) * 0.3, 2));
    const fh_collider platform = add_prop(s, dv(-3, -0.2, -3), dv(3, 0, 3), (fh_collider_def){0});
    move_prop(s, platform, (transform){.position = {9, 1.5, 0}});
    stand(s, dv(-1, 0.01, 0));
    s->carried = true;
    for (int i = 0; i < ROLLBACK_TICKS; i++) {
        play_tick(s, platform, i);
        history[i] = (snapshot){s->character, s->report};
    }
    expect(s, s->character.grounded && s->character.ground.collider == platform);
    for (int saved = 0; saved + REPLAYED_TICKS < ROLLBACK_TICKS; saved++) {
        expect(s, fh_world_teleport(s->world, platform, world_pose(s, platform_at(saved))));
        s->character = history[saved].character;
        for (int i = saved + 1; i <= saved + REPLAYED_TICKS; i++) {
            play_tick(s, platform, i);
            expect(s, fh_character_hash(&s->character) == fh_character_hash(&history[i].character));
            expect_same_report(s, &history[i].report);
        }
    }
}

static void report_changes_nothing(stage *s) {
    add_floor(s, 20);
    add_stairs(s, 5, 0.3, 0.3, 2);
    stand(s, dv(-1, 0.01, 0));
    fh_character twin = s->character;
    for (int i = 0; i < 120; i++) {
        const action what = {.walk = {2, 0, 1.5}};
        const fh_character_input input = world_input(s, what);
        tick(s, what);
        expect(s, fh_character_step(&twin, s->world, &input, (float)s->dt, NULL));
        expect(s, fh_character_hash(&twin) == fh_character_hash(&s->character));
    }
}

static void def_changed_between_steps(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(1, 0, -5), dv(9, 0.5, 5));
    stand(s, dv(0, 0.01, 0));
    walk_for(s, dv(3, 0, 0), 0.5);
    s->def.radius = 0.45f;
    s->def.skin = 0.03f;
    apply_def(s);
    s->overlapping = true;
    idle_for(s, 0.1);
    s->overlapping = false;
    walk_for(s, dv(3, 0, 0), 0.2);
    expect_at_rest(s, 0);
    expect_near(s, s->feet.x, 0.52, 0.002);
    s->def.step_height = 0.6f;
    apply_def(s);
    walk_for(s, dv(3, 0, 0), 0.5);
    expect_at_rest(s, 0.5);
}

static void slope_limit_lowered_underfoot(stage *s) {
    const dvec points[] = {{-9, 0, 0}, {0, 0, 0}, {4, 2, 0}};
    add_profile(s, points, COUNT_OF(points), 5);
    stand(s, dv(3, 1.6, 0));
    s->def.max_slope_degrees = 20;
    apply_def(s);
    idle_for(s, 0.2);
    expect(s, s->character.sliding && !s->character.grounded);
    idle_for(s, 3);
    expect_at_rest(s, 0);
}

static void vanishing_moves(stage *s) {
    FOR_EACH(length, 0, 1e-30, -1e-30, 1e-12) {
        const dvec tiny = {length, length, 0};
        begin(s, "length %g", length);
        add_floor(s, 20);
        add_box(s, dv(0.31, 0, -5), dv(1, 3, 5));
        stand(s, dv(0, 0.01, 0));
        expect_still_for(s, (action){.walk = tiny}, 0.1);
        move(s, tiny);
        tick(s, (action){.impulse = tiny, .jump_speed = length});
        idle_for(s, 0.1);
        expect_at_rest(s, 0);
        expect_below(s, horizontal_length(s->feet), 1e-4);
    }
}

static void vanishing_time_steps(stage *s) {
    FOR_EACH(dt, 0, 1e-30, 1e-7) {
        begin(s, "dt %g", dt);
        add_floor(s, 20);
        stand(s, dv(0, 0.01, 0));
        s->dt = dt;
        for (int t = 0; t < 5; t++) {
            tick(s, (action){.walk = {5, 0, 0}});
            expect_at_rest(s, 0);
        }
        expect_below(s, horizontal_length(s->feet), 1e-4);
    }
}

static void long_time_steps(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(9, 0, -20), dv(9.01, 900, 20));
    spawn(s, dv(0, 5, 0));
    s->dt = 10;
    walk_for(s, dv(5, 0, 0), 30);
    expect_on_floor(s, 0);
    expect_near(s, s->feet.x, 8.69, 0.002);
}

static void sphere_centre_exactly_on_the_floor(stage *s) {
    const dvec starts[] = {{0, -0.3, 0}, {0.3, -0.3, 0.6}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        begin(s, "start %zu", i);
        add_floor(s, 20);
        s->overlapping = true;
        spawn(s, dv(starts[i].x, -s->def.radius, starts[i].z));
        idle_for(s, 0.2);
        expect_at_rest(s, 0);
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(rollback, ALL_FORMS | ALSO_FAR),
        SCENE(report_changes_nothing, SOLIDS),
        SCENE(def_changed_between_steps, SOLIDS),
        SCENE(slope_limit_lowered_underfoot, ALL_FORMS),
        SCENE(vanishing_moves, ALL_FORMS),
        SCENE(vanishing_time_steps, ALL_FORMS),
        SCENE(long_time_steps, ALL_FORMS),
        SCENE(sphere_centre_exactly_on_the_floor, ALL_FORMS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
