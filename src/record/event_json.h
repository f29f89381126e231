// The lines of `--events`. A run and its replay both write them here, so that they agree.
#pragma once
#include "record/frame.h"
#include <stdio.h>

/// Writes one line of JSON. Check `ferror` for a failure.
void carom_event_write_json(FILE *file, const carom_frame_event *event);
