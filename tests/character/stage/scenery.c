/* Builds the same shapes from boxes, soups or grids. */
#include "stage.h"

#include <stdlib.h>

static const transform identity;
static const double profile_cell = 0.5;

static fh_collider add_mesh(stage *s, fh_mesh *mesh, const fh_collider_def *def) {
    assert_non_null(mesh);
    assert_true(s->mesh_count < STAGE_MAX_MESHES);
    s->meshes[s->mesh_count++] = mesh;
    const fh_collider collider = fh_world_add_mesh(s->world, mesh, def, NULL);
    assert_true(collider != 0);
    return collider;
}

/* Empties the list. */
static fh_collider add_soup(stage *s, builder *list, const fh_collider_def *def) {
    fh_mesh *mesh = builder_mesh(list, s->convention->up);
    builder_free(list);
    return add_mesh(s, mesh, def);
}

void finish_soup(stage *s) {
    if (s->soup.count > 0)
        add_soup(s, &s->soup, &(fh_collider_def){0});
}

void add_quad(stage *s, dvec a, dvec b, dvec c, dvec d) {
    builder_quad(&s->soup, world_point(s, a), world_point(s, b), world_point(s, c),
                 world_point(s, d));
}

/* ---- Boxes ----------------------------------------------------------------------------------- */

static fh_aabb local_box(const stage *s, dvec min, dvec max) {
    const fh_vec3 corners[] = {narrow(local_vector(s, min)), narrow(local_vector(s, max))};
    return fh_aabb_of_points(corners, COUNT_OF(corners), 0);
}

fh_mesh *hull_of_box(const stage *s, fh_aabb box) {
    fh_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = aabb_corner(box, i);
    const fh_mesh_def def = {.positions = corners, .vertex_count = 8, .up = s->convention->up};
    return s->as_hulls ? fh_mesh_create_hull(&def, NULL) : NULL;
}

static fh_collider add_solid_box(stage *s, dvec min, dvec max, const fh_collider_def *def) {
    fh_mesh *hull = hull_of_box(s, local_box(s, min, max));
    const fh_collider box = hull ? fh_world_add_mesh(s->world, hull, def, NULL)
                                 : fh_world_add_box(s->world, local_box(s, min, max), def, NULL);
    fh_mesh_destroy(hull);
    assert_true(box != 0);
    return box;
}

static builder hollow_box(const stage *s, dvec min, dvec max) {
    builder list = {0};
    builder_box(&list, local_box(s, min, max));
    return list;
}

void add_posed_box(stage *s, dvec min, dvec max, transform where) {
    if (s->form != SOUP) {
        add_solid_box(s, min, max, &(fh_collider_def){.pose = world_pose(s, where)});
        return;
    }
    builder list = hollow_box(s, min, max);
    builder_transform(&list, world_pose(s, where), 1);
    for (size_t i = 0; i < list.count; i++)
        builder_triangle(&s->soup, list.triangles[i].a, list.triangles[i].b, list.triangles[i].c);
    builder_free(&list);
}

void add_box(stage *s, dvec min, dvec max) {
    add_posed_box(s, min, max, identity);
}

void add_wall(stage *s, dvec a, dvec b, double height) {
    const dvec along = dsub(b, a);
    if (s->form == SOUP)
        add_quad(s, a, b, dv(b.x, height, b.z), dv(a.x, height, a.z));
    else
        add_posed_box(s, dv(0, 0, 0), dv(horizontal_length(along), height, 0.1),
                      (transform){a, {0, -1, 0}, atan2(along.z, along.x)});
}

void add_stairs(stage *s, int count, double rise, double run, double half_width) {
    for (int i = 0; i < count; i++) {
        const double end = i + 1 < count ? (i + 1) * run : i * run + 20;
        add_box(s, dv(i * run, -1, -half_width), dv(end, (i + 1) * rise, half_width));
    }
}

fh_collider add_prop(stage *s, dvec min, dvec max, fh_collider_def def) {
    def.pose = world_pose(s, identity);
    if (s->form != SOUP)
        return add_solid_box(s, min, max, &def);
    builder list = hollow_box(s, min, max);
    return add_soup(s, &list, &def);
}

void move_prop(stage *s, fh_collider prop, transform where) {
    assert_true(fh_world_move(s->world, prop, world_pose(s, where), (float)s->dt));
}

fh_collider add_capsule(stage *s, dvec a, dvec b, double radius) {
    const fh_capsule shape = {narrow(local_vector(s, a)), narrow(local_vector(s, b)),
                              world_length(s, radius)};
    const fh_collider_def def = {.pose = world_pose(s, identity)};
    const fh_collider capsule = fh_world_add_capsule(s->world, shape, &def, NULL);
    assert_true(capsule != 0);
    return capsule;
}

/* ---- Ground ---------------------------------------------------------------------------------- */

/* Heights at the corners of square cells, in rows along X. */
typedef struct samples {
    dvec origin;
    double cell;
    uint32_t columns, rows;
    double *heights;
} samples;

