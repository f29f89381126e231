#include "platform/interrupt.h"
#include "platform/windows/api.h"
#include <stdatomic.h>
#include <stdlib.h>

enum { GRACE_MILLISECONDS = 2000 };

// The system's handler has nowhere else to write.
static atomic_uint caught, deferred; ///< How many have come, and how many of those are put aside.

static void end_as_interrupted(void) {
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

/// It runs on a thread of its own. After the console is closed, returning would end the program.
static BOOL WINAPI on_interrupt(DWORD kind) {
    if (carom_interrupted() && kind <= CTRL_BREAK_EVENT) return TRUE;
    unsigned number = ++caught;
    Sleep(GRACE_MILLISECONDS);
    if (deferred < number) end_as_interrupted();
    return TRUE;
}

void carom_interrupt_catch(void) {
    carom_interrupt_release();
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

void carom_interrupt_release(void) {
    SetConsoleCtrlHandler(on_interrupt, FALSE);
}

bool carom_interrupted(void) {
    return caught > deferred;
}

void carom_interrupt_defer(void) {
    deferred = caught;
}

void carom_interrupt_finish(void) {
    if (caught) exit((int)STATUS_CONTROL_C_EXIT);
}
