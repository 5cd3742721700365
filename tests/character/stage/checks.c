/* Checks for scenes, and the rules that hold on every tick of every scene. */
#include "stage.h"

static const double deepest_overlap = 0.002;
static const double distance_tolerance = 0.001;
static const double unit_tolerance = 1e-4;

void print_state(const stage *s) {
    const fh_character *c = &s->character;
    print_error("[%s] %.4f s: feet %.5f %.5f %.5f, moved %.5f %.5f %.5f, momentum %.3f %.3f %.3f,"
                " %u contacts%s%s%s%s%s%s\n",
                s->label, s->time, s->feet.x, s->feet.y, s->feet.z, s->moved.x, s->moved.y,
                s->moved.z, s->momentum.x, s->momentum.y, s->momentum.z,
                (unsigned)s->report.contact_count, c->grounded ? ", grounded" : "",
                c->sliding ? ", sliding" : "", c->hit_wall ? ", wall" : "",
                c->hit_ceiling ? ", ceiling" : "", c->crouched ? ", crouched" : "",
                c->stuck ? ", stuck" : "");
}

void stage_true(const stage *s, bool condition, check_site site) {
    if (condition)
        return;
    print_state(s);
    fail_msg("%s:%d: expected %s", site.file, site.line, site.text);
}

void stage_between(const stage *s, double value, double low, double high, check_site site) {
    if (value >= low && value <= high)
        return;
    print_state(s);
    fail_msg("%s:%d: %s is %.7g, not from %.7g to %.7g", site.file, site.line, site.text, value,
             low, high);
}

void stage_on_floor(const stage *s, double height, double least_clearance, check_site site) {
    stage_true(s, s->character.grounded, (check_site){"grounded", site.file, site.line});
    stage_between(s, s->feet.y - height, least_clearance, s->def.skin + 0.002, site);
}

static void check_report(const stage *s) {
    expect(s, s->report.contact_count <= FH_MAX_CONTACTS);
    expect(s, isfinite(s->report.stepped));
    for (uint32_t i = 0; i < s->report.contact_count; i++) {
        const fh_contact *contact = &s->report.contacts[i];
        expect_near(s, dlength(widen(contact->normal)), 1, unit_tolerance);
        expect(s, isfinite(dlength(widen(contact->point))));
        expect_between(s, contact->depth, 0, FLT_MAX);
        expect(s, contact->collider != 0 && contact->collider != s->def.body);
    }
}

static void check_ground(const stage *s) {
    const fh_hit *ground = &s->character.ground;
    expect_near(s, dlength(widen(ground->normal)), 1, unit_tolerance);
    expect_near(s, dlength(widen(ground->face_normal)), 1, unit_tolerance);
    expect(s, ground->collider != 0);
}

static void check_clear(const stage *s) {
    fh_filter filter = s->def.filter;
    if (s->def.body)
        filter.skip = s->def.body;
    fh_contact deepest = {0};
    fh_world_overlap_capsule(s->world, fh_character_capsule(&s->character), &filter, &deepest, 1);
    expect_below(s, deepest.depth / s->convention->units_per_metre, deepest_overlap);
    expect(s, !s->character.stuck);
}

void check_state(const stage *s) {
    expect(s, isfinite(dlength(s->feet)));
    expect(s, isfinite(dlength(s->momentum)));
    expect(s, isfinite(dlength(s->velocity)));
    expect(s, isfinite(dlength(widen(s->character.ground_velocity))));
    expect_near(s, dlength(s->up), 1, unit_tolerance);
    check_report(s);
    if (s->character.grounded || s->character.sliding)
        check_ground(s);
    if (!s->overlapping)
        check_clear(s);
}

static double length_across(dvec v, dvec up) {
    return dlength(dcross(v, up));
}

/* Braking may come before the move or after it, so either momentum is allowed. */
void check_grounded_step(const stage *s, action what, dvec momentum) {
    const dvec pushed = dadd(momentum, what.impulse);
    const dvec braked = dscale(pushed, 1 / (1 + s->def.braking * s->dt));
    const double speed = fmax(length_across(dadd(what.walk, pushed), s->up),
                              length_across(dadd(what.walk, braked), s->up));
    expect_below(s, length_across(s->moved, s->up), speed * s->dt + distance_tolerance);
    expect_below(s, length_across(s->momentum, s->up), dlength(pushed) + 1e-4);
}
