#include "level_internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool level_fail(fh_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        error->status = FH_ERROR_ARGUMENT;
    }
    return false;
}

bool level_out_of_memory(fh_error *error) {
    if (error)
        *error = (fh_error){FH_ERROR_MEMORY, "out of memory"};
    return false;
}

static float or_default(float value, float fallback) {
    return value != 0 ? value : fallback;
}

static level_options with_defaults(const level_options *given) {
    level_options options = given ? *given : (level_options){0};
    options.scale = or_default(options.scale, 1);
    options.cell_x = or_default(options.cell_x, 1);
    options.cell_z = or_default(options.cell_z, options.cell_x);
    options.height_scale = or_default(options.height_scale, 1);
    return options;
}

static bool read_soup(level *loaded, level_file *file, float scale, fh_error *error) {
    level_points corners = {0};
    bool read;
    if (level_has_extension(file->path, ".obj"))
        read = level_read_obj(&corners, file, error);
    else if (level_has_extension(file->path, ".gltf.glb.vrm"))
        read = level_read_gltf(&corners, file, error);
    else
        read = level_read_with_assimp(&corners, file, error);
    read = read && level_weld(loaded, &corners, scale, error);
    free(corners.items);
    return read;
}

/* Takes over the file's bytes. docs/formats.md says where the up axis is. */
static bool keep_baked(level *loaded, level_file *file, const level_options *options,
                       fh_error *error) {
    enum { UP_BYTE = 25 };
    if (!options->accepts_baked)
        return level_fail(error, "this program cannot use a baked mesh: give it the original file");
    loaded->up = file->size > UP_BYTE && file->data[UP_BYTE] == FH_UP_Z ? FH_UP_Z : FH_UP_Y;
    if (options->scale != 1 || (options->up == FH_UP_Z && loaded->up != FH_UP_Z))
        return level_fail(error, "a baked mesh keeps its scale and up axis: bake it again");
    loaded->baked = file->data;
    loaded->baked_size = file->size;
    file->data = NULL;
    return true;
}

static bool read_by_extension(level *loaded, level_file *file, const level_options *options,
                              fh_error *error) {
    static const char lfs_pointer[] = "version https://git-lfs";
    const char *path = file->path;
    if (file->size == 0)
        return level_fail(error, "no triangles: the file is empty");
    if (strncmp(file->data, lfs_pointer, sizeof lfs_pointer - 1) == 0)
        return level_fail(error, "it is only a Git LFS pointer: run git lfs pull");
    if (strncmp(file->data, "\211FHS", 4) == 0)
        return keep_baked(loaded, file, options, error);
    if (level_has_extension(path, ".asc.hgt.dem.bil.flt.adf.img.grd.nc.vrt.bt.ter.dt0.dt1.dt2"))
        return level_fail(error,
                          "a GIS format: convert it with GDAL, as in gdal_translate FILE out.tif");
    if (level_has_extension(path, ".jpg.jpeg.bmp.tga.gif.webp.exr.hdr.psd.dds.ppm.pfm"))
        return level_fail(error, "convert this image to a greyscale PNG or TIFF");

    bool read;
    if (level_has_extension(path, ".png"))
        read = level_read_png(loaded, file, error);
    else if (level_has_extension(path, ".pgm"))
        read = level_read_pgm(loaded, file, error);
    else if (level_has_extension(path, ".tif.tiff"))
        read = level_read_tiff(loaded, file, error);
    else if (level_has_extension(path, ".r16.r32.raw"))
        read = level_read_raw(loaded, file, options, error);
    else
        return read_soup(loaded, file, options->scale, error);
    return read && level_finish_heightmap(loaded, options, error);
}

bool level_load(level *loaded, const char *path, const level_options *options, fh_error *error) {
    const level_options full = with_defaults(options);
    *loaded = (level){.up = full.up};
    level_file file;
    if (!level_read_file(path, &file, error))
        return false;
    const bool read = read_by_extension(loaded, &file, &full, error);
    free(file.data);
    if (!read)
        level_free(loaded);
    return read;
}

void level_free(level *loaded) {
    free(loaded->positions);
    free(loaded->indices);
    free(loaded->samples);
    free(loaded->heights);
    free(loaded->materials);
    free(loaded->baked);
    *loaded = (level){0};
}

void level_turn_y_up(level *loaded) {
    if (loaded->up == FH_UP_Y)
        return;
    for (size_t i = 0; i < loaded->vertex_count; i++) {
        const fh_vec3 p = loaded->positions[i];
        loaded->positions[i] = (fh_vec3){p.x, p.z, -p.y};
    }
    const fh_vec3 scale = loaded->grid_scale;
    loaded->grid_scale = (fh_vec3){scale.x, scale.z, scale.y};
    loaded->up = FH_UP_Y;
}

fh_mesh_def level_mesh_def(const level *soup) {
    return (fh_mesh_def){.positions = soup->positions,
                         .vertex_count = soup->vertex_count,
                         .indices = soup->indices,
                         .index_count = soup->index_count,
                         .up = soup->up};
}

fh_grid_def level_grid_def(const level *heightmap) {
    return (fh_grid_def){.heights = heightmap->heights,
                         .heights16 = heightmap->samples,
                         .materials = heightmap->materials,
                         .columns = heightmap->columns,
                         .rows = heightmap->rows,
                         .scale = heightmap->grid_scale,
                         .up = heightmap->up};
}
