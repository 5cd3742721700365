/* A body of two spheres walks among boxes under gravity: it drops off a ledge and crouches under a
 * beam. This needs only geometry.h, with no mesh and no set-up. */
#include <foothold/geometry.h>

#include <stdio.h>

enum { BOX_COUNT = 4, TICKS = 300, TICKS_A_LINE = 15 };

static const float radius = 0.4f, speed = 2, gravity = 9.81f, dt = 1.0f / 60;
static const float upper_height = 1.0f; /* of the upper sphere's centre above the lower's */

static const fh_aabb boxes[BOX_COUNT] = {
    {{-1, -1, -2}, {10, 0, 2}},    /* the floor */
    {{-1, 0, -2}, {1.5f, 1, 2}},   /* a ledge */
    {{5, 1.1f, -2}, {6, 1.5f, 2}}, /* a beam */
    {{9, 0, -2}, {10, 3, 2}},      /* a wall */
};

static fh_two_spheres body_at(fh_vec3 lower, bool crouched) {
    return (fh_two_spheres){lower, {lower.x, lower.y + upper_height, lower.z}, radius, crouched};
}

/* Is there a box in the way of the head that the lower sphere would pass under? */
static bool must_crouch(fh_vec3 lower) {
    for (int i = 0; i < BOX_COUNT; i++)
        if (fh_two_spheres_aabb(body_at(lower, false), boxes[i], NULL) &&
            !fh_two_spheres_aabb(body_at(lower, true), boxes[i], NULL))
            return true;
    return false;
}

/* Moves the body out of each box that it touches. True if one of them holds it up. */
static bool push_out(fh_vec3 *lower, bool crouched) {
    uint32_t touched[BOX_COUNT];
    const size_t count =
        fh_two_spheres_aabbs(body_at(*lower, crouched), boxes, BOX_COUNT, touched, BOX_COUNT);
    bool grounded = false;
    for (size_t i = 0; i < count; i++) {
        fh_contact contact;
        if (!fh_two_spheres_aabb(body_at(*lower, crouched), boxes[touched[i]], &contact))
            continue; /* an earlier push has freed it from this box too */
        lower->x += contact.depth * contact.normal.x;
        lower->y += contact.depth * contact.normal.y;
        lower->z += contact.depth * contact.normal.z;
        grounded = grounded || contact.normal.y > 0.7f;
    }
    return grounded;
}

int main(void) {
    fh_vec3 lower = {0, 1 + radius, 0};
    float fall_speed = 0;

    puts("time      x   feet  state");
    for (int tick = 1; tick <= TICKS; tick++) {
        fall_speed += gravity * dt;
        lower.x += speed * dt;
        lower.y -= fall_speed * dt;

        const bool crouched = must_crouch(lower);
        const bool grounded = push_out(&lower, crouched);
        if (grounded)
            fall_speed = 0;

        if (tick % TICKS_A_LINE == 0) {
            const char *state = crouched ? "crouching" : grounded ? "standing" : "falling";
            printf("%4.2f  %5.2f  %5.2f  %s\n", (float)tick * dt, lower.x, lower.y - radius, state);
        }
    }
    return 0;
}
