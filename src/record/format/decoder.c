#include "record/format/decoder.h"
#include "record/format/moves.h"

static bool have_memory(carom_decoder *decoder, bool got_it) {
    decoder->out_of_memory |= !got_it;
    return got_it;
}

static bool get(carom_decoder *decoder, carom_reader body, const carom_schema *schema,
                void *value) {
    return schema->get(body, value, &(carom_decoding){decoder->assets, &decoder->arena});
}

/// Reads a struct on to the end of one of the decoder's arrays.
#define GET_ITEM(decoder, body, schema, array)                                                     \
    (have_memory(decoder, CAROM_RESERVE(NULL, array, (array)->count + 1)) &&                       \
     get(decoder, body, schema, &(array)->items[(array)->count++]))

static void note_change(carom_decoder *decoder, uint64_t id) {
    if (!decoder->tracking) return;
    // Once the list is as long as the roster, the caller may as well look at every actor.
    decoder->tracking = decoder->changed.count < decoder->actors.ids.count &&
                        CAROM_APPEND(NULL, &decoder->changed, id);
}

static void clear_tick_lists(carom_decoder *decoder) {
    decoder->events.count = decoder->queries.count = decoder->notes.count = 0;
    decoder->plots.count = decoder->phases.count = decoder->bent.count = 0;
}

