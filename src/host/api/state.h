// What this folder keeps for a run.
#pragma once
#include "base/arena.h"
#include "host/api/api.h"
#include "host/files/project.h"

struct carom_api {
    carom_project project;
    carom_param_list params;
    carom_arena texts; ///< Theirs.
    carom_buffer line; ///< What `io.write` has written that the history does not yet have.
};
