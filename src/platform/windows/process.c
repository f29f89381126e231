// A parent and its child are joined by two pipes. Those cannot be waited for, so the child also
// sets an event as it sends.
#include "platform/clock.h"
#include "platform/native.h"
#include "platform/thread.h"
#include "platform/windows/api.h"
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <winioctl.h>

#include <psapi.h>

enum { PIPE_BYTES = 1 << 16, LOOK_MILLISECONDS = 10 };

#define EXIT_ABORTED 0xC0000409U     ///< What Windows calls a failure that is made on purpose.
#define EXIT_OUT_OF_TIME 0xC0000044U ///< What it calls a quota that is exceeded.

/// What a child inherits. Its link is the first four.
enum { CHILD_IN, CHILD_OUT, BELL, COUNTER, PRINTING, NOTHING, HANDLE_COUNT };

struct carom_process {
    HANDLE in, out, bell;
    volatile uint32_t *counter;
    HANDLE process, job; ///< Closing the job ends the child, and the children that it has.
    HANDLE output;       ///< The child's stdout and stderr. A file, so that it outlives a crash.
    bool gone;           ///< Its pipe has broken.

    // In a child:
    uint64_t first_size; ///< Of its memory, when it was first limited.
    _Atomic uint64_t most_seconds;
};

static void close_handles(const HANDLE *handles, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (handles[i] && handles[i] != INVALID_HANDLE_VALUE) CloseHandle(handles[i]);
}

static void release(carom_process *child) {
    const HANDLE handles[] = {child->in,      child->out, child->bell,
                              child->process, child->job, child->output};
    close_handles(handles, CAROM_COUNT_OF(handles));
    if (child->counter) UnmapViewOfFile((void *)child->counter);
    free(child);
}

static bool limit_job(HANDLE job, DWORD flags, uint64_t bytes) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags,
                                                   .ProcessMemoryLimit = bytes};
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/// Opens the file for the child's output, and gives it a handle that can only append.
static bool make_output(carom_process *child, HANDLE *printing) {
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"crm", 0, name))
        return false;
    const DWORD share = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    child->output = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, share, NULL, OPEN_EXISTING,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    DeviceIoControl(child->output, FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &(DWORD){0}, NULL);
    *printing = CreateFileW(name, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | SYNCHRONIZE, share,
                            NULL, OPEN_EXISTING, 0, NULL);
    return child->output != INVALID_HANDLE_VALUE && *printing != INVALID_HANDLE_VALUE;
}

static bool share(HANDLE handle, HANDLE *copy) {
    return handle && DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), copy, 0,
                                     FALSE, DUPLICATE_SAME_ACCESS);
}

static bool prepare(carom_process *child, carom_child_kind kind, HANDLE given[HANDLE_COUNT]) {
    given[NOTHING] = carom_windows_open("NUL", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    given[COUNTER] = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                        sizeof *child->counter, NULL);
    child->counter = MapViewOfFile(given[COUNTER], FILE_MAP_WRITE, 0, 0, 0);
    child->bell = CreateEventW(NULL, FALSE, FALSE, NULL);
    child->job = CreateJobObjectW(NULL, NULL);
    bool ready = child->counter && share(child->bell, &given[BELL]) &&
                 limit_job(child->job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, 0) &&
                 CreatePipe(&given[CHILD_IN], &child->out, NULL, PIPE_BYTES) &&
                 CreatePipe(&child->in, &given[CHILD_OUT], NULL, PIPE_BYTES) &&
                 (kind == CAROM_CHILD_SUPERVISED ? make_output(child, &given[PRINTING])
                                                 : share(given[NOTHING], &given[PRINTING]));
    for (size_t i = 0; ready && i < HANDLE_COUNT; i++)
        ready = SetHandleInformation(given[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return ready;
}

static bool create(carom_process *child, const carom_launch *launch, HANDLE given[HANDLE_COUNT]) {
    carom_buffer text = {0};
    carom_buffer_format(&text, "\"%s\" %s %s", launch->program, launch->flag, launch->role);
    for (size_t i = 0; i < CAROM_LINK_COUNT; i++)
        carom_buffer_format(&text, "%c%zu", i ? ',' : ' ', (size_t)given[i]);
    wchar_t *program = carom_windows_widen(launch->program),
            *line = carom_windows_widen(carom_buffer_string(&text));
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = given[NOTHING],
                             .hStdOutput = given[PRINTING],
                             .hStdError = given[PRINTING]},
                            malloc(size)};
    // A new group does not hear Ctrl-C.
    DWORD flags = CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT |
                  (launch->kind == CAROM_CHILD_SUPERVISED ? CREATE_NEW_PROCESS_GROUP : 0);
    PROCESS_INFORMATION made = {0};
    bool created =
        program && line && start.lpAttributeList &&
        InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  (void *)given, HANDLE_COUNT * sizeof *given, NULL, NULL) &&
        CreateProcessW(program, line, NULL, NULL, TRUE, flags, NULL, NULL, &start.StartupInfo,
                       &made);
    if (created) {
        AssignProcessToJobObject(child->job, made.hProcess);
        ResumeThread(made.hThread);
        CloseHandle(made.hThread);
        child->process = made.hProcess;
    }
    free(start.lpAttributeList);
    free(program);
    free(line);
    carom_buffer_free(&text);
    return created;
}

