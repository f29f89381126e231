// The child's side of an import: its limits, and the files that Assimp sees. It frees nothing that
// the end of the process frees.
#include "base/error.h"
#include "model/gltf.h"
#include <assimp/cfileio.h>
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// What Assimp may use: far more than a sound file needs, even a compressed one.
#define BASE_SECONDS 8
#define BYTES_PER_SECOND (256 << 10)
#define BASE_MEMORY ((rlim_t)2 << 30)
#define MEMORY_PER_BYTE 500

/// The name that Assimp is given, so that the contents choose its reader and no path confuses it.
static const char *const aliases[] = {"carom-model.gltf", "carom-model.glb", "carom-model.fbx"};

typedef struct {
    struct aiFile handle;
    carom_contents bytes;
    size_t at;
} open_file;

void carom_import_append(carom_import_job *job, const void *data, size_t size) {
    if (!carom_channel_write(&job->channel, data, size)) _exit(0);
}

void carom_import_send(carom_import_job *job, carom_import_message kind, const void *data,
                       size_t size) {
    carom_import_append(job, &(uint8_t){(uint8_t)kind}, 1);
    carom_import_append(job, data, size);
}

void carom_import_send_text(carom_import_job *job, carom_import_message kind, const char *text) {
    size_t length = strlen(text);
    carom_import_send(job, kind, &length, sizeof length);
    carom_import_append(job, text, length);
}

_Noreturn void carom_import_fail(carom_import_job *job, size_t line, const char *format, ...) {
    carom_error error;
    char cause[sizeof error.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    carom_error_at(&error, job->path, line, "%s", cause);
    for (char *at = error.message; *at; at++)
        if ((unsigned char)*at < ' ') *at = ' ';
    carom_import_send_text(job, CAROM_IMPORT_FAILED, error.message);
    (void)carom_channel_flush(&job->channel);
    _exit(0);
}

void carom_import_need(carom_import_job *job, bool has_memory) {
    if (!has_memory) carom_import_fail(job, 0, "out of memory");
}

void *carom_import_allocate(carom_import_job *job, size_t count, size_t size) {
    void *block = carom_allocate(NULL, count, size);
    carom_import_need(job, block != NULL);
    return block;
}

static void set_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0) return;
    limit.rlim_cur = most < limit.rlim_max ? most : limit.rlim_max;
    (void)setrlimit(resource, &limit);
}

static void allow_for(carom_import_job *job, size_t bytes) {
    job->bytes_read += bytes;
    set_limit(RLIMIT_CPU, BASE_SECONDS + job->bytes_read / BYTES_PER_SECOND);
    if (job->inherited_memory > 0)
        set_limit(RLIMIT_AS,
                  job->inherited_memory + BASE_MEMORY + job->bytes_read * MEMORY_PER_BYTE);
}

/// The size of the process's address space, or 0 where the system does not tell.
static rlim_t memory_in_use(void) {
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0) return 0;
    ssize_t got = read(file, pages, sizeof pages - 1);
    (void)close(file);
    return got > 0 ? strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) : 0;
}

/// Makes a crash quiet, and keeps the parent's signal handlers out of it.
static void detach(void) {
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE,  SIGILL, SIGABRT,
                           SIGXCPU, SIGINT, SIGTERM, SIGHUP};
    sigset_t set;
    (void)sigemptyset(&set);
    for (size_t i = 0; i < CAROM_COUNT_OF(signals); i++) {
        (void)signal(signals[i], SIG_DFL);
        (void)sigaddset(&set, signals[i]);
    }
    (void)sigprocmask(SIG_UNBLOCK, &set, NULL);
    set_limit(RLIMIT_CORE, 0);
}

static size_t read_items(struct aiFile *handle, char *items, size_t size, size_t count) {
    open_file *file = (open_file *)handle;
    size_t left = size > 0 ? (file->bytes.size - file->at) / size : 0;
    if (count > left) count = left;
    if (count > 0) memcpy(items, file->bytes.data + file->at, size * count);
    file->at += size * count;
    return count;
}

static size_t tell(struct aiFile *handle) {
    return ((open_file *)handle)->at;
}

static size_t size_of(struct aiFile *handle) {
    return ((open_file *)handle)->bytes.size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    if (origin == aiOrigin_CUR) offset += tell(handle);
    if (origin == aiOrigin_END) offset += size_of(handle);
    if (offset > size_of(handle)) return aiReturn_FAILURE;
    ((open_file *)handle)->at = offset;
    return aiReturn_SUCCESS;
}

