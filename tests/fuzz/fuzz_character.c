/* Whatever it is told to do, a character stays finite and repeatable, and a call that is refused
 * changes nothing. With tame input it also never works its way into a world that stands still. */
#include "fuzz/reader.h"
#include "support/judge.h"

#include <foothold/character.h>

#include <string.h>

enum { MOST_COLLIDERS = 8, MOST_CALLS = 120 };

/* In metres. */
#define ALLOWED_DEPTH 0.002

typedef struct run {
    reader in;
    model mirror;
    reference scene; /* what must not be entered; kept for tame input only */
    fh_character body;
    fh_character companion; /* with wild input, the two have capsules and meet each other */
    fh_collider capsules[2];
    int calls;
} run;

static fh_character_def read_def(reader *in) {
    fh_character_def def = fh_character_scaled_def((float)in->where.unit, in->where.up);
    const uint8_t custom = read_byte(in);
    if (custom & 1) {
        def.radius = 0.1f * ((float)in->where.unit + read_length(in));
        def.crouch_height = 2 * def.radius + 0.25f * read_length(in);
        def.height = def.crouch_height + 0.25f * read_length(in);
    }
    if (custom & 2) {
        def.step_height = 0.125f * read_length(in);
        def.snap_distance = 0.125f * read_length(in);
        def.max_slope_degrees = 11.25f * fabsf(read_number(in));
    }
    if (custom & 4) {
        def.skin = 0.01f * read_length(in);
        def.braking = fabsf(read_number(in));
    }
    def.gravity = custom & 8 ? read_vector(in) : def.gravity;
    def.up = custom >> 4 == 1 ? read_vector(in) : def.up;
    return def;
}

static void assert_finite(fh_vec3 vector) {
    assert_at_most(dlength(widen(vector)), DBL_MAX);
}

static void assert_sound(const fh_character *body, const fh_move_report *report) {
    assert_finite(body->position);
    assert_finite(body->velocity);
    assert_finite(body->momentum);
    assert_finite(body->ground_velocity);
    assert_unit(body->up);
    assert_that(!(body->grounded && body->sliding));
    if (body->grounded || body->sliding) {
        assert_finite(body->ground.point);
        assert_unit(body->ground.normal);
        assert_unit(body->ground.face_normal);
    }
    assert_that(report->contact_count <= FH_MAX_CONTACTS && isfinite(report->stepped));
    for (uint32_t i = 0; i < report->contact_count; i++) {
        assert_finite(report->contacts[i].point);
        assert_unit(report->contacts[i].normal);
        assert_between(report->contacts[i].depth, 0, FLT_MAX);
    }
}

static double depth_in(const reference *scene, const fh_character *body) {
    const fh_capsule capsule = fh_character_capsule(body);
    const region area = region_around(capsule_axis(capsule), 2 * capsule.radius);
    double depth = -capsule.radius;
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        depth = fmax(depth, capsule.radius - piece_distance(shape, area.axis));
    }
    return depth;
}

/* A step, or with is_move a move by input.walk * dt. */
typedef struct order {
    fh_character_input input;
    float dt;
    bool is_move;
} order;

static bool obey(fh_character *body, const fh_world *world, const order *what,
                 fh_move_report *report) {
    return what->is_move
               ? fh_character_move(body, world, narrow(dscale(widen(what->input.walk), what->dt)),
                                   report)
               : fh_character_step(body, world, &what->input, what->dt, report);
}

static void call(run *play, const order *what) {
    check_context("call %d", play->calls++);
    fh_character before;
    memcpy(&before, &play->body, sizeof before);
    fh_move_report report;
    if (!obey(&play->body, play->mirror.world, what, &report)) {
        assert_that(play->in.wild && memcmp(&before, &play->body, sizeof before) == 0);
        return;
    }
    assert_sound(&play->body, &report);
    if (!play->in.wild && depth_in(&play->scene, &before) < 0) {
        const double rounding = ulps(2, dlargest(widen(play->body.position)));
        assert_at_most(depth_in(&play->scene, &play->body),
                       ALLOWED_DEPTH * play->in.where.unit + rounding);
    }
    assert_that(obey(&before, play->mirror.world, what, NULL));
    assert_that(fh_character_hash(&before) == fh_character_hash(&play->body));
}

static order read_order(reader *in) {
    const uint8_t options = read_byte(in);
    order what = {.input.walk = read_vector(in), .is_move = options >> 5 == 1};
    what.dt = read_tick(in);
    what.input.crouch = options & 1;
    what.input.jump_in_air = options & 2;
    what.input.jump_speed = (options & 12) == 4 ? read_length(in) : 0;
    what.input.impulse = (options & 28) == 8 ? read_vector(in) : v3(0, 0, 0);
    return what;
}

