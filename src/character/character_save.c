/* Saving and loading a character, in the body that docs/formats.md describes.
 *
 * The order of the reads and writes here is the format. It follows no struct's layout, and a change
 * to it needs a new version, beside a reader for each older one. A save holds ids in place of
 * handles, and no clock: at a tick's end every move has been met, so loading sets the clock to the
 * world's present. */
#include "base/save.h"
#include "character/controller.h"

enum { CHARACTER_FORMAT_VERSION = 1, CHARACTER_BODY_BYTES = 206 };

_Static_assert(FH_SAVE_CONTAINER_BYTES + CHARACTER_BODY_BYTES <= FH_CHARACTER_SAVE_SIZE,
               "a save fits the size that the header promises");

/* The bits of the flags. They are stored, so they never change. */
enum {
    SAVED_GROUNDED = 1 << 0,
    SAVED_SLIDING = 1 << 1,
    SAVED_HIT_WALL = 1 << 2,
    SAVED_HIT_CEILING = 1 << 3,
    SAVED_CROUCHED = 1 << 4,
    SAVED_STUCK = 1 << 5,
    SAVED_STARTED_INSIDE = 1 << 6,
    SAVED_WEDGED = 1 << 7,
    SAVED_ANCHORED = 1 << 8,
    SAVED_SINKING = 1 << 9,
    SAVED_JUST_SPAWNED = 1 << 10,
    SAVED_HAS_CARRIER = 1 << 11,
    SAVED_HAS_STEPPED = 1 << 12, /* in this world; a first step meets no moves */
    SAVED_ALL_FLAGS = (1 << 13) - 1
};

/* A handle with the serial 0 names nothing in any world. It stands for a carrier that cannot be
 * found, as a stale handle did in the character that was saved. */
#define LOST_CARRIER ((fh_collider)1)

/* How far the length of a saved direction may be from 1: a few roundings of a float. */
#define SAVED_UNIT_ROUNDING (8.0 * (double)FLT_EPSILON)

/* ---- Saving ---------------------------------------------------------------------------------- */

typedef struct character_in_world {
    const fh_character *character;
    const fh_world *world;
} character_in_world;

static uint64_t id_of_handle(const fh_world *world, fh_collider handle) {
    const fh_collider_data *collider = fh_lookup_collider(world, handle);
    return collider != NULL ? collider->id : 0;
}

static uint32_t flag_if(bool condition, uint32_t flag) {
    return condition ? flag : 0;
}

static uint16_t flags_to_save(const fh_character *character, const fh_world *world) {
    const fh_character_internal *internal = &character->internal;
    const bool has_stepped = world != NULL && internal->clock.world == world->identity &&
                             internal->clock.latest.last <= world->motion_serial;
    uint32_t flags = flag_if(character->grounded, SAVED_GROUNDED);
    flags |= flag_if(character->sliding, SAVED_SLIDING);
    flags |= flag_if(character->hit_wall, SAVED_HIT_WALL);
    flags |= flag_if(character->hit_ceiling, SAVED_HIT_CEILING);
    flags |= flag_if(character->crouched, SAVED_CROUCHED);
    flags |= flag_if(character->stuck, SAVED_STUCK);
    flags |= flag_if(character->ground.started_inside, SAVED_STARTED_INSIDE);
    flags |= flag_if(internal->wedged, SAVED_WEDGED);
    flags |= flag_if(internal->anchored, SAVED_ANCHORED);
    flags |= flag_if(internal->sinking, SAVED_SINKING);
    flags |= flag_if(internal->just_spawned, SAVED_JUST_SPAWNED);
    flags |= flag_if(internal->carrier != 0, SAVED_HAS_CARRIER);
    flags |= flag_if(has_stepped, SAVED_HAS_STEPPED);
    return (uint16_t)flags;
}

