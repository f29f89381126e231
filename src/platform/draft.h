// Replacing a file without risk to the old one: the new is written under a hidden name beside it,
// and then renamed. A link is followed, and stays. A device, a pipe, or the file behind stdout or
// stderr has nothing to replace, and is written in place.
#pragma once
#include "platform/file.h"

/// All zero is closed.
typedef struct {
    FILE *file;
    const char *path;
    carom_buffer real;   ///< `path`, resolved.
    carom_buffer hidden; ///< The draft's own name, while it has one.
    carom_buffer aside;  ///< The old file's name once the draft is published, if there was one.
    bool published;
} carom_draft;

/// The fault that opening a draft would meet. It touches nothing.
int carom_draft_check(const char *path);
/// Borrows `path` until the draft is closed or discarded.
carom_status carom_draft_open(carom_draft *draft, const char *path, carom_error *error);
/// Gives the draft its path now, so that it can be followed as it grows and outlasts a kill. The
/// old file is kept aside until the draft is closed.
int carom_draft_publish(carom_draft *draft);
/// A path at which the draft can now be opened.
const char *carom_draft_location(const carom_draft *draft);
/// Puts the draft in its place for good. If a write has failed, or `fault` is not 0, it says so,
/// and discards a draft that is not published.
carom_status carom_draft_close(carom_draft *draft, int fault, carom_error *error);
/// Leaves the path as it was before the draft, published or not. Accepts a closed draft.
void carom_draft_discard(carom_draft *draft);
