// Finds values in JSON that has been checked. A value is a pointer to its first byte, or NULL for
// one that is absent. Each function takes any value, and finds nothing in one of the wrong type.
#pragma once
#include "model/scanner.h"

/// Just past a value that is present.
const char *carom_json_end(const char *value);
const char *carom_json_member(const char *object, const char *key);
const char *carom_json_first(const char *array);
/// The item after one that is present.
const char *carom_json_next(const char *item);

/// A member that counts or indexes, or `otherwise` if it is absent. What is no whole number below
/// 2^32 gives 2^32 - 1.
size_t carom_json_whole(const char *object, const char *key, size_t otherwise);
/// Whether the value is written just so, as in `true` or `"VEC3"`.
bool carom_json_is(const char *value, const char *written);
/// Undoes a string's escapes. False if it is no string, or does not fit.
bool carom_json_string(const char *value, char *text, size_t capacity);
