#include "playback.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void require(bool accepted) {
    if (!accepted) {
        fputs("the library refused a valid change to the world\n", stderr);
        abort();
    }
}

/* ---- Starting -------------------------------------------------------------------------------- */

static fh_pose far_pose(int time) {
    return (fh_pose){v3(5000, 5000, time * 0.01), quat_about(dv(1, 2, 3), time * 0.002)};
}

static fh_collider add_far_box(fh_world *world) {
    const fh_collider_def def = {.pose = far_pose(START_TIME)};
    return fh_world_add_box(world, (fh_aabb){{-1, -1, -1}, {1, 1, 1}}, &def, NULL);
}

/* Leaves the world empty, with free slots that are out of order and have been used before. */
static void use_up_handles(fh_world *world) {
    enum { COUNT = 61, STRIDE = 17 };
    fh_collider handles[COUNT];
    for (int i = 0; i < COUNT; i++)
        handles[i] = add_far_box(world);
    for (int i = 0; i < COUNT; i++)
        require(fh_world_remove(world, handles[i * STRIDE % COUNT]));
}

static fh_collider add_prop(fh_world *world, const prop *item, fh_pose pose) {
    const fh_collider_def def = {
        .pose = pose, .one_way = item->one_way, .surface_velocity = item->surface_velocity};
    const fh_collider handle =
        item->shape == PROP_BOX       ? fh_world_add_box(world, item->box, &def, NULL)
        : item->shape == PROP_CAPSULE ? fh_world_add_capsule(world, item->capsule, &def, NULL)
                                      : fh_world_add_mesh(world, item->mesh->mesh, &def, NULL);
    require(fh_world_set_enabled(world, handle, !item->is_hidden));
    return handle;
}

static void update_bodies(playback *play) {
    for (int i = 0; i < play->script->role_count && play->script->has_bodies; i++)
        require(fh_character_update_body(&play->actors[i].after, play->world));
}

void playback_start(playback *play, const scene *script) {
    *play = (playback){.script = script,
                       .world = fh_world_create(NULL, NULL),
                       .time = START_TIME,
                       .beat = -1,
                       .moves = {script, START_TIME, START_TIME, 1, .times = {START_TIME}},
                       .shared_time = START_TIME,
                       .is_traced = getenv("FOOTHOLD_TRACE") != NULL};
    if (script->has_other_handles)
        use_up_handles(play->world);
    if (script->has_far_colliders)
        play->far_handles[0] = add_far_box(play->world);
    for (int i = 0; i < script->prop_count; i++) {
        play->moves.poses[0][i] = prop_pose(&script->props[i], START_TIME, false);
        play->handles[i] = add_prop(play->world, &script->props[i], play->moves.poses[0][i]);
    }
    if (script->has_far_colliders)
        play->far_handles[1] = add_far_box(play->world);
    for (int i = 0; i < script->role_count; i++) {
        fh_character *character = &play->actors[i].after;
        require(fh_character_init(character, &script->roles[i].def, script->roles[i].start, NULL));
        if (script->has_bodies)
            character->def.body =
                fh_world_add_capsule(play->world, fh_character_capsule(character), NULL, NULL);
    }
    update_bodies(play);
    if (play->is_traced)
        print_scene(script);
}

void playback_end(playback *play) {
    fh_world_destroy(play->world);
}

int playback_prop(const playback *play, fh_collider handle) {
    for (int i = 0; i < play->script->prop_count; i++)
        if (play->handles[i] == handle)
            return i;
    return -1;
}

/* ---- Moving the colliders -------------------------------------------------------------------- */

static int end_of_moves(const playback *play) {
    return play->moves.times[play->moves.key_count - 1];
}

bool playback_is_caught_up(const playback *play) {
    return play->moves.to == end_of_moves(play);
}

static void forget_met_moves(travel *moves) {
    moves->from = moves->to;
    while (moves->key_count > 1 && moves->times[1] <= moves->from) {
        const size_t kept = (size_t)--moves->key_count;
        memmove(moves->times, moves->times + 1, kept * sizeof *moves->times);
        memmove(moves->poses, moves->poses + 1, kept * sizeof *moves->poses);
    }
}

/* A teleport would drop what is left of a move, so it waits for that to be met. */
static void teleport_props(playback *play) {
    for (int i = 0; i < play->script->prop_count; i++) {
        const prop *item = &play->script->props[i];
        play->just_teleported[i] = item->route.teleport_at > 0 && !play->teleported[i] &&
                                   play->time >= item->route.teleport_at &&
                                   playback_is_caught_up(play);
        if (play->just_teleported[i]) {
            play->teleported[i] = true;
            play->moves.poses[0][i] = prop_pose(item, end_of_moves(play), true);
            require(fh_world_teleport(play->world, play->handles[i], play->moves.poses[0][i]));
        }
    }
}

