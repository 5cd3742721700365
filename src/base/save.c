/* The container of a save: its byte order, its checksum, and the checks of its header. */
#include "base/save.h"

/* The first byte is not text, so no text file is taken for a save. */
static const uint8_t save_magic[4] = {0x89, 'F', 'H', 'S'};

/* ---- The checksum: Yann Collet's XXH64, with a seed of 0 ---- */

#define XXH_PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define XXH_PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define XXH_PRIME_3 UINT64_C(0x165667b19e3779f9)
#define XXH_PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define XXH_PRIME_5 UINT64_C(0x27d4eb2f165667c5)

FH_INLINE uint64_t xxh_rotate(uint64_t value, uint32_t bits) {
    return value << bits | value >> (64 - bits);
}

FH_INLINE uint64_t xxh_round(uint64_t accumulator, uint64_t input) {
    return xxh_rotate(accumulator + input * XXH_PRIME_2, 31) * XXH_PRIME_1;
}

FH_INLINE uint64_t xxh_merge(uint64_t hash, uint64_t accumulator) {
    return (hash ^ xxh_round(0, accumulator)) * XXH_PRIME_1 + XXH_PRIME_4;
}

/* Hashes stripes of 32 bytes, in four chains that the processor can overlap. */
static uint64_t xxh_stripes(const uint8_t *bytes, size_t count) {
    uint64_t a = XXH_PRIME_1 + XXH_PRIME_2;
    uint64_t b = XXH_PRIME_2;
    uint64_t c = 0;
    uint64_t d = ~XXH_PRIME_1 + 1;
    for (const uint8_t *end = bytes + 32 * count; bytes < end; bytes += 32) {
        a = xxh_round(a, fh_u64_at(bytes));
        b = xxh_round(b, fh_u64_at(bytes + 8));
        c = xxh_round(c, fh_u64_at(bytes + 16));
        d = xxh_round(d, fh_u64_at(bytes + 24));
    }
    const uint64_t hash =
        xxh_rotate(a, 1) + xxh_rotate(b, 7) + xxh_rotate(c, 12) + xxh_rotate(d, 18);
    return xxh_merge(xxh_merge(xxh_merge(xxh_merge(hash, a), b), c), d);
}

static uint64_t save_checksum(const uint8_t *bytes, size_t size) {
    uint64_t hash = (size >= 32 ? xxh_stripes(bytes, size / 32) : XXH_PRIME_5) + size;
    fh_reader rest = {bytes + size / 32 * 32, size % 32, false};
    while (rest.left >= 8) {
        hash = xxh_rotate(hash ^ xxh_round(0, fh_read_u64(&rest)), 27) * XXH_PRIME_1 + XXH_PRIME_4;
    }
    if (rest.left >= 4) {
        hash = xxh_rotate(hash ^ fh_read_u32(&rest) * XXH_PRIME_1, 23) * XXH_PRIME_2 + XXH_PRIME_3;
    }
    while (rest.left > 0) {
        hash = xxh_rotate(hash ^ fh_read_u8(&rest) * XXH_PRIME_5, 11) * XXH_PRIME_1;
    }
    hash = (hash ^ hash >> 33) * XXH_PRIME_2;
    hash = (hash ^ hash >> 29) * XXH_PRIME_3;
    return hash ^ hash >> 32;
}

/* ---- Writing ---- */

uint8_t *fh_write_later(fh_writer *writer, size_t size) {
    uint8_t *room = writer->bytes != NULL ? writer->bytes + writer->size : NULL;
    writer->size += size;
    return room;
}

void fh_write_array(fh_writer *writer, const void *numbers, size_t count, size_t width) {
    if (writer->bytes != NULL && count > 0) {
        fh_copy_little_endian(writer->bytes + writer->size, numbers, count, width);
    }
    writer->size += count * width;
}

void fh_write_u8(fh_writer *writer, uint8_t value) {
    fh_write_array(writer, &value, 1, sizeof value);
}

void fh_write_u16(fh_writer *writer, uint16_t value) {
    fh_write_array(writer, &value, 1, sizeof value);
}

void fh_write_u32(fh_writer *writer, uint32_t value) {
    fh_write_array(writer, &value, 1, sizeof value);
}

void fh_write_u64(fh_writer *writer, uint64_t value) {
    fh_write_array(writer, &value, 1, sizeof value);
}

void fh_write_f32(fh_writer *writer, float value) {
    fh_write_array(writer, &value, 1, sizeof value);
}

void fh_write_f64(fh_writer *writer, double value) {
    fh_write_array(writer, &value, 1, sizeof value);
}

void fh_write_vec3(fh_writer *writer, fh_vec3 value) {
    const float parts[3] = {value.x, value.y, value.z};
    fh_write_array(writer, parts, 3, sizeof *parts);
}

void fh_write_section(fh_writer *writer, fh_body_writer *write_body, const void *context) {
    fh_writer size_field = *writer;
    fh_write_u64(writer, 0);
    const size_t start = writer->size;
    write_body(writer, context);
    fh_write_u64(&size_field, writer->size - start);
}

