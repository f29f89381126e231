#include "base/error.h"
#include "record/history/store.h"
#include <inttypes.h>

/// A chunk closes once its ticks take this many bytes, which keeps a seek to some milliseconds.
#define CHUNK_BYTES ((size_t)1280 << 10)
/// An epoch closes at this share of the limit: its base and assets last as long as any of it.
#define EPOCHS_IN_MEMORY 8
/// A closed chunk is packed, and on disk, by this many ticks later.
#define PACKING_TICKS 100

carom_history *carom_history_allocate(void) {
    carom_history *history = carom_allocate(NULL, 1, sizeof *history);
    if (history) history->assets.roster.size = sizeof(carom_asset);
    return history;
}

carom_status carom_history_create(const carom_history_def *def, carom_history **history,
                                  carom_error *error) {
    carom_history *made = carom_history_allocate();
    if (!made) return CAROM_FAIL_MEMORY(error);
    made->info =
        (carom_history_info){carom_arena_text(&made->texts, def->info.script),
                             carom_arena_text(&made->texts, def->info.test), def->info.seed};
    made->limit = def->memory ? def->memory : CAROM_HISTORY_MEMORY;
    made->encoder = carom_encoder_create(&made->assets);
    if (!made->encoder || made->texts.failed) {
        carom_history_destroy(made);
        return CAROM_FAIL_MEMORY(error);
    }
    *history = made;
    return CAROM_OK;
}

void carom_history_destroy(carom_history *history) {
    if (!history) return;
    carom_history_finish(history, NULL);
    if (history->file) (void)fclose(history->file);
    for (size_t i = 0; i < history->bases.count; i++)
        carom_free(NULL, history->bases.items[i].packed);
    for (size_t i = 0; i < history->chunks.count; i++)
        carom_free(NULL, history->chunks.items[i].block.packed);
    CAROM_RELEASE(NULL, &history->bases);
    CAROM_RELEASE(NULL, &history->chunks);
    carom_buffer_free(&history->records);
    carom_buffer_free(&history->packing.chunk_records);
    carom_buffer_free(&history->packing.base_records);
    carom_encoder_destroy(history->encoder);
    carom_assets_release(&history->assets);
    carom_arena_clear(&history->texts);
    carom_free(NULL, history);
}

static void forget_oldest_chunk(carom_history *history) {
    carom_chunk *chunks = history->chunks.items;
    history->memory -= chunks[0].cost;
    carom_free(NULL, chunks[0].block.packed);
    CAROM_DROP_FIRST(&history->chunks, 1);
    if (chunks[0].epoch == history->first_epoch) return;

    carom_block *bases = history->bases.items;
    history->memory -= bases[0].packed_size;
    carom_free(NULL, bases[0].packed);
    CAROM_DROP_FIRST(&history->bases, 1);
    carom_assets_forget(&history->assets, ++history->first_epoch);
}

/// Has the block borrow the records until they are packed.
static void lend(carom_block *block, const carom_buffer *records) {
    block->records = (const uint8_t *)records->bytes;
    block->size = records->length;
}

static bool close_chunk(carom_history *history) {
    carom_packing *job = &history->packing;
    carom_chunk chunk = history->open;
    lend(&chunk.block, &history->records);
    chunk.cost = sizeof chunk + history->assets.cost;
    if (!CAROM_APPEND(NULL, &history->chunks, chunk)) return false;
    history->memory += chunk.cost;
    history->assets.cost = 0;
    carom_buffer spare = job->chunk_records;
    job->chunk_records = history->records;
    history->records = spare;
    job->has_chunk = true;
    return true;
}

static bool begin_epoch(carom_history *history) {
    carom_packing *job = &history->packing;
    carom_block base = {.type = CAROM_BLOCK_BASE};
    history->assets.epoch = history->first_epoch + history->bases.count;
    carom_buffer_room(&job->base_records, 0); // Even an empty base needs something to point at.
    carom_encode_base(history->encoder, &job->base_records);
    lend(&base, &job->base_records);
    job->has_base = !job->base_records.failed && CAROM_APPEND(NULL, &history->bases, base);
    history->epoch_cost = 0;
    return job->has_base;
}

static bool begin_chunk(carom_history *history, uint64_t tick) {
    carom_packing_finish(history);
    if (history->broken || (history->records.length > 0 && !close_chunk(history))) return false;
    bool fresh = history->bases.count == 0 || carom_encoder_wants_base(history->encoder) ||
                 history->epoch_cost > history->limit / EPOCHS_IN_MEMORY;
    bool based = !fresh || begin_epoch(history);
    carom_packing_start(history);
    if (!based) return false;
    history->open = (carom_chunk){.block = {.type = CAROM_BLOCK_CHUNK, .first = tick},
                                  .epoch = history->assets.epoch};
    carom_encode_key(history->encoder, &history->records);
    history->key_size = history->records.length;
    return true;
}

static bool chunk_is_full(const carom_history *history) {
    size_t ticks_size = history->records.length - history->key_size + history->assets.cost;
    return history->open.block.last - history->open.block.first + 1 >= CAROM_CHUNK_TICKS ||
           (ticks_size >= CHUNK_BYTES && ticks_size >= history->key_size);
}

static size_t memory_of(const carom_history *history) {
    size_t unpacked = history->records.length + history->packing.chunk_records.length;
    return history->memory + unpacked + history->assets.cost;
}

/// A failure takes back what it wrote, so that the ticks before can still be read.
static bool add_tick(carom_history *history, const carom_changes *changes) {
    uint64_t tick = changes->frame.tick;
    bool begins = history->records.length == 0 ||
                  (tick != history->open.block.last && chunk_is_full(history));
    if (history->bases.count == 0)
        carom_encode_open_overlaps(history->encoder, &changes->frame, &history->records);
    if (begins && !begin_chunk(history, tick)) return false;
    size_t before = begins ? 0 : history->records.length;
    carom_encode_tick(history->encoder, changes, &history->records);
    if (history->records.failed) {
        history->records.length = before;
        history->records.failed = false;
        return false;
    }
    history->open.block.last = tick;
    if (tick - history->open.block.first >= PACKING_TICKS) carom_packing_finish(history);
    while (memory_of(history) > history->limit && history->chunks.count > 1)
        forget_oldest_chunk(history);
    return !history->broken;
}

carom_status carom_history_append(carom_history *history, const carom_changes *changes,
                                  carom_error *error) {
    if (!history->encoder) return CAROM_FAIL(error, CAROM_INVALID, "a recording cannot grow");
    uint64_t last = history->open.block.last;
    if (!history->broken && history->records.length > 0 && changes->frame.tick - last > 1)
        return CAROM_FAIL(error, CAROM_INVALID, "tick %" PRIu64 " cannot follow tick %" PRIu64,
                          changes->frame.tick, last);
    history->broken = history->broken || !add_tick(history, changes);
    if (history->broken) return CAROM_FAIL_MEMORY(error);
    return carom_recorder_check(&history->recorder, error);
}

carom_history_summary carom_history_summarize(const carom_history *history) {
    carom_history_summary summary = {
        .info = history->info, .memory = memory_of(history), .cut_off = history->cut_off};
    size_t closed = history->chunks.count;
    bool open = history->records.length > 0;
    summary.empty = closed == 0 && !open;
    if (summary.empty) return summary;
    summary.first = (closed > 0 ? history->chunks.items[0] : history->open).block.first;
    summary.last = (open ? history->open : history->chunks.items[closed - 1]).block.last;
    return summary;
}
