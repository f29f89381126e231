#include "cli/program.h"
#include "record/history.h"
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Only a test that is failing waits this long.
enum { PATIENCE_MILLISECONDS = 120000, MOST_PROCESSES = 512, LONGEST_COMMAND = 8192 };

static process processes[MOST_PROCESSES];
static size_t process_count;
static char scratch[PATH_MAX];

static void set_environment(void) {
    if (getenv("CAROM_TEST_ENVIRONMENT")) return;
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s:%s", CAROM_BUILD_FOLDER, getenv("PATH"));
    setenv("PATH", path, true);
    setenv("ROOT", CAROM_SOURCE_FOLDER, true);
    setenv("BUILD", CAROM_BUILD_FOLDER, true);
    setenv("CAROM_TEST_ENVIRONMENT", "1", true);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    unsetenv("NO_COLOR");
}

int enter_scratch(void **state) {
    (void)state;
    set_environment();
    const char *folder = getenv("TMPDIR");
    (void)snprintf(scratch, sizeof scratch, "%s/carom-test-XXXXXX", folder ? folder : "/tmp");
    return mkdtemp(scratch) && chdir(scratch) == 0 ? 0 : -1;
}

static void forget_processes(void) {
    for (; process_count > 0; process_count--) {
        process *last = &processes[process_count - 1];
        if (last->pid) stop(last, SIGKILL);
        free(last->out);
        free(last->err);
    }
}

int leave_scratch(void **state) {
    (void)state;
    forget_processes();
    int status = chdir("/") == 0 ? shell("rm -rf '%s'", scratch)->status : -1;
    forget_processes();
    return status;
}

void save(const char *path, const char *format, ...) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    assert_true(vfprintf(file, format, arguments) >= 0);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
}

static process *launch(const char *command) {
    assert_true(process_count < MOST_PROCESSES);
    int out[2];
    int err[2];
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    assert_int_equal(pipe2(err, O_CLOEXEC), 0);
    pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid == 0) {
        setpgid(0, 0);
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        dup2(err[1], STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    setpgid(pid, pid);
    close(out[1]);
    close(err[1]);
    process *started = &processes[process_count++];
    *started =
        (process){.pid = pid, .pipes = {out[0], err[0]}, .out = strdup(""), .err = strdup("")};
    return started;
}

process *start(const char *command) {
    char line[LONGEST_COMMAND];
    (void)snprintf(line, sizeof line, "exec %s", command);
    return launch(line);
}

/// Returns false once both pipes have closed.
static bool read_more(process *running) {
    if (running->pipes[0] < 0 && running->pipes[1] < 0) return false;
    struct pollfd pipes[] = {{running->pipes[0], POLLIN, 0}, {running->pipes[1], POLLIN, 0}};
    if (poll(pipes, 2, PATIENCE_MILLISECONDS) == 0)
        fail_msg("it fell silent after:\n%s\n%s", running->out, running->err);
    for (int i = 0; i < 2; i++) {
        if (!pipes[i].revents) continue;
        char block[65536];
        ssize_t got = read(pipes[i].fd, block, sizeof block);
        if (got <= 0) {
            close(running->pipes[i]);
            running->pipes[i] = -1;
            continue;
        }
        char **text = i == 0 ? &running->out : &running->err;
        char *longer = realloc(*text, running->lengths[i] + (size_t)got + 1);
        if (!longer) abort();
        memcpy(longer + running->lengths[i], block, (size_t)got);
        longer[running->lengths[i] += (size_t)got] = '\0';
        *text = longer;
    }
    return true;
}

static process *finish(process *running) {
    while (read_more(running)) continue;
    int status = 0;
    waitpid(running->pid, &status, 0);
    running->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    running->pid = 0;
    return running;
}

process *shell(const char *format, ...) {
    char command[LONGEST_COMMAND];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    return finish(launch(command));
}

static void await(process *running, int pipe, const char *text) {
    do {
        const char *all = pipe == 0 ? running->out : running->err;
        const char *found = strstr(all + running->awaited[pipe], text);
        if (!found) continue;
        running->awaited[pipe] = (size_t)(found - all) + strlen(text);
        return;
    } while (read_more(running));
    fail_msg("it ended without \"%s\":\n%s\n%s", text, running->out, running->err);
}

void await_out(process *running, const char *text) {
    await(running, 0, text);
}

void await_err(process *running, const char *text) {
    await(running, 1, text);
}

void stop(process *running, int signal_number) {
    kill(-running->pid, signal_number); // To its whole group, as a terminal does.
    finish(running);
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part)) count++;
    return count;
}

bool ends_with(const char *text, const char *part) {
    return strlen(text) >= strlen(part) && strcmp(text + strlen(text) - strlen(part), part) == 0;
}

uint64_t last_tick_of(const char *recording) {
    carom_history *history = NULL;
    assert_ok(carom_history_open(recording, &history, NULL));
    carom_history_summary summary = carom_history_summarize(history);
    carom_history_destroy(history);
    assert_false(summary.cut_off);
    return summary.last;
}

void need(const char *command) {
    if (shell("%s", command)->status != 0) skip();
}

void check_has(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) == wanted) return;
    (void)fprintf(stderr, "\"%s\" is %s:\n%s\n", part, wanted ? "not in" : "in", text);
    _fail(file, line);
}

process *check_status(process *ended, int status, const char *file, int line) {
    if (ended->status == status) return ended;
    (void)fprintf(stderr, "status %d, not %d:\n%s\n%s\n", ended->status, status, ended->out,
                  ended->err);
    _fail(file, line);
    return ended;
}
