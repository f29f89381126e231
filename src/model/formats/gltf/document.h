// A glTF's JSON, and checked ways to read it. Every number in it is a real, since the format lets
// 48.0 stand for 48. The dictionaries of version 1 are made arrays, as in version 2.
#pragma once
#include "model/input/json.h"

typedef struct {
    carom_input *input;
    json_t *root;
    carom_word text;   ///< What that was parsed from, unless the file is binary.
    json_t *ids;       ///< For version 1: by list and then by id, the item's index.
    carom_word binary; ///< What a GLB holds after its JSON.
    /// What is being read, or is at fault. Its line is slow to find, and a fault in a material is
    /// passed over, so that is added to the error only once the whole load has failed.
    const json_t *place;
    /// Decoded bytes, each empty until it is needed: for each of `buffers`, each of `accessors`,
    /// and twice for each of `bufferViews`. They are one array, which ends at `end`.
    carom_buffer *buffers, *sparse, *meshopt, *draco, *end;
} carom_gltf;

/// As `CAROM_INPUT_FAIL`, at the line of `value`.
#define CAROM_GLTF_FAIL_AT(gltf, value, ...)                                                       \
    ((gltf)->place = (value), CAROM_INPUT_FAIL((gltf)->input, __VA_ARGS__))
#define CAROM_GLTF_DAMAGED(gltf, value, ...)                                                       \
    CAROM_GLTF_FAIL_AT(gltf, value, "it is damaged: " __VA_ARGS__)

/// Borrows `input` and `file`, and may replace the file with a decoded copy. Close the document
/// even after a failure.
carom_status carom_gltf_open(carom_gltf *gltf, carom_input *input, carom_buffer *file);
void carom_gltf_close(carom_gltf *gltf);

/// NULL if it is absent or null, or if `object` is no object.
const json_t *carom_gltf_member(const json_t *object, const char *key);
const json_t *carom_gltf_extension(const json_t *object, const char *name);
/// The length of a top-level list, such as "nodes".
size_t carom_gltf_count(const carom_gltf *gltf, const char *list);
/// Follows a reference into a top-level list, and makes that item the `place`. `index` may be NULL.
carom_status carom_gltf_item(carom_gltf *gltf, const char *list, const json_t *reference,
                             const json_t **item, size_t *index);

// Each of these leaves its result alone if the member is absent, and fails if it is of another
// type.
carom_status carom_gltf_whole(carom_gltf *gltf, const json_t *object, const char *key,
                              size_t *value);
carom_status carom_gltf_reals(carom_gltf *gltf, const json_t *object, const char *key,
                              double *values, size_t count);
carom_status carom_gltf_list(carom_gltf *gltf, const json_t *object, const char *key,
                             const json_t **list);

/// Part of a buffer, which comes from a GLB, a data URI or a file.
typedef struct {
    carom_word bytes; ///< Unpacked, if they were under meshopt. They last as the document does.
    size_t stride;    ///< 0 if the items are packed tight.
    size_t index;     ///< Among `bufferViews`.
} carom_gltf_view;

/// Reads the view that is the `bufferView` of `owner`.
carom_status carom_gltf_view_of(carom_gltf *gltf, const json_t *owner, carom_gltf_view *view);
/// Reads a data URI, or the file that a URI names, into an empty buffer.
carom_status carom_gltf_read_uri(carom_gltf *gltf, const char *uri, carom_buffer *buffer);
/// Makes room for `size` zeros in an empty buffer.
carom_status carom_gltf_reserve(carom_buffer *buffer, size_t size);