carom_process *carom_native_spawn(const carom_launch *launch) {
    carom_process *child = calloc(1, sizeof *child);
    if (!child) return NULL;
    HANDLE given[HANDLE_COUNT] = {0};
    int fault = prepare(child, launch->kind, given) && create(child, launch, given)
                    ? 0
                    : carom_windows_fault();
    close_handles(given, HANDLE_COUNT);
    if (!fault) return child;
    release(child);
    errno = fault;
    return NULL;
}

static LONG WINAPI end_quietly(EXCEPTION_POINTERS *crash) {
    return TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
}

/// The C library would exit with 3, as if by choice.
static void end_by_signal(int number) {
    TerminateProcess(GetCurrentProcess(), number == SIGINT ? STATUS_CONTROL_C_EXIT : EXIT_ABORTED);
}

carom_process *carom_native_join(carom_child_kind kind, const uint64_t link[CAROM_LINK_COUNT]) {
    static carom_process parent;
    for (size_t i = 0; i < CAROM_LINK_COUNT; i++)
        if (!SetHandleInformation((HANDLE)link[i], HANDLE_FLAG_INHERIT, 0)) return NULL;
    parent.in = (HANDLE)link[CHILD_IN];
    parent.out = (HANDLE)link[CHILD_OUT];
    parent.bell = (HANDLE)link[BELL];
    parent.counter = MapViewOfFile((HANDLE)link[COUNTER], FILE_MAP_WRITE, 0, 0, 0);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_quietly);
    (void)signal(SIGABRT, end_by_signal);
    if (kind == CAROM_CHILD_AWAITED) (void)signal(SIGINT, end_by_signal);
    return parent.counter ? &parent : NULL;
}

static const char *crash_name(DWORD status) {
    switch (status) {
    case STATUS_ACCESS_VIOLATION: return "Access violation";
    case STATUS_STACK_OVERFLOW: return "Stack overflow";
    case EXIT_ABORTED: return "Aborted";
    default: return "Exception";
    }
}

