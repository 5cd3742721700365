/* The checksum of a save, written from docs/formats.md, for tests that alter saves. */
#ifndef SUPPORT_CHECKSUM_H
#define SUPPORT_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t get_little_endian(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

static inline void put_little_endian(uint8_t *bytes, size_t width, uint64_t value) {
    for (size_t i = 0; i < width; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

static inline uint64_t rotate_left(uint64_t value, uint32_t bits) {
    return value << bits | value >> (64 - bits);
}

static inline uint64_t xxh64(const uint8_t *bytes, size_t size) {
    const uint64_t p1 = 11400714785074694791u;
    const uint64_t p2 = 14029467366897019727u;
    const uint64_t p3 = 1609587929392839161u;
    const uint64_t p4 = 9650029242287828579u;
    const uint64_t p5 = 2870177450012600261u;
    uint64_t lanes[4] = {p1 + p2, p2, 0, ~p1 + 1};
    uint64_t hash = p5;
    size_t at = 0;
    for (; at < size / 32 * 32; at += 8) {
        uint64_t *lane = &lanes[at / 8 % 4];
        *lane = rotate_left(*lane + get_little_endian(bytes + at, 8) * p2, 31) * p1;
    }
    if (size >= 32) {
        hash = rotate_left(lanes[0], 1) + rotate_left(lanes[1], 7) + rotate_left(lanes[2], 12) +
               rotate_left(lanes[3], 18);
        for (size_t i = 0; i < 4; i++) {
            hash = (hash ^ rotate_left(lanes[i] * p2, 31) * p1) * p1 + p4;
        }
    }
    hash += size;
    for (; at + 8 <= size; at += 8) {
        hash ^= rotate_left(get_little_endian(bytes + at, 8) * p2, 31) * p1;
        hash = rotate_left(hash, 27) * p1 + p4;
    }
    for (; at + 4 <= size; at += 4) {
        hash = rotate_left(hash ^ get_little_endian(bytes + at, 4) * p1, 23) * p2 + p3;
    }
    for (; at < size; at++) {
        hash = rotate_left(hash ^ bytes[at] * p5, 11) * p1;
    }
    hash = (hash ^ hash >> 33) * p2;
    hash = (hash ^ hash >> 29) * p3;
    return hash ^ hash >> 32;
}

/* Makes the size and the checksum of an altered save right, so that only its body can be wrong. */
static inline void repair_save(uint8_t *bytes, size_t size) {
    if (size >= 24) {
        put_little_endian(bytes + 8, 8, size);
        put_little_endian(bytes + size - 8, 8, xxh64(bytes, size - 8));
    }
}

#endif
