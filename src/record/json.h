// Writing JSON. Check `ferror` for a failure.
#pragma once
#include "record/frame.h"
#include <stdio.h>

// Members of an object. Each starts with a comma, and its `key` needs no escaping.
/// A byte that is not UTF-8 becomes U+FFFD, and NULL is null.
void carom_json_text(FILE *file, const char *key, const char *text);
void carom_json_number(FILE *file, const char *key, double number);
void carom_json_vec(FILE *file, const char *key, carom_vec v);

/// A line of `--events`. A run and its replay both write them here, so that they agree.
void carom_event_write_json(FILE *file, const carom_frame_event *event);
