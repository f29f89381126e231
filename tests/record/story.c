#include "story.h"
#include <string.h>

static const char *const words[] = {NULL, "wall", "100% \"café\" ##1", "two\nlines"};
static const uint64_t ignored[] = {3, 1, 1000000};
static const carom_vec corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
static const carom_frame_param params[] = {
    {"jump", CAROM_PARAM_NUMBER, 4.5, 4, -INFINITY, 10, true, NULL},
    {"mode", CAROM_PARAM_TEXT, .text = "hard"}};

void story_begin(story *tale, uint64_t seed, size_t statics) {
    *tale = (story){.rng = test_rng_from(seed), .next_id = 1, .statics = statics};
    test_shapes_of_every_kind(tale->shapes);
    assert_ok(carom_look_create(carom_points_from(corners, 4), (uint32_t[]){0, 1, 2, 0, 2, 3},
                                (carom_rgba[]){{255, 0, 9, 255}, {0}}, 2, &tale->look, NULL));
    for (size_t i = 0; i < 4; i++)
        tale->contacts[i] = (carom_frame_contact){i + 1, test_vec(&tale->rng, 9),
                                                  .normal = test_direction(&tale->rng)};
    tale->frame.tick_rate = 60;
}

void story_end(story *tale) {
    for (size_t i = 0; i < TEST_SHAPE_KINDS; i++) carom_shape_release(tale->shapes[i]);
    carom_look_release(tale->look);
}

static uint32_t below(story *tale, uint32_t count) {
    return test_below(&tale->rng, count);
}

static bool chance(story *tale, double share) {
    return test_between(&tale->rng, 0, 1) < share;
}

static carom_vec any_vec(story *tale) {
    return below(tale, 3) ? test_vec(&tale->rng, 100) : CAROM_VEC_ZERO;
}

static const char *any_word(story *tale) {
    return words[below(tale, 4)];
}

static void edit(story *tale, carom_frame_actor *actor) {
    actor->shape = below(tale, 9) ? tale->shapes[below(tale, TEST_SHAPE_KINDS)] : NULL;
    actor->look = below(tale, 3) ? NULL : tale->look;
    actor->name = any_word(tale);
    actor->source = any_word(tale);
    actor->data = any_word(tale);
    actor->scale = (carom_vec){1, below(tale, 2) ? 1 : -2, 1};
    actor->color = (carom_rgba){(uint8_t)below(tale, 256), 2, 3, (uint8_t)below(tale, 256)};
    actor->visible = below(tale, 2);
    actor->enabled = below(tale, 2);
    actor->type = below(tale, 2);
    actor->movement = below(tale, 5);
    actor->layer = below(tale, CAROM_MAX_LAYERS);
    actor->collision = (carom_collision){UINT64_MAX << below(tale, 64), below(tale, 4)};
    actor->ignore = (carom_frame_ids){ignored, below(tale, 4)};
    actor->parent = below(tale, 3);
    actor->acceleration = any_vec(tale);
    actor->spin = any_vec(tale);
    actor->one_way = any_vec(tale);
    actor->bounciness = below(tale, 3) / 2.0;
    actor->friction = below(tale, 3) / 4.0;
    actor->step_height = below(tale, 2) * 0.3;
    actor->max_slope = below(tale, 3) * 22.5;
    actor->expires = below(tale, 2) ? INFINITY : 7;
}

static void travel(story *tale, carom_frame_motion *motion) {
    if (below(tale, 3) == 0) motion->velocity = any_vec(tale);
    if (below(tale, 3) == 0) motion->rotation = test_rotation(&tale->rng);
    motion->position = below(tale, 4)
                           ? carom_add_scaled(motion->position, motion->velocity, 1 / 60.0)
                           : any_vec(tale);
    if (below(tale, 2)) return;
    motion->ground = below(tale, 2);
    motion->ground_normal = (carom_vec){0, (double)motion->ground, 0};
    motion->contacts.items = tale->contacts + below(tale, 2);
    motion->contacts.count = below(tale, 3);
    motion->bends.items = corners;
    motion->bends.count = below(tale, 3);
}

