/* Movers, vehicles and further characters. */
#include "motion.h"

static const double sheet_thickness = 0.02;
static const double hull_thickness = 0.1;

transform shifted(dvec position) {
    return (transform){.position = position};
}

dvec untransform_point(transform where, dvec point) {
    const transform back = {.axis = where.axis, .angle = -where.angle};
    return transform_point(back, dsub(point, where.position));
}

void move_prop_in(stage *s, fh_collider prop, transform where, double seconds) {
    expect(s, fh_world_move(s->world, prop, world_pose(s, where), (float)seconds));
}

void teleport_prop(stage *s, fh_collider prop, transform where) {
    expect(s, fh_world_teleport(s->world, prop, world_pose(s, where)));
}

static fh_mesh *create_level_grid(const stage *s, double half_width, double height) {
    float heights[9 * 9];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = world_length(s, height);
    const fh_up up = s->convention->up;
    const float cell = world_length(s, half_width / 4);
    return checked_grid(&(fh_grid_def){.heights = heights,
                                       .columns = 9,
                                       .rows = 9,
                                       .first_column = -4,
                                       .first_row = -4,
                                       .scale = at_height(v3(cell, cell, cell), up, 1),
                                       .up = up});
}

static fh_mesh *create_level_soup(const stage *s, double half_width, double height) {
    builder list = {0};
    builder_quad(&list, narrow(local_vector(s, dv(-half_width, height, -half_width))),
                 narrow(local_vector(s, dv(-half_width, height, half_width))),
                 narrow(local_vector(s, dv(half_width, height, half_width))),
                 narrow(local_vector(s, dv(half_width, height, -half_width))));
    fh_mesh *mesh = builder_mesh(&list, s->convention->up);
    builder_free(&list);
    return mesh;
}

fh_mesh *create_level_mesh(stage *s, double half_width, double height) {
    assert_true(s->mesh_count < STAGE_MAX_MESHES);
    fh_mesh *mesh = s->form == GRID ? create_level_grid(s, half_width, height)
                                    : create_level_soup(s, half_width, height);
    s->meshes[s->mesh_count++] = mesh;
    return mesh;
}

fh_collider add_sheet(stage *s, double half_width, fh_collider_def def) {
    if (s->form == BOXES)
        return add_prop(s, dv(-half_width, -sheet_thickness, -half_width),
                        dv(half_width, 0, half_width), def);
    def.pose = world_pose(s, shifted(dv(0, 0, 0)));
    const fh_collider sheet =
        fh_world_add_mesh(s->world, create_level_mesh(s, half_width, 0), &def, NULL);
    assert_true(sheet != 0);
    return sheet;
}

/* ---- Vehicles -------------------------------------------------------------------------------- */

void add_part(stage *s, vehicle *v, dvec min, dvec max) {
    assert_true(v->part_count < VEHICLE_MAX_PARTS);
    v->parts[v->part_count++] = add_prop(s, min, max, (fh_collider_def){0});
}

vehicle add_deck(stage *s, double half_width) {
    const fh_collider sheet = add_sheet(s, half_width, (fh_collider_def){0});
    return (vehicle){.parts = {sheet}, .part_count = 1};
}

vehicle add_car(stage *s, dvec min, dvec max) {
    vehicle car = {0};
    if (s->form == SOUP) {
        add_part(s, &car, min, max);
        return car;
    }
    const dvec hull = {hull_thickness, hull_thickness, hull_thickness};
    const dvec low = dsub(min, hull), high = dadd(max, hull);
    add_part(s, &car, low, dv(high.x, min.y, high.z));
    add_part(s, &car, dv(low.x, max.y, low.z), high);
    add_part(s, &car, low, dv(min.x, high.y, high.z));
    add_part(s, &car, dv(max.x, low.y, low.z), high);
    add_part(s, &car, low, dv(high.x, high.y, min.z));
    add_part(s, &car, dv(low.x, low.y, max.z), high);
    return car;
}

void drive(stage *s, vehicle *v, double seconds) {
    v->position = dmove(v->position, v->velocity, seconds);
    for (size_t i = 0; i < v->part_count; i++)
        move_prop_in(s, v->parts[i], shifted(v->position), seconds);
}

void place_vehicle(stage *s, vehicle *v, dvec position) {
    v->position = position;
    for (size_t i = 0; i < v->part_count; i++)
        teleport_prop(s, v->parts[i], shifted(position));
}

void travel(stage *s, vehicle *v, action what) {
    drive(s, v, s->dt);
    tick(s, what);
}

void travel_for(stage *s, vehicle *v, action what, double seconds) {
    for (int i = ticks_in(s, seconds); i > 0; i--)
        travel(s, v, what);
}

dvec feet_aboard(const stage *s, const vehicle *v) {
    return dsub(s->feet, v->position);
}

/* ---- Characters ------------------------------------------------------------------------------ */

void board(stage *s, dvec feet) {
    stand(s, feet);
    s->carried = true;
}

stage add_companion(const stage *s, dvec feet) {
    assert_true(s->soup.count == 0);
    stage companion = *s;
    companion.mesh_count = 0;
    companion.def.body = 0;
    board(&companion, feet);
    return companion;
}

void add_body(stage *s) {
    s->def.body = fh_world_add_capsule(s->world, fh_character_capsule(&s->character), NULL, NULL);
    expect(s, s->def.body != 0);
    apply_def(s);
}

void update_body(stage *s) {
    expect(s, fh_character_update_body(&s->character, s->world));
}

void tick_by(stage *s, action what, double seconds) {
    const double usual = s->dt;
    s->dt = seconds;
    tick(s, what);
    s->dt = usual;
}

dvec ground_velocity(const stage *s) {
    return scene_vector(s, s->character.ground_velocity);
}
