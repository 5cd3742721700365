/* fh_character_move and fh_character_teleport, and the report of a step or a move. */
#include "stage/motion.h"

static void move_times(stage *s, dvec displacement, int times) {
    for (int i = 0; i < times; i++)
        move(s, displacement);
}

static void move_has_no_gravity(stage *s) {
    add_floor(s, 20);
    spawn(s, dv(0, 0.2, 0));
    move_times(s, dv(0.1, 0, 0.2), 10);
    expect_below(s, ddistance(s->feet, dv(1, 0.2, 2)), 1e-4);
    expect(s, !s->character.grounded);
    expect_below(s, dlength(s->momentum), 1e-6);
    move(s, dv(0, -5, 0));
    expect_on_floor(s, 0);
}

static void move_slides_and_sets_the_flags(stage *s) {
    add_box(s, dv(1, -9, -9), dv(2, 9, 9));
    add_box(s, dv(-9, 3, -9), dv(9, 4, 9));
    spawn(s, dv(0, 0, 0));
    s->character.momentum = world_vector(s, dv(1, 2, 3));
    move(s, dv(2, 0.5, 1));
    expect(s, s->character.hit_wall && !s->character.hit_ceiling);
    expect_below(s, ddistance(s->feet, dv(0.69, 0.5, 1)), 0.002);
    expect_below(s, ddistance(s->momentum, dv(0, 2, 3)), 0.001);
    move(s, dv(-1, 2, 0));
    expect(s, s->character.hit_ceiling && !s->character.hit_wall);
    expect_below(s, ddistance(s->feet, dv(-0.31, 1.19, 1)), 0.002);
    expect_below(s, ddistance(s->momentum, dv(0, 0, 3)), 0.001);
}

static void move_steps_and_snaps_from_the_ground(stage *s) {
    for (int press = 0; press <= 1; press++) {
        begin(s, "pressing down %d cm", press);
        add_floor(s, 20);
        add_stairs(s, 5, 0.3, 0.3, 5);
        stand(s, dv(-1, 0.01, 0));
        for (int i = 0; i < 160; i++) {
            move(s, dv(i < 80 ? 0.05 : -0.05, -0.01 * press, 0));
            expect(s, s->character.grounded);
            if (i == 79)
                expect_on_floor(s, 1.5);
        }
        expect_on_floor(s, 0);
    }
}

static void move_upward_neither_steps_nor_snaps(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(1, 0, -5), dv(5, 0.345, 5));
    stand(s, dv(0, 0.01, 0));
    move(s, dv(2, 0.02, 0));
    expect_below(s, s->feet.x, 1);
    stand(s, dv(1.5, 0.36, 0));
    move(s, dv(-2, 0.05, 0));
    expect(s, !s->character.grounded);
    expect_near(s, s->feet.y, 0.405, 0.002);
}

static void move_climbs_a_ladder(stage *s) {
    add_floor(s, 20);
    add_box(s, dv(0.31, 0, -5), dv(5, 3, 5));
    stand(s, dv(0, 0.01, 0));
    move_times(s, dv(0.01, 0.05, 0), 50);
    expect_below(s, ddistance(s->feet, dv(0, 2.51, 0)), 0.002);
    move_times(s, dv(0.05, 0.05, 0), 20);
    fly(s, (action){0});
    expect_on_floor(s, 3);
}

