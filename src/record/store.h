// The inside of a history: chunks of ticks, each of which builds on a base.
//
// A base and the chunks that build on it are an epoch. Chunks are in order and leave out no tick.
// The newest ticks are in the open chunk, which is not yet compressed.
#pragma once
#include "record/block.h"
#include "record/encoder.h"

#define CAROM_CHUNK_TICKS 600 ///< The most in a chunk: all that a cut-off recording can lose.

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

struct carom_history {
    carom_history_info info;
    carom_arena texts;
    carom_assets assets;
    CAROM_ARRAY(carom_block) bases;
    uint64_t first_epoch; ///< That of `bases.items[0]`.
    CAROM_ARRAY(carom_chunk) chunks;

    // When it was made by a run.
    carom_encoder *encoder;
    carom_chunk open; ///< Its block has only its ticks. It has none if `records` is empty.
    carom_bytes records;
    size_t key_size;   ///< Of the key that starts `records`.
    size_t epoch_cost; ///< Of the closed chunks in the newest epoch.
    size_t memory, limit;
    bool broken; ///< Memory ran out in an append.
    carom_recorder recorder;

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

/// Writes a closed chunk, and whatever it needs that is not yet in the file.
void carom_recorder_add(carom_recorder *recorder, const carom_history *history,
                        const carom_chunk *chunk);
/// Fails, naming the file, if a write has.
carom_status carom_recorder_check(const carom_recorder *recorder, carom_error *error);
