// The inside of a history: chunks of ticks, each of which builds on a base.
//
// A base and the chunks that build on it are an epoch. Chunks are in order and leave out no tick.
// The newest ticks are in the open chunk, which is not yet compressed.
#pragma once
#include "base/arena.h"
#include "platform/thread.h"
#include "record/format/block.h"
#include "record/format/encoder.h"

#define CAROM_CHUNK_TICKS 600 ///< The most in a chunk.

typedef struct {
    carom_block block;
    uint64_t epoch;
    size_t cost; ///< Bytes of memory, with the assets that came in it.
} carom_chunk;

/// A recording that is being written.
typedef struct {
    FILE *file;
    const char *path;
    uint64_t assets; ///< The number of the last asset written.
    uint64_t epochs; ///< The first epoch whose base is still to write.
    int fault;       ///< The `errno` of the first failure, after which nothing more is written.
} carom_recorder;

/// The packing of a closed chunk and a new base, and the writing of the chunk, on another thread.
/// That thread touches only this, and the history waits for it at fixed ticks, so timing never
/// decides what a history holds. Meanwhile the history's own blocks borrow the records here.
typedef struct {
    bool busy;
    carom_thread *thread;
    bool has_chunk, has_base; ///< There is one to pack. It is the history's newest.
    carom_chunk chunk;
    carom_block base;
    carom_buffer chunk_records, base_records;

    carom_recorder recorder; ///< A copy, which replaces the history's afterwards.
    carom_buffer assets;     ///< The records of those that the file lacks.
    carom_block chunk_base;  ///< The base that the chunk builds on.
} carom_packing;

struct carom_history {
    carom_history_info info;
    carom_arena texts;
    carom_assets assets;
    CAROM_ARRAY(carom_block) bases;
    uint64_t first_epoch; ///< That of `bases.items[0]`.
    CAROM_ARRAY(carom_chunk) chunks;

    // When it was made by a run.
    carom_encoder *encoder;
    carom_chunk open; ///< Only `first` and `last` of its block are set, if there are `records`.
    carom_buffer records;
    size_t key_size;   ///< Of the key that starts `records`.
    size_t epoch_cost; ///< Of the closed chunks in the newest epoch.
    size_t memory, limit;
    bool broken; ///< Memory ran out in an append.
    carom_recorder recorder;
    carom_packing packing;

    // When it was opened from a recording.
    FILE *file;
    const char *path;
    bool cut_off;
};

/// An empty history that takes no ticks, or NULL when out of memory.
carom_history *carom_history_allocate(void);

static inline const carom_block *carom_history_base(const carom_history *history, uint64_t epoch) {
    return &history->bases.items[epoch - history->first_epoch];
}

/// Starts on what `history->packing` has been given. With no thread to be had, it does it at once.
void carom_packing_start(carom_history *history);
/// Waits for it, if it is busy, and takes in the results. A lack of memory breaks the history.
void carom_packing_finish(carom_history *history);

/// The records of the assets that are not yet in the file, which from now on count as written.
carom_buffer carom_recorder_take_assets(carom_recorder *recorder, const carom_assets *assets);
/// Writes `assets`, and frees them; then `base`, unless it is in the file; and then the chunk.
void carom_recorder_add(carom_recorder *recorder, carom_buffer *assets, const carom_block *base,
                        const carom_chunk *chunk);
/// Fails, naming the file, if a write has.
carom_status carom_recorder_check(const carom_recorder *recorder, carom_error *error);
