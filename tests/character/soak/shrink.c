#include "shrink.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond anything that a step can reach from the character's feet. */
static const double neighbourhood = 3;

/* ---- Fewer ticks ----------------------------------------------------------------------------- */

static scenario first_ticks(scenario script, int ticks) {
    for (int n = 0; n < MAX_SEGMENTS; n++) {
        if (script.segments[n].ticks > ticks)
            script.segments[n].ticks = ticks;
        ticks -= script.segments[n].ticks;
    }
    return script;
}

/* A new character takes over where the old one was after the skipped ticks. */
static scenario later_start(const arena *ground, const scenario *script, int skipped) {
    const scenario before = first_ticks(*script, skipped);
    const fh_character there = scenario_play(ground, &before, NULL, NULL).character;
    scenario rest = *script;
    rest.start = there.position;
    rest.momentum = there.momentum;
    memset(rest.segments, 0, sizeof rest.segments);
    for (int n = 0, kept = 0; n < MAX_SEGMENTS; n++) {
        input_segment segment = script->segments[n];
        segment.ticks -= before.segments[n].ticks;
        if (before.segments[n].ticks > 0)
            segment.input =
                (fh_character_input){.walk = segment.input.walk, .crouch = segment.input.crouch};
        if (segment.ticks > 0)
            rest.segments[kept++] = segment;
    }
    /* A new character stands, and must have room to. */
    const fh_character fresh = scenario_character(&rest);
    const dsegment axis = capsule_axis(fh_character_capsule(&fresh));
    return arena_overlaps(ground, axis, rest.radius) ? *script : rest;
}

static scenario shorten(const arena *ground, scenario script, outcome wanted) {
    script = first_ticks(script, wanted.ticks);
    for (int kept = 1; kept < wanted.ticks; kept += 1 + kept / 4) {
        const scenario rest = later_start(ground, &script, wanted.ticks - kept);
        const outcome result = scenario_play(ground, &rest, NULL, NULL);
        if (result.fault == wanted.fault && result.ticks < wanted.ticks)
            return first_ticks(rest, result.ticks);
    }
    return script;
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

static builder triangles_near_path(const arena *ground, const scenario *script) {
    marking marks = {ground, checked_realloc(NULL, ground->count, sizeof(bool))};
    memset(marks.near, 0, ground->count * sizeof(bool));
    scenario_play(ground, script, mark_around, &marks);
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
static void thin_out(builder *list, const scenario *script, fault wanted) {
    for (size_t run = (list->count + 1) / 2; run > 0; run /= 2) {
        for (size_t first = 0; first < list->count;) {
            builder rest = without(list, first, run);
            if (rest.count > 0 && scenario_replay(rest.triangles, rest.count, script) == wanted) {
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

static void print_segment(const input_segment *segment) {
    printf("            {%d, {", segment->ticks);
    print_vector(".walk = ", segment->input.walk);
    if (dlength(widen(segment->input.impulse)) > 0)
        print_vector(", .impulse = ", segment->input.impulse);
    if (segment->input.jump_speed > 0)
        print_float(", .jump_speed = ", segment->input.jump_speed);
    printf("%s}},\n", segment->input.crouch ? ", .crouch = true" : "");
}

static void print_test(const char *name, const builder *list, const scenario *script) {
    printf("TEST(%s) {\n    const fh_triangle triangles[] = {\n", name);
    for (size_t i = 0; i < list->count; i++) {
        print_vector("        {", list->triangles[i].a);
        print_vector(", ", list->triangles[i].b);
        print_vector(", ", list->triangles[i].c);
        printf("},\n");
    }
    print_float("    };\n    const scenario script = {\n        .radius = ", script->radius);
    print_float(", .step_height = ", script->step_height);
    print_float(", .max_slope_degrees = ", script->max_slope_degrees);
    printf(", .rate = %d,\n", script->rate);
    print_vector("        .start = ", script->start);
    print_vector(", .momentum = ", script->momentum);
    printf(",\n        .segments = {\n");
    for (int n = 0; n < MAX_SEGMENTS && script->segments[n].ticks > 0; n++)
        print_segment(&script->segments[n]);
    printf("        }};\n    assert_int_equal(scenario_replay(triangles, COUNT_OF(triangles), "
           "&script), "
           "FAULT_NONE);\n}\n\n");
}

void print_shrunk(const arena *ground, scenario script, const char *test_name) {
    const outcome wanted = scenario_play(ground, &script, NULL, NULL);
    script = shorten(ground, script, wanted);
    builder list = triangles_near_path(ground, &script);
    if (scenario_replay(list.triangles, list.count, &script) == wanted.fault)
        thin_out(&list, &script, wanted.fault);
    else
        printf("/* The fault needs the whole level: these triangles alone do not show it. */\n");
    print_test(test_name, &list, &script);
    builder_free(&list);
}
