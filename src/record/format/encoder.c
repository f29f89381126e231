#include "record/format/encoder.h"
#include "record/format/moves.h"
#include "record/format/schema.h"
#include <stdlib.h>

/// A record as it was last written, to be repeated in keyframes and compared with its successor.
typedef struct {
    size_t size;
    uint8_t bytes[];
} saved_record;

typedef struct {
    carom_pose pose;
    saved_record *fields;
    saved_record *touch; ///< NULL if it touches nothing.
    uint64_t shape, look;
    uint32_t coaster; ///< One more than its place in `coasters`, which has its position; else 0.
    bool changed;     ///< Since the base.
} known_actor;

/// An actor at a steady velocity, which the run does not list in each tick. Its moves are written
/// from this alone.
typedef struct {
    uint64_t id;
    carom_vec position, velocity;
} coaster;

typedef struct {
    saved_record *record;
    uint64_t shape;
    double until;
} lasting_draw;

/// The records that are written only when they differ from the last of their kind.
static const struct {
    carom_record_tag tag;
    const carom_schema *schema;
} standing[] = {
    {CAROM_RECORD_SETUP, &carom_setup_schema},
    {CAROM_RECORD_VIEW, &carom_view_schema},
    {CAROM_RECORD_INPUT, &carom_input_schema},
};

struct carom_encoder {
    carom_assets *assets;
    carom_roster actors;           ///< Of `known_actor`.
    CAROM_ARRAY(uint64_t) changed; ///< Ids changed or removed since the base.
    CAROM_ARRAY(coaster) coasters;
    carom_map overlaps;                  ///< As of the last key.
    CAROM_ARRAY(carom_map_slot) toggles; ///< Begins (1) and ends (0) since then, in order.
    CAROM_ARRAY(lasting_draw) draws;
    saved_record *standing[CAROM_COUNT_OF(standing)];
    uint64_t tick;
    double time;
    CAROM_ARRAY(const void *) order; ///< Room to sort a tick's actors.

    carom_moves moves; ///< A tick's moves gather here, to be one record after the actors'.
    carom_buffer move_bytes;
};

/// Saves the record that runs from `start` to the end of `out`. If it repeats the one saved, it is
/// taken out of `out` again, and the result is false.
static bool save_if_new(saved_record **saved, carom_buffer *out, size_t start) {
    if (out->failed) return false;
    size_t size = out->length - start;
    if (*saved && (*saved)->size == size) {
        if (memcmp((*saved)->bytes, out->bytes + start, size) == 0) {
            out->length = start;
            return false;
        }
    } else {
        free(*saved);
        *saved = malloc(sizeof **saved + size);
    }
    if (!*saved) {
        out->failed = true;
        return false;
    }
    (*saved)->size = size;
    memcpy((*saved)->bytes, out->bytes + start, size);
    return true;
}

static void put_saved(carom_buffer *out, const saved_record *saved) {
    if (saved) carom_buffer_add_bytes(out, saved->bytes, saved->size);
}

static void begin_moves(carom_encoder *encoder, double seconds) {
    encoder->moves = (carom_moves){.seconds = seconds};
    encoder->move_bytes.length = 0;
}

static void end_moves(carom_encoder *encoder, carom_buffer *out) {
    out->failed |= encoder->move_bytes.failed;
    if (encoder->move_bytes.length == 0) return;
    carom_put_varint(out, CAROM_RECORD_MOVES);
    carom_put_varint(out, sizeof(double) + encoder->move_bytes.length);
    carom_put_word(out, carom_bits_of(encoder->moves.seconds));
    carom_buffer_add_bytes(out, encoder->move_bytes.bytes, encoder->move_bytes.length);
}

static void mark_changed(carom_encoder *encoder, known_actor *actor, uint64_t id,
                         carom_buffer *out) {
    if (!actor->changed) out->failed |= !CAROM_APPEND(NULL, &encoder->changed, id);
    actor->changed = true;
}

static void begin_coasting(carom_encoder *encoder, uint64_t id, carom_buffer *out) {
    known_actor *actor = carom_roster_find(&encoder->actors, id);
    if (!actor || actor->coaster) return;
    if (CAROM_APPEND(NULL, &encoder->coasters,
                     (coaster){id, actor->pose.position, actor->pose.velocity}))
        actor->coaster = (uint32_t)encoder->coasters.count;
    else
        out->failed = true;
    mark_changed(encoder, actor, id, out);
}

