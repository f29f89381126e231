// The two halves of `carom run`: in a window, and headless.
#pragma once
#include "cli/arguments/command.h"
#include "host/run.h"

/// Plays the script to its end; with --watch, again at each save. Returns the exit status.
int carom_run_headless(const carom_arguments *arguments, carom_run_def def);

/// Names on stderr the tests that the script declares, which a run does not play.
void carom_run_list_tests(const carom_run_def *def, const carom_run *run);
/// Prints the hash, if that was asked for and the run did not fail.
void carom_run_print_hash(const carom_arguments *arguments, const carom_run *run);
