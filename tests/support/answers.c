#include "support/answers.h"

#include "support/check.h"

#include <stdlib.h>
#include <string.h>

#define SAME_BITS(a, b) (memcmp(&(a), &(b), sizeof(a)) == 0)
#define BLANK_BYTE 0x01 /* the one pattern besides zero that is a valid bool */

fh_hit blank_hit(void) {
    fh_hit hit;
    memset(&hit, BLANK_BYTE, sizeof hit);
    return hit;
}

fh_contact blank_contact(void) {
    fh_contact contact;
    memset(&contact, BLANK_BYTE, sizeof contact);
    return contact;
}

bool hit_is_blank(const fh_hit *hit) {
    const fh_hit blank = blank_hit();
    return same_hit(hit, &blank);
}

bool contact_is_blank(const fh_contact *contact) {
    const fh_contact blank = blank_contact();
    return same_contact(contact, &blank);
}

bool same_hit(const fh_hit *first, const fh_hit *second) {
    return SAME_BITS(first->point, second->point) && SAME_BITS(first->normal, second->normal) &&
           SAME_BITS(first->face_normal, second->face_normal) &&
           SAME_BITS(first->distance, second->distance) && SAME_BITS(first->u, second->u) &&
           SAME_BITS(first->v, second->v) && first->triangle == second->triangle &&
           first->material == second->material && first->started_inside == second->started_inside &&
           first->collider == second->collider;
}

bool same_contact(const fh_contact *first, const fh_contact *second) {
    return SAME_BITS(first->point, second->point) && SAME_BITS(first->normal, second->normal) &&
           SAME_BITS(first->depth, second->depth) && first->triangle == second->triangle &&
           first->material == second->material && first->collider == second->collider;
}

static bool same_answer(const maybe_hit *first, const maybe_hit *second) {
    return first->found == second->found && same_hit(&first->hit, &second->hit);
}

static bool same_bytes(const void *first, const void *second, size_t size) {
    return size == 0 || memcmp(first, second, size) == 0;
}

void assert_same_answers(const answers *first, const answers *second) {
    assert_that(same_answer(&first->ground, &second->ground));
    assert_that(same_answer(&first->ray, &second->ray));
    assert_that(same_answer(&first->sweep, &second->sweep));
    assert_that(same_answer(&first->closest, &second->closest));
    assert_that(first->contact_count == second->contact_count);
    for (size_t i = 0; i < first->contact_count; i++) {
        assert_that(same_contact(&first->contacts[i], &second->contacts[i]));
    }
    assert_that(first->in_box_count == second->in_box_count &&
                same_bytes(first->in_box, second->in_box, first->in_box_count * sizeof(uint32_t)));
    assert_that(
        first->located_count == second->located_count &&
        same_bytes(first->located, second->located, first->located_count * sizeof(uint32_t)));
    assert_that(first->collider_count == second->collider_count &&
                same_bytes(first->colliders, second->colliders,
                           first->collider_count * sizeof(fh_collider)));
}

answers blank_answers(void) {
    const maybe_hit none = {false, blank_hit()};
    return (answers){.ground = none, .ray = none, .sweep = none, .closest = none};
}

void answers_free(answers *given) {
    free(given->contacts);
    free(given->in_box);
    free(given->located);
    free(given->colliders);
}

static bool is_finite(fh_vec3 point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

void record_hit(maybe_hit *answer, bool found, bool found_with_null) {
    const fh_hit *hit = &answer->hit;
    answer->found = found;
    assert_that(found == found_with_null);
    assert_that(found != hit_is_blank(hit));
    if (found) {
        assert_that(is_finite(hit->point));
        assert_unit(hit->normal);
        assert_unit(hit->face_normal);
        assert_between(hit->distance, 0, hit->started_inside ? 0 : FLT_MAX);
        assert_between(hit->u, 0, 1);
        assert_between(hit->v, 0, 1);
    }
}

void check_kept_contacts(const answers *given, const fh_contact *kept, size_t kept_count) {
    for (size_t i = 0; i < given->contact_count; i++) {
        const fh_contact *contact = &given->contacts[i];
        assert_that(is_finite(contact->point));
        assert_unit(contact->normal);
        assert_between(contact->depth, 0, i > 0 ? contact[-1].depth : FLT_MAX);
        assert_that(i >= kept_count || same_contact(contact, &kept[i]));
    }
}

void check_batch_of_one(const maybe_hit *ground, fh_up up, float height, fh_vec3 normal,
                        uint16_t material) {
    const fh_hit none = {.point = {FH_NO_HEIGHT, FH_NO_HEIGHT, FH_NO_HEIGHT}};
    const fh_hit *expected = ground->found ? &ground->hit : &none;
    assert_near(height, height_of(expected->point, up), 0);
    assert_vec_near(normal, widen(expected->normal), 0);
    assert_that(material == expected->material);
}
