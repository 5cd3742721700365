#include "digest.h"

#include <stdio.h>
#include <string.h>

void digest_word(digest *sum, uint32_t word) {
    sum->hash = (sum->hash + word + 1) * UINT64_C(0x9e3779b97f4a7c15);
    sum->hash ^= sum->hash >> 29;
    if (sum->trace)
        printf("%s %u %08x\n", sum->trace, sum->questions, (unsigned)word);
}

void digest_long(digest *sum, uint64_t value) {
    digest_word(sum, (uint32_t)(value >> 32));
    digest_word(sum, (uint32_t)value);
}

void digest_float(digest *sum, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    digest_word(sum, bits);
}

void digest_vec3(digest *sum, fh_vec3 v) {
    digest_float(sum, v.x);
    digest_float(sum, v.y);
    digest_float(sum, v.z);
}

bool digest_answer(digest *sum, size_t found) {
    sum->questions++;
    sum->hits += found > 0;
    digest_word(sum, (uint32_t)found);
    return found > 0;
}

void digest_hit(digest *sum, bool found, const fh_hit *hit) {
    if (!digest_answer(sum, found))
        return;
    digest_vec3(sum, hit->point);
    digest_vec3(sum, hit->normal);
    digest_vec3(sum, hit->face_normal);
    digest_vec3(sum, (fh_vec3){hit->distance, hit->u, hit->v});
    digest_word(sum, hit->triangle);
    digest_word(sum, hit->material);
    digest_word(sum, hit->started_inside);
    digest_long(sum, hit->collider);
}

void digest_contacts(digest *sum, size_t found, const fh_contact *contacts, size_t capacity) {
    digest_answer(sum, found);
    for (size_t i = 0; i < found && i < capacity; i++) {
        digest_vec3(sum, contacts[i].point);
        digest_vec3(sum, contacts[i].normal);
        digest_float(sum, contacts[i].depth);
        digest_word(sum, contacts[i].triangle);
        digest_word(sum, contacts[i].material);
        digest_long(sum, contacts[i].collider);
    }
}

void digest_heights(digest *sum, size_t found, const float *heights, const fh_vec3 *normals,
                    const uint16_t *materials, size_t count) {
    digest_answer(sum, found);
    for (size_t i = 0; i < count; i++) {
        digest_float(sum, heights[i]);
        digest_vec3(sum, normals[i]);
        digest_word(sum, materials[i]);
    }
}