static samples allocate_samples(dvec min, dvec max, double cell) {
    samples ground = {.origin = min, .cell = cell};
    ground.columns = (uint32_t)lround((max.x - min.x) / cell) + 1;
    ground.rows = (uint32_t)lround((max.z - min.z) / cell) + 1;
    ground.heights = calloc((size_t)ground.columns * ground.rows, sizeof *ground.heights);
    assert_non_null(ground.heights);
    return ground;
}

static dvec sample_at(const samples *ground, uint32_t column, uint32_t row) {
    return dv(ground->origin.x + column * ground->cell,
              ground->heights[row * ground->columns + column],
              ground->origin.z + row * ground->cell);
}

static void add_samples_as_soup(stage *s, const samples *ground) {
    for (uint32_t row = 0; row + 1 < ground->rows; row++)
        for (uint32_t column = 0; column + 1 < ground->columns; column++)
            add_quad(s, sample_at(ground, column, row), sample_at(ground, column, row + 1),
                     sample_at(ground, column + 1, row + 1), sample_at(ground, column + 1, row));
}

/* With Z up, the grid's rows run against the scene's Z. */
static void add_samples_as_grid(stage *s, const samples *ground) {
    const bool flipped = s->convention->up == FH_UP_Z;
    const uint32_t columns = ground->columns, rows = ground->rows;
    float *heights = calloc((size_t)columns * rows, sizeof *heights);
    assert_non_null(heights);
    for (uint32_t i = 0; i < columns * rows; i++) {
        const uint32_t row = flipped ? rows - 1 - i / columns : i / columns;
        heights[i] = world_length(s, sample_at(ground, i % columns, row).y);
    }
    const dvec first = sample_at(ground, 0, flipped ? rows - 1 : 0);
    const float cell = world_length(s, ground->cell);
    const fh_grid_def grid = {.heights = heights,
                              .columns = columns,
                              .rows = rows,
                              .origin = narrow(local_vector(s, dv(first.x, 0, first.z))),
                              .scale = {cell, flipped ? cell : 1, flipped ? 1 : cell},
                              .diagonal = flipped ? FH_DIAGONAL_10_01 : FH_DIAGONAL_00_11,
                              .up = s->convention->up};
    fh_mesh *mesh = fh_mesh_create_grid(&grid, NULL);
    free(heights);
    add_mesh(s, mesh, &(fh_collider_def){.pose = world_pose(s, identity)});
}

void add_terrain(stage *s, dvec min, dvec max, double cell, height_function *height,
                 double parameter) {
    const samples ground = allocate_samples(min, max, cell);
    for (uint32_t i = 0; i < ground.columns * ground.rows; i++) {
        const dvec at = sample_at(&ground, i % ground.columns, i / ground.columns);
        ground.heights[i] = height(at.x, at.z, parameter);
    }
    if (s->form == GRID)
        add_samples_as_grid(s, &ground);
    else
        add_samples_as_soup(s, &ground);
    free(ground.heights);
}

static double profile_height(const dvec *points, size_t count, double x) {
    size_t i = 1;
    while (i + 1 < count && points[i].x < x)
        i++;
    const dvec a = points[i - 1], b = points[i];
    return a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
}

static void add_profile_as_grid(stage *s, const dvec *points, size_t count, double half_width) {
    const samples ground = allocate_samples(dv(points[0].x, 0, -half_width),
                                            dv(points[count - 1].x, 0, half_width), profile_cell);
    for (uint32_t i = 0; i < ground.columns * ground.rows; i++)
        ground.heights[i] =
            profile_height(points, count, sample_at(&ground, i % ground.columns, 0).x);
    add_samples_as_grid(s, &ground);
    free(ground.heights);
}

static void add_ramp(stage *s, dvec a, dvec b, double half_width) {
    const dvec along = dsub(b, a);
    if (s->form == SOUP)
        add_quad(s, dv(a.x, a.y, -half_width), dv(a.x, a.y, half_width), dv(b.x, b.y, half_width),
                 dv(b.x, b.y, -half_width));
    else
        add_posed_box(s, dv(0, -0.05, -half_width), dv(dlength(along), 0, half_width),
                      (transform){a, {0, 0, 1}, atan2(along.y, along.x)});
}

void add_profile(stage *s, const dvec *points, size_t count, double half_width) {
    if (s->form == GRID) {
        add_profile_as_grid(s, points, count, half_width);
        return;
    }
    for (size_t i = 1; i < count; i++)
        add_ramp(s, points[i - 1], points[i], half_width);
}

static double level(double x, double z, double height) {
    (void)x;
    (void)z;
    return height;
}

void add_floor(stage *s, double half_width) {
    const dvec min = {-half_width, -1, -half_width}, max = {half_width, 0, half_width};
    if (s->form == BOXES)
        add_box(s, min, max);
    else
        add_terrain(s, min, max, s->form == GRID ? half_width / 20 : 2 * half_width, level, 0);
}
