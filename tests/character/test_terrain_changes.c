/* Ground whose shape is edited or replaced under a character. */
#include "stage/motion.h"

static const action idle;

static void level_grid(stage *s, fh_mesh *grid, double height) {
    float heights[9 * 9];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = world_length(s, height);
    expect(s, fh_mesh_set_heights(grid, 0, 0, 9, 9, heights, NULL));
}

static fh_collider add_tile(stage *s, const fh_mesh *mesh) {
    const fh_collider_def def = {.pose = world_pose(s, shifted(dv(0, 0, 0)))};
    const fh_collider tile = fh_world_add_mesh(s->world, mesh, &def, NULL);
    expect(s, tile != 0);
    return tile;
}

typedef enum change { EDITED, MESH_SET, TILE_REPLACED, TILE_DISABLED } change;

static void raise_tile(stage *s, fh_collider tile, change how, double height) {
    if (how == EDITED) {
        level_grid(s, s->meshes[0], height);
        return;
    }
    const fh_mesh *raised = create_level_mesh(s, 16, height);
    if (how == MESH_SET) {
        expect(s, fh_world_set_mesh(s->world, tile, raised));
        return;
    }
    expect(s, how == TILE_REPLACED ? fh_world_remove(s->world, tile)
                                   : fh_world_set_enabled(s->world, tile, false));
    add_tile(s, raised);
}

/* The surface comes up to some depth over the feet, and the crown stays above it. */
static void expect_lifted(stage *s, change how, action what, double depth) {
    const fh_collider tile = add_sheet(s, 16, (fh_collider_def){0});
    board(s, dv(1.3, 0.01, 2.1));
    act_for(s, what, 3 * s->dt);
    const double height = s->feet.y + depth, before = s->feet.y;
    raise_tile(s, tile, how, height);
    s->overlapping = true;
    for (int i = 0; i < 45; i++) {
        tick(s, (action){.walk = what.walk, .crouch = what.crouch});
        expect_above(s, s->feet.y, before - 0.01);
        expect_below(s, s->momentum.y, what.jump_speed + 0.01);
    }
    expect_at_rest(s, height);
    expect_below(s, horizontal_length(dsub(s->feet, dmove(dv(1.3, 0, 2.1), what.walk, s->time))),
                 0.06);
}

static void terrain_comes_up(stage *s) {
    const action actions[] = {idle, {.walk = {4, 0, 1}}, {.jump_speed = 3}, {.crouch = true}};
    for (int how = s->form == GRID ? EDITED : MESH_SET; how <= TILE_DISABLED; how++) {
        for (size_t a = 0; a < COUNT_OF(actions); a++) {
            FOR_EACH(share, 0.1, 0.55, 0.8, 0.95) {
                begin(s, "change %d, action %zu, to %g of the height", how, a, share);
                expect_lifted(s, (change)how, actions[a], share * (actions[a].crouch ? 1 : 1.8));
            }
        }
    }
}

static void terrain_comes_up_through_a_faller(stage *s) {
    FOR_EACH(speed, 1, 40) {
        FOR_EACH(depth, 0.4, 1.4) {
            begin(s, "falling at %g m/s, %g deep", speed, depth);
            add_sheet(s, 16, (fh_collider_def){0});
            spawn(s, dv(1.3, 30, 2.1));
            tick(s, (action){.impulse = {0, -speed, 0}});
            const double height = s->feet.y + depth;
            level_grid(s, s->meshes[0], height);
            s->overlapping = true;
            idle_for(s, 0.2);
            expect_at_rest(s, height);
        }
    }
}

static void terrain_goes_down(stage *s) {
    for (int how = s->form == GRID ? EDITED : MESH_SET; how <= TILE_DISABLED; how++) {
        FOR_EACH(height, -0.1, -3, -60) {
            begin(s, "change %d, to %g", how, height);
            const fh_collider tile = add_sheet(s, 16, (fh_collider_def){0});
            stand(s, dv(1.3, 0.01, 2.1));
            raise_tile(s, tile, (change)how, height);
            fly(s, idle);
            expect_close(s, s->feet, dv(1.3, height + 0.01, 2.1), 0.003);
        }
    }
}

static void walking_into_a_crater(stage *s) {
    add_sheet(s, 16, (fh_collider_def){0});
    stand(s, dv(-12, 0.01, 0.5));
    float heights[9];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = world_length(s, -3);
    expect(s, fh_mesh_set_heights(s->meshes[0], 3, 3, 3, 3, heights, NULL));
    pace_to(s, 0, dv(3, 0, 0), true);
    expect_on_floor(s, -3);
}

static void every_world_sees_an_edit(stage *s) {
    add_sheet(s, 16, (fh_collider_def){0});
    stage other = {.convention = s->convention, .form = s->form};
    begin(&other, "the other world");
    add_tile(&other, s->meshes[0]);
    stand(s, dv(0, 0.01, 0));
    stand(&other, dv(0, 0.01, 0));
    level_grid(s, s->meshes[0], -20);
    fly(s, idle);
    fly(&other, idle);
    expect_on_floor(s, -20);
    expect_on_floor(&other, -20);
    stage_release(&other);
}

