// JSON as editors save it. Every number is read as a real, since formats let 48.0 stand for 48.
#pragma once
#include "model/input/input.h"
#include <jansson.h>

/// Gives the caller a reference. A byte that is not UTF-8 reads as U+FFFD. `has_lines` is false for
/// text inside a binary file.
carom_status carom_json_parse(carom_word text, const char *path, bool has_lines, json_t **root,
                              carom_error *error);
/// The line where `value` starts in the text that `root` was parsed from, or 0. It reads all the
/// text before that, so it is for errors.
size_t carom_json_line(carom_word text, const json_t *root, const json_t *value);
/// A member's text, or "" if it has none.
const char *carom_json_member_text(const json_t *object, const char *key);
