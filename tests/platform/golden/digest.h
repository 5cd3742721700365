/* A running hash of the library's results, taken field by field so that padding plays no part. */
#ifndef GOLDEN_DIGEST_H
#define GOLDEN_DIGEST_H

#include <foothold/foothold.h>

typedef struct digest {
    uint64_t hash;
    unsigned questions, hits;
    const char *trace; /* if not NULL, every word is printed after this label */
} digest;

void digest_word(digest *sum, uint32_t word);
void digest_long(digest *sum, uint64_t value);
void digest_float(digest *sum, float value);
void digest_vec3(digest *sum, fh_vec3 v);

/* Counts one question, and returns whether it found anything. */
bool digest_answer(digest *sum, size_t found);
/* Each takes a query's return value and the results that it filled in. */
void digest_hit(digest *sum, bool found, const fh_hit *hit);
void digest_contacts(digest *sum, size_t found, const fh_contact *contacts, size_t capacity);
void digest_heights(digest *sum, size_t found, const float *heights, const fh_vec3 *normals,
                    const uint16_t *materials, size_t count);

#endif
