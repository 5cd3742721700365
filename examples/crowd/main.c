/* Bakes a navigation mesh for a level, walks a crowd over it, and draws the paths. */
#include "command_line.h"
#include "paths_picture.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

/* Detour's crowd numbers up to four grid cells an agent in 16 bits. */
enum { USUAL_COUNT = 500, MAX_COUNT = 16000, SQUARE_METRES_EACH = 3, SECONDS_A_LINE = 10 };

typedef struct request {
    const char *path, *picture_path;
    level_options options;
    uint32_t count, seconds;
    uint64_t seed;
    bool has_centre;
    float x, z, side;
} request;

static command_result parse_arguments(request *asked, int argc, char **argv) {
    const command_option options[] = {
        {"count", "N", "how many characters (500, or fewer on a small level)",
         .counts = {&asked->count}, .least = 1},
        {"seconds", "S", "the most game time to run for (120)", .counts = {&asked->seconds}},
        {"seed", "N", "chooses the starts and goals (1)", .long_count = &asked->seed},
        {"png", "OUT", "where to draw the paths (crowd.png)", .text = &asked->picture_path},
        {"area", "SIDE", "of a larger level, use a square of about this side (150)",
         .numbers = {&asked->side}, .positive = true},
        {"at", "X Z", "the centre of that square (X Y with --z-up)", .given = &asked->has_centre,
         .numbers = {&asked->x, &asked->z}},
        {0}};
    command_line line = {.program = "crowd",
                         .synopsis = "LEVEL [OPTIONS]\n"
                                     "LEVEL is a mesh or a heightmap, in metres after --scale.",
                         .options = options,
                         .level = &asked->options,
                         .files = &asked->path,
                         .min_files = 1,
                         .max_files = 1};
    const command_result result = command_line_parse(&line, argc, argv);
    if (result != COMMAND_RUN || asked->count <= MAX_COUNT)
        return result;
    fprintf(stderr, "crowd: --count can be at most %d\n", MAX_COUNT);
    return COMMAND_REFUSED;
}

static int fail(const char *path, const char *problem) {
    fprintf(stderr, "crowd: %s: %s\n", path, problem);
    return STATUS_FAILED;
}

/* Recast has Y up, so a level with Z up is given a quarter turn about X. */
static fh_vec3 turn_y_up(fh_vec3 v, fh_up up) {
    return up == FH_UP_Z ? (fh_vec3){v.x, v.z, -v.y} : v;
}

static fh_collider_def placement(fh_up up) {
    const float half = sqrtf(0.5f);
    return (fh_collider_def){.pose.rotation = up == FH_UP_Z ? (fh_quat){-half, 0, 0, half}
                                                            : (fh_quat){0, 0, 0, 1}};
}

/* The mean triangle lies where the detail is, such as in a town on a vast plane. */
static fh_vec3 choose_centre(const fh_mesh *mesh, fh_up up, const request *asked) {
    if (asked->has_centre)
        return (fh_vec3){asked->x, 0, up == FH_UP_Z ? -asked->z : asked->z};
    const size_t triangle_count = fh_mesh_describe(mesh).triangle_count;
    double x = 0, z = 0, count = 0;
    for (uint32_t i = 0; i < triangle_count; i++) {
        fh_triangle triangle;
        if (fh_mesh_triangle(mesh, i, &triangle)) {
            x += triangle.a.x + triangle.b.x + triangle.c.x;
            z += turn_y_up(triangle.a, up).z + turn_y_up(triangle.b, up).z +
                 turn_y_up(triangle.c, up).z;
            count += 3;
        }
    }
    return (fh_vec3){(float)(x / fmax(count, 1)), 0, (float)(z / fmax(count, 1))};
}

static bool narrow(float *min, float *max, float centre, float side) {
    if (*max - *min <= side)
        return false;
    *min = fmaxf(*min, fminf(centre - side / 2, *max - side));
    *max = *min + side;
    return true;
}

static fh_aabb choose_area(const fh_mesh *mesh, fh_up up, const request *asked) {
    const fh_aabb bounds = fh_mesh_describe(mesh).bounds;
    const fh_vec3 a = turn_y_up(bounds.min, up), b = turn_y_up(bounds.max, up);
    fh_aabb box = {{a.x, -INFINITY, fminf(a.z, b.z)}, {b.x, INFINITY, fmaxf(a.z, b.z)}};
    const fh_vec3 centre = choose_centre(mesh, up, asked);
    const bool too_wide = narrow(&box.min.x, &box.max.x, centre.x, asked->side);
    if (narrow(&box.min.z, &box.max.z, centre.z, asked->side) || too_wide)
        printf("area: only %.0f x %.0f m of the level; see --area and --at\n",
               box.max.x - box.min.x, box.max.z - box.min.z);
    return box;
}

