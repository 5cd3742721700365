/* The calls that need no world: starting a character, its shapes and its hash. */
#include "character/def.h"

#include "base/core.h"

static bool check_position(fh_vec3 position, fh_error *error) {
    if (!fh_is_finite3(position)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "position is not finite");
    }
    return fh_magnitude(fh_widen(position)) <= (double)FH_MAX_COORDINATE ||
           FH_FAIL(error, FH_ERROR_LIMIT, "position is past the limit of %g",
                   (double)FH_MAX_COORDINATE);
}

static void place(fh_character *character, fh_character_def def, fh_vec3 position, fh_vec3 up,
                  bool crouched) {
    memset(character, 0, sizeof *character);
    character->def = def;
    character->position = position;
    character->up = up;
    character->ground.triangle = FH_NO_TRIANGLE;
    character->crouched = crouched;
    character->internal.just_placed = true;
}

bool fh_character_init(fh_character *character, const fh_character_def *def, fh_vec3 position,
                       fh_error *error) {
    if (character == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "character is NULL");
    }
    const fh_character_def chosen = def != NULL ? *def : fh_character_default_def();
    if (!fh_check_character_def(&chosen, error) || !check_position(position, error)) {
        return false;
    }
    const fh_dvec up = fh_up_of(&chosen, (fh_vec3){0.0f, 1.0f, 0.0f});
    place(character, chosen, position, fh_narrow_unit(up), false);
    return fh_succeed(error);
}

bool fh_character_teleport(fh_character *character, fh_vec3 position) {
    if (character == NULL || !check_position(position, NULL)) {
        return false;
    }
    place(character, character->def, position, character->up, character->crouched);
    return true;
}

fh_capsule fh_character_capsule(const fh_character *character) {
    if (character == NULL) {
        return (fh_capsule){.radius = 0.0f};
    }
    const fh_dvec up = fh_widen(character->up);
    const fh_dvec lower = fh_advance(fh_exact_position(character), up, character->def.radius);
    const fh_dvec upper = fh_advance(lower, up, fh_axis_length(character));
    return (fh_capsule){fh_narrow3(lower), fh_narrow3(upper), character->def.radius};
}

fh_two_spheres fh_character_two_spheres(const fh_character *character) {
    const fh_capsule capsule = fh_character_capsule(character);
    const bool one = fh_magnitude(fh_sub(fh_widen(capsule.b), fh_widen(capsule.a))) == 0.0;
    return (fh_two_spheres){capsule.a, capsule.b, capsule.radius, one};
}

size_t fh_character_size(void) {
    return sizeof(fh_character);
}

/* ---- The hash: field by field, since padding and byte order vary ----------------------------- */

/* Each step is reversible, so a change to any one field changes the result. */
static void mix(uint64_t *hash, uint64_t value) {
    const uint64_t product = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    *hash = product ^ (product >> 32);
}

static void mix_float(uint64_t *hash, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    mix(hash, bits);
}

static void mix_vector(uint64_t *hash, fh_vec3 v) {
    mix_float(hash, v.x);
    mix_float(hash, v.y);
    mix_float(hash, v.z);
}

static void mix_def(uint64_t *hash, const fh_character_def *def) {
    mix_vector(hash, (fh_vec3){def->radius, def->height, def->crouch_height});
    mix_vector(hash, (fh_vec3){def->step_height, def->snap_distance, def->max_slope_degrees});
    mix_float(hash, def->skin);
    mix_float(hash, def->braking);
    mix_vector(hash, def->gravity);
    mix_vector(hash, def->up);
    mix(hash, def->filter.only_layers);
    mix(hash, def->filter.skip_layers);
    mix(hash, def->filter.skip);
    mix(hash, def->body);
}

static void mix_hit(uint64_t *hash, const fh_hit *hit) {
    mix_vector(hash, hit->point);
    mix_vector(hash, hit->normal);
    mix_vector(hash, hit->face_normal);
    mix_vector(hash, (fh_vec3){hit->distance, hit->u, hit->v});
    mix(hash, hit->triangle);
    mix(hash, hit->material);
    mix(hash, hit->started_inside);
    mix(hash, hit->collider);
}

static void mix_internal(uint64_t *hash, const fh_character_internal *internal) {
    const fh_quat rotation = internal->ground_pose.rotation;
    mix_vector(hash, internal->remainder);
    mix_vector(hash, internal->support);
    mix_vector(hash, internal->ground_pose.position);
    mix_vector(hash, (fh_vec3){rotation.x, rotation.y, rotation.z});
    mix_float(hash, rotation.w);
    mix(hash, internal->searched_shells);
    mix(hash, internal->glanced_direction);
    mix(hash, internal->wedged);
    mix(hash, internal->passing);
    mix(hash, internal->just_landed);
    mix(hash, internal->just_placed);
}

uint64_t fh_character_hash(const fh_character *character) {
    if (character == NULL) {
        return 0;
    }
    uint64_t hash = 1;
    mix_def(&hash, &character->def);
    mix_vector(&hash, character->position);
    mix_vector(&hash, character->velocity);
    mix_vector(&hash, character->momentum);
    mix_vector(&hash, character->up);
    mix_hit(&hash, &character->ground);
    mix_vector(&hash, character->ground_velocity);
    mix(&hash, character->grounded);
    mix(&hash, character->sliding);
    mix(&hash, character->hit_wall);
    mix(&hash, character->hit_ceiling);
    mix(&hash, character->crouched);
    mix(&hash, character->stuck);
    mix_internal(&hash, &character->internal);
    return hash;
}
