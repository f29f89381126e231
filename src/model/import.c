// The parent's side of an import: it starts the child, and trusts nothing that comes back.
#include "model/import.h"
#include "base/error.h"
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    carom_scene *scene;
    carom_channel *channel;
    size_t first_vertex; ///< Of the current mesh.
    bool done, broken;
} receiver;

static bool find(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/// Linking to Assimp would add 3 ms to the start of every process, so it is opened on first use.
static bool open_assimp(carom_import_job *job) {
    void *library = dlopen(CAROM_ASSIMP_NAME, RTLD_NOW);
    if (!library) library = dlopen(CAROM_ASSIMP_FOLDER "/" CAROM_ASSIMP_NAME, RTLD_NOW);
    return library && find(library, "aiImportFileEx", &job->import_file) &&
           find(library, "aiGetErrorString", &job->last_error) &&
           find(library, "aiAttachLogStream", &job->attach_log);
}

static carom_status broken(receiver *r) {
    r->broken = true;
    return CAROM_INVALID;
}

static carom_status take(receiver *r, void *data, size_t size) {
    return carom_channel_read(r->channel, data, size) ? CAROM_OK : broken(r);
}

static carom_status take_text(receiver *r, carom_import_message kind) {
    char text[PATH_MAX];
    size_t length = 0;
    CAROM_TRY(take(r, &length, sizeof length));
    if (length >= sizeof text) return broken(r);
    CAROM_TRY(take(r, text, length));
    text[length] = '\0';
    if (kind == CAROM_IMPORT_FAILED) return CAROM_FAIL(r->scene->error, CAROM_INVALID, "%s", text);
    if (kind == CAROM_IMPORT_NODE)
        return carom_scene_begin(r->scene, (carom_word){text, length}, false);
    CAROM_TRY(carom_scene_add_source(r->scene, text));
    return carom_channel_reply(r->channel) ? CAROM_OK : broken(r);
}

static carom_status take_face(receiver *r) {
    uint32_t count = 0;
    CAROM_TRY(take(r, &count, sizeof count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = 0;
        CAROM_TRY(take(r, &index, sizeof index));
        if (index >= r->scene->vertices.count - r->first_vertex)
            return CAROM_SCENE_FAIL(r->scene, "vertex index %u is out of range", index);
        CAROM_TRY(carom_scene_add_corner(r->scene, r->first_vertex + index));
    }
    return carom_scene_end_face(r->scene);
}

static carom_status take_message(receiver *r) {
    uint8_t kind = 0;
    CAROM_TRY(take(r, &kind, sizeof kind));
    switch (kind) {
    case CAROM_IMPORT_FILE:
    case CAROM_IMPORT_NODE:
    case CAROM_IMPORT_FAILED: return take_text(r, kind);
    case CAROM_IMPORT_PLACE: {
        double metres_per_unit = 0;
        carom_mat axes;
        CAROM_TRY(take(r, &metres_per_unit, sizeof metres_per_unit));
        CAROM_TRY(take(r, &axes, sizeof axes));
        carom_scene_place(r->scene, metres_per_unit, &axes);
        return CAROM_OK;
    }
    case CAROM_IMPORT_MESH:
        r->first_vertex = r->scene->vertices.count;
        return take(r, &r->scene->color, sizeof r->scene->color);
    case CAROM_IMPORT_VERTEX: {
        carom_vec position;
        carom_model_color color;
        CAROM_TRY(take(r, &position, sizeof position));
        CAROM_TRY(take(r, &color, sizeof color));
        return carom_scene_add_vertex(r->scene, position, color);
    }
    case CAROM_IMPORT_FACE: return take_face(r);
    case CAROM_IMPORT_DONE: r->done = true; return CAROM_OK;
    default: return broken(r);
    }
}

static carom_status receive_from(pid_t child, carom_scene *scene, carom_channel *channel) {
    receiver r = {.scene = scene, .channel = channel};
    carom_status status = CAROM_OK;
    while (status == CAROM_OK && !r.done) status = take_message(&r);
    // With its socket shut, a child that is still running ends at its next message.
    (void)shutdown(channel->socket, SHUT_RDWR);
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR) continue;
    if (!r.broken) return status;
    int ended_by = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
    if (ended_by == SIGINT || ended_by == SIGTERM || ended_by == SIGHUP)
        return CAROM_SCENE_FAIL(scene, "reading it was interrupted");
    return CAROM_SCENE_FAIL(scene, "Assimp %s on it; the file may be damaged, so export it again",
                            ended_by == SIGXCPU ? "hung" : "crashed");
}

carom_status carom_import(carom_scene *scene, carom_contents bytes, carom_import_format format) {
    carom_import_job job = {.path = scene->path, .bytes = bytes, .format = format};
    if (!open_assimp(&job))
        return CAROM_SCENE_FAIL(scene, "this format needs the Assimp library; install it (%s)",
                                dlerror());
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return CAROM_SCENE_FAIL(scene, "cannot start the reader: %s", strerror(errno));
    pid_t child = fork();
    int cause = errno;
    job.channel.socket = sockets[child == 0];
    (void)close(sockets[child != 0]);
    if (child == 0) carom_import_run(&job);
    carom_status status =
        child > 0 ? receive_from(child, scene, &job.channel)
                  : CAROM_SCENE_FAIL(scene, "cannot start the reader: %s", strerror(cause));
    (void)close(job.channel.socket);
    return status;
}

carom_status carom_fbx_read(carom_scene *scene, carom_contents *bytes) {
    if (!carom_contents_decode(bytes)) return CAROM_NO_MEMORY;
    size_t mark = carom_mark_length(bytes->data);
    return carom_import(scene, (carom_contents){bytes->data + mark, bytes->size - mark},
                        CAROM_IMPORT_FBX);
}
