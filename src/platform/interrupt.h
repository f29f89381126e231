// Ctrl-C. It only sets a flag, so that whatever is running can leave its files whole.
#pragma once
#include <stdbool.h>

/// Catches Ctrl-C and requests to terminate. If the program is still there two seconds after one,
/// it is ended.
void carom_interrupt_catch(void);
/// From now on one ends the program at once, for work that has nothing to save.
void carom_interrupt_release(void);
/// Whether one has come. Anything that runs for long polls this, finishes its files and returns.
bool carom_interrupted(void);
/// Puts aside one that has come, and its deadline, so that a report can be made. The next one acts
/// as that did, and `carom_interrupt_finish` still ends the program.
void carom_interrupt_defer(void);
/// If one has come, ends the program by that signal, as a shell expects.
void carom_interrupt_finish(void);
