// The table of commands.
#pragma once
#include "cli/arguments/command.h"

extern const carom_command carom_run_command, carom_test_command, carom_explore_command,
    carom_replay_command, carom_diff_command, carom_inspect_command, carom_new_command;

/// In the order that help lists them, and then NULL.
static const carom_command *const carom_commands[] = {
    &carom_run_command,  &carom_test_command,    &carom_explore_command, &carom_replay_command,
    &carom_diff_command, &carom_inspect_command, &carom_new_command,     NULL};