/* A one-way collider is there to be passed through. */
static void list_obstacles(run *play) {
    reference_free(&play->scene);
    model solid = model_rebuild(&play->mirror);
    for (size_t i = 0; i < solid.count; i++) {
        solid.entries[i].disabled |= solid.entries[i].def.one_way || play->in.wild;
    }
    play->scene = model_reference(&solid, NULL);
    model_free(&solid);
}

/* A tame world changes only with a teleport, so that no platform carries the character. */
static void disturb(run *play) {
    reader *in = &play->in;
    read_change(in, &play->mirror);
    if (!in->wild || read_byte(in) & 1) {
        assert_that(fh_character_teleport(&play->body, read_point(in)) || in->wild);
        list_obstacles(play);
    } else if (read_below(in, 4) == 1) {
        play->body.def = read_def(in);
        play->body.def.body = play->capsules[0];
        play->body.momentum = read_vector(in);
    }
}

/* A collider that goes on in one way, before each call. */
typedef struct drive {
    size_t index;
    fh_vec3 shift;
    fh_quat turn; /* added to the rotation, which need not be of unit length */
    float dt;
} drive;

static drive read_drive(reader *in, const model *mirror) {
    drive motion = {.index = read_below(in, mirror->count)};
    motion.shift = narrow(dscale(widen(read_vector(in)), 0.125));
    motion.turn = read_pose(in).rotation;
    motion.dt = read_tick(in);
    return motion;
}

static void keep_driving(model *mirror, const drive *motion) {
    fh_pose pose = mirror->entries[motion->index].def.pose;
    const fh_quat from = pose.rotation;
    const fh_quat turn = motion->turn;
    pose.position = narrow(dadd(widen(pose.position), widen(motion->shift)));
    pose.rotation =
        (fh_quat){from.x + turn.x / 64, from.y + turn.y / 64, from.z + turn.z / 64, from.w + 1};
    model_move(mirror, motion->index, pose, motion->dt);
}

/* The companion follows the same order, and the game may do anything to either capsule. */
static void keep_company(run *play, const order *what) {
    fh_world *world = play->mirror.world;
    fh_move_report report;
    if (obey(&play->companion, world, what, &report)) {
        assert_sound(&play->companion, &report);
    }
    fh_character_update_body(&play->body, world);
    fh_character_update_body(&play->companion, world);
    const uint8_t options = read_byte(&play->in);
    const fh_collider capsule = play->capsules[options & 1];
    if (options >> 1 == 1) {
        const fh_pose pose = read_pose(&play->in);
        fh_world_move(world, capsule, pose, read_tick(&play->in));
    } else if (options >> 1 == 2) {
        fh_world_set_capsule(world, capsule, read_local_capsule(&play->in));
    } else if (options >> 1 == 3) {
        fh_world_set_enabled(world, capsule, read_byte(&play->in) & 1);
    } else if (options >> 1 == 4) {
        fh_world_remove(world, capsule);
    }
}

static void add_companion(run *play) {
    for (size_t i = 0; i < COUNT_OF(play->capsules); i++) {
        play->capsules[i] =
            fh_world_add_capsule(play->mirror.world, (fh_capsule){.radius = 0}, NULL, NULL);
    }
    play->companion = play->body;
    play->body.def.body = play->capsules[0];
    play->companion.def.body = play->capsules[1];
    fh_character_teleport(&play->companion, read_point(&play->in));
}

static void walk_about(run *play) {
    list_obstacles(play);
    if (play->in.wild) {
        add_companion(play);
    }
    while (play->in.left > 0 && play->calls < MOST_CALLS) {
        const uint32_t repeats = read_below(&play->in, 16);
        const order what = read_order(&play->in);
        const bool drives = play->in.wild && play->mirror.count > 0 && read_byte(&play->in) & 1;
        const drive motion = drives ? read_drive(&play->in, &play->mirror) : (drive){0};
        for (uint32_t i = 0; i < repeats; i++) {
            if (drives) {
                keep_driving(&play->mirror, &motion);
            }
            call(play, &what);
            if (play->in.wild) {
                keep_company(play, &what);
            }
        }
        if (repeats == 0) {
            play->calls++;
            disturb(play);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    run play = {.in = reader_of(bytes, size)};
    const setting where = play.in.where;
    play.mirror = model_create(where.up);
    const fh_aabb ground = {turn_up(v3(-20, -3, -20), where.up), turn_up(v3(20, -2, 20), where.up)};
    model_add(&play.mirror,
              (entry){.kind = PIECE_BOX,
                      .box = ground,
                      .def = {.pose.position = where.offset, .scale = (float)where.unit}});
    for (uint32_t left = read_below(&play.in, MOST_COLLIDERS); left > 0; left--) {
        model_add(&play.mirror, read_entry(&play.in));
    }
    const fh_character_def def = read_def(&play.in);
    fh_error error;
    if (fh_character_init(&play.body, &def, read_point(&play.in), &error)) {
        walk_about(&play);
    } else {
        assert_that(error.message[0] != '\0');
    }
    reference_free(&play.scene);
    model_free(&play.mirror);
    return 0;
}
