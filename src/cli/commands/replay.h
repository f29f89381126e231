// What the commands that read recordings share.
#pragma once
#include "record/history.h"

/// Says on stderr if the recording is cut off. If it will not open, says why and returns NULL.
carom_history *carom_open_recording(const char *path);
