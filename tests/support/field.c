#include "support/field.h"

#include "support/judge.h"

#include <stdlib.h>

/* Whole numbers make plateaus and so ties, and the rare spike tests the bounds of blocks. */
static float random_height(rng *random, bool whole) {
    const double height = random_between(random, 0, random_chance(random, 0.01) ? 200 : 4);
    return (float)(whole ? floor(height) : height - 2);
}

static uint16_t random_material(rng *random) {
    return random_chance(random, 0.15) ? FH_HOLE : (uint16_t)random_below(random, FH_HOLE);
}

static double random_spacing(rng *random, double unit) {
    const double length = random_chance(random, 0.3) ? unit : unit * random_between(random, 0.3, 2);
    return random_chance(random, 0.2) ? -length : length;
}

static fh_grid_def random_layout(rng *random, setting where, uint32_t longest) {
    fh_grid_def def = {.origin = where.offset, .up = where.up};
    def.columns = 2 + random_below(random, longest - 1);
    def.rows = 2 + random_below(random, longest - 1);
    def.scale.x = (float)random_spacing(random, where.unit);
    def.scale.y = (float)random_spacing(random, 0.25 * where.unit);
    def.scale.z = (float)random_spacing(random, where.unit);
    def.scale = turn_up(def.scale, where.up);
    def.first_column = (int32_t)random_below(random, 60) - 40;
    def.first_row = (int32_t)random_below(random, 60) - 40;
    def.diagonal = (fh_diagonal)random_below(random, 3);
    return def;
}

field make_field(rng *random, setting where, uint32_t longest) {
    field ground = {.def = random_layout(random, where, longest)};
    const size_t samples = (size_t)ground.def.columns * ground.def.rows;
    if (random_chance(random, 0.5)) {
        ground.def.heights = ground.heights = checked_realloc(NULL, samples, sizeof(float));
        for (size_t i = 0; i < samples; i++) {
            ground.heights[i] = random_height(random, false);
        }
    } else {
        ground.def.heights16 = ground.heights16 = checked_realloc(NULL, samples, sizeof(uint16_t));
        for (size_t i = 0; i < samples; i++) {
            ground.heights16[i] = (uint16_t)random_height(random, true);
        }
    }
    const size_t cells = (size_t)(ground.def.columns - 1) * (ground.def.rows - 1);
    const bool has_materials = random_chance(random, 0.5);
    ground.materials = checked_realloc(NULL, cells, sizeof(uint16_t));
    for (size_t i = 0; i < cells; i++) {
        ground.materials[i] = has_materials ? random_material(random) : 0;
    }
    ground.def.materials = has_materials ? ground.materials : NULL;
    return ground;
}

void field_free(field *ground) {
    free(ground->heights);
    free(ground->heights16);
    free(ground->materials);
}

enum { LONGEST_EDIT = 12 };

typedef struct rectangle {
    uint32_t column, row, columns, rows;
} rectangle;

static rectangle random_rectangle(rng *random, uint32_t columns, uint32_t rows) {
    rectangle area;
    area.columns = 1 + random_below(random, columns < LONGEST_EDIT ? columns : LONGEST_EDIT);
    area.rows = 1 + random_below(random, rows < LONGEST_EDIT ? rows : LONGEST_EDIT);
    area.column = random_below(random, columns - area.columns + 1);
    area.row = random_below(random, rows - area.rows + 1);
    return area;
}

static size_t index_in_whole(rectangle area, uint32_t index, uint32_t columns) {
    return (size_t)(area.row + index / area.columns) * columns + area.column + index % area.columns;
}

static void edit_heights(rng *random, field *ground, fh_mesh *grid) {
    const rectangle area = random_rectangle(random, ground->def.columns, ground->def.rows);
    const float lift = (float)random_below(random, 30);
    float heights[LONGEST_EDIT * LONGEST_EDIT];
    for (uint32_t i = 0; i < area.columns * area.rows; i++) {
        const size_t sample = index_in_whole(area, i, ground->def.columns);
        heights[i] = lift + random_height(random, ground->heights == NULL);
        if (ground->heights != NULL) {
            ground->heights[sample] = heights[i];
        } else {
            ground->heights16[sample] = (uint16_t)heights[i];
        }
    }
    assert_that(
        fh_mesh_set_heights(grid, area.column, area.row, area.columns, area.rows, heights, NULL));
}

static void edit_materials(rng *random, field *ground, fh_mesh *grid) {
    const rectangle area = random_rectangle(random, ground->def.columns - 1, ground->def.rows - 1);
    uint16_t materials[LONGEST_EDIT * LONGEST_EDIT];
    for (uint32_t i = 0; i < area.columns * area.rows; i++) {
        materials[i] = random_material(random);
        ground->materials[index_in_whole(area, i, ground->def.columns - 1)] = materials[i];
    }
    ground->def.materials = ground->materials;
    assert_that(fh_mesh_set_materials(grid, area.column, area.row, area.columns, area.rows,
                                      materials, NULL));
}

