#include "testing/pool.h"
#include "base/error.h"
#include "platform/clock.h"
#include "platform/file.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT_BYTES = 4 << 20, POLL_MILLISECONDS = 100 };

// The time limit stops a script that spins. One that is blocked uses no processor time, so a
// worker that has used none for that long, and this much more, is taken to hang.
static const double hang_margin_seconds = 1;
// The engine is outside that limit, and may wait for a process that reads a model. One piece of its
// work may take this much longer than the limit.
static const double engine_margin_seconds = 300;

typedef struct {
    pid_t pid; ///< 0: not started.
    int socket;
    int output; ///< A file in memory that is its stdout and stderr, and that outlives a crash.
    void *job;  ///< NULL: it is free.
    double started;
    volatile uint32_t *engine_marks; ///< In memory that it shares.
    double progress, progressed; ///< A figure that changes while it works, and when it last did.
} worker;

struct carom_pool {
    const carom_run_def *def;
    carom_message reply;
    carom_buffer output;
    uint32_t count, busy, turn;
    double trimmed; ///< When old output was last forgotten.
    struct pollfd *sockets;
    worker workers[];
};

carom_pool *carom_pool_create(const carom_run_def *def, uint32_t workers) {
    carom_pool *pool = calloc(1, sizeof *pool + workers * sizeof(worker));
    if (!pool) return NULL;
    *pool = (carom_pool){def, .count = workers, .sockets = calloc(workers, sizeof(struct pollfd))};
    if (pool->sockets) return pool;
    free(pool);
    return NULL;
}

/// Returns its status, as `waitpid` gives it.
static int reap(worker *ended) {
    int status = 0;
    while (waitpid(ended->pid, &status, 0) < 0 && errno == EINTR) continue;
    close(ended->socket);
    close(ended->output);
    munmap((void *)ended->engine_marks, sizeof *ended->engine_marks);
    *ended = (worker){0};
    return status;
}

void carom_pool_destroy(carom_pool *pool) {
    if (!pool) return;
    for (worker *each = pool->workers; each < pool->workers + pool->count; each++)
        if (each->pid) kill(each->pid, SIGKILL);
    for (worker *each = pool->workers; each < pool->workers + pool->count; each++)
        if (each->pid) reap(each);
    carom_buffer_free(&pool->reply.bytes);
    carom_buffer_free(&pool->output);
    free(pool->sockets);
    free(pool);
}

static _Noreturn void become_worker(const carom_pool *pool, pid_t parent, worker self) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    (void)signal(SIGINT, SIG_IGN); // The parent hears of Ctrl-C, and ends its workers.
    (void)signal(SIGTERM, SIG_DFL);
    for (const worker *each = pool->workers; each < pool->workers + pool->count; each++)
        if (each->pid) close(each->socket), close(each->output);
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDERR_FILENO) dup2(nothing, STDIN_FILENO), close(nothing);
    dup2(self.output, STDOUT_FILENO);
    dup2(self.output, STDERR_FILENO);
    carom_run_def def = *pool->def;
    def.engine_marks = self.engine_marks;
    carom_worker_serve(&def, self.socket);
    _exit(0);
}

