// Runs another project's decoder in a child process. A damaged file can crash or hang one, and live
// reload meets half-written files every day.
#pragma once
#include "model/input/input.h"
#include "platform/process.h"

/// Runs in the child, so it need free nothing, and only its reply or its error comes back.
typedef carom_status carom_isolated_work(carom_input *input, carom_message *request,
                                         carom_message *reply);

/// Defines the role of a child that does `work`. It is for file scope.
#define CAROM_DECODER(role, work)                                                                  \
    static void role##_serve(carom_process *parent) {                                              \
        carom_isolated_serve(parent, work);                                                        \
    }                                                                                              \
    CAROM_CHILD_ROLE(role, role##_serve)
void carom_isolated_serve(carom_process *parent, carom_isolated_work *work);

/// `library` is for errors. The child's time and memory are limited by the size of `request`, which
/// this frees. The caller frees `reply`, and trusts nothing in it.
carom_status carom_isolate(carom_input *input, const char *library, const carom_child_role *decoder,
                           carom_message *request, carom_message *reply);