size_t fh_write_save(fh_save_kind kind, uint16_t version, fh_body_writer *write_body,
                     const void *context, void *bytes, size_t capacity) {
    fh_writer measure = {NULL, FH_SAVE_CONTAINER_BYTES};
    write_body(&measure, context);
    if (bytes != NULL && measure.size <= capacity) {
        fh_writer writer = {bytes, 0};
        fh_write_array(&writer, save_magic, sizeof save_magic, 1);
        fh_write_u16(&writer, (uint16_t)kind);
        fh_write_u16(&writer, version);
        fh_write_u64(&writer, measure.size);
        write_body(&writer, context);
        fh_write_u64(&writer, save_checksum(writer.bytes, writer.size));
        FH_ASSERT(writer.size == measure.size);
    }
    return measure.size;
}

/* ---- Reading ---- */

bool fh_reader_holds(const fh_reader *reader, uint64_t count, size_t size) {
    FH_ASSERT(size > 0);
    return !reader->overrun && count <= reader->left / size;
}

bool fh_reader_is_done(const fh_reader *reader) {
    return !reader->overrun && reader->left == 0;
}

const uint8_t *fh_read_in_place(fh_reader *reader, size_t size) {
    if (reader->overrun || size > reader->left) {
        reader->overrun = true;
        return NULL;
    }
    const uint8_t *bytes = reader->next;
    reader->next += size;
    reader->left -= size;
    return bytes;
}

void fh_read_array(fh_reader *reader, void *numbers, size_t count, size_t width) {
    if (count == 0) {
        return;
    }
    const uint8_t *bytes = fh_read_in_place(reader, count * width);
    if (bytes != NULL) {
        fh_copy_little_endian(numbers, bytes, count, width);
    } else {
        memset(numbers, 0, count * width);
    }
}

uint8_t fh_read_u8(fh_reader *reader) {
    uint8_t value;
    fh_read_array(reader, &value, 1, sizeof value);
    return value;
}

uint16_t fh_read_u16(fh_reader *reader) {
    uint16_t value;
    fh_read_array(reader, &value, 1, sizeof value);
    return value;
}

uint32_t fh_read_u32(fh_reader *reader) {
    uint32_t value;
    fh_read_array(reader, &value, 1, sizeof value);
    return value;
}

uint64_t fh_read_u64(fh_reader *reader) {
    uint64_t value;
    fh_read_array(reader, &value, 1, sizeof value);
    return value;
}

float fh_read_f32(fh_reader *reader) {
    float value;
    fh_read_array(reader, &value, 1, sizeof value);
    return value;
}

double fh_read_f64(fh_reader *reader) {
    double value;
    fh_read_array(reader, &value, 1, sizeof value);
    return value;
}

fh_vec3 fh_read_vec3(fh_reader *reader) {
    float parts[3];
    fh_read_array(reader, parts, 3, sizeof *parts);
    return (fh_vec3){parts[0], parts[1], parts[2]};
}

fh_reader fh_read_section(fh_reader *reader) {
    const uint64_t size = fh_read_u64(reader);
    if (!fh_reader_holds(reader, size, 1)) {
        reader->overrun = true;
        return *reader;
    }
    return (fh_reader){fh_read_in_place(reader, (size_t)size), (size_t)size, false};
}

static const char *save_kind_name(uint32_t kind) {
    if (kind == FH_SAVE_MESH) {
        return "a mesh";
    }
    return kind == FH_SAVE_CHARACTER ? "a character" : "an unknown kind";
}

/* The version is checked before the size and the checksum, which a newer format may change. */
static bool check_save_header(const uint8_t *bytes, size_t size, fh_save_kind kind,
                              uint16_t newest_version, fh_error *error) {
    fh_reader header = {bytes + sizeof save_magic, FH_SAVE_HEADER_BYTES - sizeof save_magic, false};
    const uint32_t stored_kind = fh_read_u16(&header);
    const uint32_t version = fh_read_u16(&header);
    const uint64_t stored_size = fh_read_u64(&header);
    if (stored_kind != (uint32_t)kind) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the save is of %s, not of %s",
                       save_kind_name(stored_kind), save_kind_name((uint32_t)kind));
    }
    if (version == 0) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the save is damaged: its format version is 0");
    }
    if (version > newest_version) {
        return FH_FAIL(error, FH_ERROR_FORMAT,
                       "the save has format version %u, which is newer than this library's %u",
                       version, (uint32_t)newest_version);
    }
    if (stored_size != size) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the save is %s: it has %zu bytes, but states %.0f",
                       size < stored_size ? "cut short" : "too long", size, (double)stored_size);
    }
    return true;
}

bool fh_open_save(const void *bytes, size_t size, fh_save_kind kind, uint16_t newest_version,
                  fh_reader *body, fh_error *error) {
    const uint8_t *start = bytes;
    if (start == NULL && size > 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "size is %zu, but bytes is NULL", size);
    }
    if (size >= sizeof save_magic && memcmp(start, save_magic, sizeof save_magic) != 0) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "not a foothold save: the magic number is wrong");
    }
    if (size < FH_SAVE_CONTAINER_BYTES) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the save is cut short: it has only %zu bytes",
                       size);
    }
    if (!check_save_header(start, size, kind, newest_version, error)) {
        return false;
    }
    const size_t checked_size = size - FH_SAVE_CHECKSUM_BYTES;
    if (save_checksum(start, checked_size) != fh_u64_at(start + checked_size)) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the save is damaged: its checksum is wrong");
    }
    *body = (fh_reader){start + FH_SAVE_HEADER_BYTES, size - FH_SAVE_CONTAINER_BYTES, false};
    return true;
}