/// Room for the lists of one tick.
typedef struct {
    carom_changes changes;
    carom_frame_actor actors[STORY_ACTORS];
    carom_frame_motion moved[STORY_ACTORS];
    uint64_t removed[STORY_ACTORS];
    carom_frame_event event;
    carom_frame_hit hit;
    carom_frame_query query;
    carom_frame_note note;
    carom_frame_number plot, phase;
} draft;

static void tell_actors(story *tale, draft *tick, double busy) {
    carom_changes *changes = &tick->changes;
    size_t kept = 0;
    for (size_t i = 0; i < tale->count; i++) {
        carom_frame_actor actor = tale->actors[i];
        double share = i < tale->statics ? 0 : busy;
        actor.motion.bends.count = 0;
        bool moves = chance(tale, share), edited = chance(tale, share / 8);
        if (moves) travel(tale, &actor.motion);
        if (edited) edit(tale, &actor);
        if (edited) tick->actors[changes->frame.actors.count++] = actor;
        if (moves && !edited) tick->moved[changes->moved.count++] = actor.motion;
        if (chance(tale, share / 16))
            tick->removed[changes->removed.count++] = actor.motion.id;
        else
            tale->actors[kept++] = actor;
    }
    tale->count = kept;
    while (tale->count < tale->statics ||
           (tale->count + changes->removed.count < STORY_ACTORS && chance(tale, busy / 2))) {
        carom_frame_actor actor = carom_frame_actor_default(tale->next_id);
        tale->next_id += 1 + below(tale, 2) * below(tale, 1000);
        if (below(tale, 4)) edit(tale, &actor);
        travel(tale, &actor.motion);
        // At the front, so that the list is out of order.
        memmove(tick->actors + 1, tick->actors, changes->frame.actors.count++ * sizeof actor);
        tick->actors[0] = tale->actors[tale->count++] = actor;
    }
}

static void tell_event(story *tale, draft *tick) {
    carom_frame_event *event = &tick->event;
    *event = (carom_frame_event){
        .tick = tale->ticks, .time = tale->frame.time - 0.001, .depth = 0.125, .speed = 3};
    event->kind = below(tale, 5);
    event->reason = below(tale, 3);
    event->a = 1 + below(tale, 4);
    event->b = 5 + below(tale, 4);
    event->a_name = any_word(tale);
    event->b_name = any_word(tale);
    event->a_part = any_word(tale);
    event->b_part = any_word(tale);
    event->handlers = any_word(tale);
    event->point = any_vec(tale);
    event->normal = any_vec(tale);
    tick->changes.frame.events.count = 1;
    if (event->kind > CAROM_EVENT_OVERLAP_BEGIN) return;
    size_t at = 0;
    while (at < tale->pair_count &&
           (tale->pairs[at].a != event->a || tale->pairs[at].b != event->b))
        at++;
    event->kind = at < tale->pair_count ? CAROM_EVENT_OVERLAP_END : CAROM_EVENT_OVERLAP_BEGIN;
    if (at < tale->pair_count)
        tale->pairs[at] = tale->pairs[--tale->pair_count];
    else
        tale->pairs[tale->pair_count++] = (carom_frame_pair){event->a, event->b};
}

