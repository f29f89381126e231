// One order for every kind of table key, which depends on no address and no hash.
//
// Integers from 1 up come first, then the other integers, other numbers, strings by their bytes,
// false, true, library functions by name, and objects in the order in which they were made.
#pragma once
#include <lua.h>
#include <stddef.h>
#include <stdint.h>

/// A key's place in the order. It lasts as long as the key does.
typedef struct {
    int kind;
    int tag; ///< The caller's own.
    uint64_t number;
    const char *text;
    size_t length;
} carom_rank;

carom_rank carom_rank_of(lua_State *L, int index);
/// Compares two ranks, as `qsort` wants.
int carom_rank_compare(const void *a, const void *b);
