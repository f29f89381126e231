// Reading glTF and FBX through Assimp. A damaged file can crash or hang Assimp, and live reload
// meets half-written files every day, so it runs in a child process that streams back what it read.
#pragma once
#include "model/channel.h"
#include "model/scene.h"
#include <assimp/cimport.h>

typedef enum { CAROM_IMPORT_GLTF, CAROM_IMPORT_GLB, CAROM_IMPORT_FBX } carom_import_format;

/// Each message is its kind, as a byte, then what is listed here. Text is a `size_t` and the bytes.
typedef enum {
    CAROM_IMPORT_FILE,   ///< Text: the path of a file to be read. The child waits for a reply.
    CAROM_IMPORT_PLACE,  ///< A `double`, the metres in a unit, and a `carom_mat` of the axes.
    CAROM_IMPORT_NODE,   ///< Text: its name.
    CAROM_IMPORT_MESH,   ///< A `carom_model_color`. Indices count from the next vertex.
    CAROM_IMPORT_VERTEX, ///< A `carom_vec` and a `carom_model_color`.
    CAROM_IMPORT_FACE,   ///< A `uint32_t` count, and that many more: the indices.
    CAROM_IMPORT_FAILED, ///< Text: the whole error.
    CAROM_IMPORT_DONE,
} carom_import_message;

/// The name of a buffer that a mended glTF has beside its own.
#define CAROM_IMPORT_EXTRA "carom-extra.bin"

/// The instances of a node's meshes, within that node. Each array may be NULL.
typedef struct {
    size_t count;
    const float *translations, *rotations, *scales; ///< Of 3, 4 and 3 floats each.
} carom_import_copies;

typedef struct {
    const char *path;
    carom_contents bytes;
    carom_import_format format;
    __typeof__(aiImportFileEx) *import_file;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiAttachLogStream) *attach_log;
    carom_channel channel;

    // The child's.
    uint64_t inherited_memory, bytes_read;
    carom_error missing;  ///< Why the first file that could not be read was not.
    carom_error logged;   ///< The last error in Assimp's log.
    carom_contents extra; ///< The bytes of CAROM_IMPORT_EXTRA.
    /// For each node of a mended glTF, whose name starts with its index here and a colon.
    carom_import_copies *copies;
    size_t node_count;
} carom_import_job;

carom_status carom_import(carom_scene *scene, carom_contents bytes, carom_import_format format);

// The child's side. Each ends the process if the parent has gone.
_Noreturn void carom_import_run(carom_import_job *job);
/// `line` may be 0.
__attribute__((format(printf, 3, 4))) _Noreturn void
carom_import_fail(carom_import_job *job, size_t line, const char *format, ...);
/// Each of these three fails the import, if it cannot have the memory or the file.
void carom_import_need(carom_import_job *job, bool has_memory);
void *carom_import_allocate(carom_import_job *job, size_t count, size_t size);
carom_contents carom_import_read(carom_import_job *job, const char *uri);
void carom_import_send(carom_import_job *job, carom_import_message kind, const void *data,
                       size_t size);
/// Adds to the last message.
void carom_import_append(carom_import_job *job, const void *data, size_t size);
void carom_import_send_text(carom_import_job *job, carom_import_message kind, const char *text);
/// Sends the scene's units and axes, then each node's meshes in the scene's own space.
void carom_import_send_scene(carom_import_job *job, const struct aiScene *scene);
