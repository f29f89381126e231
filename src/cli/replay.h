// What the commands that read recordings share.
#pragma once
#include "record/history.h"

/// Says on stderr if the recording is cut off. Returns NULL, having complained, if it will not
/// open.
carom_history *carom_open_recording(const char *path);
