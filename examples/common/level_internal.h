/* What the readers behind level.h share. */
#ifndef FOOTHOLD_LEVEL_INTERNAL_H
#define FOOTHOLD_LEVEL_INTERNAL_H

#include "level.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A file and its contents, which are from malloc and have a zero byte after the last. */
typedef struct level_file {
    const char *path;
    char *data;
    size_t size;
} level_file;

/* Each fills in the error and returns false. */
bool level_fail(fh_error *error, const char *format, ...);
bool level_out_of_memory(fh_error *error);

bool level_read_file(const char *path, level_file *file, fh_error *error);
/* The part of a path after its folders. */
const char *level_file_name(const char *path);
/* Ignores case. extensions are lower case, each with its dot, as in ".tif.tiff". */
bool level_has_extension(const char *path, const char *extensions);
/* Removes a byte order mark, and narrows UTF-16 to ASCII. */
void level_decode_text(level_file *file);

/* ---- Soups ---- */

/* A growing array. Zero is an empty one, and items is from malloc. */
typedef struct level_points {
    fh_vec3 *items;
    size_t count, capacity;
} level_points;

bool level_add_point(level_points *points, fh_vec3 point, fh_error *error);
/* Adds the corners of count - 2 triangles that cover the polygon, which need not be convex. It
 * overwrites the polygon. */
bool level_add_polygon(level_points *corners, fh_vec3 *polygon, size_t count, fh_error *error);
/* Scales the corners, and makes the level's positions and indices of them. */
bool level_weld(level *soup, const level_points *corners, float scale, fh_error *error);

/* Each adds three corners for every triangle, in the file's own coordinates. */
bool level_read_obj(level_points *corners, level_file *file, fh_error *error);
bool level_read_gltf(level_points *corners, level_file *file, fh_error *error);
bool level_read_with_assimp(level_points *corners, level_file *file, fh_error *error);

/* ---- Heightmaps ---- */

/* Sets the size, and allocates the heights. */
bool level_allocate_heights(level *map, uint32_t columns, uint32_t rows, fh_error *error);
bool level_refuse_colour(uint32_t column, uint32_t row, fh_error *error);
/* Makes holes round heights that are NaN, and keeps the heights in 16 bits if they all fit. */
bool level_finish_heightmap(level *map, const level_options *options, fh_error *error);

/* Each fills in the level's size and heights. After a failure the caller frees the level. */
bool level_read_png(level *map, const level_file *file, fh_error *error);
bool level_read_pgm(level *map, level_file *file, fh_error *error);
bool level_read_tiff(level *map, const level_file *file, fh_error *error);
bool level_read_raw(level *map, const level_file *file, const level_options *options,
                    fh_error *error);

#ifdef __cplusplus
}
#endif
#endif
