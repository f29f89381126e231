// The parts of a glTF that Assimp would misread, and that the child of an import reads for itself.
// As in the rest of the child, a fault ends the process with its cause, and nothing is freed.
#pragma once
#include "model/import.h"
#include "model/json_view.h"

#define CAROM_GLB_HEADER_SIZE 20 ///< With that of the first chunk, which is the JSON.
#define CAROM_GLTF_FLOAT 5126    ///< An accessor's `componentType`.

/// One of the arrays at the top of the JSON.
typedef struct {
    const char *key;
    const char *close; ///< Its closing bracket.
    CAROM_ARRAY(const char *) values;
} carom_gltf_list;

typedef struct {
    carom_import_job *job;
    carom_gltf_list nodes, meshes, skins, accessors, views, buffers;
    carom_contents chunk;   ///< What follows the JSON of a GLB.
    carom_contents *loaded; ///< One for each buffer. It is empty until it is needed.
} carom_gltf;

/// Finds the lists in the job's bytes, which `carom_gltf_read` has checked.
carom_gltf carom_gltf_open(carom_import_job *job);
const char *carom_gltf_item(const carom_gltf *gltf, const carom_gltf_list *list, size_t index);
/// The items of an accessor, each of `width` floats, whatever type the file stores them in.
float *carom_gltf_floats(carom_gltf *gltf, size_t accessor, size_t width, size_t *count);

/// Rewrites the job's bytes so that Assimp reads them rightly, and fills its `extra` and `copies`.
void carom_gltf_mend(carom_import_job *job);
