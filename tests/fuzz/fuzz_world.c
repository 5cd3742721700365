/* After any changes, a world answers as a plain list does, and as one built afresh. */
#include "fuzz/reader.h"
#include "support/judge.h"
#include "support/judge_obb.h"

#include <stdlib.h>

enum { MOST_CHANGES = 60, MOST_INSPECTIONS = 3 };

static fh_filter read_filter(reader *in, const model *mirror) {
    const uint8_t options = read_byte(in);
    fh_filter filter = {0};
    if (options & 1 && mirror->count > 0) {
        filter.only_layers = options >> 1 & 3;
        filter.skip_layers = options >> 3 & 2;
        filter.skip = options & 32 ? mirror->entries[read_below(in, mirror->count)].handle : 0;
        filter.skip_group = options >> 6;
        filter.skip_one_way = options & 8;
    }
    return filter;
}

/* The world takes a rotation within rounding of a right angle for that angle; the oracle does not.
 */
static bool has_nearly_square_rotation(const model *mirror) {
    for (size_t i = 0; i < 9 * mirror->count; i++) {
        const dvec turned = drotate(mirror->entries[i / 9].def.pose.rotation, daxis((int)(i % 3)));
        const double part = fabs(ddot(turned, daxis((int)(i / 3 % 3))));
        if (part > 1e-12 && part < ulps(5, 1)) {
            return true;
        }
    }
    return false;
}

/* The box takes its centre, its size and, if that is turned at all, its rotation from the capsule.
 */
static obb_input box_input_of(const query_input *query) {
    const fh_capsule *capsule = &query->capsule;
    const dvec axis = dsub(widen(capsule->b), widen(capsule->a));
    obb_input input = {
        {.center = capsule->a, .half_size = v3(fabs(axis.x), capsule->radius, fabs(axis.z))},
        query->direction,
        query->max_distance};
    if (axis.y != 0) {
        input.box.rotation = (fh_quat){0.25f, axis.y < 0 ? 0.5f : -2, 0.375f, 1};
    }
    return input;
}

/* What holds for any floats: a hit is finite, and does not depend on being asked for. */
static void ask_with_wild_box(const fh_world *world, const fh_filter *filter,
                              const obb_input *input) {
    fh_hit hit;
    const bool found =
        fh_world_sweep_obb(world, input->box, input->direction, input->max_distance, filter, &hit);
    assert_that(found == fh_world_sweep_obb(world, input->box, input->direction,
                                            input->max_distance, filter, NULL));
    if (found) {
        assert_unit(hit.normal);
        assert_between(hit.distance, 0, input->max_distance);
        assert_that(isfinite(dlength(widen(hit.point))));
    }
    fh_collider first = 0;
    const size_t count = fh_world_overlap_obb(world, input->box, filter, &first, 1);
    assert_that((count > 0) == (first != 0));
}

static void judge(const reader *in, const model *mirror, const fh_filter *filter,
                  const query_input *query) {
    reference scene = model_reference(mirror, filter);
    if (in->wild) {
        answers given = ask_world(mirror->world, mirror->up, filter, query);
        judge_nothing_missed(&scene, query, &given);
        answers_free(&given);
    } else {
        judge_world(&scene, mirror->world, filter, query);
    }
    const obb_input input = box_input_of(query);
    if (in->wild || !query_makes_sense(query)) {
        ask_with_wild_box(mirror->world, filter, &input);
    } else {
        fh_hit hit;
        judge_obb(&scene, mirror->world, filter, &input, &hit);
    }
    reference_free(&scene);
}

/* What needs no oracle, and so holds for wild input and for rays that want only fronts. */
static void ask_for_lists(const model *mirror, fh_filter filter, const query_input *query) {
    for (int way = 0; way < 3; way++) {
        filter.front_faces_only = way == 1;
        const hit_list list =
            ask_all_hits((hit_source){NULL, mirror->world, &filter, way == 2}, query);
        if (way < 2) {
            maybe_hit first;
            first.found = fh_world_raycast(mirror->world, query->capsule.a, query->direction,
                                           query->max_distance, &filter, &first.hit);
            check_rays_agree(&list, &first);
        }
        free(list.hits);
    }
    triangle_list triangles = ask_world_triangles(mirror->world, &filter, query_box(query));
    triangle_list_free(&triangles);
}

static void inspect(reader *in, const model *mirror) {
    const fh_filter filter = read_filter(in, mirror);
    const query_input query = read_query(in);
    assert_described(mirror);
    assert_colliders_listed(mirror);
    ask_for_lists(mirror, filter, &query);
    if (!in->lopsided) {
        model fresh = model_rebuild(mirror);
        assert_models_agree(mirror, &fresh, filter, &query);
        model_free(&fresh);
    }
    if (!has_nearly_square_rotation(mirror)) {
        judge(in, mirror, &filter, &query);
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
