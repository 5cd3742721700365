/* Movers, vehicles and further characters, for scenes in which the world moves. */
#ifndef TESTS_CHARACTER_STAGE_MOTION_H
#define TESTS_CHARACTER_STAGE_MOTION_H

#include "stage.h"

/* ---- Movers ---------------------------------------------------------------------------------- */

transform shifted(dvec position);
/* The point that the transform takes to the given one. */
dvec untransform_point(transform where, dvec point);
/* A move whose duration need not be the stage's dt. */
void move_prop_in(stage *s, fh_collider prop, transform where, double seconds);
void teleport_prop(stage *s, fh_collider prop, transform where);
/* A level square about the Y axis, which the stage owns: a grid of 9 x 9 samples, or else a soup.
 */
fh_mesh *create_level_mesh(stage *s, double half_width, double height);
/* The same square at y = 0, as a collider of its own. A box is 2 cm thick, below that. */
fh_collider add_sheet(stage *s, double half_width, fh_collider_def def);

/* ---- Vehicles -------------------------------------------------------------------------------- */

enum { VEHICLE_MAX_PARTS = 16 };

/* Colliders that share one pose, which starts at the origin. */
typedef struct vehicle {
    fh_collider parts[VEHICLE_MAX_PARTS];
    size_t part_count;
    dvec position, velocity;
} vehicle;

void add_part(stage *s, vehicle *v, dvec min, dvec max);
/* An open platform with its top at y = 0. */
vehicle add_deck(stage *s, double half_width);
/* A closed room: one mesh in a soup, and six boxes otherwise. */
vehicle add_car(stage *s, dvec min, dvec max);
/* Moves every part on by the velocity. */
void drive(stage *s, vehicle *v, double seconds);
/* Teleports every part. */
void place_vehicle(stage *s, vehicle *v, dvec position);
/* Drives for the stage's dt, then ticks. */
void travel(stage *s, vehicle *v, action what);
void travel_for(stage *s, vehicle *v, action what, double seconds);
/* The feet in the vehicle's frame. */
dvec feet_aboard(const stage *s, const vehicle *v);

/* ---- Characters ------------------------------------------------------------------------------ */

/* Stands, in a scene where colliders will carry or push the character. */
void board(stage *s, dvec feet);
/* A view of the same world with a character of its own, standing. It needs no release. */
stage add_companion(const stage *s, dvec feet);
/* Adds a capsule where the character is, and names it in def.body. */
void add_body(stage *s);
void update_body(stage *s);
void tick_by(stage *s, action what, double seconds);
dvec ground_velocity(const stage *s);

#define expect_close(s, point, wanted, tolerance) \
    expect_below(s, ddistance(point, wanted), tolerance)

#endif
