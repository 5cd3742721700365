/* Moving along whatever is in the way, and reporting it. */
#include "character/mover.h"

/* After a move longer than this part of the slack, the planes met before it may be out of date.
 * One that still matters is met again at once. */
#define SAME_PLACE 0x1p-6
/* A surface that overhangs by more than 30 degrees is a ceiling. */
#define CEILING (-0.5)

static bool cast_body(fh_mover *m, fh_dvec move, fh_touch *touch) {
    const bool foreseen = m->ahead.fresh && fh_magnitude(fh_sub(move, m->ahead.move)) == 0.0;
    m->ahead.fresh = false;
    if (!foreseen) {
        const fh_dcapsule body = fh_body_at(m, m->now.centre);
        return fh_first_touch(&m->around, &body, &move, touch);
    }
    if (m->ahead.blocked) {
        *touch = m->ahead.touch;
    }
    return m->ahead.blocked;
}

bool fh_move_to_touch(fh_mover *m, fh_dvec move, fh_touch *touch) {
    const bool stopped = cast_body(m, move, touch);
    m->now.centre = fh_advance(m->now.centre, move, stopped ? touch->fraction : 1.0);
    return stopped;
}

/* No pass is longer than what is left of the move, so neither is the whole path. */
bool fh_slide_by(fh_mover *m, fh_slide *slide, fh_dvec move) {
    if (slide->passes == FH_MAX_PASSES || !fh_move_to_touch(m, move, &slide->touch)) {
        return false;
    }
    slide->passes++;
    slide->wanted = fh_scale(slide->wanted, 1.0 - slide->touch.fraction);
    if (fh_magnitude(move) * slide->touch.fraction > SAME_PLACE * m->around.slack) {
        slide->touching.count = 0;
    }
    return true;
}

bool fh_slide_on(fh_mover *m, fh_slide *slide) {
    if (!fh_slide_by(m, slide, fh_clip(&slide->touching, slide->wanted, m->around.slop))) {
        return false;
    }
    fh_add_plane(&slide->touching, slide->touch.normal, 0.0);
    return true;
}

void fh_clip_momentum(fh_mover *m, const fh_planes *planes) {
    const double noise = FH_FLOAT_NOISE * fh_magnitude(m->now.momentum);
    m->now.momentum = fh_clip(planes, m->now.momentum, noise);
}

static bool is_reported(const fh_mover *m, const fh_touch *touch) {
    for (uint32_t i = 0; i < m->now.contact_count; i++) {
        const fh_contact *contact = &m->report->contacts[i];
        if (contact->collider == touch->on.owner->handle &&
            contact->triangle == touch->on.face.triangle) {
            return true;
        }
    }
    return false;
}

void fh_report_touch(fh_mover *m, const fh_touch *touch) {
    if (m->report == NULL || m->now.contact_count == FH_MAX_CONTACTS || is_reported(m, touch)) {
        return;
    }
    const double depth = touch->depth - (double)m->character->def.skin;
    m->report->contacts[m->now.contact_count++] =
        (fh_contact){.point = fh_narrow3(touch->point),
                     .normal = fh_narrow_unit(touch->normal),
                     .depth = fh_narrow(fh_clamp(depth, 0.0, FLT_MAX)),
                     .triangle = touch->on.face.triangle,
                     .material = touch->on.face.material,
                     .collider = touch->on.owner->handle};
}

void fh_report_obstacle(fh_mover *m, const fh_touch *touch) {
    if (fh_rise(m, touch->normal) < CEILING) {
        m->now.hit_ceiling = true;
    } else if (!fh_is_walkable(&m->around, touch->normal)) {
        m->now.hit_wall = true;
    }
    fh_report_touch(m, touch);
}