static void write_character(fh_writer *writer, const void *context) {
    const character_in_world *source = context;
    const fh_character *character = source->character;
    const fh_character_internal *internal = &character->internal;
    fh_write_u16(writer, flags_to_save(character, source->world));
    fh_write_u8(writer, internal->failed_searches);
    fh_write_u8(writer, internal->pressure);
    fh_write_vec3(writer, character->position);
    fh_write_vec3(writer, internal->remainder);
    fh_write_vec3(writer, character->velocity);
    fh_write_vec3(writer, character->momentum);
    fh_write_vec3(writer, character->up);
    fh_write_f32(writer, internal->axis_length);

    const fh_quat rotation = internal->carrier_pose.rotation;
    fh_write_u64(writer, id_of_handle(source->world, internal->carrier));
    fh_write_vec3(writer, internal->carrier_pose.position);
    fh_write_vec3(writer, (fh_vec3){rotation.x, rotation.y, rotation.z});
    fh_write_f32(writer, rotation.w);
    fh_write_vec3(writer, internal->frame_velocity);
    fh_write_f32(writer, internal->former_distance);

    const fh_hit *ground = &character->ground;
    fh_write_u64(writer, id_of_handle(source->world, ground->collider));
    fh_write_vec3(writer, ground->point);
    fh_write_vec3(writer, ground->normal);
    fh_write_vec3(writer, ground->face_normal);
    fh_write_vec3(writer, internal->support);
    fh_write_vec3(writer, character->ground_velocity);
    fh_write_f32(writer, ground->distance);
    fh_write_f32(writer, ground->u);
    fh_write_f32(writer, ground->v);
    fh_write_u32(writer, ground->triangle);
    fh_write_u16(writer, ground->material);
}

size_t fh_character_save(const fh_character *character, const fh_world *world, void *bytes,
                         size_t capacity) {
    if (character == NULL) {
        return 0;
    }
    const character_in_world source = {character, world};
    return fh_write_save(FH_SAVE_CHARACTER, CHARACTER_FORMAT_VERSION, write_character, &source,
                         bytes, capacity);
}

/* ---- Reading --------------------------------------------------------------------------------- */

static void restore_flags(fh_character *character, const fh_world *world, uint32_t flags) {
    fh_character_internal *internal = &character->internal;
    character->grounded = (flags & SAVED_GROUNDED) != 0;
    character->sliding = (flags & SAVED_SLIDING) != 0;
    character->hit_wall = (flags & SAVED_HIT_WALL) != 0;
    character->hit_ceiling = (flags & SAVED_HIT_CEILING) != 0;
    character->crouched = (flags & SAVED_CROUCHED) != 0;
    character->stuck = (flags & SAVED_STUCK) != 0;
    character->ground.started_inside = (flags & SAVED_STARTED_INSIDE) != 0;
    internal->wedged = (flags & SAVED_WEDGED) != 0;
    internal->anchored = (flags & SAVED_ANCHORED) != 0;
    internal->sinking = (flags & SAVED_SINKING) != 0;
    internal->just_spawned = (flags & SAVED_JUST_SPAWNED) != 0;
    if ((flags & SAVED_HAS_CARRIER) == 0) {
        internal->carrier = 0;
    } else if (internal->carrier == 0) {
        /* A rider is to stay where it was saved. */
        internal->carrier = LOST_CARRIER;
        if (character->grounded || internal->anchored) {
            character->ground_velocity = internal->frame_velocity = (fh_vec3){0.0f, 0.0f, 0.0f};
        }
    }
    if ((flags & SAVED_HAS_STEPPED) != 0 && world != NULL) {
        internal->clock.world = world->identity;
        internal->clock.latest.after = internal->clock.latest.last = world->motion_serial;
    }
}

/* Fills a character that is all zero, and returns the flags. */
static uint32_t read_character(fh_reader *reader, const fh_world *world, fh_character *character) {
    fh_character_internal *internal = &character->internal;
    const uint32_t flags = fh_read_u16(reader);
    internal->failed_searches = fh_read_u8(reader);
    internal->pressure = fh_read_u8(reader);
    character->position = fh_read_vec3(reader);
    internal->remainder = fh_read_vec3(reader);
    character->velocity = fh_read_vec3(reader);
    character->momentum = fh_read_vec3(reader);
    character->up = fh_read_vec3(reader);
    internal->axis_length = fh_read_f32(reader);

    internal->carrier = fh_world_find(world, fh_read_u64(reader));
    internal->carrier_pose.position = fh_read_vec3(reader);
    const fh_vec3 axis = fh_read_vec3(reader);
    internal->carrier_pose.rotation = (fh_quat){axis.x, axis.y, axis.z, fh_read_f32(reader)};
    internal->frame_velocity = fh_read_vec3(reader);
    internal->former_distance = fh_read_f32(reader);

    fh_hit *ground = &character->ground;
    ground->collider = fh_world_find(world, fh_read_u64(reader));
    ground->point = fh_read_vec3(reader);
    ground->normal = fh_read_vec3(reader);
    ground->face_normal = fh_read_vec3(reader);
    internal->support = fh_read_vec3(reader);
    character->ground_velocity = fh_read_vec3(reader);
    ground->distance = fh_read_f32(reader);
    ground->u = fh_read_f32(reader);
    ground->v = fh_read_f32(reader);
    ground->triangle = fh_read_u32(reader);
    ground->material = fh_read_u16(reader);
    restore_flags(character, world, flags);
    return flags;
}

