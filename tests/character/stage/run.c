/* Turns each scene into one cmocka test for each of its forms in each convention. */
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

/* Axis-aligned scenery hides faults, so one convention is tilted, gravity and all. The last one is
 * only for scenes marked ALSO_FAR. */
static const convention conventions[] = {
    {"metres", FH_UP_Y, 1, {{0, 0, 0}, {0, 0, 0}, 0}},
    {"z_up_centimetres", FH_UP_Z, 100, {{0, 0, 0}, {0, 0, 0}, 0}},
    {"tilted_kilometres", FH_UP_Y, 0.001, {{0, 0, 0}, {0.48, 0.64, 0.6}, 1.1}},
    {"far", FH_UP_Y, 1, {{5000, 5000, 5000}, {0, 0, 0}, 0}},
};

static const char *const form_names[] = {"boxes", "soup", "grid"};

enum { MAX_VARIANTS = COUNT_OF(conventions) * (COUNT_OF(form_names) + 1) };

typedef struct variant {
    char name[120];
    const scene *scene;
    stage stage;
} variant;

static void play_variant(void **state) {
    variant *v = *state;
    begin(&v->stage, "");
    v->scene->play(&v->stage);
}

static int release_variant(void **state) {
    variant *v = *state;
    stage_release(&v->stage);
    return 0;
}

static size_t list_variants(const scene *played, variant *variants) {
    const size_t convention_count = COUNT_OF(conventions) - (played->variants & ALSO_FAR ? 0 : 1);
    size_t count = 0;
    for (size_t f = 0; f < COUNT_OF(form_names); f++) {
        for (size_t c = 0; c < convention_count && (played->variants & (1u << f)); c++) {
            variant *v = &variants[count++];
            snprintf(v->name, sizeof v->name, "%s/%s/%s", played->name, form_names[f],
                     conventions[c].name);
            v->scene = played;
            v->stage.convention = &conventions[c];
            v->stage.form = (form)(1u << f);
        }
    }
    for (size_t c = 0; c < convention_count && (played->variants & BOXES); c++) {
        variant *v = &variants[count++];
        *v = variants[c];
        snprintf(v->name, sizeof v->name, "%s/hulls/%s", played->name, conventions[c].name);
        v->stage.as_hulls = true;
    }
    return count;
}

int run_scenes(const scene *scenes, size_t count, int argc, char **argv) {
    variant *variants = calloc(count * MAX_VARIANTS, sizeof *variants);
    struct CMUnitTest *tests = calloc(count * MAX_VARIANTS, sizeof *tests);
    int failures = 1;
    if (variants && tests) {
        size_t total = 0;
        for (size_t i = 0; i < count; i++)
            total += list_variants(&scenes[i], variants + total);
        for (size_t i = 0; i < total; i++)
            tests[i] = (struct CMUnitTest){variants[i].name, play_variant, NULL, release_variant,
                                           &variants[i]};
        if (argc > 1)
            cmocka_set_test_filter(argv[1]);
        failures = _cmocka_run_group_tests("scenes", tests, total, NULL, NULL);
    }
    free(tests);
    free(variants);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

void stage_release(stage *s) {
    fh_world_destroy(s->world);
    for (size_t i = 0; i < s->mesh_count; i++)
        fh_mesh_destroy(s->meshes[i]);
    builder_free(&s->soup);
    *s = (stage){.convention = s->convention, .form = s->form, .as_hulls = s->as_hulls};
}

void begin(stage *s, const char *label_format, ...) {
    stage_release(s);
    va_list arguments;
    va_start(arguments, label_format);
    vsnprintf(s->label, sizeof s->label, label_format, arguments);
    va_end(arguments);
    s->def = fh_character_default_def();
    s->dt = 1.0 / 60;
    s->world = fh_world_create(&(fh_world_def){.up = s->convention->up}, NULL);
    assert_non_null(s->world);
}
