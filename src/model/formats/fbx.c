// FBX, through Assimp in a child process. Assimp is given the bytes, and its FBX reader opens no
// file.
#include "model/formats/assimp_scene.h"
#include "model/formats/formats.h"
#include "model/input/binary.h"
#include "model/input/isolate.h"
#include "platform/library.h"
#include <assimp/cimport.h>
#include <limits.h>
#include <stdlib.h>

#define OLDEST_VERSION 7100

static const char binary_magic[] = "Kaydara FBX Binary  \0\x1a";

typedef struct {
    __typeof__(aiImportFileFromMemory) *import_file;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiAttachLogStream) *attach_log;
    carom_error logged;  ///< The last message in Assimp's log, if that was an error.
    carom_error damaged; ///< Why Assimp left out a mesh, if it did.
} import_job;

/// Assimp leaves out a damaged mesh, and says so only in its log: an error, and straight after it a
/// broken link. A broken link alone is a kind of object that it does not know, such as a curve.
static void watch_log(const char *message, char *context) {
    import_job *job = (import_job *)(void *)context;
    if (strstr(message, "failed to read source object for incoming Model link") &&
        job->logged.status != CAROM_OK && !strstr(job->logged.message, "aterial"))
        job->damaged = job->logged;
    const char *cause = strstr(message, "FBX-");
    job->logged.status = CAROM_OK;
    if (cause && strncmp(message, "Error", 5) == 0)
        carom_error_set(&job->logged, CAROM_INVALID, "%.*s", (int)strcspn(cause, "\n"), cause);
}

static carom_status fail(carom_input *input, const char *lead, const char *cause) {
    const char *line = strstr(cause, "line "); // Assimp gives one for a text file.
    if (line && strncmp(cause, "FBX-", 4) == 0) input->line = strtoul(line + 5, NULL, 10);
    return CAROM_INPUT_FAIL(input, "%s: %s", lead, cause);
}

/// Linking to Assimp would add 3 ms to the start of every process, so it is opened on first use.
/// The copy that the build saw comes first, since several versions share one name.
static bool open_assimp(import_job *job) {
    const char *built = CAROM_ASSIMP_PATH;
    bool there = carom_file_examine(built).kind == CAROM_FILE_REGULAR;
    carom_library *library = carom_library_open(there ? built : CAROM_ASSIMP_NAME);
    return library &&
           carom_library_find(library, "aiImportFileFromMemory", (void *)&job->import_file) &&
           carom_library_find(library, "aiGetErrorString", (void *)&job->last_error) &&
           carom_library_find(library, "aiAttachLogStream", (void *)&job->attach_log);
}

/// The request is the file's bytes.
static carom_status run_assimp(carom_input *input, carom_message *request, carom_message *reply) {
    import_job job = {0};
    if (!open_assimp(&job))
        return CAROM_INPUT_FAIL(input, "this format needs the Assimp library; install it (%s)",
                                carom_library_error());
    job.attach_log(&(struct aiLogStream){watch_log, (char *)&job});
    const struct aiScene *scene =
        job.import_file(request->bytes.bytes, (unsigned)request->bytes.length, 0, "fbx");
    if (job.damaged.status != CAROM_OK)
        return fail(input, "a mesh is damaged", job.damaged.message);
    if (!scene) return fail(input, "it is damaged, cut off or no FBX", job.last_error());
    return carom_assimp_flatten(input, scene, reply);
}

CAROM_DECODER(carom_assimp_decoder, run_assimp);

static bool is_binary(carom_word file) {
    return file.length >= sizeof binary_magic + 4 && strcmp(file.start, binary_magic) == 0;
}

/// As in 7400 for FBX 7.4, or 0 if the file does not say.
static unsigned long version_of(carom_word file) {
    static const char key[] = "FBXVersion:";
    if (is_binary(file))
        return (uint32_t)carom_binary_whole(file.start + sizeof binary_magic, 4, false);
    const char *stated = strstr(file.start, key);
    return stated ? strtoul(stated + strlen(key), NULL, 10) : 0;
}

carom_status carom_fbx_read(carom_scene *scene, carom_buffer *file) {
    CAROM_TRY(carom_input_decode(file));
    carom_word bytes = carom_past_mark(file);
    CAROM_TRY(carom_scene_check_count(scene, (double)file->length, UINT_MAX, "bytes"));
    unsigned long version = version_of(bytes);
    if (version > 0 && version < OLDEST_VERSION)
        return CAROM_SCENE_FAIL(
            scene,
            "it is FBX %lu.%lu, which is too old; export it as FBX 7.1 (2011) or later, or as glTF",
            version / 1000, version % 1000 / 100);
    if (!carom_fbx_mark_lod_groups(bytes, is_binary(bytes), version)) return CAROM_NO_MEMORY;
    carom_message request = {0}, reply = {0};
    carom_put_bytes(&request, bytes.start, bytes.length);
    carom_status status =
        carom_isolate(&scene->input, "Assimp", &carom_assimp_decoder, &request, &reply);
    if (status == CAROM_OK) status = carom_assimp_take(scene, &reply);
    carom_buffer_free(&reply.bytes);
    return status;
}
