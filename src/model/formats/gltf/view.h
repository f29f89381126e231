// The bytes of a glTF: buffers from a GLB, a data URI or a file, and the views into them.
#pragma once
#include "model/formats/gltf/document.h"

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
