/* Heightmaps as TIFF and GeoTIFF, through libtiff. */
#include "level_internal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

/* A strip is a tile as wide as the image. */
typedef struct tiff_layout {
    uint32_t tile_columns, tile_rows;
    uint16_t bits, format, channels;
    bool is_rgb;
    float no_data;
} tiff_layout;

/* libtiff has one handler for the whole program, and would otherwise print. */
static char first_tiff_problem[160];

static void note_tiff_problem(const char *module, const char *format, va_list arguments) {
    (void)module;
    if (!first_tiff_problem[0])
        vsnprintf(first_tiff_problem, sizeof first_tiff_problem, format, arguments);
}

static bool refuse_tiff(fh_error *error) {
    return level_fail(error, "not a readable TIFF: %s", first_tiff_problem);
}

/* GDAL's tag. Only some versions of libtiff know it, and the others pass a length too. */
static float no_data_value(TIFF *tiff) {
    enum { GDAL_NODATA = 42113 };
    const TIFFField *field = TIFFFindField(tiff, GDAL_NODATA, TIFF_ASCII);
    const char *text = NULL;
    uint32_t length = 0;
    if (field && TIFFFieldPassCount(field))
        TIFFGetField(tiff, GDAL_NODATA, &length, &text);
    else if (field)
        TIFFGetField(tiff, GDAL_NODATA, &text);
    char copy[64] = "nan";
    if (text)
        snprintf(copy, sizeof copy, "%.*s", length ? (int)length : (int)sizeof copy - 1, text);
    return strtof(copy, NULL);
}

static bool read_layout(TIFF *tiff, const level *map, tiff_layout *layout, fh_error *error) {
    uint16_t photometric = PHOTOMETRIC_MINISBLACK, planes;
    *layout = (tiff_layout){.tile_columns = map->columns, .no_data = no_data_value(tiff)};
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout->channels);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout->tile_rows);
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout->tile_columns);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout->tile_rows);
    }
    if (planes == PLANARCONFIG_SEPARATE) /* only the first plane is read */
        layout->channels = 1;
    layout->is_rgb = photometric == PHOTOMETRIC_RGB && layout->channels >= 3;
    if (photometric > PHOTOMETRIC_MINISBLACK && !layout->is_rgb)
        return level_fail(error, "it has a palette or colours: convert it to greyscale");
    const uint16_t bits = layout->bits;
    const bool known =
        layout->format == SAMPLEFORMAT_IEEEFP
            ? bits == 32 || bits == 64
            : layout->format <= SAMPLEFORMAT_INT && (bits == 8 || bits == 16 || bits == 32);
    return known || level_fail(error,
                               "its %u-bit samples are of an unusual kind: convert it to "
                               "16-bit integers or 32-bit floats",
                               bits);
}

static float tiff_sample(const tiff_layout *layout, const void *tile, size_t i) {
    const bool is_signed = layout->format == SAMPLEFORMAT_INT;
    if (layout->format == SAMPLEFORMAT_IEEEFP)
        return layout->bits == 32 ? ((const float *)tile)[i] : (float)((const double *)tile)[i];
    if (layout->bits == 8)
        return is_signed ? (float)((const int8_t *)tile)[i] : (float)((const uint8_t *)tile)[i];
    if (layout->bits == 16)
        return is_signed ? (float)((const int16_t *)tile)[i] : (float)((const uint16_t *)tile)[i];
    return is_signed ? (float)((const int32_t *)tile)[i] : (float)((const uint32_t *)tile)[i];
}

static bool read_tile(TIFF *tiff, level *map, const tiff_layout *layout, void *tile, uint32_t left,
                      uint32_t top, fh_error *error) {
    if ((TIFFIsTiled(tiff)
             ? TIFFReadTile(tiff, tile, left, top, 0, 0)
             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, 0), tile, -1)) < 0)
        return refuse_tiff(error);
    for (uint32_t row = 0; row < layout->tile_rows && top + row < map->rows; row++)
        for (uint32_t column = 0; column < layout->tile_columns && left + column < map->columns;
             column++) {
            const size_t i = ((size_t)row * layout->tile_columns + column) * layout->channels;
            const float height = tiff_sample(layout, tile, i);
            if (layout->is_rgb && (tiff_sample(layout, tile, i + 1) != height ||
                                   tiff_sample(layout, tile, i + 2) != height))
                return level_refuse_colour(left + column, top + row, error);
            map->heights[(size_t)(top + row) * map->columns + left + column] =
                height == layout->no_data ? NAN : height;
        }
    return true;
}

static bool read_tiles(TIFF *tiff, level *map, fh_error *error) {
    uint32_t columns = 0, rows = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
    tiff_layout layout;
    if (!level_allocate_heights(map, columns, rows, error) ||
        !read_layout(tiff, map, &layout, error))
        return false;
    const tmsize_t size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (size <= 0)
        return refuse_tiff(error);
    void *tile = calloc((size_t)size, 1);
    if (!tile)
        return level_out_of_memory(error);
    bool read = true;
    for (uint64_t top = 0; read && top < rows; top += layout.tile_rows)
        for (uint64_t left = 0; read && left < columns; left += layout.tile_columns)
            read = read_tile(tiff, map, &layout, tile, (uint32_t)left, (uint32_t)top, error);
    free(tile);
    return read;
}

bool level_read_tiff(level *map, const level_file *file, fh_error *error) {
    first_tiff_problem[0] = '\0';
    TIFFSetErrorHandler(note_tiff_problem);
    TIFFSetWarningHandler(NULL); /* it warns of every GeoTIFF tag */
    TIFF *tiff = TIFFOpen(file->path, "r");
    if (!tiff)
        return refuse_tiff(error);
    const bool read = read_tiles(tiff, map, error);
    TIFFClose(tiff);
    return read;
}
