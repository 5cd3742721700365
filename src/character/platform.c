/* Riding a collider that moves. The world keeps no velocities: the character remembers the pose
 * that it last stood on, and compares. */
#include "character/mover.h"

/* The ride is cast, so a wall scrapes the rider off. It passes through the platform itself and
 * whatever else overlaps the character where it was, for those have moved too. */
static void carry(fh_mover *m, const fh_collider_data *platform, fh_dvec shift) {
    fh_slide slide;
    fh_start_slide(&slide, shift);
    m->around.carrier = platform;
    while (fh_slide_on(m, &slide)) {
        fh_report_obstacle(m, &slide.touch);
    }
    m->around.carrier = NULL;
}

/* A character that jumps on a train has the train's speed as momentum, and hands it back on
 * landing. That speed is first known now, a step later. */
static void match_speed(fh_mover *m, fh_dvec velocity) {
    const fh_dvec level = fh_level(m, velocity);
    const double squared = fh_dot(level, level);
    if (squared >= DBL_MIN) {
        const double shared = fh_clamp(fh_dot(m->now.momentum, level) / squared, 0.0, 1.0);
        m->now.momentum = fh_advance(m->now.momentum, level, -shared);
    }
}

/* A character that a hollow mesh has run over stands on its bottom, but is no passenger. */
static bool is_crushed_by(fh_mover *m, const fh_collider_data *platform) {
    const fh_dcapsule body = fh_body_at(m, m->now.centre);
    fh_touch overlap;
    return m->character->stuck && fh_deepest_touch(&m->around, &body, &overlap) &&
           overlap.on.owner == platform;
}

/* Returns how far the character's place on the platform has moved. */
static fh_dvec follow(fh_mover *m, const fh_collider_data *platform, const fh_pose *former) {
    const fh_transform transform = fh_transform_of(*former, platform->transform.scale);
    const fh_dvec place = fh_point_to_local(&transform, m->now.centre);
    const fh_dvec shift = fh_sub(fh_point_to_world(&platform->transform, place), m->now.centre);
    if (m->report != NULL) {
        m->report->turned = fh_rotation_between(former->rotation, platform->pose.rotation);
    }
    carry(m, platform, shift);
    return shift;
}

static void ride(fh_mover *m, const fh_collider_data *platform, double dt) {
    fh_character *character = m->character;
    if (fh_filter_sees(&character->def.filter, platform) && !is_crushed_by(m, platform)) {
        const fh_dvec shift = follow(m, platform, &character->internal.ground_pose);
        if (dt > 0.0) {
            character->ground_velocity = fh_narrow_velocity(fh_scale(shift, 1.0 / dt));
        }
    }
    if (character->internal.just_landed) {
        match_speed(m, fh_widen(character->ground_velocity));
    }
    character->internal.ground_pose = platform->pose;
}

/* A step of no time tells nothing about speed, and leaves it as it was. */
void fh_ride_platform(fh_mover *m, double dt) {
    fh_character *character = m->character;
    const fh_collider_data *platform =
        character->grounded ? fh_lookup_collider(m->around.world, character->ground.collider)
                            : NULL;
    if (dt > 0.0) {
        character->ground_velocity = (fh_vec3){0.0f, 0.0f, 0.0f};
    }
    if (platform != NULL &&
        memcmp(&character->internal.ground_pose, &platform->pose, sizeof platform->pose) != 0) {
        ride(m, platform, dt);
    }
    character->internal.just_landed &= dt == 0.0;
}