carom_process_ending carom_process_end(carom_process *child) {
    // One that is already ending keeps its own status.
    if (WaitForSingleObject(child->process, child->gone ? 1000 : 0) != WAIT_OBJECT_0)
        TerminateProcess(child->process, EXIT_ABORTED);
    WaitForSingleObject(child->process, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(child->process, &status);
    release(child);
    carom_process_ending ending = {.cause = CAROM_ENDED_CRASHED};
    if (status == STATUS_CONTROL_C_EXIT) ending.cause = CAROM_ENDED_INTERRUPTED;
    if (status == EXIT_OUT_OF_TIME) ending.cause = CAROM_ENDED_OUT_OF_TIME;
    (void)snprintf(ending.text, sizeof ending.text, "crashed: %s (0x%08lX)", crash_name(status),
                   status);
    if (status >= STATUS_GUARD_PAGE_VIOLATION && status < 0xD0000000) return ending;
    ending.cause = CAROM_ENDED_EXITED;
    (void)snprintf(ending.text, sizeof ending.text, "ended its process, with exit status %ld",
                   (long)status);
    return ending;
}

bool carom_native_write(carom_process *to, const char *bytes, size_t size) {
    // Each piece fits an empty pipe, so the bell is rung before anything waits on the reader.
    for (DWORD sent = 0; size > 0; bytes += sent, size -= sent) {
        to->gone |= !WriteFile(to->out, bytes, size < PIPE_BYTES / 2 ? (DWORD)size : PIPE_BYTES / 2,
                               &sent, NULL);
        if (to->gone) return false;
        if (!to->process) SetEvent(to->bell);
    }
    return true;
}

size_t carom_native_read(carom_process *from, char *bytes, size_t most) {
    DWORD got = 0;
    from->gone |= !ReadFile(from->in, bytes, (DWORD)most, &got, NULL);
    return got;
}

size_t carom_process_wait(carom_process *const *children, size_t count, double seconds) {
    for (double deadline = carom_now() + seconds;;) {
        HANDLE bells[MAXIMUM_WAIT_OBJECTS];
        DWORD bell_count = 0, waiting = 0;
        for (size_t i = 0; i < count; i++) {
            if (!children[i]) continue;
            children[i]->gone |= !PeekNamedPipe(children[i]->in, NULL, 0, NULL, &waiting, NULL);
            if (children[i]->gone || waiting > 0) return i;
            if (bell_count < MAXIMUM_WAIT_OBJECTS) bells[bell_count++] = children[i]->bell;
        }
        if (carom_now() >= deadline) return count;
        // A child that dies rings no bell, and not every bell may fit, so it looks again soon.
        if (WaitForMultipleObjects(bell_count, bells, FALSE, LOOK_MILLISECONDS) == WAIT_FAILED)
            Sleep(LOOK_MILLISECONDS);
    }
}

volatile uint32_t *carom_process_counter(carom_process *other) {
    return other->counter;
}

static double seconds_of(HANDLE process) {
    FILETIME made, ended, kernel, user;
    if (!GetProcessTimes(process, &made, &ended, &kernel, &user)) return NAN;
    return (double)(carom_windows_ticks(kernel) + carom_windows_ticks(user)) / CAROM_TICKS_A_SECOND;
}

double carom_process_seconds(const carom_process *child) {
    return seconds_of(child->process);
}

/// Where the last `most` bytes of a child's output start.
static int64_t output_start(const carom_process *child, size_t most) {
    LARGE_INTEGER size = {0};
    GetFileSizeEx(child->output, &size);
    return size.QuadPart > (int64_t)most ? size.QuadPart - (int64_t)most : 0;
}

void carom_process_trim_output(carom_process *child, size_t most) {
    FILE_ZERO_DATA_INFORMATION hole = {.BeyondFinalZero.QuadPart = output_start(child, most)};
    if (hole.BeyondFinalZero.QuadPart > 0)
        DeviceIoControl(child->output, FSCTL_SET_ZERO_DATA, &hole, sizeof hole, NULL, 0,
                        &(DWORD){0}, NULL);
}

uint64_t carom_process_take_output(carom_process *child, size_t most, carom_buffer *output) {
    LARGE_INTEGER start = {.QuadPart = output_start(child, most)};
    SetFilePointerEx(child->output, start, NULL, FILE_BEGIN);
    char block[1 << 14];
    for (DWORD got = 0; most > 0; most -= got) {
        DWORD wanted = most < sizeof block ? (DWORD)most : sizeof block;
        if (!ReadFile(child->output, block, wanted, &got, NULL) || got == 0) break;
        carom_buffer_add_bytes(output, block, got);
    }
    SetFilePointerEx(child->output, (LARGE_INTEGER){0}, NULL, FILE_BEGIN);
    SetEndOfFile(child->output);
    return (uint64_t)start.QuadPart;
}

/// A job can limit time too, but the system looks at that only every few seconds.
static void enforce_time(void *context) {
    const carom_process *parent = context;
    while (!(seconds_of(GetCurrentProcess()) >= (double)parent->most_seconds)) Sleep(100);
    TerminateProcess(GetCurrentProcess(), EXIT_OUT_OF_TIME);
}

void carom_process_limit(carom_process *parent, uint64_t seconds, uint64_t bytes) {
    parent->most_seconds = seconds;
    if (!parent->job) {
        (void)carom_thread_start(enforce_time, parent);
        PROCESS_MEMORY_COUNTERS memory = {0};
        GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
        parent->first_size = memory.PagefileUsage;
        parent->job = CreateJobObjectW(NULL, NULL);
        AssignProcessToJobObject(parent->job, GetCurrentProcess());
    }
    limit_job(parent->job, JOB_OBJECT_LIMIT_PROCESS_MEMORY, parent->first_size + bytes);
}
