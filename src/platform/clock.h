// Clocks, for pacing and reports. No result of a run may depend on them.
#pragma once

/// Seconds since some fixed moment.
double carom_now(void);
/// Seconds of processor time that this thread has used.
double carom_processor_seconds(void);
/// Sleeps for under a second, or until a signal comes.
void carom_nap(double seconds);
