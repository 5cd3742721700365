/* Stairs, walls and ledges carved in a height grid, where no face is quite upright. */
#include "stage/stage.h"

/* Risers are one cell wide, and start at multiples of 0.3. */
static double ten_steps(double x, double z, double rise) {
    (void)z;
    return rise * fmin(fmax(ceil(x / 0.3 - 1e-6), 0), 10);
}

static double bank(double x, double z, double height) {
    (void)z;
    return x > 1e-6 ? height : 0;
}

static void carved_stairs(stage *s) {
    /* Speed, tick rate and heading. */
    const double gaits[][3] = {{5, 60, 0}, {0.5, 30, 0}, {5, 30, 0}, {5, 144, 45}};
    FOR_EACH(cell, 0.05, 0.1) {
        begin(s, "cells of %g", cell);
        add_terrain(s, dv(-1.2, 0, -1), dv(4.2, 0, 10), cell, ten_steps, 0.3);
        for (size_t g = 0; g < COUNT_OF(gaits); g++) {
            s->dt = 1 / gaits[g][1];
            go_up_and_down(s, 3, 3, heading(gaits[g][2], gaits[g][0]));
        }
    }
}

static void carved_step_limit(stage *s) {
    const double heights[] = {0.44, 0.48, 0.8};
    for (size_t h = 0; h < COUNT_OF(heights); h++) {
        FOR_EACH(cell, 0.05, 0.1, 0.2) {
            begin(s, "%g high, cells of %g", heights[h], cell);
            s->def.radius = s->def.step_height = 0.45f;
            add_terrain(s, dv(-2, 0, -1), dv(3, 0, 2), cell, bank, heights[h]);
            stand(s, dv(-1, 0.01, 0));
            walk_for(s, dv(3, 0, 1), 1);
            expect_on_floor(s, h == 0 ? heights[h] : 0);
        }
    }
}

static void carved_wall_slide(stage *s) {
    FOR_EACH(height, 0.4, 2) {
        begin(s, "%g high", height);
        add_terrain(s, dv(-1, 0, -1), dv(1, 0, 11), 0.1, bank, height);
        stand(s, dv(-0.35, 0.01, 0));
        for (int i = ticks_in(s, 2); i > 0; i--) {
            tick(s, (action){.walk = heading(80, 5)});
            expect_on_floor(s, 0);
        }
        expect_near(s, s->feet.z, 9.848, 0.02);
    }
}

static void carved_ledge(stage *s) {
    add_terrain(s, dv(-4, 0, -1), dv(2, 0, 1), 0.1, bank, 2);
    stand(s, dv(0.11, 2.01, 0));
    expect_still_for(s, (action){0}, 1);
    while (s->character.grounded) {
        expect_above(s, s->feet.x, 0.1 - 0.315);
        expect_below(s, s->time, 5);
        tick(s, (action){.walk = {-0.2, 0, 0}});
    }
    fly(s, (action){.walk = {-0.2, 0, 0}});
    expect_on_floor(s, 0);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(carved_stairs, GRID | ALSO_FAR),
        SCENE(carved_step_limit, GRID),
        SCENE(carved_wall_slide, GRID),
        SCENE(carved_ledge, GRID),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
