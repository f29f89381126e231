// Checking the files that a command is asked to write, before it does any work.
#pragma once
#include "cli/command.h"

/// Refuses each of the options `names`, a list that ends with NULL, whose file cannot be made or
/// would replace an operand, a Lua file or another of them. `operand` is what to call an operand,
/// such as "script". Returns the exit status.
int carom_check_outputs(const carom_arguments *arguments, const char *const *names,
                        const char *operand);
