/* The two ways out of an overlap, between which recover.c chooses. */
#ifndef FH_CHARACTER_ROOM_H
#define FH_CHARACTER_ROOM_H

#include "character/mover.h"

FH_INLINE double fh_body_height(const fh_mover *m) {
    return fh_rise(m, m->axis) + 2.0 * m->radius;
}

FH_INLINE bool fh_find_overlap(fh_mover *m, fh_dvec centre, fh_touch *touch) {
    const fh_dcapsule body = fh_body_at(m, centre);
    return fh_deepest_touch(&m->around, &body, touch);
}

/* An obstacle that reaches the axis no longer tells which side of it the character was on. */
FH_INLINE bool fh_is_pierced(const fh_mover *m, const fh_touch *overlap) {
    return overlap->depth >= m->radius - m->around.slop;
}

/* The shortest straight push that passes through nothing and ends free. All of it, or none. */
bool fh_push_free(fh_mover *m, fh_dvec *centre, double longest);

/* Moves to the nearest free place within about the character's height, through what is between.
 * Among many obstacles, it looks only a little further in each step. */
bool fh_find_room(fh_mover *m);

#endif
