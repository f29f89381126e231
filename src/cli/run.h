// The two halves of `carom run`: in a window, and headless.
#pragma once
#include "cli/command.h"
#include "host/run.h"
#include "viewer/viewer.h"

/// Plays the script to its end; with --watch, again at each save. Returns the exit status.
int carom_run_headless(const carom_arguments *arguments, carom_run_def def);

/// Returns NULL if --headless was given, or, having said why, if there can be no window.
carom_viewer *carom_run_open_window(const carom_arguments *arguments,
                                    const carom_viewer_options *options);
/// Opens the file of --events, if that was given, as `def->events`. Returns an exit status.
int carom_run_open_events(const carom_arguments *arguments, carom_run_def *def);
/// Closes it. Returns `status`, or a failure in its place if a write failed.
int carom_run_close_events(const carom_arguments *arguments, const carom_run_def *def, int status);
/// Names on stderr the tests that the script declares, which a run does not play.
void carom_run_list_tests(const carom_run_def *def, const carom_run *run);
/// Prints the hash, if that was asked for and the run did not fail.
void carom_run_print_hash(const carom_arguments *arguments, const carom_run *run);
/// Reports the error of a call that failed, and returns the exit status that follows from `status`.
int carom_run_note_fault(carom_status result, const carom_error *error, int status);
