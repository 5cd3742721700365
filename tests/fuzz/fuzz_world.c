/* After any changes, a world answers as a plain list does, and as one built afresh. */
#include "fuzz/reader.h"
#include "support/judge.h"

enum { MOST_CHANGES = 60, MOST_INSPECTIONS = 3 };

static fh_filter read_filter(reader *in, const model *mirror) {
    const uint8_t options = read_byte(in);
    fh_filter filter = {0};
    if (options & 1 && mirror->count > 0) {
        filter.only_layers = options >> 1 & 3;
        filter.skip_layers = options >> 3 & 2;
        filter.skip = options & 32 ? mirror->entries[read_below(in, mirror->count)].handle : 0;
    }
    return filter;
}

static void inspect(reader *in, const model *mirror) {
    const fh_filter filter = read_filter(in, mirror);
    const probe query = read_probe(in);
    model fresh = model_rebuild(mirror);
    assert_described(mirror);
    assert_models_agree(mirror, &fresh, filter, &query);
    model_free(&fresh);
    if (!in->wild) {
        reference scene = model_reference(mirror, &filter);
        judge_world(&scene, mirror->world, &filter, &query);
        reference_free(&scene);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reader in = reader_of(bytes, size);
    model mirror = model_create(in.where.up);
    for (int round = 0; round < MOST_INSPECTIONS && in.left > 0; round++) {
        for (uint32_t left = read_below(&in, MOST_CHANGES / MOST_INSPECTIONS); left > 0; left--) {
            read_change(&in, &mirror);
        }
        inspect(&in, &mirror);
    }
    model_free(&mirror);
    return 0;
}
