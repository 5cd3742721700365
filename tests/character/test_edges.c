/* Edges, ceilings, hills and doors, where a contact must neither add speed nor take it away. */
#include "stage/motion.h"

static const action idle;
static const double gravity = 9.81;

static void run_off_a_cliff(stage *s, double rate, double speed, double degrees, int start) {
    begin(s, "%g Hz, %g m/s, %g degrees, start %d", rate, speed, degrees, start);
    s->dt = 1 / rate;
    add_box(s, dv(-9, -9, -9), dv(0, 0, 9));
    stand(s, dv(-0.1 - speed * s->dt * start / 6, 0.01, 0));
    const action run = {.walk = heading(degrees, speed)};
    while (s->character.grounded)
        tick(s, run);
    for (int i = 1; i <= 5; i++) {
        expect_below(s, -s->velocity.y, gravity * i * s->dt + 0.5);
        expect_below(s, horizontal_length(s->velocity), speed + 0.5);
        tick(s, run);
    }
}

static void run_off_a_cliff_falls_from_rest(stage *s) {
    FOR_EACH(rate, 30, 60, 144) {
        FOR_EACH(speed, 1, 4, 8, 20) {
            FOR_EACH(degrees, 0, 50) {
                for (int start = 0; start < 6; start++) {
                    run_off_a_cliff(s, rate, speed, degrees, start);
                }
            }
        }
    }
}

static void clipping_a_ledge_does_not_fling(stage *s) {
    FOR_EACH(rate, 30, 144) {
        FOR_EACH(height, 2, 10, 25) {
            FOR_EACH(past, 0.1, 0.22, 0.25, 0.29) {
                FOR_EACH(drift, 0, 0.05) {
                    begin(s, "%g Hz, from %g, %g past, drift %g", rate, height, past, drift);
                    s->dt = 1 / rate;
                    add_box(s, dv(-50, -4, -5), dv(50, -3, 5));
                    add_box(s, dv(-5, -3, -2), dv(0, 0, 2));
                    spawn(s, dv(past - drift * sqrt(2 * height / gravity), height, 0));
                    fly(s, (action){.walk = {drift, 0, 0}});
                    idle_for(s, 1);
                    expect_below(s, s->feet.x, 1);
                }
            }
        }
    }
}

/* Sliding along a slope keeps the cosine of the move, and so its square along the level. */
static void ceiling_deflects_a_flier(stage *s) {
    FOR_EACH(degrees, 0.5, 2, 10, 25, 40) {
        FOR_EACH(stride, 0.02, 0.4) {
            FOR_EACH(floats, 0, 1) {
                begin(s, "%g degrees, %g a tick, floating %g", degrees, stride, floats);
                const double angle = radians(degrees);
                add_posed_box(s, dv(-20, 0, -5), dv(20, 1, 5),
                              (transform){{0, 1.5 + 0.311 / cos(angle), 0}, {0, 0, -1}, angle});
                spawn(s, dv(0, 0, 0));
                for (long i = lround(2 / stride); i > 0; i--) {
                    if (floats != 0)
                        tick(s, (action){.walk = {stride / s->dt, 0, 0}, .floating = true});
                    else
                        move(s, dv(stride, 0, 0));
                }
                expect_between(s, s->feet.x, 2 * cos(angle) * cos(angle) - 0.01, 2.001);
                expect_near(s, s->feet.y, -s->feet.x * tan(angle), 0.01);
            }
        }
    }
}

static void flier_slips_under_a_beam(stage *s) {
    FOR_EACH(reach, 0.005, 0.03, 0.08) {
        FOR_EACH(stride, 0.05, 0.5) {
            begin(s, "%g below the crown, %g a move", reach, stride);
            add_box(s, dv(0, 1.8 - reach, -5), dv(0.3, 2.1, 5));
            spawn(s, dv(-1, 0, 0));
            for (long i = lround(3 / stride); i > 0; i--)
                move(s, dv(stride, 0, 0));
            expect_above(s, s->feet.x, 1.7);
            expect_between(s, s->feet.y, -reach - 0.25, -reach);
        }
    }
}

