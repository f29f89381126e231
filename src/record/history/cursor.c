// A cursor reaches a tick by applying a base, its chunk's key, and the ticks up to it.
#include "base/error.h"
#include "record/format/decoder.h"
#include "record/history/store.h"
#include <inttypes.h>

struct carom_cursor {
    carom_history *history;
    carom_decoder decoder;
    carom_buffer base; ///< Unpacked, since scrubbing returns to it again and again.
    uint64_t base_epoch;
    bool has_base;

    bool placed;         ///< The decoder is partway through a chunk, which the rest describe.
    uint64_t chunk;      ///< Its first tick.
    size_t copied;       ///< How many of its bytes the cursor has a copy of.
    carom_reader unread; ///< Those of them that are yet to be decoded.
};

carom_cursor *carom_cursor_create(carom_history *history) {
    carom_cursor *cursor = carom_allocate(NULL, 1, sizeof *cursor);
    if (cursor)
        *cursor = (carom_cursor){
            history, {&history->assets, .actors.size = sizeof(carom_frame_actor)}, .placed = false};
    return cursor;
}

carom_cursor *carom_cursor_create_light(carom_history *history) {
    carom_cursor *cursor = carom_cursor_create(history);
    if (cursor) cursor->decoder.light = true;
    return cursor;
}

void carom_cursor_destroy(carom_cursor *cursor) {
    if (!cursor) return;
    carom_decoder_release(&cursor->decoder);
    carom_buffer_free(&cursor->base);
    carom_free(NULL, cursor);
}

static const carom_chunk *chunk_of(const carom_history *history, uint64_t tick) {
    size_t low = 0, high = history->chunks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->chunks.items[middle].block.last < tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low < history->chunks.count ? &history->chunks.items[low] : &history->open;
}

static carom_status apply_base(carom_cursor *cursor, uint64_t epoch) {
    const carom_block *block = carom_history_base(cursor->history, epoch);
    if (!cursor->has_base || cursor->base_epoch != epoch) {
        cursor->has_base = false;
        if (!carom_buffer_room(&cursor->base, block->size)) return CAROM_NO_MEMORY;
        CAROM_TRY(carom_block_unpack(block, cursor->history->file, (uint8_t *)cursor->base.bytes));
        cursor->base_epoch = epoch;
        cursor->has_base = true;
    }
    carom_reader records = carom_buffer_reader(&cursor->base, block->size);
    return carom_decode(&cursor->decoder, &records, UINT64_MAX);
}

static carom_status restart(carom_cursor *cursor, const carom_chunk *chunk) {
    carom_decoder_reset(&cursor->decoder);
    cursor->chunk = chunk->block.first;
    cursor->copied = 0;
    cursor->unread = (carom_reader){0};
    return cursor->decoder.light ? CAROM_OK : apply_base(cursor, chunk->epoch);
}

/// Takes a copy of what the cursor has not seen of a chunk: the frame's texts will point into it.
static carom_status fetch(carom_cursor *cursor, const carom_chunk *chunk) {
    const carom_history *history = cursor->history;
    bool open = chunk == &history->open;
    size_t size = open ? history->records.length : chunk->block.size;
    if (size == cursor->copied) return CAROM_OK;
    size_t fresh = size - cursor->copied;
    uint8_t *copy = carom_arena_take(&cursor->decoder.arena, open ? fresh : size, 1);
    if (!copy) return CAROM_NO_MEMORY;
    if (open)
        memcpy(copy, history->records.bytes + cursor->copied, fresh);
    else
        CAROM_TRY(carom_block_unpack(&chunk->block, history->file, copy));
    cursor->unread = carom_reader_of(open ? copy : copy + cursor->copied, fresh);
    cursor->copied = size;
    return CAROM_OK;
}

static carom_status reach(carom_cursor *cursor, const carom_chunk *chunk, uint64_t tick) {
    carom_decoder *decoder = &cursor->decoder;
    decoder->tracking = true;
    decoder->changed.count = 0;
    if (!cursor->placed || cursor->chunk != chunk->block.first || decoder->frame.tick > tick)
        CAROM_TRY(restart(cursor, chunk));
    CAROM_TRY(carom_decode(decoder, &cursor->unread, tick));
    if (carom_reader_left(&cursor->unread) == 0) {
        CAROM_TRY(fetch(cursor, chunk));
        CAROM_TRY(carom_decode(decoder, &cursor->unread, tick));
    }
    return decoder->ticked && decoder->frame.tick == tick ? CAROM_OK : CAROM_INVALID;
}

carom_status carom_cursor_seek(carom_cursor *cursor, uint64_t tick, const carom_frame **frame,
                               carom_error *error) {
    carom_history_summary held = carom_history_summarize(cursor->history);
    if (held.empty) return CAROM_FAIL(error, CAROM_INVALID, "no tick has been recorded");
    if (tick < held.first || tick > held.last)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "there is no tick %" PRIu64 "; the ticks run from %" PRIu64
                          " to %" PRIu64,
                          tick, held.first, held.last);
    const carom_chunk *chunk = chunk_of(cursor->history, tick);
    carom_status status = reach(cursor, chunk, tick);
    cursor->placed = status == CAROM_OK;
    if (status == CAROM_NO_MEMORY) return CAROM_FAIL_MEMORY(error);
    if (status != CAROM_OK)
        return CAROM_FAIL(
            error, status, "%s: the recording is corrupt in ticks %" PRIu64 " to %" PRIu64,
            carom_frame_text(cursor->history->path), chunk->block.first, chunk->block.last);
    *frame = carom_decoder_frame(&cursor->decoder);
    return CAROM_OK;
}

bool carom_cursor_changed(const carom_cursor *cursor, carom_frame_ids *ids) {
    *ids = (carom_frame_ids){cursor->decoder.changed.items, cursor->decoder.changed.count};
    return cursor->placed && cursor->decoder.tracking;
}