static void end_coasting(carom_encoder *encoder, known_actor *actor) {
    coaster *place = &encoder->coasters.items[actor->coaster - 1];
    actor->pose.position = place->position;
    *place = encoder->coasters.items[--encoder->coasters.count];
    known_actor *last = carom_roster_find(&encoder->actors, place->id);
    last->coaster = actor->coaster;
    actor->coaster = 0;
}

/// A coaster goes just where a reader predicts, so its move has no residuals.
static void put_coasters(carom_encoder *encoder) {
    size_t count = encoder->coasters.count;
    uint8_t *at = carom_buffer_room(&encoder->move_bytes, count * CAROM_VARINT_MOST);
    if (!at) return;
    carom_moves moves = encoder->moves;
    coaster *coasters = encoder->coasters.items;
    for (size_t i = 0; i < count; i++) {
        coaster *one = &coasters[i];
        one->position =
            carom_predict_position(one->position, one->velocity, one->velocity, moves.seconds);
        at = carom_store_move_head(at, &moves, one->id, 0);
    }
    encoder->moves = moves;
    encoder->move_bytes.length = (size_t)((char *)at - encoder->move_bytes.bytes);
}

static bool put_touch(known_actor *actor, const carom_frame_motion *motion, carom_buffer *out) {
    bool touching = motion->ground || motion->contacts.count || motion->bends.count ||
                    !carom_is_zero(motion->ground_normal);
    if (!touching && !actor->touch) return false;
    size_t start = out->length;
    carom_put_record(out, CAROM_RECORD_TOUCH, &carom_touch_schema, motion, NULL);
    // Bends last one tick, so even the same ones must be written again.
    if (!touching || motion->bends.count) {
        free(actor->touch);
        actor->touch = NULL;
    }
    return !touching || save_if_new(&actor->touch, out, start);
}

static void put_motion(carom_encoder *encoder, known_actor *actor, const carom_frame_motion *motion,
                       carom_buffer *out) {
    if (actor->coaster) end_coasting(encoder, actor);
    carom_pose pose = carom_pose_of(motion);
    bool moved =
        carom_put_move(&encoder->move_bytes, &encoder->moves, motion->id, &actor->pose, &pose);
    actor->pose = pose;
    if (put_touch(actor, motion, out) || moved) mark_changed(encoder, actor, motion->id, out);
}

static void put_actor(carom_encoder *encoder, const carom_frame_actor *given, carom_buffer *out) {
    uint64_t id = given->motion.id;
    known_actor *actor = carom_roster_find(&encoder->actors, id);
    if (!actor) {
        actor = carom_roster_add(&encoder->actors, id);
        out->failed |= !actor;
        if (!actor) return;
        *actor = (known_actor){.pose = CAROM_FIRST_POSE};
    }
    size_t start = out->length;
    carom_put_record(out, CAROM_RECORD_ACTOR, &carom_actor_schema, given, encoder->assets);
    if (save_if_new(&actor->fields, out, start)) {
        actor->shape = carom_assets_add(encoder->assets, given->shape, NULL);
        actor->look = carom_assets_add(encoder->assets, NULL, given->look);
        mark_changed(encoder, actor, id, out);
    }
    put_motion(encoder, actor, &given->motion, out);
}

static void put_remove(carom_buffer *out, uint64_t id) {
    carom_put_varint(out, CAROM_RECORD_REMOVE);
    size_t start = carom_begin_sized(out);
    carom_put_varint(out, id);
    carom_end_sized(out, start);
}

static void remove_actor(carom_encoder *encoder, uint64_t id, carom_buffer *out) {
    known_actor *actor = carom_roster_find(&encoder->actors, id);
    if (!actor) return;
    if (actor->coaster) end_coasting(encoder, actor);
    mark_changed(encoder, actor, id, out);
    free(actor->fields);
    free(actor->touch);
    carom_roster_remove(&encoder->actors, id);
    if (encoder->actors.gaps > encoder->actors.ids.count / 2) carom_roster_pack(&encoder->actors);
    put_remove(out, id);
}

static int by_id(const void *a, const void *b) {
    uint64_t first = (*(const carom_frame_actor *const *)a)->motion.id;
    uint64_t second = (*(const carom_frame_actor *const *)b)->motion.id;
    return (first > second) - (first < second);
}

/// In the order of their ids, so that each new actor joins the end of a roster.
static void put_listed_actors(carom_encoder *encoder, const carom_frame *frame, carom_buffer *out) {
    size_t count = frame->actors.count;
    if (count == 0) return;
    if (!CAROM_RESERVE(NULL, &encoder->order, count)) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++) encoder->order.items[i] = &frame->actors.items[i];
    qsort(encoder->order.items, count, sizeof(void *), by_id);
    for (size_t i = 0; i < count; i++) put_actor(encoder, encoder->order.items[i], out);
}