static void move_rides_and_leaves_the_crouch_alone(stage *s) {
    const fh_collider platform = add_prop(s, dv(-4, -1, -4), dv(4, 0, 4), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    tick(s, (action){.crouch = true});
    move_prop(s, platform, (transform){.position = {1, 0, 0}});
    move(s, dv(0, 0, 0.5));
    expect_below(s, ddistance(s->feet, dv(1, 0.01, 0.5)), 0.002);
    expect(s, s->character.crouched && s->character.grounded);
}

static void step_goes_on_from_a_move(stage *s) {
    add_floor(s, 20);
    stand(s, dv(0, 0.01, 0));
    move(s, dv(3, 0, 0));
    tick(s, (action){0});
    expect_near(s, s->feet.x, 3, 0.001);
    expect_below(s, dlength(scene_vector(s, s->character.ground_velocity)), 0.001);
}

static void teleport_forgets_ground_and_momentum(stage *s) {
    const fh_collider platform = add_prop(s, dv(-4, -1, -4), dv(4, 0, 4), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    s->carried = true;
    move_prop(s, platform, (transform){.position = {0.1, 0, 0}});
    tick(s, (action){.impulse = {0, 0, 6}});
    teleport(s, dv(1, 0.3, 1));
    expect(s, !s->character.grounded && !s->character.sliding && dlength(s->momentum) == 0);
    move_prop(s, platform, (transform){.position = {0.2, 0, 0}});
    tick(s, (action){0});
    expect(s, !s->character.grounded);
    expect_below(s, ddistance(s->feet, dv(1, 0.3, 1)), 0.003);
    expect_below(s, horizontal_length(s->velocity), 0.001);
}

static const fh_contact *contact_with(const stage *s, fh_collider collider) {
    for (uint32_t i = 0; i < s->report.contact_count; i++)
        if (s->report.contacts[i].collider == collider)
            return &s->report.contacts[i];
    expect(s, !"a contact with the collider");
    return NULL;
}

static void expect_contact(const stage *s, fh_collider collider, int material, dvec normal) {
    const fh_contact *contact = contact_with(s, collider);
    expect(s, contact->material == material && contact->depth == 0);
    expect(s, (contact->triangle == FH_NO_TRIANGLE) == (s->form == BOXES));
    expect_below(s, ddistance(scene_normal(s, contact->normal), normal), 0.001);
    const double standoff = normal.y > 0 ? 0.01 : 0.31;
    expect_near(s, ddot(dsub(s->feet, scene_point(s, contact->point)), normal), standoff, 0.002);
}

static void report_names_what_was_hit(stage *s) {
    const fh_collider floor =
        add_prop(s, dv(-9, -1, -9), dv(9, 0, 9), (fh_collider_def){.material = 3});
    const fh_collider east =
        add_prop(s, dv(1, 0, -9), dv(2, 3, 9), (fh_collider_def){.material = 4});
    const fh_collider south =
        add_prop(s, dv(-9, 0, 1), dv(9, 3, 2), (fh_collider_def){.material = 5});
    stand(s, dv(0, 0.01, 0));
    walk_for(s, dv(3, 0, 2), 1);
    expect_contact(s, floor, 3, dv(0, 1, 0));
    expect_contact(s, east, 4, dv(-1, 0, 0));
    expect_contact(s, south, 5, dv(0, 0, -1));
    expect(s, s->character.ground.collider == floor && s->character.ground.material == 3);
    expect_below(s, ddistance(scene_point(s, s->character.ground.point), dv(0.69, 0, 0.69)), 0.005);
    expect_below(s, dlength(s->velocity), 0.01);
    walk_for(s, dv(-3, 0, -2), 0.1);
    expect(s, !s->character.hit_wall && !has_contact(s, dv(-1, 0, 0)));
}

static void report_gives_the_depth_of_a_push(stage *s) {
    add_floor(s, 20);
    const fh_collider door = add_prop(s, dv(-1, 0, -5), dv(-0.4, 3, 5), (fh_collider_def){0});
    stand(s, dv(0, 0.01, 0));
    s->carried = true;
    teleport_prop(s, door, (transform){.position = {0.2, 0, 0}});
    tick(s, (action){0});
    expect_near(s, contact_with(s, door)->depth / s->convention->units_per_metre, 0.1, 0.011);
}

static void ground_names_its_triangle(stage *s) {
    add_floor(s, 20);
    stand(s, dv(0.2, 0.01, 0.7));
    const fh_hit *ground = &s->character.ground;
    fh_triangle triangle;
    fh_collider_def described;
    expect(s, fh_mesh_triangle(s->meshes[0], ground->triangle, &triangle));
    expect(s, fh_world_describe(s->world, ground->collider, &described));
    const dvec a = widen(triangle.a);
    const dvec along_u = dmove(a, dsub(widen(triangle.b), a), ground->u);
    const dvec point = dmove(along_u, dsub(widen(triangle.c), a), ground->v);
    expect_below(
        s, ddistance(scene_point(s, narrow(dtransform(described.pose, 1, point))), dv(0.2, 0, 0.7)),
        0.001);
}

/* Every pole of the ring is touched at once. */
static void report_keeps_to_its_capacity(stage *s) {
    for (int degrees = 0; degrees < 360; degrees += 6)
        add_capsule(s, heading(degrees, 0.25), dadd(heading(degrees, 0.25), dv(0, -1, 0)), 0.01);
    stand(s, dv(0, 0.5, 0));
    expect_still_for(s, (action){0}, 0.5);
    expect(s, s->report.contact_count > 0);
}

static double stepped_while_walking(stage *s, dvec walk, double seconds) {
    double sum = 0;
    for (int i = ticks_in(s, seconds); i > 0; i--) {
        tick(s, (action){.walk = walk});
        sum += s->report.stepped / s->convention->units_per_metre;
    }
    return sum;
}

static void stepped_sums_steps_and_not_slopes(stage *s) {
    const dvec ramp[] = {{-9, 2, 0}, {-5, 0, 0}, {9, 0, 0}};
    add_profile(s, ramp, COUNT_OF(ramp), 5);
    add_stairs(s, 3, 0.3, 1, 5);
    stand(s, dv(-1, 0.01, 0));
    expect_near(s, stepped_while_walking(s, dv(5, 0, 0), 1), 0.9, 0.02);
    expect_near(s, stepped_while_walking(s, dv(-5, 0, 0), 1), -0.9, 0.02);
    expect_near(s, stepped_while_walking(s, dv(-5, 0, 0), 1.4), 0, 0.02);
    expect_above(s, s->feet.y, 1);
    expect_near(s, fabsf(s->report.turned.w), 1, 1e-6);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(move_has_no_gravity, ALL_FORMS),
        SCENE(move_slides_and_sets_the_flags, SOLIDS),
        SCENE(move_steps_and_snaps_from_the_ground, SOLIDS),
        SCENE(move_upward_neither_steps_nor_snaps, SOLIDS),
        SCENE(move_climbs_a_ladder, SOLIDS),
        SCENE(move_rides_and_leaves_the_crouch_alone, SOLIDS),
        SCENE(step_goes_on_from_a_move, SOLIDS | ALSO_FAR),
        SCENE(teleport_forgets_ground_and_momentum, SOLIDS),
        SCENE(report_names_what_was_hit, SOLIDS),
        SCENE(report_gives_the_depth_of_a_push, SOLIDS),
        SCENE(ground_names_its_triangle, MESHES),
        SCENE(report_keeps_to_its_capacity, BOXES),
        SCENE(stepped_sums_steps_and_not_slopes, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
