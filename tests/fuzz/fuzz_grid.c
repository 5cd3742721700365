/* A grid answers as a soup of its triangles does, after any edits; and one that is refused changes
 * nothing. */
#include "fuzz/reader.h"
#include "support/judge.h"

#include <stdlib.h>
#include <string.h>

enum { QUERIES = 3, LONGEST = 24, MOST_SAMPLES = LONGEST * LONGEST, MOST_EDITS = 4 };

typedef struct contents {
    float heights[MOST_SAMPLES];
    uint16_t materials[MOST_SAMPLES];
} contents;

static uint16_t read_material(reader *in) {
    const uint8_t byte = read_byte(in);
    return byte % 4 == 3 ? FH_HOLE : byte;
}

/* A short run of values, repeated, fills a grid from few bytes. */
static void read_contents(reader *in, bool whole, contents *filled) {
    const size_t period = 1 + read_below(in, 40);
    for (size_t i = 0; i < period; i++) {
        const float number = read_number(in);
        const uint16_t material = read_material(in);
        for (size_t index = i; index < MOST_SAMPLES; index += period) {
            filled->heights[index] = whole ? floorf(fabsf(4 * number)) : number;
            filled->materials[index] = material;
        }
    }
}

static int32_t read_first(reader *in) {
    const int32_t near = (int32_t)read_below(in, 32) - 20;
    return in->wild && read_below(in, 8) == 1 ? near * (1 << read_below(in, 27)) : near;
}

static fh_grid_def read_layout(reader *in) {
    fh_grid_def def = {.origin = read_point(in), .up = in->where.up};
    def.scale = narrow(dscale(widen(read_vector(in)), 0.25));
    in->lopsided |= def.scale.x == 0 && in->where.unit != 1; /* the default scale is 1 */
    def.columns = 2 + read_below(in, LONGEST - 1);
    def.rows = 2 + read_below(in, LONGEST - 1);
    def.first_column = read_first(in);
    def.first_row = read_first(in);
    def.diagonal = (fh_diagonal)read_below(in, 3);
    return def;
}

static void edit(reader *in, fh_mesh *grid, const fh_grid_def *def, contents *expected) {
    const bool of_materials = read_byte(in) & 1;
    const uint32_t width = def->columns - of_materials;
    const uint32_t column = read_below(in, width);
    const uint32_t row = read_below(in, def->rows);
    const uint32_t columns = read_below(in, width - column + 2);
    const uint32_t rows = read_below(in, def->rows - row + 1);
    const bool fits = column + columns <= width && row + rows <= def->rows - of_materials;
    contents patch = {{0}, {0}};
    read_contents(in, def->heights16 != NULL, &patch);
    const bool done =
        of_materials
            ? fh_mesh_set_materials(grid, column, row, columns, rows, patch.materials, NULL)
            : fh_mesh_set_heights(grid, column, row, columns, rows, patch.heights, NULL);
    assert_that(done ? fits : !fits || in->wild);
    for (uint32_t i = 0; done && i < columns * rows; i++) {
        const size_t index = (size_t)(row + i / columns) * width + column + i % columns;
        if (of_materials) {
            expected->materials[index] = patch.materials[i];
        } else {
            expected->heights[index] = patch.heights[i];
        }
    }
}

static void inspect(const reader *in, const fh_mesh *grid, fh_grid_def def,
                    const contents *expected, const query_input *queries) {
    float heights[MOST_SAMPLES];
    assert_that(fh_mesh_get_heights(grid, 0, 0, def.columns, def.rows, heights, NULL));
    for (size_t i = 0; i < (size_t)def.columns * def.rows; i++) {
        assert_near(heights[i], expected->heights[i], 0);
    }
    def.heights = expected->heights;
    def.materials = expected->materials;
    uint16_t *materials = materials_of_grid(&def);
    builder list = in->wild ? triangles_of_mesh(grid) : read_back_grid(&def, grid);
    fh_mesh *soup = builder_mesh_with(&list, materials, def.up);
    reference scene = reference_of_mesh(&list, materials, def.up);
    for (int i = 0; i < QUERIES; i++) {
        if (in->lopsided) {
            judge_mesh_missed_nothing(&scene, grid, &queries[i]);
        } else {
            judge_twins(&scene, grid, soup, &queries[i]);
        }
    }
    reference_free(&scene);
    fh_mesh_destroy(soup);
    builder_free(&list);
    free(materials);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reader in = reader_of(bytes, size);
    query_input queries[QUERIES];
    for (int i = 0; i < QUERIES; i++) {
        queries[i] = read_query(&in);
    }
    fh_grid_def def = read_layout(&in);
    const uint8_t options = read_byte(&in);
    contents expected = {{0}, {0}};
    uint16_t heights16[MOST_SAMPLES];
    read_contents(&in, options & 1, &expected);
    for (size_t i = 0; options & 1 && i < MOST_SAMPLES; i++) {
        expected.heights[i] = heights16[i] = (uint16_t)fminf(expected.heights[i], UINT16_MAX);
    }
    def.heights = options & 1 ? NULL : expected.heights;
    def.heights16 = options & 1 ? heights16 : NULL;
    def.materials = options & 2 ? expected.materials : NULL;
    if (def.materials == NULL) {
        memset(expected.materials, 0, sizeof expected.materials);
    }

    fh_error error;
    fh_mesh *grid = fh_mesh_create_grid(&def, &error);
    assert_that((grid == NULL) == (error.message[0] != '\0'));
    if (grid != NULL) {
        for (int i = 0; i < (options >> 2) % (MOST_EDITS + 1); i++) {
            edit(&in, grid, &def, &expected);
        }
        inspect(&in, grid, def, &expected, queries);
    }
    fh_mesh_destroy(grid);
    return 0;
}
