// The fields of each struct in a recording. These tables drive writing, reading and comparing.
//
// They are the file format: docs/recordings.md lists them, and old files rely on them. Add a field
// only at the end of its table, and change no default and no enumerator's value.
#pragma once
#include "base/arena.h"
#include "record/format/assets.h"
#include "record/history.h"

typedef enum {
    CAROM_RECORD_INFO = 1,
    CAROM_RECORD_SHAPE,
    CAROM_RECORD_LOOK,
    CAROM_RECORD_TICK,
    CAROM_RECORD_SETUP,
    CAROM_RECORD_VIEW,
    CAROM_RECORD_INPUT,
    CAROM_RECORD_ACTOR,
    CAROM_RECORD_TOUCH,
    CAROM_RECORD_MOVES,
    CAROM_RECORD_REMOVE,
    CAROM_RECORD_OVERLAP,
    CAROM_RECORD_EVENT,
    CAROM_RECORD_QUERY,
    CAROM_RECORD_DRAW,
    CAROM_RECORD_NOTE,
    CAROM_RECORD_PLOT,
    CAROM_RECORD_PHASE,
} carom_record_tag;

typedef enum {
    CAROM_TYPE_FLAG,   ///< bool
    CAROM_TYPE_U32,    ///< uint32_t or an enum
    CAROM_TYPE_U64,    ///< uint64_t
    CAROM_TYPE_SIZE,   ///< size_t
    CAROM_TYPE_COLOR,  ///< carom_rgba
    CAROM_TYPE_NUMBER, ///< double
    CAROM_TYPE_VEC,    ///< carom_vec
    CAROM_TYPE_QUAT,   ///< carom_quat
    CAROM_TYPE_TEXT,   ///< const char *
    CAROM_TYPE_SHAPE,  ///< carom_shape *
    CAROM_TYPE_LOOK,   ///< carom_look *
    CAROM_TYPE_STRUCT, ///< Only as an item of a list.
} carom_field_type;

typedef struct carom_schema carom_schema;

/// What reading needs beyond the bytes.
typedef struct {
    const carom_assets *assets;
    carom_arena *arena; ///< Takes the items of lists. Text is left where it lies, in the bytes.
} carom_decoding;

typedef struct {
    const char *name;
    size_t offset;
    carom_field_type type;
    bool list;                ///< The member is a CAROM_SPAN of that type.
    bool incidental;          ///< Comparing two structs passes over it.
    const carom_schema *item; ///< For a struct.
    const char *const *words; ///< For an enum: the name of each value, then NULL.
} carom_schema_field;

struct carom_schema {
    const carom_schema_field *fields;
    size_t count;
    size_t size;          ///< Of the struct.
    const void *defaults; ///< A field that equals its default is not written. NULL: all zero.
    /// Writes a struct. Shapes and looks are added to `assets`, and written as their numbers.
    void (*put)(carom_buffer *out, const void *value, carom_assets *assets);
    /// Reads a struct's `body`, which is what follows its length, into the members that the schema
    /// names. It leaves the others alone. False if the bytes make no sense or the arena fails.
    bool (*get)(carom_reader body, void *value, const carom_decoding *decoding);
};

/// Any CAROM_SPAN. Copy it in and out as bytes.
typedef CAROM_SPAN(void) carom_any_span;

#define CAROM_MEMBER(owner, member, label, kind, ...)                                              \
    { .name = (label), .offset = offsetof(owner, member), .type = CAROM_TYPE_##kind, __VA_ARGS__ }

/// A tag, then a struct.
static inline void carom_put_record(carom_buffer *out, carom_record_tag tag,
                                    const carom_schema *schema, const void *value,
                                    carom_assets *assets) {
    carom_put_varint(out, tag);
    schema->put(out, value, assets);
}

/// Each describes some members of a `carom_frame`.
extern const carom_schema carom_tick_schema, carom_setup_schema, carom_view_schema,
    carom_input_schema;
/// Each describes some members of a `carom_frame_motion`. A pose is written as moves.h says.
extern const carom_schema carom_pose_schema, carom_touch_schema;
/// All of a `carom_frame_actor` but its motion, of which it has only the id.
extern const carom_schema carom_actor_schema;
extern const carom_schema carom_info_schema, carom_pair_schema, carom_event_schema,
    carom_query_schema, carom_draw_schema, carom_note_schema, carom_number_schema,
    carom_param_schema, carom_field_schema;

/// The bytes that one value of the field takes in memory; for a list, one item.
static inline size_t carom_field_size(const carom_schema_field *field) {
    switch (field->type) {
    case CAROM_TYPE_FLAG: return sizeof(bool);
    case CAROM_TYPE_U32:
    case CAROM_TYPE_COLOR: return sizeof(uint32_t);
    case CAROM_TYPE_U64:
    case CAROM_TYPE_NUMBER: return sizeof(uint64_t);
    case CAROM_TYPE_VEC: return sizeof(carom_vec);
    case CAROM_TYPE_QUAT: return sizeof(carom_quat);
    case CAROM_TYPE_STRUCT: return field->item->size;
    default: return sizeof(void *);
    }
}
