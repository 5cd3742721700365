/* Runs a fuzz target without libFuzzer, and so with any compiler: on the files named, or as a test
 * on seeded random bytes. */
#include "fuzz/reader.h"
#include "support/check.h"

#include <stdio.h>

static uint8_t bytes[4096];

TEST(random_inputs_keep_the_invariants) {
    rng random = {1};
    for (int input = 0; input < 400; input++) {
        const size_t size = 1 + random_below(&random, 400);
        for (size_t i = 0; i < size; i++) {
            bytes[i] = (uint8_t)random_bits(&random);
        }
        LLVMFuzzerTestOneInput(bytes, size);
    }
}

int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        if (file == NULL) {
            perror(paths[i]);
            return 1;
        }
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_inputs_keep_the_invariants)};
    return count > 1 ? 0 : cmocka_run_group_tests(tests, NULL, NULL);
}
