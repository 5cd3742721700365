/* A character on scenery that is stretched and mirrored by its collider. */
#include "stage/motion.h"

static const action idle;

/* The scene's axis_scale in the world's axes. */
static fh_collider_def stretched_def(const stage *s, dvec by) {
    const bool z_is_up = s->convention->up == FH_UP_Z;
    return (fh_collider_def){.axis_scale = z_is_up ? v3(by.x, by.z, by.y) : narrow(by)};
}

/* The steps go from 0.5 high toward +X to 0.2 high toward -X. */
static void squashed_stairs_can_be_climbed(stage *s) {
    add_floor(s, 20);
    for (int i = 0; i < 5; i++)
        add_prop(s, dv(1 + 0.2 * i, 0, -1), dv(9, 0.5 * (i + 1), 1),
                 stretched_def(s, dv(-2, 0.4, 3)));
    stand(s, dv(0, 0.01, 2.5));
    walk_for(s, dv(-2, 0, 0), 4);
    expect_below(s, s->feet.x, -6);
    expect_on_floor(s, 1);
}

static void a_stretched_step_is_a_wall(stage *s) {
    add_floor(s, 20);
    add_prop(s, dv(1, 0, -1), dv(2, 0.1, 1), stretched_def(s, dv(-3, 10, 1)));
    stand(s, dv(0, 0.01, 0));
    walk_for(s, dv(-3, 0, 0), 2);
    expect_near(s, s->feet.x, -3 + s->def.radius + s->def.skin, 0.003);
    expect(s, has_contact(s, dv(1, 0, 0)));
    expect_on_floor(s, 0);
}

static void rides_to_the_edge_of_a_turning_deck(stage *s) {
    FOR_EACH(up, 2, -2) {
        begin(s, "scaled by %g along up", up);
        const fh_collider deck = add_sheet(s, 1, stretched_def(s, dv(-8, up, 2)));
        const dvec spot = {7.5, 0.01, 1.5};
        board(s, dv(spot.x, 0.1, spot.z));
        const dvec start = s->feet;
        for (int i = 1; i <= 90; i++) {
            const transform at = {dv(0.05 * i, 0.02 * i, 0), {0, 1, 0}, 0.01 * i};
            move_prop(s, deck, at);
            tick(s, idle);
            expect(s, s->character.grounded);
            expect_close(s, s->feet, transform_point(at, start), 0.003);
        }
    }
}

/* The wall's face is 1 from its origin, on the side that the mirror has put it. */
static void a_fast_wall_pushes_with_its_stretched_face(stage *s) {
    add_floor(s, 40);
    const fh_collider wall =
        add_prop(s, dv(-50, 0, -0.1), dv(-49, 1, 0.1), stretched_def(s, dv(-0.02, 3, 30)));
    teleport_prop(s, wall, shifted(dv(-4, 0, 0)));
    board(s, dv(0, 0.01, 2));
    for (int i = 1; i <= 8; i++) {
        move_prop(s, wall, shifted(dv(-4 + 0.9 * i, 0, 0)));
        tick(s, idle);
        expect_above(s, s->feet.x, -3 + 0.9 * i + s->def.radius - 0.003);
    }
    expect_below(s, s->feet.x, 4.3 + s->def.radius);
}

/* A wedge of 45 degrees that rises toward +X is made to rise toward -X, gently or too steeply. */
static void a_stretch_decides_whether_a_hull_is_walkable(stage *s) {
    FOR_EACH(rise, 1, 12) {
        begin(s, "rising %g in 4", rise);
        add_floor(s, 20);
        fh_vec3 corners[6];
        for (int i = 0; i < 6; i++)
            corners[i] =
                narrow(local_vector(s, dv(i < 2 ? 0.25 : 1.25, i < 4 ? 0 : 1, i % 2 ? 1 : -1)));
        fh_mesh *hull =
            fh_mesh_create_hull(&(fh_mesh_def){.positions = corners, .vertex_count = 6}, NULL);
        fh_collider_def def = stretched_def(s, dv(-4, rise, 2));
        def.pose = world_pose(s, shifted(dv(0, 0, 0)));
        expect(s, fh_world_add_mesh(s->world, hull, &def, NULL) != 0);
        fh_mesh_destroy(hull);
        stand(s, dv(0, 0.01, 1.5));
        walk_for(s, dv(-2, 0, 0), 2);
        if (rise == 1) {
            expect_below(s, s->feet.x, -3.5);
            expect_near(s, s->feet.y, (-1 - s->feet.x) / 4, 0.03);
            expect_close(s, scene_normal(s, s->character.ground.normal), dunit(dv(1, 4, 0)), 1e-4);
        } else {
            expect_above(s, s->feet.x, -1);
            expect_on_floor(s, 0);
        }
    }
}

static void a_belt_is_not_mirrored(stage *s) {
    fh_collider_def def = stretched_def(s, dv(-5, 2, -3));
    def.surface_velocity = narrow(local_vector(s, dv(2, 0, 1)));
    add_sheet(s, 4, def);
    board(s, dv(0, 0.01, 0));
    idle_for(s, 0.5);
    expect_close(s, ground_velocity(s), dv(2, 0, 1), 0.001);
}

static void a_body_loses_its_axis_scale(stage *s) {
    add_floor(s, 20);
    stand(s, dv(3, 0.01, 1));
    const fh_capsule shape = fh_character_capsule(&s->character);
    s->character.def.body =
        fh_world_add_capsule(s->world, shape, &(fh_collider_def){.axis_scale = {-2, 2, 2}}, NULL);
    update_body(s);
    fh_contact contacts[8];
    const size_t count = fh_world_overlap_capsule(s->world, (fh_capsule){shape.b, shape.b, 0}, NULL,
                                                  contacts, COUNT_OF(contacts));
    expect(s, count == 1 && contacts[0].collider == s->character.def.body);
    expect_near(s, contacts[0].depth / shape.radius, 1, 1e-4);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(squashed_stairs_can_be_climbed, SOLIDS),
        SCENE(a_stretched_step_is_a_wall, SOLIDS),
        SCENE(rides_to_the_edge_of_a_turning_deck, ALL_FORMS),
        SCENE(a_fast_wall_pushes_with_its_stretched_face, SOLIDS),
        SCENE(a_stretch_decides_whether_a_hull_is_walkable, BOXES),
        SCENE(a_belt_is_not_mirrored, ALL_FORMS),
        SCENE(a_body_loses_its_axis_scale, BOXES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