static void collider_keeps_its_mesh(stage *s) {
    const fh_collider tile = add_sheet(s, 16, (fh_collider_def){0});
    fh_mesh_destroy(s->meshes[--s->mesh_count]);
    stand(s, dv(0, 0.01, 0));
    raise_tile(s, tile, MESH_SET, 0.1);
    fh_mesh_destroy(s->meshes[--s->mesh_count]);
    s->overlapping = true;
    walk_for(s, dv(3, 0, 0), 1);
    expect_close(s, s->feet, dv(3, 0.11, 0), 0.003);
}

static void reshape_deck(stage *s, fh_collider deck, double height) {
    if (s->form != BOXES) {
        raise_tile(s, deck, s->form == GRID ? EDITED : MESH_SET, height);
        return;
    }
    const fh_vec3 corners[] = {narrow(local_vector(s, dv(-9, height - 0.02, -9))),
                               narrow(local_vector(s, dv(9, height, 9)))};
    const fh_aabb box = fh_aabb_of_points(corners, COUNT_OF(corners), 0);
    fh_mesh *hull = hull_of_box(s, box);
    expect(s,
           hull ? fh_world_set_mesh(s->world, deck, hull) : fh_world_set_box(s->world, deck, box));
    fh_mesh_destroy(hull);
}

static void riders_stay_on_a_new_shape(stage *s) {
    FOR_EACH(height, 0, 0.2, 1, -0.2, -2) {
        begin(s, "to %g", height);
        vehicle deck = add_deck(s, 16);
        board(s, dv(1.3, 0.01, 2.1));
        deck.velocity = dv(40, 3, 0);
        travel_for(s, &deck, idle, 0.1);
        drive(s, &deck, s->dt);
        reshape_deck(s, deck.parts[0], height);
        s->overlapping = true;
        tick(s, idle);
        travel_for(s, &deck, idle, 1);
        expect_close(s, feet_aboard(s, &deck), dv(1.3, height + 0.01, 2.1), 0.005);
    }
}

/* Before the edit the grid is level. After it, it is a plane through a point over the feet. */
static void slope_comes_up(stage *s) {
    FOR_EACH(degrees, 20, 40, 60) {
        FOR_EACH(height, 0.5, 1.1, 1.6) {
            FOR_EACH(jump_speed, 0, 2) {
                begin(s, "%g degrees, %g high, jump at %g", degrees, height, jump_speed);
                add_sheet(s, 16, (fh_collider_def){0});
                stand(s, dv(0, 0.01, 1));
                tick(s, (action){.jump_speed = jump_speed});
                const double slope = tan(radians(degrees));
                float heights[9 * 9];
                for (int i = 0; i < 9 * 9; i++)
                    heights[i] = world_length(s, height + slope * 4 * (i % 9 - 4));
                expect(s, fh_mesh_set_heights(s->meshes[0], 0, 0, 9, 9, heights, NULL));
                s->overlapping = true;
                idle_for(s, 0.6);
                expect_above(s, s->feet.y, height + slope * s->feet.x);
            }
        }
    }
}

static void terrain_rises_on_every_tick(stage *s) {
    FOR_EACH(rise, 0.003, 0.3, 1.6) {
        begin(s, "%g a tick", rise);
        add_sheet(s, 16, (fh_collider_def){0});
        board(s, dv(1.3, 0.01, 2.1));
        s->overlapping = true;
        for (int i = 1; i <= 30; i++) {
            level_grid(s, s->meshes[0], i * rise);
            tick(s, (action){.walk = {2, 0, 0}});
            expect_on_floor(s, i * rise);
        }
        expect_below(s, dlength(s->momentum), 1e-3);
    }
}

/* The finer tile is added a tick before the coarse one is removed. */
static void tiles_overlap_for_a_tick(stage *s) {
    FOR_EACH(height, 0.2, 0.7, 1, 1.4, 1.7) {
        begin(s, "%g higher", height);
        const fh_collider coarse = add_sheet(s, 16, (fh_collider_def){0});
        board(s, dv(1.3, 0.01, 2.1));
        s->overlapping = true;
        add_tile(s, create_level_mesh(s, 16, height));
        tick(s, idle);
        expect(s, fh_world_remove(s->world, coarse));
        idle_for(s, 0.5);
        expect_at_rest(s, height);
    }
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(terrain_comes_up, MESHES),
        SCENE(terrain_comes_up_through_a_faller, GRID),
        SCENE(terrain_goes_down, MESHES),
        SCENE(walking_into_a_crater, GRID),
        SCENE(every_world_sees_an_edit, GRID),
        SCENE(collider_keeps_its_mesh, MESHES),
        SCENE(riders_stay_on_a_new_shape, ALL_FORMS),
        SCENE(slope_comes_up, GRID),
        SCENE(terrain_rises_on_every_tick, GRID),
        SCENE(tiles_overlap_for_a_tick, GRID),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
