// Structs to bytes and back, by their schemas.
//
// A struct is its length, a mask of the fields that differ from their defaults, and those fields in
// order. So a reader passes over any fields that were added after it was written.
#pragma once
#include "record/containers/arena.h"
#include "record/format/assets.h"
#include "record/format/schema.h"

/// What reading needs beyond the bytes.
typedef struct {
    const carom_assets *assets;
    carom_arena *arena; ///< Takes the items of lists. Text is left where it lies, in the bytes.
} carom_decoding;

/// Writes a tag, then a struct. Shapes and looks are added to `assets`, and written as their numbers
/// there.
void carom_put_record(carom_buffer *out, carom_record_tag tag, const carom_schema *schema,
                      const void *value, carom_assets *assets);

/// Reads a struct's `body`, which is what follows its length, into the members that the schema
/// names. It leaves the others alone. False if the bytes make no sense or the arena fails.
bool carom_get_fields(carom_reader body, const carom_schema *schema, void *value,
                      const carom_decoding *decoding);
