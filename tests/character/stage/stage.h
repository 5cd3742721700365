/* A stage holds a world and one character. Scenes are written once, in metres with Y up, and the
 * stage plays them in every convention and with every kind of collider, checking on each tick what
 * must always hold.
 *
 * A test program takes a pattern that selects tests, such as 'stairs/soup*'. With FOOTHOLD_TRACE
 * set in the environment, it prints every tick. */
#ifndef TESTS_CHARACTER_STAGE_H
#define TESTS_CHARACTER_STAGE_H

#include "support/builder.h"
#include "support/check.h"

#include <foothold/foothold.h>

/* Runs the statement after it once for each of a list of numbers. */
/* NOLINTBEGIN(bugprone-macro-parentheses): name is declared. */
#define FOR_EACH(name, ...)                                                      \
    for (double name##_list[] = {__VA_ARGS__}, *name##_next = name##_list, name; \
         name##_next != name##_list + COUNT_OF(name##_list) && (name = *name##_next++, true);)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What scenery is made of. Shapes that a grid cannot hold become boxes. */
typedef enum form { BOXES = 1, SOUP = 2, GRID = 4 } form;

enum {
    SOLIDS = BOXES | SOUP,
    MESHES = SOUP | GRID,
    ALL_FORMS = BOXES | SOUP | GRID,
    ALSO_FAR = 8 /* the scene is also played 5 km up and 5 km out */
};

/* A rotation by angle radians about a unit axis, then a shift. All zero is the identity. */
typedef struct transform {
    dvec position, axis;
    double angle;
} transform;

/* How a scene's metres become the world's coordinates. */
typedef struct convention {
    const char *name;
    fh_up up;
    double units_per_metre;
    transform transform;
} convention;

typedef struct action {
    dvec walk, impulse;
    double jump_speed;
    bool jump_in_air, crouch;
    fh_collider anchor;
    bool floating, drop_through;
} action;

enum { STAGE_MAX_MESHES = 64 };

typedef struct stage {
    const convention *convention;
    form form;
    bool as_hulls; /* each box that has a volume is made as the hull of its corners */
    char label[120];

    /* Settings, which a scene may change. */
    fh_character_def def; /* in metres; spawn and apply_def hand it to the character */
    double dt;
    bool carried;     /* colliders move the character, so it may outrun its walk */
    bool overlapping; /* it may be in overlap, or stuck */

    fh_world *world;
    fh_character character;
    fh_move_report report;

    /* The outcome of the last tick, in metres. */
    dvec feet, moved, momentum, velocity, up;
    double time;

    fh_mesh *meshes[STAGE_MAX_MESHES];
    size_t mesh_count;
    builder soup; /* joins the world, as one mesh, at spawn */
} stage;

/* ---- Running scenes -------------------------------------------------------------------------- */

typedef struct scene {
    const char *name;
    void (*play)(stage *s);
    unsigned variants; /* forms, and ALSO_FAR */
} scene;

#define SCENE(function, variants) ((scene){#function, function, variants})

int run_scenes(const scene *scenes, size_t count, int argc, char **argv);

/* Clears the stage for another case of the scene. A failure prints the label. */
void begin(stage *s, const char *label_format, ...);
void stage_release(stage *s);

/* ---- Between the scene's metres and the world ------------------------------------------------ */

double radians(double degrees);
/* Horizontal, at the given angle from +X toward +Z. */
dvec heading(double degrees, double length);
double horizontal_length(dvec v);
dvec transform_point(transform where, dvec point);
float world_length(const stage *s, double metres);
/* In the world's units and axes, before the convention's transform. */
dvec local_vector(const stage *s, dvec v);
fh_vec3 world_point(const stage *s, dvec point);
fh_vec3 world_vector(const stage *s, dvec v);
fh_pose world_pose(const stage *s, transform where);
dvec scene_point(const stage *s, fh_vec3 point);
dvec scene_vector(const stage *s, fh_vec3 v);
dvec scene_normal(const stage *s, fh_vec3 normal);
/* How far rounding to floats can move the character's position. */
double rounding(const stage *s);

/* ---- Scenery --------------------------------------------------------------------------------- */

typedef double height_function(double x, double z, double parameter);

/* Square, level at y = 0, centred on the origin. */
void add_floor(stage *s, double half_width);
void add_box(stage *s, dvec min, dvec max);
void add_posed_box(stage *s, dvec min, dvec max, transform where);
/* NULL unless the stage makes such a box as a hull. */
fh_mesh *hull_of_box(const stage *s, fh_aabb box);
/* A thin wall that stands on y = 0, from a to b. In a soup it is one sheet; as a box, its bulk lies
 * toward +Z if it runs along +X. */
void add_wall(stage *s, dvec a, dvec b, double height);
void add_quad(stage *s, dvec a, dvec b, dvec c, dvec d);
/* Ground that follows a line in XY, toward +X, and is drawn out along Z. To fit a grid, each x is a
 * multiple of a half. */
void add_profile(stage *s, const dvec *points, size_t count, double half_width);
/* A grid, or else a soup, over the rectangle in XZ from min to max. */
void add_terrain(stage *s, dvec min, dvec max, double cell, height_function *height,
                 double parameter);
/* Steps that rise toward +X from x = 0, and a long landing. */
void add_stairs(stage *s, int count, double rise, double run, double half_width);
fh_collider add_capsule(stage *s, dvec a, dvec b, double radius);
/* A box that is a collider of its own, so that it can move or be filtered. */
fh_collider add_prop(stage *s, dvec min, dvec max, fh_collider_def def);
void move_prop(stage *s, fh_collider prop, transform where);
/* Makes one collider of the triangles added so far. */
void finish_soup(stage *s);

/* ---- The character --------------------------------------------------------------------------- */

fh_character_def world_def(const stage *s);
fh_character_input world_input(const stage *s, action what);
void apply_def(stage *s);
void spawn(stage *s, dvec feet);
/* Spawns and waits until the character stands. */
void stand(stage *s, dvec feet);
/* Where the feet are when the lower sphere rests on a point of a surface. */
dvec resting_on(const stage *s, dvec point, dvec normal);
void teleport(stage *s, dvec feet);
void tick(stage *s, action what);
void move(stage *s, dvec displacement);
int ticks_in(const stage *s, double seconds);
void act_for(stage *s, action what, double seconds);
void walk_for(stage *s, dvec velocity, double seconds);
void idle_for(stage *s, double seconds);
/* Acts, and on each tick must be grounded and move by under 0.1 mm. */
void expect_still_for(stage *s, action what, double seconds);
/* Acts until the character is grounded, and returns the greatest height of its feet. */
double fly(stage *s, action what);
/* Walks until x passes the goal, and returns the time taken over the time on the flat. */
double pace_to(stage *s, double goal, dvec walk, bool keeps_the_ground);
/* Over stairs that rise from x = 0, and back, at a fair pace and without leaving the ground. */
void go_up_and_down(stage *s, double length, double top, dvec walk);
/* Whether the last report holds a contact within a few degrees of the normal. */
bool has_contact(const stage *s, dvec normal);

/* ---- Checks that describe the stage when they fail ------------------------------------------- */

#define expect(s, condition) stage_true(s, condition, CHECK_SITE(#condition))
#define expect_between(s, value, low, high) stage_between(s, value, low, high, CHECK_SITE(#value))
#define expect_below(s, value, high) expect_between(s, value, -HUGE_VAL, high)
#define expect_above(s, value, low) expect_between(s, value, low, HUGE_VAL)
#define expect_near(s, value, wanted, tolerance) \
    expect_between(s, value, (wanted) - (tolerance), (wanted) + (tolerance))
/* Grounded, with the feet from 1 mm under a level floor to 2 mm over the skin. */
#define expect_on_floor(s, height) \
    stage_on_floor(s, height, -0.001, CHECK_SITE("the clearance under the feet"))
/* Grounded, with the feet within 2 mm of the skin. */
#define expect_at_rest(s, height) \
    stage_on_floor(s, height, (s)->def.skin - 0.002, CHECK_SITE("the clearance under the feet"))

void stage_true(const stage *s, bool condition, check_site site);
void stage_between(const stage *s, double value, double low, double high, check_site site);
void stage_on_floor(const stage *s, double height, double least_clearance, check_site site);
/* What holds after any step or move. */
void check_state(const stage *s);
/* What holds for a step that starts and ends grounded, given the momentum before it. */
void check_grounded_step(const stage *s, action what, dvec momentum);
void print_state(const stage *s);

#endif
