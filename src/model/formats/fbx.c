// FBX, through Assimp in a child process. Assimp is given the bytes, and can open no file.
#include "model/formats/assimp_scene.h"
#include "model/formats/fbx_lod.h"
#include "model/formats/formats.h"
#include "model/input/binary.h"
#include "model/input/isolate.h"
#include "platform/library.h"
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdlib.h>

#define OLDEST_VERSION 7100
#define ALIAS "carom-model.fbx" ///< The only name that Assimp can open.

static const char binary_magic[] = "Kaydara FBX Binary  \0\x1a";

typedef struct {
    carom_word file;
    __typeof__(aiImportFileEx) *import_file;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiAttachLogStream) *attach_log;
    carom_error logged;  ///< The last message in Assimp's log, if that was an error.
    carom_error damaged; ///< Why Assimp left out a mesh, if it did.
} import;

typedef struct {
    struct aiFile handle;
    carom_word file;
    size_t at;
} stream;

static size_t read_items(struct aiFile *handle, char *items, size_t size, size_t count) {
    stream *from = (stream *)handle;
    size_t left = size > 0 ? (from->file.length - from->at) / size : 0;
    if (count > left) count = left;
    if (count > 0) memcpy(items, from->file.start + from->at, size * count);
    from->at += size * count;
    return count;
}

static size_t tell(struct aiFile *handle) {
    return ((stream *)handle)->at;
}

static size_t size_of(struct aiFile *handle) {
    return ((stream *)handle)->file.length;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    if (origin == aiOrigin_CUR) offset += tell(handle);
    if (origin == aiOrigin_END) offset += size_of(handle);
    if (offset > size_of(handle)) return aiReturn_FAILURE;
    ((stream *)handle)->at = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_stream(struct aiFileIO *io, const char *name, const char *mode) {
    stream *opened = strcmp(name, ALIAS) == 0 && mode[0] == 'r' ? malloc(sizeof *opened) : NULL;
    if (!opened) return NULL;
    *opened = (stream){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
        ((import *)(void *)io->UserData)->file,
        0};
    return &opened->handle;
}

static void close_stream(struct aiFileIO *io, struct aiFile *handle) {
    (void)io;
    free(handle);
}

/// Assimp leaves out a damaged mesh, and says so only in its log: an error, and straight after it a
/// broken link. A broken link alone is a kind of object that it does not know, such as a curve.
static void watch_log(const char *message, char *context) {
    import *job = (import *)(void *)context;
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

static carom_status run_assimp(carom_input *input, void *context, carom_message *reply) {
    import *job = context;
    job->attach_log(&(struct aiLogStream){watch_log, context});
    const struct aiScene *scene =
        job->import_file(ALIAS, 0, &(struct aiFileIO){open_stream, close_stream, context});
    if (job->damaged.status != CAROM_OK)
        return fail(input, "a mesh is damaged", job->damaged.message);
    if (!scene) return fail(input, "it is damaged, cut off or no FBX", job->last_error());
    return carom_assimp_flatten(input, scene, reply);
}

/// Linking to Assimp would add 3 ms to the start of every process, so it is opened on first use.
/// The copy that the build saw comes first, since several versions share one name.
static bool open_assimp(import *job) {
    const char *built = CAROM_ASSIMP_FOLDER "/" CAROM_ASSIMP_NAME;
    bool there = carom_file_examine(built).kind == CAROM_FILE_REGULAR;
    carom_library *library = carom_library_open(there ? built : CAROM_ASSIMP_NAME);
    return library && carom_library_find(library, "aiImportFileEx", (void *)&job->import_file) &&
           carom_library_find(library, "aiGetErrorString", (void *)&job->last_error) &&
           carom_library_find(library, "aiAttachLogStream", (void *)&job->attach_log);
}

static bool is_binary(carom_word file) {
    return file.length >= sizeof binary_magic + 4 && strcmp(file.start, binary_magic) == 0;
}

/// As in 7400 for FBX 7.4, or 0 if the file does not say.
static unsigned long version_of(carom_word file) {
    static const char key[] = "FBXVersion:";
    if (is_binary(file)) return carom_binary_whole(file.start + sizeof binary_magic, 4, false);
    const char *stated = strstr(file.start, key);
    return stated ? strtoul(stated + strlen(key), NULL, 10) : 0;
}

static carom_status take(carom_scene *scene, carom_message *reply, void *value, size_t size) {
    const void *bytes = carom_get_bytes(reply, size);
    if (!bytes)
        return CAROM_SCENE_FAIL(scene, "Assimp's answer is cut off; the file may be damaged");
    memcpy(value, bytes, size);
    return CAROM_OK;
}

static carom_status take_mesh(carom_scene *scene, carom_message *reply) {
    carom_fbx_mesh mesh;
    CAROM_TRY(take(scene, reply, &mesh, sizeof mesh));
    scene->color = mesh.color;
    size_t first = scene->vertices.count;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        carom_fbx_vertex vertex;
        CAROM_TRY(take(scene, reply, &vertex, sizeof vertex));
        CAROM_TRY(carom_scene_add_vertex(scene, vertex.position, vertex.color));
    }
    for (uint32_t i = 0, corners = 0, index = 0; i < mesh.face_count; i++) {
        CAROM_TRY(take(scene, reply, &corners, sizeof corners));
        for (; corners > 0; corners--) {
            CAROM_TRY(take(scene, reply, &index, sizeof index));
            if (index >= mesh.vertex_count)
                return CAROM_SCENE_FAIL(scene, "vertex index %u is out of range", index);
            CAROM_TRY(carom_scene_add_corner(scene, first + index));
        }
        CAROM_TRY(carom_scene_end_face(scene));
    }
    return CAROM_OK;
}

static carom_status take_scene(carom_scene *scene, carom_message *reply) {
    carom_fbx_placement placement;
    CAROM_TRY(take(scene, reply, &placement, sizeof placement));
    carom_scene_place(scene, placement.metres_per_unit, &placement.axes);
    for (const char *node = NULL; (node = carom_get_text(reply));) {
        carom_word geometry = carom_word_of(carom_get_text(reply));
        CAROM_TRY(carom_scene_begin(scene, carom_role_of(carom_word_of(node), geometry), false));
        for (uint64_t left = carom_get_number(reply); left > 0; left--)
            CAROM_TRY(take_mesh(scene, reply));
    }
    return CAROM_OK;
}

carom_status carom_fbx_read(carom_scene *scene, carom_buffer *file) {
    CAROM_TRY(carom_input_decode(file));
    size_t mark = carom_mark_length(file->bytes);
import job = {.file = { file->bytes + mark, file->length - mark } };
    unsigned long version = version_of(job.file);
    if (version > 0 && version < OLDEST_VERSION)
        return CAROM_SCENE_FAIL(
            scene,
            "it is FBX %lu.%lu, which is too old; export it as FBX 7.1 (2011) or later, or as glTF",
            version / 1000, version % 1000 / 100);
    if (!carom_fbx_mark_lod_groups(job.file, is_binary(job.file), version)) return CAROM_NO_MEMORY;
    if (!open_assimp(&job))
        return CAROM_SCENE_FAIL(scene, "this format needs the Assimp library; install it (%s)",
                                carom_library_error());
    carom_message reply = {0};
    carom_status status =
        carom_isolate(&scene->input, "Assimp", file->length, run_assimp, &job, &reply);
    if (status == CAROM_OK) status = take_scene(scene, &reply);
    carom_buffer_free(&reply.bytes);
    return status;
}