static void put_actors(carom_encoder *encoder, const carom_changes *changes, carom_buffer *out) {
    const carom_frame *frame = &changes->frame;
    begin_moves(encoder, frame->tick_rate > 0 ? 1 / frame->tick_rate : 0);
    put_listed_actors(encoder, frame, out);
    for (size_t i = 0; i < changes->moved.count; i++) {
        known_actor *actor = carom_roster_find(&encoder->actors, changes->moved.items[i].id);
        if (actor) put_motion(encoder, actor, &changes->moved.items[i], out);
    }
    if (frame->tick != encoder->tick) put_coasters(encoder);
    end_moves(encoder, out);
    for (size_t i = 0; i < changes->coasting.count; i++)
        begin_coasting(encoder, changes->coasting.items[i], out);
    for (size_t i = 0; i < changes->removed.count; i++)
        remove_actor(encoder, changes->removed.items[i], out);
}

static void put_event(carom_encoder *encoder, const carom_frame_event *event, carom_buffer *out) {
    carom_put_record(out, CAROM_RECORD_EVENT, &carom_event_schema, event, NULL);
    bool begins = event->kind == CAROM_EVENT_OVERLAP_BEGIN;
    if (begins || event->kind == CAROM_EVENT_OVERLAP_END)
        out->failed |=
            !CAROM_APPEND(NULL, &encoder->toggles, (carom_map_slot){event->a, event->b, begins});
}

void carom_encode_open_overlaps(carom_encoder *encoder, const carom_frame *frame,
                                carom_buffer *out) {
    for (size_t i = 0; i < frame->overlaps.count; i++) {
        carom_frame_pair pair = frame->overlaps.items[i];
        out->failed |= !CAROM_APPEND(NULL, &encoder->toggles, (carom_map_slot){pair.a, pair.b, 1});
    }
}

static void put_draw(carom_encoder *encoder, const carom_frame_draw *draw, carom_buffer *out) {
    size_t start = out->length;
    carom_put_record(out, CAROM_RECORD_DRAW, &carom_draw_schema, draw, encoder->assets);
    if (draw->until <= encoder->time) return;
    lasting_draw lasting = {NULL, carom_assets_add(encoder->assets, draw->shape, NULL),
                            draw->until};
    save_if_new(&lasting.record, out, start);
    if (CAROM_APPEND(NULL, &encoder->draws, lasting)) return;
    free(lasting.record);
    out->failed = true;
}

/// Writes a record for each item of one of a frame's lists.
#define PUT_EACH(out, tag, schema, list, assets)                                                   \
    for (size_t i = 0; i < (list).count; i++)                                                      \
    carom_put_record(out, tag, schema, &(list).items[i], assets)

void carom_encode_tick(carom_encoder *encoder, const carom_changes *changes, carom_buffer *out) {
    const carom_frame *frame = &changes->frame;
    encoder->time = frame->time;
    carom_put_record(out, CAROM_RECORD_TICK, &carom_tick_schema, frame, NULL);
    for (size_t i = 0; i < CAROM_COUNT_OF(standing); i++) {
        size_t start = out->length;
        carom_put_record(out, standing[i].tag, standing[i].schema, frame, NULL);
        save_if_new(&encoder->standing[i], out, start);
    }
    put_actors(encoder, changes, out);
    encoder->tick = frame->tick;
    for (size_t i = 0; i < frame->events.count; i++)
        put_event(encoder, &frame->events.items[i], out);
    for (size_t i = 0; i < frame->draws.count; i++) put_draw(encoder, &frame->draws.items[i], out);
    PUT_EACH(out, CAROM_RECORD_QUERY, &carom_query_schema, frame->queries, encoder->assets);
    PUT_EACH(out, CAROM_RECORD_NOTE, &carom_note_schema, frame->notes, NULL);
    PUT_EACH(out, CAROM_RECORD_PLOT, &carom_number_schema, frame->plots, NULL);
    PUT_EACH(out, CAROM_RECORD_PHASE, &carom_number_schema, frame->phases, NULL);
    out->failed |= encoder->assets->failed;
}

/// Writes the whole of an actor, for a reader that does not have it.
static void repeat_actor(carom_encoder *encoder, const known_actor *actor, uint64_t id,
                         carom_buffer *out) {
    put_saved(out, actor->fields);
    put_saved(out, actor->touch);
    carom_pose pose = actor->pose;
    if (actor->coaster) pose.position = encoder->coasters.items[actor->coaster - 1].position;
    carom_put_move(&encoder->move_bytes, &encoder->moves, id, &CAROM_FIRST_POSE, &pose);
    carom_assets_touch(encoder->assets, actor->shape);
    carom_assets_touch(encoder->assets, actor->look);
}

