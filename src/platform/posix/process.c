#include "platform/native.h"
#include "platform/posix/kernel.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#endif

#ifdef __GLIBC__
typedef __rlimit_resource_t resource_kind;
#else
typedef int resource_kind;
#endif

struct carom_process {
    pid_t pid;
    int socket;
    int output; ///< The child's stdout and stderr. A file, so that it outlives a crash.
    volatile uint32_t *counter;
    uint64_t first_size; ///< Of the child's address space, when it was first limited.
};

/// The signals that a child has as the system's default, whatever its parent does with them.
static const int endings[] = {SIGSEGV, SIGBUS, SIGFPE,  SIGILL, SIGABRT,
                              SIGXCPU, SIGINT, SIGTERM, SIGHUP};

static void release(carom_process *process) {
    if (process->socket >= 0) close(process->socket);
    if (process->output >= 0) close(process->output);
    if (process->counter != MAP_FAILED) munmap((void *)process->counter, sizeof *process->counter);
    free(process);
}

static void set_limit(resource_kind resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0) return;
    limit.rlim_cur = most < limit.rlim_max ? most : limit.rlim_max;
    (void)setrlimit(resource, &limit);
}

/// If the program began with a standard stream closed, a new descriptor may have that number.
static int lift(int descriptor) {
    if (descriptor < 0) return descriptor;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return lifted;
}

static volatile uint32_t *map_counter(int file) {
    return mmap(NULL, sizeof(uint32_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

/// The child gets its socket and its counter under numbers that are known to be ours, so that it
/// still has each descriptor that the user gave the program.
static int spawn(carom_process *child, const carom_launch *launch, int socket, int counter) {
    char link[64];
    (void)snprintf(link, sizeof link, "%d,%d,%d", child->socket, child->output, getpid());
    const char *argv[] = {launch->program, launch->flag, launch->role, link, NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, child->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, child->output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, child->socket);
    posix_spawn_file_actions_adddup2(&files, counter, child->output);
    // Ctrl-C is held back until the child has said what it does with it.
    sigset_t held;
    (void)sigemptyset(&held);
    (void)sigaddset(&held, SIGINT);
    posix_spawnattr_t options;
    posix_spawnattr_init(&options);
    posix_spawnattr_setsigmask(&options, &held);
    posix_spawnattr_setflags(&options, POSIX_SPAWN_SETSIGMASK);
    int fault = posix_spawn(&child->pid, launch->program, &files, &options, (char *const *)argv,
                            carom_kernel_environment());
    posix_spawnattr_destroy(&options);
    posix_spawn_file_actions_destroy(&files);
    return fault;
}

carom_process *carom_native_spawn(const carom_launch *launch) {
    carom_process *child = malloc(sizeof *child);
    if (!child) return NULL;
    int sockets[2] = {-1, -1};
    (void)socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets);
    *child = (carom_process){.socket = lift(sockets[0]), .counter = MAP_FAILED};
    child->output =
        lift(launch->kind == CAROM_CHILD_SUPERVISED ? carom_kernel_scratch_file()
                                                    : open("/dev/null", O_WRONLY | O_CLOEXEC));
    int socket = lift(sockets[1]), counter = lift(carom_kernel_scratch_file());
    if (counter >= 0 && ftruncate(counter, sizeof *child->counter) == 0)
        child->counter = map_counter(counter);
    bool ready = child->socket >= 0 && socket >= 0 && child->output >= 0 &&
                 child->counter != MAP_FAILED && fcntl(child->output, F_SETFL, O_APPEND) == 0;
    int fault = ready ? spawn(child, launch, socket, counter) : errno;
    if (socket >= 0) close(socket);
    if (counter >= 0) close(counter);
    if (ready && !fault) return child;
    release(child);
    errno = fault;
    return NULL;
}

carom_process *carom_native_join(carom_child_kind kind, const uint64_t link[CAROM_LINK_COUNT]) {
    static carom_process parent;
    parent = (carom_process){(pid_t)link[2], (int)link[0], -1, map_counter((int)link[1]), 0};
    if (parent.counter == MAP_FAILED) return NULL;
    close((int)link[1]);
    carom_kernel_end_with_parent(parent.pid);
    if (getppid() != parent.pid || fcntl(parent.socket, F_SETFD, FD_CLOEXEC) != 0) return NULL;
    if (kind == CAROM_CHILD_SUPERVISED) {
        (void)signal(SIGINT, SIG_IGN);
    } else {
        // That makes a crash quiet, even under a sanitizer.
        for (size_t i = 0; i < CAROM_COUNT_OF(endings); i++) (void)signal(endings[i], SIG_DFL);
        set_limit(RLIMIT_CORE, 0);
    }
    sigset_t none;
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    return &parent;
}

bool carom_native_write(carom_process *to, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(to->socket, bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) done += (size_t)sent;
    }
    return true;
}

size_t carom_native_read(carom_process *from, char *bytes, size_t most) {
    ssize_t got = 0;
    while ((got = recv(from->socket, bytes, most, 0)) < 0 && errno == EINTR) continue;
    return got > 0 ? (size_t)got : 0;
}

carom_process_ending carom_process_end(carom_process *child) {
    kill(child->pid, SIGKILL); // One that is already ending keeps its own status.
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) continue;
    release(child);
    carom_process_ending ending = {.cause = CAROM_ENDED_EXITED};
    if (!WIFSIGNALED(status)) {
        (void)snprintf(ending.text, sizeof ending.text, "ended its process, with exit status %d",
                       WEXITSTATUS(status));
        return ending;
    }
    int number = WTERMSIG(status);
    ending.cause = number == SIGXCPU ? CAROM_ENDED_OUT_OF_TIME : CAROM_ENDED_CRASHED;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP)
        ending.cause = CAROM_ENDED_INTERRUPTED;
    (void)snprintf(ending.text, sizeof ending.text, "crashed: %s (signal %d)", strsignal(number),
                   number);
    return ending;
}