static void jump_runs_on_under_a_sloping_ceiling(stage *s) {
    FOR_EACH(degrees, 2, 10) {
        FOR_EACH(rate, 30, 144) {
            begin(s, "%g degrees, %g Hz", degrees, rate);
            s->dt = 1 / rate;
            add_floor(s, 20);
            add_posed_box(s, dv(-20, 0, -5), dv(3, 1, 5),
                          (transform){{0, 2.6, 0}, {0, 0, -1}, radians(degrees)});
            stand(s, dv(0, 0.01, 0));
            bool bumped = false;
            for (int i = 0; i < ticks_in(s, 0.4); i++) {
                tick(s, (action){.walk = {6, 0, 0}, .jump_speed = i == 0 ? 5 : 0});
                bumped |= s->character.hit_ceiling;
                expect_above(s, s->velocity.x, 4.8);
            }
            expect(s, bumped);
        }
    }
}

static void add_hill(stage *s, double degrees) {
    const double rise = tan(radians(degrees));
    const dvec line[] = {{-2, -2 * rise, 0}, {20, 20 * rise, 0}};
    add_profile(s, line, COUNT_OF(line), 1);
}

static void uphill_jump_leaves_the_ground(stage *s) {
    FOR_EACH(rate, 30, 144) {
        FOR_EACH(degrees, 10, 30, 40, 44) {
            FOR_EACH(speed, 3, 7, 12) {
                begin(s, "%g Hz, %g degrees, %g m/s", rate, degrees, speed);
                s->dt = 1 / rate;
                add_hill(s, degrees);
                stand(s, dv(0, 0.2, 0));
                const action run = {.walk = {speed, 0, 0}};
                act_for(s, run, 0.1);
                const double rise = tan(radians(degrees)), standing = s->feet.y - rise * s->feet.x;
                tick(s, (action){.walk = run.walk, .jump_speed = 5});
                double gap = 0;
                while (!s->character.grounded) {
                    gap = fmax(gap, s->feet.y - rise * s->feet.x - standing);
                    tick(s, run);
                    expect_below(s, s->time, 1.3);
                }
                /* On the flat the gap is 1.27. */
                expect_between(s, gap, 0.1, 1.3);
            }
        }
    }
}

static void lift_weaker_than_gravity_keeps_the_ground(stage *s) {
    FOR_EACH(rate, 30, 60, 144) {
        FOR_EACH(degrees, 0, 30) {
            FOR_EACH(lift, 4, 7, 9.7) {
                begin(s, "%g Hz, %g degrees, %g m/s^2", rate, degrees, lift);
                s->dt = 1 / rate;
                add_hill(s, degrees);
                stand(s, dv(0, 0.2, 0));
                const dvec draught = {0, lift * s->dt, 0};
                expect_still_for(s, (action){.impulse = draught}, 0.3);
                for (int i = 0; i < 20; i++) {
                    tick(s, (action){.walk = {i < 10 ? 2 : -2, 0, 0}, .impulse = draught});
                    expect(s, s->character.grounded);
                }
                const double start = s->feet.y;
                act_for(s, (action){.impulse = {0, 12 * s->dt, 0}}, 0.5);
                expect_above(s, s->feet.y - start, 0.2);
            }
        }
    }
}

static void up_from_the_ground_does_not_rock_on_a_crest(stage *s) {
    FOR_EACH(degrees, 5, 20, 35) {
        FOR_EACH(x, 0, 0.03, -0.1) {
            begin(s, "%g degrees, %g from the crest", degrees, x);
            const double drop = -3 * tan(radians(degrees));
            const dvec line[] = {{-3, drop, 0}, {0, 0, 0}, {3, drop, 0}};
            add_profile(s, line, COUNT_OF(line), 1);
            stand(s, dv(x, 0.05, 0));
            for (int i = 0; i < 60; i++) {
                const dvec up = s->up, normal = scene_normal(s, s->character.ground.normal);
                s->def.gravity = narrow(dscale(normal, -gravity));
                apply_def(s);
                tick(s, idle);
                expect(s, s->character.grounded);
                if (i >= 30)
                    expect_below(s, ddistance(up, s->up) + dlength(s->moved), 1e-3);
            }
        }
    }
}