static bool read_beside(carom_import_job *job, const char *name, carom_contents *bytes) {
    char path[PATH_MAX];
    if (!carom_path_beside(job->path, (carom_word){name, strlen(name)}, path, sizeof path))
        return false;
    carom_import_send_text(job, CAROM_IMPORT_FILE, path);
    if (!carom_channel_await(&job->channel)) _exit(0);
    if (carom_contents_read(path, bytes, job->missing.status == CAROM_OK ? &job->missing : NULL) !=
        CAROM_OK)
        return false;
    job->missing.status = CAROM_OK;
    allow_for(job, bytes->size);
    return true;
}

/// A glTF names files by URI, where %20 is a space. Some exporters write plain names all the same.
static bool read_uri(carom_import_job *job, const char *uri, carom_contents *bytes) {
    char name[PATH_MAX];
    size_t length = 0;
    for (const char *at = uri; *at && length + 1 < sizeof name; at++) {
        bool escaped =
            at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        name[length++] = escaped ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        if (escaped) at += 2;
    }
    name[length] = '\0';
    return read_beside(job, name, bytes) ||
           (strcmp(name, uri) != 0 && read_beside(job, uri, bytes));
}

carom_contents carom_import_read(carom_import_job *job, const char *uri) {
    carom_contents bytes;
    if (read_uri(job, uri, &bytes)) return bytes;
    carom_import_fail(job, 0, "it needs %s",
                      job->missing.status == CAROM_OK ? uri : job->missing.message);
}

static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode) {
    carom_import_job *job = (carom_import_job *)(void *)io->UserData;
    while (strncmp(name, "./", 2) == 0) name += 2;
    if (mode[0] != 'r') return NULL;
    bool is_extra = job->extra.data && strcmp(name, CAROM_IMPORT_EXTRA) == 0;
    bool own = is_extra || strcmp(name, aliases[job->format]) == 0;
    carom_contents bytes = is_extra ? job->extra : job->bytes;
    open_file *file = malloc(sizeof *file);
    if (!file || (!own && !read_uri(job, name, &bytes))) {
        free(file);
        return NULL;
    }
    *file = (open_file){{.ReadProc = read_items,
                         .TellProc = tell,
                         .FileSizeProc = size_of,
                         .SeekProc = seek,
                         .UserData = own ? NULL : bytes.data},
                        bytes,
                        0};
    return &file->handle;
}

static void close_file(struct aiFileIO *io, struct aiFile *handle) {
    (void)io;
    free(handle->UserData);
    free(handle);
}

static _Noreturn void fail(carom_import_job *job, const char *lead, const char *cause) {
    const char *line = strstr(cause, "line "); // Assimp's FBX reader gives one for a text file.
    bool located = line && strncmp(cause, "FBX-", 4) == 0;
    carom_import_fail(job, located ? strtoul(line + 5, NULL, 10) : 0, "%s%s", lead, cause);
}

/// Assimp drops a glTF's bad faces, or all of an FBX's bad mesh, and says so only in its log.
static void watch_log(const char *message, char *context) {
    carom_import_job *job = (carom_import_job *)(void *)context;
    if (strstr(message, "out-of-range indices")) fail(job, "", "a vertex index is out of range");
    const char *cause = strstr(message, "FBX-");
    if (cause && strncmp(message, "Error", 5) == 0)
        carom_error_set(&job->logged, CAROM_INVALID, "%.*s", (int)strcspn(cause, "\n"), cause);
    if (strstr(message, "failed to read source object for incoming Model link") &&
        !strstr(job->logged.message, "aterial"))
        fail(job, "a mesh is damaged: ", job->logged.message);
}

/// Keeps the socket off the standard streams, which then go nowhere.
static void silence(carom_channel *channel) {
    channel->socket = fcntl(channel->socket, F_DUPFD, STDERR_FILENO + 1);
    int nowhere = open("/dev/null", O_WRONLY);
    (void)dup2(nowhere, STDOUT_FILENO);
    (void)dup2(nowhere, STDERR_FILENO);
}

_Noreturn void carom_import_run(carom_import_job *job) {
    detach();
    silence(&job->channel);
    job->inherited_memory = memory_in_use();
    allow_for(job, job->bytes.size);
    if (job->format != CAROM_IMPORT_FBX) carom_gltf_mend(job);
    job->attach_log(&(struct aiLogStream){watch_log, (char *)job});
    struct aiFileIO io = {open_named, close_file, (char *)job};
    const struct aiScene *scene = job->import_file(aliases[job->format], 0, &io);
    if (!scene && job->missing.status != CAROM_OK) fail(job, "it needs ", job->missing.message);
    const char *cause = scene ? NULL : job->last_error();
    if (!scene)
        fail(job, "it is damaged, cut off or of an unsupported version: ", cause ? cause : "");
    carom_import_send_scene(job, scene);
    carom_import_send(job, CAROM_IMPORT_DONE, "", 0);
    (void)carom_channel_flush(&job->channel);
    _exit(0);
}
