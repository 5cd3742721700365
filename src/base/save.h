/* The container that every save shares, and the writer and reader of the numbers in it.
 *
 *   magic (4 bytes) | kind (2) | format version (2) | size of all (8) | body | checksum (8)
 *
 * Numbers are little-endian and lie at any alignment. The checksum only catches damage: whoever
 * reads a body must check it as if there were none. docs/formats.md describes the bytes. */
#ifndef FH_BASE_SAVE_H
#define FH_BASE_SAVE_H

#include "base/core.h"

#include <string.h>

enum {
    FH_SAVE_HEADER_BYTES = 16,
    FH_SAVE_CHECKSUM_BYTES = 8,
    FH_SAVE_CONTAINER_BYTES = FH_SAVE_HEADER_BYTES + FH_SAVE_CHECKSUM_BYTES,
};

/* These numbers are stored, so they never change. */
typedef enum fh_save_kind { FH_SAVE_MESH = 1, FH_SAVE_CHARACTER = 2 } fh_save_kind;

/* ---- Byte order ---- */

FH_INLINE bool fh_host_is_little_endian(void) {
    const uint16_t one = 1;
    uint8_t first_byte;
    memcpy(&first_byte, &one, 1);
    return first_byte == 1;
}

/* Converts between the host's order and the save's, which is the same work in both directions. */
FH_INLINE void fh_copy_little_endian(void *to, const void *from, size_t count, size_t width) {
    if (fh_host_is_little_endian()) {
        memcpy(to, from, count * width);
        return;
    }
    for (size_t start = 0; start < count * width; start += width) {
        for (size_t i = 0; i < width; i++) {
            ((uint8_t *)to)[start + i] = ((const uint8_t *)from)[start + width - 1 - i];
        }
    }
}

FH_INLINE uint16_t fh_u16_at(const uint8_t *bytes) {
    uint16_t value;
    fh_copy_little_endian(&value, bytes, 1, sizeof value);
    return value;
}

FH_INLINE uint32_t fh_u32_at(const uint8_t *bytes) {
    uint32_t value;
    fh_copy_little_endian(&value, bytes, 1, sizeof value);
    return value;
}

FH_INLINE uint64_t fh_u64_at(const uint8_t *bytes) {
    uint64_t value;
    fh_copy_little_endian(&value, bytes, 1, sizeof value);
    return value;
}

/* ---- Writing ---- */

typedef struct fh_writer {
    uint8_t *bytes; /* NULL while the size is only being measured */
    size_t size;    /* so far */
} fh_writer;

typedef void fh_body_writer(fh_writer *writer, const void *context);

/* Returns the size of a save, and writes it only if it fits. write_body is called once to measure
 * and once to write, and must give the same both times. bytes may be NULL. */
size_t fh_write_save(fh_save_kind kind, uint16_t version, fh_body_writer *write_body,
                     const void *context, void *bytes, size_t capacity);

/* Writes a section: the size of a body, in 8 bytes, and then the body. */
void fh_write_section(fh_writer *writer, fh_body_writer *write_body, const void *context);

/* Leaves room that the caller must fill, and returns it, or NULL while only measuring. */
uint8_t *fh_write_later(fh_writer *writer, size_t size);

/* Writes count numbers of 1, 2, 4 or 8 bytes each, integers or floats. */
void fh_write_array(fh_writer *writer, const void *numbers, size_t count, size_t width);

void fh_write_u8(fh_writer *writer, uint8_t value);
void fh_write_u16(fh_writer *writer, uint16_t value);
void fh_write_u32(fh_writer *writer, uint32_t value);
void fh_write_u64(fh_writer *writer, uint64_t value);
void fh_write_f32(fh_writer *writer, float value);
void fh_write_f64(fh_writer *writer, double value);
void fh_write_vec3(fh_writer *writer, fh_vec3 value);

/* ---- Reading ---- */

/* A read past the end gives zeros and sets `overrun`, so a run of reads needs only one check. */
typedef struct fh_reader {
    const uint8_t *next;
    size_t left;
    bool overrun;
} fh_reader;

/* Checks the container, and that its format version is from 1 to newest_version. Then it points the
 * reader at the body. NULL bytes with a size are FH_ERROR_ARGUMENT, and all else FH_ERROR_FORMAT.
 */
bool fh_open_save(const void *bytes, size_t size, fh_save_kind kind, uint16_t newest_version,
                  fh_reader *body, fh_error *error);

/* Takes what fh_write_section wrote. If that is cut short, both readers are overrun. */
fh_reader fh_read_section(fh_reader *reader);

/* Whether count elements of this size are left. Ask before allocating for a count that was read. */
bool fh_reader_holds(const fh_reader *reader, uint64_t count, size_t size);

/* Whether every byte has been read, and no more. */
bool fh_reader_is_done(const fh_reader *reader);

/* Moves past some bytes and returns them, or NULL on an overrun. */
const uint8_t *fh_read_in_place(fh_reader *reader, size_t size);

void fh_read_array(fh_reader *reader, void *numbers, size_t count, size_t width);

uint8_t fh_read_u8(fh_reader *reader);
uint16_t fh_read_u16(fh_reader *reader);
uint32_t fh_read_u32(fh_reader *reader);
uint64_t fh_read_u64(fh_reader *reader);
float fh_read_f32(fh_reader *reader);
double fh_read_f64(fh_reader *reader);
fh_vec3 fh_read_vec3(fh_reader *reader);

#endif
