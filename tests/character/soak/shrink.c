#include "shrink.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond anything that a step can reach from the character's feet. */
static const double neighbourhood = 3;

/* ---- Fewer ticks ----------------------------------------------------------------------------- */

static outing first_ticks(outing plan, int ticks) {
    for (int l = 0; l < MAX_LEGS; l++) {
        if (plan.legs[l].ticks > ticks)
            plan.legs[l].ticks = ticks;
        ticks -= plan.legs[l].ticks;
    }
    return plan;
}

/* A new character takes over where the old one was after the skipped ticks. */
static outing later_start(const arena *ground, const outing *plan, int skipped) {
    const outing before = first_ticks(*plan, skipped);
    const fh_character there = outing_play(ground, &before, NULL, NULL).character;
    outing rest = *plan;
    rest.start = there.position;
    rest.momentum = there.momentum;
    memset(rest.legs, 0, sizeof rest.legs);
    for (int l = 0, kept = 0; l < MAX_LEGS; l++) {
        leg part = plan->legs[l];
        part.ticks -= before.legs[l].ticks;
        if (before.legs[l].ticks > 0)
            part.input = (fh_character_input){.walk = part.input.walk, .crouch = part.input.crouch};
        if (part.ticks > 0)
            rest.legs[kept++] = part;
    }
    /* A new character stands, and must have room to. */
    const fh_character fresh = outing_character(&rest);
    const dsegment axis = capsule_axis(fh_character_capsule(&fresh));
    return arena_touches(ground, axis, rest.radius) ? *plan : rest;
}

static outing shorten(const arena *ground, outing plan, outcome wanted) {
    plan = first_ticks(plan, wanted.ticks);
    for (int kept = 1; kept < wanted.ticks; kept += 1 + kept / 4) {
        const outing rest = later_start(ground, &plan, wanted.ticks - kept);
        const outcome result = outing_play(ground, &rest, NULL, NULL);
        if (result.fault == wanted.fault && result.ticks < wanted.ticks)
            return first_ticks(rest, result.ticks);
    }
    return plan;
}

/* ---- Fewer triangles ------------------------------------------------------------------------- */

typedef struct marking {
    const arena *ground;
    bool *near;
} marking;

static bool mark(const arena *ground, uint32_t index, void *near) {
    (void)ground;
    ((bool *)near)[index] = true;
    return false;
}

static void mark_around(const fh_character *character, void *context) {
    const marking *marks = context;
    const dvec feet = widen(character->position);
    arena_visit(marks->ground, (dsegment){feet, feet}, neighbourhood, mark, marks->near);
}

static builder triangles_near_path(const arena *ground, const outing *plan) {
    marking marks = {ground, checked_realloc(NULL, ground->count, sizeof(bool))};
    memset(marks.near, 0, ground->count * sizeof(bool));
    outing_play(ground, plan, mark_around, &marks);
    builder list = {0};
    for (size_t i = 0; i < ground->count; i++)
        if (marks.near[i])
            builder_triangle(&list, ground->triangles[i].a, ground->triangles[i].b,
                             ground->triangles[i].c);
    free(marks.near);
    return list;
}

static builder without(const builder *list, size_t first, size_t count) {
    builder rest = {0};
    for (size_t i = 0; i < list->count; i++)
        if (i < first || i >= first + count)
            builder_triangle(&rest, list->triangles[i].a, list->triangles[i].b,
                             list->triangles[i].c);
    return rest;
}

/* Drops runs of triangles, of half the length on each pass, wherever the fault stays. */
static void thin_out(builder *list, const outing *plan, fault wanted) {
    for (size_t run = (list->count + 1) / 2; run > 0; run /= 2) {
        for (size_t first = 0; first < list->count;) {
            builder rest = without(list, first, run);
            if (rest.count > 0 && outing_replay(rest.triangles, rest.count, plan) == wanted) {
                builder_free(list);
                *list = rest;
            } else {
                builder_free(&rest);
                first += run;
            }
        }
    }
}

/* ---- Printing -------------------------------------------------------------------------------- */

/* The fewest digits that read back as the same float. */
static void print_float(const char *before, float value) {
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    printf("%s%s%s", before, text, strpbrk(text, ".e") ? "f" : "");
}

static void print_vector(const char *before, fh_vec3 v) {
    printf("%s", before);
    print_float("{", v.x);
    print_float(", ", v.y);
    print_float(", ", v.z);
    printf("}");
}

static void print_leg(const leg *part) {
    printf("            {%d, {", part->ticks);
    print_vector(".walk = ", part->input.walk);
    if (dlength(widen(part->input.impulse)) > 0)
        print_vector(", .impulse = ", part->input.impulse);
    if (part->input.jump_speed > 0)
        print_float(", .jump_speed = ", part->input.jump_speed);
    printf("%s}},\n", part->input.crouch ? ", .crouch = true" : "");
}

static void print_test(const char *name, const builder *list, const outing *plan) {
    printf("TEST(%s) {\n    const fh_triangle triangles[] = {\n", name);
    for (size_t i = 0; i < list->count; i++) {
        print_vector("        {", list->triangles[i].a);
        print_vector(", ", list->triangles[i].b);
        print_vector(", ", list->triangles[i].c);
        printf("},\n");
    }
    print_float("    };\n    const outing plan = {\n        .radius = ", plan->radius);
    print_float(", .step_height = ", plan->step_height);
    print_float(", .max_slope_degrees = ", plan->max_slope_degrees);
    printf(", .rate = %d,\n", plan->rate);
    print_vector("        .start = ", plan->start);
    print_vector(", .momentum = ", plan->momentum);
    printf(",\n        .legs = {\n");
    for (int l = 0; l < MAX_LEGS && plan->legs[l].ticks > 0; l++)
        print_leg(&plan->legs[l]);
    printf(
        "        }};\n    assert_int_equal(outing_replay(triangles, COUNT_OF(triangles), &plan), "
        "FAULT_NONE);\n}\n\n");
}

void print_shrunk(const arena *ground, outing plan, const char *test_name) {
    const outcome wanted = outing_play(ground, &plan, NULL, NULL);
    plan = shorten(ground, plan, wanted);
    builder list = triangles_near_path(ground, &plan);
    if (outing_replay(list.triangles, list.count, &plan) == wanted.fault)
        thin_out(&list, &plan, wanted.fault);
    else
        printf("/* The fault needs the whole level: these triangles alone do not show it. */\n");
    print_test(test_name, &list, &plan);
    builder_free(&list);
}
