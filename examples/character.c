/* A whole game loop. A character climbs stairs, jumps a gap, crouches through a tunnel and rides a
 * lift, with a script in place of a gamepad. */
#include <foothold/foothold.h>

#include <stdio.h>

enum { TICKS_A_SECOND = 60, SECONDS = 9 };

static const fh_aabb course[] = {
    {{-2, -1, -2}, {2, 0, 2}},       /* the start */
    {{2, -1, -2}, {2.5f, 0.25f, 2}}, /* a stair */
    {{2.5f, -1, -2}, {6, 0.5f, 2}},  /* another, and then a gap */
    {{7.5f, -1, -2}, {15, 0.5f, 2}}, /* the far side */
    {{11, 1.7f, -2}, {13, 2.5f, 2}}, /* the tunnel's roof */
};
static const fh_aabb lift_box = {{15, 0, -2}, {18, 0.5f, 2}};

/* A mesh or a height grid is added in the same way, with fh_world_add_mesh. */
static bool add_course(fh_world *world, fh_collider *lift, fh_error *error) {
    for (size_t i = 0; i < sizeof course / sizeof *course; i++)
        if (!fh_world_add_box(world, course[i], NULL, error))
            return false;
    *lift = fh_world_add_box(world, lift_box, NULL, error);
    return *lift != 0;
}

static fh_character_input read_input(const fh_character *player) {
    const float x = player->position.x;
    return (fh_character_input){.walk = {x < 16.5f ? 3.0f : 0.0f, 0, 0},
                                .jump_speed = x > 5.7f && x < 6 ? 4.5f : 0.0f,
                                .crouch = x > 10 && x < 12}; /* it stands when there is room */
}

static void draw(const fh_character *player, float time) {
    const char *state = player->crouched ? "crouching" : "standing";
    printf("%4.1f  %5.2f  %5.2f  %s%s\n", time, player->position.x, player->position.y,
           player->grounded ? state : "in the air",
           player->ground_velocity.y > 0 ? ", carried up" : "");
}

static void play(fh_world *world, fh_collider lift, fh_character *player) {
    const float dt = 1.0f / TICKS_A_SECOND;
    fh_pose lift_pose = {0};

    puts("time      x      y  state");
    for (int tick = 1; tick <= SECONDS * TICKS_A_SECOND; tick++) {
        /* Move the platforms first, then the characters. */
        if (player->grounded && player->ground.collider == lift && player->position.x > 16) {
            lift_pose.position.y += 1.0f * dt;
            fh_world_move(world, lift, lift_pose, dt);
        }
        const fh_character_input input = read_input(player);
        fh_character_step(player, world, &input, dt, NULL);

        if (tick % (TICKS_A_SECOND / 2) == 0)
            draw(player, (float)tick * dt);
    }
}

int main(void) {
    fh_error error;
    fh_collider lift;
    fh_character player;
    const fh_character_def def = fh_character_default_def();

    fh_world *world = fh_world_create(NULL, &error);
    const bool ready = world && add_course(world, &lift, &error) &&
                       fh_character_init(&player, &def, (fh_vec3){0, 0.5f, 0}, &error);
    if (ready)
        play(world, lift, &player);
    else
        fprintf(stderr, "character: %s\n", error.message);
    fh_world_destroy(world);
    return ready ? 0 : 1;
}
