#include "cli/commands.h"

extern const carom_command carom_run_command;
extern const carom_command carom_test_command;
extern const carom_command carom_replay_command;
extern const carom_command carom_diff_command;
extern const carom_command carom_inspect_command;
extern const carom_command carom_new_command;

const carom_command *const carom_commands[] = {
    &carom_run_command,
    &carom_test_command,
    &carom_replay_command,
    &carom_diff_command,
    &carom_inspect_command,
    &carom_new_command,
    NULL,
};
