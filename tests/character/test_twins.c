/* The same input on a level at rest and on the same level in steady motion, at any rates. */
#include "stage/motion.h"

/* A frame of the game lasts 1 / 20 s. It sends the level so many moves, then takes so many steps.
 */
typedef struct schedule {
    int moves, steps;
    bool has_fan; /* something else is moved before every step */
} schedule;

typedef struct trial {
    schedule schedule;
    double size; /* of the character and the level, as a factor */
    void (*build)(stage *s, vehicle *level, double size);
    action (*act)(double time);
    bool has_company;
} trial;

static const double frame = 0.05;
enum { FRAMES = 40 };

static void add_sized(stage *s, vehicle *level, double size, dvec min, dvec max) {
    add_part(s, level, dscale(min, size), dscale(max, size));
}

static void scale_def(stage *s, double size) {
    s->def = fh_character_scaled_def((float)size, FH_UP_Y);
}

/* Returns where the character ends, in the level's frame. */
static dvec play(stage *s, const trial *t, dvec velocity) {
    const schedule rates = t->schedule;
    begin(s, "size %g, %d moves to %d steps, fan %d, at %g %g %g", t->size, rates.moves,
          rates.steps, rates.has_fan, velocity.x, velocity.y, velocity.z);
    scale_def(s, t->size);
    vehicle level = {0};
    t->build(s, &level, t->size);
    const fh_collider fan = add_prop(s, dv(0, 0, 900), dv(1, 1, 901), (fh_collider_def){0});
    s->overlapping = true;
    board(s, dv(0, 0.01 * t->size, 0));
    s->dt = frame / rates.steps;
    stage company = add_companion(s, dscale(dv(1.9, 0.01, 0.45), t->size));
    if (t->has_company) {
        add_body(s);
        add_body(&company);
        update_body(s);
        update_body(&company);
    }
    level.velocity = velocity;
    for (int f = 0; f < FRAMES; f++) {
        for (int i = 0; i < rates.moves; i++)
            drive(s, &level, frame / rates.moves);
        for (int i = 0; i < rates.steps; i++) {
            if (rates.has_fan)
                move_prop(s, fan, shifted(dv(0, sin(s->time), 0)));
            action what = t->act(f * frame);
            what.walk = dscale(what.walk, t->size);
            what.jump_speed *= i == 0 ? t->size : 0;
            tick(s, what);
            if (t->has_company) {
                tick(&company, (action){0});
                update_body(s);
                update_body(&company);
            }
        }
    }
    return feet_aboard(s, &level);
}

static void compare_at(stage *s, trial t, schedule rates) {
    const dvec velocities[] = {{16, 0, 5}, {-80, 0, 0}, {0, 8, 0}, {2, -8, 0}};
    t.schedule = rates;
    const dvec parked = play(s, &t, dv(0, 0, 0));
    expect_above(s, dlength(parked), t.size);
    for (size_t v = 0; v < COUNT_OF(velocities); v++) {
        const dvec moving = play(s, &t, dscale(velocities[v], t.size));
        expect_close(s, moving, parked, 0.05 * t.size);
    }
}

static void compare(stage *s, trial t) {
    const schedule schedules[] = {{1, 1, false}, {1, 3, false}, {1, 3, true}, {4, 1, false}};
    for (size_t r = 0; r < COUNT_OF(schedules); r++)
        compare_at(s, t, schedules[r]);
}

static void build_stairs(stage *s, vehicle *level, double size) {
    add_sized(s, level, size, dv(-2, -1, -2), dv(9, 0, 2));
    for (int i = 0; i < 4; i++)
        add_sized(s, level, size, dv(2.5 + 0.4 * i, 0, -2), dv(6 - 0.4 * i, 0.25 * (i + 1), 2));
    add_sized(s, level, size, dv(-2, 0, 0.8), dv(9, 4, 0.82));
    add_sized(s, level, size, dv(7, 0, -2), dv(7.02, 4, 2));
}

