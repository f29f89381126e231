// Reading a command line against a command's declaration, and writing its help.
#pragma once
#include "cli/command.h"
#include <stdio.h>

/// Every command, and then NULL.
extern const carom_command *const carom_commands[];

/// Parses `words`, which follow the command's name, and runs it. Returns the exit status.
int carom_command_call(const carom_command *command, int count, char **words);

void carom_write_help(FILE *file, const carom_command *command);
void carom_write_overview(FILE *file);
