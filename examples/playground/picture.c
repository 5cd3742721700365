#include "picture.h"

static const colour player_paint = {1, 0.62f, 0.12f, 1}, stuck_paint = {0.95f, 0.1f, 0.1f, 1};
static const colour visor_paint = {0.12f, 0.15f, 0.2f, 1};
static const colour contact_paint = {0.95f, 0.15f, 0.45f, 1}, normal_paint = {0.1f, 0.95f, 0.3f, 1};
static const colour crowd_paints[] = {{0.55f, 0.5f, 0.85f, 1},
                                      {0.25f, 0.68f, 0.68f, 1},
                                      {0.88f, 0.55f, 0.65f, 1},
                                      {0.9f, 0.9f, 0.92f, 1}};

/* An actor and a pin are two solids each. */
enum { MAX_SOLIDS = MAX_PROPS + 2 * (MAX_CROWD + 1) + 2 * (FH_MAX_CONTACTS + 1) };

typedef struct picture {
    const shapes *shapes;
    float share;
    solid solids[MAX_SOLIDS];
    size_t count;
} picture;

static void add_capsule(picture *list, fh_vec3 a, fh_vec3 b, float radius, colour paint) {
    list->solids[list->count++] = capsule_solid(list->shapes, (fh_capsule){a, b, radius}, paint);
}

/* From where the last tick left the actor to where it is drawn. */
static fh_vec3 lag_of(const picture *list, const actor *shown) {
    return towards(shown->character.position, actor_position(shown, list->share));
}

static void add_actor(picture *list, const actor *shown, colour paint) {
    const fh_capsule body = fh_character_capsule(&shown->character);
    const fh_vec3 lag = lag_of(list, shown), head = offset(body.b, lag, 1);
    const fh_vec3 face = offset(head, facing(shown->yaw), 0.6f * body.radius);
    const fh_vec3 left = scaled(facing(shown->yaw + TURN / 4), 0.25f * body.radius);
    add_capsule(list, offset(face, left, -1), offset(face, left, 1), 0.45f * body.radius,
                visor_paint);
    add_capsule(list, offset(body.a, lag, 1), head, body.radius, paint);
}

static void add_pin(picture *list, fh_vec3 foot, fh_vec3 reach, float radius, colour paint) {
    add_capsule(list, foot, foot, 3 * radius, paint);
    add_capsule(list, foot, offset(foot, reach, 1), radius, paint);
    list->solids[list->count - 2].on_top = list->solids[list->count - 1].on_top = true;
}

static void add_contacts(picture *list, const actor *player) {
    const fh_character *c = &player->character;
    const fh_vec3 lag = lag_of(list, player);
    for (uint32_t i = 0; i < player->report.contact_count; i++) {
        const fh_contact *contact = &player->report.contacts[i];
        add_pin(list, offset(contact->point, lag, 1), scaled(contact->normal, 0.25f), 0.018f,
                contact_paint);
    }
    if (c->grounded || c->sliding)
        add_pin(list, offset(c->ground.point, lag, 1), scaled(c->ground.normal, 0.8f), 0.012f,
                normal_paint);
}

static void add_props(picture *list, const game *state, const model *models) {
    const double time = ((double)state->ticks - 1 + list->share) * TICK_SECONDS;
    for (size_t i = 0; i < state->scene.prop_count; i++) {
        const prop *shown = &state->scene.props[i];
        list->solids[list->count++] =
            (solid){models[i], {1, 1, 1}, .pose = prop_pose(shown, time), .colour = shown->colour};
    }
}

void draw_game(const renderer *with, const viewport *port, const game *state,
               const model *prop_models, float share) {
    picture list = {.shapes = &with->shapes, .share = share};
    add_props(&list, state, prop_models);
    for (size_t i = 0; i < state->crowd_count; i++)
        add_actor(&list, &state->crowd[i], crowd_paints[i % COUNT_OF(crowd_paints)]);
    /* Close up, the body would fill the view. */
    const actor *player = &state->player;
    if (port->camera->boom > 3 * player->character.def.radius)
        add_actor(&list, player, player->character.stuck ? stuck_paint : player_paint);

    add_contacts(&list, player);
    render(with, port, list.solids, list.count);
}
