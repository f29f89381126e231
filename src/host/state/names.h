// Finds misspelt names of actors and layers, which would otherwise match nothing, in silence.
//
// A name is misspelt if a script has sought it, nothing has ever had it, and it is one slip from a
// name that something has had. An actor may come at any time, so the names are only noted as the
// run goes, and compared when asked.
#pragma once
#include "base/buffer.h"
#include "record/containers/map.h"
#include "sandbox/limits/watchdog.h"
#include "script/script.h"

typedef struct {
    carom_naming how;
    size_t name;  ///< Its place in `sought_text`, where the line that first sought it follows.
    size_t next;  ///< One more than the index of the last before it with the same digits, or 0.
    size_t meant; ///< The place in `given` of the name that it is a slip from, or 0.
    bool settled; ///< It has existed, or has been reported.
} carom_sought_name;

/// All zero is empty.
typedef struct {
    /// The run may never end, so notes are kept to a fixed size. What that leaves in doubt is not
    /// reported.
    bool bounded;
    bool lost_plain, lost_numbered; ///< A given name with no digit, or with one, was not kept.
    carom_buffer given;             ///< For each name a `carom_naming`, as a byte, then its text.
    carom_buffer sought_text;
    CAROM_ARRAY(carom_sought_name) sought;
    carom_map noted;     ///< Spares a name that comes again a second entry.
    carom_map by_digits; ///< The start of each chain of `next`.
    size_t compared;     ///< The bytes of text that there were at the last comparison.
} carom_names;

void carom_names_free(carom_names *names);
/// The watchdog says which line of script is running.
void carom_names_note(carom_names *names, carom_naming how, const char *name,
                      const carom_watchdog *watchdog);
/// Whether an actor has had that name, or one may have that was not kept.
bool carom_names_have(const carom_names *names, const char *name);
/// Adds `before` and a line on the first misspelt name that has not yet been reported, if any.
bool carom_names_report(carom_names *names, const char *before, carom_buffer *text);

/// Adds the `carom_lua_hint` for `name` among `count` names that are `stride` bytes apart.
void carom_suggest(carom_buffer *text, const char *name, const void *names, size_t count,
                   size_t stride);