static action run_along_the_wall(double time) {
    return (action){.walk = {3.7, 0, time > 0.8 ? 1 : 0}};
}

static void build_tunnel(stage *s, vehicle *level, double size) {
    add_sized(s, level, size, dv(-2, -1, -2), dv(9, 0, 2));
    add_sized(s, level, size, dv(0.8, 1.2, -2), dv(1.3, 1.22, 2));
    add_sized(s, level, size, dv(3, 1.2, -2), dv(4, 1.22, 2));
}

static action duck_and_run(double time) {
    return (action){.walk = {3.1, 0, 0}, .crouch = time < 0.3};
}

static void build_gap(stage *s, vehicle *level, double size) {
    add_sized(s, level, size, dv(-2, -1, -2), dv(2.2, 0, 2));
    add_sized(s, level, size, dv(3, -2, -2), dv(9, -0.8, 2));
    add_sized(s, level, size, dv(-2, 2.3, -2), dv(9, 2.32, 2));
    add_sized(s, level, size, dv(4.3, -2, -2), dv(4.32, 3, 2));
}

static action leap(double time) {
    return (action){.walk = {time < 1.4 ? 4.1 : 0, 0, 0},
                    .jump_speed = fabs(time - 0.45) < 0.01 ? 5 : 0};
}

static void build_one_way_shelf(stage *s, vehicle *level, double size) {
    add_sized(s, level, size, dv(-2, -1, -2), dv(9, 0, 2));
    level->parts[level->part_count++] =
        add_prop(s, dscale(dv(2.5, 0.88, -2), size), dscale(dv(9, 0.9, 2), size),
                 (fh_collider_def){.one_way = true});
}

static void stairs_and_walls(stage *s) {
    compare(s, (trial){.size = 1, .build = build_stairs, .act = run_along_the_wall});
}

static void low_roof(stage *s) {
    compare(s, (trial){.size = 1, .build = build_tunnel, .act = duck_and_run});
}

static void gap_under_a_ceiling(stage *s) {
    FOR_EACH(size, 1, 0.1)
    compare(s, (trial){.size = size, .build = build_gap, .act = leap});
}

static void one_way_shelf(stage *s) {
    compare(s, (trial){.size = 1, .build = build_one_way_shelf, .act = leap});
}

static void brushing_past_a_passenger(stage *s) {
    compare(
        s,
        (trial){.size = 1, .build = build_stairs, .act = run_along_the_wall, .has_company = true});
}

/* As in a game that takes all of a frame's physics steps first, and then all of its characters'. */
static void several_moves_then_several_steps(stage *s) {
    const schedule schedules[] = {{3, 3, false}, {2, 3, false}, {8, 2, false}};
    for (size_t r = 0; r < COUNT_OF(schedules); r++) {
        compare_at(s, (trial){.size = 1, .build = build_stairs, .act = run_along_the_wall},
                   schedules[r]);
        compare_at(s, (trial){.size = 1, .build = build_gap, .act = leap}, schedules[r]);
    }
}

static void more_moves_than_are_kept(stage *s) {
    const schedule rates = {12, 1, false};
    compare_at(s, (trial){.size = 1, .build = build_stairs, .act = run_along_the_wall}, rates);
    compare_at(s, (trial){.size = 1, .build = build_tunnel, .act = duck_and_run}, rates);
    compare_at(s, (trial){.size = 1, .build = build_one_way_shelf, .act = leap}, rates);
    compare_at(s, (trial){.size = 1, .build = build_gap, .act = leap}, rates);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(stairs_and_walls, SOLIDS),         SCENE(low_roof, SOLIDS),
        SCENE(gap_under_a_ceiling, SOLIDS),      SCENE(one_way_shelf, BOXES),
        SCENE(brushing_past_a_passenger, BOXES), SCENE(several_moves_then_several_steps, BOXES),
        SCENE(more_moves_than_are_kept, BOXES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
