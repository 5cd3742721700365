#include "laws.h"

#include <stdio.h>
#include <string.h>

static bool touched_a_mover(const playback *play, const actor *who) {
    for (uint32_t i = 0; i < who->report.contact_count; i++) {
        const int index = playback_prop(play, who->report.contacts[i].collider);
        if (index >= 0 && route_moves(&play->script->props[index].route))
            return true;
    }
    return false;
}

verdict judge_steps(const scene *script, step_counts *counts) {
    playback play;
    playback_start(&play, script);
    play.worst_step = script->has_bodies ? &counts->worst_step : NULL;
    witness memories[MAX_ACTORS] = {{0}};
    verdict found = {0};
    while (!found.breach && playback_tick(&play)) {
        for (int i = 0; i < script->role_count && !found.breach; i++) {
            found = judge_step(&play, i, &memories[i]);
            counts->steps++;
            counts->grounded += play.actors[i].after.grounded;
            counts->moved += touched_a_mover(&play, &play.actors[i]);
            counts->stuck += play.actors[i].after.stuck;
        }
    }
    playback_end(&play);
    return found;
}

/* ---- History does not matter ----------------------------------------------------------------- */

static bool has_same_bits(fh_vec3 a, fh_vec3 b) {
    const float first[] = {a.x, a.y, a.z}, second[] = {b.x, b.y, b.z};
    uint32_t first_bits[3], second_bits[3];
    memcpy(first_bits, first, sizeof first);
    memcpy(second_bits, second, sizeof second);
    return memcmp(first_bits, second_bits, sizeof first_bits) == 0;
}

static bool looks_the_same(const fh_character *a, const fh_character *b) {
    return has_same_bits(a->position, b->position) && has_same_bits(a->velocity, b->velocity) &&
           has_same_bits(a->momentum, b->momentum) &&
           has_same_bits(a->ground_velocity, b->ground_velocity) && a->grounded == b->grounded &&
           a->sliding == b->sliding && a->hit_wall == b->hit_wall &&
           a->hit_ceiling == b->hit_ceiling && a->crouched == b->crouched && a->stuck == b->stuck;
}

/* A difference that can be seen outranks an earlier one in the hash alone. */
verdict judge_same_bits(playback *first, playback *second, breach kind) {
    verdict found = {0};
    while (playback_tick(first) && playback_tick(second)) {
        for (int i = 0; i < first->script->role_count; i++) {
            const fh_character *a = &first->actors[i].after, *b = &second->actors[i].after;
            if (!looks_the_same(a, b)) {
                found = (verdict){kind, first->ticks, i, ""};
                snprintf(found.detail, sizeof found.detail, "%.3g m apart",
                         ddistance(widen(a->position), widen(b->position)));
                return found;
            }
            if (!found.breach && fh_character_hash(a) != fh_character_hash(b)) {
                found = (verdict){BREACH_HASH, first->ticks, i, ""};
                snprintf(found.detail, sizeof found.detail, "by %s", breach_names[kind]);
            }
        }
    }
    return found;
}

static verdict judge_variant(const scene *script, breach kind, int rollback_time) {
    scene variant = *script;
    variant.has_far_colliders = kind == BREACH_FAR_COLLIDERS;
    variant.has_other_handles = kind == BREACH_HANDLES;
    playback first, second;
    playback_start(&first, script);
    playback_start(&second, &variant);
    if (kind == BREACH_ROLLBACK) {
        while ((first.time < rollback_time || !playback_is_caught_up(&first)) &&
               playback_tick(&first))
            playback_tick(&second);
        const playback saved = second;
        while (second.time < saved.time + SECOND / 2 && playback_tick(&second))
            continue;
        playback_roll_back(&second, &saved);
    }
    const verdict found = judge_same_bits(&first, &second, kind);
    playback_end(&first);
    playback_end(&second);
    return found;
}

/* Far colliders change the handles too, so they come after those. */
verdict judge_history(const scene *script, int rollback_time) {
    static const breach kinds[] = {BREACH_ROLLBACK, BREACH_HANDLES, BREACH_FAR_COLLIDERS};
    verdict found = {0};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const verdict next = judge_variant(script, kinds[i], rollback_time);
        if (next.breach && next.breach != BREACH_HASH)
            return next;
        const size_t used = strlen(found.detail);
        if (!found.breach)
            found = next;
        else if (next.breach)
            snprintf(found.detail + used, sizeof found.detail - used, ", %s",
                     breach_names[kinds[i]]);
    }
    return found;
}