/* ---- Checking, since a checksum is easily made right ----------------------------------------- */

static bool check_saved(const char *name, bool is_valid, fh_error *error) {
    return is_valid ||
           FH_FAIL(error, FH_ERROR_FORMAT, "the save is damaged: its %s cannot be right", name);
}

static bool is_saved_within(fh_vec3 v, double limit) {
    return fh_is_finite3(v) && fh_magnitude(fh_widen(v)) <= limit;
}

static bool is_saved_length(float length) {
    return length >= 0.0f && length <= 2.0f * FH_MAX_COORDINATE;
}

/* A direction that is not in use may also be zero. */
static bool is_saved_direction(fh_vec3 v, bool is_used) {
    return fabs(fh_length(fh_widen(v)) - 1.0) <= SAVED_UNIT_ROUNDING ||
           (!is_used && is_saved_within(v, 0.0));
}

static bool check_saved_motion(const fh_character *character, fh_error *error) {
    const fh_character_internal *internal = &character->internal;
    const double rounding = (double)FLT_EPSILON * fh_magnitude(fh_widen(character->position));
    return check_saved("position", is_saved_within(character->position, FH_MAX_COORDINATE),
                       error) &&
           check_saved("remainder", is_saved_within(internal->remainder, rounding), error) &&
           check_saved("velocity", fh_is_finite3(character->velocity), error) &&
           check_saved("momentum", fh_is_finite3(character->momentum), error) &&
           check_saved("up", is_saved_direction(character->up, true), error) &&
           check_saved("axis length", is_saved_length(internal->axis_length), error);
}

static bool check_saved_carrier(const fh_character_internal *internal, fh_error *error) {
    const fh_pose pose = internal->carrier_pose;
    const fh_vec3 axis = {pose.rotation.x, pose.rotation.y, pose.rotation.z};
    const bool is_pose = is_saved_within(pose.position, FH_MAX_COORDINATE) && fh_is_finite3(axis) &&
                         fh_is_finite(pose.rotation.w);
    return check_saved("carrier's pose", is_pose, error) &&
           check_saved("frame velocity", fh_is_finite3(internal->frame_velocity), error) &&
           check_saved("former distance", is_saved_length(internal->former_distance), error);
}

static bool check_saved_ground(const fh_character *character, fh_error *error) {
    const fh_hit *ground = &character->ground;
    const bool touches = character->grounded || character->sliding;
    const bool is_hit = fh_is_finite3(ground->point) &&
                        is_saved_direction(ground->normal, touches) &&
                        is_saved_direction(ground->face_normal, touches) &&
                        fh_is_finite3((fh_vec3){ground->distance, ground->u, ground->v});
    return check_saved("ground", is_hit, error) &&
           check_saved("support", is_saved_direction(character->internal.support, touches),
                       error) &&
           check_saved("ground velocity", fh_is_finite3(character->ground_velocity), error);
}

bool fh_character_load(fh_character *character, const fh_world *world, const void *bytes,
                       size_t size, fh_error *error) {
    if (character == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "character is NULL");
    }
    fh_reader reader;
    if (!fh_open_save(bytes, size, FH_SAVE_CHARACTER, CHARACTER_FORMAT_VERSION, &reader, error) ||
        !fh_check_character_def(&character->def, error)) {
        return false;
    }

    /* The padding is cleared as a start clears it. */
    fh_character loaded;
    memset(&loaded, 0, sizeof loaded);
    memcpy(&loaded.def, &character->def, sizeof loaded.def);
    const uint32_t flags = read_character(&reader, world, &loaded);
    const bool flags_agree = flags <= SAVED_ALL_FLAGS && !(loaded.grounded && loaded.sliding);
    if (!check_saved("size", fh_reader_is_done(&reader), error) ||
        !check_saved("flags", flags_agree, error) || !check_saved_motion(&loaded, error) ||
        !check_saved_carrier(&loaded.internal, error) || !check_saved_ground(&loaded, error)) {
        return false;
    }
    memcpy(character, &loaded, sizeof loaded);
    return fh_succeed(error);
}
