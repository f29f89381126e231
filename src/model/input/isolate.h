// Runs another project's decoder in a child process. A damaged file can crash or hang one, and live
// reload meets half-written files every day.
#pragma once
#include "model/input/input.h"
#include "platform/message.h"

/// Runs in the child, so it need free nothing, and only its reply or its error comes back.
typedef carom_status carom_isolated_work(carom_input *input, void *context, carom_message *reply);

/// `library` is for errors. The child's time and memory are limited by the `size` of what it
/// decodes. The caller frees `reply`, and trusts nothing in it.
carom_status carom_isolate(carom_input *input, const char *library, size_t size,
                           carom_isolated_work *work, void *context, carom_message *reply);