void carom_encode_base(carom_encoder *encoder, carom_buffer *out) {
    begin_moves(encoder, 0);
    encoder->changed.count = 0;
    for (size_t place = 0; place < encoder->actors.ids.count; place++) {
        known_actor *actor = carom_roster_at(&encoder->actors, place);
        if (!actor) continue;
        repeat_actor(encoder, actor, encoder->actors.ids.items[place], out);
        actor->changed = false;
        // A coaster will move with no call that marks it as changed.
        if (actor->coaster) mark_changed(encoder, actor, encoder->actors.ids.items[place], out);
    }
    end_moves(encoder, out);
}

static void repeat_draws(carom_encoder *encoder, carom_buffer *out) {
    size_t kept = 0;
    for (size_t i = 0; i < encoder->draws.count; i++) {
        lasting_draw draw = encoder->draws.items[i];
        if (draw.until <= encoder->time) {
            free(draw.record);
            continue;
        }
        put_saved(out, draw.record);
        carom_assets_touch(encoder->assets, draw.shape);
        encoder->draws.items[kept++] = draw;
    }
    encoder->draws.count = kept;
}

/// The map of open overlaps is updated only here, in one batch, to spare each event a cache miss.
static void repeat_overlaps(carom_encoder *encoder, carom_buffer *out) {
    carom_map *overlaps = &encoder->overlaps;
    const carom_map_slot *toggles = encoder->toggles.items;
    for (size_t i = 0; i < encoder->toggles.count; i++) {
        if (toggles[i].value)
            out->failed |= !carom_map_put(overlaps, toggles[i].a, toggles[i].b, 1);
        else
            carom_map_remove(overlaps, toggles[i].a, toggles[i].b);
    }
    encoder->toggles.count = 0;
    for (size_t i = 0; i < overlaps->capacity; i++) {
        const carom_map_slot *slot = &overlaps->slots[i];
        if (slot->value)
            carom_put_record(out, CAROM_RECORD_OVERLAP, &carom_pair_schema,
                             &(carom_frame_pair){slot->a, slot->b}, NULL);
    }
}

void carom_encode_key(carom_encoder *encoder, carom_buffer *out) {
    begin_moves(encoder, 0);
    for (size_t i = 0; i < encoder->changed.count; i++) {
        uint64_t id = encoder->changed.items[i];
        const known_actor *actor = carom_roster_find(&encoder->actors, id);
        put_remove(out, id);
        if (actor) repeat_actor(encoder, actor, id, out);
    }
    end_moves(encoder, out);
    repeat_overlaps(encoder, out);
    for (size_t i = 0; i < CAROM_COUNT_OF(standing); i++) put_saved(out, encoder->standing[i]);
    repeat_draws(encoder, out);
}

bool carom_encoder_wants_base(const carom_encoder *encoder) {
    return encoder->changed.count > (encoder->actors.ids.count - encoder->actors.gaps) / 2;
}

carom_encoder *carom_encoder_create(carom_assets *assets) {
    carom_encoder *encoder = carom_allocate(NULL, 1, sizeof *encoder);
    if (encoder) *encoder = (carom_encoder){.assets = assets, .actors.size = sizeof(known_actor)};
    return encoder;
}

void carom_encoder_destroy(carom_encoder *encoder) {
    if (!encoder) return;
    for (size_t place = 0; place < encoder->actors.ids.count; place++) {
        known_actor *actor = carom_roster_at(&encoder->actors, place);
        if (!actor) continue;
        free(actor->fields);
        free(actor->touch);
    }
    for (size_t i = 0; i < encoder->draws.count; i++) free(encoder->draws.items[i].record);
    for (size_t i = 0; i < CAROM_COUNT_OF(standing); i++) free(encoder->standing[i]);
    carom_roster_release(&encoder->actors);
    carom_map_clear(&encoder->overlaps);
    CAROM_RELEASE(NULL, &encoder->toggles);
    CAROM_RELEASE(NULL, &encoder->changed);
    CAROM_RELEASE(NULL, &encoder->coasters);
    CAROM_RELEASE(NULL, &encoder->draws);
    CAROM_RELEASE(NULL, &encoder->order);
    carom_buffer_free(&encoder->move_bytes);
    carom_free(NULL, encoder);
}
