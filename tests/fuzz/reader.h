/* Turns a fuzzer's bytes into arguments. Past their end, every byte is zero.
 *
 * The first byte chooses a setting, and between two kinds of input. Tame input lies on a lattice,
 * so it is full of exact ties and can be judged by the oracles. Wild input also has any other
 * float. */
#ifndef TESTS_FUZZ_READER_H
#define TESTS_FUZZ_READER_H

#include "support/model.h"

/* What each fuzz target defines. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct reader {
    const uint8_t *bytes;
    size_t left;
    bool wild;
    /* Sizes read so far differ so much that rounding in doubles may decide what touches. */
    bool lopsided;
    setting where;
} reader;

reader reader_of(const uint8_t *bytes, size_t size);

uint8_t read_byte(reader *in);
/* count is at most 256. */
uint32_t read_below(reader *in, size_t count);
/* Tame: from -8 to 8. */
float read_number(reader *in);
/* Tame: from 0 to 8 units. */
float read_length(reader *in);
/* Tame: up to 8 units along each axis, from the origin or from the setting's offset. */
fh_vec3 read_vector(reader *in);
fh_vec3 read_point(reader *in);

/* Tame: a usual tick, a hitch or 0. */
float read_tick(reader *in);

fh_pose read_pose(reader *in);
fh_capsule read_local_capsule(reader *in);
query_input read_query(reader *in);
entry read_entry(reader *in);

/* Adds a collider to the model, changes or removes one, or shifts them all. */
void read_change(reader *in, model *mirror);

#endif
