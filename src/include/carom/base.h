// Errors, memory and limits, as every other header uses them.
//
// A call that can fail returns a status and, if `error` is not NULL, says why there. Unless its
// comment says otherwise, a call that fails changes nothing.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAROM_VERSION "0.1.0" ///< Of these headers.

// These let the headers be C++ too. The shared library exports each function that they declare.
#ifdef __cplusplus
#define CAROM_BEGIN_C extern "C" {
#define CAROM_END_C }
#define CAROM_LITERAL(type) type
#else
#define CAROM_BEGIN_C
#define CAROM_END_C
#define CAROM_LITERAL(type) (type)
#endif

CAROM_BEGIN_C

#define CAROM_MAX_COORDINATE 1e7 ///< Metres from the origin on each axis; also the largest size.
#define CAROM_MAX_ACTORS 4000000
#define CAROM_MAX_LAYERS 64
#define CAROM_MAX_TRIANGLES 20000000
#define CAROM_MAX_HEIGHTFIELD_SIDE 8193
#define CAROM_MAX_CONTACTS_PER_TICK 1024
#define CAROM_MAX_TURNS_PER_TICK 16 ///< Of one actor's `spin`.

typedef enum {
    CAROM_OK,
    CAROM_INVALID,   ///< A value is out of range, not finite, or not allowed here.
    CAROM_STALE,     ///< A handle names an actor that is gone.
    CAROM_NO_MEMORY, ///< The allocator refused.
} carom_status;

/// Holds its text inline, so it needs no clean-up. The text names the field, value and limit.
typedef struct {
    carom_status status;
    char message[512];
} carom_error;

/// Where memory comes from. Wherever one is taken it is copied, and NULL means the C library's.
typedef struct {
    /// Behaves as `realloc`, but a `size` of 0 frees `block` and returns NULL. A world with more
    /// than one thread may call it from several at once.
    void *(*resize)(void *context, void *block, size_t size);
    void *context;
} carom_allocator;

/// The CAROM_VERSION of the library that is linked. Two versions may give different bits.
const char *carom_version(void);

CAROM_END_C