static void begin_tick(carom_decoder *decoder) {
    for (size_t i = 0; i < decoder->bent.count; i++) {
        carom_frame_actor *actor = carom_roster_find(&decoder->actors, decoder->bent.items[i]);
        if (actor) actor->motion.bends.count = 0;
        note_change(decoder, decoder->bent.items[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < decoder->draws.count; i++)
        if (decoder->draws.items[i].until >= decoder->frame.time)
            decoder->draws.items[kept++] = decoder->draws.items[i];
    decoder->draws.count = kept;
    clear_tick_lists(decoder);
    decoder->ticked = true;
}

/// The first field of a struct, where that is a whole number.
static uint64_t peek_first(carom_reader body) {
    return carom_get_varint(&body) & 1 ? carom_get_varint(&body) : 0;
}

static bool get_tick(carom_decoder *decoder, carom_reader body) {
    uint64_t before = decoder->frame.tick;
    if (!get(decoder, body, &carom_tick_schema, &decoder->frame)) return false;
    if (decoder->ticked && decoder->frame.tick - before > 1) return false;
    if (!decoder->ticked || decoder->frame.tick != before) begin_tick(decoder);
    return true;
}

/// Decoding a large level's base writes each actor in turn, twice, and each would miss the cache.
static inline __attribute__((always_inline)) void
fetch_ahead(const carom_decoder *decoder, const carom_frame_actor *actor, size_t size) {
    enum { AHEAD = 12, LINE = 64 };
    const carom_frame_actor *first = (const void *)decoder->actors.items;
    if ((size_t)(actor - first) + AHEAD + 1 >= decoder->actors.capacity) return;
    for (size_t at = 0; at < size + LINE; at += LINE)
        __builtin_prefetch((const char *)(actor + AHEAD) + at);
}

static bool get_actor(carom_decoder *decoder, carom_reader body) {
    uint64_t id = peek_first(body);
    note_change(decoder, id);
    carom_frame_actor *actor = carom_roster_find(&decoder->actors, id);
    if (!actor) {
        actor = carom_roster_add(&decoder->actors, id);
        if (!have_memory(decoder, actor != NULL)) return false;
        fetch_ahead(decoder, actor, sizeof *actor);
        actor->motion = (carom_frame_motion){.rotation = CAROM_QUAT_IDENTITY};
    }
    return get(decoder, body, &carom_actor_schema, actor) && id != 0 &&
           actor->layer < CAROM_MAX_LAYERS;
}

static bool get_touch(carom_decoder *decoder, carom_reader body) {
    carom_frame_actor *actor = carom_roster_find(&decoder->actors, peek_first(body));
    if (!actor || !get(decoder, body, &carom_touch_schema, &actor->motion)) return false;
    note_change(decoder, actor->motion.id);
    return actor->motion.bends.count == 0 ||
           have_memory(decoder, CAROM_APPEND(NULL, &decoder->bent, actor->motion.id));
}

static bool get_moves(carom_decoder *decoder, carom_reader body) {
    carom_moves moves = {.seconds = carom_number_of(carom_get_word(&body))};
    while (carom_reader_left(&body) > 0) {
        unsigned parts = carom_get_move_head(&body, &moves);
        carom_frame_actor *actor = carom_roster_find(&decoder->actors, moves.id);
        if (!actor) return false;
        fetch_ahead(decoder, actor, sizeof(carom_pose));
        carom_get_move(&body, &moves, parts, &actor->motion);
        note_change(decoder, moves.id);
    }
    return !body.failed;
}

static bool get_removal(carom_decoder *decoder, carom_reader body) {
    uint64_t id = carom_get_varint(&body);
    note_change(decoder, id);
    carom_roster_remove(&decoder->actors, id);
    return !body.failed;
}

static bool open_overlap(carom_decoder *decoder, carom_frame_pair pair) {
    if (carom_map_get(&decoder->overlap_places, pair.a, pair.b)) return true;
    return have_memory(decoder, CAROM_APPEND(NULL, &decoder->overlaps, pair) &&
                                    carom_map_put(&decoder->overlap_places, pair.a, pair.b,
                                                  decoder->overlaps.count));
}

static void close_overlap(carom_decoder *decoder, carom_frame_pair pair) {
    uint64_t place = carom_map_remove(&decoder->overlap_places, pair.a, pair.b);
    if (place == 0 || place > --decoder->overlaps.count) return;
    carom_frame_pair last = decoder->overlaps.items[decoder->overlaps.count];
    decoder->overlaps.items[place - 1] = last;
    carom_map_put(&decoder->overlap_places, last.a, last.b, place);
}

static bool get_event(carom_decoder *decoder, carom_reader body) {
    if (!GET_ITEM(decoder, body, &carom_event_schema, &decoder->events)) return false;
    if (decoder->light) return true;
    const carom_frame_event *event = &decoder->events.items[decoder->events.count - 1];
    carom_frame_pair pair = {event->a, event->b};
    if (event->kind == CAROM_EVENT_OVERLAP_END) close_overlap(decoder, pair);
    return event->kind != CAROM_EVENT_OVERLAP_BEGIN || open_overlap(decoder, pair);
}

static bool apply_to_actors(carom_decoder *decoder, uint64_t tag, carom_reader body) {
    carom_frame_pair pair = {0};
    switch (tag) {
    case CAROM_RECORD_ACTOR: return get_actor(decoder, body);
    case CAROM_RECORD_TOUCH: return get_touch(decoder, body);
    case CAROM_RECORD_MOVES: return get_moves(decoder, body);
    case CAROM_RECORD_REMOVE: return get_removal(decoder, body);
    case CAROM_RECORD_OVERLAP:
        return get(decoder, body, &carom_pair_schema, &pair) && open_overlap(decoder, pair);
    default: return true; // A kind of record from a later release.
    }
}

static bool apply(carom_decoder *decoder, uint64_t tag, carom_reader body) {
    switch (tag) {
    case CAROM_RECORD_TICK: return get_tick(decoder, body);
    case CAROM_RECORD_SETUP:
        decoder->tracking = false; // It may rename any actor's layer.
        return get(decoder, body, &carom_setup_schema, &decoder->frame);
    case CAROM_RECORD_VIEW: return get(decoder, body, &carom_view_schema, &decoder->frame);
    case CAROM_RECORD_INPUT: return get(decoder, body, &carom_input_schema, &decoder->frame);
    case CAROM_RECORD_EVENT: return get_event(decoder, body);
    case CAROM_RECORD_QUERY: return GET_ITEM(decoder, body, &carom_query_schema, &decoder->queries);
    case CAROM_RECORD_DRAW: return GET_ITEM(decoder, body, &carom_draw_schema, &decoder->draws);
    case CAROM_RECORD_NOTE: return GET_ITEM(decoder, body, &carom_note_schema, &decoder->notes);
    case CAROM_RECORD_PLOT: return GET_ITEM(decoder, body, &carom_number_schema, &decoder->plots);
    case CAROM_RECORD_PHASE: return GET_ITEM(decoder, body, &carom_number_schema, &decoder->phases);
    default: return decoder->light || apply_to_actors(decoder, tag, body);
    }
}

static size_t count_actors(carom_reader records) {
    size_t count = 0;
    while (carom_reader_left(&records) > 0) {
        count += carom_get_varint(&records) == CAROM_RECORD_ACTOR;
        carom_get_sized(&records);
    }
    return count;
}

carom_status carom_decode(carom_decoder *decoder, carom_reader *records, uint64_t tick) {
    if (!decoder->light && !decoder->ticked && decoder->actors.capacity == 0)
        carom_roster_expect(&decoder->actors, count_actors(*records));
    while (carom_reader_left(records) > 0) {
        carom_reader rest = *records;
        uint64_t tag = carom_get_varint(&rest);
        carom_reader body = carom_get_sized(&rest);
        if (tag == CAROM_RECORD_TICK && peek_first(body) > tick) break;
        if (rest.failed || !apply(decoder, tag, body))
            return decoder->out_of_memory || decoder->arena.failed ? CAROM_NO_MEMORY
                                                                   : CAROM_INVALID;
        *records = rest;
    }
    return CAROM_OK;
}

#define LEND(decoder, list)                                                                        \
    ((decoder)->frame.list.items = (decoder)->list.items,                                          \
     (decoder)->frame.list.count = (decoder)->list.count)

const carom_frame *carom_decoder_frame(carom_decoder *decoder) {
    carom_roster_pack(&decoder->actors);
    decoder->frame.actors.items = (const void *)decoder->actors.items;
    decoder->frame.actors.count = decoder->actors.ids.count;
    LEND(decoder, overlaps);
    LEND(decoder, draws);
    LEND(decoder, events);
    LEND(decoder, queries);
    LEND(decoder, notes);
    LEND(decoder, plots);
    LEND(decoder, phases);
    return &decoder->frame;
}

void carom_decoder_reset(carom_decoder *decoder) {
    carom_arena_clear(&decoder->arena);
    carom_roster_empty(&decoder->actors);
    carom_map_clear(&decoder->overlap_places);
    clear_tick_lists(decoder);
    decoder->overlaps.count = decoder->draws.count = 0;
    decoder->frame = (carom_frame){0};
    decoder->ticked = decoder->tracking = decoder->out_of_memory = false;
}

void carom_decoder_release(carom_decoder *decoder) {
    carom_decoder_reset(decoder);
    carom_roster_release(&decoder->actors);
    CAROM_RELEASE(NULL, &decoder->bent);
    CAROM_RELEASE(NULL, &decoder->changed);
    CAROM_RELEASE(NULL, &decoder->overlaps);
    CAROM_RELEASE(NULL, &decoder->draws);
    CAROM_RELEASE(NULL, &decoder->events);
    CAROM_RELEASE(NULL, &decoder->queries);
    CAROM_RELEASE(NULL, &decoder->notes);
    CAROM_RELEASE(NULL, &decoder->plots);
    CAROM_RELEASE(NULL, &decoder->phases);
}
