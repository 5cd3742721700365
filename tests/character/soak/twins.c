#include "twins.h"

#include "playback.h"

static const double twin_tolerance = 0.05;
/* At 30 Hz a run covers 0.3 m in a tick, so an event may come that much early or late. */
static const double nudge = 0.15, calm_tolerance = 0.3, rate_tolerance = 0.6;

scene moving_twin(const scene *script, dvec velocity) {
    scene twin = *script;
    for (int i = 0; i < twin.prop_count; i++)
        twin.props[i].route.velocity = dadd(twin.props[i].route.velocity, velocity);
    return twin;
}

static dvec feet_on_level(const playback *play) {
    const frame place = prop_frame(&play->moves, 0, 1);
    return to_local(&place, widen(play->actors[0].after.position));
}

/* Both scenes are played to the same times. At other rates, those are the ends of the beats. */
static comparison compare(const scene *first, const scene *second, double tolerance,
                          bool needs_ground) {
    playback a, b;
    playback_start(&a, first);
    playback_start(&b, second);
    comparison result = {ENDS_ALIKE, 0, 0, 0};
    while (result.likeness != NOT_COMPARABLE && playback_tick(a.time < b.time ? &a : &b)) {
        result.steps++;
        if (a.time != b.time)
            continue;
        result.distance = ddistance(feet_on_level(&a), feet_on_level(&b));
        result.likeness = result.distance <= tolerance ? ENDS_ALIKE : ENDS_APART;
        if (result.likeness == ENDS_APART && result.tick == 0)
            result.tick = b.ticks;
        if (needs_ground && a.time == 0 && !a.actors[0].after.grounded)
            result.likeness = NOT_COMPARABLE;
    }
    playback_end(&a);
    playback_end(&b);
    return result;
}

comparison compare_twins(const scene *still, const scene *moving) {
    return compare(still, moving, twin_tolerance, true);
}

comparison compare_rates(const scene *fine, const scene *coarse) {
    return compare(fine, coarse, rate_tolerance, false);
}

/* False if the character was ever stuck. */
static bool find_end(const scene *script, dvec *end, unsigned long long *steps) {
    playback play;
    playback_start(&play, script);
    while (!play.actors[0].after.stuck && playback_tick(&play))
        (*steps)++;
    *end = feet_on_level(&play);
    playback_end(&play);
    return !play.actors[0].after.stuck;
}

bool is_calm(const scene *script, unsigned long long *steps) {
    dvec usual, end;
    if (!find_end(script, &usual, steps))
        return false;
    for (int i = 0; i < 4; i++) {
        scene nudged = *script;
        const dvec offset = dscale(daxis(i & 2), i & 1 ? nudge : -nudge);
        nudged.roles[0].start = narrow(dadd(widen(script->roles[0].start), offset));
        for (int beat = 0; beat < MAX_BEATS; beat++) /* a longer tick makes a jump a little off */
            nudged.roles[0].inputs[beat].jump_speed *= i % 3 == 0 ? 1.03f : 0.97f;
        if (!find_end(&nudged, &end, steps) || ddistance(usual, end) > calm_tolerance)
            return false;
    }
    return true;
}
