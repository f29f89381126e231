// Builds a frame by applying records to it, one after another.
#pragma once
#include "record/format/schema.h"

/// Set `assets`, `light` and the `size` of the roster, and leave the rest zero. Its texts point
/// into the records, which must outlast them.
typedef struct {
    const carom_assets *assets;
    bool light;  ///< Pass over actors and overlaps.
    bool ticked; ///< A tick has begun: `frame.tick` is set.
    bool out_of_memory;
    carom_frame frame;
    carom_arena arena;
    carom_roster actors;
    CAROM_ARRAY(uint64_t) bent; ///< The actors that have bends, which the next tick clears.
    bool tracking; ///< While this stays set, `changed` gains each actor that changes or goes.
    CAROM_ARRAY(uint64_t) changed;
    CAROM_ARRAY(carom_frame_pair) overlaps;
    carom_map overlap_places; ///< From 1.
    CAROM_ARRAY(carom_frame_draw) draws;
    CAROM_ARRAY(carom_frame_event) events;
    CAROM_ARRAY(carom_frame_query) queries;
    CAROM_ARRAY(carom_frame_note) notes;
    CAROM_ARRAY(carom_frame_number) plots, phases;
} carom_decoder;

/// Empties the frame and the arena.
void carom_decoder_reset(carom_decoder *decoder);
void carom_decoder_release(carom_decoder *decoder);

/// Applies records until they run out or the next would begin a tick after `tick`. Fails with
/// CAROM_INVALID if they make no sense; then reset it.
carom_status carom_decode(carom_decoder *decoder, carom_reader *records, uint64_t tick);
/// The frame so far. It lasts until the decoder next changes.
const carom_frame *carom_decoder_frame(carom_decoder *decoder);