size_t carom_process_wait(carom_process *const *children, size_t count, double seconds) {
    struct pollfd sockets[count + 1];
    for (size_t i = 0; i < count; i++)
        sockets[i] = (struct pollfd){children[i] ? children[i]->socket : -1, POLLIN, 0};
    if (poll(sockets, (nfds_t)count, (int)(seconds * 1000)) <= 0) return count;
    size_t ready = 0;
    while (ready < count && !sockets[ready].revents) ready++;
    return ready;
}

volatile uint32_t *carom_process_counter(carom_process *other) {
    return other->counter;
}

uint64_t carom_process_take_output(carom_process *child, size_t most, carom_buffer *output) {
    off_t size = lseek(child->output, 0, SEEK_END);
    if (size <= 0) return 0;
    off_t start = size > (off_t)most ? size - (off_t)most : 0;
    for (off_t at = start; at < size;) {
        char block[1 << 14];
        ssize_t got = pread(child->output, block, sizeof block, at);
        if (got <= 0) break;
        carom_buffer_add_bytes(output, block, (size_t)got);
        at += got;
    }
    if (ftruncate(child->output, 0) != 0) kill(child->pid, SIGKILL);
    return (uint64_t)start;
}

void carom_process_trim_output(carom_process *child, size_t most) {
    off_t excess = lseek(child->output, 0, SEEK_END) - (off_t)most;
    if (excess > 0) carom_kernel_free_start(child->output, excess);
}

double carom_process_seconds(const carom_process *child) {
    return carom_kernel_process_seconds(child->pid);
}

void carom_process_limit(carom_process *parent, uint64_t seconds, uint64_t bytes) {
    set_limit(RLIMIT_CPU, seconds);
    if (parent->first_size == 0) parent->first_size = carom_kernel_memory().addresses;
    if (parent->first_size > 0) set_limit(RLIMIT_AS, parent->first_size + bytes);
}
