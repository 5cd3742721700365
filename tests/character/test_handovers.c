/* Riders whose hold on their vehicle passes from one mechanism to another. */
#include "stage/motion.h"

static const action idle = {0};

static void move_by_nothing(stage *s) {
    expect(s, fh_character_move(&s->character, s->world, (fh_vec3){0, 0, 0}, NULL));
}

static void move_and_step_in_one_tick(stage *s) {
    FOR_EACH(moves_first, 0, 1) {
        begin(s, "moves first %g", moves_first);
        vehicle deck = add_deck(s, 20);
        board(s, dv(0, 0.01, 0));
        s->overlapping = true;
        deck.velocity = dv(10, 0, 0);
        for (int i = 0; i < 100; i++) {
            drive(s, &deck, s->dt);
            if (moves_first > 0)
                move_by_nothing(s);
            tick(s, (action){.jump_speed = i == 10 ? 5 : 0});
            if (moves_first == 0)
                move_by_nothing(s);
        }
        expect_close(s, feet_aboard(s, &deck), dv(0, 0.01, 0), 0.01);
        expect_close(s, ground_velocity(s), deck.velocity, 0.1);
    }
}

static void letting_go_of_a_sensor_keeps_the_vehicle(stage *s) {
    vehicle car = add_deck(s, 6);
    const fh_collider ladder =
        add_prop(s, dv(0.3, 0, -1), dv(0.4, 9, 1), (fh_collider_def){.sensor = true});
    car.parts[car.part_count++] = ladder;
    board(s, dv(0, 0.01, 0));
    travel_for(s, &car, (action){.walk = {0, 3, 0}, .anchor = ladder, .floating = true}, 1);
    travel_for(s, &car, idle, 0.1);
    place_vehicle(s, &car, dv(30, 0, 0));
    travel_for(s, &car, idle, 1);
    expect_close(s, feet_aboard(s, &car), dv(0, 0.01, 0), 0.01);
}

static void teleport_in_a_jump_between_cars(stage *s) {
    vehicle train = {0};
    add_part(s, &train, dv(-5, -1, -5), dv(0, 0, 5));
    add_part(s, &train, dv(2, -1, -5), dv(9, 0, 5));
    board(s, dv(-0.5, 0.01, 0));
    const action run = {.walk = {4, 0, 0}};
    tick(s, (action){.walk = run.walk, .jump_speed = 5});
    act_for(s, run, 1 / 3.0 - s->dt);
    place_vehicle(s, &train, dv(100, 0, 0));
    act_for(s, run, 1);
    expect_close(s, feet_aboard(s, &train), dv(-0.5 + 4 * 4 / 3.0, 0.01, 0), 0.01);
}

static void tile_swapped_up_to_the_head_over_a_floor(stage *s) {
    const fh_collider tile = add_sheet(s, 9, (fh_collider_def){0});
    add_prop(s, dv(-9, -1, -9), dv(9, -0.2, 9), (fh_collider_def){0});
    board(s, dv(0.3, 0.01, 0.2));
    expect(s, fh_world_remove(s->world, tile));
    teleport_prop(s, add_sheet(s, 9, (fh_collider_def){0}), shifted(dv(0, 1.6, 0)));
    idle_for(s, 0.5);
    expect_on_floor(s, 1.6);
}

/* The deck has no id, so the save cannot name it. */
static void rider_loaded_without_its_carrier_stays(stage *s) {
    vehicle deck = add_deck(s, 20);
    board(s, dv(0, 0.01, 0));
    deck.velocity = dv(10, 0, 0);
    travel_for(s, &deck, idle, 0.5);
    unsigned char bytes[256];
    const size_t size = fh_character_save(&s->character, s->world, bytes, sizeof bytes);
    expect(s, fh_character_load(&s->character, s->world, bytes, size, NULL));
    idle_for(s, 1);
    expect_close(s, feet_aboard(s, &deck), dv(0, 0.01, 0), 0.01);
}

int main(int argc, char **argv) {
    const scene scenes[] = {
        SCENE(move_and_step_in_one_tick, BOXES),
        SCENE(letting_go_of_a_sensor_keeps_the_vehicle, BOXES),
        SCENE(teleport_in_a_jump_between_cars, SOLIDS),
        SCENE(rider_loaded_without_its_carrier_stays, BOXES),
        SCENE(tile_swapped_up_to_the_head_over_a_floor, MESHES),
    };
    return run_scenes(scenes, COUNT_OF(scenes), argc, argv);
}
