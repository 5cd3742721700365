/* Every answer of a mesh or a world to one input, to be judged or compared bit for bit. */
#ifndef TESTS_SUPPORT_ANSWERS_H
#define TESTS_SUPPORT_ANSWERS_H

#include "support/query_input.h"

typedef struct maybe_hit {
    bool found;
    fh_hit hit;
} maybe_hit;

typedef struct answers {
    maybe_hit ground, ray, sweep, closest;
    fh_contact *contacts; /* of the capsule */
    size_t contact_count;
    /* A mesh's triangles in the input's box, ascending, and those over or under its point. */
    uint32_t *in_box, *located;
    size_t in_box_count, located_count;
    /* A world's colliders that the capsule touches. */
    fh_collider *colliders;
    size_t collider_count;
} answers;

/* These also assert what needs no oracle, and so holds for any input: results are finite, misses
 * touch nothing, and a NULL result, a short array or a batch changes no answer. */
answers ask_mesh(const fh_mesh *mesh, fh_up up, const query_input *query);
answers ask_world(const fh_world *world, fh_up up, const fh_filter *filter,
                  const query_input *query);
void answers_free(answers *given);

static inline const fh_hit *hit_or_null(const maybe_hit *answer) {
    return answer->found ? &answer->hit : NULL;
}

bool same_hit(const fh_hit *first, const fh_hit *second);
bool same_contact(const fh_contact *first, const fh_contact *second);
void assert_same_answers(const answers *first, const answers *second);

/* Results filled with a pattern, to tell whether a call wrote to them. */
fh_hit blank_hit(void);
fh_contact blank_contact(void);
bool hit_is_blank(const fh_hit *hit);
bool contact_is_blank(const fh_contact *contact);

/* ---- Shared by ask_mesh and ask_world ---- */

enum { SHORT_CAPACITY = 3 };

/* Records a call that wrote to answer->hit, which began blank, and the same call with NULL. */
void record_hit(maybe_hit *answer, bool found, bool found_with_null);
/* kept holds the same query's contacts with room for only kept_count. */
void check_kept_contacts(const answers *given, const fh_contact *kept, size_t kept_count);
/* ground is a query with no limit, and the rest a batch of that one point. */
void check_batch_of_one(const maybe_hit *ground, fh_up up, float height, fh_vec3 normal,
                        uint16_t material);
answers blank_answers(void);

#endif
