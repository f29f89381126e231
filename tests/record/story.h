// A made-up run that uses every field of a frame, and a dump of frames that shares no code with the
// recording's tables.
#pragma once
#include "record/history.h"
#include "support/shapes.h"
#include "support/test.h"
#include <stdio.h>

enum { STORY_ACTORS = 24, STORY_DRAWS = 64, STORY_PAIRS = 64 };

typedef struct {
    test_rng rng;
    carom_shape *shapes[TEST_SHAPE_KINDS];
    carom_look *look;
    uint64_t next_id, ticks;
    size_t statics, count, draw_count, pair_count;
    carom_frame_actor actors[STORY_ACTORS];
    carom_frame_contact contacts[4];
    carom_frame_draw draws[STORY_DRAWS];
    carom_frame_pair pairs[STORY_PAIRS];
    carom_frame frame; ///< What stands from tick to tick.
} story;

/// It starts with `statics` actors that never change.
void story_begin(story *tale, uint64_t seed, size_t statics);
void story_end(story *tale);
/// Appends the next tick, in which each thing happens with the chance `busy`. Returns the digest of
/// the frame that the history should now give for it.
uint64_t story_tell(story *tale, carom_history *history, double busy);

/// Writes every field as text.
void dump_frame(FILE *file, const carom_frame *frame);
uint64_t digest_frame(const carom_frame *frame);
/// Fails unless the seek succeeds.
const carom_frame *frame_at(carom_cursor *cursor, uint64_t tick);
