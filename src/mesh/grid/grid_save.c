/* A grid in a save: a def that would make it as it is now. A load makes the grid from that def, so
 * it passes the checks of any other, and gets its pyramid in one pass over the samples. */
#include "mesh/mesh_save.h"

static size_t saved_sample_count(uint32_t columns, uint32_t rows) {
    return (size_t)columns * rows;
}

static fh_diagonal diagonal_of_grid(const fh_grid *grid) {
    if (grid->alternates != 0) {
        return FH_DIAGONAL_ALTERNATE;
    }
    return grid->flips != 0 ? FH_DIAGONAL_10_01 : FH_DIAGONAL_00_11;
}

void fh_write_grid_geometry(fh_writer *writer, const fh_mesh *mesh) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_grid_axis *axes = grid->axes;
    fh_write_u8(writer, mesh->has_materials);
    fh_write_u8(writer, (uint8_t)fh_grid_sample_size(grid));
    fh_write_u8(writer, (uint8_t)diagonal_of_grid(grid));
    fh_write_u32(writer, axes[0].cells + 1);
    fh_write_u32(writer, axes[1].cells + 1);
    fh_write_array(writer, &axes[0].first_number, 1, sizeof(int32_t));
    fh_write_array(writer, &axes[1].first_number, 1, sizeof(int32_t));

    fh_grid_scaling scalings[3] = {axes[0].scaling};
    scalings[mesh->up_axis] = grid->height_scaling;
    scalings[mesh->side_axis] = axes[1].scaling;
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_write_f32(writer, scalings[axis].offset - scalings[axis].bias); /* the origin */
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_write_f32(writer, scalings[axis].scale);
    }

    fh_write_array(writer, grid->samples, saved_sample_count(axes[0].cells + 1, axes[1].cells + 1),
                   fh_grid_sample_size(grid));
    fh_write_array(writer, grid->materials, mesh->has_materials ? mesh->triangle_count / 2 : 0,
                   sizeof *grid->materials);
}

/* A def with no arrays yet, and what they are to hold. */
typedef struct saved_grid_header {
    fh_grid_def def;
    size_t sample_size, sample_count, material_count;
} saved_grid_header;

static bool read_grid_header(fh_reader *geometry, saved_grid_header *header, fh_error *error) {
    fh_grid_def *def = &header->def;
    const uint32_t has_materials = fh_read_u8(geometry);
    header->sample_size = fh_read_u8(geometry);
    def->diagonal = (fh_diagonal)fh_read_u8(geometry);
    def->columns = fh_read_u32(geometry);
    def->rows = fh_read_u32(geometry);
    fh_read_array(geometry, &def->first_column, 1, sizeof def->first_column);
    fh_read_array(geometry, &def->first_row, 1, sizeof def->first_row);
    def->origin = fh_read_vec3(geometry);
    def->scale = fh_read_vec3(geometry);
    if (has_materials > 1) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the flag for materials is %u", has_materials);
    }
    if (header->sample_size != sizeof(uint16_t) && header->sample_size != sizeof(float)) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "a sample has %zu bytes", header->sample_size);
    }
    if (!fh_check_grid_size(def->columns, def->rows, error)) {
        return false;
    }
    header->sample_count = saved_sample_count(def->columns, def->rows);
    header->material_count = has_materials ? (size_t)(def->columns - 1) * (def->rows - 1) : 0;
    const uint64_t size = (uint64_t)header->sample_count * header->sample_size +
                          (uint64_t)header->material_count * sizeof(uint16_t);
    return fh_check_bytes_left(geometry, "geometry", size, error);
}

fh_mesh *fh_load_grid(fh_saved_mesh *saved, fh_error *error) {
    saved_grid_header header = {.def = {.up = saved->up, .allocator = saved->allocator}};
    if (!read_grid_header(&saved->geometry, &header, error)) {
        return NULL;
    }

    /* A def needs arrays that are aligned and in the host's byte order. */
    fh_heap heap = {saved->allocator, 0};
    void *samples = fh_allocate(&heap, header.sample_count, header.sample_size, error);
    uint16_t *materials = fh_allocate(&heap, header.material_count, sizeof *materials, error);
    fh_mesh *mesh = NULL;
    if (samples != NULL && materials != NULL) {
        fh_read_array(&saved->geometry, samples, header.sample_count, header.sample_size);
        fh_read_array(&saved->geometry, materials, header.material_count, sizeof *materials);
        header.def.heights = header.sample_size == sizeof(float) ? samples : NULL;
        header.def.heights16 = header.sample_size == sizeof(uint16_t) ? samples : NULL;
        header.def.materials = header.material_count > 0 ? materials : NULL;
        mesh = fh_mesh_create_grid(&header.def, error);
    }
    fh_release(&heap, materials, header.material_count, sizeof *materials);
    fh_release(&heap, samples, header.sample_count, header.sample_size);
    return mesh;
}
