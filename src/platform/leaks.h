// Keeps what drivers hold for good out of a sanitizer's leak report. Without one, these do nothing.
#pragma once
#include <stdbool.h>

/// While it is on, what this thread allocates never counts as a leak. Each on needs its off.
void carom_leaks_excuse(bool on);
/// Keeps every library loaded, so that what its globals point to can still be seen at exit.
void carom_leaks_pin_libraries(void);
