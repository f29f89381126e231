// The options that `run` and `test` share: all that shapes a run but its script.
#pragma once
#include "cli/arguments/command.h"
#include "host/run.h"

// clang-format off
#define CAROM_SCRIPT_OPTIONS                                                                       \
    {"seed", CAROM_OPTION_WHOLE, "N", "Seed math.random. The default is 0.",                       \
     -(double)CAROM_MAX_SEED, (double)CAROM_MAX_SEED},                                             \
    {"set", CAROM_OPTION_TEXT, "NAME=VALUE", "Override a carom.param. Give it once for each.",     \
     0, 0},                                                                                        \
    {"threads", CAROM_OPTION_WHOLE, "N",                                                           \
     "Step each world on N threads. Results never differ. The default is 1.", 1, 64},              \
    {"time-limit", CAROM_OPTION_NUMBER, "SECONDS",                                                 \
     "Stop a script that runs this long without a break. The default is 10.", 0.001, 1e6},         \
    {"memory-limit", CAROM_OPTION_WHOLE, "MIB",                                                    \
     "Refuse Lua more memory than this, and worlds and shapes more than 3 times as much. "         \
     "The default is 2048.", 1, 1 << 24},                                                          \
    {"allow", CAROM_OPTION_PATH, "DIR",                                                            \
     "Let scripts read this folder as well as their project. Give it once for each.", 0, 0},       \
    {"unsafe", CAROM_OPTION_FLAG, NULL,                                                            \
     "Lift the sandbox: allow any file, io, os, debug, C modules and bytecode.", 0, 0}
// clang-format on

/// Reads those options into a def. Returns an exit status; on success, free the def when done.
int carom_script_options_read(const carom_arguments *arguments, carom_run_def *def);
void carom_script_options_free(carom_run_def *def);
/// Refuses a --set of a param that the run has not declared, or else returns `status`.
int carom_check_settings(const carom_arguments *arguments, const carom_run *run, int status);
