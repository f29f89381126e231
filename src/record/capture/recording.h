// The inside of a game's recording.
#pragma once
#include "carom/record.h"
#include "platform/draft.h"
#include "record/capture/frame_draft.h"
#include "record/containers/map.h"

typedef struct {
    carom_frame_draft draft;
    carom_changes changes; ///< Borrowed from the draft, as it was captured.
} carom_held_frame;

struct carom_recording {
    carom_recording_def def;
    carom_arena texts; ///< Those of the def.
    const char *layers[CAROM_MAX_LAYERS];
    size_t layer_count;
    carom_draft file;
    carom_history *history;
    carom_error fault; ///< Why it takes no more frames, if it does not.

    carom_frame_draft next;
    CAROM_ARRAY(carom_actor) listed; ///< The actors that the next frame is to describe.
    carom_error refused;             ///< The first addition to that frame that was left out.
    bool saw_gone;                   ///< It has had the last event of an actor.
    carom_map live;                  ///< From the id of each actor in the last frame to its handle.

    /// A history cannot go back, so the ticks from `first` up to `end` wait here until no rollback
    /// can reach them. Each is at its number modulo `def.rollback_ticks + 1`.
    uint64_t first, end;
    carom_held_frame held[];
};

static inline carom_rgba carom_rgba_of(uint32_t color) {
    return (carom_rgba){(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8),
                        (uint8_t)color};
}

static inline carom_appearance carom_appearance_of(const carom_recording *recording,
                                                   carom_actor actor) {
    carom_appearance appearance = {0};
    if (recording->def.describe)
        recording->def.describe(recording->def.context, actor, &appearance);
    return appearance;
}
