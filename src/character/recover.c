/* Getting out of overlaps, which come from moving colliders, a changed def, or a start in one. */
#include "character/room.h"

/* A push may be this many times as long as the overlap is deep. Surfaces that close at a finer
 * angle crush the character, and do not shoot it out sideways. */
#define LEVERAGE 8.0
/* Jostling leaves no overlap deeper than this part of the deepest before it. At a half, the
 * character would need more room than there is between two bodies in a row. */
#define PASSED_ON 0.75
/* A row would jam with each overlap half as deep as the last, so a nudge is tried too. */
#define PASSED_ON_BY_NUDGE 0.9375

/* Was it put here, and not pushed? */
static bool is_newcomer(const fh_mover *m) {
    return m->character->internal.just_placed || m->swung;
}

/* An overlap far too shallow to see is not worth a push that could be seen. */
static double longest_push(const fh_mover *m, double depth) {
    const double unseen = 0.5 * m->around.slack;
    if (is_newcomer(m)) {
        return fh_body_height(m);
    }
    return depth <= unseen ? unseen : fh_min(LEVERAGE * depth, fh_body_height(m));
}

static bool push_free_without_skin(fh_mover *m, double depth) {
    const double with_skin = m->radius;
    m->radius = m->character->def.radius;
    const bool freed = fh_push_free(m, &m->now.centre, longest_push(m, depth));
    m->radius = with_skin;
    return freed;
}

static bool is_within_skin(const fh_mover *m, const fh_touch *overlap) {
    return overlap->depth <= (double)m->character->def.skin + m->around.slack;
}

/* A capsule may be the body of another character. */
static bool is_in_a_body(const fh_mover *m, const fh_touch *overlap) {
    return m->character->def.body != 0 && overlap->on.owner->kind == FH_COLLIDER_CAPSULE &&
           overlap->depth > m->around.slack;
}

/* The other steps back at the same time. If each undid the whole overlap, they would part and
 * collide for ever. */
static bool is_shared(const fh_mover *m, const fh_touch *overlap) {
    return is_in_a_body(m, overlap) && !is_newcomer(m);
}

static bool pass_on(fh_mover *m, double depth, double part) {
    m->around.give = part * depth;
    const bool moved = fh_push_free(m, &m->now.centre, depth);
    m->around.give = 0.0;
    return moved;
}

/* In a crowd, the bodies that hem a character in would make way if they were pushed. So it passes
 * on part of its overlap to them, and they to those further out. */
static bool jostle(fh_mover *m, const fh_touch *overlap) {
    return pass_on(m, overlap->depth, PASSED_ON) || pass_on(m, overlap->depth, PASSED_ON_BY_NUDGE);
}

/* Only a newcomer may go through surfaces. One that is pierced waits for the end of its search,
 * since a push might take it under the floor. */
static bool escape(fh_mover *m, const fh_touch *overlap) {
    const bool pierced = fh_is_pierced(m, overlap);
    if (pierced && is_newcomer(m)) {
        const bool found = fh_find_room(m);
        if (found || fh_is_searching(m)) {
            return found;
        }
    }
    if (fh_push_free(m, &m->now.centre, longest_push(m, overlap->depth)) ||
        (is_shared(m, overlap) && jostle(m, overlap)) || is_within_skin(m, overlap) ||
        push_free_without_skin(m, overlap->depth)) {
        return true;
    }
    return is_newcomer(m) &&
           ((!pierced && fh_find_room(m)) || (is_in_a_body(m, overlap) && jostle(m, overlap)));
}

/* A character that is being crushed gives way once, as far as the wall behind it. */
static void give_way(fh_mover *m, const fh_touch *overlap) {
    fh_touch behind;
    if (!m->character->stuck && !fh_is_pierced(m, overlap)) {
        fh_move_to_touch(m, fh_scale(overlap->normal, overlap->depth), &behind);
    }
}

/* A mesh that has not moved can come up through a character that stands on it only by an edit. */
static bool is_buried(const fh_mover *m, const fh_touch *overlap) {
    const fh_character *character = m->character;
    const fh_collider_data *owner = overlap->on.owner;
    return character->grounded && !character->stuck && !m->swung && fh_is_pierced(m, overlap) &&
           owner->kind == FH_COLLIDER_MESH && owner->handle == character->ground.collider &&
           fh_magnitude(fh_widen(character->ground_velocity)) == 0.0 &&
           memcmp(&owner->pose, &character->internal.ground_pose, sizeof owner->pose) == 0;
}

/* In a tight place the skin thins for this step, so that the character moves as usual. */
bool fh_recover(fh_mover *m) {
    fh_touch overlap;
    if (!fh_find_overlap(m, m->now.centre, &overlap)) {
        return true;
    }
    if (overlap.depth > m->around.slack) {
        fh_report_obstacle(m, &overlap);
    }
    m->character->internal.just_placed |= is_buried(m, &overlap);
    const fh_dvec start = m->now.centre;
    if (!escape(m, &overlap)) {
        give_way(m, &overlap);
    } else if (is_shared(m, &overlap)) {
        m->now.centre = fh_scale(fh_add(start, m->now.centre), 0.5);
        return true;
    }
    if (!fh_find_overlap(m, m->now.centre, &overlap)) {
        return true;
    }
    const bool fits = is_within_skin(m, &overlap);
    m->radius -= fits ? overlap.depth : 0.0;
    return fits;
}