/* A kerb's face, a spike on it, and a ledge at the side. */
static void kerb_with_spike(stage *s) {
    const dvec corners[] = {{-8.8, 8.6, 3},       {-8.8, 8.8, 3},   {-8, 8.8, 3},
                            {-8.225, 8.8, 3.075}, {-8.2, 9, 3.025}, {-8.225, 8.8, 3.05},
                            {-8.6, 9.4, 4.8},     {-9, 9.4, 1.6},   {-8.6, 9.4, 1.6}};
    for (size_t i = 0; i < COUNT_OF(corners); i += 3)
        builder_triangle(&s->soup, world_point(s, corners[i]), world_point(s, corners[i + 1]),
                         world_point(s, corners[i + 2]));
    spawn(s, dv(-8.29, 8.7337, 2.7303));
    const action walk = {.walk = {-3.5, 0, 1.4}};
    act_for(s, walk, 5);
    const bool grounded = s->character.grounded;
    for (int i = 0; i < 120; i++) {
        tick(s, walk);
        expect(s, s->character.grounded == grounded);
    }
}

static void corners_come_to_rest(stage *s) {
    FOR_EACH(opening, 20, 60, 90, 130) {
        FOR_EACH(lean, -20, 0, 30) {
            FOR_EACH(speed, 2, 12) {
                begin(s, "%g degrees wide, leaning by %g, %g m/s", opening, lean, speed);
                add_floor(s, 20);
                const dvec apex = {0, 0, 0}, top = {3 * tan(radians(lean)), 3, 0};
                FOR_EACH(side, -1, 1) {
                    const dvec end = heading(180 + side * opening / 2, 8);
                    add_quad(s, apex, end, dadd(end, top), top);
                }
                stand(s, dv(-3, 0.01, 0));
                const action walk = {.walk = heading(5, speed)};
                act_for(s, walk, 4 / speed);
                expect_still_for(s, walk, 0.2);
            }
        }
    }
}

static void close_doors(stage *s, double thickness, double off_middle) {
    add_floor(s, 9);
    const dvec min = {0, 0, -thickness / 2}, max = {1, 2.2, thickness / 2};
    const fh_collider left = add_prop(s, min, max, (fh_collider_def){0});
    const fh_collider right = add_prop(s, min, max, (fh_collider_def){0});
    teleport_prop(s, left, shifted(dv(-1.5, 0, 0)));
    teleport_prop(s, right, shifted(dv(0.5, 0, 0)));
    board(s, dv(0.1, 0.01, off_middle));
    s->overlapping = true;
    for (int i = 1; i <= 40; i++) {
        const double open = fmax(0, 0.5 - i * s->dt);
        move_prop(s, left, shifted(dv(-1 - open, 0, 0)));
        move_prop(s, right, shifted(dv(open, 0, 0)));
        tick(s, idle);
    }
}

static void caught_in_doors_walks_out(stage *s) {
    FOR_EACH(thickness, 0.02, 0.06, 0.3) {
        FOR_EACH(off_middle, 0.005, -0.009) {
            FOR_EACH(speed, 0.7, 6) {
                begin(s, "%g thick, %g off the middle, %g m/s", thickness, off_middle, speed);
                close_doors(s, thickness, off_middle);
                walk_for(s, dv(0, 0, copysign(speed, off_middle)), 1);
                expect(s, !s->character.stuck);
                expect_above(s, fabs(s->feet.z), thickness / 2 + s->def.radius);
                expect_on_floor(s, 0);
            }
        }
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(run_off_a_cliff_falls_from_rest, SOLIDS),
        SCENE(clipping_a_ledge_does_not_fling, SOLIDS),
        SCENE(ceiling_deflects_a_flier, SOLIDS),
        SCENE(flier_slips_under_a_beam, SOLIDS),
        SCENE(jump_runs_on_under_a_sloping_ceiling, SOLIDS),
        SCENE(uphill_jump_leaves_the_ground, ALL_FORMS),
        SCENE(lift_weaker_than_gravity_keeps_the_ground, ALL_FORMS),
        SCENE(up_from_the_ground_does_not_rock_on_a_crest, ALL_FORMS),
        SCENE(kerb_with_spike, SOUP),
        SCENE(corners_come_to_rest, SOUP),
        SCENE(caught_in_doors_walks_out, SOLIDS),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
