// Members of a JSON object. Each starts with a comma, and its `key` needs no escaping.
#pragma once
#include "carom/vec.h"
#include <stdio.h>

/// A byte that is not UTF-8 becomes U+FFFD.
void carom_json_text(FILE *file, const char *key, const char *text);
void carom_json_number(FILE *file, const char *key, double number);
void carom_json_vec(FILE *file, const char *key, carom_vec v);
