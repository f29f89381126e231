// The table of commands, in the order that help lists them.
#pragma once
#include "cli/arguments/command.h"

/// Every command, and then NULL.
extern const carom_command *const carom_commands[];
