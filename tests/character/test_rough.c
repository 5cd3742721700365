/* Sloppy and dense levels, and characters of extreme build. */
#include "stage/stage.h"
#include "support/random.h"

/* Tiles that should be flush are off by a little, as in hand-placed art. */
static void uneven_tiles(stage *s) {
    FOR_EACH(error, 0.0001, 0.001, 0.01) {
        begin(s, "off by up to %g", error);
        rng random = {3};
        for (int x = -1; x < 12; x++)
            for (int z = -1; z < 5; z++)
                add_box(s, dv(x, -1, z), dv(x + 1, random_between(&random, -error, error), z + 1));
        stand(s, dv(0, 0.03, 0));
        const dvec start = s->feet;
        for (int i = 0; i < 120; i++) {
            tick(s, (action){.walk = {5, 0, 1.5}});
            expect(s, s->character.grounded && !s->character.hit_wall);
        }
        expect_below(s, horizontal_length(dsub(s->feet, dadd(start, dv(10, 0, 3)))), 0.01);
    }
}

static void uneven_wall(stage *s) {
    FOR_EACH(error, 0.0001, 0.001, 0.01) {
        begin(s, "off by up to %g", error);
        rng random = {4};
        add_floor(s, 20);
        for (int x = -1; x < 12; x++)
            add_box(s, dv(x, 0, 0.33 + random_between(&random, -error, error)), dv(x + 1, 3, 1));
        stand(s, dv(0, 0.01, 0));
        for (int i = 0; i < 120; i++) {
            tick(s, (action){.walk = heading(20, 5)});
            expect_on_floor(s, 0);
        }
        expect_near(s, s->feet.x, 10 * cos(radians(20)), 0.002 + 20 * error);
    }
}

/* A board along the foot of a wall is too narrow to be a step. */
static void skirting_board(stage *s) {
    FOR_EACH(depth, 0.01, 0.02, 0.04) {
        begin(s, "%g deep", depth);
        add_floor(s, 20);
        add_box(s, dv(-5, 0, 0.5), dv(15, 3, 1));
        add_box(s, dv(-5, 0, 0.5 - depth), dv(15, 0.2, 0.5));
        stand(s, dv(0, 0.01, 0));
        for (int i = 0; i < 120; i++) {
            tick(s, (action){.walk = heading(30, 5)});
            expect_on_floor(s, 0);
        }
        expect_near(s, s->feet.x, 10 * cos(radians(30)), 0.02);
    }
}

static double rough_cliff(double x, double z, double roughness) {
    return fmax(0, 2 * x + roughness * sin(37 * x + 11 * z) * sin(29 * z));
}

/* Every facet is steeper than 55 degrees, but they meet in many small ridges and gullies. */
static void rough_cliff_cannot_be_walked_up(stage *s) {
    add_terrain(s, dv(-3, 0, -8), dv(3, 0, 8), 0.25, rough_cliff, 0.06);
    for (int degrees = -60; degrees <= 60; degrees += 20) {
        stand(s, dv(-1, 0.01, 0));
        walk_for(s, heading(degrees, 4), 2);
        expect_below(s, s->feet.y, 0.37);
    }
}

static double pebbles(double x, double z, double height) {
    return height * sin(137 * x + 51 * z) * sin(91 * z - 17 * x);
}

/* Most facets are too steep to walk on, yet none is as high as a step. */
static void gravel(stage *s) {
    add_terrain(s, dv(-1, 0, -1), dv(5, 0, 1), 0.05, pebbles, 0.05);
    stand(s, dv(0, 0.1, 0));
    for (int i = 0; i < 120; i++) {
        tick(s, (action){.walk = {2, 0, 0}});
        expect(s, s->character.grounded);
    }
    expect_above(s, s->feet.x, 3.6);
}

/* The carpets come near to filling the character's list of obstacles, fill it, and overflow it.
 * Wherever the wall comes among them, it must not be lost. */
static void wall_among_a_list_full_of_carpets(stage *s) {
    FOR_EACH(carpets, 195, 196, 197, 198, 199, 200, 201, 399, 700) {
        begin(s, "%g carpets", carpets);
        for (int i = 0; i < carpets; i++) {
            const double y = -0.0001 * i;
            add_quad(s, dv(-2, y, -2), dv(2, y, -2), dv(2, y, 2), dv(-2, y, 2));
        }
        add_wall(s, dv(1, 0, 2), dv(1, 0, -2), 3);
        stand(s, dv(0, 0.01, 0));
        walk_for(s, dv(5, 0, 1), 0.3);
        expect_at_rest(s, 0);
        expect_near(s, s->feet.x, 1 - s->def.radius - s->def.skin, 0.001);
    }
}

static void hole_in_a_grid(stage *s) {
    add_floor(s, 20);
    const uint16_t holes[] = {FH_HOLE, FH_HOLE, FH_HOLE, FH_HOLE};
    expect(s, fh_mesh_set_materials(s->meshes[0], 19, 19, 2, 2, holes, NULL));
    stand(s, dv(-2, 0.01, 0));
    walk_for(s, dv(1, 0, 0), 2.5);
    expect(s, !s->character.grounded);
    expect_below(s, s->feet.y, -2);
}