void edit_at_random(rng *random, field *ground, fh_mesh *grid) {
    if (random_chance(random, 0.7)) {
        edit_heights(random, ground, grid);
    } else {
        edit_materials(random, ground, grid);
    }
}

/* The contract's formula, as a caller would work it out: in floats. */
static fh_vec3 grid_point(const fh_grid_def *def, uint32_t column, uint32_t row) {
    const size_t sample = (size_t)row * def->columns + column;
    const float height =
        def->heights != NULL ? def->heights[sample] : (float)def->heights16[sample];
    const fh_vec3 steps = turn_up(
        v3((double)def->first_column + column, height, (double)def->first_row + row), def->up);
    const fh_vec3 scale = def->scale.x == 0 ? v3(1, 1, 1) : def->scale;
    return (fh_vec3){def->origin.x + scale.x * steps.x, def->origin.y + scale.y * steps.y,
                     def->origin.z + scale.z * steps.z};
}

static void add_cell(builder *list, const fh_grid_def *def, uint32_t column, uint32_t row) {
    const fh_vec3 p00 = grid_point(def, column, row);
    const fh_vec3 p10 = grid_point(def, column + 1, row);
    const fh_vec3 p01 = grid_point(def, column, row + 1);
    const fh_vec3 p11 = grid_point(def, column + 1, row + 1);
    const bool even =
        (column + row + (uint32_t)def->first_column + (uint32_t)def->first_row) % 2 == 0;
    if (def->materials != NULL && def->materials[list->count / 2] == FH_HOLE) {
        builder_quad(list, p00, p00, p00, p00);
    } else if (def->diagonal == FH_DIAGONAL_00_11 ||
               (def->diagonal == FH_DIAGONAL_ALTERNATE && even)) {
        builder_quad(list, p00, p10, p11, p01);
    } else {
        builder_quad(list, p10, p00, p01, p11);
    }
}

builder triangles_of_grid(const fh_grid_def *def) {
    builder list = {0};
    for (uint32_t row = 0; row + 1 < def->rows; row++) {
        for (uint32_t column = 0; column + 1 < def->columns; column++) {
            add_cell(&list, def, column, row);
        }
    }
    return list;
}

uint16_t *materials_of_grid(const fh_grid_def *def) {
    if (def->materials == NULL) {
        return NULL;
    }
    const size_t count = 2 * (size_t)(def->columns - 1) * (def->rows - 1);
    uint16_t *materials = checked_realloc(NULL, count, sizeof(uint16_t));
    for (size_t i = 0; i < count; i++) {
        materials[i] = def->materials[i / 2];
    }
    return materials;
}

builder triangles_of_mesh(const fh_mesh *mesh) {
    builder list = {0};
    for (uint32_t i = 0; i < fh_mesh_describe(mesh).triangle_count; i++) {
        fh_triangle triangle = {.a = {0, 0, 0}};
        fh_mesh_triangle(mesh, i, &triangle);
        builder_triangle(&list, triangle.a, triangle.b, triangle.c);
    }
    return list;
}

static bool has_corner(fh_triangle triangle, fh_vec3 corner) {
    const double vanishing = 1e-29; /* the library may round this much away */
    const dvec point = widen(corner);
    return fmin(ddistance(point, widen(triangle.a)),
                fmin(ddistance(point, widen(triangle.b)), ddistance(point, widen(triangle.c)))) <=
           vanishing;
}

builder read_back_grid(const fh_grid_def *def, const fh_mesh *grid) {
    builder list = triangles_of_grid(def);
    for (uint32_t i = 0; i < list.count; i++) {
        const fh_triangle expected = list.triangles[i];
        fh_triangle *given = &list.triangles[i];
        const bool hole = def->materials != NULL && def->materials[i / 2] == FH_HOLE;
        assert_that(fh_mesh_triangle(grid, i, given) == !hole);
        assert_that(has_corner(*given, expected.a) && has_corner(*given, expected.b) &&
                    has_corner(*given, expected.c));
    }
    return list;
}

void assert_grid_matches_soup(rng *random, const fh_grid_def *def, const fh_mesh *grid,
                              int query_count) {
    builder list = read_back_grid(def, grid);
    uint16_t *materials = materials_of_grid(def);
    fh_mesh *soup = builder_mesh_with(&list, materials, def->up);
    reference scene = reference_of_mesh(&list, materials, def->up);
    for (int i = 0; i < query_count; i++) {
        const query_input query =
            random_query(random, &scene, def->scale.x == 0 ? 1 : fabsf(def->scale.x));
        judge_twins(&scene, grid, soup, &query);
    }
    reference_free(&scene);
    fh_mesh_destroy(soup);
    free(materials);
    builder_free(&list);
}
