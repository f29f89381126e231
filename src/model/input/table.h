// A hash table from any bytes to an index.
#pragma once
#include "model/input/input.h"
#include <jansson.h>

#define CAROM_ABSENT SIZE_MAX

/// All zero is empty.
typedef struct {
    json_t *entries;
} carom_table;

/// The index stored under `key`, or CAROM_ABSENT.
static inline size_t carom_table_find(const carom_table *table, carom_word key) {
    const json_t *entry = json_object_getn(table->entries, key.start, key.length);
    return entry ? (size_t)json_integer_value(entry) : CAROM_ABSENT;
}

/// Copies the key.
static inline carom_status carom_table_set(carom_table *table, carom_word key, size_t index) {
    if (!table->entries) table->entries = json_object();
    int failed = json_object_setn_new_nocheck(table->entries, key.start, key.length,
                                              json_integer((json_int_t)index));
    return failed ? CAROM_NO_MEMORY : CAROM_OK;
}

static inline void carom_table_free(carom_table *table) {
    json_decref(table->entries);
    table->entries = NULL;
}