static bool is_same_place(fh_pose a, fh_pose b) {
    return ddistance(widen(a.position), widen(b.position)) == 0 && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

/* Where steps keep time with moves, a collider that waits gets no call. */
static void move_props(playback *play, int duration) {
    const scene *script = play->script;
    travel *moves = &play->moves;
    const int end = end_of_moves(play) + duration, key = moves->key_count++;
    const float dt = (float)duration / SECOND;
    require(key < MAX_KEYS);
    moves->times[key] = end;
    bool any_moved = false;
    for (int i = 0; i < script->prop_count; i++) {
        const fh_pose pose = prop_pose(&script->props[i], end, play->teleported[i]);
        moves->poses[key][i] = pose;
        if (!is_same_place(pose, moves->poses[key - 1][i]) ||
            (route_moves(&script->props[i].route) && script->step_time != script->move_time)) {
            require(fh_world_move(play->world, play->handles[i], pose, dt));
            any_moved = true;
        }
    }
    /* A move of any collider may end the others' early, so these keep to the same ticks. */
    if (script->has_far_colliders && (any_moved || script->step_time == script->move_time)) {
        require(fh_world_move(play->world, play->far_handles[0], far_pose(end), dt));
        require(fh_world_teleport(play->world, play->far_handles[1], far_pose(-end)));
    }
}

/* A hitch is one long move too, unless the usual ones are few enough for the world to keep. */
static void move_for_step(playback *play, int step_time) {
    const scene *script = play->script;
    const int start = end_of_moves(play), step_end = play->time + step_time;
    if (step_time == HITCH && (script->move_time < SECOND / 30 || script->step_time < SECOND / 30))
        move_props(play, step_end - start);
    else if (step_time >= script->move_time)
        while (end_of_moves(play) + script->move_time <= step_end)
            move_props(play, script->move_time);
    else if (start <= play->time)
        move_props(play, script->move_time);

    travel *moves = &play->moves;
    const int end = end_of_moves(play);
    play->shared_time = (end > start ? start : play->shared_time) + step_time;
    const bool is_shared = moves->key_count > 1 && play->shared_time < end &&
                           step_time < end - moves->times[moves->key_count - 2];
    moves->to = is_shared ? play->shared_time : end;
}

/* ---- Stepping -------------------------------------------------------------------------------- */

/* The least of a few tries, since the first may have been interrupted. */
static void time_step(const playback *play, const actor *who, float dt) {
    double least = INFINITY;
    for (int tries = 0; tries < 3 && least > *play->worst_step; tries++) {
        fh_character copy = who->before;
        const clock_t start = clock();
        fh_character_step(&copy, play->world, &who->input, dt, NULL);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    *play->worst_step = fmax(*play->worst_step, least);
}

static void print_actor(const playback *play, int index) {
    const actor *who = &play->actors[index];
    const fh_character *c = &who->after;
    printf("  %d: feet %.5f %.5f %.5f, velocity %.3f %.3f %.3f, momentum %.3f %.3f %.3f, walk %.2f "
           "%.2f%s%s%s%s%s",
           index, c->position.x, c->position.y, c->position.z, c->velocity.x, c->velocity.y,
           c->velocity.z, c->momentum.x, c->momentum.y, c->momentum.z, who->input.walk.x,
           who->input.walk.z, who->input.jump_speed > 0 ? ", jump" : "",
           dlength(widen(who->input.impulse)) > 0 ? ", impulse" : "", c->sliding ? ", sliding" : "",
           c->crouched ? ", crouched" : "", c->stuck ? ", stuck" : "");
    if (c->grounded)
        printf(", grounded on %d", playback_prop(play, c->ground.collider));
    for (uint32_t i = 0; i < who->report.contact_count; i++) {
        const fh_contact *contact = &who->report.contacts[i];
        printf("%s %d (%.2f %.2f %.2f)", i == 0 ? ", touched" : "",
               playback_prop(play, contact->collider), contact->normal.x, contact->normal.y,
               contact->normal.z);
    }
    printf("\n");
}

static void print_tick(const playback *play) {
    printf("tick %d: dt %d, moves from %d to %d, in 1/%d s\n", play->ticks, play->last_step_time,
           play->moves.from, play->moves.to, SECOND);
    for (int i = 0; i < play->script->role_count; i++)
        print_actor(play, i);
    for (int i = 0; i < play->script->prop_count; i++) {
        if (route_moves(&play->script->props[i].route) || play->just_teleported[i]) {
            const frame place = prop_frame(&play->moves, i, 1);
            const dvec feet = to_local(&place, widen(play->actors[0].after.position));
            printf("    prop %d sees 0 at %.4f %.4f %.4f%s\n", i, feet.x, feet.y, feet.z,
                   play->just_teleported[i] ? ", teleported" : "");
        }
    }
}

bool playback_tick(playback *play) {
    const scene *script = play->script;
    if (play->time >= script->beats * BEAT)
        return false;
    const int beat = play->time < 0 ? -1 : play->time / BEAT;
    const bool is_new_beat = beat > play->beat;
    const int step_time = is_new_beat && (script->hitches >> beat & 1) ? HITCH : script->step_time;
    const float dt = (float)step_time / SECOND;
    forget_met_moves(&play->moves);
    teleport_props(play);
    move_for_step(play, step_time);
    for (int i = 0; i < script->role_count; i++) {
        actor *who = &play->actors[i];
        who->input = is_new_beat ? script->roles[i].inputs[beat]
                                 : (fh_character_input){.walk = who->input.walk,
                                                        .crouch = who->input.crouch};
        who->before = who->after;
        who->was_refused =
            !fh_character_step(&who->after, play->world, &who->input, dt, &who->report);
        if (play->worst_step)
            time_step(play, who, dt);
    }
    update_bodies(play);
    play->beat = beat;
    play->time += step_time;
    play->last_step_time = step_time;
    play->ticks++;
    if (play->is_traced)
        print_tick(play);
    return true;
}

void playback_roll_back(playback *play, const playback *saved) {
    *play = *saved;
    for (int i = 0; i < play->script->prop_count; i++) {
        const route *path = &play->script->props[i].route;
        if (route_moves(path) || (path->teleport_at > 0 && !saved->teleported[i]))
            require(fh_world_teleport(play->world, play->handles[i],
                                      play->moves.poses[play->moves.key_count - 1][i]));
    }
    update_bodies(play);
    if (play->is_traced)
        printf("rolled back to the end of tick %d\n", play->ticks);
}
