#include "platform/process.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct carom_process {
    pid_t pid;
    int socket;
    int output; ///< The child's stdout and stderr. A file in memory, so it outlives a crash.
    volatile uint32_t *counter;
    uint64_t first_size; ///< Of the child's address space, when it was first limited.
};

static void release(carom_process *process) {
    int cause = errno;
    if (process->socket >= 0) close(process->socket);
    if (process->output >= 0) close(process->output);
    if (process->counter != MAP_FAILED) munmap((void *)process->counter, sizeof *process->counter);
    free(process);
    errno = cause;
}

static void set_limit(unsigned resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0) return;
    limit.rlim_cur = most < limit.rlim_max ? most : limit.rlim_max;
    (void)setrlimit(resource, &limit);
}

/// Makes a crash quiet, and keeps the parent's signal handlers out of it.
static void restore_signals(void) {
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

static void become_child(carom_process *parent, carom_child_kind kind, int socket) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent->pid) _exit(1);
    if (kind == CAROM_CHILD_SUPERVISED) {
        (void)signal(SIGINT, SIG_IGN);
        (void)signal(SIGTERM, SIG_DFL);
    } else {
        restore_signals();
    }
    close(parent->socket);
    // If the program began with a standard stream closed, the socket may have that number.
    parent->socket = fcntl(socket, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(socket);
    dup2(parent->output, STDOUT_FILENO);
    dup2(parent->output, STDERR_FILENO);
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDIN_FILENO) dup2(nothing, STDIN_FILENO), close(nothing);
}

carom_process *carom_process_start(carom_child_kind kind,
                                   void (*serve)(carom_process *parent, void *context),
                                   void *context) {
    carom_process *other = malloc(sizeof *other);
    if (!other) return NULL;
    *other = (carom_process){.pid = getpid(), .socket = -1};
    other->output = kind == CAROM_CHILD_SUPERVISED ? memfd_create("carom output", MFD_CLOEXEC)
                                                   : open("/dev/null", O_WRONLY | O_CLOEXEC);
    other->counter = mmap(NULL, sizeof *other->counter, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int sockets[2];
    if (other->counter != MAP_FAILED && other->output >= 0 &&
        fcntl(other->output, F_SETFL, O_APPEND) == 0 &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0) {
        other->socket = sockets[0];
        if (kind == CAROM_CHILD_SUPERVISED) (void)fflush(NULL); // Or it would be written twice.
        pid_t child = fork();
        if (child == 0) {
            become_child(other, kind, sockets[1]);
            serve(other, context);
            _exit(0);
        }
        close(sockets[1]);
        other->pid = child;
        if (child > 0) return other;
    }
    release(other);
    return NULL;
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

bool carom_process_send(carom_process *to, carom_message *message) {
    // The length goes in front, in the same write, so that the other end wakes once.
    carom_buffer *bytes = &message->bytes;
    uint64_t size = bytes->length;
    carom_put_number(message, 0);
    if (bytes->failed) return false;
    memmove(bytes->bytes + sizeof size, bytes->bytes, size);
    memcpy(bytes->bytes, &size, sizeof size);
    for (size_t done = 0; done < bytes->length;) {
        ssize_t sent = send(to->socket, bytes->bytes + done, bytes->length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) done += (size_t)sent;
    }
    carom_buffer_clear(bytes);
    return true;
}

/// Empties the message and fills it. It grows only as bytes come, so a false size costs nothing.
static bool receive_bytes(int socket, carom_message *message, uint64_t size) {
    carom_buffer *bytes = &message->bytes;
    carom_buffer_clear(bytes);
    message->read = 0;
    while (bytes->length < size && !bytes->failed) {
        char block[1 << 15];
        uint64_t left = size - bytes->length;
        ssize_t got = recv(socket, block, left < sizeof block ? left : sizeof block, 0);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) carom_buffer_add_bytes(bytes, block, (size_t)got);
    }
    return !bytes->failed;
}

bool carom_process_receive(carom_process *from, carom_message *message) {
    return receive_bytes(from->socket, message, sizeof(uint64_t)) &&
           receive_bytes(from->socket, message, carom_get_number(message));
}

size_t carom_process_wait(carom_process *const *children, size_t count, double seconds) {
    struct pollfd sockets[count + 1];
    for (size_t i = 0; i < count; i++)
        sockets[i] = (struct pollfd){children[i] ? children[i]->socket : -1, POLLIN, 0};
    if (poll(sockets, count, (int)(seconds * 1000)) <= 0) return count;
    size_t ready = 0;
    while (ready < count && !sockets[ready].revents) ready++;
    return ready;
}

volatile uint32_t *carom_process_counter(carom_process *other) {
    return other->counter;
}

double carom_process_seconds(const carom_process *child) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(child->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return NAN;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

void carom_process_trim_output(carom_process *child, size_t most) {
    off_t excess = lseek(child->output, 0, SEEK_END) - (off_t)most;
    if (excess > 0)
        (void)fallocate(child->output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, excess);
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

/// The size of this process's address space, or 0 if the system will not say.
static uint64_t address_space(void) {
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    ssize_t got = read(file, pages, sizeof pages - 1);
    close(file);
    return got > 0 ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

void carom_process_limit(carom_process *parent, uint64_t seconds, uint64_t bytes) {
    set_limit(RLIMIT_CPU, seconds);
    if (parent->first_size == 0) parent->first_size = address_space();
    if (parent->first_size > 0) set_limit(RLIMIT_AS, parent->first_size + bytes);
}
