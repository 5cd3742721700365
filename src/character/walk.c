/* Walking is a problem in two dimensions. The floor gives the height for any level move, so speed
 * on a slope is the speed asked for. A wall, a steep slope or a ceiling limits the level move by
 * the line where it cuts that floor, so none of them can lift the character. */
#include "character/mover.h"

static void cut_with_floor(const fh_mover *m, const fh_planes *walls, fh_dvec floor,
                           fh_planes *lines) {
    lines->count = 0;
    for (uint32_t i = 0; i < walls->count; i++) {
        const fh_dvec wall = walls->planes[i].normal;
        fh_add_plane(lines, fh_advance(wall, floor, -fh_rise(m, wall) / fh_rise(m, floor)), 0.0);
    }
}

/* A wide foot meets a low kerb at a walkable angle, even one that is higher than step_height. */
static bool is_floor(fh_mover *m, const fh_touch *touch) {
    return fh_is_walkable(&m->around, touch->normal) &&
           (!m->now.grounded || fh_step_room(m, touch->point) >= 0.0 ||
            !fh_is_ledge(m, touch->point, touch->normal, m->character->def.step_height));
}

/* In a trench, the floor is the crease between the last two walls. One that rises is not entered
 * from other ground: that would be walking up two steep slopes. */
static fh_dvec follow_crease(const fh_mover *m, const fh_slide *walk, fh_dvec floor) {
    const fh_planes *walls = &walk->touching;
    if (!m->now.grounded || walls->count < 2) {
        return floor;
    }
    const fh_planes pair = {2, {walls->planes[walls->count - 2], walls->planes[walls->count - 1]}};
    fh_dvec crease;
    const bool holds = fh_planes_hold(m, &pair, &crease);
    return holds && (m->now.footing.wedged || fh_dot(crease, walk->wanted) >= 0.0) ? crease : floor;
}

void fh_walk(fh_mover *m, fh_dvec wanted, bool may_climb) {
    fh_dvec floor = fh_floor_of(m);
    fh_dvec level = wanted;
    fh_slide walk;
    fh_start_slide(&walk, wanted);
    m->base = fh_foothold_of(m, &m->now);
    while (fh_slide_by(m, &walk, fh_along_floor(m, floor, level))) {
        if (is_floor(m, &walk.touch)) {
            floor = walk.touch.normal;
            fh_report_touch(m, &walk.touch);
        } else if (may_climb && fh_climb(m, &walk)) {
            floor = m->up;
            walk.touching.count = 0;
        } else {
            fh_add_plane(&walk.touching, walk.touch.normal, 0.0);
            floor = follow_crease(m, &walk, floor);
            fh_report_obstacle(m, &walk.touch);
        }
        fh_planes lines;
        cut_with_floor(m, &walk.touching, floor, &lines);
        fh_clip_momentum(m, m->now.grounded ? &lines : &walk.touching);
        level = fh_clip(&lines, walk.wanted, m->around.slop);
    }
}
