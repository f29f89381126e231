// The files that a run has read or looked for, and noticing when one is saved.
//
// It polls their stamps, which show every way of saving: in place, by rename, or by delete and
// create.
#pragma once
#include "platform/file.h"

#define CAROM_WATCH_PERIOD 0.005 ///< Seconds worth sleeping between two polls.

typedef struct {
    char *path;
    carom_file_stamp stamp; ///< From just before it was read.
    bool used;              ///< Noted since the last save.
    bool saved;             ///< It was part of the last save.
} carom_watched_file;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_watched_file) files;
    uint64_t changes; ///< A digest of what the last poll found changed, or 0.
    double since;     ///< When that was first found.
} carom_watch;

void carom_watch_free(carom_watch *watch);
/// Call just before reading a file. False when out of memory.
bool carom_watch_note(carom_watch *watch, const char *path);
/// As `carom_watch_note`, for a file that another process has read.
bool carom_watch_note_stamp(carom_watch *watch, const char *path, carom_file_stamp stamp);
/// NULL if the path is not watched.
carom_watched_file *carom_watch_find(const carom_watch *watch, const char *path);
/// Drops the files that were not noted since the last save.
void carom_watch_prune(carom_watch *watch);

/// Returns the path of a saved file, once for each save, or NULL. It waits until the files have
/// held still for a moment, and for longer if one is empty or missing, as in the midst of a save.
const char *carom_watch_poll(carom_watch *watch);