static void jumping_up_stairs(stage *s) {
    add_floor(s, 20);
    add_stairs(s, 30, 0.2, 0.3, 5);
    stand(s, dv(-1, 0.01, 0));
    act_for(s, (action){.walk = {4, 0, 0}, .jump_speed = 4}, 4);
    fly(s, (action){0});
    expect_on_floor(s, 6);
}

/* Neither a ramp nor a step turns a level push into a launch. */
static void knockback_over_rising_ground(stage *s) {
    const dvec points[] = {{-5, 0, 0}, {0, 0, 0}, {1, 0.8, 0}, {9, 0.8, 0}};
    add_profile(s, points, COUNT_OF(points), 5);
    add_box(s, dv(2, 0, -5), dv(9, 1.1, 5));
    stand(s, dv(-0.5, 0.01, 0));
    for (int i = 0; i < 120; i++) {
        tick(s, (action){.impulse = {i == 0 ? 32 : 0, 0, 0}});
        expect(s, s->character.grounded);
    }
    expect_near(s, s->feet.x, 3.5, 0.1);
}

static void take_extreme_build(fh_character_def *def, int build) {
    def->skin = build == 0 ? 0 : build == 1 ? 0.0001f : build == 2 ? 0.1f : def->skin;
    def->max_slope_degrees = build == 3 ? 89 : build == 4 ? 90 : def->max_slope_degrees;
    def->radius = build == 5 ? 0.03f : def->radius;
    def->step_height = build == 6 ? 1.5f : def->step_height;
    def->snap_distance = build == 7 ? 50 : def->snap_distance;
    def->height = build == 8 ? 0.6f : build == 9 ? 30 : def->height;
    def->crouch_height = fminf(def->height, def->crouch_height);
}

/* Up a ramp, up a step, and into a corner. */
static void extreme_builds(stage *s) {
    for (int build = 0; build < 10; build++) {
        begin(s, "build %d", build);
        take_extreme_build(&s->def, build);
        const dvec points[] = {{-5, 0, 0}, {0, 0, 0}, {2, 1, 0}, {9, 1, 0}};
        add_profile(s, points, COUNT_OF(points), 5);
        add_box(s, dv(3, 0, -5), dv(9, 1.3, 5));
        add_box(s, dv(6, 0, -5), dv(7, 9, 5));
        add_box(s, dv(-5, 0, 1), dv(9, 9, 2));
        stand(s, dv(-1, 0.5, 0));
        for (int i = 0; i < 150; i++) {
            tick(s, (action){.walk = {4, 0, 1}});
            expect(s, s->character.grounded);
        }
        const double standoff = s->def.radius + s->def.skin;
        expect_below(s, ddistance(s->feet, dv(6 - standoff, 1.3 + s->def.skin, 1 - standoff)),
                     0.003);
    }
}

static void level_ground_holds_at_a_slope_limit_of_zero(stage *s) {
    s->def.max_slope_degrees = 0;
    add_floor(s, 20);
    stand(s, dv(0, 0.5, 0));
    walk_for(s, dv(3, 0, 0), 1);
    expect_at_rest(s, 0);
}

static void add_scattered_shapes(stage *s, rng *random) {
    add_floor(s, 40);
    for (int i = 0; i < 60; i++) {
        dvec position = random_near(random, dv(0, 0, 0), 5);
        position.y = 0.2 * fabs(position.y);
        const dvec size = random_near(random, dv(0.6, 0.3, 0.6), 0.28),
                   axis = random_direction(random);
        if (i % 4 == 0)
            add_capsule(s, position, dmove(position, axis, size.x), size.y);
        else
            add_posed_box(s, dscale(size, -1), size,
                          (transform){position, axis, i % 2 ? random_between(random, 0, PI) : 0});
    }
}

/* The stage's own checks on every tick are the test. Unlike the soak, it has solids and a tilt. */
static void roaming_in_dense_geometry(stage *s) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        begin(s, "seed %d", (int)seed);
        rng random = {seed};
        add_scattered_shapes(s, &random);
        spawn(s, dv(0, 4, 0));
        for (int segment = 0; segment < 60; segment++) {
            const dvec way = dsub(random_near(&random, dv(0, 0, 0), 5), s->feet);
            action what = {.walk = dscale(dv(way.x, 0, way.z), 5 / horizontal_length(way))};
            what.crouch = random_chance(&random, 0.3);
            what.jump_speed = random_chance(&random, 0.2) ? 5 : 0;
            act_for(s, what, 0.5);
        }
        fly(s, (action){0});
        expect_above(s, s->feet.y, 0);
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(uneven_tiles, SOLIDS),
        SCENE(uneven_wall, SOLIDS),
        SCENE(skirting_board, SOLIDS),
        SCENE(rough_cliff_cannot_be_walked_up, MESHES),
        SCENE(gravel, MESHES),
        SCENE(wall_among_a_list_full_of_carpets, SOUP),
        SCENE(hole_in_a_grid, GRID),
        SCENE(jumping_up_stairs, SOLIDS),
        SCENE(knockback_over_rising_ground, ALL_FORMS),
        SCENE(extreme_builds, ALL_FORMS),
        SCENE(level_ground_holds_at_a_slope_limit_of_zero, ALL_FORMS),
        SCENE(roaming_in_dense_geometry, SOLIDS | ALSO_FAR),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