static int walk(walkers *crowd, paths_picture *picture, const request *asked) {
    if (crowd->count == 0 || crowd->count < asked->count) {
        fprintf(stderr, "crowd: %s: found room for only %u characters\n", asked->path,
                crowd->count);
        return STATUS_FAILED;
    }
    uint32_t seconds = 0;
    while (seconds < asked->seconds && crowd->arrived < crowd->count) {
        if (seconds > 0 && seconds % SECONDS_A_LINE == 0)
            printf("%4u s: %u\n", seconds, crowd->arrived);
        for (int i = 0; i < STEERINGS_A_SECOND; i++) {
            walkers_advance(crowd);
            picture_trace(picture, crowd);
        }
        seconds++;
    }
    printf("arrived: %u of %u in %u s\n", crowd->arrived, crowd->count, seconds);
    if (!picture_finish(picture, crowd, asked->picture_path))
        return fail(asked->picture_path, strerror(errno));
    printf("picture: %s, %d x %d\n", asked->picture_path, picture->width, picture->height);
    return STATUS_DONE;
}

static int populate(fh_world *world, navmesh *mesh, const fh_character_def *def,
                    const request *asked) {
    const float area = navmesh_area(mesh);
    printf("walkable: %.0f square metres in the largest island\n", area);
    const uint32_t count = asked->count
                               ? asked->count
                               : (uint32_t)fminf(ceilf(area / SQUARE_METRES_EACH), USUAL_COUNT);
    walkers crowd = {0};
    paths_picture picture;
    const bool ready = picture_start(&picture, mesh) &&
                       walkers_start(&crowd, world, mesh, def, count, asked->seed);
    const int status = ready ? walk(&crowd, &picture, asked) : fail(asked->path, "out of memory");
    walkers_free(&crowd);
    picture_free(&picture);
    return status;
}

static int nothing_walkable(const request *asked, const fh_character_def *def) {
    fprintf(stderr,
            "crowd: %s: nothing is walkable for a character %g m wide and %g m tall, on slopes of "
            "up to %g degrees; check --scale and --z-up, or a heightmap's --cell and "
            "--height-scale\n",
            asked->path, 2 * def->radius, def->height, def->max_slope_degrees);
    return STATUS_FAILED;
}

static int run(const level *loaded, const request *asked) {
    const fh_character_def def = fh_character_default_def();
    const fh_collider_def placed = placement(loaded->up);
    fh_error error;
    fh_mesh *mesh = level_create_mesh(loaded, &error);
    fh_world *world = mesh ? fh_world_create(NULL, &error) : NULL;
    navmesh *walkable = NULL;
    if (world && fh_world_add_mesh(world, mesh, &placed, &error))
        walkable = navmesh_bake(world, choose_area(mesh, loaded->up, asked), &def, &error);

    int status;
    if (!walkable)
        status = fail(asked->path, error.message);
    else if (navmesh_area(walkable) > 0)
        status = populate(world, walkable, &def, asked);
    else
        status = nothing_walkable(asked, &def);
    navmesh_destroy(walkable);
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
    return status;
}

int main(int argc, char **argv) {
    request asked = {.picture_path = "crowd.png",
                     .options.accepts_baked = true,
                     .seconds = 120,
                     .seed = 1,
                     .side = 150};
    const command_result parsed = parse_arguments(&asked, argc, argv);
    if (parsed != COMMAND_RUN)
        return parsed == COMMAND_HELPED ? STATUS_DONE : STATUS_USAGE;
    if (is_same_file(asked.picture_path, asked.path))
        return fail(asked.path, "the picture would overwrite the level; name another with --png");

    level loaded;
    fh_error error;
    if (!level_load(&loaded, asked.path, &asked.options, &error))
        return fail(asked.path, error.message);
    const char *hint = level_hint(&loaded);
    if (hint)
        printf("hint: %s\n", hint);
    const int status = run(&loaded, &asked);
    level_free(&loaded);
    return status;
}