static carom_status spawn(carom_pool *pool, worker *place, carom_error *error) {
    int sockets[2] = {-1, -1};
    int output = memfd_create("carom test output", MFD_CLOEXEC);
    void *marks = mmap(NULL, sizeof *place->engine_marks, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t parent = getpid();
    pid_t pid = -1;
    (void)fflush(NULL); // Or the child would write it again.
    if (marks != MAP_FAILED && output >= 0 && fcntl(output, F_SETFL, O_APPEND) == 0 &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0)
        pid = fork();
    if (pid == 0) {
        close(sockets[0]);
        become_worker(pool, parent,
                      (worker){.socket = sockets[1], .output = output, .engine_marks = marks});
    }
    int fault = errno;
    if (sockets[1] >= 0) close(sockets[1]);
    if (pid > 0) {
        *place =
            (worker){.pid = pid, .socket = sockets[0], .output = output, .engine_marks = marks};
        return CAROM_OK;
    }
    if (sockets[0] >= 0) close(sockets[0]);
    if (output >= 0) close(output);
    if (marks != MAP_FAILED) munmap(marks, sizeof *place->engine_marks);
    return CAROM_FAIL(error, CAROM_INVALID, "cannot start a process for a test: %s",
                      strerror(fault));
}

bool carom_pool_has_room(const carom_pool *pool) {
    return pool->busy < pool->count;
}

bool carom_pool_is_busy(const carom_pool *pool) {
    return pool->busy > 0;
}

carom_status carom_pool_start(carom_pool *pool, carom_message *request, void *job,
                              carom_error *error) {
    CAROM_ASSERT(carom_pool_has_room(pool) && job);
    if (request->bytes.failed) return CAROM_FAIL_MEMORY(error);
    worker *free_one = pool->workers;
    while (free_one->job) free_one++;
    struct pollfd hung_up = {.fd = free_one->socket};
    if (free_one->pid && poll(&hung_up, 1, 0) > 0) reap(free_one); // It died between jobs.
    if (!free_one->pid) CAROM_TRY(spawn(pool, free_one, error));
    free_one->job = job;
    free_one->started = free_one->progressed = carom_now();
    pool->busy++;
    if (!carom_message_send(request, free_one->socket)) kill(free_one->pid, SIGKILL);
    return CAROM_OK;
}

static void collect_output(carom_pool *pool, const worker *done) {
    carom_buffer_clear(&pool->output);
    off_t size = lseek(done->output, 0, SEEK_END);
    if (size <= 0) return;
    if (size > MOST_OUTPUT_BYTES)
        carom_buffer_format(&pool->output, "(%lld bytes left out)\n",
                            (long long)size - MOST_OUTPUT_BYTES);
    lseek(done->output, size > MOST_OUTPUT_BYTES ? size - MOST_OUTPUT_BYTES : 0, SEEK_SET);
    carom_buffer_add_file(&pool->output, done->output, 2 * (size_t)MOST_OUTPUT_BYTES);
    if (ftruncate(done->output, 0) != 0) kill(done->pid, SIGKILL);
}

/// Gives back the memory of what `collect_output` will leave out.
static void forget_old_output(const worker *busy) {
    struct stat status;
    if (fstat(busy->output, &status) == 0 && status.st_size > MOST_OUTPUT_BYTES)
        (void)fallocate(busy->output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                        status.st_size - MOST_OUTPUT_BYTES);
}

static bool hangs(const carom_pool *pool, worker *busy) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(busy->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return false;
    uint32_t marks = *busy->engine_marks;
    bool in_engine = marks % 2 == 1;
    double progress =
        in_engine ? -(double)marks : (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
    if (progress != busy->progress) busy->progressed = carom_now();
    busy->progress = progress;
    double margin = in_engine ? engine_margin_seconds : hang_margin_seconds;
    return carom_now() - busy->progressed > pool->def->time_limit + margin;
}

static void finish(carom_pool *pool, worker *done, bool hung, carom_job_result *result) {
    bool replied = !hung && carom_message_receive(&pool->reply, done->socket);
    collect_output(pool, done);
    *result = (carom_job_result){done->job, replied ? &pool->reply : NULL, .output = &pool->output,
                                 .seconds = carom_now() - done->started};
    done->job = NULL;
    pool->busy--;
    if (replied) return;
    kill(done->pid, SIGKILL); // One that is already ending keeps its own status.
    int status = reap(done);
    if (hung)
        (void)snprintf(result->fault, sizeof result->fault,
                       "hung: it got nowhere for longer than the time limit of %.14g s",
                       pool->def->time_limit);
    else if (WIFSIGNALED(status))
        (void)snprintf(result->fault, sizeof result->fault, "crashed: %s (signal %d)",
                       strsignal(WTERMSIG(status)), WTERMSIG(status));
    else
        (void)snprintf(result->fault, sizeof result->fault,
                       "ended its process, with exit status %d", WEXITSTATUS(status));
}

bool carom_pool_wait(carom_pool *pool, carom_job_result *result) {
    for (uint32_t i = 0; i < pool->count; i++)
        pool->sockets[i] = (struct pollfd){
            .fd = pool->workers[i].job ? pool->workers[i].socket : -1, .events = POLLIN};
    int ready = poll(pool->sockets, pool->count, POLL_MILLISECONDS);
    if (carom_now() - pool->trimmed > POLL_MILLISECONDS / 2000.0) {
        pool->trimmed = carom_now();
        for (const worker *each = pool->workers; each < pool->workers + pool->count; each++)
            if (each->job) forget_old_output(each);
    }
    for (uint32_t i = 0; i < pool->count && ready >= 0; i++) {
        uint32_t next = pool->turn = (pool->turn + 1) % pool->count;
        worker *each = &pool->workers[next];
        bool hung = each->job && ready == 0 && hangs(pool, each);
        if (!hung && !pool->sockets[next].revents) continue;
        finish(pool, each, hung, result);
        return true;
    }
    return false;
}
