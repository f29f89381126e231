// Turns ticks into records, and remembers enough to write a keyframe at any time.
//
// A keyframe has two levels, so that a large, still level is not written over and over: a base
// holds every actor, and a key holds the actors that have changed since the base, and all else.
#pragma once
#include "record/format/assets.h"
#include "record/history.h"

typedef struct carom_encoder carom_encoder;

/// Returns NULL when out of memory. `assets` must outlast it.
carom_encoder *carom_encoder_create(carom_assets *assets);
/// Accepts NULL.
void carom_encoder_destroy(carom_encoder *encoder);

// When memory runs out, each of these sets `out->failed`, and the encoder is of no further use.
void carom_encode_tick(carom_encoder *encoder, const carom_changes *changes, carom_buffer *out);
/// Before the first key: notes the overlaps that are open already.
void carom_encode_open_overlaps(carom_encoder *encoder, const carom_frame *frame,
                                carom_buffer *out);
void carom_encode_base(carom_encoder *encoder, carom_buffer *out);
void carom_encode_key(carom_encoder *encoder, carom_buffer *out);

/// Whether so much has changed that a key would save little over a new base.
bool carom_encoder_wants_base(const carom_encoder *encoder);