static void tell_draws(story *tale, carom_frame *changed, double busy) {
    size_t kept = 0;
    for (size_t i = 0; i < tale->draw_count; i++)
        if (tale->draws[i].until >= tale->frame.time) tale->draws[kept++] = tale->draws[i];
    tale->draw_count = kept;
    if (kept == STORY_DRAWS || !chance(tale, busy)) return;
    carom_frame_draw *draw = &tale->draws[tale->draw_count++];
    *draw = (carom_frame_draw){.at = CAROM_TRANSFORM_IDENTITY, .color = {1, 2, 3, 4}};
    draw->kind = below(tale, 5);
    draw->at.position = any_vec(tale);
    draw->at.rotation = test_rotation(&tale->rng);
    draw->at.scale.z = below(tale, 3);
    draw->to = any_vec(tale);
    draw->shape = tale->shapes[below(tale, TEST_SHAPE_KINDS)];
    draw->text = any_word(tale);
    draw->until = below(tale, 2) ? 0 : (double)(tale->ticks + below(tale, 30)) / 60;
    changed->draws.items = draw;
    changed->draws.count = 1;
}

static void change_what_stands(story *tale) {
    carom_frame *frame = &tale->frame;
    frame->hud = any_word(tale);
    frame->layers = (carom_frame_texts){words + 1, below(tale, 4)};
    frame->params.items = params;
    frame->params.count = below(tale, 3);
    frame->input.down = (carom_frame_texts){words + 1, below(tale, 3)};
    frame->input.pressed = (carom_frame_texts){words + 2, below(tale, 2)};
    frame->input.released = (carom_frame_texts){words + 3, below(tale, 2)};
    frame->input.ray_from = any_vec(tale);
    frame->input.ray_to = any_vec(tale);
    uint32_t bits = below(tale, 8);
    frame->camera = (carom_frame_camera){bits & 1,  bits & 2,     bits & 4, {1, 2, 3},
                                         {4, 5, 6}, {7, 8, bits}, bits};
    frame->stats = (carom_stats){bits, bits + 1, bits + 2, bits + 3};
}

static void tell_happenings(story *tale, draft *tick) {
    carom_frame *frame = &tick->changes.frame;
    tick->hit = (carom_frame_hit){7, {1, 2, 3}, any_vec(tale)};
    tick->query = (carom_frame_query){below(tale, 6),  {0, INFINITY, 1},    {1, 1, 1},
                                      tale->shapes[2], CAROM_QUAT_IDENTITY, 0.5,
                                      {&tick->hit, 1}};
    tick->note.kind = below(tale, 3);
    tick->note.text = any_word(tale);
    tick->plot = (carom_frame_number){"height", test_between(&tale->rng, -1, 1)};
    tick->phase = (carom_frame_number){"engine", 0.001};
    frame->queries.count = frame->notes.count = frame->plots.count = frame->phases.count = 1;
}

uint64_t story_tell(story *tale, carom_history *history, double busy) {
    tale->frame.tick = tale->ticks;
    tale->frame.time = (double)tale->ticks / 60;
    if (chance(tale, busy / 2)) change_what_stands(tale);
    draft tick = {.changes.frame = tale->frame};
    carom_frame *frame = &tick.changes.frame;
    frame->actors.items = tick.actors;
    frame->events.items = &tick.event;
    frame->queries.items = &tick.query;
    frame->notes.items = &tick.note;
    frame->plots.items = &tick.plot;
    frame->phases.items = &tick.phase;
    tick.changes.moved.items = tick.moved;
    tick.changes.removed.items = tick.removed;
    tell_actors(tale, &tick, busy);
    tell_draws(tale, frame, busy);
    if (chance(tale, busy)) tell_event(tale, &tick);
    if (chance(tale, busy)) tell_happenings(tale, &tick);
    assert_ok(carom_history_append(history, &tick.changes, NULL));
    tale->ticks++;

    frame->actors.items = tale->actors;
    frame->actors.count = tale->count;
    frame->draws.items = tale->draws;
    frame->draws.count = tale->draw_count;
    frame->overlaps.items = tale->pairs;
    frame->overlaps.count = tale->pair_count;
    return digest_frame(frame);
}

const carom_frame *frame_at(carom_cursor *cursor, uint64_t tick) {
    const carom_frame *frame = NULL;
    carom_error error;
    if (carom_cursor_seek(cursor, tick, &frame, &error) != CAROM_OK) fail_msg("%s", error.message);
    return frame;
}
