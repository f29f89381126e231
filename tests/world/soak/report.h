// Counts and prints the soak's faults.
#pragma once
#include "soak/round.h"

/// `amount` is the size of the fault in metres, or 0 if it has none. Unless CAROM_SOAK_COUNT is
/// set, this fails the test.
void report_fault(soak_round *k, mover *m, fault_kind kind, double amount);
/// Prints the sums, and returns how many faults there were.
size_t report_tally(const tally *t);
